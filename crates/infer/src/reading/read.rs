//! What `Log::read` and `Log::read_for` do.

use truearc_log::{Log, LogOptions, Reads, Target};
use truearc_message::error::Result;
use truearc_oracle::Scenario;

use super::choose::choose;
use super::start;

/// Lets this crate implement the reader's trait for types that are not its own.
pub struct ByScore;

impl Reads<ByScore> for () {
    fn read(&self, text: &str, options: &LogOptions) -> Result<Log> {
        Ok(truearc_log::read(text, options, Target::default(), &|all| choose(all, None))?.0)
    }
}

impl Reads<ByScore> for Scenario {
    fn read(&self, text: &str, options: &LogOptions) -> Result<Log> {
        self.require_lone_body("reading a log for a scenario")?;
        let (axes, gravity) = (self.dimensions(), self.gravity());
        let pulled = (0..axes).filter(|&axis| gravity[axis] != 0.0);
        let strongest = pulled.max_by(|&a, &b| gravity[a].abs().total_cmp(&gravity[b].abs()));
        let vertical = Some(strongest.unwrap_or(1.min(axes - 1)));
        let target = Target { hz: Some(self.hz()), axes: Some(axes), vertical };
        let (mut log, start) =
            truearc_log::read(text, options, target, &|all| choose(all, Some(self)))?;
        if let Some(warning) = start::doubt(&log, start, self).filter(|_| !log.is_strict) {
            log.warn(warning);
        }
        Ok(log)
    }
}
