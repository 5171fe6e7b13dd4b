//! Filters. Each step becomes a key on the elements that go into it, which are written again for each use.

use document::Json;
use kurbo::{Affine, Rect, Vec2};
use serde_json::json;
use usvg::{
    Group,
    filtra_types::{
        self as types, ColorInterpolation, ColorMatrix, ComponentTransfer, CompositeOperator, Input, Primitive,
        TransferFunction,
    },
};

use super::{
    Importer, affine,
    layer::{self, Layer},
    rect,
};
use crate::{
    import::{number, object},
    vector::{color, places},
};

/// The most steps of one element's filters.
const STEPS: usize = 48;
/// About what a step takes to write.
const STEP: isize = 2000;

/// What a step that changes each pixel by itself comes to.
enum Recolor {
    /// Colour filters, and then a factor on opacity.
    Filter(Json, f64),
    /// One colour, and a factor on opacity.
    Flat([f64; 3], f64),
}

fn near(a: f32, b: f32) -> bool {
    (a - b).abs() < 2e-3
}

fn of_matrix(matrix: &ColorMatrix) -> Option<Recolor> {
    let amount = |amount: f32| number(amount.into(), 4);
    let rows = match *matrix {
        ColorMatrix::Saturate(factor) => return Some(Recolor::Filter(json!({ "saturate": amount(factor) }), 1.0)),
        ColorMatrix::HueRotate(angle) => return Some(Recolor::Filter(json!({ "hue_rotate": amount(angle) }), 1.0)),
        ColorMatrix::LuminanceToAlpha => return None,
        ColorMatrix::Matrix(ref cells) => cells.as_chunks::<5>().0,
    };
    let [0.0, 0.0, 0.0, alpha, 0.0] = rows[3] else { return None };
    if rows[..3].iter().all(|row| row[..4] == [0.0; 4]) {
        return Some(Recolor::Flat([0, 1, 2].map(|row| rows[row][4].clamp(0.0, 1.0).into()), alpha.into()));
    }
    // Each of these is some way from no change to a matrix of its own.
    let ends = [
        ("grayscale", [[0.2126, 0.7152, 0.0722]; 3]),
        ("sepia", [[0.393, 0.769, 0.189], [0.349, 0.686, 0.168], [0.272, 0.534, 0.131]]),
    ];
    ends.into_iter().find_map(|(name, end)| {
        let share = rows[0][1] / end[0][1];
        let cell = |row: usize, at: usize| {
            end[row].get(at).map_or(0.0, |end| end * share + f32::from(row == at) * (1.0 - share))
        };
        let fits = (0..15).all(|at| near(rows[at / 5][at % 5], cell(at / 5, at % 5)));
        fits.then(|| {
            Recolor::Filter(if share == 0.0 { Json::Null } else { json!({ name: amount(share) }) }, alpha.into())
        })
    })
}

fn of_transfer(transfer: &ComponentTransfer) -> Option<Recolor> {
    let line = |function: &TransferFunction| match function {
        TransferFunction::Identity => Some((1.0, 0.0)),
        TransferFunction::Linear { slope, intercept } => Some((*slope, *intercept)),
        TransferFunction::Table(values) if values.len() == 2 => Some((values[1] - values[0], values[0])),
        _ => None,
    };
    let ((slope, start), (alpha, 0.0)) = (line(&transfer.red)?, line(&transfer.alpha)?) else { return None };
    let (name, amount) = match () {
        _ if [&transfer.green, &transfer.blue].into_iter().any(|other| line(other) != Some((slope, start))) => {
            return None;
        }
        _ if (slope, start) == (1.0, 0.0) => return Some(Recolor::Filter(Json::Null, alpha.into())),
        _ if start == 0.0 => ("brightness", slope),
        _ if !near(start, (1.0 - slope) / 2.0) => return None,
        _ if slope < 0.0 => ("invert", start),
        _ => ("contrast", slope),
    };
    Some(Recolor::Filter(json!({ name: number(amount.into(), 4) }), alpha.into()))
}

fn recolor(primitive: &Primitive<Group>) -> Option<Recolor> {
    match primitive {
        Primitive::ColorMatrix(matrix) => of_matrix(matrix),
        Primitive::ComponentTransfer(transfer) => of_transfer(transfer),
        _ => None,
    }
}

/// The name of a step that has no counterpart.
fn lacking(primitive: &Primitive<Group>) -> Option<&'static str> {
    Some(match primitive {
        Primitive::ColorMatrix(_) if recolor(primitive).is_none() => "a free `feColorMatrix`",
        Primitive::ComponentTransfer(_) if recolor(primitive).is_none() => "a free `feComponentTransfer`",
        Primitive::Composite(composite) => match composite.operator {
            CompositeOperator::Arithmetic { k1: 0.0, k2: -1.0, k3: 1.0, k4: 0.0 } => return None,
            CompositeOperator::Arithmetic { .. } => "an arithmetic `feComposite`",
            _ => return None,
        },
        Primitive::ConvolveMatrix(_) => "`feConvolveMatrix`",
        Primitive::DiffuseLighting(_) | Primitive::SpecularLighting(_) => "lighting",
        Primitive::DisplacementMap(_) => "`feDisplacementMap`",
        Primitive::Tile(_) => "`feTile`",
        Primitive::Turbulence(_) => "`feTurbulence`",
        _ => return None,
    })
}

fn area(rect: types::Rect) -> Rect {
    Rect::from_origin_size((f64::from(rect.x), f64::from(rect.y)), (f64::from(rect.width), f64::from(rect.height)))
}

fn tint(own: types::Color, opacity: f32) -> Json {
    color([own.r, own.g, own.b, own.a * opacity].map(f64::from))
}

/// A layer, and a box around what it paints.
type Picture = (Layer, Rect);

fn within((layer, bounds): Picture, region: Rect) -> Picture {
    let slack = region.size().max_side() * 1e-3;
    match region.inflate(slack, slack).contains_rect(bounds) {
        true => (layer, bounds),
        false => (layer::cut_to(layer, region), bounds.intersect(region)),
    }
}

fn blurred((layer, bounds): Picture, sigma: Vec2) -> Picture {
    let (most, reach) = (sigma.x.max(sigma.y), bounds.inflate(sigma.x * 2.0, sigma.y * 2.0));
    if most <= 0.0 {
        return (layer, bounds);
    }
    // An uneven blur is an even one on a picture that is stretched for it.
    let squeeze = Affine::scale_non_uniform((sigma.x / most).max(0.01), (sigma.y / most).max(0.01));
    let even = layer::under(layer::moved(layer, squeeze.inverse(), bounds), "blur", number(most, places(most)));
    (layer::moved(even, squeeze, bounds), reach)
}

impl Importer<'_> {
    /// What is in a group, after the first `count` of its filters.
    pub(super) fn filtered(&mut self, group: &Group, count: usize) -> Layer {
        self.after(group, count).0
    }

    fn after(&mut self, group: &Group, count: usize) -> Picture {
        let Some(filter) = group.filters()[..count].last() else {
            let bounds = group.children().iter().filter_map(|node| match node {
                usvg::Node::Group(inner) => {
                    inner.layer_bounding_box()?.transform(inner.transform()).map(|bounds| bounds.to_rect())
                }
                other => other.stroke_bounding_box(),
            });
            let bounds = bounds.map(rect).reduce(|a, b| a.union(b)).unwrap_or_default();
            return (self.children(group, Affine::IDENTITY), bounds);
        };
        let is_long = group.filters().iter().map(|filter| filter.nodes().len().max(1)).sum::<usize>() > STEPS;
        let lack = filter.nodes().iter().find_map(|node| lacking(&node.primitive));
        if let Some(lack) = is_long.then_some("too many steps").or(lack) {
            self.import.leave_out(&format!("#{}", filter.id()), &format!("a filter with {lack}"));
            return self.after(group, if is_long { 0 } else { count - 1 });
        }
        match filter.nodes().len().checked_sub(1) {
            Some(last) => within(self.input(group, count, Input::Result(last)), area(filter.region)),
            None => Picture::default(),
        }
    }

    fn input(&mut self, group: &Group, count: usize, input: Input) -> Picture {
        self.room -= STEP;
        let index = match input {
            _ if self.is_full() => return Picture::default(),
            Input::Result(index) => index,
            Input::SourceGraphic | Input::SourceAlpha => {
                let (layer, bounds) = self.after(group, count - 1);
                return (
                    if input == Input::SourceAlpha { layer::under(layer, "overlay", "#000".into()) } else { layer },
                    bounds,
                );
            }
        };
        let filter = &group.filters()[count - 1];
        let (node, region) = (&filter.nodes()[index], area(filter.subregions()[index]));
        let take = |importer: &mut Self, at: usize| {
            node.inputs.get(at).map(|input| importer.input(group, count, *input)).unwrap_or_default()
        };
        let is_linear = node.color_interpolation == ColorInterpolation::LinearRgb;
        let blends = matches!(&node.primitive, Primitive::Blend(blend) if blend.mode != types::BlendMode::Normal);
        if is_linear && (blends || matches!(recolor(&node.primitive), Some(Recolor::Filter(Json::Object(_), _)))) {
            self.import.leave_out("", "`color-interpolation-filters: linearRGB`, so filters mix colours in sRGB");
        }
        let picture = match &node.primitive {
            Primitive::GaussianBlur(blur) => {
                let sigma = Vec2::new(blur.std_dev_x.into(), blur.std_dev_y.into());
                let [a, b, c, d, ..] =
                    affine(group.abs_transform()).pre_scale_non_uniform(sigma.x, sigma.y).as_coeffs();
                if (a * b + c * d).abs() > 0.3 * a.hypot(c) * b.hypot(d) {
                    self.import.leave_out(
                        &format!("#{}", filter.id()),
                        "the slant of an uneven blur, which spreads across and down",
                    );
                }
                blurred(take(self, 0), sigma)
            }
            Primitive::Offset(offset) => {
                let ((layer, bounds), shift) = (take(self, 0), Vec2::new(offset.dx.into(), offset.dy.into()));
                (layer::moved(layer, Affine::translate(shift), bounds), bounds + shift)
            }
            Primitive::DropShadow(own) => {
                let ((layer, bounds), shift) = (take(self, 0), Vec2::new(own.dx.into(), own.dy.into()));
                let blur = f64::from(own.std_dev_x + own.std_dev_y);
                let [x, y, size] =
                    [shift.x, shift.y, blur].map(|length| number(length, places(bounds.size().max_side())));
                let shadow = json!({ "color": tint(own.color, own.opacity), "x": x, "y": y, "blur": size });
                (layer::under(layer, "shadow", shadow), bounds.union(bounds.inflate(blur, blur) + shift))
            }
            Primitive::Flood(flood) if flood.opacity * flood.color.a <= 0.0 => Picture::default(),
            Primitive::Flood(flood) => {
                let mut plate = object([("type", "rect".into()), ("fill", tint(flood.color, flood.opacity))]);
                plate.extend(layer::boxed(region, Affine::IDENTITY));
                (vec![plate], region)
            }
            Primitive::Image(root) => {
                let layer = self.children(root, Affine::translate(region.origin().to_vec2()));
                (layer::cut_to(layer, region), region)
            }
            Primitive::Merge(_) => {
                (0..node.inputs.len()).fold(Picture::default(), |below, at| over(take(self, at), below))
            }
            Primitive::Blend(blend) => mixed(take(self, 0), take(self, 1), blend.mode.keyword()),
            Primitive::Composite(composite) => {
                let cut = |importer: &mut Self, at: usize, invert| {
                    let ((layer, bounds), (stencil, seen)) = (take(importer, at), take(importer, 1 - at));
                    (
                        importer.through(layer, stencil, "alpha", invert),
                        if invert { bounds } else { bounds.intersect(seen) },
                    )
                };
                match composite.operator {
                    CompositeOperator::Over => over(take(self, 0), take(self, 1)),
                    CompositeOperator::Lighter => mixed(take(self, 0), take(self, 1), "plus-lighter"),
                    CompositeOperator::In => cut(self, 0, false),
                    CompositeOperator::Out => cut(self, 0, true),
                    CompositeOperator::Atop => mixed(cut(self, 0, false), cut(self, 1, true), "plus-lighter"),
                    CompositeOperator::Xor => mixed(cut(self, 0, true), cut(self, 1, true), "plus-lighter"),
                    // The second less the first, which is how inner shadows are made.
                    CompositeOperator::Arithmetic { .. } => cut(self, 1, true),
                }
            }
            other => {
                let Some(recolor) = recolor(other) else {
                    self.import.leave_out(
                        &format!("#{}", filter.id()),
                        "`feMorphology`, so shadows and outlines do not spread",
                    );
                    return take(self, 0);
                };
                let (Recolor::Filter(_, alpha) | Recolor::Flat(_, alpha)) = recolor;
                let was_hard = self.is_hard;
                self.is_hard |= alpha >= 100.0;
                let (layer, bounds) = take(self, 0);
                self.is_hard = was_hard;

                let layer = match recolor {
                    Recolor::Filter(Json::Null, _) => layer,
                    Recolor::Filter(keys, _) => layer::under(layer, "filter", keys),
                    Recolor::Flat(parts, _) => {
                        let [r, g, b] = if is_linear { parts.map(encoded) } else { parts };
                        layer::under(layer, "overlay", color([r, g, b, 1.0]))
                    }
                };
                if alpha > 1.0 && alpha < 100.0 {
                    self.import.leave_out(&format!("#{}", filter.id()), "a filter's step that raises opacity");
                }
                (layer::faded(layer, alpha), bounds)
            }
        };
        if region == area(filter.region) { picture } else { within(picture, region) }
    }
}

/// From linear light to sRGB.
fn encoded(light: f64) -> f64 {
    if light <= 0.003_130_8 { light * 12.92 } else { 1.055 * light.powf(2.4f64.recip()) - 0.055 }
}

fn over((above, top): Picture, (below, bottom): Picture) -> Picture {
    let bounds = if below.is_empty() {
        top
    } else if above.is_empty() {
        bottom
    } else {
        top.union(bottom)
    };
    (below.into_iter().chain(above).collect(), bounds)
}

fn mixed((above, top): Picture, below: Picture, mode: &str) -> Picture {
    if mode == "normal" || below.0.is_empty() {
        return over((above, top), below);
    }
    let (layer, bounds) = over((layer::under(above, "blend_mode", mode.into()), top), below);
    (layer::isolated(layer), bounds)
}
