//! A Lottie with its files: within the JSON, or beside it in a dotLottie archive.

use std::io::{self, Cursor, Write};

use base64::{Engine, prelude::BASE64_STANDARD};
use document::{Json, Time};
use serde_json::json;
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::{
    Animation,
    curve::Curve,
    json::{head, picture_id},
    transform::Transform,
};
use crate::import::{number, object};

/// A picture or a sound, encoded.
#[derive(Debug, Clone, PartialEq)]
pub struct File {
    /// Its bytes.
    pub bytes: Vec<u8>,
    /// Its usual extension.
    pub extension: &'static str,
    /// Its media type.
    pub media_type: &'static str,
}

/// A file that plays from its start, as it is.
#[derive(Debug, Clone)]
pub struct Sound {
    /// The place of the file in its list.
    pub file: usize,
    /// When it starts and stops.
    pub during: [Time; 2],
}

/// What an archive calls its one animation.
const ID: &str = "main";

impl Animation {
    /// Has some sounds play.
    pub fn add_sounds(&mut self, sounds: &[Sound]) {
        let rate = self.json["fr"].as_f64().unwrap_or_default();
        let Json::Array(layers) = &mut self.json["layers"] else { return };
        for sound in sounds {
            let range = sound.during.map(|time| time.seconds() * rate);
            let mut layer = head(6, layers.len() + 1, Some("sound"), range);
            layer.extend(object([
                ("st", number(range[0], 3)),
                ("refId", sound_id(sound.file).into()),
                ("ks", Transform::default().json(None).into()),
                ("au", json!({ "lv": Curve::fixed(&[100.0; 2]).json() })),
            ]));
            layers.push(layer.into());
        }
    }

    /// Lists the files as assets. `place` gives the folder and the name of each, from its folder in an archive and its id.
    fn with_assets(
        mut self,
        pictures: &[File],
        sounds: &[File],
        mut place: impl FnMut(&str, &str, &File) -> [String; 2],
    ) -> Json {
        let mut asset = |folder, id: String, file, size: Option<(u32, u32)>| {
            let [folder, name] = place(folder, &id, file);
            let kind = size.is_none().then_some(2);
            Json::from(object([
                ("id", id.into()),
                ("w", size.map(|size| size.0).into()),
                ("h", size.map(|size| size.1).into()),
                ("t", kind.into()),
                ("e", u8::from(folder.is_empty()).into()),
                ("u", folder.into()),
                ("p", name.into()),
            ]))
        };
        let mut assets = Vec::new();
        for (number, (file, frame)) in pictures.iter().zip(&self.pictures).enumerate() {
            assets.push(asset("i", picture_id(number), file, Some((frame.width(), frame.height()))));
        }
        assets.extend(sounds.iter().enumerate().map(|(number, file)| asset("u", sound_id(number), file, None)));
        if let Json::Array(compositions) = &mut self.json["assets"] {
            compositions.splice(0..0, assets);
        }
        self.json
    }

    /// As Lottie JSON, given a file for each of its [pictures](Self::pictures) and those that its sounds name.
    pub fn into_json(self, pictures: &[File], sounds: &[File]) -> Vec<u8> {
        let embed = |_: &str, _: &str, file: &File| {
            [String::new(), format!("data:{};base64,{}", file.media_type, BASE64_STANDARD.encode(&file.bytes))]
        };
        self.with_assets(pictures, sounds, embed).to_string().into_bytes()
    }

    /// The same as a dotLottie archive, version 2.
    pub fn into_archive(self, pictures: &[File], sounds: &[File]) -> io::Result<Vec<u8>> {
        let mut files = Vec::new();
        let json = self.with_assets(pictures, sounds, |folder, id, file| {
            let name = format!("{id}.{}", file.extension);
            files.push((format!("{folder}/{name}"), file.bytes.clone(), CompressionMethod::Stored));
            [format!("/{folder}/"), name]
        });
        let generator = concat!("Reelwright ", env!("CARGO_PKG_VERSION"));
        let manifest = json!({ "version": "2", "generator": generator, "initial": { "animation": ID }, "animations": [{ "id": ID }] });
        let texts = [("manifest.json".into(), manifest), (format!("a/{ID}.json"), json)];
        let texts = texts.map(|(name, json)| (name, json.to_string().into_bytes(), CompressionMethod::Deflated));
        let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
        for (name, bytes, method) in texts.into_iter().chain(files) {
            // With no date of its own, the same document gives the same bytes.
            let options = SimpleFileOptions::default().last_modified_time(Default::default());
            archive.start_file(name, options.compression_method(method))?;
            archive.write_all(&bytes)?;
        }
        Ok(archive.finish()?.into_inner())
    }
}

fn sound_id(number: usize) -> String {
    format!("audio_{number}")
}
