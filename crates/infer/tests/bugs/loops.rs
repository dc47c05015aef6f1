//! Game loops written by hand, each with a bug put in on purpose. They share no code with the
//! product.

use std::fmt::Write as _;

use fastrand::Rng;

use crate::kinds::{Bug, Frame, Kind, Playable};

#[derive(Clone, Debug)]
pub struct Game {
    kind: Kind,
    bugs: Vec<Bug>,
    start: [[f64; 2]; 2],
    /// Along y, with its sign.
    gravity: f64,
    fall_scale: f64,
    floor: f64,
    radius: f64,
    restitution: f64,
    rate: f64,
    jump: [f64; 2],
    /// The top speed, its acceleration, and when the button is let go.
    run: [f64; 3],
    seconds: f64,
    /// The weight of the new velocity in the move, and how a rate becomes a factor.
    weight: f64,
    formula: u8,
    /// A number from 0 to 1 that sizes the bug, and a choice among its forms.
    size: f64,
    form: u8,
    sums_time: bool,
    is_uneven: bool,
    seed: u64,
}

fn move_toward(value: f64, target: f64, most: f64) -> f64 {
    if (target - value).abs() <= most { target } else { value + most.copysign(target - value) }
}

impl Game {
    pub fn new(kind: Kind, bugs: &[Bug], random: &mut Rng) -> Self {
        let (seed, size, form) = (random.u64(..), random.f64(), random.u8(0..12));
        let (formula, sums_time, is_uneven) =
            (random.u8(0..3), random.bool(), random.u8(0..6) == 0);
        let weight = [1.0, 1.0, 0.0, 0.5][random.usize(0..4)];
        let mut pick = |low: f64, high: f64, step: f64| {
            let steps = (low / step + random.f64() * (high - low) / step).round();
            (steps * step * 1e6).round() / 1e6
        };
        let mut game = Self {
            kind,
            bugs: bugs.to_vec(),
            start: [
                [pick(-2.0, 4.0, 0.5), pick(2.0, 8.0, 0.5)],
                [pick(2.0, 12.0, 0.5), pick(1.0, 9.0, 0.5)],
            ],
            gravity: -[9.81, 10.0, 20.0][pick(0.0, 2.0, 1.0) as usize],
            fall_scale: 1.0,
            floor: 0.0,
            radius: 0.0,
            restitution: 0.0,
            rate: 0.0,
            jump: [pick(0.3, 0.7, 0.05), 0.0],
            run: [pick(120.0, 280.0, 10.0), pick(400.0, 1100.0, 50.0), pick(1.3, 1.6, 0.1)],
            seconds: 2.5,
            weight,
            formula,
            size,
            form,
            sums_time,
            is_uneven,
            seed,
        };
        match kind {
            Kind::Thrown if bugs.contains(&Bug::LongStep) => game.rate = pick(36.0, 55.0, 1.0),
            Kind::Thrown if bugs.contains(&Bug::BulletDamping) => game.rate = pick(0.5, 0.8, 0.1),
            Kind::Thrown => game.rate = pick(0.3, 1.5, 0.1),
            Kind::Bouncer => {
                (game.radius, game.restitution) = (pick(0.0, 0.5, 0.25), pick(0.6, 0.9, 0.05));
                game.seconds = if bugs.contains(&Bug::Threshold) { 7.0 } else { 4.0 };
                game.start[1][0] = pick(1.0, 3.0, 0.5);
            }
            _ => {
                let down = pick(0.0, 1.0, 1.0) * 2.0 - 1.0;
                (game.floor, game.gravity) =
                    (pick(0.0, 1.0, 1.0) * 180.0, down * pick(800.0, 1500.0, 20.0));
                game.start = [[pick(0.0, 2.0, 1.0) * 50.0, game.floor], [0.0; 2]];
                game.jump[1] = -down * pick(300.0, 450.0, 10.0);
                game.fall_scale =
                    if bugs.contains(&Bug::HeavyFall) { 1.0 } else { pick(0.6, 2.0, 0.5).max(1.0) };
                game.rate = if kind == Kind::Lerper { pick(4.0, 10.0, 1.0) } else { 0.0 };
            }
        }
        // A whole pixel, a frame's lag and a fixed step are told only on even frames.
        let needs_even =
            [Bug::WholePosition, Bug::WholeMove, Bug::FrameOff, Bug::LongStep, Bug::SingleFloats];
        game.is_uneven &= !bugs.iter().any(|bug| needs_even.contains(bug));
        game
    }

    fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }

    /// The share of the velocity, or of the way to the target, that a frame leaves.
    fn factor(&self, time: f64, dt: f64) -> f64 {
        let over = |dt: f64| match self.formula {
            _ if self.has(Bug::LongStep) => 1.0 - self.rate * dt,
            0 => (-self.rate * dt).exp(),
            1 => 1.0 - self.rate * dt,
            _ => 1.0 / (1.0 + self.rate * dt),
        };
        match () {
            _ if self.has(Bug::LerpPerFrame) || self.has(Bug::DragPerFrame) => over(1.0 / 60.0),
            _ if self.has(Bug::TypedFactor) => (over(1.0 / 60.0) * 1e4).round() / 1e4,
            _ if self.has(Bug::RetainEveryFrame) => (-self.rate).exp(),
            _ if self.has(Bug::FactorTimesDt) => (-self.rate / 60.0).exp() * 60.0 * dt,
            _ if self.has(Bug::NoDrag) => 1.0,
            _ if self.has(Bug::BulletDamping) => (1.0 - self.rate).powf(dt),
            _ if self.has(Bug::FadingDrag) => 1.0 - self.rate * (-self.rate * time).exp() * dt,
            _ => over(dt),
        }
    }

    /// The velocity after a frame's forces. `count` is the frame's number, from 1.
    fn accelerate(&self, [mut vx, mut vy]: [f64; 2], time: f64, dt: f64, count: f64) -> [f64; 2] {
        let is_falling = vy * self.gravity > 0.0;
        let mut gain = self.gravity * if is_falling { self.fall_scale } else { 1.0 };
        for bug in &self.bugs {
            gain *= match bug {
                Bug::GravityPerFrame => 1.0 / (60.0 * dt),
                Bug::GravityWithoutDt => 1.0 / dt,
                Bug::GravityTwice => 2.0,
                Bug::GravityTimesDt => 60.0 * dt,
                Bug::PulsingGravity => 1.0 + 0.6 * (6.0 * time).sin(),
                Bug::RootOfDt => (60.0 * dt).powf(-0.5),
                Bug::ForceKept => count,
                Bug::HeavyFall if is_falling => 1.5 + 1.5 * self.size,
                Bug::OtherGravity => 1.27 + 0.3 * self.size,
                _ => 1.0,
            };
        }
        let (factor, target) =
            (self.factor(time, dt), if time < self.run[2] { self.run[0] } else { 0.0 });
        match self.kind {
            Kind::Runner => {
                vx = move_toward(
                    vx,
                    target,
                    self.run[1] * if self.has(Bug::RunPerFrame) { 1.0 / 60.0 } else { dt },
                )
            }
            Kind::Lerper => vx = target + (vx - target) * factor,
            Kind::Thrown
                if self.form.is_multiple_of(2)
                    || self.has(Bug::FadingDrag)
                    || self.weight == 0.5 =>
            {
                [vx, vy] = [vx * factor, vy * factor]
            }
            Kind::Thrown => [vx, vy, gain] = [vx * factor, vy * factor, gain * factor],
            _ => {}
        }
        vy += gain * dt;
        if self.has(Bug::HeldJumpPerFrame) && (0.0..0.2).contains(&(time - self.jump[0])) {
            vy -= self.gravity * (0.3 + 0.4 * self.size) / 60.0;
        }
        if self.has(Bug::FallClamp) {
            let most = if self.kind.is_character() {
                150.0 + 80.0 * self.size
            } else {
                3.0 + 2.0 * self.size
            };
            vy = (vy * self.gravity.signum()).min(most) * self.gravity.signum();
        }
        if self.has(Bug::Gust) && (0.8..1.2).contains(&time) {
            vx -= 2.0 * self.gravity.abs() * dt;
        }
        [vx, vy]
    }

    /// A step with nothing in the way.
    fn fly(&self, [p, v]: [[f64; 2]; 2], time: f64, dt: f64, count: f64) -> [[f64; 2]; 2] {
        let next = self.accelerate(v, time, dt, count);
        let span = match () {
            _ if self.has(Bug::MoveWithoutDt) => 1.0 / 60.0,
            _ if self.has(Bug::MoveTimesDt) => 60.0 * dt * dt,
            _ => dt,
        };
        let moved = |axis: usize| {
            let step = (self.weight * next[axis] + (1.0 - self.weight) * v[axis]) * span;
            match () {
                _ if self.has(Bug::WholeMove) => p[axis] + step.trunc(),
                _ if self.has(Bug::WholePosition) && self.form.is_multiple_of(2) => {
                    (p[axis] + step).trunc()
                }
                _ if self.has(Bug::WholePosition) => (p[axis] + step).round(),
                _ => p[axis] + step,
            }
        };
        [[moved(0), moved(1)], next]
    }

    fn bounce(&self, [vx, vy]: [f64; 2], random: &mut Rng) -> [f64; 2] {
        let share = match () {
            _ if self.has(Bug::Threshold) && vy.abs() < 0.85 * self.first_impact() => 0.0,
            _ if self.has(Bug::Restitution) => {
                self.restitution * 0.8 * self.size * f64::from(self.form > 1)
            }
            _ => self.restitution,
        };
        let along = if self.has(Bug::Rub) { 0.5 + 0.35 * self.size } else { 1.0 };
        let kick = if self.has(Bug::RandomKicks) { 1.0 + 3.0 * random.f64() } else { 0.0 };
        [vx * along + kick, -share * vy]
    }

    fn first_impact(&self) -> f64 {
        (self.start[1][1].powi(2) - 2.0 * self.gravity * (self.start[0][1] - self.radius)).sqrt()
    }

    fn frame(
        &self,
        body: [[f64; 2]; 2],
        time: f64,
        dt: f64,
        count: f64,
        random: &mut Rng,
    ) -> [[f64; 2]; 2] {
        let level = self.floor
            + self.radius
            + if self.has(Bug::Radius) { 0.4 + 0.6 * self.size } else { 0.0 };
        let depth = |[p, _]: [[f64; 2]; 2]| (p[1] - level) * self.gravity.signum();
        let free @ [[x, y], v] = self.fly(body, time, dt, count);
        if self.kind == Kind::Thrown
            || self.has(Bug::NoFloor)
            || depth(free) < 0.0
            || v[1] * self.gravity <= 0.0
        {
            return free;
        } else if self.kind.is_character() || depth(body) > -1e-9 && body[1][1].abs() < 0.5 {
            return [[x, level], [v[0], 0.0]];
        }
        let is_late = self.has(Bug::LateBounce)
            || !self.has(Bug::None) && !self.has(Bug::SingleFloats) && self.form % 4 == 3;
        if is_late {
            let out = self.bounce(v, random);
            let form = if self.has(Bug::LateBounce) { self.form % 3 } else { 0 };
            return [[x, [level, body[0][1], y][usize::from(form)]], out];
        }
        let (mut clear, mut inside) = (0.0, dt);
        for _ in 0..60 {
            let middle = (clear + inside) / 2.0;
            *(if depth(self.fly(body, time, middle, count)) > 0.0 {
                &mut inside
            } else {
                &mut clear
            }) = middle;
        }
        let [p, v] = self.fly(body, time, clear, count);
        let after @ [[x, _], [vx, _]] =
            self.fly([p, self.bounce(v, random)], time, dt - clear, count);
        if depth(after) > 0.0 { [[x, level], [vx, 0.0]] } else { after }
    }

    /// What the game prints for a state.
    fn shown(&self, time: f64, mut body: [[f64; 2]; 2]) -> Frame {
        let reach = if self.kind.is_character() { 30.0 } else { 1.0 } * (0.5 + self.size);
        for bug in &self.bugs {
            match bug {
                Bug::FlippedY => body = body.map(|[x, y]| [x, -y]),
                Bug::SwappedAxes => body = body.map(|[x, y]| [y, x]),
                Bug::Centimetres => body = body.map(|vector| vector.map(|part| 100.0 * part)),
                Bug::Offset => body[0][1] += reach,
                Bug::Wobble => body[0][0] += reach * (7.0 * time).sin(),
                Bug::Teleport if time > 1.0 => body[0][0] += reach,
                _ => {}
            }
        }
        (time, body[0], body[1])
    }
}

impl Playable for Game {
    fn is_uneven(&self) -> bool {
        self.is_uneven
    }

    fn scenario(&self, hz: f64) -> String {
        let Self {
            start: [position, velocity],
            gravity,
            seconds,
            floor,
            radius,
            restitution,
            rate,
            ..
        } = self;
        let mut text = format!(
            "position = {position:?}\nvelocity = {velocity:?}\ngravity = [0, {gravity}]\nduration = {seconds}\nhz = {hz}\n"
        );
        if self.kind == Kind::Thrown {
            return text + &format!("[drag]\nlaw = \"linear\"\nrate = {rate}\n");
        }
        let up = -gravity.signum();
        let _ = write!(
            text,
            "radius = {radius}\n[[wall]]\npoint = [0, {floor}]\nnormal = [0, {up}]\nrestitution = {restitution}\n"
        );
        if self.kind.is_character() {
            let ([at, jump], [top, acceleration, release]) = (self.jump, self.run);
            let how = if self.kind == Kind::Lerper {
                format!("rate = {rate}")
            } else {
                format!("acceleration = {acceleration}")
            };
            let _ = write!(
                text,
                "[[input]]\nat = {at}\nwhen = \"grounded\"\nvelocity = {{ y = {jump} }}\n\
                 [[control]]\nuntil = {release}\ntoward = {{ x = {top} }}\n{how}\n\
                 [[control]]\nat = {release}\ntoward = {{ x = 0 }}\n{how}\n"
            );
            if self.fall_scale != 1.0 {
                let _ = write!(
                    text,
                    "[[control]]\nwhen = \"falling\"\ngravity_scale = {}\n",
                    self.fall_scale
                );
            }
        }
        text
    }

    fn play(&self, hz: f64) -> Vec<Frame> {
        let mut random = Rng::with_seed(self.seed ^ hz.to_bits());
        let (mut body, mut time, mut has_jumped) = (self.start, 0.0, !self.kind.is_character());
        let mut frames = vec![self.shown(0.0, body)];
        for count in 1..=(self.seconds * hz) as usize {
            let length = if self.is_uneven { 0.8 + 0.4 * random.f64() } else { 1.0 } / hz;
            let dt = if self.has(Bug::FixedDt) { 1.0 / 60.0 } else { length };
            if !has_jumped && time >= self.jump[0] && !self.has(Bug::NoFloor) {
                body[1][1] =
                    self.jump[1] * if self.has(Bug::JumpTimesDt) { 60.0 * dt } else { 1.0 };
                body[1][1] /= if self.has(Bug::JumpOverDt) { 60.0 * dt } else { 1.0 };
                has_jumped = true;
            }
            if !self.has(Bug::SkippedFrames) || random.u8(0..6) > 0 {
                body = self.frame(body, time, dt, count as f64, &mut random);
            }
            if self.has(Bug::SingleFloats) {
                let exact = |v: f64, g: f64, t: f64| {
                    let kept = (-self.rate * t).exp();
                    [
                        g / self.rate * t + (v - g / self.rate) * (1.0 - kept) / self.rate,
                        g / self.rate + (v - g / self.rate) * kept,
                    ]
                };
                let [x, y] = [(0, 0.0), (1, self.gravity)]
                    .map(|(axis, g)| exact(self.start[1][axis], g, count as f64 / hz));
                body = [[self.start[0][0] + x[0], self.start[0][1] + y[0]], [x[1], y[1]]]
                    .map(|it| it.map(|part| f64::from(part as f32)));
            }
            time = if self.is_uneven || self.sums_time { time + length } else { count as f64 / hz };
            frames.push(self.shown(time, body));
        }
        if self.has(Bug::FrameOff) {
            frames = frames.windows(2).map(|pair| (pair[0].0, pair[1].1, pair[1].2)).collect();
        }
        frames
    }
}
