//! Drafts against the solver, which keeps some 20 bits more and shares no series with them.

use fastrand::Rng;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::quad::{Portable, Quad, Simd};
use truearc_math::num::real::Real;
use truearc_model::scenario::{Drag, Obstacle, Spring, Wall};

use super::panels::Draft;
use crate::law::{Errors, Freedom, TIME, VELOCITY};
use crate::margins::{MOST_WORK, SLACK_BITS};
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::timeline::{Request, Timeline};

fn draft_of(scenario: &Scenario) -> Option<Draft> {
    Draft::of(&Problem::new(scenario, scenario.duration()).unwrap())
}

/// A flight, a slide on a floor or in a bowl, or a roll in a bowl or on a dome, in units of any size.
fn random_scenario(random: &mut Rng) -> Scenario {
    let (dimensions, metre) = (random.usize(2..=3), [1.0, 1.0, 64.0, 1e-9, 1e7][random.usize(..5)]);
    let vector = |random: &mut Rng, size: f64| -> Vec<f64> {
        let mut part = || if random.u8(..5) == 0 { 0.0 } else { (2.0 * random.f64() - 1.0) * size };
        (0..dimensions).map(|_| part()).collect()
    };
    let upwards = |y: f64| [0.0, y * metre, 0.0][..dimensions].to_vec();
    let drag = match random.u8(..4) {
        0 => Drag::fading().retain(0.01 + 0.98 * random.f64()),
        1 => Drag::linear().rate(random.f64()),
        _ => Drag::quadratic(libm::exp2(-10.0 * random.f64()) / metre),
    };
    let mut velocity = vector(random, 20.0 * metre);
    let body = Scenario::builder().gravity(&upwards(-9.81)[..]).drag(drag);
    let mut body =
        body.duration(0.1 + 6.0 * random.f64()).position(&vector(random, 100.0 * metre)[..]);
    if random.u8(..3) == 0 {
        body = body.wind(&vector(random, 5.0 * metre)[..]);
    }
    match random.u8(..8) {
        0 if dimensions == 3 => {
            body = body.spin(&vector(random, 200.0)[..]).lift(0.001).angular_drag(random.f64());
        }
        1 => {
            body = body.spring(
                Spring::new(&upwards(1.0)[..], 20.0 * random.f64()).with_damping(random.f64()),
            )
        }
        kind @ 2..=4 => {
            velocity.iter_mut().for_each(|part| *part *= 0.3);
            velocity[1] = 0.0;
            let bowl = Obstacle::hollow_ball(&upwards(0.0)[..], 1.25 * metre, 0.0);
            let floor = Wall::new(&upwards(-1.25)[..], &upwards(1.0)[..], 0.0);
            body = body.position(&upwards(-1.0)[..]).radius(0.25 * metre);
            body = match kind {
                2 => body.wall(floor.with_friction(0.02)),
                3 => body.obstacle(bowl.with_friction(0.05)),
                _ => body.obstacle(bowl),
            };
        }
        kind @ 5..=6 => {
            let aside = if dimensions == 2 { [0.6, 0.8, 0.0] } else { [0.36, 0.8, 0.48] };
            let (side, centre) = (if kind == 5 { -metre } else { metre }, upwards(0.0));
            let round = match kind {
                5 => Obstacle::hollow_ball(&centre[..], 1.25 * metre, 0.0),
                _ => Obstacle::ball(&centre[..], 0.75 * metre, 0.0),
            };
            velocity.fill(0.0);
            body = body.position(&aside.map(|part| part * side)[..dimensions]).radius(0.25 * metre);
            body = body
                .inertia(0.4)
                .obstacle(round.with_friction(2.0))
                .duration(0.6 * random.f64() + 0.01);
            body = body.drag(Drag::linear().rate(random.f64()));
        }
        _ => {}
    }
    body.velocity(&velocity[..]).build().unwrap()
}

/// The largest true error, as a share of the estimate before its slack.
fn worst_share(scenario: &Scenario, draft: &Draft, random: &mut Rng) -> f64 {
    let problem = Problem::new(scenario, scenario.duration()).unwrap();
    let request = Request { with_events: false, most_work: MOST_WORK };
    let Ok(timeline) = Timeline::<Dd>::solve(&problem, request) else { return 0.0 };
    let ends = draft.starts[1..].iter().copied().chain([problem.end * draft.scale]);
    let mut worst = 0.0_f64;
    for (panel, (start, end)) in draft.starts.iter().zip(ends).enumerate() {
        let time =
            if random.bool() { end } else { start + (end - start) * (0.1 + 0.9 * random.f64()) };
        let (x, time) = (Quad::splat(time - start), Real::of(time / draft.scale));
        for index in Freedom::of(&scenario.start()).indices().filter(|&index| index < TIME) {
            let truth = timeline.with_piece(&time, |piece| {
                let (motion, part) = index.checked_sub(VELOCITY).map_or((index, 0), |it| (it, 1));
                let motion = piece.flight.motions().nth(motion).unwrap();
                motion.at(&(&time - &piece.start), &Errors::default()).values[part].0
            });
            let (four, lane) =
                (usize::from(draft.places[index] / 4), usize::from(draft.places[index] % 4));
            if four >= draft.width {
                assert_eq!(truth.hi, 0.0, "{}", scenario.to_toml());
                continue;
            }
            let series = &draft.series[panel * draft.width + four];
            let missed = Portable.normalized(series.at(Portable, &[x])[0]).lane(lane) - truth;
            let estimate = Portable.mul_add(series.error[1], x, series.error[0]).0[lane];
            worst = worst.max(missed.hi.abs() / estimate * power_of_two(SLACK_BITS));
        }
    }
    worst
}

#[test]
fn the_error_leaves_three_quarters_of_the_slack_unused() {
    let cases = std::env::var("PROPTEST_CASES").map_or(300, |cases| cases.parse().unwrap());
    let (mut random, mut drafted) = (Rng::with_seed(1), 0);
    for _ in 0..cases {
        let scenario = random_scenario(&mut random);
        let Some(draft) = draft_of(&scenario) else { continue };
        let share = worst_share(&scenario, &draft, &mut random);
        assert!(share < power_of_two(SLACK_BITS) / 4.0, "{share} in\n{}", scenario.to_toml());
        drafted += 1;
    }
    assert!(drafted > cases / 3, "only {drafted} were drafted");
}

#[test]
fn a_motion_with_an_event_or_a_corner_is_not_drafted() {
    let swing = |speed: f64| {
        let body = Scenario::builder().position([0.0, -1.0]).velocity([speed, 0.0]).radius(0.25);
        let body = body.obstacle(Obstacle::hollow_ball([0.0, 0.0], 1.25, 0.0));
        draft_of(&body.gravity([0.0, -10.0]).duration(1.0).build().unwrap()).is_some()
    };
    // The body leaves the circle if the square of its speed is between 2 g r and 5 g r.
    assert_eq!([4.0, 4.48, 7.07, 7.5].map(swing), [true, false, false, true]);

    let toss = |duration: f64| {
        let body = Scenario::builder().velocity([10.0]).gravity([-10.0]).drag(Drag::quadratic(0.1));
        draft_of(&body.duration(duration).build().unwrap()).is_some()
    };
    // The speed has its corner at the apex, at t = π/4.
    assert_eq!([0.7, 0.8].map(toss), [true, false]);
}
