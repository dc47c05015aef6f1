//! A press that is lost when it falls on a frame in which no fixed step is taken.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::brief;

use super::pace::fixed_step;
use crate::fault::Fault;
use crate::game::{Game, Recording};
use crate::gap::{FAR, gaps, parting};
use crate::play::Play;
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, largest};

/// The keys are delayed by up to so many frames.
const MOST_DELAYS: usize = 10;

/// Delays the keys a frame at a time. A near miss changes the outcome once, and a lost press changes
/// it to and fro.
pub fn find<'a>(runs: &'a Runs, game: &mut dyn Game) -> Option<Fault<'a>> {
    let hz = runs.rates[runs.fastest];
    // What never moves at the fine rates shows no step there.
    let is_still = |it: &Quantity| it.tracks[runs.fastest].extent() == 0.0;
    let frames = match runs.quantities.iter().find_map(fixed_step) {
        Some(step) => (step * hz).ceil() as usize,
        None => runs.quantities.iter().any(is_still).then_some(MOST_DELAYS)?,
    };
    (runs.script.phases.len() > 1 && frames > 1).then_some(())?;
    let delays = 1..=(2 * frames).min(MOST_DELAYS);
    let plays: Vec<Play> = delays.map(|it| Play::steady(runs.script, hz).delayed(it)).collect();
    let recordings: Vec<Recording> =
        game.play(&plays).into_iter().collect::<Result<_, _>>().ok()?;
    let (quantity, time) = runs.quantities.iter().find_map(|quantity: &'a Quantity| {
        let prompt = &quantity.tracks[runs.fastest];
        let parts = |recording: &Recording| {
            let late =
                Track { values: runs.values(recording, quantity)?.to_vec(), ..prompt.clone() };
            let is_far =
                largest(gaps(quantity, &late, prompt)) > FAR * quantity.scale.max(late.extent());
            parting(quantity, &late, prompt).filter(|_| is_far)
        };
        let parted: Vec<Option<f64>> = recordings.iter().map(parts).collect();
        let first = parted.iter().position(Option::is_some)?;
        parted[first..].contains(&None).then_some((quantity, parted[first]?))
    })?;
    let finding = format!(
        "at {} Hz a press moves {} only if it falls on a frame that takes a fixed step",
        brief(hz),
        quantity.quoted()
    );
    let help = "remember a press until a step has seen it";
    let fix =
        "pressed = max(pressed, just_pressed)  # on every frame; set it to 0 at the end of a step";
    Some(Fault::named(quantity, time, Diagnosis::new(Cause::LostInput, finding, help, fix)))
}
