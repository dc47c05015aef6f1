//! Which keys are down, and when.

use truearc_message::digits::brief;
use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;

/// A key with one time is held this long, in seconds: a quick press.
const TAP: f64 = 0.1;
/// By default the game goes on this long after the last key, so that it can come to rest.
const AFTERMATH: f64 = 1.5;
const SHORTEST_DEFAULT: f64 = 3.0;
const MOST_PRESSES: usize = 1000;

/// The keys that are down in one frame.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys(Vec<String>);

impl Keys {
    /// Whether this key is down.
    pub fn down(&self, name: &str) -> bool {
        self.names().any(|it| it == name)
    }

    /// Each key that is down.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(String::as_str)
    }
}

#[derive(Clone, Debug)]
struct Press {
    name: String,
    from: f64,
    until: f64,
}

impl Press {
    /// `right@0.25-1.5`; `jump@0.5` for a tap; `right@0.25-` or `right` for a key that stays down.
    fn parse(text: &str) -> Result<Self> {
        let bad = |why: &str| {
            Error::invalid(format!("the key {} {why}, as in `right@0.25-1.5`", quoted(text)))
        };
        let (name, times) = text.rsplit_once('@').unwrap_or((text, "0-"));
        let name = name.trim();
        if name.is_empty() || name.contains(char::is_whitespace) {
            return Err(bad("needs a name of one word"));
        }
        let time = |text: &str| {
            let time = text.trim().trim_end_matches('s').parse::<f64>().ok();
            time.filter(|it| it.is_finite()).ok_or_else(|| bad("needs its times in seconds"))
        };
        let (from, until) = match times.split_once(['-', '–']) {
            None => (time(times)?, time(times)? + TAP),
            Some((from, "")) => (time(from)?, f64::INFINITY),
            Some((from, until)) => (time(from)?, time(until)?),
        };
        if until <= from {
            return Err(bad("must go down before it comes up"));
        }
        Ok(Self { name: name.to_owned(), from, until })
    }
}

/// A stretch in which no key goes down or up.
#[derive(Clone, Debug)]
pub struct Phase {
    pub start: f64,
    pub end: f64,
    pub keys: Keys,
}

/// At least one phase, end to end from 0.
#[derive(Clone, Debug)]
pub struct Script {
    pub phases: Vec<Phase>,
}

impl Script {
    /// Every time is moved to a frame of `slowest_hz`, so that all its multiples see a key at one time.
    pub fn new(keys: &[String], duration: Option<f64>, slowest_hz: f64) -> Result<Self> {
        if keys.len() > MOST_PRESSES {
            return Err(Error::invalid(format!("the limit is {MOST_PRESSES} presses of keys")));
        }
        let presses = keys.iter().map(|it| Press::parse(it)).collect::<Result<Vec<_>>>()?;
        let times = presses.iter().flat_map(|it| [it.from, it.until]).filter(|it| it.is_finite());
        let duration = duration
            .unwrap_or_else(|| times.map(|it| it + AFTERMATH).fold(SHORTEST_DEFAULT, f64::max));
        if let Some(late) = presses.iter().find(|it| it.from >= duration) {
            let (name, from) = (quoted(&late.name), late.from);
            return Err(Error::invalid(format!(
                "the key {name} goes down at {from} s, and the run ends at {duration} s"
            )));
        }
        let frame_of = |time: f64| (time * slowest_hz).round();
        let last = frame_of(duration).max(1.0);
        let span = |it: &Press| frame_of(it.from)..frame_of(it.until).max(frame_of(it.from) + 1.0);
        let edges = presses.iter().map(span).flat_map(|it| [it.start, it.end]);
        let mut edges: Vec<f64> = edges.filter(|&it| it < last).chain([0.0, last]).collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        let phase = |edges: &[f64]| {
            let mut keys = Keys::default();
            for press in presses.iter().filter(|it| span(it).contains(&edges[0])) {
                if !keys.down(&press.name) {
                    keys.0.push(press.name.clone());
                }
            }
            Phase { start: edges[0] / slowest_hz, end: edges[1] / slowest_hz, keys }
        };
        Ok(Self { phases: edges.windows(2).map(phase).collect() })
    }

    pub fn duration(&self) -> f64 {
        self.phases[self.phases.len() - 1].end
    }

    /// The last phase goes on for ever.
    fn index_at(&self, time: f64) -> usize {
        self.phases.partition_point(|it| it.end <= time).min(self.phases.len() - 1)
    }

    pub fn phase_at(&self, time: f64) -> &Phase {
        &self.phases[self.index_at(time)]
    }

    /// Each key once, in the order in which they first go down.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for name in self.phases.iter().flat_map(|it| it.keys.names()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    pub fn without(&self, name: &str) -> Self {
        let mut script = self.clone();
        script.phases.iter_mut().for_each(|phase| phase.keys.0.retain(|it| it != name));
        script
    }

    /// The last key to go down before a time, and when it did.
    pub fn last_press(&self, time: f64) -> Option<(&str, f64)> {
        (0..=self.index_at(time - 1e-6)).rev().find_map(|index| {
            let is_new =
                |name: &&str| self.phases[..index].last().is_none_or(|it| !it.keys.down(name));
            Some((self.phases[index].keys.names().find(is_new)?, self.phases[index].start))
        })
    }

    /// What the keys are doing, as a clause.
    pub fn describe(&self, time: f64) -> String {
        let index = self.index_at(time);
        let phase = &self.phases[index];
        let listed = |keys: &Keys| keys.names().map(quoted).collect::<Vec<_>>().join(" and ");
        let verb = |keys: &Keys| if keys.0.len() == 1 { "is" } else { "are" };
        if !phase.keys.0.is_empty() {
            format!("while {} {} down", listed(&phase.keys), verb(&phase.keys))
        } else if let Some(before) = self.phases[..index].last() {
            let (names, at) = (listed(&before.keys), brief(phase.start));
            format!("after {names} {} let go at {at} s", verb(&before.keys))
        } else {
            "with no key down".to_owned()
        }
    }
}
