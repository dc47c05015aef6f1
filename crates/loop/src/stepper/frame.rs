//! A loop's state, and its way through a frame.

use std::array::from_fn;

use truearc_message::error::Result;
use truearc_model::vector::{add_scaled, difference, dot, length};
use truearc_oracle::Scenario;
use truearc_oracle::interrupt::poll_seldom;

use super::agenda::Agenda;
use super::fold::Context;
use crate::game_loop::GameLoop;
use crate::room::Room;
use crate::simulation::Simulation;
use crate::statement::{Forces, Operation};
use crate::step::{Body, Coast, Dynamics};

/// The interpreter of a [`GameLoop`]. A frame is [`Stepper::press`] and then [`Stepper::advance`].
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Stepper {
    /// The statements in force. They are folded again only when something that they read changes.
    pub dynamics: Dynamics,
    pub room: Room,
    pub body: Body,
    /// What the next frame's conditions will read.
    pub grounded: bool,
    pub(super) agenda: Agenda,
    pub(super) context: Context,
    /// The share of this frame's gravity that the buttons have left, on each axis.
    pub(super) gravity_weights: [f64; 3],
    /// The length of frame that `dynamics` is for, if that matters.
    pub(super) folded_for: Option<f64>,
    /// The forces that are never cleared, and their sum so far.
    pub(super) uncleared: Option<(Forces, [f64; 3])>,
    /// The length of the last frame.
    pub(super) last_step: f64,
}

impl From<GameLoop> for Stepper {
    /// At the loop's start, before any button.
    fn from(game: GameLoop) -> Self {
        let context = Context::of(&game);
        let GameLoop { statements, integrator, room, start: body, wind, .. } = game;
        let folded_for = statements.iter().any(|it| context.depends_on_frame(it)).then_some(1.0);
        let uncleared = statements.iter().find_map(|it| match it.operation {
            Operation::KeepForce(forces) => Some((forces, [0.0; 3])),
            _ => None,
        });
        let (agenda, gravity_weights) = (Agenda::new(statements), [1.0; 3]);
        let mut dynamics = Dynamics::empty(integrator, body.velocity, wind);
        context.fold(&mut dynamics, agenda.in_force(), gravity_weights, 1.0);
        Self {
            grounded: room.supports(&body, dynamics.gravity, 0.0, 0.0),
            dynamics,
            room,
            body,
            agenda,
            context,
            gravity_weights,
            folded_for,
            uncleared,
            last_step: 0.0,
        }
    }
}

/// A ball in which no solid has any part in a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SafeRegion {
    centre: [f64; 3],
    radius: f64,
}

impl SafeRegion {
    fn holds(&self, position: [f64; 3]) -> bool {
        let offset = difference(position, self.centre);
        dot(offset, offset) < self.radius * self.radius
    }
}

impl Stepper {
    /// For [`Simulation::game_loop`].
    pub fn new(scenario: &Scenario, settings: &Simulation) -> Result<Self> {
        settings.game_loop(scenario).map(Self::from)
    }

    /// Takes even frames after number `frame`, for as long as they meet no solid and no button. That
    /// is many times quicker, and gives the same bits. Returns how many of `positions` it has filled.
    pub(crate) fn coast(&mut self, frame: u64, hz: f64, positions: &mut [[f64; 3]]) -> usize {
        if self.grounded || !self.dynamics.is_bare() {
            return 0;
        }
        let idle_frames = ((self.idle_until() * hz) as u64).saturating_sub(frame + 1);
        let (most, clearance) =
            (idle_frames.min(positions.len() as u64), self.room.clearance(self.body.position));
        if most == 0 || clearance * hz <= length(self.body.velocity) {
            return 0;
        }
        let positions = &mut positions[..most as usize];
        let taken = self.dynamics.coast(&mut self.body, Coast { frame, hz, clearance, positions });
        if taken > 0 {
            self.last_step = 1.0 / hz;
        }
        taken
    }

    /// [`Stepper::advance`], which looks at the solids only on leaving the `region`. The solids and
    /// the body's shape must stay as they were when that was found.
    pub(crate) fn advance_in(&mut self, region: &mut SafeRegion, time: f64, h: f64) {
        if region.holds(self.body.position) {
            let body = self.dynamics.step(self.body, time, h);
            if region.holds(body.position) {
                (self.body, self.grounded, self.last_step) = (body, false, h);
                return;
            }
        }
        self.advance(time, h);
        let centre = self.body.position;
        let radius = if self.grounded { 0.0 } else { self.room.clearance(centre) };
        // One that the next frame would leave is not worth trying.
        let is_roomy = radius > length(self.body.velocity) * h;
        *region = SafeRegion { centre, radius: if is_roomy { radius } else { 0.0 } };
    }

    /// Steps by `h` among the solids, from `time` on the scenario's clock.
    pub fn advance(&mut self, time: f64, h: f64) {
        poll_seldom();
        self.keep_forces(time, h);
        let dynamics = &self.dynamics;
        let advance = |body: Body, spent: f64, span: f64| dynamics.step(body, time + spent, span);
        self.body = self.room.frame(self.body, time, h, &dynamics.held, advance);
        self.grounded = self.room.supports(&self.body, dynamics.gravity, time + h, h);
        self.last_step = h;
    }

    /// Adds the forces of earlier frames to this one's, if the loop does not clear them.
    fn keep_forces(&mut self, time: f64, h: f64) {
        let Some((forces, sum)) = &mut self.uncleared else { return };
        let Dynamics { thrust, gravity, gravity_scale, .. } = self.dynamics;
        let own = match forces {
            Forces::Thrust => thrust,
            Forces::Applied => from_fn(|axis| thrust[axis] + gravity[axis] * gravity_scale[axis]),
            Forces::All => {
                let end = self.dynamics.step(self.body, time, h);
                difference(end.velocity, self.body.velocity).map(|gain| gain / h)
            }
        };
        self.dynamics.thrust = add_scaled(thrust, 1.0, *sum);
        (*sum, self.agenda.has_changed) = (add_scaled(*sum, 1.0, own), true);
    }
}
