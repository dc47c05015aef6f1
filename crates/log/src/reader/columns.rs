//! Says what each column of prints holds: by its label, or failing that by how its numbers behave.

use super::behaviour;
use super::counter::{self, Likeness};
use super::fields::{Field, LINE_STAMP};
use super::layout::{self, Source};
use super::names::{self, Meaning, Role};
use super::options::{Hints, LogOptions};
use super::series::{self, changes, counts, is_rate, rising_share};
use super::skeleton::{Scanner, statements};
use super::token::Token;

/// How many lines are surveyed once a position has been seen, and how many values are kept.
const LINES_SURVEYED: usize = 20_000;
const VALUES_KEPT: usize = 2_000;
const WIDEST: usize = 32;

/// The fields at one place, or under one label.
#[derive(Default)]
pub struct Column {
    pub label: String,
    /// Its meaning was read from its place, and not from a label.
    pub is_placed: bool,
    /// One for each of its numbers.
    pub meanings: Vec<Option<Meaning>>,
    /// The first values of each of its numbers.
    values: Vec<Vec<f64>>,
    /// How many fields had each count of numbers.
    widths: Vec<usize>,
    pub count: usize,
    is_bracketed: bool,
    /// Its label says that it is something else, or is a name that the user chose for it.
    is_spoken_for: bool,
    /// The column that follows it on its line.
    next: Option<usize>,
}

impl Column {
    fn new(field: &Field) -> Self {
        let meaning = names::meaning(&field.label);
        Self {
            label: field.label.clone(),
            is_bracketed: field.is_bracketed,
            is_spoken_for: meaning.is_some() || field.is_assigned || names::is_other(&field.label),
            meanings: vec![meaning],
            widths: vec![0; WIDEST + 1],
            ..Self::default()
        }
    }

    fn role(&self) -> Option<Role> {
        Some(self.meanings.first()?.as_ref()?.role)
    }

    fn record(&mut self, field: &Field, tokens: &[Token]) {
        let is_body = self.role() == Some(Role::Body);
        let value = |&at: &usize| tokens[at].number().map(|it| it.value).or(is_body.then_some(0.0));
        let values: Vec<f64> = field.tokens.iter().take(WIDEST).filter_map(value).collect();
        self.widths[values.len()] += 1;
        self.values.resize(self.values.len().max(values.len()), Vec::new());
        let kept = self.values.iter_mut().zip(values).filter(|(kept, _)| kept.len() < VALUES_KEPT);
        kept.for_each(|(kept, value)| kept.push(value));
    }

    /// Keeps the usual count of numbers.
    fn settle(&mut self) {
        let width = (1..=WIDEST).max_by_key(|&width| self.widths[width]).unwrap_or(1);
        self.count = self.widths[width];
        self.values.resize(width, Vec::new());
        self.name(self.meanings[0].clone());
    }

    fn name(&mut self, meaning: Option<Meaning>) {
        self.meanings = names::spread(meaning, self.values.len());
    }

    fn place(&mut self, name: &str) {
        let owner = names::words(&self.label).join(" ");
        self.name(names::meaning(name).map(|meaning| Meaning { owner, ..meaning }));
        self.is_placed = true;
    }

    fn moves(&self) -> bool {
        self.values.iter().any(|values| changes(values))
    }

    /// One for each of its numbers. `order` names it if it has no label.
    pub fn sources(&self, order: usize) -> Vec<Source> {
        let placed = self.label.is_empty().then(|| format!("field {order}"));
        let sources =
            Source::all(placed.as_ref().unwrap_or(&self.label), &self.meanings, self.count);
        // A vector's part is no clock.
        let is_free = self.values.len() == 1
            || !self.is_bracketed && self.label.is_empty()
            || self.is_clocks();
        let with_values = |(source, values): (Source, &Vec<f64>)| {
            source.with_values(if is_free { values.clone() } else { Vec::new() }, placed.is_none())
        };
        sources.into_iter().zip(&self.values).map(with_values).collect()
    }

    /// Whether its two numbers are a count of frames and a time, ahead of the motion.
    fn is_clocks(&self) -> bool {
        let least = if self.is_bracketed { Likeness::Plain } else { Likeness::Fair };
        matches!(&self.values[..], [a, b] if self.next.is_some() && counter::are_clocks(a, b, least))
    }

    /// Whether it could hold a position: its label says so or says nothing, and it moves.
    pub fn may_be_position(&self) -> bool {
        self.role() == Some(Role::Position) && self.count > 1 || !self.is_spoken_for && self.moves()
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
                columns.push(Column::new(field));
                has_position |= columns[index].role() == Some(Role::Position)
                    || layout::is_requested(&field.label, options);
            }
            columns[index].record(field, tokens);
            has_position |= columns[index].widths[2..=3].iter().sum::<usize>() > VALUES_KEPT;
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
            && let [values] = &column.values[..]
            && (counts(values) || !changes(values) && column.is_bracketed)
        {
            let label = std::mem::take(&mut columns[index].label);
            (columns[index].meanings, columns[index].is_spoken_for) = (vec![None], false);
            columns[next].name(names::meaning(&label));
            (columns[next].label, columns[next].is_spoken_for) = (label, true);
        }
    }
}

/// Whether a label gives the position, on lines that are not rare.
pub fn has_position(columns: &[Column], options: &LogOptions) -> bool {
    let lists = columns.iter().filter(|column| !column.is_spoken_for && column.values.len() > 1);
    let rows = lists.filter(|column| column.moves()).map(|column| column.count).max().unwrap_or(0);
    columns.iter().any(|column| {
        let is_requested = layout::is_requested(&column.label, options);
        (is_requested && !options.position_columns.is_empty()
            || column.meanings.iter().flatten().any(|it| it.role == Role::Position))
            && column.count * 2 > rows
    })
}

/// The label of a list that moves, to suggest as the position.
pub fn likeliest_label(columns: &[Column]) -> Option<&str> {
    let moving = columns.iter().filter(|column| column.moves() && !column.label.is_empty());
    let unknown =
        moving.filter(|column| column.role().is_none() && matches!(column.values.len(), 2 | 3));
    Some(&unknown.rev().max_by_key(|column| column.count)?.label)
}

/// Gives the clock, the position and the velocity to columns without a meaning, where no label has.
pub fn place(columns: &mut [Column], hints: Option<&Hints>, options: &LogOptions) {
    let is_labelled = has_position(columns, options);
    let is_motion = |column: &&Column| match is_labelled {
        true => column.role() == Some(Role::Position),
        false => !column.is_spoken_for && (column.moves() || column.values.len() > 1),
    };
    let rows = columns.iter().filter(is_motion).map(|column| column.count).max().unwrap_or(0);
    let common = |columns: &[Column], wanted: &dyn Fn(&Column) -> bool| -> Vec<usize> {
        let indices = 0..columns.len();
        indices.filter(|&at| columns[at].count * 2 > rows && wanted(&columns[at])).collect()
    };
    let of = |columns: &[Column], role| common(columns, &|it| it.role() == Some(role));
    let is_free = |it: &Column| !it.is_spoken_for && (!is_labelled || it.label.is_empty());
    let mut free = common(columns, &is_free);
    let clocks = common(columns, &|it| it.role().is_some_and(Role::is_clock));
    let mut has_clock = clocks.iter().any(|&at| columns[at].label != LINE_STAMP);

    // A number that rises, ahead of the motion, is the clock. Beside a timestamp it must never fall.
    let least = if clocks.is_empty() { 0.9 } else { 1.0 };
    let rises = |values: &[f64]| values.len() == 1 || rising_share(values) >= least;
    let leads = |&at: &usize| {
        let chain = std::iter::successors(columns[at].next, |&at| columns[at].next).take(WIDEST);
        let mut later = chain.map(|at| &columns[at]);
        matches!(&columns[at].values[..], [values] if rises(values))
            && later.any(|it| is_motion(&it) || it.role() == Some(Role::Velocity))
    };
    if let Some(turn) = free.iter().position(leads).filter(|_| !has_clock) {
        columns[free.remove(turn)].place("time");
        has_clock = true;
    }
    // The loop's own clock is a better witness than the time at which a line was written.
    columns
        .iter_mut()
        .filter(|it| has_clock && it.label == LINE_STAMP)
        .for_each(|it| it.name(None));

    // A list that starts with a clock is a table's row, in brackets or behind a prefix.
    let is_vector = |it: &Column| {
        let is_bare_row = !it.is_bracketed
            && series::is_even(&it.values[0])
            && it.values.iter().all(|it| changes(it));
        let is_row = || is_bare_row || behaviour::leads_with_time(&it.values, options.hz, hints);
        (2..=3).contains(&it.values.len()) && (has_clock || !is_row()) && !it.is_clocks()
    };
    let mut vectors: Vec<usize> =
        free.iter().copied().filter(|&at| is_vector(&columns[at])).collect();
    if let Some(first) = vectors.iter().position(|&at| columns[at].moves()) {
        vectors.drain(..first);
    }
    if !is_labelled && vectors.is_empty() {
        free.retain(|&at| columns[at].moves());
        let flat: Vec<_> = free.iter().flat_map(|&at| columns[at].values.clone()).collect();
        let mut names = behaviour::name(&flat, hints, has_clock).unwrap_or_default().into_iter();
        for at in free {
            columns[at].meanings.fill_with(|| names::meaning(&names.next()?));
            columns[at].is_placed = true;
        }
        return;
    }
    // A line's first vector is the position, and its second the velocity. Beside a labelled
    // position, the second must show that it is.
    for &at in &vectors {
        let positions = of(columns, Role::Position);
        let parts = positions.iter().flat_map(|&at| &columns[at].values);
        let follows = |other: &usize| columns[*other].next == Some(at);
        if !is_labelled && (positions.is_empty() || !columns.iter().any(|it| it.next == Some(at))) {
            columns[at].place("position");
        } else if of(columns, Role::Velocity).is_empty()
            && (!is_labelled && positions.iter().any(follows)
                || is_rate(parts.zip(&columns[at].values)))
        {
            columns[at].place("velocity");
        }
    }
}
