//! A comparison as one self-contained HTML page.

use super::{Entry, Study, tables};
use crate::failure::Outcome;
use truearc::render::chart::{COLOURS, Chart, Series, Style, bounds, svg};
use truearc::render::plot::{Backdrop, Track};
use truearc::render::text::escape_html;

const STYLE: &str = "\
body { font: 15px/1.45 sans-serif; color: #111; background: #fff; max-width: 900px; margin: 2em auto; padding: 0 1em }
svg { max-width: 100%; height: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; margin-bottom: 2em }
th, td { padding: 2px 10px; text-align: left; border-bottom: 1px solid #ddd }
pre { background: #f4f4f4; padding: 1em; overflow-x: auto }";

pub(super) fn html(name: &str, study: &Study) -> Outcome<String> {
    let (scenario, plotted) = (&study.scenario, plotted(study));
    let hz = study.rates.iter().copied().fold(f64::INFINITY, f64::min);
    let track = |entry: &&Entry| {
        Ok(Track::of(
            entry.simulation.rule(),
            &entry.states(scenario, entry.simulation.rule().fixed_hz().unwrap_or(hz))?,
        ))
    };
    let tracks = plotted.iter().map(track).collect::<Outcome<Vec<Track>>>()?;
    let backdrop = Backdrop::new(scenario, scenario.duration())?;
    let charts = [
        backdrop.paths(format!("Paths at {hz} Hz, over the exact one"), &tracks)?,
        backdrop.errors(format!("Error against time at {hz} Hz"), &tracks)?,
        convergence(&plotted, hz),
    ];

    let paragraph = |text: &str| format!("<p>{}</p>", escape_html(text));
    let mut body = Vec::new();
    if plotted.len() < study.entries.len() {
        body.push(paragraph("The plots show rules from across the range of errors; --rule chooses others. The tables have them all."));
    }
    for chart in charts {
        body.push(svg(&[chart])?);
    }
    let sections = tables::all(study, study.entries.len() <= tables::FEW_RULES);
    body.extend(
        sections.iter().map(|(heading, table)| format!("{}\n{}", paragraph(heading), table.html())),
    );
    body.extend(study.caveats.iter().map(|caveat| paragraph(caveat)));
    Ok(format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{name}: rules against the exact motion</title>\n<style>\n{STYLE}\n</style>\n</head>\n<body>\n\
         <h1>{name}: rules against the exact motion</h1>\n{}\n<h2>Scenario</h2>\n<pre>{}</pre>\n</body>\n</html>\n",
        body.join("\n"),
        escape_html(&scenario.to_toml()),
        name = escape_html(name),
    ))
}

/// One rule for each colour, spread evenly over the distinct errors.
fn plotted(study: &Study) -> Vec<&Entry> {
    let mut entries: Vec<&Entry> = study.entries.iter().collect();
    if entries.len() <= COLOURS.len() {
        return entries;
    }
    let error = |entry: &Entry| entry.sweep.runs.first().map_or(0.0, |run| run.max_position_error);
    let mut distinct: Vec<&Entry> = Vec::new();
    for entry in entries.drain(..) {
        if !distinct.iter().any(|other| (error(other) - error(entry)).abs() <= 0.05 * error(entry))
        {
            distinct.push(entry);
        }
    }
    distinct.sort_by(|a, b| error(b).total_cmp(&error(a)));
    let count = distinct.len().min(COLOURS.len());
    (0..count).map(|place| distinct[place * (distinct.len() - 1) / (count - 1).max(1)]).collect()
}

fn convergence(plotted: &[&Entry], lowest_hz: f64) -> Chart {
    let series = plotted.iter().zip(COLOURS).map(|(entry, colour)| {
        let points = entry
            .sweep
            .runs
            .iter()
            .map(|run| ((run.hz / lowest_hz).log2(), run.max_position_error.log10()));
        let mut points: Vec<_> = points.filter(|point| point.1.is_finite()).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        Series {
            label: entry.simulation.rule().to_string(),
            colour,
            style: Style::DottedLine,
            points,
        }
    });
    let series: Vec<Series> = series.collect();
    Chart {
        title: "Convergence: the slope is minus the order".to_owned(),
        labels: ["frame rate (Hz)", "largest position error"].map(str::to_owned),
        ranges: bounds(series.iter().flat_map(|line| line.points.iter().copied())),
        logarithmic_from: Some(lowest_hz),
        series,
    }
}
