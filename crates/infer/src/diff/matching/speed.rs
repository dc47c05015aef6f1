//! How the speed of a launch or a steady move stands to its twin's.

use super::{CHOICE, COMPOUND, INHERITED, MISPLACED_CUT, Matching};
use crate::diff::edit::Edit;
use crate::diff::pair::{AT_ONCE, Piece};
use crate::diff::relation::{Constant, Relation, Way, best, dearer, steered};
use crate::score::either;
use crate::segments::{Estimate, Fit, Law};

/// A sudden speed that only dies away is more often a lerp of the position than a loop with no dt.
const LEAP: f64 = 1.6;
/// Saying that a sudden change of speed is the loop's own, where it could be a contact's.
const MAY_BOUNCE: f64 = 5.0;

impl Matching<'_> {
    /// Whether the body bounces on another axis as both pieces start, so that a contact gave them their speed.
    fn bounces_across(&self) -> bool {
        let others = self.pair.tracks.iter().filter(|it| it.coordinate != self.track.coordinate);
        (0..2).all(|at| {
            others.clone().flat_map(|it| &it.pieces[at]).any(|it| {
                let apart = (it.segment.start - self.pieces[at].segment.start).abs();
                let turns =
                    it.before.is_some_and(|before| before * it.segment.fit.speed.value < 0.0);
                it.is_launch && turns && apart < AT_ONCE * self.pair.frame()
            })
        })
    }

    pub(super) fn speed(&self, fits: [&Fit; 2], loss: Option<Relation>) -> Option<Relation> {
        let is_launch = self.pieces.iter().any(|it| it.is_launch);
        let is_steady = self.pieces.iter().any(|it| it.segment.fit.law == Law::Steady);
        // A body that only coasts after a push has no constant of its own.
        let coasts = self.pieces.iter().all(|it| it.coasts);
        (is_launch || is_steady && !coasts).then_some(())?;
        // A steady move has one speed throughout, and a launch has that of its first frame.
        let steady = |at: usize| self.pieces[at].segment.under(Law::Steady).filter(|_| is_steady);
        let values = [0, 1].map(|at| steady(at).unwrap_or(fits[at]).speed);
        let values = self.blurred(values, |piece, hz| {
            let first = piece.segment.acceleration(*piece.segment.rows.start(), hz);
            let bent = MISPLACED_CUT * piece.segment.fit.floor / piece.segment.duration();
            libm::hypot(f64::from(!is_steady) * first.abs() / hz / 3.0, bent)
        });
        let frames = self.pieces[0].first_step / self.pieces[1].first_step;
        // A speed that is seen once, in a body that was moving, may as well be a bounce's.
        let may_bounce = is_launch
            && self
                .pieces
                .iter()
                .all(|it| !it.recurs && it.before.is_some_and(|before| before != 0.0));
        // One log's start is no twin of the middle of the other's move.
        let is_cut_in =
            |it: &Piece| !it.is_launch && !is_steady && it.before.is_some_and(|it| it != 0.0);
        let is_misplaced =
            (0..2).any(|at| self.pieces[at].before.is_none() && is_cut_in(self.pieces[1 - at]));
        let mut ways = self.ways(|edit| match edit {
            Edit::Speed(power) if !(is_misplaced || may_bounce && self.bounces_across()) => {
                Some(Way { price: MAY_BOUNCE * f64::from(may_bounce), ..Way::scaled(edit, power) })
            }
            Edit::Push(power) if !is_launch => Some(Way::scaled(edit, power)),
            // A lerp of the position starts at a speed that is its weight times the gap.
            Edit::Damping if is_launch && loss.is_some_and(|it| it.edit == Some(edit)) => {
                Some(Way { price: -LEAP, ..Way::scaled(edit, 1) })
            }
            Edit::WholePosition if !self.track.dithers || is_launch && is_steady => {
                self.rounded(edit, values, self.cut_off())
            }
            _ => None,
        });
        // A jump that has a dt has that of one frame.
        let of_frame = ways.iter().filter(|way| matches!(way.edit, Some(Edit::Speed(_))));
        let of_frame: Vec<Way> =
            of_frame.map(|way| Way { factor: frames.powi(way.power), ..*way }).collect();
        ways.extend(of_frame);
        let relate =
            |values, whole, ways: &[Way]| self.relate(Constant::Speed, values, (whole, ways), 0.0);
        let (whole, mut found) = (self.whole(1, 1), Vec::new());
        found.push(relate(values, whole, &ways));
        if !is_steady && ways.len() > 1 {
            // The first move has a frame's push in it, which an edit to the launch does not scale.
            let set = [0, 1].map(|at| Estimate {
                value: values[at].value - fits[at].push.value / self.pair.rates[at],
                ..values[at]
            });
            found.push(Relation { values, ..dearer(relate(set, whole, &ways), CHOICE) });
        }
        // A script steers alike to within a frame, so it is no excuse for what a contact does.
        let is_contact = self.is_scripted && is_launch && self.pieces[0].before != Some(0.0);
        let sizes = self.sizes(values, |it, _| it.across[0]).filter(|_| !is_contact);
        found.extend(
            sizes.and_then(|sizes| steered(relate(sizes, whole, &ways), values, self.pair.ratio())),
        );
        if let [Some(slow), Some(fast)] =
            self.pieces.map(|it| it.before.filter(|&it| it != 0.0 && is_launch))
        {
            let both =
                |of: fn(Estimate, f64) -> Estimate| [of(values[0], slow), of(values[1], fast)];
            let added = both(|it, before| Estimate { value: it.value - before, ..it });
            let added = Relation { is_added: true, ..relate(added, whole, &ways) };
            let bounced =
                relate(both(|it, before| it.times(before.recip())), Way::SOUND, &ways[..1]);
            // A speed that comes again is set, whatever it was before, unless an edit is to what is added.
            let is_set = self.pieces.iter().all(|it| it.recurs);
            let compounds = [added, bounced].into_iter().filter(|it| !is_set || it.edit.is_some());
            found.extend(compounds.map(|it| dearer(it, COMPOUND)));
        }
        let found = best(found.into_iter());
        let inherited = -either(INHERITED - found.saving, INHERITED);
        Some(if is_launch { found } else { Relation { saving: inherited, ..found } })
    }
}
