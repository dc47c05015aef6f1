//! JSON results.

use serde::Serialize;
pub use truearc::render::text::json_number as number;

use crate::failure::{Failure, Outcome};
use crate::files;

pub fn print(value: &impl Serialize) -> Outcome {
    files::print(serde_json::to_string_pretty(value).map_err(Failure::bad_input)?)
}
