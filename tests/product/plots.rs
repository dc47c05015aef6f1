//! What the charts show, and which way up.

use truearc::api::{self, Chart, DiffRequest, IdentifyRequest, Role, Series, Source, Spelling};

fn exact_path(name: &str) -> Chart {
    let scenario = Source::file(format!("data/scenarios/{name}.toml"));
    let request = api::TraceRequest { scenario, charts: true, ..Default::default() };
    api::trace(&request, &Spelling::Rust).unwrap().charts.remove(0)
}

fn with_role(chart: &Chart, role: Role) -> Vec<&Series> {
    chart.series.iter().filter(|it| it.role == role).collect()
}

#[test]
fn a_jump_goes_up_whichever_axis_and_sign_its_log_has() {
    for (axis, name, up) in [(1, "y", 1.0), (1, "y", -1.0), (2, "z", 1.0), (2, "z", -1.0)] {
        let log = |hz: u32| {
            let row = |frame: u32| {
                let t = f64::from(frame) / f64::from(hz);
                let mut position = [8.0 * t, 3.0 * t, 3.0 * t];
                position[axis] = up * (5.0 * t - 5.0 * t * t);
                format!("{t:.6},{:.6},{:.6},{:.6}\n", position[0], position[1], position[2])
            };
            Source::text("log", format!("t,x,y,z\n{}", (0..=hz).map(row).collect::<String>()))
        };
        let two = DiffRequest { logs: vec![log(30), log(60)], charts: true, ..Default::default() };
        let one = IdentifyRequest { log: log(60), charts: true, ..Default::default() };
        for charts in [
            api::diff(&two, &Spelling::Rust).unwrap().charts,
            api::identify(&one, &Spelling::Rust).unwrap().charts,
        ] {
            assert_eq!((&*charts[0].labels[1], charts[0].counts_down), (name, up < 0.0));
            assert!(charts[0].series[0].points.contains(&(0.5, 1.25)));
            assert!(charts[1..].iter().all(|it| it.against_time && !it.counts_down));
        }
    }
}

#[test]
fn a_slope_shows_under_a_body_that_never_leaves_it() {
    for name in ["engine-slope-sticks", "engine-slope-slips"] {
        let chart = exact_path(name);
        // The ball touches the plane 3x + 4y = 0 at the origin.
        assert!(!chart.against_time && chart.ranges.iter().all(|it| it.contains(&0.0)), "{name}");
        let ends = &with_role(&chart, Role::Surface)[0].points;
        assert!(ends.iter().all(|(x, y)| (3.0 * x + 4.0 * y).abs() < 1e-12), "{name}");
    }
}

#[test]
fn a_table_is_seen_from_above_and_a_rod_follows_its_bodies() {
    assert_eq!(exact_path("pool-break").labels, ["x", "y"]);
    let pendulum = exact_path("double-pendulum");
    let rod = with_role(&pendulum, Role::Link)[0];
    assert_eq!(rod.points, [(1.0, 0.0), (0.0, 0.0)]);
    assert_eq!(rod.follows, [Some(0), None]);
}
