//! The values of an edit's number that have a name, and so cost few bits. A ratio of dt, of 1/dt, or
//! of two common frame rates is what shows a missing or an extra dt.

use truearc_loop::{FACTORS, Operation};
use truearc_message::digits::rounded;
use truearc_model::rule::Rule;
use truearc_oracle::Scenario;

use super::clock::COMMON_RATES;
use super::edit::{Change, Edit, Estimate, Form, Likeness, Reading, is_share, size};
use super::evidence::Evidence;
use crate::score;

/// The price of a name that is one of a few likely ones, and of one among some dozens.
pub const LIKELY: f64 = 1.0;
pub const UNLIKELY: f64 = 4.5;
/// What the second choice among bugs that make the same log pays beyond the first.
pub const SECOND_CHOICE: f64 = score::MARGIN + 0.5;
/// Metres in other units.
pub const UNITS: [(f64, &str); 4] = [
    (100.0, "centimetres"),
    (1000.0, "millimetres"),
    (1.0 / 0.3048, "feet"),
    (1.0 / 0.0254, "inches"),
];

#[derive(Clone, Copy)]
struct Known {
    value: f64,
    form: Form,
    reading: Reading,
    bits: f64,
}

impl Known {
    fn plain(value: f64, reading: Reading) -> Self {
        Self { value, form: Form::Sound, reading, bits: LIKELY }
    }
}

/// The rates that a number may have been tuned at when the loop runs at `hz`, with their prices. A
/// ratio such as 1.2 or 0.5 is as likely a constant of the game's own, unless the rate is 60 or the
/// scenario's. Uneven frames show a missing dt by themselves, whatever the rate.
pub fn tunings(scenario: &Scenario, hz: f64, is_even: bool) -> Vec<(f64, f64)> {
    let is_round =
        |ratio: f64| ratio < 2.01 && (ratio * 20.0 - (ratio * 20.0).round()).abs() < 1e-9;
    let others = COMMON_RATES.into_iter().filter(|it| !is_round(hz / it) && !is_round(it / hz));
    let likely = [1.0, scenario.hz(), 60.0].map(|tuned| (tuned, LIKELY));
    let mut rates: Vec<(f64, f64)> = Vec::new();
    for (tuned, bits) in likely.into_iter().chain(others.map(|tuned| (tuned, UNLIKELY))) {
        if (!is_even || (tuned / hz - 1.0).abs() > 1e-3) && rates.iter().all(|it| it.0 != tuned) {
            rates.push((tuned, bits));
        }
    }
    rates
}

impl Evidence<'_> {
    /// An edit with each known number in place of its fitted one, the likeliest first.
    pub fn known_edits(&self, edit: &Edit, hz: f64) -> Vec<Edit> {
        let mut all = self.known_values(edit, hz);
        if let Change::Constant(_, form) = edit.change {
            all.retain(|it| it.value.is_finite() && (self.frames.are_even() || it.form == form));
        }
        all.retain(|it| it.value <= edit.prior.most);
        for at in 1..all.len() {
            let same = all[..at]
                .iter()
                .filter(|it| (it.value - all[at].value).abs() <= 1e-9 * it.value.abs());
            all[at].bits = same.map(|it| it.bits + SECOND_CHOICE).fold(all[at].bits, f64::max);
        }
        let with = |Known { value, form, reading, bits }| {
            let (change, rarity) = match edit.change {
                Change::Constant(lines, _) => (Change::Constant(lines, form), 0.0),
                change if change.is_at_contacts() => (change, 0.0),
                change => (change, edit.rarity),
            };
            let (number, reading) = (Estimate { value, uncertainty: 0.0 }, Some(reading));
            Edit { change, rarity: rarity + bits, number, is_free: false, reading, ..*edit }
        };
        all.into_iter().map(with).collect()
    }

    /// The likeliest of those, and any that make the same log.
    pub fn likely_edits(&self, edit: &Edit, hz: f64) -> Vec<Edit> {
        let all = self.known_edits(edit, hz);
        let is_likely = |it: &&Edit| match it.change {
            Change::Coordinates(own) => {
                !own.shifts && own.signs == [1.0; 3] && it.number.value == UNITS[0].0
            }
            _ => it.rarity <= LIKELY,
        };
        let is_as = |own: &&Edit| {
            all.iter().filter(is_likely).any(|it| it.number.value == own.number.value)
        };
        all.iter().filter(is_as).copied().collect()
    }

    fn known_values(&self, edit: &Edit, hz: f64) -> Vec<Known> {
        let scenario = self.case.scenario;
        let tunings = tunings(scenario, hz, self.frames.are_even());
        let tuned = |form: Form| {
            tunings.iter().map(move |&(tuned, bits)| {
                let value = if form == Form::PerFrame { hz / tuned } else { tuned / hz };
                Known { value, form, reading: Reading::Tuned(tuned), bits }
            })
        };
        let [absent, flipped, twice] =
            [(0.0, Reading::Absent), (-1.0, Reading::Flipped), (2.0, Reading::Twice)]
                .map(|(value, reading)| Known::plain(value, reading));
        let (lines, statement) = match edit.change {
            Change::Constant(lines, _) => (lines, self.baseline.game.statements[lines.first]),
            Change::Launch(_) => {
                let first = self.frames.first_length() * hz;
                return tuned(Form::TimesDt)
                    .map(|it| Known { value: it.value * first, ..it })
                    .collect();
            }
            Change::Restitution { .. } | Change::Friction if edit.prior.stated > 0.0 => {
                return vec![absent];
            }
            Change::Coordinates(_) => {
                let units = UNITS.into_iter().flat_map(|(unit, _)| [unit, 1.0 / unit]);
                return units.map(|unit| Known::plain(unit, Reading::Unit)).collect();
            }
            _ => return Vec::new(),
        };
        let (per_frame, times_dt) = (tuned(Form::PerFrame), tuned(Form::TimesDt));
        match statement.operation {
            // Twice the gravity at 120 Hz is also a gravity for each 1/60 s. An engine's body is
            // likelier to have the first, and a hand-written character the second.
            Operation::Gravity if !self.baseline.edges.is_empty() || hz == 2.0 * scenario.hz() => {
                per_frame.chain([twice, flipped, absent]).chain(times_dt).collect()
            }
            Operation::Gravity => {
                [twice, flipped, absent].into_iter().chain(per_frame).chain(times_dt).collect()
            }
            Operation::Move => per_frame.chain(times_dt).collect(),
            Operation::SetVelocity | Operation::Impulse | Operation::Hold => {
                times_dt.chain(per_frame).collect()
            }
            Operation::Lift => {
                [absent, flipped].into_iter().chain(per_frame).chain(times_dt).collect()
            }
            Operation::ScaleGravity | Operation::ScaleVelocity | Operation::LimitFall => Vec::new(),
            own if is_share(own) => {
                let mut shares = known_shares(size(&statement), edit.number.value, hz, &tunings);
                if own == Operation::Damp {
                    shares.extend(conventions(size(&statement), hz, self.frames.are_even()));
                }
                shares
            }
            _ if lines.likeness == Likeness::Spring => per_frame.collect(),
            _ => [absent].into_iter().chain(per_frame).chain(times_dt).collect(),
        }
    }
}

/// For a share, whose number is the loss of one frame over `rate / hz`.
fn known_shares(rate: f64, measured: f64, hz: f64, tunings: &[(f64, f64)]) -> Vec<Known> {
    /// A factor may have been typed to a few digits, which change the loss by no more than this.
    const TYPED_LOSS: f64 = 0.2;
    let keeping = |kept: f64, form, reading, bits| Known {
        value: (1.0 - kept) * hz / rate,
        form,
        reading,
        bits,
    };
    let mut known = vec![Known::plain(0.0, Reading::Absent)];
    // The factor for a step may have been worked out in any of three ways.
    let factors = |&(tuned, bits): &(f64, f64)| {
        FACTORS.map(|it| (it.evaluate(rate, 1.0 / tuned), tuned, bits))
    };
    for (kept, tuned, bits) in tunings.iter().flat_map(factors) {
        let reading = Reading::Tuned(tuned);
        known.push(keeping(kept, Form::PerFrame, reading, bits));
        known.push(keeping(kept * tuned / hz, Form::FactorTimesDt, reading, bits + LIKELY));
        let typed = [1e2, 1e3, 1e4, 1e5].map(|unit| (kept * unit).round() / unit).into_iter();
        let typed = typed.filter(|&it| it != kept && (it - kept).abs() < TYPED_LOSS * (1.0 - kept));
        let typed = typed.map(|it| keeping(it, Form::PerFrame, reading, bits + 2.0 * LIKELY));
        known.extend(typed.filter(|it| (it.value / measured - 1.0).abs() < TYPED_LOSS / 10.0));
    }
    known.push(keeping(1.0 - rate / (hz * hz), Form::TimesDt, Reading::Tuned(1.0), UNLIKELY));
    known
}

/// The scenario's drag as one engine would write it, typed into one that reads it otherwise.
fn conventions(rate: f64, hz: f64, is_even: bool) -> Vec<Known> {
    let retain = libm::exp(-rate);
    let numbers = [
        (rate, "the decay rate"),
        (retain, "the share kept each second"),
        (1.0 - retain, "the share lost each second"),
        (rate / 60.0, "the share lost each 1/60 s"),
    ];
    let mut known: Vec<Known> = Vec::new();
    // People type short numbers. A long one is in neither file, and would match by chance.
    for (number, meant) in numbers.into_iter().filter(|(it, _)| rounded(*it, 1e-12).1 <= 3) {
        let engines = Rule::all().filter(|rule| rule.version().is_some());
        for (engine, actual) in engines.filter_map(|it| Some((it, decay_rate(it, number, hz)?))) {
            let value = if is_even { -libm::expm1(-actual / hz) * hz } else { actual } / rate;
            // An engine that reads the number as it was meant has only its own bias.
            if (actual / rate - 1.0).abs() > 2.0 * rate / hz
                && known.iter().all(|it| it.value != value)
            {
                let reading = Reading::Convention(number, meant, engine);
                known.push(Known { bits: UNLIKELY, ..Known::plain(value, reading) });
            }
        }
    }
    known
}

/// The rate that a second of a rule's steps comes to, if it keeps a fixed share of the velocity.
pub fn decay_rate(rule: Rule, damping: f64, hz: f64) -> Option<f64> {
    truearc_measure::Damping::new(rule, damping, hz)
        .ok()
        .filter(|_| rule.fixed_hz().is_none())?
        .rate()
}
