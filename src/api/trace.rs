//! The exact motion, row by row.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_message::error::Result;
use truearc_oracle::{Digits, Scenario};

use super::caller::Caller;
use super::response::Response;
use super::rows::{Rows, Sink, for_each_row, refuse_too_many_rows};
use super::session::Session;
use super::source::Source;
use super::values::{list, number, require, require_at_most_one};
use crate::render::chart::Chart;
use crate::render::plot::Backdrop;

/// Rows between reports of the progress.
const PROGRESS_ROWS: u64 = 1 << 18;

/// The exact position and velocity at each sample time, as CSV
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct TraceRequest {
    /// A scenario file
    pub scenario: Source,
    /// Samples per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number)]
    pub hz: Option<f64>,
    /// Only these times, which may be past the duration
    #[arg(long, value_name = "T,T", value_parser = number, value_delimiter = ',')]
    #[serde(deserialize_with = "list")]
    #[cfg_attr(feature = "schema", schemars(with = "super::values::OneOrMore<f64>"))]
    pub at: Vec<f64>,
    /// Significant digits, up to 1,000; inputs and times are still f64
    #[arg(long, value_name = "N")]
    pub digits: Option<usize>,
    /// Whether to give charts
    #[arg(skip)]
    pub charts: bool,
}

/// Gives the exact state at each sample time, or at the times asked for.
///
/// # Errors
///
/// If the scenario or an option is bad, or the accuracy cannot be kept.
pub fn trace(request: &TraceRequest, caller: &dyn Caller) -> Result<Response<Rows>> {
    let mut rows = Rows::default();
    Ok(trace_into(request, caller, &mut rows)?.with(rows))
}

/// As [`trace`], with the rows handed to a sink.
///
/// # Errors
///
/// As [`trace`].
pub fn trace_into(
    request: &TraceRequest,
    caller: &dyn Caller,
    sink: &mut dyn Sink,
) -> Result<Response<()>> {
    Session::run(caller, |session| request.answer(session, sink))
}

impl TraceRequest {
    fn answer(&self, session: &Session, sink: &mut dyn Sink) -> Result<Response<()>> {
        let given = session.scenario(&self.scenario)?;
        let (scenario, mut response) =
            (self.sampled(&given, sink.capacity())?, Response::new((), ""));
        if self.charts {
            let end = scenario.duration().max(given.duration());
            let title = format!("{}: the exact path", self.scenario.title());
            response.charts = vec![Backdrop::new(&scenario, end)?.paths(title, &[])?];
        }
        match self.digits {
            Some(digits) => self.give_digits(session, &scenario, digits, &response.charts, sink)?,
            None => self.give_states(session, &scenario, &response.charts, sink)?,
        }
        Ok(response)
    }

    /// The scenario with the duration and rate that are asked for.
    fn sampled(&self, given: &Scenario, capacity: f64) -> Result<Scenario> {
        require_at_most_one(&[("at", !self.at.is_empty()), ("hz", self.hz.is_some())])?;
        for time in &self.at {
            let refusal = format!("{{at}}: a time must be from 0 to 1e100, not {time:?}");
            require((0.0..=1e100).contains(time), &refusal)?;
        }
        if let Some(end) = self.at.iter().copied().reduce(f64::max) {
            return given.ending_at(end);
        }
        let scenario = given.to_builder().hz(self.hz.unwrap_or(given.hz())).build()?;
        refuse_too_many_rows(&scenario, scenario.duration() * scenario.hz(), capacity)?;
        Ok(scenario)
    }

    fn give_states(
        &self,
        session: &Session,
        scenario: &Scenario,
        charts: &[Chart],
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let trajectory = scenario.trajectory()?;
        let chosen = self.at.iter().map(|&time| trajectory.states_at(time));
        let chosen: Vec<_> = chosen.collect::<Result<_>>()?;
        let has_stopped = sink.start(scenario, charts).is_break()
            || chosen.iter().any(|state| sink.row(state).is_break());
        if has_stopped || !chosen.is_empty() {
            return Ok(());
        }
        let mut count = 0;
        for_each_row(&trajectory, |row| {
            count += 1;
            if count % PROGRESS_ROWS == 0 {
                session.caller.progress(count, scenario.sample_count());
            }
            sink.row(row)
        })
    }

    fn give_digits(
        &self,
        session: &Session,
        scenario: &Scenario,
        digits: usize,
        charts: &[Chart],
        sink: &mut dyn Sink,
    ) -> Result<()> {
        let mut precise = Digits::new(scenario, digits)?;
        // The first state solves the motion, so a refusal comes before any output.
        precise.state_at(0.0)?;
        session.say("the inputs and times are the f64 nearest to what was typed, taken as exact");
        let count = if self.at.is_empty() { scenario.sample_count() } else { 0 };
        let times =
            (0..count).map(|index| index as f64 / scenario.hz()).chain(self.at.iter().copied());
        let mut flow = sink.start(scenario, charts);
        for (done, time) in (0..).zip(times) {
            if flow.is_break() {
                break;
            }
            session.caller.progress(done, count + self.at.len() as u64);
            flow = sink.digits(time + 0.0, &precise.state_at(time)?);
        }
        Ok(())
    }
}
