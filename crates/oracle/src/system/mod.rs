//! A system: bodies that turn, that are linked, or that collide.
//!
//! Bodies that links join are an *island*. Each island flies by itself (`flight`) in some `mode`,
//! and puts on one agenda (`solver`) the time at which a guard of its own falls, or at which it meets
//! another (`plan`). An `instant` stops only the islands that touch there. It applies the impulses
//! (`impact`), and makes the `choice` of their next modes. So the cost follows the events.
//!
//! The forces, the surfaces, the tape, the judging of signs and the raising of the precision are
//! those of one body. A link, a contact and a grip are each a `row` of a constraint.

#[cfg(test)]
mod accuracy;
mod assembly;
mod choice;
mod collision;
mod estimate;
mod flight;
mod forces;
mod guard;
mod impact;
mod instant;
mod margins;
mod mode;
mod narrowing;
mod path;
mod plan;
mod pose;
mod row;
mod run;
mod settle;
mod solution;
mod solver;
mod touch;
mod watch;

pub(crate) use assembly::Problems;
pub(crate) use solution::{SystemSolution, system_events};
pub(crate) use solver::Solver as SystemSolver;
