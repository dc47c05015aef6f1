//! `ei` against Arb's stored values and, with the feature `mpfr`, against MPFR.

use truearc::ei;

#[test]
fn reproduces_arb_bit_for_bit() {
    let rows: Vec<_> = include_str!("data/ei.csv").lines().skip(1).collect();
    assert_eq!(rows.len(), 818);
    for row in rows {
        let (x, expected) = row.split_once(',').unwrap();
        let (x, expected): (f64, f64) = (x.parse().unwrap(), expected.parse().unwrap());
        assert_eq!(
            ei(x).to_bits(),
            expected.to_bits(),
            "Ei({x:e}) = {expected:e}, not {:e}",
            ei(x)
        );
    }
}

#[test]
fn limits_have_their_signs() {
    for (x, expected) in [
        (0.0, f64::NEG_INFINITY),
        (-0.0, f64::NEG_INFINITY),
        (f64::MAX, f64::INFINITY),
        (f64::INFINITY, f64::INFINITY),
        (f64::MIN, -0.0),
        (f64::NEG_INFINITY, -0.0),
    ] {
        assert_eq!(ei(x).to_bits(), expected.to_bits(), "at {x:e}");
    }
    assert!(ei(f64::NAN).is_nan());
}

#[cfg(feature = "mpfr")]
mod against_mpfr {
    use rug::Float;
    use rug::float::Round;

    use super::ei;

    const ZERO: f64 = 0.3725074107813666;

    /// Ei(x) lies between a number rounded down and the next one up. Where both give the same
    /// `f64`, that is the answer, with no double rounding of subnormals.
    fn nearest(x: f64) -> f64 {
        let decided = [80, 160, 320].into_iter().find_map(|precision| {
            let mut bound = Float::with_val(precision, x);
            bound.eint_round(Round::Down);
            let low = bound.to_f64();
            bound.next_up();
            (low == bound.to_f64()).then_some(low)
        });
        decided.expect("320 bits should decide the rounding")
    }

    fn assert_correctly_rounded(arguments: impl Iterator<Item = f64>) {
        for x in arguments {
            let (got, expected) = (ei(x), nearest(x));
            assert_eq!(got.to_bits(), expected.to_bits(), "Ei({x:e}) = {expected:e}, not {got:e}");
        }
    }

    /// Ten arguments a round: the benchmark's seven ranges, then the rest of `f64`.
    fn random(seed: u64, rounds: usize) -> impl Iterator<Item = f64> {
        let mut random = fastrand::Rng::with_seed(seed);
        (0..rounds).flat_map(move |_| {
            let sign = if random.bool() { 1.0 } else { -1.0 };
            // Uniform over the bit patterns, so every binade is as likely as any other.
            let mut between_bits =
                |low: f64, high: f64| f64::from_bits(random.u64(low.to_bits()..high.to_bits()));
            let [tiny, any, moderate] = [(1e-300, 1.0), (5e-324, 1.0), (1.0 / 256.0, 128.0)]
                .map(|(low, high)| between_bits(low, high));
            let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
            [
                between(-1.0, 0.0),
                -tiny,
                between(-40.0, -1.0),
                between(-700.0, -40.0),
                between(0.0, 40.0),
                between(40.0, 709.0),
                between(ZERO - 1e-3, ZERO + 1e-3),
                sign * any,
                sign * moderate,
                if sign < 0.0 { between(-740.0, -700.0) } else { between(709.0, 718.0) },
            ]
        })
    }

    fn neighbours(x: f64, each_side: u64) -> impl Iterator<Item = f64> {
        (x.to_bits() - each_side..=x.to_bits() + each_side).map(f64::from_bits)
    }

    /// The argument, between these two, at which `is_past` starts to hold.
    fn threshold(mut before: f64, mut past: f64, is_past: impl Fn(f64) -> bool) -> f64 {
        for _ in 0..60 {
            let middle = before.midpoint(past);
            *(if is_past(nearest(middle)) { &mut past } else { &mut before }) = middle;
        }
        past
    }

    #[test]
    fn random_arguments() {
        assert_correctly_rounded(random(1, 2_000));
    }

    /// Some of these reach the last resort.
    #[test]
    fn every_argument_next_to_the_zero() {
        assert_correctly_rounded(neighbours(ZERO, 10_000));
    }

    #[test]
    fn where_the_method_or_the_kind_of_result_changes() {
        let methods = [f64::MIN_POSITIVE, 1.0 / 32.0, 1.0, 4.0, 80.0, 701.0, 716.0, 717.0, 739.0];
        let results = [
            threshold(700.0, 720.0, f64::is_infinite),
            threshold(-700.0, -720.0, f64::is_subnormal),
            threshold(-720.0, -750.0, |value| value == 0.0),
            f64::from_bits(21),
        ];
        let places = methods.into_iter().chain(results).flat_map(|x| [x, -x]);
        assert_correctly_rounded(places.flat_map(|x| neighbours(x, 20)));
    }

    #[test]
    #[ignore = "takes minutes: cargo test --release --features mpfr --test ei -- --ignored"]
    fn ten_million_random_arguments() {
        assert_correctly_rounded(random(2, 1_000_000));
    }
}
