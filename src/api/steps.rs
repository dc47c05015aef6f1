//! Checks of a step function that is written in another language.

use std::cell::RefCell;

use serde::{Deserialize, Serialize};
use truearc_measure::{Check, Report};
use truearc_message::error::{Error, Result};
use truearc_probe::probe_step;

use super::caller::Caller;
use super::check::respond;
use super::limits::Limits;
use super::response::Response;
use super::session::Session;
use super::source::Source;
use super::values::{require, require_not_negative};

/// Takes a position and a velocity, end to end, and a step's length, and gives the next ones.
pub type Step<'a, E> = Box<dyn FnMut(&[f64], f64) -> Result<Vec<f64>, E> + 'a>;

/// Measure a step function against the exact motion, and explain a failure
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct CheckStepRequest {
    /// The motion that is meant
    pub scenario: Source,
    /// What is allowed
    #[serde(flatten)]
    pub limits: Limits,
}

/// Run a step function at several frame rates. Give `order` or `tolerance`
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct RatesRequest {
    /// The motion that is meant
    pub scenario: Source,
    /// The power of dt as which its error must fall
    pub order: Option<f64>,
    /// The distance within which its runs must stay of one another
    pub tolerance: Option<f64>,
    /// Whether the engine gives the same step function each time, which then must keep no state
    pub is_shared: bool,
}

/// Runs the step function that `engine` makes for a frame rate, and measures it as `check` does.
///
/// # Errors
///
/// The first error of the engine or its step, after which neither is called again; or as
/// [`Check::step`].
pub fn check_step<'a, E: From<Error>>(
    request: &CheckStepRequest,
    caller: &dyn Caller,
    engine: impl Fn(f64) -> Result<Step<'a, E>, E>,
) -> Result<Response<Report>, E> {
    let engine = Guarded { engine, raised: RefCell::new(None) };
    engine.outcome(Session::run(caller, |session| {
        let scenario = session.scenario(&request.scenario)?;
        let check = request.limits.apply(Check::new(&scenario))?;
        let step = engine.step_at(check.hz(), scenario.dimensions());
        Ok(respond(truearc_infer::check_step(check, step)?, session))
    }))
}

/// Judges a claim about several frame rates. If it is false the status is 1, and the text says why.
///
/// # Errors
///
/// As [`check_step`].
pub fn check_rates<'a, E: From<Error>>(
    request: &RatesRequest,
    caller: &dyn Caller,
    engine: impl Fn(f64) -> Result<Step<'a, E>, E>,
) -> Result<Response<()>, E> {
    let engine = Guarded { engine, raised: RefCell::new(None) };
    engine.outcome(Session::run(caller, |session| {
        require(
            request.order.is_some() != request.tolerance.is_some(),
            "give {order} or {tolerance}",
        )?;
        require_not_negative("tolerance", request.tolerance)?;
        let scenario = session.scenario(&request.scenario)?;
        let (check, step_at) =
            (Check::new(&scenario), |hz| engine.step_at(hz, scenario.dimensions()));
        let failure = || match request.tolerance {
            Some(tolerance) => Ok(probe_step(&check, tolerance, step_at)?.failure()),
            None => Ok(check.convergence(step_at)?.failure(request.order.unwrap_or_default())),
        };
        let failure =
            if request.is_shared { check.sharing(step_at, "engine", failure) } else { failure() }?;
        Ok(Response {
            status: failure.is_some().into(),
            ..Response::new((), failure.unwrap_or_default())
        })
    }))
}

/// An engine whose first error is kept. From then on its steps give NaN.
struct Guarded<F, E> {
    engine: F,
    raised: RefCell<Option<E>>,
}

impl<'a, F: Fn(f64) -> Result<Step<'a, E>, E>, E: From<Error>> Guarded<F, E> {
    fn step_at(&self, hz: f64, axes: usize) -> impl FnMut(&mut [f64; 3], &mut [f64; 3], f64) {
        let mut step = self.unless_raised(|| (self.engine)(hz));
        move |position, velocity, dt| {
            let state = [&position[..axes], &velocity[..axes]].concat();
            let next = step.as_mut().and_then(|step| {
                self.unless_raised(|| step(&state, dt).and_then(|next| whole(next, axes)))
            });
            let next = next.unwrap_or(vec![f64::NAN; 2 * axes]);
            position[..axes].copy_from_slice(&next[..axes]);
            velocity[..axes].copy_from_slice(&next[axes..]);
        }
    }

    fn unless_raised<T>(&self, work: impl FnOnce() -> Result<T, E>) -> Option<T> {
        let is_clear = self.raised.borrow().is_none();
        is_clear.then(work)?.map_err(|error| self.raised.replace(Some(error))).ok()
    }

    fn outcome<T>(&self, result: Result<T>) -> Result<T, E> {
        self.raised.take().map_or_else(|| Ok(result?), Err)
    }
}

fn whole<E: From<Error>>(state: Vec<f64>, axes: usize) -> Result<Vec<f64>, E> {
    if state.len() == 2 * axes {
        return Ok(state);
    }
    let reason =
        format!("the scenario is {axes}D, and the step's position and velocity must be too");
    Err(Error::invalid(reason).into())
}
