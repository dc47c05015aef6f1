//! In words, what comes of the length of a step alone: bias, instability and tunnelling.

use truearc_loop::{Operation, Statement};
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_model::vector::AXIS_NAMES;

use super::feel::jumps;
use super::fix::shown;
use super::pair::{Pair, Track};
use crate::segments::{Contact, Law, Segment};

/// A contact that keeps this share of the speed is a bounce.
const BOUNCES: f64 = 0.1;
/// Two accelerations that are within this share are both gravity.
const SAME: f64 = 0.01;

/// `segment` is the slower log's.
pub fn unstable(pair: &Pair, track: &Track, segment: &Segment, tuned_hz: f64) -> Diagnosis {
    // A swing that blows up follows its larger root alone, so the spring shows only in the other log.
    let mut twins = track.pieces[1].iter().map(|it| &it.segment);
    let spring = twins
        .find(|it| it.fit.law >= Law::Sprung && it.start < segment.end && segment.start < it.end);
    let spring = spring.map(|it| (&it.fit, pair.rates[1]));
    let (fit, hz) = spring.unwrap_or((&segment.fit, pair.rates[0]));
    let rate = shown(fit.loss.times(hz));
    let (trouble, help, fix) = if fit.law >= Law::Sprung {
        let [k, c] = [shown(fit.stiffness), rate].map(brief);
        (
            format!("a spring of stiffness {k} swings wider at every frame"),
            "step the spring implicitly, which is stable at any rate, or in substeps",
            format!(
                "v = (v + {k} * (anchor - p) * dt) / (1 + {c} * dt + {k} * dt * dt); p += v * dt"
            ),
        )
    } else {
        let (along, times) = (track.coordinate.along(), brief(fit.loss.value));
        let decay = if rate < tuned_hz { -libm::log1p(-rate / tuned_hz) * tuned_hz } else { rate };
        (
            format!(
                "a drag of rate {} takes {times} times the velocity {along} in one frame, and so reverses it",
                brief(rate)
            ),
            "use a factor that stays between 0 and 1; so strong a drag also needs substeps, if a slide is to be as long at every rate",
            track.coordinate.code(Statement::new(Operation::Damp, decay), pair.present()),
        )
    };
    let finding = format!("the step is too long: at {} Hz {trouble}", brief(pair.rates[0]));
    Diagnosis::new(Cause::UnstableStep, finding, help, fix)
}

pub fn tunnelling(pair: &Pair, contact: &Contact) -> Diagnosis {
    let [slow, fast] = pair.rates.map(brief);
    let (axis, [time, place]) =
        (AXIS_NAMES[contact.axis], [contact.time, contact.position[contact.axis]].map(brief));
    let finding = format!(
        "at {slow} Hz the body passes through what it meets at {fast} Hz, at t = {time} and {axis} = {place}"
    );
    let help = "test the whole move against the surface, not only where it ends";
    let fix = "if dot(p + v * dt - point, n) < radius { bounce() }";
    Diagnosis::new(Cause::Tunnelling, finding, help, fix)
}

/// The truncation error of a sound loop, and its cure.
pub fn bias(pair: &Pair) -> Diagnosis {
    let [slow, fast] = pair.logs.map(|it| brief(it.frames.drawn_hz));
    let mut finding = format!(
        "the first-order bias of the loop's rule: at {slow} and {fast} Hz the numbers per second agree"
    );
    if let [Some(slow), Some(fast)] = pair.logs.map(|it| jumps(it).first().copied()) {
        finding += &format!("; the apex is {}", pair.both([slow.height, fast.height]));
    }
    let bounces = pair.logs[1].contacts().iter().any(|it| it.restitution() > BOUNCES);
    let also = if bounces { ", and bounce at the time of impact" } else { "" };
    let (advice, fix) = match only_force(pair) {
        _ if pair.is_stepped() => (
            "the loop has a fixed step, so draw between its last two states".into(),
            "sprite.position = lerp(old, p, accumulator / step)".into(),
        ),
        Some(add) => (
            format!(
                "apply half the gravity before the move and half after{also}; or use a fixed step"
            ),
            format!("{add} / 2; p += v * dt; {add} / 2"),
        ),
        None => (
            format!("move by the mean of the old and the new velocity{also}; or use a fixed step"),
            "old = v; v += acceleration * dt; p += (old + v) / 2 * dt".into(),
        ),
    };
    Diagnosis::new(Cause::RuleBias, finding, advice, fix)
}

/// The statement of gravity, if that is the only acceleration.
fn only_force(pair: &Pair) -> Option<String> {
    let fits = pair
        .tracks
        .iter()
        .flat_map(|track| track.pieces[1].iter().map(|it| (track.coordinate, &it.segment.fit)));
    let mut pushed = fits.filter(|it| it.1.law != Law::Steady);
    let (along, gravity) = pushed.clone().next()?;
    let is_only = pushed.all(|(coordinate, fit)| {
        coordinate == along
            && fit.law == Law::Pushed
            && (fit.push.value / gravity.push.value - 1.0).abs() < SAME
    });
    is_only.then(|| {
        along.code(Statement::new(Operation::Accelerate, shown(gravity.push)), pair.present())
    })
}
