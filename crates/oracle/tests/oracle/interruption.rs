//! Work that is stopped from outside leaves nothing half done.

use truearc::{Drag, Scenario, Wall, interruptible};

#[test]
fn an_interrupted_trajectory_gives_the_same_values_afterwards() {
    let ball = Scenario::builder().position([0.0, 10.0]).velocity([3.0, 0.0]).gravity([0.0, -9.81]);
    let floor = Wall::new([0.0, 0.0], [0.0, 1.0], 0.99);
    let ball = ball.drag(Drag::quadratic(0.001)).wall(floor).duration(1.0).build().unwrap();
    let expected = ball.trajectory().unwrap().state_at(60.0).unwrap();
    for mut polls in [1, 2, 10] {
        let trajectory = ball.trajectory().unwrap();
        let should_stop = move || (polls -= 1, polls == 0).1;
        assert!(interruptible(should_stop, || trajectory.state_at(60.0)).is_none());
        assert_eq!(interruptible(|| false, || trajectory.state_at(60.0).unwrap()), Some(expected));
    }
}
