//! Small games with seeded constants. Each has one line that a `Bug` changes.

use truearc::Keys;

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumIter)]
pub enum Bug {
    GravityPerFrame,
    PushPerFrame,
    MovePerFrame,
    TurnPerFrame,
    FrictionPerFrame,
    FaintDragPerFrame,
    DragAboveSpeedPerFrame,
    CameraLerpPerFrame,
    SteeringLerpPerFrame,
    DashInFrames,
    JumpTimesDt,
    PushTimesDtTwice,
    WholePosition,
    WholeVelocity,
    DropsRemainder,
    WholeMilliseconds,
    CapTooLow,
    StiffCamera,
    IgnoresDt,
}

/// Ways of writing a sound game.
#[derive(Clone, Copy, Debug, PartialEq, strum::EnumIter)]
pub enum Style {
    SemiImplicit,
    Explicit,
    FixedStep,
    Interpolated,
    Capped,
    LeastDt,
    DeadZone,
    SmoothDamp,
}

#[derive(Clone, Copy, Debug)]
pub struct Constants {
    pub gravity: f64,
    pub jump: f64,
    pub push: f64,
    pub friction: f64,
    pub lerp: f64,
    pub turn: f64,
    pub dash_frames: f64,
    pub step_hz: f64,
}

impl Constants {
    pub fn random(random: &mut fastrand::Rng) -> Self {
        let mut among = |choices: &[f64]| choices[random.usize(..choices.len())];
        let gravity = among(&[900.0, 1200.0, 1500.0, 1800.0]);
        Self {
            gravity,
            jump: gravity * among(&[0.4, 0.45, 0.5]),
            push: among(&[420.0, 660.0, 900.0]),
            friction: among(&[0.85, 0.9, 0.95]),
            lerp: among(&[0.05, 0.1, 0.15]),
            turn: among(&[0.03, 0.05]),
            dash_frames: among(&[8.0, 12.0, 15.0]),
            step_hz: among(&[50.0, 60.0]),
        }
    }
}

pub const KEYS: [&str; 4] = ["right@0.25-1.5", "jump@0.5-0.75", "dash@2.2-2.3", "steer@0.8-1.4"];
const FLOOR: f64 = 400.0;
const TOP_SPEED: f64 = 260.0;

/// A runner with a camera, and a car.
#[derive(Clone, Copy, Default)]
pub struct State {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub camera: f64,
    camera_speed: f64,
    dash: f64,
    has_dashed: bool,
    steering: f64,
    pub heading: f64,
    pub car: [f64; 2],
}

pub struct Game {
    constants: Constants,
    bug: Option<Bug>,
    style: Style,
    state: State,
    previous: State,
    accumulator: f64,
}

impl Game {
    pub fn new(constants: Constants, bug: Option<Bug>, style: Style) -> Self {
        let state = State { x: 100.0, y: FLOOR, camera: 100.0, ..State::default() };
        Self { constants, bug, style, state, previous: state, accumulator: 0.0 }
    }

    pub fn frame(&mut self, dt: f64, keys: &Keys) -> State {
        let step = self.constants.step_hz.recip();
        match (self.bug, self.style) {
            (Some(Bug::IgnoresDt), _) => self.step(1.0 / 60.0, keys),
            (Some(Bug::WholeMilliseconds), _) => self.step((dt * 1e3).floor() / 1e3, keys),
            (Some(Bug::CapTooLow), _) => self.step(dt.min(1.0 / 60.0), keys),
            (Some(Bug::DropsRemainder), _) => {
                self.accumulator += dt;
                if self.accumulator >= step {
                    self.accumulator = 0.0;
                    self.step(step, keys);
                }
            }
            (_, Style::FixedStep | Style::Interpolated) => {
                self.accumulator += dt;
                while self.accumulator >= step {
                    (self.accumulator, self.previous) = (self.accumulator - step, self.state);
                    self.step(step, keys);
                }
            }
            (_, Style::Capped) => self.step(dt.min(0.032), keys),
            (_, Style::LeastDt) => self.step(dt.clamp(0.001, 0.1), keys),
            _ => self.step(dt, keys),
        }
        let share = if self.style == Style::Interpolated { self.accumulator / step } else { 1.0 };
        let between =
            |old: f64, new: f64| if share == 1.0 { new } else { old + (new - old) * share };
        State {
            x: between(self.previous.x, self.state.x),
            y: between(self.previous.y, self.state.y),
            ..self.state
        }
    }

    fn step(&mut self, dt: f64, keys: &Keys) {
        let (it, constants) = (&mut self.state, self.constants);
        let has = |bug| self.bug == Some(bug);
        // The time that a term takes a frame to be.
        let time = |bug| if has(bug) { 1.0 / 60.0 } else { dt };
        let twice = |bug| if has(bug) { 60.0 * dt } else { 1.0 };
        let old = *it;

        if keys.down("right") {
            it.vx += constants.push * time(Bug::PushPerFrame) * twice(Bug::PushTimesDtTwice);
        } else {
            it.vx *= constants.friction.powf(60.0 * time(Bug::FrictionPerFrame));
        }
        if has(Bug::DragAboveSpeedPerFrame) {
            it.vx *= if it.vx > TOP_SPEED / 2.0 { 0.97 } else { 1.0 };
        } else {
            it.vx = it.vx.min(TOP_SPEED);
        }
        if self.style == Style::DeadZone && it.vx.abs() < 0.9 {
            it.vx = 0.0;
        }
        if keys.down("dash") && !it.has_dashed {
            (it.dash, it.has_dashed) = (constants.dash_frames / 60.0, true);
        }
        if keys.down("jump") && it.y >= FLOOR {
            it.vy = -constants.jump * twice(Bug::JumpTimesDt);
        }
        it.vy += constants.gravity * time(Bug::GravityPerFrame);
        it.vy *= if has(Bug::FaintDragPerFrame) { 0.998 } else { 1.0 };
        if has(Bug::WholeVelocity) {
            it.vx = it.vx.trunc();
        }
        let is_explicit = self.style == Style::Explicit;
        let dash = if it.dash > 0.0 { 500.0 } else { 0.0 };
        it.dash -= time(Bug::DashInFrames);
        it.x += (if is_explicit { old.vx } else { it.vx } + dash) * time(Bug::MovePerFrame);
        it.y += if is_explicit { it.vy - constants.gravity * dt } else { it.vy } * dt;
        if has(Bug::WholePosition) {
            it.x = it.x.trunc();
        }
        if it.y >= FLOOR {
            (it.y, it.vy) = (FLOOR, 0.0);
        }

        if self.style == Style::SmoothDamp {
            let (omega, gap) = (8.0, it.camera - it.x);
            let (decay, drift) = ((-omega * dt).exp(), (it.camera_speed + omega * gap) * dt);
            it.camera_speed = (it.camera_speed - omega * drift) * decay;
            it.camera = it.x + (gap + drift) * decay;
        } else {
            let rate = if has(Bug::StiffCamera) { 66.0 } else { 60.0 * constants.lerp };
            it.camera += (it.x - it.camera) * rate * time(Bug::CameraLerpPerFrame);
        }

        let wheel = f64::from(keys.down("steer"));
        it.steering +=
            (wheel - it.steering) * 60.0 * constants.lerp * time(Bug::SteeringLerpPerFrame);
        it.heading += it.steering * 60.0 * constants.turn * time(Bug::TurnPerFrame);
        it.car =
            [it.car[0] + 200.0 * it.heading.cos() * dt, it.car[1] + 200.0 * it.heading.sin() * dt];
    }
}
