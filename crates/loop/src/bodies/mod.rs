//! Bodies that turn, that are linked or that collide, as a hand-written loop steps them: a textbook
//! step of the forces, and then the contacts where that step ends. It shares no code with the oracle.

mod constraint;
mod contact;
mod forces;
mod rigid;
mod rows;
mod scene;
mod step;

pub use rows::StepRows;
