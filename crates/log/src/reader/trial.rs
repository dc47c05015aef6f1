//! Tries each naming of the columns on the first rows, and keeps the one that the caller chooses.

use truearc_message::error::Result;
use truearc_message::setting::Setting;

use super::layout::Layout;
use super::naming::{Naming, namings};
use super::offer::Offer;
use super::reading::{Claim, Context, SAMPLE_ROWS};
use super::record::{Record, Sheet};
use super::slots;
use super::source::{Source, common};
use crate::names::{self, Meaning, Role};

/// The layout of the sources, if any naming gives one. `needs_position` says that no label gives that.
pub fn layout(
    sources: &[Source],
    needs_position: bool,
    context: &Context,
) -> Result<Option<Layout>> {
    let (mut tried, mut refusal) = (Vec::new(), None);
    for naming in namings(sources, needs_position, context) {
        let named = named(sources, &naming);
        match Layout::choose(&named, context) {
            Ok(layout) => tried.push((naming.bits, sample(&named, layout))),
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    let (mut readings, mut origins) = (Vec::new(), Vec::new());
    for (at, (bits, sheet)) in tried.iter().enumerate().filter(|_| tried.len() > 1) {
        let columns = columns(sources, &sheet.layout);
        let claim = Claim::new(format!("its numbers as {columns}"), Setting::Columns, columns);
        for mut reading in Offer::of(sheet, context).iter().flat_map(Offer::readings) {
            reading.bits += bits;
            reading.claims.insert(0, claim.clone());
            readings.push(reading);
            origins.push(at);
        }
    }
    if tried.is_empty() {
        return refusal.map_or(Ok(None), Err);
    } else if readings.is_empty() {
        return Ok(Some(tried.swap_remove(0).1.layout));
    }
    let best = (context.choose)(&readings).best;
    // A tie between readings of the same columns is left until all the rows are known.
    let (best, origin) = (readings.swap_remove(best), origins[best]);
    readings.retain(|it| it.claims[0].value != best.claims[0].value);
    readings.insert(0, best);
    let tie = (context.choose)(&readings).rival.map(|rival| readings[0].tie(&readings[rival]));
    Ok(Some(Layout { tie, ..tried.swap_remove(origin).1.layout }))
}

/// The names that give this layout, for the sources that are on most rows.
pub fn columns(sources: &[Source], layout: &Layout) -> String {
    let name = |at: usize| layout.slot[at].map_or("_", |slot| slots::NAMES[slot]);
    common(sources).into_iter().map(name).collect::<Vec<_>>().join(",")
}

/// The sources with a naming's meanings.
fn named(sources: &[Source], naming: &Naming) -> Vec<Source> {
    let mut named = sources.to_vec();
    for &(at, name) in &naming.names {
        let source = &sources[at];
        named[at].meaning = names::meaning(name);
        if source.name.is_empty() {
            named[at].name = name.into();
        }
        // Another line that starts with such a vector, under other words, is another body's.
        let is_like = |other: &Source| {
            other.is_free
                && other.is_labelled
                && other.is_in_vector()
                && (other.starts_line, other.part, other.width) == (true, source.part, source.width)
        };
        if named[at].role() == Some(Role::Position) && source.is_in_vector() {
            for other in (0..sources.len())
                .filter(|&it| it == at || is_like(&sources[it]) && !naming.has(it))
            {
                let mut words = names::words(&sources[other].name);
                words.truncate(if sources[other].is_labelled { words.len() - 1 } else { 0 });
                let owner = words.join(" ");
                named[other].meaning = names::meaning(name).map(|it| Meaning { owner, ..it });
            }
        }
    }
    named
}

/// The surveyed numbers as rows. A damaged line may put them out of step, which only blunts the choice.
fn sample(sources: &[Source], layout: Layout) -> Sheet {
    let used = || sources.iter().zip(&layout.slot).filter_map(|(it, slot)| Some((it, (*slot)?)));
    let rows = used().map(|(source, _)| source.numbers.len()).fold(SAMPLE_ROWS, usize::min);
    let record = |index: usize| {
        let mut record = Record { index, ..Record::default() };
        used().for_each(|(source, slot)| record.slots[slot] = source.numbers[index]);
        record
    };
    let is_timed = |it: &Record| it.slots[..slots::POSITION].iter().all(|it| it.value.is_finite());
    let records = (0..rows).map(record).filter(is_timed).collect();
    let wall_clock = used().any(|(source, slot)| source.is_stamp && slot == slots::TIME);
    Sheet { kind: String::new(), layout, records, wall_clock, warnings: Vec::new() }
}
