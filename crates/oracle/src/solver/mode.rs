//! A mode: what the body rests on, how it grips, and which side of each edge it is on. A mode gives
//! the forces on the body, and the guards under which it lasts.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::vector::{
    self, Vec3, add_scaled, constants, cross, difference, dot, normalized, only_axis,
};
use truearc_math::expression::{Expr, VARIABLES};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_model::scenario::{Law, Stance};

use super::constraint::{
    Constraint, Constraints, Role, Vec6, is_spanned, place, slip_gradient, yielded,
};
use super::controller::{Controller, Edge, Side, fall_speed};
use super::guard::{Guard, GuardId};
use super::hold::{Hold, Stop};
use super::world::{CAP, Contact, ContactId, World};
use crate::judge::Judge;
use crate::law::{Body, Flight, Forces, Load, Phase};

#[derive(Clone, Debug)]
pub(super) enum Friction<A> {
    None,
    Grip,
    /// The slip stays in one plane, along `binormal × normal`.
    Slide([Ball<A>; 3]),
    /// The slip turns, and friction turns with it.
    Swerve,
    /// The slip sets in gradually, and turns as it does.
    Onset(Arc<Heading<A>>),
    /// The surface has no friction, and pulls as well as pushes, until the body stops nearing this
    /// other side of a gap.
    Throat(Arc<Contact<A>>),
    /// Grounded, the body would lift off, and airborne it would land. It stays on the surface under
    /// a mixture of the two loads, and the surface does not push.
    Skim,
}

/// The way of a slip: along the surface, and as near as that allows to `first + lean × binormal`.
#[derive(Debug)]
pub(super) struct Heading<A> {
    pub(super) first: [Ball<A>; 3],
    pub(super) binormal: [Ball<A>; 3],
    /// The lean's terms, from the first power of the time since `start` over 2^`exponent`.
    pub(super) lean: Vec<Ball<A>>,
    pub(super) start: Ball<A>,
    pub(super) exponent: i32,
    /// The value of that variable up to which they hold.
    pub(super) reach: f64,
}

/// What the start of a motion says about where it turns back.
#[derive(Clone, Debug)]
pub(super) enum Swing<A> {
    Unknown,
    /// It began at rest, and keeps to a line.
    Straight,
    /// It loses no energy, and turns back at the height that it began at.
    Lossless {
        axis: usize,
        height: Ball<A>,
    },
}

/// A contact that holds the body.
#[derive(Clone, Debug)]
pub(super) struct Support<A> {
    pub(super) contact: Arc<Contact<A>>,
    pub(super) friction: Friction<A>,
    /// Whether its normal points against gravity; `None` where that does not matter.
    pub(super) faces_up: Option<bool>,
    /// How it stops a held velocity, if it does.
    pub(super) stop: Option<Stop>,
}

#[derive(Clone, Debug)]
pub(super) struct Mode<A> {
    pub(super) supports: Vec<Support<A>>,
    pub(super) hold: Hold<A>,
    /// The edges at which something changes, each with the strength of its pull under each load.
    pub(super) sides: Vec<(Edge, Side, [Ball<A>; 2])>,
    pub(super) swing: Swing<A>,
    /// The side of every edge, felt or not.
    pub(super) given_sides: Vec<(Edge, Side)>,
    pub(super) load: Load<A>,
    /// What is mixed in to keep the body on a threshold, or skimming.
    other_load: Option<Load<A>>,
}

pub(super) struct Balance<A> {
    pub(super) accelerations: Vec6<A>,
    pub(super) constraints: Constraints<A>,
    multipliers: Vec<Expr<A>>,
    /// The accelerations before any constraint acts.
    pub(super) free: Vec6<A>,
}

impl<A: Kernels> Mode<A> {
    /// `None` if it would mix more than two loads.
    pub(super) fn new(
        world: &World<A>,
        controller: &Controller<A>,
        supports: Vec<Support<A>>,
        held: [Option<f64>; 3],
        sides: &[(Edge, Side)],
    ) -> Option<Self> {
        let skims =
            supports.iter().filter(|support| matches!(support.friction, Friction::Skim)).count();
        let is_grounded = supports.iter().any(|support| support.faces_up == Some(true));
        let is_felt = |edge: Edge| !matches!(edge, Edge::Threshold(_)) || !is_grounded || skims > 0;
        let caught = sides.iter().filter(|&&(edge, side)| {
            matches!(edge, Edge::Threshold(_)) && is_felt(edge) && side == Side::Caught
        });
        let mixed = skims + caught.count();
        let stances = [
            Stance { is_grounded, fall_speed: fall_speed(sides, Side::Below) },
            Stance {
                is_grounded: is_grounded && skims == 0,
                fall_speed: fall_speed(sides, Side::Above),
            },
        ];
        let felt = sides.iter().filter(|(edge, _)| is_felt(*edge)).filter_map(|&(edge, side)| {
            let strengths: [Ball<A>; 2] =
                stances.map(|stance| controller.strength(world.scenario(), edge, stance));
            let acts = matches!(edge, Edge::Threshold(_))
                || strengths.iter().any(|it| !it.is_exactly(0.0));
            acts.then_some((edge, side, strengths))
        });
        let stops = supports.iter().filter_map(|it| Some((it.contact.clone(), it.stop?)));
        let hold = Hold { wished: held, stops: stops.collect() };
        (mixed <= 1).then(|| Self {
            sides: felt.collect(),
            swing: Swing::Unknown,
            given_sides: sides.to_vec(),
            load: controller.load(world, stances[0], sides),
            other_load: (mixed == 1).then(|| controller.load(world, stances[1], sides)),
            supports,
            hold,
        })
    }

    pub(super) fn has_rows(&self) -> bool {
        !self.supports.is_empty() || !self.hold.is_idle() || self.caught().next().is_some()
    }

    /// The load, unless a held velocity or an edge has a say in the motion.
    pub(super) fn steady_load(&self) -> Option<&Load<A>> {
        (self.hold.is_idle() && self.other_load.is_none() && self.caught().next().is_none())
            .then_some(&self.load)
    }

    /// Whether any force that a constraint takes has a limit. A swing that never rises above the
    /// centre of its hollow always presses on it.
    pub(super) fn has_force_guards(&self) -> bool {
        let (Swing::Lossless { axis, height }, [only]) = (&self.swing, &self.supports[..]) else {
            return true;
        };
        !only.contact.feature.hollow_center().is_some_and(|center| {
            let drop = (&height.value - center[*axis]) * &self.load.force[*axis].value;
            height.radius == 0.0 && drop >= 0.0
        })
    }

    /// Whether some slip is the airspeed itself, so that one guard serves for the zeros of both.
    pub(super) fn slips_at_airspeed(&self, world: &World<A>) -> bool {
        world.roller.is_none()
            && self.supports.iter().any(|it| {
                matches!(it.friction, Friction::Slide(_) | Friction::Swerve)
                    && it.contact.surface.velocity == world.medium.wind
            })
    }

    /// Whether the slips on two planes are in a fixed ratio, as when a ball spins in a corner.
    pub(super) fn slip_together(
        &self,
        pair: [ContactId; 2],
        world: &World<A>,
        now: &Phase<A>,
    ) -> bool {
        let gradient = |id: ContactId| {
            let support = self.supports.iter().find(|it| it.contact.id == id)?;
            Some(slip_gradient(
                &support.contact.normal(now),
                support.heading(world, now)?,
                world.roller,
            ))
        };
        let [Some(first), Some(second)] = pair.map(gradient) else { return false };
        let contacts = || self.supports.iter().map(|it| &it.contact);
        let normals: Vec<_> = contacts().map(|it| Constraint::normal(it, now).gradient).collect();
        let frame = self.supports[0].contact.surface.velocity;
        contacts().all(|it| it.feature.is_flat() && it.surface.velocity == frame)
            && is_spanned(&second, normals.iter().chain([&first]))
    }

    /// How many surfaces, held axes and edges constrain the body.
    pub(super) fn sources_of_rows(&self) -> usize {
        self.supports.len() + self.hold.wished.iter().flatten().count() + self.caught().count()
    }

    fn caught(&self) -> impl Iterator<Item = Edge> {
        self.sides.iter().filter(|(_, side, _)| *side == Side::Caught).map(|(edge, ..)| *edge)
    }

    pub(super) fn free_accelerations(&self, world: &World<A>, phase: &Phase<A>) -> Vec6<A> {
        world.medium.accelerations(phase, &self.load)
    }

    /// The greatest rate at which the load damps any axis.
    pub(super) fn damping(&self) -> f64 {
        let loads = [&self.load].into_iter().chain(&self.other_load);
        loads.flat_map(|load| &load.rate).map(|rate| rate.value.size()).fold(0.0, f64::max)
    }

    /// Whether a control keeps an axis at its target, where a surface square to it would do so too.
    fn is_kept_twice(&self, axis: usize) -> bool {
        let is_square = |it: &Support<A>| it.contact.feature.level().is_some_and(|it| it.0 == axis);
        self.caught().any(|edge| matches!(edge, Edge::Target { axis: own, .. } if own == axis))
            && self.supports.iter().any(is_square)
    }

    /// The accelerations that reach the surfaces. In a game's loop, buttons and controls act first.
    fn unabsorbed(&self, free: &Vec6<A>) -> Vec6<A> {
        from_fn(|index| {
            let is_absorbed =
                index < 3 && (self.hold.wished[index].is_some() || self.is_kept_twice(index));
            if is_absorbed { Expr::of(0.0) } else { free[index].clone() }
        })
    }

    /// `mixture` is what the other load would add to the acceleration.
    pub(super) fn constraints(
        &self,
        world: &World<A>,
        phase: &Phase<A>,
        mixture: Option<&Vec6<A>>,
        judge: &Judge,
    ) -> Constraints<A> {
        let normals = self.supports.iter().map(|support| {
            let mut row = match support.stop {
                Some(stop) => self.hold.stop_row(&support.contact, stop, phase),
                None => Constraint::normal(&support.contact, phase),
            };
            if let (Friction::Skim, Some(mixture)) = (&support.friction, mixture) {
                row.response = mixture.clone();
            } else if let Some(heading) = support.heading(world, phase) {
                let rubbing = yielded(
                    &slip_gradient(&support.contact.normal(phase), heading, world.roller),
                    world.roller,
                );
                row.response = add_scaled(
                    &row.response,
                    &Expr::of(-support.contact.surface.friction),
                    &rubbing,
                );
            }
            row
        });
        let gripping =
            self.supports.iter().filter(|support| matches!(support.friction, Friction::Grip));
        let edges = self.caught().map(|edge| match edge {
            Edge::Target { axis, velocity } => {
                Constraint::speed(Role::Edge(edge), vector::unit(axis), Expr::of(velocity))
            }
            Edge::Threshold(speed) => {
                let mut row = Constraint::speed(Role::Edge(edge), world.down(), Expr::of(speed));
                row.response = mixture.unwrap_or(&row.response).clone();
                row
            }
        });
        let tangents =
            gripping.flat_map(|support| Constraint::tangents(&support.contact, phase, world));
        Constraints::of(
            normals.chain(self.hold.wish_rows(phase)).chain(tangents).chain(edges),
            world,
            judge,
        )
    }

    /// `None` if no forces keep the constraints.
    pub(super) fn balance(
        &self,
        world: &World<A>,
        phase: &Phase<A>,
        judge: &Judge,
    ) -> Option<Balance<A>> {
        let free = self.free_accelerations(world, phase);
        let mixture = self.other_load.as_ref().map(|load| {
            self.unabsorbed(&difference(&world.medium.accelerations(phase, load), &free))
        });
        let constraints = self.constraints(world, phase, mixture.as_ref(), judge);
        let (accelerations, multipliers) = constraints.resolve(&self.unabsorbed(&free), judge)?;
        Some(Balance { accelerations, constraints, multipliers, free })
    }

    /// Takes away the drift that rounding leaves across the constraints.
    pub(super) fn confine(&self, world: &World<A>, phase: &Phase<A>, judge: &Judge) -> Phase<A> {
        let contacts: Vec<&Contact<A>> =
            self.supports.iter().map(|it| &*it.contact).filter(|it| it.id != CAP).collect();
        let placed = place(phase, &contacts, judge);
        let rates = self.constraints(world, &placed, None, judge).project(&placed.rates(), judge);
        rates.map_or(placed.clone(), |rates| placed.with_rates(rates))
    }

    /// The guards on the forces that the constraints take.
    pub(super) fn force_guards(&self, balance: &Balance<A>) -> Vec<Guard<A>> {
        let forces = || balance.constraints.rows.iter().zip(&balance.multipliers);
        let force = |role: Role| forces().find(|(row, _)| row.role == role).map(|(_, force)| force);
        let (mut guards, mut share) = (Vec::new(), Expr::of(0.0));
        let mut guard = |id: GuardId, value: Expr<A>| guards.push(Guard { id, value });
        // A stop is pressed on however hard it must be, so only its friction needs a force.
        let bears = |it: &&Support<A>| match it.friction {
            Friction::None => it.stop.is_none() && self.has_force_guards(),
            Friction::Throat(_) => false,
            _ => true,
        };
        for Support { contact, friction, .. } in self.supports.iter().filter(bears) {
            let Some(normal) = force(Role::Normal(contact.id)) else { continue };
            guard(GuardId::Normal(contact.id), normal.clone());
            if let Friction::Skim = friction {
                guard(GuardId::Skim(contact.id), -normal + 1.0);
                share = normal.clone();
            }
            let rubbing: Vec<_> =
                forces().filter(|(row, _)| row.role == Role::Tangent(contact.id)).collect();
            let most = || normal * contact.surface.friction;
            match rubbing[..] {
                [] => {}
                [(row, force)] => {
                    let force = force * Expr::norm(&row.gradient[..3]);
                    guard(GuardId::Grip(contact.id, true), most() - &force);
                    guard(GuardId::Grip(contact.id, false), most() + force);
                }
                _ => {
                    let squared = |(row, force): &(&Constraint<A>, &Expr<A>)| {
                        dot(&row.gradient[..3], &row.gradient[..3]) * *force * *force
                    };
                    guard(
                        GuardId::Grip(contact.id, true),
                        rubbing.iter().fold(most() * most(), |spare, it| spare - squared(it)),
                    );
                }
            }
        }
        for edge in self.caught().filter(|edge| matches!(edge, Edge::Threshold(_))) {
            let Some(mixed) = force(Role::Edge(edge)) else { continue };
            guard(GuardId::Catch(edge, false), mixed.clone());
            guard(GuardId::Catch(edge, true), -mixed + 1.0);
            share = mixed.clone();
        }
        for (edge, side, [own, other]) in &self.sides {
            let &Edge::Target { axis, .. } = edge else { continue };
            let is_first = *side == Side::Caught
                && self.hold.wished[axis].is_none()
                && self.is_kept_twice(axis);
            let absorbed = is_first.then(|| -&balance.free[axis]);
            let Some(pull) = absorbed.as_ref().or(force(Role::Edge(*edge))) else { continue };
            let strength = Expr::from(own) + &share * (Expr::from(other) - Expr::from(own));
            guard(GuardId::Catch(*edge, false), &strength - pull);
            guard(GuardId::Catch(*edge, true), strength + pull);
        }
        guards
    }

    /// The guards on the motion itself, but for those of features that the body is not on.
    pub(super) fn motion_guards(&self, world: &World<A>, phase: &Phase<A>) -> Vec<Guard<A>> {
        let mut guards = Vec::new();
        for &(edge, side, _) in
            self.sides.iter().filter(|(_, side, _)| matches!(side, Side::Below | Side::Above))
        {
            let sign = if side == Side::Above { 1.0 } else { -1.0 };
            guards.push(Guard { id: GuardId::Edge(edge), value: edge.excess(world, phase) * sign });
        }
        let weights = self.hold.weights(phase).into_iter().flatten();
        for ((contact, _), value) in self.hold.stops.iter().zip(weights) {
            guards.push(Guard { id: GuardId::Press(contact.id), value });
        }
        for support in &self.supports {
            let contact = &support.contact;
            match &support.friction {
                Friction::Onset(heading) => {
                    let value = -heading.elapsed(phase) + heading.reach;
                    guards.push(Guard { id: GuardId::Onset(contact.id), value });
                }
                Friction::Throat(other) => {
                    let value = -other.departure(phase);
                    guards.push(Guard { id: GuardId::Throat(contact.id), value });
                }
                _ => {}
            }
            if let (Friction::Slide(_) | Friction::Onset(_), Some(heading)) =
                (&support.friction, support.heading(world, phase))
            {
                guards.push(Guard {
                    id: GuardId::Slip(contact.id),
                    value: dot(&heading, &contact.slip(phase, world.roller)),
                });
            }
            if let Some(faces_up) = support.faces_up.filter(|_| !contact.feature.is_flat()) {
                let value =
                    dot(&contact.normal(phase), &world.down()) * if faces_up { -1.0 } else { 1.0 };
                guards.push(Guard { id: GuardId::Upright(contact.id), value });
            }
        }
        guards
    }

    /// The flight by a fast path, and whether the constraints' forces stay as they are all through
    /// it. `None` if it needs the general law.
    pub(super) fn fast_flight(
        &self,
        world: &World<A>,
        body: &Body<A>,
        judge: &Judge,
    ) -> Option<(Flight<A>, bool)> {
        let medium = &world.medium;
        (medium.has_fast_path(&self.load) && self.other_load.is_none()).then_some(())?;
        let (forces, torque, is_steady) = match self.has_rows() {
            true => self.constrained_forces(world, body, judge)?,
            false => (medium.unconstrained(&self.load), Some(vector::of([0.0; 3])), true),
        };
        let mut flight = medium.flight(body, &forces);
        if world.scenario().start().spin.is_some() {
            let applied = torque.clone().unwrap_or_else(|| vector::of([0.0; 3]));
            flight.spin = Some(Box::new(medium.spin(body, &applied, torque.is_none())));
            (0..3).for_each(|axis| flight.force_errors[3 + axis] = applied[axis].ball().radius);
        }
        Some((flight, is_steady))
    }

    // The velocity is a part V that the rows fix, plus a free part. If the drag is the same along
    // every direction that a row mixes, the drag on the free part stays free, and only the rest of
    // the load, f - rate V, is resolved. The torque is `None` if the spin cannot change.
    fn constrained_forces(
        &self,
        world: &World<A>,
        body: &Body<A>,
        judge: &Judge,
    ) -> Option<(Forces<A>, Option<Vec3<A>>, bool)> {
        let (medium, load, phase) = (&world.medium, &self.load, body.constants(&[0.0; VARIABLES]));
        let constraints = self.constraints(world, &phase, None, judge);
        let (rows, fixed) =
            (&constraints.rows, from_fn::<bool, 3, _>(|axis| constraints.fixed[axis]));
        let (is_pinned, is_spin_fixed) = (fixed == [true; 3], constraints.fixed[3..] == [true; 3]);
        let involves = |row: &Constraint<A>, axis: usize| !row.gradient[axis].is_always(0.0);
        let involved = || (0..3).filter(|&axis| rows.iter().any(|row| involves(row, axis)));
        let padded = |vector: Vec3<A>| {
            from_fn(|index| vector.get(index).cloned().unwrap_or_else(|| Expr::of(0.0)))
        };
        let base = constraints.project(&padded(vector::of([0.0; 3])), judge)?;
        let wind = match medium.is_linear() || medium.wind == [0.0; 3] {
            true => base.clone(),
            false => constraints.project(&padded(vector::of(medium.wind)), judge)?,
        };

        let has_steady_drag = medium.is_linear()
            || (world.scenario().law() != Law::Launch
                && involved().all(|axis| (&wind[axis] - medium.wind[axis]).is_always(0.0)));
        let has_steady_spring = involved().all(|axis| {
            medium.stiffness[axis] == 0.0
                || (fixed[axis] && base[axis].is_always(medium.anchor_velocity[axis]))
        });
        let is_steady = has_steady_drag && has_steady_spring;
        let is_separable = |row: &Constraint<A>| match row.involves_spin() && !is_spin_fixed {
            true => {
                let is_undamped =
                    |axis: usize| load.rate[axis].is_exactly(0.0) && medium.stiffness[axis] == 0.0;
                medium.is_linear() && medium.angular_drag == 0.0 && (0..3).all(is_undamped)
            }
            false => {
                let axes = || (0..3).filter(|&axis| involves(row, axis));
                is_pinned
                    || only_axis(&row.gradient).is_some()
                    || axes().all(|a| axes().all(|b| medium.is_isotropic(load, [a, b])))
            }
        };
        let suits = |support: &Support<A>| match support.friction {
            Friction::Swerve | Friction::Onset(_) => false,
            Friction::Slide(_) if !is_steady => false,
            _ => is_pinned || support.contact.feature.is_flat(),
        };
        (rows.iter().all(is_separable) && self.supports.iter().all(suits)).then_some(())?;

        let drag = |axis: usize| Expr::from(&load.rate[axis]) * &base[axis];
        let steady = padded(from_fn(|axis| {
            let stretch = &phase.position[axis] - &phase.time * medium.anchor_velocity[axis];
            Expr::from(&load.force[axis])
                - drag(axis)
                - stretch * if fixed[axis] { medium.stiffness[axis] } else { 0.0 }
        }));
        let (resolved, _) = constraints.resolve(&self.unabsorbed(&steady), judge)?;
        let force =
            from_fn(|axis| if fixed[axis] { Expr::of(0.0) } else { &resolved[axis] + drag(axis) });
        let wind =
            from_fn(
                |axis| if fixed[axis] { phase.velocity[axis].clone() } else { wind[axis].clone() },
            );
        let torque = (!is_spin_fixed).then(|| from_fn(|axis| resolved[3 + axis].clone()));
        Some((Forces::new(&force, &load.rate, &wind, fixed), torque, is_steady))
    }
}

impl<A: Kernels> Heading<A> {
    fn elapsed(&self, phase: &Phase<A>) -> Expr<A> {
        (&phase.time - Expr::from(&self.start)) * libm::scalbn(1.0, -self.exponent)
    }

    fn at(&self, phase: &Phase<A>, normal: &Vec3<A>) -> Vec3<A> {
        let elapsed = self.elapsed(phase);
        let lean = self
            .lean
            .iter()
            .rev()
            .fold(Expr::of(0.0), |tail, it| (tail + Expr::from(it)) * &elapsed);
        let way = add_scaled(&constants(&self.first), &lean, &constants(&self.binormal));
        normalized(&vector::across(&way, normal))
    }
}

impl<A: Kernels> Support<A> {
    /// The unit vector along the slip, if there is one.
    pub(super) fn heading(&self, world: &World<A>, phase: &Phase<A>) -> Option<Vec3<A>> {
        match &self.friction {
            Friction::Slide(binormal) => {
                Some(cross(&constants(binormal), &self.contact.normal(phase)))
            }
            Friction::Swerve => Some(normalized(&self.contact.slip(phase, world.roller))),
            Friction::Onset(heading) => Some(heading.at(phase, &self.contact.normal(phase))),
            _ => None,
        }
    }

    /// For a slide in 3D, the part of the slip that leaves its plane.
    pub(super) fn stray(&self, world: &World<A>, phase: &Phase<A>) -> Option<Expr<A>> {
        let Friction::Slide(binormal) = &self.friction else { return None };
        (world.scenario().dimensions() == 3)
            .then(|| dot(&constants(binormal), &self.contact.slip(phase, world.roller)))
    }
}
