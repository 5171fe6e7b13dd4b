//! dotLottie, versions 1 and 2: a zip of animations with their images, sounds, fonts and themes.

use std::io::{Cursor, Read};

use document::{Diagnostic, Document, Json, Severity, limits};
use zip::ZipArchive;

use super::{key, layers::source, theme};
use crate::{
    Choice, Prober, Result,
    choice::{list, pick},
    import::{Import, data_uri, items},
    parse, refuse,
};

/// The folders of each kind of file: in version 2, then in version 1. The manifest's `version` cannot be trusted.
const ANIMATIONS: &[&str] = &["a/", "animations/"];
const THEMES: &[&str] = &["t/", "themes/"];
const MACHINES: &[&str] = &["s/", "states/"];
const MEDIA: &[&str] = &["i/", "images/", "u/", "audio/", "f/", "fonts/"];

/// The most bytes that are unpacked. In base64 they still fit a document.
const ROOM: u64 = limits::BYTES / 4 * 3;
const MOST_FILES: usize = 20_000;

struct Archive<'b> {
    zip: ZipArchive<Cursor<&'b [u8]>>,
    /// The name of each file from the manifest's folder, and its number.
    files: Vec<(String, usize)>,
    room: u64,
}

pub(crate) fn is_one(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"PK\x05\x06")
}

fn damaged<T>(error: impl std::fmt::Display) -> Result<T> {
    refuse("bad-archive", format!("the archive is damaged or cut short ({error}); export or download it again"))
}

impl<'b> Archive<'b> {
    fn open(bytes: &'b [u8]) -> Result<Self> {
        if bytes.len() as u64 > limits::BYTES {
            return refuse("limit", format!("the archive is larger than the limit of {} MiB", limits::BYTES >> 20));
        }
        let zip = ZipArchive::new(Cursor::new(bytes)).or_else(damaged)?;
        if zip.len() > MOST_FILES {
            return refuse("limit", format!("the archive has more than {MOST_FILES} files"));
        }
        let names =
            (0..zip.len()).filter_map(|number| Some((zip.name_for_index(number)?.ok()?.replace('\\', "/"), number)));
        let names: Vec<_> = names.filter(|(name, _)| !name.starts_with("__MACOSX/")).collect();
        // An archive that was unpacked and packed again may have one folder more.
        let folders = names.iter().filter_map(|(name, _)| name.strip_suffix("manifest.json"));
        let folder =
            folders.filter(|folder| folder.is_empty() || folder.ends_with('/')).min_by_key(|folder| folder.len());
        let Some(folder) = folder else {
            return refuse(
                "unknown-format",
                "this zip archive has no manifest.json, so it is not a dotLottie file; unzip it and open the JSON in it",
            );
        };
        let files =
            names.iter().filter_map(|(name, number)| Some((name.strip_prefix(folder)?.into(), *number))).collect();
        Ok(Self { zip, files, room: ROOM })
    }

    /// The file with a name in one of some folders.
    fn read(&mut self, folders: &[&str], name: &str) -> Result<Option<Vec<u8>>> {
        let is_it = |path: &str| folders.iter().any(|folder| path.strip_prefix(folder) == Some(name));
        let Some((_, number)) = self.files.iter().find(|(path, _)| is_it(path)) else { return Ok(None) };
        let (file, mut bytes) = (self.zip.by_index(*number).or_else(damaged)?, Vec::new());
        // What a file says of its own size may be a lie.
        if file.size() > self.room
            || file.take(self.room + 1).read_to_end(&mut bytes).or_else(damaged)? as u64 > self.room
        {
            return refuse("limit", format!("the archive unpacks to more than the limit of {} MiB", ROOM >> 20));
        }
        self.room -= bytes.len() as u64;
        Ok(Some(bytes))
    }

    fn json(&mut self, folders: &[&str], id: &str) -> Result<Json> {
        let name = format!("{id}.json");
        let Some(bytes) = self.read(folders, &name)? else { return damaged(format!("it lacks {name}")) };
        parse(&bytes).map_err(|fault| Diagnostic { message: format!("{name}: {}", fault.message), ..*fault }.into())
    }

    /// The ids of the JSON files in some folders, with those that a list of the manifest has first.
    fn ids(&self, folders: &[&str], listed: &Json) -> Vec<String> {
        let id = |path: &str| {
            folders.iter().find_map(|folder| Some(path.strip_prefix(folder)?.strip_suffix(".json")?.into()))
        };
        let mut ids: Vec<String> = self.files.iter().filter_map(|(path, _)| id(path)).collect();
        let listed: Vec<_> = items(listed).iter().take(MOST_FILES).filter_map(|entry| key(&entry["id"])).collect();
        ids.sort_by_cached_key(|id| listed.iter().position(|listed| listed == id).unwrap_or(usize::MAX));
        ids
    }

    /// A `src` that needs no archive. It is empty if the archive lacks the file: that must not be sought on the disk.
    fn embed(&mut self, src: &str, import: &mut Import) -> Result<String> {
        if src.is_empty() || ["data:", "http://", "https://"].iter().any(|scheme| src.starts_with(scheme)) {
            return Ok(src.into());
        }
        let name = src.rsplit('/').next().unwrap_or(src);
        let Some(bytes) = self.read(MEDIA, name)? else {
            import.leave_out("assets", &format!("the file `{name}`, which is not in the archive"));
            return Ok(String::new());
        };
        let kind = match name.rsplit('.').next().unwrap_or_default().to_lowercase().as_str() {
            "jpg" | "jpeg" => "image/jpeg".into(),
            "svg" => "image/svg+xml".into(),
            "mp3" | "mpeg" => "audio/mpeg".into(),
            ending @ ("png" | "webp" | "gif") => format!("image/{ending}"),
            ending @ ("wav" | "ogg" | "flac" | "aac") => format!("audio/{ending}"),
            ending @ ("ttf" | "otf" | "woff" | "woff2") => format!("font/{ending}"),
            _ => "application/octet-stream".to_owned(),
        };
        Ok(data_uri(&kind, &bytes))
    }

    /// Puts the files that an animation names into it.
    fn embed_all(&mut self, animation: &mut Json, import: &mut Import) -> Result<()> {
        fn each(json: Option<&mut Json>) -> Vec<&mut Json> {
            match json {
                Some(Json::Array(items)) => items.iter_mut().collect(),
                Some(Json::Object(slots)) => slots.values_mut().filter_map(|slot| slot.get_mut("p")).collect(),
                _ => Vec::new(),
            }
        }
        for holder in ["assets", "slots"] {
            for asset in each(animation.get_mut(holder)).into_iter().filter(|asset| asset["p"].is_string()) {
                (asset["p"], asset["u"]) = (self.embed(&source(asset), import)?.into(), "".into());
            }
        }
        for font in each(animation.pointer_mut("/fonts/list")) {
            if let Some(file) = font["fPath"].as_str() {
                font["fPath"] = self.embed(file, import)?.into();
            }
        }
        Ok(())
    }
}

pub(crate) fn read(bytes: &[u8], choice: &Choice, probe: Prober<'_>) -> Result<(Document, Vec<Diagnostic>)> {
    choice.only(&["animation", "theme"])?;
    let (mut archive, mut import) = (Archive::open(bytes)?, Import::default());
    let manifest = archive.json(&[""], "manifest")?;
    let [animations, themes, machines] = [(ANIMATIONS, "animations"), (THEMES, "themes"), (MACHINES, "stateMachines")]
        .map(|(folders, listed)| archive.ids(folders, &manifest[listed]));
    let [animations, themes, machines] =
        [&animations, &themes, &machines].map(|ids| ids.iter().map(String::as_str).collect::<Vec<_>>());
    let mut choose =
        |kind: &str, wanted: &Option<String>, ids: &[&str], first: Option<usize>| -> Result<Option<String>> {
            let chosen = pick(kind, wanted.as_deref(), ids)?.or(first).and_then(|place| ids.get(place));
            if wanted.is_none() && ids.len() > usize::from(chosen.is_some()) {
                let used = chosen.map_or("none".into(), |id| format!("`{id}`"));
                let message = format!("of the {kind}s {}, {used} is used; choose with `{kind}`", list(ids));
                import.report(Diagnostic::new(Severity::Note, "not-imported", "", message));
            }
            Ok(chosen.map(|id| (*id).into()))
        };
    let place = |ids: &[&str], id: &Json| ids.iter().position(|own| key(id).is_some_and(|id| id == *own));
    let first =
        place(&animations, &manifest["initial"]["animation"]).or(place(&animations, &manifest["activeAnimationId"]));
    let Some(id) = choose("animation", &choice.animation, &animations, first.or(Some(0)))? else {
        return damaged("it holds no animation");
    };
    let entry = items(&manifest["animations"]).iter().find(|entry| entry["id"] == *id).unwrap_or(&Json::Null);
    let first = place(&themes, &entry["initialTheme"]).or(place(&themes, &entry["defaultTheme"]));
    let theme = choose("theme", &choice.theme, &themes, first)?;

    let mut animation = archive.json(ANIMATIONS, &id)?;
    if !super::is_one(&animation) {
        return damaged(format!("{id}.json is not a Lottie animation"));
    }
    if let Some(theme) = theme {
        theme::apply(&archive.json(THEMES, &theme)?, &id, &mut animation, &mut import);
    }
    archive.embed_all(&mut animation, &mut import)?;
    if !machines.is_empty() {
        import.leave_out("", &format!("the state machines {}; the whole animation plays once", list(&machines)));
    }
    let mode = entry["playMode"].as_str().or(entry["mode"].as_str()).unwrap_or("normal");
    if entry["speed"].as_f64().is_some_and(|speed| speed != 1.0)
        || entry["direction"] == -1
        || !mode.eq_ignore_ascii_case("normal")
    {
        import.leave_out("", "the manifest's speed, direction and play mode; it plays forwards at its own speed");
    }
    super::read(animation, import, probe)
}
