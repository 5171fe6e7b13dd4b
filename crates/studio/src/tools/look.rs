//! Checking a document, and seeing it.

use frame::Picture;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::{
    Call, Caller, Effect, Reply, merged,
    subject::{Subject, Variation, summary},
};
use crate::{Filmstrip, Format, Result, Studio, output::scaled};

/// Up to this many stills come as images of their own, and more as one sheet.
const SEPARATE: usize = 4;
/// The longer side of such a still, unless another width is asked for.
const STILL: u32 = 1024;
/// Some hosts drop a result over a megabyte, and base64 adds a third.
pub(super) const BUDGET: usize = 700_000;

/// Checks a document as a viewer would meet it: text that is cut off, covered, faint, small or gone too soon, blank or flashing
/// frames, sound, and the platform's limits. Returns findings, each with its place and often a fix, and the size and length.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Validate {
    #[serde(flatten)]
    pub(super) subject: Subject,
    /// Also finds what this format cannot hold.
    #[schemars(extend("enum" = ["lottie", "dotlottie"]))]
    target: Option<String>,
    #[serde(flatten)]
    variation: Variation,
}

impl Call for Validate {
    const NAME: &str = "validate";
    const TITLE: &str = "Check a document";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let compiled = studio.compile(&self.subject.open(studio)?.0, &self.variation.inputs()?);
        let (scene, valid) = (compiled.scene(), compiled.check().is_ok());
        let more = || json!({ "fps": scene.composition().fps.per_second(), "frames": scene.frame_count(), "sound": !scene.tracks().is_empty() });
        let estimate = valid.then(|| merged([summary(&compiled), more()]));
        let findings = studio.check_for(&compiled, self.target.and_then(|name| Format::find(Format::name, &name)));
        Ok(json!({ "valid": !findings.iter().any(document::Diagnostic::is_error), "findings": findings, "estimate": estimate }).into())
    }
}

/// Shows you a document as it will render: a labelled filmstrip of the whole, or larger stills at `times`. It is quick,
/// so look after each change, and always before you render.
#[derive(Deserialize, JsonSchema)]
pub(super) struct Preview {
    #[serde(flatten)]
    pub(super) subject: Subject,
    /// Seconds. Up to 4 come as separate images, and more as one sheet.
    #[serde(default)]
    times: Vec<f64>,
    /// How many frames the filmstrip has. Default 8, at most 48.
    frames: Option<u32>,
    /// The width of each still in pixels. Its longer side is at most 1568.
    width: Option<u32>,
    /// The bytes that its images may take, if others share the reply.
    #[serde(skip)]
    pub(super) budget: Option<usize>,
    #[serde(flatten)]
    variation: Variation,
}

impl Call for Preview {
    const NAME: &str = "preview";
    const TITLE: &str = "Look at a document";
    const EFFECT: Effect = Effect::Reads;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let compiled = studio.compile(&self.subject.open(studio)?.0, &self.variation.inputs()?);
        compiled.check()?;
        let (scene, filmstrip) = (compiled.scene(), Filmstrip { times: self.times, frames: self.frames });
        let moments = filmstrip.moments(scene)?;
        let pictures = if (1..=SEPARATE).contains(&filmstrip.times.len()) {
            let canvas = scene.composition();
            let within = |side: u32| (canvas.width * side / canvas.width.max(canvas.height)).max(1);
            let size = scaled(
                scene,
                Some(self.width.unwrap_or(canvas.width.min(within(STILL))).min(within(Filmstrip::SIDE))),
            )?;
            moments
                .par_iter()
                .map(|time| Ok(studio.renderer.still(&compiled.production, *time, size)?))
                .collect::<Result<_>>()?
        } else {
            vec![studio.filmstrip(&compiled, &filmstrip)?]
        };
        let shown = json!({ "times": moments.iter().map(|time| time.rounded()).collect::<Vec<_>>(), "findings": compiled.glance() });
        Ok(Reply {
            images: jpegs(&pictures, self.budget.unwrap_or(BUDGET))?,
            ..merged([summary(&compiled), shown]).into()
        })
    }
}

/// Pictures as good as they can be within so many bytes.
pub(super) fn jpegs(pictures: &[Picture], budget: usize) -> Result<Vec<Vec<u8>>> {
    let mut images: Vec<Vec<u8>> = Vec::new();
    for quality in [85, 65, 40, 15] {
        images =
            pictures.par_iter().map(|picture| media::picture::jpeg(picture, quality)).collect::<media::Result<_>>()?;
        if images.iter().map(Vec::len).sum::<usize>() <= budget {
            break;
        }
    }
    Ok(images)
}
