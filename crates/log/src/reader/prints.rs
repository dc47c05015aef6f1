//! Console prints and JSON: gathers the fields of one line, or of several, into records.

use truearc_message::error::Result;
use truearc_message::names::quoted;

use super::columns::Column;
use super::layout::Layout;
use super::options::LogOptions;
use super::record::{Collector, Record, Sheet};
use super::skeleton::{Scanner, statements};
use super::slots;
use super::states::mentions;
use super::token::Token;

/// A record that is still being filled. Each bit of a mask is a slot.
#[derive(Default)]
struct Draft<'a> {
    record: Record,
    filled: u16,
    /// The slots whose values could not be read.
    broken: u16,
    body: Option<&'a str>,
}

const CLOCKS: u16 = (1 << slots::POSITION) - 1;
const POSITIONS: u16 = 0b111 << slots::POSITION;

/// Joins lines into records: one ends where a label comes round again.
struct Assembler<'a, 'b> {
    layout: &'b Layout,
    rows: Collector,
    /// The slots that every record must fill.
    needed: u16,
    pending: Draft<'a>,
    previous: Option<Record>,
}

impl<'a> Assembler<'a, '_> {
    /// `shared` are slots that every line may repeat without starting a record.
    fn add(&mut self, part: Draft<'a>, line: usize, shared: u16) -> Result<()> {
        if self.pending.filled & part.filled & !shared != 0
            || self.pending.body.is_some() && part.body.is_some()
        {
            self.flush()?;
        }
        let pending = &mut self.pending;
        if pending.filled == 0 {
            pending.record.line = line;
        }
        let fresh = part.filled & !pending.filled;
        if fresh & POSITIONS != 0 {
            pending.record.position_line = line;
        }
        for slot in (0..slots::SLOTS).filter(|slot| fresh >> slot & 1 == 1) {
            pending.record.slots[slot] = part.record.slots[slot];
        }
        pending.filled |= part.filled;
        pending.broken |= part.broken;
        pending.body = part.body.or(pending.body);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let Draft { mut record, mut filled, broken, body } = std::mem::take(&mut self.pending);
        // Bodies listed under one heading share its time, and are then found to be two.
        if let Some(previous) = self.previous.filter(|_| {
            filled & CLOCKS == 0 && filled | CLOCKS == self.needed | CLOCKS && body.is_some()
        }) {
            record.slots[..slots::POSITION].copy_from_slice(&previous.slots[..slots::POSITION]);
            filled = self.needed;
        }
        if filled & CLOCKS != 0 {
            self.previous = Some(record);
        }
        if filled == 0
            || !self.rows.covers(record.line)
            || body.is_some_and(|body| !self.rows.wants(body))
        {
            return Ok(());
        }
        let names = &self.layout.names;
        let name = |of: u16| quoted(names[of.trailing_zeros() as usize].as_deref().unwrap_or(""));
        let missing = self.needed & !filled;
        if filled & !CLOCKS == 0 {
            self.rows.pass_over(record.line, "with a time and no position");
        } else if broken | missing == 0 {
            return self.rows.accept(record);
        } else {
            self.rows.reject(record.line, true, || match (broken, missing & CLOCKS) {
                (0, 0) => format!("{} is missing", name(missing)),
                (0, _) => {
                    format!("a position has no {} of its own, as with two bodies", name(missing))
                }
                _ => format!("the value of {} cannot be read", name(broken)),
            });
        }
        Ok(())
    }
}

pub fn read<'a>(
    text: &'a str,
    mut scanner: Scanner<'a>,
    columns: &[Column],
    layout: Layout,
    options: &LogOptions,
) -> Result<Sheet> {
    let mut end = 0;
    let range = |column: &Column| (end..end + column.width(), end += column.width()).0;
    let ranges: Vec<_> = columns.iter().map(range).collect();
    let mask = |slots: &[Option<usize>]| slots.iter().flatten().map(|slot| 1 << slot).sum::<u16>();
    let masks: Vec<u16> = ranges.iter().map(|range| mask(&layout.slot[range.clone()])).collect();
    let prefixes = columns.iter().zip(&masks).filter(|(column, _)| column.is_prefix());
    let prefix = prefixes.fold(0, |all, (_, mask)| all | mask & CLOCKS);
    let by_mention = options.body.as_ref().filter(|_| !layout.body_chosen && layout.body.is_none());

    let mut assembler = Assembler {
        layout: &layout,
        rows: Collector::new(options, &layout),
        needed: mask(&layout.slot),
        pending: Draft::default(),
        previous: None,
    };
    let (mut parts, mut wall_clock) = (Vec::new(), false);
    let is_stray = |(column, mask): (&Column, &u16)| *mask == 0 && column.may_be_position();
    let strays: Vec<bool> = columns.iter().zip(&masks).map(is_stray).collect();
    let is_chosen = options.body.is_some() || !options.position_columns.is_empty();
    let axes = (assembler.needed >> layout.motion() & 0b111).count_ones() as usize;
    for (line, statement) in statements(text) {
        let (mut part, mut stray_numbers) = (Draft::default(), 0);
        scanner.scan(statement, |column, field, tokens| {
            // A column that comes after the survey may be anything.
            if strays.get(column).is_none_or(|&is_stray| is_stray) {
                stray_numbers += field.tokens.len();
            }
            let Some((range, &mask)) = ranges.get(column).zip(masks.get(column)) else { return };
            let names_body = layout.body == Some(range.start);
            if part.filled & mask != 0 || names_body && part.body.is_some() {
                parts.push(std::mem::take(&mut part));
            }
            part.filled |= mask;
            part.broken |= if field.tokens.len() == range.len() { 0 } else { mask };
            for (&at, slot) in field.tokens.iter().zip(&layout.slot[range.clone()]) {
                match (tokens[at], *slot) {
                    (Token::Word(body) | Token::Number(_, body), _) if names_body => {
                        part.body = Some(body);
                    }
                    (Token::Number(number, _), Some(slot)) => {
                        let unit = field.seconds.filter(|_| options.time_unit.is_none());
                        part.record.slots[slot] = unit.map_or(number, |unit| number.times(unit));
                    }
                    (Token::Stamp(stamp), Some(slots::TIME)) => {
                        (part.record.slots[slots::TIME], wall_clock) = (stamp, true);
                    }
                    (_, slot) => part.broken |= slot.map_or(0, |slot| 1 << slot),
                }
            }
        });
        parts.push(part);
        let is_unused = parts.iter().all(|part| part.filled & !CLOCKS == 0);
        if is_unused && stray_numbers >= axes && !is_chosen && assembler.rows.covers(line) {
            assembler.rows.pass_over(line, "with what may be a position under another label");
        }
        for part in parts.drain(..) {
            let has_motion = part.filled & !CLOCKS != 0;
            let is_wanted = if has_motion {
                by_mention.is_none_or(|body| mentions(statement, body))
            } else {
                part.filled & !prefix != 0 || part.body.is_some()
            };
            if is_wanted {
                assembler.add(
                    part,
                    line,
                    if has_motion && prefix != 0 { CLOCKS } else { prefix },
                )?;
            }
        }
    }
    assembler.flush()?;

    let kind = if text.trim_start().starts_with("{\"") { "JSON records" } else { "prints" };
    assembler.rows.finish(kind.into(), layout, wall_clock, text)
}
