//! Console prints and JSON: labelled values, on one line or several, among unrelated lines.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;

use super::layout::{self, Layout, Source};
use super::names::{self, Quantity};
use super::number::{Printed, pattern};
use super::options::{DecimalMark, Hints, LogOptions};
use super::record::{self, Collector, Record, Sheet, quoted};
use super::scanner::{self, Scanner, Value};

/// How many lines the labels are learnt from, once one has been seen.
const LINES_SURVEYED: usize = 20_000;
/// The most lines that one printed vector may spread over.
const VECTOR_LINES: usize = 8;

/// The lines with their numbers, where a list of numbers over several lines counts as one.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let (mut rest, mut next_line) = (text, 1);
    std::iter::from_fn(move || {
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

fn has_decimal_commas(text: &str, options: &LogOptions) -> bool {
    static LIST: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"[(\[<]-?\d+(,\d+[,;]\s*|[,;]\s+)-?\d+,\d+([,;]\s+-?\d|[)\]>])|[(\[<]-?\d+,\d+[,;]\s+-?\d",
        )
    });
    match options.decimal {
        Some(mark) => mark == DecimalMark::Comma,
        None => text.lines().take(500).any(|line| LIST.is_match(line)),
    }
}

/// The labels that might matter, each with its usual count of numbers.
fn survey(text: &str, decimal_commas: bool, options: &LogOptions) -> Vec<Source> {
    let mut scanner = Scanner::new(decimal_commas);
    // Each label's order of appearance, and how often it had 1, 2, 3 and more numbers.
    let mut seen: HashMap<String, Option<(usize, [usize; 4])>> = HashMap::new();
    let (mut surveyed, mut has_position) = (0, false);
    for (_, line) in statements(text) {
        scanner.scan(line, |name, value| {
            if !seen.contains_key(name) && seen.len() < LINES_SURVEYED {
                let quantity = names::meaning(name).map(|meaning| meaning.quantity);
                let requested = layout::is_requested(name, options);
                has_position |= requested || quantity == Some(Quantity::Position);
                seen.insert(
                    name.to_owned(),
                    (requested || quantity.is_some()).then_some((seen.len(), [0; 4])),
                );
            }
            if let Some(Some((_, widths))) = seen.get_mut(name) {
                match value {
                    Value::Numbers(numbers, _) => widths[numbers.len().min(4) - 1] += 1,
                    Value::Stamp(_) => widths[0] += 1,
                    Value::Word(_)
                        if names::meaning(name)
                            .is_some_and(|meaning| meaning.quantity == Quantity::Body) =>
                    {
                        widths[0] += 1
                    }
                    Value::Word(_) | Value::Broken => {}
                }
            }
        });
        surveyed += usize::from(has_position);
        if surveyed == LINES_SURVEYED {
            break;
        }
    }
    let mut labels: Vec<_> =
        seen.into_iter().filter_map(|(name, found)| Some((found?, name))).collect();
    labels.sort();
    let source = |((_, widths), name): ((usize, [usize; 4]), String)| {
        let (usual, &count) = widths.iter().enumerate().max_by_key(|&(_, count)| count)?;
        (count > 0).then_some(Source { name, width: usual + 1, count })
    };
    labels.into_iter().filter_map(source).collect()
}

/// A record that is still being filled. Each bit of a mask is a slot.
#[derive(Clone)]
struct Draft {
    record: Record,
    filled: u16,
    /// The slot whose value could not be read.
    broken: Option<usize>,
    body: Option<String>,
}

const CLOCKS: u16 = (1 << record::POSITION) - 1;

impl Draft {
    fn new(line: usize) -> Self {
        Self { record: Record::new(line), filled: 0, broken: None, body: None }
    }

    fn absorb(&mut self, other: Self) {
        if self.filled == 0 {
            self.record.line = other.record.line;
        }
        for slot in (0..record::SLOTS).filter(|slot| other.filled >> slot & 1 == 1) {
            self.record.slots[slot] = other.record.slots[slot];
        }
        self.filled |= other.filled;
        self.broken = self.broken.or(other.broken);
        self.body = other.body.or(self.body.take());
    }
}

/// Joins lines into records: one ends where a label comes round again.
struct Assembler<'a, 'b> {
    layout: &'a Layout,
    rows: Collector<'b>,
    /// The slots that every record must fill.
    needed: u16,
    pending: Draft,
    previous: Option<Record>,
    /// Records with a clock and nothing else: the first one's line, and the count.
    bare_clocks: Option<(usize, usize)>,
}

impl Assembler<'_, '_> {
    /// `shared` are slots that every line may repeat without starting a record.
    fn add(&mut self, mut part: Draft, shared: u16) -> Result<(), String> {
        if self.pending.filled & part.filled & !shared != 0
            || self.pending.body.is_some() && part.body.is_some()
        {
            self.flush()?;
        }
        part.filled &= !self.pending.filled;
        self.pending.absorb(part);
        Ok(())
    }

    fn flush(&mut self) -> Result<(), String> {
        let Draft { mut record, mut filled, broken, body } =
            std::mem::replace(&mut self.pending, Draft::new(0));
        // Bodies listed under one heading share its time, and are then found to be two.
        if let Some(previous) = self.previous.filter(|_| {
            filled & CLOCKS == 0 && filled | CLOCKS == self.needed | CLOCKS && body.is_some()
        }) {
            record.slots[..record::POSITION].copy_from_slice(&previous.slots[..record::POSITION]);
            filled = self.needed;
        }
        if filled & CLOCKS != 0 {
            self.previous = Some(record);
        }
        if filled == 0
            || !self.rows.covers(record.line)
            || body.is_some_and(|body| !self.rows.wants(&body))
        {
            return Ok(());
        }
        let name = |slot: usize| quoted(self.layout.names[slot].as_deref().unwrap_or_default());
        let missing = self.needed & !filled;
        if filled & !CLOCKS == 0 {
            self.bare_clocks.get_or_insert((record.line, 0)).1 += 1;
        } else if let Some(slot) = broken {
            self.rows.reject(record.line, true, || {
                format!("the value of {} cannot be read", name(slot))
            });
        } else if missing & CLOCKS != 0 && self.previous.is_some() {
            let clock = name(missing.trailing_zeros() as usize);
            self.rows.reject(record.line, true, || format!("a position has no {clock} of its own (if the log holds two bodies, choose one with --body)"));
        } else if missing != 0 {
            self.rows.reject(record.line, true, || {
                format!("{} is missing", name(missing.trailing_zeros() as usize))
            });
        } else {
            return self.rows.accept(record);
        }
        Ok(())
    }
}

/// Whether `line` has `name` in it as a whole word.
fn mentions(line: &str, name: &str) -> bool {
    let (line, name) = (line.to_lowercase(), name.to_lowercase());
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    line.match_indices(&name).any(|(at, _)| {
        !line[..at].ends_with(is_part) && !line[at + name.len()..].starts_with(is_part)
    })
}

/// Reads labelled values, or returns `None` if no label is a position.
pub fn read(
    text: &str,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<Option<Sheet>, String> {
    let decimal_commas = has_decimal_commas(text, options);
    let mut sources = survey(text, decimal_commas, options);
    sources.retain(|source| source.width <= 3);
    let is = |source: &Source, wanted: &[Quantity]| {
        names::meaning(&source.name).is_some_and(|meaning| wanted.contains(&meaning.quantity))
    };
    let is_position = |source: &&Source| {
        is(source, &[Quantity::Position]) || layout::is_requested(&source.name, options)
    };
    let Some(rows) = sources.iter().filter(is_position).map(|source| source.count).max() else {
        return Ok(None);
    };
    // What starts a line is the clock only for want of a labelled one.
    let is_prefix = |source: &Source| {
        source.name.starts_with(scanner::LINE_STAMP)
            || source.name.starts_with(scanner::LINE_NUMBER)
    };
    if sources.iter().any(|source| {
        !is_prefix(source)
            && source.count * 2 > rows
            && is(source, &[Quantity::Time, Quantity::Frame, Quantity::StepLength])
    }) {
        sources.retain(|source| !is_prefix(source));
    }
    let is_unlabelled = |source: &Source| scanner::UNLABELLED.contains(&&*source.name);
    if sources
        .iter()
        .filter(is_position)
        .any(|source| !is_unlabelled(source) && source.count * 2 > rows)
    {
        sources.retain(|source| !is_unlabelled(source));
    }
    let layout = Layout::choose(&sources, options, hints)?;
    let index_of: HashMap<&str, usize> =
        sources.iter().enumerate().map(|(index, source)| (&*source.name, index)).collect();
    let by_prefix =
        sources.iter().zip(&layout.slot).any(|(source, slot)| slot.is_some() && is_prefix(source));
    let by_mention = options.body.as_ref().filter(|_| !layout.body_chosen && layout.body.is_none());

    let needed =
        (0..record::SLOTS).filter(|&slot| layout.names[slot].is_some()).map(|slot| 1 << slot).sum();
    let mut assembler = Assembler {
        layout: &layout,
        rows: Collector::new(options, &layout),
        needed,
        pending: Draft::new(0),
        previous: None,
        bare_clocks: None,
    };
    let mut scanner = Scanner::new(decimal_commas);
    let (mut parts, mut wall_clock) = (Vec::new(), false);
    for (line, statement) in statements(text) {
        let mut part = Draft::new(line);
        scanner.scan(statement, |name, value| {
            let Some(&index) = index_of.get(name) else { return };
            let width = sources[index].width;
            let mask = layout.slot[index].map_or(0, |slot| ((1 << width) - 1) << slot);
            let names_body = layout.body == Some(index);
            if part.filled & mask != 0 || names_body && part.body.is_some() {
                parts.push(std::mem::replace(&mut part, Draft::new(line)));
            }
            part.filled |= mask;
            match (value, layout.slot[index]) {
                (Value::Word(body) | Value::Numbers(_, body), _) if names_body => {
                    part.body = Some(body.to_owned())
                }
                (_, None) => {}
                (Value::Numbers(numbers, _), Some(slot)) if numbers.len() == width => {
                    part.record.slots[slot..slot + width].copy_from_slice(numbers)
                }
                (Value::Stamp(stamp), Some(record::TIME)) => {
                    (part.record.slots[record::TIME], wall_clock) = (stamp, true)
                }
                (_, slot) => part.broken = slot,
            }
        });
        parts.push(part);
        for part in parts.drain(..) {
            let has_motion = part.filled & !CLOCKS != 0;
            let is_about_another =
                has_motion && by_mention.is_some_and(|body| !mentions(statement, body));
            if (part.filled != 0 || part.body.is_some())
                && (has_motion || !by_prefix)
                && !is_about_another
            {
                assembler.add(part, if by_prefix { CLOCKS } else { 0 })?;
            }
        }
    }
    assembler.flush()?;

    let mut rows = assembler.rows;
    if let Some((line, count)) = assembler.bare_clocks {
        rows.warnings.push(format!(
            "{count} line(s) with a time and no position were left out, the first at line {line}"
        ));
    }
    let kind =
        if text.trim_start().starts_with("{\"") { "JSON records" } else { "labelled prints" };
    let kind = format!("{kind}{}", if decimal_commas { " with decimal commas" } else { "" });
    rows.finish(kind, layout, wall_clock, text).map(Some)
}
