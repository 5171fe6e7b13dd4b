//! From a file's bytes to its artboards, each a list of objects with its timelines.

use std::collections::{BTreeSet, HashMap};

use super::keys::{self, Field, Property, asset, kind, node, time};
use crate::{Result, refuse};

const MAJOR: u64 = 7;
/// The most objects in a file.
const OBJECTS: usize = 2_000_000;
/// The types of keyframe, each with the key of its value: a number, a colour, an id, a switch, a text and a count.
const KEYFRAMES: [(u32, u32); 6] = [(30, 70), (37, 88), (50, 122), (84, 181), (142, 280), (450, 631)];
/// The types of file that images and texts count among.
const ASSETS: [u32; 7] = [105, 141, 406, 529, 649, 970, 1071];

/// One object. Texts and bytes are places among the file's.
#[derive(Default)]
pub(super) struct Item {
    pub(super) kind: u32,
    values: Vec<(u32, f64)>,
}

impl Item {
    pub(super) fn given(&self, key: u32) -> Option<f64> {
        self.values.iter().rfind(|(own, _)| *own == key).map(|(_, value)| *value)
    }

    pub(super) fn get(&self, Property(key, usual): Property) -> f64 {
        self.given(key).unwrap_or(usual)
    }

    pub(super) fn is(&self, property: Property) -> bool {
        self.get(property) != 0.0
    }
}

/// What an id names in a list.
pub(super) fn nth<T>(list: &[T], id: f64) -> Option<&T> {
    list.get(usize::try_from(id as i64).ok()?)
}

pub(super) struct Keyframe {
    pub(super) frame: f64,
    pub(super) value: f64,
    /// The id of its easing, unless it holds.
    pub(super) easing: Option<f64>,
}

/// The keyframes of one property of one object.
pub(super) struct Track {
    pub(super) object: usize,
    pub(super) key: u32,
    pub(super) keyframes: Vec<Keyframe>,
}

pub(super) struct Timeline {
    pub(super) item: Item,
    pub(super) tracks: Vec<Track>,
}

pub(super) struct Board {
    /// The first is the artboard itself.
    pub(super) items: Vec<Item>,
    pub(super) timelines: Vec<Timeline>,
    pub(super) machines: Vec<Item>,
    /// The types of all that is in it.
    pub(super) kinds: BTreeSet<u32>,
}

pub(super) struct Asset<'b> {
    pub(super) name: &'b str,
    pub(super) bytes: Option<&'b [u8]>,
}

#[derive(Default)]
pub(super) struct File<'b> {
    pub(super) boards: Vec<Board>,
    pub(super) assets: Vec<Asset<'b>>,
    blobs: Vec<&'b [u8]>,
}

struct Reader<'b>(&'b [u8]);

fn cut_short<T>() -> Result<T> {
    refuse("unreadable", "the Rive file is cut short or damaged; export or copy it again")
}

impl<'b> Reader<'b> {
    fn take(&mut self, count: u64) -> Result<&'b [u8]> {
        usize::try_from(count).ok().and_then(|count| self.0.split_off(..count)).map_or_else(cut_short, Ok)
    }

    /// LEB128.
    fn whole(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.take(1)?[0];
            value |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        cut_short()
    }

    fn word(&mut self) -> Result<u32> {
        Ok(self.take(4)?.iter().rev().fold(0, |word, byte| word << 8 | u32::from(*byte)))
    }

    /// The next of a list of keys that ends in 0.
    fn key(&mut self) -> Result<Option<u64>> {
        Ok(Some(self.whole()?).filter(|key| *key != 0))
    }

    /// How the properties that it lists are stored, so that those that are unknown can be skipped.
    fn table_of_contents(&mut self) -> Result<HashMap<u64, Field>> {
        let (mut keys, mut fields) = (Vec::new(), HashMap::new());
        while let Some(key) = self.key()? {
            if keys.len() > usize::from(u16::MAX) {
                return cut_short();
            }
            keys.push(key);
        }
        for four in keys.chunks(4) {
            let word = self.word()? as usize;
            let field = |at: usize| [Field::Whole, Field::Bytes, Field::Float, Field::Color][word >> (at * 2) & 3];
            fields.extend(four.iter().enumerate().map(|(at, key)| (*key, field(at))));
        }
        Ok(fields)
    }
}

impl<'b> File<'b> {
    pub(super) fn read(bytes: &'b [u8]) -> Result<Self> {
        let mut reader = Reader(bytes);
        reader.take(4)?;
        let (major, _minor, _id) = (reader.whole()?, reader.whole()?, reader.whole()?);
        if major != MAJOR {
            return refuse(
                "unknown-format",
                format!("this is version {major} of Rive's format, and {MAJOR} is read; export it again"),
            );
        }
        let (fields, mut file, mut keyed) = (reader.table_of_contents()?, Self::default(), 0);
        for _ in 0..OBJECTS {
            if reader.0.is_empty() {
                return if file.boards.is_empty() { cut_short() } else { Ok(file) };
            }
            let item = file.item(&mut reader, &fields)?;
            if item.kind == kind::KEYED_OBJECT {
                keyed = item.get(time::OBJECT) as usize;
            }
            file.add(item, keyed);
        }
        refuse("limit", format!("the Rive file has more than the limit of {OBJECTS} objects"))
    }

    fn item(&mut self, reader: &mut Reader<'b>, fields: &HashMap<u64, Field>) -> Result<Item> {
        let mut item = Item { kind: reader.whole()?.try_into().unwrap_or(u32::MAX), values: Vec::new() };
        while let Some(key) = reader.key()? {
            let value = match fields.get(&key).copied().or(keys::field(key)) {
                Some(Field::Whole) => reader.whole()? as f64,
                Some(Field::Float) => {
                    Some(f32::from_bits(reader.word()?)).filter(|value| value.is_finite()).unwrap_or(0.0).into()
                }
                Some(Field::Color) => reader.word()?.into(),
                Some(Field::Bytes) => {
                    let length = reader.whole()?;
                    self.blobs.push(reader.take(length)?);
                    self.blobs.len() as f64 - 1.0
                }
                None => return cut_short(),
            };
            if item.values.len() > 200 {
                return cut_short();
            }
            item.values.push((key as u32, value));
        }
        Ok(item)
    }

    /// An object belongs to the last one before it that can hold it.
    fn add(&mut self, item: Item, keyed: usize) -> Option<()> {
        match item.kind {
            kind::ARTBOARD => {
                self.boards.push(Board {
                    items: Vec::new(),
                    timelines: Vec::new(),
                    machines: Vec::new(),
                    kinds: BTreeSet::new(),
                });
            }
            kind::CONTENTS => {
                let bytes = nth(&self.blobs, item.get(asset::BYTES)).copied();
                self.assets.last_mut()?.bytes.get_or_insert(bytes?);
            }
            kind if ASSETS.contains(&kind) => {
                self.assets.push(Asset { name: self.text(item.get(asset::NAME)), bytes: None })
            }
            _ => {}
        }
        let board = self.boards.last_mut()?;
        board.kinds.insert(item.kind);
        let value = KEYFRAMES.iter().find(|(kind, _)| *kind == item.kind).map(|(_, key)| *key);
        match (item.kind, value) {
            (kind::TIMELINE, _) => board.timelines.push(Timeline { item, tracks: Vec::new() }),
            (kind::MACHINE, _) => board.machines.push(item),
            (kind::KEYED_PROPERTY, _) => {
                let track = Track { object: keyed, key: item.get(time::PROPERTY) as u32, keyframes: Vec::new() };
                board.timelines.last_mut()?.tracks.push(track);
            }
            (_, Some(key)) => {
                let blends = KEYFRAMES[..2].iter().any(|(_, own)| *own == key);
                let is_id = [KEYFRAMES[2].1, KEYFRAMES[4].1].contains(&key);
                let keyframes = &mut board.timelines.last_mut()?.tracks.last_mut()?.keyframes;
                keyframes.push(Keyframe {
                    frame: item.get(time::FRAME).max(keyframes.last().map_or(0.0, |last| last.frame)),
                    value: item.given(key).unwrap_or(if is_id { -1.0 } else { 0.0 }),
                    easing: (blends && item.is(time::MOVES)).then(|| item.get(time::EASING)),
                });
            }
            (kind, _) if keys::is_listed(kind) => board.items.push(item),
            _ => {}
        }
        Some(())
    }

    pub(super) fn text(&self, place: f64) -> &'b str {
        nth(&self.blobs, place).and_then(|bytes| bytes.utf8_chunks().next()).map_or("", |chunk| chunk.valid())
    }

    pub(super) fn name(&self, item: &Item) -> &'b str {
        self.text(item.given(time::NAME.0).unwrap_or(item.get(node::NAME)))
    }
}
