//! The built program, with real ffmpeg, judged by the files that it writes.

mod artwork;
mod checker;
mod commands;
mod composer;
mod downloads;
mod effects;
mod examples;
mod export;
mod footage;
mod imports;
mod jobs;
mod manual;
mod outputs;
mod pictures;
mod renderscript;
mod scripts;
mod sound;
mod text;
mod tools;
mod video;

use std::{
    path::{Path, PathBuf},
    process::{Command, Output},
};

use document::Json;

/// A folder to work in, with its own data directory.
struct Desk(tempfile::TempDir);

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into()
}

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}\n{}{}", text(&output.stdout), text(&output.stderr));
    output
}

#[track_caller]
fn assert_color(found: [u8; 3], expected: [u8; 3]) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 4), "{found:?} is not {expected:?}");
}

/// A decoded picture.
struct Image {
    width: usize,
    rgb: Vec<[u8; 3]>,
}

impl Image {
    fn at(&self, x: usize, y: usize) -> [u8; 3] {
        self.rgb[y * self.width + x]
    }

    /// The left, top, right and bottom of the pixels that pass a test.
    fn bounds(&self, test: impl Fn([u8; 3]) -> bool) -> [usize; 4] {
        let places = (0..self.rgb.len()).filter(|at| test(self.rgb[*at])).map(|at| (at % self.width, at / self.width));
        places.fold([usize::MAX, usize::MAX, 0, 0], |[a, b, c, d], (x, y)| {
            [a.min(x), b.min(y), c.max(x + 1), d.max(y + 1)]
        })
    }

    fn count(&self, color: [u8; 3]) -> usize {
        self.rgb.iter().filter(|pixel| pixel.iter().zip(color).all(|(a, b)| a.abs_diff(b) <= 8)).count()
    }
}

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl ToString) {
        std::fs::write(self.path(name), content.to_string()).unwrap();
    }

    fn program(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_reelwright"));
        // No test may reach the real font server. Without being listed, this one is refused before any connection.
        command.env("REELWRIGHT_FONT_SERVER", "http://127.0.0.1");
        command.current_dir(&self.0).env("REELWRIGHT_DATA_DIR", self.path("data")).args(arguments);
        command
    }

    /// Runs the program with arguments that have no spaces in them, and returns what it prints.
    fn run(&self, arguments: &str) -> String {
        text(&succeed(&mut self.program(&arguments.split(' ').collect::<Vec<_>>())).stdout)
    }

    fn render(&self, source: &Json, arguments: &str) -> String {
        self.write("doc.json", source);
        self.run(&format!("render doc.json -o {arguments}"))
    }

    /// Some elements on a black canvas at a time.
    fn still(&self, (width, height): (u32, u32), elements: Json, seconds: f64) -> Image {
        let source =
            serde_json::json!({ "width": width, "height": height, "background": "black", "elements": elements });
        self.render(&source, &format!("out.png --time {seconds}"));
        self.frames("out.png").remove(0)
    }

    /// A tool's result, or its error.
    fn attempt(&self, tool: &str, arguments: Json) -> Result<Json, Json> {
        let output = self.program(&["call", tool, &arguments.to_string()]).output().unwrap();
        let json = serde_json::from_slice(&output.stdout).unwrap_or_else(|_| panic!("{}", text(&output.stderr)));
        if output.status.success() { Ok(json) } else { Err(json) }
    }

    #[track_caller]
    fn call(&self, tool: &str, arguments: Json) -> Json {
        self.attempt(tool, arguments).unwrap()
    }

    fn ffmpeg(&self, arguments: &str) -> Vec<u8> {
        let output = succeed(
            Command::new("ffmpeg")
                .current_dir(&self.0)
                .args(["-v", "error", "-nostdin", "-y"])
                .args(arguments.split_whitespace()),
        );
        assert_eq!(text(&output.stderr), "");
        output.stdout
    }

    fn probe(&self, name: &str) -> Json {
        let arguments =
            ["-v", "error", "-of", "json", "-show_streams", "-show_entries", "packet=stream_index,pts", name];
        serde_json::from_slice(&succeed(Command::new("ffprobe").current_dir(&self.0).args(arguments)).stdout).unwrap()
    }

    /// Every frame of a video or a picture, decoded by what the file says of itself.
    fn frames(&self, name: &str) -> Vec<Image> {
        let stream = &self.probe(name)["streams"][0];
        let [width, height] = ["width", "height"].map(|side| stream[side].as_u64().unwrap() as usize);
        let bytes = self
            .ffmpeg(&format!("-i {name} -vf scale=flags=accurate_rnd+full_chroma_int -pix_fmt rgb24 -f rawvideo -"));
        bytes.as_chunks().0.chunks(width * height).map(|rgb| Image { width, rgb: rgb.to_vec() }).collect()
    }

    /// The left and right samples of a file, at 48 kHz.
    fn samples(&self, name: &str) -> Vec<[f32; 2]> {
        self.ffmpeg(&format!("-i {name} -vn -f f32le -"))
            .as_chunks()
            .0
            .as_chunks::<2>()
            .0
            .iter()
            .map(|pair| pair.map(f32::from_le_bytes))
            .collect()
    }
}
