//! Whatever can be played: a command, or a function.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted;

use crate::play::Play;
use crate::script::Keys;

/// The numbers of one run: under each name, one for each frame.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// In the order of printing.
    pub columns: Vec<(String, Vec<f64>)>,
}

/// A game that starts afresh for each play.
pub trait Game {
    /// A recording of each play, in order.
    fn play(&mut self, plays: &[Play]) -> Vec<Result<Recording>>;

    /// Whether it is known to take its dt from [`Play::hz`], and not from the frames.
    fn owns_clock(&self) -> bool {
        false
    }
}

impl<F: FnMut(&Play) -> Result<Recording>> Game for F {
    fn play(&mut self, plays: &[Play]) -> Vec<Result<Recording>> {
        plays.iter().map(self).collect()
    }
}

impl Recording {
    /// Of an update function that gives its state as named numbers.
    ///
    /// # Errors
    ///
    /// If the names change from one frame to the next.
    pub fn of<N: AsRef<str>, V: Into<f64>, S: IntoIterator<Item = (N, V)>>(
        play: &Play,
        mut update: impl FnMut(f64, &Keys) -> S,
    ) -> Result<Self> {
        let mut columns: Vec<(String, Vec<f64>)> = Vec::new();
        for (index, frame) in play.frames.iter().enumerate() {
            let mut is_alike = true;
            for (place, (name, value)) in update(frame.dt, frame.keys).into_iter().enumerate() {
                if index == 0 {
                    columns.push((name.as_ref().to_owned(), Vec::new()));
                }
                let column = columns.get_mut(place).filter(|it| it.0 == name.as_ref());
                is_alike &= column.map(|it| it.1.push(value.into())).is_some();
            }
            if !is_alike || columns.last().is_some_and(|it| it.1.len() <= index) {
                let first =
                    columns.first().map_or_else(String::new, |it| quoted(&it.0) + " and so on ");
                return Err(Error::invalid(format!(
                    "the game gives {first}in its first frame and other names in frame {}; give the same in each",
                    index + 1
                )));
            }
        }
        Ok(Self { columns })
    }

    /// The column that stands where this one does in `first`, or else the one of its name.
    pub(crate) fn twin(&self, first: &Self, column: usize) -> Option<&[f64]> {
        let name = &first.columns[column].0;
        let earlier = first.columns[..column].iter().filter(|it| it.0 == *name).count();
        let named = self.columns.iter().filter(|it| it.0 == *name).nth(earlier);
        let placed =
            || self.columns.get(column).filter(|_| self.columns.len() == first.columns.len());
        named.or_else(placed).map(|it| &it.1[..])
    }
}
