//! Prints as a table. A line's skeleton is what is left when its numbers are taken out. Lines with
//! one skeleton are rows, and the numbers at one place in them are a column.
//!
//! Each skeleton is parsed once. Columns of different skeletons are one if they have one label.

use std::collections::HashMap;
use std::rc::Rc;

use super::fields::{self, Field};
use super::token::{Token, Tokenizer};
use crate::precision::Printed;

/// How many skeletons are remembered and columns told apart: a log with more has ids in its words.
const MOST_SKELETONS: usize = 20_000;
/// The most lines that one printed vector may spread over.
const VECTOR_LINES: usize = 8;

/// The lines with their numbers, where a list of numbers over several lines counts as one, and so does
/// each item of a text that is one long array of arrays.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let is_one_array = text.starts_with("[[") && !text.trim_end().contains('\n');
    let (mut rest, mut next_line) = (&text[usize::from(is_one_array)..], 1);
    std::iter::from_fn(move || {
        if is_one_array {
            let mut depth = 0;
            let ends_item = |byte: u8| {
                depth += i32::from(byte == b'[') - i32::from(byte == b']');
                depth == 0 && byte == b','
            };
            let length = rest.bytes().position(ends_item).map_or(rest.len(), |at| at + 1);
            let item;
            (item, rest) = rest.split_at(length);
            return (length > 0).then_some((1, item.trim_start()));
        }
        let mut lines = rest.split_inclusive('\n');
        let mut length = lines.next()?.len();
        let line = next_line;
        next_line += 1;
        // nalgebra draws a box under the label.
        let boxed = rest[length..].trim_start_matches(' ').starts_with('┌');
        if boxed || rest[..length].trim_end().ends_with(['[', '(']) {
            let mut extra = 0;
            for (index, more) in lines.take(VECTOR_LINES).enumerate() {
                extra += more.len();
                let content = more.trim().trim_end_matches(',').trim_matches('"');
                if content.starts_with([']', ')', '└']) {
                    (length, next_line) = (length + extra, next_line + index + 1);
                    break;
                } else if !boxed && Printed::parse(content).is_none() {
                    break;
                }
            }
        }
        let statement;
        (statement, rest) = rest.split_at(length);
        Some((line, statement))
    })
}

/// Whether lists spread over lines, whose numbers would then look like a table of one column.
pub fn has_long_lists(text: &str) -> bool {
    statements(text).take(VECTOR_LINES).any(|(_, statement)| statement.trim_end().contains('\n'))
}

/// A skeleton's fields, each with its column, and the brackets that it leaves open.
struct Skeleton {
    fields: Vec<(usize, Field)>,
    parents: Vec<String>,
}

#[derive(Default)]
pub struct Scanner<'a> {
    tokenizer: Tokenizer<'a>,
    skeletons: HashMap<String, Rc<Skeleton>>,
    columns: HashMap<String, usize>,
    previous: Option<Rc<Skeleton>>,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &str, mark: Option<char>) -> Self {
        Self { tokenizer: Tokenizer::new(text, mark), ..Self::default() }
    }

    /// Calls `found` with each field of a line, its column, and the line's tokens.
    pub fn scan(&mut self, line: &'a str, mut found: impl FnMut(usize, &Field, &[Token<'a>])) {
        self.tokenizer.split(line);
        // Brackets carry on only over indented lines, so one that is never closed does no harm.
        let previous = self.previous.take().filter(|_| line.starts_with([' ', '\t']));
        let parents = previous.as_ref().map_or(&[][..], |previous| &previous.parents);
        self.tokenizer.skeleton.extend(parents.iter().flat_map(|parent| ["\n", parent]));
        let known = self.skeletons.get(&self.tokenizer.skeleton).cloned();
        let skeleton = known.unwrap_or_else(|| self.learn(line, parents.to_vec()));
        for (column, field) in &skeleton.fields {
            found(*column, field, &self.tokenizer.tokens);
        }
        self.previous = Some(skeleton);
    }

    fn learn(&mut self, line: &str, mut parents: Vec<String>) -> Rc<Skeleton> {
        let (mut lists, mut numbers, mut before) = (0, 0, String::new());
        let mut fields = Vec::new();
        for mut field in fields::parse(&self.tokenizer.tokens, &mut parents) {
            let start = field.tokens.first().map_or(0, |&at| self.tokenizer.spans[at].start);
            if line[..start].trim_end_matches([' ', '\t', '\n', '"']).ends_with('[') {
                field.bracket = field.bracket.and(Some('['));
            }
            // Without a label, a list is known by its turn, and a number by what it follows.
            let key = match (field.label.is_empty(), field.is_list) {
                (true, true) => (format!("\n({lists}"), lists += 1).0,
                (true, false) => (format!("\n{before}\n{numbers}"), numbers += 1).0,
                (false, _) => (field.label.clone(), before.clone_from(&field.label)).0,
            };
            let count = self.columns.len();
            if count < MOST_SKELETONS || self.columns.contains_key(&key) {
                fields.push((*self.columns.entry(key).or_insert(count), field));
            }
        }
        parents.truncate(64);
        let skeleton = Rc::new(Skeleton { fields, parents });
        if self.skeletons.len() < MOST_SKELETONS {
            self.skeletons.insert(self.tokenizer.skeleton.clone(), skeleton.clone());
        }
        skeleton
    }
}
