//! What to know of a game that has no fault at the rates that matter.

use truearc_message::digits::brief;
use truearc_message::names::quoted;

use crate::game::Game;
use crate::gap::{outside, parting};
use crate::play::{HITCH, Play};
use crate::quantity::Quantity;
use crate::runs::{Runs, is_same};
use crate::track::{Track, changes, largest, peak};

/// Each key costs a run to find idle.
const MOST_KEYS: usize = 8;
/// A hitch has thrown a value off if it goes this share of its extent beyond all that it had.
const THROWN: f64 = 0.5;

/// The keys without which the game does just the same.
pub fn idle_keys(runs: &Runs, game: &mut dyn Game) -> Vec<String> {
    let names: Vec<&str> = runs.script.names().into_iter().take(MOST_KEYS).collect();
    let scripts: Vec<_> = names.iter().map(|name| runs.script.without(name)).collect();
    let plays: Vec<Play> = scripts.iter().map(|it| Play::steady(it, runs.tuned_hz())).collect();
    let is_idle = |recording: &crate::game::Recording| {
        let is_alike = |it: &Quantity| {
            runs.values(recording, it)
                .is_some_and(|own| is_same(own, &it.tracks[runs.tuned].values))
        };
        runs.quantities.iter().all(is_alike)
    };
    let idle = names.iter().zip(game.play(&plays)).filter(|it| it.1.as_ref().is_ok_and(is_idle));
    idle.map(|(name, _)| format!("the key {}, which changes nothing", quoted(name))).collect()
}

/// What one long frame does, across the first quantity's sharpest turn.
pub fn hitch(runs: &Runs, game: &mut dyn Game) -> Option<String> {
    let tuned = &runs.quantities[0].tracks[runs.tuned];
    let time = (tuned.times[peak(&changes(&tuned.changes()))] - HITCH / 2.0).max(tuned.times[0]);
    let play = Play::hitch(runs.script, tuned.hz, time);
    let when = format!("a hitch of {HITCH} s at t = {} s", brief(time));
    let Ok(recording) = game.play(std::slice::from_ref(&play)).remove(0) else {
        return Some(format!("{when} makes the game fail; cap dt"));
    };
    let beyond = |quantity: &Quantity| {
        let usual = &quantity.tracks[runs.tuned];
        let values = runs.values(&recording, quantity)?;
        let [low, high] = crate::track::bounds(values);
        let is_lost = values.iter().any(|it| it.is_nan());
        let distance = largest([low, high].map(|it| outside(it, usual, 0.0, f64::INFINITY)));
        (is_lost || distance > THROWN * quantity.scale + quantity.resolution).then(|| {
            format!(
                "{when} throws {} {} beyond its usual range; cap dt, or take substeps",
                quantity.quoted(),
                brief(distance)
            )
        })
    };
    runs.quantities.iter().filter(|it| !it.is_velocity() && !it.is_timer()).find_map(beyond)
}

/// Where the finest run, or the uneven one, goes another way than the rates that matter agree on.
pub fn other_frames(runs: &Runs) -> Option<String> {
    runs.quantities.iter().find_map(|quantity| {
        let fastest = &quantity.tracks[runs.fastest];
        let says = |frames: String, time: f64| {
            format!("{frames} {} goes another way, from t = {} s", quantity.quoted(), brief(time))
        };
        let finer = |it: &Track| {
            let slow = &quantity.tracks[runs.tuned.min(runs.fastest - 1)];
            Some(says(
                format!("at {} Hz, beyond the rates that matter,", brief(it.hz)),
                parting(quantity, slow, it)?,
            ))
        };
        let uneven = || {
            Some(says(
                "on uneven frames".to_owned(),
                parting(quantity, quantity.uneven.as_ref()?, fastest)?,
            ))
        };
        quantity.tracks[runs.fastest + 1..].iter().find_map(finer).or_else(uneven)
    })
}
