//! An SVG as an image's `src`. It is imported and compiled like any document, and the image then shows that scene.

use std::{collections::HashMap, fs, io::Read, path::Path, sync::Arc};

use document::{Diagnostic, Inputs, Probe, Severity, Visual, limits};
use frame::ContentId;
use scene::Scene;

use crate::{Compiled, Draft, Studio};

const CODEC: &str = "svg";
/// How much of a file is read to tell whether it is an SVG.
const HEAD: u64 = 1 << 16;
/// How deep SVGs may lie within SVGs, and how many may.
const DEPTH: usize = 4;
const INNER: usize = 200;

/// The SVGs of one document, and those within them.
#[derive(Default)]
pub(crate) struct Artworks {
    /// Those that are being compiled, outermost first.
    open: Vec<ContentId>,
    /// Each with about how many bytes it comes to, with those within it written out.
    done: HashMap<String, (Arc<Scene>, u64)>,
    inner: usize,
}

fn read(path: &Path, most: u64) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// What a file holds, if it is an SVG.
pub(crate) fn probe(path: &Path) -> media::Result<Option<Probe>> {
    if !formats::svg::is_one(&read(path, HEAD)?) {
        return Ok(None);
    }
    let size = formats::svg::size(&read(path, limits::BYTES + 1)?);
    let (width, height) = size.map_err(|fault| media::Error::Unreadable(fault.message))?;
    Ok(Some(Probe::Image(Visual { width, height, codec: CODEC.into(), ..Visual::default() })))
}

/// The `src` of what an SVG refers to. One from the web, the library or a `data:` URI reaches no local file.
fn beside(svg: &str, reference: &str) -> Option<String> {
    let is_data = |src| data_url::DataUrl::process(src).is_ok();
    let is_path = |src: &str| !src.contains("://") && !src.starts_with("media:");
    if is_data(reference) || ["font:", "http://", "https://"].iter().any(|kind| reference.starts_with(kind)) {
        Some(reference.into())
    } else if is_data(svg) {
        None
    } else if is_path(svg) {
        is_path(reference).then(|| Path::new(svg).with_file_name("").join(reference).to_string_lossy().into())
    } else {
        let address = url::Url::parse(svg).ok()?.join(reference).ok()?;
        ["http", "https"].contains(&address.scheme()).then(|| address.into())
    }
}

impl Studio {
    /// Gives each image whose file is an SVG its scene.
    pub(crate) fn embed_artworks(&self, compiled: &mut Compiled, draft: &Draft, artworks: &mut Artworks) {
        let (scene, mut wanted) = (compiled.scene(), Vec::new());
        for (src, path, id) in scene.composition().sources() {
            let pin =
                scene.pins().get(src).filter(|pin| pin.probe.visual().is_some_and(|visual| visual.codec == CODEC));
            wanted.extend(pin.map(|pin| (src.to_owned(), pin.content, path, id.map(String::from))));
        }
        let mut seen = std::collections::HashSet::new();
        wanted.retain(|(src, ..)| seen.insert(src.clone()));
        for (src, content, path, id) in wanted {
            let findings =
                self.compile_artwork(&src, content, compiled, draft, artworks).unwrap_or_else(|fault| vec![*fault]);
            if let Some((scene, _)) = artworks.done.get(&src) {
                compiled.production.scene.embed(&src, scene.clone());
            }
            let name: String = src.chars().take(if src.starts_with("data:") { 24 } else { 300 }).collect();
            compiled.findings.extend(findings.into_iter().map(|Diagnostic { rule, severity, message, .. }| {
                // It is the file that is wrong, and not the document.
                let rule = if severity == Severity::Error { "bad-media" } else { rule };
                Diagnostic { id: id.clone(), ..Diagnostic::new(severity, rule, &path, format!("`{name}`: {message}")) }
            }));
        }
        compiled.findings.sort_by_key(|finding| finding.severity);
    }

    /// Adds one to those that are done, and its files to those of `outer`.
    fn compile_artwork(
        &self,
        src: &str,
        content: ContentId,
        outer: &mut Compiled,
        draft: &Draft,
        artworks: &mut Artworks,
    ) -> Result<Vec<Diagnostic>, Box<Diagnostic>> {
        let fault = |message: String| Box::new(Diagnostic::error("bad-media", "", message));
        let too_many =
            || fault(format!("it holds SVGs more than {DEPTH} deep, or too many of them; put them into one file"));
        if artworks.done.contains_key(src) {
            return Ok(Vec::new());
        }
        if artworks.open.contains(&content) {
            return Err(fault("it shows itself, without end; take out that `image`".into()));
        }
        artworks.inner += usize::from(!artworks.open.is_empty());
        if artworks.open.len() > DEPTH || !artworks.open.is_empty() && artworks.inner > INNER {
            return Err(too_many());
        }
        let bytes =
            read(&outer.production.files[&content], limits::BYTES + 1).map_err(|error| fault(error.to_string()))?;
        let probe = |sources: &[&str]| self.probe_each(sources, |reference| beside(src, reference), draft);
        let mut opened = formats::from_bytes(&bytes, &formats::Choice::default(), &probe)?;
        opened.document.change_sources(&|reference| {
            beside(src, &reference.replace("{{'{{'}}", "{{")).map(|src| src.replace("{{", "{{'{{'}}"))
        });
        let own = opened.document.json().to_string().len() as u64;
        let inner = Draft {
            document: opened.document,
            base: draft.base.clone(),
            pinned: draft.pinned.clone(),
            warnings: opened.warnings,
        };
        artworks.open.push(content);
        let Compiled { production, findings, temporary } = self.compile_among(&inner, &Inputs::default(), artworks);
        artworks.open.pop();
        outer.production.files.extend(production.files);
        outer.temporary.extend(temporary);
        let within = production.scene.composition().sources().filter_map(|(src, ..)| Some(artworks.done.get(src)?.1));
        let weight = within.fold(own, u64::saturating_add);
        if weight > limits::BYTES * 2 {
            return Err(too_many());
        }
        artworks.done.insert(src.into(), (Arc::new(production.scene), weight));
        Ok(findings)
    }
}
