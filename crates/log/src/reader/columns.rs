//! The columns of prints: their labels, and their first numbers.

use super::fields::{Field, LINE_STAMP};
use super::layout;
use super::options::LogOptions;
use super::reading::SAMPLE_ROWS;
use super::series::counts;
use super::skeleton::{Scanner, statements};
use super::source::Source;
use super::token::Token;
use crate::names::{self, Component, Meaning, Role};
use crate::precision::Printed;

/// How many lines are surveyed once a position has been seen.
const LINES_SURVEYED: usize = 20_000;
const WIDEST: usize = 32;

/// The fields at one place, or under one label.
#[derive(Default)]
pub struct Column {
    pub label: String,
    meaning: Option<Meaning>,
    /// The first values of each of its numbers.
    numbers: Vec<Vec<Printed>>,
    /// How many fields had each count of numbers.
    widths: Vec<usize>,
    pub count: usize,
    bracket: Option<char>,
    is_stamp: bool,
    /// Its label says that it is something else, or is a name that the user chose for it.
    is_spoken_for: bool,
    /// The column that follows it on its line.
    next: Option<usize>,
}

impl Column {
    fn new(field: &Field, tokens: &[Token]) -> Self {
        let meaning = names::meaning(&field.label);
        Self {
            label: field.label.clone(),
            bracket: field.bracket,
            is_stamp: field.tokens.iter().any(|&at| matches!(tokens[at], Token::Stamp(_))),
            is_spoken_for: meaning.is_some() || field.is_assigned || names::is_other(&field.label),
            meaning,
            widths: vec![0; WIDEST + 1],
            ..Self::default()
        }
    }

    /// A list has one only if it is a vector.
    fn role(&self) -> Option<Role> {
        let role = self.meaning.as_ref()?.role;
        (self.numbers.len() <= if role.is_vector() { 3 } else { 1 }).then_some(role)
    }

    fn record(&mut self, field: &Field, tokens: &[Token]) {
        let word = (self.role() == Some(Role::Body)).then(Printed::default);
        let number = |&at: &usize| tokens[at].number().or(word);
        let numbers: Vec<Printed> = field.tokens.iter().take(WIDEST).filter_map(number).collect();
        self.widths[numbers.len()] += 1;
        self.numbers.resize(self.numbers.len().max(numbers.len()), Vec::new());
        let kept = self.numbers.iter_mut().zip(numbers).filter(|it| it.0.len() < SAMPLE_ROWS);
        kept.for_each(|(kept, number)| kept.push(number));
    }

    /// Keeps the usual count of numbers.
    fn settle(&mut self) {
        let width = (1..=WIDEST).max_by_key(|&width| self.widths[width]).unwrap_or(1);
        self.count = self.widths[width];
        self.numbers.resize(width, Vec::new());
    }

    pub fn width(&self) -> usize {
        self.numbers.len()
    }

    fn moves(&self) -> bool {
        self.numbers.iter().any(|all| all.iter().any(|number| number.value != all[0].value))
    }

    /// Whether it could hold a position: its label says so or says nothing, and it moves.
    pub fn may_be_position(&self) -> bool {
        self.role() == Some(Role::Position) && self.count > 1 || !self.is_spoken_for && self.moves()
    }

    /// Whether it is what a logger puts before every line, and so says nothing of where a row starts.
    pub fn is_prefix(&self) -> bool {
        self.meaning.is_none() && !self.is_spoken_for || self.label == LINE_STAMP
    }
}

/// Every column, in order of appearance.
pub fn survey<'a>(text: &'a str, scanner: &mut Scanner<'a>, options: &LogOptions) -> Vec<Column> {
    let mut columns: Vec<Column> = Vec::new();
    let (mut surveyed, mut has_position) = (0, false);
    for (_, line) in statements(text) {
        let mut before: Option<usize> = None;
        scanner.scan(line, |index, field, tokens| {
            if index == columns.len() {
                columns.push(Column::new(field, tokens));
                has_position |= columns[index].role() == Some(Role::Position)
                    || layout::is_requested(&field.label, options);
            }
            columns[index].record(field, tokens);
            has_position |= columns[index].widths[2..=3].iter().sum::<usize>() > SAMPLE_ROWS;
            if let Some(before) = before.replace(index) {
                columns[before].next = Some(index);
            }
        });
        surveyed += usize::from(has_position);
        if surveyed == LINES_SURVEYED {
            break;
        }
    }
    columns.iter_mut().for_each(Column::settle);
    pass_on_labels(&mut columns);
    columns
}

/// In `pos (2) [1, 2]` and `height: 7 0.5`, a length or a count stands between a label and its value.
fn pass_on_labels(columns: &mut [Column]) {
    for index in 0..columns.len() {
        let column = &columns[index];
        if let Some(next) = column.next.filter(|&next| columns[next].label.is_empty())
            && column.role().is_some_and(Role::is_vector)
            && let [numbers] = &column.numbers[..]
            && (counts(&numbers.iter().map(|it| it.value).collect::<Vec<_>>())
                || !column.moves() && column.bracket.is_some())
        {
            let label = std::mem::take(&mut columns[index].label);
            (columns[next].meaning, columns[index].is_spoken_for) =
                (columns[index].meaning.take(), false);
            (columns[next].label, columns[next].is_spoken_for) = (label, true);
        }
    }
}

/// Whether a label gives the position, on lines that are not rare. A `height` or a `distance` beside
/// a list that moves does not, and nor does a constant such as `PositionLog.cs Line: 41`.
pub fn has_position(columns: &[Column], options: &LogOptions) -> bool {
    let lists = columns.iter().filter(|column| !column.is_spoken_for && column.width() > 1);
    let rows = lists.filter(|column| column.moves()).map(|column| column.count).max().unwrap_or(0);
    columns.iter().filter(|column| column.count * 2 > rows).any(|column| {
        let is_sure = column.meaning.as_ref().is_some_and(|it| {
            let is_lone = column.width() == 1 && it.component == Component::Whole;
            (it.doubt < names::WEAK || rows == 0) && (it.doubt == 0 || !is_lone || column.moves())
        });
        layout::is_requested(&column.label, options) && !options.position_columns.is_empty()
            || column.role() == Some(Role::Position) && is_sure
    })
}

/// Whether a label gives a velocity, and no column could be a position.
pub fn has_only_velocity(columns: &[Column]) -> bool {
    let is_list = |it: &Column| it.width() > 1 && it.role() != Some(Role::Velocity) && it.moves();
    let free = columns.iter().filter(|column| column.may_be_position()).count();
    columns.iter().any(|it| it.role() == Some(Role::Velocity))
        && free < 2
        && !columns.iter().any(is_list)
}

/// The label of a list that moves, to suggest as the position.
pub fn likeliest_label(columns: &[Column]) -> Option<&str> {
    let moving = columns.iter().filter(|column| column.moves() && !column.label.is_empty());
    let unknown =
        moving.filter(|column| column.role().is_none() && matches!(column.width(), 2 | 3));
    Some(&unknown.rev().max_by_key(|column| column.count)?.label)
}

/// One for each number of each column. `is_labelled` says that a label gives the motion.
pub fn sources(columns: &[Column], is_labelled: bool) -> Vec<Source> {
    let is_motion = |column: &&Column| {
        let is_free = !column.is_spoken_for && (column.moves() || column.width() > 1);
        if is_labelled { column.role().is_some_and(Role::is_vector) } else { is_free }
    };
    let rows = columns.iter().filter(is_motion).map(|column| column.count).max().unwrap_or(0);
    // Vectors under several labels, each on some of the rows, are still no single numbers.
    let is_vector = |column: &&Column| !is_labelled && is_motion(column) && column.width() > 1;
    let vectors = || columns.iter().filter(is_vector).map(|column| column.count);
    let rows = vectors().max().filter(|_| 2 * vectors().sum::<usize>() > rows).unwrap_or(rows);
    // Fields are numbered as on a row, and not after those of a banner.
    let (most, mut order) = (columns.iter().map(|it| it.count).max().unwrap_or(0), 0);
    let mut starts_line = vec![true; columns.len()];
    columns.iter().filter_map(|column| column.next).for_each(|next| starts_line[next] = false);
    let mut sources = Vec::new();
    for (column, starts_line) in columns.iter().zip(starts_line) {
        let (is_common, has_label) = (column.count * 4 > most, !column.label.is_empty());
        order += usize::from(is_common);
        let order = if is_common { order } else { columns.len() + sources.len() };
        // Words before a number that never changes are its label.
        let may_be_named = !has_label || !is_labelled && (column.moves() || column.width() > 1);
        let is_overruled = !is_labelled && column.role() == Some(Role::Position);
        let whole = Source {
            name: if has_label { column.label.clone() } else { format!("field {order}") },
            meaning: column.meaning.clone().filter(|_| !is_overruled),
            count: column.count,
            is_stamp: column.is_stamp,
            is_labelled: has_label,
            is_free: !column.is_spoken_for && may_be_named && column.count * 2 > rows,
            bracket: column.bracket,
            starts_line,
            ..Source::default()
        };
        let parts = whole.spread(column.width()).zip(&column.numbers);
        sources.extend(parts.map(|(source, numbers)| source.with_numbers(numbers)));
    }
    sources
}
