//! One run less the exact motion, with every quantity as a distance.

use truearc_measure::{Observation, Quantity};
use truearc_message::digits::brief;
use truearc_model::state::State;
use truearc_model::vector::{AXIS_NAMES, add_scaled, length};
use truearc_oracle::EventKind;

use crate::case::{Case, SAMPLE_HZ};
use crate::engine::Runs;

/// In the order of [`Observation::offsets_from`].
pub(crate) const QUANTITIES: [(Quantity, &str); 4] = [
    (Quantity::Position, "position"),
    (Quantity::Velocity, "velocity"),
    (Quantity::Spin, "spin"),
    (Quantity::Orientation, "orientation"),
];
/// An error in a velocity or a spin counts as the distance that it makes in so many seconds.
const MOMENT: f64 = 0.1;
/// Those two jump at an event, which a step may take early or late. So for each event this many of
/// their worst samples are left out, up to that share of them all.
const SAMPLES_AT_JUMP: usize = 6;
const MOST_AT_JUMPS: f64 = 0.1;
/// A larger value has blown up, and its square would overflow.
const LARGEST: f64 = 1e100;
/// A clock that is summed in `f32` drifts by less than this share of the time.
const CLOCK_DRIFT: f64 = 0.005;

/// One quantity of one body, at each sample. It is zero where the run has no row.
#[derive(Clone)]
struct Channel {
    body: usize,
    quantity: usize,
    offsets: Vec<[f64; 3]>,
}

#[derive(Clone)]
pub(crate) struct Residuals {
    pub hz: f64,
    /// The samples of a velocity or a spin that are left out.
    at_jumps: usize,
    channels: Vec<Channel>,
}

/// Why a run cannot be measured.
pub(crate) enum Unfit {
    Wrong(String),
    Incomplete(String),
}

/// The channel with the largest error.
pub(crate) struct Worst {
    pub body: usize,
    pub quantity: usize,
    pub error: f64,
    /// At each sample.
    pub errors: Vec<f64>,
}

/// The row at each sample. A run need not have the first, nor a last that its final step would reach.
fn at_samples(
    run: &[Observation],
    hz: f64,
    samples: usize,
) -> Result<Vec<Option<&Observation>>, Unfit> {
    let stride = (hz / SAMPLE_HZ) as usize;
    let mut rows = vec![None; samples];
    let (mut step, mut before) = (0_usize, 0.0);
    for row in run {
        let time = row.place().0;
        step = step.saturating_add(((time - before) * hz).round() as usize);
        before = time;
        if (step as f64 / hz - time).abs() > 0.5 / hz + CLOCK_DRIFT * time || time.is_nan() {
            let time = brief(time);
            return Err(Unfit::Incomplete(format!(
                "at {hz} Hz, the row at t = {time} is on no step; print the time with all its digits"
            )));
        } else if step.is_multiple_of(stride) && step / stride < samples {
            rows[step / stride] = Some(row);
        }
    }
    let last = samples - 1;
    if step.saturating_add(1) < last * stride {
        let end = brief(last as f64 / SAMPLE_HZ);
        return Err(Unfit::Wrong(format!(
            "at {hz} Hz, the run stops at t = {} of {end}",
            brief(before)
        )));
    }
    match (1..last).find(|&sample| rows[sample].is_none()) {
        Some(gap) => Err(Unfit::Incomplete(format!(
            "at {hz} Hz, t = {} has no row; print one for each step, with the time in seconds",
            brief(gap as f64 / SAMPLE_HZ)
        ))),
        None => Ok(rows),
    }
}

impl Residuals {
    pub fn of(case: &Case, hz: f64, runs: &Runs) -> Result<Self, Unfit> {
        let mut channels = Vec::new();
        for (body, lever) in case.levers.iter().enumerate() {
            let lacks = |what: &str| Unfit::Incomplete(format!("log {what}{}", case.of_body(body)));
            let run = match runs.get(body).filter(|run| !run.is_empty()) {
                None if runs.iter().any(|run| !run.is_empty()) => Err(lacks("the position"))?,
                run => run.map_or(&[][..], Vec::as_slice),
            };
            let has_blown_up = |row: &&Observation| {
                let offsets = row.offsets_from(&case.exact[0][body]);
                !offsets.iter().flatten().flatten().all(|part| part.abs() < LARGEST)
            };
            if let Some(row) = run.iter().find(has_blown_up) {
                let (whose, time) = (case.of_body(body), brief(row.place().0));
                return Err(Unfit::Wrong(format!(
                    "at {hz} Hz, a value{whose} is not finite at t = {time}"
                )));
            }
            let rows = at_samples(run, hz, case.exact.len())?;
            let seen = || rows.iter().flatten();
            let is_missing = |&axis: &usize| seen().any(|row| row.place().1[axis].is_none());
            if let Some(axis) = (0..case.scenario.dimensions()).find(is_missing) {
                return Err(lacks(&format!("the position's {}", AXIS_NAMES[axis])));
            }
            let offsets: Vec<[Option<[f64; 3]>; 4]> = (rows.iter().zip(&case.exact))
                .map(|(row, exact)| row.map(|it| it.offsets_from(&exact[body])).unwrap_or_default())
                .collect();
            let has = |quantity: usize| offsets.iter().any(|row| row[quantity].is_some());
            if case.exact[0][body].orientation.is_some() && !has(2) && !has(3) {
                return Err(lacks("the spin and the orientation"));
            }
            for (quantity, scale) in [1.0, MOMENT, MOMENT * lever, *lever].into_iter().enumerate() {
                let scaled = |row: &[Option<[f64; 3]>; 4]| {
                    row[quantity].unwrap_or_default().map(|part| part * scale)
                };
                let offsets = has(quantity).then(|| offsets.iter().map(scaled).collect());
                channels.extend(offsets.map(|offsets| Channel { body, quantity, offsets }));
            }
        }
        let events = case.events.iter().filter(|it| it.kind() != EventKind::Apex).count();
        let inputs: usize = case.scenario.bodies().iter().map(|it| 2 * it.inputs().len()).sum();
        let most = (MOST_AT_JUMPS * case.exact.len() as f64) as usize;
        Ok(Self { hz, at_jumps: most.min(SAMPLES_AT_JUMP * (events + inputs)), channels })
    }

    /// What the exact motion has, and the run lacks.
    pub fn not_judged(&self, case: &Case) -> Vec<&'static str> {
        let lacks = |quantity: usize| {
            case.exact[0].iter().enumerate().any(|(body, &exact)| {
                Observation::from(exact).offsets_from(&exact)[quantity].is_some()
                    && self.channel(body, quantity).is_none()
            })
        };
        (0..QUANTITIES.len()).filter(|&it| lacks(it)).map(|it| QUANTITIES[it].1).collect()
    }

    fn channel(&self, body: usize, quantity: usize) -> Option<&Channel> {
        self.channels.iter().find(|it| (it.body, it.quantity) == (body, quantity))
    }

    /// `own` times these, plus `share` times those of another run of the case.
    pub fn mixed(&self, own: f64, share: f64, other: &Self) -> Self {
        let mut mixed = self.clone();
        for Channel { body, quantity, offsets } in &mut mixed.channels {
            let Some(other) = other.channel(*body, *quantity) else { continue };
            for (offset, &other) in offsets.iter_mut().zip(&other.offsets) {
                *offset = add_scaled(offset.map(|part| part * own), share, other);
            }
        }
        mixed
    }

    pub fn worst(&self) -> Worst {
        let measure = |&Channel { body, quantity, ref offsets }: &Channel| {
            let errors: Vec<f64> = offsets.iter().copied().map(length).collect();
            let mut sorted = errors.clone();
            sorted.sort_by(|a, b| b.total_cmp(a));
            let jumps = matches!(QUANTITIES[quantity].0, Quantity::Velocity | Quantity::Spin);
            let error = sorted[if jumps { self.at_jumps } else { 0 }];
            Worst { body, quantity, error, errors }
        };
        // Of equals, the first.
        let worst = self.channels.iter().rev().map(measure);
        worst.max_by(|a, b| a.error.total_cmp(&b.error)).expect("a run has a position")
    }

    pub fn error(&self) -> f64 {
        self.worst().error
    }

    /// The exact rows, with the run's own positions.
    pub fn rows(&self, case: &Case) -> Vec<Vec<State>> {
        let mut rows = case.exact.clone();
        for channel in self.channels.iter().filter(|it| it.quantity == 0) {
            for (row, &offset) in rows.iter_mut().zip(&channel.offsets) {
                row[channel.body].position = add_scaled(row[channel.body].position, 1.0, offset);
            }
        }
        rows
    }
}
