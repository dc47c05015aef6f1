//! A surface, a link and a pair of balls as one kind of thing: a gap, with a normal.

use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, Vec3, across, add_scaled, cross, dot, normalized};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::guard::{Joint, Role};
use super::pose::Poses;
use super::row::Row;
use crate::solver::Contact;

/// A body that takes part. The first is on the side that the normal points to.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub(super) body: usize,
    /// Its radius, if the contact feels its spin.
    pub(super) lever: f64,
}

#[derive(Clone)]
pub(super) enum Form<A> {
    Surface(Arc<Contact<A>>),
    /// The first body is at `reach` from the second, or from the `anchor` if there is none. That
    /// is negative if it may be nearer, and no further.
    Distance {
        anchor: [f64; 3],
        reach: Ball<A>,
        squared: Ball<A>,
    },
}

#[derive(Clone)]
pub(super) struct Touch<A> {
    pub(super) id: Joint,
    pub(super) sides: Vec<Side>,
    pub(super) form: Form<A>,
    pub(super) restitution: f64,
    pub(super) friction: f64,
}

impl<A: Kernels> Touch<A> {
    pub(super) fn bodies(&self) -> impl Iterator<Item = usize> + Clone {
        self.sides.iter().map(|side| side.body)
    }

    pub(super) fn body(&self) -> usize {
        self.sides[0].body
    }

    pub(super) fn contact(&self) -> Option<&Arc<Contact<A>>> {
        let Form::Surface(contact) = &self.form else { return None };
        Some(contact)
    }

    /// The fixed point that a link ends at.
    pub(super) fn pivot(&self) -> Option<[f64; 3]> {
        let Form::Distance { anchor, .. } = self.form else { return None };
        (self.sides.len() == 1).then_some(anchor)
    }

    /// The index of its surface, if that breaks.
    pub(super) fn breakable(&self) -> Option<usize> {
        self.contact().filter(|it| it.surface.breaks).map(|it| it.id.surface)
    }

    fn signed(&self) -> impl Iterator<Item = (&Side, Expr<A>)> {
        self.sides.iter().zip([1.0, -1.0].map(Expr::of))
    }

    /// The velocity of the side that is no body.
    pub(super) fn frame(&self) -> [f64; 3] {
        self.contact().map_or([0.0; 3], |contact| contact.surface.velocity)
    }

    /// From the second side's centre to the first's.
    pub(super) fn offset(&self, poses: &Poses<A>) -> Vec3<A> {
        let anchor = if let Form::Distance { anchor, .. } = self.form { anchor } else { [0.0; 3] };
        self.signed().fold(vector::of(anchor.map(|part| -part)), |sum, (side, sign)| {
            add_scaled(&sum, &sign, &poses[&side.body].phase.position)
        })
    }

    pub(super) fn relative_velocity(&self, poses: &Poses<A>) -> Vec3<A> {
        self.signed().fold(vector::of(self.frame().map(|part| -part)), |sum, (side, sign)| {
            add_scaled(&sum, &sign, &poses[&side.body].phase.velocity)
        })
    }

    /// The distance from touching, to first order.
    pub(super) fn gap(&self, poses: &Poses<A>) -> Expr<A> {
        match &self.form {
            Form::Surface(contact) => contact.gap(&poses[&self.body()].phase),
            Form::Distance { reach, squared, .. } => {
                let offset = self.offset(poses);
                (dot(&offset, &offset) - Expr::from(squared)) / (Expr::from(reach) * 2.0)
            }
        }
    }

    /// How far inside each bound of a feature's region the body is.
    pub(super) fn region(&self, poses: &Poses<A>) -> Vec<Expr<A>> {
        self.contact().map_or(Vec::new(), |it| it.region(&poses[&self.body()].phase).collect())
    }

    /// The unit normal, while the sides touch. Along an axis it is exact.
    pub(super) fn normal(&self, poses: &Poses<A>) -> Vec3<A> {
        match &self.form {
            Form::Surface(contact) => contact.normal(&poses[&self.body()].phase),
            Form::Distance { reach, .. } => {
                let offset = self.offset(poses);
                if vector::only_axis(&offset).is_some() {
                    let sign = Expr::of(reach.value.approximate().signum());
                    return vector::scaled(&normalized(&offset), &sign);
                }
                offset.map(|part| part / Expr::from(reach))
            }
        }
    }

    /// The derivative of the normal.
    pub(super) fn turning(&self, poses: &Poses<A>) -> Vec3<A> {
        let velocity = self.relative_velocity(poses);
        match &self.form {
            Form::Surface(contact) => contact.feature.turning(&velocity),
            Form::Distance { reach, .. } => velocity.map(|part| part / Expr::from(reach)),
        }
    }

    /// How fast the gap opens.
    pub(super) fn departure(&self, poses: &Poses<A>) -> Expr<A> {
        dot(&self.normal(poses), &self.relative_velocity(poses))
    }

    /// The velocity of the first side's touching point along the second side.
    pub(super) fn slip(&self, poses: &Poses<A>) -> Vec3<A> {
        let normal = self.normal(poses);
        self.sides.iter().fold(across(&self.relative_velocity(poses), &normal), |slip, side| {
            let swept = cross(&poses[&side.body].phase.spin, &normal);
            add_scaled(&slip, &Expr::of(-side.lever), &swept)
        })
    }

    /// Directions along the contact that are square to each other. Their length is near 1.
    pub(super) fn tangents(&self, poses: &Poses<A>, dimensions: usize) -> Vec<Vec3<A>> {
        let normal = self.normal(poses);
        let size = |axis: &usize| normal[*axis].ball().value.size();
        let most_across = (0..3).rev().min_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(2);
        let first = cross(&vector::unit(most_across), &normal);
        let second = cross(&normal, &first);
        [first, second].into_iter().take(dimensions - 1).collect()
    }

    fn row(&self, role: Role, direction: &Vec3<A>, twist: &Vec3<A>, bias: Expr<A>) -> Row<A> {
        let parts = self.signed().flat_map(|(side, sign)| {
            let parts = [vector::scaled(direction, &sign), twist.clone().map(|it| it * side.lever)];
            (0..).zip(parts.into_iter().flatten()).map(|(rate, part)| ((side.body, rate), part))
        });
        Row::new(role, parts, -dot(direction, &vector::of(self.frame())), bias)
    }

    /// The gap stays closed. The bias, n' · v, is the centripetal acceleration.
    pub(super) fn normal_row(&self, poses: &Poses<A>) -> Row<A> {
        let bias = dot(&self.turning(poses), &self.relative_velocity(poses));
        self.row(Role::Normal(self.id), &self.normal(poses), &vector::of([0.0; 3]), bias)
    }

    /// There is no slip along a tangent t, where t · (v - r ω × n) is t · v + r ω · (t × n).
    pub(super) fn slip_row(&self, role: Role, tangent: &Vec3<A>, poses: &Poses<A>) -> Row<A> {
        let swept = cross(&poses[&self.body()].phase.spin, &self.turning(poses));
        let bias = dot(tangent, &swept) * -self.sides[0].lever;
        self.row(role, tangent, &cross(tangent, &self.normal(poses)), bias)
    }
}
