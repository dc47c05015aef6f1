//! A comparison as tables, each under a heading that says how to read it.

use truearc::{Feel, Run, Stability, Sweep};

use super::{Entry, Study};
use truearc::audit::{Audit, Measures};
use truearc::render::table::Table;
use truearc::render::text::{optional, significant};

/// With more rules than this, the terminal gives details at one rate only.
pub const FEW_RULES: usize = 6;
/// More rates than this do not fit side by side.
const RATES_ACROSS: usize = 4;

type Section = (String, Table);
type Part<T> = fn(&T) -> Option<f64>;

pub const FEELS: [(&str, Part<Feel>); 4] = [
    ("apex height", |feel| feel.apex_height),
    ("range", |feel| feel.range),
    ("terminal speed", |feel| feel.terminal_speed),
    ("glide distance", |feel| feel.glide_distance),
];

pub(super) fn all(study: &Study, at_every_rate: bool) -> Vec<Section> {
    let nearest = |entry: &Entry| {
        let distance =
            |index: &usize| (entry.sweep.runs[*index].hz / study.scenario.hz()).ln().abs();
        (0..entry.sweep.runs.len()).min_by(|a, b| distance(a).total_cmp(&distance(b)))
    };
    let shown: Vec<(&Entry, usize)> = study
        .entries
        .iter()
        .flat_map(|entry| {
            (0..entry.sweep.runs.len())
                .filter(move |&index| at_every_rate || Some(index) == nearest(entry))
                .map(move |index| (entry, index))
        })
        .collect();
    let mut sections = errors(study);
    sections.push(details(&shown));
    sections.extend(feel(study, &shown));
    if !study.scenario.walls().is_empty() {
        sections.push(bounces(&shown));
    }
    sections
}

fn leading(entry: &Entry, run: &Run) -> [String; 2] {
    [entry.simulation.rule().to_string(), significant(run.hz, 6)]
}

/// An engine that clamps its factor stops the body where another would reverse it.
fn reversal(stability: &Stability) -> String {
    match stability.stops_below_hz {
        Some(hz) => format!("stops {}", significant(hz, 3)),
        None => optional(stability.reverses_below_hz, 3),
    }
}

/// Whether a rate above the lowest passing one fails again.
fn fails_higher(sweep: &Sweep) -> bool {
    sweep.runs.iter().any(|run| {
        sweep.lowest_hz.is_some_and(|hz| run.hz > hz) && run.max_position_error > sweep.tolerance
    })
}

fn errors(study: &Study) -> Vec<Section> {
    let tolerance = optional(study.entries.first().map(|entry| entry.sweep.tolerance), 3);
    let last = study.rates.len().saturating_sub(1) / RATES_ACROSS;
    let sections = study.rates.chunks(RATES_ACROSS).enumerate().map(|(chunk, rates)| {
        let summary = if chunk == last { &["order", "passes at", "reverses", "blows up"][..] } else { &[] };
        let header = ["rule".to_owned()].into_iter().chain(rates.iter().map(|hz| format!("{} Hz", significant(*hz, 6))));
        let mut table = Table::new(header.chain(summary.iter().map(ToString::to_string)));
        for Entry { simulation, sweep, .. } in &study.entries {
            let errors = rates.iter().map(|&hz| optional(sweep.runs.iter().find(|run| run.hz == hz).map(|run| run.max_position_error), 3));
            let order = sweep.runs.iter().rev().find_map(|run| run.order).map_or("-".to_owned(), |order| format!("{order:.2}"));
            let cells = [order, sweep.lowest_hz.map_or("none".to_owned(), |hz| format!("{hz} Hz{}", if fails_higher(sweep) { "*" } else { "" })), reversal(&sweep.stability), optional(sweep.stability.blows_up_below_hz, 3)];
            table.push([simulation.rule().to_string()].into_iter().chain(errors).chain(cells.into_iter().take(summary.len())));
        }
        let heading = match summary {
            [] => "Largest position error.".to_owned(),
            _ => format!("Largest position error. \"Passes at\" is the lowest rate that keeps it within {tolerance} (* if a higher rate fails again); the last two columns are the rates in Hz below which the damping reverses the velocity or blows up."),
        };
        (heading, table)
    });
    sections.collect()
}

fn details(shown: &[(&Entry, usize)]) -> Section {
    let mut table =
        Table::new(["rule", "Hz", "position", "velocity", "order", "jitter", "hitch", "whole ms"]);
    for &(entry, index) in shown {
        let run = &entry.sweep.runs[index];
        let values = [
            Some(run.max_position_error),
            Some(run.max_velocity_error),
            run.order,
            run.uneven.jitter,
            run.uneven.hitch,
            run.uneven.whole_milliseconds,
        ];
        table.push(leading(entry, run).into_iter().chain(values.map(|value| optional(value, 3))));
    }
    let heading = "Largest errors with even frames, then the position error with jittered frames, with one hitch of 0.1 s, and with the step rounded to whole milliseconds.";
    (heading.to_owned(), table)
}

fn feel(study: &Study, shown: &[(&Entry, usize)]) -> Option<Section> {
    let parts: Vec<_> = FEELS.iter().filter(|(_, part)| part(&study.exact).is_some()).collect();
    let mut table =
        Table::new(["rule", "Hz"].into_iter().chain(parts.iter().map(|(name, _)| *name)));
    table.push(
        ["(exact motion)".to_owned(), String::new()]
            .into_iter()
            .chain(parts.iter().map(|(_, part)| optional(part(&study.exact), 5))),
    );
    for (row, &(entry, index)) in shown.iter().enumerate() {
        let run = &entry.sweep.runs[index];
        let is_rules_last = shown.get(row + 1).is_none_or(|next| !std::ptr::eq(next.0, entry));
        let cells = parts.iter().map(|(_, part)| {
            match part(&entry.sweep.spread).filter(|_| is_rules_last) {
                Some(spread) => {
                    let is_rounding =
                        part(&run.feel).is_some_and(|value| spread < 1e-10 * value.abs());
                    format!(
                        "{} ({})",
                        optional(part(&run.feel), 5),
                        significant(if is_rounding { 0.0 } else { spread }, 2)
                    )
                }
                None => optional(part(&run.feel), 5),
            }
        });
        table.push(leading(entry, run).into_iter().chain(cells));
    }
    (!parts.is_empty()).then(|| {
        (
            "What a player feels. In brackets is a rule's spread over all the rates.".to_owned(),
            table,
        )
    })
}

fn bounces(shown: &[(&Entry, usize)]) -> Section {
    const FIRST: usize = 5;
    let mut table = Table::new(["rule", "Hz", "time", "apex", "energy", "faults"]);
    let worst = |audit: &Audit, part: Part<Measures>| {
        let errors = audit
            .bounces
            .iter()
            .take(FIRST)
            .filter_map(|bounce| Some(part(&bounce.observed)? - part(&bounce.exact)?));
        optional(errors.max_by(|a, b| a.abs().total_cmp(&b.abs())), 3)
    };
    for &(entry, index) in shown {
        let audit = &entry.audits[index];
        let faults: Vec<&str> = audit.faults().into_iter().map(|(name, _)| name).collect();
        let cells = [
            worst(audit, |it| it.time),
            worst(audit, |it| it.apex),
            worst(audit, |it| it.energy),
            if faults.is_empty() { "none".to_owned() } else { faults.join(", ") },
        ];
        table.push(leading(entry, &entry.sweep.runs[index]).into_iter().chain(cells));
    }
    (
        format!(
            "The worst of the first {FIRST} bounces, less the exact value: its time, the next apex, and the energy per unit mass. --json has every bounce."
        ),
        table,
    )
}
