//! How a column's numbers change from row to row.

pub fn differences(values: &[f64]) -> impl Iterator<Item = f64> {
    values.windows(2).map(|pair| pair[1] - pair[0])
}

pub fn mean_step(values: &[f64]) -> f64 {
    differences(values).sum::<f64>() / (values.len() as f64 - 1.0)
}

pub fn changes(values: &[f64]) -> bool {
    differences(values).any(|change| change != 0.0)
}

pub fn counts(values: &[f64]) -> bool {
    values.len() > 2 && values[0].fract() == 0.0 && differences(values).all(|change| change == 1.0)
}

/// The share of its changes that are upwards; NaN if there are none.
pub fn rising_share(values: &[f64]) -> f64 {
    let count = |test: fn(&f64) -> bool| differences(values).filter(test).count() as f64;
    count(|change| *change > 0.0) / count(|change| *change != 0.0)
}

/// Whether it changes by the same amount at every row, to a tenth.
pub fn is_even(values: &[f64]) -> bool {
    let mean = mean_step(values);
    differences(values).all(|change| (change - mean).abs() < 0.1 * mean.abs())
}

/// Whether, over pairs of columns, the second is in proportion to the first's change.
pub fn is_rate<'a>(pairs: impl Iterator<Item = (&'a Vec<f64>, &'a Vec<f64>)>) -> bool {
    let (mut product, mut moves, mut rates) = (0.0, 0.0, 0.0);
    for (change, rate) in pairs.flat_map(|(of, rate)| differences(of).zip(rate.iter().skip(1))) {
        (product, moves, rates) =
            (product + change * rate, moves + change * change, rates + rate * rate);
    }
    product > 0.9 * (moves * rates).sqrt()
}
