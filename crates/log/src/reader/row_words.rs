//! The words in a table's rows, which may name two bodies under a heading that does not say so.

use std::collections::HashMap;

use truearc_message::names::quoted;
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::cells::{Cell, is_numeric};
use super::continuity;
use super::record::Sheet;
use super::variants::MOST_VARIANTS;
use crate::names;

#[derive(Default)]
pub struct RowWords {
    columns: Vec<usize>,
    /// Each set of words, numbered in order of appearance, and the number of each row's.
    kinds: HashMap<String, usize>,
    rows: Vec<usize>,
}

impl RowWords {
    pub fn new(headings: &[String], sample: &[Cell]) -> Self {
        let may_name = |&(at, name): &(usize, &String)| {
            let is_word =
                |cell: &Cell| !cell.is_empty() && !is_numeric(cell) && !names::is_flag(cell);
            !names::is_state(name) && sample.get(at).is_some_and(is_word)
        };
        let columns = headings.iter().enumerate().filter(may_name).map(|it| it.0).collect();
        Self { columns, ..Self::default() }
    }

    pub fn note(&mut self, cells: &[Cell]) {
        if !self.columns.is_empty() && self.kinds.len() < MOST_VARIANTS {
            let words: Vec<&str> =
                self.columns.iter().filter_map(|&at| Some(&**cells.get(at)?)).collect();
            let count = self.kinds.len();
            self.rows.push(*self.kinds.entry(words.join(" ")).or_insert(count));
        }
    }

    /// A warning, if rows with other words leave the path. It may be one body in a new level.
    pub fn second_body(&self, sheet: &Sheet) -> Option<Note> {
        (2..MOST_VARIANTS).contains(&self.kinds.len()).then_some(())?;
        let rows: Vec<_> = self.rows.iter().copied().zip(sheet.records.iter().copied()).collect();
        let bodies = continuity::bodies(sheet, &rows, self.kinds.len());
        let (kind, record) = rows.iter().find(|(kind, _)| bodies[*kind] != 0)?;
        let (words, _) = self.kinds.iter().find(|it| it.1 == kind)?;
        let text = format!(
            "the rows with {} leave the path at line {}; if they are of a second body, read the first with",
            quoted(words),
            record.line
        );
        Some(Note::new(text).suggest(Setting::Lines, format!("1-{}", record.line - 1)))
    }
}
