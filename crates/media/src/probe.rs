//! Finding out what a file holds, by its content alone.

use std::{collections::HashMap, fs::File, io::Read, path::Path};

use document::{Gamut, Probe, Sound, Time, Visual, limits};

use crate::{
    Error, Ffmpeg, Result,
    ffmpeg::{Pipe, Process, input},
    picture, subtitles,
};

const FONTS: [&[u8]; 6] = [b"\0\x01\0\0", b"OTTO", b"true", b"ttcf", b"wOFF", b"wOF2"];
const ENTRIES: &str = "packet=stream_index,pts,dts,duration,size,flags:format=format_name,duration,start_time\
    :stream=index,codec_type,codec_name,width,height,pix_fmt,sample_aspect_ratio,color_space,color_transfer,color_primaries,field_order,channels,\
    time_base,start_pts,avg_frame_rate:stream_disposition=attached_pic,default:stream_tags=alpha_mode:stream_side_data=rotation";
/// What ffprobe says of a file that stops in the middle.
const CUT: [&str; 4] = ["partial file", "ended prematurely", "moov atom not found", "Truncating packet"];

fn unreadable<T>(message: impl Into<String>) -> Result<T> {
    Err(Error::Unreadable(message.into()))
}

fn cut_short<T>() -> Result<T> {
    unreadable("the file is cut short, as after a download or a recording that did not finish; copy or export it again")
}

impl Ffmpeg {
    /// What a file holds. Pictures and fonts need no ffmpeg.
    pub fn probe(&self, path: &Path) -> Result<Probe> {
        let mut head = Vec::new();
        File::open(path)?.take(8192).read_to_end(&mut head)?;
        let has = |part: &[u8]| memchr::memmem::find(&head, part).is_some();
        if head.is_empty() {
            return unreadable("the file is empty");
        }
        // ffprobe takes a WAV to be as long as what is there. One that was written to a pipe claims 2 GiB or more.
        let claimed =
            head.strip_prefix(b"RIFF").and_then(|rest| rest.first_chunk()).map_or(0, |size| u32::from_le_bytes(*size));
        if claimed < 0x7f00_0000 && u64::from(claimed) > path.metadata()?.len() + 1024 {
            return cut_short();
        }
        if FONTS.iter().any(|magic| head.starts_with(magic)) && !head[4..].starts_with(b"ftyp") {
            return Ok(Probe::Font);
        }
        if picture::is_known(&head)
            && let Some(visual) = picture::probe(&std::fs::read(path)?)?
        {
            return Ok(Probe::Image(visual));
        }
        if head.starts_with(b"RIFF") && picture::is_known(&head) {
            return picture::probe_webp(path);
        }
        // ffmpeg would give one tile of these, or lose their turn or their transparency.
        let is_item =
            head.get(4..8) == Some(b"ftyp") && memchr::memmem::find(&head[..head.len().min(48)], b"mif1").is_some();
        if is_item
            && ["hvcC", "grid", "irot", "imir", "clap", "auxC", "colrprof"].iter().any(|part| has(part.as_bytes()))
        {
            return unreadable(
                "a HEIC picture, or an AVIF with tiles, a turn, a crop, transparency or a colour profile, cannot be read; export it as a JPEG or a PNG",
            );
        }
        if subtitles::is_known(&head) {
            let mut bytes = Vec::new();
            File::open(path)?.take(limits::BYTES + 1).read_to_end(&mut bytes)?;
            if bytes.len() as u64 > limits::BYTES {
                return unreadable(format!("the subtitles are larger than the limit of {} MiB", limits::BYTES >> 20));
            }
            return Ok(Probe::Subtitles { cues: subtitles::read(&bytes)?.into() });
        }
        if head.trim_ascii_start().starts_with(b"<") {
            return unreadable("this is a web page, and not the file itself; use the address that downloads it");
        }
        let mut command = self.probe_command();
        command.args(["-v", "warning", "-of", "compact", "-show_entries", ENTRIES]).args(input(path));
        let mut process = Process::start(&mut command, Pipe::Out)?;
        let (report, complaints) = (process.text(), process.complaints());
        match report {
            _ if CUT.iter().any(|sign| complaints.contains(sign)) => cut_short(),
            Ok(report) => Report::new(&report).probe(complaints.contains("Estimating duration")),
            Err(Error::Ffmpeg(_)) => unreadable(
                "the file is damaged, or is not a picture (PNG, JPEG, WebP, GIF, TIFF, BMP, SVG), a video, a sound, a font or subtitles (SRT, VTT); convert it to one of those",
            ),
            Err(other) => Err(other),
        }
    }
}

/// The `key=value` pairs of one section of ffprobe's report.
#[derive(Default)]
struct Section<'r>(HashMap<&'r str, &'r str>);

impl Section<'_> {
    fn text(&self, key: &str) -> &str {
        self.0.get(key).copied().unwrap_or_default()
    }

    fn number<T: std::str::FromStr>(&self, key: &str) -> Option<T> {
        self.text(key).parse().ok()
    }

    fn ratio(&self, key: &str) -> Option<(i128, i128)> {
        let (above, below) = self.text(key).split_once(['/', ':'])?;
        Some((above.parse().ok()?, below.parse().ok()?)).filter(|(above, below)| *above > 0 && *below > 0)
    }

    /// A count of this stream's ticks.
    fn time(&self, ticks: i64) -> Time {
        let (above, below) = self.ratio("time_base").unwrap_or((0, 1));
        Time::from_ratio(i128::from(ticks) * above, below)
    }
}

#[derive(Default)]
struct Packet {
    stream: u32,
    shown: Option<i64>,
    decoded: Option<i64>,
    length: i64,
    bytes: u32,
    key: bool,
    /// An edit list cuts it out.
    dropped: bool,
}

#[derive(Default)]
struct Report<'r> {
    packets: Vec<Packet>,
    streams: Vec<Section<'r>>,
    format: Section<'r>,
}

impl<'r> Report<'r> {
    fn new(text: &'r str) -> Self {
        let mut report = Self::default();
        for line in text.lines() {
            // Versions differ in whether a key has its section's name before it.
            let pairs = line.split('|').filter_map(|pair| pair.split_once('='));
            let pairs = pairs.map(|(key, value)| (key.rsplit(':').next().unwrap_or(key), value));
            match line.split('|').next() {
                Some("packet") => {
                    report.packets.push(pairs.fold(Packet::default(), |packet, (key, value)| match key {
                        "stream_index" => Packet { stream: value.parse().unwrap_or(u32::MAX), ..packet },
                        "pts" => Packet { shown: value.parse().ok(), ..packet },
                        "dts" => Packet { decoded: value.parse().ok(), ..packet },
                        "duration" => Packet { length: value.parse().unwrap_or(0), ..packet },
                        "size" => Packet { bytes: value.parse().unwrap_or(0), ..packet },
                        "flags" => Packet { key: value.contains('K'), dropped: value.contains('D'), ..packet },
                        _ => packet,
                    }))
                }
                Some("stream") => report.streams.push(Section(pairs.collect())),
                Some("format") => report.format = Section(pairs.collect()),
                _ => report.streams.last_mut().into_iter().for_each(|stream| stream.0.extend(pairs.clone())),
            }
        }
        report
    }

    fn packets(&self, stream: &Section<'_>) -> impl Iterator<Item = &Packet> + Clone {
        let index = stream.number("index");
        self.packets.iter().filter(move |packet| Some(packet.stream) == index)
    }

    /// The stream of a kind that a player would choose.
    fn stream(&self, kind: &str) -> Option<&Section<'r>> {
        let streams = self
            .streams
            .iter()
            .filter(|stream| stream.text("codec_type") == kind && stream.text("attached_pic") != "1");
        let usable = streams.filter(|stream| {
            !["", "unknown"].contains(&stream.text("codec_name")) && self.packets(stream).next().is_some()
        });
        usable.min_by_key(|stream| stream.text("default") != "1")
    }

    fn end(&self, stream: &Section<'_>) -> Option<Time> {
        self.packets(stream)
            .filter_map(|packet| Some(stream.time(packet.shown.or(packet.decoded)?.saturating_add(packet.length))))
            .max()
    }

    /// `estimated` says that the file does not state its length.
    fn probe(&self, estimated: bool) -> Result<Probe> {
        let (video, audio) = (self.stream("video"), self.stream("audio"));
        let (visual, length) = video.map(|stream| self.visual(stream)).transpose()?.unzip();
        let sound = audio.map(|stream| Sound {
            stream: stream.number("index").unwrap_or_default(),
            channels: stream.number("channels").unwrap_or(2),
            start: stream.time(stream.number("start_pts").unwrap_or(0).max(0)),
            origin: visual
                .as_ref()
                .map_or(stream.time(stream.number("start_pts").unwrap_or(0).max(0)), |visual| visual.origin),
        });
        let stated = self.format.number("duration").filter(|_| !estimated).map(Time::from_seconds);
        let end = self.streams.iter().filter_map(|stream| self.end(stream)).max();
        // Sound alone has no index to check against, only the length that its header states.
        if stated.zip(end).is_some_and(|(stated, end)| (stated - end).seconds() > (stated.seconds() * 0.05).max(0.5))
            && video.is_none()
        {
            return cut_short();
        }
        // A codec's padding is in the packets, and not in the stated length.
        let heard = audio
            .and_then(|stream| self.end(stream))
            .zip(sound)
            .map(|(end, sound)| (end - sound.origin).min(stated.unwrap_or(end)));
        match length.or(heard).filter(|length| *length > Time::ZERO) {
            Some(duration) => Ok(Probe::Clip { duration, visual, sound }),
            None => unreadable("the file has no picture or sound that can be decoded"),
        }
    }

    /// A stream's picture and its length.
    fn visual(&self, stream: &Section<'_>) -> Result<(Visual, Time)> {
        // Nothing before the first keyframe can be decoded.
        let is_picture = ["gif", "apng"].contains(&stream.text("codec_name"));
        let packets = self.packets(stream).skip_while(move |packet| !packet.key && !is_picture);
        let timed = packets.clone().all(|packet| packet.shown.is_some());
        let shown =
            |packet: &Packet| stream.time(packet.shown.filter(|_| timed).or(packet.decoded).unwrap_or_default());
        let first = packets.clone().next().map(shown).unwrap_or_default();
        let mut kept: Vec<_> = packets.clone().filter(|packet| !packet.dropped && shown(packet) >= first).collect();
        kept.sort_by_key(|packet| shown(packet));
        let (Some(origin), Some(last)) = (kept.first().map(|packet| shown(packet)), kept.last()) else {
            return cut_short();
        };
        let frames: Vec<_> = kept.iter().map(|packet| shown(packet) - origin).collect();
        let usual = stream
            .ratio("avg_frame_rate")
            .map_or(Time::from_seconds(0.04), |(frames, seconds)| Time::from_ratio(seconds, frames));
        let length = shown(last) - origin + if last.length > 0 { stream.time(last.length) } else { usual };

        // Containers with an index seek by the time shown, and the others by the time decoded.
        let indexed = ["mov", "matroska", "mxf"].iter().any(|name| self.format.text("format_name").starts_with(name));
        let seekable = timed && !is_picture;
        let keyframes = (0..).zip(&kept).skip(1).filter(|(_, packet)| packet.key && seekable);
        let keyframes = keyframes.map(|(frame, packet)| {
            (frame, packet.decoded.filter(|_| !indexed).map_or(shown(packet), |at| stream.time(at)))
        });

        // An encoder that refreshes the picture bit by bit marks where each round starts. It is whole only after the round.
        // A whole picture outweighs the frame after it. Taking one for a mark costs only time.
        let is_small = |frame: u32| {
            let next = kept.get(frame as usize + 1).map_or(0, |next| next.bytes.saturating_mul(2));
            kept[frame as usize].bytes < next.max(kept[0].bytes / 3) && stream.text("codec_name") == "h264"
        };
        let keyframes: Vec<_> = keyframes.collect();
        let refreshes = keyframes.iter().filter(|(frame, _)| is_small(*frame)).count() * 2 > keyframes.len();
        let keyframes =
            keyframes.iter().skip(usize::from(refreshes)).zip(&keyframes).map(|((frame, _), (_, at))| (*frame, *at));
        let (mut width, mut height): (u32, u32) =
            (stream.number("width").unwrap_or(0), stream.number("height").unwrap_or(0));
        if let Some((wide, tall)) = stream.ratio("sample_aspect_ratio") {
            width = (f64::from(width) * wide as f64 / tall as f64).round() as u32;
        }
        let standard = width < 1280 && height <= 576;
        if stream.number::<f64>("rotation").is_some_and(|degrees| (degrees.rem_euclid(180.0) - 90.0).abs() < 1.0) {
            (width, height) = (height, width);
        }
        picture::check_size(width, height)?;
        let pixels = stream.text("pix_fmt");
        let has_alpha =
            ["yuva", "rgba", "bgra", "argb", "abgr", "gbrap", "ya", "pal8"].iter().any(|name| pixels.starts_with(name));
        let opaque = !has_alpha && stream.text("alpha_mode") != "1" && stream.text("ALPHA_MODE") != "1";
        let visual = Visual {
            width,
            height,
            opaque,
            frames: frames.into(),
            origin,
            keyframes: keyframes.collect(),
            stream: stream.number("index").unwrap_or_default(),
            codec: stream.text("codec_name").into(),
            matrix: match stream.text("color_space") {
                "bt709" => document::Matrix::Bt709,
                "bt470bg" | "smpte170m" | "fcc" => document::Matrix::Bt601,
                "bt2020nc" | "bt2020c" => document::Matrix::Bt2020,
                // Players go by the size when the file does not say, but JPEG's matrix is always the old one.
                _ if standard || stream.text("codec_name") == "mjpeg" => document::Matrix::Bt601,
                _ => document::Matrix::Bt709,
            },
            subsampled: opaque && pixels.contains("420"),
            gamut: match (stream.text("color_transfer"), stream.text("color_primaries")) {
                ("smpte2084" | "arib-std-b67", _) => Gamut::Hdr,
                (_, "bt2020") => Gamut::Bt2020,
                (_, "smpte432" | "smpte431") => Gamut::P3,
                _ => Gamut::Standard,
            },
            interlaced: ["tt", "bb", "tb", "bt"].contains(&stream.text("field_order")),
        };
        Ok((visual, length))
    }
}
