//! Tables whose columns have no names, or none that mean anything.

use super::cells::{is_numeric, split};
use super::header::{Header, LINES_SEARCHED, delimiters};
use super::options::{Delimiter, Hints, LogOptions};
use super::record::quoted;
use crate::vector::AXIS_NAMES;

/// The first run of rows of numbers, with columns named by `--columns` or by their count.
pub fn find(
    text: &str,
    options: &LogOptions,
    hints: Option<&Hints>,
) -> Result<Option<Header>, String> {
    let lines: Vec<&str> = text.lines().take(LINES_SEARCHED).collect();
    let named = options.columns.len();
    let is_row = |cells: &[String]| {
        let filled = || cells.iter().filter(|cell| !cell.is_empty());
        let is_number = |(cell, name): (&String, &String)| name != "_" && is_numeric(cell);
        if named == 0 {
            filled().count() > 0 && filled().all(|cell| is_numeric(cell))
        } else {
            let used = options.columns.iter().filter(|name| *name != "_").count();
            cells.len() >= named
                && cells.iter().zip(&options.columns).filter(|&pair| is_number(pair)).count() * 2
                    > used
        }
    };
    for (index, line) in lines.iter().enumerate() {
        // `0,5 1,5` is two numbers with decimal commas, and `0, 5` is two without.
        let splits =
            delimiters(options).iter().map(|&delimiter| (delimiter, split(line, delimiter)));
        let rows = splits.filter(|(delimiter, cells)| {
            is_row(cells)
                && !(*delimiter == Delimiter::Space && cells.iter().any(|cell| cell.ends_with(',')))
        });
        let Some((delimiter, mut sample)) = rows.rev().max_by_key(|(_, cells)| cells.len()) else {
            continue;
        };
        let is_like = |line: &&str| {
            let cells = split(line, delimiter);
            cells.len() == sample.len() && is_row(&cells)
        };
        let next: Vec<&str> = lines[index + 1..]
            .iter()
            .copied()
            .filter(|line| !line.trim().is_empty())
            .take(8)
            .collect();
        if !next.is_empty() && !next.iter().any(is_like) {
            continue;
        }
        while sample.last().is_some_and(String::is_empty) {
            sample.pop();
        }
        let above = lines[..index].iter().rfind(|line| !line.trim().is_empty());
        let names = match above {
            _ if named > 0 => options.columns.clone(),
            Some(above) if sample.len() > 1 && split(above, delimiter).iter().filter(|name| !name.is_empty()).count() == sample.len() && delimiter != Delimiter::Space => {
                return Err(format!("no column of {} is a position; name them in order, such as --columns t,x,y", quoted(above)));
            }
            _ => guess_names(sample.len(), hints).ok_or_else(|| {
                format!("line {}: a table of {} columns has no header; name them in order, such as --columns t,x,y,vx,vy", index + 1, sample.len())
            })?,
        };
        return Ok(Some(Header { delimiter, names, lines_before: index, sample }));
    }
    Ok(None)
}

/// Time, then position, then velocity: the order that nearly everyone prints.
fn guess_names(columns: usize, hints: Option<&Hints>) -> Option<Vec<String>> {
    let (axes, has_velocity) = match (columns, hints.map(|hints| hints.axes)) {
        (2, Some(1) | None) => (1, false),
        (3, Some(1)) => (1, true),
        (3, Some(2) | None) => (2, false),
        (4, Some(3) | None) => (3, false),
        (5, Some(2 | 3) | None) => (2, true),
        (7, _) => (3, true),
        _ => return None,
    };
    let position = AXIS_NAMES[..axes].iter().map(|&axis| axis.to_owned());
    let velocity =
        AXIS_NAMES[..axes].iter().filter(|_| has_velocity).map(|axis| format!("v{axis}"));
    Some(std::iter::once("t".to_owned()).chain(position).chain(velocity).collect())
}
