//! `check` reads a log as it was printed or saved, or says what stops it.
#![cfg(feature = "cli")]

mod common;
mod game;

use game::{Frame, Run, check, csv, exact, play_axes, print, throw_with, truearc};
use proptest::prelude::*;

fn scenario() -> String {
    throw_with("linear", "rate = 0.2")
}

fn frames() -> Vec<Frame> {
    play_axes(60.0, |p, v, g, dt| {
        *v = (*v + g * dt) * (1.0 - 0.2 * dt);
        *p += *v * dt;
    })
}

/// In position, and in velocity.
fn largest_errors(frames: &[Frame]) -> [f64; 2] {
    let distance = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
    frames.iter().fold([0.0; 2], |most, frame| {
        let (position, velocity) = exact(0.2, frame.t);
        [most[0].max(distance(frame.p, position)), most[1].max(distance(frame.v, velocity))]
    })
}

/// Fills in `$t`, `$x` and the like, to six decimals.
fn fill(template: &str, Frame { n, t, p, v }: &Frame) -> String {
    let decimals = [
        ("$t", *t),
        ("$ms", t * 1e3),
        ("$late", t + 734.21),
        ("$epoch", t + 1.79e9),
        ("$x", p[0]),
        ("$y", p[1]),
        ("$u", v[0]),
        ("$v", v[1]),
        ("$X", p[0] * 100.0),
        ("$Y", p[1] * 100.0),
    ];
    let clock = format!("{:06.3}", t + 7.0);
    let text = template
        .replace("$n", &n.to_string())
        .replace("$N", &(n + 5021).to_string())
        .replace("$clock", &clock)
        .replace("$whole_ms", &format!("{:.0}", t * 1e3));
    decimals.iter().fold(text, |text, (name, value)| text.replace(name, &format!("{value:.6}")))
}

fn log(header: &str, template: &str) -> String {
    print(header, &frames(), |frame| fill(template, frame))
}

#[track_caller]
fn assert_reads(run: &Run, frames: &[Frame], has_velocity: bool) {
    assert_eq!(run.status, 0, "{run:?}");
    assert_eq!(run.number("samples"), frames.len() as f64, "{run:?}");
    let [position, velocity] = largest_errors(frames);
    assert!((run.number("max_position_error") - position).abs() < 1e-6, "{run:?}");
    let velocity_error = run.json()["max_velocity_error"].as_f64();
    assert_eq!(
        velocity_error.map(|error| (error - velocity).abs() < 1e-6),
        has_velocity.then_some(true),
        "{run:?}"
    );
}

#[track_caller]
fn assert_refused(run: &Run, words: &[&str]) {
    assert_eq!(run.status, 2, "{run:?}");
    assert!(
        run.output.is_empty() && words.iter().all(|word| run.messages.contains(word)),
        "{run:?}"
    );
}

#[test]
fn one_flight_in_eleven_shapes() {
    let shapes = [
        ("clean.csv", 1e-7),
        ("epoch-milliseconds.csv", 2e-7),
        ("frames-extra-columns.csv", 2e-7),
        ("glam-debug.log", 1e-6),
        ("godot-console.log", 1e-5),
        ("powershell-utf16.tsv", 2e-7),
        ("records.jsonl", 1e-7),
        ("spreadsheet-decimal-comma.csv", 2e-7),
        ("step-lengths.csv", 2e-7),
        ("unity-console.log", 8e-3),
        ("unreal-console.log", 8e-4),
    ];
    for (name, precision) in shapes {
        let run = truearc(
            &[
                "check",
                "tests/data/logs/scenario.toml",
                &format!("tests/data/logs/{name}"),
                "--json",
            ],
            b"",
        );
        assert_eq!(
            (run.status, run.number("samples"), run.messages.lines().count()),
            (0, 121.0, 1),
            "{run:?}"
        );
        assert!((run.number("max_position_error") - 0.3315135).abs() < precision, "{run:?}");
    }
}

#[test]
fn a_clean_recording_is_read_exactly() {
    let recording = std::fs::read("tests/data/engines/jolt_60hz.csv").unwrap();
    let error = check(&scenario(), recording, &[]).number("max_position_error");
    assert!((error - 0.16630373952845).abs() < 1e-12, "{error}");
}

#[test]
fn tables() {
    let shapes = [
        ("Time [s],Pos X [m],Pos Y [m],Vel X [m/s],Vel Y [m/s]", "$t,$x,$y,$u,$v"),
        ("vy,vx,py,px,elapsed_ms", "$v,$u,$y,$x,$ms"),
        ("sep=;\n\"T\";\"XPOS\";\"YPOS\";\"XVEL\";\"YVEL\"", "\"$t\";\"$x\";\"$y\";\"$u\";\"$v\""),
        ("# t x y vx vy", "  $t   $x   $y  $u  $v"),
        ("Position log\nt (s)  x (m)  y (m)", "$t  $x  $y"),
        ("| t | x | y |\n|---|---|---|", "| $t | $x | $y |"),
        ("t,x,y\nms,cm,cm", "$ms,$X,$Y"),
        ("time,x_cm,y_cm,vx (m/s),vy (m/s)", "$ms,$X,$Y,$u,$v"),
        (",time,pos[0],pos[1],vel[0],vel[1],speed,angular_velocity_z", "$n,$t,$x,$y,$u,$v,3,1"),
        ("t,position,velocity", "$t,\"($x, $y)\",\"($u, $v)\""),
        ("tick,position,velocity", "$N,($x, $y, 0),($u, $v, 0)"),
        ("timestamp,ball.x,ball.y", "$epoch,$x,$y"),
        ("when,date time,x,y", "a,2024-02-29T23:59:$clockZ,$x,$y"),
        ("Time.time,x,y,z", "$late,$x,$y,-5"),
        ("millis,x,z", "$whole_ms,$x,$y"),
        ("t,x,y,z", "$t,$x,0,$y"),
        ("t,x,y", "$n,$x,$y"),
        ("deltaTime,x,y", "0.0167,$x,$y"),
        ("x,y,vx,vy", "$x,$y,$u,$v"),
        ("t,x,y,z", "$t,$x,$y,"),
        ("LogTemp: Warning: t,x,y", "LogTemp: Warning: $t,$x,$y"),
        (
            "t;x;y\nUnityEngine.Debug:Log (object)",
            "$t;$x;$y\nUnityEngine.Debug:Log (object)\nBall:Update () (at Ball.cs:21)\n",
        ),
        ("", "[$t, $x, $y, $u, $v]"),
        ("    t    x    y", "$n  $t  $x  $y"),
        ("t,note,tx,ty,vx (m/frame),vy (m/frame)", "$t,(a,$x,$y,1,2"),
        ("Sim Time\tBall X\tBall Y", "$t\t$x\t$y"),
        ("Time  Pos X  Pos Y  Vel X  Vel Y", "$t  $x  $y  $u  $v"),
        ("Elapsed Time, Position X, Position Y", "$t, $x, $y"),
        ("t,x,y,", "$t s,$x m,$y m,"),
        ("", "$t,$x,$y,$u,$v"),
        ("A throw", "$t $x $y"),
        ("", "$n ($x, $y) ($u, $v)"),
        ("frame,frame_time,x,y", "$n,$t,$x,$y"),
        ("timestep,x,y", "$n,$x,$y"),
        ("ticks,x,y", "$whole_ms,$x,$y"),
    ];
    for (header, row) in shapes {
        assert_reads(&check(&scenario(), log(header, row), &[]), &frames(), row.contains("$u"));
    }
}

#[test]
fn prints() {
    let shapes = [
        "[12:30:$clock] Ball position: ($x, $y, 0.00) velocity: ($u, $v, 0.00) angular velocity: (1, 2, 3)",
        "2024-03-01 12:30:$clock INFO game: loaded\n2024-03-01 12:30:$clock INFO game: pos=[$x, $y]",
        "[2024.03.01-12.30.07:123][ 12]LogTemp: Display: Time: $t Loc=X=$x Y=$y Z=0.000 Rot=P=0 Y=90 R=0 Vel=X=$u Y=$v Z=0.000",
        "Frame $n: Position=(X=$x,Y=$y,Z=0.000) Rotation=(X=1,Y=2,Z=3)",
        "\u{1b}[32m INFO\u{1b}[0m t=$t Transform { translation: Vec3($x, $y, 0.0), rotation: Quat(0.0, 0.0, 0.0, 1.0), scale: Vec3(1.0, 1.0, 1.0) } LinearVelocity(Vec3($u, $v, 0.0))",
        "step=$n pos=Vec2 { x: $x, y: $y } vel=Vec2 { x: $u, y: $v }",
        "t = $t, pos = [[$x, $y]], vel = [[$u, $v]]",
        "State {\n    time: $t,\n    position: Vec2(\n        $x,\n        $y,\n    ),\n    velocity: Vec2 {\n        x: $u,\n        y: $v,\n    },\n}",
        "{'t': $t, 'pos': array([$x, $y], dtype=float32), 'vel': (np.float64($u), np.float64($v))}",
        "t=$t pos=[ $x  $y] vel=<Vector2($u, $v)>",
        "time $ms ms position Vector3 {x: $x, y: $y, z: 0} velocity Vec2d($u, $v)",
        "{ t = $t, x = $x, y = $y, vx = $u, vy = $v }",
        "t:\t$t\tx:\t$x\ty:\t$y",
        "Time: $ts, Position: $x, $y, Velocity: $u, $v",
        "pos {X:$x Y:$y} at time $t",
        "[$t] position <$x, $y>",
        "{\"body\":{\"velocity\":{\"y\":$v,\"x\":$u},\"position\":[$x,$y]},\"frame\":$n,\"name\":\"ball\"}",
        "  {\n    \"t\": $t,\n    \"position\": [\n      $x,\n      $y\n    ]\n  },",
        "  {\n    \"t\": $t,\n    \"p\": {\n      \"x\": $x,\n      \"y\": $y\n    },\n    \"v\": [\n      $u,\n      $v\n    ]\n  },",
        "t=$t state=air pos=($xf, $yf) target pos=(1, 2)",
        "position: ($x, $y)",
        "At t = $t s, the ball is at ($xm, $ym) with velocity ($u m/s, $v m/s)",
        "t=$t pos=glm::vec2($x, $y) vel: MyPair($u, $v)",
        "t=$t pos=\n  ┌    ┐\n  │ $x │\n  │ $y │\n  └    ┘\n",
        "frame $n: ($x, $y)",
        "tick $n Pos: [$xd, $yd, 0.0d]",
        "t=$t pos=Point2D.Double[$x, $y]",
        "($x, $y, 0.00)\nUnityEngine.Debug:Log (object)\nBall:FixedUpdate () (at Assets/Ball.cs:21)\n",
    ];
    for shape in shapes {
        let text = log("Spawned at position (3, 4), load time: 2.5", shape);
        assert_reads(&check(&scenario(), text, &[]), &frames(), shape.contains("$u"));
    }
    let one_line =
        format!("[{}]", log("", "{\"t\":$t,\"x\":$x,\"y\":$y}").trim().replace('\n', ","));
    assert_reads(&check(&scenario(), one_line, &[]), &frames(), false);
}

#[test]
fn the_ways_a_file_is_saved() {
    let clean = log("t,x,y", "$t,$x,$y");
    let utf16: Vec<u8> =
        format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_be_bytes).collect();
    let saved = [
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        clean.replace('-', "\u{2212}").into_bytes(),
        clean.replace(',', "\t").replace('.', ",").into_bytes(),
        clean.replace("\n2.000000", "\n\n,,\nt,x,y\n2.000000").into_bytes(),
        log("t,x,y", "\"$t\"|\"$x\"|\"$y\"").replace(['.', '|'], ",").into_bytes(),
        log("", "t=$t pos=($x| $y| 0.00)").replace(['.', '|'], ",").into_bytes(),
        [b"Wurf \xfcber 4 s\n", clean.as_bytes()].concat(),
        utf16,
    ];
    for bytes in saved {
        assert_reads(&check(&scenario(), bytes, &[]), &frames(), false);
    }
    let windows =
        format!("\u{feff}{}", scenario().replace("linear", "Linear").replace('\n', "\r\n"));
    assert_reads(&check(&windows, &clean, &[]), &frames(), false);
}

#[test]
fn a_log_that_starts_late_is_not_shifted() {
    let shapes = [
        ("t,x,y", "$t,$x,$y"),
        ("frame,x,y", "$n,$x,$y"),
        ("dt,x,y", "0.016667,$x,$y"),
        ("x,y", "$x,$y"),
        ("time,x,y", "$late,$x,$y"),
        ("time,x,y", "$epoch,$x,$y"),
    ];
    for (index, (header, row)) in shapes.into_iter().enumerate() {
        // Only a clock that is the scenario's own can place a row in mid-flight.
        for skipped in if index < 2 { vec![1, 40] } else { vec![1] } {
            let frames = &frames()[skipped..];
            assert_reads(
                &check(&scenario(), print(header, frames, |frame| fill(row, frame)), &[]),
                frames,
                false,
            );
        }
    }
}

/// The frames of the exact motion at 60 Hz.
fn exact_frames(steps: impl Iterator<Item = usize>) -> Vec<Frame> {
    let frame = |n| {
        let t = n as f64 / 60.0;
        let (p, v) = exact(0.2, t);
        Frame { n, t, p, v }
    };
    steps.map(frame).collect()
}

#[test]
fn the_motion_settles_what_the_clock_leaves_open() {
    let cases = [
        ("t,x,y", "$t,$x,$y", exact_frames(300..400)),
        ("frame,x,y", "$N,$x,$y", exact_frames((1..241).step_by(10))),
        ("frame,dt,x,y", "$n,0.016667,$x,$y", exact_frames(30..241)),
        ("t,x,y", "$t,$x,$y", exact_frames((0..=600).step_by(60))),
        ("t,x,y", "$n,$x,$y", exact_frames((0..241).step_by(10))),
        ("t,x,y", "$n,$x,$y", exact_frames(0..5)),
        ("t,x,y", "$t,$x,$y", exact_frames(90..91)),
    ];
    for (header, row, frames) in cases {
        let text = print(header, &frames, |frame| fill(row, frame));
        assert_reads(&check(&scenario(), text, &[]), &frames, false);
    }
    let unplaced = print("t,x,y", &frames()[40..], |frame| fill("$late,$x,$y", frame));
    assert!(check(&scenario(), unplaced, &[]).messages.contains("mid-flight, pass --start"));
}

#[test]
fn a_drop_whose_first_step_is_lost_in_rounding() {
    let drop = "position = [10]\nvelocity = [0]\ngravity = [-9.81]\nduration = 2\nhz = 60\n";
    for first in [0, 1] {
        let heights = (first..=120).map(|n| 10.0 - 9.81 / 2.0 * (f64::from(n) / 60.0).powi(2));
        let text: String = heights.map(|y| format!("y={y:.2}\n")).collect();
        let run = check(drop, text, &[]);
        assert!(run.number("max_position_error") < 0.00501, "{run:?}");
    }
}

#[test]
fn a_velocity_with_a_unit_beside_a_position_without() {
    for (unit, factor) in [("km/h", 3.6), ("cm/s", 100.0)] {
        let text = print(&format!("t,x,y,vx ({unit}),vy ({unit})"), &frames(), |frame| {
            let [u, v] = frame.v.map(|part| part * factor);
            fill(&format!("$t,$x,$y,{u},{v}"), frame)
        });
        assert_reads(&check(&scenario(), text, &[]), &frames(), true);
    }
    // Here the position is in centimetres too.
    let text = log("t,x,y,vx (cm/s),vy (cm/s)", "$t,$x,$y,$u,$v");
    assert_reads(&check(&scenario(), text, &[]), &frames(), true);
}

#[test]
fn row_names_as_r_writes_them() {
    let row = |frame: &Frame| fill(&format!("\"{}\" $t $x $y", frame.n + 1), frame);
    let text = print("\"t\" \"x\" \"y\"", &frames(), row);
    assert_reads(&check(&scenario(), text, &[]), &frames(), false);
}

#[test]
fn a_damaged_row_is_reported_and_keeps_its_step() {
    let cases = [
        ("t,x,y", "$t,$x,$y", "#N/A,#N/A,#N/A"),
        ("t,x,y,energy", "$t,$x,$y,5", "1.666667,9,5"),
        ("x,y", "$x,$y", "null,null"),
        ("dt,x,y", "0.016667,$x,$y", "0.016667,1,oops"),
        ("", "($x, $y)", "(1, oops)"),
    ];
    let mut kept = frames();
    kept.remove(100);
    for (header, row, damaged) in cases {
        let text = print(header, &frames(), |f| fill(if f.n == 100 { damaged } else { row }, f));
        assert_refused(&check(&scenario(), &text, &[]), &["line 102", "--skip-bad-rows"]);
        assert_reads(&check(&scenario(), &text, &["--skip-bad-rows"]), &kept, false);
    }
    let uneven = "dt,x,y\n0,0,10\n0.011,1,10\n0.019,oops,10\n0.014,3,10\n";
    assert_refused(&check(&scenario(), uneven, &["--skip-bad-rows"]), &["line 5", "time is lost"]);
}

#[test]
fn two_bodies_logged_a_moment_apart_are_named() {
    let text = print("t,x,y", &frames(), |f| fill(&format!("$t,$x,$y\n{},0,0", f.t + 1e-4), f));
    assert!(check(&scenario(), text, &[]).messages.contains("two bodies"));
}

#[test]
fn rounding_is_not_the_integrators_fault() {
    let perfect: Vec<Frame> =
        frames().iter().map(|frame| Frame { p: exact(0.2, frame.t).0, ..*frame }).collect();
    let text =
        print("t,x,y", &perfect, |Frame { t, p, .. }| format!("{t:.2},{:.2},{:.2}", p[0], p[1]));
    let run = check(&scenario(), &text, &["--tolerance", "1e-9"]);
    assert_eq!(run.status, 0, "{run:?}");
    assert!((0.004..0.0071).contains(&run.number("max_position_error")), "{run:?}");
    let nudged = text.replace("\n0.00,0.00,", "\n0.00,0.01,");
    assert_eq!(check(&scenario(), nudged, &["--tolerance", "1e-9"]).status, 1);
}

#[test]
fn axes_may_be_missing() {
    let in_3d = scenario().replace(']', ", 0]").replace("drag, 0", "drag");
    assert_reads(&check(&in_3d, csv(&frames()), &[]), &frames(), true);
    let vertical = frames()
        .iter()
        .map(|frame| (frame.p[1] - exact(0.2, frame.t).0[1]).abs())
        .fold(0.0, f64::max);
    for (header, flags) in [("t,y", &[][..]), ("t,height", &[]), ("t,position", &["--axes", "y"])] {
        let run = check(&scenario(), log(header, "$t,$y"), flags);
        assert!((run.number("max_position_error") - vertical).abs() < 1e-6, "{run:?}");
    }
}

#[test]
fn what_is_ambiguous_names_the_flag_that_settles_it() {
    let cases: [(&str, &str, &str, &[&str]); 11] = [
        ("t,name,x,y", "$t,ball,$x,$y\n$t,crate,1,2", "two bodies", &["--body", "ball"]),
        ("t,a.x,a.y,b.x,b.y", "$t,1,2,$x,$y", "two bodies", &["--body", "b"]),
        (
            "",
            "t=$t [Crate] pos=(1, 2)\nt=$t [Ball] pos=($x, $y)",
            "two bodies",
            &["--body", "ball"],
        ),
        ("", "frame $n\nCrate pos=(1, 2)\nBall pos=($x, $y)", "two bodies", &["--body", "ball"]),
        (
            "",
            "{\"t\":$t,\"bodies\":[{\"id\":1,\"pos\":[1,2]},{\"id\":2,\"pos\":[$x,$y]}]}",
            "two bodies",
            &["--body", "2"],
        ),
        ("", "[Crate] (1, 2)\n[Ball] ($x, $y)", "two bodies", &["--body", "ball"]),
        ("", "12:00:01 pos=($x, $y)", "when each line was written", &["--hz", "60"]),
        ("a,b,c", "$t,$x,$y", "position", &["--columns", "t,x,y"]),
        ("", "$x,$y,$t,7", "no header", &["--columns", "x,y,t,_"]),
        ("", "t=$t ball=($x, $y)", "no positions", &["--position-columns", "ball"]),
        ("t,x,y,z", "$t,$x,$y,$u", "moves along", &["--axes", "x,y,_"]),
    ];
    for (header, row, cause, flags) in cases {
        let text = log(header, row);
        assert_refused(&check(&scenario(), &text, &[]), &[cause, flags[0]]);
        assert_reads(&check(&scenario(), &text, flags), &frames(), false);
    }
    let grouped = "t;x\n0;950\n1;987\n2;1,023\n";
    assert_refused(&check(&scenario(), grouped, &[]), &["line 4", "--decimal"]);
    let error = check(&scenario(), grouped, &["--decimal", "point"]).number("max_position_error");
    assert!((error - (1023.0 - exact(0.2, 2.0).0[0])).abs() < 1e-9);
    let twice = csv(&frames()).repeat(2);
    assert_refused(
        &check(&scenario(), &twice, &[]),
        &["line 244", "runs backwards", "--lines 244-"],
    );
    assert_reads(&check(&scenario(), &twice, &["--lines", "244-"]), &frames(), true);
    assert_refused(
        &check(&scenario(), log("t,x,y", "$t,$x,$y").replace('.', ","), &[]),
        &["line 2", "decimal commas"],
    );
}

#[test]
fn no_row_is_dropped_quietly() {
    for (header, row) in
        [("t,x,y", "$t,$x,$y"), ("", "t=$t pos=($x, $y)"), ("", "{\"t\":$t,\"x\":$x,\"y\":$y}")]
    {
        let (text, all) = (log(header, row), frames());
        for damage in ["1.2.3", "oops", "", "#REF!"] {
            let broken = text.replace(&fill("$y", &all[100]), damage);
            assert_refused(&check(&scenario(), &broken, &[]), &["line 102", "--skip-bad-rows"]);
            let run = check(&scenario(), &broken, &["--skip-bad-rows"]);
            assert!(run.number("samples") == 240.0 && run.messages.contains("line 102"), "{run:?}");
        }
        for cut in [4, 14] {
            let run = check(&scenario(), &text[..text.len() - cut], &[]);
            assert_reads(&run, &all[..240], false);
            assert!(run.messages.contains("line 242 is cut short"), "{run:?}");
        }
        for blown_up in ["NaN", "-nan(ind)", "Infinity", "-1.#INF"] {
            let run = check(&scenario(), text.replace(&fill("$y", &all[100]), blown_up), &[]);
            assert_eq!(
                (run.status, &run.json()["first_failure"]["line"]),
                (1, &102.into()),
                "{run:?}"
            );
        }
    }
}

#[test]
fn input_that_is_no_log_is_refused() {
    assert_refused(&check(&scenario(), "", &[]), &["empty"]);
    assert_refused(&check(&scenario(), "t,x,y\n", &[]), &["no "]);
    assert_refused(&check(&scenario(), scenario(), &[]), &["only row"]);
    assert_refused(&check(&scenario(), b"PK\x03\x04\0\0x", &[]), &["not text"]);
    assert_refused(&check(&scenario(), "1".repeat(1 << 21), &[]), &["line 1", "limit"]);
    assert_refused(
        &check(&scenario(), format!("pos={}", "(".repeat(500_000)), &[]),
        &["no positions"],
    );
    let large = tempfile::NamedTempFile::new().unwrap();
    large.as_file().set_len(257 << 20).unwrap();
    assert_refused(&truearc(&["identify", large.path().to_str().unwrap()], b""), &["256 MiB"]);
}

const PIECES: &[&str] = &[
    "\n",
    "\n",
    ",",
    ";",
    "\t",
    " ",
    "\"",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "=",
    ":",
    "-",
    ".",
    "t",
    "x",
    "y",
    "pos",
    "vel",
    "frame",
    "dt",
    "id",
    "ms",
    "0",
    "1",
    "1e308",
    "-1e-320",
    "1e99999",
    "nan",
    "∞",
    "é",
    "12:00:01.5",
    "Vec3",
    "\0",
];

proptest! {
    #![proptest_config(common::seeded(150))]

    #[test]
    fn no_damage_to_a_log_makes_a_command_panic(
        shape in 0..4usize,
        edits in prop::collection::vec((0..400usize, 0..12usize, prop::sample::select(PIECES)), 0..12),
    ) {
        let (header, row) = [("t,x,y,vx,vy", "$t,$x,$y,$u,$v"), ("dt x y", "0.0167 $x $y"), ("", "$t;$x;$y"), ("", "frame $n pos=($x, $y)")][shape];
        let mut bytes = print(header, &frames()[..12], |frame| fill(row, frame)).into_bytes();
        for (at, length, piece) in edits {
            let at = at % bytes.len();
            bytes.splice(at..bytes.len().min(at + length), piece.bytes());
        }
        for run in [check(&scenario(), &bytes, &["--skip-bad-rows"]), truearc(&["identify", "-", "--skip-bad-rows"], &bytes)] {
            prop_assert!(run.status <= 2, "{run:?}");
        }
    }

    #[test]
    fn no_jumble_makes_the_reader_panic(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..80)) {
        let run = check(&scenario(), pieces.concat(), &[]);
        prop_assert!(run.status <= 2, "{run:?}");
    }
}
