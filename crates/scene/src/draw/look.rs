//! What any element's picture can have done to it: a box, masks, blur, shadows, a matte, opacity and blending.

use std::sync::Arc;

use document::model::{BlendMode, BlurAxis, Content, Mask, MaskMode, MatteMode, Node};
use frame::{Blend, Brush, Effect, Geometry, Op, Style};
use kurbo::{Affine, Join, Stroke, Vec2};
use peniko::{Color, Fill, Mix};

use super::{Located, brush, carry, filter, paths, zoom};

const FILL: Style = Style::Fill(Fill::NonZero);

/// Whether an element's content is cut to its box.
pub(super) fn clips(node: &Node) -> bool {
    // A container with no paint of its own has nothing else for a radius to round.
    let bare = node.kind.is_container() && node.surface.background.is_none() && node.stroke.stroke.is_none();
    node.look.clip || node.surface.border_radius.is_some() && (bare || matches!(node.content, Content::Media(_)))
}

/// Gives content its box's background, clip and border.
pub(super) fn boxed(mut content: Vec<Op>, located: &Located<'_>) -> Vec<Op> {
    let (subject, node, rect, transform) = (&located.subject, located.subject.node, located.own_box(), located.matrix);
    let radii = node
        .surface
        .border_radius
        .as_ref()
        .map(|radii| radii.at(&subject.clock, |radii| radii.resolve(rect.size(), subject.style.em)));
    let geometry = || paths::rounded(rect, radii.unwrap_or_default());
    if clips(node) {
        content = Op::apply(content, Effect::Clip { geometry: geometry(), transform });
    }
    let background =
        node.surface.background.as_ref().map(|paint| brush::brush(paint, &subject.clock, rect, subject.style.em));
    content.splice(0..0, background.and_then(|brush| Op::vector(geometry(), transform, FILL, brush)));
    // A text's stroke outlines its letters instead.
    if located.text.is_none()
        && let Some((stroke, brush)) = brush::stroke(&node.stroke, subject, rect, None)
    {
        content.extend(Op::vector(
            paths::rect(rect, radii.unwrap_or_default()).into(),
            transform,
            Style::Stroke(Arc::new(stroke)),
            brush,
        ));
    }
    content
}

/// Recolours, masks, blurs and shadows a picture.
pub(super) fn dress(mut ops: Vec<Op>, located: &Located<'_>) -> Vec<Op> {
    let (subject, look) = (&located.subject, &located.subject.node.look);
    let length = |length| subject.length(length, located.rect.size().min_side());
    for effect in look.filter.0.iter().filter_map(|(kind, amount)| filter::effect(*kind, amount.get(&subject.clock))) {
        ops = Op::apply(ops, effect);
    }
    for tint in &look.tint {
        let colors: Vec<_> = tint.colors.iter().map(|paint| brush::color(paint, &subject.clock)).collect();
        ops = filter::tinted(ops, &colors, tint.amount.at(&subject.clock, |share| share.0).min(1.0) as f32);
    }
    if let Some(paint) = &look.overlay {
        ops = overlaid(ops, brush::brush(paint, &subject.clock, located.own_box(), subject.style.em), located.matrix);
    }
    if !look.masks.is_empty() {
        ops = masked(ops, &look.masks, located);
    }
    if let Some(blur) = &look.blur {
        // A stretched element has a stretched blur.
        let [x, y] = [BlurAxis::Y, BlurAxis::X].map(|other| f64::from(look.blur_axis != other));
        let [a, b, c, d, ..] = located.matrix.pre_scale_non_uniform(x, y).as_coeffs();
        ops = Op::apply(ops, Effect::Blur { sigma: Vec2::new(a.hypot(c), b.hypot(d)) * length(blur).max(0.0) });
    }
    // As in CSS, the first shadow is on top.
    let shadows = look.shadow.iter().rev().flat_map(|shadow| {
        let turned = located.matrix.pre_rotate(shadow.rotation.get(&subject.clock).to_radians());
        let offset = carry(turned, Vec2::new(length(&shadow.x), length(&shadow.y)));
        let opacity = shadow.opacity.at(&subject.clock, |share| share.0).clamp(0.0, 1.0) as f32;
        let color = brush::color(&shadow.color, &subject.clock).multiply_alpha(opacity);
        let sigma = length(&shadow.blur).max(0.0) / 2.0 * zoom(located.matrix);
        Op::apply(ops.clone(), Effect::Shadow { offset, sigma, color })
    });
    let shadows: Vec<_> = shadows.collect();
    ops.splice(..if look.shadow.iter().any(|shadow| shadow.alone) { ops.len() } else { 0 }, shadows);
    ops
}

fn overlaid(ops: Vec<Op>, brush: Brush, transform: Affine) -> Vec<Op> {
    if let Brush::Solid(Color { components: color @ [.., alpha], .. }) = brush {
        let rows = std::array::from_fn(|row| {
            std::array::from_fn(
                |column| if column == 3 { color[row] * alpha } else { (1.0 - alpha) * f32::from(row == column) },
            )
        });
        return if alpha > 0.0 { Op::apply(ops, Effect::Recolor(rows)) } else { ops };
    }
    let everywhere = Geometry::Rect(transform.inverse().transform_rect_bbox(Op::union(&ops).expand()));
    let paint = Op::apply(
        Vec::from_iter(Op::vector(everywhere, transform, FILL, brush)),
        Effect::Composite { opacity: 1.0, blend: Blend::Atop },
    );
    Op::apply([ops, paint].concat(), Effect::Composite { opacity: 1.0, blend: Blend::NORMAL })
}

fn masked(ops: Vec<Op>, masks: &[Mask], located: &Located<'_>) -> Vec<Op> {
    let (clock, transform) = (&located.subject.clock, located.matrix);
    let settled = |mask: &Mask| {
        (
            Geometry::from((*mask.d.get(clock).0).clone()),
            mask.opacity.at(clock, |share| share.0),
            mask.expand.get(clock),
        )
    };
    if let [mask @ Mask { mode: MaskMode::Add | MaskMode::Intersect, invert: false, .. }] = masks
        && mask.blur.get(clock) <= 0.0
        && let (geometry, 1.0, 0.0) = settled(mask)
    {
        return Op::apply(ops, Effect::Clip { geometry, transform });
    }
    let white = || Brush::Solid(Color::WHITE);
    let bounds = Op::union(&ops).expand();
    let everything = || Vec::from_iter(Op::vector(Geometry::Rect(bounds), Affine::IDENTITY, FILL, white()));
    let through = |ops, stencil: Vec<Op>, invert| {
        Op::apply(ops, Effect::Matte { ops: stencil.into(), mode: frame::MatteMode { luma: false, invert } })
    };
    let mut stencil =
        if matches!(masks[0].mode, MaskMode::Subtract | MaskMode::Intersect) { everything() } else { Vec::new() };
    for mask in masks {
        let (geometry, opacity, expand) = settled(mask);
        let edge = Style::Stroke(Arc::new(Stroke::new(expand.abs() * 2.0).with_join(Join::Round)));
        let [mut shape, edge] =
            [FILL, edge].map(|style| Vec::from_iter(Op::vector(geometry.clone(), transform, style, white())));
        shape = if expand < 0.0 { through(shape, edge, true) } else { [shape, edge].concat() };
        shape = Op::apply(shape, Effect::Blur { sigma: Vec2::splat(mask.blur.get(clock).max(0.0) * zoom(transform)) });
        if mask.invert {
            shape = through(everything(), shape, true);
        }
        let blend = if mask.mode == MaskMode::Difference { Blend::Xor } else { Blend::NORMAL };
        shape = Op::apply(shape, Effect::Composite { opacity: opacity as f32, blend });
        stencil = match mask.mode {
            MaskMode::Add | MaskMode::Difference => [stencil, shape].concat(),
            MaskMode::Subtract | MaskMode::Intersect => through(stencil, shape, mask.mode == MaskMode::Subtract),
        };
    }
    through(ops, stencil, false)
}

/// Makes a picture ready to lie on those behind it.
pub(super) fn join(mut ops: Vec<Op>, node: &Node, matte: Option<Vec<Op>>, opacity: f64) -> Vec<Op> {
    if let (Some(stencil), Some(matte)) = (matte, &node.look.matte) {
        let mode = frame::MatteMode { luma: matte.mode == MatteMode::Luma, invert: matte.invert };
        ops = Op::apply(ops, Effect::Matte { ops: stencil.into(), mode });
    }
    if node.look.blend_mode == BlendMode::Normal && opacity >= 1.0 {
        return ops;
    }
    Op::apply(ops, Effect::Composite { opacity: opacity as f32, blend: blend(node.look.blend_mode) })
}

pub(super) fn blend(mode: BlendMode) -> Blend {
    // The modes are in the order of CSS, in both lists.
    const MIXES: [Mix; 16] = [
        Mix::Normal,
        Mix::Multiply,
        Mix::Screen,
        Mix::Overlay,
        Mix::Darken,
        Mix::Lighten,
        Mix::ColorDodge,
        Mix::ColorBurn,
        Mix::HardLight,
        Mix::SoftLight,
        Mix::Difference,
        Mix::Exclusion,
        Mix::Hue,
        Mix::Saturation,
        Mix::Color,
        Mix::Luminosity,
    ];
    MIXES.get(mode as usize).map_or(Blend::Plus, |mix| Blend::Mix(*mix))
}
