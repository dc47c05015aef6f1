//! What a probe found, as data and in words.

use std::fmt;

use serde::Serialize;
use truearc_log::names::Role;
use truearc_measure::Verdict;
use truearc_measure::findings::Diagnosis;
use truearc_message::digits::brief;
use truearc_message::table::Table;
use truearc_message::text::{serialize_number, significant};

use crate::feel::jumps;
use crate::gap::{AGREEMENT, gaps};
use crate::quantity::Quantity;
use crate::runs::Runs;
use crate::track::{Track, bounds, changes, largest, peak};

/// The text shows so many quantities, at so many rates.
const MOST_ROWS: usize = 6;
const MOST_RATES: usize = 6;
/// Keys that move a body up the screen.
const UP_KEYS: [&str; 4] = ["up", "w", "ui_up", "arrowup"];

/// Whether a game depends on the frame rate, and why.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Probed {
    /// What the runs show.
    pub verdict: Verdict,
    /// Whether a test should accept it.
    pub passed: bool,
    /// Why, in a line.
    pub reason: String,
    /// What the runs say nothing of.
    pub not_judged: Vec<String>,
    /// The cause of a failure or a bias, if one was found.
    pub diagnosis: Option<Diagnosis>,
    /// The steady frame rates that were judged.
    pub rates: Vec<f64>,
    /// Each number that moves. The one that the verdict is about comes first.
    pub quantities: Vec<Followed>,
    /// Faults that show only at other frame times, such as after a hitch.
    pub notes: Vec<String>,
}

/// A number that the game prints, where its runs are furthest apart.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Followed {
    /// Its label.
    pub name: String,
    /// The furthest that a run is from the fastest.
    #[serde(serialize_with = "serialize_number")]
    pub distance: f64,
    /// The same, for the whole vector of which it is an axis. A tolerance that is given is for this.
    #[serde(serialize_with = "serialize_number")]
    pub vector_distance: f64,
    /// Runs that are no further apart agree, unless a tolerance is given.
    pub tolerance: f64,
    /// When its own runs are furthest apart.
    pub time: f64,
    /// Its value then, at each rate. One that is not finite is null.
    pub at_rates: Vec<Option<f64>>,
    /// Its value after each frame at each rate, with the time.
    #[serde(skip)]
    #[doc(hidden)]
    pub paths: Vec<Vec<(f64, f64)>>,
    /// Whether it is a height that grows down the screen.
    #[serde(skip)]
    #[doc(hidden)]
    pub counts_down: bool,
    #[serde(skip)]
    pub(crate) is_position: bool,
    #[serde(skip)]
    pub(crate) column: usize,
}

/// A jump goes up, and so does a key named so. Failing those, gravity pulls down.
fn counts_down(runs: &Runs, quantity: &Quantity) -> bool {
    let track = &quantity.tracks[runs.tuned];
    let by_key = || {
        let is_up = |name: &str| UP_KEYS.contains(&&*name.to_lowercase());
        let phase = runs.script.phases.iter().find(|it| it.keys.names().any(is_up))?;
        Some(track.at(phase.end) - track.at(phase.start)).filter(|&it| it != 0.0)
    };
    let by_gravity = || {
        let pulls = changes(&quantity.tracks[0].changes())
            .into_iter()
            .filter(|it| it.abs() > quantity.resolution);
        -pulls.map(f64::signum).sum::<f64>()
    };
    let up =
        jumps(runs, quantity).first().map(|it| it.sign).or_else(by_key).unwrap_or_else(by_gravity);
    let is_height =
        quantity.axis() == Some(1) || quantity.is_unlabelled() && !jumps(runs, quantity).is_empty();
    quantity.may_be_height() && is_height && up < 0.0
}

impl Followed {
    fn new(runs: &Runs, quantity: &Quantity) -> Self {
        let tracks = &quantity.tracks[..=runs.fastest];
        let gaps =
            |it: &Quantity, rate: usize| gaps(it, &it.tracks[rate], &it.tracks[runs.fastest]);
        let of_vector = |rate: usize| {
            let add = |sum: Vec<f64>, gaps: Vec<f64>| {
                sum.iter().zip(gaps).map(|(a, b)| libm::hypot(*a, b)).collect()
            };
            runs.vector_of(quantity).map(|it| gaps(it, rate)).reduce(add).map_or(0.0, largest)
        };
        // At a time when every run has a frame that ends.
        let own: Vec<(&Track, Vec<f64>)> =
            runs.in_step().map(|rate| (&tracks[rate], gaps(quantity, rate))).collect();
        let gap_at =
            |&time: &f64| largest(own.iter().map(|(track, gaps)| gaps[track.index_at(time)]));
        let time = tracks[0].times[peak(&tracks[0].times.iter().map(gap_at).collect::<Vec<_>>())];
        let diagonal = runs.vector_of(quantity).map(|it| it.scale).fold(0.0, libm::hypot);
        Self {
            name: quantity.name.clone(),
            distance: largest(own.into_iter().flat_map(|it| it.1)),
            vector_distance: largest(runs.in_step().map(of_vector)),
            tolerance: AGREEMENT * diagonal + 1.5 * quantity.resolution,
            time,
            at_rates: tracks
                .iter()
                .map(|it| Some(it.at(time)).filter(|it| it.is_finite()))
                .collect(),
            paths: tracks
                .iter()
                .map(|it| it.times.iter().copied().zip(it.values.iter().copied()).collect())
                .collect(),
            counts_down: counts_down(runs, quantity),
            is_position: quantity.has_role(Role::Position),
            column: quantity.column,
        }
    }
}

impl Probed {
    pub(crate) fn new(runs: &Runs) -> Self {
        Self {
            verdict: Verdict::Inconclusive,
            passed: false,
            reason: String::new(),
            not_judged: runs.not_judged.clone(),
            diagnosis: None,
            rates: runs.rates[..=runs.fastest].to_vec(),
            quantities: runs.quantities.iter().map(|it| Followed::new(runs, it)).collect(),
            notes: Vec::new(),
        }
    }

    /// Puts this quantity first, and the others by how far apart their runs are.
    pub(crate) fn about(mut self, quantity: &Quantity) -> Self {
        self.quantities
            .sort_by(|a, b| (b.distance / b.tolerance).total_cmp(&(a.distance / a.tolerance)));
        self.quantities.sort_by_key(|it| it.column != quantity.column);
        self
    }

    pub(crate) fn ruled(self, verdict: Verdict, reason: String) -> Self {
        Self { verdict, passed: verdict.passed(), reason, ..self }
    }

    /// # Panics
    ///
    /// Unless it passed, with its text.
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed, "{self}");
    }

    /// Its text, unless it passed.
    #[doc(hidden)]
    pub fn failure(&self) -> Option<String> {
        (!self.passed).then(|| self.to_string())
    }

    fn table(&self) -> Table {
        let last = self.rates.len() - 1;
        let shown = || (0..last).step_by(last.div_ceil(MOST_RATES - 1).max(1)).chain([last]);
        let rates = shown().map(|at| format!("{} Hz", brief(self.rates[at])));
        let mut table =
            Table::new(["furthest apart".to_owned(), "at t".to_owned()].into_iter().chain(rates));
        for it in self.quantities.iter().take(MOST_ROWS) {
            // Enough digits to show the gap in a large value.
            let [low, high] = bounds(&it.at_rates.iter().flatten().copied().collect::<Vec<_>>());
            let digits =
                if high > low { libm::log10(high.abs() / (high - low)) as usize + 3 } else { 0 };
            let value = |at: usize| {
                it.at_rates[at]
                    .map_or("not finite".to_owned(), |it| significant(it, digits.clamp(5, 8)))
            };
            table.push([it.name.clone(), brief(it.time)].into_iter().chain(shown().map(value)));
        }
        table
    }
}

impl fmt::Display for Probed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.verdict.headline(&Verdict::qualified(&self.reason, &self.not_judged)))?;
        if !self.quantities.is_empty() {
            write!(out, "\n{}", self.table())?;
        }
        if self.quantities.len() > MOST_ROWS {
            write!(out, "\n and {} more", self.quantities.len() - MOST_ROWS)?;
        }
        self.notes.iter().try_for_each(|note| write!(out, "\nnote: {note}"))?;
        match &self.diagnosis {
            Some(diagnosis) => write!(out, "\n{}", diagnosis.advice().trim_end()),
            None if self.verdict == Verdict::Fail => out.write_str(
                "\nno known cause fits; print what drives that number too, such as its velocity or a timer, with all its digits",
            ),
            None => Ok(()),
        }
    }
}
