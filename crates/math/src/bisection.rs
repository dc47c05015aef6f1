//! The one bisection on `f64`.

use std::convert::Infallible;

/// Narrows `[before, past]`, in either order, around the place where `is_past` turns true, until
/// the two are within `resolution` or are neighbours. Neither end is ever tested.
pub fn bisect(ends: [f64; 2], resolution: f64, mut is_past: impl FnMut(f64) -> bool) -> [f64; 2] {
    let Ok(ends) = try_bisect::<Infallible>(ends, resolution, |middle| Ok(is_past(middle)));
    ends
}

/// [`bisect`], with a test that may fail.
pub fn try_bisect<E>(
    [mut before, mut past]: [f64; 2],
    resolution: f64,
    mut is_past: impl FnMut(f64) -> Result<bool, E>,
) -> Result<[f64; 2], E> {
    loop {
        let middle = before / 2.0 + past / 2.0;
        if !((past - before).abs() > resolution && middle != before && middle != past) {
            return Ok([before, past]);
        }
        *(if is_past(middle)? { &mut past } else { &mut before }) = middle;
    }
}
