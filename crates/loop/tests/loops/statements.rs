//! A loop that is edited does what its statements say, and prints them as code.

use truearc::{Scenario, Simulation};
use truearc_loop::{Forces, Operation, Rounding, Statement, Stepper, Truncated};

/// The height and the speed of a drop after two frames, of 0.5 s and then 0.25 s.
fn after(edit: impl Fn(&mut Vec<Statement>)) -> [f64; 2] {
    let drop = Scenario::builder().gravity([-9.0]).duration(1.0).build().unwrap();
    let mut game = Simulation::new("semi-implicit".parse().unwrap()).game_loop(&drop).unwrap();
    edit(&mut game.statements);
    let mut stepper = Stepper::from(game);
    for (time, h) in [(0.0, 0.5), (0.5, 0.25)] {
        stepper.press(time, h);
        stepper.advance(time, h);
    }
    [stepper.body.position[0], stepper.body.velocity[0]]
}

#[test]
fn an_edit_changes_the_motion_on_uneven_frames() {
    let adding = |operation, constant, power| {
        after(|all| all.push(Statement { power, ..Statement::new(operation, constant) }))
    };
    assert_eq!(after(|_| {}), [-3.9375, -6.75]);
    assert_eq!(after(|all| all[0].power = 0), [-9.0, -18.0]);
    assert_eq!(after(|all| all.last_mut().unwrap().power = 0), [-11.25, -6.75]);
    assert_eq!(adding(Operation::Damp, 0.5, 0), [-3.375, -4.5]);
    assert_eq!(adding(Operation::LimitSpeed, 2.25, 0), [-1.6875, -2.25]);
    assert_eq!(adding(Operation::KeepForce(Forces::Applied), 1.0, 0), [-4.5, -9.0]);
    let cut = |part| adding(Operation::Truncate(part, Rounding::TowardsZero), 1.0, 0);
    assert_eq!(cut(Truncated::Move), [-3.0, -6.75]);
    assert_eq!(cut(Truncated::Velocity), [-3.5, -6.0]);
    assert_eq!(cut(Truncated::StoredVelocity), [-3.8125, -6.0]);
}

#[test]
fn a_statement_prints_as_code() {
    let plane = [true, true, false];
    let code = |statement: Statement| statement.code(plane);
    assert_eq!(code(Statement::new(Operation::Gravity, -9.81).on(1)), "v.y -= 9.81 * dt");
    assert_eq!(code(Statement::new(Operation::LimitFall, -40.0).on(1)), "v.y = max(v.y, -40.0)");
    assert_eq!(
        code(Statement::per_axis(Operation::Damp, [2.0, 0.5, 0.0])),
        "v.x *= exp(-2 * dt); v.y *= exp(-0.5 * dt)"
    );
    assert_eq!(
        code(Statement::new(Operation::QuadraticDrag, 0.1)),
        "speed = length(v); v /= 1 + 0.1 * speed * dt"
    );
}
