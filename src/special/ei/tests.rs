//! Each path against its error budget and against the others. `--nocapture` shows the largest
//! share of each budget that was used.

use super::tables::ZERO;
use super::*;
use crate::num::cpu::on_baseline;
use crate::num::dd::{Dd, power_of_two};

/// Seeded arguments for every branch of every path.
fn arguments(rounds: usize) -> impl Iterator<Item = f64> {
    let mut random = fastrand::Rng::with_seed(1);
    (0..rounds).flat_map(move |_| {
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let mut between = |low: f64, high: f64| low + (high - low) * random.f64();
        [
            sign * libm::exp2(between(-1074.0, -7.0)),
            sign * libm::exp2(between(-7.0, -5.0)),
            sign * libm::exp2(between(-5.0, 1.0)),
            sign * libm::exp2(between(1.0, 9.5)),
            ZERO[0] + sign * libm::exp2(between(-54.0, -5.0)),
            between(-739.0, -700.0),
            between(700.0, 717.0),
        ]
    })
}

/// Both sides of every boundary between pieces, where the polynomials are at their worst.
fn edges() -> impl Iterator<Item = f64> {
    (fast::FIRST_PIECE.to_bits()..fast::HIGHEST.to_bits())
        .step_by(1 << fast::PIECE_SHIFT)
        .flat_map(|edge| (edge - 50..edge + 50).map(f64::from_bits))
        .flat_map(|x| [x, -x])
}

fn assert_within_budget(path: &str, shares: impl Iterator<Item = (f64, f64)>) {
    let (x, share) = shares.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs())).unwrap();
    println!("{path}: at most {:.3} of the budget, at {x:e}", share.abs());
    assert!(share.abs() < 1.0, "{path} is off by {share} times its budget at {x:e}");
}

#[test]
fn fast_path_keeps_its_budget() {
    let shares = arguments(50_000).chain(edges()).filter_map(|x| {
        let fast = fastest(|| fast::estimate(x))?;
        let better = double_double::estimate(x);
        // Next to the zero the second path is no better, and the last resort must judge.
        if better.error > better.value.hi.abs() * power_of_two(-72) {
            return None;
        }
        let truth = better.value.scaled(power_of_two(better.exponent - fast.exponent));
        Some((x, (Dd::sum(fast.value.hi, fast.value.lo) - truth).hi / fast.error))
    });
    assert_within_budget("the fast path", shares);
}

fn share_of_budget(x: f64, estimate: Estimate) -> (f64, f64) {
    let truth = last_resort::ei(&Fixed::from(x)).scaled(-estimate.exponent);
    let error = truth - &Fixed::from(estimate.value.hi) - &Fixed::from(estimate.value.lo);
    (x, error.to_f64() / estimate.error)
}

#[test]
fn fast_path_keeps_its_budget_next_to_the_zero() {
    let offsets = (20..=54).flat_map(|n| [power_of_two(-n), -power_of_two(-n)]).chain([0.0]);
    let near = offsets.map(|offset| ZERO[0] + offset);
    let shares = near.map(|x| share_of_budget(x, fast::estimate(x).unwrap()));
    assert_within_budget("the fast path next to the zero", shares);
}

#[test]
fn double_double_path_keeps_its_budget() {
    let longest_sums = [-4.0, (-4f64).next_down(), 80.0, 80f64.next_up()];
    let arguments = arguments(40).chain(longest_sums);
    let shares = arguments.map(|x| share_of_budget(x, double_double::estimate(x)));
    assert_within_budget("the double-double path", shares);
}

#[test]
fn fast_path_decides_nearly_always() {
    let estimates: Vec<_> = arguments(20_000).filter_map(fast::estimate).collect();
    let undecided = estimates.iter().filter(|estimate| estimate.round_normal().is_none()).count();
    println!("{undecided} of {} undecided", estimates.len());
    assert!(undecided > 0 && undecided < estimates.len() / 500);
}

#[test]
fn slower_paths_give_the_same_bits() {
    for x in arguments(2_000).filter(|x| (x - ZERO[0]).abs() > 1e-9) {
        assert_eq!(without_fast_path(x).to_bits(), ei(x).to_bits(), "at {x:e}");
    }
    for x in arguments(30).chain([ZERO_BELOW, INFINITE_ABOVE]) {
        let value = last_resort::ei(&Fixed::from(x)).to_f64();
        assert_eq!(value.to_bits(), ei(x).to_bits(), "at {x:e}");
    }
}

#[test]
fn processors_without_fma_give_the_same_bits() {
    for x in arguments(20_000) {
        assert_eq!(on_baseline(|| ei(x)).to_bits(), ei(x).to_bits(), "at {x:e}");
    }
}

#[test]
fn last_resort_settles_what_both_paths_leave() {
    let neighbours = (ZERO[0].to_bits() - 4096..ZERO[0].to_bits() + 4096).map(f64::from_bits);
    let mut reached = 0;
    for x in neighbours {
        let fast = fast::estimate(x).unwrap();
        if fast.round_normal().is_none() && double_double::estimate(x).round().is_none() {
            let ends = [-fast.error, fast.error].map(|end| fast.value.hi + (fast.value.lo + end));
            assert!(ends.contains(&ei(x)), "at {x:e}");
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
