//! The cells of a line, and the numbers in them.

use super::shot::Measured;
use super::titles::Unit;

/// The marks that only ever group thousands.
const GROUPING: [char; 5] = [' ', '\'', '’', '\u{a0}', '\u{202f}'];

/// A space as the delimiter stands for any run of them.
pub fn split(line: &str, delimiter: char) -> Vec<String> {
    let mut is_quoted = false;
    let pieces = line.split(|letter| {
        is_quoted ^= letter == '"';
        letter == delimiter && !is_quoted
    });
    let mut cells: Vec<String> = Vec::new();
    for piece in pieces.map(|piece| piece.trim().trim_matches(['"', '\'']).trim()) {
        let is_tail =
            piece.is_empty() || piece.starts_with(['(', '[']) || Unit::named(piece).is_some();
        if delimiter != ' ' || !is_tail {
            cells.push(piece.replace('\u{2212}', "-"));
        } else if let Some(last) = cells.last_mut().filter(|_| !piece.is_empty()) {
            last.extend([" ", piece]);
        }
    }
    cells
}

/// A cell's number, and the unit that follows it.
pub fn parts(cell: &str) -> (&str, Option<Unit>) {
    let bare = cell.trim_end_matches(|it: char| it.is_alphabetic() || "°()[]".contains(it));
    let unit = Unit::named(cell[bare.len()..].trim_matches(['(', ')', '[', ']']));
    (if unit.is_some() { bare.trim_end() } else { cell }, unit)
}

/// The decimal mark that a number shows. `1,234` shows none, since its mark may group thousands.
pub fn decimal_mark(text: &str) -> Option<char> {
    let mark = text.chars().rfind(|it| ['.', ','].contains(it))?;
    let other = if mark == '.' { ',' } else { '.' };
    match [mark, other].map(|it| number(text, it).is_some()) {
        [true, false] => Some(mark),
        [false, true] => Some(other),
        _ => None,
    }
}

/// A finite number, with this decimal mark.
pub fn number(text: &str, mark: char) -> Option<Measured> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
    let groups: Vec<&str> =
        whole.split(|it| ['.', ','].contains(&it) || GROUPING.contains(&it)).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|group| group.len() == 3);
    (groups.len() == 1 || is_grouped).then_some(())?;
    let value: f64 = format!("{}.{fraction}e{exponent}", groups.concat()).parse().ok()?;
    let rounding = 0.5 * libm::pow(10.0, exponent.parse::<f64>().ok()? - fraction.len() as f64);
    (value + rounding).is_finite().then_some(Measured { value, rounding })
}
