//! The Taylor method, for any system of equations that is written as formulas, in any arithmetic.
//! Nothing here knows what the variables mean, or how many there are until it is told.
//!
//! The equations are listed once as a tape (`program`). At the start of each panel, the tape gives
//! its values and slopes (`linearization`), and from those its series (`expansion`). A double-double
//! makes those four numbers at a time (`layout`, `packed`), and any other arithmetic step by step
//! (`scalar`). The slopes also say how errors grow (`transition`). What is kept is `panels`.

mod expansion;
mod grade;
mod layout;
mod linearization;
mod opening;
mod packed;
mod panels;
mod program;
mod scalar;
mod series;
mod transition;

pub(crate) use expansion::Expansion;
pub(crate) use opening::Opening;
pub(crate) use panels::Panels;
pub(crate) use program::{Equations, Tape};
pub(crate) use transition::Square;
