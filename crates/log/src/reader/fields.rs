//! Cuts a line's skeleton into fields: numbers that belong together, and the label before them.
//!
//! One grammar covers `pos=(1, 2)`, `Location: X=1 Y=2`, `Vec2 { x: 1, y: 2 }`, a Python dict, a Lua
//! table and JSON. A strict JSON parser would refuse the `NaN` that Python writes, and would lose
//! the digits that show the print precision.

use std::sync::LazyLock;

use regex::Regex;

use super::number::pattern;
use super::token::Token::{self, Assign, Close, Number, Open, Other, Separator, Stamp, Word};
use crate::names::{self, is_axis};

/// The label given to a time of day that has none.
pub const LINE_STAMP: &str = "leading timestamp";

/// The most words that a label keeps, and the deepest nesting that lends it any.
const LABEL_WORDS: usize = 3;
const MAX_DEPTH: usize = 8;

#[derive(Default)]
pub struct Field {
    /// After the labels of the brackets around it. Empty if there is none.
    pub label: String,
    /// Where its numbers are among the tokens, or its one word. None if it is cut short.
    pub tokens: Vec<usize>,
    pub is_list: bool,
    /// The bracket that opens it.
    pub bracket: Option<char>,
    /// It follows `=`.
    pub is_assigned: bool,
    /// The unit of time that follows it, in seconds.
    pub seconds: Option<f64>,
}

fn is_type_name(word: &str) -> bool {
    static TYPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u)^(?:\w+(?:\.|::))*(?:_?(?:[a-z]{0,2}|b[23]|cp)(?:vec|vect|vector|point)(?:[234][a-z]{0,2})?|(?:float|double|f)(?:[23]|32|64)|point2d\.(?:float|double)|array|tensor|matrix|some|data|table|object)$",
        )
    });
    word.len() > 2 && TYPE.is_match(word) && word != "object"
}

/// An axis, or a part of Unreal's `P=0 Y=90 R=0`.
fn is_component(word: &str) -> bool {
    is_axis(word) || matches!(word, "P" | "R")
}

struct Parser<'a, 'b> {
    tokens: &'b [Token<'a>],
    /// The labels of the open brackets.
    parents: &'b mut Vec<String>,
    /// The words waiting for a value.
    label: Vec<&'a str>,
    /// The label that `X=1 Y=2` are the components of.
    vector: String,
    fields: Vec<Field>,
}

/// The fields of one line. `parents` carries open brackets from one line to the next.
pub fn parse(tokens: &[Token], parents: &mut Vec<String>) -> Vec<Field> {
    let (label, vector, fields) = Default::default();
    let mut parser = Parser { tokens, parents, label, vector, fields };
    let mut at = 0;
    while at < tokens.len() {
        at = parser.step(at);
    }
    parser.fields
}

impl Parser<'_, '_> {
    /// Takes what starts at `at`, and returns the token after it.
    fn step(&mut self, at: usize) -> usize {
        let after_assign = at > 0 && matches!(self.tokens[at - 1], Assign(_));
        let labelled = after_assign && !self.label.is_empty();
        let next = self.tokens.get(at + 1).copied();
        let single = Field { tokens: vec![at], ..Field::default() };
        match self.tokens[at] {
            Word(word) if is_type_name(word) => {}
            // A type of the game's own, as in `pos=MyPoint(1, 2)`.
            Word(word)
                if after_assign
                    && next == Some(Open)
                    && self.has_known_label()
                    && names::meaning(word).is_none() => {}
            Word(_) if labelled && self.is_plain_value(at) => return self.push(single, at, at + 1),
            Word(word) => {
                if after_assign && !is_component(word) {
                    self.label.clear();
                } else if self.label.len() >= LABEL_WORDS {
                    self.label.remove(0);
                }
                self.label.push(word);
                // The unit in `Time (ms): 16`.
                match self.tokens[at + 1..] {
                    [Open, Word(unit), Close, ..] if names::is_unit(unit) => {
                        self.label.push(unit);
                        return at + 4;
                    }
                    [Open, Word(length), Other, Word(time), Close, ..] => {
                        self.label.extend([length, time]);
                        return at + 6;
                    }
                    _ => {}
                }
            }
            Stamp(_) if labelled => return self.push(single, at, at + 1),
            Stamp(_) => {
                self.label.clear();
                self.fields.push(Field { label: LINE_STAMP.into(), ..single });
            }
            Number(..) => {
                let (field, end) = self.bare(at);
                return self.push(field, at, end);
            }
            Open => match self.repeated_axes(at).or_else(|| self.bracketed(at)) {
                Some((field, end)) => return self.push(field, at, end),
                None => {
                    self.parents.push(self.label.join(" "));
                    self.forget_label();
                }
            },
            Close => {
                self.parents.pop();
                self.forget_label();
            }
            Assign(_)
                if matches!(next, None | Some(Other | Separator)) && !self.label.is_empty() =>
            {
                return self.push(Field::default(), at, at + 1);
            }
            Assign(_) => {}
            Separator | Other => self.label.clear(),
        }
        at + 1
    }

    fn forget_label(&mut self) {
        self.label.clear();
        self.vector.clear();
    }

    fn has_known_label(&self) -> bool {
        self.label.last().is_some_and(|label| names::meaning(label).is_some())
    }

    /// Whether the word at `at` is a value, as in `name=Ball`, and not part of the next label, as
    /// in `Warning: Ball position: (1, 2)`.
    fn is_plain_value(&self, at: usize) -> bool {
        match self.tokens.get(at + 1) {
            Some(Assign(_) | Open | Number(..)) => false,
            Some(Word(_)) => self.tokens[at - 1] == Assign('=') || self.has_known_label(),
            _ => true,
        }
    }

    /// Numbers without brackets. Commas join them, and spaces do under a vector's label.
    fn bare(&self, at: usize) -> (Field, usize) {
        let is_scalar = self.label.last().is_some_and(|label| names::is_scalar(label));
        let spaces_join = self.has_known_label() || self.label.last() == Some(&"at");
        let (mut tokens, mut end) = (vec![at], at + 1);
        loop {
            end += match self.tokens[end..] {
                [Separator, Number(..), ..] if !is_scalar => 2,
                [Number(..), ..] if !is_scalar && spaces_join => 1,
                _ => return (Field { is_list: tokens.len() > 1, tokens, ..Field::default() }, end),
            };
            tokens.push(end - 1);
        }
    }

    /// The numbers in the brackets that open at `start`, unless they hold anything else first, or
    /// a list beside a number as `[0.5, (1, 2)]` does.
    fn bracketed(&self, start: usize) -> Option<(Field, usize)> {
        let (mut at, mut depth, mut tokens) = (start, 0, Vec::new());
        let mut first_depth = None;
        while depth > 0 || at == start {
            match self.tokens[at..] {
                [Number(..), ..] => {
                    (*first_depth.get_or_insert(depth) >= depth).then_some(())?;
                    tokens.push(at);
                }
                // Each bracket of a long run would otherwise scan all the rest.
                _ if tokens.is_empty() && at > start + MAX_DEPTH => break,
                [Open, ..] => depth += 1,
                [Close, Separator, Open, ..] if tokens.len() > 1 && depth > 1 => return None,
                [Close, ..] => depth -= 1,
                [Separator, ..] => {}
                [Word(word), Open, ..] if is_type_name(word) => {
                    first_depth = first_depth.map(|_| MAX_DEPTH);
                }
                [Word("m" | "px"), Other, Word("s"), ..] => at += 2,
                [Word("m" | "px"), ..] if !tokens.is_empty() => {}
                // NumPy's `array([1, 2], dtype=float32)`.
                [Word("dtype"), _, _, _, ..] => at += 2,
                _ => break,
            }
            at += 1;
        }
        let is_cut = depth > 0;
        // In `[16ms]` the number has a unit, and in `[0.5 INFO]` a neighbour: neither is a list.
        let is_prefix = is_cut && self.label.is_empty() && tokens.last()? + 1 == at;
        if tokens.is_empty() || is_prefix && matches!(self.tokens.get(at), Some(Word(_))) {
            return None;
        }
        let is_list = tokens.len() > 1 || is_cut;
        tokens.retain(|_| !is_cut);
        Some((Field { tokens, is_list, bracket: Some('('), ..Field::default() }, at))
    }

    /// A short line's second `{ x: 1, y: 2 }` is another vector, not the first one again.
    fn repeated_axes(&self, start: usize) -> Option<(Field, usize)> {
        let has_x = |field: &Field| field.label.eq_ignore_ascii_case("x");
        (self.label.is_empty() && self.tokens.len() < 48 && self.fields.iter().any(has_x))
            .then_some(())?;
        let (mut at, mut tokens) = (start + 1, Vec::new());
        while let [Word(axis), Assign(_), Number(..), end @ (Separator | Close), ..] =
            self.tokens[at..]
        {
            is_axis(axis).then(|| tokens.push(at + 2))?;
            at += 4;
            if end == Close {
                let field = Field { tokens, is_list: true, bracket: Some('('), ..Field::default() };
                return Some((field, at));
            }
        }
        None
    }

    /// Gives a field the waiting label and any unit that follows it. Returns the token after that.
    fn push(&mut self, mut field: Field, start: usize, mut end: usize) -> usize {
        if self.label.last() == Some(&"at") && field.is_list {
            self.label.push("position");
        }
        match &self.label[..] {
            [before @ .., last] if is_component(last) && !field.is_list => {
                if !before.is_empty() {
                    self.vector = before.join(" ");
                }
                // The Y that follows is a yaw.
                self.vector.push_str(if *last == "P" { " rotation" } else { "" });
                self.label.drain(..self.label.len() - 1);
            }
            _ => self.vector.clear(),
        }
        let outer = self.parents.iter().take(MAX_DEPTH).filter(|_| !self.label.is_empty());
        let mut words: Vec<&str> = outer.chain([&self.vector]).map(String::as_str).collect();
        words.extend(std::mem::take(&mut self.label));
        match self.tokens[end..] {
            [Word(_), Assign(_), Number(..), ..] => {}
            [Word(length), Other, Word(time @ ("s" | "h")), ..] if names::is_unit(length) => {
                words.extend([length, time]);
                end += 3;
            }
            [Word(unit), ..] if names::is_unit(unit) => {
                // Rust prints a duration in whichever unit suits it, so all become seconds.
                field.seconds = names::time_unit(unit);
                words.push(if field.seconds.is_some() { "s" } else { unit });
                end += 1;
            }
            _ => {}
        }
        words.retain(|word| !word.is_empty());
        field.label = words.join(" ");
        field.is_assigned = start > 0 && self.tokens[start - 1] == Assign('=');
        self.fields.push(field);
        end
    }
}
