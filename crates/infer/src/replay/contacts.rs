//! Contacts that no replay reproduces, such as an engine's own, measured one by one.
//!
//! The flights on either side give the speeds in and out and the place of the turn. They are set
//! beside the scenario's, with room for whatever a way of bouncing may do within a frame or two.

use truearc_measure::findings::Diagnosis;
use truearc_message::digits::brief;
use truearc_message::text::significant;
use truearc_model::geometry::Shape;
use truearc_model::vector::{add_scaled, dot, largest_component, length};
use truearc_oracle::Scenario;

use super::case::Case;
use super::wording::contact as wording;
use crate::joined::joined;
use crate::segments::{Contact, Segments};

/// A measured contact, on the surface that is nearest to it.
struct Rebound {
    rows: [usize; 2],
    gap: f64,
    normal: [f64; 3],
    restitution: f64,
    has_friction: bool,
    /// Across the surface and along it, each before and after.
    across: [f64; 2],
    along: [f64; 2],
    /// Along the surface it gains speed or turns, which no fault that has a name would do.
    is_deflected: bool,
    uncertainty: f64,
}

/// Whether a normal is a wall's or a face's, and so the same wherever the body meets it.
fn is_flat(scenario: &Scenario, normal: [f64; 3]) -> bool {
    let is_along = |other: [f64; 3]| dot(normal, other).abs() > (1.0 - 1e-9) * length(other);
    scenario.surfaces().any(|surface| match surface.shape {
        Shape::Plane { normal, .. } => is_along(normal),
        Shape::Box { .. } => largest_component(normal) > 1.0 - 1e-9,
        _ => false,
    })
}

fn on_surface(case: &Case, contact: &Contact) -> Option<Rebound> {
    let (scenario, extent) = (case.scenario, case.scenario.extent());
    let near =
        scenario.surfaces().map(|it| (it.separation(contact.position, contact.time, &extent), it));
    let (near, surface) = near.min_by(|a, b| a.0.gap.abs().total_cmp(&b.0.gap.abs()))?;
    let is_seen = (0..3).all(|axis| case.log.position.present[axis] || near.normal[axis] == 0.0);
    let [inward, outward] = contact.velocities.map(|velocity| dot(velocity, near.normal));
    (is_seen
        && is_flat(scenario, near.normal)
        && surface.velocity == [0.0; 3]
        && -inward > 4.0 * contact.uncertainty)
        .then_some(())?;
    let along = contact.velocities.map(|it| add_scaled(it, -dot(it, near.normal), near.normal));
    Some(Rebound {
        rows: contact.rows,
        gap: near.gap,
        normal: near.normal,
        restitution: surface.restitution,
        has_friction: surface.friction > 0.0,
        across: [-inward, outward],
        along: along.map(length),
        is_deflected: length(along[1]) - dot(along[0], along[1]) / length(along[0]).max(1e-300)
            + (length(along[1]) - length(along[0])).max(0.0)
            > 0.1 * -inward + 2.0 * contact.uncertainty
            && scenario.inertia().is_none(),
        uncertainty: contact.uncertainty,
    })
}

/// `departure` is where a correct loop stops reproducing the log, which must be at a contact.
pub fn measure(case: &Case, segments: &Segments, departure: usize) -> Option<Diagnosis> {
    let all: Vec<Rebound> =
        segments.contacts().iter().filter_map(|it| on_surface(case, it)).collect();
    let first = all.first().filter(|first| departure + 3 > first.rows[0])?;
    all.iter().all(|it| !it.is_deflected).then_some(())?;
    let share = |it: &Rebound| it.across[1] / it.across[0];
    // What the speed out lacks, in units of what a way of bouncing may account for.
    let lack = |it: &Rebound| {
        (it.restitution * it.across[0] - it.across[1])
            / (2.0 * it.uncertainty + 0.04 * it.across[0])
    };
    let is_wrong = |it: &Rebound| lack(it).abs() > 1.0;
    let is_like_first = |it: &Rebound| {
        (share(it) - share(first)).abs() * it.across[0] < 3.0 * it.uncertainty + 0.04 * it.across[0]
    };
    let is_steered = !case.scenario.controls().is_empty();
    let is_rubbed = |it: &Rebound| {
        !it.has_friction
            && !is_steered
            && it.along[0] - it.along[1] > 0.05 * it.along[0] + it.uncertainty
    };
    let is_off =
        |it: &Rebound| it.gap.abs() > 2.0 * it.across[0] / segments.frames.hz + case.tolerance;
    // A rebound that lasts only a few frames is not seen.
    let is_dead = |&at: &usize| {
        let (own, speed) = (&all[at], all[at].across[0]);
        at > 0
            && share(own).abs() < 0.05
            && own.restitution * speed > 4.0 * own.uncertainty
            && all[..at].iter().all(|it| it.across[0] > speed)
            && all[at - 1].normal == own.normal
    };
    let mut causes = Vec::new();
    let mut last = first.rows[1];

    if is_wrong(first) && all.iter().all(is_like_first) {
        let speeds = first.across.map(|speed| speed.max(0.0));
        causes.push(wording::restitution(
            speeds,
            (100.0 * share(first).max(0.0)).round() / 100.0,
            first.restitution,
        ));
    } else if let Some(dead) = all.iter().position(is_wrong).filter(is_dead) {
        causes.push(wording::threshold([all[dead].across[0], all[dead - 1].across[0]]));
        last = all[dead].rows[1];
    }
    if is_rubbed(first) {
        let [before, after] = first.along.map(brief);
        causes.push(wording::friction(
            &format!("from {before} to {after} at its first contact"),
            first.restitution,
        ));
    }
    if is_off(first) && all.iter().all(|it| (it.gap - first.gap).abs() < 0.3 * first.gap.abs()) {
        causes
            .push(wording::radius(significant(first.gap, 2).parse().ok()?, case.scenario.radius()));
    }
    for cause in &mut causes {
        cause.finding +=
            " (roughly, from the flights on either side; the contact itself was not replayed)";
    }
    joined(causes, &case.log.rows, last + 1)
}
