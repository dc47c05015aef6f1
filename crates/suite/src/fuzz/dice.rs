//! The keys of a random scenario, in metres and kilograms, with only what most engines have.

use toml::{Table, Value};

/// Unit normals, as x and y, that are short in decimals: level, and 16° and 37° either way.
const SLOPES: [[f64; 2]; 6] =
    [[0.0, 1.0], [0.0, 1.0], [0.28, 0.96], [-0.28, 0.96], [0.6, 0.8], [-0.6, 0.8]];
/// A solid ball, a disc, a shell and a ring.
const INERTIAS: [f64; 4] = [0.4, 0.5, 0.67, 1.0];

macro_rules! table {
    ($($key:ident: $value:expr),* $(,)?) => {
        Table::from_iter([$((stringify!($key).to_owned(), Value::from($value))),*])
    };
}

pub(super) struct Dice {
    rng: fastrand::Rng,
    dimensions: usize,
}

fn decimals(value: f64, places: i32) -> f64 {
    let scale = f64::from(10_i32.pow(places as u32));
    (value * scale).round() / scale + 0.0
}

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), dimensions: 2 }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize]
    }

    fn chance(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    fn number(&mut self, least: f64, most: f64) -> f64 {
        decimals(least + (most - least) * self.rng.f64(), 2)
    }

    fn vector(&mut self, size: f64) -> Vec<f64> {
        (0..self.dimensions).map(|_| self.number(-size, size)).collect()
    }

    fn planar(&self, x: f64, y: f64) -> Vec<f64> {
        [decimals(x, 6), decimals(y, 6), 0.0][..self.dimensions].to_vec()
    }

    /// A spin, a torque or moments.
    fn axial(&mut self, least: f64, most: f64) -> Value {
        let parts = [(); 3].map(|()| self.number(least, most));
        if self.dimensions == 2 { parts[0].into() } else { parts.to_vec().into() }
    }

    pub fn scenario(&mut self) -> Table {
        self.dimensions = self.pick(&[2, 3]);
        let gravity = self.pick(&[-9.81, -9.81, -20.0, -3.7]);
        let duration = self.pick(&[1.0, 1.5, 2.0]);
        let mut keys = table!(gravity: self.planar(0.0, gravity), duration: duration, hz: 60.0);
        let settings: [fn(&mut Self) -> Table; 7] = [
            Self::flight,
            Self::bounce,
            Self::bounce,
            Self::slide,
            Self::slide,
            Self::collision,
            Self::tether,
        ];
        keys.extend(self.pick(&settings)(self));
        keys
    }

    /// One that turns, or whose rotation is locked.
    fn ball(&mut self, position: Vec<f64>, velocity: Vec<f64>, turns: bool) -> Table {
        let (radius, mass) = (self.pick(&[0.5, 0.75, 1.0, 1.5]), self.number(0.2, 8.0));
        let mut keys = table!(position: position, velocity: velocity, radius: radius, mass: mass);
        if turns && self.chance(0.7) {
            keys.extend(table!(inertia: self.pick(&INERTIAS), spin: self.axial(-12.0, 12.0)));
        }
        if self.chance(0.15) {
            keys.extend(table!(drag: table!(law: "linear", rate: self.number(0.1, 1.0))));
        }
        keys
    }

    fn wall(&mut self, [x, y]: [f64; 2], restitution: f64) -> Table {
        let friction = if self.chance(0.8) { self.number(0.05, 0.9) } else { 0.0 };
        let (point, normal) = (self.planar(0.0, 0.0), self.planar(x, y));
        table!(wall: vec![table!(point: point, normal: normal, restitution: restitution, friction: friction)])
    }

    fn flight(&mut self) -> Table {
        let (position, velocity) = (self.vector(3.0), self.vector(10.0));
        let mut keys = self.ball(position, velocity, false);
        let mut force = table!(force: self.vector(20.0), until: self.pick(&[0.5, 0.75, 1.0]));
        if self.chance(0.6) {
            // No moment may be more than the sum of the other two.
            keys.extend(table!(moments: self.axial(1.0, 2.0), spin: self.axial(-4.0, 4.0)));
            let frame = self.pick(&["world", "body"]);
            force.extend(
                table!(point: self.vector(0.2), torque: self.axial(-3.0, 3.0), frame: frame),
            );
        }
        if self.chance(0.6) {
            keys.extend(table!(force: vec![force]));
        }
        keys
    }

    fn bounce(&mut self) -> Table {
        let (height, velocity) = (self.number(2.0, 6.0), self.vector(7.0));
        let mut keys = self.ball(self.planar(0.0, height), velocity, true);
        let restitution = if self.chance(0.15) { 0.0 } else { self.number(0.3, 0.95) };
        let slope = self.pick(&SLOPES);
        keys.extend(self.wall(slope, restitution));
        keys
    }

    fn slide(&mut self) -> Table {
        let ([x, y], speed) = (self.pick(&SLOPES), self.number(-9.0, 9.0));
        let mut velocity = self.planar(speed * y, -speed * x);
        velocity[2..].fill(self.number(-6.0, 6.0));
        let is_box = x == 0.0 && self.chance(0.5);
        let mut keys = self.ball(Vec::new(), velocity, !is_box);
        let radius = keys["radius"].as_float().unwrap_or_default();
        keys.extend(table!(position: self.planar(radius * x, radius * y)));
        if is_box {
            keys.remove("radius");
            keys.extend(table!(size: [1.0, 2.0 * radius, 1.0][..self.dimensions].to_vec()));
        }
        keys.extend(self.wall([x, y], 0.0));
        keys
    }

    fn collision(&mut self) -> Table {
        let bodies = [("a", -1.0), ("b", 1.0)].map(|(name, side)| {
            let (mut position, mut velocity) = (self.vector(0.2), self.vector(0.3));
            (position[0], velocity[0]) = (2.0 * side, -side * self.number(1.0, 5.0));
            let mut keys = self.ball(position, velocity, true);
            keys.extend(table!(name: name));
            keys
        });
        let friction = if self.chance(0.5) { self.number(0.05, 0.6) } else { 0.0 };
        let law = table!(restitution: self.number(0.3, 1.0), friction: friction);
        table!(gravity: self.planar(0.0, 0.0), body: bodies.to_vec(), collision: law)
    }

    fn tether(&mut self) -> Table {
        let ([sine, cosine], length) = (self.pick(&SLOPES[2..]), self.pick(&[2.0, 3.0, 5.0]));
        let speed = self.number(-4.0, 4.0);
        let mut velocity = self.planar(speed * cosine, speed * sine);
        velocity[2..].fill(self.number(-3.0, 3.0));
        let kind = self.pick(&["rod", "rope", "spring"]);
        let reach = length * if kind == "rod" { 1.0 } else { self.pick(&[0.5, 1.0]) };
        let mut body = self.ball(self.planar(reach * sine, -reach * cosine), velocity, false);
        body.extend(table!(name: "a"));
        let mut link = table!(kind: kind, from: "a", to: self.planar(0.0, 0.0), length: length);
        if kind == "spring" {
            link.extend(table!(stiffness: self.number(20.0, 80.0), damping: self.number(0.0, 3.0)));
        }
        table!(body: vec![body], link: vec![link])
    }
}
