//! The default build, and with the feature `mpfr` the same work in one MPFR pass at 128 bits.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use truearc::{Drag, Scenario, Wall};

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

fn last_height(scenario: &Scenario) -> f64 {
    scenario
        .trajectory()
        .expect("it solves")
        .samples()
        .fold(0.0, |_, state| black_box(state).position()[1])
}

fn samples(criterion: &mut Criterion) {
    for (name, drag) in
        [("fading", Drag::fading().retain(0.5)), ("quadratic", Drag::quadratic(0.05))]
    {
        let mut group = criterion.benchmark_group(format!("601 samples of {name}"));
        group.bench_function("default", |bench| bench.iter(|| last_height(&throw(drag, 10.0))));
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

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(20).warm_up_time(std::time::Duration::from_millis(500)).measurement_time(std::time::Duration::from_secs(2));
    targets = samples, one_state, growth
}
criterion_main!(benches);
