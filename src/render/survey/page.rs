//! A survey as one self-contained HTML page.

use super::answer::answer;
use super::caveats::caveats;
use super::groups::AlikeRules;
use super::tables;
use crate::render::chart::{COLOURS, Chart, Series, Style, bounds};
use crate::render::html::{self, element};
use crate::render::plot::{Backdrop, Track};
use crate::render::svg::svg;
use crate::{Error, Simulation, Sweep};
use truearc_measure::Survey;

type Swept = (Simulation, Sweep);

/// The answer, plots, tables and scenario, on a page that needs no other file. `semi-implicit` is
/// always plotted, as most loops are that.
///
/// # Errors
///
/// If the exact motion cannot be computed.
pub fn html(survey: &Survey, title: &str) -> Result<String, Error> {
    let (scenario, groups) = (survey.scenario(), AlikeRules::all(survey));
    let plotted = plotted(survey, &groups)?;
    let hz = survey.rates().iter().copied().fold(survey.main_hz(), f64::min);
    let track = |(simulation, _): &Swept| {
        let steps = simulation.hz(simulation.rule().fixed_hz().unwrap_or(hz)).rows(scenario)?;
        Ok(Track::of_rows(simulation.rule(), &steps.map_while(Result::ok).collect::<Vec<_>>()))
    };
    let tracks = plotted.iter().map(track).collect::<Result<Vec<Track>, Error>>()?;
    let backdrop = Backdrop::new(scenario, scenario.duration())?;
    let charts = [
        backdrop.paths(format!("Paths at {hz} Hz, over the exact one"), &tracks)?,
        backdrop.errors(format!("Error against time at {hz} Hz"), &tracks)?,
        convergence(&plotted, hz),
    ];

    let paragraph = |text: &str| element("p", text);
    let mut body: Vec<String> = answer(survey).iter().map(|line| paragraph(line)).collect();
    if plotted.len() < survey.sweeps.len() {
        body.push(paragraph(
            "The plots show rules from across the range of errors. The tables have them all.",
        ));
    }
    for chart in charts {
        body.push(svg(&[chart])?);
    }
    let sections = tables::all(survey, &groups, true);
    body.extend(
        sections
            .iter()
            .map(|(heading, table)| format!("{}\n{}", paragraph(heading), html::table(table))),
    );
    body.extend(caveats(survey).iter().map(|caveat| paragraph(caveat)));
    body.extend([element("h2", "Scenario"), element("pre", &scenario.to_toml())]);
    Ok(html::page(&format!("{title}: rules against the exact motion"), &body))
}

/// `semi-implicit`, and a rule for each other colour, spread evenly over the distinct errors.
fn plotted(survey: &Survey, groups: &[AlikeRules<'_>]) -> Result<Vec<Swept>, Error> {
    let rule = "semi-implicit".parse()?;
    let is_usual = |entry: &&Swept| entry.0.rule() == rule;
    let usual = match survey.sweeps.iter().find(is_usual) {
        Some(entry) => entry.clone(),
        None => {
            let simulation = Simulation::new(rule).collision(survey.collision());
            (simulation, survey.comparison.sweep(simulation)?)
        }
    };
    let mut others: Vec<&Swept> = survey.sweeps.iter().filter(|entry| !is_usual(entry)).collect();
    let room = COLOURS.len() - 1;
    if others.len() > room {
        let error = |entry: &Swept| entry.1.runs.first().map_or(0.0, |run| run.max_position_error);
        let distinct = groups.iter().filter(|group| !group.members.iter().any(is_usual));
        let mut distinct: Vec<&Swept> = distinct.map(|group| group.members[0]).collect();
        distinct.sort_by(|a, b| error(b).total_cmp(&error(a)));
        distinct.dedup_by(|next, kept| error(kept) - error(next) <= 0.05 * error(next));
        let count = distinct.len().min(room);
        others = (0..count)
            .map(|place| distinct[place * (distinct.len() - 1) / (count - 1).max(1)])
            .collect();
    }
    Ok([usual].into_iter().chain(others.into_iter().cloned()).collect())
}

fn convergence(plotted: &[Swept], lowest_hz: f64) -> Chart {
    let series = plotted.iter().zip(COLOURS).map(|((simulation, sweep), colour)| {
        let points = sweep
            .runs
            .iter()
            .map(|run| (libm::log2(run.hz / lowest_hz), libm::log10(run.max_position_error)));
        let mut points: Vec<_> = points.filter(|point| point.1.is_finite()).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Series::new(simulation.rule(), colour, Style::DottedLine, points)
    });
    let series: Vec<Series> = series.collect();
    Chart {
        title: "Convergence: the slope is minus the order".to_owned(),
        labels: ["frame rate (Hz)", "largest position error"].map(str::to_owned),
        ranges: bounds(series.iter().flat_map(|line| line.points.iter().copied())),
        logarithmic_from: Some(lowest_hz),
        series,
        ..Chart::default()
    }
}
