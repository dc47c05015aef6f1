//! The judge, the comparison of rules, and aiming.

mod aim;
mod compare;
mod corruptions;
mod verdicts;
