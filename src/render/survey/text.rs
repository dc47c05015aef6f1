//! A survey for a terminal.

use truearc_measure::Survey;

use super::answer::answer;
use super::caveats::caveats;
use super::groups::AlikeRules;
use super::tables;
use crate::render::text::wrap;

/// The answer, the tables and the caveats, 100 columns wide.
pub fn text(survey: &Survey) -> String {
    let groups = AlikeRules::all(survey);
    let answer: Vec<String> = answer(survey).iter().map(|line| wrap(line)).collect();
    let tables = tables::all(survey, &groups, false).into_iter();
    let paragraphs = [answer.join("\n")]
        .into_iter()
        .chain(tables.map(|(heading, table)| format!("{}\n{table}", wrap(&heading))))
        .chain(caveats(survey).into_iter().map(|caveat| wrap(&caveat)));
    paragraphs.collect::<Vec<_>>().join("\n\n")
}
