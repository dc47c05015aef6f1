//! A scenario's events, each rounded once.

use std::sync::Arc;

use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::Real;
use truearc_math::num::unbounded::Unbounded;
use truearc_message::error::Result;

use crate::event::Event;
use crate::judge::Halt;
use crate::ladder::climb_from_plain;
use crate::law::{Freedom, TIME};
use crate::margins::MOST_WORK;
use crate::piece::slot;
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::stream::{Pieces, Request};

/// Which of an event's values must be correctly rounded.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rounded {
    All,
    /// The others are within their error, and are zero if they may be. A pendulum's height at its
    /// apex may be zero, which takes seconds to prove.
    Time,
}

/// Every event up to the scenario's duration.
pub(super) fn events(scenario: &Scenario, rounded: Rounded) -> Result<Vec<Event>> {
    let problem = Problem::new(scenario, scenario.duration())?;
    let plain = || attempt::<Dd>(&problem, rounded);
    Ok(climb_from_plain(&problem, plain, || attempt::<Unbounded>(&problem, rounded))?.0)
}

fn attempt<A: Kernels>(
    problem: &Arc<Problem>,
    rounded: Rounded,
) -> std::result::Result<Vec<Event>, Halt> {
    let mut pieces =
        Pieces::<A>::new(problem, Request { with_events: true, most_work: MOST_WORK })?;
    let (start, walls) = (problem.scenario.start(), problem.scenario.walls().len());
    let (mut events, mut undecided) = (Vec::new(), None);
    while pieces.next()?.is_some() {
        for event in pieces.take_events() {
            let (mut state, rounder) = (start, pieces.rounder());
            for index in Freedom::of(&start).indices() {
                let error = Real::of(event.errors[index]).shifted(event.unit);
                let (value, time) = (event.body.get(index), &event.body.time);
                let remnant = || event.decays.remnant(index, time, rounder.spare_bits);
                if rounder.set(&mut state, index, [value, &error], remnant) {
                    continue;
                }
                if rounded == Rounded::All || index == TIME {
                    undecided = undecided.or(Some(problem.units.seconds(time)));
                } else if value.abs() <= error {
                    *slot(&mut state, index) = 0.0;
                }
            }
            let (wall, obstacle) = (
                event.surface.filter(|&it| it < walls),
                event.surface.and_then(|it| it.checked_sub(walls)),
            );
            events.push(Event { kind: event.kind, wall, obstacle, state });
        }
    }
    undecided.map_or(Ok(events), |time| Err(Halt::Tie { time, lost: pieces.lost() }))
}
