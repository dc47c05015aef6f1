//! The exact motion, with other paths drawn over it.

use crate::{Event, EventKind, Scenario, State, Trajectory};
use nalgebra::Vector3;

use super::scenery::{self, Scenery, View};
use crate::render::chart::{
    ASPECT, BLACK, COLOURS, Chart, Point, Role, Series, Style, TIME, bounds,
};
use truearc_message::error::Result;
use truearc_model::vector::AXIS_NAMES;

/// Points on the exact curve, besides its events.
const OUTLINE: u32 = 1000;
pub const MOST_POINTS: usize = 20_000;
const MOST_MARKS: usize = 400;
/// A motion whose height changes by under this share of its length and width is seen from above.
const FLAT: f64 = 0.01;

/// A track over the exact path up to the time `end`, and its error against time. A body that turns
/// has its spin drawn too, and first if it goes nowhere.
pub fn track_charts(
    title: &str,
    scenario: &Scenario,
    end: f64,
    track: Track,
) -> Result<Vec<Chart>> {
    let (backdrop, tracks) = (Backdrop::new(scenario, end)?, [track]);
    let errors = backdrop.errors("The distance from the exact position", &tracks)?;
    let mut charts = vec![backdrop.paths(title, &tracks)?, errors];
    if let Some(spins) = backdrop.spins(&tracks[0])? {
        let stays = |path: &Path| path.iter().all(|it| it.1 == path[0].1);
        charts.insert(if backdrop.outlines.iter().all(stays) { 0 } else { charts.len() }, spins);
    }
    Ok(charts)
}

/// Times, with the position at each.
type Path = Vec<(f64, Vector3<f64>)>;

fn evenly(body: &Trajectory, end: f64) -> Result<Vec<State>> {
    (0..=OUTLINE).map(|at| body.state_at(end * (f64::from(at) / f64::from(OUTLINE)))).collect()
}

/// Each body's path, to draw over the exact ones. An axis that is NaN is unknown, and is taken as exact.
pub struct Track {
    pub label: String,
    bodies: Vec<Vec<State>>,
}

impl Track {
    pub fn of_bodies(label: impl ToString, each: impl Iterator<Item = Vec<State>>) -> Self {
        Self { label: label.to_string(), bodies: each.collect() }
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
    scenario: Scenario,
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
        let outline = |body: &Trajectory| {
            let mut states = evenly(body, end)?;
            let own = events.iter().filter_map(|event| event.of(body.scenario()));
            states.extend(own.take(MOST_POINTS).map(|event| event.state()));
            states.sort_by(|a, b| a.time().total_cmp(&b.time()));
            Ok(states.iter().map(|state| (state.time(), state.position_as())).collect())
        };
        let outlines: Vec<Path> = exact.iter().map(outline).collect::<Result<_>>()?;

        let view = view_of(&scenario, &outlines);
        Ok(Self { scenario, exact, outlines, events, view })
    }

    fn project(&self, time: f64, position: Vector3<f64>) -> Point {
        scenery::project(self.view, time, position.into())
    }

    /// Each of a body's times with its position and the exact one, thinned if there are many.
    fn beside_exact(&self, body: usize, path: &[State]) -> Result<Vec<(f64, [Vector3<f64>; 2])>> {
        let thinned = path.iter().step_by(path.len() * self.exact.len() / MOST_POINTS + 1);
        let pairs = thinned.map(|state| {
            let (time, position): (_, Vector3<f64>) = (state.time(), state.position_as());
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
        let shape_of = |body: &Trajectory| scenery::body_outline(body.scenario(), self.view);
        let shapes: Vec<Vec<Point>> = self.exact.iter().map(shape_of).collect();
        // The view holds the whole of each body, and so every surface that one touches.
        let mut swept: Vec<Point> = Vec::new();
        for (outline, shape) in self.outlines.iter().zip(&shapes) {
            let half =
                shape.iter().fold((0.0, 0.0), |most, it| (it.0.max(most.0), it.1.max(most.1)));
            let around = |(x, y): Point| [(x - half.0, y - half.1), (x + half.0, y + half.1)];
            swept.extend(project(outline).into_iter().flat_map(around));
        }
        let mut lines = Vec::new();
        for (track, colour) in tracks.iter().zip(COLOURS.into_iter().cycle()) {
            for (body, path) in track.bodies.iter().enumerate() {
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
        let [x, y] = bounds(swept.iter().copied());
        let reach = (x.end - x.start).max(y.end - y.start);
        let is_near = |point: &Point| {
            (x.start - reach..x.end + reach).contains(&point.0)
                && (y.start - reach..y.end + reach).contains(&point.1)
        };
        let nearby = lines.iter().flat_map(|line| line.points.iter().copied().filter(is_near));
        let scenery =
            Scenery { scenario: self.exact[0].scenario(), events: &self.events, view: self.view };
        let (obstacles, links) = (scenery.obstacles(), scenery::links(&self.scenario, self.view));
        let corners = obstacles.iter().flat_map(|it| it.points.iter().copied().filter(is_near));
        let ends = links.iter().flat_map(|it| it.points.iter().copied());
        let mut ranges = bounds(swept.iter().copied().chain(nearby).chain(corners).chain(ends));
        if self.view.0.is_some() {
            let has_shapes = !obstacles.is_empty()
                || !links.is_empty()
                || shapes.iter().any(|it| !it.is_empty());
            ranges = to_scale(ranges, if has_shapes { 4.0 } else { 1.5 });
        }

        let mut series = scenery.walls(&ranges);
        series.extend(scenery::visible(obstacles, &ranges, self.scenario.duration()));
        series.extend(links);
        for (body, (outline, shape)) in self.outlines.iter().zip(shapes).enumerate() {
            // A few bodies by themselves are told apart. Otherwise the colours are the tracks'.
            let is_named = tracks.is_empty() && (2..=COLOURS.len()).contains(&self.exact.len());
            let (label, colour) = match self.exact[body].scenario().name() {
                Some(name) if is_named => (name, COLOURS[body]),
                _ => (if body == 0 { "exact motion" } else { "" }, BLACK),
            };
            series.push(Series {
                role: Role::Exact,
                outline: shape,
                width: if tracks.is_empty() { 2 } else { 4 },
                times: outline.iter().map(|point| point.0).collect(),
                ..Series::new(label, colour, Style::Line, project(outline))
            });
        }
        series.extend(lines);
        series.extend(self.marks());
        let labels = [self.view.0.map_or(TIME, |axis| AXIS_NAMES[axis]), AXIS_NAMES[self.view.1]]
            .map(str::to_owned);
        let (title, against_time) = (title.to_string(), self.view.0.is_none());
        let chart = Chart { title, labels, against_time, ranges, series, ..Chart::default() };
        let is_y_down = self.exact[0].scenario().gravity()[self.view.1] > 0.0;
        Ok(if is_y_down { chart.flipped() } else { chart })
    }

    pub fn errors(&self, title: impl ToString, tracks: &[Track]) -> Result<Chart> {
        let mut series = Vec::new();
        for (track, colour) in tracks.iter().zip(COLOURS.into_iter().cycle()) {
            for (body, path) in track.bodies.iter().enumerate() {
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
        Ok(Chart { ranges, ..Chart::over_time(title, "distance", series) })
    }

    /// The spin of the first body that has moments: the exact one about each axis, and the track's.
    fn spins(&self, track: &Track) -> Result<Option<Chart>> {
        let turns = |body: &Trajectory| body.scenario().moments().is_some();
        let Some(body) = self.exact.iter().position(turns) else { return Ok(None) };
        let exact = evenly(&self.exact[body], self.scenario.duration())?;
        let about = |axis: usize, states: &[State]| -> Vec<Point> {
            let thinned = states.iter().step_by(states.len() / MOST_POINTS + 1);
            thinned.filter_map(|it| Some((it.time(), *it.spin().get(axis)?))).collect()
        };
        let axes = 0..exact[0].spin().len();
        let exact_line = |axis: usize| Series {
            role: Role::Exact,
            width: 4,
            ..Series::new(
                if axis == 0 { "exact motion" } else { "" },
                BLACK,
                Style::Line,
                about(axis, &exact),
            )
        };
        let mut chart = Chart::over_time(
            "The spin",
            "radians a second",
            axes.clone().map(exact_line).collect(),
        );
        for (states, axis) in track.bodies.get(body).into_iter().cycle().zip(axes.clone()) {
            let name = if axes.len() == 1 { "z" } else { AXIS_NAMES[axis] };
            let label = format!("{}, about {name}", track.label);
            chart.series.push(Series::new(label, COLOURS[axis], Style::Line, about(axis, states)));
        }
        Ok(Some(chart))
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
            let style = if is_dot { Style::Dots } else { Style::Rings };
            Series { role: Role::Marks, ..Series::new(kind, colour, style, points) }
        });
        marks.filter(|marks| !marks.points.is_empty()).collect()
    }
}

/// Gravity's axis is up, unless nothing moves along it and there is a plan to show. Across is the
/// axis with the most motion, or else one along which a wall slopes.
fn view_of(scenario: &Scenario, outlines: &[Path]) -> View {
    let extent = |axis: usize| {
        let gaps = outlines.iter().flatten().map(|it| it.1[axis] - outlines[0][0].1[axis]);
        gaps.map(f64::abs).fold(0.0, f64::max)
    };
    let axes = 0..scenario.dimensions();
    let is_flat = |axis: usize| {
        axes.len() == 3 && axes.clone().all(|it| it == axis || extent(axis) < FLAT * extent(it))
    };
    let weight = |axis: usize| {
        (!is_flat(axis), scenario.gravity()[axis].abs(), extent(axis) > 0.0, axis == 1, axis == 2)
    };
    let heavier = |best: usize, axis: usize| if weight(axis) > weight(best) { axis } else { best };
    let up = axes.clone().reduce(heavier).unwrap_or(0);
    let slopes = |axis: usize| {
        let mut normals = scenario.walls().iter().map(|wall| wall.normal.values);
        normals.any(|normal| normal[axis] != 0.0 && normal[up] != 0.0)
    };
    let others = axes.clone().filter(|&axis| axis != up && (extent(axis) > 0.0 || slopes(axis)));
    (others.max_by(|&a, &b| extent(a).total_cmp(&extent(b))), up)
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
