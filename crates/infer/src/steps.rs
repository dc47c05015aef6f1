//! Which step of the game's loop each row is.

use truearc_log::Log;

/// How far a row may be from a whole step, in steps: an f32 clock drifts, but not this much.
const SLACK: f64 = 0.02;

#[derive(Clone, Debug)]
pub struct Pace {
    pub hz: f64,
    /// Each row's count of steps since the first row.
    pub since_first: Vec<u64>,
    /// Whether the rows fall on whole steps. If not, `hz` is their mean rate.
    pub even: bool,
}

impl Pace {
    /// The steps at `hz`, if each row is at least one step after the row before.
    pub fn at(log: &Log, hz: f64) -> Option<Self> {
        let gaps = log.rows.windows(2).map(|pair| (pair[1].time - pair[0].time) * hz);
        let (mut since_first, mut even) = (vec![0], true);
        for gap in gaps {
            (0.5..1e9).contains(&gap).then_some(())?;
            even &= (gap - gap.round()).abs() <= SLACK;
            since_first.push(since_first[since_first.len() - 1] + gap.round() as u64);
        }
        let steps = Self { hz, since_first, even };
        let span = log.end() - log.rows[0].time;
        Some(Self { even: even && (span * hz / steps.count() - 1.0).abs() < 1e-3, ..steps })
    }

    /// The steps that the rows themselves suggest: the shortest gap is one.
    pub fn of(log: &Log) -> Self {
        let span = log.end() - log.rows[0].time;
        let gaps = log.rows.windows(2).map(|pair| pair[1].time - pair[0].time);
        let shortest = gaps.clone().fold(f64::INFINITY, f64::min);
        let hz = gaps.map(|gap| (gap / shortest).round()).sum::<f64>() / span;
        let hz = if (hz / hz.round() - 1.0).abs() < 1e-4 { hz.round() } else { hz };
        Self::at(log, hz).filter(|steps| steps.even).unwrap_or_else(|| {
            let gaps = log.rows.len() as u64 - 1;
            Self { hz: gaps as f64 / span, since_first: (0..=gaps).collect(), even: false }
        })
    }

    /// The rates that the loop may have run at: the one given, or else the rows' own, and the
    /// scenario's too if the log may skip its steps.
    pub fn rates(log: &Log, stated: f64) -> Vec<f64> {
        let own = Self::of(log).hz;
        let skips = stated > 1.5 * own && Self::at(log, stated).is_some_and(|steps| steps.even);
        log.hz.map_or_else(|| [own, stated][..=usize::from(skips)].to_vec(), |hz| vec![hz])
    }

    fn count(&self) -> f64 {
        self.since_first[self.since_first.len() - 1] as f64
    }
}
