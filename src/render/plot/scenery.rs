//! The walls, obstacles, links and shapes of bodies in a picture of motion.

use std::f64::consts::TAU;
use std::ops::Range;

use crate::render::chart::{Colour, Point, Role, Series, Style};
use crate::{Event, Scenario};
use truearc_model::geometry::Shape;
use truearc_model::scenario::{End, Link, Surface};
use truearc_model::vector::{add_scaled, difference, direction, dot};

const WALL: Colour = Colour(150, 150, 150);
const OBSTACLE: Colour = Colour(176, 176, 176);
const BROKEN: Colour = Colour(240, 214, 170);
const MOVED: Colour = Colour(220, 226, 236);
const LINK: Colour = Colour(110, 110, 110);
const MOST_OBSTACLES: usize = 2000;
const CIRCLE_SIDES: u32 = 72;
const OUTLINE_WIDTH: u32 = 5;

/// The axes across and up. Without one across, time is.
pub(super) type View = (Option<usize>, usize);

pub(super) fn project(view: View, time: f64, position: [f64; 3]) -> Point {
    (view.0.map_or(time, |axis| position[axis]), position[view.1])
}

pub(super) struct Scenery<'a> {
    pub scenario: &'a Scenario,
    pub events: &'a [Event],
    pub view: View,
}

impl Scenery<'_> {
    fn surface_at(&self, event: &Event) -> Option<Surface> {
        let scenario = self.scenario;
        let obstacle = event.obstacle().map(|index| scenario.walls().len() + index);
        Some(scenario.surface(event.wall().or(obstacle)?))
    }

    /// Where the body touches the surface at an event.
    fn foot(&self, event: &Event) -> Option<Point> {
        let (state, body) = (event.state, self.scenario.extent());
        let normal = self.surface_at(event)?.separation(state.position, state.time, &body).normal;
        Some(project(
            self.view,
            state.time,
            add_scaled(state.position, -body.reach(normal), normal),
        ))
    }

    /// Each wall's cut through the plane of the picture, which holds the starting point.
    pub(super) fn walls(&self, [x, y]: &[Range<f64>; 2]) -> Vec<Series> {
        let (scenario, (across, up)) = (self.scenario, self.view);
        let start = scenario.start().position;
        let lines = scenario.walls().iter().filter_map(|wall| {
            let normal = direction(wall.normal.values)?;
            let (a, b) = (across.map_or(0.0, |axis| normal[axis]), normal[up]);
            let c = dot(normal, difference(wall.point.values, start))
                + across.map_or(0.0, |axis| a * start[axis])
                + b * start[up];
            match () {
                _ if a == 0.0 && b == 0.0 => None,
                _ if b.abs() >= a.abs() => Some([x.start, x.end].map(|x| (x, (c - a * x) / b))),
                _ => Some([y.start, y.end].map(|y| ((c - b * y) / a, y))),
            }
        });
        let line = |ends: [Point; 2]| series("wall", WALL, Style::Line, ends.to_vec());
        with_each_label_once(lines.map(line).collect())
    }

    /// Every obstacle, seen along the axis that the picture lacks. One that moves is also drawn
    /// where it ends.
    pub(super) fn obstacles(&self) -> Vec<Series> {
        let scenario = self.scenario;
        let (Some(across), up) = self.view else { return self.obstacles_against_time() };
        let mut first_hits = vec![None; scenario.obstacles().len()];
        for event in self.events {
            if let Some(index) = event.obstacle() {
                first_hits[index].get_or_insert(event.state.time);
            }
        }
        let mut all = Vec::new();
        for (surface, first_hit) in scenario.surfaces().skip(scenario.walls().len()).zip(first_hits)
        {
            let (style, points) = outline(surface.shape, across, up);
            let moved = surface.velocity.map(|speed| speed * scenario.duration());
            if moved != [0.0; 3] {
                let points = points.iter().map(|(x, y)| (x + moved[across], y + moved[up]));
                let last = series("at the end", MOVED, style, points.collect());
                all.insert(0, Series { role: Role::Destination, ..last });
            }
            let breaks_at = first_hit.filter(|_| surface.breaks);
            let (label, colour) = breaks_at.map_or(("obstacle", OBSTACLE), |_| ("broken", BROKEN));
            let velocity = (surface.velocity[across], surface.velocity[up]);
            all.push(Series { velocity, breaks_at, ..series(label, colour, style, points) });
        }
        all
    }

    /// With time across, each obstacle that is met is the height at which it is first touched.
    fn obstacles_against_time(&self) -> Vec<Series> {
        let mut is_drawn = vec![false; self.scenario.obstacles().len()];
        let lines = self.events.iter().filter_map(|event| {
            let is_new = !std::mem::replace(&mut is_drawn[event.obstacle()?], true);
            let (surface, (time, height)) =
                (self.surface_at(event)?, self.foot(event).filter(|_| is_new)?);
            let end = if surface.breaks { time } else { self.scenario.duration() };
            let ends =
                [0.0, end].map(|at| (at, height + (at - time) * surface.velocity[self.view.1]));
            Some(series("obstacle", OBSTACLE, Style::Line, ends.to_vec()))
        });
        lines.collect()
    }
}

/// Each link of a scenario, between its ends at the start. Against time there are none.
pub(super) fn links(scenario: &Scenario, view: View) -> Vec<Series> {
    let (Some(across), up) = view else { return Vec::new() };
    let bodies = scenario.bodies();
    let body_at = |end: &End| {
        let name = end.as_body()?;
        bodies.iter().position(|body| body.name() == Some(name))
    };
    let place = |end: &End| {
        let fixed = end.as_point().map(|point| (point[across], point[up]));
        fixed.or_else(|| Some(project(view, 0.0, bodies[body_at(end)?].start().position)))
    };
    let line = |link: &Link| Series {
        role: Role::Link,
        follows: link.ends().map(body_at).to_vec(),
        ..Series::new(
            "link",
            LINK,
            Style::Line,
            link.ends().into_iter().filter_map(place).collect(),
        )
    };
    with_each_label_once(scenario.links().iter().map(line).collect())
}

/// A body's shape around its position. Against time, only its height shows.
pub(super) fn body_outline(body: &Scenario, (across, up): View) -> Vec<Point> {
    let extent = body.extent();
    let shape = if extent.is_box() {
        Shape::Box { min: extent.size.map(|it| -it / 2.0), max: extent.size.map(|it| it / 2.0) }
    } else if extent.radius > 0.0 {
        Shape::Ball { center: [0.0; 3], radius: extent.radius, hollow: false }
    } else {
        return Vec::new();
    };
    let (_, points) = outline(shape, across.unwrap_or(up), up);
    points.into_iter().map(|(x, y)| (across.map_or(0.0, |_| x), y)).collect()
}

/// Those of the obstacles that show within the ranges, at some time up to `end`.
pub(super) fn visible(obstacles: Vec<Series>, [x, y]: &[Range<f64>; 2], end: f64) -> Vec<Series> {
    let shows = |Series { points, velocity, .. }: &Series| {
        let moved = |point: &Point| (point.0 + velocity.0 * end, point.1 + velocity.1 * end);
        let any =
            |test: &dyn Fn(&Point) -> bool| points.iter().any(|it| test(it) || test(&moved(it)));
        any(&|p| p.0 > x.start)
            && any(&|p| p.0 < x.end)
            && any(&|p| p.1 > y.start)
            && any(&|p| p.1 < y.end)
    };
    with_each_label_once(obstacles.into_iter().filter(shows).take(MOST_OBSTACLES).collect())
}

fn series(label: &str, colour: Colour, style: Style, points: Vec<Point>) -> Series {
    Series {
        role: Role::Surface,
        width: OUTLINE_WIDTH,
        ..Series::new(label, colour, style, points)
    }
}

fn with_each_label_once(mut all: Vec<Series>) -> Vec<Series> {
    let mut seen = std::collections::HashSet::new();
    for series in &mut all {
        if !seen.insert(series.label.clone()) {
            series.label.clear();
        }
    }
    all
}

fn outline(shape: Shape, across: usize, up: usize) -> (Style, Vec<Point>) {
    match shape {
        Shape::Box { min, max } => {
            let corners = [(min, min), (max, min), (max, max), (min, max), (min, min)];
            (Style::Filled, corners.map(|(x, y)| (x[across], y[up])).to_vec())
        }
        Shape::Ball { center, radius, hollow } => {
            let rim = (0..=CIRCLE_SIDES).map(|corner| {
                let (sine, cosine) =
                    libm::sincos(TAU * f64::from(corner) / f64::from(CIRCLE_SIDES));
                (center[across] + radius * cosine, center[up] + radius * sine)
            });
            (if hollow { Style::Line } else { Style::Filled }, rim.collect())
        }
        Shape::Segment { from, to } => {
            (Style::Line, [from, to].map(|end| (end[across], end[up])).to_vec())
        }
        Shape::Plane { .. } => (Style::Filled, Vec::new()),
    }
}
