//! Finished parts of frames, kept in case the next frames have them too.

use std::{collections::HashMap, sync::Arc};

use frame::{Hash, Hasher, Op};

use crate::{
    kernels::Pixel,
    sheet::{Area, Sheet, View},
};

/// How many frames a sprite that has been used again is kept without use. Others go after one.
const PATIENCE: u32 = 30;
/// The most bytes that one painter keeps.
const BUDGET: usize = 192 << 20;
/// How many buffers wait to be used again. Fresh memory costs a page fault for every 1,024 pixels.
const SPARES: usize = 6;

pub(crate) struct Sprite {
    pub(crate) area: Area,
    /// It may be longer than the area needs.
    data: Vec<u8>,
}

impl Sprite {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.data[..self.area.width() * self.area.height() * 4]
    }

    pub(crate) fn pixels(&self) -> &[Pixel] {
        self.bytes().as_chunks().0
    }

    /// A blank sheet that paints on it.
    pub(crate) fn sheet(&mut self) -> Sheet<'_> {
        let length = self.bytes().len();
        Sheet::blank(self.area, &mut self.data[..length])
    }
}

#[derive(Default)]
pub(crate) struct Sprites {
    /// Each with the number of frames that it has left.
    kept: HashMap<Hash, (Arc<Sprite>, u32)>,
    bytes: usize,
    spares: Vec<Vec<u8>>,
    /// What was painted without a sprite, in this frame and in the last.
    direct: [Vec<Hash>; 2],
}

impl Sprites {
    pub(crate) fn key(ops: &[Op], view: View) -> Hash {
        let (mut hasher, rect) = (Hasher::default(), view.area.rect());
        hasher.numbers(&view.transform.as_coeffs()).numbers(&[rect.x0, rect.y0, rect.x1, rect.y1]);
        ops.iter().fold(&mut hasher, |hasher, op| hasher.hash(op.hash())).finish()
    }

    /// Whether the last frame did not ask this too.
    pub(crate) fn is_new(&mut self, op: &Op) -> bool {
        self.direct[0].push(op.hash());
        !self.direct[1].contains(&op.hash())
    }

    pub(crate) fn get(&mut self, key: Hash) -> Option<Arc<Sprite>> {
        let (sprite, life) = self.kept.get_mut(&key)?;
        *life = PATIENCE;
        Some(sprite.clone())
    }

    pub(crate) fn keep(&mut self, key: Hash, sprite: Sprite) -> Arc<Sprite> {
        let sprite = Arc::new(sprite);
        if self.bytes + sprite.data.len() <= BUDGET && !self.kept.contains_key(&key) {
            self.bytes += sprite.data.len();
            self.kept.insert(key, (sprite.clone(), 2));
        }
        sprite
    }

    /// A sprite whose pixels are anything.
    pub(crate) fn blank(&mut self, area: Area) -> Sprite {
        let length = area.width() * area.height() * 4;
        let spare = self.spares.iter().position(|spare| (length..=length * 2).contains(&spare.len()));
        Sprite { area, data: spare.map_or_else(|| vec![0; length], |spare| self.spares.remove(spare)) }
    }

    pub(crate) fn recycle(&mut self, sprite: Sprite) {
        self.spares.insert(0, sprite.data);
        self.spares.truncate(SPARES);
    }

    /// Ends a frame.
    pub(crate) fn age(&mut self) {
        self.direct = [Vec::new(), std::mem::take(&mut self.direct[0])];
        let expired = self.kept.extract_if(|_, (_, life)| {
            *life -= 1;
            *life == 0
        });
        let mut expired: Vec<_> = expired.map(|(_, (sprite, _))| sprite).collect();
        // The largest are the ones worth having as spares.
        expired.sort_by_key(|sprite| sprite.data.len());
        for sprite in expired {
            self.bytes -= sprite.data.len();
            Arc::into_inner(sprite).into_iter().for_each(|sprite| self.recycle(sprite));
        }
    }
}
