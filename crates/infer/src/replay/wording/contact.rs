//! Faults of a contact in words, whether it was replayed or only measured.

use truearc_measure::findings::{Cause, Diagnosis};
use truearc_message::digits::{brief, roundest};

/// Reverses the velocity across a surface. `relative` is the velocity to reckon by.
pub fn bounce(restitution: f64, relative: &str) -> String {
    format!("speed = dot({relative}, n); v -= {} * speed * n", brief(1.0 + restitution))
}

pub fn restitution(speeds: [f64; 2], share: f64, stated: f64) -> Diagnosis {
    let [inward, outward] = speeds.map(brief);
    let finding = format!(
        "the restitution is {share}, not {}: the body goes in at {inward} and out at {outward}",
        brief(stated)
    );
    let help = "an engine combines both bodies' restitutions, and a speculative contact slows the body before it bounces";
    Diagnosis::new(Cause::WrongRestitution, finding, help, bounce(stated, "v"))
}

/// `speeds` are the fastest impact that did not bounce, and the slowest that did.
pub fn threshold(speeds: [f64; 2]) -> Diagnosis {
    let [dead, alive] = speeds.map(brief);
    let finding =
        format!("slow impacts do not bounce: one at {alive} does, and one at {dead} does not");
    let help = "lower the engine's bounce threshold, or give the scenario a `rest_speed`";
    let fix = format!("bounce_threshold = {}", roundest(speeds[0] / 10.0, speeds[0] / 30.0));
    Diagnosis::new(Cause::BounceThreshold, finding, help, fix)
}

pub fn friction(loss: &str, restitution: f64) -> Diagnosis {
    let finding = format!("the body loses speed along the surface: {loss}");
    let help = "set the friction to 0 and scale only the velocity across the surface, or give the scenario's surface a `friction`";
    Diagnosis::new(Cause::ContactFriction, finding, help, bounce(restitution, "v"))
}

pub fn radius(excess: f64, stated: f64) -> Diagnosis {
    let [own, stated] = [stated + excess, stated].map(brief);
    let finding = format!("the body turns {own} from the surface, and its radius is {stated}");
    let help = "check the collider's size and offset, and the position of the surface";
    Diagnosis::new(
        Cause::WrongRadius,
        finding,
        help,
        format!("if dot(p - point, n) < {stated} {{ bounce() }}"),
    )
}

pub fn tunnelling(finding: String, radius: f64) -> Diagnosis {
    let help = "test the whole move against the surface, not only where it ends, and check the collision layers";
    let fix = format!("if dot(p + v * dt - point, n) < {} {{ bounce() }}", brief(radius));
    Diagnosis::new(Cause::Tunnelling, finding, help, fix)
}
