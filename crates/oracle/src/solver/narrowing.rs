//! Going back to a double-double, once a higher precision is past what needed it.

use std::array::from_fn;
use std::sync::Arc;

use truearc_math::expression::Gradient;
use truearc_math::kernels::Kernels;
use truearc_math::margins::LEAST_ERROR;
use truearc_math::num::ball::Ball;
use truearc_math::num::dd::Dd;
use truearc_math::num::real::{Arithmetic, Real};

use super::context::Solver;
use super::mode::{Friction, Mode, Support, Swing};
use super::rally::Rally;
use super::stances::Stances;
use super::state::Estimate;
use super::world::{Contact, World};
use crate::law::Body;
use crate::margins::FAINT_BITS;

/// The nearest double-double, for a number whose error is in last places times 2^`growth`.
pub(crate) fn narrowed<A: Kernels>(value: &Real<A>, error: f64, growth: i32) -> Ball<Dd> {
    let hi = value.rounded();
    let lo = (value - hi).rounded();
    let is_exact = error == 0.0 && (value - hi - lo).is_zero();
    let inherited = libm::scalbn(error, growth + Dd::precision() - A::precision());
    let radius = if is_exact { 0.0 } else { (inherited + hi.abs()).max(LEAST_ERROR) };
    Ball { value: Real::of(hi) + lo, radius }
}

/// Whether a double-double has the range for a number.
pub(crate) fn is_narrow<A: Kernels>(value: &Real<A>) -> bool {
    value.is_zero() || value.bits().abs() < -FAINT_BITS
}

impl<A: Kernels> Solver<A> {
    /// The same solver between two pieces, with no record of events. `None` if a number is out of range.
    pub(crate) fn narrowed(&self) -> Option<Solver<Dd>> {
        let (world, uncertainty) = (World::new(&self.world.problem), &self.estimate.uncertainty);
        let (known, mut body) = (uncertainty.errors(), Body::of(&world.scenario().start()));
        let mut errors: Gradient = from_fn(|_| 0.0);
        for (index, error) in errors.iter_mut().enumerate() {
            let value = self.estimate.body.get(index);
            is_narrow(value).then_some(())?;
            Ball { value: *body.get_mut(index), radius: *error } =
                narrowed(value, known[index], uncertainty.growth);
        }
        let mut estimate =
            Estimate { exact: self.estimate.exact, ..Estimate::new(body, world.freedom) };
        estimate.uncertainty.sizes = uncertainty.sizes;
        estimate.uncertainty.add_each(&errors);

        let contact = |known: &Arc<Contact<A>>| world.contact(known.id, &Vec::new());
        let ball = |it: &Ball<A>| narrowed(&it.value, it.radius, uncertainty.growth);
        let support = |known: &Support<A>| {
            let friction = match &known.friction {
                Friction::None => Friction::None,
                Friction::Grip => Friction::Grip,
                Friction::Slide(binormal) => Friction::Slide(binormal.each_ref().map(ball)),
                Friction::Swerve => Friction::Swerve,
                Friction::Skim => Friction::Skim,
                Friction::Throat(other) => Friction::Throat(contact(other)?),
                // Its series was made for this precision, and is soon over.
                Friction::Onset(_) => return None,
            };
            let Support { faces_up, stop, .. } = *known;
            Some(Support { contact: contact(&known.contact)?, friction, faces_up, stop })
        };
        let supports = self.mode.supports.iter().map(support).collect::<Option<_>>()?;
        let (held, sides) = (self.mode.hold.wished, &self.mode.given_sides);
        let controller = self.controller.converted(ball);
        let mut mode = Mode::new(&world, &controller, supports, held, sides)?;
        mode.swing = match &self.mode.swing {
            Swing::Unknown => Swing::Unknown,
            Swing::Straight => Swing::Straight,
            Swing::Lossless { axis, height } => {
                Swing::Lossless { axis: *axis, height: ball(height) }
            }
        };
        let Rally { ref sides, length, is_faint } = self.rally;
        let sides = sides.each_ref().map(|side| side.as_ref().and_then(contact));
        Some(Solver {
            mode,
            rally: Rally { sides, length, is_faint },
            is_at_standstill: self.is_at_standstill,
            resting: self.resting.iter().map(contact).collect::<Option<_>>()?,
            world: Arc::new(world),
            estimate,
            controller,
            broken: self.broken.clone(),
            is_fresh: self.is_fresh,
            starts: self.starts.clone(),
            inert: self.inert.clone(),
            panel_exponent: self.panel_exponent,
            taped: None,
            aim: self.aim,
            events: self.events.as_ref().map(|_| Vec::new()),
            stances: self.stances.as_ref().map(|Stances { changes, lost }| {
                let plain = |(time, stance): &(_, _)| (narrowed::<A>(time, 0.0, 0).value, *stance);
                Stances { changes: changes.iter().map(plain).collect(), lost: lost.clone() }
            }),
            is_rising: self.is_rising,
            changes: self.changes,
            steps: self.steps,
            pace: self.pace,
        })
    }
}
