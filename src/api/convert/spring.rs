//! Every figure of a spring, as data and in words.

use std::f64::consts::TAU;

use truearc_measure::Oscillator;
use truearc_message::digits::{brief, roundest};
use truearc_message::error::Result;
use truearc_message::table::Table;
use truearc_message::text::{exact, optional, significant};

use super::conversion::{Conversion, ConvertedSpring};
use super::spring_figures::SpringFigures;
use crate::api::response::Response;
use crate::render::text::wrap;

/// A few roundings, which would turn a stiffness of 150 into 149.99999999999997.
const ROUNDING: f64 = 4.0 * f64::EPSILON;
/// A settling time that is short of the one asked for by more than this share lies in a jump.
const SAME_TIME: f64 = 1e-5;

pub(super) fn answer(
    figures: &SpringFigures,
    damping: Option<f64>,
) -> Result<Response<Conversion>> {
    let (found, most_damped) = figures.solve(damping)?;
    let spring = describe(found, figures);
    let mut remarks = Vec::new();
    if let Some((most, asked)) = most_damped.zip(figures.settling_time) {
        let is_sooner = found.settling_time(spring.within) < asked * (1.0 - SAME_TIME);
        let jump = " It settles sooner, since one swing just touches the band: with any less damping, the settling time jumps to over that.";
        remarks.push(format!(
            "This is the least damping that has settled by {asked} s.{} The most is {}, at a ratio of {}.",
            if is_sooner { jump } else { "" },
            significant(describe(most, figures).damping, 6),
            brief(most.ratio)
        ));
    }
    let paragraphs = [text(&spring)].into_iter().chain(remarks.iter().map(|remark| wrap(remark)));
    let text = paragraphs.collect::<Vec<_>>().join("\n\n");
    let mut response =
        Response::new(Conversion { spring: Some(spring), ..Default::default() }, text);
    response.passages.remarks = remarks;
    Ok(response)
}

fn describe(spring: Oscillator, figures: &SpringFigures) -> ConvertedSpring {
    let Oscillator { angular_frequency, ratio } = spring;
    let (mass, within) = (figures.mass(), figures.band());
    let tidy = |value: f64| roundest(value, ROUNDING * value);
    ConvertedSpring {
        stiffness: tidy(mass * angular_frequency * angular_frequency),
        damping: tidy(2.0 * mass * ratio * angular_frequency),
        mass,
        damping_ratio: tidy(ratio),
        frequency: tidy(angular_frequency / TAU),
        period: tidy(TAU / angular_frequency),
        damped_period: spring.damped_period().map(tidy),
        overshoot: tidy(spring.overshoot()),
        settling_time: (ratio > 0.0).then(|| tidy(spring.settling_time(within))),
        within,
    }
}

fn text(spring: &ConvertedSpring) -> String {
    let mut table = Table::new(["damping ratio".to_owned(), brief(spring.damping_ratio)]);
    let settling =
        format!("settling time, to within {}% (s)", significant(100.0 * spring.within, 6));
    for (name, value) in [
        ("undamped frequency (Hz)", brief(spring.frequency)),
        ("undamped period (s)", brief(spring.period)),
        ("damped period, peak to peak (s)", optional(spring.damped_period, 4)),
        ("overshoot", format!("{}%", significant(100.0 * spring.overshoot, 3))),
        (&settling, spring.settling_time.map_or("never".to_owned(), brief)),
    ] {
        table.push([name.to_owned(), value]);
    }
    format!(
        "stiffness: {}\ndamping: {}\nfor a mass of {}, let go from rest:\n\n{table}",
        exact(spring.stiffness),
        exact(spring.damping),
        spring.mass
    )
}
