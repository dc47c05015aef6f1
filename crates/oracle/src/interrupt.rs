//! Stopping long work from outside.
//!
//! Loops that may run for long call [`poll`] where what they hold is whole. An interruption unwinds
//! from there, so no result type has to carry it, and no cache takes it for a refusal.

use std::cell::{Cell, RefCell};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// So many quick turns of a loop take under a millisecond.
const SELDOM: u32 = 256;

thread_local! {
    static SHOULD_STOP: RefCell<Option<Box<dyn FnMut() -> bool>>> = const { RefCell::new(None) };
    static COUNT: Cell<u32> = const { Cell::new(0) };
}

struct Interrupted;

/// Does some work on this thread, and gives `None` if `should_stop` says so before it ends. It is
/// asked often. Trajectories that the work used stay valid.
///
/// With `panic = "abort"`, stopping aborts.
///
/// ```
/// use truearc::{Drag, Scenario, interruptible};
///
/// let throw = Scenario::builder().velocity([12.0, 8.0]).gravity([0.0, -9.81]);
/// let throw = throw.drag(Drag::quadratic(0.05)).duration(1000.0).build()?;
/// assert!(interruptible(|| true, || throw.trajectory().map(|it| it.samples().count())).is_none());
/// # Ok::<(), truearc::Error>(())
/// ```
pub fn interruptible<T>(
    should_stop: impl FnMut() -> bool + 'static,
    work: impl FnOnce() -> T,
) -> Option<T> {
    let outer = SHOULD_STOP.replace(Some(Box::new(should_stop)));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    SHOULD_STOP.set(outer);
    match outcome {
        Ok(value) => Some(value),
        Err(payload) if payload.is::<Interrupted>() => None,
        Err(payload) => resume_unwind(payload),
    }
}

/// [`poll`], for a loop whose turns take nanoseconds.
#[inline]
pub fn poll_seldom() {
    COUNT.set(COUNT.get().wrapping_add(1));
    if COUNT.get().is_multiple_of(SELDOM) {
        poll();
    }
}

/// Unwinds to [`interruptible`], if its caller wants to stop.
pub fn poll() {
    // It is taken out, since it may run code that starts more such work.
    let Some(mut should_stop) = SHOULD_STOP.take() else { return };
    if should_stop() {
        resume_unwind(Box::new(Interrupted));
    }
    SHOULD_STOP.set(Some(should_stop));
}
