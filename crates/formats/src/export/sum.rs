//! Pictures that are added up, as in a dissolve. Lottie has "add", but cannot keep it from what lies behind the sum.

use frame::{Brush, MatteMode, Style};
use kurbo::{Affine, Rect, Shape};
use peniko::{Color, Fill};

use super::{
    lower::Lowering,
    paint::Coat,
    shot::{ADD, Figure, Shot, What, Wrap, extent},
};

const EVERYWHERE: Rect = Rect::new(-8192.0, -8192.0, 8192.0, 8192.0);
const ALPHA: MatteMode = MatteMode { luma: false, invert: false };

fn everywhere() -> Shot {
    let white = Coat { style: Style::Fill(Fill::NonZero), brush: Brush::Solid(Color::WHITE), opacity: 1.0 };
    Shot::new(What::Vector(Figure::new(EVERYWHERE.to_path(0.0), true, 0), Affine::IDENTITY, white))
}

/// A shot whose members blend only with each other. A matte is the one thing that makes every player see to that.
pub(super) fn isolated(shot: Shot) -> Shot {
    shot.wrapped(Wrap::Matte(vec![everywhere()], ALPHA))
}

/// The same sum by plain painting over. Under a term that is `share` opaque, the others must be stronger by as much as
/// it takes from them, and only there.
pub(super) fn painted_over(lowering: &Lowering<'_>, shots: &mut [Shot]) {
    for at in 0..shots.len() {
        let (below, term) = shots.split_at_mut(at);
        let term = &mut term[0];
        if term.blend != ADD {
            continue;
        }
        term.blend = 0;
        if let ([other], 1.0..) = (&mut *below, term.opacity) {
            close_seam(lowering, other, term);
        } else if term.opacity < 1.0 {
            let left = 1.0 - term.opacity;
            let stencil = vec![
                Shot { opacity: left, ..everywhere() },
                Shot { opacity: 1.0, ..silhouette(lowering, term.clone()) },
            ];
            for shot in below {
                shot.opacity = (shot.opacity / left).min(1.0);
                shot.wraps.push(Wrap::Matte(stencil.clone(), ALPHA));
            }
        }
    }
}

/// Where two clips meet, what is behind them shows between their soft edges. So the lower goes on under the upper.
fn close_seam(lowering: &Lowering<'_>, lower: &mut Shot, upper: &Shot) {
    let ([Wrap::Clip(below)], [Wrap::Clip(above)]) = (&lower.wraps[..], &upper.wraps[..]) else { return };
    let Some(rect) = solid(lowering, &Shot { wraps: Vec::new(), ..upper.clone() }) else { return };
    let share = |step: u32| (f64::from(step) + 0.013) / 16.03;
    let mut probes =
        (0..17 * 17).map(|at| rect.origin() + (rect.width() * share(at % 17), rect.height() * share(at / 17)));
    let ground = solid(lowering, &Shot { wraps: Vec::new(), ..lower.clone() });
    if ground == Some(rect) && probes.all(|probe| below.contains(probe) != above.contains(probe)) {
        lower.wraps.clear();
    }
}

/// The rectangle that a shot is opaque in, if it plainly has one.
fn solid(lowering: &Lowering<'_>, shot: &Shot) -> Option<Rect> {
    let inner =
        || shot.members().iter().filter_map(|own| solid(lowering, own)).max_by(|a, b| a.area().total_cmp(&b.area()));
    let is_upright = |matrix: &Affine| matches!(matrix.as_coeffs(), [_, 0.0, 0.0, ..]);
    match &shot.what {
        _ if shot.opacity < 1.0 || shot.blend != 0 || !shot.wraps.is_empty() => None,
        What::Vector(figure, matrix, Coat { style: Style::Fill(_), brush, .. }) => {
            (figure.is_rect && is_upright(matrix) && brush.is_opaque()).then_some(shot.bounds)
        }
        What::Drawing(sketch) => sketch.ops.iter().find(|op| op.covers(op.bounds())).map(frame::Op::bounds),
        What::Element(_, matrix, _) if is_upright(matrix) => inner().map(|rect| matrix.transform_rect_bbox(rect)),
        What::Body(local, _) if !lowering.has_masks(local.node) => inner(),
        What::List(..) => inner(),
        _ => None,
    }
}

/// A shot without what adds nothing to its outline.
fn silhouette(lowering: &Lowering<'_>, mut shot: Shot) -> Shot {
    if let What::Element(.., shots) | What::Body(_, shots) | What::List(_, shots) = &mut shot.what {
        let ground = shots.first().and_then(|first| solid(lowering, first)).map(|rect| rect.inflate(0.5, 0.5));
        let adds = |(at, own): &(usize, Shot)| {
            *at == 0 || !ground.is_some_and(|ground| ground.contains_rect(extent(std::slice::from_ref(own))))
        };
        *shots = std::mem::take(shots)
            .into_iter()
            .enumerate()
            .filter(adds)
            .map(|(_, own)| silhouette(lowering, own))
            .collect();
    }
    shot
}
