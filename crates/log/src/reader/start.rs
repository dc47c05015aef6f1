//! Places a log's first row on the scenario's clock.

use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::clock::{Clock, EPOCH};
use super::options::Hints;
use crate::log::Log;
use crate::row::Row;

/// How many rows settle a start that the first row alone leaves open.
const EARLY_ROWS: usize = 30;

impl Log {
    /// The first row's time. A clock that starts within two rows of zero is believed, even against
    /// the positions: a log that is a frame off is a finding, not something to mend.
    pub(super) fn guess_start(
        &mut self,
        clock: &Clock,
        hints: Option<&Hints>,
        hz: Option<f64>,
    ) -> f64 {
        let origin = clock.origin.filter(|origin| (0.0..EPOCH).contains(origin));
        let near_zero = origin.filter(|&origin| origin < 2.5 * clock.step());
        let Some(hints) = hints else { return near_zero.unwrap_or(0.0) };
        let steps = [1.0 / hz.unwrap_or(hints.hz), clock.step()];

        if let Some(start) = near_zero.or(origin.filter(|&time| !self.has_moved_by(time, hints))) {
            let is_launched = self.position.distance(hints.velocity, [0.0; 3]) > 0.0;
            if is_launched && self.is_at_start(hints) && self.has_moved_by(start, hints) {
                let text = format!(
                    "the first row holds the starting state, but its time is {}; if it was logged before the first step, pass",
                    start as f32
                );
                self.warnings.push(Note::new(text).suggest(Setting::Start, 0));
            }
            return start;
        }
        if self.is_at_start(hints) {
            let is_hidden = |&step: &f64| self.hides_first_step(step, clock, hints);
            return steps.into_iter().find(is_hidden).unwrap_or(0.0);
        }
        let is_own = |&time: &f64| time <= hints.duration || self.is_near_path(0, time, hints);
        self.first_step(steps, hints).or(origin.filter(is_own)).unwrap_or_else(|| {
            let text = "the first row is not the scenario's start, and its clock does not say when it is; if the log begins in mid-flight, pass";
            self.warnings.push(Note::new(text).suggest(Setting::Start, "T"));
            0.0
        })
    }

    /// Whether a row is far nearer to the exact position at `time` than that is to the start.
    pub(super) fn is_near_path(&self, row: usize, time: f64, hints: &Hints) -> bool {
        hints.exact_position(time).is_some_and(|exact| {
            self.position.distance(self.rows[row].position, exact)
                < 0.25 * self.position.distance(exact, hints.position)
        })
    }

    /// Whether the log's digits would show that the body has left its start.
    fn has_moved_by(&self, time: f64, hints: &Hints) -> bool {
        let blur = 4.0 * self.position.print_error(self.rows[0].position);
        time > hints.duration
            || self.position.distance(hints.rough_position(time), hints.position) > blur
    }

    fn is_at_start(&self, hints: &Hints) -> bool {
        let Row { position, velocity, .. } = self.rows[0];
        [(self.position, position, hints.position), (self.velocity, velocity, hints.velocity)]
            .into_iter()
            .all(|(columns, logged, wanted)| {
                let f32_rounding = columns.distance(wanted, [0.0; 3]) * f64::from(f32::EPSILON);
                columns.distance(logged, wanted)
                    <= 1.001 * columns.print_error(logged) + f32_rounding
            })
    }

    /// A drop from rest prints the same before and after its first step, so later rows decide. A
    /// rule's bias is half a step either way, which is why the gain must be clear.
    fn hides_first_step(&self, step: f64, clock: &Clock, hints: &Hints) -> bool {
        let row = self.rows.len().min(EARLY_ROWS) - 1;
        let miss = |start: f64| {
            let exact = hints.exact_position(clock.time(row, start));
            exact.map_or(f64::NAN, |exact| self.position.distance(self.rows[row].position, exact))
        };
        self.velocity.is_empty()
            && !self.has_moved_by(step, hints)
            && miss(step) + self.position.print_error(self.rows[row].position) < 0.5 * miss(0.0)
    }

    /// The one of `steps` that would have brought the body to the first row.
    fn first_step(&self, steps: [f64; 2], hints: &Hints) -> Option<f64> {
        let position = self.rows[0].position;
        let miss = |step: f64| self.position.distance(position, hints.rough_position(step));
        // Any rule's first step lands within `g h^2` of the parabola, less what drag takes.
        let reach = |step: f64| {
            0.4 * self.position.distance(hints.rough_position(step), hints.position)
                + self.position.distance(hints.gravity, [0.0; 3]) * step * step
                + self.position.print_error(position)
        };
        let reached = steps.into_iter().filter(|&step| miss(step) <= reach(step));
        reached.min_by(|&a, &b| miss(a).total_cmp(&miss(b)))
    }
}
