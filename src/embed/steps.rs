//! Checks of a step function that is written in another language.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Failure, Solved};
use crate::analysis::SHARED_STATE;
use crate::{Check, Simulation, study};

/// Moves a position and a velocity on by a step. Each has as many axes as the scenario.
pub type Step<'a> = Box<dyn FnMut(&mut [f64], &mut [f64], f64) + 'a>;

/// What is claimed of a step function.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Claim {
    Follows(Limits),
    Order(f64),
    FrameRateIndependent(f64),
}

/// As the flags of `truearc check`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Limits {
    tolerance: Option<f64>,
    velocity_tolerance: Option<f64>,
    apex_tolerance: Option<f64>,
    impact_time_tolerance: Option<f64>,
    rule: Option<String>,
}

/// Judges a claim, given as JSON, and answers with the `status`, `text` and `json` that
/// [`run`](super::run) would. `engine` makes a step function for a frame rate; `is_shared` says that
/// it gives the same one each time.
pub fn judge<'a>(
    solved: &Solved,
    claim: &str,
    is_shared: bool,
    engine: &dyn Fn(f64) -> Step<'a>,
) -> Result<String, Failure> {
    let claim: Value = serde_json::from_str(claim).map_err(Failure::bad_input)?;
    let (check, axes) = (Check::new(&solved.scenario), solved.scenario.dimensions());
    let engine = |hz: f64| {
        let mut step = engine(hz);
        move |p: &mut [f64; 3], v: &mut [f64; 3], dt| step(&mut p[..axes], &mut v[..axes], dt)
    };
    let note = if is_shared { format!("{SHARED_STATE} `engine`") } else { String::new() };
    let (failure, text, result) = match Claim::deserialize(claim).map_err(Failure::bad_input)? {
        Claim::Follows(limits) => {
            let check = limits.apply(check)?;
            let checked = study::check_step(check, engine(check.hz()))?;
            let cause = checked.diagnosis.as_ref().map(|cause| format!("\n{cause}"));
            let text = format!("{}{}", checked.report, cause.unwrap_or_default());
            ((!checked.passed).then(|| text.clone()), text, json!(checked))
        }
        Claim::Order(order) => {
            let found = check.convergence(engine)?;
            (found.failure(order).map(|text| text + &note), found.to_string(), json!(found))
        }
        Claim::FrameRateIndependent(tolerance) => {
            let found = check.rate_spread(engine)?;
            (found.failure(tolerance, &note, "factor ** dt"), found.to_string(), json!(found))
        }
    };
    let (status, text) = (u8::from(failure.is_some()), failure.unwrap_or(text));
    Ok(json!({ "status": status, "text": text.trim_end(), "json": result, "notes": [] })
        .to_string())
}

impl Limits {
    fn apply<'a>(self, check: Check<'a>) -> Result<Check<'a>, Failure> {
        let check = self.tolerance.into_iter().fold(check, Check::tolerance);
        let check = self.velocity_tolerance.into_iter().fold(check, Check::velocity_tolerance);
        let check = self.apex_tolerance.into_iter().fold(check, Check::apex_tolerance);
        let check =
            self.impact_time_tolerance.into_iter().fold(check, Check::impact_time_tolerance);
        let rule = self.rule.map(|id| id.parse()).transpose()?;
        Ok(rule.map(Simulation::new).into_iter().fold(check, Check::simulation))
    }
}
