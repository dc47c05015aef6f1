//! One request's dealings with its caller.

use std::cell::RefCell;
use std::fmt::Display;

use truearc_message::error::Result;
use truearc_message::note::Note;
use truearc_model::rule::{Basis, Rule};
use truearc_oracle::Scenario;

use super::caller::Caller;
use super::response::Response;
use super::source::Source;

pub struct Session<'a> {
    pub caller: &'a dyn Caller,
    notes: RefCell<Vec<Note>>,
}

impl<'a> Session<'a> {
    pub fn new(caller: &'a dyn Caller) -> Self {
        Self { caller, notes: RefCell::default() }
    }

    /// Does an operation's work, adds its notes, and spells its errors for the caller.
    pub fn run<T>(
        caller: &'a dyn Caller,
        work: impl FnOnce(&Self) -> Result<Response<T>>,
    ) -> Result<Response<T>> {
        let (session, spelling) = (Self::new(caller), caller.spelling());
        let mut response = work(&session).map_err(|error| error.spelt(spelling))?;
        response.notes = session.notes.into_inner();
        let suggested = response.notes.iter().map(|note| note.suggestions().cloned().collect());
        response.suggestions.extend(suggested);
        response.suggestions.retain(|settings| !settings.is_empty());
        response.suggestions.dedup();
        response.shortfall = response.shortfall.map(|error| error.spelt(spelling));
        Ok(response)
    }

    pub fn note(&self, mut note: Note) {
        note.spell(self.caller.spelling());
        self.caller.note(&note);
        self.notes.borrow_mut().push(note);
    }

    pub fn say(&self, text: impl Display) {
        self.note(Note::new(text));
    }

    /// Notes about one input.
    pub fn warn(&self, source: &Source, warnings: &[Note]) {
        for warning in warnings {
            self.note(warning.clone().after(format!("{}: ", source.name())));
        }
    }

    pub fn scenario(&self, source: &Source) -> Result<Scenario> {
        let scenario = source.scenario(self.caller)?;
        let is_felt = scenario.bodies().iter().any(|body| body.law().feels_wind());
        if !is_felt && scenario.wind().iter().any(|&part| part != 0.0) {
            let (name, law) = (source.name(), scenario.bodies()[0].law());
            self.say(format!("{name}: `wind` has no effect under the law `{law}`"));
        }
        Ok(scenario)
    }

    /// For an `operation` that would otherwise take only a part of the scenario.
    pub fn lone_body(&self, source: &Source, operation: &str) -> Result<Scenario> {
        let scenario = self.scenario(source)?;
        scenario.require_lone_body(operation).map_err(|error| error.in_file(source.name()))?;
        Ok(scenario)
    }

    pub fn note_basis(&self, rule: Rule) {
        if rule.basis() == Basis::Read {
            self.say(format!("`{rule}` rests on reading alone: the engine was not run"));
        }
    }

    /// What a user of an engine's rule must be told.
    pub fn note_caveats(&self, rule: Rule) {
        self.note_basis(rule);
        if let Some(note) = rule.note().filter(|_| rule.version().is_some()) {
            self.say(format!("`{rule}`: {note}"));
        }
    }
}
