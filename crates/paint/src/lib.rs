//! The compositor: from a [`Frame`] to pixels.
//!
//! Runs of shapes and glyphs go to a rasteriser. Pictures, blurs, mattes and blending are done here, on
//! sprites that are kept for as long as frames go on using them.

mod blur;
mod dashes;
mod kernels;
mod mix;
mod ramp;
mod resample;
mod sheet;
mod sprites;
mod texture;
mod vectors;
mod warp;

use std::{collections::HashMap, ops::Range, sync::Arc};

use frame::{Blend, Effect, Frame, Geometry, Kind, Op, Picture, Source, Style};
use kurbo::Affine;
use peniko::{Color, Fill};
use ramp::Ramp;
use sheet::{Area, Sheet, View};
use sprites::{Sprite, Sprites};
pub use texture::Texture;

/// The pixels of each picture that a frame shows.
pub type Textures = HashMap<Source, Arc<Texture>>;

/// The rasteriser works in rows of this many, and so do the bands that are painted again.
const BAND: u32 = 4;

/// Paints one frame after another, each only where it differs from the last.
#[derive(Default)]
pub struct Painter {
    canvas: Picture,
    last: Option<Frame>,
    tools: Tools,
}

#[derive(Default)]
struct Tools {
    vectors: vectors::Rasteriser,
    resampler: resample::Resampler,
    sprites: Sprites,
}

impl Painter {
    /// Brings the picture up to `frame`, and returns the rows that changed.
    ///
    /// # Panics
    /// If `textures` lacks one of the frame's [sources](Frame::sources).
    pub fn paint(&mut self, frame: &Frame, textures: &Textures) -> Vec<Range<u32>> {
        let (width, height) = (frame.width(), frame.height());
        let whole = || std::iter::once(0..height).collect();
        let bands = self.last.as_ref().map_or_else(whole, |last| frame.changed_rows(last, BAND));
        if (self.canvas.width, self.canvas.height) != (width, height) {
            self.canvas = Picture::new(width, height);
        }
        let view = View { transform: Affine::IDENTITY, area: Area::sized(width, height) };
        let mut canvas = Sheet::blank(view.area, &mut self.canvas.data);
        for band in &bands {
            let mut sheet = canvas.rows(band.start as i32..band.end as i32);
            self.tools.draw(frame.ops(), &mut sheet, view, textures);
        }
        self.tools.sprites.age();
        self.last = Some(frame.clone());
        bands
    }

    /// The last frame that was painted.
    pub fn picture(&self) -> &Picture {
        &self.canvas
    }

    /// The same, for a caller that is done with the painter.
    pub fn into_picture(self) -> Picture {
        self.canvas
    }
}

impl Tools {
    /// Paints `ops` on a sheet, which may be only part of the view.
    fn draw(&mut self, ops: &[Op], sheet: &mut Sheet<'_>, view: View, textures: &Textures) {
        let area = sheet.area;
        let seen: Vec<_> = ops.iter().filter(|op| !view.reach(op.bounds()).within(area).is_empty()).collect();
        let is_vector = |op: &Op| vectors::can_draw(op, view);
        for run in seen.chunk_by(|a, b| is_vector(a) && is_vector(b)) {
            match (run, run[0].kind()) {
                _ if is_vector(run[0]) => self.vectors.draw(run, sheet, view, textures),
                ([_], Kind::Group { ops, effect: Effect::Composite { opacity, blend } }) => {
                    let members = self.sprite(ops, view, textures);
                    sheet.lay(&members, *opacity, *blend);
                }
                // What fills the sheet and is new in this frame would gain nothing from being a sprite first.
                ([op], _) if sheet.is_blank() && view.reach(op.bounds()) == area && self.sprites.is_new(op) => {
                    self.fill(op, sheet, view, textures);
                }
                (_, _) => {
                    let sprite = self.sprite(std::slice::from_ref(run[0]), view, textures);
                    sheet.lay(&sprite, 1.0, Blend::NORMAL);
                }
            }
        }
        sheet.pixels();
    }

    /// `ops` on a transparent sheet of their own. It is whole whichever band asks, so that all bands agree.
    fn sprite(&mut self, ops: &[Op], view: View, textures: &Textures) -> Arc<Sprite> {
        self.sprite_of(ops, View { area: view.reach(Op::union(ops)), ..view }, textures)
    }

    /// The same, on a sheet that is all of the view.
    fn sprite_of(&mut self, ops: &[Op], view: View, textures: &Textures) -> Arc<Sprite> {
        let key = Sprites::key(ops, view);
        if let Some(known) = self.sprites.get(key) {
            return known;
        }
        let mut sprite = self.sprites.blank(view.area);
        match ops {
            _ if view.area.is_empty() => {}
            [op] if !vectors::can_draw(op, view) && view.reach(op.bounds()) == view.area => {
                self.fill(op, &mut sprite.sheet(), view, textures)
            }
            _ => self.draw(ops, &mut sprite.sheet(), view, textures),
        }
        self.sprites.keep(key, sprite)
    }

    /// Paints a picture or a group on a blank sheet that is just as large as what is seen of it.
    fn fill(&mut self, op: &Op, sheet: &mut Sheet<'_>, view: View, textures: &Textures) {
        let view = View { area: sheet.area, ..view };
        let (ops, effect) = match op.kind() {
            Kind::Group { ops, effect } => (ops, effect),
            Kind::Image { source, crop, transform } => {
                return self.resampler.picture(&textures[source], *crop, view.transform * *transform, sheet);
            }
            Kind::Vector { geometry, transform, style, .. } => {
                let Some(ramp) = Ramp::of(op) else { return self.vectors.draw(&[op], sheet, view, textures) };
                ramp.paint(sheet, view);
                return self.clip(geometry, *transform, style.clone(), sheet, view, textures);
            }
        };
        match effect {
            // On a blank sheet every blend is plain painting.
            Effect::Composite { opacity, .. } => sheet.lay(&self.sprite(ops, view, textures), *opacity, Blend::NORMAL),
            Effect::Blur { sigma } => self.blur(ops, *sigma, None, sheet, view, textures),
            Effect::Shadow { offset, sigma, color } => {
                let view = View { transform: view.transform.pre_translate(*offset), ..view };
                self.blur(ops, kurbo::Vec2::splat(*sigma), Some(*color), sheet, view, textures);
            }
            Effect::Matte { ops: stencil, mode } => {
                self.draw(ops, sheet, view, textures);
                sheet.mask(&self.sprite(stencil, view, textures), *mode);
            }
            Effect::Clip { geometry, transform } => {
                self.draw(ops, sheet, view, textures);
                self.clip(geometry, *transform, Style::Fill(Fill::NonZero), sheet, view, textures);
            }
            Effect::Recolor(rows) => {
                self.draw(ops, sheet, view, textures);
                kernels::recolor(sheet.pixels(), *rows);
            }
            Effect::Warp(mesh) => self.warp(ops, mesh, sheet, view, textures),
        }
    }

    /// Keeps as much of each pixel as a shape covers.
    fn clip(
        &mut self,
        geometry: &Geometry,
        transform: Affine,
        style: Style,
        sheet: &mut Sheet<'_>,
        view: View,
        textures: &Textures,
    ) {
        if let (Geometry::Rect(rect), Style::Fill(_), true) = (geometry, &style, sheet::is_upright(transform)) {
            return sheet.trim((view.transform * transform).transform_rect_bbox(*rect));
        }
        let stencil = Op::vector(geometry.clone(), transform, style, frame::Brush::Solid(Color::WHITE));
        sheet.mask(&self.sprite(stencil.as_slice(), view, textures), frame::MatteMode { luma: false, invert: false });
    }
}
