//! The scenario that a fit describes.

use crate::{Drag, Rule, Scenario};

use super::{Candidate, Identification, rate, roundest};
use crate::log::Log;

/// Sets a vector whose length is known only at run time.
macro_rules! with_vector {
    ($target:expr, $setter:ident, $values:expr) => {
        match $values[..] {
            [x] => $target.$setter([x]),
            [x, y] => $target.$setter([x, y]),
            ref all => $target.$setter([all[0], all[1], all[2]]),
        }
    };
}

pub(crate) use with_vector;

/// A rule's own number as a scenario's drag. Only a number per step takes the rate it was tuned at.
pub fn drag(rule: Rule, damping: f64, hz: f64) -> Drag {
    match Drag::engine(rule, damping) {
        _ if rate::decay_rate(rule, damping, hz) == Some(0.0) => Drag::none(),
        drag if rule.damps_per_step() => drag.engine_hz(hz),
        drag => drag,
    }
}

/// The main flight under `candidate`, with each number cut to the digits that the log supports.
pub fn scenario(
    log: &Log,
    found: &Identification,
    candidate: &Candidate,
) -> Result<Scenario, crate::Error> {
    let unrounded = rounded_within(0.0, log, found, candidate)?;
    // The numbers' errors offset each other, so rounding each by its own may change the path.
    let keeps_path = |rounded: &Scenario| {
        (0..=8).all(|eighth| {
            let time = unrounded.duration() * f64::from(eighth) / 8.0;
            let [a, b] = [rounded, &unrounded].map(|one| one.state_at(time).ok());
            a.zip(b).is_some_and(|(a, b)| {
                log.position.distance(a.position_as(), b.position_as()) <= found.precision
            })
        })
    };
    let shares = [1.0, 0.1, 1e-2, 1e-3, 1e-4].into_iter();
    let mut roundings =
        shares.filter_map(|share| rounded_within(share, log, found, candidate).ok());
    Ok(roundings.find(keeps_path).unwrap_or(unrounded))
}

/// The flight with each number moved by at most `share` of its uncertainty.
fn rounded_within(
    share: f64,
    log: &Log,
    found: &Identification,
    candidate: &Candidate,
) -> Result<Scenario, crate::Error> {
    let axes = log.position.axes().last().map_or(1, |last| last + 1);
    let tidy = |vector: [f64; 3], uncertainty: f64| -> Vec<f64> {
        vector[..axes].iter().map(|&value| roundest(value, share * uncertainty)).collect()
    };
    let cap = found.clamp.as_ref().filter(|clamp| clamp.is_fall_cap(candidate));
    let main = &found.flights[0];
    let end = cap.map_or(main.end, |cap| {
        if cap.rows.start >= main.end && cap.rows.start <= main.end + 6 {
            cap.rows.end
        } else {
            main.end
        }
    });
    let duration = log.rows[end - 1].time - found.start_time;

    let mut builder = Scenario::builder().hz(found.steps.hz).duration(duration);
    builder = with_vector!(builder, position, tidy(candidate.start[0], found.precision));
    builder =
        with_vector!(builder, velocity, tidy(candidate.start[1], candidate.velocity_uncertainty));
    let mut gravity = tidy(candidate.gravity, candidate.gravity_uncertainty);
    if let Some(cap) = cap {
        // A cap needs gravity on its own axis alone.
        (0..axes).filter(|&axis| cap.axis != Some(axis)).for_each(|axis| gravity[axis] = 0.0);
        builder = builder.max_fall_speed(cap.speed);
    }
    builder = with_vector!(builder, gravity, gravity);
    let damping =
        candidate.damping.map(|damping| roundest(damping, share * candidate.damping_uncertainty));
    match damping.map(|damping| drag(candidate.rule, damping, found.steps.hz)) {
        Some(drag) => builder.drag(drag).build(),
        // A rule whose drag is fixed takes no number, which only the file format can say.
        None => Scenario::from_toml(&format!(
            "{}\n[drag]\nengine = \"{}\"\n",
            builder.build()?.to_toml(),
            candidate.rule
        )),
    }
}
