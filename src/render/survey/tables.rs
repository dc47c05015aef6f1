//! A survey as tables, each under a heading that says how to read it.

use super::groups::{AlikeRules, limits, main_run};
use crate::{Run, Stability};
use truearc_measure::Survey;
use truearc_measure::audit::{Audit, Measures};
use truearc_message::table::Table;
use truearc_message::text::{optional, significant};

/// With more rules than this, details are given at one rate only.
pub(super) const FEW: usize = 6;
/// More rates than this do not fit side by side.
const RATES_ACROSS: usize = 4;
/// The width at which a row's list of rules is broken, with the columns of limits and without.
const NAMES_WIDTHS: [usize; 2] = [20, 40];
const BOUNCES_JUDGED: usize = 5;

type Section = (String, Table);
type Shown<'a> = [(&'a AlikeRules<'a>, &'a Run)];

/// Many rules get the table of uneven frames only if there is `room`.
pub(super) fn all(survey: &Survey, groups: &[AlikeRules<'_>], room: bool) -> Vec<Section> {
    let is_few = survey.sweeps.len() <= FEW;
    let mut shown = Vec::new();
    for group in groups {
        match is_few {
            true => shown.extend(group.sweep().runs.iter().map(|run| (group, run))),
            false => shown.extend(main_run(survey, group.sweep()).map(|run| (group, run))),
        }
    }
    let mut sections = errors(survey, groups);
    sections.extend(feel(survey, &shown));
    if shown.iter().any(|(_, run)| {
        run.audit.as_ref().is_some_and(|it| !it.bounces.is_empty() || it.has_fault())
    }) {
        sections.push(bounces(survey, &shown));
    }
    sections.extend((is_few || room).then(|| details(&shown)));
    sections
}

fn leading(group: &AlikeRules<'_>, run: &Run) -> [String; 2] {
    [group.short_name(), significant(run.hz, 6)]
}

fn errors(survey: &Survey, groups: &[AlikeRules<'_>]) -> Vec<Section> {
    let has_limits = groups.iter().any(|group| group.sweep().stability != Stability::default());
    let summary = &["order", "passes at", "reverses", "blows up"][..if has_limits { 4 } else { 2 }];
    // A rule with a rate of its own gets a column for it.
    let mut rates = survey.rates().to_vec();
    for run in groups.iter().flat_map(|group| &group.sweep().runs) {
        if !rates.contains(&run.hz) {
            rates.push(run.hz);
        }
    }
    rates
        .retain(|&hz| groups.iter().any(|group| group.sweep().runs.iter().any(|run| run.hz == hz)));
    let last = rates.len().saturating_sub(1) / RATES_ACROSS;
    let sections = rates.chunks(RATES_ACROSS).enumerate().map(|(chunk, rates)| {
        let summary = if chunk == last { summary } else { &[] };
        let header = rates.iter().map(|hz| format!("{} Hz", significant(*hz, 6)));
        let header = ["rule".to_owned()].into_iter().chain(header);
        let mut table = Table::new(header.chain(summary.iter().map(ToString::to_string)));
        for group in groups {
            let runs = &group.sweep().runs;
            let error_at = |hz: &f64| runs.iter().find(|run| run.hz == *hz).map(|run| run.max_position_error);
            let order = runs.iter().rev().find_map(|run| run.order);
            let lowest = group.members.iter().filter_map(|(_, sweep)| sweep.lowest_hz).reduce(f64::max);
            let cells = [
                order.map_or("-".to_owned(), |order| format!("{order:.2}")),
                lowest.map_or("none".to_owned(), |hz| format!("{hz} Hz")),
            ];
            let cells = cells.into_iter().chain(limits(&group.sweep().stability)).take(summary.len());
            let options = textwrap::Options::new(NAMES_WIDTHS[usize::from(!has_limits)]).subsequent_indent("  ");
            let names = textwrap::fill(&group.names(), options.word_splitter(textwrap::WordSplitter::NoHyphenation));
            table.push([names].into_iter().chain(rates.iter().map(|hz| optional(error_at(hz), 3))).chain(cells));
        }
        let mut heading = "Largest position error; rules with the same result share a row.".to_owned();
        if !summary.is_empty() {
            let tolerance = significant(survey.tolerance(), 3);
            heading += &format!(" \"Passes at\" starts a range of rates that all pass, within {tolerance}.");
        }
        if summary.len() > 2 {
            heading += " The last two columns are the rates in Hz below which a step reverses the velocity, or blows up.";
        }
        (heading, table)
    });
    sections.collect()
}

fn details(shown: &Shown<'_>) -> Section {
    let mut table =
        Table::new(["rule", "Hz", "position", "velocity", "order", "jitter", "hitch", "whole ms"]);
    for &(group, run) in shown {
        let values = [
            Some(run.max_position_error),
            Some(run.max_velocity_error),
            run.order,
            run.uneven.jitter,
            run.uneven.hitch,
            run.uneven.whole_milliseconds,
        ];
        table.push(leading(group, run).into_iter().chain(values.map(|value| optional(value, 3))));
    }
    let heading = "Largest errors with even frames, then the position error with jittered frames, with one hitch of 0.1 s, and with the step rounded to whole milliseconds.";
    (heading.to_owned(), table)
}

/// The places in `Feel::parts` of those that apply, less those that would crowd a
/// controller's own out of the table.
pub(super) fn felt_parts(survey: &Survey) -> Vec<usize> {
    let mut exact = survey.exact_feel();
    let is_crowded = exact.air_time.and(exact.stopping_distance).is_some();
    exact.terminal_speed = exact.terminal_speed.filter(|_| !is_crowded);
    let parts = exact.parts().into_iter().enumerate();
    parts.filter(|(_, (_, value))| value.is_some()).map(|(part, _)| part).collect()
}

fn feel(survey: &Survey, shown: &Shown<'_>) -> Option<Section> {
    let (parts, exact) = (felt_parts(survey), survey.exact_feel().parts());
    let mut table =
        Table::new(["rule", "Hz"].into_iter().chain(parts.iter().map(|&part| exact[part].0)));
    let exact_cells = parts.iter().map(|&part| optional(exact[part].1, 5));
    table.push(["(exact motion)".to_owned(), String::new()].into_iter().chain(exact_cells));
    for (row, &(group, run)) in shown.iter().enumerate() {
        let is_last = shown.get(row + 1).is_none_or(|next| !std::ptr::eq(next.0, group));
        let cell = |&part: &usize| match (
            run.feel.parts()[part].1,
            group.sweep().spread.parts()[part].1,
        ) {
            (Some(value), Some(spread)) if is_last => {
                let spread = if spread < 1e-10 * value.abs() { 0.0 } else { spread };
                format!("{} ({})", significant(value, 5), significant(spread, 2))
            }
            (value, _) => optional(value, 5),
        };
        table.push(leading(group, run).into_iter().chain(parts.iter().map(cell)));
    }
    let heading = "What a player feels. In brackets is a rule's spread over all the rates.";
    (!parts.is_empty()).then(|| (heading.to_owned(), table))
}

fn bounces(survey: &Survey, shown: &Shown<'_>) -> Section {
    let has_obstacles = !survey.scenario().obstacles().is_empty();
    let counted = &["missed", "wrong way"][..if has_obstacles { 2 } else { 0 }];
    let mut table =
        Table::new([&["rule", "Hz", "time", "apex", "energy"], counted, &["faults"]].concat());
    let worst = |audit: &Audit, part: fn(&Measures) -> Option<f64>| {
        let first = audit.bounces.iter().take(BOUNCES_JUDGED);
        let errors =
            first.filter_map(|bounce| Some(part(&bounce.observed)? - part(&bounce.exact)?));
        optional(errors.max_by(|a, b| a.abs().total_cmp(&b.abs())), 3)
    };
    for (group, run, audit) in
        shown.iter().filter_map(|(group, run)| Some((group, run, run.audit.as_ref()?)))
    {
        let errors =
            [worst(audit, |it| it.time), worst(audit, |it| it.apex), worst(audit, |it| it.energy)];
        let counts = [run.missed_bounces, run.wrong_way_bounces].into_iter().flatten();
        let faults: Vec<&str> = audit.faults().into_iter().map(|(name, _)| name).collect();
        let faults = if faults.is_empty() { "none".to_owned() } else { faults.join(", ") };
        let cells = errors.into_iter().chain(counts.map(|count| count.to_string())).chain([faults]);
        table.push(leading(group, run).into_iter().chain(cells));
    }
    let mut heading = format!(
        "The worst of the first {BOUNCES_JUDGED} bounces, less the exact value: its time, the next apex, and the energy per unit mass."
    );
    if has_obstacles {
        heading += " Over the whole run, a bounce is missed if the path meets something and goes on, and goes the wrong way if its normal is over 15° off.";
    }
    (heading, table)
}
