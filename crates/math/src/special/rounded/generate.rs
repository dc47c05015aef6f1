//! Computes `tables.rs`. To rewrite that file: `UPDATE_TABLES=1 cargo test --lib rounded::generate`.

use std::fmt::Write;

use super::fast::{
    EPSILON, EXPONENTIAL_FROM, FIRST_PIECE, PIECE_SHIFT, PIECES_TO, TAYLOR_TERMS, centre, row,
};
use super::fixed::Fixed;
use super::last_resort::{GAMMA, LN_2, ei, exp, ln, scaled_ei};
use crate::num::dd::power_of_two;

const DEGREE: usize = 12;
/// The singularity at 0 is at least 17 half-widths from the centre of a piece, so Taylor's series
/// gains about four bits a term and what these leave out is far below any other error.
const PIECE_TERMS: i32 = 36;

#[test]
fn tables_are_what_the_generator_writes() {
    let source = source();
    if std::env::var_os("UPDATE_TABLES").is_some() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/special/rounded/tables.rs");
        std::fs::write(path, source).unwrap();
    } else {
        assert!(
            source.lines().eq(include_str!("tables.rs").lines()),
            "tables.rs is out of date; run `UPDATE_TABLES=1 cargo test --lib rounded::generate`"
        );
    }
}

fn source() -> String {
    let zero = zero();
    let mut text = "//! Written by `generate.rs`; do not edit.\n\n".to_owned();
    text += "#![allow(clippy::approx_constant)]\n";
    for (about, name, words) in [
        ("Euler's constant γ.", "GAMMA", words(&GAMMA, 2)),
        ("ln 2.", "LN_2", words(&LN_2, 2)),
        ("ln 2, with a high word that is a multiple of 2⁻⁴².", "LN_2_SPLIT", split(&LN_2).into()),
        ("The zero x₀ of Ei.", "ZERO", words(&zero, 3)),
    ] {
        let count = words.len();
        writeln!(text, "\n/// {about}\npub(super) const {name}: [f64; {count}] = {words:?};")
            .unwrap();
    }

    let mut table = |about: &str, name: &str, row_type: &str, rows: Vec<String>| {
        let (count, rows) = (rows.len(), rows.join(",\n    "));
        let declaration = format!("pub(super) static {name}: [{row_type}; {count}]");
        writeln!(text, "\n/// {about}\n{declaration} = [\n    {rows},\n];").unwrap();
    };
    table(
        "2^(j/128), in two words.",
        "POWERS_OF_TWO",
        "[f64; 2]",
        (0..128).map(|j| format!("{:?}", words(&exp(&(LN_2.clone() * j / 128)), 2))).collect(),
    );
    table(
        "r near 1/(1 + j/128), then γ - ln r with a high word that is a multiple of 2⁻⁴².",
        "LOGARITHMS",
        "[f64; 3]",
        (0..128).map(|j| format!("{:?}", logarithm(j))).collect(),
    );
    table(
        "Ein(x)/x = Σ (-x)ⁿ/((n + 1) (n + 1)!), in two words.",
        "EIN_SERIES",
        "[f64; 2]",
        taylor_series(1, |n| if n % 2 == 0 { n + 1 } else { -n - 1 }),
    );
    table(
        "φₖ(x) = Σ xⁿ/(n + k)!, for k = 1 and 2, in two words.",
        "PHI_SERIES",
        &format!("[[f64; 2]; {TAYLOR_TERMS}]"),
        [1, 2].map(|k| format!("[{}]", taylor_series(k, |_| 1).join(",\n     "))).into(),
    );
    let starts = (FIRST_PIECE.to_bits()..PIECES_TO.to_bits()).step_by(1 << PIECE_SHIFT);
    let mut starts: Vec<f64> = starts.map(f64::from_bits).collect();
    starts.sort_by_key(|&start| row(start));
    let pairs = starts.into_iter().map(|start| {
        let (centre, radius) = (centre(start), centre(start) - start);
        let [positive, negative] = [centre, -centre].map(|centre| piece(centre, radius, &zero));
        format!("// ±{centre}\n    [{positive:?},\n     {negative:?}]")
    });
    table(
        "P for x > 0, then x < 0: c₀ and c₁ in two words, c₂ to c₁₂, and the relative error.",
        "PIECES",
        "[[f64; 16]; 2]",
        pairs.collect(),
    );
    text
}

/// Each word is the nearest `f64` to what the earlier ones leave.
fn words(value: &Fixed, count: usize) -> Vec<f64> {
    let mut rest = value.clone();
    let next_word = |_| {
        let word = rest.to_f64();
        rest = rest.clone() - &Fixed::from(word);
        word
    };
    (0..count).map(next_word).collect()
}

/// A multiple of 2⁻⁴², and the rest.
fn split(value: &Fixed) -> [f64; 2] {
    let hi = value.scaled(42).to_f64().round() * power_of_two(-42);
    [hi, (value.clone() - &Fixed::from(hi)).to_f64()]
}

/// The coefficients 1/(`weight(n)` (n + k)!), in two words.
fn taylor_series(k: i32, weight: impl Fn(i32) -> i32) -> Vec<String> {
    let coefficient = |n: i32| (1..=n + k).fold(Fixed::from(1.0), |c, d| c / d) / weight(n);
    (0..TAYLOR_TERMS as i32).map(|n| format!("{:?}", words(&coefficient(n), 2))).collect()
}

/// Newton's method, with Ei'(x) = eˣ/x. Eight steps give over a thousand bits.
fn zero() -> Fixed {
    (0..8).fold(Fixed::from(0.375), |x, _| x.clone() - &(ei(&x) * &x / &exp(&x)))
}

fn logarithm(j: i32) -> [f64; 3] {
    let m = |offset: f64| 1.0 + (f64::from(j) + offset) / 128.0;
    let r = (256.0 / m(0.5)).round() / 256.0;
    for end in [m(0.0), m(1.0)] {
        assert!((end * r - 1.0).abs() < power_of_two(-7), "{end} × {r} - 1 may not be exact");
    }
    let [hi, lo] = split(&(GAMMA.clone() - &ln(&Fixed::from(r))));
    [r, hi, lo]
}

/// One row of `PIECES`. Until the last step the variable is s = (x - centre)/radius, in [-1, 1].
fn piece(centre: f64, radius: f64, zero: &Fixed) -> Vec<f64> {
    let (c, h) = (Fixed::from(centre), Fixed::from(radius));
    let mut series = if centre.abs() >= EXPONENTIAL_FROM {
        scaled_ei_series(&c, &h)
    } else if centre > 0.0 {
        over_line(&ei_series(&c, &h), &(c - zero), &h)
    } else {
        ei_series(&c, &h)
    };
    let truncation = economise(&mut series) + shorten_c2(&mut series);
    let epsilons = (error_bound(&series, truncation) / EPSILON * 10.0).ceil() / 10.0;
    assert!(epsilons <= 6.1, "the piece at {centre} is worse than documented: {epsilons} ε");

    let coefficient = |(n, term): (usize, &Fixed)| {
        words(&term.scaled(-h.exponent() * n as i32), if n < 2 { 2 } else { 1 })
    };
    series.iter().enumerate().flat_map(coefficient).chain([epsilons * EPSILON]).collect()
}

/// The series of Ei(c + h s), from Ei' = eˣ/x.
fn ei_series(c: &Fixed, h: &Fixed) -> Vec<Fixed> {
    let mut exponential = vec![exp(c)];
    for n in 1..PIECE_TERMS - 1 {
        exponential.push(exponential[n as usize - 1].clone() * h / n);
    }
    let integrated = over_line(&exponential, c, h).into_iter().zip(1..).map(|(d, n)| d * h / n);
    std::iter::once(ei(c)).chain(integrated).collect()
}

/// The series of g(c + h s), where g = e⁻ˣ Ei(x), from g' = 1/x - g.
fn scaled_ei_series(c: &Fixed, h: &Fixed) -> Vec<Fixed> {
    let mut series = vec![scaled_ei(c)];
    let mut reciprocal = Fixed::from(1.0) / c;
    for n in 1..PIECE_TERMS {
        series.push((reciprocal.clone() - &series[n as usize - 1]) * h / n);
        reciprocal = reciprocal * h / c * -1;
    }
    series
}

/// A series divided by `constant + slope s`.
fn over_line(series: &[Fixed], constant: &Fixed, slope: &Fixed) -> Vec<Fixed> {
    let mut last = Fixed::default();
    let next = |term: &Fixed| {
        last = (term.clone() - &(last.clone() * slope)) / constant;
        last.clone()
    };
    series.iter().map(next).collect()
}

/// Takes away the multiple of the Chebyshev polynomial Tₙ whose sⁿ term is `leading`. As |Tₙ| <= 1,
/// that multiple, which is returned, bounds the change.
fn subtract_chebyshev(series: &mut [Fixed], leading: Fixed) -> f64 {
    let n = series.len() as i32 - 1;
    let change = leading.abs().scaled(1 - n).to_f64();
    let mut term = leading;
    for k in 0..=n / 2 {
        if k > 0 {
            // The ratio of the coefficients of sⁿ⁻²ᵏ and sⁿ⁻²ᵏ⁺² in Tₙ.
            term = term * (-(n - 2 * k + 2) * (n - 2 * k + 1)) / (4 * k * (n - k));
        }
        let coefficient = &mut series[(n - 2 * k) as usize];
        *coefficient = coefficient.clone() - &term;
    }
    change
}

/// Lowers the degree, and returns a bound on the change.
fn economise(series: &mut Vec<Fixed>) -> f64 {
    let mut change = 0.0;
    while series.len() > DEGREE + 1 {
        let leading = series[series.len() - 1].clone();
        change += subtract_chebyshev(series, leading);
        series.pop();
    }
    change
}

/// Makes c₂ an `f64`, and returns a bound on the change. Since T₁₂ = 2048 s¹² - … - 72 s² + 1, that
/// is 72 times less than rounding alone would make it.
fn shorten_c2(series: &mut [Fixed]) -> f64 {
    let excess = series[2].clone() - &Fixed::from(series[2].to_f64());
    subtract_chebyshev(series, excess * 2048 / -72)
}

/// The relative error of `fast::polynomial` anywhere on a piece: each term's largest size times
/// the roundings that it goes through, its coefficient's included, over the least value of P.
fn error_bound(series: &[Fixed], truncation: f64) -> f64 {
    let sizes: Vec<f64> = series.iter().map(|term| term.to_f64().abs()).collect();
    let from = |n: usize| sizes[n..].iter().sum::<f64>();
    let u = power_of_two(-53);
    assert!(from(1) < sizes[0] / 8.0, "c₀ must dominate for `add_product` to be exact");
    let inexact_curve = if from(3) < 0.49 * sizes[2] { 0.0 } else { 1.0 };
    let roundings = |n: usize| match n {
        0..=2 => 32.0 * u,
        3 => 2.0 + inexact_curve,
        4 => 6.0 + inexact_curve,
        5 => 7.0 + inexact_curve,
        _ => 16.0,
    };
    let rounding: f64 = sizes.iter().enumerate().map(|(n, size)| roundings(n) * u * size).sum();
    (truncation + rounding) / (sizes[0] - from(1))
}
