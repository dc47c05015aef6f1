//! A game loop as data, and the one that a scenario and a rule stand for.

use truearc_message::error::Result;
use truearc_model::rule::{Formula, Rate, Scheme};
use truearc_model::scenario::{Axis, Law};
use truearc_model::vector::direction;
use truearc_oracle::Scenario;

use crate::drag::{RuleDrag, cannot};
use crate::integrator::Integrator;
use crate::room::Room;
use crate::simulation::Simulation;
use crate::statement::{Operation, Statement};
use crate::step::Body;
use crate::when::When;

/// What [`Stepper`](crate::Stepper) runs. Nothing here is validated, so any part may be edited to
/// make a loop with a bug.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct GameLoop {
    pub statements: Vec<Statement>,
    pub integrator: Integrator,
    /// The surfaces, and the way of colliding.
    pub room: Room,
    pub start: Body,
    /// How the statements that damp vary with the time since the start.
    pub law: Law,
    /// The air that drag is reckoned against, and that of lift.
    pub drag_wind: [f64; 3],
    pub wind: [f64; 3],
    /// The spring's anchor at time 0, and its velocity.
    pub anchor: [f64; 3],
    pub anchor_velocity: [f64; 3],
    /// The way that `falling` means.
    pub down: [f64; 3],
    /// Rounding decides whether a body at its apex is falling, and whether 2.9999… is cut to 2. A
    /// tiny share here, of either sign, settles such ties as another program's rounding did.
    pub tie: f64,
}

impl Simulation {
    /// The loop that runs this rule on a scenario. The frames and their rate play no part. Every
    /// rule gives a scenario the same statements, but for the damping number.
    #[doc(hidden)]
    pub fn game_loop(&self, scenario: &Scenario) -> Result<GameLoop> {
        let Self { rule, float, stores_single_velocity, substeps, .. } = *self;
        let (scheme, start) = (*rule.scheme(), scenario.start());
        if scenario.lift() != 0.0 && matches!(scheme, Scheme::Formula(Formula::Exact)) {
            return Err(cannot(rule, "lift"));
        }
        let drag = RuleDrag::new(scenario, rule, self.damping)?;
        let mut statements = forces(scenario, &drag, scheme);
        statements.extend(buttons(scenario));
        statements.push(Statement::new(Operation::Move, 1.0));
        let spring = scenario.spring();
        Ok(GameLoop {
            statements,
            integrator: Integrator {
                float,
                stores_single_velocity,
                substeps,
                ..Integrator::new(scheme)
            },
            room: Room::new(scenario, self.collision, float),
            start: Body {
                position: float.round(start.position),
                velocity: float.round(start.velocity),
                spin: start.spin.unwrap_or_default(),
                was_clamped: false,
            },
            law: drag.law,
            drag_wind: drag.wind,
            wind: scenario.wind_vector(),
            anchor: spring.map_or([0.0; 3], |it| it.anchor.values),
            anchor_velocity: spring.and_then(|it| it.velocity).unwrap_or_default().values,
            down: direction(scenario.table.gravity.values).unwrap_or_default(),
            tie: 0.0,
        })
    }
}

/// What acts at every frame. Gravity and damping are there even if they are zero.
fn forces(scenario: &Scenario, drag: &RuleDrag, scheme: Scheme) -> Vec<Statement> {
    let unit = Rate::Direct { value: 1.0, times: 1.0 };
    let is_a_rate = scheme.factor().number_with_limit(unit, 1.0) == 1.0;
    let damp = if is_a_rate { Operation::Damp } else { Operation::EngineDamping };
    let mut statements = vec![
        Statement::per_axis(Operation::Gravity, scenario.table.gravity.values),
        Statement::per_axis(damp, drag.damping),
    ];
    if drag.law == Law::Brake {
        statements.push(Statement::per_axis(Operation::Brake, drag.deceleration));
    }
    let scalars = [
        Statement::new(Operation::QuadraticDrag, drag.coefficient),
        Statement::new(Operation::Lift, scenario.lift()),
        Statement::new(Operation::DampSpin, scenario.angular_drag()),
    ];
    statements.extend(scalars.into_iter().filter(|it| it.constant[0] != 0.0));
    if let Some(spring) = scenario.spring() {
        statements.extend([
            Statement::per_axis(Operation::Spring, Axis::ALL.map(|axis| spring.stiffness(axis))),
            Statement::per_axis(Operation::DampSpring, Axis::ALL.map(|axis| spring.damping(axis))),
        ]);
    }
    statements.extend(
        (scenario.fall_cap())
            .map(|cap| Statement::new(Operation::LimitFall, cap.speed * cap.down).on(cap.axis)),
    );
    statements
}

fn buttons(scenario: &Scenario) -> Vec<Statement> {
    let mut statements = Vec::new();
    for (press, input) in scenario.inputs().iter().enumerate() {
        let set = if input.until.is_some() { Operation::Hold } else { Operation::SetVelocity };
        let parts = [
            (set, input.velocity),
            (Operation::ScaleVelocity, input.scale),
            (Operation::Impulse, input.impulse),
            (Operation::Accelerate, input.acceleration),
        ];
        for (operation, values) in parts {
            let of = |(axis, value)| Statement::new(operation, value).on(axis);
            statements.extend(values.entries().map(|it| of(it).when(When::pressed(press, input))));
        }
    }
    for control in scenario.controls() {
        let scale = control.gravity_scale.map(|it| Statement::new(Operation::ScaleGravity, it));
        let steering = control.toward.entries().map(|(axis, target)| match control.rate {
            Some(rate) => Statement::new(Operation::LerpVelocity { target }, rate).on(axis),
            None => {
                let acceleration = control.acceleration.unwrap_or(0.0);
                Statement::new(Operation::MoveToward { target }, acceleration).on(axis)
            }
        });
        statements.extend(scale.into_iter().chain(steering).map(|it| it.when(control.into())));
    }
    statements
}
