//! The typed way in: it gives what the command does, and speaks in its caller's terms.

use serde_json::{Value, json};
use truearc::api::{self, CheckRequest, DiffRequest, Source, Spelling};
use truearc::study::Cause;
use truearc::{ErrorKind, Verdict};
use truearc_testing::game::{THROW, csv, play_axes, print};

use crate::command::truearc;

fn call(operation: &str, request: Value, spelling: Spelling) -> Result<Value, truearc::Error> {
    api::call(operation, &request.to_string(), &spelling).map(|json| json.parse().unwrap())
}

fn text(text: &str) -> Value {
    json!({ "name": "input", "text": text })
}

#[test]
fn a_response_has_the_commands_json_text_and_status() {
    let file = |path: &str| json!({ "path": path });
    let (throw, slow, fast) =
        ("data/scenarios/linear.toml", "examples/jump/60.log", "examples/jump/144.log");
    let cases = [
        (format!("diff {slow} {fast}"), json!({ "logs": [file(slow), file(fast)] })),
        (
            format!("check {throw} {slow} --tolerance 2"),
            json!({ "scenario": file(throw), "log": file(slow), "tolerance": 2 }),
        ),
        (format!("identify {slow}"), json!({ "log": file(slow) })),
        (
            format!("compare {throw} --rule rk4,jolt --hz 60"),
            json!({ "scenario": file(throw), "rule": "rk4, jolt", "hz": 60 }),
        ),
        (
            format!("aim {throw} --target 900,5 --speed 25"),
            json!({ "scenario": file(throw), "target": [900, 5], "speed": 25 }),
        ),
        (
            "aim --height 2 --time 0.5 --rule gamemaker".into(),
            json!({ "height": 2, "time": 0.5, "rule": "gamemaker" }),
        ),
        (
            "convert --from unity --to godot --damping 0.5 --hz 50".into(),
            json!({ "from": "unity", "to": "godot", "damping": 0.5, "hz": 50, "lerp": null }),
        ),
        ("rules".into(), json!({})),
    ];
    for (line, request) in cases {
        let words: Vec<&str> = line.split(' ').collect();
        let response = call(words[0], request, Spelling::Flag).unwrap();
        let (plain, as_json) =
            (truearc(&words, b""), truearc(&[&words, &["--json"][..]].concat(), b""));
        assert_eq!(response["result"], as_json.json(), "{line}");
        assert_eq!(
            response["text"].as_str().unwrap().trim_end(),
            plain.output.trim_end(),
            "{line}"
        );
        assert_eq!(response["status"], plain.status, "{line}");
    }
}

#[test]
fn rust_reads_the_results_as_fields() {
    let logs = ["60", "144"].map(|hz| Source::file(format!("examples/jump/{hz}.log"))).into();
    let request = DiffRequest { logs, charts: true, ..Default::default() };
    let response = api::diff(&request, &Spelling::Rust).unwrap();
    assert_eq!(response.result.diagnosis.as_ref().unwrap().cause, Cause::MissingDt);
    assert_eq!(
        response.result.logs.iter().map(|log| log.hz.round()).collect::<Vec<_>>(),
        [60.0, 144.0]
    );
    assert!(
        response.text.contains(&response.passages.evidence.unwrap()) && !response.charts.is_empty()
    );

    let frozen = Source::text("frozen", csv(&play_axes(60.0, |_, _, _, _| ())));
    let request =
        CheckRequest { scenario: Source::text("throw", THROW), log: frozen, ..Default::default() };
    let report = api::check(&request, &Spelling::Rust).unwrap().result;
    assert_eq!(report.verdict, Verdict::Fail);
    let failure = report.first_failure.unwrap();
    assert_eq!(failure.line, Some(failure.step + 2), "the header is line 1");
}

#[test]
fn a_message_spells_an_option_as_its_caller_does() {
    let frames = play_axes(60.0, |p, v, _, dt| *p += *v * dt);
    let untimed = text(&print("x,y", &frames, |frame| format!("{},{}", frame.p[0], frame.p[1])));
    for (spelling, suggested, named) in [
        (Spelling::Flag, " --rates N,N", "--to-hz"),
        (Spelling::Python, " rates=[N, N]", "`to_hz`"),
        (Spelling::JavaScript, " rates: [N, N]", "`toHz`"),
        (Spelling::Form, " “rates” = N,N", "“to hz”"),
    ] {
        let error = call("diff", json!({ "logs": [untimed, untimed] }), spelling).unwrap_err();
        assert!(error.message().ends_with(suggested), "{error}");
        assert_eq!(json!(error)["suggestions"], json!([{ "setting": "rates", "value": "N,N" }]));
        for mistake in [json!({ "to_hzz": 30 }), json!({ "to_hz": "0.1f" })] {
            let error = call("convert", mistake, spelling).unwrap_err();
            assert!(error.message().contains(named), "{error}");
        }
    }
}

#[test]
fn a_bad_request_is_refused_with_its_place() {
    let log = text("t,x\n0,1\n1,2\n2,oops\n3,4\n");
    let refusal = |operation, request| call(operation, request, Spelling::Python).unwrap_err();
    let error = refusal("identify", json!({ "log": log }));
    assert_eq!((error.file(), error.line()), (Some("input"), Some(4)));
    let error = refusal("trace", json!({ "scenario": text(&format!("{THROW}wnd = [1, 0]")) }));
    assert!(error.line() == Some(6) && error.to_string().contains("^^^"), "{error}");
    for (operation, request, named) in [
        (
            "check",
            json!({ "scenario": text(THROW), "log": log, "tolerance": -1 }),
            "`tolerance` must be",
        ),
        (
            "check",
            json!({ "scenario": text(THROW), "log": log, "plot": "a.svg" }),
            "unknown option `plot`",
        ),
        ("aim", json!({ "height": 2, "speed": 3 }), "`speed` cannot be used with `height`"),
        ("simulate", json!({ "scenario": text(THROW), "rule": "godo" }), "did you mean `godot`"),
        ("simulate", json!({ "scenario": text(THROW), "rule": "rk4", "hz": 1e7 }), "limit of 1e7"),
        ("chek", json!({}), "did you mean `check`"),
    ] {
        let error = refusal(operation, request);
        assert!(error.kind() == ErrorKind::Invalid && error.message().contains(named), "{error}");
    }
}

#[test]
fn a_rule_that_overflows_still_gives_its_rows() {
    let stiff = text(&format!("{THROW}[drag]\nlaw = 'linear'\nrate = 1e6"));
    let response =
        call("simulate", json!({ "scenario": stiff, "rule": "euler" }), Spelling::Rust).unwrap();
    assert_eq!(
        (&response["status"], &response["shortfall"]["kind"]),
        (&json!(3), &json!("accuracy"))
    );
    assert!((10..241).contains(&response["result"]["samples"].as_array().unwrap().len()));
}
