//! Asking for renders.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
};

use document::Diagnostic;
use media::Quality;
use schemars::JsonSchema;
use serde::Deserialize;
use store::{Asset, Status};

use super::{
    Call, Caller, Effect, Reply, assets,
    subject::{Subject, Variation},
};
use crate::{
    Compiled, Draft, Error, Format, Kind, Output, Result, Studio,
    files::{beside, is_sequence, members, numbered},
    format_of,
    settings::absolute,
    worker::Job,
};

const MOST_VARIANTS: usize = 100;

/// Renders a document to a file on this machine, and returns each asset's id, status and path. It waits up to
/// `wait_seconds`; a longer render goes on by itself, and `get_assets` waits for it. Scenes that have not changed since an
/// earlier render are reused.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Render {
    #[serde(flatten)]
    subject: Subject,
    /// Default: that of `output`, or mp4. webm, mov, webp and png keep transparency. lottie (.json) and dotlottie (.lottie) hold all but footage.
    #[schemars(extend("enum" = Format::list(Format::name)))]
    format: Option<String>,
    /// A file, a folder for it, or frame-%04d.png for every frame, from the document's base folder. Default: Reelwright in the user's videos folder.
    output: Option<String>,
    /// Replaces a file that is at `output` already. Set it only if the user wants that.
    #[serde(default)]
    overwrite: bool,
    /// For a still, its time in seconds.
    time: Option<f64>,
    /// For a video, the time of a JPEG to write beside it.
    poster: Option<f64>,
    /// Scales the result to this width. The layout stays.
    width: Option<u32>,
    /// Or scales it by this factor.
    scale: Option<f64>,
    /// Scales it down until no side is longer.
    max_size: Option<u32>,
    #[serde(flatten)]
    variation: Variation,
    /// Several renders in one call, each with its own variables, size, platform or output.
    #[serde(default)]
    variants: Vec<Variant>,
    /// x264's rate factor, 1 to 51. Default 23; 18 is finer and larger.
    crf: Option<u8>,
    /// x264's preset. Default veryfast.
    #[schemars(extend("enum" = Quality::PRESETS))]
    preset: Option<String>,
    /// Default 45.
    wait_seconds: Option<f64>,
}

#[derive(Default, Deserialize, JsonSchema)]
struct Variant {
    #[serde(flatten)]
    variation: Variation,
    /// Its own file.
    output: Option<String>,
}

impl Call for Render {
    const NAME: &str = "render";
    const TITLE: &str = "Render";
    const EFFECT: Effect = Effect::Adds;

    fn run(mut self, studio: &Studio, caller: &dyn Caller) -> Result<Reply> {
        let ((draft, revision), mut batch) = (std::mem::take(&mut self.subject).open(studio)?, Batch::default());
        self.prepare(
            studio,
            draft,
            revision.as_ref().map(|revision| (revision.document_id.as_str(), Some(revision.number))),
            &mut batch,
        )?;
        batch.submit(studio, self.wait_seconds, caller)
    }
}

/// Renders that are checked and have their paths, but are not queued yet.
#[derive(Default)]
pub(super) struct Batch {
    pub(super) jobs: Vec<(Asset, String)>,
    findings: Vec<Diagnostic>,
}

impl Batch {
    /// Queues them, and waits.
    pub(super) fn submit(self, studio: &Studio, wait_seconds: Option<f64>, caller: &dyn Caller) -> Result<Reply> {
        studio.store()?.submit(&self.jobs)?;
        let ids: Vec<_> = self.jobs.into_iter().map(|(asset, _)| asset.id).collect();
        let assets = studio.wait(&ids, wait_seconds, caller)?;
        let mut reply =
            Reply { failed: assets.iter().any(|asset| asset.status == Status::Failed), ..assets::describe(&assets)? };
        reply.json.extend((!self.findings.is_empty()).then(|| ("findings".into(), serde_json::json!(self.findings))));
        Ok(reply)
    }
}

impl Render {
    /// Adds the jobs that it asks for to a batch. `origin` is the stored document, and the revision if the draft is one.
    pub(super) fn prepare(
        &mut self,
        studio: &Studio,
        draft: Draft,
        origin: Option<(&str, Option<i64>)>,
        batch: &mut Batch,
    ) -> Result<()> {
        if self.variants.len() > MOST_VARIANTS {
            return Err(Error::arguments(format!("one call takes at most {MOST_VARIANTS} variants")));
        }
        let Batch { jobs, findings } = batch;
        let several = self.variants.len() > 1;
        self.variants.resize_with(self.variants.len().max(1), Variant::default);
        let stem = origin.map(|(id, _)| id).filter(|id| !id.starts_with("doc_"));
        let stem = file_name(stem.or(draft.document.json()["name"].as_str()).unwrap_or("render"));
        let mut places = Places {
            overwrite: self.overwrite,
            taken: studio
                .store()?
                .open_assets()?
                .iter()
                .chain(jobs.iter().map(|(asset, _)| asset))
                .map(|asset| asset.path.clone().into())
                .collect(),
        };

        for (index, variant) in self.variants.iter().enumerate() {
            let mut prepare = || {
                let inputs = studio.with_brand(&draft, &variant.variation.clone().over(&self.variation).inputs()?);
                let compiled = studio.compile(&draft, &inputs);
                let (folder, file) = self.destination(variant, &draft, studio);
                let output = self.output(file.as_deref(), &compiled)?;
                let plan = output.plan(&compiled)?;
                if plan.format.is_lottie() {
                    Error::refuse(&compiled.lottie_faults(), Diagnostic::is_error)?;
                }
                let path = match &file {
                    Some(file) if several && variant.output.is_none() => {
                        places.claim(&suffixed(file, index + 1), plan.frames)?
                    }
                    Some(file) => places.claim(file, plan.frames)?,
                    None => {
                        let size = if plan.format.is_seen() {
                            format!("-{}x{}", plan.width, plan.height)
                        } else {
                            String::new()
                        };
                        places.choose(&folder.join(format!("{stem}{size}.{}", plan.format.extension())))?
                    }
                };
                let overwrite = self.overwrite && file.is_some();
                let poster = match output.poster(&compiled, self.poster, &path)? {
                    Some((poster, path)) => {
                        Some((poster, if overwrite { places.claim(&path, None)? } else { places.choose(&path)? }))
                    }
                    None => None,
                };
                let pinned = Draft { base: None, pinned: studio.pin(&compiled)?, ..draft.clone() };
                for (output, path) in [(output, path)].into_iter().chain(poster) {
                    let plan = output.plan(&compiled)?;
                    members(&path, plan.frames).iter().try_for_each(|path| compiled.spare(path))?;
                    let asset = Asset {
                        id: store::new_id("asset"),
                        document_id: origin.map(|(id, _)| id.into()),
                        revision: origin.and_then(|(_, revision)| revision),
                        about: serde_json::to_string(&plan)?,
                        path: path.to_string_lossy().into(),
                        status: Status::Queued,
                        progress: 0.0,
                        attempts: 0,
                        content: None,
                        error: None,
                        created_at: store::now(),
                    };
                    jobs.push((
                        asset,
                        serde_json::to_string(&Job {
                            draft: pinned.clone(),
                            inputs: inputs.clone(),
                            output,
                            overwrite,
                        })?,
                    ));
                }
                let new: Vec<_> = compiled.glance().into_iter().filter(|finding| !findings.contains(finding)).collect();
                findings.extend(new);
                Ok(())
            };
            prepare().map_err(|error| {
                if several { Error { hint: format!("variants[{index}]: {error}"), ..error } } else { error }
            })?;
        }
        Ok(())
    }

    /// The file that a variant asks for, or else the folder for one.
    fn destination(&self, variant: &Variant, draft: &Draft, studio: &Studio) -> (PathBuf, Option<PathBuf>) {
        let Some(asked) = variant.output.as_ref().or(self.output.as_ref()) else {
            return (studio.settings.output_folder(), None);
        };
        match absolute(Path::new(asked), draft.base.as_deref().unwrap_or(Path::new("."))) {
            path if !asked.ends_with('/') && !path.is_dir() && path.extension().is_some() => {
                (PathBuf::new(), Some(path))
            }
            folder => (folder, None),
        }
    }

    fn output(&self, file: Option<&Path>, compiled: &Compiled) -> Result<Output> {
        let named = self.format.as_deref().and_then(|name| Format::find(Format::name, name));
        let format = match (named, file.map(format_of).transpose()?) {
            (Some(Format::Lottie), Some(Format::DotLottie)) => Some(Format::DotLottie),
            (Some(named), Some(implied)) if named != implied => {
                return Err(Error::arguments("`format` and the extension of `output` differ"));
            }
            (named, implied) => named.or(implied),
        };
        let own = if format.is_none() { compiled.own_format()? } else { None };
        let own = own.filter(|own| self.time.is_none() || own.can_be_still());
        let Self { time, width, scale, max_size, crf, .. } = *self;
        let format = format.or(own).unwrap_or(if time.is_some() { Format::Png } else { Format::Mp4 });
        Ok(Output {
            format,
            time,
            width,
            scale,
            max_size,
            crf,
            preset: self.preset.clone(),
            is_sequence: file.is_some_and(is_sequence),
        })
    }
}

/// The paths that renders may go to.
struct Places {
    overwrite: bool,
    /// Those of renders that have no file yet.
    taken: HashSet<PathBuf>,
}

impl Places {
    /// A path that the caller asked for.
    fn claim(&mut self, path: &Path, frames: Option<u32>) -> Result<PathBuf> {
        if !self.overwrite && members(path, frames).iter().any(|path| path.symlink_metadata().is_ok()) {
            return Err(Error::new(
                Kind::Exists,
                "there is a file here already; choose another `output`, or set `overwrite`",
            )
            .about(path));
        }
        if !self.taken.insert(path.into()) {
            return Err(Error::new(Kind::Exists, "another render is on its way to this file; choose another `output`")
                .about(path));
        }
        // Folders are made only for a render that goes ahead, so the nearest one that is there is tried.
        let first_new = path.ancestors().take_while(|path| !path.exists()).last();
        beside(first_new.unwrap_or(path)).map(|_| path.into())
    }

    /// The first free path like `path`.
    fn choose(&mut self, path: &Path) -> Result<PathBuf> {
        self.claim(
            &numbered(path)
                .find(|path| path.symlink_metadata().is_err() && !self.taken.contains(path))
                .unwrap_or_default(),
            None,
        )
    }
}

fn suffixed(path: &Path, number: usize) -> PathBuf {
    path.with_file_name(format!(
        "{}-{number}.{}",
        path.file_stem().unwrap_or_default().display(),
        path.extension().unwrap_or_default().display()
    ))
}

/// The words of a name, fit for any file system.
fn file_name(name: &str) -> String {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    if words.is_empty() { "render".into() } else { words.join("-").chars().take(50).collect() }
}
