//! The launch speed and the drag that `identify` finds in a table of test shots.

use truearc_infer::{FittedLauncher, ShotFit, ShotTable, fit_shots};
use truearc_message::digits::brief;
use truearc_message::error::{Error, ErrorKind, Result};
use truearc_message::note::Note;
use truearc_message::table::Table;
use truearc_message::text::{optional, significant};
use truearc_oracle::Scenario;

use super::reading::{Reading, decimal_mark, delimiter};
use super::response::Response;
use super::session::Session;
use super::source::Source;
use super::values::{magnitude, options_given, require, require_positive};
use crate::render::text::wrap;

/// Whoever names a log's columns means a log.
const OF_A_LOG: [&str; 4] = ["time_column", "position_columns", "columns", "shape"];
const OF_ANY_TABLE: [&str; 2] = ["delimiter", "decimal"];

/// The shots in a source's text, or `None` if it is a log.
pub fn read(
    session: &Session,
    source: &Source,
    text: &str,
    reading: &Reading,
) -> Result<Option<ShotTable>> {
    let given = options_given(reading);
    if given.iter().any(|field| OF_A_LOG.contains(&field.as_str())) {
        return Ok(None);
    }
    let delimiter = reading.delimiter.as_deref().map(delimiter).transpose()?;
    let decimal = reading.decimal.as_deref().map(decimal_mark).transpose()?;
    let table =
        ShotTable::read(text, delimiter, decimal).map_err(|it| it.in_file(source.name()))?;
    let Some(table) = table else { return Ok(None) };
    for field in given {
        require(
            OF_ANY_TABLE.contains(&field.as_str()),
            &format!(
                "{{{field}}} is for a log, and this is a table of test shots; to read it as a log, give {{position_columns}}"
            ),
        )?;
    }
    session.warn(source, &table.notes);
    Ok(Some(table))
}

/// `gravity` is empty if it is not known.
pub fn identify(
    table: &ShotTable,
    gravity: &[f64],
    noise: Option<f64>,
    document: bool,
) -> Result<Response<ShotFit>> {
    let size = (!gravity.is_empty()).then(|| magnitude(gravity));
    require(
        size != Some(0.0),
        "a shot does not land without gravity; give {gravity} that is not 0",
    )?;
    require_positive("gravity", size)?;
    let found = fit_shots(table, size, noise)?;
    let answer = found.launcher.as_ref().map(answer);
    let remarks = remarks(&found, noise.is_some());
    let laws = (!found.laws.is_empty()).then(|| laws(&found).to_string());
    let paragraphs = answer.iter().chain(&remarks).map(|it| wrap(it)).chain(laws);
    let mut response = Response::new((), paragraphs.collect::<Vec<_>>().join("\n\n"));
    (response.passages.answer, response.passages.remarks) = (answer, remarks);
    if found.launcher.is_none() {
        response = response.falling_short(no_fit(&found));
    } else if document {
        let scenario =
            found.scenario.as_ref().ok_or_else(|| Error::invalid("the fit makes no scenario"))?;
        response.document = Some(scenario_file(scenario, gravity)?);
    }
    Ok(response.with(found))
}

/// A value down to the second digit of its uncertainty.
fn with_uncertainty(value: f64, uncertainty: f64) -> String {
    let digits = (libm::log10(value).floor() - libm::log10(uncertainty).floor() + 2.0).max(2.0);
    format!("{} ± {}", significant(value, digits as usize), significant(uncertainty, 2))
}

fn answer(found: &FittedLauncher) -> String {
    let drag = with_uncertainty(found.drag, found.drag_uncertainty);
    let drag = match found.law.as_str() {
        "none" => "no drag".to_owned(),
        "linear" => format!("linear drag of rate {drag}"),
        law => format!("{law} drag of coefficient {drag}"),
    };
    let gravity = found
        .gravity_uncertainty
        .map_or(brief(found.gravity), |it| with_uncertainty(found.gravity, it));
    let speed = with_uncertainty(found.speed, found.speed_uncertainty);
    format!("launch speed {speed} and {drag}, under gravity {gravity}")
}

fn remarks(found: &ShotFit, is_noise_given: bool) -> Vec<String> {
    let mut remarks = Vec::new();
    if !found.rivals.is_empty() {
        remarks.push(format!(
            "These shots fit {} drag as well. To tell the laws apart, add steep shots or the times of flight.",
            found.rivals.join(" or ")
        ));
    }
    if !found.tested {
        remarks.push("So few shots cannot test a law of drag, which has as many unknowns. Add another angle.".into());
    }
    remarks.extend(found.scatter.filter(|_| !is_noise_given).map(|scatter| {
        format!(
            "No law fits to the table's last digit, so it is taken as measured, with a scatter of up to {}.",
            significant(scatter, 2)
        )
    }));
    remarks
}

fn laws(found: &ShotFit) -> Table {
    let mut table =
        Table::new(["law", "fits", "speed", "drag", "gravity", "usual miss", "in time (s)"]);
    for law in &found.laws {
        // An uncertainty means nothing for a law that is wrong.
        let show = |value, uncertainty: f64| {
            if law.fits && uncertainty > 0.0 {
                with_uncertainty(value, uncertainty)
            } else {
                brief(value)
            }
        };
        table.push([
            law.law.clone(),
            if law.fits { "yes" } else { "no" }.to_owned(),
            show(law.speed, law.speed_uncertainty),
            show(law.drag, law.drag_uncertainty),
            show(law.gravity, law.gravity_uncertainty.unwrap_or(0.0)),
            significant(law.miss, 2),
            optional(law.time_miss, 2),
        ]);
    }
    table
}

fn no_fit(found: &ShotFit) -> Error {
    let nearest = found.laws.iter().min_by(|a, b| a.miss.total_cmp(&b.miss));
    let nearest = nearest
        .map(|it| format!("; `{}` comes nearest, and is worst on line {}", it.law, it.worst_line));
    let error = Note::naming(&format!(
        "no law of drag fits these shots{}. Check the unit of the angles, the launch height, and that every shot has one speed and no wind. If the measurements are rough, give {{noise}}",
        nearest.unwrap_or_default()
    ));
    Error::new(ErrorKind::NoSolution, error)
}

/// In the plane of the shot, with y counting down if it does in the `gravity` that was given.
fn scenario_file(shot: &Scenario, gravity: &[f64]) -> Result<String> {
    let up = if gravity.get(1).is_some_and(|&y| y > 0.0) { -1.0 } else { 1.0 };
    let turned = |vector: &[f64]| [vector[0], up * vector[1] + 0.0];
    let start = shot.start();
    let turned = shot
        .to_builder()
        .position(turned(start.position()))
        .velocity(turned(start.velocity()))
        .gravity(turned(shot.gravity()));
    Ok(format!("# The longest of the test shots, until it lands.\n{}", turned.build()?.to_toml()))
}
