//! A rule's own steps.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_loop::Simulation;
use truearc_message::error::Result;
use truearc_message::note::Note;
use truearc_model::rule::Rule;
use truearc_model::scenario::Law;
use truearc_oracle::Scenario;

use super::caller::Caller;
use super::response::Response;
use super::rows::{Rows, Sink, refuse_too_many_rows};
use super::session::Session;
use super::source::Source;
use super::stepping::Stepping;
use super::values::number;
use crate::render::chart::Chart;
use crate::render::plot::{MOST_POINTS, Track, track_charts};

/// A rule's own steps, printed as `trace` prints the exact ones
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct SimulateRequest {
    /// A scenario file
    pub scenario: Source,
    /// The integrator or engine; `truearc rules` lists them
    #[arg(long, value_name = "ID", required = true)]
    pub rule: Option<Rule>,
    /// Frames per second, in place of the scenario's
    #[arg(long, value_name = "N", value_parser = number)]
    pub hz: Option<f64>,
    /// The rule's own damping number, in place of the scenario's `drag`
    #[arg(long, value_name = "X", value_parser = number)]
    pub damping: Option<f64>,
    /// How the rule is run
    #[command(flatten)]
    #[serde(flatten)]
    pub stepping: Stepping,
    /// Whether to give charts
    #[arg(skip)]
    pub charts: bool,
    /// Whether to leave the rows out, where only charts are wanted
    #[arg(skip)]
    pub no_rows: bool,
}

/// Runs a rule. If it overflows, the response has the rows before that, and a `shortfall`.
///
/// # Errors
///
/// If the scenario or an option is bad, or the rule cannot express the scenario.
pub fn simulate(request: &SimulateRequest, caller: &dyn Caller) -> Result<Response<Rows>> {
    let mut rows = Rows::default();
    Ok(simulate_into(request, caller, &mut rows)?.with(rows))
}

/// As [`simulate`], with the rows handed to a sink.
///
/// # Errors
///
/// As [`simulate`].
pub fn simulate_into(
    request: &SimulateRequest,
    caller: &dyn Caller,
    sink: &mut dyn Sink,
) -> Result<Response<()>> {
    Session::run(caller, |session| request.answer(session, sink))
}

impl SimulateRequest {
    fn answer(&self, session: &Session, sink: &mut dyn Sink) -> Result<Response<()>> {
        let rule = self.rule.ok_or_else(|| Note::naming("give a {rule}"))?;
        let scenario = session.scenario(&self.scenario)?;
        let hz = self.hz.or(rule.fixed_hz()).unwrap_or(scenario.hz());
        refuse_too_many_rows(&scenario, scenario.duration() * hz, sink.capacity())?;
        let simulation = self.stepping.of(rule).hz(hz);
        let simulation = self.damping.into_iter().fold(simulation, Simulation::damping);
        let (mut steps, mut response) = (simulation.rows(&scenario)?, Response::new((), ""));
        if self.charts {
            response.charts = self.chart(simulation, &scenario, hz)?;
        }
        session.note_caveats(rule);
        if rule.fixed_hz().is_some() && (scenario.law() == Law::None || hz != scenario.hz()) {
            session.say(format!("`{rule}` runs at {hz} Hz, with its own drag"));
        }
        if scenario.has_surfaces() {
            session.say(format!(
                "walls and obstacles are handled by `{}`, as a hand-written loop would; engines' own contact solvers are not modelled",
                self.stepping.collision
            ));
        }
        if sink.start(&scenario, &response.charts).is_continue() {
            for step in &mut steps {
                match step {
                    Ok(state) if self.no_rows || sink.row(&state).is_continue() => {}
                    Ok(_) => break,
                    Err(overflow) => {
                        response = response.falling_short(overflow);
                        break;
                    }
                }
            }
        }
        steps.clamp_note().into_iter().for_each(|note| session.say(note));
        Ok(response)
    }

    fn chart(&self, simulation: Simulation, scenario: &Scenario, hz: f64) -> Result<Vec<Chart>> {
        let stride = (scenario.duration() * hz) as usize / MOST_POINTS + 1;
        let rows: Vec<_> =
            simulation.rows(scenario)?.map_while(Result::ok).step_by(stride).collect();
        let track = Track::of_rows(format!("{} at {hz} Hz", simulation.rule()), &rows);
        let title = format!("{}: the rule and the exact path", self.scenario.title());
        track_charts(&title, scenario, scenario.duration(), track)
    }
}
