//! No log makes `diff` or `identify` panic, or gives a cause a number that is not one.

use fastrand::Rng;
use truearc::log::Log;
use truearc::study;

/// Pieces of every kind, from a standstill to a blow-up, at any scale, with some rows spoilt.
fn odd_log(random: &mut Rng, hz: f64, axes: usize) -> Log {
    let scale = 10f64.powi([0, 0, 2, -9, 150, 300][random.usize(..6)]);
    let (is_whole, jitter) = (random.u8(..4) == 0, [0.0, 0.02, 0.9][random.usize(..3)]);
    let (mut time, mut state) = (0.0, vec![[0.0; 4]; axes]);
    let rows = (0..[2, 3, 5, 9, 40, 150][random.usize(..6)]).map(|_| {
        let dt = (1.0 + jitter * (random.f64() - 0.5)) / hz;
        time += dt;
        let position = state.iter_mut().map(|[p, v, push, kept]| {
            match random.u8(..60) {
                0 => (*v, *push) = (0.0, 0.0),
                1 | 2 => (*v, *kept) = (scale * (random.f64() - 0.5), 1.0),
                3 => (*push, *kept) = (scale * (random.f64() - 0.5), 4.0 * random.f64() - 2.0),
                4 => *p += scale * random.f64(),
                5 if random.u8(..20) == 0 => *p = f64::NAN,
                _ => {}
            }
            *v = *v * *kept + *push * dt;
            *p += *v * dt * f64::from(random.u8(..30) > 0);
            if is_whole { p.round() } else { *p }
        });
        (time, position.collect::<Vec<f64>>(), [])
    });
    Log::from_frames(rows.collect::<Vec<_>>()).unwrap()
}

#[test]
fn odd_logs_get_an_answer_or_an_error() {
    let rounds = std::env::var("ODD_ROUNDS").map_or(150, |it| it.parse().unwrap());
    let mut answers = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let axes = random.usize(1..=3);
        let logs =
            [[1.0, 30.0, 60.0][random.usize(..3)], 144.0].map(|hz| odd_log(&mut random, hz, axes));
        if let Ok(found) = study::diff(&logs, None) {
            let cause = found
                .diagnosis
                .as_ref()
                .map_or(String::new(), |it| format!("{} {}", it.finding, it.fix));
            assert!(!cause.contains("NaN") && !cause.contains("inf"), "{seed}: {found}");
            assert!(!found.to_string().contains("NaN"), "{seed}: {found}");
            answers += 1;
        }
        if seed % 10 == 0
            && let Ok(found) = study::identify(&logs[0], &Default::default())
        {
            assert!(!found.to_string().contains("NaN"), "{seed}: {found}");
        }
    }
    assert!(answers > rounds / 4, "{answers}");
}
