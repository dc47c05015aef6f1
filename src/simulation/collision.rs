//! The usual ways that a game loop handles a wall. Engines' own contact solvers are not modelled.

use std::fmt;
use std::str::FromStr;

use super::step::Body;
use crate::error::{Error, find_by_name};
use crate::scenario::Scenario;
use crate::vector::{Scalar, add_scaled, difference, dot};

/// How a simulation handles walls. These are the ways of hand-written loops; engines' own contact
/// solvers are not modelled.
///
/// ```
/// assert_eq!("time-of-impact".parse(), Ok(truearc::Collision::TimeOfImpact));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Collision {
    /// Take the whole step. If it ends behind a wall, move back onto the wall and bounce.
    #[default]
    Reflect,
    /// Step to the time of impact, bounce, and spend the rest of the frame.
    TimeOfImpact,
    /// As [`Collision::TimeOfImpact`], but bounce 1 ms before the impact.
    StopShort,
}

impl Collision {
    fn name(self) -> &'static str {
        match self {
            Self::Reflect => "reflect",
            Self::TimeOfImpact => "time-of-impact",
            Self::StopShort => "stop-short",
        }
    }
}

impl FromStr for Collision {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let all = [Self::Reflect, Self::TimeOfImpact, Self::StopShort];
        find_by_name("way to collide", name, all.into_iter(), Self::name)
    }
}

impl fmt::Display for Collision {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}

const SHORT_BY: f64 = 1e-3;
/// After this many bounces in one frame, the body slides for the rest of it.
const MOST_BOUNCES: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Plane<F> {
    point: [F; 3],
    normal: [F; 3],
    restitution: F,
}

#[derive(Clone, Debug)]
pub(super) struct Room<F> {
    planes: Vec<Plane<F>>,
    radius: F,
    rest_speed: F,
    collision: Collision,
}

type Held = [Option<f64>; 3];

impl<F: Scalar> Room<F> {
    pub(super) fn new(scenario: &Scenario, collision: Collision) -> Self {
        let planes = scenario.walls().iter().map(|wall| Plane {
            point: wall.0.point.values.map(F::nearest),
            normal: wall.unit_normal().map(F::nearest),
            restitution: F::nearest(wall.restitution()),
        });
        Self {
            planes: planes.collect(),
            radius: F::nearest(scenario.radius()),
            rest_speed: F::nearest(scenario.table.rest_speed),
            collision,
        }
    }

    /// One frame of `length`. `advance` takes a body, the time already spent, and a step.
    pub(super) fn frame(
        &self,
        mut body: Body<F>,
        length: f64,
        held: &Held,
        advance: impl Fn(Body<F>, f64, f64) -> Body<F>,
    ) -> Body<F> {
        if self.collision == Collision::Reflect {
            return self
                .push_out(advance(body, 0.0, length), |plane| self.restitution(plane, held));
        }
        let (mut spent, mut sliding) = (0.0, vec![false; self.planes.len()]);
        let slide = |body: Body<F>, sliding: &[bool]| {
            self.confine(
                body,
                self.planes
                    .iter()
                    .zip(sliding)
                    .filter(|(_, sliding)| **sliding)
                    .map(|(plane, _)| plane),
            )
        };
        for _ in 0..MOST_BOUNCES {
            let path = |span: f64| slide(advance(body, spent, span), &sliding);
            let end = path(length - spent);
            let hits = self
                .planes
                .iter()
                .enumerate()
                .filter(|&(index, plane)| !sliding[index] && self.is_behind(plane, end));
            let times = hits
                .map(|(index, plane)| (index, self.time_of_impact(plane, length - spent, path)));
            let Some((index, impact)) = times.min_by(|a, b| a.1.total_cmp(&b.1)) else {
                return end;
            };
            let span = if self.collision == Collision::StopShort {
                (impact - SHORT_BY).max(0.0)
            } else {
                impact
            };
            let plane = &self.planes[index];
            let arrived = if span > 0.0 { path(span) } else { body };
            body = self.bounce(plane, arrived, self.restitution(plane, held));
            sliding[index] = dot(plane.normal, body.velocity) < self.rest_speed;
            spent += span;
        }
        self.push_out(advance(body, spent, length - spent), |_| F::nearest(0.0))
    }

    /// The longest step that stays in front of the plane, by bisection on the rule's own step.
    fn time_of_impact(&self, plane: &Plane<F>, length: f64, path: impl Fn(f64) -> Body<F>) -> f64 {
        let (mut clear, mut behind) = (0.0, length);
        while behind - clear > length * F::EPSILON {
            let middle = (clear + behind) / 2.0;
            *(if self.is_behind(plane, path(middle)) { &mut behind } else { &mut clear }) = middle;
        }
        clear
    }

    /// A held velocity rests on the wall that it runs into.
    fn restitution(&self, plane: &Plane<F>, held: &Held) -> F {
        let runs_into = (0..3)
            .any(|axis| held[axis].is_some_and(|held| held * plane.normal[axis].into() < 0.0));
        if runs_into { F::nearest(0.0) } else { plane.restitution }
    }

    fn gap(&self, plane: &Plane<F>, body: Body<F>) -> F {
        dot(plane.normal, difference(body.position, plane.point)) - self.radius
    }

    fn is_behind(&self, plane: &Plane<F>, body: Body<F>) -> bool {
        self.gap(plane, body) < F::nearest(0.0)
    }

    fn push_out(&self, body: Body<F>, restitution: impl Fn(&Plane<F>) -> F) -> Body<F> {
        let bounced = self
            .planes
            .iter()
            .fold(body, |body, plane| self.resolve(plane, body, restitution(plane)));
        self.confine(bounced, self.planes.iter())
    }

    /// Moves the body out from behind the planes, with no bounce. In a sharp corner, leaving one
    /// plane enters the next, so each move is square to those before it.
    fn confine<'a>(
        &self,
        mut body: Body<F>,
        planes: impl Iterator<Item = &'a Plane<F>> + Clone,
    ) -> Body<F>
    where
        F: 'a,
    {
        let mut moves: Vec<[F; 3]> = Vec::new();
        for _ in 0..3 {
            let behind = planes.clone().filter(|plane| self.is_behind(plane, body));
            let Some(plane) =
                behind.min_by(|a, b| self.gap(a, body).into().total_cmp(&self.gap(b, body).into()))
            else {
                break;
            };
            let out = moves.iter().fold(plane.normal, |out, &made| {
                add_scaled(out, -dot(out, made) / dot(made, made), made)
            });
            let gain = dot(out, out);
            if gain.into() < F::EPSILON {
                break;
            }
            let entering = F::nearest(dot(plane.normal, body.velocity).into().min(0.0));
            body.position = add_scaled(body.position, -self.gap(plane, body) / gain, out);
            body.velocity = add_scaled(body.velocity, -entering / gain, out);
            moves.push(out);
        }
        body
    }

    /// If the body is behind the plane, puts it on the plane and bounces it.
    fn resolve(&self, plane: &Plane<F>, body: Body<F>, restitution: F) -> Body<F> {
        if !self.is_behind(plane, body) {
            return body;
        }
        let position = add_scaled(body.position, -self.gap(plane, body), plane.normal);
        self.bounce(plane, Body { position, ..body }, restitution)
    }

    fn bounce(&self, plane: &Plane<F>, body: Body<F>, restitution: F) -> Body<F> {
        let (zero, approach) = (F::nearest(0.0), -dot(plane.normal, body.velocity));
        if approach <= zero {
            return body;
        }
        let rebound = Some(approach * restitution)
            .filter(|&rebound| rebound >= self.rest_speed)
            .unwrap_or(zero);
        let along_wall = add_scaled(body.velocity, approach, plane.normal);
        Body { velocity: add_scaled(along_wall, rebound, plane.normal), ..body }
    }
}
