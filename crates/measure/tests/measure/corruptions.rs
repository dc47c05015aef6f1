//! The judge, tested as one tests a test suite: on every scenario, sound runs must pass and corrupted
//! ones must not.
//!
//! `cargo test --test corruptions -- --nocapture` prints the counts. `CORRUPTION_SEED` draws other
//! corruptions.

use std::collections::BTreeMap;

use fastrand::Rng;
use truearc::{
    Axis, Check, Collision, EventKind, Golden, Observation, Scenario, Simulation, State, catalogue,
};

/// A fine loop takes at least this many steps, and logs `FINE_ROWS` of them, or 30 a second.
const FINE_STEPS: f64 = 40_000.0;
const FINE_ROWS: f64 = 1000.0;

/// A row that can be tampered with: the position, the velocity and the spin.
#[derive(Clone, PartialEq)]
struct Row {
    time: f64,
    parts: [Vec<f64>; 3],
}

const POSITION: usize = 0;
const VELOCITY: usize = 1;
const SPIN: usize = 2;

impl From<State> for Row {
    fn from(state: State) -> Self {
        let parts = [state.position(), state.velocity(), state.spin()].map(<[f64]>::to_vec);
        Self { time: state.time(), parts }
    }
}

impl From<&Row> for Observation {
    fn from(row: &Row) -> Self {
        let on_axes = |part: usize| Axis::ALL.into_iter().zip(row.parts[part].clone());
        let seen =
            on_axes(POSITION).fold(Self::at(row.time), |seen, it| seen.position_on(it.0, it.1));
        let seen = on_axes(VELOCITY).fold(seen, |seen, it| seen.velocity_on(it.0, it.1));
        let spins = Axis::ALL.into_iter().rev().zip(row.parts[SPIN].iter().rev());
        spins.fold(seen, |seen, (axis, &spin)| seen.spin_about(axis, spin))
    }
}

/// The catalogue, and the motions that the oracle's own tests use, each with a rule that tends to it
/// quickly enough: some of the second kind are chaotic.
fn scenarios() -> Vec<(String, Scenario, &'static str)> {
    let listed = catalogue::entries()
        .filter(|it| it.scenario().is_lone_body())
        .map(|it| (it.name().to_owned(), it.scenario(), "semi-implicit"));
    let files = ["motion", "control", "world"]
        .map(|it| truearc_testing::files(&format!("tests/data/{it}"), "toml"));
    let stored = files
        .iter()
        .flatten()
        .map(|it| (it.display().to_string(), truearc_testing::read_scenario(it), "rk4"));
    listed.chain(stored).collect()
}

/// The exact path, with enough rows that a corruption has some to act on, and that they resolve its drag.
fn finely_sampled(scenario: &Scenario) -> Golden {
    let hz = (200.0 / scenario.duration()).max(60.0).max(10.0 * scenario.rate(Axis::X));
    Golden::new(&scenario.to_builder().hz(hz).build().unwrap()).unwrap()
}

fn rows_of(golden: &Golden) -> Vec<Row> {
    golden.samples().iter().copied().map(Row::from).collect()
}

fn extent(rows: &[Row], part: usize, axis: usize) -> f64 {
    let values = rows.iter().map(|row| row.parts[part][axis]);
    values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)
}

fn largest(rows: &[Row], part: usize, axis: usize) -> f64 {
    rows.iter().map(|row| row.parts[part][axis].abs()).fold(0.0, f64::max)
}

/// The default check, and where there are apexes, one that lets each be off by 2% of the path's height.
fn checks(golden: &Golden) -> Vec<(&'static str, Check<'_>)> {
    let (exact, gravity) = (rows_of(golden), golden.scenario().gravity());
    let heights =
        (0..gravity.len()).filter(|&it| gravity[it] != 0.0).map(|it| extent(&exact, POSITION, it));
    let by_apex = Check::golden(golden).apex_tolerance(0.02 * heights.fold(0.0, f64::max));
    let has_apex = by_apex.observations(&exact).unwrap().max_apex_error.is_some();
    [("default", Check::golden(golden))]
        .into_iter()
        .chain(has_apex.then_some(("by apex", by_apex)))
        .collect()
}

/// Each kind of corruption that would change this motion by a share that a player can see.
fn corruptions(
    scenario: &Scenario,
    exact: &[Row],
    random: &mut Rng,
) -> Vec<(&'static str, Vec<Row>)> {
    let (axes, start, count) = (scenario.dimensions(), &exact[0], exact.len());
    let size = (0..axes).map(|axis| extent(exact, POSITION, axis)).fold(0.0, f64::max);
    let moving: Vec<usize> =
        (0..axes).filter(|&it| extent(exact, POSITION, it) > 0.01 * size).collect();
    let cut = ("cut short", exact[..count * random.usize(5..88) / 100].to_vec());
    let Some(&axis) = random.choice(&moving) else { return vec![cut] };
    let share = 0.15 + 0.35 * random.f64();
    let factor = 1.0 + if random.bool() { share } else { -share };

    let changed = |change: &dyn Fn(usize, &mut Row)| {
        let mut rows = exact.to_vec();
        rows.iter_mut().enumerate().for_each(|(index, row)| change(index, row));
        rows
    };
    let stretch = |row: &mut Row, axis: usize, factor: f64| {
        let origin = start.parts[POSITION][axis];
        row.parts[POSITION][axis] = origin + factor * (row.parts[POSITION][axis] - origin);
        row.parts[VELOCITY][axis] *= factor;
    };
    let delay = (share * count as f64 / 2.0) as usize;
    let mut all = vec![
        cut,
        ("frozen", changed(&|_, row| (0..axes).for_each(|axis| stretch(row, axis, 0.0)))),
        ("reversed", changed(&|_, row| (0..axes).for_each(|axis| stretch(row, axis, -1.0)))),
        ("an axis reversed", changed(&|_, row| stretch(row, axis, -1.0))),
        ("an axis stuck", changed(&|_, row| stretch(row, axis, 0.0))),
        ("an axis scaled", changed(&|_, row| stretch(row, axis, factor))),
        (
            "shifted in time",
            changed(&|at, row| row.parts = exact[at.saturating_sub(delay)].parts.clone()),
        ),
        (
            "velocity scaled",
            changed(&|_, row| row.parts[VELOCITY].iter_mut().for_each(|it| *it *= factor)),
        ),
        ("velocity reversed", changed(&|_, row| row.parts[VELOCITY][axis] *= -1.0)),
        (
            "one wild velocity",
            changed(&|at, row| {
                row.parts[VELOCITY][axis] +=
                    f64::from(at == delay) * 4.0 * largest(exact, VELOCITY, axis)
            }),
        ),
    ];
    if (0..start.parts[SPIN].len()).any(|axis| largest(exact, SPIN, axis) > 0.0) {
        let spun = |factor: f64| {
            changed(&|_, row| row.parts[SPIN].iter_mut().for_each(|it| *it *= factor))
        };
        all.extend([("spin reversed", spun(-1.0)), ("spin scaled", spun(factor))]);
    }
    all.extend(without_a_bounce(scenario, exact, random).map(|rows| ("a bounce lost", rows)));
    all
}

/// The body sticks where it should have had one of its first bounces, if it would go on visibly.
fn without_a_bounce(scenario: &Scenario, exact: &[Row], random: &mut Rng) -> Option<Vec<Row>> {
    let events = scenario.events().unwrap();
    let impacts = events.iter().filter(|event| event.kind() == EventKind::Impact).take(3);
    let impact = Row::from(random.choice(impacts.collect::<Vec<_>>())?.state());
    let at = exact.partition_point(|row| row.time < impact.time).clamp(1, exact.len() - 1);
    let kick =
        |axis: &usize| (impact.parts[VELOCITY][*axis] - exact[at - 1].parts[VELOCITY][*axis]).abs();
    let axis = (0..scenario.dimensions()).max_by(|a, b| kick(a).total_cmp(&kick(b)))?;
    let mut rows = exact.to_vec();
    for row in &mut rows[at..] {
        (row.parts[POSITION][axis], row.parts[VELOCITY][axis]) =
            (impact.parts[POSITION][axis], 0.0);
    }
    (extent(&exact[at..], POSITION, axis) > 0.1 * extent(exact, POSITION, axis)).then_some(rows)
}

#[test]
fn the_exact_path_and_a_fine_loop_pass() {
    let (mut runs, mut alarms) = (0, Vec::new());
    for (name, scenario, rule) in scenarios() {
        let golden = finely_sampled(&scenario);
        let own_rate: Vec<Row> = scenario.trajectory().unwrap().samples().map(Row::from).collect();
        let hz = (FINE_STEPS / scenario.duration()).max(500.0 * scenario.rate(Axis::X));
        let fine = Simulation::new(rule.parse().unwrap()).hz(hz).collision(Collision::TimeOfImpact);
        let fine = fine
            .run(&scenario)
            .unwrap()
            .step_by((hz / (FINE_ROWS / scenario.duration()).max(30.0)) as usize);
        let fine: Vec<Row> = fine.map(|state| state.unwrap().into()).collect();
        let mut cases =
            vec![("its own samples", own_rate, vec![("default", Check::new(&scenario))])];
        cases.extend([
            ("exact", rows_of(&golden), checks(&golden)),
            ("fine", fine, checks(&golden)),
        ]);
        for (kind, run, checks) in cases {
            for (way, check) in checks {
                let report = check.observations(&run).unwrap();
                runs += 1;
                alarms
                    .extend((!report.passed()).then(|| format!("{name}, {kind}, {way}: {report}")));
            }
        }
    }
    println!("{} false alarms in {runs} sound runs", alarms.len());
    assert!(runs > 300 && alarms.is_empty(), "{}", alarms.join("\n"));
}

#[test]
fn no_corruption_passes() {
    let seed = std::env::var("CORRUPTION_SEED").map_or(1, |seed| seed.parse().unwrap());
    let (mut random, mut tried, mut passes) = (Rng::with_seed(seed), BTreeMap::new(), Vec::new());
    for (name, scenario, _) in scenarios() {
        let golden = finely_sampled(&scenario);
        let (exact, checks) = (rows_of(&golden), checks(&golden));
        for (kind, run) in corruptions(&scenario, &exact, &mut random) {
            let blind =
                |row: &Row| Row { parts: [row.parts[POSITION].clone(), vec![], vec![]], ..*row };
            let positions: Vec<Row> = run.iter().map(blind).collect();
            let shows = !positions.iter().cloned().eq(exact.iter().map(blind));
            for run in [&run].into_iter().chain(shows.then_some(&positions)) {
                for (way, check) in &checks {
                    let report = check.observations(run).unwrap();
                    *tried.entry(kind).or_insert(0) += 1;
                    passes.extend(
                        report.passed().then(|| format!("{name}, {kind}, {way}: {report}")),
                    );
                }
            }
        }
    }
    let total: usize = tried.values().sum();
    println!("{} false passes in {total} corrupted runs: {tried:#?}", passes.len());
    assert!(tried.len() == 13 && passes.is_empty(), "{}", passes.join("\n"));
}
