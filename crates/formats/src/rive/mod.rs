//! Rive's `.riv`: one artboard, with one of its timelines played on it.
//!
//! The timeline is worked out at each frame as Rive's runtime would, bones and constraints included. Each value of the
//! document then takes the file's own keyframes wherever they give the same, and fitted ones elsewhere.

mod constraint;
mod file;
mod keyed;
mod keys;
mod layers;
mod omissions;
mod order;
mod outline;
mod paint;
mod rig;
mod shape;
mod stage;
mod text;
mod timeline;

use std::collections::BTreeMap;

use document::{Diagnostic, Document, Json, Severity, limits};
use file::{File, Timeline};
use keys::{board, time};
use kurbo::Size;
use layers::Host;
use stage::{Play, Stage, Steps};

use crate::{
    Choice, Prober, Result,
    choice::{list, pick},
    import::{Import, literal, number, object},
    refuse,
};

/// The fewest steps a second that a timeline is looked at in, and the most steps in all.
const RATE: f64 = 48.0;
const STEPS: f64 = 100_000.0;
/// How far a baked point may be off, as a share of the artboard's longer side.
const TOLERANCE: f64 = 1e-4;

struct Importer<'f> {
    import: Import,
    file: &'f File<'f>,
    probe: Prober<'f>,
    /// The artboards that are open, outermost first.
    open: Vec<usize>,
    /// The family of each font among the file's assets that is used, with its entry in `fonts`.
    fonts: BTreeMap<usize, text::Font>,
}

pub(crate) fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"RIVE")
}

pub(crate) fn read(bytes: &[u8], choice: &Choice, probe: Prober<'_>) -> Result<(Document, Vec<Diagnostic>)> {
    choice.only(&["artboard", "animation"])?;
    if bytes.len() as u64 > limits::BYTES {
        return refuse("limit", format!("the Rive file is larger than the limit of {} MiB", limits::BYTES >> 20));
    }
    let file = File::read(bytes)?;
    let mut importer =
        Importer { import: Import::default(), file: &file, probe, open: Vec::new(), fonts: BTreeMap::new() };
    let names: Vec<_> = file.boards.iter().map(|board| file.name(&board.items[0])).collect();
    let chosen = importer.choose("artboard", choice.artboard.as_deref(), &names)?;
    let board = &file.boards[chosen];
    let timelines: Vec<_> = board.timelines.iter().map(|timeline| file.name(&timeline.item)).collect();
    let timeline = board.timelines.get(importer.choose("animation", choice.animation.as_deref(), &timelines)?);
    let (steps, plays) =
        timeline.map_or(Ok((Steps::new(1, 0.0), Vec::new())), |timeline| importer.playing(timeline))?;
    let stage = Stage::new(board, &plays, &steps)?;

    let [width, height] = [board::WIDTH, board::HEIGHT].map(|side| stage.get(0, side, 0));
    if width < 0.5 || height < 0.5 {
        return refuse(
            "bad-value",
            format!("the artboard `{}` has no size; choose another with `artboard`", names[chosen]),
        );
    }
    let zoom = (f64::from(limits::SIDE) / width.max(height)).min(1.0);
    let size = (Size::new(width, height) * zoom).round().max(Size::new(1.0, 1.0));
    let host = Host { opacity: vec![1.0], pixel: width.max(height) * TOLERANCE, depth: 0 };
    let elements = importer.canvas(chosen, &stage, &host, size)?;
    if !steps.afford(0) {
        return stage::too_heavy();
    }
    let fonts: Vec<_> = importer.fonts.into_values().filter_map(|font| font.entry).collect();
    let document = object([
        ("name", Some(names[chosen]).filter(|name| !name.is_empty()).map(literal).into()),
        ("width", number(size.width, 0)),
        ("height", number(size.height, 0)),
        ("view_box", [0.0, 0.0, size.width, size.height].map(|part| number(part, 0)).to_vec().into()),
        ("fps", timeline.map(|timeline| number(timeline.fps().min(limits::FPS), 0)).into()),
        ("duration", (steps.count > 1).then(|| number((steps.count - 1) as f64 * steps.seconds, 9)).into()),
        ("fonts", Some(fonts).filter(|fonts| !fonts.is_empty()).into()),
        ("elements", elements.into_iter().map(Json::from).collect()),
    ]);
    Ok(importer.import.finish(document))
}

impl<'f> Importer<'f> {
    fn note(&mut self, message: String) {
        self.import.report(Diagnostic::new(Severity::Note, "not-imported", "", message));
    }

    /// The one that is asked for, or else the first.
    fn choose(&mut self, kind: &str, wanted: Option<&str>, names: &[&str]) -> Result<usize> {
        if let (None, [first, others @ ..]) = (wanted, names)
            && !others.is_empty()
        {
            self.note(format!("this is the {kind} `{first}`; `{kind}` chooses one of the others: {}", list(others)));
        }
        Ok(pick(kind, wanted, names)?.unwrap_or_default())
    }

    /// One round of a timeline as a player shows it: its work area, at its speed, and back again if it goes to and fro.
    fn playing(&mut self, timeline: &'f Timeline) -> Result<(Steps, Vec<Play<'f>>)> {
        let speed = (timeline.item.get(time::SPEED).abs() * 1e5).round() / 1e5;
        let (rate, (start, length)) = (timeline.fps() * speed, timeline.span());
        let parts = if timeline.item.is(time::QUANTIZE) { 1.0 } else { (RATE / rate).ceil().min(60.0) };
        let count = if speed == 0.0 { 0.0 } else { timeline.cycle() * parts };
        if count > STEPS || count / rate / parts > limits::SECONDS {
            return refuse(
                "limit",
                format!("the timeline is longer than the limit of {STEPS} frames or a day; give it a work area"),
            );
        }
        if start > 0.0 || speed != 1.0 {
            let end = start + length;
            self.note(format!(
                "as in Rive's players, the timeline plays from its frame {start} to {end}, at a speed of {speed}"
            ));
        }
        let frames = (0..=count as usize).map(|step| timeline.once(step as f64 / parts)).collect();
        let seconds = if speed == 0.0 { 0.0 } else { (rate * parts).recip() };
        Ok((Steps::new(count as usize + 1, seconds), vec![Play { timeline, frames, mix: vec![1.0] }]))
    }
}
