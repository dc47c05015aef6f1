//! A scenario's events, each rounded once.

use std::cell::Cell;
use std::sync::Arc;

use super::event::Event;
use super::judge::Halt;
use super::ladder::climb_from_plain;
use super::piece::Rounder;
use super::problem::Problem;
use super::timeline::{Pieces, Request};
use crate::error::Result;
use crate::law::{Freedom, TIME};
use crate::margins::MOST_WORK;
use crate::num::dd::Dd;
use crate::num::real::Real;
use crate::num::unbounded::Unbounded;
use crate::scenario::Scenario;
use crate::special::Kernels;

/// Which of an event's values must be correctly rounded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounded {
    All,
    /// The others are within their error, and are zero if they may be. A pendulum's velocity at its
    /// apex is zero, which takes seconds to prove.
    Time,
}

/// Every event up to the scenario's duration.
pub(super) fn events(scenario: &Scenario, rounded: Rounded) -> Result<Vec<Event>> {
    let problem = Problem::new(scenario, scenario.duration())?;
    // If a rounding stays undecided up to the limits, the last full list stands.
    let found = Cell::new(None);
    let finished = climb_from_plain(
        &problem,
        || attempt::<Dd>(&problem, rounded, &found),
        || attempt::<Unbounded>(&problem, rounded, &found),
    );
    found.take().map_or_else(|| finished.map(|_| Vec::new()), Ok)
}

fn attempt<A: Kernels>(
    problem: &Arc<Problem>,
    rounded: Rounded,
    found: &Cell<Option<Vec<Event>>>,
) -> std::result::Result<(), Halt> {
    let mut pieces =
        Pieces::<A>::new(problem, Request { with_events: true, most_work: MOST_WORK })?;
    let (start, walls) = (problem.scenario.start(), problem.scenario.walls().len());
    let (mut events, mut undecided) = (Vec::new(), None);
    while pieces.next()?.is_some() {
        for event in pieces.take_events() {
            let (mut state, rounder) = (start, pieces.rounder());
            for index in Freedom::of(&start).indices() {
                let error = Real::of(event.errors[index]).shifted(event.unit);
                let is_strict = rounded == Rounded::All || index == TIME;
                let rounder =
                    Rounder { accepts_ties: rounder.accepts_ties || !is_strict, ..rounder };
                if !rounder.set(&mut state, index, event.body.get(index), &error) && is_strict {
                    undecided = Some(problem.units.seconds(&event.body.time));
                }
            }
            let (wall, obstacle) = (
                event.surface.filter(|&it| it < walls),
                event.surface.and_then(|it| it.checked_sub(walls)),
            );
            events.push(Event { kind: event.kind, wall, obstacle, state });
        }
    }
    found.set(Some(events));
    undecided.map_or(Ok(()), |time| Err(Halt::Tie { time, lost: pieces.lost() }))
}
