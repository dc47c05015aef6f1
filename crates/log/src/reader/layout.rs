//! Chooses, from all the columns of a log, those that hold the clock and the body's motion.

use truearc_message::error::{Error, Result};
use truearc_message::names::{quoted, quoted_list};
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::options::LogOptions;
use super::pace;
use super::reading::Context;
use super::series::{counts, is_whole, usual_step};
use super::slots::{FRAME, POSITION, SLOTS, SPIN, STEP_LENGTH, TIME, VELOCITY};
use super::source::{Source, common};
use super::time_unit::TimeUnit;
use crate::names::{self, Component, Meaning, Role};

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
    /// Names another layout that is as likely.
    pub tie: Option<Error>,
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
    /// The first slot of the position, or of the velocity in a log of that alone.
    pub fn motion(&self) -> usize {
        if self.names[POSITION..VELOCITY].iter().any(Option::is_some) { POSITION } else { VELOCITY }
    }

    pub fn choose(sources: &[Source], context: &Context) -> Result<Self> {
        let (options, vertical) = (context.options, context.vertical());
        let mut layout = Self { slot: vec![None; sources.len()], ..Self::default() };
        let of = |role: Role, least: usize| -> Vec<Candidate> {
            let common = sources.iter().enumerate().filter(|(_, it)| it.count * 2 > least);
            let known = common.filter_map(|(at, it)| Some((at, it.meaning.clone()?)));
            known.filter(|(_, meaning)| meaning.role == role).collect()
        };
        let most = |role| of(role, 0).iter().map(|it| sources[it.0].count).max().unwrap_or(0);
        let position = match &options.position_columns[..] {
            [] => layout.one_body(of(Role::Position, most(Role::Position)), sources, options)?,
            wanted => requested(wanted, Role::Position, sources)?,
        };
        layout.assign_vector(POSITION, &position, sources, vertical)?;

        let rows = position.first().map_or(most(Role::Velocity), |it| sources[it.0].count);
        let owner = position.first().map_or("", |it| &it.1.owner);
        let axes: Vec<usize> = (0..3).filter(|it| layout.names[POSITION + it].is_some()).collect();
        // Beside a vector, a lone number is the speed.
        let is_usable = |(at, meaning): &Candidate| {
            let is_speed = axes.len() > 1
                || meaning.doubt >= names::WEAK
                || names::words(&sources[*at].name).contains(&"speed".into());
            layout.slot[*at].is_none() && (meaning.component != Component::Whole || !is_speed)
        };
        let usable = of(Role::Velocity, rows).into_iter().filter(is_usable).collect();
        let mut velocity = match &options.velocity_columns[..] {
            [] => velocity_of(owner, layout.body_chosen, usable),
            [name] if name.eq_ignore_ascii_case("none") => Vec::new(),
            wanted => requested(wanted, Role::Velocity, sources)?,
        };
        if let ([(_, only)], &[axis]) = (&mut velocity[..], &axes[..])
            && only.component == Component::Whole
        {
            only.component = Component::Axis(axis);
        }
        layout.assign_vector(VELOCITY, &velocity, sources, vertical)?;
        let motion = if position.is_empty() { &velocity } else { &position };
        let (_, main) = motion.first().ok_or_else(|| missing("a position", sources))?;
        let is_alone =
            motion.len() == 1 || motion.iter().all(|it| it.1.component == main.component);
        let is_unnamed = sources[motion[0].0].is_free && layout.names[POSITION + 1].is_none();
        layout.axis_unknown = is_alone && (main.component == Component::Whole || is_unnamed);

        let on_every_row =
            of(Role::Spin, rows).into_iter().filter(|it| sources[it.0].count >= rows);
        let mut spin = velocity_of(owner, layout.body_chosen, on_every_row.collect());
        // In a plane, a lone number is the spin about z. In space it is only the spin's size.
        let is_flat = context.target.axes.unwrap_or(axes.len()) < 3;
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
            let is_rare = |at: usize| sources[at].count * 2 <= rows;
            let is_apart = |it: &Meaning| layout.body_chosen && it.owner != owner;
            let best = free.min_by_key(|(at, it)| (is_rare(*at), is_apart(it), it.doubt));
            best.map_or(Ok(()), |(at, _)| layout.assign(slot, at, sources, role))?;
        }
        let is_told = options.time_unit.is_some() || !options.columns.is_empty();
        if options.time_column.is_none() && !is_told {
            layout.prefer_time(sources, rows, context)?;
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
    fn prefer_time(&mut self, sources: &[Source], rows: usize, context: &Context) -> Result<()> {
        let holder = |slot| self.slot.iter().position(|it| *it == Some(slot));
        let (time, has_steps) = (holder(TIME), holder(STEP_LENGTH).is_some());
        let count = time.or(holder(FRAME));
        let is_count = |it: &[f64]| is_whole(it) && pace::is_steady(it) || counts(it);
        if count.is_some_and(|at| !is_count(&sources[at].values)) || self.units[TIME].is_some() {
            return Ok(());
        }
        let frames_a_row = count.map_or(1.0, |at| usual_step(&sources[at].values));
        // What is called a time gives way only to another, or to a number with no label.
        let is_called_time = time.is_some_and(|at| sources[at].stated_role() == Some(Role::Time));
        // A rate that was given is that of the frames, and says nothing against a time.
        let context = &Context { options: &LogOptions::default(), ..*context };
        let rank = |at: usize| {
            let source = &sources[at];
            // One value a row, but for a few lines that are damaged or about something else.
            let is_free = self.slot[at].is_none() && source.count.abs_diff(rows) * 10 <= rows;
            let is_apart = source.role().is_none_or(Role::is_clock) && !source.is_in_vector();
            (is_free && is_apart && pace::is_steady(&source.values)).then_some(())?;
            let bits = pace::as_time(&source.values, frames_a_row, context)?;
            let most = match source.stated_role() {
                Some(Role::Time) => return Some((false, bits.min(pace::FAIR_PACE), at)),
                _ if is_called_time && source.is_labelled => return None,
                None if count.is_none() && source.is_free => return None,
                None if !names::is_no_time(&source.name) => pace::FAIR_PACE,
                // `ticks` may be milliseconds, but a second count rises by whole steps.
                Some(Role::Frame) if usual_step(&source.values).fract() > 0.0 => pace::FAIR_PACE,
                _ => return None,
            };
            (bits <= most).then_some((true, bits, at))
        };
        let found = (0..sources.len()).filter_map(rank).filter(|_| !has_steps);
        let found = found.min_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|it| it.2);

        if let Some(at) = time.filter(|_| found.is_some() || has_steps && frames_a_row == 1.0) {
            (self.slot[at], self.names[TIME]) = (None, None);
            if self.names[FRAME].is_none() {
                self.assign(FRAME, at, sources, Role::Frame)?;
            }
        }
        let Some(at) = found else { return Ok(()) };
        if sources[at].is_labelled && sources[at].stated_role() != Some(Role::Time) {
            let name = quoted(&sources[at].name);
            let text = format!(
                "{name} rises as a clock does, and is taken for the time; if it is not, pass"
            );
            let other = count.map_or("none", |count| &sources[count].name);
            self.warning = Some(Note::new(text).suggest(Setting::TimeColumn, other));
        }
        self.assign(TIME, at, sources, Role::Time)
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
        let has_vector = parts.iter().any(|(at, _)| sources[*at].width > 1);
        for (at, meaning) in parts.iter().filter(|it| (sources[it.0].width > 1) == has_vector) {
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
        let is_fit =
            |at: usize| is_first(at) && !all[at].name.is_empty() && !all[at].name.contains(',');
        let name = |at: usize| if is_fit(at) { &*all[at].name } else { "_" };
        let names: Vec<&str> = common(all).into_iter().take(100).map(name).collect();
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
