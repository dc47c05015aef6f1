//! Which samples a scenario has: sample i is at the `f64` nearest to i / hz.

/// The number of sample times that are at most `duration`.
#[doc(hidden)]
pub fn sample_count(duration: f64, hz: f64) -> u64 {
    // The product is within a step or two of the answer; the rounded quotients decide.
    let mut last = (duration * hz) as u64 + 2;
    while last as f64 / hz > duration {
        last -= 1;
    }
    last + 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_rounded_time_decides_the_last_sample() {
        assert_eq!(sample_count(0.0, 60.0), 1);
        assert_eq!(sample_count(0.29, 100.0), 30, "0.29 * 100 rounds to just under 29");
        assert_eq!(sample_count(0.3_f64.next_down(), 10.0), 3);
        assert_eq!(sample_count(200.0, 0.25), 51);
    }
}
