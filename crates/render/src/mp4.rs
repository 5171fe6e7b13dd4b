//! An MP4: the segments that are not in the cache, the sound, and the file that joins them.

use std::{
    collections::HashSet,
    fs,
    ops::Range,
    path::{Path, PathBuf},
    thread,
};

use frame::Hasher;
use media::{Format, VideoEncoder, VideoFormat};

use crate::{Error, Monitor, Production, Renderer, Result, Video, segments, video::Survey};

struct Segment {
    frames: Range<u32>,
    key: [u8; 16],
    path: PathBuf,
}

impl Renderer {
    pub(crate) fn mp4(
        &self,
        production: &Production,
        video: &Video,
        scratch: &Path,
        output: &Path,
        monitor: &Monitor,
    ) -> Result<u32> {
        let sound = scratch.join("sound.m4a");
        let (pictures, heard) = thread::scope(|scope| {
            // The half that fails stops the other.
            let heard =
                scope.spawn(|| self.sound(production, Format::Mp4, &sound, monitor).inspect_err(|_| monitor.cancel()));
            let pictures = self.segments(production, video, scratch, monitor).inspect_err(|_| monitor.cancel());
            (pictures, heard.join().expect("the mixer stopped"))
        });
        let ((format, segments, reused), heard) = match (pictures, heard) {
            (Err(Error::Cancelled), Err(cause)) => return Err(cause),
            (pictures, heard) => (pictures?, heard?),
        };
        let end = |segment: Segment| (segment.path, format.fps.time_of(segment.frames.end));
        let ends: Vec<_> = segments.into_iter().map(end).collect();
        self.ffmpeg.join(&format, scratch, &ends, heard.then_some(&sound), output)?;
        Ok(reused)
    }

    /// Leaves every segment in `scratch`, and counts the frames that did not have to be encoded.
    fn segments(
        &self,
        production: &Production,
        video: &Video,
        scratch: &Path,
        monitor: &Monitor,
    ) -> Result<(VideoFormat, Vec<Segment>, u32)> {
        let version = || if self.cache.is_on() { self.ffmpeg.version() } else { Ok(String::new()) };
        let (version, survey) = rayon::join(version, || Survey::new(production, video, monitor));
        let (version, survey) = (version?, survey?);
        let segment = |frames: Range<u32>| {
            let mut hasher = Hasher::default();
            hasher.bytes(format!("{version} {:?}", survey.format).as_bytes());
            frames.clone().for_each(|frame| _ = hasher.hash(survey.hashes[frame as usize]));
            let key = hasher.finish().0;
            Segment { frames, key: key.to_le_bytes(), path: scratch.join(format!("{key:032x}.mp4")) }
        };
        let segments: Vec<_> = segments::plan(&production.scene).into_iter().map(segment).collect();

        let (mut seen, mut missing) = (HashSet::new(), Vec::new());
        for segment in segments.iter().filter(|segment| seen.insert(segment.key)) {
            match self.cache.get(&segment.key) {
                Some(bytes) => fs::write(&segment.path, bytes)?,
                None => missing.push(segment),
            }
        }
        let reused = (survey.hashes.len() - missing.iter().map(|segment| segment.frames.len()).sum::<usize>()) as u32;
        monitor.advance(reused)?;

        let to_paint = missing.iter().flat_map(|segment| survey.to_paint(segment.frames.clone()));
        self.paint_all(&survey, to_paint, |mut painted| {
            let mut finishing = None;
            for segment in &missing {
                let mut encoder = self.ffmpeg.encode_video(&survey.format, None, &segment.path)?;
                survey.feed(segment.frames.clone(), &mut painted, &mut encoder)?;
                // An encoder empties its queue while the next one starts, so that no core waits.
                finishing.replace((encoder, *segment)).map(|earlier| self.keep(earlier)).transpose()?;
            }
            finishing.map(|last| self.keep(last)).transpose()
        })?;
        Ok((survey.format, segments, reused))
    }

    fn keep(&self, (encoder, segment): (VideoEncoder, &Segment)) -> Result<()> {
        encoder.finish()?;
        if self.cache.is_on() {
            self.cache.put(&segment.key, &fs::read(&segment.path)?);
        }
        Ok(())
    }
}
