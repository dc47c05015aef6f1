//! Finds the records in a text, whichever way it is laid out.

use truearc_message::error::{Error, Result};
use truearc_message::setting::Setting;

use super::layout::Layout;
use super::options::LogOptions;
use super::reading::Context;
use super::record::Sheet;
use super::source::{Source, common};
use super::{columns, header, prints, shape, skeleton, states, table, trial};
use crate::names;

pub(super) fn find_records(text: &str, context: &Context) -> Result<Sheet> {
    let options = context.options;
    let found = if let Some(shape) = &options.shape {
        let (columns, table) = shape::tabulate(text, shape, options)?;
        let named = LogOptions { columns, delimiter: Some('\t'), ..options.clone() };
        let mut sheet = bare_table(&table, &Context { options: &named, ..*context })?;
        for sheet in sheet.iter_mut() {
            sheet.warnings.extend(shape::left_out(text, &table, options));
            sheet.kind = "lines of the given shape".into();
        }
        return sheet.ok_or_else(no_positions);
    } else if !options.columns.is_empty() {
        bare_table(text, context)?
    } else if let Some(header) = header::find(text, options) {
        table::read(text, &header, context)?
    } else {
        None
    };
    let read =
        |text: &str, options: &LogOptions| without_header(text, &Context { options, ..*context });
    found.map_or_else(|| states::read(text, options, &read), Ok)
}

/// A table whose columns the options name, or else their numbers.
fn bare_table(text: &str, context: &Context) -> Result<Option<Sheet>> {
    if skeleton::has_long_lists(text) {
        return Ok(None);
    }
    header::supply(text, context.options)?.map_or(Ok(None), |it| table::read(text, &it, context))
}

/// Prints, or rows of bare numbers.
fn without_header(text: &str, context: &Context) -> Result<Sheet> {
    let options = context.options;
    let mut scanner = skeleton::Scanner::new(text, options.decimal);
    let columns = columns::survey(text, &mut scanner, options);
    let is_labelled = columns::has_position(&columns, options)
        || columns::has_only_velocity(&columns)
        || !options.position_columns.is_empty();
    if !is_labelled && let Some(sheet) = bare_table(text, context)? {
        return Ok(sheet);
    }
    let sources = columns::sources(&columns, is_labelled);
    let layout = if options.columns.is_empty() {
        trial::layout(&sources, !is_labelled, context)?
    } else {
        Some(Layout::choose(&renamed(&sources, &options.columns)?, context)?)
    };
    match (layout, columns::likeliest_label(&columns)) {
        (Some(layout), _) => prints::read(text, scanner, &columns, layout, options),
        (None, Some(label)) => Err(Error::invalid("found no positions; name their label, as with")
            .suggest(Setting::PositionColumns, label)),
        (None, None) => Err(unknown_labels(sources, context).unwrap_or_else(no_positions)),
    }
}

/// The sources under the names that the user gave for the numbers of a row.
fn renamed(sources: &[Source], given: &[String]) -> Result<Vec<Source>> {
    let (common, mut sources) = (common(sources), sources.to_vec());
    if given.len() > common.len() {
        let (given, own) = (given.len(), common.len());
        return Err(Error::invalid(format!(
            "{given} columns were named, and a row has {own} numbers"
        )));
    }
    sources.iter_mut().for_each(|source| source.meaning = None);
    for (at, name) in common.into_iter().zip(given) {
        let (name, meaning) = (name.clone(), names::meaning(name));
        sources[at] = Source { name, meaning, width: 1, is_free: false, ..sources[at].clone() };
    }
    Ok(sources)
}

/// An error with the names that the numbers suggest, if their labels are set aside.
fn unknown_labels(mut sources: Vec<Source>, context: &Context) -> Option<Error> {
    for at in common(&sources) {
        let source = &mut sources[at];
        source.is_free =
            source.meaning.is_none() && source.values.iter().any(|it| *it != source.values[0]);
    }
    let layout = trial::layout(&sources, true, context).ok()??;
    let error = Error::invalid("found no positions; name the numbers of a row in order, as with");
    Some(error.suggest(Setting::Columns, trial::columns(&sources, &layout)))
}

fn no_positions() -> Error {
    Error::invalid(
        "found no positions: expected rows under a header such as `t,x,y`, or prints such as `t=0.5 pos=(1, 2)`",
    )
}
