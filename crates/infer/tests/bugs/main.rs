//! Seeded loops with known bugs: how often `check` and `diff` name the right cause, and how often a
//! wrong one.
//!
//! `cargo test --test bugs -- --nocapture` prints the counts in `docs/diagnosis.md`. `BUG_SEED` and
//! `BUG_ROUNDS` draw other loops, and more. Each loop that is not named is saved under `target/tmp`.

mod kinds;
mod loops;
mod worlds;

use std::cell::RefCell;
use std::collections::BTreeMap;

use fastrand::Rng;
use kinds::Kind::{
    Bouncer, Breakout, Curving, Lerper, Paddle, Pegs, Runner, Spinning, Sprung, Thrown,
};
use kinds::{Bug, Kind, Playable, print};
use loops::Game;
use truearc::log::{Log, LogOptions};
use truearc::study::{self, Cause, Diagnosis};
use truearc::{Check, Scenario, Verdict};
use worlds::World;

const ALL: &[Kind] = &[Runner, Lerper, Thrown, Bouncer];
const CHARACTERS: &[Kind] = &[Runner, Lerper];
const BALLS: &[Kind] = &[Thrown, Bouncer];
const SOLID: &[Kind] = &[Spinning, Pegs, Paddle, Breakout];
const WORLDS: &[Kind] = &[Breakout, Sprung, Spinning, Curving, Pegs, Paddle];
const ANY_RATE: &[f64] = &[30.0, 50.0, 60.0, 120.0, 144.0];
const NOT_60: &[f64] = &[30.0, 90.0, 144.0, 165.0];

/// The bugs, the games and rates that they are put in, and the causes that should be named.
type Row = (&'static [Bug], &'static [Kind], &'static [f64], &'static [Cause]);

#[rustfmt::skip]
const FOR_CHECK: &[Row] = &[
    (&[Bug::None], ALL, ANY_RATE, &[Cause::RuleBias]),
    (&[Bug::SingleFloats], &[Thrown], ANY_RATE, &[Cause::Rounding]),
    (&[Bug::GravityPerFrame], &[Runner, Lerper, Thrown], NOT_60, &[Cause::MissingDt]),
    (&[Bug::GravityWithoutDt], &[Thrown], ANY_RATE, &[Cause::MissingDt]),
    (&[Bug::RunPerFrame], &[Runner], NOT_60, &[Cause::MissingDt]),
    (&[Bug::MoveWithoutDt], &[Runner, Lerper, Thrown], NOT_60, &[Cause::MissingDt]),
    (&[Bug::LerpPerFrame], &[Lerper], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::DragPerFrame], &[Thrown], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::TypedFactor], &[Thrown, Lerper], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::RetainEveryFrame], &[Thrown], ANY_RATE, &[Cause::DampingPerStep]),
    (&[Bug::JumpTimesDt], CHARACTERS, NOT_60, &[Cause::ExtraDt]),
    (&[Bug::JumpOverDt], CHARACTERS, NOT_60, &[Cause::MissingDt]),
    (&[Bug::GravityTimesDt], &[Runner, Lerper, Thrown], &[90.0, 144.0, 165.0], &[Cause::ExtraDt]),
    (&[Bug::FactorTimesDt], &[Thrown], &[90.0, 144.0], &[Cause::ExtraDt]),
    (&[Bug::MoveTimesDt], &[Runner, Thrown], NOT_60, &[Cause::ExtraDt]),
    (&[Bug::WholePosition], CHARACTERS, ANY_RATE, &[Cause::TruncatedPosition]),
    (&[Bug::WholeMove], CHARACTERS, ANY_RATE, &[Cause::TruncatedPosition]),
    (&[Bug::ForceKept], &[Thrown], ANY_RATE, &[Cause::ForceNotCleared]),
    (&[Bug::LongStep], &[Thrown], &[20.0, 30.0], &[Cause::UnstableStep]),
    (&[Bug::HeavyFall], ALL, ANY_RATE, &[Cause::GravityChanges]),
    (&[Bug::GravityTwice], BALLS, ANY_RATE, &[Cause::GravityTwice]),
    (&[Bug::NoDrag], &[Thrown], ANY_RATE, &[Cause::MissingForce]),
    (&[Bug::BulletDamping], &[Thrown], ANY_RATE, &[Cause::DampingConvention]),
    (&[Bug::FadingDrag], &[Thrown], ANY_RATE, &[Cause::WrongLaw]),
    (&[Bug::FallClamp], ALL, ANY_RATE, &[Cause::SpeedClamp]),
    (&[Bug::NoFloor], &[Bouncer, Runner], ANY_RATE, &[Cause::Tunnelling]),
    (&[Bug::Radius], &[Bouncer], ANY_RATE, &[Cause::WrongRadius]),
    (&[Bug::Restitution], &[Bouncer], ANY_RATE, &[Cause::WrongRestitution]),
    (&[Bug::Threshold], &[Bouncer], ANY_RATE, &[Cause::BounceThreshold]),
    (&[Bug::Rub], &[Bouncer], ANY_RATE, &[Cause::ContactFriction]),
    (&[Bug::LateBounce], &[Bouncer], &[30.0, 50.0, 60.0], &[Cause::LateBounce]),
    (&[Bug::FrameOff], &[Thrown], &[30.0, 50.0], &[Cause::FrameOff]),
    (&[Bug::FixedDt], BALLS, &[30.0, 50.0, 144.0], &[Cause::WrongRate]),
    (&[Bug::FlippedY], ALL, ANY_RATE, &[Cause::FlippedAxis]),
    (&[Bug::SwappedAxes], ALL, ANY_RATE, &[Cause::SwappedAxes]),
    (&[Bug::Centimetres], ALL, ANY_RATE, &[Cause::UnitFactor]),
    (&[Bug::Offset], &[Runner, Thrown], ANY_RATE, &[Cause::Offset]),
    (&[Bug::OtherGravity], ALL, &[60.0], &[Cause::OtherConstants]),
    (&[Bug::LerpPerFrame, Bug::JumpTimesDt], &[Lerper], NOT_60, &[Cause::DampingPerStep, Cause::ExtraDt]),
    (&[Bug::Offset, Bug::DragPerFrame], &[Thrown], NOT_60, &[Cause::Offset, Cause::DampingPerStep]),
    (&[Bug::GravityTwice, Bug::Restitution], &[Bouncer], &[50.0, 60.0], &[Cause::GravityTwice, Cause::WrongRestitution]),
    (&[Bug::Wobble], ALL, ANY_RATE, &[]),
    (&[Bug::Teleport], ALL, ANY_RATE, &[]),
    (&[Bug::Gust], ALL, ANY_RATE, &[]),
    (&[Bug::SkippedFrames], ALL, ANY_RATE, &[]),
    (&[Bug::RandomKicks], &[Bouncer], ANY_RATE, &[]),
    (&[Bug::PulsingGravity], BALLS, ANY_RATE, &[]),
];

#[rustfmt::skip]
const WORLDS_FOR_CHECK: &[Row] = &[
    (&[Bug::None], WORLDS, ANY_RATE, &[Cause::RuleBias]),
    (&[Bug::GravityPerFrame], &[Curving, Spinning, Pegs, Paddle], NOT_60, &[Cause::MissingDt]),
    (&[Bug::MoveWithoutDt], WORLDS, NOT_60, &[Cause::MissingDt]),
    (&[Bug::SpringPerFrame], &[Sprung], NOT_60, &[Cause::MissingDt]),
    (&[Bug::StiffnessPerFrame], &[Sprung], NOT_60, &[Cause::MissingDt]),
    (&[Bug::LiftPerFrame], &[Curving], NOT_60, &[Cause::MissingDt]),
    (&[Bug::DragPerFrame], &[Sprung], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::SpinDecayPerFrame], &[Curving, Spinning], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::LongStep], &[Sprung], &[20.0, 30.0], &[Cause::UnstableStep]),
    (&[Bug::NoLift], &[Curving], ANY_RATE, &[Cause::MissingForce]),
    (&[Bug::EndlessSpin], &[Curving, Spinning], ANY_RATE, &[Cause::MissingForce]),
    (&[Bug::NoFriction], &[Spinning], ANY_RATE, &[Cause::MissingForce]),
    (&[Bug::LiftBackwards], &[Curving], ANY_RATE, &[Cause::FlippedAxis]),
    (&[Bug::OtherStiffness], &[Sprung], &[60.0], &[Cause::OtherConstants]),
    (&[Bug::OtherAnchor], &[Sprung], ANY_RATE, &[Cause::OtherConstants]),
    (&[Bug::OtherGravity], &[Curving, Spinning, Pegs, Paddle], &[60.0], &[Cause::OtherConstants]),
    (&[Bug::HollowBall], &[Spinning], ANY_RATE, &[Cause::OtherConstants]),
    (&[Bug::NoFloor], &[Pegs, Paddle, Spinning], ANY_RATE, &[Cause::Tunnelling]),
    (&[Bug::Radius], &[Pegs, Paddle, Breakout], ANY_RATE, &[Cause::WrongRadius]),
    (&[Bug::Restitution], SOLID, ANY_RATE, &[Cause::WrongRestitution]),
    (&[Bug::StillPaddle], &[Paddle], ANY_RATE, &[Cause::WrongRestitution]),
    (&[Bug::LateBounce], SOLID, &[30.0, 50.0, 60.0], &[Cause::LateBounce]),
    (&[Bug::HardeningSpring], &[Sprung], ANY_RATE, &[]),
    (&[Bug::LiftBySpeed], &[Curving], ANY_RATE, &[]),
    (&[Bug::ContactIgnoresSpin], &[Spinning], ANY_RATE, &[]),
    (&[Bug::SquarePegs], &[Pegs], ANY_RATE, &[]),
    (&[Bug::AlwaysFlipsY], &[Pegs, Breakout], ANY_RATE, &[]),
    (&[Bug::BricksStay], &[Breakout], ANY_RATE, &[]),
];

#[rustfmt::skip]
const WORLDS_FOR_DIFF: &[Row] = &[
    (&[Bug::None], WORLDS, NOT_60, &[Cause::RuleBias]),
    (&[Bug::LateBounce], SOLID, NOT_60, &[Cause::RuleBias]),
    (&[Bug::GravityPerFrame], &[Curving, Spinning, Pegs, Paddle], NOT_60, &[Cause::MissingDt]),
    (&[Bug::MoveWithoutDt], WORLDS, NOT_60, &[Cause::MissingDt]),
    (&[Bug::SpringPerFrame], &[Sprung], NOT_60, &[Cause::MissingDt]),
    (&[Bug::StiffnessPerFrame], &[Sprung], NOT_60, &[Cause::MissingDt]),
    (&[Bug::LiftPerFrame], &[Curving], NOT_60, &[Cause::MissingDt]),
    (&[Bug::DragPerFrame], &[Sprung], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::SpinDecayPerFrame], &[Curving], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::LongStep], &[Sprung], &[20.0, 30.0], &[Cause::UnstableStep]),
];

/// Each is compared with the same game at 60 Hz.
#[rustfmt::skip]
const FOR_DIFF: &[Row] = &[
    (&[Bug::None], ALL, NOT_60, &[Cause::RuleBias]),
    (&[Bug::LateBounce], &[Bouncer], NOT_60, &[Cause::RuleBias]),
    (&[Bug::GravityPerFrame], &[Runner, Lerper, Thrown], NOT_60, &[Cause::MissingDt]),
    (&[Bug::RunPerFrame], &[Runner], NOT_60, &[Cause::MissingDt]),
    (&[Bug::MoveWithoutDt], &[Runner, Lerper, Thrown], NOT_60, &[Cause::MissingDt]),
    (&[Bug::LerpPerFrame], &[Lerper], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::DragPerFrame], &[Thrown], NOT_60, &[Cause::DampingPerStep]),
    (&[Bug::JumpTimesDt], CHARACTERS, NOT_60, &[Cause::ExtraDt]),
    (&[Bug::JumpOverDt], CHARACTERS, NOT_60, &[Cause::MissingDt]),
    (&[Bug::GravityTimesDt], &[Runner, Lerper, Thrown], NOT_60, &[Cause::ExtraDt]),
    (&[Bug::FactorTimesDt], &[Thrown], &[75.0, 90.0], &[Cause::ExtraDt]),
    (&[Bug::MoveTimesDt], &[Runner, Thrown], NOT_60, &[Cause::ExtraDt]),
    (&[Bug::WholePosition], CHARACTERS, NOT_60, &[Cause::TruncatedPosition]),
    (&[Bug::WholeMove], CHARACTERS, NOT_60, &[Cause::TruncatedPosition]),
    (&[Bug::HeldJumpPerFrame], CHARACTERS, NOT_60, &[Cause::MissingDt]),
    (&[Bug::ForceKept], &[Thrown], NOT_60, &[Cause::ForceNotCleared]),
    (&[Bug::LongStep], &[Thrown], &[20.0, 30.0], &[Cause::UnstableStep]),
    (&[Bug::LerpPerFrame, Bug::JumpTimesDt], &[Lerper], NOT_60, &[Cause::DampingPerStep, Cause::ExtraDt]),
    (&[Bug::SkippedFrames], ALL, NOT_60, &[]),
    (&[Bug::RandomKicks], &[Bouncer], NOT_60, &[]),
    (&[Bug::RootOfDt], &[Runner, Thrown], NOT_60, &[]),
];

/// A game at one rate, and how it prints.
struct Trial {
    game: Box<dyn Playable>,
    kind: Kind,
    bugs: &'static [Bug],
    hz: f64,
    decimals: Option<usize>,
    with_velocity: bool,
}

impl Trial {
    fn log(&self, hz: f64) -> String {
        print(&self.game.play(hz), self.decimals, self.with_velocity)
    }
}

fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().unwrap())
}

/// Runs every row some times. `study` gives the diagnosis of a failure, or `None` if the bug is too
/// slight to fail. Returns the counts of right, unnamed and wrong.
fn score(
    name: &str,
    rows: &[Row],
    rounds: u64,
    study: impl Fn(&Trial) -> Option<Option<Diagnosis>>,
) -> [usize; 3] {
    let mut random = Rng::with_seed(setting("BUG_SEED", 1));
    let mut table: BTreeMap<String, [usize; 3]> = BTreeMap::new();
    for (round, &(bugs, kinds, rates, causes)) in (0..setting("BUG_ROUNDS", rounds))
        .flat_map(|round| rows.iter().map(move |row| (round, row)))
    {
        let kind = kinds[round as usize % kinds.len()];
        let game: Box<dyn Playable> = match WORLDS.contains(&kind) {
            true => Box::new(World::new(kind, bugs, &mut random)),
            false => Box::new(Game::new(kind, bugs, &mut random)),
        };
        let coarsest = if kind.is_character() { 1 } else { 2 };
        let decimals = [None, Some(6), Some(coarsest + 1), Some(coarsest)][random.usize(0..4)];
        let decimals = decimals.filter(|_| bugs != [Bug::SingleFloats]);
        let trial = Trial {
            game,
            kind,
            bugs,
            hz: rates[random.usize(..rates.len())],
            decimals,
            with_velocity: random.bool(),
        };
        let Some(diagnosis) = study(&trial) else { continue };
        let named: Vec<Cause> = diagnosis.iter().flat_map(Diagnosis::causes).collect();
        // The bias beside a late bounce is real, and so is a further cause of the same name. A
        // spring that lacks dt as a whole damps once a frame too.
        let is_fair = |cause: &Cause| {
            causes.contains(cause)
                || *cause == Cause::RuleBias && named[0] == Cause::LateBounce
                || *cause == Cause::DampingPerStep && bugs == [Bug::SpringPerFrame]
        };
        let outcome = match named.iter().all(is_fair) {
            false => 2,
            true => usize::from(!causes.iter().all(|cause| named.contains(cause))),
        };
        let label = match causes {
            [] => "in no list: none".into(),
            [cause] => format!("`{cause}`"),
            _ => "two bugs: both".into(),
        };
        table.entry(label).or_default()[outcome] += 1;
        if outcome > 0 {
            let stem = format!("{}/{name}-{kind:?}-{bugs:?}-{round}", env!("CARGO_TARGET_TMPDIR"))
                .replace([' ', '[', ']'], "");
            let files = [
                ("toml", trial.game.scenario(trial.hz)),
                ("csv", trial.log(trial.hz)),
                ("60.csv", trial.log(60.0)),
            ];
            files.iter().for_each(|(extension, text)| {
                std::fs::write(format!("{stem}.{extension}"), text).unwrap()
            });
            let Trial { game, hz, decimals, with_velocity, .. } = &trial;
            println!(
                "{stem} at {hz} Hz, uneven {}, {decimals:?} decimals, velocity {with_velocity}: {named:?}",
                game.is_uneven()
            );
        }
    }
    let total = [0, 1, 2].map(|outcome| table.values().map(|counts| counts[outcome]).sum());
    println!("\n| `{name}` should name | Right | Not named | Wrong |\n|---|---|---|---|");
    for (label, [right, unnamed, wrong]) in table.into_iter().chain([("All".into(), total)]) {
        println!("| {label} | {right} | {unnamed} | {wrong} |");
    }
    total
}

thread_local! {
    /// The bugs that a test's `diff` has taken for truncation error.
    static FALSE_PASSES: RefCell<Vec<String>> = RefCell::default();
}

#[track_caller]
fn assert_good_enough([right, unnamed, wrong]: [usize; 3], fewest: usize) {
    let (all, false_passes) = (right + unnamed + wrong, FALSE_PASSES.take());
    println!("{} false passes", false_passes.len());
    assert!(false_passes.is_empty(), "{}", false_passes.join("\n"));
    assert!(
        all > fewest && right * 100 >= 90 * all && wrong * 100 <= all,
        "{right} right and {wrong} wrong of {all}"
    );
}

fn check(trial: &Trial) -> Option<Option<Diagnosis>> {
    let scenario = Scenario::from_toml(&trial.game.scenario(trial.hz)).unwrap();
    let log = Log::read_for(&scenario, &trial.log(trial.hz), &LogOptions::default()).unwrap();
    let check = Check::new(&scenario);
    let check = match trial.bugs {
        [Bug::None] => check.tolerance(if trial.kind.is_character() { 0.2 } else { 0.01 }),
        [Bug::SingleFloats] => check.tolerance(1e-12),
        _ => check,
    };
    let checked = study::check(check, &log).unwrap();
    (!checked.passed).then_some(checked.diagnosis)
}

fn diff(trial: &Trial) -> Option<Option<Diagnosis>> {
    let read = |hz| Log::read(&trial.log(hz), &LogOptions::default()).unwrap();
    let tolerance = (trial.bugs == [Bug::None]).then_some(0.0);
    let difference = study::diff(&[60.0, trial.hz].map(read), tolerance).unwrap();
    let is_sound = matches!(trial.bugs, [Bug::None | Bug::LateBounce]);
    if !is_sound && difference.verdict == Verdict::Bias {
        FALSE_PASSES.with_borrow_mut(|all| all.push(format!("{:?}: {difference}", trial.bugs)));
    }
    (difference.verdict != Verdict::Pass).then_some(difference.diagnosis)
}

#[test]
fn check_names_the_bug() {
    assert_good_enough(score("check", FOR_CHECK, 4, check), 150);
}

#[test]
fn diff_names_the_bug() {
    assert_good_enough(score("diff", FOR_DIFF, 12, diff), 150);
}

#[test]
fn check_among_springs_spin_and_obstacles() {
    assert_good_enough(score("check", WORLDS_FOR_CHECK, 2, check), 45);
}

#[test]
fn diff_among_springs_spin_and_obstacles() {
    assert_good_enough(score("diff", WORLDS_FOR_DIFF, 6, diff), 45);
}
