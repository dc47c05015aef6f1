//! The probe, on games whose bugs are known because they were put in.

mod games;
mod settings;
mod verdicts;
