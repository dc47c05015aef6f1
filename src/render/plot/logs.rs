//! Pictures of logs.

use super::backdrop::{Track, track_charts};
use crate::Scenario;
use crate::render::chart;
use crate::render::chart::{COLOURS, Chart, Series, Style};
use truearc_infer::gaps;
use truearc_log::Log;
use truearc_message::error::{Error, Result};
use truearc_model::vector::AXIS_NAMES;

const MOST_POINTS: usize = 4000;

/// Each body's logged path over the exact one, and the error against time.
pub fn check_charts(name: &str, scenario: &Scenario, logs: &[Option<Log>]) -> Result<Vec<Chart>> {
    let finite = |log: &Log| log.states().take(log.finite_rows().len()).collect::<Vec<_>>();
    let paths = logs.iter().map(|log| log.as_ref().map_or(Vec::new(), finite));
    let end = logs.iter().flatten().map(Log::end).fold(0.0, f64::max);
    let title = format!("{name}: the logged and the exact path");
    track_charts(&title, scenario, end, Track::of_bodies("log", paths))
}

/// Each moving axis against time and, for several logs, each one's distance from the densest.
/// `down` is gravity's axis and sign: that axis comes first, and is drawn so that things fall.
pub fn log_charts(
    names: &[String],
    logs: &[Log],
    down: Option<(usize, f64)>,
) -> Result<Vec<Chart>> {
    let chart = |title: String, label: &str, points: &dyn Fn(&Log) -> Vec<chart::Point>| {
        let line = |((log, name), colour): ((&Log, &String), _)| {
            let points = points(log);
            let thinned = points
                .iter()
                .copied()
                .step_by(points.len() / MOST_POINTS + 1)
                .filter(|point| point.1.abs() < 1e100);
            Series::new(name, colour, Style::Line, thinned.collect())
        };
        let series: Vec<Series> =
            logs.iter().zip(names).zip(COLOURS.into_iter().cycle()).map(line).collect();
        Chart::over_time(title, label, series)
    };
    let densest = logs
        .iter()
        .zip(names)
        .max_by_key(|(log, _)| log.rows.len())
        .filter(|(log, _)| log.rows.len() > 1);
    let (densest, name) = densest.ok_or_else(|| Error::invalid("there are no logs to draw"))?;
    let moves = |&axis: &usize| {
        logs.iter()
            .any(|log| log.rows.iter().any(|row| row.position[axis] != log.rows[0].position[axis]))
    };
    // A pull along x is a run, since no game has its height there.
    let (height, pull) = down.filter(|&(axis, _)| axis != 0).unwrap_or((1, -1.0));
    let along = |axis: usize| {
        let points = |log: &Log| {
            log.rows
                .iter()
                .filter(|_| log.position.present[axis])
                .map(|row| (row.time, row.position[axis]))
                .collect()
        };
        let chart = chart(format!("{} against time", AXIS_NAMES[axis]), AXIS_NAMES[axis], &points);
        if axis == height && pull > 0.0 { chart.flipped() } else { chart }
    };
    let axes = [height, 0, 3 - height].into_iter();
    let mut charts: Vec<Chart> = axes.filter(moves).map(along).collect();
    let apart = |log: &Log| gaps(log, densest).iter().map(|gap| (gap.time, gap.distance)).collect();
    if logs.len() > 1 {
        charts.push(chart(format!("The distance from {name}"), "distance", &apart));
    } else if charts.is_empty() {
        charts.extend(densest.position.axes().map(along));
    }
    Ok(charts)
}
