//! A second opinion on every value of a golden file.

use truearc_math::num::mp::Mp;
use truearc_math::num::precision::{Multiprecision, with_precision};
use truearc_math::num::real::Real;
use truearc_message::error::Error;
use truearc_model::state::State;
use truearc_model::vector::largest_component;

use crate::event::EventKind;
use crate::golden::Golden;
use crate::margins::KEPT_BITS;
use crate::precise::{Ladder, Rounding};

struct ToF64;

impl Rounding for ToF64 {
    type Rounded = f64;

    fn round(&self, value: &impl Multiprecision) -> f64 {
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
    /// Values that are not the nearest `f64`, but are the nearest to a number within 2⁻⁶⁴ of the
    /// motion's size from the truth.
    pub misrounded: Vec<Finding>,
    /// Values that are further off, and events that are missing or of the wrong kind.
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
    if scenario.system_key.is_none() && !scenario.is_lone_body() {
        let mut whole = Certificate::default();
        for index in 0..scenario.bodies().len() {
            let Certificate { values, misrounded, failures } = certify(&golden.of_body(index))?;
            whole.values += values;
            whole.misrounded.extend(misrounded);
            whole.failures.extend(failures);
        }
        return Ok(whole);
    }
    let mut ladder = Ladder::<Mp>::new(scenario, scenario.duration(), 64, true)?;
    let mut tally = Tally { certificate: Certificate::default(), sizes: [0.0, 0.0, 0.0, 1.0] };
    scenario.bodies().iter().for_each(|body| tally.reach(&body.start()));
    let named = |body: Option<&str>, state: State| {
        (body.map_or(String::new(), |it| format!("{it}.")), state)
    };
    ladder.state_at(0.0, &ToF64)?;
    let true_events = ladder.event_kinds();

    let kinds = golden.events().iter().map(|event| Some(event.kind)).chain([None]);
    let true_kinds = true_events.iter().copied().map(Some).chain([None]);
    let mismatch =
        kinds.zip(true_kinds).enumerate().find(|(_, (kind, true_kind))| kind != true_kind);
    if let Some((index, (kind, true_kind))) = mismatch {
        let name = |kind: Option<EventKind>| kind.map_or("none", EventKind::into);
        tally.certificate.failures.push(Finding(format!(
            "event {index}: {}, but MPFR finds {}",
            name(kind),
            name(true_kind)
        )));
    }

    // Events and rows are taken in order of time, since the promise is relative to the sizes so far.
    let matching = mismatch.map_or(true_events.len(), |(index, _)| index);
    let mut events = golden.events()[..matching].iter().enumerate().peekable();
    for (row, sample) in golden.rows().map(Some).chain([None]).enumerate() {
        while let Some((index, event)) = events
            .next_if(|(_, event)| sample.is_none_or(|sample| event.state.time <= sample[0].time))
        {
            let other = event.other().map(|(name, state)| named(Some(name), state));
            let states = [named(event.body(), event.state)].into_iter().chain(other);
            tally.compare(
                &format!("event {index}"),
                states.collect(),
                ladder.event(index, &ToF64)?,
            );
        }
        if let Some(sample) = sample {
            let states =
                scenario.bodies().iter().zip(sample).map(|(it, state)| named(it.name(), *state));
            tally.compare(
                &format!("row {row}"),
                states.collect(),
                ladder.state_at(sample[0].time, &ToF64)?,
            );
        }
    }
    Ok(tally.certificate)
}

struct Tally {
    certificate: Certificate,
    /// The largest position, velocity, spin and orientation components so far.
    sizes: [f64; 4],
}

impl Tally {
    fn reach(&mut self, state: &State) {
        self.sizes = [
            self.sizes[0].max(largest_component(state.position)),
            self.sizes[1].max(largest_component(state.velocity)),
            self.sizes[2].max(largest_component(state.spin.unwrap_or_default())),
            state.orientation().iter().fold(self.sizes[3], |size, part| size.max(part.abs())),
        ];
    }

    /// Each state has the prefix of its columns. `truth` has their values, after the time for an event.
    fn compare(
        &mut self,
        place: &str,
        states: Vec<(String, State)>,
        mut truth: Vec<(f64, Real<Mp>)>,
    ) {
        for (order, (prefix, state)) in states.iter().enumerate().rev() {
            let count = state.values().count() - 1;
            let first = if order == 0 { 0 } else { truth.len().saturating_sub(count) };
            self.compare_body(&format!("{place}, {prefix}"), state, truth.split_off(first));
        }
    }

    fn compare_body(&mut self, place: &str, state: &State, truth: Vec<(f64, Real<Mp>)>) {
        let (stored, dimensions) = (state.values().collect::<Vec<f64>>(), state.dimensions);
        let turn = stored.len() - state.orientation().len();
        let rounded: Vec<f64> = truth.iter().map(|(rounded, _)| *rounded).collect();
        self.reach(&state.with_values(state.time, &rounded[rounded.len() + 1 - stored.len()..]));
        for (column, (rounded, exact)) in (stored.len() - truth.len()..).zip(truth) {
            self.certificate.values += 1;
            if stored[column].to_bits() == rounded.to_bits() {
                continue;
            }
            let kind = || if column >= turn { 3 } else { (column - 1) / dimensions };
            let size = if column == 0 { rounded } else { self.sizes[kind()] };
            let keeps_promise = with_precision(256, || {
                let allowed = Real::<Mp>::of(size).shifted(-KEPT_BITS);
                ((&exact - &allowed).rounded()..=(&exact + allowed).rounded())
                    .contains(&stored[column])
            });
            let finding = format!(
                "{place}{}: {:?}, but MPFR gives {rounded:?}",
                state.columns()[column],
                stored[column]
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
