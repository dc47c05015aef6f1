//! Constants carried to another rule or frame rate, and a spring's to and from how it moves.

mod conversion;
mod damping;
mod per_step;
mod request;
mod spring;
mod spring_figures;

pub use conversion::{Conversion, ConvertedDamping, ConvertedSpring, PerSecond};
pub use request::ConvertRequest;
pub use spring_figures::SpringFigures;
use truearc_measure::{Damping, StepRatio};
use truearc_message::error::{ErrorKind, Result};
use truearc_model::rule::Rule;

use super::caller::Caller;
use super::response::Response;
use super::session::Session;
use conversion::Answer;

/// Converts constants. If the new rule has no such damping number, the response has a `shortfall`.
///
/// # Errors
///
/// If an option is bad or missing, or no spring has the figures.
pub fn convert(request: &ConvertRequest, caller: &dyn Caller) -> Result<Response<Conversion>> {
    Session::run(caller, |session| request.answer(session))
}

impl ConvertRequest {
    fn answer(&self, session: &Session) -> Result<Response<Conversion>> {
        if self.spring != SpringFigures::default() {
            self.validate_for_spring()?;
            return spring::answer(&self.spring, self.damping);
        }
        let hz = self.validate()?;
        // A game that moves to another engine gets that engine's own fixed step.
        let own_hz = |rule: Option<Rule>| rule?.default_hz();
        let new_hz = own_hz(self.to).filter(|_| own_hz(self.to) != own_hz(self.from));
        let (mut answer, to_hz) = (Answer::default(), self.to_hz.or(new_hz).unwrap_or(hz));
        if let Some((from, typed)) = self.from.zip(self.damping) {
            // A body's number in Godot's 2D may be negative, so only the sum is judged.
            let old = Damping::new(from, typed + self.project.damping(from).unwrap_or(0.0), hz)?;
            let converted = old.convert(self.to.unwrap_or(from), to_hz);
            match converted
                .and_then(|new| Ok((new, self.project.to_type(new.rule(), new.number())?)))
            {
                Ok((new, to_type)) => {
                    self.explain(session, [old, new], [typed, to_type], &mut answer)?
                }
                Err(error) if error.kind() == ErrorKind::NoSolution => {
                    let reason = Some(error.clone().spelt(session.caller.spelling()).to_string());
                    answer.result.damping = Some(ConvertedDamping { reason, ..Default::default() });
                    return Ok(Response::new(answer.result, "").falling_short(error));
                }
                Err(error) => return Err(error),
            }
        }
        let ratios = [StepRatio::new(hz, to_hz)?, StepRatio::new(hz, 1.0)?];
        self.rescale(ratios, [hz, to_hz], &mut answer)?;
        self.convert_lerp(ratios, to_hz, &mut answer);
        let mut response = Response::new(answer.result, answer.paragraphs.join("\n\n"));
        response.passages.remarks = answer.remarks;
        Ok(response)
    }
}
