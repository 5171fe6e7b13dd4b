//! Frames of footage, from a pool of decoders that each run forwards.

use std::{
    collections::{HashMap, VecDeque},
    path::Path,
    sync::Arc,
};

use document::{Gamut, Matrix, Time, Visual};
use frame::{ContentId, Frame, Picture};
use kurbo::Rect;

use crate::{
    Error, Ffmpeg, Pixels, Result,
    ffmpeg::{Pipe, Process, input},
    picture, pixels,
};

/// Reading past this many frames costs about as much as starting anew.
const REACH: u32 = 45;
/// The bytes that a decoder holds while its clip plays backwards.
const WINDOW: usize = 128 << 20;
/// Scaling reads up to about this many pixels past the edge of a crop.
const MARGIN: u32 = 16;
/// The most decoders that run at once. More clips than this in one frame take turns, slowly.
const MOST: usize = 36;
/// A decoder that has been of no use for this many output frames is stopped.
const IDLE: u32 = 10;
/// Reference white is 203 nits (ITU-R BT.2408). What is brighter is rolled off, and the rest is left as it is.
const TONE_MAP: &str = ",zscale=t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,tonemap=mobius:param=0.7:desat=0,zscale=t=iec61966-2-1:m=bt709:r=tv";

/// A decoded frame that is not yet a picture, so that the conversion can be done on another thread.
#[derive(Debug, Clone)]
pub struct RawFrame {
    bytes: Arc<Vec<u8>>,
    /// The part of the frame that it is: left, top, width and height.
    pub part: [u32; 4],
    /// For planes of 4:2:0. Without it the bytes are RGBA.
    matrix: Option<Matrix>,
}

impl RawFrame {
    /// Its pixels.
    pub fn picture(&self) -> Picture {
        let [_, _, width, height] = self.part;
        if let Some(matrix) = self.matrix {
            return pixels::to_picture(&self.bytes, width, height, matrix);
        }
        let mut picture = Picture { width, height, data: self.bytes.to_vec() };
        picture::premultiply(&mut picture);
        picture
    }
}

/// The part of each clip that some frames show. The rest is left in ffmpeg, which saves moving and converting it.
#[derive(Debug, Clone, Default)]
pub struct Shown(HashMap<ContentId, Rect>);

impl Shown {
    /// Takes in a frame's footage.
    pub fn add(&mut self, frame: &Frame) {
        for (source, crop) in frame.crops().into_iter().filter(|(source, _)| source.frame.is_some()) {
            self.0.entry(source.content).and_modify(|known| *known = known.union(crop)).or_insert(crop);
        }
    }

    /// Left, top, width and height, on a grid, so that smaller copies of the part line up with those of the whole.
    fn part(&self, content: ContentId, visual: &Visual) -> [u32; 4] {
        let crop = self.0[&content].inflate(MARGIN.into(), MARGIN.into());
        let [left, top] = [crop.x0, crop.y0].map(|edge| edge as u32 / MARGIN * MARGIN);
        let end = |edge: f64, side: u32| (edge as u32).next_multiple_of(MARGIN).min(side);
        [left, top, end(crop.x1, visual.width) - left, end(crop.y1, visual.height) - top]
    }
}

type Reader = Box<dyn FnMut() -> Result<Vec<u8>>>;

struct Decoder {
    content: ContentId,
    /// Gives the bytes of the next frame, and fewer at the end.
    read: Reader,
    /// The number of the frame that it gives next.
    next: u32,
    /// The frames just before that.
    recent: VecDeque<Arc<Vec<u8>>>,
    keeps: usize,
    idle: u32,
}

/// The decoders of one render.
pub struct Decoders<'a> {
    ffmpeg: &'a Ffmpeg,
    shown: Shown,
    running: Vec<Decoder>,
}

impl<'a> Decoders<'a> {
    /// A pool with none running, for the frames that `shown` has taken in.
    pub fn new(ffmpeg: &'a Ffmpeg, shown: Shown) -> Self {
        Self { ffmpeg, shown, running: Vec::new() }
    }

    /// One frame of a file, by its number.
    pub fn frame(&mut self, content: ContentId, path: &Path, visual: &Visual, frame: u32) -> Result<RawFrame> {
        let part @ [_, _, width, height] = self.shown.part(content, visual);
        let length =
            if visual.subsampled { Pixels::length(width, height) } else { width as usize * height as usize * 4 };
        let (keyframe, _) = keyframe_before(visual, frame).unwrap_or_default();
        let own = || self.running.iter().enumerate().filter(|(_, decoder)| decoder.content == content);
        let serves =
            |decoder: &Decoder| decoder.first() <= frame && (frame <= decoder.next + REACH || keyframe <= decoder.next);
        let nearest =
            own().filter(|(_, decoder)| serves(decoder)).min_by_key(|(_, decoder)| frame.saturating_sub(decoder.next));
        let index = match nearest {
            Some((index, _)) => index,
            None => {
                let backwards =
                    own().any(|(_, decoder)| decoder.idle > 0 && (frame..frame + 8).contains(&decoder.first()));
                let keeps = if backwards { (WINDOW / length).max(1) } else { 1 };
                let next = (frame + 1).saturating_sub(keeps as u32);
                if self.running.len() == MOST {
                    let idlest = (0..MOST).max_by_key(|index| self.running[*index].idle);
                    self.running.remove(idlest.unwrap_or_default());
                }
                let read: Reader = if visual.codec == "webp" {
                    Box::new(webp(path, next, part)?)
                } else {
                    let mut process = self.start(path, visual, next, part)?;
                    Box::new(move || process.read(length))
                };
                self.running.push(Decoder { content, read, next, recent: VecDeque::new(), keeps, idle: 0 });
                self.running.len() - 1
            }
        };
        let bytes = self.running[index].frame(frame, length, visual.frames.len() as u32)?;
        Ok(RawFrame {
            bytes,
            part,
            matrix: visual.subsampled.then_some(if visual.gamut == Gamut::Standard {
                visual.matrix
            } else {
                Matrix::Bt709
            }),
        })
    }

    /// Ends an output frame.
    pub fn age(&mut self) {
        self.running.retain_mut(|decoder| {
            decoder.idle += 1;
            decoder.idle <= IDLE
        });
    }

    fn start(&self, path: &Path, visual: &Visual, frame: u32, [left, top, wide, tall]: [u32; 4]) -> Result<Process> {
        let mut command = self.ffmpeg.command();
        let skip = match keyframe_before(visual, frame) {
            None => format!("start_frame={frame}"),
            Some((_, at)) => {
                command.args([
                    "-seek_timestamp",
                    "1",
                    "-noaccurate_seek",
                    "-ss",
                    &format!("{:.6}", at.seconds() + 1e-6),
                ]);
                // Halfway between two frames, where no rounding can choose the wrong one.
                let between = (visual.frames[frame as usize - 1] + visual.frames[frame as usize]) * 0.5;
                format!("start={:.6}", (visual.origin + between).seconds())
            }
        };
        // ffmpeg's own decoders of these two drop the alpha channel.
        match visual.codec.as_str() {
            "vp8" if !visual.opaque => _ = command.args(["-c:v", "libvpx"]),
            "vp9" if !visual.opaque => _ = command.args(["-c:v", "libvpx-vp9"]),
            _ => {}
        }
        let matrix = match visual.matrix {
            Matrix::Bt709 => "bt709",
            Matrix::Bt601 => "bt601",
            Matrix::Bt2020 => "bt2020",
        };
        let widened = |primaries: &str| {
            let (from, to) = (
                matrix.replace("bt601", "170m").replace("bt2020", "2020_ncl").replace("bt", ""),
                "p=709:m=709:t=709:r=tv",
            );
            format!(",zscale=pin={primaries}:min={from}:tin=709:{to}")
        };
        let (tone, matrix) = match visual.gamut {
            Gamut::Standard => (String::new(), matrix),
            Gamut::P3 => (widened("smpte432"), "bt709"),
            Gamut::Bt2020 => (widened("2020"), "bt709"),
            Gamut::Hdr => (TONE_MAP.into(), "bt709"),
        };
        let (convert, pixels) = match visual.subsampled {
            true if tone.is_empty() => ("out_range=tv".into(), "yuv420p"),
            true => ("out_range=tv:in_color_matrix=bt709:out_color_matrix=bt709".into(), "yuv420p"),
            false => (format!("in_color_matrix={matrix}:flags=bicubic+accurate_rnd+full_chroma_int"), "rgba"),
        };
        let (width, height, fields) = (visual.width, visual.height, if visual.interlaced { "yadif," } else { "" });
        let [narrow, broad] = [0.97, 1.03].map(|slack| slack * f64::from(width) / f64::from(height));
        // Frames are numbered afresh, so that none is dropped or doubled whatever their times.
        let filters = [
            format!("{fields}trim={skip},settb=1/25,setpts=N,fps=25{tone}"),
            // A stream may change its shape on the way.
            format!("scale=w='if(lt(dar,{narrow}),{height}*dar,{width})':h='if(gt(dar,{broad}),{width}/dar,{height})':eval=frame:{convert}"),
            format!("format={pixels},pad={0}:{1}:-1:-1:eval=frame", width.next_multiple_of(2), height.next_multiple_of(2)),
            format!("crop={wide}:{tall}:{left}:{top}:exact=1"),
        ]
        .join(",");
        command.args(["-copyts", "-reinit_filter", "0"]).args(input(path));
        command.args([
            "-map",
            &format!("0:{}", visual.stream),
            "-vf",
            &filters,
            "-r",
            "25",
            "-threads",
            "1",
            "-f",
            "rawvideo",
            "-",
        ]);
        Process::start(&mut command, Pipe::Out)
    }
}

fn webp(path: &Path, first: u32, [left, top, wide, tall]: [u32; 4]) -> Result<impl FnMut() -> Result<Vec<u8>> + use<>> {
    let mut frames = picture::webp_frames(path)?.skip(first as usize);
    let part = move |frame: image::Frame| {
        image::imageops::crop_imm(frame.buffer(), left, top, wide, tall).to_image().into_raw()
    };
    Ok(move || Ok(frames.next().transpose()?.map(part).unwrap_or_default()))
}

/// The last place to seek to at or before a frame. Nothing if that is the start.
fn keyframe_before(visual: &Visual, frame: u32) -> Option<(u32, Time)> {
    visual.keyframes[..visual.keyframes.partition_point(|(key, _)| *key <= frame)].last().copied()
}

impl Decoder {
    fn first(&self) -> u32 {
        self.next - self.recent.len() as u32
    }

    fn frame(&mut self, frame: u32, length: usize, count: u32) -> Result<Arc<Vec<u8>>> {
        self.idle = 0;
        while self.next <= frame {
            let bytes = (self.read)()?;
            let decoded = match self.recent.back() {
                _ if bytes.len() == length => Arc::new(bytes),
                // Some files list a last frame or two that no decoder shows.
                Some(last) if self.next + 2 >= count => last.clone(),
                _ => {
                    return Err(Error::Unreadable(format!(
                        "the video is damaged: frame {} of {count} cannot be decoded",
                        self.next + 1
                    )));
                }
            };
            if self.recent.len() == self.keeps {
                self.recent.pop_front();
            }
            self.recent.push_back(decoded);
            self.next += 1;
        }
        Ok(self.recent[(frame - self.first()) as usize].clone())
    }
}
