//! Frames on their way to the encoder. One thread describes them and reads footage, several paint, and the
//! caller's thread writes. Every queue between them is short, so memory stays flat however long the video is.

use std::{
    sync::mpsc::{Receiver, SyncSender, sync_channel},
    thread,
};

use frame::Frame;
use media::{Decoders, Pixels};
use paint::{Painter, Textures};

use crate::{Renderer, Result, supply::Footage, video::Survey};

/// One painter keeps about four cores of x264 busy, and each more of them sees frames that differ more.
const CORES_PER_PAINTER: usize = 3;
const MOST_PAINTERS: usize = 8;
const QUEUE: usize = 2;

type Job = Result<(Frame, Footage)>;

/// The painted frames, in order.
pub(crate) struct Painted {
    painters: Vec<Receiver<Result<Pixels>>>,
    turn: usize,
}

impl Painted {
    pub(crate) fn next(&mut self) -> Result<Pixels> {
        self.turn += 1;
        self.painters[(self.turn - 1) % self.painters.len()].recv().expect("a painter stopped")
    }
}

impl Renderer {
    /// Paints `frames` for `consume`. When that returns, the work stops.
    pub(crate) fn paint_all<T>(
        &self,
        survey: &Survey<'_>,
        frames: impl Iterator<Item = u32> + Send,
        consume: impl FnOnce(Painted) -> Result<T>,
    ) -> Result<T> {
        let (production, frames) =
            (survey.production, frames.map(|number| survey.video.frame(survey.production, number)));
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let count = (cores / CORES_PER_PAINTER).clamp(cores.min(2), MOST_PAINTERS);
        thread::scope(|scope| {
            let painter = |_| {
                let ((jobs, waiting), (done, results)) = (sync_channel(QUEUE), sync_channel(QUEUE));
                scope.spawn(move || self.paint(survey, waiting, &done));
                (jobs, results)
            };
            let (jobs, painters): (Vec<SyncSender<Job>>, _) = (0..count).map(painter).unzip();
            scope.spawn(move || {
                let mut decoders = Decoders::new(&self.ffmpeg, survey.shown.clone());
                // Painters take turns, so their results need no sorting.
                for (frame, painter) in frames.zip(jobs.iter().cycle()) {
                    let job = production.footage(&frame, &mut decoders).map(|footage| (frame, footage));
                    let failed = job.is_err();
                    if painter.send(job).is_err() || failed {
                        return;
                    }
                }
            });
            consume(Painted { painters, turn: 0 })
        })
    }

    fn paint(&self, survey: &Survey<'_>, jobs: Receiver<Job>, done: &SyncSender<Result<Pixels>>) {
        let (mut painter, mut pixels, mut textures) = (Painter::default(), Pixels::default(), Textures::new());
        for job in jobs {
            let result = job.and_then(|(frame, footage)| {
                textures = self.stills.textures(survey.production, &frame, &footage, &textures)?;
                for rows in painter.paint(&frame, &textures) {
                    pixels.update(&survey.format, painter.picture(), rows);
                }
                Ok(pixels.clone())
            });
            if done.send(result).is_err() {
                return;
            }
        }
    }
}
