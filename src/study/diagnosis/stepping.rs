//! The ways that a correct loop may step: the rules of the table, and what people write by hand.

use crate::{Float, Law, Rule, Scenario, Simulation};

use super::linear_rate;
use crate::log::Motion;
use crate::study::identify::rate::damping_for;
use crate::vector::padded;

/// Gravity, damping and the move, in every order.
const ORDERS: [&str; 6] = ["GDP", "DGP", "PGD", "PDG", "GPD", "DPG"];

/// How a hand-written loop turns a rate k into its factor for a step h.
#[derive(Clone, Copy, PartialEq)]
pub enum Factor {
    Exponential,
    Explicit,
    Implicit,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Stepping {
    Rule(Rule),
    ByHand(&'static str, Factor),
}

pub type States = Box<dyn Iterator<Item = Motion>>;

/// What to run.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub scenario: &'a Scenario,
    pub hz: f64,
    pub steps: f64,
    /// In place of the scenario's drag: the decay rate that a second of steps must come to.
    pub rate: Option<f64>,
    pub float: Float,
}

impl Stepping {
    /// Hand-written loops know only gravity and linear drag, so they need a `plain` scenario.
    pub fn all(plain: bool) -> impl Iterator<Item = Self> {
        let factors = [Factor::Exponential, Factor::Explicit, Factor::Implicit];
        let by_hand = ORDERS
            .into_iter()
            .flat_map(move |order| factors.map(|factor| Self::ByHand(order, factor)));
        Rule::all().map(Self::Rule).chain(by_hand.filter(move |_| plain))
    }

    pub fn rule(self) -> Option<Rule> {
        if let Self::Rule(rule) = self { Some(rule) } else { None }
    }

    pub fn describe(self) -> String {
        let (order, factor) = match self {
            Self::Rule(rule) => return format!("the `{rule}` rule"),
            Self::ByHand(order, factor) => (order, factor),
        };
        let spell = |operation| match (operation, factor) {
            ('G', _) => "v += g h",
            ('P', _) => "p += v h",
            (_, Factor::Exponential) => "v *= e^(-kh)",
            (_, Factor::Explicit) => "v *= 1 - kh",
            (_, Factor::Implicit) => "v /= 1 + kh",
        };
        format!("the step `{}`", order.chars().map(spell).collect::<Vec<_>>().join("; "))
    }

    /// The state at the start and after each step, unless this loop cannot run the scenario.
    pub fn states(self, run: Run) -> Option<States> {
        match self {
            Self::Rule(rule) => by_rule(rule, run),
            Self::ByHand(order, factor) => by_hand(order, factor, run),
        }
    }
}

fn by_rule(rule: Rule, Run { scenario, hz, steps, rate, float }: Run) -> Option<States> {
    // This rule turns any law into `linear`, which is a finding and not a bias.
    if rule.id() == "kinematic-decay" && !matches!(scenario.law(), Law::None | Law::Linear) {
        return None;
    }
    // A correct loop has a number per step tuned to its own frame rate.
    let rate = if rule.damps_per_step() { Some(rate.or(linear_rate(scenario))?) } else { rate };
    let mut simulation = Simulation::new(rule).hz(hz).float(float);
    if let Some(rate) = rate {
        simulation = simulation.damping(damping_for(rule, rate, hz)?);
    }
    let states =
        simulation.run(&scenario.to_builder().duration((steps + 0.5) / hz).build().ok()?).ok()?;
    Some(Box::new(
        states.map_while(Result::ok).map(|state| [state.position_as(), state.velocity_as()]),
    ))
}

fn by_hand(order: &'static str, factor: Factor, run: Run) -> Option<States> {
    let h = 1.0 / run.hz;
    let kept = match (run.rate, factor) {
        (Some(rate), Factor::Exponential) => (-rate * h).exp(),
        (Some(_), _) => return None,
        (None, Factor::Exponential) => (-linear_rate(run.scenario)? * h).exp(),
        (None, Factor::Explicit) => 1.0 - linear_rate(run.scenario)? * h,
        (None, Factor::Implicit) => 1.0 / (1.0 + linear_rate(run.scenario)? * h),
    };
    let (start, gravity) = (run.scenario.start(), padded(run.scenario.gravity()));
    let operate = move |[p, v]: Motion, operation| match operation {
        b'G' => [p, [0, 1, 2].map(|i| v[i] + gravity[i] * h)],
        b'D' => [p, v.map(|part| part * kept)],
        _ => [[0, 1, 2].map(|i| p[i] + v[i] * h), v],
    };
    let states =
        std::iter::successors(Some([start.position_as(), start.velocity_as()]), move |&motion| {
            Some(order.bytes().fold(motion, operate))
        });
    Some(Box::new(states.take(run.steps as usize + 1)))
}
