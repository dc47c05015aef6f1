//! Finds labelled numbers and vectors in printed text.
//!
//! One grammar covers `pos=(1, 2)`, `Location: X=1 Y=2`, `Vec2 { x: 1, y: 2 }`, a Python dict, a Lua
//! table and JSON. A strict JSON parser would refuse the `NaN` that Python writes, and would lose
//! the digits that show the print precision.

use std::sync::LazyLock;

use regex::Regex;

use super::names;
use super::number::{Printed, pattern};
use super::token::{Token, is_axis, tokenize};

/// The label given to a time of day, or a bare number, that starts a line.
pub const LINE_STAMP: &str = "leading timestamp";
pub const LINE_NUMBER: &str = "leading time";
/// The labels given to a line's vectors that have none, in order.
pub const UNLABELLED: [&str; 2] = ["unlabelled position", "unlabelled velocity"];

/// The most words that a label keeps, and the deepest nesting that lends it any.
const LABEL_WORDS: usize = 3;
const MAX_DEPTH: usize = 8;

/// What follows a label.
pub enum Value<'a> {
    /// The numbers, and the text of the first.
    Numbers(&'a [Printed], &'a str),
    Stamp(Printed),
    Word(&'a str),
    /// Something that begins as a number or vector, and does not end as one.
    Broken,
}

/// Carries open brackets from one line to the next.
pub struct Scanner<'a> {
    /// Whether a comma between digits is a decimal mark even inside brackets.
    decimal_commas: bool,
    tokens: Vec<Token<'a>>,
    /// The labels of the open brackets.
    parents: Vec<String>,
    too_deep: usize,
    /// The words waiting for a value.
    label: Vec<&'a str>,
    /// The label that `X=1 Y=2` are the components of.
    vector: String,
    name: String,
    numbers: Vec<Printed>,
}

fn is_type_name(word: &str) -> bool {
    static TYPE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i-u)^(?:\w+(?:\.|::))*(?:_?(?:[a-z]{0,2}|b[23]|cp)(?:vec|vect|vector|point)(?:[234][a-z]{0,2})?|(?:float|double|f)(?:[23]|32|64)|point2d\.(?:float|double)|array|tensor|matrix|some|data|table|object)$",
        )
    });
    word.len() > 2 && TYPE.is_match(word) && word != "object"
}

/// The parts of Unreal's `P=0 Y=90 R=0`, whose Y is no position.
fn is_angle(word: &str) -> bool {
    matches!(word, "P" | "R")
}

impl<'a> Scanner<'a> {
    pub fn new(decimal_commas: bool) -> Self {
        Self {
            decimal_commas,
            tokens: Vec::new(),
            parents: Vec::new(),
            too_deep: 0,
            label: Vec::new(),
            vector: String::new(),
            name: String::new(),
            numbers: Vec::new(),
        }
    }

    /// Reads the numbers from `at` into `self.numbers`. Returns the token after them, and whether
    /// their brackets were closed.
    fn read_numbers(&mut self, mut at: usize) -> (usize, bool) {
        self.numbers.clear();
        let (start, mut depth) = (at, 0);
        while let Some(&token) = self.tokens.get(at) {
            match token {
                Token::Number(number, _) => self.numbers.push(number),
                // Each bracket of a long run would otherwise scan all the rest.
                _ if self.numbers.is_empty() && at > start + MAX_DEPTH => break,
                Token::Open if depth > 0 || self.numbers.is_empty() => depth += 1,
                Token::Close if depth == 1 => return (at + 1, true),
                Token::Close if depth > 1 => depth -= 1,
                Token::Separator
                    if depth > 0 || matches!(self.tokens.get(at + 1), Some(Token::Number(..))) => {}
                Token::Word(word) if depth > 0 && is_type_name(word) => {}
                // The units of `(1m, 2m)` and `(1 m/s, 2 m/s)`.
                Token::Word("m" | "px") if depth > 0 && !self.numbers.is_empty() => {
                    at += if self.tokens[at + 1..].starts_with(&[Token::Other, Token::Word("s")]) {
                        2
                    } else {
                        0
                    };
                }
                // NumPy's `array([1, 2], dtype=float32)`.
                Token::Word("dtype") if depth > 0 && at + 3 < self.tokens.len() => at += 2,
                _ => break,
            }
            at += 1;
        }
        (at, depth == 0)
    }

    /// Sets `self.name` to the waiting label, after the labels of the brackets around it.
    fn take_label(&mut self) {
        if let [before @ .., last] = &self.label[..]
            && (is_axis(last) || is_angle(last) && self.numbers.len() == 1)
        {
            if !before.is_empty() {
                self.vector = before.join(" ");
            }
            if *last == "P" {
                self.vector.push_str(" rotation");
            }
            self.label.drain(..self.label.len() - 1);
        } else {
            self.vector.clear();
        }
        self.name.clear();
        let outer = self.parents.iter().map(String::as_str).chain([&*self.vector]);
        for word in outer.chain(self.label.drain(..)).filter(|word| !word.is_empty()) {
            self.name.extend([if self.name.is_empty() { "" } else { " " }, word]);
        }
    }

    /// Calls `found` with each label in `line`, and its value.
    pub fn scan(&mut self, line: &'a str, mut found: impl FnMut(&str, Value)) {
        tokenize(line, self.decimal_commas, &mut self.tokens);
        self.label.clear();
        self.vector.clear();
        // Brackets carry on only over indented lines, so one that is never closed does no harm.
        if !line.starts_with([' ', '\t']) {
            self.parents.clear();
            self.too_deep = 0;
        }
        let (mut at, mut unlabelled) = (0, UNLABELLED.iter());
        while let Some(&token) = self.tokens.get(at) {
            let after_assign = at > 0 && matches!(self.tokens[at - 1], Token::Assign(_));
            let next = self.tokens.get(at + 1).copied();
            at += 1;
            match token {
                Token::Word(word) if is_type_name(word) => {}
                Token::Word(word)
                    if after_assign && next == Some(Token::Open) && self.wraps_value(word) => {}
                Token::Word(word)
                    if after_assign && !self.label.is_empty() && self.is_plain_value(at) =>
                {
                    self.take_label();
                    found(&self.name, Value::Word(word));
                }
                Token::Word(word) => {
                    if after_assign && !is_axis(word) && !is_angle(word) {
                        self.label.clear();
                    } else if self.label.len() == LABEL_WORDS {
                        self.label.remove(0);
                    }
                    self.label.push(word);
                    // The unit in `Time (ms): 16`.
                    if let [Token::Open, Token::Word(unit), Token::Close, ..] = self.tokens[at..] {
                        if names::is_unit(unit) {
                            self.label.push(unit);
                            at += 3;
                        }
                    } else if let [
                        Token::Open,
                        Token::Word(length),
                        Token::Other,
                        Token::Word(time),
                        Token::Close,
                        ..,
                    ] = self.tokens[at..]
                    {
                        self.label.extend([length, time]);
                        at += 5;
                    }
                }
                Token::Stamp(stamp) if self.label.is_empty() || !after_assign => {
                    self.label.clear();
                    found(LINE_STAMP, Value::Stamp(stamp));
                }
                Token::Stamp(stamp) => {
                    self.take_label();
                    found(&self.name, Value::Stamp(stamp));
                }
                Token::Number(..) | Token::Open => {
                    let (end, closed) = self.read_numbers(at - 1);
                    if self.numbers.is_empty() {
                        self.open();
                    } else if self.label.is_empty() {
                        let leads = at == 1 && self.numbers.len() == 1 && self.parents.is_empty();
                        at = end;
                        if leads && !closed && line.starts_with('(') {
                            found(UNLABELLED[0], Value::Broken);
                        } else if leads {
                            self.name = LINE_NUMBER.into();
                            at = self.append_unit(at);
                            found(&self.name, Value::Numbers(&self.numbers, ""));
                        } else if token == Token::Open
                            && self.numbers.len() > 1
                            && let Some(name) = unlabelled.next()
                        {
                            found(
                                name,
                                if closed {
                                    Value::Numbers(&self.numbers, "")
                                } else {
                                    Value::Broken
                                },
                            );
                        }
                    } else {
                        let (end, text) = self.split_off_scalar(token, at, end);
                        if self.label.last() == Some(&"at") && self.numbers.len() > 1 {
                            self.label.push("position");
                        }
                        self.take_label();
                        at = self.append_unit(end);
                        found(
                            &self.name,
                            if closed {
                                Value::Numbers(&self.numbers, text)
                            } else {
                                Value::Broken
                            },
                        );
                    }
                }
                Token::Close => {
                    self.label.clear();
                    self.vector.clear();
                    if self.too_deep > 0 {
                        self.too_deep -= 1;
                    } else {
                        self.parents.pop();
                    }
                }
                Token::Assign(_)
                    if matches!(next, None | Some(Token::Other | Token::Separator))
                        && !self.label.is_empty() =>
                {
                    self.take_label();
                    found(&self.name, Value::Broken);
                }
                Token::Assign(_) => {}
                Token::Separator | Token::Other => self.label.clear(),
            }
        }
    }

    /// Whether a word before a bracket is a type of the game's own, as in `pos=MyPoint(1, 2)`.
    fn wraps_value(&self, word: &str) -> bool {
        let is_known = |name: &str| names::meaning(name).is_some();
        self.label.last().is_some_and(|label| is_known(label)) && !is_known(word)
    }

    /// Whether the word before `at` is a value, as in `name=Ball`, and not part of the next label,
    /// as in `Warning: Ball position: (1, 2)`.
    fn is_plain_value(&self, at: usize) -> bool {
        match self.tokens.get(at) {
            Some(Token::Assign(_) | Token::Open | Token::Number(..)) => false,
            Some(Token::Word(_)) => {
                self.tokens[at - 2] == Token::Assign('=')
                    || self.label.last().is_some_and(|label| names::meaning(label).is_some())
            }
            _ => true,
        }
    }

    /// In `frame 3, 0.5, 10` only the first number is the frame.
    fn split_off_scalar(&mut self, first: Token<'a>, at: usize, end: usize) -> (usize, &'a str) {
        let Token::Number(_, text) = first else { return (end, "") };
        let is_vector = |label: &&str| {
            !is_axis(label)
                && names::meaning(label).is_none_or(|meaning| {
                    matches!(
                        meaning.quantity,
                        names::Quantity::Position | names::Quantity::Velocity
                    )
                })
        };
        if self.numbers.len() > 1 && !self.label.last().is_some_and(is_vector) {
            self.numbers.truncate(1);
            return (at, text);
        }
        (end, text)
    }

    /// Adds a unit that follows a value, as in `t=16ms`, to its name. Returns the token after it.
    fn append_unit(&mut self, mut at: usize) -> usize {
        let is_label = |at: usize| {
            matches!(self.tokens.get(at + 1), Some(Token::Assign(_)))
                && matches!(self.tokens.get(at + 2), Some(Token::Number(..)))
        };
        if let Some(&Token::Word(unit)) = self.tokens.get(at)
            && names::is_unit(unit)
            && !is_label(at)
        {
            self.name.extend([" ", unit]);
            at += 1;
            if let [Token::Other, Token::Word(time @ ("s" | "h")), ..] = self.tokens[at..] {
                self.name.extend(["/", time]);
                at += 2;
            }
        }
        at
    }

    fn open(&mut self) {
        if self.parents.len() == MAX_DEPTH {
            self.too_deep += 1;
        } else {
            self.parents.push(self.label.join(" "));
        }
        self.label.clear();
        self.vector.clear();
    }
}
