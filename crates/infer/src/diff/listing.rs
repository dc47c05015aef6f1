//! The statements that an edit touches, each once, as the text of a fix.

use truearc_loop::{Operation, Statement};

use super::coordinate::Coordinate;
use super::edit::Placed;
use super::fix::{Line, Mending};
use super::pair::Pair;
use super::search::Account;
use crate::score::MARGIN;

/// The most statements of one fix.
const MOST_LINES: usize = 6;
/// Two constants are one statement's if they are within this share.
const SAME: f64 = 0.05;

pub struct Listing {
    pub lines: Vec<Line>,
    present: [bool; 3],
}

impl Line {
    /// Whether both may be the same line of the game, met twice or on two axes.
    fn is_like(&self, other: &Self) -> bool {
        let [own, others] = [self, other].map(|it| it.statement.constant[0].abs());
        let kind = |it: &Self| match it.statement.operation {
            Operation::Accelerate | Operation::MoveToward { .. } => 0,
            Operation::SetVelocity | Operation::Impulse => 1,
            _ => 2,
        };
        kind(self) == kind(other) && (own - others).abs() <= SAME * own
    }

    /// Whether it reads the same on every axis.
    fn is_for_vectors(&self) -> bool {
        use Operation::*;
        matches!(
            self.statement.operation,
            Damp | Spring | Lift | DampSpin | LerpPosition { target: None }
        )
    }
}

impl Listing {
    pub fn of(pair: &Pair, account: &Account, placed: Placed, tuned_hz: f64) -> Self {
        let matches = account.matches.iter().filter(|it| placed.covers(it.track));
        let mut all: Vec<Line> = matches
            .flat_map(|it| Mending::new(pair, it, tuned_hz).lines().collect::<Vec<_>>())
            .collect();
        all.retain(|it| placed.edit.scales_all() || it.relation.edit == Some(placed.edit));
        // The well measured first; and a lerp says more than the decay that it is when its target is zero.
        all.sort_by_key(|it| {
            (it.relation.saving < MARGIN, it.statement.operation == Operation::Damp)
        });
        let mut lines: Vec<Line> = Vec::new();
        for line in all {
            if !lines.iter().any(|it| it.coordinate == line.coordinate && it.is_like(&line)) {
                lines.push(line);
            }
        }
        lines.truncate(MOST_LINES);
        Self { lines, present: pair.present() }
    }

    /// Where there are several lines, each says when it acts.
    pub fn code(&self) -> String {
        let axes = (0..3).filter(|&axis| self.present[axis]);
        let code = |line: &Line| {
            let is_on = |axis: usize| {
                let mut twins =
                    self.lines.iter().filter(|it| it.coordinate == Coordinate::Axis(axis));
                twins.any(|it| {
                    it.statement.operation == line.statement.operation && it.is_like(line)
                })
            };
            if line.statement.operation == Operation::Lift {
                // A log shows only the product of the lift and the spin.
                format!(
                    "v += lift * {} * cross(spin, v) * dt  # with the lift that a frame has now",
                    line.statement.constant[0]
                )
            } else if line.is_for_vectors() && axes.clone().all(is_on) {
                line.statement.code(self.present)
            } else {
                line.coordinate.code(line.statement, self.present)
            }
        };
        let mut codes: Vec<(String, &Line)> = Vec::new();
        for line in &self.lines {
            let is_said = |it: &(String, &Line)| {
                it.0 == code(line)
                    || it.1.is_like(line)
                        && it.0 == it.1.statement.code(self.present)
                        && line.is_for_vectors()
            };
            codes.extend((!codes.iter().any(is_said)).then(|| (code(line), line)));
        }
        let remarked = |(code, line): &(String, &Line)| match line.statement.operation {
            Operation::SetVelocity | Operation::Impulse => {
                format!("{code}  # the launch at t = {:.2}", line.time)
            }
            _ if codes.len() > 1 && !code.contains('#') => {
                format!("{code}  # as from t = {:.2}", line.time)
            }
            _ => code.clone(),
        };
        codes.iter().map(remarked).collect::<Vec<_>>().join("\n")
    }

    /// The first line as the loop has it, for a push that lacks dt.
    pub fn as_once_a_frame(&self, each: f64) -> Option<String> {
        let statement = Statement { power: 0, ..Statement::new(Operation::Accelerate, each) };
        Some(self.lines.first()?.coordinate.code(statement, self.present))
    }

    /// On even frames, a lerp of the velocity makes the same log as this, behind a target that moves.
    pub fn as_lerp_of_position(&self) -> Option<String> {
        let line = self
            .lines
            .first()
            .filter(|it| matches!(it.statement.operation, Operation::LerpVelocity { .. }))?;
        let statement =
            Statement { operation: Operation::LerpPosition { target: None }, ..line.statement };
        Some(line.coordinate.code(statement, self.present))
    }
}
