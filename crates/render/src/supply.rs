//! The pixels of the pictures and the footage that frames show.

use std::{collections::HashMap, sync::Arc};

use frame::{ContentId, Frame, Source};
use media::{Decoders, RawFrame};
use paint::{Texture, Textures};
use parking_lot::Mutex;
use rayon::prelude::*;
use scene::Pin;

use crate::{Error, Production, Result};

/// The most decoded pixels that are kept for later frames and later renders.
const BUDGET: u64 = 100_000_000;

/// The frames of footage in one frame.
pub(crate) type Footage = HashMap<Source, RawFrame>;

impl Production {
    fn pin(&self, content: ContentId) -> (&String, &Pin) {
        self.scene.pins().iter().find(|(_, pin)| pin.content == content).expect("frames show only pinned files")
    }

    pub(crate) fn blame(&self, content: ContentId, error: media::Error) -> Error {
        Error::Source { src: self.pin(content).0.chars().take(200).collect(), error }
    }

    pub(crate) fn footage(&self, frame: &Frame, decoders: &mut Decoders<'_>) -> Result<Footage> {
        let wanted = frame
            .sources()
            .into_iter()
            .filter_map(|source| Some((source, source.frame?, self.pin(source.content).1.probe.visual()?)));
        let decoded = wanted.map(|(source, number, visual)| {
            let raw = decoders.frame(source.content, &self.files[&source.content], visual, number);
            raw.map(|raw| (source, raw)).map_err(|error| self.blame(source.content, error))
        });
        let footage = decoded.collect();
        decoders.age();
        footage
    }
}

/// Whoever wants a picture first decodes it, and the others wait.
type Slot = Arc<Mutex<Option<Arc<Texture>>>>;

/// Decoded still pictures, the last used first.
#[derive(Default)]
pub(crate) struct Stills(Mutex<Vec<(Source, Slot)>>);

impl Stills {
    /// All that painting a frame needs. `last` is what the painter had for its frame before.
    pub(crate) fn textures(
        &self,
        production: &Production,
        frame: &Frame,
        footage: &Footage,
        last: &Textures,
    ) -> Result<Textures> {
        let (known, new): (Vec<_>, Vec<_>) = frame.sources().into_iter().partition(|source| last.contains_key(source));
        let made = new.into_par_iter().map(|source| match footage.get(&source) {
            Some(raw) => {
                Ok((source, Arc::new(Texture::new(raw.picture(), source.opaque).at(raw.part[0], raw.part[1]))))
            }
            None => Ok((source, self.get(production, source)?)),
        });
        let mut textures: Textures = made.collect::<Result<_>>()?;
        textures.extend(known.into_iter().map(|source| (source, last[&source].clone())));
        Ok(textures)
    }

    fn get(&self, production: &Production, source: Source) -> Result<Arc<Texture>> {
        let slot = self.slot(source);
        let mut slot = slot.lock();
        if let Some(known) = &*slot {
            return Ok(known.clone());
        }
        let picture = media::picture::read(&production.files[&source.content]).and_then(|picture| {
            let same = (picture.width, picture.height) == (source.width, source.height);
            if same {
                Ok(picture)
            } else {
                Err(media::Error::Unreadable("the file changed while it was being read; try again".into()))
            }
        });
        let picture = picture.map_err(|error| production.blame(source.content, error))?;
        Ok(slot.insert(Arc::new(Texture::new(picture, source.opaque))).clone())
    }

    fn slot(&self, source: Source) -> Slot {
        let mut kept = self.0.lock();
        let slot = kept.iter().position(|(known, _)| *known == source).map(|at| kept.remove(at).1).unwrap_or_default();
        let mut pixels = 0;
        kept.retain(|(source, _)| {
            pixels += u64::from(source.width) * u64::from(source.height);
            pixels <= BUDGET
        });
        kept.insert(0, (source, slot.clone()));
        slot
    }
}
