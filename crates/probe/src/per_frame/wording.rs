//! The cause of a term that acts once a frame, and a fix that does the same at the tuned rate.

use truearc_log::names::Role;
use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};
use truearc_message::names::quoted;

use super::burst::{Subject, Term};
use super::law::Law;
use crate::fault::fixed_step_fix;
use crate::runs::Runs;
use crate::script::Script;

/// A constant is shown to at least this share of itself, and at most that.
const SHOWN: [f64; 2] = [0.02, 3e-4];
/// A constant is shown to within this many times its error.
const DEVIATIONS: f64 = 2.0;
/// A lerp's target moves on within a burst, which changes its weight by about this share.
const DRIFT: f64 = 0.0015;
/// A step within this share of one frame's time counts seconds: people type 0.016 for 1/60.
const A_FRAME: f64 = 0.05;

fn shown(value: f64, error: f64) -> f64 {
    roundest(value, (DEVIATIONS * error).min(SHOWN[0] * value.abs()).max(SHOWN[1] * value.abs()))
}

struct Wording<'a> {
    term: &'a Term<'a>,
    hz: f64,
    /// The subject, in a sentence and in code.
    what: String,
    name: String,
}

/// `is_constant` says whether a step was the same at a later time.
pub fn diagnosis(runs: &Runs, term: &Term, is_constant: bool) -> Diagnosis {
    let (quantity, label) = (term.quantity, term.quantity.quoted());
    let (what, name) = match term.subject {
        Subject::Value | Subject::Loop => (label, quantity.identifier()),
        Subject::Rate if quantity.has_role(Role::Position) => {
            (format!("the velocity of {label}"), quantity.rate_identifier())
        }
        Subject::Rate => {
            (format!("the speed at which {label} changes"), quantity.rate_identifier())
        }
        Subject::Acceleration => {
            (format!("something that accelerates {label}"), "input".to_owned())
        }
        Subject::Heading => {
            (format!("the heading that moves {label}, in radians,"), "heading".to_owned())
        }
    };
    let wording = Wording { term, hz: runs.tuned_hz(), what, name };
    match term.law {
        _ if term.subject == Subject::Loop => wording.whole_loop(),
        Law::Countdown => wording.countdown(runs.script),
        Law::Step { step, error, stops } => wording.step(shown(step, error), stops, is_constant),
        Law::Factor { factor, error, is_whole: true, .. } => {
            wording.factor(1.0 - shown(1.0 - factor, error.max(DRIFT * (1.0 - factor).abs())))
        }
        Law::Factor { .. } => wording.scaled(
            Cause::DampingPerStep,
            "loses a share once a frame, which is not always the same",
        ),
        Law::Wave => wording
            .scaled(Cause::MissingDt, "follows an angle or a count that advances once a frame"),
    }
}

impl Wording<'_> {
    fn keeps_feel(&self, advice: &str) -> String {
        format!("{advice}; these numbers keep the feel at {} Hz", brief(self.hz))
    }

    fn whole_loop(&self) -> Diagnosis {
        let finding = format!(
            "the loop that moves {} ignores dt: a frame of any length does the same",
            self.what
        );
        let help = self.keeps_feel("run that code at a fixed step, and change none of its numbers");
        Diagnosis::new(Cause::MissingDt, finding, help, fixed_step_fix(self.hz))
    }

    fn countdown(&self, script: &Script) -> Diagnosis {
        let what = self.term.quantity.quoted();
        let mut finding =
            format!("something happens to {what} after a count of frames, however long they are");
        if let Some((ends, (key, pressed))) = self.term.ends.zip(script.last_press(self.term.time))
        {
            let (wait, frames) = (brief(ends - pressed), ((ends - pressed) * self.hz).round());
            finding += &format!(
                ": at {} Hz, about {frames} frames or {wait} s after {} goes down",
                brief(self.hz),
                quoted(key)
            );
        }
        self.timer(finding, "timer", -1.0)
    }

    fn timer(&self, finding: String, name: &str, step: f64) -> Diagnosis {
        let help =
            self.keeps_feel("count it down or up by dt, and test its end with <= or >=, not ==");
        let (operator, frame) = (if step < 0.0 { '-' } else { '+' }, brief(step.abs()));
        let each_second = match shown(step.abs() * self.hz, 0.0) {
            1.0 => "dt".to_owned(),
            rate => format!("{rate} * dt"),
        };
        let fix = format!("{name} {operator}= {each_second}  # in place of {frame} a frame");
        Diagnosis::new(Cause::FrameTimer, finding, help, fix)
    }

    fn step(&self, step: f64, stops: bool, is_constant: bool) -> Diagnosis {
        let (quantity, subject) = (self.term.quantity, self.term.subject);
        let finding =
            format!("{} changes by {} a frame, however long the frame is", self.what, brief(step));
        let counts_frames = step.abs() == 1.0
            && quantity.quantum == Some(1.0)
            && (step < 0.0 || quantity.is_timer());
        let counts_seconds = (step.abs() * self.hz - 1.0).abs() < A_FRAME || quantity.is_timer();
        let is_acceleration =
            subject == Subject::Acceleration || subject == Subject::Rate && quantity.is_velocity();
        if subject == Subject::Value && !quantity.is_spatial() && (counts_frames || counts_seconds)
        {
            self.timer(finding, &self.name, step)
        } else if is_acceleration && !stops {
            let finding = format!(
                "the acceleration of {} grows with every frame, however long it is",
                quantity.quoted()
            );
            let help = "the last frame's force is kept; clear it before this frame's is added";
            Diagnosis::new(
                Cause::ForceNotCleared,
                finding,
                help,
                "acceleration = 0  # at the start of each frame",
            )
        } else if subject == Subject::Acceleration {
            self.scaled(Cause::MissingDt, "changes once a frame, however long the frame is")
        } else if !is_constant {
            Diagnosis {
                finding: finding + ", and by other amounts at other times",
                ..self.scaled(Cause::MissingDt, "")
            }
        } else {
            let (operator, rate) =
                (if step < 0.0 { '-' } else { '+' }, shown(step.abs() * self.hz, 0.0));
            let help = self.keeps_feel(
                "multiply that term by dt, and do the same where its sign is the other",
            );
            let fix = format!(
                "{} {operator}= {rate} * dt  # in place of {} a frame",
                self.name,
                brief(step.abs())
            );
            Diagnosis::new(Cause::MissingDt, finding, help, fix)
        }
    }

    /// A fix that holds whatever the term is.
    fn scaled(&self, cause: Cause, how: &str) -> Diagnosis {
        let name = if matches!(self.term.law, Law::Wave) { "phase" } else { &self.name };
        let fix = format!(
            "{name} += change * {} * dt  # change is what that line adds today",
            brief(self.hz)
        );
        Diagnosis::new(
            cause,
            format!("{} {how}", self.what),
            self.keeps_feel("multiply that term by dt"),
            fix,
        )
    }

    fn factor(&self, factor: f64) -> Diagnosis {
        let (what, name) = (&self.what, &self.name);
        let exponent = format!("exp({} * dt)", brief(libm::log(factor) * self.hz));
        let is_plain = matches!(self.term.subject, Subject::Value | Subject::Rate)
            && self.term.target.is_none();
        let (finding, fix) = if is_plain {
            let factor = roundest(factor, 1e-9);
            (
                format!("{what} is multiplied by {factor}"),
                format!("{name} *= {exponent}  # in place of *= {factor}"),
            )
        } else {
            let weight = brief(1.0 - factor);
            let target = self
                .term
                .target
                .map_or_else(String::new, |it| format!(", which is {} here,", brief(it)));
            (
                format!("{what} goes {weight} of the way to a target{target}"),
                format!(
                    "{name} = lerp({name}, target, 1 - {exponent})  # in place of the weight {weight}"
                ),
            )
        };
        let help = self.keeps_feel("put the fix in place of that line");
        let finding = format!("{finding} once a frame, however long the frame is");
        let mut diagnosis = Diagnosis::new(Cause::DampingPerStep, finding, help, fix);
        // A velocity in units a frame that is damped moves a body just as a lerp does.
        if self.term.subject == Subject::Value && self.term.quantity.has_role(Role::Position) {
            diagnosis.rivals.push(format!(
                "if the code has no target, a move in units a frame is damped, as in Verlet's method; run that code at a fixed step of 1/{} s",
                brief(self.hz)
            ));
        }
        diagnosis
    }
}
