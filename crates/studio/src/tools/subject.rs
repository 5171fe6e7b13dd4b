//! The arguments that say which document a tool is about, and for which size and data.

use std::path::{Path, PathBuf};

use document::{Inputs, Json, Object, platform::Platform};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use store::Revision;

use crate::{Compiled, Draft, Error, Kind, Result, Studio, parse_size, settings::absolute};

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Subject {
    /// A stored document.
    document_id: Option<String>,
    /// An earlier revision of it.
    revision: Option<i64>,
    /// In place of document_id: a whole document, which is not stored.
    source: Option<Object>,
    /// The folder that relative paths in `source` start from.
    base: Option<String>,
    /// In place of all those: a document that a script is at work on.
    #[serde(skip)]
    pub(super) draft: Option<Draft>,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
pub(super) struct Variation {
    /// Values for the document's variables.
    pub(super) variables: Option<Object>,
    /// Lays it out anew at a size ("1920x1080") or a shape ("16:9").
    pub(super) size: Option<String>,
    /// Lays it out anew for a platform's size and safe area.
    #[schemars(extend("enum" = Platform::WORDS))]
    pub(super) platform: Option<String>,
}

impl Variation {
    pub(super) fn inputs(&self) -> Result<Inputs> {
        Ok(Inputs {
            values: self.variables.clone().unwrap_or_default(),
            size: self
                .size
                .as_deref()
                .map(parse_size)
                .transpose()
                .map_err(|why| Error::arguments(format!("`size`: {why}")))?,
            platform: self.platform.as_deref().map(str::parse).transpose().map_err(Error::arguments)?,
            brand: None,
        })
    }

    /// This one, with what it leaves unsaid taken from another.
    pub(super) fn over(self, shared: &Self) -> Self {
        let variables = shared.variables.clone().into_iter().chain(self.variables).flatten().collect();
        let size = self.size.or(shared.size.clone().filter(|_| self.platform.is_none()));
        Self { variables: Some(variables), size, platform: self.platform.or(shared.platform.clone()) }
    }
}

/// A folder that a caller names, or else the working directory.
pub(super) fn folder(base: Option<&str>) -> PathBuf {
    absolute(Path::new(base.unwrap_or(".")), Path::new("."))
}

impl Subject {
    /// The document, and its revision if it is a stored one.
    pub(super) fn open(self, studio: &Studio) -> Result<(Draft, Option<Revision>)> {
        if let Some(draft) = self.draft {
            return Ok((draft, None));
        }
        match (self.document_id, self.source) {
            (Some(_), None) if self.base.is_some() => {
                Err(Error::arguments("a stored document has its own `base`; change it with `edit_document`"))
            }
            (Some(id), None) => studio.load(&id, self.revision).map(|(draft, revision)| (draft, Some(revision))),
            (None, Some(source)) => Ok((studio.draft(source.into(), &folder(self.base.as_deref()))?, None)),
            _ => Err(Error::arguments("give one of `document_id` and `source`")),
        }
    }
}

impl Studio {
    /// A stored document.
    pub(super) fn load(&self, id: &str, number: Option<i64>) -> Result<(Draft, Revision)> {
        let store = self.store()?;
        let Some(revision) = store.revision(id, number)? else {
            let hint = match (store.revision(id, None)?, number) {
                (Some(latest), Some(number)) => {
                    format!("`{id}` has no revision {number}; its revisions are 1 to {}", latest.number)
                }
                _ => {
                    let near =
                        expr::did_you_mean(id, store.documents(200, 0)?.iter().map(|entry| entry.document_id.as_str()));
                    format!("there is no document `{id}`; `list_documents` shows those that there are{near}")
                }
            };
            return Err(Error::new(Kind::NotFound, hint));
        };
        let (document, pinned) = (serde_json::from_str(&revision.source)?, serde_json::from_str(&revision.pins)?);
        Ok((Draft { document, base: Some(revision.base.clone().into()), pinned, warnings: Vec::new() }, revision))
    }

    /// Stores a document as a revision, unless another writer has taken that number. Says whether it did.
    pub(super) fn save(
        &self,
        id: &str,
        number: i64,
        draft: &Draft,
        compiled: &Compiled,
        note: Option<&str>,
    ) -> Result<bool> {
        Error::refuse(&compiled.findings, document::Diagnostic::is_structural)?;
        let source = serde_json::to_string(&draft.document)?;
        // What could not be read back must not be stored.
        formats::parse(format!("[[[{source}]]]").as_bytes())?;
        // Earlier pins stay, for files that other sizes or data would use.
        let pins: crate::resolve::Pinned = draft.pinned.clone().into_iter().chain(self.pin(compiled)?).collect();
        let revision = Revision {
            document_id: id.into(),
            number,
            source,
            base: draft.base.clone().unwrap_or_default().to_string_lossy().into(),
            pins: serde_json::to_string(&pins)?,
            note: note.map(|note| note.chars().take(2000).collect()),
            created_at: store::now(),
        };
        Ok(self.store()?.add_revision(&revision)?)
    }
}

/// The size and the length of a scene.
pub(super) fn summary(compiled: &Compiled) -> Json {
    let (scene, canvas) = (compiled.scene(), compiled.scene().composition());
    json!({ "width": canvas.width, "height": canvas.height, "duration": scene.duration().rounded() })
}
