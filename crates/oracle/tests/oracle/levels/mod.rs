//! What must hold of every motion, on seeded levels. These tests need no reference, so they see
//! faults in the logic of events, which every arithmetic shares.
//!
//! `LEVEL_SEEDS=1000..3000` tries other levels.

mod level;

use std::cell::Cell;
use std::sync::LazyLock;

use level::{DURATION, level};
use truearc::{Axis, Event, Input, Obstacle, Scenario, Simulation, State, Trajectory};
use truearc_testing::{Refusals, bits, row};

struct Solved {
    seed: u64,
    trajectory: Trajectory,
    events: Vec<Event>,
}

/// Crushes are refused.
const MOST_REFUSED: f64 = 0.05;

static LEVELS: LazyLock<Vec<Solved>> = LazyLock::new(|| {
    let seeds = std::env::var("LEVEL_SEEDS").unwrap_or("0..100".to_owned());
    let seeds = seeds.split(',').flat_map(|range| {
        let (first, end) = range.split_once("..").expect("ranges, such as 0..100,250..260");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let mut refusals = Refusals::default();
    let solve = |seed: u64| {
        let level = level(seed);
        let solved = level.trajectory().and_then(|it| Ok((it, level.events()?)));
        if let Err(error) = &solved {
            println!("seed {seed}: refused: {error}\n{}", level.to_toml());
        }
        refusals.count(&level, solved).map(|(trajectory, events)| Solved {
            seed,
            trajectory,
            events,
        })
    };
    let levels = seeds.filter_map(solve).collect();
    refusals.assert_at_most(MOST_REFUSED);
    levels
});

/// Fails with every level in which `fault` finds one.
fn assert_no(fault: impl Fn(&Solved) -> Option<String>) {
    let describe = |level: &Solved| {
        let (fault, keys) = (fault(level)?, level.trajectory.scenario().to_toml());
        Some(format!("seed {}: {fault}\n{keys}", level.seed))
    };
    let faults: Vec<String> = LEVELS.iter().filter_map(describe).collect();
    assert!(
        faults.is_empty(),
        "{} of {} levels\n{}",
        faults.len(),
        LEVELS.len(),
        faults.join("\n")
    );
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

#[test]
fn an_impulse_of_zero_changes_no_bit() {
    assert_no(|Solved { seed, trajectory, events }| {
        let event_times = events.iter().map(|event| event.state().time());
        let round_times = (0..24).map(|eighths| f64::from(eighths) / 8.0);
        let times = event_times.chain(round_times).chain([0.3, 1.1, 2.7]);
        // Every other one, since a stop at one time could mend what a stop at the next would show.
        let nothing = |time: f64| Input::at(time).impulse(Axis::Y, 0.0);
        let inputs = times.skip(*seed as usize % 2).step_by(2).map(nothing);
        let poked = inputs.fold(trajectory.scenario().to_builder(), |level, it| level.input(it));
        let poked = poked.build().unwrap();
        let (samples, poked_events) =
            match poked.trajectory().and_then(|it| Ok((it, poked.events()?))) {
                Ok((poked, events)) => (poked.samples(), events),
                Err(error) => return Some(error.to_string()),
            };
        let changed =
            trajectory.samples().zip(samples).find(|(a, b)| bits(&row(*a)) != bits(&row(*b)));
        changed.map(|(before, after)| format!("{before:?} became {after:?}")).or_else(|| {
            let count = events.len().max(poked_events.len());
            let mut pairs = (0..count).map(|index| (events.get(index), poked_events.get(index)));
            pairs.find(|(before, after)| before != after).map(|pair| format!("{pair:?}"))
        })
    });
}

/// The least distance from the body to anything that does not break. It is negative inside a solid.
fn clearance(level: &Scenario, state: &State) -> f64 {
    let (position, axes) = (state.position(), || 0..level.dimensions());
    let half = |axis: usize| level.size().map_or(0.0, |size| size[axis] / 2.0);
    let length = |parts: &[f64]| parts.iter().map(|part| part * part).sum::<f64>().sqrt();
    let walls = level.walls().iter().map(|wall| {
        let height = |axis: usize| {
            let normal = wall.normal()[axis];
            (position[axis] - wall.point()[axis]) * normal - half(axis) * normal.abs()
        };
        axes().map(height).sum::<f64>() / length(wall.normal())
    });
    let obstacles = level.obstacles().iter().filter(|it| !it.breaks()).map(|obstacle| {
        let moved = |axis: usize| obstacle.velocity().map_or(0.0, |it| it[axis] * state.time());
        let from = |point: &[f64]| -> Vec<f64> {
            axes().map(|axis| position[axis] - moved(axis) - point[axis]).collect()
        };
        if let Some((min, max)) = obstacle.as_cuboid() {
            let gaps = || axes().map(|axis| (-from(min)[axis]).max(from(max)[axis]) - half(axis));
            let outside: Vec<f64> = gaps().map(|gap| gap.max(0.0)).collect();
            return length(&outside) + gaps().fold(f64::MIN, f64::max).min(0.0);
        }
        let (start, end) = obstacle.as_segment().unwrap();
        let (offset, along) = (from(start), [end[0] - start[0], end[1] - start[1]]);
        if level.size().is_some() {
            // The widest gap along an axis, or across the segment.
            let gap = |way: [f64; 2]| {
                let dot = |it: &[f64]| way[0] * it[0] + way[1] * it[1];
                let reach =
                    way[0].abs() * half(0) + way[1].abs() * half(1) + dot(&along).abs() / 2.0;
                ((dot(&offset) - dot(&along) / 2.0).abs() - reach) / length(&way)
            };
            return gap([1.0, 0.0]).max(gap([0.0, 1.0])).max(gap([-along[1], along[0]]));
        }
        let share = (offset[0] * along[0] + offset[1] * along[1]) / length(&along).powi(2);
        length(&[0, 1].map(|axis| offset[axis] - share.clamp(0.0, 1.0) * along[axis]))
    });
    walls.chain(obstacles).fold(f64::INFINITY, f64::min) - level.radius()
}

/// Far above the rounding of a position, and far below any distance in a level.
const TOUCHING: f64 = 1e-11;

#[test]
fn the_body_stays_out_of_solids_and_a_held_axis_has_its_value_when_it_touches_none() {
    assert_no(|Solved { trajectory, .. }| {
        let level = trajectory.scenario();
        let is_wrong = |state: &State| {
            let is_down =
                |it: &&Input| it.end().is_some_and(|end| (it.start()..end).contains(&state.time()));
            let is_lost = level.inputs().iter().filter(is_down).any(|input| {
                let mut axes = [Axis::X, Axis::Y, Axis::Z].into_iter().zip(state.velocity());
                axes.any(|(axis, velocity)| {
                    input.velocity_on(axis).is_some_and(|it| it != *velocity)
                })
            });
            let clearance = clearance(level, state);
            clearance < -TOUCHING || (clearance > TOUCHING && is_lost)
        };
        trajectory.samples().find(is_wrong).map(|state| format!("{state:?}"))
    });
}

#[test]
fn the_velocity_is_the_slope_of_the_position() {
    // A step errs by half of itself times the acceleration, and by rounding over itself.
    const STEP: f64 = 1.0 / (1 << 24) as f64;
    const TOLERANCE: f64 = 1e-4;
    assert_no(|Solved { trajectory, events, .. }| {
        let is_wrong = |state: &State| {
            let later = trajectory.state_at(state.time() + STEP).unwrap();
            let moves = later.position().iter().zip(state.position());
            let slope: Vec<f64> = moves.map(|(later, now)| (later - now) / STEP).collect();
            // An event whose time rounds to the row's may still come after it.
            let is_interrupted = events.iter().any(|event| {
                (state.time()..later.time()).contains(&event.state().time())
                    && distance(later.velocity(), state.velocity()) > TOLERANCE
            });
            !is_interrupted && distance(&slope, state.velocity()) > TOLERANCE
        };
        let mut rows = trajectory.samples().filter(|state| state.time() < DURATION);
        rows.find(is_wrong).map(|state| format!("{state:?}"))
    });
}

/// How far a `semi-implicit` run gets from the exact rows.
fn stepping_error(exact: &Trajectory, hz: usize) -> f64 {
    let simulation = Simulation::new("semi-implicit".parse().unwrap()).hz(hz as f64);
    let frames = simulation.run(exact.scenario()).unwrap();
    let rows = frames.step_by(hz / exact.scenario().hz() as usize).zip(exact.samples());
    rows.map(|(frame, row)| distance(frame.unwrap().position(), row.position())).fold(0.0, f64::max)
}

/// A box moved along an axis.
fn moved(obstacle: &Obstacle, axis: usize, nudge: f64) -> Option<Obstacle> {
    let corners: [&[f64]; 2] = obstacle.as_cuboid()?.into();
    let [mut min, mut max] = corners.map(<[f64]>::to_vec);
    (min[axis], max[axis]) = (min[axis] + nudge, max[axis] + nudge);
    let velocity = obstacle.velocity().map_or(vec![0.0; min.len()], <[f64]>::to_vec);
    let moved = Obstacle::cuboid(min, max, obstacle.restitution()).with_velocity(velocity);
    Some(moved.with_friction(obstacle.friction()).with_breaking(obstacle.breaks()))
}

/// Whether a nudge to the start, to gravity or to a box changes the exact path by more than
/// `tolerance`. Such a level hangs on a tie, which a stepped run may take either way.
fn hangs_on_a_tie(exact: &Trajectory, tolerance: f64) -> bool {
    const NUDGE: f64 = 1e-4;
    let level = exact.scenario();
    let nudges = (0..level.dimensions()).flat_map(|axis| [(axis, NUDGE), (axis, -NUDGE)]);
    let nudged = nudges.flat_map(|(axis, nudge)| {
        let start = level.state_at(0.0).unwrap();
        let (mut position, mut gravity) = (start.position().to_vec(), level.gravity().to_vec());
        position[axis] += nudge;
        gravity[axis] *= 1.0 + nudge;
        let boxes = (0..level.obstacles().len()).filter_map(move |index| {
            let mut obstacles = level.obstacles().to_vec();
            obstacles[index] = moved(&obstacles[index], axis, nudge)?;
            Some(level.to_builder().obstacles(obstacles))
        });
        [level.to_builder().position(position), level.to_builder().gravity(gravity)]
            .into_iter()
            .chain(boxes)
    });
    nudged.filter_map(|level| level.build().ok()?.trajectory().ok()).any(|nudged| {
        let mut rows = nudged.samples().zip(exact.samples());
        rows.any(|(a, b)| distance(a.position(), b.position()) > tolerance)
    })
}

#[test]
fn a_fine_semi_implicit_run_tends_to_the_exact_path() {
    // The rule is of first order: a few frames' travel, at 10 units a second.
    const TOLERANCE: f64 = 100.0 / 4096.0;
    let ties = Cell::new(0);
    assert_no(|Solved { seed, trajectory, .. }| {
        if [4096, 32_768].iter().any(|&hz| stepping_error(trajectory, hz) < TOLERANCE) {
            return None;
        }
        let is_tie = hangs_on_a_tie(trajectory, TOLERANCE);
        if is_tie {
            ties.set(ties.get() + 1);
            println!("seed {seed} hangs on a tie");
        }
        (!is_tie).then(|| format!("{} away", stepping_error(trajectory, 32_768)))
    });
    assert!(ties.get() <= LEVELS.len() / 5, "{} levels hang on a tie", ties.get());
}
