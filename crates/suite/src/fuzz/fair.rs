//! The drawn scenarios on which every sound engine must agree.

use truearc_message::error::{Error, Result};
use truearc_model::vector::{difference, length};
use truearc_oracle::{EventKind, Scenario};

use super::dice::Dice;
use crate::case::Case;
use crate::floor::SLOP;

/// Engines give no bounce to an approach under about 1 m/s. An impact that changes the velocity by
/// this much is clear of that, even with friction.
const SOFTEST_IMPACT: f64 = 4.0;
/// Engines solve impacts that come within this many seconds together, and each in its own order.
const LEAST_INTERVAL: f64 = 0.1;
/// Just before an event, in seconds.
const INSTANT: f64 = 1e-6;
/// A motion that magnifies the slop more than this would hide a fault, or is near to chaos.
const MOST_MAGNIFIED: f64 = 8.0;
/// Most draws are fair, so this many that are not mean that none will be.
const MOST_TRIES: usize = 200;

pub(super) fn fair_case(name: &str, keys: &toml::Table, slop: f64) -> Option<Case> {
    let scenario = Scenario::from_toml(&keys.to_string()).ok()?;
    // No engine has a body that spins, and whose contacts ignore that.
    let is_odd =
        |it: &Scenario| it.spin().is_some() && it.inertia().is_none() && it.moments().is_none();
    if scenario.bodies().iter().any(is_odd) {
        return None;
    }
    let case = Case::new(name.to_owned(), &scenario, slop).ok()?;
    let trajectory = case.scenario.trajectory().ok()?;
    let hits = case.events.iter().filter(|event| {
        matches!(event.kind(), EventKind::Impact | EventKind::Rest | EventKind::Taut)
    });
    let mut last = f64::NEG_INFINITY;
    for hit in hits {
        let time = hit.state().time();
        let velocities = |time: f64| trajectory.states_at(time.max(0.0)).ok();
        let pairs = velocities(time - INSTANT)?.into_iter().zip(velocities(time + INSTANT)?);
        let change: f64 = pairs.map(|(a, b)| length(difference(a.velocity, b.velocity))).sum();
        let is_soft = hit.kind() == EventKind::Impact && change < SOFTEST_IMPACT;
        if is_soft || time - std::mem::replace(&mut last, time) < LEAST_INTERVAL {
            return None;
        }
    }
    (case.floor <= MOST_MAGNIFIED * slop.max(SLOP)).then_some(case)
}

/// Each depends only on the seed and its own number, so a longer run begins with a shorter one.
pub(crate) fn draw(count: usize, seed: u64, slop: f64) -> Result<Vec<Case>> {
    let mut seeds = fastrand::Rng::with_seed(seed);
    let case = |number: usize| {
        let (name, mut dice) = (format!("fuzz-{seed}-{number}"), Dice::new(seeds.u64(..)));
        let case = (0..MOST_TRIES).find_map(|_| fair_case(&name, &dice.scenario(), slop));
        case.ok_or_else(|| {
            Error::invalid(format!("no scenario can be judged with a slop of {slop}"))
        })
    };
    (1..=count).map(case).collect()
}
