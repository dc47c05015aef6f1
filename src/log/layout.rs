//! Chooses, from all the names in a log, those that hold the clock and the body's motion.

use super::names::{self, Component, Meaning, Role};
use super::note::{LogError, Result, Setting, quoted, quoted_list};
use super::options::{Hints, LogOptions, TimeUnit};
use super::record::{self, SLOTS};
use crate::vector::AXIS_NAMES;

/// A column of single numbers.
pub struct Source {
    pub name: String,
    pub meaning: Option<Meaning>,
    /// It was printed as a part of a vector.
    in_vector: bool,
    /// How often it occurs. A label that is seldom printed belongs to some other message.
    count: usize,
}

impl Source {
    /// `part` is its place in a vector that has the label.
    pub fn new(label: &str, part: Option<usize>, meaning: Option<Meaning>, count: usize) -> Self {
        let axis =
            part.map(|part| AXIS_NAMES.get(part).map_or(part.to_string(), |it| it.to_string()));
        let name = axis.map_or(label.to_owned(), |axis| format!("{label} {axis}"));
        Self { name, meaning, in_vector: part.is_some(), count }
    }
}

/// The sources in use.
#[derive(Default)]
pub struct Layout {
    /// For each source, the record's slot that its first number goes to.
    pub slot: Vec<Option<usize>>,
    /// For each slot, the name of its source.
    pub names: [Option<String>; SLOTS],
    /// For each slot, the unit that its name states.
    pub units: [Option<f64>; SLOTS],
    /// The source that names each row's body.
    pub body: Option<usize>,
    /// Whether the body asked for has been met by the choice of sources.
    pub body_chosen: bool,
    /// The position is one number, on no stated axis.
    pub axis_unknown: bool,
}

type Candidate = (usize, Meaning);

/// Whether a setting names this source; a unit or a prefix may be left off.
pub fn is_named(source: &str, wanted: &str) -> bool {
    let (have, want) = (names::words(source), names::words(wanted));
    let bare =
        &have[..have.iter().rposition(|word| !names::is_unit(word)).map_or(0, |last| last + 1)];
    !want.is_empty() && (have == want || bare.ends_with(&want))
}

/// Whether any setting names this source.
pub fn is_requested(source: &str, options: &LogOptions) -> bool {
    let mut wanted = options
        .position_columns
        .iter()
        .chain(&options.velocity_columns)
        .chain(&options.time_column);
    wanted.any(|wanted| is_named(source, wanted) || is_named(without_axis(source), wanted))
}

fn without_axis(name: &str) -> &str {
    name.strip_suffix(['x', 'y', 'z', 'X', 'Y', 'Z']).unwrap_or(name)
}

fn is_none(name: &str) -> bool {
    name.eq_ignore_ascii_case("none")
}

impl Layout {
    pub fn choose(sources: &[Source], options: &LogOptions, hints: Option<&Hints>) -> Result<Self> {
        let mut layout = Self { slot: vec![None; sources.len()], ..Self::default() };
        let known: Vec<Candidate> = sources
            .iter()
            .enumerate()
            .filter(|(_, source)| source.count > 0)
            .filter_map(|(index, source)| Some((index, source.meaning.clone()?)))
            .collect();
        let of = |quantity| known.iter().filter(move |(_, meaning)| meaning.quantity == quantity);
        let vertical = hints.map_or(1, Hints::vertical_axis);

        let position = match &options.position_columns[..] {
            [] => layout.one_body(common(of(Role::Position), sources), sources, options)?,
            wanted => requested(wanted, Role::Position, sources)?,
        };
        let Some((first, Meaning { owner, component, .. })) = position.first().cloned() else {
            return Err(LogError::new(format!("there is no position among {}", listed(sources))));
        };
        layout.axis_unknown = component == Component::Whole && position.len() == 1;
        layout.assign_vector(record::POSITION, &position, sources, vertical)?;

        let rows = sources[first].count;
        let regular = |quantity| of(quantity).filter(|(index, _)| sources[*index].count * 2 > rows);
        let position_axes =
            layout.names[record::POSITION..record::VELOCITY].iter().flatten().count();
        let velocity = match &options.velocity_columns[..] {
            [] => {
                // Beside a vector, a lone number is the speed.
                let usable = regular(Role::Velocity).filter(|(index, meaning)| {
                    layout.slot[*index].is_none()
                        && (meaning.component != Component::Whole
                            || position_axes == 1
                                && !names::words(&sources[*index].name).contains(&"speed".into()))
                });
                velocity_of(&owner, layout.body_chosen, usable.cloned().collect())
            }
            [name] if is_none(name) => Vec::new(),
            wanted => requested(wanted, Role::Velocity, sources)?,
        };
        match &velocity[..] {
            [(index, meaning)] if meaning.component == Component::Whole && position_axes == 1 => {
                let axis =
                    layout.names[record::POSITION..].iter().position(Option::is_some).unwrap_or(0);
                layout.assign(record::VELOCITY + axis, *index, sources, meaning.unit)?;
            }
            _ => layout.assign_vector(record::VELOCITY, &velocity, sources, vertical)?,
        }

        match &options.time_column {
            Some(name) if is_none(name) => {}
            Some(name) => {
                let index = find(name, sources).ok_or_else(|| missing(name, sources))?;
                let slot = match (
                    options.time_unit,
                    sources[index].meaning.as_ref().map(|meaning| meaning.quantity),
                ) {
                    (Some(TimeUnit::Frames), _) | (None, Some(Role::Frame)) => record::FRAME,
                    (Some(TimeUnit::Dt | TimeUnit::DtMs), _) | (None, Some(Role::StepLength)) => {
                        record::STEP_LENGTH
                    }
                    _ => record::TIME,
                };
                layout.assign(
                    slot,
                    index,
                    sources,
                    names::unit(&sources[index].name, Role::Time),
                )?;
            }
            None => {
                let clocks = [
                    (Role::Time, record::TIME),
                    (Role::Frame, record::FRAME),
                    (Role::StepLength, record::STEP_LENGTH),
                ];
                for (quantity, slot) in clocks {
                    // With several bodies a clock may be printed once for all of them.
                    let free = of(quantity).filter(|(index, _)| {
                        let source = &sources[*index];
                        layout.slot[*index].is_none()
                            && (source.count * 2 > rows
                                || source.count > 2 && source.count * 8 > rows)
                    });
                    if let Some((index, meaning)) = free.min_by_key(|(index, meaning)| {
                        (sources[*index].count * 2 <= rows, meaning.doubt)
                    }) {
                        layout.assign(slot, *index, sources, meaning.unit)?;
                    }
                }
            }
        }
        layout.body =
            regular(Role::Body).min_by_key(|(_, meaning)| meaning.doubt).map(|(index, _)| *index);
        Ok(layout)
    }

    /// The position's sources, if they belong to a single body.
    fn one_body(
        &mut self,
        mut found: Vec<Candidate>,
        sources: &[Source],
        options: &LogOptions,
    ) -> Result<Vec<Candidate>> {
        if let Some(body) = &options.body {
            let is_owner = |(_, meaning): &Candidate| is_named(&meaning.owner, body);
            self.body_chosen = found.iter().any(is_owner);
            if self.body_chosen {
                found.retain(is_owner);
            }
        }
        let rank = |meaning: &Meaning| (meaning.doubt, !meaning.owner.is_empty());
        let Some((_, best)) = found.iter().min_by_key(|(_, meaning)| rank(meaning)).cloned() else {
            return Ok(found);
        };
        // `x2` beside `x` is as likely to be the body as `x` is.
        let is_rival = |meaning: &Meaning| {
            rank(meaning) == rank(&best) || meaning.owner.parse::<u32>().is_ok()
        };
        let mut owners: Vec<&str> =
            found.iter().filter(|(_, m)| is_rival(m)).map(|(_, m)| &*m.owner).collect();
        owners.sort_unstable();
        owners.dedup();
        if owners.len() > 1 {
            let names =
                found.iter().filter(|(_, m)| is_rival(m)).map(|(index, _)| &*sources[*index].name);
            let text = format!(
                "the log holds two bodies or more, with positions under {}; choose one, as with",
                quoted_list(names)
            );
            let owner = owners[owners.len() - 1].replace(' ', "_");
            return Err(LogError::new(text).suggest(Setting::Body, owner));
        }
        found.retain(|(_, meaning)| meaning.owner == best.owner);
        Ok(found)
    }

    fn assign_vector(
        &mut self,
        base: usize,
        parts: &[Candidate],
        sources: &[Source],
        vertical: usize,
    ) -> Result<()> {
        let has = |wanted| parts.iter().any(|(_, meaning)| meaning.component == wanted);
        let has_vector = parts.iter().any(|(index, _)| sources[*index].in_vector);
        for (index, meaning) in parts {
            let axis = match meaning.component {
                _ if has_vector && !sources[*index].in_vector => continue,
                Component::Whole if parts.iter().any(|(_, m)| m.component != Component::Whole) => {
                    continue;
                }
                Component::Whole => 0,
                Component::Vertical if has(Component::Axis(vertical)) => continue,
                Component::Vertical => vertical,
                Component::Axis(axis) => axis,
                Component::Index(index) => index - usize::from(!has(Component::Index(0))),
            };
            if axis > 2 {
                let name = quoted(&sources[*index].name);
                return Err(LogError::new(format!("{name} would be a fourth axis")));
            }
            self.assign(base + axis, *index, sources, meaning.unit)?;
        }
        Ok(())
    }

    fn assign(
        &mut self,
        slot: usize,
        index: usize,
        sources: &[Source],
        unit: Option<f64>,
    ) -> Result<()> {
        let name = &sources[index].name;
        if let Some(other) = self.names[slot].replace(name.clone()) {
            let text = format!(
                "{} and {} look like the same thing, as with two bodies; give each column a name of its own with",
                quoted(&other),
                quoted(name)
            );
            // Each meaning is kept where it first comes.
            let is_first =
                |at: usize| sources[..at].iter().all(|it| it.meaning != sources[at].meaning);
            let name = |at: usize| if is_first(at) { &*sources[at].name } else { "_" };
            let names: Vec<&str> = (0..sources.len().min(100)).map(name).collect();
            return Err(LogError::new(text).suggest(Setting::Columns, names.join(",")));
        }
        self.units[slot] = unit;
        self.slot[index] = Some(slot);
        Ok(())
    }
}

/// Those that are printed about as often as the commonest.
fn common<'a>(
    found: impl Iterator<Item = &'a Candidate> + Clone,
    sources: &[Source],
) -> Vec<Candidate> {
    let most = found.clone().map(|(index, _)| sources[*index].count).max().unwrap_or(0);
    found.filter(|(index, _)| sources[*index].count * 2 > most).cloned().collect()
}

/// The velocity that goes with `owner`'s position. None is better than another body's.
fn velocity_of(owner: &str, among_several: bool, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let owned_by =
        |found: &[Candidate], name: &str| found.iter().any(|(_, meaning)| meaning.owner == name);
    if owned_by(&found, owner) {
        found.retain(|(_, meaning)| meaning.owner == owner);
    } else if among_several {
        found.clear();
    } else if owned_by(&found, "")
        || found.iter().any(|(_, meaning)| meaning.owner != found[0].1.owner)
    {
        found.retain(|(_, meaning)| meaning.owner.is_empty());
    }
    found
}

fn find(wanted: &str, sources: &[Source]) -> Option<usize> {
    let exact = sources.iter().position(|source| source.name.eq_ignore_ascii_case(wanted.trim()));
    exact.or_else(|| sources.iter().position(|source| is_named(&source.name, wanted)))
}

/// The sources that a setting lists: one for each axis, a whole vector, or the stem of `a.x`, `a.y`.
fn requested(wanted: &[String], quantity: Role, sources: &[Source]) -> Result<Vec<Candidate>> {
    let candidate = |index: usize, component| {
        let unit = names::unit(&sources[index].name, quantity);
        (index, Meaning { quantity, component, unit, owner: wanted[0].clone(), doubt: 0 })
    };
    let stated_axis = |index: usize| {
        let axis = names::words(&sources[index].name)
            .iter()
            .find_map(|word| AXIS_NAMES.iter().position(|axis| axis == word));
        axis.map(Component::Axis)
            .or(names::meaning(&sources[index].name).map(|meaning| meaning.component))
    };
    let mut found = Vec::new();
    for (order, name) in wanted.iter().enumerate() {
        match find(name, sources) {
            Some(index) if wanted.len() == 1 => {
                found.push(candidate(index, stated_axis(index).unwrap_or(Component::Whole)))
            }
            Some(index) => found.push(candidate(index, Component::Axis(order))),
            None => {
                let parts = (0..sources.len())
                    .filter(|&index| is_named(without_axis(&sources[index].name), name));
                found.extend(parts.filter_map(|index| Some(candidate(index, stated_axis(index)?))));
                if found.len() <= order {
                    return Err(missing(name, sources));
                }
            }
        }
    }
    Ok(found)
}

fn missing(name: &str, sources: &[Source]) -> LogError {
    LogError::new(format!("the column {} is not among {}", quoted(name), listed(sources)))
}

fn listed(sources: &[Source]) -> String {
    quoted_list(sources.iter().filter(|source| source.count > 0).map(|source| &*source.name))
}
