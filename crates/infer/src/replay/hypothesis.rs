//! A supposed game loop, and the statements that it comes to.

use std::cmp::Reverse;
use std::mem::discriminant;

use truearc_loop::{GameLoop, Operation, Rub, Simulation, Statement};
use truearc_model::vector::{add_scaled, length};

use super::edit::{Change, Edit, Form, is_share, size};
use super::evidence::Evidence;
use super::style::{Style, follows};

/// A share of a number that is above a loop's rounding, and below anything that a log shows.
const TIE: f64 = 1e-10;
/// A button is seen this share of a frame early, so that rounding never makes it a frame late.
const EARLY: f64 = 1e-6;
/// The price of a button that is seen a frame off.
const DELAY: f64 = 0.5;

#[derive(Clone, Debug)]
pub struct Hypothesis {
    pub style: Style,
    pub edits: Vec<Edit>,
}

/// A loop, and how many rows it reproduces.
#[derive(Clone, Debug)]
pub struct Trial {
    pub hypothesis: Hypothesis,
    pub reach: usize,
}

impl Trial {
    /// The furthest first, and of those the cheapest.
    pub fn sort(trials: &mut [Self]) {
        trials.sort_by_cached_key(|it| (Reverse(it.reach), it.hypothesis.bits() as u64));
    }
}

impl Hypothesis {
    pub fn with(&self, added: &[Edit]) -> Self {
        Self { style: self.style.clone(), edits: [&self.edits, added].concat() }
    }

    pub fn is_fitted(&self) -> bool {
        self.edits.iter().any(Edit::is_fitted)
    }

    pub fn sound(style: Style) -> Self {
        Self { style, edits: Vec::new() }
    }

    pub fn in_style(&self, style: Style) -> Self {
        Self { style, edits: self.edits.clone() }
    }

    pub fn changes(&self) -> impl Iterator<Item = Change> {
        self.edits.iter().map(|edit| edit.change)
    }

    pub fn bits(&self) -> f64 {
        let is_delayed = self.style.delays.iter().any(|&delay| delay != 0);
        self.edits.iter().map(Edit::bits).sum::<f64>() + if is_delayed { DELAY } else { 0.0 }
    }
}

impl Evidence<'_> {
    /// Whether two changes are to the same thing.
    pub fn overlap(&self, one: Change, other: Change) -> bool {
        let statements = &self.baseline.game.statements;
        match (one, other) {
            (Change::Constant(one, _), Change::Constant(other, _)) => {
                let other: Vec<usize> = other.among(statements).collect();
                one.among(statements).any(|line| other.binary_search(&line).is_ok())
            }
            (Change::Add(a), Change::Add(b)) => {
                discriminant(&a.operation) == discriminant(&b.operation)
            }
            (Change::Overlook(one, _), Change::Overlook(other, _)) => one == other,
            _ => discriminant(&one) == discriminant(&other),
        }
    }

    /// Whether an edit may make the order of damping matter where it did not.
    pub fn has_edited_drag(&self, hypothesis: &Hypothesis) -> bool {
        hypothesis.changes().any(|change| {
            let operation = change.operation(&self.baseline.game.statements);
            matches!(change, Change::Law(_))
                || matches!(operation, Some(Operation::Damp | Operation::QuadraticDrag))
        })
    }

    /// `None` if its stepping cannot express it.
    pub fn game_loop(&self, Hypothesis { style, edits }: &Hypothesis) -> Option<GameLoop> {
        let (baseline, h) = (self.baseline, 1.0 / style.clock.hz);
        let stepping = &baseline.steppings[style.stepping];
        let mut game = match stepping.rule.filter(|_| style.has_own_float) {
            Some(rule) => Simulation::new(rule).game_loop(self.case.scenario).ok()?,
            None => GameLoop { integrator: stepping.integrator, ..baseline.game.clone() },
        };
        game.statements[baseline.damping] = stepping.damping;
        (game.integrator.decay, game.integrator.gravity_first) = (style.decay, style.gravity_first);
        (game.room.resolution, game.tie) = (style.resolution, TIE * f64::from(style.tie));
        let extent = length(game.start.position) + length(self.gravity()) * h * h;
        game.room.radius += TIE * f64::from(style.gap_tie) * extent;
        edits.iter().for_each(|edit| self.apply(edit, style, &mut game));

        let lag = |time: f64| {
            let delay = style.delay(baseline.edges.partition_point(|&edge| edge < time));
            (f64::from(delay) - EARLY) * h
        };
        for (own, stated) in game.statements.iter_mut().zip(&baseline.game.statements) {
            let (own, stated) = (&mut own.condition, stated.condition);
            if stated.at > 0.0 || stated.press.is_some() {
                own.at += lag(stated.at);
            }
            own.until = own
                .until
                .zip(stated.until)
                .map(|(until, stated)| (until + lag(stated)).max(own.at + EARLY * h));
        }
        let dropped = edits
            .iter()
            .find_map(|it| if let Change::Drop(line) = it.change { Some(line) } else { None });
        dropped.map(|line| game.statements.remove(line));
        let runs_here =
            stepping.rule.and_then(|rule| rule.fixed_hz()).is_none_or(|hz| hz == style.clock.hz);
        (runs_here && follows(game.integrator.scheme, game.law)).then_some(game)
    }

    fn apply(&self, edit: &Edit, style: &Style, game: &mut GameLoop) {
        let (stated, number) = (&self.baseline.game.statements, edit.number.value);
        let (statements, room, h) = (&mut game.statements, &mut game.room, 1.0 / style.clock.hz);
        match edit.change {
            Change::Constant(lines, form) => lines
                .among(stated)
                .for_each(|it| statements[it] = self.scaled(stated[it], number, form, h)),
            Change::Add(statement) => {
                statements.push(self.scaled(statement, number, Form::Sound, h))
            }
            Change::Target(lines) => {
                for line in lines.among(stated) {
                    if let Operation::MoveToward { target } | Operation::LerpVelocity { target } =
                        &mut statements[line].operation
                    {
                        *target *= number;
                    }
                }
            }
            Change::Axes(lines) => {
                for line in lines.among(stated) {
                    let own = stated[line];
                    if own.operation == Operation::Damp {
                        statements[line] = Statement::new(Operation::Damp, size(&own));
                        continue;
                    }
                    let is_steered = |axis: usize| {
                        lines.among(stated).any(|it| {
                            stated[it].condition == own.condition && stated[it].axes[axis]
                        })
                    };
                    let operation = Operation::LerpVelocity { target: 0.0 };
                    statements.push(Statement {
                        operation,
                        axes: [0, 1, 2].map(|it| !is_steered(it)),
                        ..statements[line]
                    });
                }
            }
            Change::Timer(lines, tuned) => {
                for window in lines.among(stated).map(|line| stated[line].condition) {
                    let Some(until) = window.until else { continue };
                    let count = ((until - window.at) * tuned).round() as usize;
                    let end = self.frames.later_by(style.clock, window.at, count);
                    // What takes over at the end of the window waits for the same timer.
                    for (own, stated) in statements.iter_mut().zip(stated) {
                        if stated.condition.until == Some(until) {
                            own.condition.until = Some(end);
                        } else if stated.condition.at == until {
                            own.condition.at = end;
                        }
                    }
                }
            }
            Change::Push => {
                statements.push(Statement::per_axis(Operation::Accelerate, edit.offset()))
            }
            Change::Law(law) => game.law = law,
            Change::NoWind => game.drag_wind = [0.0; 3],
            Change::Launch(only) => {
                let axes = (0..3).filter(|&axis| only.is_none_or(|only| only == axis));
                axes.for_each(|axis| game.start.velocity[axis] *= number);
            }
            Change::StartPosition => {
                game.start.position = add_scaled(game.start.position, 1.0, edit.offset())
            }
            Change::StartVelocity => {
                game.start.velocity = add_scaled(game.start.velocity, 1.0, edit.offset())
            }
            Change::Restitution { solid, with_its_like } => {
                let own = room.solids[solid].restitution;
                let like =
                    room.solids.iter_mut().filter(|it| with_its_like && it.restitution == own);
                like.for_each(|it| it.restitution = number);
                room.solids[solid].restitution = number;
            }
            Change::StillSurfaces => {
                room.solids.iter_mut().for_each(|it| it.felt_velocity = [0.0; 3])
            }
            Change::Radius => room.radius += number,
            Change::Rub(least_speed) => room.rub = Some(Rub { kept: number, least_speed }),
            Change::Friction => room.solids.iter_mut().for_each(|it| it.friction = number),
            Change::Inertia => room.inertia = room.inertia.map(|inertia| inertia * number),
            Change::Threshold(speed) => {
                // With room for a fit to move that impact a little.
                room.rest_speed =
                    1.001 * speed * room.solids.iter().map(|it| it.restitution).fold(0.0, f64::max)
            }
            Change::Overlook(solid, from) => room.overlooked = Some((solid, from)),
            // The first is done last, since it moves the others. The rest are of the log.
            Change::Drop(_) | Change::Coordinates(_) | Change::Shift(_) | Change::Timestep(_) => {}
        }
    }

    /// A statement in another form, which does `ratio` times as much in a frame of `h`.
    fn scaled(&self, statement: Statement, ratio: f64, form: Form, h: f64) -> Statement {
        let constant = statement.constant.map(|it| it * ratio);
        let excess = match form {
            Form::FactorTimesDt if statement.operation == Operation::Damp => {
                let constant = constant.map(|rate| (1.0 - rate * h) / h);
                return Statement { operation: Operation::Retain, constant, power: 1, ..statement };
            }
            // Even frames show one frame's share, and not the formula that made it.
            _ if is_share(statement.operation) && self.frames.are_even() => -1,
            Form::PerFrame => -1,
            Form::TimesDt => 1,
            Form::Sound | Form::FactorTimesDt => 0,
        };
        let constant = constant.map(|it| it * h.powi(-excess));
        Statement { constant, power: statement.power + excess, ..statement }
    }
}
