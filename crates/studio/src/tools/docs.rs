//! The manual, for agents.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Caller, Effect, Reply};
use crate::{Result, Studio, manual};

/// The manual. With no arguments: the guide to the document format, which you should read before you write one.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Docs {
    /// A whole page.
    #[schemars(extend("enum" = manual::topics()))]
    topic: Option<String>,
    /// An element type, a key, a preset, a function, a tool or a script's method, by name. Commas part several.
    lookup: Option<String>,
    /// Words to search for. It finds icons and art too.
    query: Option<String>,
}

impl Call for Docs {
    const NAME: &str = "docs";
    const TITLE: &str = "Read the manual";
    const FETCHES: bool = false;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, _: &Studio, _: &dyn Caller) -> Result<Reply> {
        let topic = self.topic.or((self.lookup.is_none() && self.query.is_none()).then(|| "guide".into()));
        let parts = [
            topic.as_deref().and_then(manual::page),
            self.lookup.as_deref().map(manual::lookup),
            self.query.as_deref().map(manual::search),
        ];
        Ok(Reply { prose: Some(parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")), ..Reply::default() })
    }
}
