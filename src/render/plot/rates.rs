//! Pictures of a probe.

use truearc_message::digits::brief;
use truearc_probe::{Followed, Probed};

use crate::render::chart::{COLOURS, Chart, Point, Series, Style, bounds};

const MOST_CHARTS: usize = 4;
const MOST_POINTS: usize = 2000;
/// A run that blows up is drawn until it is this many times as wide as the fastest.
const WIDEST: f64 = 20.0;

/// The first few quantities against time, with a line for each rate.
pub fn rate_charts(probed: &Probed) -> Vec<Chart> {
    let chart = |quantity: &Followed| {
        let [_, usual] = bounds(quantity.paths.last().into_iter().flatten().copied());
        let is_near =
            |point: &&Point| (point.1 - usual.start).abs() <= WIDEST * (usual.end - usual.start);
        let line = |((path, &hz), colour): ((&Vec<Point>, &f64), _)| {
            let points = path.iter().take_while(is_near).step_by(path.len() / MOST_POINTS + 1);
            Series::new(format!("{} Hz", brief(hz)), colour, Style::Line, points.copied().collect())
        };
        let series: Vec<Series> = quantity
            .paths
            .iter()
            .zip(&probed.rates)
            .zip(COLOURS.into_iter().cycle())
            .map(line)
            .collect();
        let chart =
            Chart::over_time(format!("{} against time", quantity.name), &quantity.name, series);
        if quantity.counts_down { chart.flipped() } else { chart }
    };
    probed.quantities.iter().take(MOST_CHARTS).map(chart).collect()
}
