//! Documents, each a list of revisions that only grows.

use crate::{Result, Store};

/// A document as it was at one time.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Revision {
    /// The document.
    pub document_id: String,
    /// Its place in the list, from 1.
    pub number: i64,
    /// The document's JSON.
    pub source: String,
    /// The folder that its relative paths start from.
    pub base: String,
    /// JSON: the hash of each file that it named.
    pub pins: String,
    /// What its author said of it.
    pub note: Option<String>,
    /// When it was made.
    pub created_at: i64,
}

/// A revision without its content.
#[derive(Debug, Clone, sqlx::FromRow)]
pub struct Entry {
    /// The document.
    pub document_id: String,
    /// Its place in the list.
    pub number: i64,
    /// What its author said of it.
    pub note: Option<String>,
    /// When it was made.
    pub created_at: i64,
}

impl Store {
    /// Adds a revision, unless another writer has taken its number. Says whether it did.
    pub fn add_revision(&self, revision: &Revision) -> Result<bool> {
        let query = sqlx::query(
            "INSERT INTO revisions (document_id, number, source, base, pins, note, created_at) \
             VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING",
        );
        let query = query.bind(&revision.document_id).bind(revision.number).bind(&revision.source).bind(&revision.base);
        let query = query.bind(&revision.pins).bind(&revision.note).bind(revision.created_at);
        Ok(self.run(query.execute(&self.pool))?.rows_affected() == 1)
    }

    /// One revision, or the latest.
    pub fn revision(&self, document_id: &str, number: Option<i64>) -> Result<Option<Revision>> {
        let query = sqlx::query_as(
            "SELECT * FROM revisions WHERE document_id = $1 AND number <= $2 ORDER BY number DESC LIMIT 1",
        );
        let found: Option<Revision> =
            self.run(query.bind(document_id).bind(number.unwrap_or(i64::MAX)).fetch_optional(&self.pool))?;
        Ok(found.filter(|found| number.is_none_or(|number| number == found.number)))
    }

    /// Some of a document's revisions, the latest first.
    pub fn history(&self, document_id: &str, limit: i64, offset: i64) -> Result<Vec<Entry>> {
        let query = sqlx::query_as(
            "SELECT document_id, number, note, created_at FROM revisions WHERE document_id = $1 \
             ORDER BY number DESC LIMIT $2 OFFSET $3",
        );
        self.run(query.bind(document_id).bind(limit).bind(offset).fetch_all(&self.pool))
    }

    /// The latest revision of some documents, the last changed first.
    pub fn documents(&self, limit: i64, offset: i64) -> Result<Vec<Entry>> {
        let query = sqlx::query_as(
            "SELECT document_id, number, note, created_at FROM revisions \
             JOIN (SELECT document_id, MAX(number) AS number FROM revisions GROUP BY document_id) AS latest \
             USING (document_id, number) ORDER BY created_at DESC, document_id DESC LIMIT $1 OFFSET $2",
        );
        self.run(query.bind(limit).bind(offset).fetch_all(&self.pool))
    }
}
