//! Checks of a step function that is written in another language.

use std::cell::RefCell;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Failure, Solved};
use crate::{Check, Simulation, study};

/// Takes a position and a velocity, end to end, and a step's length, and gives the next ones.
pub type Step<'a, E> = Box<dyn FnMut(&[f64], f64) -> Result<Vec<f64>, E> + 'a>;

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
    spin_tolerance: Option<f64>,
    apex_tolerance: Option<f64>,
    impact_time_tolerance: Option<f64>,
    rule: Option<String>,
}

/// Judges a claim, given as JSON, and answers with the `status`, `text` and `json` that
/// [`run`](super::run) would. `engine` makes a step function for a frame rate; `is_shared` says that
/// it gives the same one each time. After an error from either, neither is called again.
pub fn judge<'a, E: From<Failure>>(
    solved: &Solved,
    claim: &str,
    is_shared: bool,
    engine: impl Fn(f64) -> Result<Step<'a, E>, E>,
) -> Result<String, E> {
    let (axes, raised) = (solved.scenario.dimensions(), &RefCell::new(None));
    let guarded = |hz: f64| {
        let mut step = unless_raised(raised, || engine(hz));
        move |p: &mut [f64; 3], v: &mut [f64; 3], dt| {
            let state = [&p[..axes], &v[..axes]].concat();
            let next = step.as_mut().and_then(|step| {
                unless_raised(raised, || step(&state, dt).and_then(|next| whole(next, axes)))
            });
            let next = next.unwrap_or(vec![f64::NAN; 2 * axes]);
            p[..axes].copy_from_slice(&next[..axes]);
            v[..axes].copy_from_slice(&next[axes..]);
        }
    };
    let verdict = verdict(Check::new(&solved.scenario), claim, is_shared, guarded);
    raised.take().map_or_else(|| Ok(verdict?), Err)
}

/// The work's result. Its error is kept, and if one has been, the work is not done.
fn unless_raised<T, E>(
    raised: &RefCell<Option<E>>,
    work: impl FnOnce() -> Result<T, E>,
) -> Option<T> {
    let is_clear = raised.borrow().is_none();
    is_clear.then(work)?.map_err(|error| raised.replace(Some(error))).ok()
}

fn whole<E: From<Failure>>(state: Vec<f64>, axes: usize) -> Result<Vec<f64>, E> {
    if state.len() == 2 * axes {
        return Ok(state);
    }
    let reason =
        format!("the scenario is {axes}D, and the step's position and velocity must be too");
    Err(Failure::bad_input(reason).into())
}

fn verdict<S: FnMut(&mut [f64; 3], &mut [f64; 3], f64)>(
    check: Check<'_>,
    claim: &str,
    is_shared: bool,
    engine: impl Fn(f64) -> S,
) -> Result<String, Failure> {
    let claim: Value = serde_json::from_str(claim).map_err(Failure::bad_input)?;
    let mut result = Value::Null;
    let over_rates = |failure: &mut dyn FnMut() -> crate::error::Result<Option<String>>| {
        if is_shared { check.sharing(&engine, "engine", failure) } else { failure() }
    };
    let failure = match Claim::deserialize(claim).map_err(Failure::bad_input)? {
        Claim::Follows(limits) => {
            let check = limits.apply(check)?;
            let checked = study::check_step(check, engine(check.hz()))?;
            let cause = checked.diagnosis.as_ref().map(|cause| format!("\n{cause}"));
            let text = checked.report.text(&|step| format!("step {step}"));
            return Ok(output(
                checked.passed,
                &(text + &cause.unwrap_or_default()),
                &json!(checked),
            ));
        }
        Claim::Order(order) => over_rates(&mut || {
            let found = check.convergence(&engine)?;
            result = json!(found);
            Ok(found.failure(order))
        })?,
        Claim::FrameRateIndependent(tolerance) => over_rates(&mut || {
            let found = check.rate_spread(&engine)?;
            result = json!(found);
            Ok(found.failure(tolerance, "factor ** dt"))
        })?,
    };
    Ok(output(failure.is_none(), &failure.unwrap_or_default(), &result))
}

fn output(passed: bool, text: &str, result: &Value) -> String {
    json!({ "status": u8::from(!passed), "text": text.trim_end(), "json": result, "notes": [] })
        .to_string()
}

impl Limits {
    fn apply<'a>(self, check: Check<'a>) -> Result<Check<'a>, Failure> {
        let check = self.tolerance.into_iter().fold(check, Check::tolerance);
        let check = self.velocity_tolerance.into_iter().fold(check, Check::velocity_tolerance);
        let check = self.spin_tolerance.into_iter().fold(check, Check::spin_tolerance);
        let check = self.apex_tolerance.into_iter().fold(check, Check::apex_tolerance);
        let check =
            self.impact_time_tolerance.into_iter().fold(check, Check::impact_time_tolerance);
        let rule = self.rule.map(|id| id.parse()).transpose()?;
        Ok(rule.map(Simulation::new).into_iter().fold(check, Check::simulation))
    }
}
