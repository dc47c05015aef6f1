//! From a text to a log.

use truearc_message::error::{Error, Result};
use truearc_message::names::quoted_list;
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::find::find_records;
use super::offer::{Offer, Plan};
use super::options::LogOptions;
use super::reading::{Choice, Context, Reading, Start, Target};
use super::record::{Sheet, two_bodies};
use super::{slots, space, text, time};
use crate::log::Log;
use crate::row::Row;

/// What a log can be read for: a scenario, or `()` for nothing. The crate that scores readings
/// implements it, and `By` is a type of that crate's, without which it could not.
pub trait Reads<By> {
    /// As [`Log::read_for`].
    fn read(&self, text: &str, options: &LogOptions) -> Result<Log>;
}

impl Log {
    /// Reads a log by itself. `By` is inferred.
    ///
    /// # Errors
    ///
    /// If the text holds no motion, is damaged or ambiguous, or is past a limit.
    pub fn read<By>(text: &str, options: &LogOptions) -> Result<Self>
    where
        (): Reads<By>,
    {
        ().read(text, options)
    }

    /// Reads a log of a `Scenario`, which settles its frame rate, axes, units and start.
    ///
    /// # Errors
    ///
    /// As for [`Log::read`].
    pub fn read_for<By>(
        scenario: &impl Reads<By>,
        text: &str,
        options: &LogOptions,
    ) -> Result<Self> {
        scenario.read(text, options)
    }
}

/// Reads a text as `choose` decides, wherever it has more than one reading.
pub fn read(
    text: &str,
    options: &LogOptions,
    target: Target,
    choose: &dyn Fn(&[Reading]) -> Choice,
) -> Result<(Log, Start)> {
    options.validate()?;
    let context = &Context { options, target, choose };
    let mut sheet = find_records(&text::tidy(text, options)?, context)?;
    sheet.layout.tie.take().map_or(Ok(()), Err)?;
    if options.skip_idle {
        sheet.skip_idle();
    }
    let offer = Offer::of(&sheet, context)?;
    let plans = offer.plans();
    let readings = if plans.len() > 1 { offer.readings() } else { Vec::new() };
    let choice = if plans.len() > 1 { choose(&readings) } else { Choice { best: 0, rival: None } };
    let plan = &plans[choice.best];
    time::check_order(&sheet, plan.clock)?;
    if let Some(rival) = choice.rival {
        return Err(readings[choice.best].tie(&readings[rival]));
    }
    plan.axes.objection.clone().or(plan.clock.objection.clone()).map_or(Ok(()), Err)?;

    let mut log = Log {
        hz: options.hz,
        is_strict: options.strict,
        is_excerpt: options.lines.is_some(),
        warnings: sheet.warnings.clone(),
        ..offer.log(plan, usize::MAX)
    };
    let velocity_factor = space::velocity_factor(&sheet, &log);
    velocity_factor.into_iter().for_each(|factor| log.rescale_velocity(factor));
    if let [only] = log.rows[..] {
        // A scenario file, or a line about a spawn point, has a position and no time.
        let text = "this is the only row, and has no time on the scenario's clock";
        plan.clock.origin.ok_or_else(|| Error::invalid(text).at(only.line))?;
        log.warn(Note::new(format!("line {} is the only row", only.line)));
    }
    let alternates = sheet.alternates();
    log.drop_repeats(context, alternates)?;
    // An unstable loop goes to and fro as well, so this is no reason to refuse.
    if alternates {
        let text = "the rows alternate between two paths, as with two bodies or an unstable loop";
        log.warn(Note::new(text));
    }
    log.summary = summary(&log, &sheet, plan, velocity_factor);
    Ok((log, plan.start.1))
}

fn summary(log: &Log, sheet: &Sheet, plan: &Plan, velocity_factor: Option<f64>) -> String {
    let [position, velocity, spin] = [slots::POSITION, slots::VELOCITY, slots::SPIN]
        .map(|at| quoted_list(sheet.layout.names[at..at + 3].iter().flatten().map(|it| &**it)));
    let (start, rows) = (plan.start.0, if log.rows.len() == 1 { "row" } else { "rows" });
    let position = format!("position {position} ({})", log.position.precision.describe());
    let velocity = format!("velocity {velocity}");
    let facts = [
        Some(format!("{} {rows} from {}", log.rows.len(), sheet.kind)),
        Some(plan.clock.description.clone()),
        velocity_factor.map(|factor| format!("velocity times {}", factor as f32)),
        (start != plan.clock.origin.unwrap_or(0.0))
            .then(|| format!("first row taken as t = {}", start as f32)),
        Some(if log.position.is_empty() { "no position".into() } else { position }),
        Some(if log.velocity.is_empty() { "no velocity".into() } else { velocity }),
        (!log.spin.is_empty()).then(|| format!("spin {spin}")),
        plan.axes.changes.clone(),
        (plan.scale != 1.0).then(|| format!("lengths times {}", plan.scale)),
    ];
    facts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

impl Log {
    /// A row printed twice is harmless, and so are a solver's rows before and after an event, which
    /// share a position. Two positions at one time are two bodies, or a clock with too few digits.
    fn drop_repeats(&mut self, context: &Context, alternates: bool) -> Result<()> {
        let sizes = self.rows.iter().map(|row| self.position.distance(row.position, [0.0; 3]));
        let slack = 1e-9 * sizes.filter(|size| size.is_finite()).fold(0.0, f64::max);
        let mut same_time = self.rows.windows(2).filter(|pair| pair[1].time <= pair[0].time);
        // A solver's short step after an event may vanish in the printed time.
        let is_rare = same_time.clone().count() * 20 < self.rows.len() && !alternates;
        let moved = |pair: &[Row]| self.position.distance(pair[0].position, pair[1].position);
        let moved = |at: usize| self.rows.get(at..at + 2).map_or(0.0, moved);
        let is_apart = |(at, pair): &(usize, &[Row])| {
            let usual = (at.saturating_sub(4)..at + 5).filter(|other| other != at).map(moved);
            let step = usual.fold(0.0, f64::max) * f64::from(is_rare);
            pair[1].time <= pair[0].time && moved(*at) > slack + 2.0 * step
        };
        if let Some((_, [a, b])) = self.rows.windows(2).enumerate().find(is_apart) {
            let text = format!("lines {} and {} have one time and two positions", a.line, b.line);
            if alternates {
                return Err(two_bodies(&text));
            }
            let text = text + "; label them if they are two bodies, or for one row a step pass";
            let error = Error::invalid(text).suggest(Setting::TimeColumn, "none");
            return Err(error.suggest(
                Setting::Hz,
                time::rate_to_suggest(
                    self.rows.len() as f64,
                    self.end() - self.rows[0].time,
                    context,
                ),
            ));
        }
        if let Some([first, _]) = same_time.next() {
            let (count, line) = (same_time.count() + 1, first.line);
            let text = format!(
                "{count} repeated time(s), the first at line {line}: the later row is used"
            );
            self.warnings.push(Note::new(text));
            self.rows.reverse();
            self.rows.dedup_by(|earlier, later| later.time <= earlier.time);
            self.rows.reverse();
        }
        Ok(())
    }
}
