//! The error estimate against independent measurements: its Jacobians against finite differences,
//! and its size against the true error.

use std::sync::Arc;

use truearc_math::expression::VARIABLES;
use truearc_math::kernels::Kernels;
use truearc_math::num::dd::Dd;
use truearc_math::num::precision::with_precision;
use truearc_math::num::real::Real;
use truearc_math::num::unbounded::Unbounded;

use super::context::Solver;
use super::impact::impact;
use crate::law::{Body, TIME};
use crate::problem::Problem;
use crate::scenario::Scenario;

const NUDGE: f64 = 1e-10;
const THROW: &str =
    "position = [0.13, 1.7, 0.21]\nvelocity = [1.3, -0.7, 0.45]\ngravity = [0, -9.81, 0]
    radius = 0.31\nduration = 0.76\nhz = 1\n";
const SPIN: &str = "inertia = 0.4\nspin = [1.1, -2.3, 3.7]\n";
const SURFACES: [&str; 5] = [
    "[[wall]]\npoint = [0, 0, 0]\nnormal = [0.2, 1, -0.1]",
    "[[obstacle]]\nball = { center = [0.4, -1.1, 0.3], radius = 1.3 }",
    "[[obstacle]]\nball = { center = [0.4, 1.9, 0.3], radius = 1.8, hollow = true }",
    "[[obstacle]]\nsegment = { from = [-3, 0, 0.2], to = [3, 0.3, 0.45] }\nvelocity = [0.3, 0.2, 0.1]",
    "[[obstacle]]\nbox = { min = [-2, -2, -2], max = [0.6, 0.1, 0.3] }",
];

fn problem(keys: &str) -> Arc<Problem> {
    let scenario = Scenario::from_toml(&format!("{THROW}{keys}")).unwrap();
    Problem::new(&scenario, scenario.duration()).unwrap()
}

fn nudged(body: &Body<Dd>, index: usize, step: f64) -> Body<Dd> {
    let mut body = body.clone();
    *body.get_mut(index) = body.get(index) + step;
    body
}

fn slope(ends: [&Real<Dd>; 2]) -> f64 {
    (ends[1] - ends[0]).approximate() / (2.0 * NUDGE)
}

fn finish<A: Kernels>(mut solver: Solver<A>) -> Solver<A> {
    let end = Real::of(solver.world.problem.end);
    while *solver.time() < end {
        solver.advance(&end).unwrap();
    }
    solver
}

/// Each law in the air, and each surface for a bounce and for a slide. With each goes the share by
/// which its Jacobian may be off: a Taylor panel's is frozen at the panel's middle.
fn motions() -> Vec<(String, f64)> {
    let in_the_air = [
        ("", 1e-3),
        ("[drag]\nlaw = \"linear\"\nrate = [0.7, 2, 0]", 1e-3),
        ("[drag]\nlaw = \"fading\"\nrate = 0.7", 0.05),
        ("[drag]\nlaw = \"quadratic\"\ncoefficient = 0.2", 0.05),
        ("[drag]\nlaw = \"brake\"\ndeceleration = 2", 1e-3),
        ("[spring]\nanchor = [0, 1, 0]\nstiffness = [30, 4, 1]\ndamping = [1, 4, 9]", 1e-3),
        ("[[control]]\nwhen = \"falling\"\nslower_than = 3\ngravity_scale = 2.5", 1e-3),
        ("inertia = 0.4\nspin = [1.1, -2.3, 3.7]\nlift = 0.2\nangular_drag = 0.5", 0.05),
    ];
    let mut motions: Vec<(String, f64)> =
        in_the_air.iter().map(|&(keys, share)| (keys.to_owned(), share)).collect();
    for surface in SURFACES {
        for (spin, friction) in [("", 0.0), ("", 0.05), (SPIN, 0.05), (SPIN, 0.9)] {
            for (restitution, share) in [(0.8, 1e-3), (0.0, 0.25)] {
                let material = format!("restitution = {restitution}\nfriction = {friction}");
                motions.push((format!("{spin}{surface}\n{material}"), share));
            }
        }
    }
    motions
}

#[test]
fn an_impact_has_the_jacobian_of_its_finite_differences() {
    for (surface, spin, grips) in SURFACES
        .iter()
        .flat_map(|it| [(it, "", false), (it, "", true), (it, SPIN, false), (it, SPIN, true)])
    {
        let keys = format!("{spin}{surface}\nrestitution = 0.6\nfriction = 0.3");
        let solver = Solver::<Dd>::new(&problem(&keys), false).unwrap();
        let (world, body) = (&solver.world, &solver.estimate.body);
        for contact in world.features(0) {
            let after = |body: &Body<Dd>| {
                let before = body.variables(world.freedom, &[0.0; VARIABLES], 0);
                impact(&before, &contact, 0.6, grips, world.roller)
            };
            for column in world.freedom.indices() {
                let ends = [-NUDGE, NUDGE].map(|step| after(&nudged(body, column, step)));
                for row in world.freedom.indices() {
                    let measured = slope(ends.each_ref().map(|end| &end.get(row).ball().value));
                    let claimed = after(body).get(row).gradient()[column];
                    assert!(
                        (claimed - measured).abs() < 1e-9,
                        "{row} by {column}: {claimed}, not {measured}\n{keys}"
                    );
                }
            }
        }
    }
}

/// One error is planted that dwarfs every rounding. What becomes of it is a column of the product of
/// every flight's, event's and impact's Jacobian.
#[test]
fn a_planted_error_grows_as_finite_differences_do() {
    const PLANTED: f64 = 1e9;
    for (keys, share) in motions() {
        let start = Solver::<Dd>::new(&problem(&keys), false).unwrap();
        let variables = || start.world.freedom.indices().filter(|&index| index < TIME);
        for column in variables() {
            let ends = [-NUDGE, NUDGE].map(|step| {
                let mut solver = start.clone();
                solver.estimate.body = nudged(&solver.estimate.body, column, step);
                solver.estimate.uncertainty.add_each(&[1.0; VARIABLES]);
                finish(solver).estimate.body
            });
            let measured = |row: usize| slope(ends.each_ref().map(|end| end.get(row))).abs();
            let mut solver = start.clone();
            solver.estimate.uncertainty.add_each(&std::array::from_fn::<f64, VARIABLES, _>(
                |index| PLANTED * f64::from(index == column),
            ));
            let uncertainty = finish(solver).estimate.uncertainty;
            let largest = variables().map(measured).fold(1.0, f64::max);
            for row in variables() {
                let claimed = uncertainty.errors()[row] / uncertainty.steps.sqrt() / PLANTED;
                assert!(
                    (claimed - measured(row)).abs() < share * largest,
                    "{row} by {column}: {claimed}, not {}\n{keys}",
                    measured(row)
                );
            }
        }
    }
}

#[test]
fn the_true_error_is_within_the_estimate() {
    for (keys, _) in motions() {
        let problem = problem(&keys);
        let found = finish(Solver::<Dd>::new(&problem, false).unwrap()).estimate;
        // The truth is itself off by some 2^-70 of a last place.
        with_precision(192, || {
            let truth = finish(Solver::<Unbounded>::new(&problem, false).unwrap()).estimate.body;
            for index in found.freedom.indices() {
                let Dd { hi, lo } = found.body.get(index).0;
                let error = libm::scalbn((truth.get(index) - hi - lo).size(), 106);
                let estimate = found.uncertainty.errors()[index];
                assert!(
                    error <= estimate + 1e-15,
                    "variable {index}: {error} last places, not {estimate}\n{keys}"
                );
            }
        });
    }
}
