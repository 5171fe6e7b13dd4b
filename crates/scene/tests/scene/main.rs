//! Scenes, judged by their times and their boxes.

mod layout;
mod robustness;
mod timing;
mod vectors;
mod words;

use document::{Diagnostic, Document, Inputs, Json, Probe, Sound, Time, Visual};
use frame::ContentId;
use reelwright_scene::{Pin, Pins, Scene};

/// `photo` is 400x200. `clip` is the same, for 10 s at 10 frames a second, with sound. `music` lasts 60 s.
fn pins() -> Pins {
    let still = Visual { width: 400, height: 200, opaque: true, ..Visual::default() };
    let frames = (0..100).map(|frame| Time::from_ratio(frame, 10)).collect();
    let sound = Some(Sound { stream: 0, channels: 2, start: Time::ZERO, origin: Time::ZERO });
    let probes = [
        ("photo", Probe::Image(still.clone())),
        ("clip", Probe::Clip { duration: Time::from_seconds(10.0), visual: Some(Visual { frames, ..still }), sound }),
        ("music", Probe::Clip { duration: Time::from_seconds(60.0), visual: None, sound }),
    ];
    (1..)
        .zip(probes)
        .map(|(byte, (src, probe))| (src.into(), Pin { content: ContentId([byte; 32]), probe, font: None }))
        .collect()
}

fn attempt(source: Json) -> (Scene, Vec<Diagnostic>) {
    let (composition, mut findings) = document::read(&Document::new(source).unwrap(), &Inputs::default());
    let (scene, more) = Scene::compile(composition, pins());
    findings.extend(more);
    (scene, findings)
}

fn compile(source: Json) -> Scene {
    let (scene, findings) = attempt(source);
    assert_eq!(findings, []);
    scene
}

fn named<'s>(scene: &'s Scene, id: &'s str) -> impl Iterator<Item = usize> + 's {
    (0..scene.spans().len()).filter(move |node| scene.composition().nodes[*node].identity.id.as_deref() == Some(id))
}

/// When each element with an id shows in the whole video.
fn times(scene: &Scene, id: &str) -> Vec<[f64; 2]> {
    named(scene, id).filter_map(|node| scene.spans()[node].showing).map(|span| span.map(Time::rounded)).collect()
}

/// Its x, y, width and height on the canvas.
fn place(scene: &Scene, id: &str, seconds: f64) -> [f64; 4] {
    let bounds = scene
        .boxes(Time::from_seconds(seconds))
        .into_iter()
        .find(|placed| named(scene, id).any(|node| node == placed.node))
        .unwrap()
        .bounds;
    [bounds.x0, bounds.y0, bounds.width(), bounds.height()].map(|side| (side * 10.0).round() / 10.0)
}
