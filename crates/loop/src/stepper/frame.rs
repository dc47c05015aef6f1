//! A loop's state, and its way through a frame.

use truearc_message::error::Result;
use truearc_model::rule::{Formula, Scheme};
use truearc_model::vector::{difference, dot, length};
use truearc_oracle::Scenario;

use super::buttons::Buttons;
use crate::drag::{RuleDrag, cannot};
use crate::room::Room;
use crate::simulation::Simulation;
use crate::step::{Coast, Dynamics, Mover, Tether};

/// A frame is [`Stepper::press`] and then [`Stepper::advance`]. Between the two, or between
/// frames, a caller may change any open field.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Stepper {
    pub dynamics: Dynamics,
    pub room: Room,
    pub body: Mover,
    /// What the next frame's conditions will read.
    pub grounded: bool,
    pub(super) buttons: Buttons,
    /// The length of the last frame.
    pub(super) last_step: f64,
}

/// A ball in which no solid has any part in a frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Clearing {
    centre: [f64; 3],
    radius: f64,
}

impl Clearing {
    fn holds(&self, position: [f64; 3]) -> bool {
        let offset = difference(position, self.centre);
        dot(offset, offset) < self.radius * self.radius
    }
}

impl Stepper {
    /// At the scenario's start, before any button. The simulation's frames and rate play no part.
    pub fn new(scenario: &Scenario, settings: &Simulation) -> Result<Self> {
        let (start, float) = (scenario.start(), settings.float);
        if scenario.lift() != 0.0
            && matches!(settings.rule.scheme(), Scheme::Formula(Formula::Exact))
        {
            return Err(cannot(settings.rule, "lift"));
        }
        let body = Mover {
            position: float.round(start.position),
            velocity: float.round(start.velocity),
            spin: start.spin.unwrap_or_default(),
            was_clamped: false,
        };
        let dynamics = Dynamics {
            scheme: *settings.rule.scheme(),
            float,
            stores_single_velocity: settings.stores_single_velocity,
            substeps: settings.substeps,
            drag: RuleDrag::new(scenario, settings.rule, settings.damping)?,
            gravity: scenario.table.gravity.values,
            launch_velocity: body.velocity,
            cap: scenario.fall_cap(),
            spring: scenario.spring().map(Tether::from),
            lift: scenario.lift(),
            wind: scenario.wind_vector(),
            angular_drag: scenario.angular_drag(),
            gravity_scale: [1.0; 3],
            thrust: [0.0; 3],
            held: [None; 3],
            steering: Vec::new(),
            is_leaping: false,
        };
        let room = Room::new(scenario, settings.collision, float);
        let grounded = room.supports(&body, dynamics.gravity, 0.0, 0.0);
        Ok(Self { dynamics, room, body, grounded, buttons: Buttons::new(scenario), last_step: 0.0 })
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

    /// [`Stepper::advance`], which looks at the solids only on leaving the `clearing`. The solids and
    /// the body's shape must stay as they were when that was found.
    pub(crate) fn advance_in(&mut self, clearing: &mut Clearing, time: f64, h: f64) {
        if clearing.holds(self.body.position) {
            let body = self.dynamics.step(self.body, time, h);
            if clearing.holds(body.position) {
                (self.body, self.grounded, self.last_step) = (body, false, h);
                return;
            }
        }
        self.advance(time, h);
        let centre = self.body.position;
        let radius = if self.grounded { 0.0 } else { self.room.clearance(centre) };
        // One that the next frame would leave is not worth trying.
        let is_roomy = radius > length(self.body.velocity) * h;
        *clearing = Clearing { centre, radius: if is_roomy { radius } else { 0.0 } };
    }

    /// Steps by `h` among the solids, from `time` on the scenario's clock.
    pub(crate) fn advance(&mut self, time: f64, h: f64) {
        let dynamics = &self.dynamics;
        let advance = |body: Mover, spent: f64, span: f64| dynamics.step(body, time + spent, span);
        self.body = self.room.frame(self.body, time, h, &dynamics.held, advance);
        self.grounded = self.room.supports(&self.body, dynamics.gravity, time + h, h);
        self.last_step = h;
    }
}
