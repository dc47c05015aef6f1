//! The causes that show frame by frame, where no smooth piece follows the log.

use truearc_log::Row;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;
use truearc_model::vector::AXIS_NAMES;

use super::coverage::extents;
use crate::phases::Measured;

const ROWS_READ: usize = 20_000;

/// Each frame's move on an axis.
fn moves(rows: &[Row], axis: usize) -> Vec<f64> {
    rows.windows(2)
        .take(ROWS_READ)
        .map(|pair| pair[1].position[axis] - pair[0].position[axis])
        .collect()
}

/// A position that is only drawn at whole pixels moves by 1, 2, 2, 1, 2 and so on, to keep its
/// speed. One that is kept in whole pixels moves by 1, 1, 1, 1.
pub fn truncated(pair: [&Measured; 2], rates: [f64; 2]) -> Option<Diagnosis> {
    let is_cut = |&axis: &usize| {
        let moves = pair.map(|it| moves(&it.log.rows, axis));
        let is_whole = |moves: &Vec<f64>| {
            let moving = moves.iter().filter(|&&it| it != 0.0);
            moving.clone().filter(|&&it| (it - it.round()).abs() > 1e-4).count() * 10
                <= moving.count()
        };
        let dithers = |moves: &Vec<f64>| {
            let changes =
                moves.windows(2).map(|pair| pair[1] - pair[0]).filter(|change| change.abs() > 0.5);
            let changes: Vec<f64> = changes.collect();
            let undone = changes
                .windows(2)
                .filter(|pair| pair[0] * pair[1] < 0.0 && pair[0].abs() + pair[1].abs() < 2.5);
            undone.count() > 3 + changes.len() / 4
        };
        let top =
            moves.each_ref().map(|moves| moves.iter().fold(0.0, |most, it| it.abs().max(most)));
        // Cutting takes less than a unit off each frame's move.
        let is_within_a_unit = (top[0] * rates[0] - top[1] * rates[1]).abs()
            < 1.1 * rates[1] + 0.25 * top[0] * rates[0];
        let differ = (top[0] * rates[0] - top[1] * rates[1]).abs() > 1e-3 * rates[0]
            || moves[0].iter().any(|&it| it != moves[0][0]);
        top[0] > 0.0
            && (top[0] != top[1] || top[0] <= 2.0)
            && is_within_a_unit
            && differ
            && moves.iter().all(is_whole)
            && !moves.iter().any(dithers)
    };
    let axis = pair[0].log.position.axes().find(is_cut)?;
    let finding = format!(
        "the position is cut to whole units at every frame: {} moves in whole steps that never make up for what was cut, which loses up to {} units a second at {} Hz",
        AXIS_NAMES[axis],
        brief(rates[1]),
        brief(rates[1])
    );
    Some(Diagnosis::new(
        Cause::TruncatedPosition,
        finding,
        "keep the position in floats, and round only what is drawn",
        "p += v * dt; sprite.position = round(p)",
    ))
}

/// Whether the body turns round more often at the lower rate, with nothing to bounce off.
pub fn turns_more(pair: [&Measured; 2]) -> bool {
    let turns = |measured: &Measured, axis: usize| {
        let mut moves = moves(&measured.log.rows, axis);
        moves.retain(|&it| it != 0.0);
        moves.windows(2).take(6).filter(|pair| pair[0] * pair[1] < 0.0).count()
    };
    let mut axes = pair[0].log.position.axes();
    pair[1].contacts().is_empty()
        && axes.any(|axis| {
            turns(pair[0], axis)
                > turns(pair[1], axis)
                    + usize::from(
                        turns(pair[1], axis) == 0 && Some(axis) == pair[0].down.map(|it| it.0),
                    )
        })
}

/// At the lower rate the body turns round frame after frame, or swings ever wider; at the higher it
/// does not.
pub fn unstable(pair: [&Measured; 2], rates: [f64; 2]) -> Option<Diagnosis> {
    let zigzag = |measured: &Measured, axis: usize| {
        let moves = moves(&measured.log.rows, axis);
        let blur = 8.0
            * measured.series[axis].as_ref().map_or(0.0, |it| {
                it.tolerance.min(measured.log.position.precision.error(moves[0]))
            });
        let changes: Vec<f64> = moves.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let flips = changes
            .windows(2)
            .map(|pair| pair[0] * pair[1] < 0.0 && pair[1].abs() > blur.max(0.02 * pair[0].abs()));
        // A contact flips the change twice, and an overshoot from the very first frames on.
        let flips: Vec<bool> = flips.collect();
        let largest = changes.iter().fold(0.0, |most, it| it.abs().max(most));
        flips
            .windows(3)
            .zip(&changes)
            .any(|(three, change)| three == [true; 3] && change.abs() > 0.2 * largest)
            || flips.len() > 4
                && flips.iter().rev().take(4).all(|&it| it)
                && changes[changes.len() - 1].abs() == largest
    };
    let size = |measured: &Measured, axis: usize| extents(measured.log)[axis];
    let is_unstable = |&axis: &usize| {
        let bounces = pair[1]
            .contacts()
            .iter()
            .any(|contact| contact.axis == axis && contact.restitution() > 0.05);
        let turns = moves(&pair[0].log.rows, axis)
            .windows(2)
            .filter(|pair| pair[0] * pair[1] < 0.0)
            .count();
        let blows_up = size(pair[0], axis) > 20.0 * size(pair[1], axis) && turns >= 3;
        pair[0].is_even
            && (blows_up || pair[1].is_regular())
            && !zigzag(pair[1], axis)
            && (blows_up || !bounces && zigzag(pair[0], axis))
    };
    let axis = pair[0].log.position.axes().find(is_unstable)?;
    let finding = format!(
        "the step is too long: at {} Hz the velocity along {} overshoots, to and fro, and at {} Hz it does not",
        brief(rates[0]),
        AXIS_NAMES[axis],
        brief(rates[1])
    );
    let help = "a drag, a lerp or a spring takes more than the whole velocity in one frame; step it exactly, or in substeps";
    Some(Diagnosis::new(
        Cause::UnstableStep,
        finding,
        help,
        "v = lerp(v, target, 1 - exp(-rate * dt))",
    ))
}
