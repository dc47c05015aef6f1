//! What an impulse does to the velocities and the spins, when rods and taut ropes pass it on.
//!
//! An impact has three parts. The approach is stopped. Friction then acts, with the gap held closed.
//! Last, the first part is given again, times the restitution. For balls with no links the parts do
//! not feel each other, and this is the law of a surface. With links, no part can add energy.

use truearc_math::expression::Expr;
use truearc_math::expression::vector::{self, add_scaled, difference};
use truearc_math::kernels::Kernels;
use truearc_model::scenario::LinkKind;

use super::assembly::Assembly;
use super::guard::{Joint, Role, Rub};
use super::pose::{Poses, Rates, rates_of};
use super::row::{Resolved, Row, independent, project};
use super::touch::Touch;
use crate::judge::Judge;

/// The bodies that an impulse can reach.
pub(super) struct Struck<'a, A> {
    pub(super) assembly: &'a Assembly<A>,
    pub(super) judge: &'a Judge,
    /// With their errors, and as the variables of a change.
    pub(super) now: Poses<A>,
    pub(super) variables: Poses<A>,
    /// Their rods, and then their taut ropes. A rope that would have to push is taken out.
    pub(super) links: Vec<Touch<A>>,
}

/// The rates after an impact, and whether friction stopped the slip.
pub(super) struct Rebound<A> {
    pub(super) rates: Rates<A>,
    pub(super) grips: bool,
}

/// `from` plus `share` times the way from `a` to `b`.
fn moved<A: Kernels>(from: &Rates<A>, share: &Expr<A>, [a, b]: [&Rates<A>; 2]) -> Rates<A> {
    let own = |(&body, own): (&usize, &[Expr<A>; 6])| {
        let (a, b) = (&a[&body], &b[&body]);
        let (mut change, is_kept) = (difference(b, a), |rate: &usize| a[*rate].is(&b[*rate]));
        (0..6).filter(is_kept).for_each(|rate| change[rate] = Expr::of(0.0));
        (body, add_scaled(own, share, &change))
    };
    from.iter().map(own).collect()
}

/// The parts of an impact, for one set of poses.
struct Stages<A> {
    stopped: Resolved<A>,
    /// With the slip stopped too, the impulse which that takes, and the most that friction gives.
    gripped: Option<(Resolved<A>, Expr<A>, Expr<A>)>,
}

impl<A: Kernels> Struck<'_, A> {
    fn rows(&self, closed: &[Touch<A>], poses: &Poses<A>) -> Vec<Row<A>> {
        self.links.iter().chain(closed).map(|touch| touch.normal_row(poses)).collect()
    }

    fn slip_rows(&self, touch: &Touch<A>, poses: &Poses<A>) -> Vec<Row<A>> {
        let tangents = touch.tangents(poses, self.assembly.dimensions());
        let row = |(way, it)| touch.slip_row(Role::Stuck(Rub::Slip(touch.id), way), it, poses);
        tangents.iter().enumerate().filter(|_| touch.friction > 0.0).map(row).collect()
    }

    fn project(&self, rows: &[Row<A>], kept: &[Role], rates: Rates<A>) -> Resolved<A> {
        let rows: Vec<Row<A>> = rows.iter().filter(|it| kept.contains(&it.role)).cloned().collect();
        project(&rows, rates, &self.assembly.mobility)
    }

    /// Takes out the first rope whose `impulse` is a push, and says whether there was one. One of
    /// zero does the same either way, and so is no tie.
    fn slacken(&mut self, impulse: impl Fn(Joint) -> Option<Expr<A>>) -> bool {
        let pushes = |link: &Touch<A>| {
            self.assembly.is(link.id, LinkKind::Rope)
                && impulse(link.id).is_some_and(|it| self.judge.sign_of(it.ball(), true).is_lt())
        };
        self.links.iter().position(pushes).map(|place| self.links.remove(place)).is_some()
    }

    /// The nearest rates at which the links, and these gaps too, neither open nor close.
    pub(super) fn keep_closed(&mut self, closed: &[Touch<A>]) -> Rates<A> {
        loop {
            let rows = self.rows(closed, &self.now);
            let kept = independent(&rows, &self.assembly.mobility, self.judge);
            let judged = self.project(&rows, &kept, rates_of(&self.now));
            if !self.slacken(|rope| judged.of(Role::Normal(rope)).cloned()) {
                let rows = self.rows(closed, &self.variables);
                return self.project(&rows, &kept, rates_of(&self.variables)).rates;
            }
        }
    }

    fn stages(
        &self,
        touch: &Touch<A>,
        bounce: &Expr<A>,
        kept: &[Role],
        poses: &Poses<A>,
    ) -> Stages<A> {
        let mut rows = self.rows(std::slice::from_ref(touch), poses);
        let (stopped, count) = (self.project(&rows, kept, rates_of(poses)), rows.len());
        rows.extend(self.slip_rows(touch, poses));
        let normal = stopped.of(Role::Normal(touch.id)).filter(|_| rows.len() > count);
        let gripped = normal.map(|normal| {
            let gripped = self.project(&rows, kept, stopped.rates.clone());
            let tangents = touch.tangents(poses, self.assembly.dimensions());
            let impulse = (0..).zip(&tangents).fold(vector::of([0.0; 3]), |sum, (way, tangent)| {
                let part = gripped.of(Role::Stuck(Rub::Slip(touch.id), way));
                part.map_or(sum.clone(), |part| add_scaled(&sum, part, tangent))
            });
            (gripped, Expr::norm(&impulse), normal * bounce * touch.friction)
        });
        Stages { stopped, gripped }
    }

    /// `None` if the links leave the bodies no way to give.
    pub(super) fn impact(&mut self, touch: &Touch<A>, restitution: f64) -> Option<Rebound<A>> {
        let bounce = Expr::of(restitution) + 1.0;
        let (kept, grips) = loop {
            let mut rows = self.rows(std::slice::from_ref(touch), &self.now);
            rows.extend(self.slip_rows(touch, &self.now));
            let kept = independent(&rows, &self.assembly.mobility, self.judge);
            kept.contains(&Role::Normal(touch.id)).then_some(())?;
            if touch.friction == 0.0 && self.links.is_empty() {
                break (kept, false);
            }
            let Stages { stopped, gripped } = self.stages(touch, &bounce, &kept, &self.now);
            let grips =
                gripped.as_ref().is_some_and(|it| self.judge.sign(&(&it.2 - &it.1)).is_ge());
            let impulse = |rope: Joint| {
                let first = stopped.of(Role::Normal(rope))? * &bounce;
                let Some((gripped, needed, most)) = &gripped else { return Some(first) };
                let share = if grips { Expr::of(1.0) } else { most / needed };
                Some(first + gripped.of(Role::Normal(rope))? * share)
            };
            if !self.slacken(impulse) {
                break (kept, grips);
            }
        };
        let Stages { stopped, gripped } = self.stages(touch, &bounce, &kept, &self.variables);
        let rubbed = match gripped {
            None => stopped.rates.clone(),
            Some((gripped, ..)) if grips => gripped.rates,
            Some((gripped, needed, most)) => {
                moved(&stopped.rates, &(most / needed), [&stopped.rates, &gripped.rates])
            }
        };
        let first = [&rates_of(&self.variables), &stopped.rates];
        Some(Rebound { rates: moved(&rubbed, &Expr::of(restitution), first), grips })
    }
}
