//! Reads prints in which a word changes from row to row. The name of a state, such as `jump` or
//! `true`, is taken out, so that it does not split the rows. The name of another body is not.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use truearc_message::error::{Error, Result};
use truearc_message::names::{quoted, quoted_list};
use truearc_message::note::Note;
use truearc_message::setting::Setting;

use super::continuity;
use super::options::LogOptions;
use super::record::{Record, Sheet};
use super::skeleton::statements;
use super::variants::{Edit, Variants};
use crate::names;

/// How many of the commonest families of lines are tried as the rows.
const FAMILIES_TRIED: usize = 3;
/// Lines that are fewer than the rows by this factor are messages, and no second body.
const RARE: usize = 4;

type Reader<'a> = &'a dyn Fn(&str, &LogOptions) -> Result<Sheet>;

/// Lines that differ only in their words.
struct Family<'a> {
    variants: &'a Variants<'a>,
    /// Its variants, in order, but for those that the options rule out.
    members: Vec<usize>,
    /// For each member, its lines and the tokens that tell it from the others.
    lines: Vec<Vec<usize>>,
    differences: Vec<Vec<Range<usize>>>,
    options: LogOptions,
}

/// What `read` makes of the text without its states.
pub fn read(text: &str, options: &LogOptions, read: Reader) -> Result<Sheet> {
    // Words are taken out line by line, so each row needs a line of its own.
    if has_one_wording(text) || !statements(text).is_sorted_by(|a, b| a.0 < b.0) {
        return read(text, options);
    }
    let variants = Variants::of(text, options.decimal);
    let mut families = BTreeMap::<usize, BTreeMap<usize, Vec<usize>>>::new();
    for &(line, variant) in &variants.lines {
        let lines = families.entry(variants.all[variant].family).or_default().entry(variant);
        lines.or_default().push(line);
    }
    let mut families: Vec<Family> = families
        .into_values()
        .filter(|members| members.len() > 1)
        // Lines that come again and again with the same numbers are a stack trace.
        .filter(|members| {
            members.iter().any(|(&it, lines)| variants.all[it].changes || lines.len() == 1)
        })
        .filter_map(|members| Family::new(&variants, members, options))
        .collect();
    families.sort_by_key(|family| Reverse(family.lines.iter().map(Vec::len).sum::<usize>()));
    let mut tried = families.iter().take(FAMILIES_TRIED);
    tried.find_map(|family| family.read(&families, read)).unwrap_or_else(|| read(text, options))
}

/// Whether the lines with a digit all have the same letters. Most logs do, and this is far quicker
/// to find than their variants.
fn has_one_wording(text: &str) -> bool {
    fn letters(line: &str) -> impl Iterator<Item = u8> {
        line.bytes().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
    }
    let mut lines = text.lines().filter(|line| line.bytes().any(|byte| byte.is_ascii_digit()));
    lines.next().is_none_or(|first| lines.all(|line| letters(line).eq(letters(first))))
}

/// Whether `line` has `name` in it as a whole word.
pub fn mentions(line: &str, name: &str) -> bool {
    let (line, name) = (line.to_lowercase(), name.to_lowercase());
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    line.match_indices(&name).any(|(at, _)| {
        !line[..at].ends_with(is_part) && !line[at + name.len()..].starts_with(is_part)
    })
}

impl<'a> Family<'a> {
    /// `None` if no word varies, or no line is wanted.
    fn new(
        variants: &'a Variants<'a>,
        mut found: BTreeMap<usize, Vec<usize>>,
        options: &LogOptions,
    ) -> Option<Self> {
        let all: Vec<usize> = found.keys().copied().collect();
        let differences = variants.differences(&all);
        let words = |(&member, cuts): (&usize, &Vec<Range<usize>>)| -> Vec<&str> {
            cuts.iter().flat_map(|cut| variants.all[member].words(cut.clone())).collect()
        };
        let words: Vec<_> = all.iter().zip(&differences).map(words).collect();
        words.iter().any(|own| *own != words[0]).then_some(())?;

        let mut options = options.clone();
        let is_named = |member: usize, body: &str| mentions(variants.all[member].sample, body);
        if let Some(body) = options.body.take_if(|body| !all.iter().all(|&it| is_named(it, body))) {
            found.retain(|&member, _| is_named(member, &body));
        }
        found.retain(|_, lines| {
            lines.retain(|line| options.lines.as_ref().is_none_or(|it| it.contains(line)));
            !lines.is_empty()
        });
        let (members, lines): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        let differences = (!members.is_empty()).then(|| variants.differences(&members))?;
        Some(Self { variants, members, lines, differences, options })
    }

    /// The words that tell a member from the others.
    fn words(&self, member: usize) -> Vec<&'a str> {
        let variant = &self.variants.all[self.members[member]];
        self.differences[member].iter().flat_map(|cut| variant.words(cut.clone())).collect()
    }

    /// Whether the words say that they are states, as `state=jump` and `true` do.
    fn is_plainly_states(&self) -> bool {
        self.members.iter().zip(&self.differences).all(|(&member, cuts)| {
            let variant = &self.variants.all[member];
            cuts.iter().all(|cut| {
                variant.label_of(cut.start).is_some_and(names::is_state)
                    || !cut.is_empty() && variant.words(cut.clone()).all(names::is_flag)
            })
        })
    }

    /// The text with these members made alike, and without the family's other lines. Their words are
    /// taken out of other families too, as when the velocity has a line of its own.
    fn text_of(&self, kept: &[usize], families: &[Self]) -> String {
        let own = self.variants.all[self.members[0]].family;
        let edit = |family| if family == own { Edit::Blank } else { Edit::Keep };
        let mut edits: Vec<Edit> = self.variants.all.iter().map(|it| edit(it.family)).collect();
        let states: BTreeSet<_> = kept.iter().map(|&member| self.words(member)).collect();
        for family in families {
            let is_kept = |member: &usize| {
                if std::ptr::eq(family, self) {
                    kept.contains(member)
                } else {
                    states.contains(&family.words(*member))
                }
            };
            let alike = (0..family.members.len()).filter(is_kept);
            let alike: Vec<usize> = alike.map(|member| family.members[member]).collect();
            let cuts =
                if alike.is_empty() { Vec::new() } else { self.variants.differences(&alike) };
            alike
                .into_iter()
                .zip(cuts)
                .for_each(|(variant, cuts)| edits[variant] = Edit::Cut(cuts));
        }
        self.variants.edited(&edits)
    }

    /// `None` if the positions are not on this family's lines.
    fn read(&self, families: &[Self], read: Reader) -> Option<Result<Sheet>> {
        let all: Vec<usize> = (0..self.members.len()).collect();
        let text = self.text_of(&all, families);
        let merged = read(&text, &self.options.clone().skip_bad_rows(true)).ok()?;
        let with_member = |record: &Record| {
            let variant = self.variants.on_line(record.position_line)?;
            Some((self.members.binary_search(&variant).ok()?, *record))
        };
        let rows: Vec<_> = merged.records.iter().filter_map(with_member).collect();
        if 2 * rows.len() <= merged.records.len() {
            return None;
        }
        let mut bodies = BTreeMap::<usize, Vec<usize>>::new();
        if self.is_plainly_states() {
            bodies.insert(0, all);
        } else {
            let found = continuity::bodies(&merged, &rows, all.len());
            all.into_iter()
                .for_each(|member| bodies.entry(found[member]).or_default().push(member));
        }
        Some(if bodies.len() > 1 {
            self.read_one_of(bodies.into_values().collect(), families, read)
        } else if merged.warnings.is_empty() {
            Ok(merged)
        } else {
            read(&text, &self.options)
        })
    }

    /// Reads the body that the log is plainly about, and says what is left out.
    fn read_one_of(
        &self,
        mut bodies: Vec<Vec<usize>>,
        families: &[Self],
        read: Reader,
    ) -> Result<Sheet> {
        let size = |body: &[usize]| body.iter().map(|&it| self.lines[it].len()).sum::<usize>();
        let name = |body: &[usize]| self.words(body[0]).join(" ");
        // A `target` or a `camera` is not the body.
        let is_other = |body: &[usize]| body.iter().all(|&it| names::is_other(&name(&[it])));
        bodies.sort_by_key(|body| (is_other(body), Reverse(size(body))));
        let is_rival = |body: &&Vec<usize>| {
            is_other(body) == is_other(&bodies[0]) && RARE * size(body) > size(&bodies[0])
        };
        let rivals: Vec<_> = bodies.iter().take_while(is_rival).collect();
        let unnamed = rivals.iter().position(|it| it.iter().any(|&it| self.words(it).is_empty()));
        if let ([first, second, ..], None) = (&rivals[..], unnamed) {
            let names: Vec<String> = rivals.iter().map(|body| name(body)).collect();
            let text = format!(
                "the rows with {} do not make one path, as with two bodies; choose one, as with",
                quoted_list(names.iter().map(|name| &**name))
            );
            let words = self.words(first[0]);
            let is_shared = |word: &&str| first.iter().all(|&it| self.words(it).contains(word));
            let is_own = |word: &&str| second.iter().all(|&it| !self.words(it).contains(word));
            let word = words.iter().copied().max_by_key(|it| (is_own(it), is_shared(it)));
            let line = self.lines[first[0]][0].max(self.lines[second[0]][0]);
            return Err(Error::invalid(text)
                .at(line)
                .suggest(Setting::Body, word.unwrap_or("NAME")));
        }
        let kept = bodies.remove(unnamed.unwrap_or(0));
        let mut sheet = read(&self.text_of(&kept, families), &self.options)?;
        let others = bodies.concat();
        if let Some(&first) = others.iter().min_by_key(|&&member| self.lines[member][0]) {
            let words = Some(name(&[first])).filter(|words| !words.is_empty());
            sheet.warnings.push(Note::new(format!(
                "{} line(s) that are not on the rows' path were left out, the first at line {}{}",
                size(&others),
                self.lines[first][0],
                words.map_or(String::new(), |words| format!(", with {}", quoted(&words)))
            )));
        }
        Ok(sheet)
    }
}
