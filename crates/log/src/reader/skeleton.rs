//! Prints as a table. A line's skeleton is what is left when its numbers are taken out. Lines with
//! one skeleton are rows, and the numbers at one place in them are a column.
//!
//! Each skeleton is parsed once. Columns of different skeletons are one if they have one label.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use super::fields::{self, Field};
use super::token::{Token, Tokenizer};
use crate::precision::Printed;

/// How many skeletons are remembered and columns told apart: a log with more has ids in its words.
const MOST_SKELETONS: usize = 20_000;
/// The most lines that one printed vector may spread over.
const VECTOR_LINES: usize = 8;
/// The most text, such as a JSON object's other keys, that may come before an array of rows.
const PREAMBLE_BYTES: usize = 4096;

/// Where the items are, if most of the text is one array of arrays.
fn array_items(text: &str) -> Option<Range<usize>> {
    let mut opens = text.bytes().enumerate().take(PREAMBLE_BYTES).filter(|it| it.1 == b'[');
    let start = 1 + opens.find(|it| text[it.0 + 1..].trim_start().starts_with('['))?.0;
    let mut depth = 1;
    let length = text[start..].bytes().position(|byte| nest(&mut depth, byte) == 0);
    let items = start..length.map_or(text.len(), |length| start + length);
    (2 * items.len() > text.len()).then_some(items)
}

fn nest(depth: &mut i32, byte: u8) -> i32 {
    *depth += i32::from(byte == b'[') - i32::from(byte == b']');
    *depth
}

/// The lines with their numbers. A list of numbers over several lines counts as one, and so does an
/// item of an array that fills the text.
pub fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let items = array_items(text).unwrap_or_default();
    let (mut rest, mut next_line) = (text, 1);
    std::iter::from_fn(move || {
        let (at, mut depth) = (text.len() - rest.len(), 0);
        if at < items.end {
            let ends_item = |byte| nest(&mut depth, byte) == 0 && byte == b']';
            let item = || rest.bytes().position(ends_item).map_or(rest.len(), |last| last + 1);
            let length = if at < items.start { items.start } else { item() };
            let after = rest[length..].trim_start_matches([',', ' ']);
            let (line, statement);
            (statement, rest) =
                rest.split_at(rest.len() - after.strip_prefix('\n').unwrap_or(after).len());
            (line, next_line) = (next_line, next_line + statement.matches('\n').count());
            return Some((line, statement));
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
                let content = more.trim().trim_end_matches(',');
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
    let mut first = statements(text).take(VECTOR_LINES);
    array_items(text).is_some() || first.any(|(_, statement)| statement.trim_end().contains('\n'))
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

    /// That of the line that was last scanned.
    pub fn skeleton(&self) -> &str {
        &self.tokenizer.skeleton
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
