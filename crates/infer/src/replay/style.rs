//! The choices that a loop may make without having a bug.

use truearc_loop::{
    Body, FACTORS, GameLoop, Integrator, Operation, Resolution, Simulation, Statement, Stepper,
    When,
};
use truearc_model::geometry::Shape;
use truearc_model::rule::{Factor, Float, Formula, Rule, Scheme};
use truearc_model::scenario::Law;
use truearc_oracle::Scenario;

use super::clock::Clock;

#[derive(Clone, Debug, PartialEq)]
pub struct Style {
    pub clock: Clock,
    /// Its place in [`Baseline::steppings`].
    pub stepping: usize,
    /// It computes in its engine's own type. A fit needs a smooth function, and so f64.
    pub has_own_float: bool,
    pub decay: Option<Factor>,
    pub gravity_first: bool,
    pub resolution: Resolution,
    /// For each time at which a button changes, how many frames late the loop sees it. A clock that
    /// adds up its steps reaches 0.5 as 0.49999. The last stands for all later ones.
    pub delays: Vec<i8>,
    /// The side to which rounding settles a tie in a number, and a gap of exactly 0.
    pub tie: i8,
    pub gap_tie: i8,
}

impl Style {
    pub fn new(clock: Clock) -> Self {
        Self {
            clock,
            stepping: 0,
            has_own_float: false,
            decay: None,
            gravity_first: false,
            resolution: Resolution::ALL[0],
            delays: vec![0],
            tie: 0,
            gap_tie: 1,
        }
    }

    pub fn delay(&self, edge: usize) -> i8 {
        self.delays[edge.min(self.delays.len() - 1)]
    }
}

/// A rule, or a step by hand.
pub struct Stepping {
    pub rule: Option<Rule>,
    pub integrator: Integrator,
    /// The scenario's drag, in its terms.
    pub damping: Statement,
}

impl Stepping {
    pub fn describe(&self) -> String {
        self.rule.map_or_else(|| self.integrator.describe(), |rule| format!("the `{rule}` rule"))
    }
}

/// The loop that the scenario proposes, and the ways to run it.
pub struct Baseline {
    pub game: GameLoop,
    /// The place of its statement that damps.
    pub damping: usize,
    /// The commonest first.
    pub steppings: Vec<Stepping>,
    /// One of each set of them that take the same step, as the loop is and with its drag edited.
    distinct: Vec<usize>,
    distinct_with_drag: Vec<usize>,
    /// The ways of colliding that make a difference among its surfaces.
    pub ways: Vec<Resolution>,
    /// The times at which a button changes.
    pub edges: Vec<f64>,
}

impl Baseline {
    pub fn of(scenario: &Scenario, hz: f64, is_even: bool) -> Option<Self> {
        let loop_of = |rule| Simulation::new(rule).float(Float::F64).game_loop(scenario).ok();
        let is_plain = |rule: &Rule| rule.id() == "semi-implicit";
        let game = loop_of(Rule::all().find(is_plain)?)?;
        let damping = game.statements.iter().position(|it| it.operation == Operation::Damp)?;
        // A game that fixes its own drag has the scenario's only if the scenario says so.
        let has_the_drag = |rule: &Rule| rule.fixed_hz().is_none() || scenario.engine().is_some();
        let by_rule = Rule::all().filter(has_the_drag).filter_map(|rule| {
            let GameLoop { integrator, statements, .. } = loop_of(rule)?;
            Some(Stepping { rule: Some(rule), integrator, damping: statements[damping] })
        });
        let own = game.statements[damping];
        let has_lift = scenario.lift() != 0.0;
        let is_able =
            |it: &Integrator| !has_lift || !matches!(it.scheme, Scheme::Formula(Formula::Exact));
        let by_hand = Integrator::by_hand().filter(is_able).map(|it| Stepping {
            rule: None,
            integrator: it,
            damping: own,
        });
        let mut steppings: Vec<Stepping> = by_rule.chain(by_hand).collect();
        steppings.sort_by_key(|it| {
            let is_engine = it.rule.is_some_and(|rule| rule.version().is_some());
            let clamps = it.integrator.scheme.clamp_speed(1.0).is_finite();
            (!it.rule.as_ref().is_some_and(is_plain), is_engine, clamps)
        });
        let windows = game.statements.iter().map(|it| it.condition).filter(|it| !it.is_always());
        let mut edges: Vec<f64> =
            windows.flat_map(|it| [Some(it.at), it.until]).flatten().collect();
        edges.sort_by(f64::total_cmp);
        edges.dedup();
        let (distinct, distinct_with_drag) = (Vec::new(), Vec::new());
        let is_curved = scenario.surfaces().any(|it| matches!(it.shape, Shape::Ball { .. }));
        let ways = Resolution::ALL.into_iter().filter(|&it| is_curved || it != Resolution::Project);
        let ways = ways.collect();
        let mut baseline =
            Self { game, damping, steppings, distinct, distinct_with_drag, ways, edges };
        let drag = if is_even {
            Statement { power: 0, ..Statement::new(Operation::Damp, 0.037) }
        } else {
            Statement::new(Operation::Damp, 0.37)
        };
        baseline.distinct = baseline.unlike(None, 1.0 / hz);
        baseline.distinct_with_drag = baseline.unlike(Some(drag), 1.0 / hz);
        Some(baseline)
    }

    pub fn distinct(&self, has_edited_drag: bool) -> &[usize] {
        if has_edited_drag { &self.distinct_with_drag } else { &self.distinct }
    }

    /// The steppings that differ from all before them, in a step from an arbitrary state.
    fn unlike(&self, drag: Option<Statement>, h: f64) -> Vec<usize> {
        /// A difference that is only rounding.
        const SAME: f64 = 1e-13;
        let mut game = self.game.clone();
        game.statements
            .retain(|it| it.condition.press.is_none() && it.operation != Operation::LimitFall);
        game.statements.iter_mut().for_each(|it| it.condition = When::default());
        game.law = if drag.is_some() && fades(game.law) { Law::Linear } else { game.law };
        let start = Body { position: [0.3, 0.7, 0.2], velocity: [1.3, -0.9, 0.4], ..game.start };
        let (mut kept, mut ends) = (Vec::new(), Vec::<Vec<f64>>::new());
        for (index, Stepping { rule, integrator, damping }) in self.steppings.iter().enumerate() {
            // A number that is applied once a step is a bug, and some edit's to find.
            let is_per_step = rule.is_some_and(|it| it.damps_per_step() && it.fixed_hz().is_none());
            if is_per_step || !follows(integrator.scheme, game.law) {
                continue;
            }
            (game.integrator, game.statements[self.damping]) =
                (*integrator, drag.unwrap_or(*damping));
            let mut stepper = Stepper::from(game.clone());
            stepper.press(0.0, h);
            let end = stepper.dynamics.step(start, 0.0, h);
            let end = [end.position, end.velocity].concat();
            let is_same = |other: &Vec<f64>| {
                other.iter().zip(&end).all(|(a, b)| (a - b).abs() <= SAME * a.abs().max(1.0))
            };
            let jumps = integrator.scheme.has_own_jump() && !game.room.solids.is_empty();
            if end.iter().all(|it| it.is_finite()) && (jumps || !ends.iter().any(is_same)) {
                kept.push(index);
                ends.push(end);
            }
        }
        kept
    }

    /// The ways to turn a rate into a share that make a difference to this loop.
    pub fn decays(&self) -> Vec<Option<Factor>> {
        let decays = |it: &Statement| {
            matches!(it.operation, Operation::LerpVelocity { .. } | Operation::DampSpin)
        };
        let by_hand = FACTORS.into_iter().filter(|_| self.game.statements.iter().any(decays));
        [None].into_iter().chain(by_hand.map(Some)).collect()
    }

    /// The styles that differ from `own` in one choice that has had its say by `time`.
    pub fn neighbours(&self, own: &Style, has_edited_drag: bool, time: f64) -> Vec<Style> {
        let mut styles = Vec::new();
        let passed = self.edges.partition_point(|&edge| edge <= time + 1.5 / own.clock.hz);
        for edge in (0..passed).rev().take(2) {
            for (gravity_first, delay) in
                [false, true].into_iter().flat_map(|it| [(it, 0), (it, 1), (it, -1)])
            {
                let mut delays: Vec<i8> = (0..=passed).map(|edge| own.delay(edge)).collect();
                delays[edge] = delay;
                if delay != own.delay(edge) || gravity_first != own.gravity_first {
                    styles.push(Style { delays, gravity_first, ..own.clone() });
                }
            }
        }
        // An odd way of colliding may have stood in for a late button.
        if own.resolution != Resolution::ALL[0] {
            let plain = |it: &Style| Style { resolution: Resolution::ALL[0], ..it.clone() };
            styles.extend(styles.iter().map(plain).collect::<Vec<_>>());
        }
        if passed > 0 {
            styles.extend([1, -1].map(|delay| Style { delays: vec![delay], ..own.clone() }));
        }
        if !self.game.room.solids.is_empty() {
            // A step that ends just on a surface is turned a frame later on one side of the tie.
            let ways = |gap_tie| {
                self.ways.iter().map(move |&resolution| Style {
                    resolution,
                    gap_tie,
                    ..own.clone()
                })
            };
            styles.extend(ways(own.gap_tie));
            styles.extend([1, -1, 0].map(|gap_tie| Style { gap_tie, ..own.clone() }));
            styles.extend(ways(-own.gap_tie));
        }
        styles.extend([1, -1, 0].map(|tie| Style { tie, ..own.clone() }));
        styles.extend(self.restepped(own, has_edited_drag));
        styles.retain(|style| style != own);
        styles
    }

    /// Each rule under each named way of colliding, just as `simulate` runs it.
    pub fn as_simulated(&self, plain: Style) -> impl Iterator<Item = Style> {
        let exact = Style { has_own_float: true, gap_tie: 0, ..plain };
        let ways = Resolution::ALL.into_iter().filter(|it| matches!(it, Resolution::Named(_)));
        let rules = (0..self.steppings.len()).filter(|&it| self.steppings[it].rule.is_some());
        let pairs = rules.flat_map(move |stepping| ways.clone().map(move |way| (stepping, way)));
        pairs.map(move |(stepping, resolution)| Style { stepping, resolution, ..exact.clone() })
    }

    /// The few styles that most loops have, with the clock and the decay of `own`.
    pub fn commonest(&self, own: &Style) -> Vec<Style> {
        const STEPPINGS: usize = 3;
        let plain = Style { decay: own.decay, ..Style::new(own.clock) };
        let mut styles = Vec::new();
        for &stepping in self.distinct.iter().take(STEPPINGS) {
            styles.push(Style { stepping, ..plain.clone() });
            if own.delays != plain.delays {
                styles.push(Style { stepping, delays: own.delays.clone(), ..plain.clone() });
            }
        }
        styles
    }

    /// `own` with each stepping and each decay.
    pub fn restepped(&self, own: &Style, has_edited_drag: bool) -> Vec<Style> {
        let decays = self.decays();
        let with = |&stepping: &usize| {
            decays.iter().map(move |&decay| Style { stepping, decay, ..own.clone() })
        };
        self.distinct(has_edited_drag).iter().flat_map(with).collect()
    }
}

fn fades(law: Law) -> bool {
    matches!(law, Law::Fading | Law::Launch)
}

/// Whether a scheme converges to a law. Those that multiply by a factor turn one that fades into
/// `linear`, which is no bias.
pub fn follows(scheme: Scheme, law: Law) -> bool {
    use Formula::{Exact, KinematicDecay, Multibody};
    !fades(law)
        || !matches!(
            scheme,
            Scheme::Sequence(_) | Scheme::Formula(KinematicDecay | Exact | Multibody)
        )
}
