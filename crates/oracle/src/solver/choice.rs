//! Choosing the mode that follows an instant: the first, in order of preference, whose guards all
//! hold.

use std::cmp::Ordering;
use std::sync::Arc;

use truearc_math::expression::vector::{self, Vec3, balls, cross, dot, normalized};
use truearc_math::expression::{ENDLESS, Expr, Gradient, JUDGED_ORDERS};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;

use super::constraint::{Role, subsets};
use super::controller::{Controller, Edge, Side};
use super::guard::{Expectations, Guard, GuardId, leading};
use super::hold::{Hold, stop_alike};
use super::mode::{Friction, Mode, Support};
use super::onset;
use super::world::{CAP, Contact, ContactId, Contacts, World};
use crate::judge::Judge;
use crate::law::{Body, Phase};
use crate::margins::{MOST_MODES, SPENT_SLIP};

/// All that the choice depends on.
pub(super) struct Situation<'a, A> {
    pub(super) world: &'a World<A>,
    pub(super) controller: &'a Controller<A>,
    pub(super) body: &'a Body<A>,
    pub(super) errors: Gradient,
    pub(super) expectations: &'a Expectations,
    pub(super) judge: &'a Judge,
    pub(super) hold: &'a Hold<A>,
    /// Contacts that the body is neither leaving nor entering.
    pub(super) level: Contacts<A>,
    /// Those that it rested on or has run into. One that it only creeps up to, with no force behind
    /// it, has not been reached.
    pub(super) reached: Vec<ContactId>,
    /// The side of a gap that the body keeps to, and the other.
    pub(super) throat: Option<[Arc<Contact<A>>; 2]>,
    /// The edges that the velocity has just come to, and the side that it came from.
    pub(super) crossing: &'a [(Edge, Side)],
}

pub(super) struct Choice<A> {
    pub(super) mode: Mode<A>,
    /// The supports, and the contacts that the body stays on with no force.
    pub(super) resting: Contacts<A>,
    /// Guards that start at zero, with the order of their first term; `None` if they stay there.
    pub(super) starts: Vec<(GuardId, Option<usize>)>,
    /// Features whose region the body is leaving.
    pub(super) passed: Vec<ContactId>,
}

/// Every way to take one item from each list, the last list changing fastest.
fn combinations<T: Clone>(lists: &[Vec<T>]) -> impl Iterator<Item = Vec<T>> {
    let count = lists.iter().fold(1_usize, |count, list| count.saturating_mul(list.len()));
    (0..count).map(move |mut code| {
        let mut pick = |list: &Vec<T>| {
            let item = list[code % list.len()].clone();
            code /= list.len();
            item
        };
        let mut picked: Vec<T> = lists.iter().rev().map(&mut pick).collect();
        picked.reverse();
        picked
    })
}

impl<A: Kernels> Situation<'_, A> {
    /// Larger sets of supports are tried first, so that a surface with no force on it yet is watched
    /// for the moment that it has one. Skimming is the last resort.
    pub(super) fn choose(&self) -> Option<Choice<A>> {
        let scenario = self.world.scenario();
        let now = self.body.constants(&self.errors);
        let side_of = |edge: Edge| {
            (edge, Side::of(self.sign(GuardId::Edge(edge), &edge.excess(self.world, &now))))
        };
        let sides: Vec<(Edge, Side)> =
            self.controller.edges(scenario, &now).into_iter().map(side_of).collect();
        if self.level.is_empty() && sides.iter().all(|(_, side)| *side != Side::Exactly) {
            let mode =
                Mode::new(self.world, self.controller, Vec::new(), self.hold.wished, &sides)?;
            return Some(Choice {
                mode,
                resting: Vec::new(),
                starts: Vec::new(),
                passed: Vec::new(),
            });
        }
        let side_options: Vec<Vec<(Edge, Side)>> =
            sides.iter().map(|&side| self.sides_to_try(side, &sides, &now)).collect();
        let sets = || {
            (0..=self.level.len().min(scenario.dimensions()))
                .rev()
                .flat_map(|size| subsets(self.level.len(), size))
        };
        let passes =
            [false, true].into_iter().filter(|&skims| !skims || self.controller.has_conditions());
        let mut tried = 0;
        for (skims, set) in passes.flat_map(|skims| sets().map(move |set| (skims, set))) {
            let contacts: Contacts<A> =
                set.iter().map(|&index| self.level[index].clone()).collect();
            let has = |stop: &Contact<A>| {
                contacts.iter().any(|it| stop_alike(stop, it, &now, self.judge))
            };
            let needed = self.hold.stops.iter().map(|(stop, _)| stop);
            let needed = needed.chain(self.throat.iter().map(|[side, _]| side));
            if !needed.into_iter().all(|it| has(it)) || self.has_twins(&contacts, &now) {
                continue;
            }
            let options: Vec<Vec<Support<A>>> = contacts
                .iter()
                .map(|contact| self.supports_to_try(contact, &contacts, &sides, skims, &now))
                .collect();
            for supports in combinations(&options) {
                for sides in combinations(&side_options) {
                    tried += 1;
                    (tried <= MOST_MODES).then_some(())?;
                    let mode = Mode::new(
                        self.world,
                        self.controller,
                        supports.clone(),
                        self.hold.wished,
                        &sides,
                    );
                    if let Some(choice) = mode.and_then(|mode| self.test(mode, &now)) {
                        return Some(choice);
                    }
                }
            }
        }
        None
    }

    /// Whether two of these could not both hold the body: they are one surface to it, or the two
    /// sides of a corner that points at it.
    fn has_twins(&self, contacts: &Contacts<A>, now: &Phase<A>) -> bool {
        subsets(contacts.len(), 2).any(|pair| {
            let [a, b] = [pair[0], pair[1]].map(|index| &*contacts[index]);
            let is_slanted = a.feature.level().is_none() || b.feature.level().is_none();
            (a.id.surface == b.id.surface && is_slanted) || self.world.is_seamless(a, b, now)
        })
    }

    fn sign(&self, id: GuardId, value: &Expr<A>) -> Ordering {
        self.judge.sign_of(value.ball(), self.expectations.zeros(id) > 0)
    }

    /// A game's loop steps over a threshold that it comes to, but is caught by a target. If a button
    /// puts it on a threshold, the forces there say which way it goes.
    fn sides_to_try(
        &self,
        (edge, side): (Edge, Side),
        all: &[(Edge, Side)],
        now: &Phase<A>,
    ) -> Vec<(Edge, Side)> {
        use Side::{Above, Below, Caught, Exactly};
        let from =
            self.crossing.iter().find(|(crossed, _)| *crossed == edge).map(|(_, from)| *from);
        let is_pushed_down = || {
            let mode = Mode::new(self.world, self.controller, Vec::new(), self.hold.wished, all);
            mode.is_some_and(|mode| {
                dot(&self.world.down(), &mode.free_accelerations(self.world, now)).approximate()
                    > 0.0
            })
        };
        let order = match (side, edge, from) {
            (Below | Above, ..) => vec![side],
            (_, Edge::Target { .. }, _) => vec![Caught, Above, Below],
            (_, _, Some(Below)) => vec![Above, Caught, Below, Exactly],
            (_, _, Some(Above)) => vec![Below, Caught, Above, Exactly],
            (_, _, Some(_)) => vec![Caught, Above, Below, Exactly],
            _ if is_pushed_down() => vec![Exactly, Above, Below, Caught],
            _ => vec![Exactly, Below, Above, Caught],
        };
        order.into_iter().map(|side| (edge, side)).collect()
    }

    fn supports_to_try(
        &self,
        contact: &Arc<Contact<A>>,
        set: &Contacts<A>,
        sides: &[(Edge, Side)],
        skims: bool,
        now: &Phase<A>,
    ) -> Vec<Support<A>> {
        let matters = contact.id != CAP && self.controller.has_conditions();
        let facing = match matters.then(|| {
            self.sign(GuardId::Upright(contact.id), &dot(&contact.normal(now), &self.world.down()))
        }) {
            None => vec![None],
            Some(Ordering::Equal) if !contact.feature.is_flat() => vec![Some(false), Some(true)],
            Some(sign) => vec![Some(sign.is_lt())],
        };
        let stop = self.hold.stop_on(contact, now, self.judge);
        let far_side = self.throat.iter().find(|[side, _]| side.id == contact.id && stop.is_none());
        let is_pressed =
            stop.is_some() && !self.judge.is_negligible(&self.hold.held_part(&contact.normal(now)));
        let mut frictions =
            if is_pressed { Vec::new() } else { self.frictions_to_try(contact, set, sides, now) };
        frictions.extend(stop.map(|_| Friction::None));
        if let Some([_, other]) = far_side {
            frictions = vec![Friction::Throat(other.clone())];
        }
        let supports = facing.into_iter().flat_map(|faces_up| {
            let frictions = if skims && faces_up == Some(true) && stop.is_none() {
                vec![Friction::Skim]
            } else {
                frictions.clone()
            };
            frictions.into_iter().map(move |friction| Support {
                contact: contact.clone(),
                friction,
                faces_up,
                stop,
            })
        });
        supports.collect()
    }

    fn is_slipping(&self, contact: &Contact<A>, now: &Phase<A>) -> bool {
        let slip = contact.slip(now, self.world.roller);
        if self.expectations.zeros(GuardId::Slip(contact.id)) > 0 {
            let Ball { value, radius } = Expr::norm(&slip).ball().clone();
            return value > self.judge.slack(SPENT_SLIP * radius);
        }
        !self.judge.is_negligible(&slip)
            || slip.iter().any(|part| self.sign(GuardId::Slip(contact.id), part).is_ne())
    }

    fn frictions_to_try(
        &self,
        contact: &Contact<A>,
        set: &Contacts<A>,
        sides: &[(Edge, Side)],
        now: &Phase<A>,
    ) -> Vec<Friction<A>> {
        let dimensions = self.world.scenario().dimensions();
        // In 2D a held velocity and a slope leave nothing for friction to change, but a spin.
        let is_held = |axis: usize| {
            self.hold.wished[axis].is_some()
                && !self.judge.is_negligible(&contact.normal(now)[axis..=axis])
        };
        let is_carried = dimensions == 2
            && self.world.roller.is_none()
            && (0..2).any(|axis| is_held(axis) && !contact.normal(now)[1 - axis].is_always(0.0));
        if contact.surface.friction == 0.0 || dimensions == 1 || is_carried {
            return vec![Friction::None];
        }
        let along = |slip: &Vec3<A>, sign: f64| {
            Friction::Slide(balls(&vector::scaled(
                &normalized(&cross(&contact.normal(now), slip)),
                &Expr::of(sign),
            )))
        };
        if self.is_slipping(contact, now) {
            let slide = along(&contact.slip(now, self.world.roller), 1.0);
            return if dimensions == 2 { vec![slide] } else { vec![slide, Friction::Swerve] };
        }
        let heading = match dimensions {
            2 => Some(cross(&vector::unit(2), &contact.normal(now))),
            _ => self.slip_without_friction(contact, set, sides),
        };
        [Friction::Grip]
            .into_iter()
            .chain(heading.iter().flat_map(|heading| [along(heading, 1.0), along(heading, -1.0)]))
            .collect()
    }

    /// The way that a contact would start to slip if there were no friction.
    fn slip_without_friction(
        &self,
        contact: &Contact<A>,
        set: &Contacts<A>,
        sides: &[(Edge, Side)],
    ) -> Option<Vec3<A>> {
        let now = self.body.constants(&self.errors);
        let smooth = set.iter().map(|contact| {
            let faces_up = dot(&contact.normal(&now), &self.world.down()).approximate() < 0.0;
            Support {
                contact: contact.clone(),
                friction: Friction::None,
                faces_up: Some(faces_up && contact.id != CAP),
                stop: self.hold.stop_on(contact, &now, self.judge),
            }
        });
        let mode =
            Mode::new(self.world, self.controller, smooth.collect(), self.hold.wished, sides)?;
        let phase = self.body.variables(self.world.freedom, &self.errors, ENDLESS);
        let expansion =
            phase.opening(mode.balance(self.world, &phase, self.judge)?.accelerations, 0);
        let slip = contact.slip(&phase, self.world.roller);
        (1..JUDGED_ORDERS).find_map(|order| {
            expansion.extend_to(order);
            Some(slip.each_ref().map(|part| Expr::Constant(part.term(order))))
                .filter(|terms| !self.judge.is_negligible(terms))
        })
    }

    /// The choice of this mode, if its guards all hold.
    fn test(&self, mode: Mode<A>, now: &Phase<A>) -> Option<Choice<A>> {
        let (world, judge) = (self.world, self.judge);
        let phase = self.body.variables(world.freedom, &self.errors, ENDLESS);
        let balance = mode.balance(world, &phase, judge)?;
        let has_row = |role: Role| balance.constraints.rows.iter().any(|row| row.role == role);
        mode.supports
            .iter()
            .all(|support| has_row(Role::Normal(support.contact.id)))
            .then_some(())?;
        let expansion = phase.opening(balance.accelerations.clone(), 0);
        let grow = |order: usize| expansion.extend_to(order);
        let lead = |id: GuardId, value: &Expr<A>, from: usize| {
            leading(value, from, self.expectations.zeros(id), judge, grow)
        };
        let (mut resting, mut starts, mut passed) = (Vec::new(), Vec::new(), Vec::new());
        let admit = |starts: &mut Vec<_>, Guard { id, value }: Guard<A>, from: usize| {
            let first = lead(id, &value, from);
            starts.extend(
                Some((id, first.map(|(order, _)| order))).filter(|(_, order)| *order != Some(0)),
            );
            first.is_none_or(|(_, sign)| sign.is_gt()).then_some(first.is_none())
        };

        for guard in
            mode.force_guards(&balance).into_iter().chain(mode.motion_guards(world, &phase))
        {
            let is_unreached =
                matches!(guard.id, GuardId::Normal(id) if !self.reached.contains(&id));
            (!(admit(&mut starts, guard, 0)? && is_unreached)).then_some(())?;
        }
        for &(edge, side, _) in &mode.sides {
            if side == Side::Exactly || (side == Side::Caught && !has_row(Role::Edge(edge))) {
                lead(GuardId::Edge(edge), &edge.excess(world, &phase), 1).is_none().then_some(())?;
            }
            // A control that is at its target may resist the other forces, but starts no push.
            if let (Edge::Target { axis, .. }, Side::Below | Side::Above) = (edge, side)
                && starts.contains(&(GuardId::Edge(edge), None))
            {
                let excess = &balance.free[axis] * if side == Side::Above { 1.0 } else { -1.0 };
                let first = leading(&excess, 0, 0, judge, grow);
                first.is_none_or(|(_, sign)| sign.is_gt()).then_some(())?;
            }
        }
        // A slip that is under way keeps to its plane, or else swerves. One that is only starting
        // slides for as long as it is too small to swerve.
        for support in &mode.supports {
            if let Some(stray) =
                support.stray(world, &phase).filter(|_| self.is_slipping(&support.contact, now))
            {
                leading(&stray, 1, JUDGED_ORDERS, judge, grow).is_none().then_some(())?;
            }
        }
        // Friction with no slip may resist the other forces, but starts no push.
        for support in &mode.supports {
            if starts.contains(&(GuardId::Slip(support.contact.id), None)) {
                let urge = dot(&support.heading(world, &phase)?, &balance.free[..3]);
                leading(&urge, 0, JUDGED_ORDERS, judge, grow).filter(|(_, sign)| sign.is_gt())?;
            }
        }
        // Where other rows leave friction no say in a slip, they must keep it at zero.
        for Support { contact, friction, .. } in &mode.supports {
            let rows = balance.constraints.rows.iter();
            let tangents = rows.filter(|row| row.role == Role::Tangent(contact.id)).count();
            if matches!(friction, Friction::Grip) && tangents + 1 < world.scenario().dimensions() {
                let stays = |part: &Expr<A>| leading(part, 1, JUDGED_ORDERS, judge, grow).is_none();
                contact.slip(&phase, world.roller).iter().all(stays).then_some(())?;
            }
        }
        for contact in &self.level {
            let is_support = mode.supports.iter().any(|support| support.contact.id == contact.id);
            let bounds = contact
                .region(&phase)
                .enumerate()
                .map(|(index, value)| Guard { id: GuardId::Region(contact.id, index), value });
            if !bounds.into_iter().all(|bound| admit(&mut starts, bound, 0).is_some()) {
                (!is_support).then_some(())?;
                passed.push(contact.id);
                continue;
            }
            let gap = || Guard { id: GuardId::Gap(contact.id), value: contact.gap(&phase) };
            // A box that goes along one face of a ramp passes the corner where the next begins.
            let is_followed = |next: &Arc<Contact<A>>| {
                next.id != contact.id
                    && next.id.surface == contact.id.surface
                    && (next.feature.level().is_none() || contact.feature.level().is_none())
                    && lead(GuardId::Gap(next.id), &next.gap(&phase), 2).is_none()
            };
            let is_entered =
                || lead(GuardId::Gap(contact.id), &gap().value, 2).is_some_and(|it| it.1.is_lt());
            if !is_support
                && world.scenario().extent().is_box()
                && self.level.iter().any(is_followed)
                && is_entered()
            {
                passed.push(contact.id);
                continue;
            }
            if is_support
                || (admit(&mut starts, gap(), contact.departure_order() + 1)?
                    && self.reached.contains(&contact.id))
            {
                resting.push(contact.clone());
            }
        }
        let turns = |support: &Support<A>| {
            let slip = GuardId::Slip(support.contact.id);
            let is_gradual = starts.iter().any(|&(id, order)| id == slip && order > Some(1));
            let stray = support.stray(world, &phase).filter(|_| is_gradual);
            stray.is_some_and(|stray| leading(&stray, 1, JUDGED_ORDERS, judge, grow).is_some())
        };
        let mode = match mode.supports.iter().position(turns) {
            Some(place) => onset::turning(&mode, place, world, self.body, judge)?,
            None => mode,
        };
        Some(Choice { mode, resting, starts, passed })
    }
}
