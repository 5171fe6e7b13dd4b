//! An artboard as elements. Its hierarchy becomes groups, which open again wherever the order of drawing asks.

use document::{Json, Object, limits};
use kurbo::{Rect, Size};
use serde_json::json;

use super::{
    Importer,
    file::nth,
    keyed::{SHARE, Sources, unless},
    keys::{asset, board, kind, node},
    order::Slot,
    stage::{Stage, at},
};
use crate::{
    Result,
    import::{data_uri, number, object},
    refuse,
    vector::pair,
};

/// Deeper than this, a group that only moves is dissolved into what it holds.
const NESTING: usize = 24;
/// How deep artboards may lie within artboards.
const NESTED: usize = 8;

/// What an artboard has from those around it.
pub(super) struct Host {
    /// At each step.
    pub(super) opacity: Vec<f64>,
    /// How far a baked point may be off.
    pub(super) pixel: f64,
    /// How many groups are open.
    pub(super) depth: usize,
}

/// An artboard where it is shown.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    pub(super) stage: &'a Stage<'a>,
    host: &'a Host,
}

impl View<'_> {
    /// How far a point may be off in an object's coordinates.
    pub(super) fn pixel(self, object: usize) -> f64 {
        let zooms = self.stage.worlds[object]
            .iter()
            .map(|world| world.as_coeffs())
            .map(|[a, b, c, d, ..]| a.hypot(b).max(c.hypot(d)));
        self.host.pixel / zooms.fold(0.05, f64::max).min(1e3)
    }

    /// Opacity is handed down to each paint, so overlapping parts show through each other.
    pub(super) fn opacity(self, object: usize, step: usize) -> f64 {
        self.stage.lineage(object).map(|own| self.stage.get(own, node::OPACITY, step)).product::<f64>()
            * at(&self.host.opacity, step)
    }

    pub(super) fn opacity_sources(self, object: usize) -> Sources {
        let mut sources = self.stage.of(self.stage.lineage(object).map(|own| (own, node::OPACITY)));
        sources.varies |= self.host.opacity.len() > 1;
        sources
    }
}

/// A slot, and the objects around it from the outermost.
struct Leaf {
    slot: Slot,
    lineage: Vec<usize>,
    /// Of a shape, the paints that are drawn here.
    paints: Vec<usize>,
    /// A clip would keep it from blending with what is behind, so the outermost clip does that for it, in this mode.
    blends_at: Option<(usize, &'static str)>,
}

fn group(keys: Object, elements: Vec<Object>) -> Object {
    let mut group = object([("type", "group".into())]);
    group.extend(keys);
    group.insert("elements".into(), elements.into_iter().map(Json::from).collect());
    group
}

/// Elements turn about their origin in Rive.
fn pivoted(mut transform: Object) -> Object {
    if ["scale", "skew", "rotation"].iter().any(|key| transform.contains_key(*key)) {
        transform.insert("pivot".into(), "top-left".into());
    }
    transform
}

impl Stage<'_> {
    /// One, unless it blends from within a clip: each of its paints then does so by itself.
    fn leaves(&self, slot: Slot) -> Vec<Leaf> {
        let (mut lineage, paints): (Vec<_>, _) = (self.lineage(slot.object).collect(), self.paints(slot.object));
        lineage.reverse();
        let clip = lineage.iter().copied().find(|own| self.parts(*own, &[kind::CLIP]).next().is_some());
        let leaf = |paints: &[usize]| {
            let blend = self.blend_mode(slot.object, paints.first().copied());
            Leaf { slot: slot.clone(), lineage: lineage.clone(), paints: paints.into(), blends_at: clip.zip(blend) }
        };
        let blends = clip.is_some() && paints.iter().any(|paint| self.blend_mode(slot.object, Some(*paint)).is_some());
        if blends { paints.chunks(1).map(leaf).collect() } else { vec![leaf(&paints)] }
    }

    /// The box of the artboard, about its origin.
    pub(super) fn frame(&self, step: usize) -> Rect {
        let [width, height, x, y] =
            [board::WIDTH, board::HEIGHT, board::ORIGIN_X, board::ORIGIN_Y].map(|part| self.get(0, part, step));
        Rect::from_origin_size((-x * width, -y * height), (width, height))
    }
}

impl Importer<'_> {
    /// The outermost artboard, fitted to the canvas's whole pixels.
    pub(super) fn canvas(&mut self, index: usize, stage: &Stage<'_>, host: &Host, size: Size) -> Result<Vec<Object>> {
        let (elements, frame) = (self.board(index, stage, host)?, stage.frame(0));
        let (across, down) = (size.width / frame.width(), size.height / frame.height());
        let keys = pivoted(object([
            ("x", unless(number(-frame.x0 * across, 3), 0)),
            ("y", unless(number(-frame.y0 * down, 3), 0)),
            ("scale", unless(pair((across, down), 6), json!([1, 1]))),
        ]));
        Ok(if keys.is_empty() { elements } else { vec![group(keys, elements)] })
    }

    fn board(&mut self, index: usize, stage: &Stage<'_>, host: &Host) -> Result<Vec<Object>> {
        self.open.push(index);
        self.report_omissions(stage);
        let (view, clips) = (View { stage, host }, self.open.len() > 1 && stage.is(0, board::CLIP, 0));
        let is_shown = |slot: &Slot| {
            stage.kind(slot.object) != kind::LAYOUT && stage.get(slot.object, node::FLAGS, 0) as u32 & 1 == 0
        };
        let leaves: Vec<_> = stage.slots()?.into_iter().filter(is_shown).flat_map(|slot| stage.leaves(slot)).collect();
        let mut elements = Vec::from_iter(view.shape(0, &stage.paints(0), true, &mut self.import));
        elements.extend(self.nest(view, &leaves, 0, 0, host.depth)?);
        self.open.pop();
        let mut keys = pivoted(object([
            ("scale", unless(stage.plain(0, [node::SCALE_X, node::SCALE_Y], SHARE), json!([1, 1]))),
            (
                "rotation",
                unless(
                    stage.numbers(stage.any_of([0]), 0.02, |step| [stage.get(0, node::ROTATION, step).to_degrees()]),
                    0,
                ),
            ),
        ]));
        keys.extend(object([("masks", clips.then(|| json!([{ "d": view.frame_path() }])).into())]));
        Ok(if keys.is_empty() || elements.is_empty() { elements } else { vec![group(keys, elements)] })
    }

    /// Leaves that share their lineage before `level`, in the coordinates of `outer`.
    fn nest(
        &mut self,
        view: View<'_>,
        leaves: &[Leaf],
        level: usize,
        outer: usize,
        depth: usize,
    ) -> Result<Vec<Object>> {
        let (stage, mut elements) = (view.stage, Vec::new());
        let is_apart = |leaf: &Leaf| {
            leaf.lineage.get(level).is_none_or(|own| leaf.blends_at.is_some_and(|(clip, _)| clip == *own))
        };
        for run in leaves.chunk_by(|a, b| !is_apart(a) && !is_apart(b) && a.lineage[level] == b.lineage[level]) {
            stage.steps.spend(2000)?;
            let Some(own) = run[0].lineage.get(level).copied() else {
                elements.extend(self.content(view, &run[0], depth)?);
                continue;
            };
            let (name, mut clips) = (self.file.name(&stage.board.items[own]), view.clips(own));
            let is_leaf = run.iter().any(|leaf| leaf.slot.object == own);
            if clips.is_empty() && (own == 0 || depth >= NESTING && !is_leaf) {
                elements.extend(self.nest(view, run, level + 1, outer, depth)?);
                continue;
            }
            if depth + clips.len() + 4 > limits::DEPTH {
                return refuse(
                    "limit",
                    format!("the artboard's clips nest deeper than a document's {} levels", limits::DEPTH),
                );
            }
            let mut inner = self.nest(view, run, level + 1, own, depth + clips.len().max(1))?;
            let mut keys = if own == outer {
                Object::new()
            } else {
                pivoted(stage.transform(own, outer, view.pixel(outer), false))
            };
            keys.extend(object([("masks", clips.pop().into())]));
            keys.extend(
                run[0].blends_at.filter(|(clip, _)| *clip == own).map(|(_, mode)| ("blend_mode".into(), mode.into())),
            );
            if inner.is_empty() || keys.is_empty() && name.is_empty() {
                elements.extend(inner);
                continue;
            }
            inner = clips.into_iter().fold(inner, |inner, masks| vec![group(object([("masks", masks)]), inner)]);
            let mut element = match &mut inner[..] {
                // A shape by itself needs no group.
                [only] if is_leaf && run.len() == 1 && stage.kind(own) == kind::SHAPE && only["type"] == "shape" => {
                    object([("type", "shape".into())]).into_iter().chain(keys).chain(std::mem::take(only)).collect()
                }
                _ => group(keys, inner),
            };
            if !name.is_empty() {
                element.shift_insert(1, "id".into(), self.import.id(name).into());
            }
            elements.push(element);
        }
        Ok(elements)
    }

    /// What one object draws, in its own coordinates.
    fn content(
        &mut self,
        view: View<'_>,
        Leaf { slot, paints, blends_at, .. }: &Leaf,
        depth: usize,
    ) -> Result<Vec<Object>> {
        let (stage, own) = (view.stage, slot.object);
        let mut sources = stage.of(stage.lineage(own).map(|own| (own, node::SOLOIST)));
        sources.varies |= slot.is_here.len() > 1;
        let shown = stage.opacity(sources, |step| f64::from(at(&slot.is_here, step) && stage.is_chosen(own, step)));
        if shown == 0 {
            return Ok(Vec::new());
        }
        let blend = stage.blend_mode(own, None).filter(|_| blends_at.is_none());
        let mut elements = match stage.kind(own) {
            kind::SHAPE => Vec::from_iter(view.shape(own, paints, blends_at.is_none(), &mut self.import)),
            kind::IMAGE => Vec::from_iter(self.image(view, own)),
            kind::TEXT => self.text(view, own),
            _ => self.nested(view, own, depth)?,
        };
        if [kind::IMAGE, kind::TEXT].contains(&stage.kind(own)) {
            elements.iter_mut().for_each(|element| element.extend(object([("blend_mode", blend.into())])));
        }
        Ok(match &mut elements[..] {
            _ if shown.is_null() => elements,
            [] => elements,
            [only] if !only.contains_key("opacity") => {
                only.shift_insert(1, "opacity".into(), shown);
                elements
            }
            _ => vec![group(object([("opacity", shown)]), elements)],
        })
    }

    fn image(&mut self, view: View<'_>, own: usize) -> Option<Object> {
        let (stage, file) = (view.stage, nth(&self.file.assets, view.stage.get(own, asset::OF_IMAGE, 0))?);
        stage.steps.afford(file.bytes.unwrap_or_default().len() * 2).then_some(())?;
        let src = file.bytes.map(|bytes| data_uri("application/octet-stream", bytes));
        let probe = src.as_deref().and_then(|src| (self.probe)(&[src]).pop().flatten());
        let Some(visual) = probe.as_ref().and_then(|probe| probe.visual()) else {
            let why = if src.is_some() { "is damaged" } else { "is not in the file; export it embedded" };
            self.import.leave_out("", &format!("the image `{}`, which {why}", file.name));
            return None;
        };
        let corner = |origin, side: u32| {
            stage.numbers(stage.of([(own, origin)]), view.pixel(own), |step| {
                [-stage.get(own, origin, step) * f64::from(side)]
            })
        };
        Some(object([
            ("type", "image".into()),
            ("x", corner(asset::ORIGIN_X, visual.width)),
            ("y", corner(asset::ORIGIN_Y, visual.height)),
            ("width", visual.width.into()),
            ("height", visual.height.into()),
            ("opacity", stage.opacity(view.opacity_sources(own), |step| view.opacity(own, step))),
            ("src", src.into()),
        ]))
    }

    fn nested(&mut self, view: View<'_>, own: usize, depth: usize) -> Result<Vec<Object>> {
        let (stage, id) = (view.stage, view.stage.get(own, board::NESTED, 0));
        let Some(inner) = nth(&self.file.boards, id) else { return Ok(Vec::new()) };
        if self.open.contains(&(id as usize)) || self.open.len() > NESTED {
            let name = self.file.name(&inner.items[0]);
            return refuse(
                "cycle",
                format!("the artboard `{name}` lies within itself, or more than {NESTED} deep; take it out there"),
            );
        }
        let count = if view.opacity_sources(own).varies { stage.steps.count } else { 1 };
        let host = Host {
            opacity: (0..count).map(|step| view.opacity(own, step)).collect(),
            pixel: view.pixel(own),
            depth: depth + 2,
        };
        self.board(id as usize, &Stage::new(inner, &stage.nested_plays(own, inner), stage.steps)?, &host)
    }
}
