//! What is saved by describing a segment of one log from its twin in the other, under some edits.
//!
//! Each constant of the second is either the first's, scaled as the edits say, or a number of its own.

mod duration;
mod push;
mod rates;
mod speed;

use crate::diff::edit::Edit;
use crate::diff::pair::{Pair, Piece, Track};
use crate::diff::relation::{Constant, Relation, Way, best};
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
/// What it is worth that numbers which differ are both whole in every frame, as a sound loop's seldom are.
const BOTH_WHOLE: f64 = 4.0;
/// A drag that takes less than this share of the speed in a whole segment may be only uneven frames.
const LEAST_DRAG: f64 = 0.05;
/// A velocity is a straight line if its middle is off that by less than this share of the top speed.
const LEAST_BEND: f64 = 0.01;
/// A cut in the wrong place bends a fit by up to this many deviations of the noise.
const MISPLACED_CUT: f64 = 2.0;
/// The share of its worth that a constant has when it comes again.
const REPEATED: f64 = 0.25;
/// A frame that is cut to a whole number loses half of one, with this deviation.
const CUT_OFF: f64 = 0.5;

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
            deviation: libm::hypot(libm::hypot(slow.deviation, fast.deviation), ALIKE * slow.value),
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
            let parts =
                [first.deviation, values[1].deviation, way.blur, libm::hypot(alike, share) * size];
            let deviation = parts.into_iter().fold(f64::MIN_POSITIVE, libm::hypot);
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
            Estimate { deviation: libm::hypot(values[at].deviation, more), ..values[at] }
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
        let angles = [0, 1].map(|at| libm::atan2(values[at].value, across[at].abs()));
        let is_near = (angles[0] - angles[1]).abs() < MOST_STEERED[usize::from(!self.is_scripted)];
        let size =
            |at: usize| Estimate { value: libm::hypot(values[at].value, across[at]), ..values[at] };
        (is_part && is_near).then(|| [0, 1].map(size))
    }

    fn cut_off(&self) -> f64 {
        CUT_OFF * libm::hypot(self.pair.rates[0], self.pair.rates[1])
    }
}
