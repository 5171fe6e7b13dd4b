//! The media library: names for blobs.

use crate::{Result, Store, now};

/// A file in the library.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Item {
    /// What documents call it.
    pub name: String,
    /// Its blob.
    pub content: String,
    /// JSON: what it holds.
    pub about: String,
}

impl Store {
    /// Adds an item, unless its name stands for other content. Says whether the name is now this content's.
    pub fn add_item(&self, item: &Item) -> Result<bool> {
        let query = sqlx::query(
            "INSERT INTO media (name, content, about, created_at) VALUES ($1, $2, $3, $4) \
             ON CONFLICT (name) DO UPDATE SET about = excluded.about WHERE media.content = excluded.content",
        );
        Ok(self
            .run(query.bind(&item.name).bind(&item.content).bind(&item.about).bind(now()).execute(&self.pool))?
            .rows_affected()
            == 1)
    }

    /// One item.
    pub fn item(&self, name: &str) -> Result<Option<Item>> {
        self.run(
            sqlx::query_as("SELECT name, content, about FROM media WHERE name = $1")
                .bind(name)
                .fetch_optional(&self.pool),
        )
    }

    /// Some items, the newest first.
    pub fn items(&self, limit: i64, offset: i64) -> Result<Vec<Item>> {
        let query =
            sqlx::query_as("SELECT name, content, about FROM media ORDER BY created_at DESC, name LIMIT $1 OFFSET $2");
        self.run(query.bind(limit).bind(offset).fetch_all(&self.pool))
    }

    /// Frees a name, and says whether it was in use. The blob stays, for the revisions and assets that pin it.
    pub fn remove_item(&self, name: &str) -> Result<bool> {
        Ok(self.run(sqlx::query("DELETE FROM media WHERE name = $1").bind(name).execute(&self.pool))?.rows_affected()
            == 1)
    }
}
