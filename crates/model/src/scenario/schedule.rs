//! When inputs and controls start and end, in order of time.

use std::sync::Arc;

use super::table::ScenarioTable;

/// What starts or ends, by its index in the scenario's list. At one time, ends come first.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cue {
    InputEnds(usize),
    ControlEnds(usize),
    ControlStarts(usize),
    InputStarts(usize),
}

/// The cues still to come. It is cheap to clone.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Schedule {
    cues: Option<Arc<[(f64, Cue)]>>,
    next: usize,
}

impl Schedule {
    pub fn of(table: &ScenarioTable) -> Self {
        let mut cues = Vec::new();
        for (index, input) in table.input.iter().enumerate() {
            cues.push((input.at + 0.0, Cue::InputStarts(index)));
            cues.extend(input.until.map(|until| (until, Cue::InputEnds(index))));
        }
        for (index, control) in table.control.iter().enumerate() {
            cues.push((control.at + 0.0, Cue::ControlStarts(index)));
            cues.extend(control.until.map(|until| (until, Cue::ControlEnds(index))));
        }
        cues.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Self { cues: (!cues.is_empty()).then(|| cues.into()), next: 0 }
    }

    pub fn next_time(&self) -> Option<f64> {
        Some(self.cues.as_ref()?.get(self.next)?.0)
    }

    /// Takes the next cue, if it comes by `time`.
    pub fn take_by(&mut self, time: f64) -> Option<Cue> {
        let &(_, cue) = self.cues.as_ref()?.get(self.next).filter(|(at, _)| *at <= time)?;
        self.next += 1;
        Some(cue)
    }
}
