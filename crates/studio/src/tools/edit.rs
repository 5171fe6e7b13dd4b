//! Changing a stored document. Each change is a new revision.

use document::{
    Document, Inputs, Json, Time,
    edit::{self, Operation, Selection},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde_json::json;

use super::{
    Call, Caller, Effect, Reply, merged,
    subject::{folder, summary},
};
use crate::{Compiled, Draft, Error, Kind, Result, Studio, changes::Changes};

const FIXING_ROUNDS: usize = 3;

/// Changes a document, all or nothing, and says what followed: the new length, what moved, and new findings.
/// Examples of operations: {"op":"update","id":"title","set":{"text":"Hi","enter.by":"word","shadow":null}};
/// {"op":"update","id":"scene:2","adjust":{"duration":2}}; {"op":"update","id":"root","set":{"variables.accent":"teal"}};
/// {"op":"add","after":"intro","element":{...}}; {"op":"move","id":"logo","parent":"root"}; {"op":"delete","id":"badge"};
/// {"op":"replace","find":"#ff5a36","with":"teal"} swaps a colour, a font or a phrase everywhere.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Edit {
    /// The document.
    document_id: String,
    /// The changes, made in order. A finding's `fix` is a list of these.
    #[serde(default)]
    #[schemars(schema_with = "operations")]
    operations: Vec<Operation>,
    /// Also makes the fixes that come with any findings.
    #[serde(default)]
    apply_fixes: bool,
    /// A new folder for its relative paths to start from.
    base: Option<String>,
    /// Refuses the edit if the document is no longer at this revision.
    expected_revision: Option<i64>,
    /// A note for the history.
    note: Option<String>,
}

fn operations(_: &mut SchemaGenerator) -> Schema {
    let key = |kind: &str, about: &str| json!({ "type": kind, "description": about });
    json_schema!({ "type": "array", "items": { "type": "object", "required": ["op"], "properties": {
        "op": { "type": "string", "enum": ["add", "update", "delete", "move", "replace"] },
        "id": key("string", "An element's id, \"root\", \"scene:2\" (a child of the outermost sequence, from 1), or \"photo:3\" (a copy of a for_each)."),
        "set": key("object", "update: keys or dot paths to merge in; null unsets."),
        "adjust": key("object", "update: keys to change by an amount."),
        "element": key("object", "add, replace: the new element. {\"type\":\"import\",\"file\":\"a.lottie\",\"width\":400} brings in a file of any format."),
        "parent": key("string", "add, move: the container. Default for add: root."),
        "index": key("integer", "add, move: the place in it, from 0. Default: last, on top."),
        "before": key("string", "add, move: a sibling, in place of parent and index."),
        "after": key("string", "Likewise."),
        "find": key("string", "replace: a colour, a font or a phrase."),
        "with": key("string", "replace: what takes its place."),
        "kind": { "type": "string", "enum": ["color", "font", "text"] },
    }}})
}

impl Call for Edit {
    const NAME: &str = "edit_document";
    const TITLE: &str = "Edit a document";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        if self.operations.is_empty() && !self.apply_fixes && self.base.is_none() {
            return Err(Error::arguments("`operations` is missing or empty"));
        }
        studio.revise(&self.document_id, self.expected_revision, |mut draft, _| {
            draft.base = self.base.as_deref().map(|base| folder(Some(base))).or(draft.base);
            let (operations, mut notes) = studio.take_imports(&mut draft, &self.operations)?;
            notes.extend(studio.apply(&mut draft, &operations)?);
            let mut count = 0;
            // One fix can show the need for another, as when text that was made smaller has then to be moved.
            for _ in (0..FIXING_ROUNDS).take_while(|_| self.apply_fixes) {
                let fixes: Vec<_> = studio
                    .check(&studio.compile(&draft, &Inputs::default()))
                    .into_iter()
                    .flat_map(|finding| finding.fix)
                    .collect();
                if fixes.is_empty() {
                    break;
                }
                notes.extend(studio.apply(&mut draft, &fixes)?);
                count += fixes.len();
            }
            notes.extend(self.apply_fixes.then(|| format!("fixes made: {count}")));
            Ok((draft, self.note.clone(), notes))
        })
    }
}

/// Brings back an earlier revision of a document as a new one, so nothing is lost. With no `revision`, undoes the last change.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Restore {
    /// The document.
    document_id: String,
    /// The revision to bring back. `list_documents` shows them.
    revision: Option<i64>,
    /// In place of a revision: takes out all its elements.
    #[serde(default)]
    reset: bool,
    /// Refuses if the document is no longer at this revision.
    expected_revision: Option<i64>,
    /// A note for the history.
    note: Option<String>,
}

impl Call for Restore {
    const NAME: &str = "restore_document";
    const TITLE: &str = "Restore a revision";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        studio.revise(&self.document_id, self.expected_revision, |mut draft, latest| {
            let what = match (self.reset, self.revision) {
                (true, Some(_)) => return Err(Error::arguments("give `revision` or `reset`, not both")),
                (true, None) => {
                    let unset = ["components", "markers", "duration", "when"].map(|key| (key.into(), Json::Null));
                    studio.apply(
                        &mut draft,
                        &[Operation::update("root", unset.into_iter().chain([("elements".into(), json!([]))]))],
                    )?;
                    "reset".into()
                }
                (false, number) => {
                    let number = number.unwrap_or((latest - 1).max(1));
                    draft = studio.load(&self.document_id, Some(number))?.0;
                    format!("restored revision {number}")
                }
            };
            Ok((draft, self.note.clone().or(Some(what.clone())), vec![what]))
        })
    }
}

/// A changed document, the note to store with it, and what to tell the caller.
type Revised = (Draft, Option<String>, Vec<String>);

impl Studio {
    /// Stores what `change` makes of the latest revision. If another writer gets in first, it starts again from theirs.
    pub(super) fn revise(
        &self,
        id: &str,
        expected: Option<i64>,
        change: impl Fn(Draft, i64) -> Result<Revised>,
    ) -> Result<Reply> {
        loop {
            let (old, latest) = self.load(id, None)?;
            if let Some(expected) = expected.filter(|expected| *expected != latest.number) {
                let hint = format!(
                    "`{id}` is at revision {}, not {expected}; read it again before you change it",
                    latest.number
                );
                return Err(Error::new(Kind::Conflict, hint));
            }
            let (new, note, notes) = change(old.clone(), latest.number)?;
            let (before, after) = (self.compile(&old, &Inputs::default()), self.compile(&new, &Inputs::default()));
            let changed = (&new.document, &new.base) != (&old.document, &old.base);
            if !changed || self.save(id, latest.number + 1, &new, &after, note.as_deref())? {
                let revision =
                    json!({ "document_id": id, "revision": latest.number + i64::from(changed), "changed": changed });
                let notes = json!({ "notes": Some(notes).filter(|notes| !notes.is_empty()) });
                return Ok(merged([revision, summary(&after), json!(Changes::new(&before, &after)), notes]).into());
            }
        }
    }

    fn apply(&self, draft: &mut Draft, operations: &[Operation]) -> Result<Vec<String>> {
        let measure = |document: &Document, target: &Selection, key: &str| {
            measure(
                || self.compile(&Draft { document: document.clone(), ..draft.clone() }, &Inputs::default()),
                target,
                key,
            )
        };
        let notes;
        (draft.document, notes) = edit::apply(&draft.document, operations, &measure)?;
        Ok(notes)
    }
}

/// What a key comes to in a scene, which is compiled only if that is needed.
pub(super) fn measure(compile: impl FnOnce() -> Compiled, target: &Selection, key: &str) -> Option<f64> {
    match key {
        "" => return None,
        "x" | "y" => return Some(0.0),
        _ => {}
    }
    let compiled = compile();
    let scene = compiled.scene();
    let index = scene.composition().nodes.iter().position(|node| target.matches(node))?;
    let (span, canvas) = (&scene.spans()[index], scene.composition().canvas_of(&scene.composition().nodes[index]));
    let placed = || {
        scene
            .boxes(span.showing.map_or(Time::ZERO, |[start, end]| (start + end) * 0.5))
            .into_iter()
            .find(|placed| placed.node == index)
    };
    Some(match key {
        "time" => span.start.seconds(),
        "duration" => span.length.seconds(),
        "end" => (span.start + span.length).seconds(),
        "width" => placed()?.layout.width(),
        "height" => placed()?.layout.height(),
        "font_size" => placed()?.font_size,
        "vw" => canvas.width / 100.0,
        "vh" => canvas.height / 100.0,
        "vmin" => canvas.min_side() / 100.0,
        "vmax" => canvas.max_side() / 100.0,
        _ => return None,
    })
}
