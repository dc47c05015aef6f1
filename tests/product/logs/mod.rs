//! `check` reads a log as it was printed or saved, or says what stops it.

mod choices;
mod fuzz;
mod printed;
mod saved;
mod troubles;

use crate::command::{check, truearc};
use printed::{assert_reads, assert_refused, frames, log, scenario};
use truearc_testing::game::{Frame, csv, exact, fill, print};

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
        ("", "0.016667\t$x\t$y"),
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
        "[$t, $x, $y]",
        "VM123:7 (3) [$ms, $x, $y]",
        "($n, $x, $y)",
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
fn a_lists_first_number_is_a_clock_only_if_the_rest_suit_the_scenario() {
    // At 1 unit a second, x is as good a clock as any.
    let slow = scenario().replace("[12, 8]", "[1, 8]");
    let drop = scenario().replace("[12, 8]", "[0, 8]");
    for (scenario, row) in [(slow, "({slow}, $y, 0)"), (drop, "[$t, 0, $y]")] {
        let text = print("", &frames(), |it| {
            fill(&row.replace("{slow}", &(it.p[0] / 12.0).to_string()), it)
        });
        let run = check(&scenario, text, &["--rule", "physx", "--tolerance", "1e-4"]);
        assert_eq!(run.status, 0, "{run:?}");
    }
}

#[test]
fn a_call_is_a_label() {
    let every_other: Vec<Frame> = frames().into_iter().step_by(2).collect();
    let row = "[src/main.rs:40:9] time.elapsed_secs() = $t\n[src/main.rs:41:9] body.position() = [$x, $y]";
    let text = print("", &every_other, |frame| fill(row, frame));
    assert_reads(&check(&scenario(), text, &[]), &every_other, false);
}

#[test]
fn a_time_of_day_at_a_high_frame_rate_is_believed() {
    let frames: Vec<Frame> = (0..240)
        .map(|n| {
            let t = n as f64 / 144.0;
            let (p, v) = exact(0.2, t);
            Frame { n, t, p, v }
        })
        .collect();
    let text = print("", &frames, |it| {
        let late = 0.001 * (it.n * it.n % 3) as f64;
        format!("14:03:{:06.3} {}", 10.0 + it.t + late, fill("pos=($x, $y)", it))
    });
    assert_reads(&check(&scenario(), text, &[]), &frames, false);
}

#[test]
fn a_comma_as_both_mark_and_delimiter() {
    let spaced = log("", "$t, $x, $y").replace('.', ",");
    assert_reads(&check(&scenario(), &spaced, &[]), &frames(), false);
    assert_refused(&check(&scenario(), spaced.replace(' ', ""), &[]), &["decimal commas"]);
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
fn the_cause_is_that_of_all_the_rows_on_their_own_clock() {
    for (folder, log, rows, cause) in [
        ("state-word", "60.log", 300, Some("missing-dt")),
        ("frame-and-time", "buggy144.log", 90, Some("wrong-rate")),
        ("frame-and-time", "sound144.log", 216, None),
    ] {
        let files = ["s.toml", log]
            .map(|it| truearc_testing::path(&format!("tests/data/reading/{folder}/{it}")));
        let [scenario, log] = files.each_ref().map(|file| file.to_str().unwrap());
        let found = truearc(&["check", scenario, log, "--json"], b"").json();
        let bug = found["diagnosis"]["cause"].as_str().filter(|&cause| cause != "rule-bias");
        assert_eq!((found["samples"].as_u64(), bug), (Some(rows), cause), "{log}");
    }
}
