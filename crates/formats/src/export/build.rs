//! From the shots of many frames to layers with keyframes.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    rc::Rc,
};

use document::{Diagnostic, Time};
use frame::Frame;
use kurbo::Rect;
use scene::{
    Scene,
    bake::{Place, Reel, own_masks},
};
use serde_json::json;

use super::{
    Unfit,
    clock::Run,
    curve::Series,
    layer::{Composition, Content, Layer, Playback, Range, window},
    lower::Lowering,
    paint::PERCENT,
    shot::{Shot, What, extent, hash, union},
    track::{Track, tracks},
    transform::{Leeway, Transform, zoom},
};

/// A Lottie is shown at any size, so a smaller canvas is taken to be enlarged until its longer side has this many pixels.
const SCREEN: f64 = 1000.0;
/// Players spend more on a composition than on shapes, which fewer bytes than this do not repay.
const WORTH_SHARING: usize = 1200;

/// Some shots at a frame.
pub(super) type Frames<'a> = [(f64, &'a [Shot])];
/// One shot at each of some frames.
pub(super) type Seen<'a> = [(f64, &'a Shot)];

/// What layers have from around them.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    /// The element that they are part of.
    pub(super) node: usize,
    /// How far anything may be off, in their coordinates.
    pub(super) tolerance: f64,
    pub(super) range: Range,
}

impl Scope {
    /// How many pixels of the screen anything may be off.
    pub(super) const TOLERANCE: f64 = 0.1;

    pub(super) fn new(scene: &Scene, range: Range) -> Self {
        Self { node: 0, tolerance: Self::TOLERANCE * (scene.composition().size().max_side() / SCREEN).min(1.0), range }
    }

    /// Within matrices that enlarge things so much at most.
    pub(super) fn zoomed(self, zooms: impl Iterator<Item = f64>) -> Self {
        Self { tolerance: self.tolerance / zooms.fold(0.0, f64::max).clamp(0.01, 200.0), ..self }
    }

    pub(super) fn leeway(self, bounds: Rect) -> Leeway {
        Leeway { tolerance: self.tolerance, bounds }
    }
}

pub(super) struct Builder<'s> {
    pub(super) scene: &'s Scene,
    pub(super) lowering: Lowering<'s>,
    pub(super) played: &'s HashMap<usize, Reel<Vec<Shot>>>,
    /// What is to be painted for each picture.
    pub(super) pictures: Vec<Frame>,
    pub(super) findings: Vec<Diagnostic>,
    /// The hashes of the large, still shapes so far.
    pub(super) written: HashSet<u64>,
}

pub(super) fn members<'a>(seen: &Seen<'a>) -> Vec<(f64, &'a [Shot])> {
    seen.iter().map(|(frame, shot)| (*frame, shot.members())).collect()
}

pub(super) fn frames(reel: &Reel<Vec<Shot>>) -> Vec<(f64, &[Shot])> {
    reel.iter().map(|(frame, shots)| (*frame as f64, &shots[..])).collect()
}

impl Builder<'_> {
    pub(super) fn refuse(&mut self, scope: Scope, unfit: Unfit) -> Vec<Layer> {
        let finding = unfit.finding(&self.scene.composition().nodes[scope.node]);
        self.findings.extend((!self.findings.contains(&finding)).then_some(finding));
        Vec::new()
    }

    /// From the bottom up.
    pub(super) fn layers(&mut self, frames: &Frames<'_>, scope: Scope) -> Vec<Layer> {
        let leaders = self.leaders(frames, scope);
        let (mut layers, mut loose): (Vec<Layer>, Vec<Layer>) = (Vec::new(), Vec::new());
        let settle = |loose: &mut Vec<Layer>| match std::mem::take(loose) {
            several if several.len() > 1 => vec![Layer::merged(several)],
            few => few,
        };
        for track in tracks(frames.iter().map(|(_, shots)| *shots)) {
            // Elements keep layers of their own, and the shapes within one share a layer.
            let is_element = matches!(track[0].1.what, What::Element(..));
            for layer in self.track(frames, &track, &leaders, scope) {
                let is_loose = !is_element && layer.name.is_none() && layer.is_shapes();
                if !is_loose || loose.first().is_some_and(|first| first.range != layer.range) {
                    layers.extend(settle(&mut loose));
                }
                if !(is_loose && loose.last_mut().is_some_and(|last| last.share_paths(&layer))) {
                    if is_loose { &mut loose } else { &mut layers }.push(layer);
                }
            }
        }
        layers.extend(settle(&mut loose));
        layers
    }

    /// The transform of each element that others follow, over all the frames in which any of them is seen.
    fn leaders(&self, frames: &Frames<'_>, scope: Scope) -> HashMap<usize, Transform> {
        let mut places: HashMap<usize, BTreeMap<usize, (f64, Place)>> = HashMap::new();
        for (index, (frame, shots)) in frames.iter().enumerate() {
            let chains =
                shots.iter().filter_map(|shot| if let What::Element(own, ..) = &shot.what { Some(own) } else { None });
            for place in chains.flatten().filter(|place| place.leads && place.matrix.is_finite()) {
                places.entry(place.local.node).or_default().insert(index, (*frame, *place));
            }
        }
        let leeway = Leeway { tolerance: scope.tolerance / 2.0, bounds: self.scene.composition().size().to_rect() };
        let transform =
            |places: BTreeMap<_, _>| Transform::of(self.scene, &Vec::from_iter(places.into_values()), leeway);
        places.into_iter().map(|(node, places)| (node, transform(places))).collect()
    }

    fn track(
        &mut self,
        frames: &Frames<'_>,
        track: &Track<'_>,
        leaders: &HashMap<usize, Transform>,
        scope: Scope,
    ) -> Vec<Layer> {
        let seen: Vec<_> = track.iter().map(|(index, shot)| (frames[*index].0, *shot)).collect();
        let ((first, shot), (last, end)) = (track[0], track[track.len() - 1]);
        let run = shot
            .local()
            .map(|_| Run::new(self.scene, seen.iter().filter_map(|(frame, shot)| Some((*frame, shot.local()?)))));
        // What is faint at its first or last frame is fading, from the frame before or to the one after.
        let (mut from, mut to) =
            (first.saturating_sub((shot.opacity < seen[seen.len().min(2) - 1].1.opacity).into()), last);
        let is_fading = end.opacity < seen[seen.len().saturating_sub(2)].1.opacity && last + 1 < frames.len();
        if matches!(shot.what, What::Vector(..)) && track.len() * 2 > frames.len() {
            (from, to) = (0, frames.len() - 1);
        }
        let mut range = [
            if from == 0 { scope.range[0] } else { frames[from].0 },
            if to + 1 == frames.len() { scope.range[1] } else { frames[to].0 + 1.0 },
        ];
        if let (What::Element(places, ..), Some(run)) = (&shot.what, &run) {
            // Its own times may lie between frames.
            let [start, end] =
                [Time::ZERO, self.scene.spans()[places[0].local.node].length].map(|time| run.frame(time));
            range[0] = if (range[0] - 0.999..=range[0]).contains(&start) { start } else { range[0] };
            range[1] = if (range[1] - 0.999..=range[1]).contains(&end) { end } else { range[1] };
        }
        let scope = Scope { range, node: shot.local().map_or(scope.node, |local| local.node), ..scope };

        let mut present = track.iter().peekable();
        let opacity = (from..=to.max(last + usize::from(is_fading))).map(|index| {
            (frames[index].0, present.next_if(|(own, _)| *own == index).map_or(0.0, |(_, shot)| shot.opacity))
        });
        let mut opacity: Series<f64> = opacity.collect();
        if let Some((run, own)) = run.as_ref().and_then(|run| Some((run, run.node.look.opacity.as_ref()?))) {
            opacity.hints = run.hints(&[own], |now| own.at(&now.clock, |share| share.0));
        }
        let opacity = opacity.curve(PERCENT, |opacity| [opacity * 100.0]);

        let (layers, bounds) =
            self.wrapped(&seen, scope, |builder, scope| builder.content(&seen, run.as_ref(), leaders, scope));
        if layers.is_empty() || opacity.is(&[100.0]) && shot.blend == 0 {
            return layers;
        }
        let mut layer = Layer::single(layers, bounds);
        if !opacity.is(&[100.0]) {
            layer = layer.faded(opacity, bounds);
        }
        vec![if shot.blend == 0 { layer } else { layer.blended(shot.blend, bounds) }]
    }

    fn content(
        &mut self,
        seen: &Seen<'_>,
        run: Option<&Run<'_>>,
        leaders: &HashMap<usize, Transform>,
        scope: Scope,
    ) -> Vec<Layer> {
        match &seen[0].1.what {
            What::Element(places, ..) => self.element(seen, places, leaders, scope),
            What::Body(..) => {
                let layers = self.layers(&members(seen), scope);
                let Some(run) = run.filter(|run| !own_masks(run.node).is_empty() && !layers.is_empty()) else {
                    return layers;
                };
                let bounds = union(seen.iter().map(|(_, shot)| shot.bounds));
                vec![Layer::single(layers, bounds).masked(super::effects::masks(run, scope.tolerance), bounds)]
            }
            What::List(..) => self.layers(&members(seen), scope),
            What::Drawing(_) => self.drawing(seen, scope),
            What::Played(..) => self.composition(seen, scope),
            What::Vector(..) => super::leaves::vector(seen, scope),
            What::Picture(_) => self.picture(seen, scope),
            What::Tiles(tile, _) => self.tiles(seen, *tile, scope),
            What::Unfit(unfit) => self.refuse(scope, *unfit),
        }
    }

    /// `chain` is the element's place at one frame, and those of the elements that it follows.
    fn element(
        &mut self,
        seen: &Seen<'_>,
        chain: &[Place],
        leaders: &HashMap<usize, Transform>,
        scope: Scope,
    ) -> Vec<Layer> {
        let placed = seen.iter().filter_map(|(frame, shot)| match &shot.what {
            What::Element(places, matrix, _) if places[0].matrix.is_finite() => Some((*frame, places[0], *matrix)),
            _ => None,
        });
        let (frames, places): (_, Vec<_>) =
            (members(seen), placed.clone().map(|(frame, place, _)| (frame, place)).collect());
        let inner = scope.zoomed(placed.map(|(.., matrix)| zoom(matrix)));
        let mut layers = self.layers(&frames, inner);
        if layers.is_empty() || places.is_empty() {
            return Vec::new();
        }
        let own_zoom = places.iter().map(|(_, place)| zoom(place.matrix)).fold(0.01, f64::max);
        let bounds = union(frames.iter().map(|(_, shots)| extent(shots)));
        if let [only] = &mut layers[..] {
            self.share(only, bounds);
        }
        let leeway = Leeway { tolerance: (inner.tolerance * own_zoom).min(scope.tolerance), bounds };
        let own = (!chain[0].leads).then(|| Transform::of(self.scene, &places, leeway));
        let (is_shared, name) = (layers.len() > 1, super::name(&self.scene.composition().nodes[scope.node]));
        for layer in &mut layers {
            own.iter().for_each(|own| layer.carry(own, is_shared));
            let followed = chain.iter().filter(|place| place.leads).filter_map(|place| leaders.get(&place.local.node));
            followed.for_each(|leader| layer.carry(leader, true));
            layer.name = layer.name.take().or_else(|| name.clone());
        }
        layers
    }

    /// Makes a composition of shapes that have been written before, so that all their further uses are one.
    fn share(&mut self, layer: &mut Layer, bounds: Rect) {
        let (Content::Shapes(items), None) = (&layer.content, &layer.matte) else { return };
        let text = json!([items, layer.transform.as_ref().map(|transform| transform.json(None))]).to_string();
        let is_plain = (layer.masks.len(), layer.parents.len(), layer.blend) == (0, 0, 0);
        if is_plain && text.len() > WORTH_SHARING && !text.contains("\"a\":1") && !self.written.insert(hash(&text)) {
            let inner = Layer { name: None, range: [-1e6, 1e6], opacity: None, ..layer.clone() };
            *layer = Layer { content: Layer::nest(vec![inner], bounds).content, transform: None, ..layer.clone() };
        }
    }

    /// The content of a container that has a reel of its own.
    fn composition(&mut self, seen: &Seen<'_>, scope: Scope) -> Vec<Layer> {
        let times = seen.iter().filter_map(|(frame, shot)| match shot.what {
            What::Played(local, time) => Some((*frame, local, time.seconds())),
            _ => None,
        });
        let run = Run::new(self.scene, times.clone().map(|(frame, local, _)| (frame, local)));
        let Some(frames) = self.played.get(&scope.node).map(frames).filter(|frames| !frames.is_empty()) else {
            return Vec::new();
        };
        // The tolerance goes in steps, so that the uses of a component come out alike.
        let (usual, range) =
            (Scope::new(self.scene, scope.range).tolerance, [frames[0].0, frames[frames.len() - 1].0 + 1.0]);
        let tolerance = usual / 4f64.powf((usual / scope.tolerance).log(4.0).round().max(0.0)) / 2.0;
        let layers: Rc<[Layer]> = self.layers(&frames, Scope { tolerance, range, ..scope }).into();

        let rate = self.scene.composition().fps.per_second();
        let mut seconds: Series<f64> = times.map(|(frame, _, seconds)| (frame, seconds)).collect();
        let start = seen[0].0 - seconds.first() * rate;
        let time = if seconds.samples.iter().all(|(frame, seconds)| (frame - seconds * rate - start).abs() < 1e-3) {
            Playback::From(start)
        } else {
            let remap = run.node.playback.remap.as_ref();
            seconds.hints = remap.map(|remap| run.hints(&[remap], |now| remap.get(&now.clock))).unwrap_or_default();
            // A player's rounding must not fall short of the frame at which something starts.
            Playback::Remapped(seconds.curve(0.002 / rate, |seconds| [seconds + 0.004 / rate]))
        };
        let window = window(union(frames.iter().map(|(_, shots)| extent(shots))));
        let inner = (!layers.is_empty()).then_some(Composition { layers, window, cuts: false, time });
        Vec::from_iter(inner.map(|inner| Layer::new(Content::Composition(inner), scope.range)))
    }
}
