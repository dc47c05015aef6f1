//! Each bug gets its cause, and each sound game passes, however the state is printed.

use strum::IntoEnumIterator;
use truearc::study::Cause;
use truearc::{Keys, Probe, Probed, Verdict};

use crate::games::{Bug, Constants, Game, KEYS, Style};

/// The decimals that are printed, and whether the velocities and the heading are.
const PRINTS: [(i32, bool); 5] = [(15, true), (15, false), (2, true), (2, false), (0, false)];

fn probe(
    constants: Constants,
    bug: Option<Bug>,
    style: Style,
    (decimals, has_rates): (i32, bool),
) -> Probed {
    let new_game = || {
        let mut game = Game::new(constants, bug, style);
        move |dt: f64, keys: &Keys| {
            let it = game.frame(dt, keys);
            let places = [
                ("x", it.x),
                ("y", it.y),
                ("camera", it.camera),
                ("car.x", it.car[0]),
                ("car.y", it.car[1]),
            ];
            let rates = [("vx", it.vx), ("vy", it.vy), ("heading", it.heading)];
            let unit = 10f64.powi(decimals);
            let all = places.into_iter().chain(rates.into_iter().filter(move |_| has_rates));
            all.map(move |(name, value)| (name, (value * unit).round() / unit))
        }
    };
    Probe::new(KEYS).duration(3.0).run(new_game).unwrap()
}

fn cause_of(bug: Bug) -> Cause {
    use Bug::*;
    match bug {
        GravityPerFrame | PushPerFrame | MovePerFrame | TurnPerFrame | IgnoresDt => {
            Cause::MissingDt
        }
        FrictionPerFrame
        | FaintDragPerFrame
        | DragAboveSpeedPerFrame
        | CameraLerpPerFrame
        | SteeringLerpPerFrame => Cause::DampingPerStep,
        DashInFrames => Cause::FrameTimer,
        JumpTimesDt | PushTimesDtTwice => Cause::ExtraDt,
        WholePosition => Cause::TruncatedPosition,
        WholeVelocity => Cause::TruncatedVelocity,
        DropsRemainder | WholeMilliseconds | CapTooLow => Cause::WrongRate,
        StiffCamera => Cause::UnstableStep,
    }
}

/// `PROBE_SEED` and `PROBE_ROUNDS` try other constants.
fn rounds() -> impl Iterator<Item = Constants> {
    let setting = |name, usual| std::env::var(name).map_or(usual, |it| it.parse().unwrap());
    let mut random = fastrand::Rng::with_seed(setting("PROBE_SEED", 1));
    (0..setting("PROBE_ROUNDS", 2)).map(move |_| Constants::random(&mut random))
}

#[test]
fn bugs_fail_with_their_causes() {
    let (mut right, mut unnamed, mut wrong) = (0, 0, Vec::new());
    for constants in rounds() {
        for (bug, print) in Bug::iter().flat_map(|bug| PRINTS.map(|print| (bug, print))) {
            let probed = probe(constants, Some(bug), Style::SemiImplicit, print);
            let case = format!("{bug:?} {print:?} {constants:?}\n{probed}");
            match &probed.diagnosis {
                _ if probed.verdict != Verdict::Fail => wrong.push(case),
                Some(found) if found.causes().all(|it| it == cause_of(bug)) => right += 1,
                Some(_) => wrong.push(case),
                None => (unnamed += 1, println!("unnamed: {case}")).0,
            }
        }
    }
    println!("{right} right, {unnamed} not named, {} wrong", wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
    assert!(right >= 19 * unnamed);
}

#[test]
fn sound_games_pass() {
    for constants in rounds() {
        for (style, print) in Style::iter().flat_map(|style| PRINTS.map(|print| (style, print))) {
            let probed = probe(constants, None, style, print);
            assert!(probed.passed, "{style:?} {print:?} {constants:?}\n{probed}");
        }
    }
}

#[test]
fn a_fix_has_the_constant_that_keeps_the_feel() {
    let constants = Constants {
        gravity: 1500.0,
        jump: 600.0,
        friction: 0.9,
        lerp: 0.1,
        dash_frames: 12.0,
        ..rounds().next().unwrap()
    };
    // 60 ln 0.9 = -6.3216
    for (bug, has_rates, quantity, fix) in [
        (Bug::GravityPerFrame, true, "vy", "vy += 1500 * dt"),
        (Bug::GravityPerFrame, false, "y", "v.y += 1500 * dt"),
        (Bug::FrictionPerFrame, true, "vx", "vx *= exp(-6.322 * dt)"),
        (Bug::FrictionPerFrame, false, "x", "v.x *= exp(-6.322 * dt)"),
        (
            Bug::CameraLerpPerFrame,
            false,
            "camera",
            "camera = lerp(camera, target, 1 - exp(-6.322 * dt))",
        ),
        (Bug::MovePerFrame, false, "x", "x += change * 60 * dt"),
        (Bug::JumpTimesDt, false, "y", "v.y = -600"),
        (Bug::DashInFrames, false, "x", "timer -= 60 * dt"),
        (Bug::IgnoresDt, true, "x", "step = 1 / 60"),
    ] {
        let found =
            probe(constants, Some(bug), Style::SemiImplicit, (15, has_rates)).diagnosis.unwrap();
        assert!(found.fix.starts_with(fix), "{bug:?} gives {:?}", found.fix);
        assert!(
            bug == Bug::IgnoresDt || found.quantity.as_deref() == Some(quantity),
            "{bug:?}: {found:?}"
        );
    }
}

#[test]
fn a_cause_names_the_key_under_which_it_acts() {
    let phase = |bug| {
        probe(rounds().next().unwrap(), Some(bug), Style::SemiImplicit, PRINTS[0])
            .diagnosis
            .unwrap()
            .phase
            .unwrap()
    };
    assert!(phase(Bug::PushPerFrame).ends_with("while `right` is down"));
    assert!(phase(Bug::FrictionPerFrame).ends_with("after `right` is let go at 1.5 s"));
    assert!(phase(Bug::DashInFrames).contains("`dash`"));
}

fn jump(rise: f64) -> impl FnMut(f64, &Keys) -> [(&'static str, f64); 1] {
    let (mut y, mut v) = (0.0, 0.0);
    move |dt, keys| {
        v = if keys.down("jump") && y == 0.0 { 10.0 } else { v } - 10.0 / rise * dt;
        y = f64::max(y + v * dt, 0.0);
        [("y", y)]
    }
}

#[test]
fn truncation_error_fails_only_where_it_is_felt_or_not_allowed() {
    // Semi-implicit Euler loses the share dt / rise of a jump's height.
    let probe = Probe::new(["jump@0.5"]);
    let outcome = |probe: &Probe, rise| {
        probe.run(|| jump(rise)).map(|it| (it.verdict, it.diagnosis.map(|it| it.cause))).unwrap()
    };
    assert_eq!(outcome(&probe, 0.5), (Verdict::Bias, Some(Cause::RuleBias)));
    assert_eq!(outcome(&probe, 0.2), (Verdict::Fail, Some(Cause::RuleBias)));
    assert_eq!(outcome(&probe.clone().rates([120.0, 240.0]), 0.2).0, Verdict::Bias);
    // It is off by g dt t / 2, which comes to 0.29 at the landing.
    assert_eq!(outcome(&probe.clone().tolerance(0.2), 0.5), (Verdict::Fail, Some(Cause::RuleBias)));
    assert_eq!(outcome(&probe.clone().tolerance(0.4), 0.5), (Verdict::Pass, None));
}

#[test]
fn a_thin_wall_is_passed_at_a_slow_rate() {
    let bullet = || {
        let (mut x, mut v) = (0.0, 900.0);
        move |dt: f64, _: &Keys| {
            x += v * dt;
            if (400.0..412.0).contains(&x) {
                (x, v) = (400.0, 0.0);
            }
            [("x", x)]
        }
    };
    let cause = |probe: Probe| probe.run(bullet).unwrap().diagnosis.map(|it| it.cause);
    assert_eq!(cause(Probe::new([""; 0])), Some(Cause::Tunnelling));
    let fast = Probe::new([""; 0]).rates([120.0, 240.0]).run(bullet).unwrap();
    assert!(fast.passed && fast.notes[0].starts_with("a hitch of 0.25 s"), "{fast}");
}

#[test]
fn verlet_fails_only_on_uneven_frames() {
    let probed = Probe::new([""; 0]).run(|| {
        let (mut y, mut old) = (0.0, 0.0);
        move |dt: f64, _: &Keys| {
            (y, old) = (2.0 * y - old - 9.81 * dt * dt, y);
            [("y", y)]
        }
    });
    assert_eq!(probed.unwrap().verdict, Verdict::Fail);
}

#[test]
fn a_ball_among_pegs_passes_though_its_runs_part() {
    let pachinko = || {
        let (mut p, mut v) = ([0.13_f64, 0.0], [0.0_f64, 0.0]);
        move |dt: f64, _: &Keys| {
            v[1] -= 9.81 * dt;
            p = [0, 1].map(|axis| p[axis] + v[axis] * dt);
            let peg = [p[0].round(), p[1].round().min(-1.0)];
            let distance = (p[0] - peg[0]).hypot(p[1] - peg[1]);
            let normal = [0, 1].map(|axis| (p[axis] - peg[axis]) / distance);
            let approach = v[0] * normal[0] + v[1] * normal[1];
            if distance < 0.35 && approach < 0.0 {
                p = [0, 1].map(|axis| peg[axis] + 0.35 * normal[axis]);
                v = [0, 1].map(|axis| v[axis] - 1.8 * approach * normal[axis]);
            }
            [("x", p[0]), ("y", p[1])]
        }
    };
    let probed = Probe::new([""; 0]).duration(5.0).run(pachinko).unwrap();
    assert_eq!(probed.verdict, Verdict::Bias, "{probed}");
}

/// The causes of a game of one number, whose state is two more. `None` if it passes.
fn causes(keys: &[&str], update: fn(&mut [f64; 3], f64, &Keys)) -> Option<Vec<Cause>> {
    let new_game = || {
        let mut state = [0.0; 3];
        move |dt: f64, keys: &Keys| (update(&mut state, dt, keys), [("x", state[0])]).1
    };
    let probed = Probe::new(keys.iter().copied()).run(new_game).unwrap();
    assert_ne!(probed.verdict, Verdict::Inconclusive, "{probed}");
    (!probed.passed).then(|| probed.diagnosis.iter().flat_map(|it| it.causes()).collect())
}

#[test]
fn slight_and_conditional_bugs_are_named() {
    let is = |cause| Some(vec![cause]);
    let past_a_speed = causes(&[], |[x, v, _], dt, _| {
        *v = (*v + 1200.0 * dt) * if *v + 1200.0 * dt > 350.0 { 0.95 } else { 1.0 };
        *x += *v * dt;
    });
    assert_eq!(past_a_speed, is(Cause::DampingPerStep));
    let short_dash = causes(&["dash@0.5"], |[x, frames, _], dt, keys| {
        *frames += f64::from(keys.down("dash"));
        *x += dt * if keys.down("dash") && *frames <= 3.0 { 600.0 } else { 100.0 };
    });
    assert_eq!(short_dash, is(Cause::FrameTimer));
    assert_eq!(causes(&[], |[x, ..], dt, _| *x += 200.0 * dt + 0.02), is(Cause::MissingDt));
    assert_eq!(
        causes(&[], |[x, ..], dt, _| *x += 200.0 * dt.max(1.0 / 120.0)),
        is(Cause::WrongRate)
    );
    assert_eq!(causes(&[], |[x, ..], dt, _| *x += 0.3 * (dt * 1e3).floor()), is(Cause::WrongRate));
    let far_away =
        causes(&[], |[x, ..], dt, _| *x = f64::from(x.max(2e5) as f32 + 1.5 * dt as f32));
    assert_eq!(far_away, is(Cause::TruncatedPosition));
}

#[test]
fn a_press_must_wait_for_the_next_fixed_step() {
    let game = |is_latched: bool| {
        let (mut x, mut speed, mut accumulator, mut was_down, mut pressed) =
            (0.0, 10.0, 0.0, false, false);
        move |dt: f64, keys: &Keys| {
            pressed = pressed && is_latched || keys.down("go") && !was_down;
            (was_down, accumulator) = (keys.down("go"), accumulator + dt);
            while accumulator >= 0.02 {
                speed = if std::mem::take(&mut pressed) { 200.0 } else { speed };
                (x, accumulator) = (x + speed * 0.02, accumulator - 0.02);
            }
            [("x", x)]
        }
    };
    for key in ["go@0.5", "go@0.55", "go@0.7"] {
        let lost = Probe::new([key]).run(|| game(false)).unwrap();
        assert_eq!(lost.diagnosis.as_ref().map(|it| it.cause), Some(Cause::LostInput), "{lost}");
        Probe::new([key]).run(|| game(true)).unwrap().assert_passed();
    }
}

#[test]
fn a_shake_and_a_wrap_are_no_faults() {
    let probed = Probe::new([""; 0]).tolerance(1.0).run(|| {
        let (mut random, mut angle) = (fastrand::Rng::with_seed(1), 0.0);
        move |dt: f64, _: &Keys| {
            angle = (angle + 1000.0 * dt) % 360.0;
            [("shake", 5.0 * random.f64()), ("angle", angle)]
        }
    });
    let probed = probed.unwrap();
    assert_eq!(
        (probed.verdict, &probed.not_judged[..]),
        (Verdict::Pass, &["`shake`, which is random".to_owned()][..])
    );
}

#[test]
fn a_bug_is_found_after_truncation_error_has_parted_the_runs() {
    let probed = Probe::new(["right@0.2-2.5", "jump@2"]).run(|| {
        let (mut x, mut vx, mut y) = (0.0, 0.0, 0.0);
        move |dt: f64, keys: &Keys| {
            vx = (vx + f64::from(keys.down("right")) * 900.0 * dt) * (1.0 - 3.0 * dt);
            x += vx * dt;
            y += if y > 0.0 || keys.down("jump") { 6000.0 * dt * dt } else { 0.0 };
            [("x", x), ("y", y)]
        }
    });
    assert_eq!(probed.unwrap().diagnosis.unwrap().cause, Cause::ExtraDt);
}

#[test]
fn a_jump_that_is_divided_by_dt_is_no_slow_clock() {
    let hop = causes(&["hop@0.5"], |[x, v, hops], dt, keys| {
        if keys.down("hop") && *hops == 0.0 {
            (*v, *hops) = (7.5 / dt, 1.0);
        }
        *v -= 900.0 * dt;
        *x = f64::max(*x + *v * dt, 0.0);
    });
    assert_eq!(hop, Some(vec![Cause::MissingDt]));
}
