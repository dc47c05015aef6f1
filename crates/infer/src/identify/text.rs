//! What a fit of a log found, as text.

use std::fmt::{self, Formatter, Write as _};

use truearc_measure::findings::phase_table;
use truearc_message::digits::{brief, roundest};
use truearc_message::table::Table;
use truearc_message::text::significant;
use truearc_model::rule::Basis;
use truearc_model::vector::AXIS_NAMES;

use super::identification::Identification;
use super::ranking::Candidate;

/// A number to the digits that the log supports.
fn tidy(value: f64, uncertainty: f64) -> String {
    roundest(value, uncertainty.max(5e-7 * value.abs().min((1.0 - value).abs().max(1e-6))))
        .to_string()
}

/// A number with a digit to spare, and its uncertainty.
fn with_uncertainty(value: f64, uncertainty: f64) -> String {
    format!(
        "{} +/- {}",
        tidy(value, uncertainty / 10.0),
        significant(uncertainty.max(1e-15 * value.abs()), 1)
    )
}

impl Candidate {
    /// Its constants other than gravity, and its gravity.
    fn numbers(&self, show: fn(f64, f64) -> String) -> [String; 2] {
        let list = |vector: &[f64], within: f64| {
            vector.iter().map(|&it| tidy(it, within)).collect::<Vec<_>>().join(", ")
        };
        let mut constants =
            self.damping.map_or("fixed".into(), |damping| show(damping, self.damping_uncertainty));
        if let Some((value, within)) =
            self.coefficient.zip(self.coefficient_uncertainty).filter(|_| !self.rule.is_quadratic())
        {
            let linear =
                if self.damping == Some(0.0) { String::new() } else { format!("{constants}, ") };
            constants = format!("{linear}quadratic {}", show(value, within));
        }
        if let (Some((value, within)), Some(anchor)) =
            (self.stiffness.zip(self.stiffness_uncertainty), &self.anchor)
        {
            let _ = write!(
                constants,
                ", stiffness {}, anchor ({})",
                show(value, within),
                list(anchor, self.anchor_uncertainty)
            );
        }
        if let (Some((rate, within)), Some(about)) =
            (self.lift_rate.zip(self.lift_uncertainty), self.lift)
        {
            let _ = write!(
                constants,
                ", and a force across the velocity of rate {}, about ({})",
                show(rate, within),
                list(&about, within)
            );
        }
        [constants, list(&self.gravity, self.gravity_uncertainty)]
    }
}

impl Identification {
    fn extent(&self) -> String {
        let mut flights = self.lines_fitted.clone();
        flights.sort_unstable();
        let lines: Vec<String> =
            flights.iter().map(|[first, last]| format!("{first}-{last}")).collect();
        let uneven = if self.even { "" } else { " on average, in uneven steps" };
        format!("lines {} at {} Hz{uneven}", lines.join(", "), brief(self.hz))
    }

    /// Why there is no candidate, and which came nearest.
    #[doc(hidden)]
    pub fn no_fit(&self) -> String {
        let mut text = format!(
            "no rule fits {}, within the log's precision of {:.1e}",
            self.extent(),
            self.precision
        );
        if let Some(nearest) = &self.nearest {
            let [damping, gravity] = nearest.numbers(tidy);
            let _ = write!(
                text,
                "\n  nearest: `{}` with damping {damping} and gravity ({gravity}), off by {:.1e}",
                nearest.rule, nearest.residual
            );
        }
        self.help.iter().fold(text, |text, help| format!("{text}\n  help: {help}"))
    }

    fn write_measured(&self, out: &mut String, noise: f64) -> fmt::Result {
        let noise =
            self.noise_uncertainty.map_or(brief(noise), |within| with_uncertainty(noise, within));
        write!(out, "As measured data, {} fit this", self.extent())?;
        match self.rough {
            true => write!(out, " only roughly, with misses of {noise} that follow a pattern:")?,
            false => write!(out, ", with a noise of {noise}:")?,
        }
        for (at, candidate) in self.candidates.iter().enumerate() {
            let [constants, _] = candidate.numbers(with_uncertainty);
            let law = match candidate.law {
                "none" => "a vacuum".into(),
                "linear" => format!("linear drag of rate {constants}"),
                "lift" => format!("lift: linear drag of rate {constants}"),
                "spring" => format!("a spring with damping {constants}"),
                _ => format!("drag that is {constants}"),
            };
            let within = candidate.gravity_uncertainty;
            let gravity: Vec<String> =
                candidate.gravity.iter().map(|&it| tidy(it, within / 10.0)).collect();
            write!(out, "\n  {}{law}, and ", if at > 0 { "or " } else { "" })?;
            match self.rough && candidate.gravity.iter().all(|it| it.abs() < 8.0 * within) {
                true => write!(out, "a gravity that these lines do not settle")?,
                false => {
                    write!(out, "gravity ({}) +/- {}", gravity.join(", "), significant(within, 1))?
                }
            }
        }
        Ok(())
    }

    fn write_rules(&self, out: &mut String, best: &Candidate) -> fmt::Result {
        // Rules with the same numbers share a line.
        let mut rows: Vec<[String; 5]> = Vec::new();
        for candidate in &self.candidates {
            let [mut damping, mut gravity] = candidate.numbers(tidy);
            if let Some(typed) = &candidate.to_type {
                let [for_damping, for_gravity] = typed.remarks(candidate.damping_uncertainty);
                (damping, gravity) = (damping + &for_damping, gravity + &for_gravity);
            }
            let name = format!(
                "{}{}",
                candidate.rule,
                if candidate.basis == Basis::Read { "*" } else { "" }
            );
            let row = [
                candidate.group.to_string(),
                damping,
                gravity,
                format!("{:.1e}", candidate.residual),
                name,
            ];
            match rows.iter_mut().find(|other| other[..3] == row[..3]) {
                Some(other) => other[4].extend([", ", &row[4]]),
                None => rows.push(row),
            }
        }
        let mut table = Table::new(["group", "damping", "gravity", "residual", "rules"]);
        rows.into_iter().for_each(|row| table.push(row));
        write!(
            out,
            "These rules fit {}, within {:.1e}:\n\n{table}\n",
            self.extent(),
            self.precision
        )?;
        if best.damping.is_some() {
            write!(out, "\nThe first damping is {}", best.numbers(with_uncertainty)[0])?;
            out.extend(
                best.to_type.iter().map(|it| it.remarks(best.damping_uncertainty)[0].clone()),
            );
            match best.retain_per_step.filter(|&share| share < 1.0) {
                Some(share) => {
                    write!(out, ", which keeps {} a step.", tidy(share, 1e-4 * (1.0 - share)))?
                }
                None => write!(out, ".")?,
            }
        }
        if self.candidates.iter().any(|candidate| candidate.basis == Basis::Read) {
            write!(out, "\n* The engine was not run: its rule rests on reading alone.")?;
        }
        if self.candidates.get(1).is_some_and(|rival| rival.group == best.group) {
            write!(out, "\nThis log cannot tell apart the rules of one group.")?;
        }
        Ok(())
    }
}

/// The phases, and the rules that fit or the one that came nearest.
impl fmt::Display for Identification {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let no_fit = if self.candidates.is_empty() { self.no_fit() } else { String::new() };
        write!(out, "{}{no_fit}", self.findings())
    }
}

impl Identification {
    /// The phases, and the rules that fit, if any do.
    #[doc(hidden)]
    pub fn findings(&self) -> String {
        let mut text = String::new();
        let _ = self.write_findings(&mut text);
        text
    }

    /// What was measured, apart from the phases and the rules: a sentence or a list each.
    #[doc(hidden)]
    pub fn measurements(&self) -> Vec<String> {
        let law = self.noise.filter(|_| !self.candidates.is_empty()).map(|noise| {
            let mut text = String::new();
            let _ = self.write_measured(&mut text, noise);
            text
        });
        [law, self.restitution_line(), self.clamp_line()].into_iter().flatten().collect()
    }

    /// How much of the log the first candidate accounts for.
    #[doc(hidden)]
    pub fn share_line(&self) -> String {
        format!(
            "The fit explains {:.0}% of the rows in which the body's velocity changes.",
            100.0 * self.explained
        )
    }

    fn restitution_line(&self) -> Option<String> {
        let (share, within) = self.restitution.zip(self.restitution_uncertainty)?;
        Some(format!("The restitution is {}.", with_uncertainty(share, within)))
    }

    fn clamp_line(&self) -> Option<String> {
        let clamp = self.clamp.as_ref()?;
        let what = clamp.axis.map_or("the speed".into(), |axis| {
            format!("the velocity along {}", AXIS_NAMES[axis as usize])
        });
        Some(format!(
            "A speed clamp: {what} is held at {} from line {}.",
            clamp.speed, clamp.lines[0]
        ))
    }

    fn write_findings(&self, out: &mut String) -> fmt::Result {
        if !self.phases.is_empty() {
            write!(out, "{}\n\n", phase_table(&self.phases))?;
        }
        self.restitution_line().iter().try_for_each(|line| writeln!(out, "{line}"))?;
        let Some(best) = self.candidates.first() else { return Ok(()) };
        match self.noise {
            Some(noise) => self.write_measured(out, noise)?,
            None => self.write_rules(out, best)?,
        }
        write!(out, "\n{}", self.share_line())?;
        self.clamp_line().iter().try_for_each(|line| write!(out, "\n{line}"))?;
        self.help.iter().try_for_each(|help| write!(out, "\nhelp: {help}"))
    }
}
