//! A step function on a scenario's start, as a game with no keys.

use truearc_measure::judge::FROZEN;
use truearc_measure::{Check, Verdict};
use truearc_message::error::Result;
use truearc_model::vector::sealed::Arithmetic;
use truearc_model::vector::{AXIS_NAMES, Vector};

use crate::game::Recording;
use crate::play::Play;
use crate::probe::Probe;
use crate::report::Probed;
use crate::runs::NOTHING_MOVES;

/// Probes from half to four times the check's rate. `engine` makes a fresh step function for a rate.
///
/// # Errors
///
/// As [`Check::step`] and [`Probe::run`].
pub fn probe_step<A, V: Vector<A>, S: FnMut(&mut V, &mut V, V::Scalar)>(
    check: &Check,
    tolerance: f64,
    mut engine: impl FnMut(f64) -> S,
) -> Result<Probed> {
    let ((start, duration), hz) = (check.start_and_duration::<A, V>()?, check.hz());
    let probe = Probe::new([""; 0]).duration(duration).tolerance(tolerance);
    let probed = probe.rates([hz / 2.0, hz * 4.0]).tuned_hz(hz).play(&mut |play: &Play| {
        let mut step = engine(play.hz);
        let (mut position, mut velocity) = (V::narrow(start.position), V::narrow(start.velocity));
        Recording::of(play, |dt, _| {
            step(&mut position, &mut velocity, V::Scalar::nearest(dt));
            let position = AXIS_NAMES.into_iter().zip(position.widen());
            position.chain(["v.x", "v.y", "v.z"].into_iter().zip(velocity.widen()))
        })
    })?;
    let is_frozen =
        probed.verdict != Verdict::Fail && !probed.quantities.iter().any(|it| it.is_position);
    let is_fickle = probed.verdict == Verdict::Inconclusive && probed.reason != NOTHING_MOVES;
    Ok(if is_frozen && !is_fickle {
        probed.ruled(Verdict::Fail, FROZEN.to_owned())
    } else {
        probed
    })
}
