//! Finds the records in a text, whichever way it is laid out.

use truearc_message::error::{Error, Result};
use truearc_message::setting::Setting;

use super::options::{Hints, LogOptions};
use super::record::Sheet;
use super::{columns, header, prints, shape, skeleton, states, table};

pub(super) fn find_records(
    text: &str,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<Sheet> {
    let found = if let Some(shape) = &options.shape {
        let (columns, table) = shape::tabulate(text, shape, options)?;
        let delimiter = Some('\t');
        let sheet =
            bare_table(&table, &LogOptions { columns, delimiter, ..options.clone() }, hints)?;
        sheet.map(|mut sheet| {
            sheet.warnings.extend(shape::left_out(text, &table, options));
            Sheet { kind: "lines of the given shape".into(), ..sheet }
        })
    } else if !options.columns.is_empty() {
        // Rows may be printed as lists or tuples.
        let is_wrapped = text.trim_start().starts_with(['[', '(']);
        let unwrapped = is_wrapped.then(|| text.replace(['[', ']', '(', ')'], ""));
        bare_table(unwrapped.as_deref().unwrap_or(text), options, hints)?
    } else if let Some(header) = header::find(text, options) {
        Some(table::read(text, &header, options, hints)?)
    } else {
        Some(states::read(text, options, &|text, options| without_header(text, options, hints))?)
    };
    found.ok_or_else(|| no_positions(text, None, hints))
}

/// A table whose columns the options name, or else their numbers.
fn bare_table(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Option<Sheet>> {
    let Some(header) = header::supply(text, options, hints)? else { return Ok(None) };
    let mut sheet = table::read(text, &header, options, hints)?;
    sheet.kind += &format!(", taken as {}", header.names.join(","));
    Ok(Some(sheet))
}

/// Prints, or rows of bare numbers.
fn without_header(text: &str, options: &LogOptions, hints: Option<&Hints>) -> Result<Sheet> {
    let mut scanner = skeleton::Scanner::new(text, options.decimal);
    let mut columns = columns::survey(text, &mut scanner, options);
    if !columns::has_position(&columns, options)
        && let Some(sheet) = bare_table(text, options, hints)?
    {
        return Ok(sheet);
    }
    columns::place(&mut columns, hints, options);
    if columns::has_position(&columns, options) || !options.position_columns.is_empty() {
        prints::read(text, scanner, &columns, options, hints)
    } else {
        Err(no_positions(text, columns::likeliest_label(&columns), hints))
    }
}

/// `label` is the likeliest to be the position's.
fn no_positions(text: &str, label: Option<&str>, hints: Option<&Hints>) -> Error {
    let error = |more: &str| Error::invalid(format!("found no positions{more}"));
    match (label, shape::guess(text, hints.map(|hints| hints.axes))) {
        (Some(label), _) => {
            error("; name their label, as with").suggest(Setting::PositionColumns, label)
        }
        (_, Some(shape)) => error("; spell out a row, as with").suggest(Setting::Shape, shape),
        _ => error(
            ": expected rows under a header such as `t,x,y`, or prints such as `t=0.5 pos=(1, 2)`",
        ),
    }
}
