//! What is kept: documents and their revisions, the media library, assets, the files that they pin, and the
//! queue of renders.
//!
//! Several processes may use one folder. A write is on disk before its call returns, or the call fails. The
//! store does not look inside what it keeps.

mod assets;
mod blobs;
mod brands;
mod library;
mod queue;
mod revisions;

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

pub use assets::{Asset, Status};
pub use blobs::{Blobs, sync_folder};
pub use library::Item;
pub use queue::WorkerLock;
pub use revisions::{Entry, Revision};
use sqlx::{
    SqlitePool,
    migrate::MigrateError,
    sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous},
};

const DATABASE: &str = "studio.db";

/// Why something cannot be read or kept.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The database refused.
    #[error(transparent)]
    Database(#[from] sqlx::Error),
    /// The file system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The queue refused.
    #[error("the queue failed: {0}")]
    Queue(String),
    /// The database has tables that this build does not know.
    #[error("it was written by a newer Reelwright; update this one")]
    Newer,
}

/// A result with this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// A data directory. Its calls block, and may come from any thread but that of an async task.
#[derive(Debug)]
pub struct Store {
    folder: PathBuf,
    pool: SqlitePool,
    /// In a file of its own, because apalis chooses its own durability and migrations.
    queue: SqlitePool,
    runtime: tokio::runtime::Runtime,
}

impl Store {
    /// Whether a folder has been used.
    pub fn exists(folder: &Path) -> bool {
        folder.join(DATABASE).exists()
    }

    /// Opens a folder, making it or bringing it up to date as needed.
    pub fn open(folder: &Path) -> Result<Self> {
        std::fs::create_dir_all(folder)?;
        // SQLite has no lock for migrations, nor does it wait its turn to switch to a write-ahead log.
        let setup = File::create(folder.join("setup.lock"))?;
        setup.lock()?;
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let connect = |name: &str, synchronous| {
            let options = SqliteConnectOptions::new().filename(folder.join(name)).create_if_missing(true);
            let options =
                options.journal_mode(SqliteJournalMode::Wal).synchronous(synchronous).pragma("fullfsync", "ON");
            SqlitePoolOptions::new().max_connections(4).connect_with(options.busy_timeout(Duration::from_secs(20)))
        };
        let (pool, queue) = runtime.block_on(async {
            let pool = connect(DATABASE, SqliteSynchronous::Full).await?;
            sqlx::migrate!().run(&pool).await.map_err(|error| match error {
                MigrateError::VersionMissing(_) => Error::Newer,
                other => sqlx::Error::from(other).into(),
            })?;
            let queue = connect("queue.db", SqliteSynchronous::Normal).await?;
            apalis_sqlite::SqliteStorage::migrations().run(&queue).await.map_err(sqlx::Error::from)?;
            Ok::<_, Error>((pool, queue))
        })?;
        Ok(Self { folder: folder.into(), pool, queue, runtime })
    }

    /// The files that revisions, assets and the library pin.
    pub fn blobs(&self) -> Blobs {
        Blobs(self.folder.join("blobs"))
    }

    fn run<T>(&self, query: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
        Ok(self.runtime.block_on(query)?)
    }
}

/// Seconds since 1970.
pub fn now() -> i64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() as i64
}

/// A new id. Ids sort by when they were made.
pub fn new_id(prefix: &str) -> String {
    let micros = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_micros();
    format!("{prefix}_{micros:013x}{:04x}", fastrand::u16(..))
}
