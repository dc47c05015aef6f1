//! The values of a knob that have a name. A ratio of dt, of 1/dt, or of two common frame rates is
//! what shows a missing or an extra dt.

use truearc_message::digits::rounded;
use truearc_model::rule::Rule;
use truearc_model::scenario::Axis;
use truearc_oracle::Scenario;

use super::evidence::Evidence;
use super::knob::{Fault, Knob, Reading, holds};
use super::style::FACTORS;

const COMMON_RATES: [f64; 7] = [60.0, 30.0, 50.0, 120.0, 144.0, 100.0, 240.0];
/// Metres in other units.
pub const UNITS: [(f64, &str); 4] = [
    (100.0, "centimetres"),
    (1000.0, "millimetres"),
    (1.0 / 0.3048, "feet"),
    (1.0 / 0.0254, "inches"),
];

/// The rate that a knob which is a share is a multiple of.
pub fn stated_rate(scenario: &Scenario, knob: Knob) -> f64 {
    match knob {
        Knob::Lerp(group) => {
            let mut controls = scenario.controls().iter().enumerate();
            controls.find_map(|(at, it)| it.rate.filter(|_| holds(group, at))).unwrap_or(0.0)
        }
        Knob::SpinDecay => scenario.angular_drag(),
        _ => Axis::ALL.map(|axis| scenario.rate(axis)).into_iter().fold(0.0, f64::max),
    }
}

/// The rates that a number may have been tuned at, when the loop runs at `hz`. A ratio such as 1.2
/// or 0.5 is as likely a constant of the game's own, unless the rate is 60 or the scenario's.
pub fn tunings(scenario: &Scenario, hz: f64) -> Vec<f64> {
    let is_plain =
        |ratio: f64| ratio < 2.01 && (ratio * 20.0 - (ratio * 20.0).round()).abs() < 1e-9;
    let others =
        COMMON_RATES.into_iter().filter(|tuned| !is_plain(hz / tuned) && !is_plain(tuned / hz));
    let mut rates = vec![1.0];
    for tuned in [scenario.hz(), 60.0].into_iter().chain(others) {
        if (tuned / hz - 1.0).abs() > 1e-3 && !rates.contains(&tuned) {
            rates.push(tuned);
        }
    }
    rates
}

/// The known values of a fault's knob, the likeliest first.
pub fn readings(evidence: &Evidence, fault: &Fault) -> Vec<(f64, Reading)> {
    let (scenario, hz) = (evidence.case.scenario, evidence.hz);
    let mut tunings = tunings(scenario, hz);
    // Uneven frames show the missing dt by themselves, whatever the rate.
    tunings.extend(COMMON_RATES.into_iter().filter(|_| fault.power != 0));
    let per_frame = tunings.iter().map(|&tuned| (hz / tuned, Reading::PerFrame(tuned)));
    let times_dt =
        |dt: f64| tunings.iter().map(move |&tuned| (tuned * dt, Reading::TimesDt(tuned)));
    let absent = (0.0, Reading::Absent);
    let mut known: Vec<(f64, Reading)> = match fault.knob {
        Knob::Gravity => {
            let mut known = vec![(2.0, Reading::Twice), (-1.0, Reading::Flipped), absent];
            // Twice the gravity at 120 Hz is also a gravity for each 1/60 s. An engine's body is
            // likelier to have the first, and a hand-written character the second.
            let is_by_hand = scenario.has_inputs() || !scenario.controls().is_empty();
            let at = if is_by_hand || hz == 2.0 * scenario.hz() { 0 } else { known.len() };
            known.splice(at..at, per_frame);
            known.into_iter().chain(times_dt(1.0 / hz)).collect()
        }
        knob if knob.is_share() => of_share(evidence, fault, &tunings),
        Knob::Coefficient if scenario.coefficient() == 0.0 => Vec::new(),
        Knob::Step(_) => {
            let whole_milliseconds = [(1e3 / hz).floor(), (1e3 / hz).ceil()].map(|ms| 1e3 / ms);
            let rates = [scenario.hz()]
                .into_iter()
                .chain(COMMON_RATES)
                .chain(whole_milliseconds)
                .chain([hz / 1e3]);
            let rates =
                rates.filter(|&rate| rate != hz).map(|rate| (hz / rate, Reading::Rate(rate)));
            [(hz, Reading::PerFrame(1.0))].into_iter().chain(rates).collect()
        }
        Knob::Move => per_frame.chain(times_dt(1.0 / hz)).collect(),
        knob if knob.takes_dt() => {
            let flipped = (knob == Knob::Lift).then_some((-1.0, Reading::Flipped));
            [absent].into_iter().chain(flipped).chain(per_frame).chain(times_dt(1.0 / hz)).collect()
        }
        Knob::Launch(_) => times_dt(evidence.frame_at(0.0)).collect(),
        Knob::Jump(group) => {
            let mut inputs =
                scenario.inputs().iter().enumerate().filter(|(at, _)| holds(group, *at));
            let dt = evidence.frame_at(inputs.next().map_or(0.0, |(_, input)| input.at));
            let over_dt =
                tunings.iter().map(|&tuned| (1.0 / (tuned * dt), Reading::PerFrame(tuned)));
            times_dt(dt).chain(over_dt).collect()
        }
        Knob::Restitution(_) | Knob::Friction => vec![absent],
        Knob::Coordinates(change) if change.scales => UNITS
            .into_iter()
            .flat_map(|(unit, _)| [unit, 1.0 / unit])
            .map(|it| (it, Reading::Unit))
            .collect(),
        _ => Vec::new(),
    };
    let power = |reading: &Reading| match reading {
        Reading::PerFrame(_) | Reading::Rate(_) => -1,
        Reading::TimesDt(_) | Reading::FactorTimesDt(_) => 1,
        _ => 0,
    };
    known.retain(|(value, reading)| {
        value.is_finite()
            && (evidence.is_even || !fault.knob.takes_dt() || power(reading) == fault.power)
    });
    known
}

/// For a knob that is a share: the shares that one frame may keep, as values of its knob.
fn of_share(evidence: &Evidence, fault: &Fault, tunings: &[f64]) -> Vec<(f64, Reading)> {
    let knob = fault.knob;
    let (rate, hz) = (stated_rate(evidence.case.scenario, knob), evidence.hz);
    // The factor for a step may have been worked out in any of the three ways.
    let tuned = |tuned: f64| FACTORS.map(|factor| (factor.evaluate(rate, 1.0 / tuned), tuned));
    let shares = || tunings.iter().copied().flat_map(tuned);
    let mut kept = vec![(1.0, Reading::Absent)];
    kept.extend(shares().map(|(share, tuned)| (share, Reading::PerFrame(tuned))));
    kept.extend(shares().map(|(share, tuned)| (share * tuned / hz, Reading::FactorTimesDt(tuned))));
    // It may have been typed to a few digits.
    let measured = 1.0 - fault.values[0] * rate / hz;
    for (share, tuned) in shares() {
        let typed = [1e2, 1e3, 1e4, 1e5].map(|unit| (share * unit).round() / unit).into_iter();
        let is_it = |it: &f64| {
            (it - share).abs() < 0.2 * (1.0 - share) && (it - measured).abs() < 0.02 * (1.0 - it)
        };
        kept.extend(typed.filter(is_it).map(|typed| (typed, Reading::PerFrame(tuned))));
    }
    kept.dedup();
    kept.push((1.0 - rate / (hz * hz), Reading::TimesDt(1.0)));
    if knob == Knob::Drag {
        kept.extend(conventions(rate, hz));
    }
    kept.into_iter().map(|(share, reading)| ((1.0 - share) * hz / rate, reading)).collect()
}

/// The scenario's drag as one engine would write it, typed into an engine that reads it otherwise.
fn conventions(rate: f64, hz: f64) -> Vec<(f64, Reading)> {
    let retain = (-rate).exp();
    let numbers = [
        (rate, "the decay rate"),
        (retain, "the share kept each second"),
        (1.0 - retain, "the share lost each second"),
        (rate / 60.0, "the share lost each 1/60 s"),
    ];
    let mut found = Vec::new();
    // People type short numbers. A long one is in neither file, and would match by chance.
    for (number, meant) in numbers.into_iter().filter(|(number, _)| rounded(*number, 1e-12).1 <= 3)
    {
        let engines = Rule::all().filter(|rule| rule.version().is_some());
        for (engine, actual) in engines.filter_map(|it| Some((it, decay_rate(it, number, hz)?))) {
            // An engine that reads the number as it was meant has only its own bias.
            if (actual / rate - 1.0).abs() > 2.0 * rate / hz {
                found.push(((-actual / hz).exp(), Reading::Convention(number, meant, engine)));
            }
        }
    }
    found
}

/// The rate that a second of a rule's steps comes to, if it keeps a fixed share of the velocity.
pub fn decay_rate(rule: Rule, damping: f64, hz: f64) -> Option<f64> {
    truearc_measure::Damping::new(rule, damping, hz)
        .ok()
        .filter(|_| rule.fixed_hz().is_none())?
        .rate()
}
