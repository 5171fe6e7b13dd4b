//! Groups, with their clips and masks, and images.

use document::Json;
use kurbo::{Affine, Rect};
use serde_json::json;
use usvg::{BlendMode, ClipPath, FillRule, Group, ImageRendering, Mask, MaskType, Node};

use super::{
    Importer, affine,
    layer::{self, Layer},
    path::outline,
    rect,
};
use crate::{
    import::{literal, object},
    vector::{data, places},
};

/// Groups deeper than this are dissolved if they can be, which leaves a document room for the ones that effects need.
const NESTING: usize = 12;
/// With more paths than this, neighbours share an element.
const CROWD: usize = 5000;
/// About what an element takes to write, besides its path.
const ELEMENT: isize = 200;

pub(super) fn is_crowded(root: &Group) -> bool {
    fn count(group: &Group) -> usize {
        group.children().iter().map(|node| if let Node::Group(inner) = node { count(inner) } else { 1 }).sum()
    }
    count(root) > CROWD
}

fn has_effects(group: &Group) -> bool {
    group.clip_path().is_some() || group.mask().is_some() || !group.filters().is_empty()
}

/// The paths of a clip as `masks`, if that is all that it has.
fn as_masks(group: &Group, matrix: Affine, masks: &mut Vec<Json>) -> Option<()> {
    for node in group.children() {
        match node {
            Node::Path(path) if !path.is_visible() => {}
            Node::Path(path) if path.fill()?.rule() == FillRule::NonZero => {
                let size = matrix.transform_rect_bbox(rect(path.data().bounds())).size();
                masks.push(json!({ "d": data(&(matrix * outline(path)), places(size.max_side())) }));
            }
            Node::Group(inner) if !has_effects(inner) => as_masks(inner, matrix * affine(inner.transform()), masks)?,
            _ => return None,
        }
    }
    Some(())
}

impl Importer<'_> {
    /// What is in a group, carried by a matrix.
    pub(super) fn children(&mut self, group: &Group, matrix: Affine) -> Layer {
        let mut layer = Layer::new();
        self.gather(group, matrix, &mut layer);
        layer
    }

    fn gather(&mut self, group: &Group, matrix: Affine, layer: &mut Layer) {
        for node in group.children() {
            self.room -= ELEMENT;
            match node {
                _ if self.is_full() => return,
                Node::Group(inner) if self.packs && !inner.should_isolate() => {
                    self.gather(inner, matrix * affine(inner.transform()), layer);
                }
                Node::Group(inner) => layer.extend(self.group(inner, matrix)),
                Node::Path(path) => self.path(path, matrix, layer),
                Node::Text(text) => layer.extend(self.text(text, matrix)),
                Node::Image(image) => {
                    let Some(src) = self.pictures.src(image.kind()).filter(|_| image.is_visible()) else { continue };
                    self.room -= src.len() as isize;
                    if matches!(image.rendering_mode(), ImageRendering::Pixelated | ImageRendering::CrispEdges) {
                        self.import.leave_out("", "`image-rendering`, so enlarged pictures are smooth");
                    }
                    let mut element = object([("type", "image".into())]);
                    let size = (image.size().width().into(), image.size().height().into());
                    element.extend(layer::boxed(Rect::from_origin_size((0.0, 0.0), size), matrix));
                    element.extend(object([("fit", "fill".into()), ("src", literal(src).into())]));
                    layer.push(element);
                }
            }
        }
    }

    fn group(&mut self, group: &Group, outer: Affine) -> Layer {
        let (matrix, bounds) =
            (outer * affine(group.transform()), group.stroke_bounding_box().map(rect).unwrap_or_default());
        let mut layer;
        if !has_effects(group) && (group.children().len() == 1 || self.depth >= NESTING) {
            layer = self.children(group, matrix);
        } else {
            self.depth += 1;
            layer = self.filtered(group, group.filters().len());
            if let Some(clip) = group.clip_path() {
                layer = self.clipped(layer, clip);
            }
            if let Some(mask) = group.mask() {
                layer = self.masked(layer, mask);
            }
            self.depth -= 1;
            if layer.len() > 1 && !has_effects(group) || !layer.is_empty() && matrix != Affine::IDENTITY {
                layer = vec![layer::group(layer::carrying(matrix, bounds), layer)];
            }
        }
        if group.isolate() {
            layer = layer::isolated(layer);
        }
        layer = layer::faded(layer, self.opacity(group.opacity()));
        if group.blend_mode() != BlendMode::Normal {
            layer = layer::under(layer, "blend_mode", group.blend_mode().to_string().into());
        }
        if self.depth < NESTING || layer.len() == 1 && !layer[0].contains_key("id") {
            self.named(layer, group.id())
        } else {
            layer
        }
    }

    fn clipped(&mut self, mut layer: Layer, clip: &ClipPath) -> Layer {
        let mut masks = Vec::new();
        layer = if as_masks(clip.root(), affine(clip.transform()), &mut masks).is_some() && !masks.is_empty() {
            self.room -= masks.iter().filter_map(|mask| mask["d"].as_str()).map(str::len).sum::<usize>() as isize;
            layer::under(layer, "masks", masks.into())
        } else {
            let stencil = self.children(clip.root(), affine(clip.transform()));
            self.through(layer, stencil, "alpha", false)
        };
        match clip.clip_path() {
            Some(next) => self.clipped(layer, next),
            None => layer,
        }
    }

    fn masked(&mut self, mut layer: Layer, mask: &Mask) -> Layer {
        if mask.kind() == MaskType::Luminance && mask.color_interpolation() == usvg::ColorInterpolation::LinearRGB {
            self.import
                .leave_out(&format!("#{}", mask.id()), "`color-interpolation: linearRGB`, so masks are read in sRGB");
        }
        let (mut stencil, area) = (self.children(mask.root(), Affine::IDENTITY), rect(mask.rect().to_rect()));
        if mask.root().layer_bounding_box().is_some_and(|bounds| !area.contains_rect(rect(bounds.to_rect()))) {
            stencil = layer::cut_to(stencil, area);
        }
        layer = self.through(layer, stencil, if mask.kind() == MaskType::Alpha { "alpha" } else { "luma" }, false);
        match mask.mask() {
            Some(next) => self.masked(layer, next),
            None => layer,
        }
    }

    pub(super) fn opacity(&self, opacity: usvg::Opacity) -> f64 {
        if self.is_hard { (f64::from(opacity.get()) * 127.0).min(1.0) } else { opacity.get().into() }
    }
}
