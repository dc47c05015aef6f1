//! The default build, and with the feature `mpfr` the same work in one MPFR pass at 128 bits.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use truearc::{Axis, Collisions, Drag, Input, Obstacle, Scenario, Wall};

#[inline(always)]
fn throw(drag: Drag, duration: f64) -> Scenario {
    let body =
        Scenario::builder().position(black_box([0.0, 10.0])).velocity(black_box([12.0, 8.0]));
    body.gravity(black_box([0.0, -9.81]))
        .drag(drag)
        .duration(duration)
        .build()
        .expect("a valid scenario")
}

fn last_place(scenario: &Scenario) -> f64 {
    scenario
        .trajectory()
        .expect("it solves")
        .samples()
        .fold(0.0, |_, state| black_box(state).position()[0])
}

fn samples(criterion: &mut Criterion) {
    for (name, drag) in
        [("fading", Drag::fading().retain(0.5)), ("quadratic", Drag::quadratic(0.05))]
    {
        let mut group = criterion.benchmark_group(format!("601 samples of {name}"));
        group.bench_function("default", |bench| bench.iter(|| last_place(&throw(drag, 10.0))));
        #[cfg(feature = "mpfr")]
        group.bench_function("mpfr", |bench| {
            let times: Vec<f64> = (0..=600).map(|index| f64::from(index) / 60.0).collect();
            bench.iter(|| truearc::mpfr::states_at(&throw(drag, 10.0), &times, 128));
        });
    }
}

fn one_state(criterion: &mut Criterion) {
    for (name, drag) in [("rate", Drag::linear().rate(0.7)), ("retain", Drag::linear().retain(0.5))]
    {
        let mut group = criterion.benchmark_group(format!("one linear state from {name}"));
        group.bench_function("default", |bench| {
            bench.iter(|| throw(black_box(drag), 4.0).state_at(black_box(2.3)))
        });
        #[cfg(feature = "mpfr")]
        group.bench_function("mpfr", |bench| {
            bench.iter(|| {
                truearc::mpfr::states_at(&throw(black_box(drag), 4.0), &[black_box(2.3)], 128)
            });
        });
    }
}

fn growth(criterion: &mut Criterion) {
    let trajectory = throw(Drag::fading().retain(0.5), 1e6).trajectory().expect("it solves");
    for time in [1.3, 100.3, 999_999.3] {
        criterion.bench_function(&format!("a fading state at t = {time}"), |bench| {
            bench.iter(|| trajectory.state_at(black_box(time)))
        });
    }
    for bounces in [1_000, 10_000] {
        let floor = Wall::new([0.0, 0.0], [0.0, 1.0], 1.0);
        let ball = throw(Drag::none(), 3.289 * f64::from(bounces))
            .to_builder()
            .wall(floor)
            .build()
            .expect("a valid scenario");
        criterion.bench_function(&format!("{bounces} bounces"), |bench| {
            bench.iter(|| ball.trajectory())
        });
    }
}

/// A ball bounces along a corridor of bricks. Those beyond its reach should cost only their sorting.
fn obstacles(criterion: &mut Criterion) {
    for count in [1_000, 10_000] {
        let bricks = (0..count).map(|index| {
            let (x, y) = (f64::from(index / 2 % 100), f64::from(index / 200 + 1));
            let y = if index % 2 == 0 { y } else { -y - 1.0 };
            Obstacle::cuboid([x, y], [x + 1.0, y + 1.0], 1.0)
        });
        let ball = Scenario::builder().position([0.5, 0.0]).velocity([0.031, 3.1]).radius(0.1);
        let ball = ball.obstacles(bricks).duration(2900.0).build().expect("a valid scenario");
        criterion.bench_function(&format!("5000 bounces among {count} obstacles"), |bench| {
            bench.iter(|| ball.trajectory())
        });
    }
}

fn inputs(criterion: &mut Criterion) {
    for count in [1_000, 10_000] {
        let flaps =
            (0..count).map(|index| Input::at(f64::from(index) * 0.3).velocity(Axis::Y, 1.7));
        let bird = throw(Drag::linear().rate(0.02), f64::from(count) * 0.3).to_builder();
        let bird = bird.inputs(flaps).build().expect("a valid scenario");
        criterion
            .bench_function(&format!("{count} inputs"), |bench| bench.iter(|| bird.trajectory()));
    }
}

/// Balls in a box, as densely and as fast whatever their number. The name has the count of events.
fn balls(criterion: &mut Criterion) {
    for count in [10, 100] {
        let (side, mut gas) = (f64::from(count).sqrt().ceil(), Scenario::builder());
        for index in (0..count).map(f64::from) {
            let (place, heading) =
                ([index % side + 0.5, (index / side).floor() + 0.5], 2.4 * index);
            let ball = Scenario::builder().position(place).velocity([heading.cos(), heading.sin()]);
            gas = gas.body(format!("ball{index}"), ball.radius(0.2));
        }
        for (corner, sign) in [(0.0, 1.0), (side, -1.0)] {
            let walls =
                [[sign, 0.0], [0.0, sign]].map(|normal| Wall::new([corner; 2], normal, 1.0));
            gas = walls.into_iter().fold(gas, |gas, wall| gas.wall(wall));
        }
        let gas =
            gas.collisions(Collisions::new(1.0)).duration(3.0).build().expect("a valid scenario");
        let events = gas.events().expect("it solves").len();
        criterion.bench_function(&format!("{count} balls, {events} events"), |bench| {
            bench.iter(|| gas.trajectory())
        });
    }
}

fn catalogue(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("catalogue");
    for file in std::fs::read_dir("data/scenarios").expect("the folder exists") {
        let file = file.expect("it can be read").path();
        let text = std::fs::read_to_string(&file).expect("it is text");
        let scenario = Scenario::from_toml(&text).expect("a valid scenario");
        let name = file.file_stem().expect("it has a name").to_string_lossy();
        group.bench_function(name, |bench| match scenario.bodies() {
            [_] => bench.iter(|| last_place(&scenario)),
            _ => bench.iter(|| scenario.trajectory().expect("it solves").rows().last()),
        });
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(std::time::Duration::from_millis(500)).measurement_time(std::time::Duration::from_secs(2));
    targets = samples, one_state, growth, obstacles, inputs, balls, catalogue
}
criterion_main!(benches);
