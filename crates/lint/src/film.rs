//! What only shows from one frame to the next: flashing, a seam in a loop, and standing still.

use std::collections::VecDeque;

use document::{
    Severity::{Error, Note, Warning},
    Time,
    model::Rule,
};
use frame::{Frame, Picture};
use peniko::Color;
use rayon::prelude::*;
use render::{Production, Renderer};

use crate::report::{Fault, Report};

/// Frames are judged in this many cells each way.
const CELLS: usize = 24;
/// The most seconds that are looked at frame by frame, without footage and with it.
const LONGEST: [f64; 2] = [600.0, 60.0];
/// A picture that is the same for this many seconds is a note, and for twice as long a warning.
const STILL: f64 = 4.0;

/// For each cell, its relative luminance, and how far it is a saturated red by WCAG's measure.
type Cells = Vec<[f32; 2]>;

fn cells(picture: &Picture, linear: &[f32; 256]) -> Cells {
    let cell = |[r, g, b, _]: &[u8; 4]| {
        let [r, g, b] = [r, g, b].map(|part| linear[usize::from(*part)]);
        [0.2126 * r + 0.7152 * g + 0.0722 * b, if r >= 0.8 * (r + g + b) { r - g - b } else { 0.0 }]
    };
    picture.data.as_chunks().0.iter().map(cell).collect()
}

/// The turns of one measure in one cell.
#[derive(Clone, Default)]
struct Swing {
    /// The lowest and the highest since the last turn.
    range: Option<[f32; 2]>,
    was_rise: Option<bool>,
    frames: VecDeque<usize>,
}

impl Swing {
    /// Says whether it has now turned more than six times, which is three flashes, within `second` frames.
    fn add(&mut self, frame: usize, value: f32, least: f32, second: usize) -> bool {
        let [low, high] = self.range.map_or([value; 2], |[low, high]| [low.min(value), high.max(value)]);
        let rose = value - low >= least && low < 0.8 && self.was_rise != Some(true);
        let fell = high - value >= least && value < 0.8 && self.was_rise != Some(false);
        self.range = Some(if rose || fell { [value; 2] } else { [low, high] });
        if rose || fell {
            self.was_rise = Some(rose);
            self.frames.push_back(frame);
        }
        self.frames.retain(|known| frame - known < second);
        self.frames.len() > 6
    }
}

/// The frames in which flashes cover over a quarter of some ninth of the picture, which WCAG 2.3.1 takes for the field of view.
/// With each, whether that field flashes as a whole. When a pattern slides past, its parts flash and it does not.
fn flashing(film: &[Cells], second: usize) -> Vec<(usize, bool)> {
    const FIELD: usize = CELLS / 3;
    const PLACES: usize = CELLS - FIELD + 1;
    let field = |place: usize| {
        (0..FIELD * FIELD).map(move |at| (place / PLACES + at / FIELD) * CELLS + place % PLACES + at % FIELD)
    };
    let [mut parts, mut wholes] =
        [CELLS * CELLS, PLACES * PLACES].map(|count| vec![[Swing::default(), Swing::default()]; count]);
    let judge = |(frame, cells): (usize, &Cells)| {
        let turns = |[light, red]: &mut [Swing; 2], cell: [f32; 2]| {
            light.add(frame, cell[0], 0.1, second) | red.add(frame, cell[1], 20.0 / 320.0, second)
        };
        let flashes: Vec<_> = parts.iter_mut().zip(cells).map(|(swings, cell)| turns(swings, *cell)).collect();
        let mean =
            |place| [0, 1].map(|part| field(place).map(|at| cells[at][part]).sum::<f32>() / (FIELD * FIELD) as f32);
        let is_large = |place| field(place).filter(|at| flashes[*at]).count() * 4 > FIELD * FIELD;
        let fields = wholes.iter_mut().enumerate().map(|(place, swings)| (place, turns(swings, mean(place))));
        let is_whole = fields.filter(|(place, _)| is_large(*place)).map(|(_, is_whole)| is_whole).max()?;
        Some((frame, is_whole))
    };
    film.iter().enumerate().filter_map(judge).collect()
}

fn difference(a: &Cells, b: &Cells) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a[0].sqrt() - b[0].sqrt()).abs()).sum::<f32>() / a.len() as f32
}

pub(crate) fn check(production: &Production, renderer: &Renderer, report: &mut Report<'_>) -> render::Result<()> {
    let (scene, composition) = (&production.scene, production.scene.composition());
    let (fps, has_footage) = (
        composition.fps,
        scene.pins().values().any(|pin| pin.probe.visual().is_some_and(|visual| visual.frames.len() > 1)),
    );
    let limit = Time::from_seconds(LONGEST[usize::from(has_footage)]);
    let count = scene.frame_count().min(fps.frames_in(limit));
    if count < scene.frame_count() {
        report.add(
            Rule::Flashing,
            0,
            None,
            Fault::new(Note, "", format!("only the first {limit} are checked for flashing and for standing still")),
        );
    }
    let frames: Vec<Frame> =
        (0..count).into_par_iter().map(|frame| scene.frame(fps.time_of(frame), (CELLS as u32, CELLS as u32))).collect();
    let linear = std::array::from_fn(|level| {
        Color::from_rgb8(level as u8, level as u8, level as u8).discard_alpha().relative_luminance()
    });
    let paint = |frames: &[Frame]| Ok(renderer.paint_each(production, frames, |picture| cells(picture, &linear))?.0);
    let film: Vec<_> = frames
        .par_chunks(frames.len().div_ceil(rayon::current_num_threads().min(4)))
        .map(paint)
        .collect::<render::Result<_>>()?;
    let (film, time) = (film.concat(), |frame: usize| fps.time_of(frame as u32));

    let second = fps.per_second().round() as usize;
    let flashes = flashing(&film, second);
    let bursts = flashes.chunk_by(|a, b| b.0 - a.0 <= second / 2);
    let is_grave = |burst: &[(usize, bool)]| burst.len() > second || burst.iter().any(|(_, is_whole)| *is_whole);
    if let Some(burst) = bursts.rev().max_by_key(|burst| is_grave(burst)) {
        let span = [time(burst[0].0.saturating_sub(second - 1)), time(burst[burst.len() - 1].0 + 1)];
        let fault = match is_grave(burst) {
            true => Fault::new(
                Error,
                "",
                "a large part of the picture flashes more than three times a second, which can cause seizures (WCAG 2.3.1); make it slower, smaller or softer",
            ),
            false => Fault::new(
                Note,
                "",
                "a strong pattern moves fast enough to flicker for a moment; a wipe or a fade is gentler",
            ),
        };
        report.add(Rule::Flashing, 0, Some(span), fault);
    }
    let mut start = 0;
    // A document that never changes is a picture.
    for run in frames.chunk_by(|a, b| a.hash() == b.hash()).filter(|run| run.len() < frames.len()) {
        let (span, seconds) = ([time(start), time(start + run.len())], time(run.len()).seconds());
        start += run.len();
        if seconds >= STILL {
            let message = format!("nothing changes for {seconds:.1} s; shorten it, or give something a slow `during`");
            report.add(
                Rule::DeadTime,
                0,
                Some(span),
                Fault::new(if seconds >= 2.0 * STILL { Warning } else { Note }, "", message),
            );
        }
    }
    let loops = composition.seamless || composition.output.format.as_deref() == Some("gif");
    if let [first, second, .., before, last] = &film[..]
        && loops
        && count == scene.frame_count()
        && difference(last, first) > 3.0 * difference(first, second).max(difference(before, last)) + 0.002
    {
        let message =
            "the picture jumps where its end meets its start; end as it begins, or set `loop` on its sequence";
        report.add(
            Rule::LoopSeam,
            0,
            Some([time(film.len() - 1), scene.duration()]),
            Fault::new(Warning, "loop", message),
        );
    }
    Ok(())
}
