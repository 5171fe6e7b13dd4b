//! From operations to shots: what Lottie lacks is put in terms of what it has.

use std::{collections::HashMap, rc::Rc, sync::Arc};

use document::model::{self, ElementType};
use frame::{Blend, Brush, Effect, Geometry, Kind, MatteMode, Op, Source, Style};
use kurbo::{Affine, Rect, Shape, Vec2};
use peniko::{Color, Fill};
use scene::{
    Scene,
    bake::{Part, Take, own_masks},
};

use super::{
    Unfit, bend, color, gradient,
    paint::Coat,
    picture::Picture,
    shot::{ADD, Figure, Shot, What, Wrap, extent, hash},
    sum,
};

const FILL: Style = Style::Fill(Fill::NonZero);

pub(super) struct Lowering<'s> {
    scene: &'s Scene,
    figures: HashMap<frame::Hash, Rc<Figure>>,
    /// How many operations have been through.
    pub(super) count: usize,
}

/// Lottie's number for a blend mode. They are in the order of CSS.
fn blend_number(blend: Blend) -> u8 {
    match blend {
        Blend::Mix(mix) => mix as u8,
        Blend::Plus => ADD,
        Blend::Xor | Blend::Atop => 0,
    }
}

/// Makes one shot of a path's outline and its fill where nothing that is painted between the two is in the way, so that
/// the path is written once.
fn paired(shots: Vec<Shot>) -> Vec<Shot> {
    let (mut paired, mut latest): (Vec<Shot>, HashMap<_, usize>) = (Vec::new(), HashMap::new());
    for shot in shots {
        let own = match &shot.what {
            What::Vector(figure, matrix, _) if shot.wraps.is_empty() && shot.blend == 0 => {
                Some((figure.hash, matrix.as_coeffs().map(f64::to_bits)))
            }
            _ => None,
        };
        let is_clear = |at: &usize| !paired[at + 1..].chunks(1).any(|other| extent(other).overlaps(shot.bounds));
        match own.and_then(|own| latest.remove(&own)).filter(is_clear) {
            Some(at) => paired[at] = Shot::list(vec![paired[at].clone(), shot]),
            None => {
                latest.extend(own.map(|own| (own, paired.len())));
                paired.push(shot);
            }
        }
    }
    paired
}

impl<'s> Lowering<'s> {
    pub(super) fn new(scene: &'s Scene) -> Self {
        Self { scene, figures: HashMap::new(), count: 0 }
    }

    pub(super) fn has_masks(&self, node: usize) -> bool {
        !own_masks(&self.scene.composition().nodes[node]).is_empty()
    }

    /// `take` says what the stand-ins among `ops` are, if there are any.
    pub(super) fn shots(&mut self, ops: &[Op], take: Option<&Take>) -> Vec<Shot> {
        let (mut shots, mut rest) = (Vec::new(), ops);
        self.count += ops.len();
        while let [op, after @ ..] = rest {
            rest = after;
            match (take.and_then(|take| take.part(op)), op.kind()) {
                (Some(part), _) => shots.extend(self.part(part, op.bounds(), take)),
                (_, Kind::Vector { geometry, transform, style, brush }) => {
                    shots.push(self.vector(geometry, *transform, style, brush));
                }
                (_, Kind::Image { source, crop, transform }) => shots.push(image(*source, *crop, *transform)),
                // The shadow just under what casts it is an effect of that.
                (_, Kind::Group { ops, effect: Effect::Shadow { offset, sigma, color } })
                    if after.iter().take(ops.len()).map(Op::hash).eq(ops.iter().map(Op::hash)) =>
                {
                    rest = &after[ops.len()..];
                    shots.push(Shot::list(self.shots(ops, take)).wrapped(Wrap::Shadow(*offset, *sigma, *color)));
                }
                (_, Kind::Group { ops, effect: Effect::Composite { opacity, blend: Blend::Atop } }) => {
                    let stencil = Wrap::Matte(shots.clone(), MatteMode { luma: false, invert: false });
                    let paint = Shot::list(self.shots(ops, take)).wrapped(stencil);
                    // Under an opaque paint it would only show as a fringe.
                    if matches!(&paint.what, What::Vector(.., coat) if coat.brush.is_opaque() && paint.opacity >= 1.0) {
                        shots.clear();
                    }
                    shots.push(Shot { opacity: paint.opacity * f64::from(*opacity), ..paint });
                }
                (_, Kind::Group { ops, effect }) => shots.extend(self.group(ops, effect, take)),
            }
        }
        paired(shots)
    }

    fn part(&mut self, part: &Part, bounds: Rect, take: Option<&Take>) -> Option<Shot> {
        Some(match part {
            Part::Element { places, matrix, ops, matte } => {
                let node = &self.scene.composition().nodes[places[0].local.node];
                let shots = match node.kind {
                    ElementType::Video if !ops.is_empty() => vec![Shot::new(What::Unfit(Unfit::Footage))],
                    _ => self.shots(ops, take),
                };
                let element = Shot::new(What::Element(places.clone(), *matrix, shots));
                let Some((stencil, keys)) = matte.as_ref().zip(node.look.matte.as_ref()) else { return Some(element) };
                let mode = MatteMode { luma: keys.mode == model::MatteMode::Luma, invert: keys.invert };
                element.wrapped(Wrap::Matte(self.shots(stencil, take), mode))
            }
            Part::Body(local, ops) => Shot::new(What::Body(*local, self.shots(ops, take))),
            Part::Content(local, ops) => {
                let content = Shot::new(What::List(0, self.shots(ops, take)));
                // A Lottie's compositions are read as components, and go back as they came.
                let is_plain = self.scene.composition().nodes[local.node].component.is_none();
                if is_plain && Op::blend_through(ops) { sum::isolated(content) } else { content }
            }
            Part::Drawing(sketch) => Shot::new(What::Drawing(Box::new(sketch.clone()))),
            Part::Played(local, time) => Shot { bounds, ..Shot::new(What::Played(*local, *time)) },
            Part::Cover => return None,
        })
    }

    fn group(&mut self, ops: &[Op], effect: &Effect, take: Option<&Take>) -> Vec<Shot> {
        let mut shots = self.shots(ops, take);
        // What is faded, blended, blurred or recoloured as a whole has first blended within itself.
        let is_whole = !matches!(
            effect,
            Effect::Composite { opacity: 1.0.., blend: Blend::NORMAL } | Effect::Clip { .. } | Effect::Matte { .. }
        );
        if is_whole && shots.iter().any(|shot| shot.blend != 0) {
            shots = vec![sum::isolated(Shot::list(shots))];
        }
        let wrap = match effect {
            Effect::Composite { opacity: 1.0.., blend: Blend::NORMAL } => {
                sum::painted_over(self, &mut shots);
                let blends = shots.iter().any(|shot| shot.blend != 0);
                return if blends { vec![sum::isolated(Shot::list(shots))] } else { shots };
            }
            Effect::Composite { opacity, blend } => {
                let shot = Shot::list(shots);
                return vec![Shot { opacity: shot.opacity * f64::from(*opacity), blend: blend_number(*blend), ..shot }];
            }
            Effect::Clip { geometry, transform } => {
                let clip = Wrap::Clip(Rc::new(*transform * scene::outline(geometry)));
                // Each element keeps its own layer, whichever others are there at the time.
                if shots.iter().all(|shot| matches!(shot.what, What::Element(..)) && shot.blend == 0) {
                    return shots.into_iter().map(|shot| shot.wrapped(clip.clone())).collect();
                }
                clip
            }
            Effect::Matte { ops, mode } => Wrap::Matte(self.shots(ops, take), *mode),
            Effect::Blur { sigma } => Wrap::Blur(*sigma),
            Effect::Recolor(rows) => match color::as_tint(rows) {
                Some(tint) => tint,
                None => return shots.into_iter().map(|shot| color::recolored(self, shot, rows)).collect(),
            },
            Effect::Shadow { offset, sigma, color } => {
                let [r, g, b, alpha] = color.components.map(f64::from);
                let wraps = [
                    Wrap::Tint([[r, g, b]; 2], 1.0),
                    Wrap::Blur(Vec2::splat(*sigma)),
                    Wrap::Move(Affine::translate(*offset)),
                ];
                let shadow = wraps.into_iter().fold(Shot::new(What::List(1, shots)), Shot::wrapped);
                return vec![Shot { opacity: alpha, ..shadow }];
            }
            Effect::Warp(mesh) => return vec![bend::warped(self, shots, mesh)],
        };
        vec![Shot::list(shots).wrapped(wrap)]
    }

    fn figure(&mut self, geometry: &Geometry) -> Rc<Figure> {
        let make = || {
            let letters = if let Geometry::Glyphs(run) = geometry { &run.glyphs[..] } else { &[] };
            let kin = hash(letters.iter().map(|glyph| glyph.id).collect::<Vec<_>>());
            Figure::new(scene::outline(geometry), matches!(geometry, Geometry::Rect(_)), kin)
        };
        let pen = Style::Stroke(Arc::new(kurbo::Stroke::new(1.0)));
        match Op::vector(geometry.clone(), Affine::IDENTITY, pen, Brush::Solid(Color::BLACK)) {
            Some(op) => self.figures.entry(op.hash()).or_insert_with(make).clone(),
            None => make(),
        }
    }

    fn vector(&mut self, geometry: &Geometry, matrix: Affine, style: &Style, brush: &Brush) -> Shot {
        if geometry.has_own_colors() {
            let whole = Op::vector(geometry.clone(), Affine::IDENTITY, FILL, brush.clone());
            return Shot::new(Picture::what(whole, matrix));
        }
        // A fade is then one number, whatever the brush.
        let (brush, opacity) = color::split_opacity(brush);
        let shot = gradient::shot(self.figure(geometry), matrix, Coat { style: style.clone(), brush, opacity: 1.0 });
        Shot { opacity, ..shot }
    }
}

fn image(source: Source, crop: Rect, matrix: Affine) -> Shot {
    let whole = Op::image(source, Rect::new(0.0, 0.0, source.width.into(), source.height.into()), Affine::IDENTITY);
    let shot = Shot::new(Picture::what(whole, matrix));
    shot.wrapped(Wrap::Clip(Rc::new(matrix * crop.to_path(0.0))))
}
