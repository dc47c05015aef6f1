//! What happens in the exact motion.

use clap::Args;
use serde::{Deserialize, Serialize};
use truearc_message::error::Result;
use truearc_oracle::{Event, LostInput};

use super::caller::Caller;
use super::response::Response;
use super::session::Session;
use super::source::Source;

/// Each apex, impact, rest and other event, with the exact state just after it, as JSON
#[derive(Clone, Debug, Default, Args, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
pub struct EventsRequest {
    /// A scenario file
    pub scenario: Source,
}

/// The events of a motion.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Events {
    /// In order of time.
    pub events: Vec<Event>,
    /// The inputs whose conditions were false.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lost_inputs: Vec<LostInput>,
}

/// Lists each apex, impact, rest and other event.
///
/// # Errors
///
/// If the scenario is bad, or the accuracy cannot be kept.
pub fn events(request: &EventsRequest, caller: &dyn Caller) -> Result<Response<Events>> {
    Session::run(caller, |session| {
        let scenario = session.scenario(&request.scenario)?;
        let history = scenario.history()?;
        let found = Events { events: history.events, lost_inputs: history.lost_inputs };
        found.lost_inputs.iter().for_each(|input| session.say(input));
        Ok(Response::new(found, ""))
    })
}
