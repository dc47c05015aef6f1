//! Where a body that starts at rest first moves.

use truearc_model::vector::{difference, length};

/// An engine settles a standing body on its floor by less than this share of its longest move in one
/// row, and of how far it ever gets from its start.
const SETTLING: f64 = 0.1;
const SETTLING_OF_RANGE: f64 = 0.01;

/// The last row before the first move that is more than settling.
pub fn first_move<T>(rows: &[T], position: impl Fn(&T) -> [f64; 3]) -> Option<usize> {
    let apart = |a: usize, b: usize| length(difference(position(&rows[a]), position(&rows[b])));
    let largest = |of: &dyn Fn(usize) -> f64| {
        (1..rows.len()).map(of).filter(|distance| distance.is_finite()).fold(0.0, f64::max)
    };
    let settling = (SETTLING * largest(&|row| apart(row - 1, row)))
        .min(SETTLING_OF_RANGE * largest(&|row| apart(0, row)));
    let gone = (1..rows.len()).find(|&row| !(0.0..=settling).contains(&apart(0, row)))?;
    // A run-up starts with moves as small as those. They grow steadily, where a launch is sudden.
    let moved = |row: usize| apart(row - 1, row);
    let is_run_up = |row: &usize| moved(*row) > 0.0 && moved(*row) >= SETTLING * moved(row + 1);
    let first = (1..gone).rev().take_while(is_run_up).last().unwrap_or(gone);
    Some(first - 1)
}
