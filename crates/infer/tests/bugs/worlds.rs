//! More loops written by hand: springs, spin and obstacles.

use fastrand::Rng;
use glam::DVec2;

use crate::kinds::{Bug, Frame, Kind, Playable};

/// A box by its corners; or a ball, by its centre and radius.
#[derive(Clone, Copy, Debug)]
enum Shape {
    Box(DVec2, DVec2),
    Ball(DVec2, f64),
}

impl Shape {
    /// The distance to a point, and the way out.
    fn distance(self, p: DVec2) -> (f64, DVec2) {
        match self {
            Self::Ball(centre, radius) => (p.distance(centre) - radius, (p - centre).normalize()),
            Self::Box(min, max) if p.clamp(min, max) != p => {
                Self::Ball(p.clamp(min, max), 0.0).distance(p)
            }
            Self::Box(min, max) => {
                let (low, high) = (min - p, p - max);
                let faces = [
                    (low.x, -DVec2::X),
                    (low.y, -DVec2::Y),
                    (high.x, DVec2::X),
                    (high.y, DVec2::Y),
                ];
                faces.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Obstacle {
    shape: Shape,
    velocity: DVec2,
    breaks: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Body {
    p: DVec2,
    v: DVec2,
    spin: f64,
}

#[derive(Clone, Debug, Default)]
pub struct World {
    bugs: Vec<Bug>,
    start: Body,
    gravity: f64,
    seconds: f64,
    anchor: DVec2,
    stiffness: f64,
    damping: f64,
    lift: f64,
    angular_drag: f64,
    obstacles: Vec<Obstacle>,
    radius: f64,
    restitution: f64,
    friction: f64,
    /// Whether it bounces at the time of impact, and not after the whole step.
    sweeps: bool,
    /// A number from 0 to 1 that sizes the bug.
    size: f64,
    is_uneven: bool,
    seed: u64,
}

const INERTIA: f64 = 0.4;

impl World {
    pub fn new(kind: Kind, bugs: &[Bug], random: &mut Rng) -> Self {
        let mut world = Self {
            bugs: bugs.to_vec(),
            gravity: -9.81,
            seconds: 3.0,
            radius: 0.25,
            sweeps: (random.bool() || matches!(bugs, [Bug::None | Bug::BricksStay]))
                && bugs != [Bug::LateBounce],
            size: random.f64(),
            is_uneven: random.u8(0..6) == 0 && bugs != [Bug::LongStep],
            seed: random.u64(..),
            ..Self::default()
        };
        let mut pick =
            |low: f64, high: f64| ((low + random.f64() * (high - low)) * 10.0).round() / 10.0;
        let still = |shape| Obstacle { shape, velocity: DVec2::ZERO, breaks: false };
        let block = |x0, y0, x1, y1| still(Shape::Box(DVec2::new(x0, y0), DVec2::new(x1, y1)));
        let floor = block(-100.0, -5.0, 100.0, 0.0);
        (world.start.p, world.restitution) = (DVec2::new(0.0, pick(3.0, 4.0)), pick(0.6, 0.9));
        world.start.v = DVec2::new(pick(2.0, 6.0), pick(1.0, 5.0));
        match kind {
            Kind::Sprung => {
                world.anchor = DVec2::new(pick(2.0, 5.0), pick(0.0, 2.0));
                (world.stiffness, world.damping) = (10.0 * pick(1.0, 9.0), pick(1.0, 5.0));
                world.gravity *= pick(0.0, 1.0).round();
                if bugs == [Bug::LongStep] {
                    (world.stiffness, world.seconds) = (1000.0 * pick(3.7, 4.5), 0.6);
                }
            }
            Kind::Curving | Kind::Spinning => {
                world.start.spin = 10.0 * pick(2.0, 6.0) * pick(-1.0, 1.0).signum();
                (world.lift, world.angular_drag) = (pick(0.5, 1.5) / 100.0, pick(0.3, 1.0));
                if kind == Kind::Spinning {
                    (world.obstacles, world.friction) = (vec![floor], pick(0.2, 0.6));
                    world.lift *= pick(0.0, 1.0).round();
                }
            }
            Kind::Pegs => {
                world.start.v = DVec2::new(pick(0.2, 0.6), 0.0);
                let peg = |x, radius| still(Shape::Ball(DVec2::new(x, 1.0), radius));
                world.obstacles = vec![peg(0.0, 1.0), peg(pick(3.0, 4.0), 0.5), floor];
            }
            Kind::Paddle => {
                let velocity = DVec2::new(0.0, pick(0.8, 1.5));
                (world.obstacles, world.seconds) = (vec![Obstacle { velocity, ..floor }], 2.5);
            }
            _ => {
                (world.gravity, world.restitution) = (0.0, 1.0);
                world.start.v = DVec2::new(pick(4.0, 7.0), pick(5.0, 8.0));
                let brick = |x: f64| Obstacle { breaks: true, ..block(x, 6.0, x + 1.6, 7.0) };
                world.obstacles = [-3.9, -1.9, 0.1, 2.1].map(brick).into();
                let sides = [block(-9.0, 0.0, -4.0, 9.0), block(4.0, 0.0, 9.0, 9.0)];
                world
                    .obstacles
                    .extend(sides.into_iter().chain([block(-9.0, 9.0, 9.0, 14.0), floor]));
            }
        }
        world
    }

    fn has(&self, bug: Bug) -> bool {
        self.bugs.contains(&bug)
    }

    /// A step with nothing in the way. `frame` is the whole frame's length, of which `dt` is a part.
    fn fly(&self, Body { p, mut v, spin }: Body, dt: f64, frame: f64) -> Body {
        let over = |bug: Bug| if self.has(bug) { dt / frame / 60.0 } else { dt };
        let other = |bug: Bug| if self.has(bug) { 1.27 + 0.3 * self.size } else { 1.0 };
        let whole = over(Bug::SpringPerFrame) / dt;
        let mut stretch = p - self.anchor + DVec2::X * (other(Bug::OtherAnchor) - 1.0) * 3.0;
        if self.has(Bug::HardeningSpring) {
            stretch *= 1.0 + 0.1 * stretch.length_squared();
        }
        let lift = match () {
            _ if self.has(Bug::NoLift) => 0.0,
            _ if self.has(Bug::LiftBackwards) => -self.lift,
            _ if self.has(Bug::LiftBySpeed) => self.lift * v.length() / 3.0,
            _ => self.lift,
        };
        let pull = self.stiffness * other(Bug::OtherStiffness) * over(Bug::StiffnessPerFrame);
        v += lift * spin * v.perp() * over(Bug::LiftPerFrame)
            - (stretch * pull + self.damping * v * over(Bug::DragPerFrame)) * whole;
        v.y += self.gravity * other(Bug::OtherGravity) * over(Bug::GravityPerFrame);
        let decay = self.angular_drag * f64::from(!self.has(Bug::EndlessSpin));
        let spin = spin * (-decay * over(Bug::SpinDecayPerFrame)).exp();
        Body { p: p + v * over(Bug::MoveWithoutDt), v, spin }
    }

    /// The obstacle that the body is deepest in, how deep, and the way out.
    fn overlap(&self, obstacles: &[Obstacle], p: DVec2, time: f64) -> Option<(usize, f64, DVec2)> {
        let radius = self.radius + f64::from(self.has(Bug::Radius)) * (0.3 + 0.3 * self.size);
        let depth = |(at, obstacle): (usize, &Obstacle)| {
            let shape = match obstacle.shape {
                Shape::Ball(centre, radius) if self.has(Bug::SquarePegs) => {
                    Shape::Box(centre - radius, centre + radius)
                }
                shape => shape,
            };
            let (distance, normal) = shape.distance(p - obstacle.velocity * time);
            (at, radius - distance, normal)
        };
        let all = obstacles.iter().enumerate().map(depth);
        all.filter(|it| it.1 > 0.0).max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn bounce(&self, mut body: Body, obstacle: &Obstacle, normal: DVec2) -> Body {
        let carried = obstacle.velocity * f64::from(!self.has(Bug::StillPaddle));
        let share = if self.has(Bug::Restitution) { 0.4 + 0.4 * self.size } else { 1.0 };
        let push = (1.0 + share * self.restitution) * (carried - body.v).dot(normal).max(0.0);
        if self.has(Bug::AlwaysFlipsY) {
            body.v.y *= if push > 0.0 { -self.restitution } else { 1.0 };
            return body;
        }
        let along = -normal.perp();
        let rim = if self.has(Bug::ContactIgnoresSpin) { 0.0 } else { body.spin * self.radius };
        let slip = (body.v - carried).dot(along) + rim;
        let inertia = if self.has(Bug::HollowBall) { 1.0 } else { INERTIA };
        let most = self.friction * push * f64::from(!self.has(Bug::NoFriction));
        let rub = (slip * inertia / (1.0 + inertia)).clamp(-most, most);
        body.v += push * normal - rub * along;
        body.spin -= rub / (inertia * self.radius);
        body
    }

    fn frame(&self, mut body: Body, obstacles: &mut Vec<Obstacle>, time: f64, dt: f64) -> Body {
        let mut spent = 0.0;
        for _ in 0..4 {
            let met = |span: f64| {
                self.overlap(obstacles, self.fly(body, span, dt).p, time + spent + span)
            };
            let (mut clear, mut inside) = (0.0, dt - spent);
            if met(inside).is_none() {
                return self.fly(body, inside, dt);
            }
            for _ in 0..if self.sweeps { 40 } else { 0 } {
                let middle = (clear + inside) / 2.0;
                *(if met(middle).is_some() { &mut inside } else { &mut clear }) = middle;
            }
            let (at, depth, normal) = met(inside).unwrap();
            body = self.bounce(self.fly(body, inside, dt), &obstacles[at], normal);
            (body.p, spent) = (body.p + (depth + 1e-13) * normal, spent + inside);
            if obstacles[at].breaks && !self.has(Bug::BricksStay) {
                obstacles.remove(at);
            }
            if spent >= dt {
                break;
            }
        }
        body
    }
}

impl Playable for World {
    fn is_uneven(&self) -> bool {
        self.is_uneven
    }

    fn scenario(&self, hz: f64) -> String {
        let Self { start: Body { p, v, spin }, gravity, seconds, radius, anchor, .. } = self;
        let Self { stiffness, damping, lift, angular_drag, restitution, friction, .. } = self;
        let mut text = format!(
            "position = {p}\nvelocity = {v}\ngravity = [0, {gravity}]\nduration = {seconds}\nhz = {hz}\nradius = {radius}\n"
        );
        if *spin != 0.0 {
            text += &format!(
                "spin = {spin}\ninertia = {INERTIA}\nlift = {lift}\nangular_drag = {angular_drag}\n"
            );
        } else if *stiffness != 0.0 {
            text += &format!(
                "[spring]\nanchor = {anchor}\nstiffness = {stiffness}\ndamping = {damping}\n"
            );
        }
        for Obstacle { shape, velocity, breaks } in &self.obstacles {
            let shape = match shape {
                Shape::Box(min, max) => format!("box = {{ min = {min}, max = {max} }}"),
                Shape::Ball(centre, radius) => {
                    format!("ball = {{ center = {centre}, radius = {radius} }}")
                }
            };
            text += &format!(
                "[[obstacle]]\n{shape}\nvelocity = {velocity}\nbreaks = {breaks}\nrestitution = {restitution}\nfriction = {friction}\n"
            );
        }
        text
    }

    fn play(&self, hz: f64) -> Vec<Frame> {
        let mut random = Rng::with_seed(self.seed ^ hz.to_bits());
        let (mut body, mut time, mut obstacles) = (self.start, 0.0, self.obstacles.clone());
        obstacles.drain(..usize::from(self.has(Bug::NoFloor)));
        let mut frames = vec![(time, body.p.into(), body.v.into())];
        for count in 1..=(self.seconds * hz) as usize {
            let dt = if self.is_uneven { 0.8 + 0.4 * random.f64() } else { 1.0 } / hz;
            body = self.frame(body, &mut obstacles, time, dt);
            time = if self.is_uneven { time + dt } else { count as f64 / hz };
            frames.push((time, body.p.into(), body.v.into()));
        }
        frames
    }
}
