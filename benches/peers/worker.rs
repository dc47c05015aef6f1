//! truearc's side of `benches/peers/run`. `timing.py` describes the input and output.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::time::Duration;

use cpu_time::ThreadTime;
use truearc::{Drag, End, Link, Obstacle, Scenario, ScenarioBuilder, Wall};

const TURN: Duration = Duration::from_millis(50);

fn main() -> io::Result<()> {
    match std::env::args().nth(1).as_deref() {
        Some("ei") => {
            let arguments = read_numbers()?;
            measure(|values| values.extend(black_box(&arguments).iter().map(|&x| truearc::ei(x))))
        }
        Some("ei-slice") => {
            let arguments = read_numbers()?;
            measure(|values| {
                values.extend_from_slice(black_box(&arguments));
                truearc::special::Function::Ei.eval_slice(values);
            })
        }
        Some("fading") => measure(|values| fly(throw(Drag::fading().retain(0.5)), values)),
        Some("quadratic") => measure(|values| fly(throw(Drag::quadratic(0.05)), values)),
        Some("golf-drive") => measure(|values| fly(golf_drive(), values)),
        Some("pendulum") => measure(|values| fly(pendulum(), values)),
        Some("bounces") => measure(|values| fly(bounces(), values)),
        Some("pegs") => measure(|values| fly(pegs(), values)),
        Some("tumbling") => measure(|values| swing(tumbling(), 7, values)),
        Some("double-pendulum") => measure(|values| swing(double_pendulum(), 1, values)),
        _ => {
            eprintln!("To time truearc beside its peers, run benches/peers/run.");
            Ok(())
        }
    }
}

fn throw(drag: Drag) -> ScenarioBuilder {
    let body = Scenario::builder().position([0.0, 10.0]).velocity([12.0, 8.0]);
    body.gravity([0.0, -9.81]).drag(drag).duration(10.0).hz(60.0)
}

fn golf_drive() -> ScenarioBuilder {
    let ball = Scenario::builder().velocity([65.0, 14.0, 0.0]).spin([0.0, 30.0, 280.0]);
    let ball = ball.drag(Drag::quadratic(0.005)).lift(0.0005).angular_drag(0.04);
    ball.gravity([0.0, -9.81, 0.0]).wind([-2.0, 0.0, 1.0]).duration(6.0).hz(100.0)
}

fn pendulum() -> ScenarioBuilder {
    let bob = Scenario::builder().position([0.0, -1.0]).velocity([4.0, 0.0]).radius(0.25);
    let bob = bob.obstacle(Obstacle::hollow_ball([0.0, 0.0], 1.25, 0.0));
    bob.gravity([0.0, -10.0]).duration(4.0).hz(150.0)
}

/// The 601 samples span 100 bounces.
fn bounces() -> ScenarioBuilder {
    let ball = throw(Drag::quadratic(0.01)).wall(Wall::new([0.0, 0.0], [0.0, 1.0], 1.0));
    ball.duration(103.0).hz(5.83)
}

fn pegs() -> ScenarioBuilder {
    let peg = |place: i32| {
        let (row, column) = (place / 6, place % 6);
        Obstacle::ball([2 * column + row % 2 - 5, 10 - 2 * row].map(f64::from), 0.5, 0.75)
    };
    let ball = Scenario::builder().position([0.3, 12.0]).velocity([0.5, 0.0]).radius(0.25);
    ball.obstacles((0..36).map(peg)).gravity([0.0, -9.81]).duration(6.0).hz(100.0)
}

fn tumbling() -> ScenarioBuilder {
    let body = Scenario::builder().position([0.0; 3]).moments([1.0, 2.0, 3.0]);
    body.spin([0.125, 4.0, 0.125]).duration(6.0).hz(100.0)
}

fn double_pendulum() -> ScenarioBuilder {
    let [upper, lower] = [[1.0, 0.0], [1.0, 1.0]].map(|start| Scenario::builder().position(start));
    let bobs = Scenario::builder().body("a", upper.mass(2.0)).body("b", lower);
    let bobs = bobs.link(Link::rod("a", End::point([0.0, 0.0]))).link(Link::rod("a", "b"));
    bobs.gravity([0.0, -9.81]).duration(5.0).hz(120.0)
}

/// As [`fly`], for a system. Each row's values are taken from the column `first` on.
fn swing(builder: ScenarioBuilder, first: usize, values: &mut Vec<f64>) {
    let scenario = black_box(builder).build().expect("the scenario is valid");
    for row in scenario.trajectory().expect("the motion can be solved").rows() {
        values.extend(truearc::State::row(&row.expect("the row can be rounded")).skip(first));
    }
}

/// One of the scenarios of `motions.py`, from building it to its last sample.
fn fly(builder: ScenarioBuilder, values: &mut Vec<f64>) {
    let scenario = black_box(builder).build().expect("the scenario is valid");
    for state in scenario.trajectory().expect("the motion can be solved").samples() {
        match (state.position(), state.velocity(), state.spin()) {
            (&[x, y], &[vx, vy], []) => values.extend([x, y, vx, vy]),
            (&[x, y, z], &[vx, vy, vz], &[wx, wy, wz]) => {
                values.extend([x, y, z, vx, vy, vz, wx, wy, wz])
            }
            _ => unreachable!("each motion is of one of those two kinds"),
        }
    }
}

fn read_numbers() -> io::Result<Vec<f64>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect())
}

fn measure(mut pass: impl FnMut(&mut Vec<f64>)) -> io::Result<()> {
    let (mut values, mut best) = (Vec::new(), Duration::MAX);
    let turn = ThreadTime::now();
    while turn.elapsed() < TURN {
        values.clear();
        let start = ThreadTime::now();
        pass(black_box(&mut values));
        best = best.min(start.elapsed());
    }
    let numbers = std::iter::once(best.as_secs_f64()).chain(values);
    io::stdout().write_all(&numbers.flat_map(f64::to_ne_bytes).collect::<Vec<_>>())
}
