//! Roundings that hang on a term which has all but died away. Each is decided, or refused.

use truearc::{Digits, ErrorKind, Scenario};
use truearc_testing::scenario;

/// `start + 4 time`, rounded as if a trace of this sign were added to it, and whether that mattered.
fn leaning(start: f64, time: f64, sign: f64) -> (f64, bool) {
    let (sum, travel) = (start + 4.0 * time, 4.0 * time);
    // The sum's error is exact, since the travel is the greater term.
    let error = start - (sum - travel);
    let beyond = if sign > 0.0 { sum.next_up() } else { sum.next_down() };
    if 2.0 * error == beyond - sum { (beyond, true) } else { (sum, false) }
}

/// Motions that tend to 2 + 4 t, each with the side that it comes from.
fn followers(more: &str) -> Vec<(Scenario, f64)> {
    let spring = "spring = { anchor = [2], stiffness = 1000, damping = 100, velocity = [4] }";
    let critical = "spring = { anchor = [2], stiffness = 100, damping = 20, velocity = [4] }";
    let drag = "wind = [4]; drag = { law = 'linear', rate = 16 }";
    let control = "control = [{ toward = { x = 4 }, rate = 16 }]";
    let laws = [
        (3.0, 0, spring, 1.0),
        (1.0, 0, spring, -1.0),
        (1.0, 4, critical, -1.0),
        (2.25, 0, drag, 1.0),
        (1.75, 8, control, -1.0),
    ];
    let follower = |(position, velocity, law, side)| {
        let start = format!("position = [{position}]; velocity = [{velocity}]; gravity = [0]");
        (scenario(&format!("{start}; duration = 600; {law}; {more}")), side)
    };
    laws.map(follower).into()
}

#[test]
fn a_decayed_term_breaks_a_tie_however_small_it_is() {
    let wall = "wall = [{ point = [-9], normal = [1], restitution = 0 }]; input = [{ at = 30, impulse = { x = 0 } }]";
    for (follower, side) in [followers(""), followers(wall)].concat() {
        let (trajectory, mut decided) = (follower.trajectory().unwrap(), 0);
        // Where the sum is past a power of two and the travel is not, half of all times are ties.
        for time in [31.5, 63.5, 511.5]
            .into_iter()
            .flat_map(|from| (1..50).map(move |it| from + f64::from(it) / 100.0))
        {
            let (expected, mattered) = leaning(2.0, time, side);
            assert_eq!(
                trajectory.state_at(time).unwrap().position(),
                [expected],
                "{time}: {follower:?}"
            );
            decided += usize::from(mattered);
        }
        assert!(decided > 10, "{decided}");
    }
}

#[test]
fn a_decayed_term_breaks_a_tie_in_an_event_and_in_digits() {
    let tossed = scenario(
        "position = [2.25, 0]; velocity = [0, 31.8]; gravity = [0, -1]; duration = 40
         wind = [4, 0]; drag = { law = 'linear', rate = [16, 0] }",
    );
    assert_eq!(tossed.events().unwrap()[0].state().position()[0], leaning(2.0, 31.8, 1.0).0);
    for (follower, side) in followers("") {
        // 2 + 4 t is 402.5 and 403.5, of which ties would go down and up.
        let mut digits = Digits::new(&follower, 3).unwrap();
        let found = [100.125, 100.375]
            .map(|time| digits.state_at(time).unwrap()[0].parse::<f64>().unwrap());
        assert_eq!(found, [402.5, 403.5].map(|tie| tie + side / 2.0));
    }
}

#[test]
fn a_decayed_term_is_all_that_is_left_of_a_zero() {
    let glide = scenario(
        "position = [-2]; velocity = [2]; gravity = [0]; duration = 700; drag = { law = 'linear', rate = 1 }",
    );
    let mut digits = Digits::new(&glide, 10).unwrap();
    for time in (100..=700).step_by(10).map(f64::from) {
        // x = -v, and the velocity cancels nothing.
        let (state, printed) = (glide.state_at(time).unwrap(), digits.state_at(time).unwrap());
        assert!((state.velocity()[0] / (2.0 * (-time).exp()) - 1.0).abs() < 1e-15);
        assert_eq!(state.position()[0], -state.velocity()[0]);
        assert_eq!(printed[0], format!("-{}", printed[1]));
    }
}

/// It tends to 2 + 4 t from above until `release`, and from then on moves at exactly 4.
fn released(release: f64) -> Scenario {
    scenario(&format!(
        "position = [2.25]; velocity = [0]; gravity = [0]; duration = 512
         control = [{{ until = {release}, toward = {{ x = 4 }}, rate = 16 }}]; input = [{{ at = {release}, velocity = {{ x = 4 }} }}]"
    ))
}

#[test]
fn a_term_that_was_left_behind_is_found_or_else_refused() {
    let times = || (1..50).map(|it| 511.5 + f64::from(it) / 100.0);
    let time = times().find(|&time| leaning(2.0, time, 1.0).1).unwrap();
    assert_eq!(released(60.0).state_at(time).unwrap().position(), [leaning(2.0, time, 1.0).0]);
    assert_eq!(
        Digits::new(&released(60.0), 3).unwrap().state_at(100.125).unwrap()[0].parse(),
        Ok(403.0)
    );

    // e^-6400 is past the limit of precision.
    let hopeless = released(400.0).to_builder().hz(10.0).build().unwrap();
    let trajectory = hopeless.trajectory().unwrap();
    assert_eq!(trajectory.state_at(time).unwrap_err().kind(), ErrorKind::Accuracy);
    assert_eq!(
        Digits::new(&hopeless, 4).unwrap().state_at(500.125).unwrap_err().kind(),
        ErrorKind::Accuracy
    );
    let pairs: Vec<_> = trajectory.samples().zip(trajectory.try_samples()).collect();
    assert!(pairs.len() == 5121 && pairs.iter().any(|(_, checked)| checked.is_err()));
    for (plain, checked) in pairs {
        assert!(checked.map_or(plain.position()[0].is_nan(), |checked| checked == plain));
    }
}

#[test]
fn a_landing_that_a_decayed_term_delays_has_not_happened_yet() {
    // The height is 40 - t + e^(-16 t) / 16.
    let fall = scenario(
        "position = [40.0625]; velocity = [-2]; gravity = [-16]; duration = 41; drag = { law = 'linear', rate = 16 }
         wall = [{ point = [0], normal = [1], restitution = 0 }]",
    );
    for state in [fall.state_at(40.0).unwrap(), fall.trajectory().unwrap().state_at(40.0).unwrap()]
    {
        assert_eq!(state.velocity(), [-1.0]);
        assert!((state.position()[0] * 16.0 / (-640.0_f64).exp() - 1.0).abs() < 1e-15);
    }
}

#[test]
fn a_pendulum_stands_still_at_the_end_of_a_swing() {
    let pendulum = scenario(
        "position = [3, -4]; velocity = [0, 0]; gravity = [0, -10]; duration = 10
         obstacle = [{ ball = { center = [0, 0], radius = 5, hollow = true }, restitution = 0 }]",
    );
    let ends: Vec<Vec<f64>> =
        pendulum.events().unwrap().iter().map(|it| it.state().values().skip(1).collect()).collect();
    assert_eq!(ends, [-3.0, 3.0, -3.0, 3.0].map(|x| [x, -4.0, 0.0, 0.0]));
}
