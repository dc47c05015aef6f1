//! The commands, as a user's script sees them: output, JSON fields and exit statuses.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::command::Run;
use truearc_testing::game::{THROW, throw_with};

/// `line` is split at spaces; the scenario, or other text, is on standard input.
fn run(line: &str, input: &str) -> Run {
    crate::command::truearc(&line.split(' ').collect::<Vec<_>>(), input.as_bytes())
}

fn ball(restitution: f64) -> String {
    format!(
        "{}[[wall]]\npoint = [0, 0]\nnormal = [0, 1]\nrestitution = {restitution}\n",
        THROW.replace("duration = 4", "duration = 20")
    )
}

#[test]
fn ei_takes_negative_and_special_numbers_from_either_source() {
    let expected = "-0.21938393439552029\n-inf\ninf\n-0.0\nnan\n-10.935719800043696\n";
    assert_eq!(run("ei -1 0 inf -inf nan -1e-5", "").output, expected);
    assert_eq!(run("ei", "\u{feff}-1\r\n0\n\n inf \n-inf\nNaN\n-1E-5").output, expected);
    assert_eq!(run("ei -0 --json", "").json()["results"][0]["ei"], "-inf");
    let bad = run("ei", "1\n1,5\n");
    assert!(bad.status == 2 && bad.messages.contains("line 2: `1,5` is not a number"), "{bad:?}");
}

#[test]
fn ei_computes_its_kin_by_name() {
    assert_eq!(run("ei --function e1 1 -0", "").output, "0.21938393439552029\ninf\n");
    assert_eq!(run("ei -inf 0 --function phi2", "").output, "0.0\n0.5\n");
    let json = run("ei --function=e1-scaled --json", "1\n").json();
    assert_eq!(json["results"][0]["e1-scaled"], 0.5963473623231941);
    for (command, cause) in [
        ("ei --function e1-scale 1", "did you mean `e1-scaled`?"),
        ("ei --function ein --digits 20", "--digits works only for the function `ei`"),
    ] {
        let bad = run(command, "");
        assert!(bad.status == 2 && bad.messages.contains(cause), "{bad:?}");
    }
}

#[test]
fn more_digits_than_f64_holds_can_be_printed() {
    assert!(run("ei 1 --digits 20", "").output.contains("1.8951178163559367555"));
    assert!(run("trace - --at 1 --digits 20", THROW).output.contains("13.094999999999999751"));
}

#[test]
fn trace_and_events_print_the_reference_values() {
    let file = truearc_testing::path("tests/data/motion/run-and-jump.toml");
    let scenario = fs::read_to_string(&file).unwrap();
    assert_eq!(
        run("trace -", &scenario).output,
        fs::read_to_string(file.with_extension("csv")).unwrap()
    );
    let events = run("events -", &scenario).json();
    assert_eq!(
        events["events"][1],
        serde_json::json!({"kind": "leave", "t": 0.75, "position": [4.5, 0.0], "velocity": [6.0, 12.0], "wall": 0})
    );
    assert_eq!(run("trace - --at 8,0.5 --json", THROW).json()["samples"][0][1], 96.0);
    assert_eq!(run("trace - --hz 0.5", THROW).output.lines().count(), 4);
}

#[test]
fn trace_ends_quietly_on_a_closed_pipe() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
    let mut child = command
        .args(["trace", "-", "--hz", "2e7"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(THROW.as_bytes()).unwrap();
    assert_eq!(
        BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap(),
        "t,x,y,vx,vy"
    );
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
fn each_kind_of_failure_has_its_status() {
    let stiff = throw_with("linear", "rate = 1e6");
    for (line, input, status, named) in [
        ("aim - --target 500,0 --speed 10", THROW, 1, "nearest miss"),
        ("convert --from jolt --to rapier --damping 60 --hz 60", "", 1, "no equivalent"),
        ("trace -", &THROW.replace("gravity", "gravty"), 2, "standard input:3:1"),
        ("trace - --hz 1e9", THROW, 2, "past the limit"),
        ("trace -", &"#".repeat(9 << 20), 2, "8 MiB"),
        ("trace - --at -1", THROW, 2, "from 0 to"),
        ("trace - --plot scenario.toml", THROW, 2, "must end in .svg"),
        ("trace missing.toml", "", 2, "cannot read missing.toml"),
        ("simulate - --rule jlot", THROW, 2, "did you mean `jolt`"),
        ("simulate - --rule bullet --damping 2", THROW, 2, "from 0 to 1"),
        ("compare - --rule jolt", &throw_with("fading", "rate = 1"), 2, "cannot express"),
        ("aim - --target 5,5 --time 4 --rule euler", &stiff, 3, "blows up"),
    ] {
        let run = run(line, input);
        assert!(
            run.status == status && run.messages.contains(named) && run.output.is_empty(),
            "{line}: {run:?}"
        );
    }
}

#[test]
fn simulate_prints_an_engines_recording() {
    let recorded =
        truearc_testing::read_rows(&truearc_testing::path("tests/data/engines/godot_60hz.csv"));
    assert_eq!(
        truearc_testing::csv_rows(&run("simulate - --rule godot --damping 0.2", THROW).output),
        recorded
    );
    assert_ne!(
        truearc_testing::csv_rows(
            &run("simulate - --rule godot --damping 0.2 --float f64", THROW).output
        ),
        recorded
    );
    assert!(
        run("simulate - --rule unity", &ball(0.5))
            .messages
            .contains("contact solvers are not modelled")
    );
}

#[test]
fn convert_and_aim_give_their_numbers_as_json() {
    assert!(
        (run("convert --from per-step --to phaser --damping 0.99 --hz 60 --json", "")
            .number("damping")
            - 0.99_f64.powi(60))
        .abs()
            < 1e-14
    );
    let constants = run(
        "convert --step-speed -4 --step-gravity 0.5 --step-factor 0.25 --hz 30 --to-hz 60 --json",
        "",
    )
    .json();
    assert_eq!(
        constants,
        serde_json::json!({"step_speed": -2.0, "step_gravity": 0.125, "step_factor": 0.5,
            "per_second": {"speed": -120.0, "gravity": 450.0, "factor": 0.25_f64.powi(30)}})
    );
    let shot = &run("aim - --target -20,10 --time 2 --json", THROW).json()["solutions"][0];
    assert!(
        (shot["velocity"][0].as_f64().unwrap() + 10.0).abs() < 1e-12
            && (shot["velocity"][1].as_f64().unwrap() - 9.81).abs() < 1e-12
    );
}

#[test]
fn compare_flags_what_goes_wrong_with_bounces_and_nothing_else() {
    let faults = |flags: &str, restitution: f64| {
        let audit = &run(&format!("compare - --hz 60 --json {flags}"), &ball(restitution)).json()["results"]
            [0]["audit"];
        ["tunnelling", "gained_energy", "endless_jitter"]
            .map(|fault| audit[fault].as_bool().unwrap())
    };
    assert_eq!(faults("--rule exact --collision time-of-impact", 1.0), [false; 3]);
    assert_eq!(faults("--rule exact --collision time-of-impact", 0.5), [false; 3]);
    assert_eq!(faults("--rule euler", 1.0), [false, true, false]);
    assert!(faults("--rule euler", 0.6)[2]);
}

#[test]
fn the_audit_is_not_misled_by_buttons_or_by_motion_along_the_wall() {
    let audit = |flags: &str, scenario: String| {
        run(&format!("compare - --hz 30 --json {flags}"), &scenario).json()["results"][0]["audit"]
            .take()
    };
    let pushed = ball(1.0) + "[[input]]\nat = 0.2\nvelocity = { x = 500 }";
    assert_eq!(audit("--rule euler", pushed)["gained_energy"], true);

    let jump = audit(
        "--rule exact --collision time-of-impact",
        ball(0.5) + "[[input]]\nat = 12\nvelocity = { y = 9 }",
    );
    assert_eq!(jump["gained_energy"], false);
    let seen = jump["bounces"]
        .as_array()
        .unwrap()
        .iter()
        .filter_map(|bounce| Some((bounce["time"].as_f64()?, bounce["exact_time"].as_f64()?)));
    assert!(
        seen.clone().filter(|(time, _)| *time > 12.0).count() >= 3
            && seen.clone().all(|(time, exact)| (time - exact).abs() < 0.1),
        "{jump}"
    );
}

#[test]
fn compare_is_the_same_on_any_number_of_threads_and_fits_the_terminal() {
    let output = |threads: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
        command
            .arg("compare")
            .arg(truearc_testing::path("data/scenarios/ball-to-rest.toml"))
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    };
    let text = String::from_utf8(output("1")).unwrap();
    assert_eq!(text.as_bytes(), output("4"));
    for text in [text, run("rules", "").output] {
        assert!(
            text.contains("box2d-v3") && text.lines().all(|line| line.chars().count() <= 100),
            "{text}"
        );
    }
}

#[cfg(unix)]
#[test]
fn pages_and_plots_are_self_contained_and_keep_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let scenario = folder.path().join("<script>&.toml");
    fs::write(&scenario, ball(0.5)).unwrap();
    for (command, flag, name, charts) in
        [("compare", "--report", "page.html", 3), ("trace", "--plot", "plot.svg", 1)]
    {
        let output = folder.path().join(name);
        assert_eq!(
            crate::command::truearc(
                &[command, scenario.to_str().unwrap(), flag, output.to_str().unwrap()],
                b""
            )
            .status,
            0
        );
        let text = fs::read_to_string(output).unwrap();
        assert!(
            text.contains("&lt;script&gt;&amp;.toml")
                && text.contains("wall")
                && text.contains("impact")
        );
        assert!(!["<script", "href", "src=", "NaN"].iter().any(|banned| text.contains(banned)));
        assert_eq!(text.matches("<svg").count(), charts);
    }
}

#[test]
fn init_overwrites_nothing() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "mine").unwrap();
    assert_eq!(crate::command::truearc(&["init", file.path().to_str().unwrap()], b"").status, 2);
    assert_eq!(fs::read_to_string(&file).unwrap(), "mine");
}

#[test]
fn a_verdict_survives_a_closed_pipe() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("scenarios")).unwrap();
    fs::write(folder.path().join("scenarios/throw.toml"), THROW).unwrap();
    fs::write(folder.path().join("still.csv"), "t,x,y\n0,0,10\n1,0,10\n2,0,10\n").unwrap();
    for (line, status) in [
        ("check scenarios/throw.toml still.csv", 1),
        ("check scenarios/throw.toml still.csv --json", 1),
        ("golden . --check", 1),
        ("aim scenarios/throw.toml --target 900,0 --json", 1),
        ("trace scenarios/throw.toml", 0),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut command = Command::new(env!("CARGO_BIN_EXE_truearc"));
        command.args(line.split(' ')).current_dir(&folder).stderr(writer.try_clone().unwrap());
        assert_eq!(command.stdout(writer).status().unwrap().code(), Some(status), "{line}");
    }
}

#[cfg(unix)]
#[test]
fn a_failed_init_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = "trap '' XFSZ; ulimit -f 0; exec \"$0\" init throw.toml";
    let mut shell = Command::new("sh");
    let output =
        shell.args(["-c", script, env!("CARGO_BIN_EXE_truearc")]).current_dir(&folder).output();
    assert_eq!(output.unwrap().status.code(), Some(2));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_control_character_in_a_name_stays_out_of_a_plot() {
    let folder = tempfile::tempdir().unwrap();
    let (scenario, plot) =
        (folder.path().join("a\u{1}\u{1b}b.toml"), folder.path().join("plot.svg"));
    fs::write(&scenario, THROW).unwrap();
    crate::command::truearc(
        &["trace", scenario.to_str().unwrap(), "--plot", plot.to_str().unwrap()],
        b"",
    );
    let svg = fs::read_to_string(plot).unwrap();
    assert!(svg.contains("b.toml") && !svg.chars().any(|c| c.is_control() && c != '\n'));
}

#[test]
fn a_lerp_is_carried_to_another_rate() {
    let lerp = run("convert --lerp 0.19 --hz 30 --to-hz 60 --json", "");
    assert!((lerp.number("lerp") - 0.1).abs() < 1e-15);
    assert!((lerp.number("rate") + 60.0 * 0.9_f64.ln()).abs() < 1e-13);
    assert_eq!(run("convert --lerp 1 --hz 30 --json", "").json()["rate"], "inf");
    assert_eq!(run("convert --lerp 1.5 --hz 30", "").status, 2);
}

#[test]
fn a_rule_says_what_it_is_of_and_when_its_clamp_acts() {
    let arrow = "position = [0, 0]\nvelocity = [50, 0]\ngravity = [0, -20]\nduration = 5\nhz = 20\n[drag]\nengine = \"minecraft\"";
    let aim = |id: &str| run(&format!("aim - --target 45,2 --speed 50 --rule {id}"), arrow);
    let player = aim("minecraft");
    assert!(
        player.status == 1
            && player.messages.contains("Players")
            && player.messages.contains("minecraft-arrow")
    );
    assert_eq!(aim("minecraft-arrow").status, 0);

    let pixels = THROW.replace("[12, 8]", "[300, 400]");
    assert!(
        run("simulate - --rule planck", &pixels).messages.contains("speed clamp of `planck` acted")
    );
    assert!(run("compare - --rule planck", &pixels).output.contains("speed clamp act"));
    assert!(!run("simulate - --rule unity-2d", &pixels).messages.contains("clamp"));
}

#[test]
fn compare_opens_with_its_answer_and_draws_a_y_down_game_upright() {
    let jump =
        "position = [0, 180]\nvelocity = [90, -300]\ngravity = [0, 900]\nduration = 0.7\nhz = 60";
    let text = run("compare -", jump).output.replace('\n', " ");
    assert!(text.starts_with("`semi-implicit`, which most loops are, fails at 60 Hz"), "{text}");
    assert!(text.contains("apex height is 47.5, not 50") && text.contains("(`trapezoid`)"));
    assert!(text.contains(" euler, chipmunk "), "{text}");

    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("page.html");
    crate::command::truearc(
        &["compare", "-", "--rule", "rk4", "--report", page.to_str().unwrap()],
        jump.as_bytes(),
    );
    let page = fs::read_to_string(page).unwrap();
    let paths = page.split("</svg>").next().unwrap();
    assert!(paths.contains("\nsemi-implicit\n"));
    let height_of = |label: &str| {
        let (_, tag) =
            paths.split_once(&format!(">\n{label}\n")).unwrap().0.rsplit_once(" y=\"").unwrap();
        tag.split('"').next().unwrap().parse::<f64>().unwrap()
    };
    assert!(height_of("140") < height_of("180"));
}

#[test]
fn the_command_notes_a_lost_input() {
    let folder = tempfile::tempdir().unwrap();
    let (file, keys) = (
        folder.path().join("s.toml"),
        "position = [0, 5]; velocity = [0, 0]; gravity = [0, -10]; duration = 2; wall = [{ point = [0, 0], normal = [0, 1], restitution = 0 }]
         input = [{ at = 0.75, when = 'grounded', velocity = { y = 5 } }]",
    );
    std::fs::write(&file, truearc_testing::scenario(keys).to_toml()).unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_truearc"));
    let output = command.arg("events").arg(file).output().unwrap();
    let printed: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let lost = serde_json::json!([{"input": 0, "t": 0.75, "when": "grounded", "early_by": 0.25}]);
    assert_eq!(printed["lost_inputs"], lost);
    assert!(String::from_utf8(output.stderr).unwrap().contains("grounded only 0.25 s later"));
}

#[test]
fn a_flag_without_its_value_does_not_take_the_next_flag_for_it() {
    let run = crate::command::check(THROW, "", &["--body", "--strict"]);
    assert!(run.status == 2 && run.messages.contains("a value is required for '--body"), "{run:?}");
}
