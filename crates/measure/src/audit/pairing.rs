//! Which of a run's bounces is which exact one, and what is measured of it.

use truearc_oracle::{Event, EventKind};

use super::approach::Approach;
use super::auditor::Auditor;
use super::outcome::{Bounce, Measures};
use super::recording::Recording;
use crate::measure::{energy, is_bounce};

impl Auditor {
    /// The bounces on one surface. A run drifts from the exact times, and shows no bounce shorter
    /// than a frame, so each is sought around its time plus the last one's drift, up to halfway to
    /// its neighbours.
    pub(super) fn pair(&self, run: &Recording, approach: &Approach) -> Vec<Bounce> {
        let is_here =
            |event: &Event| is_bounce(event) && self.surface_of(event) == Some(approach.index);
        let bounces: Vec<(usize, &Event)> =
            self.events.iter().enumerate().filter(|(_, event)| is_here(event)).collect();
        let time_of = |place: usize| bounces.get(place).map(|(_, event)| event.state.time);
        let frame = run.own.windows(2).map(|pair| pair[1].time - pair[0].time).fold(0.0, f64::max);
        let (mut turns, mut drift) = (approach.turns.iter().copied().peekable(), 0.0);
        let pairs = bounces.iter().enumerate().map(|(place, &(index, event))| {
            let time = event.state.time;
            let halfway = |other: Option<f64>| other.map(|other| (time + other) / 2.0 + drift);
            let earliest = halfway(place.checked_sub(1).and_then(time_of)).unwrap_or(f64::MIN);
            let latest = halfway(time_of(place + 1)).unwrap_or(f64::MAX);
            while turns.next_if(|&turn| run.own[turn].time < earliest - frame).is_some() {}
            let turn = turns.next_if(|&turn| run.own[turn].time <= latest + frame);

            let apex = self.events.get(index + 1).filter(|next| next.kind == EventKind::Apex);
            let exact = Measures {
                time: Some(time),
                apex: apex.map(|apex| self.height(&apex.state)),
                energy: Some(energy(self.scenario(), &event.state)),
            };
            let climb = apex.map(|apex| 3.0 * (apex.state.time - time) + 2.0 * frame);
            let observed = turn
                .map_or_else(Measures::default, |turn| self.observe(run, approach, turn, climb));
            drift = match event.kind {
                EventKind::Rest => 0.0,
                _ => observed.time.map_or(drift, |observed| observed - time),
            };
            Bounce { wall: event.wall(), obstacle: event.obstacle(), exact, observed, event: index }
        });
        pairs.collect()
    }

    /// The apex is sought until the next bounce, and for at most the time `climb`.
    fn observe(
        &self,
        run: &Recording,
        approach: &Approach,
        turn: usize,
        climb: Option<f64>,
    ) -> Measures {
        let (states, contact) = (&run.own, approach.contact(turn));
        let last = states.len() - 1;
        let next_turn = run.turns.get(run.turns.partition_point(|&other| other <= turn));
        let highest = (turn..=*next_turn.unwrap_or(&last))
            .take_while(|&index| {
                climb.is_some_and(|climb| states[index].time <= states[turn].time + climb)
            })
            .max_by(|&a, &b| self.height(&states[a]).total_cmp(&self.height(&states[b])));
        let after = if *contact.end() == last { turn } else { *contact.end() } + 2;
        Measures {
            time: Some(impact_time(run, approach, turn)),
            apex: highest.filter(|&index| index < last).map(|index| self.height(&states[index])),
            energy: Some(energy(self.scenario(), &states[after.min(last)])),
        }
    }
}

/// A soft contact begins when the gap crosses zero. A sharp one is where the lines through the two
/// samples before and the two after cross.
fn impact_time(run: &Recording, approach: &Approach, turn: usize) -> f64 {
    let (gaps, contact) = (&approach.gaps, approach.contact(turn));
    let time = |index: usize| run.own[index].time;
    let slope = |from: usize| (gaps[from + 1] - gaps[from]) / (time(from + 1) - time(from));
    let (from, to, elapsed) = match *contact.start() {
        first if first > 0 && contact.end() - first >= 2 && gaps[first] < 0.0 => {
            (first - 1, first, -gaps[first - 1] / slope(first - 1))
        }
        _ if turn >= 2 && turn + 2 < gaps.len() => {
            let (before, after, falling, rising) =
                (turn - 1, turn + 1, slope(turn - 2), slope(turn + 1));
            let span = time(after) - time(before);
            (before, after, (gaps[after] - gaps[before] - rising * span) / (falling - rising))
        }
        _ => return time(turn),
    };
    time(from) + elapsed.max(0.0).min(time(to) - time(from))
}
