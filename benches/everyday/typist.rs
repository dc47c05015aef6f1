//! Scenarios as people type them: round numbers, so that ties and exact corners are common.

use std::fmt::Display;

use fastrand::Rng;

type Kind = (&'static str, fn(&mut Typist));

pub const KINDS: [Kind; 8] = [
    ("tile levels", Typist::tile_level),
    ("pinball", Typist::pinball),
    ("billiards", Typist::billiards),
    ("ramps", Typist::ramps),
    ("lifts", Typist::lift),
    ("springs", Typist::spring),
    ("pendulums", Typist::pendulum),
    ("3D rooms", Typist::room),
];

/// A scenario file in the making.
pub struct Typist {
    rng: Rng,
    keys: String,
    tables: String,
}

impl Typist {
    pub fn scenario(rng: Rng, kind: fn(&mut Self)) -> String {
        let mut typist = Self { rng, keys: "hz = 60\n".to_owned(), tables: String::new() };
        kind(&mut typist);
        typist.keys + &typist.tables
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sometimes(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// A multiple of a half.
    fn halves(&mut self, least: i32, most: i32) -> f64 {
        f64::from(self.rng.i32(2 * least..=2 * most)) / 2.0
    }

    fn key(&mut self, name: &str, value: impl Display) {
        self.keys += &format!("{name} = {value}\n");
    }

    fn key_of<T: Copy + Display>(&mut self, name: &str, choices: &[T]) -> T {
        let value = self.pick(choices);
        self.key(name, value);
        value
    }

    fn table(&mut self, name: &str, keys: &[&str]) {
        self.tables += &format!("[[{name}]]\n{}\n", keys.join("\n"));
    }

    fn start(&mut self, position: &[f64], velocity: &[f64], gravity: f64, durations: &[f64]) {
        let mut down = vec![0.0; position.len()];
        down[position.len().min(2) - 1] = -gravity;
        self.keys +=
            &format!("position = {position:?}\nvelocity = {velocity:?}\ngravity = {down:?}\n");
        self.key_of("duration", durations);
    }

    fn gravity(&mut self) -> f64 {
        self.pick(&[9.8, 9.81, 10.0, 20.0])
    }

    fn material(&mut self, restitutions: &[f64], frictions: &[f64]) -> String {
        format!("restitution = {}\nfriction = {}", self.pick(restitutions), self.pick(frictions))
    }

    fn wall(&mut self, point: &[f64], normal: &[f64], material: &str) {
        self.table("wall", &[&format!("point = {point:?}\nnormal = {normal:?}"), material]);
    }

    fn cuboid(&mut self, min: &[f64], max: &[f64], more: &str) {
        self.table("obstacle", &[&format!("box = {{ min = {min:?}, max = {max:?} }}"), more]);
    }

    fn ball(&mut self, center: &[f64], radius: f64, more: &str) {
        let shape = format!("ball = {{ center = {center:?}, radius = {radius} }}");
        self.table("obstacle", &[&shape, more]);
    }

    fn segment(&mut self, from: [f64; 2], to: [f64; 2], more: &str) {
        self.table("obstacle", &[&format!("segment = {{ from = {from:?}, to = {to:?} }}"), more]);
    }

    /// Two walls on each of these axes, at 0 and at a length.
    fn enclose(&mut self, lengths: &[Option<f64>], material: &str) {
        for (axis, length) in lengths.iter().enumerate() {
            let Some(length) = *length else { continue };
            let along = |value: f64| -> Vec<f64> {
                (0..lengths.len()).map(|other| if other == axis { value } else { 0.0 }).collect()
            };
            self.wall(&along(0.0), &along(1.0), material);
            self.wall(&along(length), &along(-1.0), material);
        }
    }

    fn drag(&mut self, share: f64) {
        let laws = [
            "{ law = 'linear', rate = 0.2 }",
            "{ law = 'linear', retain = 0.5 }",
            "{ law = 'quadratic', coefficient = 0.05 }",
            "{ law = 'quadratic', coefficient = 0.1 }",
        ];
        if self.sometimes(share) {
            self.key_of("drag", &laws);
        }
    }

    /// A point, a box or a ball, which may roll. Returns how far it reaches below its position.
    fn body(&mut self) -> f64 {
        match self.rng.u8(..5) {
            0 => 0.0,
            1 | 2 => {
                let size = self.pick(&[[1.0, 1.0], [0.5, 1.0], [1.0, 2.0]]);
                self.key("size", format!("{size:?}"));
                size[1] / 2.0
            }
            _ => {
                self.inertia();
                self.key_of("radius", &[0.25, 0.5])
            }
        }
    }

    fn inertia(&mut self) {
        if self.sometimes(0.5) {
            self.key_of("inertia", &[0.4, 0.4, 0.5]);
        }
    }

    /// Running, jumping and a heavier fall.
    fn play(&mut self) {
        let (at, speed) = (self.halves(0, 1), self.pick(&[2, 3, 4, 6, -2]));
        let span = format!("at = {at}\nuntil = {}", at + self.halves(1, 3));
        let toward = format!("toward = {{ x = {speed} }}");
        match self.rng.u8(..4) {
            0 => self.table("control", &[&span, &toward, "acceleration = 20"]),
            1 => self.table("control", &[&span, &toward, "rate = 8"]),
            _ => self.table("input", &[&span, &format!("velocity = {{ x = {speed} }}")]),
        }
        for second in 0..self.rng.u8(..4) {
            let (at, speed) = (f64::from(second) + self.halves(0, 1), self.pick(&[5, 8, 10]));
            let jump = format!("at = {at}\nwhen = 'grounded'\nvelocity = {{ y = {speed} }}");
            self.table("input", &[&jump]);
        }
        if self.sometimes(0.3) {
            self.table("control", &["when = 'falling'\ngravity_scale = 2"]);
        }
        if self.sometimes(0.2) {
            self.key_of("max_fall_speed", &[10, 20]);
        }
    }

    fn tile_level(&mut self) {
        let (height, gravity) = (self.body() + self.pick(&[0.0, 0.0, 1.0, 2.0]), self.gravity());
        let x = self.pick(&[0.0, 0.5]);
        self.start(&[x, height], &[0.0; 2], gravity, &[3.0, 5.0, 10.0]);
        let material = self.material(&[0.0, 0.0, 0.0, 0.5], &[0.0, 0.0, 0.3, 1.0]);
        self.wall(&[0.0, -3.0], &[0.0, 1.0], &material);
        for column in -4..16 {
            let tops: &[f64] = match if column < 2 { 9 } else { self.rng.u8(..10) } {
                0 => &[],
                1 => &[0.0, 1.0],
                2 => &[0.0, 1.0, 2.0],
                3 => &[0.0, 4.0],
                _ => &[0.0],
            };
            for &top in tops {
                let breaks = top == 4.0 && self.sometimes(0.5);
                let (x, more) = (f64::from(column), format!("{material}\nbreaks = {breaks}"));
                self.cuboid(&[x, top - 1.0], &[x + 1.0, top], &more);
            }
        }
        self.play();
    }

    fn pinball(&mut self) {
        let (x, velocity) = (self.halves(1, 7), [self.halves(-3, 3), self.halves(-2, 2)]);
        let gravity = self.pick(&[2.0, 5.0, 9.81, 10.0]);
        self.start(&[x, 10.0], &velocity, gravity, &[3.0, 5.0, 10.0]);
        self.key_of("radius", &[0.1, 0.2, 0.25]);
        self.inertia();
        self.drag(0.25);
        let material = self.material(&[0.3, 0.5, 0.8], &[0.0, 0.0, 0.1, 0.3]);
        self.enclose(&[Some(8.0), Some(12.0)], &material);
        let (radius, bumper) =
            (self.pick(&[0.1, 0.25, 0.5]), self.material(&[0.5, 0.8, 1.0], &[0.0]));
        for row in 0..self.rng.u8(1..4) {
            for column in 0..4 - row % 2 {
                let center = [1 + row % 2 + 2 * column, 8 - 2 * row].map(f64::from);
                self.ball(&center, radius, &bumper);
            }
        }
        let gap = self.pick(&[0.0, 0.5, 1.0]);
        self.segment([0.0, 3.0], [4.0 - gap, 1.0], &material);
        self.segment([8.0, 3.0], [4.0 + gap, 1.0], &material);
    }

    /// Seen from above with a drag in place of the cloth, or in 3D with the cloth's friction.
    fn billiards(&mut self) {
        let radius = self.key_of("radius", &[0.025, 0.03, 0.05]);
        let (x, z) = (self.pick(&[0.25, 0.5, 1.0]), self.pick(&[0.25, 0.5]));
        let (vx, vz) = (self.halves(1, 5), self.halves(-2, 2));
        let cushion = self.material(&[0.7, 0.8, 0.9], &[0.0, 0.2]);
        if self.sometimes(0.4) {
            self.start(&[x, z], &[vx, vz], 0.0, &[5.0, 10.0]);
            self.enclose(&[Some(2.0), Some(1.0)], &cushion);
            self.inertia();
            self.drag(1.0);
            if self.sometimes(0.5) {
                self.ball(&[1.5, 0.5], radius, "restitution = 0.9");
            }
            return;
        }
        self.start(&[x, radius, z], &[vx, 0.0, vz], 9.81, &[3.0, 5.0, 10.0]);
        self.key("inertia", 0.4);
        self.key_of("spin", &["[0, 0, 0]", "[0, 0, 0]", "[0, 0, 50]", "[0, 20, 0]", "[0, 0, -50]"]);
        let cloth = self.material(&[0.0, 0.5], &[0.2]);
        self.wall(&[0.0; 3], &[0.0, 1.0, 0.0], &cloth);
        self.enclose(&[Some(2.0), None, Some(1.0)], &cushion);
        if self.sometimes(0.5) {
            self.key("drag", "{ law = 'linear', rate = 0.2 }");
        }
    }

    fn ramps(&mut self) {
        let (height, gravity) = (self.body() + self.halves(3, 5), self.gravity());
        let (x, vx) = (self.halves(-3, 1), self.pick(&[0.0, 0.0, 1.0, 2.0, -1.0]));
        self.start(&[x, height], &[vx, 0.0], gravity, &[3.0, 5.0, 10.0]);
        self.drag(0.25);
        let material = self.material(&[0.0, 0.0, 0.3, 0.5, 0.8], &[0.0, 0.1, 0.3, 0.5, 1.0]);
        let (rise, run) = (self.pick(&[1.0, 2.0, 3.0]), self.pick(&[3.0, 4.0]));
        match self.rng.u8(..3) {
            0 => self.wall(&[0.0; 2], &[rise, run + 1.0], &material),
            1 => self.segment([-run, rise], [0.0; 2], &material),
            _ => {
                self.segment([-run - 4.0, rise], [-run, rise], &material);
                self.segment([-run, rise], [0.0; 2], &material);
            }
        }
        if self.sometimes(0.5) {
            self.wall(&[0.0; 2], &[0.0, 1.0], &material);
        } else {
            self.segment([0.0; 2], [20.0, 0.0], &material);
        }
        if self.sometimes(0.5) {
            let foot = self.pick(&[0.0, 2.0, 4.0]);
            self.segment([foot, 0.0], [foot + run, rise], &material);
        }
        if self.sometimes(0.4) {
            self.play();
        }
    }

    /// The lift keeps above the floor and the ledge, so it crushes nothing.
    fn lift(&mut self) {
        let (height, gravity) = (2.0 + self.body() + self.pick(&[0.0, 0.0, 1.0]), self.gravity());
        let x = self.halves(-1, 1);
        self.start(&[x, height], &[0.0; 2], gravity, &[3.0, 4.0, 5.0]);
        self.drag(0.2);
        let material = self.material(&[0.0, 0.0, 0.5], &[0.0, 0.3, 0.5, 1.0]);
        let velocity = self.pick(&["[0, 1]", "[0, 2]", "[0, -1]", "[1, 0]", "[-2, 0]", "[1, 1]"]);
        self.cuboid(&[-2.0, 1.5], &[2.0, 2.0], &format!("{material}\nvelocity = {velocity}"));
        self.cuboid(&[8.0, -1.0], &[14.0, 1.0], &material);
        self.wall(&[0.0, -10.0], &[0.0, 1.0], &material);
        if self.sometimes(0.5) {
            self.play();
        }
    }

    fn spring(&mut self) {
        let dimensions = self.pick(&[1, 2, 2, 3]);
        let position = [self.halves(2, 5), self.halves(2, 5), self.halves(0, 1)];
        let velocity = [self.pick(&[0.0, 0.0, 2.0]), self.pick(&[0.0, 0.0, 5.0]), 0.0];
        let anchor = &[self.halves(1, 5), self.halves(1, 3), 0.0][..dimensions];
        let gravity = if self.sometimes(0.4) { 0.0 } else { self.gravity() };
        self.start(&position[..dimensions], &velocity[..dimensions], gravity, &[5.0, 10.0, 30.0]);
        let stiffness = self.pick(&[4, 10, 25, 100]);
        let damping = self.pick(&[0.0, 0.5, 1.0, 4.0, 10.0, 20.0]);
        let mut keys = format!("anchor = {anchor:?}, stiffness = {stiffness}, damping = {damping}");
        if self.sometimes(0.2) {
            keys += &format!(", velocity = {:?}", &[4.0, 0.0, 0.0][..dimensions]);
        }
        self.key("spring", format!("{{ {keys} }}"));
        self.drag(0.35);
        if self.sometimes(0.4) {
            let mut up = vec![0.0; dimensions];
            up[dimensions.min(2) - 1] = 1.0;
            let material = self.material(&[0.0, 0.5, 0.8], &[0.0, 0.0, 0.3]);
            self.wall(&up, &up, &material);
        }
    }

    fn pendulum(&mut self) {
        let starts = [[1.0, 0.0], [0.6, -0.8], [0.8, -0.6], [0.0, -1.0], [3.0, -4.0], [2.0, 0.0]];
        let ([x, y], gravity) = (self.pick(&starts), self.pick(&[9.8, 9.81, 10.0]));
        let push = if x == 0.0 { self.halves(1, 8) } else { 0.0 };
        let (length, durations) = (f64::hypot(x, y).round(), [5.0, 10.0, 20.0, 30.0]);
        let dimensions = self.pick(&[2, 2, 2, 3]);
        let velocity = [push, 0.0, self.pick(&[0.0, 1.0, 2.0])];
        self.start(&[x, y, 0.0][..dimensions], &velocity[..dimensions], gravity, &durations);
        self.drag(0.4);
        let center = &[0.0; 3][..dimensions];
        let shape = format!("ball = {{ center = {center:?}, radius = {length}, hollow = true }}");
        let material = self.material(&[0.0], &[0.0, 0.0, 0.0, 0.1]);
        self.table("obstacle", &[&shape, &material]);
    }

    fn room(&mut self) {
        let radius = self.key_of("radius", &[0.1, 0.25, 0.5]);
        let position = [self.halves(2, 5), 1.0 + radius + self.pick(&[0.0, 1.0, 2.0]), 3.0];
        let velocity = [self.halves(-4, 4), self.pick(&[0.0, 0.0, 2.0, 5.0]), self.halves(-2, 2)];
        let gravity = self.gravity();
        self.start(&position, &velocity, gravity, &[3.0, 5.0, 10.0]);
        self.inertia();
        self.drag(0.25);
        let material = self.material(&[0.0, 0.3, 0.5, 0.8], &[0.0, 0.3, 0.5]);
        self.enclose(&[Some(8.0), Some(4.0), Some(6.0)], &material);
        if self.sometimes(0.6) {
            self.cuboid(&[3.0, 0.0, 2.0], &[5.0, 1.0, 4.0], &material);
        }
        if self.sometimes(0.3) {
            self.ball(&[6.0, 0.0, 3.0], 1.0, &material);
        }
    }
}
