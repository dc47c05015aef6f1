//! What never changes in a system: its bodies, their start, their links and their islands.

use std::array::from_fn;
use std::collections::BTreeMap;
use std::sync::Arc;

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, balls, dot};
use truearc_math::kernels::Kernels;
use truearc_math::num::ball::Ball;
use truearc_message::error::Result;
use truearc_model::scenario::{Link, LinkKind, Orientation, start_excess};
use truearc_model::vector::length;

use super::guard::Joint;
use super::pose::{ANGLE, Pose, Poses, SLOTS, TURN, slots_of};
use super::touch::{Form, Side, Touch};
use crate::judge::Judge;
use crate::law::{Body, Phase};
use crate::problem::Problem;
use crate::scenario::Scenario;
use crate::solver::{Contact, World, place};

/// A system made ready to solve.
pub(crate) struct Problems {
    pub(crate) whole: Arc<Problem>,
    /// Each body among the surfaces. A box that turns is there the ball around it.
    each: Vec<Arc<Problem>>,
}

impl Problems {
    pub(crate) fn new(scenario: &Scenario, end: f64) -> Result<Arc<Self>> {
        let whole = Problem::new(scenario, end)?;
        let alone = |body: &Scenario| {
            let mut body = body.clone();
            if let Some(size) = body.table.size.filter(|_| body.moments().is_some()) {
                (body.table.radius, body.table.size) = (length(size.values) / 2.0, None);
            }
            whole.with_scenario(body)
        };
        Ok(Arc::new(Self { each: whole.scenario.bodies().iter().map(alone).collect(), whole }))
    }
}

pub(super) struct Member<A> {
    pub(super) world: World<A>,
    /// Which variables it has. The others are always zero.
    pub(super) slots: [bool; SLOTS],
    pub(super) start: [Ball<A>; SLOTS],
    /// The features that it starts on.
    pub(super) started_on: Vec<Arc<Contact<A>>>,
    /// Its radius, if contacts feel its spin.
    pub(super) lever: f64,
    /// Whether it turns and is no ball with equal moments, so that its contacts are not solved.
    pub(super) tumbles: bool,
    /// Those of a box that turns, in its own axes.
    pub(super) corners: Vec<[f64; 3]>,
    pub(super) island: usize,
}

pub(super) struct Assembly<A> {
    pub(super) problem: Arc<Problem>,
    pub(super) members: Vec<Member<A>>,
    pub(super) mobility: Vec<[Ball<A>; 2]>,
    pub(super) links: Vec<Touch<A>>,
    /// The bodies of each.
    pub(super) islands: Vec<Vec<usize>>,
    /// Balls that only rounding keeps from touching at the start touch at that distance.
    racked: BTreeMap<[usize; 2], Form<A>>,
}

/// By the series of a small share of the angle, and then by doubling.
fn cosine_and_sine<A: Kernels>(angle: f64) -> [Expr<A>; 2] {
    if angle == 0.0 {
        return [1.0, 0.0].map(Expr::of);
    }
    let halvings = (libm::ilogb(angle) + 2).max(0);
    let small = Expr::<A>::of(libm::scalbn(angle, -halvings));
    let (mut sums, mut term) = ([1.0, 0.0].map(Expr::of), Expr::of(1.0));
    for n in 1_u32.. {
        term = term * &small / f64::from(n) * if n % 2 == 0 { -1.0 } else { 1.0 };
        sums[n as usize % 2] = &sums[n as usize % 2] + &term;
        if term.ball().value.vanishes_beside(&small.ball().value, 0) {
            break;
        }
    }
    (0..halvings).fold(sums, |[cos, sin], _| [&cos * &cos - &sin * &sin, cos * sin * 2.0])
}

/// Puts a body on the features that only rounding keeps it off.
fn placed<A: Kernels>(start: Phase<A>, near: &[Arc<Contact<A>>], dimensions: usize) -> Phase<A> {
    let mut square: Vec<&Contact<A>> = Vec::new();
    for contact in near {
        let cosine = |other: &Contact<A>| dot(&contact.normal(&start), &other.normal(&start));
        let is_across = |other: &&Contact<A>| cosine(other).approximate().abs() < 1.0 - 1e-9;
        if square.len() < dimensions && square.iter().all(is_across) {
            square.push(contact);
        }
    }
    if square.iter().all(|contact| contact.gap(&start).is_always(0.0)) {
        return start;
    }
    // Newton's method doubles the 48 bits that are right already.
    let is_flat = square.iter().all(|contact| contact.feature.is_flat());
    let (rounds, judge) =
        (if is_flat { 1 } else { (A::precision() / 20).ilog2() }, Judge::new::<A>(0));
    (0..rounds).fold(start, |phase, _| place(&phase, &square, &judge))
}

impl<A: Kernels> Member<A> {
    fn new(given: &Scenario, problem: &Arc<Problem>) -> Self {
        let (world, state, dimensions) = (World::new(problem), given.start(), given.dimensions());
        let is_round = |it: &[f64]| given.radius() > 0.0 && it.iter().all(|own| *own == it[0]);
        let tumbles = given.moments().is_some_and(|moments| !is_round(moments));
        let size = given.table.size.filter(|_| tumbles).map(|size| size.values);
        let corner = |size: [f64; 3], code: usize| {
            from_fn(|axis| size[axis] * if code >> axis & 1 == 1 { 0.5 } else { -0.5 })
        };
        let corners: Vec<[f64; 3]> = size
            .map_or(Vec::new(), |it| (0..1 << dimensions).map(|code| corner(it, code)).collect());

        let mut slots = [false; SLOTS];
        slots_of(&state).for_each(|slot| slots[slot] = true);
        let is_turned =
            |it: &truearc_model::scenario::Force| it.point().is_some() || it.is_in_body_frame();
        if slots[ANGLE] && (!corners.is_empty() || given.forces().iter().any(is_turned)) {
            slots[TURN..TURN + 2].fill(true);
        }
        let turn = match given.table.orientation {
            Some(Orientation::Quaternion(parts)) => {
                let parts = parts.map(Expr::of);
                let length = Expr::norm(&parts);
                parts.map(|part| part / &length)
            }
            _ if dimensions == 3 => [0.0, 0.0, 0.0, 1.0].map(Expr::of),
            _ => {
                let angle = state.orientation().first().copied().unwrap_or(0.0);
                let [cosine, sine] = cosine_and_sine(angle);
                [cosine, sine, Expr::of(0.0), Expr::of(angle)]
            }
        };
        let phase = Body::of(&state).constants(&Default::default());
        let mut started_on = world.started_on(&phase, &Judge::new::<A>(0));
        started_on.retain(|_| corners.is_empty());
        let pose = Pose { phase: placed(phase, &started_on, dimensions), turn };
        let rolls = given.inertia().is_some() || given.moments().is_some();
        Self {
            start: from_fn(
                |it| if slots[it] { pose.get(it).ball().clone() } else { Ball::exact(0.0) },
            ),
            lever: if rolls { given.radius() } else { 0.0 },
            island: 0,
            world,
            slots,
            started_on,
            tumbles,
            corners,
        }
    }

    pub(super) fn scenario(&self) -> &Scenario {
        self.world.scenario()
    }

    fn mobility(&self) -> [Ball<A>; 2] {
        let (body, one) = (self.scenario(), Expr::of(1.0));
        let moment = match (body.moments(), body.inertia()) {
            (Some(moments), _) => Expr::of(moments[moments.len() - 1]),
            (_, Some(share)) => Expr::of(share) * body.mass() * body.radius() * body.radius(),
            _ => one.clone(),
        };
        [&one / body.mass(), one / moment].map(|it| it.ball().clone())
    }
}

impl<A: Kernels> Assembly<A> {
    pub(super) fn new(problems: &Problems) -> Self {
        let (problem, bodies) = (problems.whole.clone(), problems.whole.scenario.bodies());
        let members: Vec<Member<A>> =
            bodies.iter().zip(&problems.each).map(|(body, it)| Member::new(body, it)).collect();
        let mut assembly = Self {
            mobility: members.iter().map(Member::mobility).collect(),
            links: Vec::new(),
            islands: Vec::new(),
            racked: BTreeMap::new(),
            members,
            problem,
        };
        let links = problems.whole.scenario.links().iter().enumerate();
        assembly.links = links.map(|(index, link)| assembly.link(index, link)).collect();
        assembly.find_islands();
        let pairs = (0..bodies.len()).flat_map(|b| (0..b).map(move |a| [a, b]));
        for pair in pairs.filter(|_| problems.whole.scenario.collisions().is_some()) {
            let reach = bodies[pair[0]].radius() + bodies[pair[1]].radius();
            if start_excess(pair.map(|body| bodies[body].table.position.values), reach) == 0.0 {
                let form = assembly.as_at_the_start(&assembly.pair(pair), 1.0);
                assembly.racked.insert(pair, form);
            }
        }
        assembly
    }

    pub(super) fn scenario(&self) -> &Scenario {
        &self.problem.scenario
    }

    pub(super) fn dimensions(&self) -> usize {
        self.scenario().dimensions()
    }

    /// What a message calls a body.
    pub(super) fn called(&self, body: usize) -> String {
        self.members[body].scenario().name().map_or("the body".into(), |name| format!("`{name}`"))
    }

    pub(super) fn link_of(&self, joint: Joint) -> Option<&Link> {
        let Joint::Link(_, index) = joint else { return None };
        Some(&self.scenario().links()[index])
    }

    pub(super) fn is(&self, joint: Joint, kind: LinkKind) -> bool {
        self.link_of(joint).is_some_and(|link| link.kind() == kind)
    }

    /// The links of one kind on an island.
    pub(super) fn links(&self, island: usize, kind: LinkKind) -> impl Iterator<Item = &Touch<A>> {
        let is_there = move |link: &&Touch<A>| self.members[link.body()].island == island;
        self.links.iter().filter(is_there).filter(move |link| self.is(link.id, kind))
    }

    /// Whether a link or a pair was made to touch at the start.
    pub(super) fn starts_closed(&self, touch: &Touch<A>) -> bool {
        let place = |side: &Side| self.members[side.body].scenario().table.position.values;
        match (touch.id, &touch.form) {
            (Joint::Pair(a, b), _) => self.racked.contains_key(&[a, b]),
            (_, Form::Distance { anchor, reach, .. }) => {
                let ends = [place(&touch.sides[0]), touch.sides.get(1).map_or(*anchor, place)];
                start_excess(ends, reach.value.size()) == 0.0
            }
            _ => false,
        }
    }

    fn as_at_the_start(&self, touch: &Touch<A>, sign: f64) -> Form<A> {
        let pose = |body: usize| {
            Pose::from_fn(&Expr::of(0.0), |slot| (&self.members[body].start[slot]).into())
        };
        let poses: Poses<A> = touch.bodies().map(|body| (body, pose(body))).collect();
        let offset = touch.offset(&poses);
        let [reach, squared, _] =
            balls(&[Expr::norm(&offset) * sign, dot(&offset, &offset), Expr::of(0.0)]);
        let anchor = if let Form::Distance { anchor, .. } = touch.form { anchor } else { [0.0; 3] };
        Form::Distance { anchor, reach, squared }
    }

    fn link(&self, index: usize, link: &Link) -> Touch<A> {
        let bodies = link.ends().map(|end| self.scenario().table.body_named(end.as_body()?));
        let sides: Vec<Side> =
            bodies.into_iter().flatten().map(|body| Side { body, lever: 0.0 }).collect();
        let point = link.ends().into_iter().find_map(|end| end.as_point()).unwrap_or(&[]);
        let mut touch = Touch {
            id: Joint::Link(sides[0].body, index),
            form: distance(
                truearc_model::vector::padded(point).into(),
                Expr::of(-link.length().unwrap_or(0.0)),
            ),
            restitution: link.restitution(),
            friction: 0.0,
            sides,
        };
        let is_taut = link.kind() != LinkKind::Spring && self.starts_closed(&touch);
        if link.length().is_none() || is_taut {
            touch.form = self.as_at_the_start(&touch, -1.0);
        }
        touch
    }

    fn side(&self, body: usize) -> Side {
        Side { body, lever: self.members[body].lever }
    }

    /// Two balls, in order.
    pub(super) fn pair(&self, [a, b]: [usize; 2]) -> Touch<A> {
        let [near, far] = [a, b].map(|body| self.members[body].scenario().radius());
        let law = self.scenario().collisions();
        let racked = self.racked.get(&[a, b]).cloned();
        Touch {
            id: Joint::Pair(a, b),
            sides: vec![self.side(a), self.side(b)],
            form: racked.unwrap_or_else(|| distance([0.0; 3], Expr::of(near) + far)),
            restitution: law.map_or(0.0, |law| law.restitution()),
            friction: law.map_or(0.0, |law| law.friction()),
        }
    }

    pub(super) fn on_surface(&self, body: usize, contact: Arc<Contact<A>>) -> Touch<A> {
        Touch {
            id: Joint::Surface(body, contact.id),
            sides: vec![self.side(body)],
            restitution: contact.surface.restitution,
            friction: contact.surface.friction,
            form: Form::Surface(contact),
        }
    }

    /// The velocity against gravity.
    pub(super) fn climb(&self, body: usize, poses: &Poses<A>) -> Expr<A> {
        -dot(&self.members[body].world.down(), &poses[&body].phase.velocity)
    }

    pub(super) fn airspeed(&self, body: usize, poses: &Poses<A>) -> vector::Vec3<A> {
        let wind = vector::of(self.scenario().wind_vector());
        vector::difference(&poses[&body].phase.velocity, &wind)
    }

    fn find_islands(&mut self) {
        let mut firsts: Vec<usize> = (0..self.members.len()).collect();
        for link in self.links.iter().filter(|link| link.sides.len() == 2) {
            let [a, b] = [0, 1].map(|side| firsts[link.sides[side].body]);
            firsts.iter_mut().filter(|first| **first == a.max(b)).for_each(|it| *it = a.min(b));
        }
        for (body, first) in firsts.into_iter().enumerate() {
            if first == body {
                self.members[body].island = self.islands.len();
                self.islands.push(Vec::new());
            }
            self.members[body].island = self.members[first].island;
            self.islands[self.members[body].island].push(body);
        }
    }
}

fn distance<A: Kernels>(anchor: [f64; 3], reach: Expr<A>) -> Form<A> {
    Form::Distance {
        anchor,
        squared: (&reach * &reach).ball().clone(),
        reach: reach.ball().clone(),
    }
}
