//! Brand kits, as JSON by name.

use crate::{Result, Store, now};

impl Store {
    /// Keeps a kit, in place of any with its name.
    pub fn save_brand(&self, name: &str, kit: &str) -> Result<()> {
        let query = sqlx::query(
            "INSERT INTO brand_kits (name, kit, updated_at) VALUES ($1, $2, $3) \
             ON CONFLICT (name) DO UPDATE SET kit = excluded.kit, updated_at = excluded.updated_at",
        );
        self.run(query.bind(name).bind(kit).bind(now()).execute(&self.pool)).map(drop)
    }

    /// One kit.
    pub fn brand(&self, name: &str) -> Result<Option<String>> {
        self.run(sqlx::query_scalar("SELECT kit FROM brand_kits WHERE name = $1").bind(name).fetch_optional(&self.pool))
    }

    /// The name of every kit.
    pub fn brand_names(&self) -> Result<Vec<String>> {
        self.run(sqlx::query_scalar("SELECT name FROM brand_kits ORDER BY name").fetch_all(&self.pool))
    }
}
