//! Many instants in a row, at one time of a steady run.
//!
//! What changes within them is edited once a frame. If nothing printed does, the frames after them
//! show what did: a velocity, a heading or a timer.

use std::f64::consts::TAU;

use super::law::{Law, Sample, is_countdown, law};
use crate::game::{Game, Recording};
use crate::play::{INSTANT, Instants, Play};
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, changes, largest, without_leaps};

/// The counts of instants that are tried, beyond the one that every burst has.
const COUNTS: [usize; 9] = [1, 2, 4, 8, 16, 32, 64, 128, LONGEST];
const LONGEST: usize = 256;
/// How long the game goes on after a burst, in seconds.
const AFTERMATH: f64 = 0.6;
/// The longest burst lasts under this share of a frame, in which a sound game moves too.
const DRIFT: f64 = 0.05;
/// A coarse print needs up to this many frames to show a change of velocity.
const WIDEST_WINDOW: usize = 8;
/// A sound loop may pass a change on through so many frames.
const LAG: usize = 2;
/// A change of velocity shows within so many frames.
const AT_ONCE: usize = 5;
/// An effect of this many times the resolution needs no wider window.
const AMPLE: f64 = 300.0;
/// In a turn, the speed changes by under this share of the change of velocity.
const TURN: f64 = 0.15;
/// A loop ignores dt if this many instants do just what as many frames do.
const SAME_FRAMES: usize = 8;

/// A whole number that changes more often, in frames, is a rounded print.
const SHORTEST_PERIOD: usize = 4;

/// What the instants change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// The quantity itself.
    Value,
    /// How fast it changes.
    Rate,
    /// How fast that changes.
    Acceleration,
    /// The direction in which it and another move.
    Heading,
    /// All that the game does.
    Loop,
}

#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub quantity: &'a Quantity,
    /// Where its burst was: the place of the rate, and the time.
    pub rate: usize,
    pub time: f64,
    pub subject: Subject,
    /// Its step or its reach is in the subject's own unit.
    pub law: Law,
    /// The value that a factor draws the subject to, unless that is zero.
    pub target: Option<f64>,
    /// When a countdown ends at the tuned rate, if that was seen.
    pub ends: Option<f64>,
    /// Its effect, as a multiple of what printing and the instants' own time hide.
    pub clarity: f64,
}

pub struct Burst<'a> {
    runs: &'a Runs<'a>,
    /// The place of its run's rate.
    rate: usize,
    /// How many frames come before it, and after.
    before: usize,
    after: usize,
    /// With one instant, and with [`LONGEST`] more.
    plain: Recording,
    longest: Recording,
}

impl<'a> Burst<'a> {
    /// `None` if the game cannot take it.
    pub fn at(runs: &'a Runs, game: &mut dyn Game, rate: usize, time: f64) -> Option<Self> {
        let frames = |time: f64| ((time * runs.rates[rate]).round() as usize).max(1);
        let (before, after) = (frames(time), frames(AFTERMATH).max(4 * WIDEST_WINDOW));
        let mut burst = Self {
            runs,
            rate,
            before,
            after,
            plain: Recording::default(),
            longest: Recording::default(),
        };
        [burst.plain, burst.longest] = burst.play(game, &[0, LONGEST])?.try_into().ok()?;
        Some(burst)
    }

    fn play(&self, game: &mut dyn Game, counts: &[usize]) -> Option<Vec<Recording>> {
        let play = |count: &usize| {
            let instants = Instants { count: count + 1, time: INSTANT * (LONGEST + 1) as f64 };
            Play::burst(self.runs.script, self.hz(), instants, [self.before, self.after])
        };
        game.play(&counts.iter().map(play).collect::<Vec<_>>())
            .into_iter()
            .map(Result::ok)
            .collect()
    }

    fn hz(&self) -> f64 {
        self.runs.rates[self.rate]
    }

    fn time(&self) -> f64 {
        self.before as f64 / self.hz()
    }

    fn term(&self, quantity: &'a Quantity, subject: Subject, law: Law, clarity: f64) -> Term<'a> {
        let (rate, time) = (self.rate, self.time());
        Term { quantity, rate, time, subject, law, target: None, ends: None, clarity }
    }

    /// The values after each instant of the longest burst.
    fn within(&self, quantity: &Quantity) -> Option<&[f64]> {
        Some(&self.runs.values(&self.longest, quantity)?[self.before..=self.before + LONGEST])
    }

    /// The values from the last instant on.
    fn aftermath<'b>(&self, recording: &'b Recording, quantity: &Quantity) -> Option<&'b [f64]> {
        let values = self.runs.values(recording, quantity)?;
        Some(&values[values.len() - self.after - 1..])
    }

    /// What a quantity may change by in a sound game.
    fn noise(&self, quantity: &Quantity) -> f64 {
        let frame = largest(without_leaps(&quantity.tracks[self.rate].changes()));
        (DRIFT * frame).max(0.75 * quantity.resolution)
    }

    /// The quantities that change within the instants.
    pub fn edited(&self) -> Vec<&'a Quantity> {
        let is_edited = |quantity: &&Quantity| {
            let values = self.within(quantity).unwrap_or_default();
            // The instants take time too, at whatever speed they have built up.
            let next = self.aftermath(&self.longest, quantity).map_or(0.0, |it| it[1] - it[0]);
            let noise = self.noise(quantity).max(DRIFT * next.abs());
            values.iter().any(|it| (it - values[0]).abs() > noise)
        };
        self.runs.quantities.iter().filter(is_edited).collect()
    }

    /// The law by which a quantity changes within the instants.
    pub fn edit(&self, quantity: &'a Quantity) -> Option<Term<'a>> {
        let values = self.within(quantity)?;
        let counts = (1..=LONGEST).filter(|it| it >> it.trailing_zeros() <= 3);
        let sample =
            |count: usize| Sample { instants: count as f64, effect: values[count] - values[0] };
        let law = if is_counter(quantity, &quantity.tracks[self.rate]) {
            Law::Countdown
        } else {
            law(&counts.map(sample).collect::<Vec<_>>(), 0.75 * quantity.resolution)?
        };
        let target = match law {
            Law::Factor { reach, .. } => Some(values[0] + reach)
                .filter(|it| it.abs() > DRIFT * reach.abs() + quantity.resolution),
            _ => None,
        };
        // The instants' own time is no step.
        if matches!(law, Law::Step { step, .. } if step.abs() * (LONGEST as f64) < self.noise(quantity))
        {
            return None;
        }
        let hidden = quantity.resolution.max(self.noise(quantity) / 3.0);
        let size = largest(values.iter().map(|it| it - values[0]));
        let clarity = if matches!(law, Law::Countdown) { f64::INFINITY } else { size / hidden };
        let is_one_line =
            matches!(law, Law::Factor { is_whole: true, .. }) && self.edited().len() == 1;
        let subject =
            if !is_one_line && self.is_whole_loop() { Subject::Loop } else { Subject::Value };
        Some(Term { target, ..self.term(quantity, subject, law, clarity) })
    }

    /// Whether instants do just what frames do, and that is more than one line could.
    fn is_whole_loop(&self) -> bool {
        let is_alike = |quantity: &Quantity| {
            let both = self.within(quantity).zip(self.aftermath(&self.plain, quantity));
            both.is_some_and(|(instants, frames)| {
                (0..=SAME_FRAMES)
                    .all(|at| (instants[at] - frames[at]).abs() <= self.noise(quantity))
            })
        };
        let speeds_up = |quantity: &&Quantity| {
            let moves = changes(&self.within(quantity).unwrap_or_default()[..=SAME_FRAMES]);
            let gain = moves[SAME_FRAMES - 1] - moves[0];
            let is_steady =
                (moves[SAME_FRAMES / 2] - moves[0] - gain * 4.0 / 7.0).abs() < DRIFT * gain.abs();
            gain.abs() > 3.0 * quantity.resolution && (gain * moves[0] > 0.0 || is_steady)
        };
        let edited = self.edited();
        let are_many = edited.len() > 2 && !edited.iter().all(|it| it.is_beside(edited[0]));
        self.runs.quantities.iter().all(is_alike) && (are_many || edited.iter().any(speeds_up))
    }

    /// How much further a quantity has moved since the last instant than it does after just one.
    fn effects(&self, recording: &Recording, quantity: &Quantity) -> Option<Vec<f64>> {
        let (own, plain) =
            (self.aftermath(recording, quantity)?, self.aftermath(&self.plain, quantity)?);
        Some(own.iter().zip(plain).map(|(it, usual)| (it - own[0]) - (usual - plain[0])).collect())
    }

    /// The quantities that move otherwise after the burst, each with the first frame that shows it.
    /// The one that it drives most directly comes first.
    fn driven(&self) -> Vec<(&'a Quantity, usize)> {
        let first = |quantity: &'a Quantity| {
            let effects = self.effects(&self.longest, quantity)?;
            let noise =
                self.noise(quantity).max(1.5 * quantity.resolution).min(quantity.scale / 2.0);
            effects[1..].iter().any(|it| it.abs() > noise).then_some(())?;
            let faint = (noise / 10.0).max(0.75 * quantity.resolution);
            let frame = 1 + effects[1..].iter().position(|it| it.abs() > faint)?;
            let size = effects[frame].abs() / quantity.scale;
            (frame + 2 * WIDEST_WINDOW <= self.after).then_some((quantity, frame, size))
        };
        let mut found: Vec<_> = self.runs.quantities.iter().filter_map(first).collect();
        found.sort_by(|a, b| a.1.cmp(&b.1).then(b.2.total_cmp(&a.2)));
        found.into_iter().map(|(quantity, frame, _)| (quantity, frame)).collect()
    }

    /// Whether it changes anything at once. What shows only later is a timer's doing, or a last digit
    /// that bounces have magnified.
    pub fn acts_at_once(&self) -> bool {
        !self.edited().is_empty() || self.driven().first().is_some_and(|it| it.1 <= AT_ONCE)
    }

    /// The law of something that is not printed, from bursts of each length.
    pub fn hidden(&self, game: &mut dyn Game) -> Option<Term<'a>> {
        let driven = self.driven();
        let &(quantity, first) = driven.first()?;
        let mut recordings = self.play(game, &COUNTS[..COUNTS.len() - 1])?;
        recordings.push(self.longest.clone());
        let effects: Vec<Vec<f64>> =
            recordings.iter().map(|it| self.effects(it, quantity)).collect::<Option<_>>()?;
        let clarity = effects[COUNTS.len() - 1][first + WIDEST_WINDOW].abs() / quantity.resolution;
        let term =
            |subject, law, target| Term { target, ..self.term(quantity, subject, law, clarity) };
        let after = |frames: usize| samples(effects.iter().map(|it| it[first + frames - 1]));
        let noise = quantity.resolution.min(quantity.scale / 2.0);
        let first_frame = after(1);
        let is_all_or_nothing = first_frame[0].effect.abs() > 4.0 * noise
            && first_frame.iter().all(|it| (it.effect - first_frame[0].effect).abs() <= noise);
        // A timer may have only one frame to spare when the key comes that needs it.
        let is_timer = is_countdown(&first_frame, noise)
            || quantity.is_flag()
            || is_all_or_nothing && first > LAG;
        if is_timer || is_all_or_nothing {
            // One more instant brings the end one frame sooner.
            let frames = effects[0].iter().position(|it| it.abs() > self.noise(quantity));
            let is_own_end = first <= LAG && self.rate == self.runs.tuned;
            let ends = frames.filter(|_| is_own_end).map(|it| self.time() + it as f64 / self.hz());
            // A limit that one frame reaches looks the same, so any other law is preferred.
            let clarity = if is_timer { f64::INFINITY } else { 0.0 };
            return Some(Term { ends, clarity, ..term(Subject::Rate, Law::Countdown, None) });
        }
        (first <= AT_ONCE).then_some(())?;
        let is_ample = |&frames: &usize| after(frames)[2].effect.abs() > AMPLE * noise;
        let window = (1..WIDEST_WINDOW).find(is_ample).unwrap_or(WIDEST_WINDOW);
        let turn =
            |other: &(&Quantity, usize)| self.turn([quantity, other.0], &recordings, first, window);
        if let Some(law) = driven[1..].iter().take(2).find_map(turn) {
            return Some(term(Subject::Heading, law, None));
        }
        let (hz, measured) = (self.hz(), after(window));
        let law = law(&measured, noise)?;
        // The shortest burst that shows well tells a velocity, whose effect doubles with the time, from an acceleration.
        let shown = measured
            .iter()
            .position(|it| it.effect.abs() > AMPLE * noise / 10.0)
            .unwrap_or(COUNTS.len() - 2);
        let [near, far] = [window, 2 * window].map(|frames| effects[shown][first + frames - 1]);
        let subject = if far / near > 2.5 { Subject::Acceleration } else { Subject::Rate };
        Some(match law {
            Law::Step { step, error, stops } => {
                // In its first frames, an effect may be still on its way to the position.
                let is_even = (far - 2.0 * near).abs() <= 3.0 * noise;
                let per_second =
                    if is_even { 1.0 } else { (far - near) / near } * hz / window as f64;
                term(
                    subject,
                    Law::Step {
                        step: step * per_second,
                        error: 3.0 * error * per_second.abs(),
                        stops,
                    },
                    None,
                )
            }
            Law::Factor { .. } if subject == Subject::Rate => {
                term(subject, law, self.held_speed(quantity, window))
            }
            _ => term(subject, law, None),
        })
    }

    /// The speed that the longest burst leaves, if the frames after it keep that speed. Under a
    /// drag they start from rest instead.
    fn held_speed(&self, quantity: &Quantity, window: usize) -> Option<f64> {
        let values = self.aftermath(&self.longest, quantity)?;
        let [early, late] = [1, 1 + window].map(|from| values[from + window] - values[from]);
        let is_held = (late - early).abs() < DRIFT * early.abs() + 2.0 * quantity.resolution;
        (is_held && early.abs() > self.noise(quantity).max(8.0 * quantity.resolution))
            .then(|| late * self.hz() / window as f64)
    }

    /// The law of the heading in radians, if the bursts turn the velocity of two quantities and keep its length.
    fn turn(
        &self,
        pair: [&Quantity; 2],
        recordings: &[Recording],
        first: usize,
        window: usize,
    ) -> Option<Law> {
        let velocity = |recording: &Recording| {
            let part =
                |it| self.aftermath(recording, it).map(|it| it[first + window - 1] - it[first - 1]);
            Some([part(pair[0])?, part(pair[1])?])
        };
        let ([x, y], noise) =
            (velocity(&self.plain)?, 2.0 * pair[0].resolution.max(pair[1].resolution));
        let (speed, mut last) = (libm::hypot(x, y), 0.0);
        let mut angle = |recording: &Recording| {
            let [own_x, own_y] = velocity(recording)?;
            let is_turn = (libm::hypot(own_x, own_y) - speed).abs()
                <= TURN * libm::hypot(own_x - x, own_y - y).min(speed) + noise;
            let angle = libm::atan2(x * own_y - y * own_x, x * own_x + y * own_y);
            // Each burst is about twice the last, and so is its turn at most.
            last = angle + TAU * ((1.5 * last - angle) / TAU).round();
            is_turn.then_some(last)
        };
        let angles: Vec<f64> = recordings.iter().map(&mut angle).collect::<Option<_>>()?;
        law(&samples(angles.into_iter()), noise / speed)
    }
}

/// Whether it is a flag, or a count of things such as shots, and so changes only every few frames.
fn is_counter(quantity: &Quantity, track: &Track) -> bool {
    let steps: Vec<usize> =
        (1..track.values.len()).filter(|&at| track.values[at] != track.values[at - 1]).collect();
    (quantity.may_be_count() || quantity.is_flag())
        && steps.windows(2).all(|it| it[1] - it[0] >= SHORTEST_PERIOD)
}

fn samples(effects: impl Iterator<Item = f64>) -> Vec<Sample> {
    COUNTS
        .iter()
        .zip(effects)
        .map(|(&count, effect)| Sample { instants: count as f64, effect })
        .collect()
}
