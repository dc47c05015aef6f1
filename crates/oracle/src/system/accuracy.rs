//! The errors that a system's pieces claim, against the same motions at a higher precision.

use fastrand::Rng;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::num::unbounded::Unbounded;
use truearc_model::scenario::{Drag, End, Link};

use super::assembly::Problems;
use super::solver::Solver;
use crate::margins::{MOST_WORK, SLACK_BITS};
use crate::scenario::Scenario;

const TRUE_BITS: u32 = 160;
const TIMES: usize = 40;

/// A body that tumbles, or two on rods, ropes or springs, with drag or without.
fn random_scenario(random: &mut Rng) -> Scenario {
    let (kind, dimensions) = (random.u8(..5), random.usize(2..=3));
    let mut vector = |count: usize, size: f64| -> Vec<f64> {
        (0..count).map(|_| (2.0 * random.f64() - 1.0) * size).collect()
    };
    let [duration, coefficient, ..] = vector(2, 1.0)[..] else { unreachable!() };
    let whole = Scenario::builder().duration(2.0 + duration);
    if kind == 0 {
        let moments: Vec<f64> = vector(3, 0.9).iter().map(|part| 3.0 + part).collect();
        let body = whole.position([0.0; 3]).moments(&moments[..]).spin(&vector(3, 6.0)[..]);
        return body.build().unwrap();
    }
    let mut bob = |mass: f64| {
        let bob = Scenario::builder().position(&vector(dimensions, 2.0)[..]).mass(mass);
        bob.drag(if coefficient > 0.3 { Drag::quadratic(0.1 * coefficient) } else { Drag::none() })
    };
    let (bobs, origin) = (whole.body("a", bob(2.0)).body("b", bob(1.0)), &[0.0; 3][..dimensions]);
    let lower = match kind {
        1 => Link::spring("a", "b", 30.0),
        2 => Link::rope("a", "b"),
        _ => Link::rod("a", "b"),
    };
    let bobs = bobs.link(Link::rod("a", End::point(origin))).link(lower);
    bobs.gravity(&[0.0, -9.81, 0.0][..dimensions]).build().unwrap()
}

/// The largest true error of what a solver gives, as a share of the estimate before its slack.
fn worst_share(mut solver: Solver<Dd>, truth: &mut Solver<Unbounded>, end: f64) -> f64 {
    let mut worst = 0.0_f64;
    for time in (1..=TIMES).map(|step| end * step as f64 / TIMES as f64) {
        if solver.reach(time).is_err() || truth.reach(time).is_err() {
            break;
        }
        for (path, true_path) in solver.paths.iter().zip(&truth.paths) {
            let piece = path.iter().rfind(|piece| piece.start <= time).unwrap();
            let true_piece = true_path.iter().rfind(|piece| piece.start <= time).unwrap();
            piece.visit_at(&Real::of(time), |slot, _, found| {
                let series = true_piece.series[slot].as_ref();
                let exact = series.map_or(Real::zero(), |it| it.at(&Real::of(time)).value);
                let missed = (exact - Real(Unbounded::of_dd(found.value.0))).size();
                if missed > power_of_two(-140) {
                    worst = worst.max(missed * power_of_two(Dd::precision()) / found.radius);
                }
            });
        }
    }
    worst
}

#[test]
fn the_error_leaves_three_quarters_of_the_slack_unused() {
    let cases = std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap());
    let (mut random, mut compared) = (Rng::with_seed(1), 0);
    for _ in 0..cases {
        let scenario = random_scenario(&mut random);
        let problems = Problems::new(&scenario, scenario.duration()).unwrap();
        let worst = with_precision(TRUE_BITS, || {
            let mut truth = Solver::new(&problems, false, MOST_WORK);
            [Solver::quick(&problems), Solver::new(&problems, false, MOST_WORK)]
                .map(|solver| worst_share(solver, &mut truth, scenario.duration()))
        });
        let most = power_of_two(SLACK_BITS) / 4.0;
        assert!(worst.iter().all(|&share| share < most), "{worst:?} in\n{}", scenario.to_toml());
        compared += usize::from(worst[0] > 0.0);
    }
    assert!(compared > cases / 2, "only {compared} were compared");
}
