//! One of the scenario's numbers that a loop has otherwise, in words.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, brief_share, rounded, roundest};
use truearc_message::setting::Setting;
use truearc_model::rule::Rule;

use super::evidence::Evidence;
use super::game::Game;
use super::knob::{Fault, Knob, Reading};
use super::readings::decay_rate;
use super::terms::{OWN_NUMBER, Term};

/// A term, and the fault that measured the loop's number over it.
pub struct Ratio<'a> {
    pub evidence: &'a Evidence<'a>,
    pub fault: &'a Fault,
    pub term: Term,
}

impl Ratio<'_> {
    pub fn describe(&self, game: &Game) -> Diagnosis {
        let (ratio, hz) = (self.fault.values[0], self.evidence.hz);
        let (knob, Term { name, size, .. }) = (self.fault.knob, &self.term);
        let by_power = match self.fault.power {
            -1 => Some(Reading::PerFrame(self.shown(hz / ratio))),
            1 => Some(Reading::TimesDt(self.shown(hz * ratio))),
            _ => None,
        };
        match self.fault.reading.or(by_power) {
            Some(Reading::PerFrame(tuned)) if knob.is_share() || knob == Knob::SpringDamping => {
                let trouble = "damping is applied per step, not per second";
                self.wrong_factor(Cause::DampingPerStep, trouble, tuned)
            }
            Some(Reading::FactorTimesDt(tuned)) => {
                let trouble = "a factor is multiplied by dt, where it should be raised to it";
                self.wrong_factor(Cause::ExtraDt, trouble, tuned)
            }
            Some(Reading::PerFrame(tuned)) if knob.takes_dt() => self.missing_dt(tuned),
            Some(Reading::PerFrame(tuned)) => self.wrong_dt(Cause::MissingDt, "divided by dt", tuned),
            Some(Reading::TimesDt(tuned)) => self.wrong_dt(Cause::ExtraDt, "multiplied by dt once too often", tuned),
            Some(Reading::Twice) => self.twice(),
            Some(Reading::Flipped) => self.with(
                Cause::FlippedAxis,
                format!("{name} is flipped: it pulls the other way"),
                "check which way the game's axes point, and its sign in the game and in the scenario",
            ),
            Some(Reading::Absent) => self.with(
                Cause::MissingForce,
                format!("{} is not applied", name.trim_end_matches("'s rate")),
                "check that the body has it switched on, or take it out of the scenario",
            ),
            Some(Reading::Convention(number, meant, engine)) => {
                self.convention(number, meant, engine, *size)
            }
            Some(Reading::Rate(rate)) => self.wrong_rate(rate),
            Some(Reading::Unit) | None => self.other_constant(game),
        }
    }

    fn with(&self, cause: Cause, finding: String, help: impl Into<String>) -> Diagnosis {
        Diagnosis::new(cause, finding, help, &self.term.code)
    }

    /// A multiple of the ratio, to the digits that were measured.
    fn shown(&self, value: f64) -> f64 {
        let within = self.fault.uncertainty / self.fault.values[0].abs() * value.abs();
        roundest(value, within.clamp(5e-4 * value.abs(), 0.05 * value.abs() + 1e-300))
    }

    /// What the loop's number comes to in one frame.
    fn each_frame(&self) -> f64 {
        self.fault.values[0] * self.term.size / self.evidence.hz
    }

    fn right_at(&self, tuned: f64) -> String {
        let [own, hz] = [tuned, self.evidence.hz].map(brief);
        let text = format!(", which is right at {own} Hz; the log runs at {hz} Hz");
        if tuned == 1.0 { String::new() } else { text }
    }

    fn wrong_factor(&self, cause: Cause, trouble: &str, tuned: f64) -> Diagnosis {
        let what = match self.fault.knob {
            Knob::Lerp(_) => "the distance to the target speed",
            Knob::SpinDecay => "the spin",
            _ => "the velocity",
        };
        let (kept, hz) = (brief_share(1.0 - self.each_frame()), self.evidence.hz);
        let finding = format!(
            "{trouble}: {what} is multiplied by {kept} at every step{}",
            self.right_at(tuned)
        );
        let right = brief_share((-self.term.size / hz).exp());
        self.with(cause, finding, format!("at {} Hz the factor should be {right}", brief(hz)))
    }

    fn missing_dt(&self, tuned: f64) -> Diagnosis {
        let each = brief(self.each_frame());
        let what = match self.fault.knob {
            Knob::Move | Knob::Step(_) => {
                format!("each frame moves the body by {each} times its velocity")
            }
            _ => format!("{each} is applied once a frame"),
        };
        let mut help =
            String::from("find the line that does so with no dt, and put the fix in its place");
        if (self.fault.knob, self.fault.values[0]) == (Knob::Gravity, 2.0) {
            help += "; gravity added twice looks the same, and a log at another rate would tell";
        }
        let finding = format!("{} lacks dt: {what}{}", self.term.name, self.right_at(tuned));
        self.with(Cause::MissingDt, finding, help)
    }

    fn wrong_dt(&self, cause: Cause, trouble: &str, tuned: f64) -> Diagnosis {
        let Term { name, size, .. } = self.term;
        let finding = format!(
            "{name} is {trouble}: it comes to {} in place of {}{}",
            brief(self.fault.values[0] * size),
            brief(size),
            self.right_at(tuned)
        );
        let help =
            "an acceleration and the move each take one dt, and a velocity that is set takes none";
        self.with(cause, finding, help)
    }

    fn twice(&self) -> Diagnosis {
        let [own, stated] = [2.0 * self.term.size, self.term.size].map(brief);
        let help = format!(
            "look for gravity added by your own code as well as by the engine; a gravity added once a frame and tuned at {} Hz looks the same",
            brief(self.evidence.hz / 2.0)
        );
        let finding = format!("gravity is counted twice: it is {own}, not {stated}");
        self.with(Cause::GravityTwice, finding, help)
    }

    fn wrong_rate(&self, rate: f64) -> Diagnosis {
        let [own, hz] = [rate, self.evidence.hz].map(brief);
        let finding =
            format!("the loop takes steps of 1/{own} s, and its rows were read as {hz} Hz");
        let help = "if the log has times, the loop's dt is not the time that passes; if it counts frames, pass";
        let cause = Diagnosis::new(Cause::WrongRate, finding, help, "dt = now - last_frame_time");
        Diagnosis { help: cause.help.suggest(Setting::Hz, own), ..cause }
    }

    /// The rate behind a share. Even frames show one frame's share, and not the formula that made it.
    fn own_rate(&self, game: &Game, loss: f64) -> Option<f64> {
        let (hz, decay) = (self.evidence.hz, -(-loss).ln_1p());
        let factor = match self.fault.knob {
            Knob::Drag => game.style.stepping.scheme().factor(),
            _ => game.style.lerp,
        };
        let by_formula = factor.number_for(decay, 1.0 / hz).filter(|_| !self.evidence.is_even);
        let rate = Some(by_formula.unwrap_or(decay * hz)).filter(|rate| rate.is_finite())?;
        let formulas = (rate * loss).abs().min(0.02 * rate.abs()) / 2.0;
        Some(roundest(rate, formulas + (self.shown(rate) - rate).abs()))
    }

    fn other_constant(&self, game: &Game) -> Diagnosis {
        let (knob, ratio, hz) = (self.fault.knob, self.fault.values[0], self.evidence.hz);
        let (scenario, Term { name, size, .. }) = (self.evidence.case.scenario, &self.term);
        let own = ratio * if *size == 0.0 { 1.0 } else { *size };
        let list = |ratio: f64| {
            let parts = scenario.gravity().iter().map(|it| self.shown(it * ratio).to_string());
            parts.collect::<Vec<_>>().join(", ")
        };
        let finding = match knob {
            Knob::Gravity => format!("gravity is ({}), not ({})", list(ratio), list(1.0)),
            Knob::Move => {
                format!("the body moves {} times as far as its velocity says", self.shown(ratio))
            }
            _ => {
                let rate = self.own_rate(game, own / hz).filter(|_| knob.is_share());
                format!("{name} is {}, not {}", rate.unwrap_or(self.shown(own)), brief(*size))
            }
        };
        // People type round numbers, so one that is rounder for a frame than for a second is suspect.
        let [(each, digits), (_, whole)] = [own / hz, own].map(|it| rounded(it, 2e-4 * it.abs()));
        let mut help = String::from(OWN_NUMBER);
        if knob.takes_dt() && !knob.is_share() && digits < whole && digits <= 2 {
            help += &format!(
                "; it is also {each} a frame, and `diff` with a log at another rate would show whether that lacks dt"
            );
        }
        self.with(Cause::OtherConstants, finding, help)
    }

    fn convention(&self, number: f64, meant: &str, engine: Rule, rate: f64) -> Diagnosis {
        let actual = decay_rate(engine, number, self.evidence.hz).unwrap_or(rate);
        let reads_alike = |it: &Rule| {
            decay_rate(*it, number, self.evidence.hz)
                .is_some_and(|other| (other / actual - 1.0).abs() < 1e-9)
        };
        let engines = || Rule::all().filter(|rule| rule.version().is_some()).filter(reads_alike);
        let names: Vec<String> = engines().map(|rule| format!("`{rule}`")).collect();
        let finding = format!(
            "the damping number is from another engine's convention: {} is meant as {meant}, but in {} it keeps {}% of the velocity each second, not {}%",
            brief(number),
            names.join(", "),
            brief(100.0 * (-actual).exp()),
            brief(100.0 * (-rate).exp())
        );
        let right = engine.damping_for(rate, self.evidence.hz).map_or("?".into(), brief_share);
        let added = engines().find_map(|rule| Some((rule, rule.project_damping()?)));
        let less = added.map_or(String::new(), |(rule, project)| {
            format!(", less the {project} that a `{rule}` project adds to a body's")
        });
        let help = format!(
            "there, at {} Hz, use {right}{less}; `convert` gives the number for any engine",
            brief(self.evidence.hz)
        );
        Diagnosis::new(Cause::DampingConvention, finding, help, format!("damping = {right}"))
    }
}
