//! Drawings as Lottie's own shape items, which is far smaller than their paths frame by frame.

use document::model::{self, Item};
use kurbo::Affine;
use scene::{Scene, bake::Sketch};
use serde_json::json;

use super::{
    build::{Builder, Scope, Seen},
    clock::Run,
    curve::{Curve, Series},
    items::{Writer, all},
    json::Assets,
    layer::{Content, Layer, group},
    shot::{What, union},
    transform::{Leeway, Transform, zoom},
};

/// Items that players draw differently give way to plain paths, unless those are this many times larger ...
const DEARER: f64 = 1.5;
/// ... and this many bytes more.
const DEARER_BY: f64 = 3000.0;

impl Builder<'_> {
    pub(super) fn drawing(&mut self, seen: &Seen<'_>, scope: Scope) -> Vec<Layer> {
        let sketches = seen.iter().filter_map(|(frame, shot)| match &shot.what {
            What::Drawing(sketch) => Some((*frame, &**sketch)),
            _ => None,
        });
        let sketches: Series<&Sketch> = sketches.collect();
        if sketches.values().all(|sketch| sketch.ops.is_empty()) {
            return Vec::new();
        }
        let own = own(self.scene, &sketches, scope);
        if let Some((layer, false)) = own {
            return vec![layer];
        }
        let shots: Vec<_> =
            sketches.samples.iter().map(|(frame, sketch)| (*frame, self.lowering.shots(&sketch.ops, None))).collect();
        let plain = self.layers(&shots.iter().map(|(frame, shots)| (*frame, &shots[..])).collect::<Vec<_>>(), scope);
        let size = |layers: &[Layer]| {
            let mut assets = Assets::default();
            json!([assets.layers(layers), assets.list]).to_string().len() as f64
        };
        let own = Vec::from_iter(own.map(|(layer, _)| layer));
        let allowed = size(&own) * DEARER + DEARER_BY;
        if own.is_empty() || size(&plain) <= allowed { plain } else { own }
    }
}

/// A drawing's own items as a layer if Lottie has them all, and whether players differ on any.
fn own(scene: &Scene, sketches: &Series<&Sketch>, scope: Scope) -> Option<(Layer, bool)> {
    let run = Run::new(scene, sketches.samples.iter().map(|(frame, sketch)| (*frame, sketch.local)));
    let (model::Content::Drawing(drawing), first) = (&run.node.content, sketches.first()) else { return None };
    let views: Vec<_> = sketches.samples.iter().map(|(frame, sketch)| (*frame, sketch.view)).collect();
    let tolerance = scope.zoomed(views.iter().map(|(_, view)| zoom(*view))).tolerance;
    let ink_of = |sketch: &Sketch| {
        let (square, fill) =
            (frame::Geometry::Rect(kurbo::Rect::new(0.0, 0.0, 1.0, 1.0)), frame::Style::Fill(Default::default()));
        frame::Op::vector(square, Affine::IDENTITY, fill, sketch.ink.clone()).map(|op| op.hash())
    };
    let is_known = run.node.ink.fill.is_some() || sketches.values().all(|sketch| ink_of(sketch) == ink_of(first));
    let bounds =
        union(sketches.values().map(|sketch| sketch.view.inverse().transform_rect_bbox(frame::Op::union(&sketch.ops))));
    let flat = all(&drawing.items);
    let mut writer = Writer {
        scene,
        run: &run,
        node: first.local.node,
        ink: is_known.then_some(&first.ink),
        leeway: Leeway { tolerance, bounds },
        has_trim: flat.iter().any(|item| matches!(item, Item::Trim(_))),
        has_stroke: flat.iter().any(|item| matches!(item, Item::Stroke(_))),
        is_reached: false,
        only: None,
        is_disputed: false,
    };
    let items = if sketches.values().all(|sketch| sketch.drawn >= 1.0) {
        writer.items(&drawing.items)?
    } else {
        // The lines are drawn on, over fills that come in as those close.
        let paints: Vec<_> = flat.iter().filter(|item| matches!(item, Item::Fill(_) | Item::Stroke(_))).collect();
        let is_line = |item: &&Item| matches!(item, Item::Stroke(_));
        let drawn = |part: fn(f64) -> f64| sketches.curve(0.05, |sketch| [part(sketch.drawn).clamp(0.0, 1.0) * 100.0]);
        let mut groups = Vec::new();
        (!writer.has_trim && paints.is_sorted_by_key(|item| is_line(item))).then_some(())?;
        for lines in [true, false].into_iter().filter(|lines| paints.iter().any(|item| is_line(item) == *lines)) {
            writer.only = Some(lines);
            let mut items = writer.items(&drawing.items)?;
            let none = Curve::fixed(&[0.0]).json();
            items.extend(
                lines.then(|| json!({ "ty": "tm", "m": 1, "s": none, "e": drawn(|drawn| drawn).json(), "o": none })),
            );
            let opacity = (!lines).then(|| drawn(|drawn| drawn * 2.0 - 1.0));
            groups.push(group(None, items, &Transform::default(), opacity.as_ref()));
        }
        groups
    };
    let mut layer = Layer::new(Content::Shapes(items), scope.range);
    layer.carry(&Transform::from_matrices(&views, scope.leeway(bounds), false), false);
    Some((layer, writer.is_disputed))
}
