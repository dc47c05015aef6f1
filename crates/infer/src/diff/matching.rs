//! What is saved by describing a segment of one log from its twin in the other, under some edits.
//!
//! Each constant of the second is either the first's, scaled as the edits say, or a number of its own.

use truearc_model::rule::Factor;

use super::edit::Edit;
use super::pair::{AT_ONCE, Pair, Piece, Track};
use super::relation::{Constant, Relation, Way, best, dearer, steered};
use crate::score::{digits, either, miss};
use crate::segments::{Estimate, Fit, Law};

/// The same constant is measured to this share in two sound logs, and to this in one whose rows are not
/// the game's steps.
const ALIKE: f64 = 0.006;
const ALIKE_IF_STEPPED: f64 = 0.03;
/// No constant is known to better than what changes the segment's top speed by this share.
const LEAST_EFFECT: f64 = 0.002;
/// A constant that is a number of its own may be anywhere in a range of this many times its size.
const RANGE: f64 = 1.5;
/// Saying that a constant is one of its own: where the same keys must give the same number, and where a
/// player may have steered otherwise.
const UNRELATED: f64 = 7.0;
const UNRELATED_BY_HAND: f64 = 4.0;
/// The same of a speed that the body only kept from before, and of the time for which a key is held.
const INHERITED: f64 = 1.0;
const ANY_DURATION: f64 = 3.0;
/// Saying whether an edit is to this statement, and that a constant is added to another or is a share of it.
const CHOICE: f64 = 0.4;
const COMPOUND: f64 = 1.5;
/// The most that two runs differ in their heading, in radians: by a script, and by hand.
const MOST_STEERED: [f64; 2] = [0.2, 0.7];
/// A ramp and a decay are alike until they have moved the body by many times its noise.
const RAMP_OR_DECAY: f64 = 3.0;
/// What it is worth that numbers which differ are both whole in every frame, as a sound loop's seldom are.
const BOTH_WHOLE: f64 = 4.0;
/// A sudden speed that only dies away is more often a lerp of the position than a loop with no dt.
const LEAP: f64 = 1.6;
/// A drag that takes less than this share of the speed in a whole segment may be only uneven frames.
const LEAST_DRAG: f64 = 0.05;
/// A velocity is a straight line if its middle is off that by less than this share of the top speed.
const LEAST_BEND: f64 = 0.01;
/// A decay that is slower than this, per second, is a drag: nobody waits so long for a lerp.
const SLOWEST_LERP: f64 = 0.5;
/// A cut in the wrong place bends a fit by up to this many deviations of the noise.
const MISPLACED_CUT: f64 = 2.0;
/// Saying that a sudden change of speed is the loop's own, where it could be a contact's.
const MAY_BOUNCE: f64 = 5.0;
/// The share of its worth that a constant has when it comes again.
const REPEATED: f64 = 0.25;
/// Two moves start alike if their speeds are within this share of the top one.
const ALIKE_START: f64 = 0.1;
/// A frame that is cut to a whole number loses half of one, with this deviation.
const CUT_OFF: f64 = 0.5;
/// The ways to turn a rate into the share that a frame keeps.
const FACTORS: [Factor; 3] = [Factor::Exponential, Factor::Taylor(1), Factor::Implicit];

/// Two segments that may be the same part of the game.
pub struct Matching<'a> {
    pub pair: &'a Pair<'a>,
    pub track: &'a Track,
    pub pieces: [&'a Piece; 2],
    pub edits: &'a [Edit],
    /// The deviation of the time for which a key is held, between the logs.
    pub key_slop: f64,

    pub is_scripted: bool,
}

impl Matching<'_> {
    pub fn relations(&self) -> Vec<Relation> {
        let laws = self.pieces.map(|it| it.segment.fit.law);
        // A drag that one has is looked for in the other too. A rarer law counts only if both have one.
        let is_slight =
            |it: &Piece| it.segment.fit.loss.value * (it.segment.frames() as f64) < LEAST_DRAG;
        // On uneven frames, a push that lacks dt makes a richer law fit a velocity that hardly bends.
        let is_straight = |it: &Piece| {
            let (all, last) = (&it.segment.fit.velocities, it.segment.frames() - 1);
            let bend = all[last / 2] + all[last.div_ceil(2)] - all[0] - all[last];
            (bend / 2.0).abs() < LEAST_BEND * it.top_speed
        };
        let richer = match [laws[0].min(laws[1]), laws[0].max(laws[1])] {
            [Law::Steady | Law::Pushed, Law::Damped | Law::Lifted]
                if self.pieces.into_iter().all(is_slight) =>
            {
                Law::Pushed
            }
            [Law::Pushed, rich]
                if self.pieces.iter().all(|it| it.segment.fit.law != rich || is_straight(it)) =>
            {
                Law::Pushed
            }
            // A spring that follows a target can mimic one axis of a curve.
            _ if laws.contains(&Law::Lifted) && laws.contains(&Law::Following) => Law::Lifted,
            [plain, rich] if plain <= Law::Damped => rich.min(Law::Damped),
            [_, rich] => rich,
        };
        let choices = [richer, laws[0].min(laws[1]).max(Law::Damped), Law::Pushed, Law::Steady];
        let choices = choices.into_iter().filter(|&law| law <= richer);
        let mut both = choices.filter_map(|law| {
            Some([self.pieces[0].segment.under(law)?, self.pieces[1].segment.under(law)?])
        });
        let Some(fits) = both.next() else { return Vec::new() };
        let of = |part: fn(&Fit) -> Estimate| fits.map(part);
        let law = fits[0].law;
        let mut found = Vec::new();
        let loss = matches!(law, Law::Damped | Law::Sprung | Law::Following | Law::Growing);
        let loss = loss.then(|| self.loss(fits));
        found.extend(self.speed(fits, loss));
        match law {
            Law::Pushed | Law::Lifted => found.push(self.push(of(|it| it.push), None)),
            Law::Damped => found.extend(loss.map(|loss| self.drive(fits, &loss))),
            Law::Growing => found.push(self.jerk(fits)),
            Law::Sprung | Law::Following => found.push(self.stiffness(fits)),
            Law::Still | Law::Steady => {}
        }
        if law == Law::Lifted {
            found.push(
                self.rate(Constant::Lift, of(|it| it.lift), |it| matches!(it, Edit::Push(1))),
            );
            found.push(self.rate(Constant::Fade, of(|it| it.fade), |it| it == Edit::Damping));
        }
        found.extend(loss);
        // What was allowed for in matching them is no error of the measurement.
        for relation in &mut found {
            let own = match relation.constant {
                Constant::Speed => of(|it| it.speed),
                Constant::Push => of(|it| it.push),
                Constant::Terminal => of(|it| it.terminal),
                Constant::Loss => of(|it| it.loss),
                _ => continue,
            };
            (0..2).for_each(|at| {
                relation.values[at].deviation = own[at].deviation.min(relation.values[at].deviation)
            });
        }
        found.extend(self.duration(&found));
        found
    }

    /// What some relations save in all.
    pub fn saving(&self, relations: &[Relation]) -> f64 {
        let repeats = |part: usize| self.pieces.iter().all(|it| it.repeats[part]);
        let weight = |it: &Relation| match it.constant {
            Constant::Speed if repeats(0) => REPEATED,
            Constant::Push | Constant::Terminal if repeats(1) => REPEATED,
            _ => 1.0,
        };
        relations.iter().map(|it| weight(it) * it.saving).sum()
    }

    /// A rounding that moves a constant by about `blur`, if the track's digits allow it and the two differ.
    fn rounded(&self, edit: Edit, values: [Estimate; 2], blur: f64) -> Option<Way> {
        let [slow, fast] = values;
        let gap = Estimate {
            value: fast.value - slow.value,
            deviation: slow.deviation.hypot(fast.deviation).hypot(ALIKE * slow.value),
        };
        let is_allowed = self.track.roundings.contains(&edit) && gap.is_shown();
        let is_plain = edit == Edit::WholeVelocity || !self.track.dithers;
        is_allowed.then_some(Way {
            blur,
            price: -BOTH_WHOLE * f64::from(is_plain),
            ..Way::scaled(edit, 0)
        })
    }

    fn has(&self, edit: Edit) -> bool {
        self.edits.contains(&edit)
    }

    /// The ways that some edits add to the sound one.
    fn ways(&self, of: impl Fn(Edit) -> Option<Way>) -> Vec<Way> {
        let mut ways = vec![Way::SOUND];
        ways.extend(self.edits.iter().filter_map(|&edit| of(edit)));
        ways
    }

    /// What the edits to the whole loop do to a constant, whose unit has so many lengths and seconds below.
    fn whole(&self, lengths: i32, seconds: i32) -> Way {
        let edit = self.edits.iter().copied().find(|edit| edit.scales_all());
        match edit {
            Some(Edit::Step) => Way { power: seconds, ..Way::SOUND },
            Some(Edit::Move(power)) => Way { power: power * lengths, ..Way::SOUND },
            Some(Edit::Clock(pace)) => Way { factor: pace.powi(seconds), ..Way::SOUND },
            _ => Way::SOUND,
        }
    }

    /// The best of the ways, each on top of `whole`. `share` is the truncation error of the constant.
    fn relate(
        &self,
        constant: Constant,
        values: [Estimate; 2],
        (whole, ways): (Way, &[Way]),
        share: f64,
    ) -> Relation {
        let alike = if self.pair.is_stepped() { ALIKE_IF_STEPPED } else { ALIKE };
        let choice = CHOICE * f64::from(ways.iter().any(|way| way.edit.is_some()));
        let is_alone = self.pieces.iter().all(|it| it.across == [0.0; 2]);
        let unrelated = if self.is_scripted || is_alone { UNRELATED } else { UNRELATED_BY_HAND };
        let relation = |way: &Way| {
            let power = whole.power + way.power;
            let first = values[0].times(
                whole.factor
                    * way.factor
                    * self.pair.ratio().powi(whole.power)
                    * self.pair.drawn_ratio().powi(way.power),
            );
            let size = (first.value.abs() + values[1].value.abs()) / 2.0;
            let parts = [first.deviation, values[1].deviation, way.blur, alike.hypot(share) * size];
            let deviation = parts.into_iter().fold(f64::MIN_POSITIVE, f64::hypot);
            let deviations = (values[1].value - first.value).abs() / deviation;
            let saving = digits(RANGE * size, deviation) - miss(deviations) - way.price - choice;
            let saving = -either(if saving.is_nan() { 0.0 } else { -saving }, unrelated);
            Relation {
                constant,
                values,
                edit: way.edit,
                power,
                is_added: false,
                saving,
                deviations,
            }
        };
        best(ways.iter().map(relation))
    }

    /// The same constant with more of a deviation, which is given for a segment's top speed and duration.
    fn blurred(&self, values: [Estimate; 2], blur: impl Fn(&Piece, f64) -> f64) -> [Estimate; 2] {
        [0, 1].map(|at| {
            let more = blur(self.pieces[at], self.pair.rates[at]);
            Estimate { deviation: values[at].deviation.hypot(more), ..values[at] }
        })
    }

    /// The sizes of the vectors that the values are parts of, if they have other parts.
    fn sizes(
        &self,
        values: [Estimate; 2],
        across: impl Fn(&Piece, usize) -> f64,
    ) -> Option<[Estimate; 2]> {
        let across = [0, 1].map(|at| across(self.pieces[at], at));
        let is_part = across != [0.0; 2] && values.iter().any(|it| it.is_shown());
        let angles = [0, 1].map(|at| values[at].value.atan2(across[at].abs()));
        let is_near = (angles[0] - angles[1]).abs() < MOST_STEERED[usize::from(!self.is_scripted)];
        let size = |at: usize| Estimate { value: values[at].value.hypot(across[at]), ..values[at] };
        (is_part && is_near).then(|| [0, 1].map(size))
    }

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

    fn cut_off(&self) -> f64 {
        CUT_OFF * self.pair.rates[0].hypot(self.pair.rates[1])
    }

    fn speed(&self, fits: [&Fit; 2], loss: Option<Relation>) -> Option<Relation> {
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
            (f64::from(!is_steady) * first.abs() / hz / 3.0).hypot(bent)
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

    fn push(&self, values: [Estimate; 2], loss: Option<&Relation>) -> Relation {
        let values = self.blurred(values, |piece, _| {
            // A parabola that is off by `e` in its middle has an acceleration that is off by `8 e / T²`.
            let bent = 8.0 * MISPLACED_CUT * piece.segment.fit.floor / piece.segment.duration();
            (LEAST_EFFECT * piece.top_speed).hypot(bent) / piece.segment.duration()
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
                deviation: all.deviation.hypot(base.deviation),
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
    fn drive(&self, fits: [&Fit; 2], loss: &Relation) -> Relation {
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

    /// The share of the velocity that a frame takes.
    fn loss(&self, fits: [&Fit; 2]) -> Relation {
        let values = [0, 1].map(|at| {
            let (fit, frames) = (fits[at], self.pieces[at].segment.frames() as f64);
            let change =
                fit.velocities.iter().fold(0.0, |most, it| (it - fit.speed.value).abs().max(most));
            let moved = change / self.pair.rates[at] * frames.min(fit.loss.value.abs().recip());
            let blur =
                (LEAST_EFFECT / frames).hypot(fit.loss.value * RAMP_OR_DECAY * fit.floor / moved);
            Estimate { deviation: fit.loss.deviation.hypot(blur), ..fit.loss }
        });
        let (first, whole) = (values[0].value, self.whole(0, 1));
        // The second log's frame, in the first's, on the game's own clock.
        let step = whole.factor * self.pair.ratio().powi(whole.power - 1);
        // Substeps fall between the formulas, and a spring's pull takes its own share.
        let swing = fits[0].stiffness.value.abs().sqrt() / self.pair.rates[0];
        let between = (first.abs().min(1.0) / 8.0 + swing / 2.0) * f64::from(step != 1.0);
        let by_formula = |factor: Factor| {
            let rate = factor.number_for(-(-first).ln_1p(), 1.0);
            let share = rate.map_or(first * step, |rate| 1.0 - factor.evaluate(rate, step));
            Way { factor: share / first, blur: between * share.abs(), ..Way::SOUND }
        };
        let mut ways = FACTORS.map(by_formula).to_vec();
        let damps = values.iter().all(|it| it.value > 2.0 * it.deviation);
        ways.extend((self.has(Edit::Damping) && damps).then_some(Way::scaled(Edit::Damping, 0)));
        let times_dt = (1.0 - (1.0 - first) * step) / first;
        let times_dt = Way { factor: times_dt, ..Way::scaled(Edit::FactorTimesDt, 0) };
        ways.extend(self.has(Edit::FactorTimesDt).then_some(times_dt));
        let found = self.relate(Constant::Loss, values, (Way::SOUND, &ways), 0.0);
        Relation { power: whole.power.max((found.edit == Some(Edit::Damping)).into()), ..found }
    }

    fn stiffness(&self, fits: [&Fit; 2]) -> Relation {
        let ways = self.ways(|edit| match edit {
            Edit::Push(power) => Some(Way::scaled(edit, power)),
            _ => None,
        });
        let share = fits[0].loss.value.abs().min(1.0) / 2.0;
        self.relate(
            Constant::Stiffness,
            fits.map(|it| it.stiffness),
            (self.whole(1, 2), &ways),
            share,
        )
    }

    fn jerk(&self, fits: [&Fit; 2]) -> Relation {
        // A force that piles up starts from a frame or two of its own growth.
        let piles_up = |it: &Fit| {
            it.push.value.abs()
                < 3.0 * (it.jerk.value.abs() * self.pair.frame() + it.push.deviation)
        };
        let is_kept = |edit| edit == Edit::KeptForce && fits.into_iter().all(piles_up);
        let ways = self.ways(|edit| is_kept(edit).then_some(Way::scaled(edit, 1)));
        self.relate(Constant::Jerk, fits.map(|it| it.jerk), (self.whole(1, 3), &ways), 0.0)
    }

    /// A number per second, which one kind of edit applies once a frame.
    fn rate(
        &self,
        constant: Constant,
        values: [Estimate; 2],
        is_its: fn(Edit) -> bool,
    ) -> Relation {
        let ways = self.ways(|edit| is_its(edit).then_some(Way::scaled(edit, 1)));
        let share = (values[0].value / self.pair.rates[0]).abs();
        self.relate(constant, values, (self.whole(0, 1), &ways), share)
    }

    /// If two segments are alike but for their durations, the odds that those are one count of frames
    /// and not two times for which a key was held.
    fn duration(&self, others: &[Relation]) -> Option<Relation> {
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
        let deviation = CUT_OFF.hypot(vague(0)).hypot(vague(1));
        let values =
            self.pieces.map(|it| Estimate { value: it.segment.duration(), deviation: 0.0 });
        let by_key = (self.key_slop * self.pair.rates[1]).hypot(deviation);
        let deviations = (frames[1] - frames[0]).abs() / deviation;
        let by_hand = miss((values[1].value - values[0].value) * self.pair.rates[1] / by_key);
        let by_hand =
            either(by_hand + by_key.log2(), ANY_DURATION + (RANGE * frames[1]).max(by_key).log2());
        let saving = by_hand - miss(deviations) - deviation.log2() - CHOICE;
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

/// A push before the damping and one after it differ by the share that a frame takes. Once a frame, that
/// share is the same in both logs.
fn order_error(loss: &Relation) -> f64 {
    let [slow, fast] = loss.values.map(|it| it.value.abs().min(1.0));
    (slow - fast).abs() / 2.0
}
