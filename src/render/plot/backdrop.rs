//! The exact motion, with other paths drawn over it.

use crate::{Event, EventKind, Scenario, State, Trajectory};
use nalgebra::Vector3;

use super::scenery::{self, Scenery, View};
use crate::render::chart::{ASPECT, BLACK, COLOURS, Chart, Point, Series, Style, bounds};
use truearc_message::error::Result;
use truearc_model::vector::AXIS_NAMES;

/// Points on the exact curve, besides its events.
const OUTLINE: u32 = 1000;
pub const MOST_POINTS: usize = 20_000;
const MOST_MARKS: usize = 400;

/// A track over the exact path up to the time `end`, and its error against time.
pub fn track_charts(
    title: &str,
    scenario: &Scenario,
    end: f64,
    track: Track,
) -> Result<Vec<Chart>> {
    let (backdrop, tracks) = (Backdrop::new(scenario, end)?, [track]);
    Ok(vec![backdrop.paths(title, &tracks)?, backdrop.errors("The error", &tracks)?])
}

/// Times, with the position at each.
type Path = Vec<(f64, Vector3<f64>)>;

fn path_of(states: &[State]) -> Path {
    states.iter().map(|state| (state.time(), state.position_as())).collect()
}

/// Each body's path, to draw over the exact ones. An axis that is NaN is unknown, and is taken as exact.
pub struct Track {
    pub label: String,
    paths: Vec<Path>,
}

impl Track {
    pub fn of_bodies(label: impl ToString, each: impl Iterator<Item = Vec<State>>) -> Self {
        Self { label: label.to_string(), paths: each.map(|states| path_of(&states)).collect() }
    }

    pub fn of_rows(label: impl ToString, rows: &[Vec<State>]) -> Self {
        let bodies = 0..rows.first().map_or(0, Vec::len);
        Self::of_bodies(label, bodies.map(|body| rows.iter().map(|row| row[body]).collect()))
    }

    /// The label of a body's line. The legend has only the first.
    fn label_of(&self, body: usize) -> &str {
        if body == 0 { &self.label } else { "" }
    }
}

/// The exact motion, ready to be drawn under tracks.
pub struct Backdrop {
    /// For each body.
    exact: Vec<Trajectory>,
    outlines: Vec<Path>,
    events: Vec<Event>,
    view: View,
}

impl Backdrop {
    /// From time 0 to `end`.
    pub fn new(scenario: &Scenario, end: f64) -> Result<Self> {
        let scenario = scenario.ending_at(end)?;
        let whole = scenario.trajectory()?;
        let (exact, events) = (whole.bodies(), whole.timed_events()?);
        let times = (0..=OUTLINE).map(|index| end * (f64::from(index) / f64::from(OUTLINE)));
        let outline = |body: &Trajectory| {
            let mut states =
                times.clone().map(|it| body.state_at(it)).collect::<Result<Vec<State>>>()?;
            let own = events.iter().filter_map(|event| event.of(body.scenario()));
            states.extend(own.take(MOST_POINTS).map(|event| event.state()));
            states.sort_by(|a, b| a.time().total_cmp(&b.time()));
            Ok(path_of(&states))
        };
        let outlines: Vec<Path> = exact.iter().map(outline).collect::<Result<_>>()?;

        let extent = |axis: usize| {
            outlines
                .iter()
                .flatten()
                .map(|(_, position)| (position[axis] - outlines[0][0].1[axis]).abs())
                .fold(0.0, f64::max)
        };
        let weight = |axis: usize| (scenario.gravity()[axis].abs(), extent(axis) > 0.0, axis == 1);
        let axes = 0..scenario.dimensions();
        let up = axes
            .clone()
            .reduce(|best, axis| if weight(axis) > weight(best) { axis } else { best })
            .unwrap_or(0);
        let across = axes
            .filter(|&axis| axis != up && extent(axis) > 0.0)
            .max_by(|&a, &b| extent(a).total_cmp(&extent(b)));
        Ok(Self { exact, outlines, events, view: (across, up) })
    }

    fn project(&self, time: f64, position: Vector3<f64>) -> Point {
        scenery::project(self.view, time, position.into())
    }

    /// Each of a body's times with its position and the exact one, thinned if there are many.
    fn beside_exact(&self, body: usize, path: &Path) -> Result<Vec<(f64, [Vector3<f64>; 2])>> {
        let thinned = path.iter().step_by(path.len() * self.exact.len() / MOST_POINTS + 1);
        let pairs = thinned.map(|&(time, position)| {
            let exact: Vector3<f64> = self.exact[body].state_at(time)?.position_as();
            let known =
                position.zip_map(&exact, |own, exact| if own.is_nan() { exact } else { own });
            Ok((time, [known, exact]))
        });
        pairs.collect()
    }

    pub fn paths(&self, title: impl ToString, tracks: &[Track]) -> Result<Chart> {
        let project = |path: &Path| -> Vec<Point> {
            path.iter().map(|it| self.project(it.0, it.1)).collect()
        };
        let exact: Vec<Point> = self.outlines.iter().flat_map(project).collect();
        let mut lines = Vec::new();
        for (track, colour) in tracks.iter().zip(COLOURS.into_iter().cycle()) {
            for (body, path) in track.paths.iter().enumerate() {
                let pairs = self.beside_exact(body, path)?.into_iter();
                let (times, points) =
                    pairs.map(|(time, [position, _])| (time, self.project(time, position))).unzip();
                lines.push(Series {
                    times,
                    ..Series::new(track.label_of(body), colour, Style::Line, points)
                });
            }
        }
        // A rule that blows up must not shrink the exact path to a dot.
        let [x, y] = bounds(exact.iter().copied());
        let reach = (x.end - x.start).max(y.end - y.start);
        let is_near = |point: &Point| {
            (x.start - reach..x.end + reach).contains(&point.0)
                && (y.start - reach..y.end + reach).contains(&point.1)
        };
        let nearby = lines.iter().flat_map(|line| line.points.iter().copied().filter(is_near));
        let scenery =
            Scenery { scenario: self.exact[0].scenario(), events: &self.events, view: self.view };
        let feet: Vec<Point> =
            self.events.iter().filter_map(|event| scenery.foot(event)).take(MOST_MARKS).collect();
        let obstacles = scenery.obstacles();
        let corners = obstacles.iter().flat_map(|it| it.points.iter().copied().filter(is_near));
        let mut ranges = bounds(exact.iter().chain(&feet).copied().chain(nearby).chain(corners));
        if self.view.0.is_some() {
            ranges = to_scale(ranges, if obstacles.is_empty() { 1.5 } else { 4.0 });
        }

        let mut series = scenery.walls(&ranges);
        series.extend(scenery::visible(obstacles, &ranges));
        for (body, outline) in self.outlines.iter().enumerate() {
            // A few bodies by themselves are told apart. Otherwise the colours are the tracks'.
            let is_named = tracks.is_empty() && (2..=COLOURS.len()).contains(&self.exact.len());
            let (label, colour) = match self.exact[body].scenario().name() {
                Some(name) if is_named => (name, COLOURS[body]),
                _ => (if body == 0 { "exact motion" } else { "" }, BLACK),
            };
            series.push(Series {
                width: if tracks.is_empty() { 2 } else { 4 },
                times: outline.iter().map(|point| point.0).collect(),
                ..Series::new(label, colour, Style::Line, project(outline))
            });
        }
        series.extend(lines);
        series.extend(self.marks());
        let labels =
            [self.view.0.map_or("time (s)", |axis| AXIS_NAMES[axis]), AXIS_NAMES[self.view.1]]
                .map(str::to_owned);
        let chart = Chart { title: title.to_string(), labels, ranges, series, ..Chart::default() };
        let is_y_down = self.exact[0].scenario().gravity()[self.view.1] > 0.0;
        Ok(if is_y_down { chart.flipped() } else { chart })
    }

    pub fn errors(&self, title: impl ToString, tracks: &[Track]) -> Result<Chart> {
        let mut series = Vec::new();
        for (track, colour) in tracks.iter().zip(COLOURS.into_iter().cycle()) {
            for (body, path) in track.paths.iter().enumerate() {
                let points = self
                    .beside_exact(body, path)?
                    .into_iter()
                    .map(|(time, [own, exact])| (time, (own - exact).norm()))
                    .collect();
                series.push(Series::new(track.label_of(body), colour, Style::Line, points));
            }
        }
        let ranges =
            bounds(series.iter().flat_map(|line| line.points.iter().copied()).chain([(0.0, 0.0)]));
        let labels = ["time (s)", "distance from the exact position"].map(str::to_owned);
        Ok(Chart { title: title.to_string(), labels, ranges, series, ..Chart::default() })
    }

    fn marks(&self) -> Vec<Series> {
        let kinds = [
            EventKind::Apex,
            EventKind::Impact,
            EventKind::Rest,
            EventKind::Leave,
            EventKind::Stop,
            EventKind::Cap,
            EventKind::TopSpeed,
            EventKind::Grip,
            EventKind::Slip,
            EventKind::Taut,
            EventKind::Slack,
        ];
        let colours = [
            COLOURS[1], BLACK, COLOURS[0], COLOURS[2], COLOURS[3], COLOURS[4], COLOURS[5],
            COLOURS[3], COLOURS[4], COLOURS[0], COLOURS[2],
        ];
        let marks = kinds.into_iter().zip(colours).map(|(kind, colour)| {
            let states = self
                .events
                .iter()
                .filter(|event| event.kind() == kind)
                .take(MOST_MARKS)
                .map(Event::state);
            let points =
                states.map(|state| self.project(state.time(), state.position_as())).collect();
            let is_dot = matches!(
                kind,
                EventKind::Leave | EventKind::Grip | EventKind::Slip | EventKind::Slack
            );
            Series::new(kind, colour, if is_dot { Style::Dots } else { Style::Rings }, points)
        });
        marks.filter(|marks| !marks.points.is_empty()).collect()
    }
}

/// Widens one range so that a unit is as long across as up, unless it would take more than
/// the factor `most`, and so flatten the path.
fn to_scale([x, y]: [std::ops::Range<f64>; 2], most: f64) -> [std::ops::Range<f64>; 2] {
    let widen = |range: std::ops::Range<f64>, factor: f64| {
        let extra = (range.end - range.start) * (factor - 1.0) / 2.0;
        range.start - extra..range.end + extra
    };
    match (y.end - y.start) * ASPECT / (x.end - x.start) {
        ratio if (1.0..=most).contains(&ratio) => [widen(x, ratio), y],
        ratio if (1.0 / most..1.0).contains(&ratio) => [x, widen(y, 1.0 / ratio)],
        _ => [x, y],
    }
}
