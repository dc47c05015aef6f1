//! Seeded levels of tiles, lifts, steps and ramps. Their numbers are round, so events coincide.

use fastrand::Rng;
use truearc::{Axis, Condition, Control, Input, Obstacle, Scenario, ScenarioBuilder, Wall};

pub const DURATION: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
enum Body {
    Point,
    Ball,
    Box,
}

struct Designer {
    rng: Rng,
    dimensions: usize,
    body: Body,
}

/// A level in 2D, or for every third seed in 3D. A draft that is not valid is drawn again.
pub fn level(seed: u64) -> Scenario {
    let body = [Body::Ball, Body::Box, Body::Ball, Body::Box, Body::Point][seed as usize % 5];
    let dimensions = if seed.is_multiple_of(3) { 3 } else { 2 };
    let mut designer = Designer { rng: Rng::with_seed(seed), dimensions, body };
    (0..100).find_map(|_| designer.draft().build().ok()).expect("most drafts are valid")
}

impl Designer {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    fn sometimes(&mut self, share: f64) -> bool {
        self.rng.f64() < share
    }

    /// A multiple of a half.
    fn between(&mut self, least: i32, most: i32) -> f64 {
        f64::from(self.rng.i32(2 * least..=2 * most)) / 2.0
    }

    fn vector(&self, parts: [f64; 3]) -> Vec<f64> {
        parts[..self.dimensions].to_vec()
    }

    fn draft(&mut self) -> ScenarioBuilder {
        let feet = if self.body == Body::Point { 0.0 } else { 0.5 };
        let position = [self.between(-1, 0), feet + self.pick(&[0.0, 0.0, 1.25, 2.0, 5.0]), 0.0];
        let velocity = [self.pick(&[0.0, 0.0, 1.0, 2.0]), 0.0, self.pick(&[0.0, 0.0, 1.0])];
        let mut level = Scenario::builder()
            .position(self.vector(position))
            .velocity(self.vector(velocity))
            .gravity(self.vector([0.0, -10.0, 0.0]))
            .rest_speed(0.1)
            .duration(DURATION)
            .hz(8.0);
        level = match self.body {
            Body::Point => level,
            Body::Ball => level.radius(0.5),
            Body::Box => level.size(self.vector([1.0; 3])),
        };
        if self.sometimes(0.15) {
            level = level.max_fall_speed(5.0);
        }
        level = self.ground(level);
        for _ in 0..self.rng.u8(1..4) {
            level = self.feature(level);
        }
        self.player(level)
    }

    fn friction(&mut self) -> f64 {
        self.pick(&[0.0, 0.0, 0.5])
    }

    fn tile(&mut self, [x, y, z]: [f64; 3], [width, height, depth]: [f64; 3]) -> Obstacle {
        let (min, max) = (self.vector([x, y, z]), self.vector([x + width, y + height, z + depth]));
        let restitution = self.pick(&[0.0, 0.0, 0.0, 0.5]);
        Obstacle::cuboid(min, max, restitution).with_friction(self.friction())
    }

    /// A plane, or a row of tiles with gaps above one.
    fn ground(&mut self, mut level: ScenarioBuilder) -> ScenarioBuilder {
        let is_tiled = self.sometimes(0.5);
        let point = self.vector([0.0, if is_tiled { -3.0 } else { 0.0 }, 0.0]);
        let floor = Wall::new(point, self.vector([0.0, 1.0, 0.0]), 0.0);
        level = level.wall(floor.with_friction(self.friction()));
        for x in [-4.0, -2.0, 0.0, 2.0, 4.0].into_iter().filter(|_| is_tiled) {
            let tile = self.tile([x, -1.0, -8.0], [2.0, 1.0, 16.0]);
            if self.sometimes(0.9) {
                level = level.obstacle(tile.with_breaking(self.sometimes(0.15)));
            }
        }
        level
    }

    /// A step, a floating tile, a lift, a wall along the way, or a ramp.
    fn feature(&mut self, level: ScenarioBuilder) -> ScenarioBuilder {
        let (x, z) = (self.between(0, 3), self.pick(&[-4.0, -4.0, -1.0, 0.5]));
        let size =
            [self.pick(&[1.0, 2.0]), self.pick(&[0.5, 1.0, 1.0, 2.0]), self.pick(&[2.0, 8.0])];
        match self.rng.u8(..7) {
            0 | 1 => level.obstacle(self.tile([x, 0.0, z], size)),
            2 => {
                let corner = [x - 1.0, self.between(1, 3), z];
                level.obstacle(self.tile(corner, size).with_breaking(self.sometimes(0.3)))
            }
            3 => {
                let velocity = self.pick(&[[0.0, 1.0, 0.0], [0.0, 0.5, 0.0], [1.0, 0.0, 0.0]]);
                let corner = [x - 2.0, self.pick(&[-0.5, 0.0]), z];
                level.obstacle(
                    self.tile(corner, [2.0, 0.5, 8.0]).with_velocity(self.vector(velocity)),
                )
            }
            4 if self.dimensions == 3 => {
                level.obstacle(self.tile([-1.0, 0.0, 0.5], [x + 1.0, 6.0, 1.0]))
            }
            4 => level.obstacle(self.tile([x, 0.0, z], [1.0, 6.0, 8.0])),
            5 if self.dimensions == 2 => {
                let ramp = Obstacle::segment([x, 0.0], [x + size[0], size[1]], 0.0);
                level.obstacle(ramp.with_friction(self.friction()))
            }
            _ => {
                let normals =
                    [[-1.0, 1.0, 0.0], [-1.0, 2.0, 0.0], [-3.0, 4.0, 0.0], [-2.0, 0.0, -1.0]];
                let normal = self.pick(&normals);
                let ramp = Wall::new(self.vector([x + 1.0, 0.0, 0.0]), self.vector(normal), 0.0);
                level.wall(ramp.with_friction(self.friction()))
            }
        }
    }

    /// Runs by a held velocity or by controls, and jumps.
    fn player(&mut self, mut level: ScenarioBuilder) -> ScenarioBuilder {
        let (speed, release) = (self.pick(&[1.0, 2.0, 2.0, 4.0]), self.pick(&[1.0, 2.0, 4.0, 4.0]));
        match self.rng.u8(..8) {
            0..5 => {
                let mut run = Input::at(self.pick(&[0.0, 0.0, 0.5])).until(release);
                if self.dimensions == 3 && self.sometimes(0.6) {
                    run = run.velocity(Axis::Z, 1.0);
                }
                level = level.input(run.velocity(Axis::X, speed));
            }
            5 => {
                level =
                    level.input(Input::at(0.0).until(release).acceleration(Axis::X, 2.0 * speed))
            }
            _ => {
                level = level
                    .control(Control::new().until(release).toward(Axis::X, speed).acceleration(8.0))
            }
        }
        if self.sometimes(0.4) {
            let brake = Control::new().at(self.pick(&[0.0, release])).toward(Axis::X, 0.0);
            level = level.control(brake.acceleration(self.pick(&[2.0, 20.0])));
        }
        if self.sometimes(0.25) {
            level = level.control(Control::new().when(Condition::Falling).gravity_scale(2.0));
        }
        for _ in 0..self.rng.u8(..3) {
            let jump = Input::at(f64::from(self.rng.u8(1..10)) / 4.0);
            let jump = jump.velocity(Axis::Y, self.pick(&[4.0, 5.0, 8.0]));
            level = level.input(if self.sometimes(0.7) {
                jump.when(Condition::Grounded)
            } else {
                jump
            });
        }
        level
    }
}
