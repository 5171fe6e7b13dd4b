//! Renders that have been asked for: waiting for them, and deleting them.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use document::Json;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use store::{Asset, Status};

use super::{Call, Caller, Effect, Reply, merged, timestamp};
use crate::{Error, Kind, Result, Studio, files, format_of};

/// Hosts give up on a call after about a minute.
const USUAL_WAIT: f64 = 45.0;
const LONGEST_WAIT: f64 = 3600.0;
const POLL: Duration = Duration::from_millis(20);
/// How often a waiter makes sure that there is a worker.
const CHECK: Duration = Duration::from_millis(500);

/// Returns renders by their ids, and waits for those that are not finished. With no ids, lists the latest 20.
#[derive(Deserialize, JsonSchema)]
pub(super) struct GetAssets {
    /// The ids that `render` returned.
    #[serde(default)]
    ids: Vec<String>,
    /// Default 45.
    wait_seconds: Option<f64>,
}

impl Call for GetAssets {
    const NAME: &str = "get_assets";
    const TITLE: &str = "Get renders";
    const FETCHES: bool = false;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, studio: &Studio, caller: &dyn Caller) -> Result<Reply> {
        studio.ensure_worker()?;
        describe(&if self.ids.is_empty() {
            studio.store()?.assets(None, 20)?
        } else {
            studio.wait(&self.ids, self.wait_seconds, caller)?
        })
    }
}

/// Deletes a render's file, or stops the render if it is not finished. Or takes a file out of the media library;
/// documents that use it keep a copy. It deletes no other file.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Delete {
    /// An asset's id, or "media:NAME".
    id: String,
}

impl Call for Delete {
    const NAME: &str = "delete_file";
    const TITLE: &str = "Delete a file";
    const FETCHES: bool = false;
    const EFFECT: Effect = Effect::Destroys;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let store = studio.store()?;
        if let Some(name) = self.id.strip_prefix("media:") {
            let missing = || {
                Error::new(Kind::NotFound, format!("the library has no `{name}`; `list_documents` shows what it has"))
            };
            return store
                .remove_item(name)?
                .then(|| json!({ "id": self.id, "deleted": true }).into())
                .ok_or_else(missing);
        }
        let status = studio.asset(&self.id)?.status;
        store.delete_asset(&self.id)?;
        // Read again, since a worker may have finished it in between.
        let asset = studio.asset(&self.id)?;
        let paths = paths(&asset);
        let is_ours = status != Status::Deleted
            && files::content(&paths).is_ok_and(|content| Some(content.to_string()) == asset.content);
        for path in paths.iter().filter(|_| is_ours) {
            std::fs::remove_file(path).map_err(|error| Error::from(error).about(path))?;
        }
        let note = (status == Status::Done && !is_ours && paths[0].exists())
            .then_some("the file at its path is another now, and was left alone");
        Ok(json!({ "id": self.id, "deleted": true, "cancelled": status.is_open().then_some(true), "note": note })
            .into())
    }
}

impl Studio {
    fn asset(&self, id: &str) -> Result<Asset> {
        self.store()?.asset(id)?.ok_or_else(|| {
            Error::new(Kind::NotFound, format!("there is no asset `{id}`; `get_assets` with no ids lists them"))
        })
    }

    /// The assets, once they are finished, the time is up, or the caller has gone.
    pub(super) fn wait(&self, ids: &[String], seconds: Option<f64>, caller: &dyn Caller) -> Result<Vec<Asset>> {
        let deadline = Instant::now() + Duration::from_secs_f64(seconds.unwrap_or(USUAL_WAIT).clamp(0.0, LONGEST_WAIT));
        let (mut told, mut next_check) = (-1.0, Instant::now());
        loop {
            if Instant::now() >= next_check {
                self.ensure_worker()?;
                next_check = Instant::now() + CHECK;
            }
            let assets = ids.iter().map(|id| self.asset(id)).collect::<Result<Vec<_>>>()?;
            let finished = assets.iter().filter(|asset| !asset.status.is_open()).count();
            if finished == assets.len() || Instant::now() >= deadline || caller.is_gone() {
                return Ok(assets);
            }
            let share =
                assets.iter().map(|asset| if asset.status.is_open() { asset.progress } else { 1.0 }).sum::<f64>()
                    / assets.len() as f64;
            // A second attempt starts from nothing, but progress may only grow.
            if share > told {
                caller.progress(share, &format!("rendering {} of {}", finished + 1, assets.len()));
                told = share;
            }
            std::thread::sleep(POLL * (1 + assets.len() as u32 / 8));
        }
    }
}

fn paths(asset: &Asset) -> Vec<PathBuf> {
    let frames = serde_json::from_str::<Json>(&asset.about).ok().and_then(|about| about["frames"].as_u64());
    files::members(Path::new(&asset.path), frames.map(|frames| frames as u32))
}

pub(super) fn describe(assets: &[Asset]) -> Result<Reply> {
    let is_there = |asset: &Asset| asset.status == Status::Done && paths(asset)[0].is_file();
    let entry = |asset: &Asset| {
        let state = json!({
            "id": asset.id,
            "status": asset.status,
            "path": (asset.status == Status::Done).then_some(&asset.path),
            "note": (asset.status == Status::Done && !is_there(asset)).then_some("the file has since been moved or deleted"),
            "progress": asset.status.is_open().then(|| (asset.progress * 100.0).round() / 100.0),
            "error": asset.error.as_deref().map(serde_json::from_str::<Json>).transpose()?,
        });
        let origin =
            json!({ "document_id": asset.document_id, "revision": asset.revision, "at": timestamp(asset.created_at) });
        Ok(Reply::from(merged([state, serde_json::from_str(&asset.about)?, origin])).json)
    };
    let next = assets
        .iter()
        .any(|asset| asset.status.is_open())
        .then_some("it goes on; call `get_assets` with these ids to wait for it");
    let files = assets.iter().filter(|asset| is_there(asset) && !files::is_sequence(Path::new(&asset.path)));
    let files = files
        .filter_map(|asset| Some((asset.path.clone(), format_of(Path::new(&asset.path)).ok()?.media_type())))
        .collect();
    Ok(Reply {
        files,
        ..json!({ "assets": assets.iter().map(entry).collect::<Result<Vec<_>>>()?, "next": next }).into()
    })
}
