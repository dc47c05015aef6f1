//! A column of single numbers, from a table or from prints.

use std::rc::Rc;

use truearc_model::vector::AXIS_NAMES;

use super::fields::LINE_STAMP;
use crate::names::{self, Meaning, Role};
use crate::precision::Printed;

#[derive(Clone, Default)]
pub struct Source {
    pub name: String,
    pub meaning: Option<Meaning>,
    /// How often it occurs. A label that is seldom printed belongs to some other message.
    pub count: usize,
    /// Its first numbers, as they were printed and as values.
    pub numbers: Rc<[Printed]>,
    pub values: Rc<[f64]>,
    /// They are times of day.
    pub is_stamp: bool,
    /// The log gave it its name.
    pub is_labelled: bool,
    /// Its numbers may say what it is, since no label does.
    pub is_free: bool,
    /// Its place in the list that it was printed in, and that list's length.
    pub part: usize,
    pub width: usize,
    /// The bracket that opens that list.
    pub bracket: Option<char>,
    /// No other number comes before that list on its line.
    pub starts_line: bool,
}

impl Source {
    /// One like this for each of the numbers under its name.
    pub fn spread(self, width: usize) -> impl Iterator<Item = Self> {
        let meaning = self.meaning.clone().filter(|_| self.count > 0);
        names::spread(meaning, width).into_iter().enumerate().map(move |(part, meaning)| {
            let axis = AXIS_NAMES.get(part).map_or(part.to_string(), |it| it.to_string());
            let name = if width > 1 { format!("{} {axis}", self.name) } else { self.name.clone() };
            Self { name, meaning, part, width, ..self.clone() }
        })
    }

    pub fn with_numbers(self, numbers: &[Printed]) -> Self {
        Self {
            numbers: numbers.into(),
            values: numbers.iter().map(|it| it.value).collect(),
            ..self
        }
    }

    /// A time of day needs no label to be the time.
    pub fn into_stamp(self) -> Self {
        Self {
            name: LINE_STAMP.into(),
            meaning: names::meaning(LINE_STAMP),
            is_free: false,
            ..self
        }
    }

    pub fn role(&self) -> Option<Role> {
        Some(self.meaning.as_ref()?.role)
    }

    /// What its label says that it is, if it has one.
    pub fn stated_role(&self) -> Option<Role> {
        Some(names::meaning(&self.name).filter(|_| self.is_labelled)?.role)
    }

    /// Whether it was printed as a part of what looks like a vector.
    pub fn is_in_vector(&self) -> bool {
        self.bracket.is_some() && (2..=3).contains(&self.width)
    }
}

/// The sources that are on most rows: those that a list of names stands for.
pub fn common(sources: &[Source]) -> Vec<usize> {
    let most = sources.iter().map(|source| source.count).max().unwrap_or(0);
    (0..sources.len()).filter(|&at| 2 * sources[at].count > most).collect()
}
