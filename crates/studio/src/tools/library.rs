//! Bringing files into the media library, and showing them to the agent.

use std::path::Path;

use document::{Document, Inputs, Json, Probe, Time};
use rayon::prelude::*;
use render::{Cell, Grid};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;
use store::Item;

use super::{
    Call, Caller, Effect, Reply,
    look::{BUDGET, jpegs},
    merged,
    subject::folder,
};
use crate::{
    Draft, Error, Filmstrip, Kind, Result, Studio,
    files::numbered,
    focus::{focus, main_color, tones},
    settings::absolute,
};

const MOST: usize = 60;
/// The longer side of the picture in which a subject is looked for, and the most that a sheet shows.
const GLANCE: u32 = 480;

/// Copies photos, clips, sounds and fonts into the media library, and shows them to you on one contact sheet. Returns each
/// file's `src` for documents, its size, length and sound, and a likely `focus` (ringed on the sheet; correct it if it misses
/// the subject).
#[derive(Deserialize, JsonSchema)]
pub(super) struct Import {
    /// Up to 60 files: paths, folders (their files, by name), URLs, data: URIs, or "media:NAME" to see one again.
    paths: Vec<String>,
    /// The folder that relative paths start from.
    base: Option<String>,
}

impl Call for Import {
    const NAME: &str = "import_media";
    const TITLE: &str = "Import and see media";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        let base = folder(self.base.as_deref());
        let sources: Vec<_> = self.paths.into_iter().flat_map(|path| expand(path, &base)).collect();
        if !(1..=MOST).contains(&sources.len()) {
            return Err(Error::arguments(format!("there are {} files, and one call takes 1 to {MOST}", sources.len())));
        }
        let grid = Grid::new(sources.len(), (GLANCE, GLANCE * 3 / 4), 2, Filmstrip::SIDE);
        let seen: Vec<_> = sources.par_iter().map(|src| studio.glance(src, &base, grid)).collect();
        let (mut files, mut failed, mut cells) = (Vec::new(), Vec::new(), Vec::new());
        for (src, seen) in sources.iter().zip(seen) {
            match seen {
                Ok((item, mut cell)) => {
                    let name = studio.shelve(item.clone())?;
                    files.push(listed(&name, &item)?);
                    cell.label.insert(0, name);
                    cells.push(cell);
                }
                Err(error) => {
                    failed.push(json!({ "path": src.chars().take(300).collect::<String>(), "error": error.hint }))
                }
            }
        }
        if files.is_empty() {
            let causes: Vec<_> = failed.iter().filter_map(|failure| failure["error"].as_str()).take(5).collect();
            return Err(Error::new(Kind::Media, format!("nothing was imported: {}", causes.join(" | "))));
        }
        let result = json!({ "files": files, "failed": Some(failed).filter(|failed| !failed.is_empty()) });
        Ok(Reply { images: jpegs(&[grid.sheet(cells, "#7c808a")], BUDGET)?, ..result.into() })
    }
}

/// What an agent is told of an item that has a name in the library. Its tones are for the composer.
pub(super) fn listed(name: &str, item: &Item) -> Result<document::Json> {
    let mut about: document::Object = serde_json::from_str(&item.about)?;
    about.shift_remove("tones");
    Ok(merged([json!({ "src": format!("media:{name}") }), about.into()]))
}

/// A folder's files in the order of their names, with numbers in order too. Anything else is itself.
fn expand(path: String, base: &Path) -> Vec<String> {
    let Ok(entries) = std::fs::read_dir(absolute(Path::new(&path), base)) else { return vec![path] };
    let files = entries
        .flatten()
        .filter(|entry| entry.path().is_file() && !entry.file_name().to_string_lossy().starts_with('.'));
    let mut files: Vec<String> = files.map(|entry| entry.path().to_string_lossy().into()).collect();
    files.sort_by_cached_key(|name| (name.replace(|c: char| c.is_ascii_digit(), ""), name.len(), name.clone()));
    files
}

impl Studio {
    /// Puts one picture in the library, and returns its `src` there.
    pub(super) fn import_file(&self, src: &str, base: &Path) -> Result<String> {
        Ok(format!("media:{}", self.shelve(self.item(src, base)?)?))
    }

    /// Describes one file.
    pub(super) fn item(&self, src: &str, base: &Path) -> Result<Item> {
        Ok(self.glance(src, base, Grid::new(1, (GLANCE, GLANCE), 0, Filmstrip::SIDE))?.0)
    }

    /// Keeps a file, and describes it.
    fn glance(&self, src: &str, base: &Path, grid: Grid) -> Result<(Item, Cell)> {
        let source =
            json!({ "variables": { "src": "" }, "elements": [{ "type": "image", "src": "{{src}}", "fit": "fill" }] });
        let mut draft = Draft::new(Document::new(source)?, base.into());
        let found = self.find(src, &draft).map_err(|fault| Error::new(Kind::Media, fault.message))?;
        let (probe, mut cell, mut light, mut color) = (&found.pin.probe, Cell::default(), None, None);
        let content = self.keep(&found.path, found.pin.content)?;
        if let Some(visual) = probe.visual() {
            let middle = probe.duration().unwrap_or_default() * 0.5;
            draft.document =
                Document::new(merged([draft.document.json().clone(), json!({ "duration": middle.seconds() + 1.0 })]))?;
            let compiled = self.compile(
                &draft,
                &Inputs { values: [("src".into(), src.into())].into_iter().collect(), ..Inputs::default() },
            );
            compiled.check()?;
            let within = |(width, height): (u32, u32)| {
                let scale =
                    (f64::from(width) / f64::from(visual.width)).min(f64::from(height) / f64::from(visual.height));
                [visual.width, visual.height].map(|side| (f64::from(side) * scale).max(1.0) as u32).into()
            };
            let small = self.renderer.still(&compiled.production, middle, within((GLANCE, GLANCE)))?;
            (cell.mark, light) =
                (Some(focus(&small)), (visual.opaque && probe.duration().is_none()).then(|| tones(&small)));
            color = Some(main_color(&small));
            cell.picture = self.renderer.still(&compiled.production, middle, within(grid.cell))?;
        }
        let kind = match probe {
            Probe::Image(_) => "image",
            Probe::Clip { visual: Some(_), .. } => "video",
            Probe::Clip { .. } => "audio",
            Probe::Font => "font",
            Probe::Subtitles { .. } => "subtitles",
        };
        cell.icon = probe.visual().is_none().then_some(if probe.sound().is_some() { "audio-lines" } else { "type" });
        let (size, length, has_sound) =
            (probe.visual().map(|visual| (visual.width, visual.height)), probe.duration(), probe.sound().is_some());
        let facts = [
            size.map_or(Some(kind.into()), |(width, height)| Some(format!("{width}×{height}"))),
            length.map(|length| format!("{:.1} s", length.seconds())),
            (kind == "video").then(|| if has_sound { "sound" } else { "silent" }.into()),
        ];
        cell.label = vec![facts.into_iter().flatten().collect::<Vec<String>>().join(" · ")];
        let about = json!({
            "kind": kind,
            "width": size.map(|size| size.0),
            "height": size.map(|size| size.1),
            "duration": length.map(Time::rounded),
            "sound": length.map(|_| has_sound),
            "loudness": self.renderer.loudness(&found.path, found.pin.content, probe)?.map(|lufs| (lufs * 10.0).round() / 10.0),
            "transparent": probe.visual().is_some_and(|visual| !visual.opaque).then_some(true),
            "color": color,
            "tones": light,
            "focus": cell.mark.map(|shares| shares.map(|share| format!("{:.0}%", share * 100.0))),
        });
        let name = match src.strip_prefix("media:") {
            _ if src.starts_with("data:") => format!("{kind}-{}", &content[..8]),
            _ if src.contains("://") => src
                .split(['?', '#'])
                .next()
                .unwrap_or(src)
                .rsplit('/')
                .find(|part| !part.is_empty())
                .unwrap_or(kind)
                .replace(['{', '}'], "_"),
            known => known.map_or_else(
                || Path::new(src).file_name().unwrap_or_default().to_string_lossy().replace(['{', '}'], "_"),
                String::from,
            ),
        };
        Ok((Item { name, content, about: Json::from(Reply::from(about).json).to_string() }, cell))
    }

    /// Lists an item under its name, or a numbered one if other content has that.
    fn shelve(&self, item: Item) -> Result<String> {
        let mut names = numbered(Path::new(&item.name)).map(|name| name.to_string_lossy().into_owned());
        loop {
            let name = names.next().unwrap_or_default();
            if self.store()?.add_item(&Item { name: name.clone(), ..item.clone() })? {
                return Ok(name);
            }
        }
    }
}
