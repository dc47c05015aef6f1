//! Splits a printed line into words, numbers and punctuation.

use super::names;
use super::number::Printed;

#[derive(Clone, Copy, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    Number(Printed, &'a str),
    Stamp(Printed),
    Open,
    Close,
    Assign(char),
    /// A comma or semicolon.
    Separator,
    Other,
}

pub fn is_axis(word: &str) -> bool {
    matches!(word, "x" | "y" | "z" | "X" | "Y" | "Z")
}

/// The length of the name that `text` starts with, which may be a path such as `glm::vec3`.
fn word_end(text: &str) -> usize {
    let mut end = 0;
    loop {
        let rest = &text[end..];
        end +=
            rest.find(|c: char| !(c.is_alphanumeric() || "_.#".contains(c))).unwrap_or(rest.len());
        match text[end..].strip_prefix("::") {
            Some(more) if more.starts_with(char::is_alphabetic) => end += 2,
            _ => return end,
        }
    }
}

/// The length of the number that `text` starts with, digits and all.
fn number_length(text: &[u8], comma_is_decimal: bool) -> usize {
    let digits =
        |from: usize| from + text[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
    let digit_at = |at: usize| text.get(at).is_some_and(u8::is_ascii_digit);
    let mut end = digits(usize::from(matches!(text[0], b'-' | b'+')));
    if text.get(end) == Some(&b'.')
        || comma_is_decimal && text.get(end) == Some(&b',') && digit_at(end + 1)
    {
        end = digits(end + 1);
    }
    if matches!(text.get(end), Some(b'e' | b'E')) {
        let first = end + 1 + usize::from(matches!(text.get(end + 1), Some(b'-' | b'+')));
        if digit_at(first) {
            end = digits(first);
        }
    }
    end
}

/// Whether the number that comes next is alone under its label, so that it cannot be a list.
fn expects_scalar(tokens: &[Token]) -> bool {
    let [.., Token::Word(word), Token::Assign(_)] = tokens[..] else { return false };
    is_axis(word)
        || ["t", "time", "dt", "vx", "vy", "vz"].iter().any(|name| word.eq_ignore_ascii_case(name))
}

/// Replaces `tokens` with those of one line.
pub fn tokenize<'a>(mut rest: &'a str, decimal_commas: bool, tokens: &mut Vec<Token<'a>>) {
    tokens.clear();
    while let Some(first) = rest.chars().next() {
        let unsigned = rest.strip_prefix(['-', '+']).unwrap_or(rest);
        let mut length = first.len_utf8();
        let token = match first {
            ' ' | '\t' | '\n' | '"' | '\'' | '#' | '\u{a0}' | '│' | '┐' | '└' => None,
            '(' | '[' | '{' | '<' | '┌' => Some(Token::Open),
            ')' | ']' | '}' | '>' | '┘' => Some(Token::Close),
            '-' | '=' if rest[1..].starts_with('>') => {
                length = 2;
                Some(Token::Assign('='))
            }
            ':' | '=' => Some(Token::Assign(first)),
            ',' | ';' => Some(Token::Separator),
            _ if unsigned
                .strip_prefix('.')
                .unwrap_or(unsigned)
                .starts_with(|c: char| c.is_ascii_digit()) =>
            {
                let (token, read) = number(rest, decimal_commas || expects_scalar(tokens));
                length = read;
                Some(token)
            }
            _ if unsigned.starts_with('∞')
                || unsigned.starts_with(|c: char| c.is_alphabetic() || c == '_') =>
            {
                length = rest.len() - unsigned.len()
                    + if unsigned.starts_with('∞') {
                        '∞'.len_utf8()
                    } else {
                        word_end(unsigned)
                    };
                let word = &rest[..length];
                if rest[length..].starts_with("(ind)") {
                    length += "(ind)".len();
                }
                Some(
                    Printed::parse(word)
                        .map_or(Token::Word(word), |number| Token::Number(number, word)),
                )
            }
            _ => Some(Token::Other),
        };
        tokens.extend(token);
        rest = &rest[length..];
    }
}

fn number(text: &str, comma_is_decimal: bool) -> (Token<'_>, usize) {
    if let Some((stamp, length)) = Printed::parse_stamp(text) {
        return (Token::Stamp(stamp), length);
    }
    let length = number_length(text.as_bytes(), comma_is_decimal);
    let glued = text[length..]
        .find(|c: char| !(c.is_alphanumeric() || ".#".contains(c)))
        .unwrap_or(text.len() - length);
    let (digits, suffix) = (&text[..length], &text[length..length + glued]);
    let (parsed, length) = match suffix {
        "" => (Printed::parse_cell(digits, None), length),
        "f" | "d" | "." => (Printed::parse_cell(digits, None), length + 1),
        // A unit, or the next label of `x=1y=2`.
        _ if names::is_unit(suffix)
            || text[length + glued..].starts_with(['=', ':'])
                && suffix.chars().all(char::is_alphabetic) =>
        {
            (Printed::parse_cell(digits, None), length)
        }
        _ => (Printed::parse_cell(&text[..length + glued], None), length + glued),
    };
    (
        parsed.map_or(Token::Word(&text[..length]), |(number, _)| Token::Number(number, digits)),
        length,
    )
}
