//! Random scenarios, and their failures made small.

mod dice;
mod fair;
mod shrink;
mod simpler;

pub(crate) use fair::draw;
pub(crate) use shrink::shrink_all;
