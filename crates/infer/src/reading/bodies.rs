//! A log of several bodies, or of one that turns, as a log of each.
//!
//! A table under the headings of a trace, such as `a.x` and `a.qw`, is read by those. In any other
//! log the reader finds each body by its name, and no orientation is read.

use truearc_log::{Log, LogOptions};
use truearc_measure::Observation;
use truearc_message::error::{Error, Result};
use truearc_oracle::Scenario;

use crate::observations::Selection;

/// A header is looked for in so many lines, which leaves room for a banner.
const HEADER_LINES: usize = 64;

/// What a log has of one body.
pub(crate) struct BodyLog {
    pub(crate) log: Log,
    /// An angle as x; or a quaternion's x, y and z, with its w as the spin about x.
    turns: Option<Log>,
}

impl BodyLog {
    fn observations(&self) -> Vec<Observation> {
        let (all, mut turns) =
            (Selection::all_of(&self.log), self.turns.iter().flat_map(|it| &it.rows).peekable());
        let observe = |row: &truearc_log::Row| {
            while turns.next_if(|turn| turn.line < row.line).is_some() {}
            let (seen, turn) = (all.observe(row), turns.next_if(|turn| turn.line == row.line));
            let Some((turn, log)) = turn.zip(self.turns.as_ref()) else { return seen };
            let ([x, y, z], printing) = (turn.position, log.position.print_error(turn.position));
            if log.spin.is_empty() {
                return seen.angle(x).orientation_precision(printing);
            }
            // A quaternion has half of its turn.
            let printing = 2.0 * (printing + log.spin.print_error(turn.spin));
            seen.orientation([x, y, z, turn.spin[0]]).orientation_precision(printing)
        };
        self.log.rows.iter().map(observe).collect()
    }
}

struct Table<'a> {
    headings: Vec<&'a str>,
    /// The lines under them, which keep their numbers.
    rows: String,
}

impl<'a> Table<'a> {
    fn find(text: &'a str, wanted: &[String]) -> Option<Self> {
        text.lines().take(HEADER_LINES).enumerate().find_map(|(above, line)| {
            let mark = [',', ';', '\t', '|'].into_iter().find(|&mark| line.contains(mark));
            let cells: Vec<&str> =
                mark.map_or(line.split_whitespace().collect(), |it| line.split(it).collect());
            let headings: Vec<&str> =
                cells.into_iter().map(|it| it.trim().trim_matches('"')).collect();
            headings.iter().any(|heading| wanted.iter().any(|it| it == heading)).then(|| {
                let rows = text.splitn(above + 2, '\n').nth(above + 1).unwrap_or_default();
                Self { headings, rows: "\n".repeat(above + 1) + rows }
            })
        })
    }

    fn has(&self, heading: &str) -> bool {
        self.headings.contains(&heading)
    }

    /// The columns that `rename` knows get those names, and any other of `all` is passed over.
    fn columns(&self, all: &[String], rename: impl Fn(&str) -> Option<&'static str>) -> String {
        let name = |&heading: &&'a str| {
            let is_taken = heading.is_empty() || all[1..].iter().any(|it| it == heading);
            rename(heading).unwrap_or(if is_taken { "_" } else { heading })
        };
        self.headings.iter().map(name).collect::<Vec<&str>>().join(",")
    }
}

const MOTION: [&str; 10] = ["x", "y", "z", "vx", "vy", "vz", "spin", "spin_x", "spin_y", "spin_z"];
const ANGLE: [(&str, &str); 1] = [("angle", "x")];
const QUATERNION: [(&str, &str); 4] = [("qx", "x"), ("qy", "y"), ("qz", "z"), ("qw", "spin_x")];

/// Whether a text has a label for an orientation, in any form, and a body that turns was read without one.
pub(crate) fn has_unread_orientation(
    scenario: &Scenario,
    text: &str,
    logs: &[Option<BodyLog>],
) -> bool {
    let is_unread = scenario.bodies().iter().zip(logs).any(|(body, log)| {
        body.moments().is_some() && log.as_ref().is_some_and(|it| it.turns.is_none())
    });
    let labels = ["qw", "angle", "quat", "quaternion", "orientation", "rotation", "rot"];
    let mut all = text.lines().take(HEADER_LINES).flat_map(truearc_log::names::words);
    is_unread && all.any(|word| labels.contains(&&*word))
}

pub(crate) fn runs_of(logs: &[Option<BodyLog>]) -> Vec<Vec<Observation>> {
    logs.iter().map(|it| it.as_ref().map_or(Vec::new(), BodyLog::observations)).collect()
}

/// What a log has of each of a scenario's bodies, read with no guess at an axis or a unit.
///
/// # Errors
///
/// If the text cannot be read, or its orientation cannot.
pub fn read_runs(
    scenario: &Scenario,
    text: &str,
    options: &LogOptions,
) -> Result<Vec<Vec<Observation>>> {
    let logs = read_bodies(scenario, text, options)?;
    if has_unread_orientation(scenario, text, &logs) {
        return Err(Error::invalid("it has an orientation that was not read"));
    }
    Ok(runs_of(&logs))
}

/// A log for each body, or `None` for one that a table has no position or velocity of. No axis and
/// no unit is guessed, since one body's would not be another's.
pub(crate) fn read_bodies(
    scenario: &Scenario,
    text: &str,
    options: &LogOptions,
) -> Result<Vec<Option<BodyLog>>> {
    if scenario.bodies().len() > 1 && options.picks_one_body() {
        return Err(Error::invalid(
            "the scenario has several bodies, and all are judged; give the log the headings that a \
             trace has, in place of choosing a body or its columns",
        ));
    }
    let (all, options) = (scenario.columns(), options.clone().strict(true));
    let table = Table::find(text, &all[1..]).filter(|_| !options.picks_one_body());
    // The reader wants a scenario's axes and frame rate, and must not lean on its motion.
    let blank = |axes: usize| {
        Scenario::builder().position(&[0.0; 3][..axes]).duration(0.0).hz(scenario.hz()).build()
    };
    let (space, turn_space) = (blank(scenario.dimensions())?, blank(3)?);
    let read = |body: &Scenario| {
        let Some(table) = &table else {
            let name = body.name().filter(|_| scenario.bodies().len() > 1);
            let options = name.into_iter().fold(options.clone(), LogOptions::body);
            return Ok(Some(BodyLog { log: Log::read_for(&space, text, &options)?, turns: None }));
        };
        let own =
            |column: &str| body.name().map_or(column.to_owned(), |name| format!("{name}.{column}"));
        if !MOTION[..6].iter().any(|column| table.has(&own(column))) {
            return Ok(None);
        }
        let columns =
            table.columns(&all, |heading| MOTION.into_iter().find(|it| own(it) == heading));
        let log = Log::read_for(&space, &table.rows, &options.clone().columns(&columns))?;
        let parts = if scenario.dimensions() == 2 { &ANGLE[..] } else { &QUATERNION };
        let is_there = parts.iter().all(|(part, _)| table.has(&own(part)));
        let turns = (is_there && body.moments().is_some() && !options.moves_axes()).then(|| {
            let rename =
                |heading: &str| Some(parts.iter().find(|(part, _)| own(part) == heading)?.1);
            let options = options.clone().scale(1.0).skip_idle(false).velocity_columns("");
            Log::read_for(&turn_space, &table.rows, &options.columns(&table.columns(&all, rename)))
        });
        Ok(Some(BodyLog { log, turns: turns.transpose()? }))
    };
    scenario.bodies().iter().map(read).collect()
}
