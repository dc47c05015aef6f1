//! Reads numbers and times of day, with the digits that they were printed to.

use std::sync::LazyLock;

use regex::Regex;

use crate::precision::Printed;

impl Printed {
    /// Reads a number with a decimal point, or any usual spelling of NaN or infinity.
    pub fn parse(text: &str) -> Option<Self> {
        let Some(value) = text.parse().ok().or_else(|| not_finite(text)) else {
            // C# and C++ literals.
            let bare = text.strip_suffix('f')?;
            return bare.parse().is_ok_and(f64::is_finite).then(|| Self::parse(bare))?;
        };
        let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, ""));
        if !f64::is_finite(value) || value == 0.0 && !exponent.is_empty() {
            return Some(Self { value, ..Self::default() });
        }
        let fraction = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        let decimals = fraction.saturating_sub(exponent.parse().unwrap_or(0));
        let shown = digits.bytes().filter(u8::is_ascii_digit).skip_while(|&digit| digit == b'0');
        let significant = shown.take(255).count() as u8;
        Some(Self { value, decimals: decimals.clamp(-300, 300) as i16, significant })
    }

    /// The same digits in another unit: `factor` is 1 or a negative power of ten.
    pub fn times(self, factor: f64) -> Self {
        let decimals = self.decimals - libm::log10(factor).round() as i16;
        Self { value: self.value / factor.recip().round(), decimals, ..self }
    }

    /// Reads a table's cell, and says which decimal mark it showed, if any.
    pub fn parse_cell(text: &str, mark: Option<char>) -> Option<(Self, Option<char>)> {
        static GROUPED: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"^[-+]?[1-9]\d{0,2}([., '’\u{a0}\u{202f}]\d{3})+$"));
        let last_mark = text.bytes().rfind(|byte| b".,".contains(byte)).map(char::from);
        let used = mark.or(last_mark).unwrap_or('.');
        if used == '.'
            && let Some(number) = Self::parse(text)
        {
            return Some((number, last_mark));
        }
        let (whole, fraction) = text.split_once(used).unwrap_or((text, ""));
        let mut plain = whole.to_owned();
        if !whole.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-".contains(&byte)) {
            GROUPED.is_match(whole).then_some(())?;
            plain.retain(|c| c.is_ascii_digit() || c == '-');
        }
        plain.extend([".", fraction].into_iter().filter(|_| !fraction.is_empty()));
        Some((Self::parse(&plain)?, (!fraction.is_empty()).then_some(used)))
    }

    /// Reads a time of day at the start of `text`, with or without a date, as seconds.
    /// Also returns the length read.
    pub fn parse_stamp(text: &str) -> Option<(Self, usize)> {
        static STAMP: LazyLock<Regex> = LazyLock::new(|| {
            pattern(concat!(
                r"(?-u)^(?:(?:(\d{4})[-./](\d\d)[-./](\d\d)|\d\d-\d\d|\d\d?[./]\d\d?[./]\d{4})[T _-])?",
                r"(\d\d?)(?::(\d\d):|\.(\d\d)\.)(\d\d)(?:[.,:](\d{1,9}))?(?:Z|[-+]\d\d:\d\d| [AP]M\b)?"
            ))
        });
        // Most calls are on plain numbers, which the pattern is too slow for.
        let marks = text.bytes().take(6).filter(|byte| b":-./".contains(byte)).count();
        if marks < 2 && !matches!(text.as_bytes().get(4), Some(b'-' | b'.' | b'/')) {
            return None;
        }
        let found = STAMP.captures(text)?;
        let part = |index| found.get(index).and_then(|digits| digits.as_str().parse::<i64>().ok());
        // Hours and minutes joined by points are a version number, unless a date comes first.
        let minutes = part(5).or(part(1).and(part(6)))?;
        let days =
            part(1).map_or(Some(0), |year| Some(days_since_1970(year, part(2)?, part(3)?)))?;
        let seconds = ((days * 24 + part(4)?) * 60 + minutes) * 60 + part(7)?;
        let fraction = found.get(8).map_or("", |digits| digits.as_str());
        Some((Self::parse(&format!("{seconds}.{fraction}"))?, found[0].len()))
    }
}

/// Compiles a pattern that is written in the source.
pub fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is a literal")
}

fn days_since_1970(year: i64, month: i64, day: i64) -> i64 {
    // Counting years from March puts the leap day last.
    let (year, month) = if month <= 2 { (year - 1, month + 9) } else { (year, month - 3) };
    year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day - 719_469
}

/// The spellings of the C runtime on Windows and of .NET.
fn not_finite(text: &str) -> Option<f64> {
    let (bare, sign) = text.strip_prefix('-').map_or((text, 1.0), |bare| (bare, -1.0));
    if bare == "∞" || bare.starts_with("1.#INF") {
        Some(sign * f64::INFINITY)
    } else {
        ["nan(", "1.#IND", "1.#QNAN"].iter().any(|nan| bare.starts_with(nan)).then_some(f64::NAN)
    }
}
