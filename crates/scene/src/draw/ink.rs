//! The smallest box around what is painted. An operation's own bounds are quick to find, and far looser.

use frame::{Blend, Effect, Geometry, GlyphRun, Kind, Op, Style};
use kurbo::{Affine, BezPath, PathEl, Point, Rect, Shape, Stroke, StrokeOpts, Vec2};
use skrifa::{
    FontRef, GlyphId, MetadataProvider,
    instance::{NormalizedCoord, Size},
    outline::{DrawSettings, pen::PathElement},
};

/// A way to measure pictures.
#[derive(Debug, Clone, Copy)]
pub struct Gauge {
    /// From the picture to the coordinates that the box is upright in.
    pub into: Affine,
    /// Whether shadows and the spread of a blur count.
    pub halo: bool,
}

impl Gauge {
    /// The box around some operations, if they paint anything.
    pub fn around(self, ops: &[Op]) -> Option<Rect> {
        ops.iter().filter_map(|op| self.one(op)).filter(|rect| rect.area() > 0.0).reduce(|a, b| a.union(b))
    }

    fn one(self, op: &Op) -> Option<Rect> {
        let of_path = |path: BezPath, transform: Affine| (self.into * transform * path).bounding_box();
        let (ops, effect) = match op.kind() {
            Kind::Vector { geometry, transform, style: Style::Fill(_), .. } => {
                return Some(of_path(outline(geometry), *transform));
            }
            Kind::Vector { geometry, transform, style: Style::Stroke(stroke), .. } => {
                // Dashes may be countless, and lie within the whole line.
                let solid = Stroke { dash_pattern: Default::default(), ..(**stroke).clone() };
                let tolerance = 0.01 / super::zoom(*transform);
                return Some(of_path(
                    kurbo::stroke(outline(geometry), &solid, &StrokeOpts::default(), tolerance),
                    *transform,
                ));
            }
            Kind::Image { crop, transform, .. } => return Some((self.into * *transform).transform_rect_bbox(*crop)),
            Kind::Group { ops, effect } => (ops, effect),
        };
        let spread = |offset: Vec2, sigma: Vec2| {
            let (rect, reach) = (Self { into: Affine::IDENTITY, ..self }.around(ops)?, sigma * Effect::BLUR_REACH);
            Some(self.into.transform_rect_bbox((rect + offset).inflate(reach.x, reach.y)))
        };
        match effect {
            Effect::Clip { geometry, transform } => {
                Some(self.around(ops)?.intersect(of_path(outline(geometry), *transform)))
            }
            Effect::Matte { ops: stencil, mode } if !mode.invert => {
                Some(self.around(ops)?.intersect(self.around(stencil)?))
            }
            Effect::Blur { sigma } if self.halo => spread(Vec2::ZERO, *sigma),
            Effect::Shadow { offset, sigma, .. } if self.halo => spread(*offset, Vec2::splat(*sigma)),
            Effect::Shadow { .. } | Effect::Composite { blend: Blend::Atop, .. } => None,
            Effect::Warp(_) => Some(self.into.transform_rect_bbox(op.bounds())),
            _ => self.around(ops),
        }
    }
}

/// Any geometry as a path.
pub fn outline(geometry: &Geometry) -> BezPath {
    match geometry {
        Geometry::Rect(rect) => rect.to_path(0.0),
        Geometry::Path(outline) => outline.path().clone(),
        Geometry::Glyphs(run) => letters(run).unwrap_or_default(),
    }
}

/// The outlines of glyphs. A box stands for one that is a picture.
fn letters(run: &GlyphRun) -> Option<BezPath> {
    let (face, size) = (&run.face, Size::new(run.face.size));
    let font = FontRef::from_index(face.font.data.data(), face.font.index).ok()?;
    let coords: Vec<_> = face.coords.iter().map(|coord| NormalizedCoord::from_bits(*coord)).collect();
    let (outlines, at) = (font.outline_glyphs(), |x: f32, y: f32| Point::new(x.into(), y.into()));
    let picture = |id| {
        let colored = font.color_glyphs().get(id);
        if let Some(clip) = colored.as_ref().and_then(|glyph| glyph.bounding_box(&coords[..], size)) {
            return Some(Rect::from_points(at(clip.x_min, clip.y_min), at(clip.x_max, clip.y_max)));
        }
        let (line, advance) =
            (font.metrics(size, &coords[..]), font.glyph_metrics(size, &coords[..]).advance_width(id)?);
        (colored.is_some() || font.bitmap_strikes().glyph_for_size(size, id).is_some())
            .then(|| Rect::from_points(at(0.0, line.descent), at(advance, line.ascent)))
    };
    let mut all = BezPath::new();
    for glyph in &run.glyphs {
        let (id, mut drawn) = (GlyphId::new(glyph.id), Vec::<PathElement>::new());
        let place = Affine::new([1.0, 0.0, face.slant, -1.0, glyph.x.into(), glyph.y.into()]);
        if let Some(rect) = face.colored.then(|| picture(id)).flatten() {
            all.extend(place * rect.to_path(0.0));
            continue;
        }
        _ = outlines.get(id).map(|outline| outline.draw(DrawSettings::unhinted(size, &coords[..]), &mut drawn));
        all.extend(drawn.into_iter().map(|element| {
            place
                * match element {
                    PathElement::MoveTo { x, y } => PathEl::MoveTo(at(x, y)),
                    PathElement::LineTo { x, y } => PathEl::LineTo(at(x, y)),
                    PathElement::QuadTo { cx0, cy0, x, y } => PathEl::QuadTo(at(cx0, cy0), at(x, y)),
                    PathElement::CurveTo { cx0, cy0, cx1, cy1, x, y } => {
                        PathEl::CurveTo(at(cx0, cy0), at(cx1, cy1), at(x, y))
                    }
                    PathElement::Close => PathEl::ClosePath,
                }
        }));
    }
    Some(all)
}
