//! A log that is damaged or ambiguous is refused, with its line and the flag that settles it.

use proptest::prelude::*;
use truearc::log::{Log, LogOptions, Setting, Suggestion};

use super::printed::{assert_reads, assert_refused, frames, log, scenario};
use crate::command::{Run, check, truearc};
use truearc_testing::game::{csv, exact, fill, print};

/// The flags at the end of an error.
fn suggested(run: &Run) -> Vec<String> {
    let flags =
        &run.messages[run.messages.find(" --").unwrap_or_else(|| panic!("no flag: {run:?}"))..];
    let pieces = flags.trim().split('\'').enumerate();
    pieces
        .flat_map(
            |(at, piece)| {
                if at % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
            },
        )
        .map(String::from)
        .collect()
}

#[test]
fn the_flag_that_an_error_suggests_leads_to_the_right_reading() {
    let rows = [
        ("a,b,c", "$t,$x,$y"),
        ("a,b,c", "$x,$y,$ms"),
        ("a,b,c", "0.016667,$x,$y"),
        ("t,name,x,y", "$t,ball,$x,$y\n$t,crate,1,2"),
        ("t,a.x,a.y,b.x,b.y", "$t,1,2,$x,$y"),
        ("t,x,y,x,y", "$t,$x,$y,1,2"),
        ("t,x,y,z", "$t,$x,$y,$t"),
        ("t,x,y,z", "$t,$v,$x,$y"),
        ("", "t=$t ball=($x, $y)"),
        ("", "a=$t b=$x c=$y"),
        ("", "hp=3 b=$x c=$y a=$n"),
        ("", "$t ball ($x, $y)\n$t crate (1, 2)"),
        ("", "12:00:01 pos=($x, $y)"),
        ("t,x,y", "1,$x,$y"),
    ];
    let whole = log("t,x,y", "$t,$x,$y");
    let others = [
        log("t,x,y", "$t,1,2") + &whole,
        whole.clone() + "t,y,x\n",
        whole.replace("\n1.000000", "\n0.99,oops,1\n1.000000"),
    ];
    for text in rows.map(|(header, row)| log(header, row)).iter().chain(&others) {
        let (refused, head) = (check(&scenario(), text, &[]), &text[..60]);
        assert_eq!(refused.status, 2, "{head}: {refused:?}");
        let flags = suggested(&refused);
        let flags: Vec<&str> = flags.iter().map(String::as_str).collect();
        assert_reads(&check(&scenario(), text, &flags), &frames(), false);
    }
}

#[test]
fn the_other_flags_that_are_suggested_lead_to_the_right_rows() {
    let after = |text: &str| {
        let mut options = LogOptions::default();
        let refusal = Log::read(text, &options).unwrap_err();
        for Suggestion { setting, value, .. } in refusal.suggestions() {
            options = match setting {
                Setting::Decimal if value == "point" => options.decimal('.'),
                Setting::SkipBadRows => options.skip_bad_rows(true),
                Setting::Hz if value == "N" => options.hz(2.0),
                Setting::TimeColumn => options.time_column(value),
                Setting::Columns => options.columns(value),
                _ => panic!("{refusal}"),
            };
        }
        let log = Log::read(text, &options).unwrap();
        log.states().map(|state| (state.time(), state.position()[0])).collect::<Vec<_>>()
    };
    for text in [
        "t;x\n0;950\n0.5;987\n1;1,023\n",
        "x,y\n950,1\n987,1\n1023,1\n",
        "frame,x\n0,950\n1,987\n2,1023\n",
        "t,x\n7,950\n7,987\n7,1023\n",
        "t,x\n0,950\n0.2,oops\n0.5,987\n1,1023\n",
        "aika;paikka\n0;950\n0,5;987\n1;1023\n",
    ] {
        assert_eq!(after(text), [(0.0, 950.0), (0.5, 987.0), (1.0, 1023.0)], "{text}");
    }
}

#[test]
fn a_rate_that_the_clock_speaks_against_is_not_suggested() {
    // 144 rows in each second, where the scenario has 60.
    let text: String = (0..720).map(|n| format!("12:00:0{} pos=({n}, 1)\n", n / 144)).collect();
    let run = check(&scenario(), text, &[]);
    assert!(!run.messages.contains("60"), "{run:?}");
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
fn a_damaged_count_beside_another_clock_is_not_used() {
    let text = log("frame,dt,x,y", "$n,0.016667,$x,$y").replace("\n100,", "\nnan,");
    assert_reads(&check(&scenario(), text, &[]), &frames(), false);
}

#[test]
fn a_damaged_first_row_changes_no_column() {
    for (damage, words) in [("NaN", "is no time"), ("n/a", "--skip-bad-rows")] {
        let text = log("", "$t,$x,$y").replacen("0.000000", damage, 1);
        assert_refused(&check(&scenario(), text, &[]), &["line 2", words]);
    }
}

#[test]
fn two_bodies_logged_a_moment_apart_are_named() {
    let text = print("t,x,y", &frames(), |f| fill(&format!("$t,$x,$y\n{},0,0", f.t + 1e-4), f));
    assert!(check(&scenario(), text, &[]).messages.contains("two bodies"));
}

#[test]
fn what_is_ambiguous_names_the_flag_that_settles_it() {
    let cases: [(&str, &str, &str, &[&str]); 10] = [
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

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\n", ",", ";", "\t", " ", "\"", "(", ")", "[", "]", "{", "}", "=", ":", "-", ".", "t", "x",
    "y", "pos", "vel", "frame", "dt", "id", "ms", "0", "1", "1e308", "-1e-320", "1e99999", "nan", "∞",
    "é", "12:00:01.5", "Vec3", "\0",
];

proptest! {
    #![proptest_config(truearc_testing::seeded(150))]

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
            prop_assert!([0, 1, 2, 4].contains(&run.status), "{run:?}");
        }
    }

    #[test]
    fn no_jumble_makes_the_reader_panic(pieces in prop::collection::vec(prop::sample::select(PIECES), 0..80)) {
        let run = check(&scenario(), pieces.concat(), &[]);
        prop_assert!([0, 1, 2, 4].contains(&run.status), "{run:?}");
    }
}
