//! Drawing scenarios, and shrinking their failures.

use truearc::Scenario;
use truearc::suite::Suite;

use crate::engines::{misread, sound};

#[test]
fn the_usual_rule_passes_what_is_drawn() {
    let report = Suite::new().fuzz(40, 3).run(sound).unwrap();
    report.assert_passed();
    assert_eq!((report.scenarios.len(), report.skipped), (40, 0));
}

#[test]
fn a_seed_gives_the_same_scenarios_however_many_are_drawn() {
    let drawn = |count: usize, seed: u64| {
        let mut seen = Vec::new();
        let note = |it: &Scenario| {
            seen.push(it.clone());
            None
        };
        let _ = Suite::new().fuzz(count, seed).run(note).unwrap();
        seen
    };
    assert_eq!(drawn(6, 1)[..3], drawn(3, 1));
    assert_ne!(drawn(3, 1), drawn(3, 2));
}

#[test]
fn too_little_friction_in_a_bounce_shrinks_to_one_round_bounce() {
    let engine = |scenario: &Scenario| {
        sound(&misread(scenario, &|key, holder| {
            let restitution = holder.get("restitution")?.as_float()?;
            (key == "friction" && holder.get("normal").is_some()).then(|| 1.0 / (1.0 + restitution))
        }))
    };
    let report = Suite::new().fuzz(30, 1).run(engine).unwrap();
    let shrunk = &report.shrunk[0];
    let small = Scenario::from_toml(&shrunk.toml).unwrap();
    let wall = small.walls()[0];
    assert!(wall.friction() > 0.0 && wall.restitution() > 0.0, "{}", shrunk.toml);
    assert_eq!((small.dimensions(), small.mass(), small.drag()), (2, 1.0, None), "{}", shrunk.toml);
    let digits = |word: &str| word.replace('.', "").trim_matches('0').len();
    let words = shrunk.toml.split(|it: char| !it.is_ascii_digit() && it != '.');
    assert!(words.map(digits).all(|count| count <= 2), "{}", shrunk.toml);
    let again = Suite::new().scenario("small", small);
    assert!(!again.run(engine).unwrap().passed && again.run(sound).unwrap().passed);
}
