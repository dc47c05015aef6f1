//! The errors that pieces claim, against the same motions at a higher precision. A double-double and
//! a big float share a tape, but not its recurrence.

use fastrand::Rng;
use truearc_math::kernels::Kernels;
use truearc_math::num::dd::{Dd, power_of_two};
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::{Arithmetic, Real};
use truearc_math::num::unbounded::Unbounded;
use truearc_model::scenario::{Drag, Obstacle, Spring, Wall};

use crate::law::Evaluated;
use crate::margins::{Aim, MOST_WORK, SLACK_BITS};
use crate::piece::Piece;
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::stream::{Pieces, Request};
use crate::timeline::Timeline;

const REQUEST: Request = Request { with_events: false, most_work: MOST_WORK };
const TRUE_BITS: u32 = 160;

/// A flight, bounces, a slide on a floor or in a bowl, or a roll in a bowl or on a dome, in units of
/// any size.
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
        body.duration(0.1 + 4.0 * random.f64()).position(&vector(random, 100.0 * metre)[..]);
    if random.u8(..3) == 0 {
        body = body.wind(&vector(random, 5.0 * metre)[..]);
    }
    match random.u8(..9) {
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
        7 => {
            let floor = Wall::new(&upwards(-1.0)[..], &upwards(1.0)[..], 0.9);
            body = body.position(&upwards(0.0)[..]).wall(floor).rest_speed(metre);
        }
        _ => {}
    }
    body.velocity(&velocity[..]).build().unwrap()
}

fn values<A: Kernels>(piece: &Piece<A>, time: f64) -> Vec<Evaluated<A>> {
    let motions = piece.flight.motions().enumerate();
    motions.map(|(index, motion)| piece.evaluate(index, motion, &(-&piece.start + time))).collect()
}

/// The largest true error of what `pieces` give, as a share of the estimate before its slack.
fn worst_share(mut pieces: Pieces<Dd>, truth: &Timeline<Unbounded>, random: &mut Rng) -> f64 {
    let mut worst = 0.0_f64;
    while let Ok(Some(piece)) = pieces.next() {
        let (start, length) =
            (piece.start.approximate(), (&piece.end - &piece.start).approximate());
        let count = 2 * piece.flight.panels().map_or(1, |panels| panels.starts.len());
        for _ in (0..count).filter(|_| length > 1e-9) {
            let time = start + length * (0.001 + 0.998 * random.f64());
            let Some(truth) = truth.with_piece(&Real::of(time), |it| values(it, time)) else {
                continue;
            };
            for (motion, (found, truth)) in values(&piece, time).iter().zip(truth).enumerate() {
                for part in usize::from(motion >= 3)..2 {
                    let missed = &truth.values[part] - Real(Unbounded::of_dd(found.values[part].0));
                    let allowed =
                        found.errors[part].approximate() + 1e-12 * truth.errors[part].size();
                    let share = missed.shifted(SLACK_BITS - piece.unit).size() / allowed;
                    worst = if missed.is_zero() { worst } else { worst.max(share) };
                }
            }
        }
    }
    worst
}

#[test]
fn the_error_leaves_three_quarters_of_the_slack_unused() {
    let cases = std::env::var("PROPTEST_CASES").map_or(40, |cases| cases.parse().unwrap());
    let (mut random, mut compared) = (Rng::with_seed(1), 0);
    for _ in 0..cases {
        let scenario = random_scenario(&mut random);
        let problem = Problem::new(&scenario, scenario.duration()).unwrap();
        let worst = with_precision(TRUE_BITS, || {
            let mut truth = Timeline::<Unbounded>::new(&problem, REQUEST);
            truth.extend(&Real::zero(), usize::MAX).ok()?;
            let start = Pieces::<Dd>::new(&problem, REQUEST).ok()?;
            let later = Timeline::<Unbounded>::new(&problem, REQUEST)
                .extend(&Real::zero(), 0)
                .ok()?
                .narrowed();
            let sources = [start.clone().aiming(Aim::QUICK), start].into_iter().chain(later);
            Some(sources.map(|it| worst_share(it, &truth, &mut random)).collect::<Vec<f64>>())
        });
        let Some(worst) = worst else { continue };
        let most = power_of_two(SLACK_BITS) / 4.0;
        assert!(worst.iter().all(|&share| share < most), "{worst:?} in\n{}", scenario.to_toml());
        compared += usize::from(worst[0] > 0.0);
    }
    assert!(compared > cases / 2, "only {compared} were compared");
}
