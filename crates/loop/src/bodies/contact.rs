//! What is done where a step ends: rods get their lengths back, what overlaps bounces, round after
//! round, and is then moved apart.

use truearc_message::error::{Error, Result};
use truearc_model::geometry::Extent;
use truearc_model::scenario::LinkKind;
use truearc_model::vector::{add_scaled, cross, difference, direction, dot, length};
use truearc_oracle::Scenario;

use super::constraint::{Row, apply, impulses, meet};
use super::rigid::{Rigid, Twist};
use super::scene::Scene;

/// What is this share of the numbers involved apart touches, and what closes this slowly does not.
const ROUNDING: f64 = 1e-12;
/// Rounds of impacts, and of moving things apart.
const MOST_ROUNDS: usize = 200;
const SEPARATIONS: usize = 4;
/// What closes no faster than this many steps' worth of the forces is a lasting contact, and no impact.
const LASTING_KICKS: f64 = 3.0;

/// The speeds of approach that count as none, and as those of a lasting contact.
#[derive(Clone, Copy)]
struct Speeds {
    least: f64,
    lasting: f64,
}

/// A surface, a rope at its length, or two balls.
struct Contact {
    /// The first is on the side that the normal points to. Each has its radius, if its spin is felt.
    sides: Vec<(usize, f64)>,
    normal: [f64; 3],
    gap: f64,
    /// The velocity of a surface.
    frame: [f64; 3],
    restitution: f64,
    friction: f64,
    rolling_friction: f64,
    is_rope: bool,
    breakable: Option<usize>,
}

impl Contact {
    fn between(sides: Vec<(usize, f64)>, normal: [f64; 3], gap: f64, restitution: f64) -> Self {
        let (frame, friction, rolling_friction, is_rope, breakable) = Default::default();
        Self {
            sides,
            normal,
            gap,
            frame,
            restitution,
            friction,
            rolling_friction,
            is_rope,
            breakable,
        }
    }

    /// The touching points keep together along `way`.
    fn row(&self, way: [f64; 3]) -> Row {
        let side = |(&(body, lever), sign): (&(usize, f64), f64)| {
            (body, [way.map(|it| it * sign), cross(way, self.normal).map(|it| it * lever)])
        };
        Row {
            gradients: self.sides.iter().zip([1.0, -1.0]).map(side).collect(),
            wanted: dot(way, self.frame),
        }
    }

    fn tangents(&self, dimensions: usize) -> Vec<[f64; 3]> {
        let aside = if self.normal[2].abs() < 0.5 { [0.0, 0.0, 1.0] } else { [1.0, 0.0, 0.0] };
        let first = direction(cross(aside, self.normal)).unwrap_or_default();
        [first, cross(self.normal, first)].into_iter().take(dimensions - 1).collect()
    }
}

/// Whether a body turns, and is no ball with equal moments.
fn tumbles(body: &Scenario) -> bool {
    body.moments().is_some_and(|all| body.radius() == 0.0 || all.iter().any(|it| *it != all[0]))
}

/// The points of a body that can touch, and what it takes up around each.
fn outline(keys: &Scenario, body: &Rigid) -> (Vec<[f64; 3]>, Extent) {
    let extent = keys.extent();
    if keys.moments().is_none() || keys.size().is_none() {
        return (vec![body.position], extent);
    }
    let corner = |code: usize| {
        let own = std::array::from_fn(|it| extent.size[it] * ((code >> it & 1) as f64 - 0.5));
        add_scaled(body.position, 1.0, body.rotated(own, 1.0))
    };
    ((0..1 << extent.dimensions).map(corner).collect(), Extent { size: [0.0; 3], ..extent })
}

impl Scene {
    /// In the order in which they act.
    fn contacts(&self, time: f64) -> Vec<Contact> {
        let (all, mut found) = (self.scenario.bodies(), Vec::new());
        let side = |body: usize| {
            (body, if self.mobility[body][1] > 0.0 { all[body].radius() } else { 0.0 })
        };
        let slack = |body: usize, size: f64| ROUNDING * (length(self.bodies[body].position) + size);
        for (body, keys) in all.iter().enumerate().filter(|_| self.scenario.has_surfaces()) {
            let (points, extent) = outline(keys, &self.bodies[body]);
            for (index, surface) in keys.surfaces().enumerate().filter(|it| !self.is_broken[it.0]) {
                let near = points.iter().map(|&point| surface.separation(point, time, &extent));
                found.extend(near.filter(|it| it.gap <= slack(body, keys.radius())).map(|it| {
                    Contact {
                        frame: surface.velocity,
                        friction: surface.friction,
                        rolling_friction: surface.rolling_friction,
                        breakable: surface.breaks.then_some(index),
                        ..Contact::between(vec![side(body)], it.normal, it.gap, surface.restitution)
                    }
                }));
            }
        }
        for rope in self.joints(LinkKind::Rope) {
            let (span, sides) = (rope.span(&self.bodies), [Some(rope.body), rope.other]);
            let (gap, inwards) = (rope.length - span.distance, span.way.map(|it| -it));
            if gap <= slack(rope.body, rope.length) {
                let sides = sides.into_iter().flatten().map(|body| (body, 0.0)).collect();
                found.push(Contact {
                    is_rope: true,
                    ..Contact::between(sides, inwards, gap, rope.link.restitution())
                });
            }
        }
        let Some(law) = self.scenario.collisions() else { return found };
        for (a, b) in (0..all.len()).flat_map(|a| (a + 1..all.len()).map(move |b| (a, b))) {
            let offset = difference(self.bodies[a].position, self.bodies[b].position);
            let reach = all[a].radius() + all[b].radius();
            if dot(offset, offset) <= (reach + slack(a, reach)).powi(2) {
                let (normal, gap) =
                    (direction(offset).unwrap_or([1.0, 0.0, 0.0]), length(offset) - reach);
                let contact =
                    Contact::between(vec![side(a), side(b)], normal, gap, law.restitution());
                found.push(Contact { friction: law.friction(), ..contact });
            }
        }
        found
    }

    /// Moves the bodies the least that meets some rows.
    fn shift(&mut self, rows: &[Row]) {
        let mut moves = vec![Twist::default(); self.bodies.len()];
        meet(rows, &mut moves, &self.mobility);
        for (body, [shift, _]) in self.bodies.iter_mut().zip(moves) {
            body.position = add_scaled(body.position, 1.0, shift);
        }
    }

    /// Takes away the velocity that would stretch a rod.
    pub(super) fn keep_rods(&mut self) {
        let mut twists = self.twists();
        meet(&self.rods(&self.bodies, |_, _| 0.0), &mut twists, &self.mobility);
        self.set_twists(twists);
    }

    fn restore_rods(&mut self) {
        if self.joints.is_empty() {
            return;
        }
        for _ in 0..SEPARATIONS {
            self.shift(&self.rods(&self.bodies, |rod, span| rod.length - span.distance));
        }
        self.keep_rods();
    }

    /// The step has changed no velocity by more than `kick`.
    pub(super) fn resolve(&mut self, time: f64, kick: f64) -> Result<()> {
        self.restore_rods();
        let (mut contacts, all) = (self.contacts(time), self.scenario.bodies());
        let mut sides = contacts.iter().filter(|it| !it.is_rope).flat_map(|it| &it.sides);
        if sides.any(|&(body, _)| tumbles(&all[body])) {
            return Err(Error::unsupported(format!(
                "at t = {time:?}, a body that turns would touch something; its contacts are stepped only \
                 for a ball, with a `radius` and equal `moments`"
            )));
        }
        let mut twists = self.twists();
        let least = ROUNDING * twists.iter().map(|twist| length(twist[0])).fold(0.0, f64::max);
        let speeds = Speeds { least, lasting: LASTING_KICKS * kick };
        // A rope that was taut is so again before any impact, which it then passes on.
        for rope in contacts.iter().filter(|contact| contact.is_rope) {
            if (least..=speeds.lasting).contains(&rope.row(rope.normal).shortfall(&twists)) {
                self.strike(rope, &contacts, speeds, &mut twists);
            }
        }
        for _ in 0..MOST_ROUNDS {
            let mut is_done = true;
            for contact in &contacts {
                if contact.row(contact.normal).shortfall(&twists) > least {
                    self.strike(contact, &contacts, speeds, &mut twists);
                    is_done = false;
                }
            }
            if is_done {
                break;
            }
        }
        self.set_twists(twists);
        contacts
            .iter()
            .filter_map(|it| it.breakable)
            .for_each(|index| self.is_broken[index] = true);
        for _ in 0..SEPARATIONS {
            let apart = |it: &Contact| Row { wanted: -it.gap, ..it.row(it.normal) };
            let overlaps: Vec<Row> = contacts.iter().filter(|it| it.gap < 0.0).map(apart).collect();
            if overlaps.is_empty() {
                break;
            }
            self.shift(
                &[self.rods(&self.bodies, |rod, span| rod.length - span.distance), overlaps]
                    .concat(),
            );
            contacts = self.contacts(time);
        }
        Ok(())
    }

    /// Stops the approach, lets friction act, and gives the first impulse again times the restitution.
    /// Rods pass each part on, and so do ropes that are taut and that it pulls on.
    fn strike(&self, contact: &Contact, all: &[Contact], speeds: Speeds, twists: &mut [Twist]) {
        let (mobility, normal) = (&self.mobility, contact.row(contact.normal));
        let approach = normal.shortfall(twists);
        let is_lasting = approach <= speeds.lasting;
        let is_lively = !is_lasting && contact.restitution * approach >= self.scenario.rest_speed();
        let bounces = is_lively || contact.breakable.is_some();
        let restitution = if bounces { contact.restitution } else { 0.0 };
        let ropes = all.iter().filter(|it| it.is_rope && !std::ptr::eq(*it, contact));
        let taut = ropes
            .map(|it| it.row(it.normal))
            .filter(|it| it.shortfall(twists).abs() <= speeds.least);
        let mut rows = [vec![normal], self.rods(&self.bodies, |_, _| 0.0)].concat();
        let first_rope = rows.len();
        rows.extend(taut);
        let stopping = loop {
            let found = impulses(&rows, twists, mobility);
            let Some(slack) = (first_rope..rows.len()).find(|&rope| found[rope] < 0.0) else {
                break found;
            };
            rows.remove(slack);
        };
        apply(&rows, &stopping, 1.0, twists, mobility);

        let (pressed, held) = ((1.0 + restitution) * stopping[0], rows.len());
        let tangents = contact.tangents(self.scenario.dimensions());
        // Stops what some more rows oppose, or gives the `most` impulse towards that.
        let resist = |rows: &[Row], first: usize, most: f64, twists: &mut [Twist]| {
            let found = impulses(rows, twists, mobility);
            let needed = found[first..].iter().copied().fold(0.0, libm::hypot);
            apply(rows, &found, if needed <= most { 1.0 } else { most / needed }, twists, mobility);
            needed <= most
        };
        if contact.friction > 0.0 {
            let mut rows =
                [&rows[..], &tangents.iter().map(|&it| contact.row(it)).collect::<Vec<_>>()]
                    .concat();
            let (body, lever) = contact.sides[0];
            if resist(&rows, held, contact.friction * pressed, twists)
                && is_lasting
                && contact.rolling_friction * lever > 0.0
            {
                let roll = |&it: &[f64; 3]| Row {
                    gradients: vec![(body, [[0.0; 3], cross(it, contact.normal)])],
                    wanted: 0.0,
                };
                let gripped = rows.len();
                rows.extend(tangents.iter().map(roll));
                resist(&rows, gripped, contact.rolling_friction * lever * pressed, twists);
            }
        }
        apply(&rows, &stopping, restitution, twists, mobility);
    }
}
