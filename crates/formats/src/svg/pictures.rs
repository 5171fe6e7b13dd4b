//! The pictures that a file names or holds. usvg is told their sizes and no more: it opens nothing.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use usvg::{
    ImageHrefResolver, ImageKind,
    roxmltree::{Document, Node},
};

use crate::{Prober, import::Import};

/// The most files and addresses that are looked for.
const MOST: usize = 200;
/// A PNG starts so, and its width and height follow.
const HEADER: &[u8; 16] = b"\x89PNG\r\n\x1a\n\0\0\0\x0dIHDR";

struct Picture {
    src: String,
    size: Option<(u32, u32)>,
    is_shown: AtomicBool,
}

#[derive(Default)]
pub(super) struct Pictures {
    all: Vec<Picture>,
    /// By what usvg asks with: an address, or the content of a `data:` URI.
    places: HashMap<Vec<u8>, usize>,
}

pub(super) fn href<'x>(node: Node<'x, '_>) -> Option<&'x str> {
    let all = node.attributes().filter(|attribute| attribute.name() == "href");
    all.min_by_key(|attribute| attribute.namespace().is_some()).map(|attribute| attribute.value())
}

/// The `src` for a reference, in which a path is written as an address.
fn place(href: &str) -> String {
    let path = match href.strip_prefix("file://") {
        // A drive's letter has a slash before it.
        Some(path) if path.starts_with('/') => path.get(1..).filter(|rest| rest.get(1..2) == Some(":")).unwrap_or(path),
        _ if href.contains("://") => return href.into(),
        _ => href,
    };
    percent_encoding::percent_decode_str(path).decode_utf8_lossy().into()
}

impl Pictures {
    pub(super) fn new(xml: &Document<'_>, probe: Prober<'_>) -> Self {
        let (mut pictures, mut outside) = (Self::default(), 0);
        let images = xml.descendants().filter(|node| node.has_tag_name("image") || node.has_tag_name("feImage"));
        for href in images.filter_map(href).filter(|href| !href.starts_with('#')) {
            let (key, src) = match data_url::DataUrl::process(href) {
                Ok(uri) => (uri.decode_to_vec().ok().map(|(bytes, _)| bytes), href.trim().into()),
                Err(_) => (Some(href.into()), place(href.trim())),
            };
            let is_shown = key.is_none().into();
            if key.is_none_or(|key| *pictures.places.entry(key).or_insert(pictures.all.len()) == pictures.all.len()) {
                pictures.all.push(Picture { src, size: None, is_shown });
            }
        }
        let wanted = pictures.all.iter_mut().filter(|picture| {
            outside += usize::from(!picture.src.starts_with("data:"));
            outside <= MOST || picture.src.starts_with("data:")
        });
        let wanted: Vec<_> = wanted.collect();
        let probes = probe(&wanted.iter().map(|picture| picture.src.as_str()).collect::<Vec<_>>());
        for (picture, probe) in wanted.into_iter().zip(probes) {
            picture.size = probe.as_ref().and_then(|probe| probe.visual()).map(|visual| (visual.width, visual.height));
        }
        pictures
    }

    /// The start of a PNG of a picture's size, and then the picture's place in the list.
    fn stand_in(&self, key: &[u8]) -> Option<ImageKind> {
        let place = *self.places.get(key)?;
        self.all[place].is_shown.store(true, Ordering::Relaxed);
        let (width, height) = self.all[place].size?;
        let bytes = [&HEADER[..], &width.to_be_bytes(), &height.to_be_bytes(), &place.to_be_bytes()].concat();
        Some(ImageKind::PNG(Arc::new(bytes)))
    }

    pub(super) fn resolver(&self) -> ImageHrefResolver<'_> {
        ImageHrefResolver {
            resolve_data: Box::new(|_, data, _, _| self.stand_in(&data)),
            resolve_string: Box::new(|href, _, _| self.stand_in(href.as_bytes())),
        }
    }

    pub(super) fn src(&self, image: &ImageKind) -> Option<&str> {
        let ImageKind::PNG(bytes) = image else { return None };
        Some(&self.all.get(usize::from_be_bytes(*bytes.last_chunk()?))?.src)
    }

    pub(super) fn report(&self, import: &mut Import) {
        for picture in
            self.all.iter().filter(|picture| picture.size.is_none() && picture.is_shown.load(Ordering::Relaxed))
        {
            let name: String = picture.src.chars().take(200).collect();
            let what = match name.starts_with("data:") {
                true => "an embedded picture that is damaged, or of a kind that cannot be read".into(),
                false => format!("the picture `{name}`, which is missing, damaged, or in a place that is not allowed"),
            };
            import.leave_out("", &what);
        }
    }
}
