//! The sudden stops and turns of a log.

use super::channel::Segment;
use super::cut::Segments;

/// A soft floor turns a body within this share of the flight before it.
const SOFT_CONTACT: f64 = 0.1;
/// A segment that is only a contact has this many times the acceleration of that flight.
const SOFT_FORCE: f64 = 4.0;

/// A sudden stop or turn on one axis.
#[derive(Clone, Debug)]
pub struct Contact {
    pub axis: usize,
    /// The log's last row before it, and its first after.
    pub rows: [usize; 2],
    pub time: f64,
    pub position: [f64; 3],
    /// The velocity before and after.
    pub velocities: [[f64; 3]; 2],
    /// How far a speed may be off: rules differ by half a frame's change.
    pub uncertainty: f64,
}

impl Contact {
    pub fn speeds(&self) -> [f64; 2] {
        self.velocities.map(|velocity| velocity[self.axis].abs())
    }

    pub fn restitution(&self) -> f64 {
        self.speeds()[1] / self.speeds()[0]
    }
}

impl Segments<'_> {
    /// In order of time.
    pub fn contacts(&self) -> Vec<Contact> {
        let hz = self.frames.hz;
        let mut contacts = Vec::new();
        for (axis, channel) in self.channels() {
            let mut lasting = channel.segments.iter().filter(|it| !it.is_brief());
            let Some(mut before) = lasting.next() else { continue };
            for after in lasting {
                let pull = before.acceleration(*before.rows.end(), hz).abs();
                let force = (after.last_speed() - before.last_speed()) / (after.end - before.end);
                let is_soft = after.end - before.end < SOFT_CONTACT * (before.end - before.start)
                    && after.moves
                    && force.abs() > SOFT_FORCE * pull;
                if !is_soft {
                    contacts.extend(self.contact(axis, [before, after]));
                    before = after;
                }
            }
        }
        contacts.sort_by(|a, b| a.time.total_cmp(&b.time));
        contacts
    }

    fn contact(&self, axis: usize, [before, after]: [&Segment; 2]) -> Option<Contact> {
        let (hz, frames) = (self.frames.hz, [*before.rows.end(), *after.rows.start()]);
        let [last, first] = frames.map(|frame| self.frames.row(frame));
        let pulls = [before.acceleration(frames[0], hz), after.acceleration(frames[1], hz)];
        let speeds = [before.last_speed(), after.fit.speed.value];
        let uncertainty = pulls[0].abs().max(pulls[1].abs()) / hz
            + 3.0 * (before.fit.speed.deviation + after.fit.speed.deviation);
        let turns =
            speeds[0].abs() > 2.0 * uncertainty && speeds[0].signum() * speeds[1] <= uncertainty;
        (turns && before.moves).then_some(())?;
        // Where the two paths cross. A move's velocity is that of the middle of its frame.
        let gap = first.position[axis] - speeds[1] * (first.time - last.time) - last.position[axis];
        let time = (last.time + gap / (speeds[0] - speeds[1])).clamp(last.time, first.time);
        let mut velocities = [frames[0], frames[1] + 1].map(|frame| self.velocity(frame));
        velocities[0][axis] = speeds[0] + pulls[0] * (time - last.time + 0.5 / hz);
        velocities[1][axis] = speeds[1] - pulls[1] * (first.time - time + 0.5 / hz);
        // Another axis may take a frame or two over the same corner.
        for (other, channel) in self.channels().filter(|it| it.0 != axis) {
            let lasts = |frame: &usize| channel.segment_at(*frame).is_some_and(|it| !it.is_brief());
            let sides =
                [(0..=frames[0]).rfind(lasts), (frames[1] + 1..=channel.last_row()).find(lasts)];
            for (velocity, frame) in velocities.iter_mut().zip(sides) {
                velocity[other] = frame.map_or(velocity[other], |frame| channel.velocity(frame));
            }
        }
        let position =
            [0, 1, 2].map(|it| last.position[it] + velocities[0][it] * (time - last.time));
        let rows = [self.frames.rows[frames[0]], self.frames.rows[frames[1].max(frames[0] + 1)]];
        Some(Contact { axis, rows, time, position, velocities, uncertainty })
    }
}
