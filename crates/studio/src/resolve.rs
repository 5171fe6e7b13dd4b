//! From a document to a scene: each `src` becomes a hash and a probe. This is the only step that reads users' files.

use std::{
    collections::{BTreeMap, HashMap},
    fs,
    io::{Read, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use document::{Diagnostic, Document, Inputs, Probe, Severity, limits};
use frame::ContentId;
use media::Cache;
use rayon::prelude::*;
use render::Production;
use scene::{FontFile, Pin, Scene};
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use crate::{
    Error, Kind, Result, Studio,
    artwork::{self, Artworks},
    settings::absolute,
    write_file,
};

/// Below this many bytes, hashing a file is as quick as remembering its hash.
const SMALL: u64 = 1 << 20;
/// A file changed this recently might change again without its times showing it.
const SETTLED: Duration = Duration::from_secs(3);

/// The hash of each file that a document names, by its `src`. A `data:` URI is its own content, and has none.
pub(crate) type Pinned = BTreeMap<String, String>;

/// A document, with all that says what its `src`s mean.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Draft {
    /// The document.
    pub document: Document,
    /// The folder that relative paths start from. Without one, only pinned files are used.
    pub(crate) base: Option<PathBuf>,
    /// The copies that stand in for files that are gone.
    pub(crate) pinned: Pinned,
    /// What importing it left out.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

impl Draft {
    pub(crate) fn new(document: Document, base: PathBuf) -> Self {
        Self { document, base: Some(base), pinned: Pinned::new(), warnings: Vec::new() }
    }

    /// Rewrites the relative paths in an imported document so that they hold from another folder.
    pub fn move_to(&mut self, folder: &Path) {
        let Some(base) =
            self.base.replace(absolute(folder, Path::new("."))).filter(|base| Some(base) != self.base.as_ref())
        else {
            return;
        };
        self.document.change_sources(&|src| {
            let is_relative =
                Path::new(src).is_relative() && !src.contains([':', '{']) && !is_hosted(src) && !src.starts_with('~');
            is_relative.then(|| base.join(src).to_string_lossy().replace("{{", "{{'{{'}}"))
        });
    }
}

/// A document made ready to show.
#[derive(Debug)]
pub struct Compiled {
    pub(crate) production: Production,
    /// All that is wrong with it, errors first.
    pub findings: Vec<Diagnostic>,
    pub(crate) temporary: Vec<TempPath>,
}

impl Compiled {
    /// Its scene, which is only a sketch if any finding is an error.
    pub fn scene(&self) -> &Scene {
        &self.production.scene
    }

    /// Refuses it if it cannot be shown as it is meant.
    pub fn check(&self) -> Result<()> {
        Error::refuse(&self.findings, Diagnostic::is_error)
    }
}

/// A file that has been found and probed.
pub(crate) struct Found {
    pub(crate) path: PathBuf,
    pub(crate) pin: Pin,
    temporary: Option<TempPath>,
    /// The file itself is gone, and this is the copy that was pinned.
    stands_in: bool,
}

/// Whether a `src` is one of the ids that Creatomate gives to uploads.
fn is_hosted(src: &str) -> bool {
    src.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && src.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
}

/// Reads `1080x1920`, or a shape such as `9:16`, whose shorter side is then 1080.
pub fn parse_size(text: &str) -> std::result::Result<(u32, u32), String> {
    let sides = |mark: &[char]| {
        text.split_once(mark).and_then(|(a, b)| Some((a.trim().parse::<u32>().ok()?, b.trim().parse::<u32>().ok()?)))
    };
    let shaped = sides(&[':'])
        .map(|(a, b)| [a, b].map(|side| ((540.0 * f64::from(side) / f64::from(a.min(b))).round() * 2.0) as u32).into());
    let size =
        sides(&['x', '×']).or(shaped).filter(|(a, b)| [a, b].iter().all(|side| (1..=limits::SIDE).contains(side)));
    size.ok_or_else(|| {
        format!("expected a size such as 1080x1920, with sides up to {}, or a shape such as 16:9", limits::SIDE)
    })
}

impl Studio {
    /// Reads a file in any format.
    pub fn open(&self, path: &Path, choice: &formats::Choice) -> Result<Draft> {
        let mut bytes = Vec::new();
        let read = fs::File::open(path).and_then(|file| file.take(limits::BYTES + 1).read_to_end(&mut bytes));
        read.map_err(|error| {
            Box::new(Diagnostic::error("unreadable", "", format!("{} cannot be read: {error}", path.display())))
        })?;
        let path = absolute(path, Path::new("."));
        self.import(path.parent().unwrap_or(&path), |probe| formats::from_bytes(&bytes, choice, probe))
    }

    /// Takes the text of a file in any format.
    pub(crate) fn draft_text(&self, text: &str, choice: &formats::Choice, base: &Path) -> Result<Draft> {
        self.import(base, |probe| formats::from_bytes(text.as_bytes(), choice, probe))
    }

    /// Takes JSON in any format.
    pub(crate) fn draft(&self, source: document::Json, base: &Path) -> Result<Draft> {
        self.import(base, |probe| formats::from_json(source, probe))
    }

    fn import(
        &self,
        base: &Path,
        read: impl FnOnce(formats::Prober<'_>) -> std::result::Result<formats::Opened, Box<Diagnostic>>,
    ) -> Result<Draft> {
        let empty = Draft::new(document::Object::new().into(), base.into());
        let opened = read(&|sources| self.probe_each(sources, |src| Some(src.into()), &empty))?;
        Ok(Draft { document: opened.document, warnings: opened.warnings, ..empty })
    }

    /// What the files that an importer asks about hold. `place` gives the `src` of each, if it may be read.
    pub(crate) fn probe_each(
        &self,
        names: &[&str],
        place: impl Fn(&str) -> Option<String> + Sync,
        draft: &Draft,
    ) -> Vec<Option<Probe>> {
        let find = |src: String| match scene::fonts::pinned_as(&src) {
            Some(font) => self.find_font(&font, draft).ok(),
            None => self.find(&src, draft).ok(),
        };
        names.par_iter().map(|name| Some(find(place(name)?)?.pin.probe)).collect()
    }

    /// Some inputs with the saved kit that a document names, unless they have one.
    pub(crate) fn with_brand(&self, draft: &Draft, inputs: &Inputs) -> Inputs {
        let saved = || self.brand(draft.document.json()["brand"].as_str()?).ok()?;
        Inputs { brand: inputs.brand.clone().or_else(saved), ..inputs.clone() }
    }

    /// Reads a document, finds its files, and settles its times. Faults are among the result's findings.
    pub fn compile(&self, draft: &Draft, inputs: &Inputs) -> Compiled {
        self.compile_among(draft, inputs, &mut Artworks::default())
    }

    pub(crate) fn compile_among(&self, draft: &Draft, inputs: &Inputs, artworks: &mut Artworks) -> Compiled {
        let (mut composition, mut findings) = document::read(&draft.document, &self.with_brand(draft, inputs));
        if composition.nodes.len() > limits::ELEMENTS {
            composition.nodes.truncate(1);
            (composition.nodes[0].children, composition.nodes[0].subtree) = (Vec::new(), 0..1);
        }
        let mut sources: Vec<_> = composition.sources().map(|(src, ..)| src).collect();
        sources.sort_unstable();
        sources.dedup();
        let found: HashMap<_, _> = sources.into_par_iter().map(|src| (src.to_owned(), self.find(src, draft))).collect();
        for (src, path, id) in composition.sources() {
            let (severity, rule, message) = match &found[src] {
                Ok(found) if found.stands_in => (
                    Severity::Note,
                    "kept-copy",
                    format!("`{src}` cannot be had, so the copy that was kept of it is used"),
                ),
                Ok(_) => continue,
                Err(fault) => (Severity::Error, fault.rule, fault.message.clone()),
            };
            let finding = Diagnostic { id: id.map(String::from), ..Diagnostic::new(severity, rule, path, message) };
            if !findings.iter().rev().take(200).any(|known| *known == finding) {
                findings.push(finding);
            }
        }
        let (mut pins, mut files, mut temporary) = (HashMap::new(), HashMap::new(), Vec::new());
        for (src, found) in found.into_iter().filter_map(|(src, found)| Some((src, found.ok()?))) {
            files.insert(found.pin.content, found.path);
            pins.insert(src, found.pin);
            temporary.extend(found.temporary);
        }
        let (scene, more) = Scene::compile_with(composition, pins, &mut |font| {
            let found = self.find_font(font, draft).map_err(|error| error.hint)?;
            files.insert(found.pin.content, found.path);
            temporary.extend(found.temporary);
            Ok(found.pin)
        });
        findings.extend(more.into_iter().chain(draft.warnings.iter().cloned()));
        findings.sort_by_key(|finding| finding.severity);
        findings.truncate(200);
        for finding in &mut findings {
            let node = scene
                .composition()
                .nodes
                .iter()
                .skip(1)
                .position(|node| finding.id.is_some() && node.identity.id == finding.id);
            finding.time = node
                .filter(|_| !finding.is_error())
                .and_then(|node| scene.spans()[node + 1].showing)
                .map(|span| span.map(|time| time.rounded()));
        }
        let mut compiled = Compiled { production: Production { scene, files }, findings, temporary };
        self.embed_artworks(&mut compiled, draft, artworks);
        compiled
    }

    pub(crate) fn find(&self, src: &str, draft: &Draft) -> std::result::Result<Found, Box<Diagnostic>> {
        let name: String = src.chars().take(if src.starts_with("data:") { 24 } else { 300 }).collect();
        let fault = |rule, why: String| Box::new(Diagnostic::error(rule, "", format!("`{name}`: {why}")));
        if let Some((need, _)) = src.split_once(':').filter(|(need, _)| ["generate", "transcribe"].contains(need)) {
            let why = match need {
                "generate" => {
                    "this is to be made by a `provider`, and speech and pictures cannot be generated yet; give a file in its place"
                }
                _ => {
                    "this is to be transcribed from `transcript_source`, and speech cannot be transcribed yet; give timed words or an SRT file"
                }
            };
            return Err(fault("needs-speech", why.into()));
        }
        let (mut temporary, mut stands_in) = (None, false);
        let (path, content) = match (self.locate(src, draft.base.as_deref(), &mut temporary), draft.pinned.get(src)) {
            (Ok(place), _) => place,
            (Err(error), Some(hash)) if error.kind == Kind::NotFound => {
                stands_in = draft.base.is_some();
                self.blob(hash).map_err(|error| fault("missing-media", error.hint))?
            }
            (Err(error), _) => return Err(fault("missing-media", error.hint)),
        };
        let pin = self.pin_file(&path, content).map_err(|error| {
            fault(if matches!(error, media::Error::NoFfmpeg(_)) { "no-ffmpeg" } else { "bad-media" }, error.to_string())
        })?;
        Ok(Found { path, pin, temporary, stands_in })
    }

    fn pin_file(&self, path: &Path, content: Option<ContentId>) -> media::Result<Pin> {
        let content = content.map_or_else(|| self.hash(path), Ok)?;
        let look = || artwork::probe(path)?.map_or_else(|| self.renderer.ffmpeg().probe(path), Ok);
        let probe: Probe = self.renderer.cache().memo(&format!("probe {content}"), look)?;
        let font = (probe == Probe::Font).then(|| fs::read(path)).transpose()?.map(Arc::new);
        Ok(Pin { content, probe, font })
    }

    /// One of Google's fonts. A document keeps to the version that it has pinned, and the others share one copy for good.
    fn find_font(&self, font: &FontFile, draft: &Draft) -> Result<Found> {
        let kept = self.settings.font_folder().join(font.path);
        let (mut path, mut temporary) = (kept.clone(), None);
        if let Some(hash) = draft.pinned.get(&font.src()) {
            path = self.blob(hash)?.0;
        } else if !kept.is_file() {
            let download = self.downloader.fetch(&self.settings.font_address(font.path), &Cache::default())?;
            if self.pin_file(&download.path, Some(download.content))?.font.is_none() {
                return Err(Error::new(Kind::Media, "the server sent something that is not a font"));
            }
            if write_file(&kept, &fs::read(&download.path)?).is_err() {
                (path, temporary) = (download.path, download.temporary);
            }
        }
        Ok(Found { pin: self.pin_file(&path, None)?, path, temporary, stands_in: false })
    }

    fn blob(&self, hash: &str) -> Result<(PathBuf, Option<ContentId>)> {
        Ok((self.store()?.blobs().path(hash), hash.parse().ok()))
    }

    /// Where a `src`'s bytes are, with their hash if that is known already.
    fn locate(
        &self,
        src: &str,
        base: Option<&Path>,
        temporary: &mut Option<TempPath>,
    ) -> Result<(PathBuf, Option<ContentId>)> {
        let missing = |why: String| Error::new(Kind::NotFound, why);
        if let Ok(uri) = data_url::DataUrl::process(src) {
            let mut file = tempfile::NamedTempFile::new()?;
            file.write_all(
                &uri.decode_to_vec().map_err(|_| Error::arguments("its base64 is damaged or cut short"))?.0,
            )?;
            return Ok((temporary.insert(file.into_temp_path()).to_path_buf(), None));
        }
        let base = base.ok_or_else(|| missing("it was not pinned".into()))?;
        if let Some(name) = src.strip_prefix("media:") {
            let (store, advice) = (self.store()?, "the library has no such file; add it with `import_media`");
            if let Some(item) = store.item(name)? {
                return self.blob(&item.content);
            }
            return Err(missing(format!(
                "{advice}{}",
                expr::did_you_mean(name, store.items(1000, 0)?.iter().map(|item| item.name.as_str()))
            )));
        }
        if src.contains("://") {
            let download =
                self.downloader.fetch(src, self.renderer.cache()).map_err(|error| missing(error.to_string()))?;
            *temporary = download.temporary;
            return Ok((download.path, Some(download.content)));
        }
        let path = absolute(Path::new(src), base);
        if path.is_file() {
            return Ok((path, None));
        }
        if is_hosted(src) {
            return Err(missing(
                "this only names an asset that Creatomate hosts; download it, and give its path or address".into(),
            ));
        }
        let neighbours = path.parent().into_iter().flat_map(fs::read_dir).flatten().flatten().take(2000);
        let neighbours: Vec<_> = neighbours.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        let near = expr::did_you_mean(
            &path.file_name().unwrap_or_default().to_string_lossy(),
            neighbours.iter().map(String::as_str),
        );
        Err(missing(if path.exists() {
            format!("{} is not a file", path.display())
        } else {
            format!("there is no file at {}{near}", path.display())
        }))
    }

    fn hash(&self, path: &Path) -> std::io::Result<ContentId> {
        let about = fs::metadata(path)?;
        if about.len() < SMALL || about.modified()?.elapsed().unwrap_or_default() < SETTLED {
            return media::content_id(path);
        }
        let key = format!("hash {path:?} {} {:?}", about.len(), about.modified()?);
        // A copy can be given its original's length and time, but not these.
        #[cfg(unix)]
        let key = {
            use std::os::unix::fs::MetadataExt;
            format!("{key} {} {} {}", about.ino(), about.ctime(), about.ctime_nsec())
        };
        self.renderer.cache().memo(&key, || media::content_id(path).map(|content| content.0)).map(ContentId)
    }

    /// Keeps a copy of a file.
    pub(crate) fn keep(&self, path: &Path, content: ContentId) -> Result<String> {
        let hash = content.to_string();
        let kept = self.store()?.blobs().add(path, &hash, |copy| Ok(media::content_id(copy)?.to_string()));
        kept.map_err(store::Error::from)?;
        Ok(hash)
    }

    /// Keeps a copy of each file that a document uses.
    pub(crate) fn pin(&self, compiled: &Compiled) -> Result<Pinned> {
        let pins = compiled.scene().pins().iter().filter(|(src, _)| !src.starts_with("data:"));
        pins.map(|(src, pin)| Ok((src.clone(), self.keep(&compiled.production.files[&pin.content], pin.content)?)))
            .collect()
    }
}
