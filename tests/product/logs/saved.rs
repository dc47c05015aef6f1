//! What lab software, spreadsheets and consoles save is read with no flag and no scenario.

use truearc::log::{Log, LogOptions};

use super::printed::{frames, log};
use truearc_testing::game::{Frame, fill, print};

/// The log has every frame's time, and its position on `axes`.
#[track_caller]
fn assert_holds(text: &str, options: &LogOptions, axes: &[usize]) -> Log {
    let head: String = text.chars().take(200).collect();
    let log = Log::read(text, options).unwrap_or_else(|error| panic!("{error}\n{head}"));
    assert_eq!(log.rows.len(), frames().len(), "{head}");
    for (state, frame) in log.states().zip(frames()) {
        let own: Vec<f64> = state.position().iter().copied().filter(|x| !x.is_nan()).collect();
        let is_near = own.iter().zip(axes).all(|(x, &axis)| (x - frame.p[axis]).abs() < 1e-6);
        let is_right = (state.time() - frame.t).abs() < 1e-6 && own.len() == axes.len() && is_near;
        assert!(is_right, "{}\n{head}", log.summary());
    }
    log
}

#[test]
fn a_sensors_one_length_is_the_position() {
    let tables = [
        ("\"Time (s)\",\"Distance (m)\"", "$t,$y"),
        ("Time (s),Distance (cm),Radius (cm)", "$t,$y,3"),
        ("Temps (s);Hauteur (m);Vitesse (m/s)", "$t;$y;$v"),
        ("Latest: Time (s),Latest: Position (m),Latest: a (m/s²)", "$t,$y,-9.8"),
        (
            "Date and Time Run #1,Time (s) Run #1,Position (m) Run #1",
            "03/04/2024 10:12:$clock AM,$t,$y",
        ),
        ("Vernier Format 2\nTime\tPosition\tVelocity\nt\ty\tv\ns\tm\tm/s\n", "$t\t$y\t$v"),
        ("time,height", "00:$clock,$y"),
    ];
    for (header, row) in tables {
        assert_holds(&log(header, row), &LogOptions::default(), &[1]);
    }
    let runs = log(
        "Run 1: Time (s),Run 1: Position (m),Run 2: Time (s),Run 2: Position (m)",
        "$ms,$x,$t,$y",
    );
    let refusal = Log::read(&runs, &LogOptions::default()).unwrap_err();
    assert_holds(
        &runs,
        &LogOptions::default().body(&refusal.suggestions().next().unwrap().value),
        &[1],
    );
    for text in [
        log("Time (s),Acceleration x (m/s^2),a y (m/s^2)", "$t,$x,$y"),
        log("Time (s),Distance (m)", "$t,"),
    ] {
        let refusal = Log::read(&text, &LogOptions::default().hz(60.0)).unwrap_err();
        assert!(refusal.suggestions().count() == 0 && refusal.line() == Some(1), "{refusal}");
    }
}

#[test]
fn rows_may_lack_cells_that_are_not_used() {
    // Tracker's derivatives are missing at both ends.
    let is_end = |it: &Frame, rows: usize| it.n < rows || it.n > 240 - rows;
    let tracker = print("mass A\nt\tx\ty\tv_{y}\ta_{y}", &frames(), |it| {
        let cells = 5 - usize::from(is_end(it, 1)) - usize::from(is_end(it, 2));
        fill(&["$t", "$x", "$y", "$v", "-9.8"][..cells].join("\t"), it)
    });
    assert!(assert_holds(&tracker, &LogOptions::default(), &[0, 1]).velocity.is_empty());
    let ragged = print("t,x,y,impulse", &frames(), |it| {
        fill(if it.n % 3 == 0 { "$t,$x,$y,9" } else { "$t,$x,$y" }, it)
    });
    assert!(assert_holds(&ragged, &LogOptions::default(), &[0, 1]).warnings().is_empty());
    let filled_down = log("t,x,y", "$t,$x,$y") + "4.1,,\n4.2,,\n";
    let warnings = assert_holds(&filled_down, &LogOptions::default(), &[0, 1]).warnings().to_vec();
    assert!(warnings[0].as_str().starts_with("2 line(s) with a time and no position"));
}

#[test]
fn a_console_says_where_each_line_was_printed() {
    for (header, row) in [
        ("game.js:40 t,x,y", "game.js:42 $t,$x,$y"),
        (
            "client.ts:19 [vite] connected.",
            "http://localhost:5173/src/main.ts?t=1712345678901:42:9 $ms $x $y",
        ),
        ("", "(index):42 $t $x $y"),
        ("", "Array(3) [ $t, $x, $y ]\ngame.js:42:13"),
        ("", "bundle?v=12:1042 $t $x $y"),
    ] {
        assert_holds(&log(header, row), &LogOptions::default(), &[0, 1]);
    }
}

#[test]
fn decimal_commas_after_a_label() {
    for row in ["t $t x $x y $y", "Zeit: $t Position: $x $y", "t=$t pos=$x $y", "Player $t $x $y"] {
        assert_holds(&log("", row).replace('.', ","), &LogOptions::default(), &[0, 1]);
    }
    assert_holds(&log("", "Zeit: $t Position: $y").replace('.', ","), &LogOptions::default(), &[1]);
}

#[test]
fn json_in_arrays() {
    let list = |item: &str| log("", item).trim().replace('\n', ",");
    let pretty = list("|  [|    $t,|    [|      $x,|      $y|    ]|  ]").replace('|', "\n");
    let record = "|  {|    \"t\": $t,|    \"x\": $x,|    \"y\": $y,|    \"velocity\": [|      $u,|      $v|    ]|  }";
    for text in [
        format!("[{}]", list("[$t,$x,$y]")),
        format!("[{pretty}\n]\n"),
        format!("[{}\n]", list(record).replace('|', "\n")),
        format!(
            "```json\n{{\"t\": [{}],\n \"y\": [{}],\n \"x\": [{}]}}\n```",
            list("$t"),
            list("$y"),
            list("$x")
        ),
        format!("{{\"fps\": 60, \"frames\": [{}]}}", list("[$ms, \"$x\", \"$y\"]")),
        format!("{{\"t\": [{}], \"x\": [{}], \"y\": [{}]}}", list("$t"), list("$x"), list("$y")),
        format!("[{}]", log("", "[$t $x $y]").trim()),
    ] {
        assert_holds(&text, &LogOptions::default(), &[0, 1]);
    }
}
