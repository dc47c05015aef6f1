//! No damage to a log makes the reader panic, stall, or give a time or a precision that is no number.
//! `FUZZ_ROUNDS` lengthens the run, and `FUZZ_SEED` starts it elsewhere.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fastrand::Rng;
use truearc::Scenario;
use truearc::log::{Log, LogOptions, TimeUnit};

use super::printed::{frames, scenario};
use truearc_testing::game::{fill, print};

/// A hundred times what the slowest takes.
const STALL: Duration = Duration::from_secs(20);

const SEEDS: [(&str, &str); 20] = [
    ("t,x,y,vx,vy,spin", "$t,$x,$y,$u,$v,3"),
    ("\"Time (s)\";\"Distance (cm)\";note", "$t;$Y;ok"),
    ("frame dt x y z", "$n 0.0167 $x $y 0"),
    ("t,name,pos", "$ms,ball,\"($x, $y)\"\n$ms,crate,\"(1, 2)\""),
    ("mass A\nt\tx\ty\tv_{x}\tmass", "$t\t$x\t$y\t$u\t2"),
    ("t,vx,vy", "$epoch,$u,$v"),
    ("", "$t,$x,$y,$u,$v"),
    ("", "$n $t $x $y"),
    ("", "$x\t$y"),
    ("", "game.js:42 $whole_ms $x $y 0"),
    ("", "$t jump ($x, $y)\n$t wall slide ($x, $y) ($u, $v)"),
    ("", "[$t, $x, $y]"),
    ("[", "  [\n    $ms,\n    \"$x\",\n    [$y, $v]\n  ],"),
    ("{\"rows\": [", "[$t, \"air\", $x, $y], [$t, \"wall\", $x, $y],"),
    ("{\"t\": [0, 1, 2, 3, 4], \"x\": [1, 2, 4, 7, 9], \"y\": [", "$y,"),
    ("", "{\"t\":$t,\"id\":1,\"pos\":[$x,$y],\"vel\":{\"x\":$u,\"y\":$v}}"),
    ("", "[2024.03.01-12.30.07:123][$n]LogTemp: X=$x Y=$y Z=0"),
    ("", "12:30:$clock frame=$n ($x, $y, 0)\nBall:Update () (at Assets/Ball.cs:21)"),
    ("", "State {\n    time: $tms,\n    position: Vec2(\n        $x,\n        $y,\n    ),\n}"),
    ("", "a=$t b=$x c=$y vel=($u, $v)"),
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n\n", ",", ";", "\t", " ", "\"", "(", ")", "[", "]", "[[", "]]", "{", "}", "=", ":", "-", ".", "t", "x",
    "y", "pos", "vel", "frame", "dt", "id", "ms", "0", "1", "1e308", "-1e308", "1e-320", "1e29", "1e99999", "nan",
    "inf", "∞", "é", "12:00:01.5", "Vec3", "a.js:1 ", "0,05", "┌", "_{", "#", "(cm)",
];

fn mutated(random: &mut Rng) -> String {
    let (header, row) = SEEDS[random.usize(..SEEDS.len())];
    let count = [1, 2, 3, 6, 12, 30][random.usize(..6)];
    let mut text = print(header, &frames()[..count], |frame| fill(row, frame));
    for _ in 0..random.usize(..6) {
        let places: Vec<usize> = text.char_indices().map(|it| it.0).chain([text.len()]).collect();
        let start = random.usize(..places.len());
        let range = places[start]..places[(start + random.usize(..12)).min(places.len() - 1)];
        let (piece, own) = (PIECES[random.usize(..PIECES.len())], text[range.clone()].to_owned());
        match random.usize(..8) {
            0 => text.truncate(range.start),
            1 => text = text.lines().rev().map(|line| format!("{line}\n")).collect(),
            2 => text.insert_str(range.start, &own.repeat(random.usize(..40))),
            3 | 4 if !own.is_empty() => text = text.replace(own.chars().next().unwrap(), piece),
            _ => text.replace_range(range, piece),
        }
    }
    text
}

fn options(random: &mut Rng) -> LogOptions {
    let units = [TimeUnit::S, TimeUnit::Ns, TimeUnit::Frames, TimeUnit::Dt];
    (0..random.usize(..3)).fold(LogOptions::default(), |options, _| match random.usize(..14) {
        0..=2 => options.hz(60.0),
        3 | 4 => options.skip_bad_rows(true),
        5 => options.skip_idle(true),
        6 => options.time_unit(units[random.usize(..units.len())]),
        7 => options.columns(["t,x,y", "_,vx", "x,y,id", "dt,z"][random.usize(..4)]),
        8 => options.time_column(["none", "x", "frame"][random.usize(..3)]),
        9 => options.body("ball"),
        10 => options.lines(3..=9),
        11 => options.axes("y,-x"),
        12 => options.position_columns("b,c").decimal(','),
        _ => options.strict(true),
    })
}

fn is_sound(log: &Log) -> bool {
    let times: Vec<f64> = log.states().map(|state| state.time()).collect();
    times.is_sorted_by(|a, b| a < b)
        && times.iter().chain([&log.time_error]).all(|time| time.is_finite())
        && log.finite_rows().iter().all(|row| !log.position.print_error(row.position).is_nan())
        && !log.summary().contains("NaN Hz")
}

#[test]
fn no_mutation_breaks_the_reader() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse::<u64>().unwrap());
    let (scenario, first) = (Scenario::from_toml(&scenario()).unwrap(), setting("FUZZ_SEED", 0));
    let fault = |seed: u64| {
        let mut random = Rng::with_seed(seed);
        let (text, options, start) = (mutated(&mut random), options(&mut random), Instant::now());
        let read = || {
            if seed.is_multiple_of(2) {
                Log::read(&text, &options)
            } else {
                Log::read_for(&scenario, &text, &options)
            }
        };
        let is_fine = catch_unwind(AssertUnwindSafe(|| read().map_or(true, |log| is_sound(&log))));
        (!is_fine.unwrap_or(false) || start.elapsed() > STALL)
            .then(|| format!("seed {seed}: {text:?}"))
    };
    let faults: Vec<String> =
        (first..first + setting("FUZZ_ROUNDS", 1000)).filter_map(fault).take(10).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
