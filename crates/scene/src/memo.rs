//! Remembers the last few results of some work, by a hash of all that went into it.

use std::sync::Arc;

use frame::Hash;
use parking_lot::Mutex;

/// Enough for the widths that a stack tries on a child, on each of a few threads.
const KEPT: usize = 12;

#[derive(Debug)]
pub(crate) struct Memo<T>(Mutex<Vec<(Hash, Arc<T>)>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Memo<T> {
    pub(crate) fn get(&self, key: Hash, work: impl FnOnce() -> T) -> Arc<T> {
        if let Some((_, known)) = self.0.lock().iter().find(|(known, _)| *known == key) {
            return known.clone();
        }
        let value = Arc::new(work());
        let mut kept = self.0.lock();
        kept.truncate(KEPT - 1);
        kept.insert(0, (key, value.clone()));
        value
    }
}
