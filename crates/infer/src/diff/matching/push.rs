//! How a push, or the speed that it tends to, stands to its twin's.

use super::{COMPOUND, LEAST_EFFECT, MISPLACED_CUT, Matching};
use crate::diff::edit::Edit;
use crate::diff::relation::{Constant, Relation, Way, best, dearer, steered};
use crate::segments::{Estimate, Fit};

/// A decay that is slower than this, per second, is a drag: nobody waits so long for a lerp.
const SLOWEST_LERP: f64 = 0.5;

impl Matching<'_> {
    /// Rounding the velocity changes a plain push by less than a unit a frame.
    fn may_be_rounded(&self, [slow, fast]: [Estimate; 2], loss: Option<&Relation>) -> bool {
        let most = self.pair.rates[1] + 3.0 * (slow.deviation + fast.deviation);
        self.track.roundings.contains(&Edit::WholeVelocity)
            && (loss.is_some() || (slow.value - fast.value).abs() < most)
    }

    fn may_be_lerp(&self, loss: &Relation) -> bool {
        (0..2).any(|at| loss.values[at].value * self.pair.rates[at] > SLOWEST_LERP)
    }

    fn push_ways(&self, values: [Estimate; 2], loss: Option<&Relation>) -> Vec<Way> {
        self.ways(|edit| match edit {
            Edit::Push(power) => Some(Way::scaled(edit, power)),
            // A lerp's push is its weight times its target.
            Edit::Speed(power) if loss.is_some_and(|it| self.may_be_lerp(it)) => {
                Some(Way::scaled(edit, power))
            }
            Edit::Damping if loss.is_some_and(|it| it.edit == Some(edit)) => {
                Some(Way::scaled(edit, 1))
            }
            Edit::WholeVelocity if self.may_be_rounded(values, loss) => {
                self.rounded(edit, values, self.cut_off())
            }
            Edit::WholePosition if !self.track.dithers => {
                let shortest = self.pieces.map(|it| it.segment.duration());
                self.rounded(edit, values, self.cut_off() / shortest[0].min(shortest[1]))
            }
            _ => None,
        })
    }

    pub(super) fn push(&self, values: [Estimate; 2], loss: Option<&Relation>) -> Relation {
        let values = self.blurred(values, |piece, _| {
            // A parabola that is off by `e` in its middle has an acceleration that is off by `8 e / T²`.
            let bent = 8.0 * MISPLACED_CUT * piece.segment.fit.floor / piece.segment.duration();
            libm::hypot(LEAST_EFFECT * piece.top_speed, bent) / piece.segment.duration()
        });
        let (whole, ways) = (self.whole(1, 2), self.push_ways(values, loss));
        let share = loss.map_or(0.0, order_error);
        let relate =
            |values, ways: &[Way]| self.relate(Constant::Push, values, (whole, ways), share);
        let mut found = vec![relate(values, &ways)];
        let sizes = self.sizes(values, |it, _| it.across[1]);
        found.extend(
            sizes.and_then(|sizes| steered(relate(sizes, &ways), values, self.pair.ratio())),
        );
        // A thrust is added to gravity, or a brake to a friction.
        for side in (0..2).filter(|_| !self.may_be_rounded(values, loss)) {
            let [Some(slow), Some(fast)] = self.pieces.map(|it| it.neighbours[side]) else {
                continue;
            };
            let added = [(values[0], slow), (values[1], fast)].map(|(all, base)| Estimate {
                value: all.value - base.value,
                deviation: libm::hypot(all.deviation, base.deviation),
            });
            let is_shown = added.iter().all(|it| it.is_shown());
            let ways: Vec<Way> = ways.iter().copied().filter(|way| way.power >= 0).collect();
            found.extend(
                is_shown
                    .then(|| Relation { is_added: true, ..dearer(relate(added, &ways), COMPOUND) }),
            );
        }
        best(found.into_iter())
    }

    /// The push of a damped segment, or its terminal speed where that is the better known.
    pub(super) fn drive(&self, fits: [&Fit; 2], loss: &Relation) -> Relation {
        let vagueness = |of: fn(&Fit) -> Estimate| {
            fits.map(of).iter().map(|it| it.deviation / it.value.abs()).sum::<f64>()
        };
        if vagueness(|it| it.terminal) >= vagueness(|it| it.push) || loss.is_broken() {
            return self.push(fits.map(|it| it.push), Some(loss));
        }
        let values =
            self.blurred(fits.map(|it| it.terminal), |piece, _| LEAST_EFFECT * piece.top_speed);
        let mut ways = self.push_ways(values, Some(loss));
        let drag = i32::from(loss.edit == Some(Edit::Damping));
        ways.iter_mut().for_each(|way| way.power -= drag);
        if loss.edit == Some(Edit::FactorTimesDt) {
            let pace = fits[0].loss.value / (fits[1].loss.value * self.pair.ratio());
            ways.iter_mut().for_each(|way| way.factor = pace);
        }
        let relate = |values| {
            self.relate(Constant::Terminal, values, (self.whole(1, 1), &ways), order_error(loss))
        };
        let sizes =
            self.sizes(values, |it, at| it.across[1] / (fits[at].loss.value * self.pair.rates[at]));
        best(
            [relate(values)]
                .into_iter()
                .chain(sizes.and_then(|sizes| steered(relate(sizes), values, self.pair.ratio()))),
        )
    }
}

/// A push before the damping and one after it differ by the share that a frame takes. Once a frame, that
/// share is the same in both logs.
fn order_error(loss: &Relation) -> f64 {
    let [slow, fast] = loss.values.map(|it| it.value.abs().min(1.0));
    (slow - fast).abs() / 2.0
}
