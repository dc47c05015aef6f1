//! Splits a printed line into words, numbers and punctuation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::number::pattern;
use super::text::LINES_SAMPLED;
use crate::names;
use crate::precision::Printed;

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

impl<'a> Token<'a> {
    pub fn number(self) -> Option<Printed> {
        if let Self::Number(number, _) | Self::Stamp(number) = self { Some(number) } else { None }
    }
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
    let digits = |at: usize| at + text[at..].iter().take_while(|it| it.is_ascii_digit()).count();
    let whole = digits(usize::from(matches!(text[0], b'-' | b'+')));
    let end = match text[whole..] {
        [b'.', ..] => digits(whole + 1),
        [b',', b'0'..=b'9', ..] if comma_is_decimal => digits(whole + 1),
        _ => whole,
    };
    match text[end..] {
        [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'-' | b'+', b'0'..=b'9', ..] => {
            digits(end + 2)
        }
        _ => end,
    }
}

#[derive(Default)]
pub struct Tokenizer<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Where each token is in the line.
    pub spans: Vec<Range<usize>>,
    /// The line with its numbers taken out.
    pub skeleton: String,
    /// Whether a comma between digits is a decimal mark, inside brackets and outside them.
    decimal_commas: [bool; 2],
    /// Whether each label seen stands for a single number.
    is_scalar: HashMap<&'a str, bool>,
}

impl<'a> Tokenizer<'a> {
    /// Where lists put a space after their commas, a comma without one is a decimal mark. Unity
    /// prints its vectors with points all the same. No item of a list starts as in `1,05`.
    pub fn new(text: &str, mark: Option<char>) -> Self {
        static SIGNS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
            [
                r"[(\[<]-?\d+(,\d+[,;]\s*|[,;]\s+)-?\d+,\d+([,;]\s+-?\d|[)\]>])|[(\[<]-?\d+,\d+[,;]\s+-?\d|\d,\d+; -?\d+,\d",
                r"(^|[\s=:])-?\d+,\d+\s.*[(\[<]-?\d+\.\d+, -?\d|(^|\s|\D[=:])-?\d+,0\d+($|[^\d,.])",
            ]
            .map(pattern)
        });
        let shows = |sign: &Regex| text.lines().take(LINES_SAMPLED).any(|line| sign.is_match(line));
        let inside = mark.map_or_else(|| shows(&SIGNS[0]), |mark| mark == ',');
        let outside = inside || mark.is_none() && shows(&SIGNS[1]);
        Self { decimal_commas: [inside, outside], ..Self::default() }
    }

    /// Whether the number that `text` starts with may have a decimal comma.
    fn takes_comma(&mut self, text: &str, depth: isize) -> bool {
        let is_digit = |c: char| c.is_ascii_digit() || c == '-';
        let Some(fraction) = text.trim_start_matches(is_digit).strip_prefix(',') else {
            return false;
        };
        let is_list = fraction.trim_start_matches(is_digit).starts_with('.');
        let label = match self.tokens[..] {
            [.., Token::Word(label), Token::Assign(_)] | [.., Token::Word(label)] => Some(label),
            _ => None,
        };
        let mut is_scalar = |it| *self.is_scalar.entry(it).or_insert_with(|| names::is_scalar(it));
        !is_list
            && (self.decimal_commas[usize::from(depth <= 0)] || label.is_some_and(&mut is_scalar))
    }

    /// Replaces the tokens with those of one line.
    pub fn split(&mut self, mut rest: &'a str) {
        self.tokens.clear();
        self.spans.clear();
        self.skeleton.clear();
        let (mut depth, mut start) = (0, 0);
        while let Some(first) = rest.chars().next() {
            let unsigned = rest.strip_prefix(['-', '+']).unwrap_or(rest);
            let digits = unsigned.strip_prefix('.').unwrap_or(unsigned);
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
                _ if digits.starts_with(|c: char| c.is_ascii_digit()) => {
                    let (token, read) = number(rest, self.takes_comma(rest, depth));
                    length = read;
                    Some(token)
                }
                _ if unsigned.starts_with(|c: char| c.is_alphabetic() || "_∞".contains(c)) => {
                    let own = if unsigned.starts_with('∞') { 3 } else { word_end(unsigned) };
                    let word = &rest[..rest.len() - unsigned.len() + own];
                    // The ends of `-nan(ind)` and of a call such as `time.elapsed()`.
                    let end =
                        ["(ind)", "()"].into_iter().find(|it| rest[word.len()..].starts_with(it));
                    length = word.len() + end.map_or(0, str::len);
                    let number = Printed::parse(word);
                    Some(number.map_or(Token::Word(word), |it| Token::Number(it, word)))
                }
                _ => Some(Token::Other),
            };
            depth +=
                isize::from(token == Some(Token::Open)) - isize::from(token == Some(Token::Close));
            self.skeleton.extend(token.iter().flat_map(|token| match token {
                Token::Number(..) => ["0", " "],
                Token::Stamp(_) => ["0:", " "],
                _ => [&rest[..length], " "],
            }));
            self.tokens.extend(token);
            self.spans.extend(token.map(|_| start..start + length));
            (rest, start) = (&rest[length..], start + length);
        }
    }
}

fn number(text: &str, comma_is_decimal: bool) -> (Token<'_>, usize) {
    if let Some((stamp, length)) = Printed::parse_stamp(text) {
        return (Token::Stamp(stamp), length);
    }
    let length = number_length(text.as_bytes(), comma_is_decimal);
    let rest = text[length..].trim_start_matches(|c: char| c.is_alphanumeric() || ".#".contains(c));
    let end = text.len() - rest.len();
    let (digits, suffix) = (&text[..length], &text[length..end]);
    // A unit, or the next label of `x=1y=2`.
    let is_label = rest.starts_with(['=', ':']) && suffix.chars().all(char::is_alphabetic);
    let (own, length) = match suffix {
        "f" | "d" | "." => (digits, end),
        _ if is_label || names::is_unit(suffix) => (digits, length),
        _ => (&text[..end], end),
    };
    let parsed = Printed::parse_cell(own, None);
    (parsed.map_or(Token::Word(own), |(number, _)| Token::Number(number, digits)), length)
}
