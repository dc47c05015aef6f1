//! How a column's numbers change from row to row.

/// A column is the rate of another if it has this correlation with that one's changes.
const RATE_CORRELATION: f64 = 0.9;
/// The share of a count's steps that may be other than 1, where it wraps or a line is lost.
const MISCOUNTS: f64 = 0.05;

pub fn differences(values: &[f64]) -> impl Iterator<Item = f64> + Clone {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

/// The mean of the steps that are near their median: a pause or a dropped frame is left out, and
/// so is a step of nothing. NaN if there is none.
pub fn usual_step(values: &[f64]) -> f64 {
    let mut steps: Vec<f64> = differences(values).map(f64::abs).filter(|it| *it > 0.0).collect();
    steps.sort_by(f64::total_cmp);
    let median = steps.get(steps.len() / 2).copied().unwrap_or(f64::NAN);
    steps.retain(|step| (step / median - 1.0).abs() <= 0.5);
    steps.iter().sum::<f64>() / steps.len() as f64
}

pub fn changes(values: &[f64]) -> bool {
    differences(values).any(|change| change != 0.0)
}

pub fn is_whole(values: &[f64]) -> bool {
    values.iter().all(|value| value.fract() == 0.0)
}

/// Whether it goes up by ones.
pub fn counts(values: &[f64]) -> bool {
    values.len() > 2 && is_whole(values) && share(values, |step| step != 1.0) <= MISCOUNTS
}

/// The share of its steps that pass a test.
pub fn share(values: &[f64], test: impl Fn(f64) -> bool) -> f64 {
    differences(values).filter(|&step| test(step)).count() as f64 / (values.len() as f64 - 1.0)
}

/// Whether, over pairs of columns, the second is in proportion to the first's change.
pub fn is_rate<'a>(pairs: impl Iterator<Item = (&'a [f64], &'a [f64])>) -> bool {
    let (mut product, mut moves, mut rates) = (0.0, 0.0, 0.0);
    for (change, rate) in pairs.flat_map(|(of, rate)| differences(of).zip(rate.iter().skip(1))) {
        (product, moves, rates) =
            (product + change * rate, moves + change * change, rates + rate * rate);
    }
    product > RATE_CORRELATION * (moves * rates).sqrt()
}
