//! truearc's side of `benches/peers/run`. `timing.py` describes the input and output.

use std::hint::black_box;
use std::io::{self, Read, Write};
use std::time::{Duration, Instant};

use truearc::{Drag, Scenario};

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
        Some("fading") => measure(|values| fly(Drag::fading().retain(0.5), values)),
        Some("quadratic") => measure(|values| fly(Drag::quadratic(0.05), values)),
        _ => {
            eprintln!("To time truearc beside its peers, run benches/peers/run.");
            Ok(())
        }
    }
}

/// The scenario of `trajectories.py`, from building it to its last sample.
fn fly(drag: Drag, values: &mut Vec<f64>) {
    let builder = Scenario::builder()
        .position([0.0, 10.0])
        .velocity([12.0, 8.0])
        .gravity([0.0, -9.81])
        .drag(drag)
        .duration(10.0)
        .hz(60.0);
    let scenario = black_box(builder).build().expect("the scenario is valid");
    for state in scenario.trajectory().expect("free flight can be solved").samples() {
        let (position, velocity) = (state.position(), state.velocity());
        values.extend([position[0], position[1], velocity[0], velocity[1]]);
    }
}

fn read_numbers() -> io::Result<Vec<f64>> {
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes).collect())
}

fn measure(mut pass: impl FnMut(&mut Vec<f64>)) -> io::Result<()> {
    let (mut values, mut best) = (Vec::new(), Duration::MAX);
    let deadline = Instant::now() + TURN;
    while Instant::now() < deadline {
        values.clear();
        let start = Instant::now();
        pass(black_box(&mut values));
        best = best.min(start.elapsed());
    }
    let numbers = std::iter::once(best.as_secs_f64()).chain(values);
    io::stdout().write_all(&numbers.flat_map(f64::to_ne_bytes).collect::<Vec<_>>())
}
