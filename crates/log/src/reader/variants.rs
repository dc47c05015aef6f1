//! Lines that are alike but for some words: which words those are, and the text without them.

use std::collections::HashMap;
use std::ops::Range;

use super::skeleton::statements;
use super::token::{Token, Tokenizer};
use crate::names::{self, Role};

/// A log with more skeletons than this has ids in its words.
pub const MOST_VARIANTS: usize = 2_000;

/// The lines that share a skeleton.
pub struct Variant<'a> {
    /// Variants with the same numbers under the same known labels are of one family.
    pub family: usize,
    /// Its first line, with the tokens of that and the text of each.
    pub sample: &'a str,
    /// Some other line of it has other numbers.
    pub changes: bool,
    tokens: Vec<(Token<'a>, &'a str)>,
    /// The tokens before, between and after its numbers.
    gaps: Vec<Range<usize>>,
}

/// What becomes of a variant's lines.
#[derive(Clone)]
pub enum Edit {
    Keep,
    Blank,
    /// These tokens are taken out.
    Cut(Vec<Range<usize>>),
}

pub struct Variants<'a> {
    text: &'a str,
    mark: Option<char>,
    pub all: Vec<Variant<'a>>,
    /// The variant of each line that has a number, in order of lines.
    pub lines: Vec<(usize, usize)>,
}

impl<'a> Variant<'a> {
    fn new(sample: &'a str, tokenizer: &Tokenizer<'a>) -> Self {
        let texts = tokenizer.spans.iter().map(|span| &sample[span.clone()]);
        let tokens: Vec<_> = tokenizer.tokens.iter().copied().zip(texts).collect();
        let (mut gaps, mut start) = (Vec::new(), 0);
        for at in (0..tokens.len()).filter(|&at| tokens[at].0.number().is_some()) {
            gaps.push(start..at);
            let has_unit = tokens.get(at + 1).is_some_and(|next| names::is_unit(next.1));
            start = at + 1 + usize::from(has_unit);
        }
        gaps.push(start..tokens.len());
        Self { family: 0, sample, changes: false, tokens, gaps }
    }

    /// What a state cannot change: each number's depth in brackets, the labels that say what the
    /// numbers are, and a body's stated name.
    fn outline(&self) -> String {
        let (mut outline, mut depth) = (String::new(), 0);
        for (at, &(token, text)) in self.tokens.iter().enumerate() {
            let mut after = self.tokens[at + 1..].iter().map(|it| it.0);
            match token {
                Token::Open => depth += 1,
                Token::Close => depth -= 1,
                Token::Number(..) => outline += &format!("{depth} "),
                Token::Stamp(_) => outline += ": ",
                Token::Word(_) if !names::is_unit(text) => {
                    let is_assigned = after.clone().next() == Some(Token::Assign('='));
                    let value = after.find(|it| !matches!(it, Token::Assign(_) | Token::Open));
                    let has_number = value.is_some_and(|it| it.number().is_some());
                    let meaning = names::meaning(text);
                    // `wall` may be a clock, and is more often a state.
                    let is_sure = meaning.as_ref().is_some_and(|it| it.doubt < 2);
                    match (meaning.map(|it| it.role), value) {
                        (Some(Role::Body), Some(Token::Word(name))) if self.is_value(at + 2) => {
                            outline.extend([name, " "])
                        }
                        (Some(Role::Position | Role::Velocity), _) => outline.extend([text, " "]),
                        _ if has_number && (is_assigned || is_sure) => outline.extend([text, " "]),
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        outline
    }

    fn is_value(&self, at: usize) -> bool {
        at > 0 && matches!(self.tokens.get(at - 1), Some((Token::Assign(_), _)))
    }

    pub fn words(&self, tokens: Range<usize>) -> impl Iterator<Item = &'a str> {
        let words = self.tokens[tokens].iter().filter(|it| matches!(it.0, Token::Word(_)));
        words.map(|it| it.1)
    }

    /// The label that the token at `at` is the value of.
    pub fn label_of(&self, at: usize) -> Option<&'a str> {
        (at > 1 && self.is_value(at)).then(|| self.tokens[at - 2].1)
    }

    /// The line without the tokens of `cuts`. `spans` are its own tokens.
    fn cut(&self, line: &str, spans: &[Range<usize>], cuts: &[Range<usize>], into: &mut String) {
        let token = |at: usize| self.tokens.get(at).copied();
        let separates = |at| token(at).is_some_and(|it| it.0 == Token::Separator || it.1 == "|");
        let mut rest = 0;
        for &Range { mut start, mut end } in cuts {
            // A whole cell goes with one of its separators.
            let is_last = token(end).is_none_or(|it| it.0 == Token::Close);
            if start > 0 && separates(start - 1) && (separates(end) || is_last) {
                start -= 1;
            } else if separates(end) && (start == 0 || self.tokens[start - 1].0 == Token::Open) {
                end += 1;
            }
            let from = start.checked_sub(1).map_or(0, |before| spans[before].end).max(rest);
            into.push_str(&line[rest..from]);
            // A label keeps a value, or it would take the next.
            into.push_str(if self.is_value(start) { "~" } else { "" });
            rest = spans.get(end).map_or(line.trim_end().len(), |next| next.start).max(from);
            // Tabs or spaces may be a table's delimiter.
            let space = line[from..rest].chars().find(|it| it.is_whitespace());
            into.extend(space.filter(|_| start > 0 && end < spans.len() && !separates(end)));
        }
        into.push_str(&line[rest..]);
    }
}

impl<'a> Variants<'a> {
    pub fn of(text: &'a str, mark: Option<char>) -> Self {
        let (mut all, mut lines) = (Vec::<Variant>::new(), Vec::new());
        let (mut skeletons, mut families) = (HashMap::<_, usize>::new(), HashMap::new());
        let mut tokenizer = Tokenizer::new(text, mark);
        for (line, statement) in statements(text).filter(|it| !it.1.trim_end().contains('\n')) {
            tokenizer.split(statement);
            if let Some(&variant) = skeletons.get(&tokenizer.skeleton) {
                all[variant].changes |= statement.trim_end() != all[variant].sample.trim_end();
                lines.push((line, variant));
            } else if all.len() < MOST_VARIANTS
                && tokenizer.tokens.iter().any(|token| token.number().is_some())
            {
                let (variant, count) = (Variant::new(statement, &tokenizer), families.len());
                let family = *families.entry(variant.outline()).or_insert(count);
                skeletons.insert(tokenizer.skeleton.clone(), all.len());
                lines.push((line, all.len()));
                all.push(Variant { family, ..variant });
            }
        }
        Self { text, mark, all, lines }
    }

    pub fn on_line(&self, line: usize) -> Option<usize> {
        Some(self.lines[self.lines.binary_search_by_key(&line, |it| it.0).ok()?].1)
    }

    /// For each of some variants of one family, the tokens that not all of them have.
    pub fn differences(&self, members: &[usize]) -> Vec<Vec<Range<usize>>> {
        let mut cuts = vec![Vec::new(); members.len()];
        for gap in 0..self.all[members[0]].gaps.len() {
            let variants = || members.iter().map(|&member| &self.all[member]);
            let gaps: Vec<_> = variants().map(|it| &it.tokens[it.gaps[gap].clone()]).collect();
            let shortest = gaps.iter().map(|gap| gap.len()).min().unwrap_or(0);
            let same_start = |&at: &usize| gaps.iter().all(|gap| gap[at].1 == gaps[0][at].1);
            let same_end = |&at: &usize| {
                gaps.iter()
                    .all(|gap| gap[gap.len() - 1 - at].1 == gaps[0][gaps[0].len() - 1 - at].1)
            };
            // The brackets next to a number are its own, and not those of `(grounded)`.
            let closes = |at: &usize| same_start(at) && gaps[0][*at].0 == Token::Close;
            let closing = (0..shortest).take_while(closes).count();
            let end = (0..shortest - closing).take_while(same_end).count();
            let start = (0..shortest - end).take_while(same_start).count();
            if gaps.iter().any(|gap| gap.len() > start + end) {
                for (cuts, variant) in cuts.iter_mut().zip(variants()) {
                    cuts.push(variant.gaps[gap].start + start..variant.gaps[gap].end - end);
                }
            }
        }
        cuts
    }

    /// The text after each variant's edit. Every line keeps its number.
    pub fn edited(&self, edits: &[Edit]) -> String {
        let mut tokenizer = Tokenizer::new(self.text, self.mark);
        let mut text = String::with_capacity(self.text.len());
        for (line, statement) in statements(self.text) {
            match self.on_line(line).map(|variant| (&self.all[variant], &edits[variant])) {
                None | Some((_, Edit::Keep)) => text.push_str(statement),
                Some((_, Edit::Blank)) => text.push('\n'),
                Some((variant, Edit::Cut(cuts))) => {
                    tokenizer.split(statement);
                    variant.cut(statement, &tokenizer.spans, cuts, &mut text);
                }
            }
        }
        text
    }
}
