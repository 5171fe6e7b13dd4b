//! Lottie JSON and dotLottie, written from any scene.
//!
//! The scene is drawn at every frame with its elements kept apart (`lower`, `shot`). Each thing is followed through
//! the frames (`track`) and becomes a layer (`build`, `layer`), whose numbers keep the document's own keyframes where
//! those give the same values and are fitted with new ones where they do not (`curve`, `fit`). So whatever the
//! renderer learns to draw is exported with no more code, and `drawing` is only there to keep files small.

mod bend;
mod build;
mod clock;
mod color;
mod contour;
pub(crate) mod curve;
mod drawing;
mod effects;
pub(crate) mod fit;
mod gradient;
mod items;
mod json;
mod layer;
mod leaves;
mod lower;
mod package;
mod paint;
mod picture;
mod shot;
mod sum;
mod tidy;
mod track;
mod transform;

use document::{Diagnostic, Json, Severity, model::Node};
use frame::Frame;
use kurbo::Affine;
pub use package::{File, Sound};
use scene::Scene;
use serde_json::json;

use self::{
    build::{Builder, Scope},
    lower::Lowering,
    transform::Transform,
};
use crate::import::number;

/// The rule of the findings about what Lottie cannot hold.
pub const RULE: &str = "not-in-lottie";
/// The most operations in all the frames together. They are all kept until the keyframes are fitted.
const MOST_OPERATIONS: usize = 10_000_000;
const MOST_FRAMES: u32 = 108_000;

/// What Lottie cannot hold.
#[derive(Debug, Clone, Copy)]
enum Unfit {
    Footage,
    Bent,
    Played,
    Repeats,
    Pictures,
    Tiles,
}

impl Unfit {
    fn finding(self, node: &Node) -> Diagnostic {
        let (key, message) = match self {
            Self::Footage => ("src", "a Lottie holds no footage; use an `image` or leave the clip out, or render to mp4 or webm".into()),
            Self::Bent => (
                "",
                "a Lottie cannot show an image, a mask or tiles in perspective or warped; take out the `warp`, `rotation_x`, \
                 `rotation_y` or flip on this element or around it, or render to mp4 or webm"
                    .into(),
            ),
            Self::Played => (
                "",
                "a Lottie cannot flip content that loops, changes speed or is shared; use another preset on this element or \
                 around it, or render to mp4 or webm"
                    .into(),
            ),
            Self::Repeats => ("", "its gradient repeats too often for a Lottie; make it longer, or use `tile`".into()),
            Self::Pictures => (
                "",
                format!(
                    "it takes the Lottie past {} pictures: an animated image needs one for each frame, and so does a \
                     conic gradient whose colours change; keep it still, or render to mp4 or webm",
                    picture::MOST
                ),
            ),
            Self::Tiles => ("tile", format!("a Lottie can have {} tiles at most; make them larger", leaves::MOST_TILES)),
        };
        node.finding(Severity::Error, RULE, key, message)
    }
}

/// What a layer is called.
fn name(node: &Node) -> Option<String> {
    node.identity.name.clone().or_else(|| node.identity.id.clone())
}

/// A Lottie that lacks only its files.
#[derive(Debug)]
pub struct Animation {
    json: Json,
    pictures: Vec<Frame>,
}

impl Animation {
    /// A scene, scaled to a size, or else all that is in the way.
    pub fn new(scene: &Scene, (width, height): (u32, u32)) -> Result<Self, Vec<Diagnostic>> {
        let mut lowering = Lowering::new(scene);
        let reels = (scene.frame_count() <= MOST_FRAMES).then(|| {
            scene.bake(|take| {
                lowering.count += 1;
                Some(lowering.shots(&take.ops, Some(take))).filter(|_| lowering.count <= MOST_OPERATIONS)
            })
        });
        let Some(reels) = reels.flatten() else {
            let message = format!(
                "a Lottie can have {MOST_FRAMES} frames, and {MOST_OPERATIONS} things drawn in all of them together; \
                 shorten it or lower its `fps`, or render to mp4 or webm"
            );
            return Err(vec![Diagnostic::error(RULE, "duration", message)]);
        };
        let (own, rate) = (scene.composition(), scene.composition().fps.per_second());
        let end = (scene.duration().seconds() * rate).max(1.0);
        let scale = Affine::scale_non_uniform(
            f64::from(width) / f64::from(own.width),
            f64::from(height) / f64::from(own.height),
        );
        let scope = Scope::new(scene, [0.0, end]);
        let mut builder = Builder {
            scene,
            lowering,
            played: &reels.played,
            pictures: Vec::new(),
            findings: Vec::new(),
            written: Default::default(),
        };
        let mut layers =
            builder.layers(&build::frames(&reels.main), scope.zoomed([transform::zoom(scale), 1.0].into_iter()));
        if !builder.findings.is_empty() {
            return Err(builder.findings);
        }
        let scale = Transform::from_matrices(&[(0.0, scale)], scope.leeway(own.size().to_rect()), false);
        layers.iter_mut().for_each(|layer| layer.carry(&scale, true));

        let mut assets = json::Assets::default();
        let layers = assets.layers(&layers);
        let markers: Json = scene
            .markers()
            .map(|(name, time)| json!({ "cm": name, "tm": number(time.seconds() * rate, 3), "dr": 0 }))
            .collect();
        let json = json!({
            "v": "5.12.0", "fr": number(rate, 6), "ip": 0, "op": number(end, 6), "w": width, "h": height,
            "assets": assets.list, "layers": layers, "markers": markers,
        });
        Ok(Self { json, pictures: builder.pictures })
    }

    /// What must be painted for each of its pictures.
    pub fn pictures(&self) -> &[Frame] {
        &self.pictures
    }
}
