//! What can be typed.

use std::path::PathBuf;

use clap::{Args, Parser, Subcommand, builder::BoolishValueParser};
use document::{Inputs, Json, Object, platform::Platform};
use studio::{Choice, Draft, Quality, Studio};

/// A video studio for AI agents: JSON documents to video and images, on this machine.
#[derive(Parser)]
#[command(name = "reelwright", version)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten, next_help_heading = "Settings")]
    pub(crate) settings: Settings,
}

#[derive(Args)]
pub(crate) struct Settings {
    /// One folder for all that is stored, cached and rendered
    #[arg(long, global = true, env = "REELWRIGHT_DATA_DIR", value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
    /// ffmpeg, if it is not on PATH; ffprobe must be beside it
    #[arg(long, global = true, env = "REELWRIGHT_FFMPEG", value_name = "PATH")]
    ffmpeg: Option<PathBuf>,
    /// Neither use nor keep encoded segments and probes
    #[arg(long, global = true, env = "REELWRIGHT_NO_CACHE", value_parser = BoolishValueParser::new())]
    no_cache: bool,
    /// Hosts that may be fetched from although they are not public
    #[arg(
        long,
        global = true,
        env = "REELWRIGHT_ALLOWED_MEDIA_HOSTS",
        value_name = "HOST[:PORT]",
        value_delimiter = ','
    )]
    allowed_media_hosts: Vec<String>,
    /// Fetch nothing, and use only what was fetched before
    #[arg(long, global = true, env = "REELWRIGHT_OFFLINE", value_parser = BoolishValueParser::new())]
    offline: bool,
    /// A mirror of https://fonts.gstatic.com/s to fetch Google's fonts from
    #[arg(long, global = true, env = "REELWRIGHT_FONT_SERVER", value_name = "URL")]
    font_server: Option<String>,
}

impl From<Settings> for studio::Settings {
    fn from(Settings { data_dir, ffmpeg, no_cache, allowed_media_hosts, offline, font_server }: Settings) -> Self {
        Self { data_dir, ffmpeg, no_cache, allowed_media_hosts, offline, font_server }
    }
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Render a document to video, a picture, sound or a Lottie
    Render(Render),
    /// Check a document; exit 1 if it has an error
    Validate {
        #[command(flatten)]
        input: Input,
        /// Print {"findings": [...]}
        #[arg(long)]
        json: bool,
        /// Also find what this format cannot hold
        #[arg(long, alias = "to", value_parser = ["lottie", "dotlottie"])]
        target: Option<String>,
    },
    /// Draw a labelled filmstrip
    Preview {
        #[command(flatten)]
        input: Input,
        /// The sheet: .png or .jpg
        #[arg(short, long)]
        output: PathBuf,
        /// The times to show, in seconds
        #[arg(long, alias = "times", value_delimiter = ',', conflicts_with = "frames")]
        time: Vec<f64>,
        /// How many frames to spread evenly [default: 8]
        #[arg(long)]
        frames: Option<u32>,
    },
    /// Write a file of any format as a Reelwright document or a Lottie
    Convert {
        #[command(flatten)]
        source: Source,
        /// The new file: .json, or .lottie for dotLottie
        #[arg(short, long)]
        output: PathBuf,
        /// The format to write [default: reelwright, or dotlottie for a .lottie]
        #[arg(long, value_parser = ["reelwright", "lottie", "dotlottie"])]
        to: Option<String>,
    },
    /// Call one of the MCP tools, and print its result as JSON
    Call {
        /// The tool, such as docs or create_document
        tool: String,
        /// Its arguments as a JSON object, or - to read them from standard input
        #[arg(default_value = "{}")]
        arguments: String,
    },
    /// Check that this machine has what renders need
    Doctor {
        /// Print {"checks": [...]}
        #[arg(long)]
        json: bool,
    },
    /// Serve the tools over standard input and output
    Mcp,
    /// Do queued renders; the tools start one by themselves
    Worker {
        /// Stop when there has been nothing to do for a while
        #[arg(long)]
        until_idle: bool,
    },
}

#[derive(Args)]
pub(crate) struct Render {
    #[command(flatten)]
    pub(crate) input: Input,
    /// The file to write: .mp4, .webm, .mov, .gif, .webp, .png, .jpg, .mp3, .m4a, .ogg, .wav, .flac, .json (Lottie) or .lottie; or frame-%04d.png for every frame
    #[arg(short, long)]
    pub(crate) output: PathBuf,
    /// For a still, its time in seconds
    #[arg(long)]
    pub(crate) time: Option<f64>,
    /// Scale the result to this width
    #[arg(long)]
    pub(crate) width: Option<u32>,
    /// Scale the result by this factor
    #[arg(long, conflicts_with = "width")]
    pub(crate) scale: Option<f64>,
    /// Scale the result down until no side is longer
    #[arg(long)]
    pub(crate) max_size: Option<u32>,
    /// Also write the frame at this time beside a video, as NAME.poster.jpg
    #[arg(long, value_name = "TIME")]
    pub(crate) poster: Option<f64>,
    /// x264's rate factor: lower is finer and larger [default: 23]
    #[arg(long, value_parser = clap::value_parser!(u8).range(1..=51))]
    pub(crate) crf: Option<u8>,
    /// x264's preset
    #[arg(long, default_value_t = Quality::default().preset, value_parser = Quality::PRESETS)]
    pub(crate) preset: String,
}

#[derive(Args)]
pub(crate) struct Source {
    /// A Reelwright, RenderScript, CKP, Lottie, dotLottie, SVG or Rive file
    pub(crate) file: PathBuf,
    /// The animation of a dotLottie file, or the timeline of a Rive file
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// The artboard of a Rive file
    #[arg(long, value_name = "NAME")]
    artboard: Option<String>,
    /// The theme of a dotLottie file
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
}

impl Source {
    pub(crate) fn open(&self, studio: &Studio) -> studio::Result<Draft> {
        let [animation, artboard, theme] = [&self.animation, &self.artboard, &self.theme].map(Clone::clone);
        studio.open(&self.file, &Choice { animation, artboard, theme })
    }
}

#[derive(Args)]
pub(crate) struct Input {
    #[command(flatten)]
    pub(crate) source: Source,
    /// Give a variable a value; repeat it for a list
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    values: Vec<(String, String)>,
    /// Lay it out anew at a size (1920x1080) or a shape (16:9)
    #[arg(long, value_parser = studio::parse_size)]
    size: Option<(u32, u32)>,
    /// Lay it out anew for vertical, reels, tiktok, shorts, feed, square or youtube
    #[arg(long)]
    platform: Option<Platform>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.into())).ok_or("expected NAME=VALUE")
}

impl Input {
    pub(crate) fn inputs(&self) -> Inputs {
        let mut values = Object::new();
        for (name, value) in &self.values {
            match values.entry(name).or_insert(Json::Null) {
                Json::Array(items) => items.push(value.as_str().into()),
                first @ Json::String(_) => *first = vec![first.take(), value.as_str().into()].into(),
                unset => *unset = value.as_str().into(),
            }
        }
        Inputs { values, size: self.size, platform: self.platform, brand: None }
    }
}
