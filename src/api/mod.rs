//! Each operation as a function from a request to a response. The command, Python, JavaScript and
//! the page all call these. Needs the feature `cli`.
//!
//! A request's fields are the command's flags. A response's `result` is what `--json` prints, and its
//! `text` is what is printed otherwise.
//!
//! ```
//! use truearc::api::{self, ConvertRequest, Spelling};
//!
//! let request = ConvertRequest { lerp: Some(0.75), hz: Some(30.0), to_hz: Some(60.0), ..Default::default() };
//! let response = api::convert(&request, &Spelling::Rust)?;
//! assert_eq!(response.result.lerp, Some(0.5));
//! # Ok::<(), truearc::Error>(())
//! ```

mod aim;
mod aimed;
mod cached;
mod caller;
mod check;
mod compare;
mod convert;
mod diff;
mod events;
mod identify;
mod json;
mod limits;
mod operations;
mod probe;
mod program;
mod project;
mod reading;
mod response;
mod rows;
mod rules;
mod session;
mod shots;
mod simulate;
mod source;
mod stepping;
mod steps;
mod suite;
mod trace;
mod values;

pub use aim::{AimRequest, aim};
pub use aimed::{
    Aimed, AimedJump, AimedShot, AimedShots, EngineSettings, JumpPerSecond, ShotPerSecond,
};
pub use cached::CachedScenario;
pub use caller::Caller;
pub use check::{CheckRequest, check};
pub use compare::{CompareRequest, compare};
pub use convert::{
    Conversion, ConvertRequest, ConvertedDamping, ConvertedSpring, PerSecond, SpringFigures,
    convert,
};
pub use diff::{DiffRequest, diff};
pub use events::{Events, EventsRequest, events};
pub use identify::{Identified, IdentifyRequest, identify};
pub use json::request_from_json;
pub use limits::Limits;
pub use operations::call;
pub use probe::{ProbeRequest, probe, probe_function};
pub use program::{Output, Program, Run};
pub use project::Project;
pub use reading::Reading;
pub use response::{Passages, Response};
pub use rows::{Rows, Sink};
pub use rules::{Catalogue, CatalogueEntry, CatalogueRequest, catalogue};
pub use rules::{RuleEntry, Rules, RulesRequest, rules};
pub use simulate::{SimulateRequest, simulate, simulate_into};
pub use source::{Source, decode};
pub use stepping::Stepping;
pub use steps::{CheckStepRequest, RatesRequest, Step, check_rates, check_step};
pub use suite::{SuiteRequest, suite, suite_function};
pub use trace::{TraceRequest, trace, trace_into};
pub use truearc_infer::{FittedLauncher, ShotFit};
pub use truearc_measure::{Remedy, RuleRun, RuleSummary, SkippedRule, SurveyResults};
pub use truearc_message::setting::Spelling;

pub use crate::render::chart::{Chart, Colour, Role, Series, Style};
pub use crate::render::svg::svg;
pub(crate) use caller::map;
pub(crate) use session::Session;
pub(crate) use source::{cannot, decoded, name_of};
