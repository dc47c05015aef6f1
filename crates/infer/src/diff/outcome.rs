//! What two logs show of their loop: a bug, none, or a difference that no edit accounts for.

use truearc_measure::findings::Diagnosis;
use truearc_message::digits::brief;

use super::alignment::{Match, simultaneous};
use super::cause::{causes, named};
use super::pair::{Pair, Piece};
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
/// A script's key is seen up to a frame late, and a clock that adds up its steps may make that two.
/// Logs with uneven frames are seldom a script's, so they get less room.
const LATE_FRAMES: [f64; 2] = [2.2, 1.5];
/// Logs that part pass only if this share of their motion is matched.
const LEAST_EXPLAINED: f64 = 0.5;
/// Two delays are one wait if they are within this, in seconds.
const SAME_DELAY: f64 = 0.25;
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
    let (mut accounts, is_scripted) = (search.accounts(), search.is_scripted);
    let delay = if is_scripted { 0.0 } else { delay(pair, &accounts[0]) };
    let mut sound =
        accounts.remove(accounts.iter().position(|it| it.edits.is_empty()).unwrap_or(0));
    // A constant that surely differs is no sound loop's. Unless an edit accounts for it, it is that of a bug
    // with no name, which has its price too.
    let unlike = unlike_constant(pair, &sound, is_scripted);
    for account in accounts.iter_mut().chain([&mut sound]) {
        account.bits +=
            EDIT * f64::from(unlike.is_some_and(|time| !accounts_for(pair, account, time)));
    }
    accounts.sort_by(|a, b| a.bits.total_cmp(&b.bits));
    let (sound, best) = (&sound, accounts.first().unwrap_or(&sound));
    let lead = sound.bits - best.bits;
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
        let causes = causes(pair, &accounts, tuned_hz);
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
    } else if explained(pair, sound) < LEAST_EXPLAINED {
        Finding::Unsure(format!(
            "only {:.0}% of the motion could be matched between the logs; log the same moves in each, a few at a time and with all their digits",
            100.0 * explained(pair, sound)
        ))
    } else {
        Finding::Sound
    };
    let pushes =
        pair.tracks.iter().flat_map(|it| &it.pieces[0]).map(|it| it.segment.fit.push.value.abs());
    let frame_gain = pushes.fold(0.0, f64::max) * pair.frame();
    // Two runs by hand may start alike by chance.
    let is_scripted =
        is_scripted && !(matches!(finding, Finding::Sound) && has_late_key(pair, sound));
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

/// Whether an edit makes the constants agree in the segment that starts at a time.
fn accounts_for(pair: &Pair, account: &Account, time: f64) -> bool {
    account.matches.iter().any(|it| {
        it.twins(pair).is_some_and(|twins| twins[0].segment.start == time)
            && it.relations.iter().all(|it| it.saving > -1.0)
            && it.relations.iter().any(|it| it.edit.is_some() || it.power != 0)
    })
}

/// That of the first move on some track, if most matches bear it out. Otherwise theirs.
fn delay(pair: &Pair, account: &Account) -> f64 {
    let twins = account.matches.iter().filter_map(|it| it.twins(pair));
    let pressed = twins.filter(|both| both.iter().any(|it| it.before.is_some()));
    let mut delays: Vec<f64> =
        pressed.map(|[slow, fast]| fast.segment.start - slow.segment.start).collect();
    delays.sort_by(f64::total_cmp);
    let usual = delays.get(delays.len() / 2).or(pair.delays.get(1)).copied().unwrap_or(0.0);
    let nearest = pair.delays[1..]
        .iter()
        .copied()
        .min_by(|a, b| (a - usual).abs().total_cmp(&(b - usual).abs()));
    nearest.filter(|first| (first - usual).abs() < SAME_DELAY).unwrap_or(usual)
}

/// Whether a change that is no bounce comes at another time in each log, by more than the frames account for.
fn has_late_key(pair: &Pair, account: &Account) -> bool {
    let late =
        LATE_FRAMES[usize::from(pair.logs.iter().any(|it| !it.frames.is_even))] * pair.frame();
    let is_late = |twins: [&Piece; 2]| {
        let is_pressed =
            twins.iter().all(|it| it.before.is_some() && (!it.is_launch || it.before == Some(0.0)));
        let is_sharp = twins.iter().all(|it| {
            it.segment.fit.speed.deviation < it.segment.fit.push.value.abs() * pair.frame() / 2.0
                || it.is_launch
        });
        is_pressed && is_sharp && (twins[0].segment.start - twins[1].segment.start).abs() > late
    };
    account.matches.iter().filter_map(|it| it.twins(pair)).any(is_late)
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
    if stalls && libm::log(pair.ratio()).abs() > libm::log(SAME_STEP) {
        return Some(pair.logs[0].frames.row(0).time);
    }
    let differs = |matched: &Match| {
        let twins = matched.twins(pair)?;
        let laws = twins.map(|it| it.segment.fit.law);
        let [slow, fast] = twins.map(|it| it.segment.duration());
        let has_drag = matched.relations.iter().any(|it| it.constant == Constant::Loss);
        let is_pushed = laws[0].min(laws[1]) == Law::Pushed && !has_drag;
        let is_plain = (laws[0] == laws[1] && laws[0] <= Law::Damped || is_pushed)
            && libm::log(slow / fast).abs() < libm::log(SURE_DURATIONS)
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
        (is_plain && matched.relations.iter().any(is_sure)).then_some(twins[0].segment.start)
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
