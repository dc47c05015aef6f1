//! The calls that promise not to allocate.

use truearc::{Drag, Scenario, exact_step};

#[test]
fn one_linear_state_and_the_exact_step_do_not_allocate() {
    let counted = allocation_counter::measure(|| {
        let throw = Scenario::builder().velocity([12.0, 8.0]).gravity([0.0, -9.81]);
        let state = throw
            .drag(Drag::linear().retain(0.5))
            .duration(4.0)
            .build()
            .unwrap()
            .state_at(2.0)
            .unwrap();
        let (mut position, mut velocity) = ([0.0, 0.0], [12.0, 8.0]);
        exact_step(&mut position, &mut velocity, [0.0, -9.81], 2_f64.ln(), 2.0);
        assert!((state.position()[1] - position[1]).abs() < 1e-13);
    });
    assert_eq!(counted.count_total, 0);
}
