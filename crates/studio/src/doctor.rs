//! Whether this machine has all that Reelwright needs.

use document::{Inputs, Json};
use render::Monitor;
use serde::Serialize;
use serde_json::json;

use crate::{Error, Kind, Output, Result, Studio};

/// One thing that was tried.
#[derive(Debug, Serialize)]
pub struct Check {
    /// What it is.
    pub name: &'static str,
    /// Whether it works.
    pub ok: bool,
    /// What was found, or what to do.
    pub detail: String,
}

impl Studio {
    /// Tries each thing that a render needs.
    pub fn doctor(&self) -> Vec<Check> {
        let ffmpeg = self.renderer.ffmpeg();
        let first_words = |version: String| version.split_whitespace().take(3).collect::<Vec<_>>().join(" ");
        let encoders = || {
            let (have, need) = (ffmpeg.encoders()?, ["libx264", "aac"]);
            match need.iter().find(|name| !have.iter().any(|known| known == *name)) {
                Some(name) => Err(Error::new(Kind::Media, format!("this ffmpeg has no {name}; install a full build"))),
                None => {
                    let others = ["libvpx-vp9", "libopus", "prores_ks", "libwebp_anim", "libmp3lame", "libvorbis"];
                    let (there, missing): (Vec<_>, Vec<_>) =
                        need.into_iter().chain(others).partition(|name| have.iter().any(|known| known == name));
                    Ok(there.join(", ") + &missing.iter().map(|name| format!("; no {name}")).collect::<String>())
                }
            }
        };
        let checks: [(_, Result<String>); 7] = [
            ("ffmpeg", ffmpeg.version().map(first_words).map_err(Error::from)),
            ("ffprobe", ffmpeg.probe_version().map(first_words).map_err(Error::from)),
            ("encoders", encoders()),
            ("render", self.trial()),
            ("data", self.store().map(|_| self.settings.data_folder().display().to_string())),
            ("cache", Ok(self.settings.cache_folder().display().to_string())),
            ("outputs", Ok(self.settings.output_folder().display().to_string())),
        ];
        checks
            .into_iter()
            .map(|(name, result)| Check { name, ok: result.is_ok(), detail: result.unwrap_or_else(|error| error.hint) })
            .collect()
    }

    fn trial(&self) -> Result<String> {
        let folder = tempfile::tempdir()?;
        let source: Json =
            json!({ "width": 64, "height": 64, "duration": 0.2, "elements": [{ "type": "text", "text": "ok" }] });
        let compiled = self.compile(&self.draft(source, folder.path())?, &Inputs::default());
        let path = folder.path().join("trial.mp4");
        self.render(&compiled, &Output::default(), &path, &Monitor::default())?;
        let frames = self.renderer.ffmpeg().probe(&path)?.visual().map_or(0, |visual| visual.frames.len());
        Ok(format!("a trial video of {frames} frames was written and read back"))
    }
}
