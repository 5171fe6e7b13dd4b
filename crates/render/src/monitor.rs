//! Watching a render from another thread.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use crate::{Error, Result};

/// How another thread watches a render, and stops it.
#[derive(Debug, Default)]
pub struct Monitor {
    done: AtomicU32,
    steps: AtomicU32,
    cancelled: AtomicBool,
}

impl Monitor {
    /// How many frames have gone to the encoder, or need not.
    pub fn frames_done(&self) -> u32 {
        self.done.load(Relaxed)
    }

    /// A count that changes for as long as any part of the render is getting somewhere.
    pub fn pulse(&self) -> u32 {
        self.steps.load(Relaxed)
    }

    /// Makes the render stop soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(crate) fn advance(&self, frames: u32) -> Result<()> {
        self.done.fetch_add(frames, Relaxed);
        self.steps.fetch_add(1, Relaxed);
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}
