//! The edits under which two logs are described most briefly: a beam search.

use super::alignment::{Alignment, Match, Timing, align};
use super::edit::{Edit, Placed};
use super::pair::{Pair, are_distinct};
use super::relation::Constant;
use super::{symptoms, whole_numbers};

/// A person presses a key this much earlier or later from one run to the next, in seconds.
const BY_HAND: f64 = 0.045;
/// Logs whose frames are both even, or that start in full flight, are most likely a script's, in bits.
const EVEN_IS_SCRIPTED: f64 = 6.0;
const MOST_EDITS: usize = 3;
const BEAM: usize = 3;
/// A clock that is off by less than this share is taken for right.
const LEAST_DRIFT: f64 = 0.05;
const MOST_CLOCKS: usize = 4;
/// What it is worth, in bits, that uneven frames show the same power of dt in the move as an edit has.
const SHOWN_IN_FRAMES: f64 = 2.0;

/// Some edits, how the logs then match, and the length of that description from a common zero.
#[derive(Clone)]
pub struct Account {
    pub edits: Vec<Placed>,
    pub matches: Vec<Match>,
    pub bits: f64,
}

impl Account {
    pub fn has(&self, is_wanted: impl Fn(Edit) -> bool) -> bool {
        self.edits.iter().any(|it| is_wanted(it.edit))
    }
}

pub struct Search<'a> {
    pair: &'a Pair<'a>,
    /// Whether the keys were pressed at the same times, to a frame.
    pub is_scripted: bool,
    /// The alignments so far, by track and edits.
    known: Vec<(usize, Vec<Edit>, Alignment)>,
}

impl<'a> Search<'a> {
    pub fn new(pair: &'a Pair<'a>) -> Self {
        let with = |is_scripted| Self { pair, is_scripted, known: Vec::new() };
        let (mut scripted, mut played) = (with(true), with(false));
        let is_even = pair
            .logs
            .iter()
            .all(|log| log.frames.is_even || log.frames.is_stepped() && log.log.time_error < 1e-9);
        let mut all = pair.tracks.iter().flat_map(|it| &it.pieces);
        let is_thrown =
            all.all(|it| it.first().is_some_and(|it| it.before.is_none() && it.is_launch));
        let prior = if is_even || is_thrown { EVEN_IS_SCRIPTED } else { 0.0 };
        let starts_alike = pair.delays[1..].iter().any(|it| it.abs() < 3.0 * pair.frame());
        let is_scripted =
            scripted.account(Vec::new()).bits - prior < played.account(Vec::new()).bits;
        if is_scripted && starts_alike { scripted } else { played }
    }

    /// Every account that was tried, the best first. The one with no edit is among them.
    pub fn accounts(&mut self) -> Vec<Account> {
        let mut all = vec![self.account(Vec::new())];
        let candidates = self.candidates(&all[0]);
        let mut beam = vec![Vec::new()];
        for _ in 0..MOST_EDITS {
            let first = all.len();
            for (edits, &added) in
                beam.iter().flat_map(|it| candidates.iter().map(move |added| (it, added)))
            {
                let clashes = |it: &Placed| {
                    it.edit.excludes(added.edit)
                        && it.track.zip(added.track).is_none_or(|(a, b)| a == b)
                };
                let edits: Vec<Placed> = [&edits[..], &[added]].concat();
                let is_tried = |it: &Account| {
                    it.edits.len() == edits.len() && edits.iter().all(|own| it.edits.contains(own))
                };
                if !edits[..edits.len() - 1].iter().any(clashes)
                    && !all[first..].iter().any(is_tried)
                {
                    all.push(self.account(edits));
                }
            }
            let best_so_far = all[..first].iter().map(|it| it.bits).fold(f64::MAX, f64::min);
            all[first..].sort_by(|a, b| a.bits.total_cmp(&b.bits));
            let promising = all[first..].iter().take(BEAM).filter(|it| it.bits < best_so_far);
            beam = promising.map(|it| it.edits.clone()).collect();
        }
        all.sort_by(|a, b| a.bits.total_cmp(&b.bits));
        all
    }

    fn candidates(&self, sound: &Account) -> Vec<Placed> {
        let pair = self.pair;
        let mut candidates = Vec::new();
        let differ = |ratio: f64| are_distinct([1.0, ratio.max(ratio.recip())]);
        let is_possible = |edit: &&Edit| match edit {
            Edit::Step => differ(pair.ratio()),
            // Beside a fixed step, only what is given to it once a drawn frame can depend on the rate.
            _ if pair.is_stepped() => {
                matches!(edit, Edit::Push(1) | Edit::Speed(-1))
                    && !differ(pair.ratio().sqrt())
                    && differ(pair.drawn_ratio())
            }
            _ => differ(pair.ratio()),
        };
        let usual = Edit::USUAL.iter().filter(is_possible);
        for &edit in usual {
            let tracks = (0..pair.tracks.len()).filter(|_| pair.tracks.len() > 1).map(Some);
            candidates.extend([None].into_iter().chain(tracks).map(|track| Placed { edit, track }));
        }
        let roundings = [Edit::WholePosition, Edit::WholeVelocity].into_iter();
        let roundings =
            roundings.filter(|edit| pair.tracks.iter().any(|it| it.roundings.contains(edit)));
        candidates.extend(roundings.map(|edit| Placed { edit, track: None }));
        // A clock's pace shows in a speed, and squared in a push.
        let relations = sound.matches.iter().flat_map(|it| &it.relations);
        let firsts = pair
            .tracks
            .iter()
            .filter_map(|it| Some([it.pieces[0].first()?, it.pieces[1].first()?]));
        let paces = relations.filter_map(|it| {
            let ratio = it.values[1].value / it.values[0].value;
            match it.constant {
                Constant::Speed | Constant::Terminal => Some(ratio),
                Constant::Loss => Some(ratio * pair.ratio()),
                _ => None,
            }
        });
        let paces = paces.chain(firsts.flat_map(|[slow, fast]| {
            let [slow, fast] = [&slow.segment.fit, &fast.segment.fit];
            [fast.speed.value / slow.speed.value, (fast.push.value / slow.push.value).sqrt()]
        }));
        let paces = paces
            .filter(|pace| (LEAST_DRIFT..10.0).contains(&libm::log(*pace).abs()))
            .take(MOST_CLOCKS);
        candidates.extend(paces.map(|pace| Placed { edit: Edit::Clock(pace), track: None }));
        candidates
    }

    fn account(&mut self, edits: Vec<Placed>) -> Account {
        let clashes = edits.iter().flat_map(|a| edits.iter().map(|b| a.edit.clash(b.edit)));
        let (mut bits, mut matches) =
            (edits.iter().map(|it| it.price()).chain(clashes).sum::<f64>(), Vec::new());
        for track in 0..self.pair.tracks.len() {
            let own: Vec<Edit> =
                edits.iter().filter(|it| it.covers(track)).map(|it| it.edit).collect();
            let alignment = self.alignment(track, own);
            bits -= alignment.saving;
            matches.extend_from_slice(&alignment.matches);
        }
        Account { edits, matches, bits }
    }

    fn alignment(&mut self, track: usize, edits: Vec<Edit>) -> &Alignment {
        let pair = self.pair;
        let place =
            self.known.iter().position(|it| it.0 == track && it.1 == edits).unwrap_or_else(|| {
                let timing = if self.is_scripted {
                    Timing { slop: pair.frame() / 2.0, is_scripted: true, delays: &[0.0] }
                } else {
                    Timing {
                        slop: libm::hypot(BY_HAND, pair.frame() / 2.0),
                        is_scripted: false,
                        delays: &pair.delays,
                    }
                };
                let mut found = align(pair, track, &edits, timing);
                if edits.contains(&Edit::WholePosition)
                    && pair.tracks[track].roundings.contains(&Edit::WholePosition)
                {
                    found.saving += pair.tracks[track]
                        .channels
                        .iter()
                        .map(whole_numbers::missing_dither)
                        .sum::<f64>();
                }
                if edits.contains(&Edit::Damping) {
                    symptoms::add_damping_above_a_speed(pair, track, &mut found);
                }
                let powers = pair.tracks[track].channels.each_ref().map(|it| it.series.move_power);
                let is_shown = |edit: &Edit| match *edit {
                    Edit::Step | Edit::Damping => powers == [0; 2],
                    Edit::Move(power) => powers == [1 - power; 2],
                    _ => false,
                };
                let is_scaled = found
                    .matches
                    .iter()
                    .flat_map(|it| &it.relations)
                    .any(|it| it.power != 0 && it.saving > 0.0);
                found.saving +=
                    SHOWN_IN_FRAMES * f64::from(is_scaled && edits.iter().any(is_shown));
                self.known.push((track, edits, found));
                self.known.len() - 1
            });
        &self.known[place].2
    }
}
