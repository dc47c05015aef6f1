//! Which of a loop's statements are in force, and when that next changes.

use std::sync::Arc;

use truearc_model::scenario::Stance;

use crate::statement::Statement;

/// What happens to the statement at an index. At one time, they come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Cue {
    Closes(usize),
    Opens(usize),
    /// It is the first of a press's statements.
    IsPressed(usize),
}

/// A statement whose window is open.
#[derive(Clone, Copy, Debug)]
struct Open {
    index: usize,
    holds: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Agenda {
    pub(super) statements: Arc<[Statement]>,
    cues: Arc<[(f64, Cue)]>,
    next: usize,
    /// In the loop's order.
    open: Vec<Open>,
    /// Those of buttons that are still down, in the order of their presses.
    pressed: Vec<usize>,
    /// Whether any that is open has conditions on the body.
    pub(super) reads_the_body: bool,
    /// Whether those in force have changed since this was last cleared.
    pub(super) has_changed: bool,
}

impl Agenda {
    /// Before time 0, when only statements with no condition are in force.
    pub(super) fn new(statements: Vec<Statement>) -> Self {
        let (mut cues, mut open, mut last_press) = (Vec::new(), Vec::new(), None);
        for (index, Statement { condition, .. }) in statements.iter().enumerate() {
            // Adding zero turns -0 into 0, which sorts after it.
            match condition.press {
                None if condition.is_always() => open.push(Open { index, holds: true }),
                None => cues.push((condition.at + 0.0, Cue::Opens(index))),
                press if press == last_press => {}
                Some(_) => cues.push((condition.at + 0.0, Cue::IsPressed(index))),
            }
            cues.extend(condition.until.map(|until| (until, Cue::Closes(index))));
            last_press = condition.press;
        }
        cues.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        Self {
            statements: statements.into(),
            cues: cues.into(),
            next: 0,
            open,
            pressed: Vec::new(),
            reads_the_body: false,
            has_changed: false,
        }
    }

    pub(super) fn next_time(&self) -> f64 {
        self.cues.get(self.next).map_or(f64::INFINITY, |&(time, _)| time)
    }

    /// Opens and closes windows up to the next press, if that comes by `now`, and gives its first
    /// statement.
    pub(super) fn next_press(&mut self, now: f64) -> Option<usize> {
        while let Some(&(_, cue)) = self.cues.get(self.next).filter(|(time, _)| *time <= now) {
            (self.next, self.has_changed) = (self.next + 1, true);
            match cue {
                Cue::IsPressed(first) => return Some(first),
                Cue::Opens(index) => {
                    let place = self.open.partition_point(|other| other.index < index);
                    self.open.insert(place, Open { index, holds: true });
                }
                Cue::Closes(index) => {
                    self.open.retain(|other| other.index != index);
                    self.pressed.retain(|&other| other != index);
                }
            }
            let mut conditions = self.open.iter().map(|it| self.statements[it.index].condition);
            self.reads_the_body = conditions.any(|it| it.reads_the_body());
        }
        None
    }

    /// Keeps a pressed statement in force until its window closes.
    pub(super) fn hold_down(&mut self, index: usize) {
        self.pressed.push(index);
    }

    pub(super) fn read(&mut self, stance: Stance) {
        for open in &mut self.open {
            let condition = &self.statements[open.index].condition;
            if condition.reads_the_body() && condition.holds(stance) != open.holds {
                (open.holds, self.has_changed) = (!open.holds, true);
            }
        }
    }

    pub(super) fn in_force(&self) -> impl Iterator<Item = &Statement> {
        let holding = self.open.iter().filter(|it| it.holds).map(|it| it.index);
        holding.chain(self.pressed.iter().copied()).map(|index| &self.statements[index])
    }
}
