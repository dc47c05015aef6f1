//! Constants that are counted per step, at another frame rate.

use truearc_measure::StepRatio;
use truearc_message::error::Result;
use truearc_message::table::Table;
use truearc_message::text::exact;

use super::conversion::{Answer, PerSecond};
use super::request::ConvertRequest;
use crate::api::values::require;

impl ConvertRequest {
    pub(super) fn rescale(
        &self,
        ratios: [StepRatio; 2],
        rates: [f64; 2],
        answer: &mut Answer,
    ) -> Result<()> {
        let [from, to] = rates.map(|hz| format!("a step at {hz} Hz"));
        let mut table = Table::new([String::new(), from, to, "a second".to_owned()]);
        let (result, mut per_second) = (&mut answer.result, PerSecond::default());
        let constants = [
            (
                "speed",
                self.step_speed,
                StepRatio::speed as fn(_, _) -> _,
                [&mut result.step_speed, &mut per_second.speed],
            ),
            (
                "gravity",
                self.step_gravity,
                StepRatio::gravity,
                [&mut result.step_gravity, &mut per_second.gravity],
            ),
            (
                "factor",
                self.step_factor,
                StepRatio::factor,
                [&mut result.step_factor, &mut per_second.factor],
            ),
        ];
        for (name, old, rescale, [for_step, for_second]) in constants {
            let Some(old) = old else { continue };
            let [new, second] = ratios.map(|ratio| rescale(ratio, old));
            require(new.is_finite(), &format!("{{step_{name}}} overflows at the new rate"))?;
            (*for_step, *for_second) = (Some(new), Some(second));
            table.push([name.to_owned(), exact(old), exact(new), exact(second)]);
        }
        if !table.rows.is_empty() {
            result.per_second = Some(per_second);
            answer.paragraphs.push(table.to_string());
        }
        Ok(())
    }

    pub(super) fn convert_lerp(
        &self,
        [ratio, second]: [StepRatio; 2],
        to_hz: f64,
        answer: &mut Answer,
    ) {
        let Some(share) = self.lerp else { return };
        let (new, rate) = (ratio.lerp(share), second.lerp_rate(share));
        (answer.result.lerp, answer.result.rate) = (Some(new), Some(rate));
        let (new, rate) = (exact(new), exact(rate));
        answer.paragraphs.push(format!(
            "lerp at {to_hz} Hz: {new}\nrate: {rate}\nat any frame rate: x = lerp(x, target, 1 - exp(-{rate} * dt))"
        ));
    }
}
