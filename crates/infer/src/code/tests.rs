//! What is printed. `tests/fixes` compiles and runs it.

use strum::VariantArray;
use truearc_measure::findings::{Cause, Diagnosis};

use super::language::Language::{self, CSharp, GdScript, JavaScript, Lua, Python, Rust};

const LINE: [bool; 3] = [false, true, false];
const PLANE: [bool; 3] = [true, true, false];
const GROUND: [bool; 3] = [true, false, true];

#[track_caller]
fn prints(language: Language, fix: &str, axes: [bool; 3], expected: &str) {
    let code = language.translate(fix, axes);
    let lines: Vec<&str> = code.lines().filter(|it| !it.ends_with(Diagnosis::UNIT_OF_DT)).collect();
    assert_eq!(lines.join("\n"), expected);
}

#[test]
fn a_lerp_is_valid_in_each_language() {
    for (language, expected) in [
        (GdScript, "v.x = lerp(v.x, 220.0, 1.0 - exp(-6.0 * delta))"),
        (CSharp, "v.x = Mathf.Lerp(v.x, 220f, 1f - Mathf.Exp(-6f * dt));"),
        (JavaScript, "v.x = v.x + (220 - v.x) * (1 - Math.exp(-6 * dt));"),
        (Python, "v.x = v.x + (220 - v.x) * (1 - math.exp(-6 * dt))"),
        (Lua, "v.x = v.x + (220 - v.x) * (1 - math.exp(-6 * dt))"),
        (Rust, "v.x = v.x + (220.0 - v.x) * (1.0 - (-6.0 * dt).exp());"),
    ] {
        prints(language, "v.x = lerp(v.x, 220, 1 - exp(-6 * dt))", PLANE, expected);
    }
}

#[test]
fn code_with_dt_gives_its_unit_once() {
    let mut diagnosis = Diagnosis::new(Cause::MissingDt, "", "", "v -= 9.81 * dt");
    assert_eq!(diagnosis.to_string().matches("in seconds").count(), 1);
    Lua.rewrite(&mut diagnosis, LINE);
    assert_eq!(diagnosis.fix, "v = v - 9.81 * dt\n-- dt is the length of the frame, in seconds");
    assert_eq!(diagnosis.to_string().matches("in seconds").count(), 1);
}

#[test]
fn a_vector_that_is_read_as_it_changes_goes_through_temporaries() {
    let bounce = "v -= 1.8 * dot(v, n) * n";
    prints(GdScript, bounce, PLANE, "v -= 1.8 * v.dot(n) * n");
    prints(Python, bounce, LINE, "v -= 1.8 * (v * n) * n");
    let expected = "const along = v.x * n.x + v.z * n.z;\nv.x -= 1.8 * along * n.x;\nv.z -= 1.8 * along * n.z;";
    prints(JavaScript, bounce, GROUND, expected);
    let lift = "v += cross(spin, v) * dt";
    prints(CSharp, lift, PLANE, "v += new Vector2(-spin * v.y, spin * v.x) * dt;");
    prints(CSharp, lift, [true; 3], "v += Vector3.Cross(spin, v) * dt;");
    let expected =
        "across_x = -spin * v.y\nacross_y = spin * v.x\nv.x += across_x * dt\nv.y += across_y * dt";
    prints(Python, lift, PLANE, expected);
}

#[test]
fn a_property_is_set_whole() {
    let expected = "sprite.position = new Vector3(p.x, sprite.position.y, p.z);";
    prints(CSharp, "sprite.position = p", GROUND, expected);
}

#[test]
fn only_what_the_fix_works_out_is_declared() {
    prints(
        Rust,
        "old = v; p += old",
        PLANE,
        "let old_x = v.x;\nlet old_y = v.y;\np.x += old_x;\np.y += old_y;",
    );
    prints(Rust, "f = 2 * v; f += 1; v = f", LINE, "let mut f = 2.0 * v;\nf += 1.0;\nv = f;");
    prints(
        GdScript,
        "speed = 90; p += forward * speed",
        PLANE,
        "speed = 90.0\np += forward * speed",
    );
    prints(Lua, "dt = now - last", LINE, "dt = now - last");
}

#[test]
fn numbers_signs_and_brackets_keep_their_meaning() {
    prints(Lua, "v /= 1 + --a; v -= a - 1e-5", LINE, "v = v / (1 + -(-a))\nv = v - (a - 1e-5)");
    prints(Rust, "v = min(3, v) * 2e5", LINE, "v = f32::min(3.0, v) * 2e5;");
    prints(CSharp, "v = 0", PLANE, "v = new Vector2(0f, 0f);");
    prints(Python, "v += vec(0, -9.8) * dt", PLANE, "v.y += -9.8 * dt");
}

#[test]
fn blocks_and_remarks_follow_the_language() {
    let fix = "if y < 2 { bounce() } # at the floor\ntimer = 1  # when it starts";
    prints(
        Lua,
        fix,
        LINE,
        "-- at the floor\nif y < 2 then\n  bounce()\nend\ntimer = 1  -- when it starts",
    );
    prints(GdScript, "if y < 2 { bounce() }", LINE, "if y < 2.0:\n\tbounce()");
}

#[test]
fn rivals_and_further_causes_are_translated_and_settings_are_not() {
    let setting = Diagnosis::new(Cause::Rounding, "", "", "tolerance = 2").with_setting_as_fix();
    let mut diagnosis = Diagnosis {
        rivals: vec!["`missing-dt` fits: `v = 2; y += v`".into()],
        also: vec![Diagnosis::new(Cause::ExtraDt, "", "", "v = 3")],
        ..setting
    };
    CSharp.rewrite(&mut diagnosis, LINE);
    assert_eq!([&diagnosis.fix, &diagnosis.also[0].fix], ["tolerance = 2", "v = 3f;"]);
    assert_eq!(diagnosis.rivals, ["`missing-dt` fits: `v = 2f; y += v;`"]);
}

#[test]
fn names_and_their_short_forms_parse() {
    for &language in Language::VARIANTS {
        assert_eq!(language.to_string().parse(), Ok(language));
    }
    assert_eq!(["C#", "cs", "js"].map(str::parse), [Ok(CSharp), Ok(CSharp), Ok(JavaScript)]);
    assert!("rusty".parse::<Language>().is_err_and(|it| it.to_string().contains("`rust`")));
}

#[test]
fn other_text_becomes_a_comment_and_none_panics() {
    prints(Rust, "step twice\nv = v", LINE, "// step twice\n// v = v");
    prints(Python, "if v < 1 { bounce() }", PLANE, "# if v < 1 { bounce() }");
    assert!(Lua.translate(&format!("v = {}1", "(-".repeat(900)), LINE).starts_with("--"));
    let words: Vec<&str> =
        "v|v.z|a|1|1e|é|.|(|)|,|-|*| = |; |\n|#|if |<|{|}|vec(|dot(|cross(|lerp(|length("
            .split('|')
            .collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..50_000 {
        let text: String =
            (0..random.usize(..9)).map(|_| words[random.usize(..words.len())]).collect();
        let language = Language::VARIANTS[random.usize(..Language::VARIANTS.len())];
        language.translate(&format!("v = {text}"), [(); 3].map(|()| random.bool()));
    }
}
