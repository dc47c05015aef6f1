//! `diff`, with no flags, on logs of real games and of games written in their styles.
//!
//! `cargo test --test games -- --nocapture` prints the figures in `docs/diagnosis.md`. `GAME_SEED` has the
//! written games played by other hands. Logs that get a wrong answer are saved under `target/tmp`.

mod first;
mod game;
mod lookalikes;
mod odd_logs;
mod player;
mod second;
mod third;

use game::Game;
use player::Play;
use truearc::Verdict;
use truearc::log::{Log, LogOptions};
use truearc::study::{self, Difference};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Right,
    /// A bug that fails with no cause, or any game that is inconclusive.
    Unnamed,
    WrongCause,
    FalsePass,
    /// A sound game that fails with no bug named.
    FalseAlarm,
}

fn answer(found: &Difference, truth: Option<&str>) -> Answer {
    let bugs = found.diagnosis.iter().flat_map(|it| it.causes()).filter(|it| it.is_bug());
    let bugs: Vec<String> = bugs.map(|it| it.to_string()).collect();
    match truth {
        _ if bugs.iter().any(|bug| Some(bug.as_str()) != truth) => Answer::WrongCause,
        _ if found.verdict == Verdict::Inconclusive => Answer::Unnamed,
        None if found.passed => Answer::Right,
        None => Answer::FalseAlarm,
        Some(_) if found.passed => Answer::FalsePass,
        Some(_) if bugs.is_empty() => Answer::Unnamed,
        Some(_) => Answer::Right,
    }
}

/// A name, two logs and the truth.
type Trial = (String, [String; 2], Option<&'static str>);

/// Requires 85% right, and at most 2% with a wrong cause and as many false passes.
fn assert_scores(set: &str, trials: impl Iterator<Item = Trial>) {
    let answers: Vec<Answer> = trials
        .map(|(name, logs, truth)| {
            let read = logs.each_ref().map(|text| Log::read(text, &LogOptions::default()).unwrap());
            let found = study::diff(&read, None).unwrap();
            let answer = answer(&found, truth);
            if answer != Answer::Right {
                let causes: Vec<_> = found.diagnosis.iter().flat_map(|it| it.causes()).collect();
                println!("{name}: {answer:?}, {:?} {causes:?}", found.verdict);
                for (log, side) in logs.iter().zip(["slow", "fast"]) {
                    let path = format!(
                        "{}/{}-{side}.log",
                        env!("CARGO_TARGET_TMPDIR"),
                        name.replace(' ', "-")
                    );
                    std::fs::write(path, log).unwrap();
                }
            }
            answer
        })
        .collect();
    use Answer::*;
    let [right, unnamed, wrong, passes, alarms] =
        [Right, Unnamed, WrongCause, FalsePass, FalseAlarm]
            .map(|kind| answers.iter().filter(|&&it| it == kind).count());
    let all = answers.len();
    println!("| {set} | {all} | {right} | {unnamed} | {wrong} | {passes} | {alarms} |");
    assert!(right * 100 >= 85 * all && wrong.max(passes) * 100 <= 2 * all);
}

fn played(games: Vec<Game>) -> impl Iterator<Item = Trial> {
    let seed: u64 = std::env::var("GAME_SEED").map_or(0, |it| it.parse().unwrap());
    games.into_iter().flat_map(move |game| {
        (0..4).map(move |turn| {
            let play = || if turn == 0 { Play::Scripted } else { Play::Person(3 * seed + turn) };
            let logs = game.rates.map(|hz| player::log(&game, hz, play()));
            (format!("{} {turn}", game.name), logs, game.cause)
        })
    })
}

#[test]
fn real_games() {
    let truths = [
        ("breakout", Some("missing-dt")),
        ("flapping-bird", Some("missing-dt")),
        ("first-person", Some("extra-dt")),
        ("follow-camera", Some("damping-per-step")),
        ("top-down", Some("truncated-position")),
        ("space-ship", Some("damping-per-step")),
        ("fixed-step", None),
        ("godot-character", None),
        ("substeps", None),
        ("car", None),
    ];
    let trials = truths.into_iter().flat_map(|(game, truth)| {
        ["scripted", "played1", "played2", "played3"].map(|play| {
            let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/data/games");
            let read = |hz| std::fs::read_to_string(format!("{folder}/{game}/{play}-{hz}.log"));
            let logs = [read(60).or_else(|_| read(30)), read(144)].map(Result::unwrap);
            (format!("{game} {play}"), logs, truth)
        })
    });
    assert_scores("real", trials);
}

#[test]
fn first_games() {
    assert_scores("first", played(first::games()));
}

#[test]
fn second_games() {
    assert_scores("second", played(second::games()));
}

#[test]
fn third_games() {
    assert_scores("third", played(third::games()));
}
