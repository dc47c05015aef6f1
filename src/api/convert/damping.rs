//! What a damping number does under its old rule and its new one.

use truearc_measure::Damping;
use truearc_message::error::Result;
use truearc_message::table::Table;
use truearc_message::text::{exact, optional, significant, vector};
use truearc_model::rule::Rule;
use truearc_oracle::Scenario;

use super::conversion::{Answer, ConvertedDamping};
use super::request::ConvertRequest;
use crate::api::project::describe;
use crate::api::session::Session;
use crate::api::values::magnitude;
use crate::render::text::wrap;

impl ConvertRequest {
    /// `typed` are the numbers on the bodies, without the project's.
    pub(super) fn explain(
        &self,
        session: &Session,
        [old, new]: [Damping; 2],
        typed: [f64; 2],
        answer: &mut Answer,
    ) -> Result<()> {
        let throw = match &self.scenario {
            Some(source) => session.lone_body(source, "`convert`")?,
            None => Scenario::builder()
                .velocity([12.0, 8.0])
                .gravity([0.0, -9.81])
                .duration(4.0)
                .build()?,
        };
        let gravity = magnitude(throw.gravity());
        let path_error = old.path_error(&new, &throw);
        answer.result.damping = Some(ConvertedDamping {
            damping: Some(typed[1]),
            total_damping: Some(new.number()),
            project_damping: self.project.damping(new.rule()),
            hz: Some(new.hz()),
            retain: new.retain(),
            half_life: new.half_life(),
            terminal_speed: new.terminal_speed(gravity),
            old_terminal_speed: old.terminal_speed(gravity),
            path_error: path_error.clone().ok(),
            reason: None,
        });

        let name = |damping: &Damping| format!("{} at {} Hz", damping.rule(), damping.hz());
        let mut table = Table::new([String::new(), name(&old), name(&new)]);
        table.push(["damping number".into(), significant(typed[0], 6), significant(typed[1], 6)]);
        let mut row = |label: String, value: &dyn Fn(&Damping) -> Option<f64>| {
            table.push([label, optional(value(&old), 6), optional(value(&new), 6)])
        };
        if [old, new].iter().any(|damping| damping.rule().project_damping().is_some()) {
            row("with the project's".into(), &|damping| Some(damping.number()));
        }
        row("share kept per second".into(), &Damping::retain);
        row("half-life (s)".into(), &Damping::half_life);
        row(format!("terminal speed under gravity {}", significant(gravity, 6)), &|damping| {
            damping.terminal_speed(gravity)
        });
        let place = self
            .project
            .damping(new.rule())
            .map(|added| format!("\non the body, {}", describe(added)));
        answer.paragraphs.extend([
            format!("damping for {}: {}{}", name(&new), exact(typed[1]), place.unwrap_or_default()),
            table.to_string(),
        ]);
        answer.remarks.push(match path_error {
            Ok(error) => format!(
                "The path error that remains is {}: the largest distance between the two rules' paths, thrown at {} under gravity {} for {} s.",
                significant(error, 3),
                vector(throw.start().velocity(), 6),
                vector(throw.gravity(), 6),
                throw.duration()
            ),
            Err(reason) => format!("The path error that remains was not measured: {reason}."),
        });
        for rule in Rule::all().filter(|rule| [old.rule(), new.rule()].contains(rule)) {
            session.note_basis(rule);
            if let Some(note) = rule.note().filter(|_| rule.version().is_some()) {
                answer.remarks.push(format!("{rule}: {note}"));
            }
        }
        answer.paragraphs.extend(answer.remarks.iter().map(|remark| wrap(remark)));
        Ok(())
    }
}
