//! A run of strikes that go back and forth between two features.

use std::sync::Arc;

use super::world::Contact;

#[derive(Clone)]
pub(super) struct Rally<A> {
    /// The feature that was struck last, and the one before it.
    pub(super) sides: [Option<Arc<Contact<A>>>; 2],
    /// How many strikes in a row have been on those two in turn.
    pub(super) length: usize,
    /// Whether the last came slower than `rest_speed`.
    pub(super) is_faint: bool,
}

impl<A> Rally<A> {
    pub(super) fn new() -> Self {
        Self { sides: [None, None], length: 0, is_faint: false }
    }

    pub(super) fn count(&mut self, struck: &Arc<Contact<A>>, is_faint: bool) {
        let [last, before] = &mut self.sides;
        let goes_on = before.as_ref().is_some_and(|it| it.id == struck.id);
        *before = last.replace(struck.clone());
        (self.length, self.is_faint) = (if goes_on { self.length + 1 } else { 1 }, is_faint);
    }

    /// The two features, once the body has been back and forth between them.
    pub(super) fn pair(&self) -> Option<[&Arc<Contact<A>>; 2]> {
        let [last, before] = [self.sides[0].as_ref()?, self.sides[1].as_ref()?];
        (last.id.surface != before.id.surface).then_some([last, before])
    }
}
