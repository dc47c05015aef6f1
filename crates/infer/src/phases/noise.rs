//! How far measured values scatter about a smooth curve.

/// The standard deviation of independent errors in `values`, or 0 if they show none.
///
/// A fourth divided difference takes out any cubic. Scaled to unit weight, what is left has the
/// errors' own deviation, and its median ignores the few rows at a contact. Errors make it change
/// sign four times in five; a smooth curve's hardly ever does.
pub fn scatter(times: &[f64], values: &[f64]) -> f64 {
    let difference = |(times, values): (&[f64], &[f64])| {
        let others = |at: usize| (0..5).filter(move |&other| other != at);
        let weight = |at: usize| {
            others(at).map(|it| (times[4] - times[0]) / (times[at] - times[it])).product()
        };
        let weights: [f64; 5] = std::array::from_fn(weight);
        let sum: f64 =
            weights.iter().zip(values).map(|(weight, value)| weight * (value - values[0])).sum();
        sum / weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt()
    };
    let moving =
        times.windows(5).zip(values.windows(5)).filter(|(_, values)| values[0] != values[4]);
    let mut left: Vec<f64> = moving.map(difference).collect();
    let flips = left.windows(2).filter(|pair| pair[0] * pair[1] < 0.0).count();
    if left.len() < 8 || flips * 2 < left.len() {
        return 0.0;
    }
    let middle = left.len() / 2;
    left.select_nth_unstable_by(middle, |a, b| a.abs().total_cmp(&b.abs())).1.abs() / 0.6745
}
