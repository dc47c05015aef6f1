//! What differs between a terminal, a script and a page.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::OnceLock;

use truearc_message::note::Note;
use truearc_message::setting::Spelling;

/// Whoever makes a request. A [`Spelling`] is one that wants nothing else.
pub trait Caller {
    /// How messages should write its options.
    fn spelling(&self) -> Spelling;

    /// Hears each note as it is made, so that an error loses none. The response has them too.
    fn note(&self, _: &Note) {}

    /// Hears how much of some long work is done, and its total.
    fn progress(&self, _done: u64, _total: u64) {}

    /// Does the work for each index below `count`, in any order. By default that is on the caller's
    /// thread: a page has no other, and a pool would not survive Python's `fork`.
    fn for_each(&self, count: usize, work: &(dyn Fn(usize) + Sync)) {
        for index in 0..count {
            work(index);
            self.progress(index as u64 + 1, count as u64);
        }
    }

    /// A file's bytes, and their number if it is known.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read>, Option<u64>)> {
        Ok((Box::new(File::open(path)?), path.metadata().ok().map(|file| file.len())))
    }
}

impl Caller for Spelling {
    fn spelling(&self) -> Spelling {
        *self
    }
}

/// The work's result for each item, in the items' order.
pub fn map<T: Sync, R: Send + Sync>(
    caller: &dyn Caller,
    items: &[T],
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    caller.for_each(items.len(), &|index| drop(results[index].set(work(&items[index]))));
    results.into_iter().filter_map(OnceLock::into_inner).collect()
}
