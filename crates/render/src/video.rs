//! A whole video: the segments that are not in the cache, the sound, and the file that joins them.

use std::{
    collections::HashSet,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed},
    thread,
};

use frame::{Frame, Hash, Hasher};
use media::{Mixer, Planes, Quality, Shown, Stretch, VideoEncoder, VideoFormat, Voice};
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::{Error, Production, Renderer, Result, pipeline::Painted, segments};

/// What video to make.
#[derive(Debug, Clone)]
pub struct Video {
    /// The size to draw at. An odd side loses its last pixel, since 4:2:0 video has only even ones.
    pub size: (u32, u32),
    /// The encoder's settings.
    pub quality: Quality,
}

impl Video {
    /// The size of the result.
    pub fn even_size(&self) -> (u32, u32) {
        ((self.size.0 & !1).max(2), (self.size.1 & !1).max(2))
    }

    fn frame(&self, production: &Production, number: u32) -> Frame {
        let frame = production.scene.frame(production.scene.composition().fps.time_of(number), self.size);
        let (width, height) = self.even_size();
        if (width, height) == self.size { frame } else { Frame::new(width, height, frame.ops().to_vec()) }
    }
}

/// How a render went.
#[derive(Debug, Clone, Copy)]
pub struct Report {
    /// How many frames the video has.
    pub frames: u32,
    /// How many of them were in segments that had been encoded before.
    pub reused: u32,
    /// How many were painted. Of the others, each is reused or repeats the one before.
    pub painted: u32,
}

/// How another thread watches a render, and stops it.
#[derive(Debug, Default)]
pub struct Monitor {
    done: AtomicU32,
    steps: AtomicU32,
    cancelled: AtomicBool,
}

impl Monitor {
    /// How many frames have gone to the encoder, or need not.
    pub fn frames_done(&self) -> u32 {
        self.done.load(Relaxed)
    }

    /// A count that changes for as long as any part of the render is getting somewhere.
    pub fn pulse(&self) -> u32 {
        self.steps.load(Relaxed)
    }

    /// Makes the render stop soon, with [`Error::Cancelled`].
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    fn advance(&self, frames: u32) -> Result<()> {
        self.done.fetch_add(frames, Relaxed);
        self.steps.fetch_add(1, Relaxed);
        if self.cancelled.load(Relaxed) { Err(Error::Cancelled) } else { Ok(()) }
    }
}

struct Segment {
    frames: Range<u32>,
    key: [u8; 16],
    path: PathBuf,
}

impl Renderer {
    /// Writes an MP4. Its parts are made in `scratch`, an empty folder.
    pub fn video(
        &self,
        production: &Production,
        video: &Video,
        scratch: &Path,
        output: &Path,
        monitor: &Monitor,
    ) -> Result<Report> {
        let (scene, sound) = (&production.scene, scratch.join("sound.m4a"));
        let format =
            VideoFormat { size: video.even_size(), fps: scene.composition().fps, quality: video.quality.clone() };
        let (pictures, heard) = thread::scope(|scope| {
            // The half that fails stops the other.
            let heard = scope.spawn(|| self.sound(production, &sound, monitor).inspect_err(|_| monitor.cancel()));
            let pictures =
                self.pictures(production, video, &format, scratch, monitor).inspect_err(|_| monitor.cancel());
            (pictures, heard.join().expect("the mixer stopped"))
        });
        let ((segments, report), heard) = match (pictures, heard) {
            (Err(Error::Cancelled), Err(cause)) => return Err(cause),
            (pictures, heard) => (pictures?, heard?),
        };
        let ends: Vec<_> =
            segments.into_iter().map(|segment| (segment.path, format.fps.time_of(segment.frames.end))).collect();
        self.ffmpeg.join(&format, scratch, &ends, heard.then_some(&sound), output)?;
        self.cache.trim();
        Ok(report)
    }

    /// Encodes the mix, and says whether there is one.
    fn sound(&self, production: &Production, path: &Path, monitor: &Monitor) -> Result<bool> {
        let scene = &production.scene;
        let voice = |track: scene::Track| Voice {
            stretch: Stretch {
                path: &production.files[&track.content],
                sound: track.sound,
                from: track.from,
                speed: track.speed,
            },
            during: track.during,
            gain: Box::new(move |time| scene.gain(&track, time)),
        };
        let voices: Vec<_> = scene.tracks().into_iter().map(voice).collect();
        if voices.is_empty() {
            return Ok(false);
        }
        let mut mixer = Mixer::new(&self.ffmpeg, voices, scene.composition().fps.time_of(scene.frame_count()));
        self.ffmpeg.encode_sound(path, || monitor.advance(0).and_then(|()| Ok(mixer.next_samples()?)))?;
        Ok(true)
    }

    /// Leaves every segment in `scratch`.
    fn pictures(
        &self,
        production: &Production,
        video: &Video,
        format: &VideoFormat,
        scratch: &Path,
        monitor: &Monitor,
    ) -> Result<(Vec<Segment>, Report)> {
        let (frames, shown) = (production.scene.frame_count(), Mutex::new(Shown::default()));
        let hash = |number| {
            let frame = video.frame(production, number);
            shown.lock().add(&frame);
            monitor.advance(0).map(|()| frame.hash())
        };
        let (encoder, hashes) = rayon::join(
            || if self.cache.is_on() { self.ffmpeg.version() } else { Ok(String::new()) },
            || (0..frames).into_par_iter().map(hash).collect::<Result<Vec<Hash>>>(),
        );
        let (settings, hashes) = (format!("{} {format:?}", encoder?), hashes?);
        let segment = |frames: Range<u32>| {
            let mut hasher = Hasher::default();
            let key = frames
                .clone()
                .fold(hasher.bytes(settings.as_bytes()), |hasher, frame| hasher.hash(hashes[frame as usize]))
                .finish()
                .0;
            Segment { frames, key: key.to_le_bytes(), path: scratch.join(format!("{key:032x}.mp4")) }
        };
        let segments: Vec<_> = segments::plan(&production.scene).into_iter().map(segment).collect();

        let (mut seen, mut missing) = (HashSet::new(), Vec::new());
        for segment in &segments {
            if seen.insert(segment.key) {
                match self.cache.get(&segment.key) {
                    Some(bytes) => fs::write(&segment.path, bytes)?,
                    None => missing.push(segment),
                }
            }
        }
        let reused = frames - missing.iter().map(|segment| segment.frames.len() as u32).sum::<u32>();
        monitor.advance(reused)?;

        let is_new = |segment: &Segment, frame: u32| {
            frame == segment.frames.start || hashes[frame as usize] != hashes[frame as usize - 1]
        };
        let new = missing.iter().flat_map(|segment| segment.frames.clone().filter(|frame| is_new(segment, *frame)));
        let report = Report { frames, reused, painted: new.clone().count() as u32 };
        self.paint_all(
            production,
            new.map(|number| video.frame(production, number)),
            shown.into_inner(),
            |mut painted: Painted| {
                let (mut planes, mut finishing) = (Planes::default(), None);
                for segment in &missing {
                    let mut encoder = self.ffmpeg.encode_video(format, &segment.path)?;
                    for frame in segment.frames.clone() {
                        if is_new(segment, frame) {
                            planes = painted.next()?;
                        }
                        encoder.write(&planes)?;
                        monitor.advance(1)?;
                    }
                    // An encoder empties its queue while the next one starts, so that no core waits.
                    encoder.close();
                    finishing.replace((encoder, *segment)).map(|earlier| self.keep(earlier)).transpose()?;
                }
                finishing.map(|last| self.keep(last)).transpose()
            },
        )?;
        Ok((segments, report))
    }

    fn keep(&self, (encoder, segment): (VideoEncoder, &Segment)) -> Result<()> {
        encoder.finish()?;
        if self.cache.is_on() {
            self.cache.put(&segment.key, &fs::read(&segment.path)?);
        }
        Ok(())
    }
}
