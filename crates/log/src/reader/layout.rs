//! Chooses, from all the columns of a log, those that hold the clock and the body's motion.

use truearc_message::error::{Error, Result};
use truearc_message::names::{quoted, quoted_list};
use truearc_message::note::Note;
use truearc_message::setting::Setting;
use truearc_model::vector::AXIS_NAMES;

use super::counter::{self, Likeness};
use super::names::{self, Component, Meaning, Role};
use super::options::{Hints, LogOptions};
use super::slots::{FRAME, POSITION, SLOTS, SPIN, STEP_LENGTH, TIME, VELOCITY};
use super::time_unit::TimeUnit;

/// A column of single numbers.
pub struct Source {
    name: String,
    meaning: Option<Meaning>,
    /// It was printed as a part of a vector.
    in_vector: bool,
    /// How often it occurs. A label that is seldom printed belongs to some other message.
    count: usize,
    /// Its first values, if it could be a clock.
    values: Vec<f64>,
    /// The log gave it its name.
    is_labelled: bool,
}

impl Source {
    /// One for each of the numbers under a label.
    pub fn all(label: &str, meanings: &[Option<Meaning>], count: usize) -> Vec<Self> {
        let in_vector = meanings.len() > 1;
        let source = |(part, meaning): (usize, &Option<Meaning>)| {
            let axis = AXIS_NAMES.get(part).map_or(part.to_string(), |it| it.to_string());
            let name = if in_vector { format!("{label} {axis}") } else { label.to_owned() };
            let meaning = meaning.clone().filter(|_| count > 0);
            Self { name, meaning, in_vector, count, values: Vec::new(), is_labelled: true }
        };
        meanings.iter().enumerate().map(source).collect()
    }

    pub fn with_values(self, values: Vec<f64>, is_labelled: bool) -> Self {
        Self { values, is_labelled, ..self }
    }

    /// What its label says that it is, if it has one.
    fn stated_role(&self) -> Option<Role> {
        Some(names::meaning(&self.name).filter(|_| self.is_labelled)?.role)
    }

    /// How surely it is the time of rows that are so many frames apart, if its label allows that.
    fn as_time(&self, frames_a_row: f64) -> Option<Likeness> {
        let likeness = counter::as_time(&self.values, frames_a_row)?;
        let least = match self.stated_role() {
            Some(Role::Time) => Likeness::Faint,
            None if !self.is_labelled && self.meaning.is_none() => Likeness::Faint,
            None if !names::is_no_time(&self.name) => Likeness::Fair,
            // `ticks` may be milliseconds, but a second count rises by the same amount every time.
            Some(Role::Frame) if !is_even_count(&self.values) => Likeness::Strong,
            _ => return None,
        };
        let is_other = self.meaning.as_ref().is_some_and(|it| !it.role.is_clock());
        (likeness >= least && !is_other).then_some(likeness)
    }

    /// Whether it has no label, and holds the length of each frame.
    fn is_bare_step(&self) -> bool {
        !self.is_labelled && self.meaning.is_none() && counter::are_steps(&self.values)
    }
}

fn is_even_count(values: &[f64]) -> bool {
    values.windows(2).all(|it| it[1].fract() == 0.0 && it[1] - it[0] == values[1] - values[0])
}

/// The sources in use.
#[derive(Default)]
pub struct Layout {
    /// For each source, the record's slot that it goes to.
    pub slot: Vec<Option<usize>>,
    /// For each slot, the name of its source, and the unit that this states.
    pub names: [Option<String>; SLOTS],
    pub units: [Option<f64>; SLOTS],
    /// The source that names each row's body.
    pub body: Option<usize>,
    /// Whether the body asked for has been met by the choice of sources.
    pub body_chosen: bool,
    /// The position is one number, on no stated axis.
    pub axis_unknown: bool,
    /// Says that a source was taken for the clock against its label, or without one.
    pub warning: Option<Note>,
}

/// A source's index, and what it is taken for.
type Candidate = (usize, Meaning);

/// Whether a setting names this source; a unit or a prefix may be left off.
fn is_named(source: &str, wanted: &str) -> bool {
    let (have, want) = (names::words(source), names::words(wanted));
    let bare = have.iter().rposition(|word| !names::is_unit(word)).map_or(0, |last| last + 1);
    !want.is_empty() && (have == want || have[..bare].ends_with(&want))
}

/// Whether any setting names this source.
pub fn is_requested(source: &str, options: &LogOptions) -> bool {
    let vectors = options.position_columns.iter().chain(&options.velocity_columns);
    let mut wanted = vectors.chain(&options.time_column);
    wanted.any(|wanted| is_named(source, wanted) || is_named(without_axis(source), wanted))
}

fn without_axis(name: &str) -> &str {
    name.strip_suffix(['x', 'y', 'z', 'X', 'Y', 'Z']).unwrap_or(name)
}

impl Layout {
    pub fn choose(sources: &[Source], options: &LogOptions, hints: Option<&Hints>) -> Result<Self> {
        let mut layout = Self { slot: vec![None; sources.len()], ..Self::default() };
        let of = |role: Role, least: usize| -> Vec<Candidate> {
            let common = sources.iter().enumerate().filter(|(_, it)| it.count * 2 > least);
            let known = common.filter_map(|(at, it)| Some((at, it.meaning.clone()?)));
            known.filter(|(_, meaning)| meaning.role == role).collect()
        };
        let vertical = hints.map_or(1, Hints::vertical_axis);
        let most = of(Role::Position, 0).iter().map(|it| sources[it.0].count).max().unwrap_or(0);
        let position = match &options.position_columns[..] {
            [] => layout.one_body(of(Role::Position, most), sources, options)?,
            wanted => requested(wanted, Role::Position, sources)?,
        };
        let (first, main) = position.first().ok_or_else(|| missing("a position", sources))?;
        layout.axis_unknown = main.component == Component::Whole && position.len() == 1;
        layout.assign_vector(POSITION, &position, sources, vertical)?;

        let rows = sources[*first].count;
        let axes: Vec<usize> = (0..3).filter(|it| layout.names[POSITION + it].is_some()).collect();
        // Beside a vector, a lone number is the speed.
        let is_usable = |(at, meaning): &Candidate| {
            let is_speed =
                axes.len() > 1 || names::words(&sources[*at].name).contains(&"speed".into());
            layout.slot[*at].is_none() && (meaning.component != Component::Whole || !is_speed)
        };
        let usable = of(Role::Velocity, rows).into_iter().filter(is_usable).collect();
        let mut velocity = match &options.velocity_columns[..] {
            [] => velocity_of(&main.owner, layout.body_chosen, usable),
            [name] if name.eq_ignore_ascii_case("none") => Vec::new(),
            wanted => requested(wanted, Role::Velocity, sources)?,
        };
        if let ([(_, only)], &[axis]) = (&mut velocity[..], &axes[..])
            && only.component == Component::Whole
        {
            only.component = Component::Axis(axis);
        }
        layout.assign_vector(VELOCITY, &velocity, sources, vertical)?;

        let on_every_row =
            of(Role::Spin, rows).into_iter().filter(|it| sources[it.0].count >= rows);
        let mut spin = velocity_of(&main.owner, layout.body_chosen, on_every_row.collect());
        // In a plane, a lone number is the spin about z. In space it is only the spin's size.
        let is_flat = hints.map_or(axes.len(), |hints| hints.axes) < 3;
        if let [(_, only @ Meaning { component: Component::Whole, .. })] = &mut spin[..]
            && is_flat
        {
            only.component = Component::Axis(2);
        }
        for (at, meaning) in spin {
            if let Component::Axis(axis) = meaning.component
                && layout.slot[at].is_none()
                && layout.names[SPIN + axis].is_none()
            {
                layout.assign(SPIN + axis, at, sources, Role::Spin)?;
            }
        }

        let clocks = [(Role::Time, TIME), (Role::Frame, FRAME), (Role::StepLength, STEP_LENGTH)];
        for (role, slot) in clocks.into_iter().filter(|_| options.time_column.is_none()) {
            // With several bodies a clock may be printed once for all of them.
            let often = of(role, (rows / 4).max(4).min(rows)).into_iter();
            let free = often.filter(|(at, _)| layout.slot[*at].is_none());
            let best = free.min_by_key(|(at, it)| (sources[*at].count * 2 <= rows, it.doubt));
            best.map_or(Ok(()), |(at, _)| layout.assign(slot, at, sources, role))?;
        }
        let is_told = options.time_unit.is_some() || !options.columns.is_empty();
        if options.time_column.is_none() && !is_told {
            layout.prefer_time(sources, rows)?;
        }
        if let Some(name) =
            options.time_column.as_ref().filter(|it| !it.eq_ignore_ascii_case("none"))
        {
            let at = find(name, sources).ok_or_else(|| missing(&quoted(name), sources))?;
            let role = sources[at].meaning.as_ref().map(|it| it.role);
            let named = clocks.into_iter().find(|it| Some(it.0) == role).map_or(TIME, |it| it.1);
            let slot = options.time_unit.map_or(named, TimeUnit::slot);
            layout.assign(slot, at, sources, Role::Time)?;
        }
        layout.body = of(Role::Body, rows).iter().min_by_key(|it| it.1.doubt).map(|it| it.0);
        Ok(layout)
    }

    /// If the only clock so far counts frames, or there is none, looks among the other sources for a
    /// time. Frames would be taken to run at the scenario's rate, whatever the game's was.
    fn prefer_time(&mut self, sources: &[Source], rows: usize) -> Result<()> {
        let holder = |slot| self.slot.iter().position(|it| *it == Some(slot));
        let (time, has_steps) = (holder(TIME), holder(STEP_LENGTH).is_some());
        let count = time.or(holder(FRAME));
        let frames_a_row = count.map_or(Some(1.0), |at| counter::frames_a_row(&sources[at].values));
        let Some(frames_a_row) = frames_a_row.filter(|_| self.units[TIME].is_none()) else {
            return Ok(());
        };
        // One value a row, but for a few lines that are damaged or about something else.
        let is_free =
            |&at: &usize| self.slot[at].is_none() && sources[at].count.abs_diff(rows) * 10 <= rows;
        let free = || (0..sources.len()).filter(is_free);
        // What is called a time gives way only to another, or to a number with no label.
        let is_called_time = time.is_some_and(|at| sources[at].stated_role() == Some(Role::Time));
        let likeness =
            |at: usize| {
                let is_stated = sources[at].stated_role() == Some(Role::Time);
                let likeness = sources[at].as_time(frames_a_row)?;
                let is_backed = is_stated || count.is_some() || likeness >= Likeness::Fair;
                (is_backed && (is_stated || !is_called_time || !sources[at].is_labelled))
                    .then_some((is_stated, likeness, std::cmp::Reverse(at)))
            };
        let found = free().filter_map(likeness).max().map(|it| (it.2.0, TIME));
        let step = || free().find(|&at| sources[at].is_bare_step() && count.is_some());
        let found = found.or_else(|| Some((step()?, STEP_LENGTH))).filter(|_| !has_steps);

        if let Some(at) = time.filter(|_| found.is_some() || has_steps && frames_a_row == 1.0) {
            (self.slot[at], self.names[TIME]) = (None, None);
            if self.names[FRAME].is_none() {
                self.assign(FRAME, at, sources, Role::Frame)?;
            }
        }
        let Some((at, slot)) = found else { return Ok(()) };
        if sources[at].is_labelled && sources[at].stated_role() != Some(Role::Time) {
            let name = quoted(&sources[at].name);
            let text = format!(
                "{name} rises as a clock does, and is taken for the time; if it is not, pass"
            );
            let other = count.map_or("none", |count| &sources[count].name);
            self.warning = Some(Note::new(text).suggest(Setting::TimeColumn, other));
        }
        self.assign(slot, at, sources, Role::Time)
    }

    /// The position's sources, if they belong to a single body.
    fn one_body(
        &mut self,
        mut found: Vec<Candidate>,
        sources: &[Source],
        options: &LogOptions,
    ) -> Result<Vec<Candidate>> {
        let is_wanted =
            |it: &Candidate| options.body.iter().any(|body| is_named(&it.1.owner, body));
        self.body_chosen = found.iter().any(is_wanted);
        found.retain(|it| !self.body_chosen || is_wanted(it));
        let rank = |it: &Candidate| (it.1.doubt, !it.1.owner.is_empty());
        let Some(best) = found.iter().min_by_key(|it| rank(it)).cloned() else { return Ok(found) };
        // `x2` beside `x` is as likely to be the body as `x` is.
        let is_rival =
            |it: &&Candidate| rank(it) == rank(&best) || it.1.owner.parse::<u32>().is_ok();
        if let Some((_, other)) =
            found.iter().filter(is_rival).find(|it| it.1.owner != best.1.owner)
        {
            let names = quoted_list(found.iter().filter(is_rival).map(|it| &*sources[it.0].name));
            let text =
                format!("the log holds two bodies or more, under {names}; choose one, as with");
            return Err(Error::invalid(text).suggest(Setting::Body, other.owner.replace(' ', "_")));
        }
        found.retain(|it| it.1.owner == best.1.owner);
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
        let has_vector = parts.iter().any(|(at, _)| sources[*at].in_vector);
        for (at, meaning) in parts.iter().filter(|it| sources[it.0].in_vector == has_vector) {
            let axis = match meaning.component {
                Component::Whole if parts.iter().all(|it| it.1.component == Component::Whole) => 0,
                Component::Vertical if !has(Component::Axis(vertical)) => vertical,
                Component::Whole | Component::Vertical => continue,
                Component::Axis(axis) => axis,
                Component::Index(index) => index - usize::from(!has(Component::Index(0))),
            };
            let fourth = || format!("{} would be a fourth axis", quoted(&sources[*at].name));
            (axis < 3).then_some(()).ok_or_else(|| Error::invalid(fourth()))?;
            self.assign(base + axis, *at, sources, meaning.role)?;
        }
        Ok(())
    }

    fn assign(&mut self, slot: usize, at: usize, all: &[Source], role: Role) -> Result<()> {
        (self.units[slot], self.slot[at]) = (names::unit(&all[at].name, role), Some(slot));
        let Some(other) = self.names[slot].replace(all[at].name.clone()) else { return Ok(()) };
        let both = quoted_list([&*other, &all[at].name].into_iter());
        let text = format!("{both} look alike, as with two bodies; name the columns with");
        // Each meaning is kept where it first comes.
        let is_first = |at: usize| all[..at].iter().all(|it| it.meaning != all[at].meaning);
        let name = |at: usize| if is_first(at) { &*all[at].name } else { "_" };
        let names: Vec<&str> = (0..all.len().min(100)).map(name).collect();
        Err(Error::invalid(text).suggest(Setting::Columns, names.join(",")))
    }
}

/// The velocity, or the spin, that goes with `owner`'s position. None is better than another body's.
fn velocity_of(owner: &str, among_several: bool, mut found: Vec<Candidate>) -> Vec<Candidate> {
    let is_own = found.iter().any(|it| it.1.owner == owner);
    if is_own || among_several {
        found.retain(|it| it.1.owner == owner);
    } else if found.iter().any(|it| it.1.owner != found[0].1.owner) {
        found.retain(|it| it.1.owner.is_empty());
    }
    found
}

fn find(wanted: &str, sources: &[Source]) -> Option<usize> {
    let exact = sources.iter().position(|source| source.name.eq_ignore_ascii_case(wanted.trim()));
    exact.or_else(|| sources.iter().position(|source| is_named(&source.name, wanted)))
}

/// The sources that a setting lists: one for each axis, or the stem of `a.x`, `a.y`.
fn requested(wanted: &[String], role: Role, sources: &[Source]) -> Result<Vec<Candidate>> {
    let candidate = |at: usize, component| {
        (at, Meaning { role, component, owner: wanted[0].clone(), doubt: 0 })
    };
    let stated_axis = |at: usize| {
        let axis = names::words(&sources[at].name).iter().find_map(|word| names::axis(word));
        axis.map(Component::Axis).or(names::meaning(&sources[at].name).map(|it| it.component))
    };
    let mut found = Vec::new();
    for (order, name) in wanted.iter().enumerate() {
        let is_part = |&at: &usize| is_named(without_axis(&sources[at].name), name);
        let parts = (0..sources.len()).filter(is_part);
        match find(name, sources) {
            Some(at) if wanted.len() > 1 => found.push(candidate(at, Component::Axis(order))),
            Some(at) => found.push(candidate(at, stated_axis(at).unwrap_or(Component::Whole))),
            None => found.extend(parts.filter_map(|at| Some(candidate(at, stated_axis(at)?)))),
        }
        (found.len() > order).then_some(()).ok_or_else(|| missing(&quoted(name), sources))?;
    }
    Ok(found)
}

fn missing(what: &str, sources: &[Source]) -> Error {
    let names = sources.iter().filter(|source| source.count > 0).map(|source| &*source.name);
    Error::invalid(format!("{what} is not among {}", quoted_list(names)))
}
