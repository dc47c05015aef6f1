//! Whether two segments last one count of frames.

use super::{ANY_DURATION, CHOICE, CUT_OFF, Matching, RANGE};
use crate::diff::edit::Edit;
use crate::diff::relation::{Constant, Relation};
use crate::score::{either, miss};
use crate::segments::{Estimate, Law};

/// Two moves start alike if their speeds are within this share of the top one.
const ALIKE_START: f64 = 0.1;

impl Matching<'_> {
    /// If two segments are alike but for their durations, the odds that those are one count of frames
    /// and not two times for which a key was held.
    pub(super) fn duration(&self, others: &[Relation]) -> Option<Relation> {
        let is_plain = |it: &Relation| it.edit.is_none() && it.power == 0 && it.saving >= 0.0;
        let speeds = self.pieces.map(|it| it.segment.fit.speed.value);
        let starts_alike = (speeds[0] - speeds[1]).abs()
            < ALIKE_START * self.pieces[0].top_speed.max(self.pieces[1].top_speed);
        // A fall lasts as long as its height makes it.
        let falls = self.pair.down_on(self.track).is_some_and(|down| {
            self.pieces[0].segment.last_speed() * down > 0.0
                && self.pieces[0].segment.fit.law != Law::Steady
        });
        let is_whole = self.pieces.iter().all(|it| it.is_whole);
        (self.has(Edit::Timer)
            && others.iter().all(is_plain)
            && starts_alike
            && is_whole
            && !falls)
            .then_some(())?;
        let frames = self.pieces.map(|it| it.segment.frames() as f64);
        // Noise hides a corner for as many frames as it takes to leave the noise behind.
        let vague = |at: usize| {
            let (piece, hz) = (self.pieces[at], self.pair.rates[at]);
            let pull =
                piece.neighbours[1].map_or(0.0, |it| it.value - piece.segment.fit.push.value);
            let change = (piece.after.unwrap_or(0.0) - piece.segment.last_speed()).abs() / hz;
            let floor = piece.segment.fit.floor;
            (floor / change).min((floor * hz * hz / pull.abs()).sqrt())
        };
        let deviation = libm::hypot(libm::hypot(CUT_OFF, vague(0)), vague(1));
        let values =
            self.pieces.map(|it| Estimate { value: it.segment.duration(), deviation: 0.0 });
        let by_key = libm::hypot(self.key_slop * self.pair.rates[1], deviation);
        let deviations = (frames[1] - frames[0]).abs() / deviation;
        let by_hand = miss((values[1].value - values[0].value) * self.pair.rates[1] / by_key);
        let by_hand = either(
            by_hand + libm::log2(by_key),
            ANY_DURATION + libm::log2((RANGE * frames[1]).max(by_key)),
        );
        let saving = by_hand - miss(deviations) - libm::log2(deviation) - CHOICE;
        let edit = Some(Edit::Timer);
        (saving > 0.0).then_some(Relation {
            constant: Constant::Duration,
            values,
            edit,
            power: -1,
            is_added: false,
            saving,
            deviations,
        })
    }
}
