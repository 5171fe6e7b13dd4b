//! Making documents, reading them, and finding them again.

use std::path::Path;

use document::{Inputs, Json, Object, edit::Selection};
use kurbo::Rect;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Call, Caller, Effect, Reply, assets, merged,
    subject::{Subject, Variation, folder, summary},
    timestamp,
};
use crate::{Choice, Draft, Error, Kind, Result, Studio, outline, output::moment, settings::absolute};

/// A source longer than this many bytes would crowd a model's context, and comes only when it is asked for.
const LONG: usize = 40_000;
const PAGE: i64 = 50;

/// Stores a new document and returns its document_id, its length, an outline with the id of each element, and findings.
/// Give `source`, or `file`, or neither for an empty one. Read `docs` first for the format. Other formats are converted.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Create {
    /// The document: {"width", "height", "elements": [...]}.
    source: Option<Object>,
    /// A file to read it from: ours, RenderScript, CKP, Lottie, dotLottie, SVG or Rive.
    file: Option<String>,
    /// The animation of a dotLottie `file`, or the timeline of a Rive one.
    animation: Option<String>,
    /// The artboard of a Rive `file`.
    artboard: Option<String>,
    /// The theme of a dotLottie `file`.
    theme: Option<String>,
    /// The folder that its relative paths start from. Default: the file's, or the server's working directory.
    base: Option<String>,
    #[serde(flatten)]
    naming: Naming,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct Naming {
    /// The document_id to give it, such as "spring-sale". Default: a new one.
    name: Option<String>,
    /// If a document has this name, makes this its next revision.
    #[serde(default)]
    replace: bool,
    /// A note for the history.
    note: Option<String>,
}

impl Call for Create {
    const NAME: &str = "create_document";
    const TITLE: &str = "Create a document";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let base = folder(self.base.as_deref());
        let choice = Choice { animation: self.animation, artboard: self.artboard, theme: self.theme };
        let mut draft = match (self.source, self.file) {
            (None, Some(file)) => studio.open(&absolute(Path::new(&file), &base), &choice)?,
            _ if choice != Choice::default() => {
                return Err(Error::arguments("`animation`, `artboard` and `theme` choose from a `file`"));
            }
            (source, None) => studio.draft(source.map_or_else(|| json!({ "elements": [] }), Json::from), &base)?,
            _ => return Err(Error::arguments("give `source` or `file`, not both")),
        };
        draft.base = self.base.map(|_| base).or(draft.base);
        self.naming.store(studio, draft, |_| true)
    }
}

impl Naming {
    /// Stores a new document, and answers with those lines of its outline that are wanted.
    pub(super) fn store(self, studio: &Studio, mut draft: Draft, is_wanted: fn(&String) -> bool) -> Result<Reply> {
        let id = self.name.unwrap_or_else(|| store::new_id("doc"));
        if id.trim().is_empty() || id.chars().count() > 100 || id.contains(char::is_control) {
            return Err(Error::arguments("`name` is 1 to 100 characters on one line"));
        }
        draft.document.name_elements();
        let compiled = studio.compile(&draft, &Inputs::default());
        loop {
            let number = studio.store()?.revision(&id, None)?.map_or(1, |latest| latest.number + 1);
            if number > 1 && !self.replace {
                return Err(Error::new(
                    Kind::Exists,
                    format!("there is a document `{id}` already; choose another `name`, or set `replace`"),
                ));
            }
            if studio.save(&id, number, &draft, &compiled, self.note.as_deref())? {
                let mut lines = outline::outline(compiled.scene(), &Selection::default());
                lines.retain(is_wanted);
                if lines.len() > 60 {
                    lines.splice(60.., ["… `get_document` has the rest".into()]);
                }
                let rest = json!({ "outline": lines, "findings": compiled.glance() });
                return Ok(merged([json!({ "document_id": id, "revision": number }), summary(&compiled), rest]).into());
            }
        }
    }
}

/// Reads a document: its JSON, an outline with each element's id and times, or the boxes of what shows at a time.
/// Edits need no read first if you know an id, or can say "scene:2".
#[derive(Deserialize, JsonSchema)]
pub(super) struct Get {
    #[serde(flatten)]
    pub(super) subject: Subject,
    /// Default: boxes if there is a `time` or a `region`, otherwise the source, or the outline if that is very long.
    #[schemars(extend("enum" = ["source", "outline", "boxes"]))]
    view: Option<String>,
    /// Only this element.
    id: Option<String>,
    /// For boxes, the time in seconds.
    time: Option<f64>,
    /// For boxes, only those that touch [x, y, width, height].
    region: Option<Vec<f64>>,
    #[serde(flatten)]
    variation: Variation,
}

impl Call for Get {
    const NAME: &str = "get_document";
    const TITLE: &str = "Read a document";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let (draft, revision) = self.subject.open(studio)?;
        let within = self
            .id
            .map(|id| draft.document.select(&id))
            .transpose()
            .map_err(|why| Error::new(Kind::NotFound, why))?
            .unwrap_or_default();
        let part = draft
            .document
            .elements()
            .into_iter()
            .find(|(path, _)| *path == within.path)
            .map(|(_, element)| element.clone().into());
        let source: Json = part.unwrap_or_else(|| draft.document.json().clone());
        let compiled = studio.compile(&draft, &self.variation.inputs()?);
        let usual = match self.time.is_some() || self.region.is_some() {
            true => "boxes",
            false if source.to_string().len() > LONG => "outline",
            false => "source",
        };
        let view = match self.view.as_deref().unwrap_or(usual) {
            "source" => json!({ "source": source }),
            "outline" => json!({ "outline": outline::outline(compiled.scene(), &within) }),
            _ => {
                Error::refuse(&compiled.findings, document::Diagnostic::is_structural)?;
                let region = self.region.map(|region| match region[..] {
                    [x, y, width, height] => Ok(Rect::from_origin_size((x, y), (width, height))),
                    _ => Err(Error::arguments("`region` is [x, y, width, height]")),
                });
                let time = moment(compiled.scene(), self.time.unwrap_or_default())?;
                json!({ "time": time.rounded(), "boxes": outline::boxes(compiled.scene(), time, region.transpose()?) })
            }
        };
        let stored = revision.map(|revision| json!({ "document_id": revision.document_id, "revision": revision.number, "base": revision.base }));
        Ok(merged([stored.into(), summary(&compiled), view]).into())
    }
}

/// Lists the stored documents, the last changed first, the media library and the brand kits. With a document_id, lists that
/// document's revisions, the files that it uses, and its renders.
#[derive(Deserialize, JsonSchema)]
pub(super) struct List {
    /// One document.
    document_id: Option<String>,
    /// How many entries to skip. A list has at most 50.
    #[serde(default)]
    offset: i64,
}

impl Call for List {
    const NAME: &str = "list_documents";
    const TITLE: &str = "List documents";
    const FETCHES: bool = false;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let store = studio.store()?;
        let entry = |entry: &store::Entry| json!({ "revision": entry.number, "note": entry.note, "at": timestamp(entry.created_at) });
        let next = |longest: usize| (longest as i64 == PAGE).then_some(self.offset + PAGE);
        let Some(id) = &self.document_id else {
            let (documents, items) = (store.documents(PAGE, self.offset)?, store.items(PAGE, self.offset)?);
            let next_offset = next(documents.len().max(items.len()));
            let documents: Vec<_> = documents
                .iter()
                .map(|latest| merged([json!({ "document_id": latest.document_id }), entry(latest)]))
                .collect();
            let media = items.iter().map(|item| super::library::listed(&item.name, item));
            return Ok(json!({ "documents": documents, "brand_kits": Some(store.brand_names()?).filter(|names| !names.is_empty()), "media": media.collect::<Result<Vec<_>>>()?, "next_offset": next_offset }).into());
        };
        let (draft, latest) = studio.load(id, None)?;
        let revisions: Vec<_> = store.history(id, PAGE, self.offset)?.iter().map(entry).collect();
        let composition = document::read(&draft.document, &Inputs::default()).0;
        let files: std::collections::BTreeSet<_> =
            composition.sources().map(|(src, ..)| src).filter(|src| !src.starts_with("data:")).collect();
        let renders = assets::describe(&store.assets(Some(id), 20)?)?.json.shift_remove("assets");
        let lists =
            json!({ "next_offset": next(revisions.len()), "revisions": revisions, "files": files, "assets": renders });
        Ok(merged([json!({ "document_id": id, "revision": latest.number, "base": latest.base }), lists]).into())
    }
}
