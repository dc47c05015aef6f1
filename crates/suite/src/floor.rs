//! The error that no shorter step removes: that of a contact's slop, and of rounding in `f32`.
//! Both are worked out from the scenario, and neither from any engine's run.

use truearc_message::error::Result;
use truearc_model::scenario::{BodyTable, LinkKind, PerAxis, ScenarioTable};
use truearc_model::state::State;
use truearc_model::vector::{Components, difference, length};
use truearc_oracle::{Event, EventKind, Scenario};

/// How far engines let bodies overlap, or keep them apart, in metres. Jolt's default is the largest.
pub(crate) const SLOP: f64 = 0.02;
/// The rate whose steps' rounding is allowed for.
pub(crate) const FINE_HZ: f64 = 3840.0;
/// The most that one rounding changes an `f32`, as a share of it.
const ROUNDING: f64 = f32::EPSILON as f64 / 2.0;

/// A body's radius, or else its largest radius of gyration, or else 1.
pub(crate) fn lever(body: &Scenario) -> f64 {
    let largest = body.moments().and_then(|all| all.iter().copied().reduce(f64::max));
    let gyration = largest.map_or(1.0, |moment| (moment / body.mass()).sqrt());
    if body.radius() > 0.0 { body.radius() } else { gyration }
}

pub(crate) fn floor(scenario: &Scenario, exact: &[Vec<State>], events: &[Event], slop: f64) -> f64 {
    let touches = scenario.has_surfaces() || scenario.collisions().is_some();
    let is_tied = scenario.links().iter().any(|link| link.kind() != LinkKind::Spring);
    let hits = events.iter().any(|it| matches!(it.kind(), EventKind::Impact | EventKind::Rest));
    let turns = exact[0].iter().any(|state| state.spin.is_some());
    // Two balls share it.
    let depth = if scenario.collisions().is_some() { slop / 2.0 } else { slop };
    // If the changed motion has no meaning, the slop itself is all that is allowed.
    let effect = |applies: bool, change: &dyn Fn(Solid)| {
        applies.then(|| shift(scenario, exact, change).ok()).flatten().unwrap_or(0.0)
    };
    // A bounce carries the slop on, and a glancing one magnifies it.
    let late = effect(touches && hits, &|solid| solid.shrink(depth));
    // Friction acts in the middle of the overlap, and so on a shorter arm.
    let arm = effect(touches && turns, &|solid| solid.shorten_arm(depth / 2.0));
    rounding(scenario, exact) + arm + if touches || is_tied { late.max(slop) } else { 0.0 }
}

/// Each step rounds the position, and the velocity, whose error then acts for half of the time.
fn rounding(scenario: &Scenario, exact: &[Vec<State>]) -> f64 {
    let duration = scenario.duration();
    let size = |(index, body): (usize, &Scenario)| {
        let largest = |of: fn(&State) -> [f64; 3]| {
            exact.iter().map(|row| length(of(&row[index]))).fold(0.0, f64::max)
        };
        let rim_speed = lever(body) * largest(|it| it.spin.unwrap_or_default());
        let place = largest(|it| it.position).max(lever(body));
        place + (largest(|it| it.velocity) / 2.0 + rim_speed) * duration
    };
    let size = scenario.bodies().iter().enumerate().map(size).fold(0.0, f64::max);
    duration * FINE_HZ * ROUNDING * size
}

/// How far the exact paths move if every body is changed.
fn shift(scenario: &Scenario, exact: &[Vec<State>], change: &dyn Fn(Solid)) -> Result<f64> {
    let mut keys = scenario.to_builder();
    let ScenarioTable { radius, size, inertia, moments, spin, body, .. } = &mut keys.0;
    change(Solid { radius, size, inertia, moments, spin });
    for BodyTable { radius, size, inertia, moments, spin, .. } in body {
        change(Solid { radius, size, inertia, moments, spin });
    }
    let mut farthest = 0.0_f64;
    for (row, own) in keys.build()?.trajectory()?.rows().zip(exact) {
        let gaps = row?.into_iter().zip(own).map(|(a, b)| difference(a.position, b.position));
        farthest = gaps.map(length).fold(farthest, f64::max);
    }
    Ok(farthest)
}

/// The keys of a body that a contact feels.
struct Solid<'a> {
    radius: &'a mut f64,
    size: &'a mut Option<Components>,
    inertia: &'a mut Option<f64>,
    moments: &'a mut Option<PerAxis>,
    spin: &'a mut Option<PerAxis>,
}

/// What is left of a length, as a share. A small body keeps half.
fn share_left(length: f64, depth: f64) -> f64 {
    if length > 0.0 { (1.0 - depth / length).max(0.5) } else { 1.0 }
}

fn scale(values: &mut Option<PerAxis>, factor: f64) {
    *values = values.map(|all| {
        let scaled: Vec<f64> = all.as_slice().iter().map(|it| it * factor).collect();
        PerAxis::about(Components::of(&scaled[..]))
    });
}

impl Solid<'_> {
    /// Its rim moves, and resists, as before.
    fn shrink(self, depth: f64) {
        for side in self.size.iter_mut().flat_map(|it| &mut it.values) {
            *side *= share_left(*side / 2.0, depth);
        }
        let share = share_left(*self.radius, depth);
        *self.radius *= share;
        scale(self.spin, 1.0 / share);
        scale(self.moments, share * share);
    }

    /// It is as large as before, and its rim moves and resists as a point so much further in does.
    fn shorten_arm(self, depth: f64) {
        let share = share_left(*self.radius, depth);
        *self.inertia = self.inertia.map(|it| it / (share * share));
        scale(self.spin, share);
        scale(self.moments, 1.0 / (share * share));
    }
}
