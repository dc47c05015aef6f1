//! A log, and what its rows say.

use truearc_message::error::{Error, Result};
use truearc_message::note::Note;
use truearc_model::state::State;
use truearc_model::vector::padded;

use crate::idle;
use crate::precision::{Precision, Printed};
use crate::row::{Columns, Row};

/// A log as it was understood: at least one row, in strict order of time.
#[derive(Clone, Debug)]
pub struct Log {
    #[doc(hidden)]
    pub rows: Vec<Row>,
    #[doc(hidden)]
    pub position: Columns,
    #[doc(hidden)]
    pub velocity: Columns,
    #[doc(hidden)]
    pub spin: Columns,
    /// The most that printing can have changed a row's time by.
    #[doc(hidden)]
    pub time_error: f64,
    /// The loop's rate, if the user gave it.
    #[doc(hidden)]
    pub hz: Option<f64>,
    /// It was read with no guess that leans on a scenario.
    #[doc(hidden)]
    pub is_strict: bool,
    /// The user chose its lines, so it need not cover a whole motion.
    #[doc(hidden)]
    pub is_excerpt: bool,
    pub(crate) summary: String,
    pub(crate) warnings: Vec<Note>,
}

impl Log {
    /// The log of what a test recorded: a time, a position and a velocity for each frame. The
    /// velocity may be empty. Its lines are the frames, counted from 1.
    ///
    /// # Errors
    ///
    /// If there is no frame, the times do not rise from 0 or later, or the lengths differ.
    pub fn from_frames<P: AsRef<[f64]>, V: AsRef<[f64]>>(
        frames: impl IntoIterator<Item = (f64, P, V)>,
    ) -> Result<Self> {
        let (mut rows, mut lengths) = (Vec::<Row>::new(), None);
        for (line, (time, position, velocity)) in (1..).zip(frames) {
            let vectors = [position.as_ref(), velocity.as_ref()];
            let own @ [axes, rates] = vectors.map(<[f64]>::len);
            let is_whole = (1..=3).contains(&axes) && [0, axes].contains(&rates);
            let is_later = rows.last().is_none_or(|last| last.time < time);
            if own != *lengths.get_or_insert(own) || !is_whole {
                return Err(Error::invalid("the vectors need one length, from 1 to 3").at(line));
            } else if !(0.0..1e30).contains(&time) || !is_later {
                return Err(Error::invalid("the times must rise, from 0 or later").at(line));
            }
            let [position, velocity] = vectors.map(|vector| padded(vector).into());
            rows.push(Row { line, time, position, velocity, spin: [0.0; 3] });
        }
        let lengths = lengths.ok_or_else(|| Error::invalid("the log is empty"))?;
        let [position, velocity] = [0, 1].map(|part| Columns {
            present: [0, 1, 2].map(|axis| axis < lengths[part]),
            precision: Precision::of(
                rows.iter().flat_map(|row| row.motion()[part].map(Printed::exact)),
            ),
        });
        let summary = format!("{} recorded frames", rows.len());
        let columns = [position, velocity, Columns { present: [false; 3], ..position }];
        Ok(Self { summary, ..Self::new(rows, columns) })
    }

    pub(crate) fn new(rows: Vec<Row>, [position, velocity, spin]: [Columns; 3]) -> Self {
        Self {
            rows,
            position,
            velocity,
            spin,
            time_error: 0.0,
            hz: None,
            is_strict: false,
            is_excerpt: false,
            summary: String::new(),
            warnings: Vec::new(),
        }
    }

    /// The rows. A component that the log lacks is NaN.
    pub fn states(&self) -> impl Iterator<Item = State> {
        let dimensions =
            self.position.axes().chain(self.velocity.axes()).max().map_or(1, |last| last + 1);
        self.rows.iter().map(move |row| {
            let part = |it: &Columns, own: [f64; 3], i: usize| {
                if it.present[i] { own[i] } else { f64::NAN }
            };
            let position = [0, 1, 2].map(|axis| part(&self.position, row.position, axis));
            let velocity = [0, 1, 2].map(|axis| part(&self.velocity, row.velocity, axis));
            State { time: row.time, position, velocity, spin: None, orientation: None, dimensions }
        })
    }

    /// How the text was understood, in one line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// What was left out or had to be assumed.
    pub fn warnings(&self) -> &[Note] {
        &self.warnings
    }
}

#[doc(hidden)]
impl Log {
    /// The rows before any whose position or velocity is not finite.
    pub fn finite_rows(&self) -> &[Row] {
        &self.rows[..self.rows.iter().take_while(|row| row.is_finite()).count()]
    }

    /// The same log, whose positions are known only to a power of ten near `unit`.
    pub fn printed_to(mut self, unit: f64) -> Self {
        let decimals = -libm::log10(unit).round() as i16;
        let printed = |value| Printed { value, decimals, significant: 15 };
        self.position.precision =
            Precision::of(self.rows.iter().flat_map(|it| it.position.map(printed)));
        self
    }

    /// The last row before the body moves.
    pub fn first_move(&self) -> Option<usize> {
        idle::first_move(&self.rows, |row| row.position)
    }

    /// How many times as far the body moves as its velocity says, in the first rows.
    pub fn move_over_velocity(&self) -> f64 {
        let (mut moved, mut implied) = (0.0, 0.0);
        for pair in self.rows.windows(2).take(2000).take_while(|pair| pair[1].is_finite()) {
            for axis in self.position.axes().filter(|&axis| self.velocity.present[axis]) {
                let speed = (pair[0].velocity[axis].abs() + pair[1].velocity[axis].abs()) / 2.0;
                moved += (pair[1].position[axis] - pair[0].position[axis]).abs();
                implied += speed * (pair[1].time - pair[0].time);
            }
        }
        moved / implied
    }

    pub fn warn(&mut self, warning: Note) {
        self.warnings.push(warning);
    }

    /// The last row's time.
    pub fn end(&self) -> f64 {
        self.rows[self.rows.len() - 1].time
    }

    pub fn rescale_velocity(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.velocity = row.velocity.map(|v| v * factor));
        self.velocity.precision = self.velocity.precision.scaled(factor);
    }

    pub fn rescale_spin(&mut self, factor: f64) {
        self.rows.iter_mut().for_each(|row| row.spin = row.spin.map(|spin| spin * factor));
        self.spin.precision = self.spin.precision.scaled(factor);
    }
}
