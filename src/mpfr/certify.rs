//! A second opinion on every value of a golden file.

use crate::error::Error;
use crate::format::Golden;
use crate::num::mp::{Mp, with_precision};
use crate::num::real::{Arithmetic, Real};
use crate::oracle::EventKind;
use crate::oracle::precise::{Ladder, Rounding};
use crate::state::State;
use crate::vector::largest_component;

struct ToF64;

impl Rounding for ToF64 {
    type Rounded = f64;

    fn round(&self, value: &Mp) -> f64 {
        value.rounded() + 0.0
    }

    fn is_even(rounded: &f64) -> bool {
        rounded.to_bits() & 1 == 0
    }
}

/// What [`certify`] found.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Certificate {
    /// How many values were recomputed.
    pub values: usize,
    /// Values that keep the accuracy promise, but are not the nearest `f64`.
    pub misrounded: Vec<Finding>,
    /// Values outside the promise, and events that are missing or of the wrong kind.
    pub failures: Vec<Finding>,
}

/// One value or event that differs. Its `Display` names the place and gives both values.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding(String);

impl std::fmt::Display for Finding {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// Recomputes every sample and event with MPFR, raising the precision until each rounding is
/// decided. The elementary functions and Ei are MPFR's own; the laws and the event logic are the
/// same code as in the default build.
///
/// ```
/// let throw = truearc::Scenario::builder().velocity([12.0, 8.0]).gravity([0.0, -9.81]);
/// let throw = throw.drag(truearc::Drag::fading().retain(0.5)).duration(0.1).build()?;
/// let certificate = truearc::mpfr::certify(&truearc::Golden::new(&throw)?)?;
/// assert!(certificate.failures.is_empty() && certificate.misrounded.is_empty());
/// # Ok::<(), truearc::Error>(())
/// ```
///
/// # Errors
///
/// If the motion cannot be solved, or a rounding is undecided at the highest precision.
pub fn certify(golden: &Golden) -> Result<Certificate, Error> {
    let scenario = golden.scenario();
    let mut ladder = Ladder::new(scenario, scenario.duration(), 64, true)?;
    let mut judge = Judge {
        certificate: Certificate::default(),
        columns: State::columns(scenario.dimensions()),
        sizes: [0.0; 2],
    };
    judge.reach(&scenario.start());
    ladder.state_at(0.0, &ToF64)?;
    let true_events = ladder.event_list();
    let first_change = true_events
        .iter()
        .find(|(kind, _)| *kind != EventKind::Apex)
        .map_or(f64::INFINITY, |(_, time)| *time);
    let promised_bits = |time: f64| if time < first_change { 80 } else { 64 };

    let kinds = golden.events().iter().map(|event| Some(event.kind)).chain([None]);
    let true_kinds = true_events.iter().map(|(kind, _)| Some(*kind)).chain([None]);
    let mismatch =
        kinds.zip(true_kinds).enumerate().find(|(_, (kind, true_kind))| kind != true_kind);
    if let Some((index, (kind, true_kind))) = mismatch {
        let name = |kind: Option<EventKind>| kind.map_or("none", EventKind::name);
        judge.certificate.failures.push(Finding(format!(
            "event {index}: {}, but MPFR finds {}",
            name(kind),
            name(true_kind)
        )));
    }

    // Events and rows are taken in order of time, since the promise is relative to the sizes so far.
    let matching = mismatch.map_or(true_events.len(), |(index, _)| index);
    let mut events = golden.events()[..matching].iter().enumerate().peekable();
    for (row, sample) in golden.samples().iter().map(Some).chain([None]).enumerate() {
        while let Some((index, event)) =
            events.next_if(|(_, event)| sample.is_none_or(|sample| event.state.time <= sample.time))
        {
            judge.compare(
                &format!("event {index}"),
                &event.state,
                ladder.event(index, &ToF64)?,
                promised_bits(event.state.time),
            );
        }
        if let Some(sample) = sample {
            judge.compare(
                &format!("row {row}"),
                sample,
                ladder.state_at(sample.time, &ToF64)?,
                promised_bits(sample.time),
            );
        }
    }
    Ok(judge.certificate)
}

struct Judge {
    certificate: Certificate,
    columns: Vec<String>,
    /// The largest position and velocity components so far.
    sizes: [f64; 2],
}

impl Judge {
    fn reach(&mut self, state: &State) {
        self.sizes = [
            self.sizes[0].max(largest_component(state.position)),
            self.sizes[1].max(largest_component(state.velocity)),
        ];
    }

    /// `truth` is the last columns of the row: with the time for an event, and without for a sample.
    fn compare(
        &mut self,
        place: &str,
        state: &State,
        truth: Vec<(f64, Real<Mp>)>,
        promised_bits: i32,
    ) {
        let (stored, dimensions) = (state.values().collect::<Vec<f64>>(), state.dimensions);
        let rounded: Vec<f64> = truth.iter().map(|(rounded, _)| *rounded).collect();
        self.reach(&State::from_values(state.time, &rounded[rounded.len() - 2 * dimensions..]));
        for (column, (rounded, exact)) in (stored.len() - truth.len()..).zip(truth) {
            self.certificate.values += 1;
            if stored[column].to_bits() == rounded.to_bits() {
                continue;
            }
            let size = if column == 0 { rounded } else { self.sizes[(column - 1) / dimensions] };
            let keeps_promise = with_precision(256, || {
                let allowed = Real::<Mp>::of(size).shifted(-promised_bits);
                ((&exact - &allowed).rounded()..=(&exact + allowed).rounded())
                    .contains(&stored[column])
            });
            let finding = format!(
                "{place}, {}: {:?}, but MPFR gives {rounded:?}",
                self.columns[column], stored[column]
            );
            if keeps_promise {
                &mut self.certificate.misrounded
            } else {
                &mut self.certificate.failures
            }
            .push(Finding(finding));
        }
    }
}
