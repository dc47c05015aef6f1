//! What two logs show of their loop: a bug, none, or a difference that no edit accounts for.

use truearc_measure::findings::Diagnosis;
use truearc_message::digits::brief;

use super::alignment::{Match, simultaneous};
use super::cause::{causes, named};
use super::pair::Pair;
use super::relation::{Constant, Relation};
use super::search::{Account, Search};
use super::{long_steps, symptoms, warping};
use crate::score::{EDIT, MARGIN};
use crate::segments::Law;

/// A constant surely differs if it does by this many deviations and this share, over so many frames.
const SURE_DEVIATIONS: f64 = 6.0;
const SURE_SHARE: f64 = 0.05;
const SURE_FRAMES: usize = 8;
/// Twins that surely differ last alike, to this ratio. Otherwise one is only a part of the other.
const SURE_DURATIONS: f64 = 2.5;
/// Two logs of one fixed step take it at rates that are within this ratio.
const SAME_STEP: f64 = 1.15;
/// A top speed that differs by this share is felt.
const FELT: f64 = 0.1;

pub enum Finding {
    Bugs(Vec<Diagnosis>),
    /// The constants per second agree.
    Sound,
    /// They differ at this time in the first log, in no known way.
    Differs(f64),
    /// Why the logs show neither.
    Unsure(String),
}

pub struct Outcome {
    pub finding: Finding,
    pub is_scripted: bool,
    /// How much later the second log was played.
    pub delay: f64,
    /// The share of the moving frames whose segments have a twin that they follow from.
    pub explained: f64,
    /// The speeds at which drag holds the body in each, if a player would feel them to differ.
    pub unlike_top_speeds: Option<[f64; 2]>,

    /// The most that one frame of the slower log changes a speed by, drag aside.
    pub frame_gain: f64,
}

pub fn outcome(pair: &Pair, tuned_hz: f64) -> Outcome {
    let mut search = Search::new(pair);
    let (accounts, is_scripted) = (search.accounts(), search.is_scripted);
    let edited: Vec<&Account> = accounts.iter().filter(|it| !it.edits.is_empty()).collect();
    let best = edited.first().copied().unwrap_or(&accounts[0]);
    let sound = accounts.iter().find(|it| it.edits.is_empty()).unwrap_or(best);
    if std::env::var("TRUEARC_DEBUG").is_ok() {
        super::debug::dump(pair, &accounts, is_scripted);
    }
    let delay = if is_scripted { 0.0 } else { delay(pair, &accounts[0]) };
    // A constant that surely differs is no sound loop's, but that of a bug with no name, which has its price too.
    let unlike = unlike_constant(pair, sound, is_scripted);
    let is_mended = |it: &Match| {
        let is_it = it.twins(pair).is_some_and(|twins| Some(twins[0].segment.start) == unlike);
        is_it
            && it.relations.iter().all(|it| it.saving > -1.0)
            && it.relations.iter().any(|it| it.edit.is_some() || it.power != 0)
    };
    let mends = best.matches.iter().any(is_mended);
    let lead = sound.bits + EDIT * f64::from(mends) - best.bits;
    let suspicion = || {
        let causes: Vec<String> =
            best.edits.iter().map(|it| format!("`{}`", named(pair, it.edit))).collect();
        Finding::Unsure(format!(
            "the logs hint at {}, but other timing of the keys could have done as much; repeat the move a few times in each log, or let a script press the keys",
            causes.join(" and ")
        ))
    };
    let finding = if let Some((track, segment)) = symptoms::unstable(pair) {
        Finding::Bugs(vec![long_steps::unstable(pair, track, segment, tuned_hz)])
    } else if lead >= MARGIN {
        let causes = causes(pair, &edited, tuned_hz);
        if causes.is_empty() { suspicion() } else { Finding::Bugs(causes) }
    } else if let Some(contact) = symptoms::tunnelling(pair).filter(|_| is_scripted) {
        Finding::Bugs(vec![long_steps::tunnelling(pair, &contact)])
    } else if let Some(time) = unlike {
        Finding::Differs(time)
    } else if let Some((track, time)) = warping::unlike_move(pair, delay, is_scripted) {
        let (along, at) = (pair.tracks[track].coordinate.along(), brief(time));
        let doubt = format!(
            "the logs move differently {along} from t = {at} s, which other keys may have done; log the same moves in each"
        );
        if is_scripted { Finding::Differs(time) } else { Finding::Unsure(doubt) }
    } else if lead > MARGIN / 2.0 {
        suspicion()
    } else {
        Finding::Sound
    };
    let pushes =
        pair.tracks.iter().flat_map(|it| &it.pieces[0]).map(|it| it.segment.fit.push.value.abs());
    let frame_gain = pushes.fold(0.0, f64::max) * pair.frame();
    let account = if matches!(finding, Finding::Bugs(_)) { best } else { sound };
    let unlike_top_speeds = sound.matches.iter().find_map(|it| unlike_terminal(pair, it));
    Outcome {
        finding,
        is_scripted,
        delay,
        explained: explained(pair, account),
        frame_gain,
        unlike_top_speeds,
    }
}

/// That of the earliest match that begins after the logs do.
fn delay(pair: &Pair, account: &Account) -> f64 {
    let twins = account.matches.iter().filter_map(|it| it.twins(pair));
    let pressed = twins.filter(|both| both.iter().any(|it| it.before.is_some()));
    let starts = pressed.map(|both| both.map(|it| it.segment.start));
    let first = starts.min_by(|a, b| a[0].total_cmp(&b[0])).map(|[slow, fast]| fast - slow);
    first.or(pair.delays.get(1).copied()).unwrap_or(0.0)
}

fn explained(pair: &Pair, account: &Account) -> f64 {
    let holds = |it: &&Match| !it.relations.iter().any(Relation::is_broken);
    let matched = account.matches.iter().filter(holds).filter_map(|it| it.twins(pair)).flatten();
    let all = pair.tracks.iter().flat_map(|it| it.pieces.iter().flatten());
    let [matched, all]: [usize; 2] =
        [matched.map(|it| it.segment.frames()).sum(), all.map(|it| it.segment.frames()).sum()];
    matched as f64 / all.max(1) as f64
}

/// When two segments that plainly follow one law have different constants.
fn unlike_constant(pair: &Pair, account: &Account, is_scripted: bool) -> Option<f64> {
    let stalls = pair.logs.iter().all(|log| log.frames.is_stepped());
    if stalls && pair.ratio().ln().abs() > SAME_STEP.ln() {
        return Some(pair.logs[0].frames.row(0).time);
    }
    let differs = |matched: &Match| {
        let twins = matched.twins(pair)?;
        let laws = twins.map(|it| it.segment.fit.law);
        let [slow, fast] = twins.map(|it| it.segment.end - it.segment.start);
        let is_plain = laws[0] == laws[1]
            && (slow / fast).ln().abs() < SURE_DURATIONS.ln()
            && twins.iter().all(|it| it.segment.frames() >= SURE_FRAMES);
        let is_sure = |it: &Relation| {
            let [slow, fast] = it.values.map(|it| it.value);
            // By hand, a body may face another way, or come off another part of a paddle.
            let is_alone = twins.iter().all(|it| it.across == [0.0; 2]);
            let is_falling = pair.down_on(&pair.tracks[matched.track]).is_some();
            let starts_alike = it.constant != Constant::Speed
                || laws[0] == Law::Steady
                || twins[0].is_launch == twins[1].is_launch;
            let is_fixed = is_scripted
                || (is_alone || is_falling && twins[0].across[1] == 0.0)
                    && (it.constant != Constant::Speed || twins[0].before == Some(0.0));
            it.is_broken()
                && is_fixed
                && starts_alike
                && it.deviations > SURE_DEVIATIONS
                && (slow - fast).abs() > SURE_SHARE * slow.abs()
        };
        (is_plain && laws[0] <= Law::Damped && matched.relations.iter().any(is_sure))
            .then_some(twins[0].segment.start)
    };
    let at_once =
        if is_scripted && account.edits.is_empty() { simultaneous(pair) } else { Vec::new() };
    account.matches.iter().chain(&at_once).filter_map(differs).reduce(f64::min)
}

fn unlike_terminal(pair: &Pair, matched: &Match) -> Option<[f64; 2]> {
    let twins = matched.twins(pair)?;
    let terminals = twins.map(|it| it.segment.fit.terminal.value.abs());
    let is_reached =
        |at: usize| (twins[at].segment.last_speed().abs() / terminals[at] - 1.0).abs() < FELT / 5.0;
    let fastest = |at: usize| {
        pair.tracks[matched.track].pieces[at].iter().map(|it| it.top_speed).fold(0.0, f64::max)
    };
    let is_top = (0..2).all(|at| is_reached(at) && terminals[at] > (1.0 - FELT) * fastest(at));
    (is_top && (terminals[0] - terminals[1]).abs() > FELT * terminals[0].min(terminals[1]))
        .then_some(terminals)
}
