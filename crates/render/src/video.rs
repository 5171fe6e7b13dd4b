//! All that plays: video, animations and sound.

use std::{ops::Range, path::Path};

use frame::{Frame, Hash};
use media::{Format, Pixels, Quality, Shown, VideoEncoder, VideoFormat};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{Monitor, Production, Renderer, Result, pipeline::Painted};

/// How many frames a GIF's colours are chosen from.
const SAMPLES: u32 = 40;

/// What to make.
#[derive(Debug, Clone)]
pub struct Video {
    /// A format that [can play](Format::can_play), or PNG for a folder of frames.
    pub format: Format,
    /// The size to draw at. Where the format has only even sides, an odd one loses its last pixel.
    pub size: (u32, u32),
    /// The encoder's settings.
    pub quality: Quality,
}

impl Video {
    /// The size of the result.
    pub fn final_size(&self) -> (u32, u32) {
        if self.format.is_subsampled() { ((self.size.0 & !1).max(2), (self.size.1 & !1).max(2)) } else { self.size }
    }

    pub(crate) fn frame(&self, production: &Production, number: u32) -> Frame {
        let frame = production.scene.frame(production.scene.composition().fps.time_of(number), self.size);
        let (width, height) = self.final_size();
        if (width, height) == self.size { frame } else { Frame::new(width, height, frame.ops().to_vec()) }
    }
}

/// What a first pass over the frames finds, without painting any.
pub(crate) struct Survey<'a> {
    pub(crate) production: &'a Production,
    pub(crate) video: &'a Video,
    pub(crate) monitor: &'a Monitor,
    pub(crate) format: VideoFormat,
    pub(crate) hashes: Vec<Hash>,
    pub(crate) shown: Shown,
}

impl<'a> Survey<'a> {
    pub(crate) fn new(production: &'a Production, video: &'a Video, monitor: &'a Monitor) -> Result<Self> {
        let found = Mutex::new((Shown::default(), false));
        let hash = |number| {
            let frame = video.frame(production, number);
            let (shown, see_through) = &mut *found.lock();
            shown.add(&frame);
            *see_through |= !frame.is_opaque();
            monitor.advance(0).map(|()| frame.hash())
        };
        let hashes = (0..production.scene.frame_count()).into_par_iter().map(hash).collect::<Result<_>>()?;
        let ((shown, alpha), fps) = (found.into_inner(), production.scene.composition().fps);
        let format = VideoFormat {
            format: video.format,
            size: video.final_size(),
            fps,
            alpha: alpha && video.format != Format::Mp4,
            quality: video.quality.clone(),
        };
        Ok(Self { production, video, monitor, format, hashes, shown })
    }

    fn is_new(&self, run: &Range<u32>, frame: u32) -> bool {
        frame == run.start || self.hashes[frame as usize] != self.hashes[frame as usize - 1]
    }

    /// The frames of a run that must be painted. Each of the others repeats the one before.
    pub(crate) fn to_paint(&self, run: Range<u32>) -> impl Iterator<Item = u32> + Send {
        run.clone().filter(move |frame| self.is_new(&run, *frame))
    }

    /// Gives an encoder a run of frames, of which `painted` has those [to paint](Self::to_paint).
    pub(crate) fn feed(&self, run: Range<u32>, painted: &mut Painted, encoder: &mut VideoEncoder) -> Result<()> {
        let mut pixels = Pixels::default();
        for frame in run.clone() {
            if self.is_new(&run, frame) {
                pixels = painted.next()?;
            }
            encoder.write(&pixels)?;
            self.monitor.advance(1)?;
        }
        encoder.close();
        Ok(())
    }
}

impl Renderer {
    /// Writes a file, and says how many of its frames had been encoded before. Its parts are made in `scratch`, an
    /// empty folder.
    pub fn video(
        &self,
        production: &Production,
        video: &Video,
        scratch: &Path,
        output: &Path,
        monitor: &Monitor,
    ) -> Result<u32> {
        let reused = match video.format {
            Format::Mp4 => self.mp4(production, video, scratch, output, monitor)?,
            Format::Png => self.pictures(&Survey::new(production, video, monitor)?, output).map(|()| 0)?,
            format if format.is_seen() => {
                self.in_one_piece(&Survey::new(production, video, monitor)?, scratch, output).map(|()| 0)?
            }
            format => self.sound(production, format, output, monitor).map(|_| 0)?,
        };
        self.cache.trim();
        Ok(reused)
    }

    fn in_one_piece(&self, survey: &Survey<'_>, scratch: &Path, output: &Path) -> Result<()> {
        let (format, count, extra) = (&survey.format, survey.hashes.len() as u32, scratch.join("extra"));
        if format.format == Format::Gif {
            // ffmpeg would hold every frame in memory to choose the colours from them all.
            let samples = (0..count).step_by(count.div_ceil(SAMPLES) as usize).chain([count - 1]);
            self.paint_all(survey, samples.clone(), |mut painted| {
                let mut encoder = self.ffmpeg.choose_palette(format, &extra)?;
                samples
                    .into_iter()
                    .try_for_each(|_| survey.monitor.advance(0).and_then(|()| Ok(encoder.write(&painted.next()?)?)))?;
                Ok(encoder.finish()?)
            })?;
        }
        let has_extra =
            format.format == Format::Gif || self.sound(survey.production, format.format, &extra, survey.monitor)?;
        self.paint_all(survey, survey.to_paint(0..count), |mut painted| {
            let mut encoder = self.ffmpeg.encode_video(format, has_extra.then_some(&extra), output)?;
            survey.feed(0..count, &mut painted, &mut encoder)?;
            encoder.finish()?;
            Ok(if format.format == Format::Gif && format.alpha { media::gif::clear_frames(output) } else { Ok(()) }?)
        })
    }

    /// Writes a PNG for each frame in a folder, each called by its number.
    fn pictures(&self, survey: &Survey<'_>, folder: &Path) -> Result<()> {
        let (all, path) = (0..survey.hashes.len() as u32, |frame: u32| folder.join(frame.to_string()));
        self.paint_all(survey, survey.to_paint(all.clone()), |mut painted| {
            survey.to_paint(all.clone()).map(|frame| (frame, painted.next())).par_bridge().try_for_each(
                |(first, pixels)| {
                    let png = pixels?.png(survey.format.size)?;
                    (first..all.end).take_while(|frame| *frame == first || !survey.is_new(&all, *frame)).try_for_each(
                        |frame| {
                            std::fs::write(path(frame), &png)?;
                            survey.monitor.advance(1)
                        },
                    )
                },
            )
        })
    }
}
