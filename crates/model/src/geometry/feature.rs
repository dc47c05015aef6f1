//! A shape as the solver sees it: faces, edges and corners, each smooth within its own region.
//!
//! A feature is the surface that the body's position traces as the body touches one part of a shape.
//! Positions are in the shape's frame.

use std::array::from_fn;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{
    self, Vec3, balls, constants, difference, dot, normalized, scaled,
};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::margins::BOX_LEEWAY;
use super::shape::{Extent, Shape};
use super::tree::Bounds;
use crate::vector as plain;

/// The points where `normal · (p - point)` is `offset`. The normal has length 1.
#[derive(Clone, Debug)]
pub struct Plane<A> {
    normal: [Ball<A>; 3],
    point: [f64; 3],
    offset: Ball<A>,
    /// A multiple of the normal that has no rounding in it, and the same multiple of the offset.
    whole: Option<([Ball<A>; 3], Ball<A>)>,
}

#[derive(Clone, Debug)]
enum Form<A> {
    Flat(Plane<A>),
    /// The points at `radius` from a point or, given an `axis`, from a line. The radius is negative
    /// if the body lives inside.
    Round {
        center: [f64; 3],
        axis: Option<[Ball<A>; 3]>,
        radius: Ball<A>,
    },
}

#[derive(Clone, Debug)]
pub struct Feature<A> {
    form: Form<A>,
    /// The feature holds where the height above each of these is 0 or more.
    pub region: Vec<Plane<A>>,
}

impl Extent {
    /// [`Extent::reach`], in the solver's arithmetic.
    fn exact_reach<A: Kernels>(&self, along: &Vec3<A>) -> Expr<A> {
        let corner = from_fn(|axis| (self.size[axis] / 2.0).copysign(along[axis].approximate()));
        dot(along, &vector::of(corner)) + self.radius
    }
}

impl<A: Kernels> Plane<A> {
    fn new(normal: &Vec3<A>, point: [f64; 3], offset: &Expr<A>) -> Self {
        Self { normal: balls(normal), point, offset: offset.ball().clone(), whole: None }
    }

    /// The plane whose normal is along `way`, and whose offset is `outwards` times a body's reach.
    fn reached(way: &Vec3<A>, point: [f64; 3], body: &Extent, outwards: f64) -> Self {
        let normal = normalized(way);
        let offset = |normal: &Vec3<A>| body.exact_reach(normal) * outwards;
        let whole = (body.radius == 0.0 || outwards == 0.0)
            .then(|| (balls(way), offset(way).ball().clone()));
        Self { whole, ..Self::new(&normal, point, &offset(&normal)) }
    }

    /// Whether a position is on it beyond doubt.
    pub fn surely_holds(&self, position: &Vec3<A>) -> bool {
        let Some((way, offset)) = &self.whole else { return self.height(position).is_always(0.0) };
        let height = dot(&constants(way), &difference(position, &vector::of(self.point)));
        (height - Expr::from(offset)).is_always(0.0)
    }

    /// The least and the greatest height within a box, with room for the rounding of `f64`.
    fn heights(&self, [low, high]: &Bounds) -> [f64; 2] {
        let offset = self.offset.value.approximate();
        (0..3).fold(
            [-BOX_LEEWAY, BOX_LEEWAY].map(|share| share * offset.abs() - offset),
            |[least, most], axis| {
                let (normal, point) = (self.normal[axis].value.approximate(), self.point[axis]);
                let [a, b] = [low, high].map(|corner| normal * (corner[axis] - point));
                let leeway = BOX_LEEWAY * (a.abs() + b.abs());
                [least + a.min(b) - leeway, most + a.max(b) + leeway]
            },
        )
    }

    pub fn normal(&self) -> Vec3<A> {
        constants(&self.normal)
    }

    /// If it is square to an axis: that axis, and its place along it.
    pub fn level(&self) -> Option<(usize, Expr<A>)> {
        let normal = constants(&self.normal);
        let axis = vector::only_axis(&normal)?;
        Some((axis, Expr::from(&self.offset) * &normal[axis] + self.point[axis]))
    }

    pub fn height(&self, position: &Vec3<A>) -> Expr<A> {
        let involved = (0..3).filter(|&axis| !self.normal[axis].is_exactly(0.0));
        let term =
            |axis: usize| (&position[axis] - self.point[axis]) * Expr::from(&self.normal[axis]);
        involved.fold(Expr::of(0.0), |sum, axis| sum + term(axis)) - Expr::from(&self.offset)
    }
}

impl<A: Kernels> Feature<A> {
    pub fn all_of(shape: &Shape, body: &Extent) -> Vec<Self> {
        let radius = Expr::of(body.radius);
        match shape.as_met_by(body) {
            Shape::Plane { point, normal } => {
                let form = Form::Flat(Plane::reached(&vector::of(normal), point, body, 1.0));
                vec![Self { form, region: Vec::new() }]
            }
            Shape::Ball { center, radius: own, hollow } => {
                let radius = (radius + if hollow { -own } else { own }).ball().clone();
                vec![Self { form: Form::Round { center, axis: None, radius }, region: Vec::new() }]
            }
            Shape::Box { min, max } => Self::of_box(min, max, body),
            Shape::Segment { from, to } if body.is_box() => Self::of_swept_box(from, to, body),
            Shape::Segment { from, to } => Self::of_segment(from, to, body),
        }
    }

    // On each axis the position is below the box, level with it or above it. A ball has a feature
    // for each such cell. A point or an upright box meets only the faces.
    fn of_box(min: [f64; 3], max: [f64; 3], body: &Extent) -> Vec<Self> {
        let cells = (1..3_u32.pow(body.dimensions as u32)).map(|code| {
            from_fn::<f64, 3, _>(|axis| {
                [0.0, -1.0, 1.0][(code / 3_u32.pow(axis as u32) % 3) as usize]
            })
        });
        // The plane of one side of the box, grown by the body, with its normal outwards or inwards.
        let side = |axis: usize, sign: f64, outwards: f64, radius: f64| {
            let normal = scaled(&vector::unit(axis), &Expr::of(sign * outwards));
            let offset = Expr::of(outwards * (body.size[axis] / 2.0 + radius));
            Plane::new(&normal, if sign > 0.0 { max } else { min }, &offset)
        };
        let feature = |cell: [f64; 3]| {
            let (outside, level): (Vec<usize>, Vec<usize>) =
                (0..body.dimensions).partition(|&axis| cell[axis] != 0.0);
            let mut region: Vec<Plane<A>> = level
                .iter()
                .flat_map(|&axis| [-1.0, 1.0].map(|sign| side(axis, sign, -1.0, 0.0)))
                .collect();
            if let [axis] = outside[..] {
                return Some(Self {
                    form: Form::Flat(side(axis, cell[axis], 1.0, body.radius)),
                    region,
                });
            }
            region.extend(outside.iter().map(|&axis| side(axis, cell[axis], 1.0, 0.0)));
            let form = Form::Round {
                center: from_fn(|axis| if cell[axis] > 0.0 { max[axis] } else { min[axis] }),
                axis: level.first().map(|&axis| balls(&vector::unit(axis))),
                radius: Ball::exact(body.radius),
            };
            (body.radius > 0.0).then_some(Self { form, region })
        };
        let mut features: Vec<Self> = cells.filter_map(feature).collect();
        features.sort_by_key(|feature| !feature.is_flat());
        features
    }

    // A box touches a segment on the surface of their Minkowski sum. That is convex, so each face
    // holds where the position is behind all the others.
    fn of_swept_box(from: [f64; 3], to: [f64; 3], body: &Extent) -> Vec<Self> {
        let along: Vec3<A> = difference(&vector::of(to), &vector::of(from));
        let axes = (0..body.dimensions).map(vector::unit);
        let slants = (0..3).map(|axis| vector::cross(&vector::unit(axis), &along));
        let slants = slants.skip(if body.dimensions == 2 { 2 } else { 0 });
        let slants = slants.filter(|normal| vector::only_axis(normal).is_none());
        let ways: Vec<Vec3<A>> = axes.chain(slants).collect();
        let side = |way: &Vec3<A>, sign: f64, outwards: f64| {
            let is_rising = vector::only_axis(way).is_some_and(|i| sign * (to[i] - from[i]) > 0.0);
            let point = if is_rising { to } else { from };
            Plane::reached(&scaled(way, &Expr::of(sign * outwards)), point, body, outwards)
        };
        let faces = || (0..ways.len()).flat_map(|place| [(place, -1.0), (place, 1.0)]);
        let feature = |(place, sign): (usize, f64)| {
            let others = faces().filter(|(other, _)| *other != place);
            Self {
                form: Form::Flat(side(&ways[place], sign, 1.0)),
                region: others.map(|(other, sign)| side(&ways[other], sign, -1.0)).collect(),
            }
        };
        faces().map(feature).collect()
    }

    fn of_segment(from: [f64; 3], to: [f64; 3], body: &Extent) -> Vec<Self> {
        let along: Vec3<A> = difference(&vector::of(to), &vector::of(from));
        let back = scaled(&along, &Expr::of(-1.0));
        let across = |way: &Vec3<A>, end: [f64; 3]| Plane::reached(way, end, body, 0.0);
        let round = |center: [f64; 3], axis: Option<[Ball<A>; 3]>| Form::Round {
            center,
            axis,
            radius: Ball::exact(body.radius),
        };
        let sides = match body.dimensions {
            2 => Vec::from([&along, &back].map(|way| {
                Form::Flat(Plane::reached(&vector::cross(&vector::unit(2), way), from, body, 1.0))
            })),
            _ => vec![round(from, Some(balls(&normalized(&along))))],
        };
        let between = vec![across(&along, from), across(&back, to)];
        let ends = [(from, &back), (to, &along)].map(|(end, outwards)| Self {
            form: round(end, None),
            region: vec![across(outwards, end)],
        });
        let sides = sides.into_iter().map(|form| Self { form, region: between.clone() });
        sides.chain(ends.into_iter().filter(|_| body.radius > 0.0)).collect()
    }

    pub fn is_flat(&self) -> bool {
        matches!(self.form, Form::Flat(_))
    }

    /// Whether it surely has no point in a box.
    pub fn misses(&self, bounds: &Bounds) -> bool {
        let [least, most] = match &self.form {
            Form::Flat(plane) => plane.heights(bounds),
            Form::Round { center, axis, radius } => {
                let middle = from_fn(|i| (bounds[0][i] + bounds[1][i]) / 2.0 - center[i]);
                let along = axis
                    .as_ref()
                    .map_or([0.0; 3], |axis| axis.each_ref().map(|part| part.value.approximate()));
                let distance =
                    plain::length(plain::add_scaled(middle, -plain::dot(middle, along), along));
                let sizes = plain::length(middle) + plain::length(*center) + radius.value.size();
                let spread = plain::length(plain::difference(bounds[1], bounds[0])) / 2.0
                    + BOX_LEEWAY * sizes;
                [-spread, spread].map(|spread| distance + spread - radius.value.size())
            }
        };
        least > 0.0 || most < 0.0 || self.region.iter().any(|bound| bound.heights(bounds)[1] < 0.0)
    }

    /// The distance from touching, to first order. For a round feature it is (d² - r²) / 2r, which
    /// needs no square root.
    pub fn gap(&self, position: &Vec3<A>) -> Expr<A> {
        match &self.form {
            Form::Flat(plane) => plane.height(position),
            Form::Round { center, axis, radius } => {
                let (offset, radius) =
                    (radial(&difference(position, &vector::of(*center)), axis), Expr::from(radius));
                (dot(&offset, &offset) - &radius * &radius) / (radius * 2.0)
            }
        }
    }

    /// The gradient of the gap: the unit normal, at a position on the feature.
    pub fn normal(&self, position: impl FnOnce() -> Vec3<A>) -> Vec3<A> {
        match &self.form {
            Form::Flat(plane) => constants(&plane.normal),
            Form::Round { center, .. } => {
                self.turning(&difference(&position(), &vector::of(*center)))
            }
        }
    }

    /// How fast the normal turns at a velocity along the feature: its curvature times that velocity.
    pub fn turning(&self, velocity: &Vec3<A>) -> Vec3<A> {
        match &self.form {
            Form::Flat(_) => vector::of([0.0; 3]),
            Form::Round { axis, radius, .. } => {
                radial(velocity, axis).map(|part| part / Expr::from(radius))
            }
        }
    }

    /// For a face that is square to an axis: that axis, and the position along it when touching.
    pub fn level(&self) -> Option<(usize, Expr<A>)> {
        self.plane()?.level()
    }

    pub fn plane(&self) -> Option<&Plane<A>> {
        let Form::Flat(plane) = &self.form else { return None };
        Some(plane)
    }

    /// Whether the gap is zero at a position beyond doubt.
    pub fn surely_holds(&self, position: &Vec3<A>) -> bool {
        self.plane()
            .map_or_else(|| self.gap(position).is_always(0.0), |it| it.surely_holds(position))
    }

    /// For the inside of a ball, its centre.
    pub fn hollow_center(&self) -> Option<[f64; 3]> {
        let Form::Round { center, radius, .. } = &self.form else { return None };
        (radius.value < 0.0).then_some(*center)
    }

    /// For the outside of a round feature, how far it stays behind a plane.
    pub fn depth_behind(&self, plane: &Plane<A>) -> Option<Expr<A>> {
        let Form::Round { center, axis, radius } = &self.form else { return None };
        let is_along = |axis| dot(&constants(axis), &constants(&plane.normal)).is_always(0.0);
        (radius.value > 0.0 && axis.iter().all(is_along))
            .then(|| -(plane.height(&vector::of(*center)) + Expr::from(radius)))
    }

    /// The room that the body has to spare where the gap between two features is narrowest. `None`
    /// if it has no such place.
    pub fn leeway_beside(&self, other: &Self) -> Option<Expr<A>> {
        match (&self.form, &other.form) {
            (Form::Flat(_), Form::Flat(_)) => None,
            (Form::Round { .. }, Form::Flat(_)) => other.leeway_beside(self),
            (Form::Flat(plane), Form::Round { center, radius, .. }) => {
                Some(plane.height(&vector::of(*center)) - Expr::from(radius))
            }
            (
                Form::Round { center, axis, radius },
                Form::Round { center: far, axis: far_axis, radius: far_radius },
            ) => {
                let apart = difference(&vector::of(*far), &vector::of(*center));
                let skew = axis
                    .iter()
                    .zip(far_axis)
                    .map(|(a, b)| vector::cross(&constants(a), &constants(b)));
                let distance = match skew.last().filter(|it| vector::approximate(it) != [0.0; 3]) {
                    Some(square) => Expr::norm(&[dot(&apart, &normalized(&square))]),
                    None => {
                        Expr::norm(&radial(&apart, if axis.is_some() { axis } else { far_axis }))
                    }
                };
                Some(distance - Expr::norm(&[Expr::from(radius) + Expr::from(far_radius)]))
            }
        }
    }
}

fn radial<A: Kernels>(vector: &Vec3<A>, axis: &Option<[Ball<A>; 3]>) -> Vec3<A> {
    axis.as_ref().map_or_else(|| vector.clone(), |axis| vector::across(vector, &constants(axis)))
}
