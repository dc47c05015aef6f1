//! Shots at a given speed.
//!
//! The launch velocities of at most that speed reach a region at each time. An arc is a time at
//! which the target crosses that region's edge; if it never does, the time at which it comes closest
//! is the nearest miss.

use truearc_math::bisection::try_bisect;
use truearc_message::error::{Error, Result};
use truearc_model::scenario::{Law, require_positive};
use truearc_model::vector::{Components, IntoVector, difference, length};

use super::launch::{Aim, Attempt, MOST_FRAMES, TIME_RATIO, too_many_frames};
use super::reach::{Reach, Shot};

impl Aim<'_> {
    /// The launches at `speed` that pass through `target`: usually a flat arc and a lob.
    ///
    /// # Errors
    ///
    /// As [`Aim::in_time`].
    pub fn at_speed<A>(
        &self,
        target: impl IntoVector<A>,
        speed: f64,
    ) -> std::result::Result<Reach, Error> {
        require_positive("speed", speed)?;
        if let Some(clamp) = self.clamp_at(speed).filter(|_| speed > self.clamp_speed()) {
            return Err(Error::unsupported(format!("{clamp}, so aim with at most that")));
        }
        let target = self.validate(Components::of(target))?;
        let attempt =
            |time: f64, near: &Attempt| self.attempt(target, time, speed, Some(near.fit.unknowns));
        let mut attempts = self.scan(target, speed)?;

        // A narrow window of reach can fall between two times tried, but leaves a dip there.
        let dips = attempts.windows(3).filter(|three| {
            three[1].shortfall > 0.0
                && three[1].shortfall < three[0].shortfall * (1.0 - 1e-9)
                && three[1].shortfall <= three[2].shortfall
        });
        let bottoms = dips
            .map(|three| lowest(three[0].time, three[2].time, |time| attempt(time, &three[1])))
            .collect::<Result<Vec<_>>>()?;
        attempts.extend(bottoms);
        attempts.sort_by(|a, b| a.time.total_cmp(&b.time));

        let mut shots: Vec<Shot> = Vec::new();
        for pair in attempts
            .windows(2)
            .filter(|pair| (pair[0].shortfall > 0.0) != (pair[1].shortfall > 0.0))
        {
            let (outside, inside) =
                if pair[0].shortfall > 0.0 { (&pair[0], &pair[1]) } else { (&pair[1], &pair[0]) };
            let mut within = attempt(inside.time, inside)?;
            try_bisect([inside.time, outside.time], 0.0, |time| {
                let middle = attempt(time, &within)?;
                let is_out = middle.shortfall > 0.0 || middle.fit.is_limited;
                if !is_out {
                    within = middle;
                }
                Ok::<_, Error>(is_out)
            })?;
            // At the very limit of the range the two arcs are one.
            let is_new = shots.last().is_none_or(|last| within.time > last.time * (1.0 + 1e-7));
            if is_new && within.fit.unknowns.norm() > speed * (1.0 - 1e-6) {
                shots.push(self.shot(&within));
            }
        }
        let nearest = attempts
            .iter()
            .filter(|attempt| attempt.shortfall > 0.0)
            .min_by(|a, b| a.fit.miss.total_cmp(&b.fit.miss));
        match nearest {
            _ if !shots.is_empty() => self.sort_out(shots, target),
            Some(nearest) => Ok(Reach::Miss(self.shot(nearest))),
            None => Err(Error::no_solution(
                "the body starts at the target, and no shot at this speed comes back to it",
            )),
        }
    }

    /// Attempts at growing times, from too soon to arrive until the target is hopelessly far.
    fn scan(&self, target: [f64; 3], speed: f64) -> Result<Vec<Attempt>> {
        let table = &self.scenario.table;
        let (distance, gravity) =
            (length(difference(target, table.position.values)), length(table.gravity.values));
        let thrust: f64 = table
            .input
            .iter()
            .flat_map(|input| input.acceleration.entries())
            .map(|(_, thrust)| thrust.abs())
            .sum();
        let soonest = (distance
            / (speed + length(self.scenario.wind_vector()) + length(self.target_velocity.values)))
        .min((distance / (gravity + thrust)).sqrt());
        let hang = if gravity > 0.0 { speed / gravity } else { 0.0 };
        let first = if distance > 0.0 { soonest / 4.0 } else { hang.max(1e-3) * 1e-4 };
        let frames_allow = self
            .simulation
            .map_or(f64::INFINITY, |simulation| MOST_FRAMES / simulation.rate_for(self.scenario));
        let last = (1e6 * soonest.max(hang).max(first)).min(frames_allow).max(first);
        let buttons_end =
            table.input.iter().map(|input| input.until.unwrap_or(input.at)).fold(0.0, f64::max);

        let (mut attempts, mut time, mut least): (Vec<Attempt>, _, _) =
            (Vec::new(), first, f64::INFINITY);
        while time <= last && attempts.len() < 1000 {
            let attempt =
                self.attempt(target, time, speed, attempts.last().map(|last| last.fit.unknowns))?;
            least = least.min(attempt.shortfall.max(0.0));
            // A wind that fades can carry the body far off before gravity brings it back.
            let detour = if self.scenario.law() == Law::Fading { speed * hang } else { 0.0 };
            let is_lost =
                attempt.shortfall > 10.0 * (least + distance + detour) && time > buttons_end;
            attempts.push(attempt);
            if is_lost {
                break;
            }
            time *= TIME_RATIO;
        }
        if time > frames_allow
            && gravity > 0.0
            && attempts.last().is_some_and(|last| last.shortfall <= 0.0)
        {
            return Err(too_many_frames());
        }
        // The nearest miss of a distant target may come before any shot could have arrived.
        for _ in 0..200 {
            let [first, second, ..] = &attempts[..] else { break };
            if first.shortfall <= 0.0 || first.shortfall >= second.shortfall {
                break;
            }
            let earlier =
                self.attempt(target, first.time / TIME_RATIO, speed, Some(first.fit.unknowns))?;
            attempts.insert(0, earlier);
        }
        Ok(attempts)
    }
}

/// The attempt with the least shortfall between two times, by golden section; or any within reach.
fn lowest(
    mut early: f64,
    mut late: f64,
    attempt: impl Fn(f64) -> Result<Attempt>,
) -> Result<Attempt> {
    const GOLDEN: f64 = 0.381_966_011_250_105_1;
    let mut best = attempt(early + (late - early) * GOLDEN)?;
    while best.shortfall > 0.0 && late - early > late * 1e-9 {
        let far = if best.time - early > late - best.time { early } else { late };
        let mut other = attempt(best.time + (far - best.time) * GOLDEN)?;
        if other.shortfall < best.shortfall {
            std::mem::swap(&mut best, &mut other);
        }
        *(if other.time < best.time { &mut early } else { &mut late }) = other.time;
    }
    Ok(best)
}
