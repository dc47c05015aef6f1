//! The special functions against Arb's stored values and, with the feature `mpfr`, against MPFR.

use truearc::special::Function::{self, *};

const ALL: [Function; 7] = [Ei, E1, EiScaled, E1Scaled, Ein, Phi1, Phi2];
/// The zero of Ei.
const ZERO: f64 = 0.3725074107813666;

#[track_caller]
fn assert_same(function: Function, x: f64, got: f64, expected: f64) {
    let is_same = got.to_bits() == expected.to_bits() || (got.is_nan() && expected.is_nan());
    assert!(is_same, "{function}({x:e}) = {expected:e}, not {got:e}");
}

/// Fourteen arguments a round: the benchmark's seven ranges, then the rest of `f64`. E₁ and Ein
/// mirror Ei, and so do their arguments.
fn random(function: Function, seed: u64, rounds: usize) -> impl Iterator<Item = f64> {
    let mirror = if matches!(function, E1 | E1Scaled | Ein) { -1.0 } else { 1.0 };
    let mut random = fastrand::Rng::with_seed(seed << 8 | function as u64);
    (0..rounds).flat_map(move |_| {
        let sign = if random.bool() { 1.0 } else { -1.0 };
        // Uniform over the bit patterns, so every binade is as likely as any other.
        let [tiny, any, small, moderate, large] =
            [(1e-300, 1.0), (5e-324, f64::MAX), (1e-19, 1.0), (4e-3, 128.0), (128.0, 1e37)]
                .map(|(low, high): (f64, f64)| random.u64(low.to_bits()..high.to_bits()))
                .map(f64::from_bits);
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        [
            between(-1.0, 0.0),
            -tiny,
            between(-40.0, -1.0),
            between(-700.0, -40.0),
            between(0.0, 40.0),
            between(40.0, 709.0),
            between(ZERO - 1e-3, ZERO + 1e-3),
            between(0.0, 2.0),
            sign * any,
            sign * small,
            sign * moderate,
            sign * large,
            sign * between(700.0, 1100.0),
            if sign < 0.0 { between(-740.0, -700.0) } else { between(709.0, 725.0) },
        ]
        .map(|x| mirror * x)
    })
}

#[test]
fn reproduces_arb_bit_for_bit() {
    let of_ei = include_str!("data/ei.csv").lines().skip(1).map(|row| ("ei", row));
    let others = include_str!("data/special.csv").lines().skip(1);
    let rows: Vec<_> = of_ei.chain(others.map(|row| row.split_once(',').unwrap())).collect();
    assert_eq!(rows.len(), 818 + 672);
    for (name, row) in rows {
        let (function, (x, expected)) = (name.parse().unwrap(), row.split_once(',').unwrap());
        let x = x.parse().unwrap();
        assert_same(function, x, function.eval(x), expected.parse().unwrap());
    }
}

#[test]
fn limits_have_their_signs() {
    const INF: f64 = f64::INFINITY;
    for (function, values) in [
        (Ei, [-0.0, -INF, -INF, INF]),
        (E1, [-INF, INF, INF, 0.0]),
        (EiScaled, [-0.0, -INF, -INF, 0.0]),
        (E1Scaled, [-0.0, INF, INF, 0.0]),
        (Ein, [-INF, -0.0, 0.0, INF]),
        (Phi1, [0.0, 1.0, 1.0, INF]),
        (Phi2, [0.0, 0.5, 0.5, INF]),
    ] {
        for (x, expected) in [-INF, -0.0, 0.0, INF].into_iter().zip(values) {
            assert_same(function, x, function.eval(x), expected);
        }
        assert!(function.eval(f64::NAN).is_nan());
    }
    assert_same(Ei, f64::MAX, truearc::ei(f64::MAX), INF);
    assert_same(Ei, f64::MIN, truearc::ei(f64::MIN), -0.0);
}

/// The first two terms of each series make an exact tie, which the rest breaks.
#[test]
fn near_ties_fall_on_the_right_side() {
    let two_to = |n: i32| libm::scalbn(1.0, n);
    for (function, x, expected) in [
        (Phi1, two_to(-52), 1f64.next_up()), // 1 + x/2 + x²/6
        (Phi1, -3.0 * two_to(-53), 1f64.next_down()),
        (Phi2, -two_to(54), two_to(-54)), // -1/x - 1/x² + eˣ/x²
        (Ein, two_to(-52), two_to(-52)),  // x - x²/4 + x³/18
        (Ein, -two_to(-51), -two_to(-51).next_up()),
        (EiScaled, two_to(53), two_to(-53).next_up()), // 1/x + 1/x² + 2/x³
        (E1Scaled, two_to(54), two_to(-54)),
    ] {
        assert_same(function, x, function.eval(x), expected);
    }
}

#[test]
fn slices_have_the_bits_of_single_calls() {
    let odd = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, 0.0, -0.0, f64::MAX, f64::MIN, 5e-324];
    for function in ALL {
        let mixed: Vec<f64> = random(function, 3, 1_000).chain(odd).collect();
        let mut sorted = mixed.clone();
        sorted.sort_by(f64::total_cmp);
        // Each formula meets arguments that are far outside its domain.
        let mut sprinkled = sorted.clone();
        let strangers = mixed.iter().zip(odd.iter().cycle()).flat_map(|(a, b)| [a, b]);
        sprinkled.iter_mut().step_by(5).zip(strangers).for_each(|(x, stranger)| *x = *stranger);
        let short = (0..70).map(|length| &mixed[length..2 * length]);
        for arguments in [&mixed[..], &sorted, &sprinkled, &odd].into_iter().chain(short) {
            let mut values = arguments.to_vec();
            function.eval_slice(&mut values);
            for (&x, value) in arguments.iter().zip(values) {
                assert_same(function, x, value, function.eval(x));
            }
        }
    }
}

#[test]
fn names_are_read_back() {
    let names = ALL.map(|function| function.to_string());
    assert_eq!(names, ["ei", "e1", "ei-scaled", "e1-scaled", "ein", "phi1", "phi2"]);
    assert_eq!(names.map(|name| name.parse::<Function>().unwrap()), ALL);
    let error = "e1-scale".parse::<Function>().unwrap_err();
    assert_eq!(error.to_string(), "unknown function `e1-scale`; did you mean `e1-scaled`?");
}

#[cfg(feature = "mpfr")]
mod against_mpfr {
    use rug::Float;
    use rug::float::Constant;

    use super::*;

    /// The textbook formula, within a few units of the last of `bits` places.
    fn textbook(function: Function, x: f64, bits: u32) -> Float {
        let cancelled = (-libm::ilogb(x)).max(0) as u32 + 4;
        let with_guard = |guard: u32| Float::with_val(bits + guard, x);
        match function {
            Ei => with_guard(0).eint(),
            E1 => -textbook(Ei, -x, bits),
            // Ei would leave MPFR's range. The terms n!/xⁿ⁺¹ gain at least 16 bits each.
            EiScaled if x.abs() > 1e8 => {
                (1..bits / 16 + 1).rev().fold(with_guard(0).recip(), |sum, n| (sum * n + 1) / x)
            }
            EiScaled => with_guard(0).eint() * (-with_guard(0)).exp(),
            E1Scaled => -textbook(EiScaled, -x, bits),
            Ein => {
                let x = with_guard(cancelled + 12);
                Float::with_val(x.prec(), Constant::Euler) + x.clone().abs().ln() - (-x).eint()
            }
            Phi1 => with_guard(0).exp_m1() / x,
            Phi2 => (with_guard(cancelled).exp_m1() - x) / x / x,
            _ => unreachable!("{function} has no formula here"),
        }
    }

    /// Where both ends of an interval round to the same `f64`, that is the answer, with no double
    /// rounding of subnormals.
    fn nearest(function: Function, x: f64) -> f64 {
        // This one is a tie but for eˣ, which no precision shows.
        if function == Phi2 && x == -libm::scalbn(1.0, 54) {
            return -1.0 / x;
        }
        let decided = [80, 160, 320].into_iter().find_map(|bits| {
            let value = textbook(function, x, bits);
            if !value.is_normal() {
                return Some(value.to_f64());
            }
            let error = value.clone() >> (bits - 5);
            let low = (value.clone() - &error).to_f64();
            (low == (value + error).to_f64()).then_some(low)
        });
        decided.unwrap_or_else(|| panic!("320 bits should decide {function}({x:e})"))
    }

    fn assert_correctly_rounded(function: Function, arguments: impl Iterator<Item = f64>) {
        let mut arguments: Vec<f64> = arguments.collect();
        arguments.sort_by(f64::total_cmp);
        let mut in_a_slice = arguments.clone();
        function.eval_slice(&mut in_a_slice);
        for (x, in_a_slice) in arguments.into_iter().zip(in_a_slice) {
            let expected = nearest(function, x);
            assert_same(function, x, function.eval(x), expected);
            assert_same(function, x, in_a_slice, expected);
        }
    }

    fn neighbours(x: f64, each_side: u64) -> impl Iterator<Item = f64> {
        let around = (x.to_bits() - each_side..=x.to_bits() + each_side).map(f64::from_bits);
        around.filter(|x| x.is_finite())
    }

    /// The argument, between these two, at which `is_past` starts to hold.
    fn threshold(
        function: Function,
        mut before: f64,
        mut past: f64,
        is_past: fn(f64) -> bool,
    ) -> f64 {
        for _ in 0..60 {
            let middle = before.midpoint(past);
            *(if is_past(nearest(function, middle)) { &mut past } else { &mut before }) = middle;
        }
        past
    }

    #[test]
    fn random_arguments() {
        for function in ALL {
            assert_correctly_rounded(function, random(function, 1, 700));
        }
    }

    /// Some of these reach the last resort.
    #[test]
    fn every_argument_next_to_the_zero() {
        for function in [Ei, EiScaled] {
            assert_correctly_rounded(function, neighbours(ZERO, 10_000));
        }
    }

    /// With few bits in the argument, the leading terms of a series may make a tie.
    #[test]
    fn short_arguments_and_their_neighbours() {
        let powers = (-64..=-20).chain(20..=64).chain(100..=124);
        let short =
            powers.flat_map(|n| [1.0, -1.0, 3.0, -3.0, 5.0, -7.0].map(|m| libm::scalbn(m, n)));
        for function in ALL {
            assert_correctly_rounded(function, short.clone().flat_map(|x| neighbours(x, 2)));
        }
    }

    #[test]
    fn where_the_method_or_the_kind_of_result_changes() {
        let small = [f64::from_bits(21), f64::MIN_POSITIVE, 1.0 / 64.0, 1.0 / 16.0, 1.0, 4.0];
        let large =
            [80.0, 100.0, 701.0, 716.0, 724.0, 739.0, 1024.0, 1.0 / f64::MIN_POSITIVE, f64::MAX];
        let results = [
            threshold(Ei, 700.0, 720.0, f64::is_infinite),
            threshold(Ei, -700.0, -720.0, f64::is_subnormal),
            threshold(Ei, -720.0, -750.0, |value| value == 0.0),
            threshold(Phi1, 700.0, 720.0, f64::is_infinite),
            threshold(Phi2, 700.0, 730.0, f64::is_infinite),
        ];
        let places = small.into_iter().chain(large).chain(results).flat_map(|x| [x, -x]);
        for function in ALL {
            assert_correctly_rounded(function, places.clone().flat_map(|x| neighbours(x, 20)));
        }
    }

    #[test]
    #[ignore = "takes minutes: cargo test --release --features mpfr --test special -- --ignored"]
    fn a_million_random_arguments_of_each() {
        for function in ALL {
            assert_correctly_rounded(function, random(function, 2, 72_000));
        }
    }
}
