//! Whose turn it is. This is the only module that knows apalis.

use std::{
    fs::{File, TryLockError},
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use apalis::prelude::*;
use apalis_sqlite::{Config, SqliteStorage};
use tokio::sync::watch;

use crate::{Error, Result, Store, new_id};

const POLL: Duration = Duration::from_millis(25);

/// The right to be a folder's one worker. It ends when this is dropped, or the process dies.
#[derive(Debug)]
pub struct WorkerLock {
    _file: File,
}

/// Wakes the worker to look for jobs. apalis's own interval does not ask for the next tick after one fires, so a
/// worker whose fetch ends in that instant sleeps on.
struct Ticker(tokio::time::Interval);

impl PollStrategy for Ticker {
    fn poll_drive(&mut self, context: &mut Context<'_>, _: &PollSnapshot) -> Poll<Option<()>> {
        while self.0.poll_tick(context).is_ready() {}
        Poll::Pending
    }
}

fn refused(error: impl std::fmt::Display) -> Error {
    Error::Queue(error.to_string())
}

impl Store {
    fn storage(&self) -> SqliteStorage<String> {
        // Renders are long, so a worker takes one at a time.
        SqliteStorage::new(&self.queue).with_config(Config::default().queue("renders").batch_size(1))
    }

    pub(crate) fn enqueue(&self, id: &str) -> Result<()> {
        self.runtime.block_on(self.storage().push(id.to_owned())).map_err(refused)
    }

    /// The lock, unless a worker has it.
    pub fn worker_lock(&self) -> Result<Option<WorkerLock>> {
        let file = File::create(self.folder.join("worker.lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(Some(WorkerLock { _file: file })),
            Err(TryLockError::WouldBlock) => Ok(None),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Gives the id of each queued asset to `work`, one at a time, until none has come for `idle`.
    pub fn work(&self, _: &WorkerLock, idle: Duration, work: impl Fn(&str) + Send + Sync + 'static) -> Result<()> {
        // The lock shows that no other worker lives, so what is unfinished need not wait for a heartbeat to be missed.
        self.run(sqlx::query("DELETE FROM Jobs").execute(&self.queue))?;
        self.run(sqlx::query("DELETE FROM Workers").execute(&self.queue))?;
        self.open_assets()?.iter().try_for_each(|asset| self.enqueue(&asset.id))?;

        let (work, (busy, mut watcher)) = (Arc::new(work), watch::channel(false));
        let handle = move |id: String| {
            let (work, busy) = (work.clone(), busy.clone());
            async move {
                busy.send_replace(true);
                _ = tokio::task::spawn_blocking(move || work(&id)).await;
                busy.send_replace(false);
            }
        };
        let rested = async move {
            while tokio::time::timeout(idle, watcher.changed())
                .await
                .map_or(*watcher.borrow(), |changed| changed.is_ok())
            {}
            Ok::<(), std::io::Error>(())
        };
        self.runtime.block_on(async {
            let backend = self.storage().poll_with_strategy(Ticker(tokio::time::interval(POLL)));
            WorkerBuilder::new(new_id("worker"))
                .backend(backend)
                .concurrency(1)
                .build(handle)
                .run_until(rested)
                .await
                .map_err(refused)
        })
    }
}
