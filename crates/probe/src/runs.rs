//! The runs that every probe makes, and the quantities that they show.

use truearc_log::names;
use truearc_message::digits::brief;
use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;

use crate::game::{Game, Recording};
use crate::no_motion::{is_clock, is_move_of, is_random};
use crate::play::Play;
use crate::quantity::Quantity;
use crate::script::Script;
use crate::track::{Track, largest};

/// Runs at these multiples of the fastest rate that matters show what the loop tends to.
const FINER: [f64; 2] = [2.0, 4.0];
/// The rate of a common monitor, whose frames divide no usual fixed step.
const ODD_HZ: f64 = 144.0;
/// An axis is judged against at least this share of its vector's largest, so that jitter is no motion.
const LEAST_AXIS: f64 = 0.05;
const MOST_FRAMES: f64 = 2e6;
const MOST_QUANTITIES: usize = 2000;

pub const NOTHING_MOVES: &str =
    "nothing moves; check the names of the keys, and print what they change";

pub struct Runs<'a> {
    pub script: &'a Script,
    /// The steady rates, from the slowest. Those past `fastest` only show the limit.
    pub rates: Vec<f64>,
    /// Places in `rates`, and in each quantity's tracks.
    pub tuned: usize,
    pub fastest: usize,
    /// Whether the game can be given only steady rates.
    pub owns_clock: bool,
    /// Those that move.
    pub quantities: Vec<Quantity>,
    /// Why the runs can show nothing, if they cannot.
    pub doubt: Option<String>,
    pub not_judged: Vec<String>,
    /// The first run, which is at the tuned rate.
    pub first: Recording,
}

/// Those given, the tuned one, and the doublings of the slowest.
pub fn rates_that_matter(given: &[f64], tuned_hz: f64) -> Vec<f64> {
    let mut rates: Vec<f64> = given.iter().copied().chain([tuned_hz]).collect();
    let [slowest, fastest] = crate::track::bounds(&rates);
    let doublings = std::iter::successors(Some(slowest), |it| Some(2.0 * it));
    rates.extend(doublings.take_while(|&it| it < fastest));
    rates.extend(Some(ODD_HZ).filter(|it| (slowest..fastest).contains(it)));
    rates.sort_by(f64::total_cmp);
    rates.dedup();
    rates
}

pub fn is_same(a: &[f64], b: &[f64]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b || a.is_nan() && b.is_nan())
}

impl<'a> Runs<'a> {
    pub fn new(
        game: &mut dyn Game,
        script: &'a Script,
        mut rates: Vec<f64>,
        tuned_hz: f64,
    ) -> Result<Self> {
        let (tuned, fastest) = (rates.partition_point(|&it| it < tuned_hz), rates.len() - 1);
        let frames = |hz: f64| script.duration() * hz;
        if frames(rates[fastest]) > MOST_FRAMES {
            let (hz, frames) = (brief(rates[fastest]), brief(frames(rates[fastest])));
            return Err(Error::invalid(format!(
                "the run at {hz} Hz would have {frames} frames; the limit is {MOST_FRAMES}"
            )));
        }
        rates.extend(
            FINER.map(|it| it * rates[fastest]).into_iter().filter(|&it| frames(it) <= MOST_FRAMES),
        );
        let first = game.play(&[Play::steady(script, tuned_hz)]).remove(0)?;
        if first.columns.len() > MOST_QUANTITIES {
            return Err(Error::invalid(format!(
                "the limit is {MOST_QUANTITIES} numbers in a frame"
            )));
        }
        let (owns_clock, quantities, doubt, not_judged) = Default::default();
        let mut runs = Self {
            script,
            rates,
            tuned,
            fastest,
            owns_clock,
            quantities,
            doubt,
            not_judged,
            first,
        };
        let columns = runs.repeatable_columns(game)?;
        if runs.doubt.is_none() {
            runs.follow(game, &columns)?;
        }
        Ok(runs)
    }

    pub fn tuned_hz(&self) -> f64 {
        self.rates[self.tuned]
    }

    /// The place of the rate that is nearest to this one.
    pub fn nearest(&self, hz: f64) -> usize {
        let distance = |at: usize| libm::log(self.rates[at] / hz).abs();
        (0..self.rates.len()).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(0)
    }

    /// The slowest rate, and those whose frames end where the keys change and where the fastest's do.
    /// Another is off by a part of a frame, which says nothing of the loop.
    pub fn in_step(&self) -> impl Iterator<Item = usize> {
        let is_whole = |frames: f64| (frames - frames.round()).abs() < 1e-6;
        let sees_keys = move |hz: f64| self.script.phases.iter().all(|it| is_whole(it.start * hz));
        let is_in_step = move |hz: f64| sees_keys(hz) && is_whole(self.rates[self.fastest] / hz);
        (0..self.fastest).filter(move |&at| at == 0 || is_in_step(self.rates[at]))
    }

    /// The axes of the vector that a quantity is a part of.
    pub fn vector_of(&self, quantity: &'a Quantity) -> impl Iterator<Item = &Quantity> {
        self.quantities.iter().filter(|it| it.is_beside(quantity))
    }

    /// A quantity's values in a later recording.
    pub fn values<'b>(&self, recording: &'b Recording, quantity: &Quantity) -> Option<&'b [f64]> {
        recording.twin(&self.first, quantity.column)
    }

    /// The columns of the first run that a later one has too, and alike.
    fn alike(&self, again: &Recording) -> Vec<usize> {
        let is_alike = |&at: &usize| {
            again.twin(&self.first, at).is_some_and(|it| is_same(it, &self.first.columns[at].1))
        };
        (0..self.first.columns.len()).filter(is_alike).collect()
    }

    /// Repeats the first run. A game that owns its clock shows that by heeding a false rate.
    fn repeatable_columns(&mut self, game: &mut dyn Game) -> Result<Vec<usize>> {
        let again = Play::steady(self.script, self.tuned_hz());
        let misled = Play { hz: 2.0 * again.hz, ..again.clone() };
        let plays = if game.owns_clock() { vec![again] } else { vec![again, misled] };
        let mut recordings = game.play(&plays).into_iter();
        let columns = self.alike(&recordings.next().transpose()?.unwrap_or_default());
        let is_deaf = |misled: Result<Recording>| {
            let alike = misled.map(|it| self.alike(&it)).unwrap_or_default();
            let is_rate =
                |at: &usize| self.first.columns[*at].1.iter().all(|&it| it == plays[0].hz);
            columns.iter().all(|at| alike.contains(at) || is_rate(at))
        };
        self.owns_clock = !recordings.next().is_some_and(is_deaf);
        for (_, (name, _)) in
            self.first.columns.iter().enumerate().filter(|it| !columns.contains(&it.0))
        {
            if names::meaning(name).is_some_and(|it| it.role.is_clock()) {
                self.not_judged.push(format!("{}, which is the machine's clock", quoted(name)));
            } else {
                self.doubt.get_or_insert(format!(
                    "{} differs between two identical runs; seed the game's random numbers, and take its time from dt alone",
                    quoted(name)
                ));
            }
        }
        Ok(columns)
    }

    fn follow(&mut self, game: &mut dyn Game, columns: &[usize]) -> Result<()> {
        let mut plays: Vec<Play> =
            self.rates.iter().map(|&hz| Play::steady(self.script, hz)).collect();
        let range = [self.rates[0], self.rates[self.fastest]];
        plays.extend((!self.owns_clock).then(|| Play::uneven(self.script, self.tuned_hz(), range)));
        let tuned = plays.remove(self.tuned);
        let mut results = game.play(&plays);
        plays.insert(self.tuned, tuned);
        results.insert(self.tuned, Ok(self.first.clone()));
        let uneven = results.split_off(self.rates.len()).pop().transpose()?;
        let finer = results.split_off(self.fastest + 1);
        let mut recordings = results.into_iter().collect::<Result<Vec<_>>>()?;
        // A game need not work at rates that do not matter.
        recordings.extend(finer.into_iter().map_while(Result::ok));
        self.rates.truncate(recordings.len());

        let times: Vec<Vec<f64>> = plays.iter().map(Play::times).collect();
        let mut all = Vec::new();
        for &column in columns {
            let name = &self.first.columns[column].0;
            let track = |hz: f64, times: &[f64], recording: &Recording| {
                let values = recording.twin(&self.first, column)?.to_vec();
                Some(Track { hz, times: times.to_vec(), values })
            };
            let steady =
                (0..self.rates.len()).map(|at| track(self.rates[at], &times[at], &recordings[at]));
            let uneven =
                uneven.as_ref().and_then(|it| track(range[0], &times[times.len() - 1], it));
            match steady.collect() {
                Some(tracks) => all.push(Quantity::new(name, column, tracks, uneven)),
                None => self.not_judged.push(format!("{}, which some frames lack", quoted(name))),
            }
        }
        self.keep_what_moves(all);
        Ok(())
    }

    fn keep_what_moves(&mut self, mut all: Vec<Quantity>) {
        let extent = |it: &Quantity| match it.tracks[self.tuned].extent() {
            0.0 => largest(it.tracks[..=self.fastest].iter().map(Track::extent)),
            extent => extent.min(it.tracks[self.fastest].extent().max(extent / 1e3)),
        };
        let is_broken = |it: &Quantity| it.tracks[self.tuned].values.iter().any(|it| it.is_nan());
        let differs =
            |it: &Quantity| it.tracks[0].values.last() != it.tracks[self.fastest].values.last();
        all.retain(|it| (extent(it) > 0.0 || is_broken(it) || differs(it)) && !is_clock(it));
        let random: Vec<Quantity> = all.extract_if(.., |it| is_random(it)).collect();
        self.not_judged.extend(random.iter().map(|it| format!("{}, which is random", it.quoted())));
        let scale = |it: &Quantity| {
            let widest = largest(all.iter().filter(|other| other.is_beside(it)).map(extent));
            extent(it).max(LEAST_AXIS * widest).max(it.resolution)
        };
        let is_own = |it: &&Quantity| !all.iter().any(|other| is_move_of(it, other, self.tuned));
        let scaled = |it: &Quantity| Quantity { scale: scale(it), ..it.clone() };
        self.quantities = all.iter().filter(is_own).map(scaled).collect();
        if self.quantities.is_empty() {
            self.doubt = Some(NOTHING_MOVES.to_owned());
        }
    }
}
