//! The sound of a whole video, mixed a second at a time.

use std::{collections::VecDeque, ops::Range, sync::Arc};

use document::Time;

use crate::{
    Ffmpeg, Result, Stretch,
    listen::{Listener, Sample},
};

/// Samples a second, in the mix and in the output.
pub const SAMPLE_RATE: u32 = 48_000;
const SECOND: usize = SAMPLE_RATE as usize;
/// Gains are looked up this many samples apart, and run straight in between.
const STEP: usize = 48;
/// A voice no longer than this is decoded whole, and kept in case it comes again, as in a loop.
const SHORT: usize = 10 * SECOND;
const KEPT: usize = 16;
/// The limiter looks this many samples ahead.
const BLOCK: usize = 240;
/// The highest level that it lets through. From 0.95 up, the AAC encoder would turn whole blocks down in steps.
const CEILING: f32 = 0.945;
/// How much of the way back to full level it goes in each block: most of it in a fifth of a second.
const RELEASE: f32 = 0.05;

/// One sound in the mix.
pub struct Voice<'a> {
    /// What plays.
    pub stretch: Stretch<'a>,
    /// When it starts and ends.
    pub during: [Time; 2],
    /// The factor on its level at a time.
    pub gain: Box<dyn Fn(Time) -> f64 + Send + 'a>,
}

impl Voice<'_> {
    fn samples(&self) -> Range<usize> {
        let [start, end] = self.during.map(|time| time.steps(SAMPLE_RATE) as usize);
        start..end
    }
}

enum Supply {
    Whole(Arc<[Sample]>),
    Streamed(Listener),
}

/// Adds voices together, and turns the sum down only where it would clip.
pub struct Mixer<'a> {
    ffmpeg: &'a Ffmpeg,
    /// The next to start is last.
    waiting: Vec<Voice<'a>>,
    playing: Vec<(Voice<'a>, Supply)>,
    kept: VecDeque<(Stretch<'a>, Arc<[Sample]>)>,
    /// The samples that have not been added up yet.
    left: Range<usize>,
    /// Added up, but not limited.
    ahead: Vec<Sample>,
    level: f32,
    peak: f32,
}

impl<'a> Mixer<'a> {
    /// A mix that lasts exactly `length`.
    pub fn new(ffmpeg: &'a Ffmpeg, mut voices: Vec<Voice<'a>>, length: Time) -> Self {
        voices.sort_by_key(|voice| std::cmp::Reverse(voice.during[0]));
        let left = 0..length.steps(SAMPLE_RATE) as usize;
        Self {
            ffmpeg,
            waiting: voices,
            playing: Vec::new(),
            kept: VecDeque::new(),
            left,
            ahead: Vec::new(),
            level: 1.0,
            peak: 0.0,
        }
    }

    /// The next second or so, and nothing once it is over.
    pub fn next_samples(&mut self) -> Result<Vec<[f32; 2]>> {
        let window = self.left.start..self.left.end.min(self.left.start + SECOND);
        self.left.start = window.end;
        let sum = self.add_up(window)?;
        let mut samples = std::mem::take(&mut self.ahead);
        samples.extend(sum);
        let allowed =
            |block: &[Sample]| CEILING / block.as_flattened().iter().fold(CEILING, |peak, level| level.abs().max(peak));
        let limits: Vec<_> = samples.chunks(BLOCK).map(allowed).collect();
        self.peak = limits.iter().fold(0.0, |peak, limit| peak.max(CEILING / limit));
        if !self.left.is_empty() {
            self.ahead = samples.split_off(samples.len() - BLOCK);
        }
        for (index, block) in samples.chunks_mut(BLOCK).enumerate() {
            let from = self.level.min(limits[index]);
            self.level =
                (from + (1.0 - from) * RELEASE).min(limits[index]).min(limits.get(index + 1).copied().unwrap_or(1.0));
            for (sample, gain) in block.iter_mut().zip(ramp(from, self.level, BLOCK)) {
                *sample = sample.map(|level| level * gain);
            }
        }
        Ok(samples)
    }

    /// How high the last samples would have gone if they had not been limited. It is no less than the limiter's ceiling.
    pub fn peak(&self) -> f32 {
        self.peak
    }

    fn add_up(&mut self, window: Range<usize>) -> Result<Vec<Sample>> {
        while let Some(voice) = self.waiting.pop_if(|voice| voice.samples().start < window.end) {
            let supply = self.supply(&voice)?;
            self.playing.push((voice, supply));
        }
        let mut sum = vec![[0.0; 2]; window.len()];
        for (voice, supply) in &mut self.playing {
            let own = voice.samples();
            let (start, end) = (own.start.max(window.start), own.end.min(window.end));
            let heard = match supply {
                _ if start >= end => continue,
                Supply::Whole(samples) => samples[start - own.start..end - own.start].to_vec(),
                Supply::Streamed(listener) => listener.read(end - start)?,
            };
            let gain = |at: usize| (voice.gain)(Time::from_ratio(at as i128, SAMPLE_RATE.into())) as f32;
            let (mut at, mut from) = (start, gain(start));
            for heard in heard.chunks(STEP) {
                let to = gain(at + heard.len());
                for ((sum, heard), gain) in
                    sum[at - window.start..].iter_mut().zip(heard).zip(ramp(from, to, heard.len()))
                {
                    *sum = [sum[0] + heard[0] * gain, sum[1] + heard[1] * gain];
                }
                (at, from) = (at + heard.len(), to);
            }
        }
        self.playing.retain(|(voice, _)| voice.samples().end > window.end);
        Ok(sum)
    }

    fn supply(&mut self, voice: &Voice<'a>) -> Result<Supply> {
        let count = voice.samples().len();
        if let Some((_, known)) =
            self.kept.iter().find(|(stretch, known)| *stretch == voice.stretch && known.len() >= count)
        {
            return Ok(Supply::Whole(known.clone()));
        }
        let mut listener = Listener::start(self.ffmpeg, voice.stretch)?;
        if count > SHORT {
            return Ok(Supply::Streamed(listener));
        }
        // One more, since the rounds of a loop round to different lengths.
        let samples: Arc<[Sample]> = listener.read(count + 1)?.into();
        self.kept.truncate(KEPT - 1);
        self.kept.push_front((voice.stretch, samples.clone()));
        Ok(Supply::Whole(samples))
    }
}

fn ramp(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> {
    (0..count).map(move |index| from + (to - from) * index as f32 / count as f32)
}
