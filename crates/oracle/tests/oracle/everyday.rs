//! Seeded scenarios typed with round numbers, as people type them. Few are refused, and those that
//! are answered keep the laws of physics.

use fastrand::Rng;
use truearc::{Axis, Drag, Input, Obstacle, Scenario, ScenarioBuilder, State, Wall};
use truearc_testing::{Refusals, row};

/// Draws round numbers in metres with y up, and gives them in a game's own units.
struct Typist {
    rng: Rng,
    /// What one metre along each axis is.
    metre: [f64; 2],
}

impl Typist {
    fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            metre: [[1.0, 1.0], [100.0, 100.0], [32.0, -32.0]][seed as usize % 3],
        }
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sometimes(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// A multiple of a half.
    fn within(&mut self, size: i32) -> f64 {
        f64::from(self.rng.i32(-2 * size..=2 * size)) / 2.0
    }

    fn length(&self, metres: f64) -> f64 {
        metres * self.metre[1].abs()
    }

    fn vector(&self, x: f64, y: f64) -> [f64; 2] {
        [x * self.metre[0], y * self.metre[1]]
    }

    fn wall(&mut self, point: [f64; 2], normal: [f64; 2], friction: f64) -> Wall {
        let normal = [0, 1].map(|axis| normal[axis] * self.metre[axis].signum());
        let restitution = self.pick(&[0.0, 0.0, 0.3, 0.5, 0.8, 1.0]);
        Wall::new(self.vector(point[0], point[1]), normal, restitution).with_friction(friction)
    }

    fn thrown(&mut self, radius: f64) -> ScenarioBuilder {
        let (x, y, vx, vy) =
            (self.within(1), self.pick(&[3.0, 3.5, 5.0]), self.within(5), self.within(4));
        let gravity = self.pick(&[-9.8, -9.81, -10.0]);
        let body = Scenario::builder().position(self.vector(x, y)).velocity(self.vector(vx, vy));
        body.gravity(self.vector(0.0, gravity)).radius(self.length(radius)).duration(3.0).hz(20.0)
    }

    /// Floors, boxes, ramps and Vs, with resting starts, buttons, caps and every law but `launch`.
    fn everyday(&mut self) -> ScenarioBuilder {
        let radius = self.pick(&[0.0, 0.1, 0.25, 0.5]);
        let (ramp, ground) =
            (self.pick(&[[3.0, 4.0], [1.0, 1.0], [1.0, 2.0], [0.6, 0.8]]), self.pick(&[0.0, 0.1]));
        let floor = ([0.0, ground], [0.0, 1.0]);
        let walls = match self.rng.u8(..5) {
            0 => vec![floor],
            1 => vec![
                floor,
                ([-4.0, 0.0], [1.0, 0.0]),
                ([4.0, 0.0], [-1.0, 0.0]),
                ([0.0, 6.0], [0.0, -1.0]),
            ],
            2 => vec![([0.0, 0.0], ramp)],
            3 => vec![floor, ([-2.0, 0.0], ramp)],
            _ => vec![([0.0, 0.0], ramp), ([0.0, 0.0], [-ramp[0], ramp[1]])],
        };
        let mut body = self.thrown(radius);
        if self.sometimes(0.3) {
            let (point, [x, y]) = walls[0];
            let lift = radius / f64::hypot(x, y);
            let along = if x == 0.0 { 0.0 } else { 2.0 };
            body = body
                .position(self.vector(x * lift - along * y, point[1] + y * lift + along * x))
                .velocity([0.0, 0.0]);
        }
        for (point, normal) in walls {
            body = body.wall(self.wall(point, normal, 0.0));
        }
        let drags = [
            Drag::none(),
            Drag::none(),
            Drag::linear().retain(0.5),
            Drag::linear().rate_per_axis([2.0, 0.0]),
            Drag::fading().retain(0.5),
            Drag::quadratic(0.05 / self.length(1.0)),
            Drag::brake(self.length(2.0)),
        ];
        body = body.drag(self.pick(&drags));
        if self.sometimes(0.3) {
            let speed = self.within(4);
            body = body.input(
                Input::at(self.pick(&[0.0, 0.5])).until(1.5).velocity(Axis::X, self.length(speed)),
            );
        }
        if self.sometimes(0.3) {
            body = body
                .input(Input::at(self.pick(&[0.25, 1.0])).velocity(Axis::Y, 5.0 * self.metre[1]));
        }
        if self.sometimes(0.2) {
            body = body.max_fall_speed(self.length(6.0));
        }
        if self.sometimes(0.5) { body.rest_speed(self.length(0.05)) } else { body }
    }

    /// Still obstacles over a floor, with friction and spin, and nothing that drives the body.
    fn world(&mut self) -> ScenarioBuilder {
        let (radius, friction) = (self.pick(&[0.1, 0.25, 0.5]), self.pick(&[0.0, 0.1, 0.3, 1.0]));
        let mut body = self.thrown(radius).rest_speed(self.length(0.05));
        body = body.wall(self.wall([0.0, 0.0], [0.0, 1.0], friction));
        for _ in 0..self.rng.u8(2..6) {
            let (x, y, size) =
                (self.within(4), self.pick(&[0.0, 0.5, 1.0]), self.pick(&[0.5, 1.0]));
            let (here, there) = (self.vector(x, y), self.vector(x + 2.0 * size, y + size));
            let restitution = self.pick(&[0.0, 0.3, 0.8, 1.0]);
            let corner =
                |choose: fn(f64, f64) -> f64| [0, 1].map(|axis| choose(here[axis], there[axis]));
            let obstacle = match self.rng.u8(..4) {
                0 => Obstacle::ball(here, self.length(size), restitution),
                1 => Obstacle::segment(here, there, restitution),
                _ => Obstacle::cuboid(corner(f64::min), corner(f64::max), restitution),
            };
            body = body.obstacle(obstacle.with_friction(friction));
        }
        let spin = self.within(10) * (self.metre[0] * self.metre[1]).signum();
        if self.sometimes(0.5) { body.inertia(0.4).spin([spin]) } else { body }
    }
}

/// The least distance from the body to a surface, which is negative inside a solid.
fn clearance(scenario: &Scenario, state: &State) -> f64 {
    let from = |point: &[f64]| [0, 1].map(|axis| state.position()[axis] - point[axis]);
    let dot = |a: [f64; 2], b: &[f64]| a[0] * b[0] + a[1] * b[1];
    let length = |[x, y]: [f64; 2]| x.hypot(y);
    let walls = scenario.walls().iter().map(|wall| {
        dot(from(wall.point()), wall.normal()) / wall.normal()[0].hypot(wall.normal()[1])
    });
    let obstacles = scenario.obstacles().iter().map(|obstacle| {
        if let Some((center, radius)) = obstacle.as_ball() {
            length(from(center)) - radius
        } else if let Some((min, max)) = obstacle.as_cuboid() {
            length([0, 1].map(|axis| (-from(min)[axis]).max(from(max)[axis]).max(0.0)))
        } else {
            let (start, end) = obstacle.as_segment().unwrap();
            let along = [end[0] - start[0], end[1] - start[1]];
            let share = (dot(from(start), &along) / dot(along, &along)).clamp(0.0, 1.0);
            length([0, 1].map(|axis| from(start)[axis] - share * along[axis]))
        }
    });
    walls.chain(obstacles).fold(f64::INFINITY, f64::min) - scenario.radius()
}

fn energy(scenario: &Scenario, state: &State) -> f64 {
    let square = |parts: &[f64]| parts.iter().map(|part| part * part).sum::<f64>();
    let turning =
        scenario.inertia().unwrap_or(0.0) * scenario.radius().powi(2) * square(state.spin());
    (square(state.velocity()) + turning) / 2.0 - scenario.gravity()[1] * state.position()[1]
}

/// The samples, once they are seen to be outside every solid.
fn solve(builder: ScenarioBuilder, refusals: &mut Refusals) -> Option<(Scenario, Vec<State>)> {
    let scenario = builder.build().unwrap();
    let samples: Vec<State> = refusals.count(&scenario, scenario.trajectory())?.samples().collect();
    for state in &samples {
        assert!(clearance(&scenario, state) > -1e-11, "{state:?}\n{}", scenario.to_toml());
    }
    Some((scenario, samples))
}

#[test]
fn everyday_scenarios_are_answered_and_stay_in_front_of_every_wall() {
    let mut refusals = Refusals::default();
    for seed in 0..300 {
        solve(Typist::new(seed).everyday(), &mut refusals);
    }
    refusals.assert_at_most(0.01);
}

#[test]
fn worlds_keep_the_body_out_gain_no_energy_and_mirror_exactly() {
    let mut refusals = Refusals::default();
    for seed in 0..150 {
        let Some((world, samples)) = solve(Typist::new(seed).world(), &mut refusals) else {
            continue;
        };
        let energies: Vec<f64> = samples.iter().map(|state| energy(&world, state)).collect();
        assert!(
            energies.is_sorted_by(|before, after| *after <= before + 1e-13 * energies[0]),
            "{}",
            world.to_toml()
        );

        let mut mirror = Typist::new(seed);
        mirror.metre[0] *= -1.0;
        let (_, mirrored) = solve(mirror.world(), &mut refusals).unwrap();
        for (state, mirrored) in samples.into_iter().zip(mirrored) {
            let flipped = row(mirrored)
                .into_iter()
                .zip([1.0, -1.0].into_iter().cycle())
                .map(|(value, sign)| value * sign);
            assert_eq!(row(state), flipped.collect::<Vec<f64>>(), "{}", world.to_toml());
        }
    }
    refusals.assert_at_most(0.01);
}
