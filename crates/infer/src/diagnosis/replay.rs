//! Plays a loop on the simulator's stepper, with its numbers changed between frames.

use std::array::from_fn;
use std::cell::Cell;

use truearc_loop::{Collision, Mover, RuleDrag, Simulation, Stepper, Tether};
use truearc_model::rule::{Factor, Float};
use truearc_model::scenario::{Axis, FallCap, Law};
use truearc_model::vector::{add_scaled, difference, direction, dot, length, only_axis};
use truearc_oracle::Scenario;

use super::flight::{Flight, promptness};
use super::game::{Game, Impact, TIE};
use super::knob::{Fault, Kept, Knob, Part, holds};
use super::style::{Habits, Response, Stepping};

pub struct Player<'a> {
    game: &'a Game,
    pub stepper: Stepper,
    /// The usual length of a frame.
    frame: f64,
    /// What the knobs are multiples of.
    drag: RuleDrag,
    spring: Option<Tether>,
    /// The share of a change of velocity that the same frame's move already has.
    promptness: f64,
    /// The forces of earlier frames.
    kept: [f64; 3],
    has_jumped: bool,
    /// The last frame's contact.
    pub impact: Option<Impact>,
}

/// The times at which a button changes.
pub fn edges(scenario: &Scenario) -> Vec<f64> {
    let inputs = scenario.inputs().iter().map(|input| (input.at, input.until));
    let controls = scenario.controls().iter().map(|control| (control.at, control.until));
    let mut edges: Vec<f64> =
        inputs.chain(controls).flat_map(|(at, until)| [Some(at), until]).flatten().collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup();
    edges
}

/// The scenario with the loop's own buttons and inertia.
fn as_pressed(scenario: &Scenario, game: &Game, edges: &[f64], frame: f64) -> Scenario {
    let mut scenario = scenario.clone();
    let seen = |time: f64| {
        let delay = game.style.delays.get(edges.partition_point(|&edge| edge < time));
        (time + (f64::from(*delay.unwrap_or(&0)) - 1e-6) * frame).max(0.0)
    };
    for (index, input) in scenario.table.input.iter_mut().enumerate() {
        (input.at, input.until) = (seen(input.at), input.until.map(seen));
        let jump = game.fault(|knob| matches!(knob, Knob::Jump(group) if holds(group, index)));
        for (fault, axis) in jump.into_iter().flat_map(|fault| Axis::ALL.map(|axis| (fault, axis)))
        {
            let ratio = fault.values[0];
            *input = input.velocity_on(axis).map_or(*input, |it| input.velocity(axis, it * ratio));
            *input = input.impulse_on(axis).map_or(*input, |it| input.impulse(axis, it * ratio));
        }
    }
    if let Some(fault) = game.fault(|knob| knob == Knob::Inertia) {
        scenario.table.inertia = scenario.inertia().map(|inertia| inertia * fault.values[0]);
    }
    for control in &mut scenario.table.control {
        (control.at, control.until) = (seen(control.at), control.until.map(seen));
    }
    scenario
}

/// The number under which `factor` takes the share `loss` in a frame of `h`, done `times` a frame.
fn number_losing(factor: Factor, loss: f64, h: f64, times: f64) -> f64 {
    match factor {
        Factor::Taylor(1) if times == 1.0 => loss / h,
        _ => factor.number_for(-(-loss).ln_1p() / times, h / times).unwrap_or(f64::NAN),
    }
}

impl Fault {
    /// The share lost in a frame of `h`, where a frame of `usual` should lose `rate * usual`.
    fn loss(&self, rate: f64, h: f64, usual: f64) -> (f64, f64) {
        let loss = self.values[0] * rate * usual;
        match self.power {
            0 => (loss, usual),
            // It is the factor, not the loss, that has the dt.
            1 => (1.0 - (1.0 - loss) * h / usual, h),
            _ => (loss, h),
        }
    }
}

impl<'a> Player<'a> {
    /// `None` if the stepping cannot express the scenario.
    pub fn new(scenario: &Scenario, game: &'a Game, edges: &[f64], frame: f64) -> Option<Self> {
        let Habits { stepping, bounce, ties, .. } = game.style;
        let collision = if let Response::Room(own) = bounce { own } else { Collision::Reflect };
        let simulation = Simulation::new(stepping.base()).float(Float::F64).collision(collision);
        let mut stepper =
            Stepper::new(&as_pressed(scenario, game, edges, frame), &simulation).ok()?;
        let Stepper { dynamics, room, body, .. } = &mut stepper;
        (dynamics.scheme, dynamics.stores_single_velocity) = (stepping.scheme(), false);
        if dynamics.scheme.factor().is_per_step() && stepping.base().fixed_hz().is_none() {
            let rate = scenario.rate(Axis::X);
            dynamics.drag.damping = [stepping.base().damping_for(rate, 1.0 / frame)?; 3];
        }
        room.radius +=
            TIE * ties[1] * (length(body.position) + length(dynamics.gravity) * frame * frame);
        for &Fault { knob, values: [value, vector @ ..], .. } in &game.faults {
            match knob {
                Knob::Launch(only) => {
                    let axes = (0..3).filter(|&axis| only.is_none_or(|only| only == axis));
                    axes.for_each(|axis| body.velocity[axis] *= value);
                }
                Knob::Start => body.position = add_scaled(body.position, 1.0, vector),
                Knob::StartVelocity => body.velocity = add_scaled(body.velocity, 1.0, vector),
                Knob::Drag if dynamics.drag.law == Law::None => dynamics.drag.law = Law::Linear,
                Knob::Coefficient => dynamics.drag.law = Law::Quadratic,
                Knob::Law(law) => dynamics.drag.law = law,
                Knob::NoWind => dynamics.drag.wind = [0.0; 3],
                Knob::NoFallCap => dynamics.cap = None,
                Knob::FallCap => {
                    let axis = only_axis(dynamics.gravity)?;
                    dynamics.cap =
                        Some(FallCap { axis, down: dynamics.gravity[axis].signum(), speed: value });
                }
                Knob::Restitution(group) => {
                    let solids = room.solids.iter_mut().enumerate();
                    solids
                        .filter(|(at, _)| holds(group, *at))
                        .for_each(|(_, it)| it.restitution = value);
                }
                Knob::Radius => room.radius += value,
                Knob::Friction => room.solids.iter_mut().for_each(|solid| solid.friction = value),
                _ => {}
            }
        }
        if let Some(&Fault { knob: Knob::Threshold(speed), .. }) =
            game.fault(|it| matches!(it, Knob::Threshold(_)))
        {
            room.rest_speed =
                speed * room.solids.iter().map(|it| it.restitution).fold(0.0, f64::max);
        }
        // Only a formula fades; and `kinematic-decay` turns any law into `linear`, which is no bias.
        let fades = matches!(dynamics.drag.law, Law::Fading | Law::Launch);
        let is_plain = stepping.base().version().is_none()
            && matches!(stepping, Stepping::Rule(_) | Stepping::AlongGravity(_));
        if fades && (!is_plain || matches!(stepping.base().id(), "kinematic-decay" | "exact")) {
            return None;
        }
        dynamics.launch_velocity = body.velocity;
        let (drag, spring, promptness) = (dynamics.drag, dynamics.spring, promptness(dynamics));
        Some(Self {
            game,
            stepper,
            frame,
            drag,
            spring,
            promptness,
            kept: [0.0; 3],
            has_jumped: false,
            impact: None,
        })
    }

    /// Reads the buttons at the start of a frame.
    pub fn press(&mut self, time: f64) {
        let time = time
            * self.game.fault(|it| it == Knob::Step(true)).map_or(1.0, |it| it.values[0].abs());
        let Stepper { dynamics, body, .. } = &mut self.stepper;
        let (own, gravity) = (body.velocity, dynamics.gravity);
        let nudged = add_scaled(own, 1e3 * TIE * self.game.style.ties[0] * self.frame, gravity);
        body.velocity = nudged;
        self.stepper.press(time);
        let pressed = &mut self.stepper.body.velocity;
        self.has_jumped = dot(difference(*pressed, nudged), gravity) != 0.0;
        *pressed =
            from_fn(|axis| if pressed[axis] == nudged[axis] { own[axis] } else { pressed[axis] });
    }

    /// Sets the numbers that this frame runs with. Returns the length that the loop takes it for.
    fn tune(&mut self, scenario: &Scenario, time: f64, mut h: f64) -> f64 {
        let Stepper { dynamics, room, body, grounded, .. } = &mut self.stepper;
        let (style, usual) = (&self.game.style, self.frame);
        (dynamics.drag, dynamics.spring) = (self.drag, self.spring);
        let mut pull = f64::from(!(style.gravity_first && self.has_jumped));
        let fall = || dot(body.velocity, direction(dynamics.gravity).unwrap_or_default());
        let tie = style.ties[0] * 1e3 * TIE * usual * length(dynamics.gravity);
        for fault in &self.game.faults {
            let ratio = fault.values[0] * (h / usual).powi(fault.power);
            let scale = |vector: &mut [f64; 3]| *vector = vector.map(|part| part * ratio);
            let of_group = |group| move |it: &&mut truearc_loop::Steering| holds(group, it.control);
            let steering = dynamics.steering.iter_mut();
            match fault.knob {
                Knob::Gravity => pull *= ratio,
                Knob::GravityWhile(part) if !*grounded || part == Part::Falling => {
                    let is_on = match part {
                        Part::Falling => fall() + tie > 0.0,
                        Part::Rising => fall() + tie < 0.0,
                        Part::SlowerThan(speed) => fall().abs() < speed,
                        Part::After(start) => time >= start,
                    };
                    pull *= if is_on { ratio } else { 1.0 };
                }
                Knob::Drag => {
                    let times = f64::from(dynamics.scheme.dampings(dynamics.substeps));
                    let has_rate = Axis::ALL.iter().any(|&axis| scenario.rate(axis) > 0.0);
                    dynamics.drag.damping = Axis::ALL.map(|axis| {
                        let rate = if has_rate { scenario.rate(axis) } else { 1.0 };
                        let (loss, over) =
                            if rate > 0.0 { fault.loss(rate, h, usual) } else { (0.0, h) };
                        number_losing(dynamics.scheme.factor(), loss, over, times)
                    });
                }
                Knob::Coefficient if self.drag.coefficient == 0.0 => {
                    dynamics.drag.coefficient = ratio
                }
                Knob::Coefficient => dynamics.drag.coefficient *= ratio,
                Knob::Brake => scale(&mut dynamics.drag.deceleration),
                Knob::Stiffness => {
                    dynamics.spring.iter_mut().for_each(|it| scale(&mut it.stiffness))
                }
                Knob::SpringDamping => {
                    dynamics.spring.iter_mut().for_each(|it| scale(&mut it.damping))
                }
                Knob::Thrust => scale(&mut dynamics.thrust),
                Knob::Lift => dynamics.lift = scenario.lift() * ratio,
                Knob::SpinDecay => {
                    let (loss, over) = fault.loss(scenario.angular_drag(), h, usual);
                    dynamics.angular_drag = number_losing(Factor::Exponential, loss, over, 1.0);
                }
                Knob::Push => {
                    dynamics.thrust = from_fn(|i| dynamics.thrust[i] + fault.values[i + 1])
                }
                Knob::Run(group) => {
                    steering.filter(of_group(group)).for_each(|it| it.acceleration *= ratio)
                }
                Knob::TopSpeed(group) => {
                    steering.filter(of_group(group)).for_each(|it| it.target *= ratio)
                }
                Knob::Through(solid, from) => room.solids[solid].is_broken |= time >= from,
                _ => {}
            }
        }
        dynamics.gravity_scale = dynamics.gravity_scale.map(|scale| scale * pull);
        if self.game.fault(|knob| knob == Knob::SpinDecay).is_none()
            && style.lerp != Factor::Exponential
        {
            dynamics.angular_drag = -style.lerp.evaluate(scenario.angular_drag(), h).ln() / h;
        }
        let length = h;
        if let Some(step) = self.game.fault(|knob| matches!(knob, Knob::Step(_))) {
            h *= step.values[0] * (h / usual).powi(step.power);
        }
        for lerp in dynamics.steering.iter_mut().filter(|it| it.rate != 0.0) {
            let fault =
                self.game.fault(|it| matches!(it, Knob::Lerp(group) if holds(group, lerp.control)));
            let share = match fault.map(|fault| fault.loss(lerp.rate, length, usual)) {
                Some((share, over)) if over == h => share,
                Some((share, over)) => {
                    1.0 - style.lerp.evaluate(number_losing(style.lerp, share, over, 1.0), h)
                }
                None => 1.0 - style.lerp.evaluate(lerp.rate, h),
            };
            lerp.rate = share / h;
        }
        h
    }

    /// Plays the frame that starts at `time`.
    pub fn advance(&mut self, scenario: &Scenario, time: f64, span: f64) {
        let h = self.tune(scenario, time, span);
        self.keep_forces(time, h);
        let Stepper { dynamics, room, body, grounded, .. } = &mut self.stepper;
        let (game, start) = (self.game, *body);
        let flight =
            Flight { game, dynamics, promptness: self.promptness, stretch: span / self.frame };
        let whole = Cell::new(None);
        let fly = |body: Mover, spent: f64, span: f64| {
            let next = flight.step(body, time + spent, span);
            whole.set(whole.get().or(Some(next)));
            next
        };
        let (mut end, free) = match game.style.bounce {
            Response::NextFrame => {
                (room.frame(start, time, h, &dynamics.held, |body, _, _| body), start)
            }
            _ => (room.frame(start, time, h, &dynamics.held, fly), whole.get().unwrap_or(start)),
        };
        let push = difference(end.position, free.position);
        let normal = direction(push).or_else(|| direction(difference(end.velocity, free.velocity)));
        // Friction moves the body along the surface too.
        let touched = (0..room.solids.len()).filter(|&it| room.solids[it].friction > 0.0);
        let touched = touched.map(|it| room.probe(it, end.position, time + h));
        let normal = normal.map(|rough| {
            let near =
                touched.filter(|it| it.gap.abs() <= length(push) + h * length(free.velocity));
            near.min_by(|a, b| a.gap.total_cmp(&b.gap)).map_or(rough, |it| it.normal)
        });
        self.impact = normal.map(|normal| Impact {
            time,
            normal,
            speeds: [-dot(normal, free.velocity), dot(normal, end.velocity)],
        });
        if let Some(impact @ Impact { normal, speeds: [inward, outward], .. }) = self.impact {
            let back = dot(normal, difference(start.position, end.position));
            end.position = match game.style.bounce {
                Response::Flip => free.position,
                Response::Push => add_scaled(free.position, dot(normal, push), normal),
                _ if outward <= 0.0 || inward <= 0.0 => end.position,
                Response::Sweep => add_scaled(end.position, outward / inward, push),
                Response::Mirror => add_scaled(end.position, 1.0, push),
                Response::Ahead => add_scaled(start.position, h, end.velocity),
                Response::Back => add_scaled(end.position, back, normal),
                Response::Undo => start.position,
                _ => end.position,
            };
            end = flight.rubbed(end, &impact, dot(normal, push), h);
        }
        *body =
            if game.style.bounce == Response::NextFrame { flight.step(end, time, h) } else { end };
        *grounded = room.supports(body, dynamics.gravity, time + h, h);
    }

    fn keep_forces(&mut self, time: f64, h: f64) {
        let fault = self.game.fault(|knob| matches!(knob, Knob::Uncleared(_)));
        let Some(&Fault { knob: Knob::Uncleared(kept), .. }) = fault else { return };
        let Stepper { dynamics, body, .. } = &mut self.stepper;
        let own = match kept {
            Kept::Thrust => dynamics.thrust,
            Kept::Applied => {
                from_fn(|i| dynamics.thrust[i] + dynamics.gravity[i] * dynamics.gravity_scale[i])
            }
            Kept::Everything => {
                difference(dynamics.step(*body, time, h).velocity, body.velocity).map(|it| it / h)
            }
        };
        dynamics.thrust = add_scaled(dynamics.thrust, 1.0, self.kept);
        self.kept = add_scaled(self.kept, 1.0, own);
    }
}
