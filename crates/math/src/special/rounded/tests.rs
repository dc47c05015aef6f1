//! Each path against its error budget and against the others. `--nocapture` shows the largest
//! share of each budget that was used.

use std::any::type_name;

use super::fixed::Fixed;
use super::tables::ZERO;
use super::*;
use crate::num::cpu::on_baseline;
use crate::num::dd::{Dd, power_of_two};

macro_rules! for_each_method {
    ($check:ident) => {
        $check::<Ei>();
        $check::<EiScaled>();
        $check::<Ein>();
        $check::<Phi<1>>();
        $check::<Phi<2>>();
    };
}

/// The estimate at one argument, not yet rounded.
impl Work for f64 {
    type Output = Estimate;

    fn with(self, _: impl Fn(f64) -> bool, formula: impl Fn(f64) -> Estimate) -> Estimate {
        formula(self)
    }
}

/// Seeded arguments for every branch of every path.
fn arguments(rounds: usize) -> impl Iterator<Item = f64> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..rounds).flat_map(move |_| {
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        [
            sign * libm::exp2(between(-1074.0, 1024.0)),
            sign * libm::exp2(between(-62.0, -8.0)),
            sign * libm::exp2(between(-8.0, 1.0)),
            sign * libm::exp2(between(1.0, 11.0)),
            sign * libm::exp2(between(11.0, 122.0)),
            ZERO[0] + sign * libm::exp2(between(-54.0, -5.0)),
            sign * between(700.0, 740.0),
        ]
    })
}

/// Both sides of every boundary between pieces or series, where they are at their worst.
fn edges() -> impl Iterator<Item = f64> {
    (fast::FIRST_PIECE.to_bits()..=fast::PIECES_TO.to_bits())
        .step_by(1 << fast::PIECE_SHIFT)
        .flat_map(|edge| (edge - 50..edge + 50).map(f64::from_bits))
        .flat_map(|x| [x, -x])
}

fn assert_within_budget<M>(path: &str, shares: impl Iterator<Item = (f64, f64)>) {
    let name = type_name::<M>().rsplit("::").next().unwrap();
    let (x, share) = shares.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap();
    println!("{name}, {path}: at most {:.3} of the budget, at {x:e}", share.abs());
    assert!(share.abs() < 1.0, "{name}, {path}: off by {share} times the budget at {x:e}");
}

#[test]
fn fast_path_keeps_its_budget() {
    fn check<M: Method>() {
        let shares = arguments(15_000).chain(edges()).filter_map(|x| {
            let (fast, better) = (M::fast(x, x)?, M::double_double(x));
            // Next to the zero the second path is no better, and the last resort must judge.
            if better.error > better.value.hi.abs() * power_of_two(-75) {
                return None;
            }
            let truth = better.value.scaled(power_of_two(better.exponent - fast.exponent));
            Some((x, (Dd::sum(fast.value.hi, fast.value.lo) - truth).hi / fast.error))
        });
        assert_within_budget::<M>("the fast path", shares);
    }
    for_each_method!(check);
}

fn share_of_budget<M: Method>(x: f64, estimate: Estimate) -> (f64, f64) {
    let truth = M::last_resort(x).scaled(-estimate.exponent);
    let error = truth - &Fixed::from(estimate.value.hi) - &Fixed::from(estimate.value.lo);
    (x, error.to_f64() / estimate.error)
}

#[test]
fn fast_path_keeps_its_budget_next_to_the_zero() {
    fn check<M: Method>() {
        let offsets = (20..=54).flat_map(|n| [power_of_two(-n), -power_of_two(-n)]).chain([0.0]);
        let near = offsets.map(|offset| ZERO[0] + offset);
        let shares = near.map(|x| share_of_budget::<M>(x, M::fast(x, x).unwrap()));
        assert_within_budget::<M>("the fast path next to the zero", shares);
    }
    check::<Ei>();
    check::<EiScaled>();
}

#[test]
fn double_double_path_keeps_its_budget() {
    fn check<M: Method>() {
        let longest_sums = [1f64.next_down(), 1.0, 4.0, 4f64.next_up(), 80.0, 80f64.next_up()];
        let arguments = arguments(20).chain(longest_sums.into_iter().flat_map(|x| [x, -x]));
        let shares = arguments
            .filter(|&x| M::extreme(x).is_none())
            .map(|x| share_of_budget::<M>(x, M::double_double(x)));
        assert_within_budget::<M>("the double-double path", shares);
    }
    for_each_method!(check);
}

#[test]
fn fast_path_decides_nearly_always() {
    fn check<M: Method>() {
        let estimates: Vec<_> = arguments(20_000).filter_map(|x| M::fast(x, x)).collect();
        let undecided = estimates.iter().filter(|estimate| !estimate.round_normal().1).count();
        println!("{}: {undecided} of {} undecided", type_name::<M>(), estimates.len());
        assert!(estimates.len() > 80_000 && undecided < estimates.len() / 500);
    }
    for_each_method!(check);
}

#[test]
fn slower_paths_give_the_same_bits() {
    fn check<M: Method>() {
        for x in arguments(2_000).filter(|x| (x - ZERO[0]).abs() > 1e-9) {
            assert_eq!(without_fast_path::<M>(x).to_bits(), evaluate::<M>(x).to_bits(), "at {x:e}");
        }
        for x in arguments(15).filter(|&x| x.abs() < 1024.0 || M::extreme(x).is_none()) {
            let value = M::last_resort(x).to_f64();
            assert_eq!(value.to_bits(), evaluate::<M>(x).to_bits(), "at {x:e}");
        }
    }
    for_each_method!(check);
}

#[test]
fn processors_without_fma_give_the_same_bits() {
    fn check<M: Method>() {
        let mut values: Vec<f64> = arguments(5_000).collect();
        on_baseline(|| evaluate_slice::<M>(&mut values));
        for (x, value) in arguments(5_000).zip(values) {
            assert_eq!(value.to_bits(), evaluate::<M>(x).to_bits(), "at {x:e}");
        }
    }
    for_each_method!(check);
}

#[test]
fn last_resort_settles_what_both_paths_leave() {
    let neighbours = (ZERO[0].to_bits() - 4096..ZERO[0].to_bits() + 4096).map(f64::from_bits);
    let mut reached = 0;
    for x in neighbours {
        let fast = Ei::fast(x, x).unwrap();
        if !fast.round_normal().1 && Ei::double_double(x).round().is_none() {
            let ends = [-fast.error, fast.error].map(|end| fast.value.hi + (fast.value.lo + end));
            assert!(ends.contains(&evaluate::<Ei>(x)), "at {x:e}");
            reached += 1;
        }
    }
    assert!(reached > 0);
}

#[test]
fn subnormal_results_are_rounded_once() {
    // Each high word alone is a tie between two subnormals, which the low word must break.
    let units = |lo| {
        let value = Dd::new(power_of_two(51) + 0.5, lo);
        Estimate { value, error: 1e-10, exponent: -1074 }.round().map(f64::to_bits)
    };
    assert_eq!(units(0.01), Some((1 << 51) + 1));
    assert_eq!(units(-0.01), Some(1 << 51));
    assert_eq!(units(1e-11), None);
}
