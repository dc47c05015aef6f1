//! Each law against its differential equation, and the regimes where textbook formulas collapse.

use proptest::prelude::*;
use truearc::{Axis, Drag, Input, Scenario, Trajectory};
use truearc_testing::strategies::vector;
use truearc_testing::{runge_kutta, seeded, throw};

/// Position and velocity after one second, by 2,000 Runge-Kutta steps.
fn integrate(start: [f64; 6], acceleration: impl Fn(f64, [f64; 3], usize) -> f64) -> [f64; 6] {
    let slope = |&[.., vx, vy, vz, t]: &[f64; 7]| {
        let [ax, ay, az] = [0, 1, 2].map(|axis| acceleration(t, [vx, vy, vz], axis));
        [vx, vy, vz, ax, ay, az, 1.0]
    };
    let start = std::array::from_fn(|index| start.get(index).copied().unwrap_or(0.0));
    let [end @ .., _] = (0..2000).fold(start, |y, _| runge_kutta(y, 1.0 / 2000.0, slope));
    end
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn each_law_solves_its_equation(p in vector(10.0), v0 in vector(20.0), a in vector(10.0), w in vector(10.0), b in [0.02..1.0_f64, 0.02..1.0, 0.02..1.0], c in 0.0..0.1) {
        let airspeed = |v: [f64; 3]| (0..3).map(|i| (v[i] - w[i]).powi(2)).sum::<f64>().sqrt();
        type Equation<'a> = &'a dyn Fn(f64, [f64; 3], usize) -> f64;
        let laws: [(Drag, Equation); 5] = [
            (Drag::none(), &|_, _, i| a[i]),
            (Drag::linear().retain_per_axis(b), &|_, v, i| a[i] + b[i].ln() * (v[i] - w[i])),
            (Drag::fading().retain_per_axis(b), &|t, v, i| a[i] + b[i].ln() * b[i].powf(t) * (v[i] - w[i])),
            (Drag::launch().retain_per_axis(b), &|t, _, i| a[i] + b[i].ln() * b[i].powf(t) * v0[i]),
            (Drag::quadratic(c).rate(b[0]), &|_, v, i| a[i] - (b[0] + c * airspeed(v)) * (v[i] - w[i])),
        ];
        for (drag, equation) in laws {
            let state = Scenario::builder().position(p).velocity(v0).gravity(a).wind(w).drag(drag).duration(1.0).build().unwrap().state_at(1.0).unwrap();
            let expected = integrate([p[0], p[1], p[2], v0[0], v0[1], v0[2]], equation);
            for (got, expected) in state.position().iter().chain(state.velocity()).zip(expected) {
                prop_assert!((got - expected).abs() < 1e-9, "{drag:?}: {got}, not {expected}");
            }
        }
    }
}

#[test]
fn the_three_laws_of_the_ei_trap_differ() {
    for (law, velocity) in
        [(Drag::launch(), -98.09), (Drag::fading(), -83.98), (Drag::linear(), -14.13)]
    {
        let state = throw(law.retain(0.5)).build().unwrap().state_at(10.0).unwrap();
        assert!((state.velocity()[1] - velocity).abs() < 0.005);
    }
}

#[test]
fn fading_survives_the_underflow_of_b_to_the_t() {
    let state = throw(Drag::fading().retain(0.01)).build().unwrap().state_at(162.0).unwrap();
    assert!((state.velocity()[1] + 1584.58).abs() < 0.005);
}

/// Halving is exact, so one multiplication by a power of two is the correctly rounded answer.
#[test]
fn a_decaying_velocity_is_right_through_the_subnormals() {
    let halved = |speed: f64, times: i32| speed * 0.5_f64.powi(times - 900) * 0.5_f64.powi(900);
    for law in [Drag::linear(), Drag::launch()] {
        for speed in [12.0, 1.0, 0.1, -7.3] {
            // The thrust on y starts new stretches of flight deep in the decay.
            let thrust = Input::at(1001.0).until(1060.0).acceleration(Axis::Y, 1.0);
            let scenario = throw(law.retain(0.5)).velocity([speed, 0.0]).duration(1100.0).hz(1.0);
            for scenario in [scenario.clone(), scenario.input(thrust)] {
                for state in scenario.build().unwrap().trajectory().unwrap().samples().skip(900) {
                    assert_eq!(
                        state.velocity()[0].to_bits(),
                        (halved(speed, state.time() as i32) + 0.0).to_bits(),
                        "{state:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_polynomial_keeps_its_digits_through_cancellation() {
    // From exact rational arithmetic on the f64 inputs.
    let drop = Scenario::builder().position([0.2]).gravity([-10.0]).duration(1.0).build().unwrap();
    assert_eq!(drop.state_at(0.2).unwrap().position(), [-1.1102230246251566e-17]);
}

#[test]
fn vertical_quadratic_flight_matches_its_closed_form() {
    let (g, c) = (9.81_f64, 0.05);
    let (terminal, rate) = ((g / c).sqrt(), (g * c).sqrt());
    let top = (30.0 / terminal).atan() / rate;
    for across in [0.0, 1e-300, 1e-20, 1e-14] {
        let trajectory = throw(Drag::quadratic(c))
            .velocity([across, 30.0])
            .duration(1e9)
            .hz(1.0)
            .build()
            .unwrap()
            .trajectory()
            .unwrap();
        for t in [0.5, top, 3.0, 40.0, 1e9] {
            let expected = if t < top {
                terminal * (rate * (top - t)).tan()
            } else {
                -terminal * (rate * (t - top)).tanh()
            };
            assert!(
                (trajectory.state_at(t).unwrap().velocity()[1] - expected).abs() < 1e-13,
                "{across} {t}"
            );
        }
    }
}

#[test]
fn extreme_sizes_scale_exactly() {
    for (drag, scaled_drag) in [
        (Drag::linear().rate(0.7), None),
        (Drag::fading().rate(0.7), None),
        (Drag::quadratic(0.05), Some(0.05)),
    ] {
        let plain = throw(drag).build().unwrap().state_at(3.0).unwrap();
        for scale in [2_f64.powi(300), 2_f64.powi(-300), 2_f64.powi(-1000)] {
            let drag = scaled_drag.map_or(drag, |c| Drag::quadratic(c / scale));
            let scaled = throw(drag)
                .position([0.0, 10.0 * scale])
                .velocity([12.0 * scale, 8.0 * scale])
                .gravity([0.0, -9.81 * scale]);
            match scaled.build() {
                Ok(scaled) => assert_eq!(
                    scaled.state_at(3.0).unwrap().position_as::<_, [f64; 2]>().map(|x| x / scale),
                    plain.position()
                ),
                Err(error) => {
                    assert!(scale < 1e-300 && error.message().contains("`coefficient`"), "{error}")
                }
            }
        }
    }
}

#[test]
fn the_faintest_drag_and_the_first_instants_are_a_parabola() {
    for drag in [
        Drag::linear().rate(5e-324),
        Drag::fading().rate(1e-300),
        Drag::launch().rate(1e-200),
        Drag::quadratic(1e-300),
    ] {
        assert_eq!(
            throw(drag).build().unwrap().state_at(2.0).unwrap().position(),
            [24.0, 26.0 - 2.0 * 9.81]
        );
    }
    for drag in [Drag::linear().rate(3.0), Drag::fading().rate(3.0), Drag::quadratic(3.0)] {
        let drop = Scenario::builder().gravity([-8.0]).drag(drag).duration(1.0).build().unwrap();
        let state = drop.trajectory().unwrap().state_at(2_f64.powi(-530)).unwrap();
        assert_eq!(state.position(), [-f64::from_bits(1 << 16)]);
    }
}

#[test]
fn hovering_in_a_wind_that_cancels_gravity_drifts_as_the_rounding_of_its_constants_says() {
    let hover = Scenario::builder()
        .gravity([-10.0])
        .wind([10.0])
        .drag(Drag::quadratic(0.1))
        .duration(1.0)
        .build()
        .unwrap();
    // The float 0.1 is 2^-54 / 10 too large. That lifts the body, against a drag of slope 2 c w.
    let expected = 10.0 * 2_f64.powi(-54) * -(-2_f64).exp_m1() / 2.0;
    assert!((hover.state_at(1.0).unwrap().velocity()[0] / expected - 1.0).abs() < 1e-14);
}

#[test]
fn fading_can_start_with_no_velocity_and_no_acceleration() {
    let balanced = Scenario::builder()
        .wind([10.0])
        .drag(Drag::fading().rate(8.0))
        .gravity([-80.0])
        .duration(1.0);
    let expected = integrate([0.0; 6], |t, v, _| -80.0 - 8.0 * (-8.0 * t).exp() * (v[0] - 10.0));
    assert!(
        (balanced.build().unwrap().state_at(1.0).unwrap().position()[0] - expected[0]).abs() < 1e-9
    );
}

#[test]
fn samples_can_be_skipped_and_shared() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(Scenario, Trajectory, truearc::Samples, truearc::Error, truearc::Comparison)>();
    let trajectory =
        throw(Drag::fading().retain(0.5)).duration(1e9).build().unwrap().trajectory().unwrap();
    let mut samples = trajectory.samples();
    assert_eq!(samples.nth(1), trajectory.state_at(1.0 / 60.0).ok());
    assert_eq!(samples.nth(600_000_000 - 2), trajectory.state_at(1e7).ok());
    assert!(trajectory.state_at(-1.0).is_err() && trajectory.state_at(f64::NAN).is_err());
}
