//! A run of the suite as a page, with each failing path over the exact one.

use truearc_message::error::Result;
use truearc_suite::{ScenarioReport, SuiteReport};

use super::chart::{BLACK, COLOURS, Chart, Series, Style, bounds};
use super::html::{element, page, table};
use super::plot::{Backdrop, Track};
use super::svg::svg;

/// The error's axis ends at this many times that of the last run, or the floor, so that they show.
const TALLEST: f64 = 4.0;

pub fn html(report: &SuiteReport) -> Result<String> {
    let mut parts = vec![element("p", &report.verdict.headline(&report.reason))];
    parts.push(table(&report.table()));
    let shrunk = report.shrunk.iter().map(|it| (&it.report, ", shrunk"));
    for (row, suffix) in shrunk.chain(report.scenarios.iter().map(|it| (it, ""))) {
        if row.reason.is_none() {
            continue;
        }
        parts.push(element("h2", &format!("{}{suffix}", row.name)));
        parts.extend(row.remark().lines().map(|line| element("p", line)));
        if !row.paths.is_empty() {
            let track =
                |path: &truearc_suite::Path| Track::of_rows(format!("{} Hz", path.hz), &path.rows);
            let tracks: Vec<Track> = row.paths.iter().map(track).collect();
            let backdrop = Backdrop::new(&row.scenario, row.scenario.duration())?;
            parts.push(svg(&[backdrop.paths("The engine's paths, over the exact one", &tracks)?])?);
            parts.push(svg(&[errors(row)])?);
        }
        parts.push(element("pre", &row.scenario.to_toml()));
    }
    Ok(page("An engine against the exact motion", &parts))
}

fn errors(row: &ScenarioReport) -> Chart {
    let lines = row.paths.iter().zip(COLOURS).map(|(path, colour)| {
        let points = path.rows.iter().map(|it| it[0].time()).zip(path.errors.iter().copied());
        Series::new(format!("{} Hz", path.hz), colour, Style::Line, points.collect())
    });
    let mut series: Vec<Series> = lines.collect();
    let floor = vec![(0.0, row.floor), (row.scenario.duration(), row.floor)];
    series.push(Series::new("floor", BLACK, Style::Line, floor));
    let top = TALLEST * row.errors.last().copied().unwrap_or(0.0).max(row.floor);
    let points =
        series.iter().flat_map(|it| it.points.iter().map(|&(t, error)| (t, error.min(top))));
    Chart {
        title: "The error".to_owned(),
        labels: ["time (s)", "error, as a distance"].map(str::to_owned),
        ranges: bounds(points.chain([(0.0, 0.0)])),
        series,
        ..Chart::default()
    }
}
