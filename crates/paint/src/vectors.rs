//! Shapes, glyphs and turned pictures. This is the only module that knows vello_cpu.

use std::sync::Arc;

use frame::{Blend, Brush, Effect, Geometry, Kind, Op, Style};
use kurbo::{Affine, BezPath, Rect, Shape, Stroke};
use peniko::{Color, Fill, ImageAlphaType, ImageQuality, ImageSampler};
use vello_cpu::{
    Glyph, Image, ImageSource, PixelMetadata, Pixmap, PixmapMut, RasterizerSettings, RenderContext, ResetOptions,
    Resources, TargetInit,
};

use crate::{
    BAND, Texture, Textures,
    dashes::{dashed, straightened},
    ramp::Ramp,
    sheet::{Area, Sheet, View},
};

/// A curve that strays less than this many pixels from a line is stroked as one.
const STRAIGHT: f64 = 0.005;

/// A picture as the rasteriser holds it.
pub(crate) struct Pattern(Arc<Pixmap>);

pub(crate) struct Rasteriser {
    context: RenderContext,
    resources: Resources,
    /// The line that is being stroked.
    line: BezPath,
}

impl Default for Rasteriser {
    fn default() -> Self {
        Self { context: RenderContext::new(1, 1), resources: Resources::new(), line: BezPath::new() }
    }
}

/// Whether an operation is for the rasteriser, with all that it holds.
pub(crate) fn can_draw(op: &Op, view: View) -> bool {
    match op.kind() {
        Kind::Vector { .. } => Ramp::of(op).is_none(),
        Kind::Image { transform, .. } => {
            !matches!((view.transform * *transform).as_coeffs(), [across, 0.0, 0.0, down, ..] if across > 0.0 && down > 0.0)
        }
        Kind::Group { ops, effect: Effect::Composite { blend: Blend::NORMAL, .. } }
        | Kind::Group { ops, effect: Effect::Clip { geometry: Geometry::Rect(_) | Geometry::Path(_), .. } } => {
            ops.iter().all(|op| can_draw(op, view))
        }
        Kind::Group { .. } => false,
    }
}

impl Rasteriser {
    /// Paints operations that it [can draw](can_draw).
    pub(crate) fn draw(&mut self, ops: &[&Op], sheet: &mut Sheet<'_>, view: View, textures: &Textures) {
        // The scene is the whole view, whichever rows are asked for, so that all bands agree to the last bit.
        let size = (view.area.width() as u16, view.area.height() as u16);
        self.context.reset_with(ResetOptions { size: Some(size), ..ResetOptions::default() });
        let origin = view.area.rect().origin().to_vec2();
        let area =
            Area { x0: 0, y0: sheet.area.y0 - view.area.y0, x1: size.0.into(), y1: sheet.area.y1 - view.area.y0 };
        let shifted = View { transform: view.transform.then_translate(-origin), area };
        ops.iter().for_each(|op| self.add(op, shifted, textures));
        self.context.flush();

        if sheet.is_blank() {
            return self.rasterise(sheet, view.area, TargetInit::Clear(Color::TRANSPARENT));
        }
        let reaches = || ops.iter().map(|op| shifted.reach(op.bounds()));
        let top = reaches().map(|reach| reach.y0).min().unwrap_or(area.y0) / BAND as i32 * BAND as i32;
        let bottom = reaches().map(|reach| reach.y1).max().unwrap_or(area.y0);
        if top.max(area.y0) < bottom {
            let mut rows = sheet.rows(view.area.y0 + top.max(area.y0)..view.area.y0 + bottom);
            self.rasterise(&mut rows, view.area, TargetInit::SrcOver);
        }
    }

    fn rasterise(&mut self, sheet: &mut Sheet<'_>, scene: Area, target_init: TargetInit) {
        let area = sheet.area;
        let target = PixmapMut::new(area.width() as u16, area.height() as u16, sheet.overwrite())
            .expect("a sheet has its area's pixels");
        let settings =
            RasterizerSettings { target_init, offset: (0, scene.y0 - area.y0), ..RasterizerSettings::default() };
        self.context.render_with(target, &mut self.resources, settings);
    }

    fn add(&mut self, op: &Op, view: View, textures: &Textures) {
        if view.reach(op.bounds()).is_empty() {
            return;
        }
        match op.kind() {
            Kind::Vector { geometry, transform, style, brush } => {
                self.context.set_transform(view.transform * *transform);
                match brush {
                    Brush::Solid(color) => self.context.set_paint(*color),
                    Brush::Gradient(gradient) => {
                        self.context.set_paint(gradient.0.clone());
                        self.context.set_paint_transform(gradient.1);
                    }
                }
                self.cover(geometry, style, (view.transform * *transform).spectral_norm());
            }
            Kind::Image { source, crop, transform } => {
                let transform = view.transform * *transform;
                let (level, placed) = textures[source].level(transform);
                let sampler = ImageSampler::new().with_quality(ImageQuality::Medium);
                self.context.set_transform(transform);
                self.context.set_paint(Image { image: ImageSource::Pixmap(pattern(level)), sampler });
                self.context.set_paint_transform(transform.inverse() * placed);
                self.context.fill_rect(crop);
            }
            Kind::Group { ops, effect } => {
                // A layer costs all of its clip's area, and with none the width of the frame.
                let ink = view.transform.transform_rect_bbox(Op::union(ops)).inflate(2.0, 2.0).expand();
                match effect {
                    Effect::Composite { opacity, .. } => {
                        self.context.set_transform(Affine::IDENTITY);
                        self.context.push_layer(Some(&ink.to_path(0.0)), None, Some(*opacity), None, None);
                    }
                    Effect::Clip { geometry, transform } => {
                        let transform = view.transform * *transform;
                        self.context.set_transform(transform);
                        self.context.set_fill_rule(Fill::NonZero);
                        let ink = Some(transform.inverse().transform_rect_bbox(ink)).filter(Rect::is_finite);
                        match (geometry, geometry.bounds()) {
                            (Geometry::Path(outline), _) => self.context.push_clip_layer(outline.path()),
                            (_, rect) => {
                                self.context.push_clip_layer(&rect.intersect(ink.unwrap_or(rect)).to_path(0.0))
                            }
                        }
                    }
                    _ => unreachable!("other effects are the compositor's"),
                }
                ops.iter().for_each(|op| self.add(op, view, textures));
                self.context.pop_layer();
            }
        }
    }

    fn cover(&mut self, geometry: &Geometry, style: &Style, zoom: f64) {
        let context = &mut self.context;
        match style {
            Style::Fill(rule) => context.set_fill_rule(*rule),
            Style::Stroke(stroke) => context.set_stroke((**stroke).clone()),
        }
        match (geometry, style) {
            (Geometry::Rect(rect), Style::Fill(_)) => context.fill_rect(rect),
            (Geometry::Rect(rect), Style::Stroke(_)) => context.stroke_rect(rect),
            (Geometry::Path(outline), Style::Fill(_)) => context.fill_path(outline.path()),
            (Geometry::Path(outline), Style::Stroke(stroke)) => {
                let dashes = (!stroke.dash_pattern.is_empty()).then(|| dashed(outline.path(), stroke));
                self.line.truncate(0);
                self.line.extend(straightened(dashes.as_ref().unwrap_or(outline.path()), STRAIGHT / zoom));
                context.set_stroke(Stroke { dash_pattern: Default::default(), ..(**stroke).clone() });
                context.stroke_path(&self.line);
            }
            (Geometry::Glyphs(run), _) => {
                let glyphs = run.glyphs.iter().map(|glyph| Glyph { id: glyph.id, x: glyph.x, y: glyph.y });
                // Hinting would make moving text shimmer.
                let mut builder = context
                    .glyph_run(&mut self.resources, &run.face.font)
                    .font_size(run.face.size)
                    .hint(false)
                    .normalized_coords(&run.face.coords);
                if run.face.slant != 0.0 {
                    builder = builder.glyph_transform(Affine::skew(-run.face.slant, 0.0));
                }
                // A glyph that its font cannot draw is left out, and the others are drawn.
                _ = if matches!(style, Style::Fill(_)) {
                    builder.fill_glyphs(glyphs)
                } else {
                    builder.stroke_glyphs(glyphs)
                };
            }
        }
    }
}

fn pattern(texture: &Texture) -> Arc<Pixmap> {
    let convert = || {
        let picture = &texture.picture;
        let about =
            PixelMetadata { may_have_transparency: !texture.opaque, alpha_type: ImageAlphaType::AlphaPremultiplied };
        Pattern(Arc::new(Pixmap::from_parts(picture.data.clone(), picture.width as u16, picture.height as u16, about)))
    };
    texture.pattern.get_or_init(convert).0.clone()
}
