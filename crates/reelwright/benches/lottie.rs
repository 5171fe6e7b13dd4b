//! Milliseconds a frame for Lottie files, on one thread. `bench/lottie.py` sets them beside ThorVG's.
//!
//! Each is fitted into 1080x1080, and 30 evenly spaced frames are described and painted. Loading is not timed.

use std::{path::Path, time::Instant};

use document::Inputs;
use frame::Frame;
use studio::{Choice, Settings, Studio};

const SIDE: u32 = 1080;
const FRAMES: u32 = 30;

/// The mean with each frame cleared and painted in full, as ThorVG's are, and with only what changed painted.
fn measure(studio: &Studio, file: &Path) -> Result<[f64; 2], Box<dyn std::error::Error>> {
    let compiled = studio.compile(&studio.open(file, &Choice::default())?, &Inputs::default());
    compiled.check()?;
    let (scene, canvas) = (compiled.scene(), compiled.scene().composition().size());
    let fitted = canvas * (f64::from(SIDE) / canvas.max_side());
    let size = (fitted.width.round() as u32, fitted.height.round() as u32);
    let describe = |index: u32| scene.frame(scene.duration() * ((f64::from(index) + 0.5) / f64::from(FRAMES)), size);
    let frames: Vec<_> = (0..FRAMES).map(describe).collect();
    let started = Instant::now();
    (0..FRAMES).for_each(|index| drop(std::hint::black_box(describe(index))));
    let describing = started.elapsed();

    // A frame that differs from the one before it in every row is painted in full.
    let whole: Vec<_> =
        frames.iter().zip(0..).map(|(frame, index)| Frame::new(SIDE, SIDE, marked(frame, index))).collect();
    let mean = |frames: &[Frame]| -> Result<f64, studio::Error> {
        // Every fifth frame comes first, to warm up.
        let warming: Vec<_> = frames.iter().step_by(5).cloned().collect();
        let ends = studio.paint_each(&compiled, &[&warming[..], frames].concat(), |_| Instant::now())?;
        let painting = ends[ends.len() - 1] - ends[warming.len() - 1];
        Ok((describing + painting).as_secs_f64() * 1e3 / f64::from(FRAMES))
    };
    Ok([mean(&whole)?, mean(&frames)?])
}

/// A frame's operations over a faint line down the canvas, which moves with `index`.
fn marked(frame: &Frame, index: u32) -> Vec<frame::Op> {
    let line = frame::Geometry::Rect(kurbo::Rect::new(0.0, 0.0, 1.0, SIDE.into()));
    let (place, style) = (kurbo::Affine::translate((f64::from(index), 0.0)), frame::Style::Fill(peniko::Fill::NonZero));
    let mark = frame::Op::vector(line, place, style, frame::Brush::Solid(peniko::Color::BLACK.with_alpha(0.01)));
    frame.ops().iter().cloned().chain(mark).collect()
}

fn main() {
    let studio = Studio::new(Settings { no_cache: true, offline: true, ..Settings::default() });
    for file in std::env::args().skip(1).filter(|argument| !argument.starts_with("--")) {
        match measure(&studio, Path::new(&file)) {
            Ok([whole, changed]) => println!("{file}\t{whole}\t{changed}"),
            Err(error) => eprintln!("{file}: {error}"),
        }
    }
}
