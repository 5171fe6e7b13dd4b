//! Renders, from when they are asked for. An asset's row is the truth about it, and the queue only says whose turn it is.

use crate::{Result, Store};

/// How far a render has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, sqlx::Type, serde::Serialize)]
#[sqlx(type_name = "text", rename_all = "lowercase")]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// It waits its turn.
    Queued,
    /// A worker has it.
    Rendering,
    /// Its file is whole.
    Done,
    /// It could not be made.
    Failed,
    /// Its file was deleted, or it was stopped before it had one.
    Deleted,
}

impl Status {
    /// Whether there is work left to do.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Queued | Self::Rendering)
    }
}

/// One render.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Asset {
    /// Its id.
    pub id: String,
    /// The stored document that it is of, if any.
    pub document_id: Option<String>,
    /// That document's revision.
    pub revision: Option<i64>,
    /// JSON: its format, size and length.
    pub about: String,
    /// Where its file goes.
    pub path: String,
    /// How far it has come.
    pub status: Status,
    /// The share of it that is done.
    pub progress: f64,
    /// How often a worker has begun it.
    pub attempts: i64,
    /// The hash of its file.
    pub content: Option<String>,
    /// JSON: why it failed.
    pub error: Option<String>,
    /// When it was asked for.
    pub created_at: i64,
}

/// A query for assets. A job can be large, and is read by itself.
macro_rules! select {
    ($rest:literal) => {
        sqlx::query_as(concat!(
            "SELECT id, document_id, revision, about, path, status, progress, attempts, content, error, created_at FROM assets ",
            $rest
        ))
    };
}

/// A change that is made only while there is work left to do. The asset's id is `$1`.
macro_rules! update_open {
    ($set:literal) => {
        sqlx::query(concat!("UPDATE assets SET ", $set, " WHERE id = $1 AND status IN ('queued', 'rendering')"))
    };
}

impl Store {
    /// Records assets, each with the JSON of its job, all or none. Then it queues them.
    pub fn submit(&self, assets: &[(Asset, String)]) -> Result<()> {
        self.run(async {
            let mut transaction = self.pool.begin().await?;
            for (asset, job) in assets {
                let query = sqlx::query(
                    "INSERT INTO assets (id, document_id, revision, job, about, path, status, created_at) \
                     VALUES ($1, $2, $3, $4, $5, $6, $7, $8)",
                );
                let query =
                    query.bind(&asset.id).bind(&asset.document_id).bind(asset.revision).bind(job).bind(&asset.about);
                query.bind(&asset.path).bind(asset.status).bind(asset.created_at).execute(&mut *transaction).await?;
            }
            transaction.commit().await
        })?;
        assets.iter().try_for_each(|(asset, _)| self.enqueue(&asset.id))
    }

    /// One asset.
    pub fn asset(&self, id: &str) -> Result<Option<Asset>> {
        self.run(select!("WHERE id = $1").bind(id).fetch_optional(&self.pool))
    }

    /// The latest assets, of one document or of all.
    pub fn assets(&self, document_id: Option<&str>, limit: i64) -> Result<Vec<Asset>> {
        self.run(
            select!("WHERE $1 IS NULL OR document_id = $1 ORDER BY id DESC LIMIT $2")
                .bind(document_id)
                .bind(limit)
                .fetch_all(&self.pool),
        )
    }

    /// The assets that have work left to do, the oldest first.
    pub fn open_assets(&self) -> Result<Vec<Asset>> {
        self.run(select!("WHERE status IN ('queued', 'rendering') ORDER BY id").fetch_all(&self.pool))
    }

    /// Begins an attempt, and returns the job. Nothing if there is no work left to do.
    pub fn begin(&self, id: &str) -> Result<Option<String>> {
        let query = update_open!("status = 'rendering', progress = 0, attempts = attempts + 1");
        if self.run(query.bind(id).execute(&self.pool))?.rows_affected() == 0 {
            return Ok(None);
        }
        self.run(sqlx::query_scalar("SELECT job FROM assets WHERE id = $1").bind(id).fetch_optional(&self.pool))
    }

    /// Records progress, and says whether the asset is still wanted.
    pub fn advance(&self, id: &str, progress: f64) -> Result<bool> {
        Ok(self.run(update_open!("progress = $2").bind(id).bind(progress).execute(&self.pool))?.rows_affected() == 1)
    }

    /// Records a finished file, and says whether it was still wanted.
    pub fn finish(&self, id: &str, path: &str, content: &str, about: &str) -> Result<bool> {
        let query = update_open!("status = 'done', progress = 1, path = $2, content = $3, about = $4");
        Ok(self.run(query.bind(id).bind(path).bind(content).bind(about).execute(&self.pool))?.rows_affected() == 1)
    }

    /// Records a failure.
    pub fn fail(&self, id: &str, error: &str) -> Result<()> {
        self.run(update_open!("status = 'failed', error = $2").bind(id).bind(error).execute(&self.pool)).map(drop)
    }

    /// Marks an asset deleted, which also stops its render.
    pub fn delete_asset(&self, id: &str) -> Result<()> {
        self.run(sqlx::query("UPDATE assets SET status = 'deleted' WHERE id = $1").bind(id).execute(&self.pool))
            .map(drop)
    }
}
