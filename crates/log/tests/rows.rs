//! The reader keeps every row of a body, on the best clock that the log has.

use truearc::Scenario;
use truearc::log::{Log, LogOptions};

use truearc_testing::game::{Frame, fill, play};

/// A jump, a fall and a rest, at a rate that is not the scenario's.
fn jump() -> Vec<Frame> {
    play(144.0, 3.0, |p, v, dt| {
        v[1] -= 9.81 * dt;
        *p = [p[0] + v[0] * dt, p[1] + v[1] * dt];
        if p[1] < 9.0 {
            (p[1], *v) = (9.0, [0.0; 2]);
        }
    })
}

fn scenario() -> Scenario {
    Scenario::from_toml(truearc_testing::game::THROW).unwrap()
}

/// `$S` is the word for rising, falling or resting.
fn printed(header: &str, row: &str, states: [&str; 3]) -> String {
    truearc_testing::game::print(header, &jump(), |frame| {
        let state = states[usize::from(frame.v[1] <= 0.0) + usize::from(frame.v[1] == 0.0)];
        fill(&row.replace("$S", state), frame)
    })
}

/// What is wrong with the reading of `text`, with the scenario or without.
fn misreading(text: &str, options: &LogOptions, may_warn: bool) -> Option<String> {
    let readings = [Log::read_for(&scenario(), text, options), Log::read(text, options)];
    readings.into_iter().find_map(|log| {
        let log = match log {
            Ok(log) => log,
            Err(error) => return Some(error.to_string()),
        };
        let is_right = |(state, frame): (truearc::State, Frame)| {
            let [x, y] = [0, 1].map(|axis| (state.position()[axis] - frame.p[axis]).abs());
            (state.time() - frame.t).abs() < 1e-6 && x.max(y) < 1e-6
        };
        let is_whole =
            log.states().count() == jump().len() && log.states().zip(jump()).all(is_right);
        let is_sound = is_whole && (may_warn || log.warnings().is_empty());
        (!is_sound).then(|| format!("{}; {:?}", log.summary(), log.warnings()))
    })
}

#[track_caller]
fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_time_beats_a_count_of_frames() {
    let shapes = [
        ("", "$n $t ($x, $y)"),
        ("", "$t $n ($x, $y)"),
        ("", "$N $ms ($x, $y) ($u, $v)"),
        ("", "$n, $t, ($x, $y)"),
        ("", "$n ($x, $y) $t"),
        ("", "($x, $y) $n $t"),
        ("", "($x, $y) $t"),
        ("", "[$n] [$t] pos=($x, $y)"),
        ("", "frame $n: $t ($x, $y)"),
        ("", "frame=$n pos=($x, $y) $t"),
        ("", "frame=$n $t $x $y"),
        ("", "t=$t $n $x $y"),
        ("", "$n t=$t x=$x y=$y"),
        ("", "t=$n elapsed=$t pos=($x, $y)"),
        ("", "frame=$n uptime=$t pos=($x, $y)"),
        ("", "$n 0.006944 ($x, $y)"),
        ("", "[12:30:$clock] frame=$n pos=($x, $y)"),
        ("", "[12:30:$clock] $n ($x, $y)"),
        ("", "($n, $t) ($x, $y)"),
        ("", "$n 6.944 ($x, $y)"),
        ("", "$n,$t,$x,$y"),
        ("", "$n,$x,$y,$t"),
        ("", "$x $y $n $t"),
        ("", "$n 0.006944 $x $y"),
        ("", "$n $t 0.006944 $x $y"),
        ("", "$t $n $x $y"),
        ("", "$n,$t,$x,$y,$u,$v"),
        ("", "[$n, $t, $x, $y]"),
        ("", "{\"frame\":$n,\"age\":$t,\"x\":$x,\"y\":$y}"),
        ("frame,x,y,t", "$n,$x,$y,$t"),
        ("t,elapsed,x,y", "$n,$t,$x,$y"),
        ("t,dt,x,y", "$n,0.006944,$x,$y"),
        ("frame,since_start,x,y", "$n,$t,$x,$y"),
        ("frame,ticks,x,y", "$n,$whole_ms,$x,$y"),
        ("frame,timestamp,x,y", "$n,2024-02-29T23:59:$clockZ,$x,$y"),
    ];
    assert_none(shapes.into_iter().filter_map(|(header, row)| {
        let fault = misreading(&printed(header, row, [""; 3]), &LogOptions::default(), true)?;
        Some(format!("{header} {row}: {fault}"))
    }));
}

#[test]
fn what_only_rises_like_a_time_is_not_one() {
    let shapes = [
        ("frame,x,y,distance", "$n,$x,$y,$t"),
        ("frame,x,y,angle", "$n,$x,$y,$t"),
        ("", "frame=$n pos=($x, $y) score=$ms"),
        ("", "$n ($x, $y) $N"),
        ("", "$n,$x,$y,$u,$v"),
    ];
    for (header, row) in shapes {
        let log =
            Log::read_for(&scenario(), &printed(header, row, [""; 3]), &LogOptions::default());
        assert_eq!(log.unwrap().states().nth(60).unwrap().time(), 1.0, "{row}");
    }
    // At one unit a second, only the scenario tells x from the time.
    let text = printed("", "$n,$t,$y", [""; 3]);
    let log = Log::read_for(&scenario(), &text, &LogOptions::default()).unwrap();
    let state = log.states().nth(144).unwrap();
    assert!(state.time() == 1.0 && (state.position()[1] - jump()[144].p[1]).abs() < 1e-6);
    let slow = scenario().to_builder().velocity([1.0, 8.0]).hz(144.0).build().unwrap();
    let log = Log::read_for(&slow, &text, &LogOptions::default()).unwrap();
    assert_eq!(log.states().nth(144).unwrap().position()[0], 1.0);
}

#[test]
fn a_word_that_varies_does_not_split_the_rows() {
    let rows = [
        "$t $S ($x, $y)",
        "$S $t ($x, $y)",
        "$t ($x, $y) $S",
        "$t $S ($x, $y) ($u, $v)",
        "$t ($x, $y) $S ($u, $v)",
        "$t [$S] ($x, $y)",
        "$S: $t ($x, $y)",
        "$t Player $S pos=($x, $y) vel=($u, $v)",
        "$S t=$t x=$x y=$y",
        "t=$t $S x=$x y=$y",
        "t=$t state=$S x=$x y=$y",
        "t: $t doing: $S pos: ($x, $y)",
        "frame $n\n$t $S ($x, $y)",
        "$S t=$t pos=($x, $y)\n$S vel=($u, $v)",
        "$t $S pos=($x, $y)\n$t $S vel=($u, $v)",
        "$t $S $x $y",
        "$t\t$S\t$x\t$y",
        "$t,$S,$x,$y,$u,$v",
        "$S,$t,$x,$y",
        "$t,$x,$y,$S",
        "[$t, '$S', ($x, $y)]",
        "{\"t\":$t,\"what\":\"$S\",\"x\":$x,\"y\":$y}",
    ];
    let states = [
        ["jump", "fall", "idle"],
        ["False", "False", "True"],
        ["jump start", "wall slide", "on the floor"],
        ["State.RISE", "free-fall", "wall"],
        ["", "", "grounded"],
    ];
    let cases = rows.into_iter().flat_map(|row| states.map(|states| (row, states)));
    assert_none(cases.filter_map(|(row, states)| {
        let fault = misreading(&printed("", row, states), &LogOptions::default(), false)?;
        Some(format!("{row} {states:?}: {fault}"))
    }));
    let table = printed("t state x y", "$t $S $x $y", states[2]);
    assert_eq!(misreading(&table, &LogOptions::default(), false), None);
    let no_clock = printed("", "$S ($x, $y)", states[0]);
    assert_eq!(misreading(&no_clock, &LogOptions::default().hz(144.0), false), None);
}

#[test]
fn a_state_may_flicker_or_last_one_frame() {
    let flickers: fn(usize) -> &'static str = |n| ["left", "right"][n % 2];
    for state in [flickers, |n| if n == 50 { "hurt" } else { "fine" }] {
        let text = truearc_testing::game::print("", &jump(), |it| {
            fill(&format!("$t {} ($x, $y)", state(it.n)), it)
        });
        assert_eq!(misreading(&text, &LogOptions::default(), false), None);
    }
}

#[test]
fn two_bodies_are_not_one_with_two_states() {
    let states = ["jump", "fall", "idle"];
    let near = |it: &Frame| fill(&format!("ball ($x, $y)\ncrate ({:.6}, $y)", it.p[0] + 0.01), it);
    let later = |it: &Frame| fill(&format!("{:.6} crate ($y, $x) ($v, $u)", it.t + 3.007), it);
    let logs = [
        printed("", "$t ball $S ($x, $y)\n$t crate idle (1, 2)", states),
        printed("", "ball $S ($x, $y)\ncrate ($y, $x)", states),
        truearc_testing::game::print("", &jump(), near),
        printed("", "$t ball ($x, $y) ($u, $v)", states)
            + &truearc_testing::game::print("", &jump(), later),
    ];
    for text in logs {
        let options = LogOptions::default().hz(144.0);
        let refusal = Log::read(&text, &options).map(|log| log.summary().to_owned()).unwrap_err();
        assert!(refusal.to_string().contains("two bodies"), "{refusal}");
        assert_eq!(misreading(&text, &options.body("ball"), false), None);
    }
    let second = |it: &Frame| fill(&format!("{:.6},crate,$y,$x", it.t + 3.007), it);
    let table = printed("t,who,x,y", "$t,ball,$x,$y", states)
        + &truearc_testing::game::print("", &jump(), second);
    let log = Log::read(&table, &LogOptions::default()).unwrap();
    assert!(log.warnings()[0].to_string().contains("`crate` leave the path at line 436"));
}

#[test]
fn lines_that_are_left_out_are_named() {
    let with_extra = |row: &str, extra: &str| {
        truearc_testing::game::print("", &jump(), |it| {
            let row = row.replace("$S", if it.v[1] > 0.0 { "jump" } else { "fall" });
            fill(&if it.n % 50 == 20 { format!("{row}\n{extra}") } else { row }, it)
        })
    };
    for text in [
        with_extra("$t $S ($x, $y)", "$t hit ($y, $x)"),
        with_extra("$t $S ($x, $y)", "$t shot ($x, $y)"),
        with_extra("$S ($x, $y)", "shot ($x, $y)"),
        with_extra("t=$t pos=($x, $y)", "wave 3: enemy pos=($y, $x)"),
    ] {
        let options = LogOptions::default().hz(144.0);
        assert_eq!(misreading(&text, &options, true), None);
        let warnings = format!("{:?}", Log::read(&text, &options).unwrap().warnings());
        assert!(warnings.contains("9 line(s)") && warnings.contains("line 23"), "{warnings}");
    }
    let text = printed("", "$t $S ($x, $y)", ["jump", "fall", "fall"]);
    let log = Log::read(&text, &LogOptions::default().shape("{t} jump ({x}, {y})")).unwrap();
    let missing = format!("{} line(s)", jump().len() - log.states().count());
    assert!(log.warnings()[0].to_string().starts_with(&missing), "{:?}", log.warnings());
}
