//! Every [`Take`] of a scene. Content that is shared, or that has a clock of its own, is taken by that clock.

use std::collections::HashMap;

use document::{Time, model::Node};
use kurbo::Affine;

use super::{
    Drawer,
    bake::{Baker, Met, Plan, Take, own_masks},
};
use crate::Scene;

/// Something for each of a run of frames, with its number.
pub type Reel<T> = Vec<(i64, T)>;

/// What has been made of a scene's takes.
#[derive(Debug)]
pub struct Reels<T> {
    /// Those of the whole.
    pub main: Reel<T>,
    /// Those of each container whose content is [played](super::bake::Part::Played), by its place among the nodes.
    pub played: HashMap<usize, Reel<T>>,
}

/// Whether what an element does to its picture may have to be done to each thing in it.
fn reaches_in(node: &Node) -> bool {
    let (look, keys) = (&node.look, &node.projection);
    let is_bent = keys.rotation_x.is_some() || keys.rotation_y.is_some() || keys.warp.is_some();
    is_bent || !look.filter.0.is_empty() || look.tint.iter().any(|tint| tint.colors.len() > 2)
}

impl Scene {
    /// What `digest` makes of each take. It may stop the work by returning nothing.
    pub fn bake<T>(&self, mut digest: impl FnMut(&Take) -> Option<T>) -> Option<Reels<T>> {
        let nodes = &self.composition.nodes;
        let mut uses = HashMap::new();
        nodes.iter().filter_map(|node| node.component.as_ref()).for_each(|name| *uses.entry(name).or_insert(0) += 1);
        let is_apart = |node: &Node| {
            let playback = &node.playback;
            let is_plain =
                playback.speed.constant() == Some(&1.0) && !crate::playback::is_remapped(node) && !playback.r#loop;
            let mut around = std::iter::successors(Some(node), |node| Some(&nodes[node.container?]));
            let is_shared = node.component.as_ref().is_some_and(|name| uses[name] > 1);
            !node.children.is_empty() && (!is_plain || is_shared) && !around.any(reaches_in)
        };
        let mut plan =
            Plan { apart: nodes.iter().map(is_apart).collect(), leads: vec![false; nodes.len()], bare: HashMap::new() };
        self.links.iter().filter_map(|links| links.follows).for_each(|leader| plan.leads[leader] = true);
        loop {
            let changed =
                nodes.iter().enumerate().filter(|(index, node)| plan.apart[*index] || !own_masks(node).is_empty());
            let bare = changed.map(|(index, node)| {
                let mut node = node.clone();
                node.look.masks.drain(..own_masks(&node).len());
                if plan.apart[index] {
                    node.playback = Default::default();
                }
                (index, node)
            });
            plan.bare = bare.collect();
            match self.reels(&plan, &mut digest)? {
                Ok(reels) => return Some(reels),
                Err(bound) => bound.into_iter().for_each(|index| plan.apart[index] = false),
            }
        }
    }

    /// The reels, or else the containers whose content turns out to depend on more than its own time.
    fn reels<T>(
        &self,
        plan: &Plan,
        digest: &mut impl FnMut(&Take) -> Option<T>,
    ) -> Option<Result<Reels<T>, Vec<usize>>> {
        let (fps, mut drawer) = (self.composition.fps, Drawer { baker: Some(Baker::new(plan)), ..Drawer::new(self) });
        let time_of = |frame: i64| Time::from_ratio(i128::from(frame) * i128::from(fps.seconds), fps.frames.into());
        let mut take = |drawer: &mut Drawer<'_>, frame, ops| {
            Some((frame, digest(&Take { ops, parts: drawer.baker.as_ref()?.parts.take() })?))
        };
        let main = (0..i64::from(self.frame_count())).map(|frame| {
            let root = super::root(self, time_of(frame), Affine::IDENTITY);
            let ops = drawer.element_or_stand_in(&root, Vec::new(), None);
            take(&mut drawer, frame, ops)
        });
        let mut reels = Reels { main: main.collect::<Option<_>>()?, played: HashMap::new() };
        loop {
            let level: Vec<(usize, Met<'_>)> = drawer.baker.as_mut()?.met.drain().collect();
            let bound: Vec<_> = level.iter().filter(|(_, met)| !met.is_free).map(|(index, _)| *index).collect();
            if !bound.is_empty() || level.is_empty() {
                return Some(if level.is_empty() { Ok(reels) } else { Err(bound) });
            }
            // The uses of a component are taken over the same frames, so that they come out alike.
            let mut spans: HashMap<&String, [Time; 2]> = HashMap::new();
            for (name, met) in
                level.iter().filter_map(|(index, met)| Some((self.node(*index).component.as_ref()?, met)))
            {
                let span = spans.entry(name).or_insert(met.times);
                *span = [span[0].min(met.times[0]), span[1].max(met.times[1])];
            }
            for (index, met) in &level {
                let span = self.node(*index).component.as_ref().map_or(met.times, |name| spans[name]);
                let [first, last] = span.map(|time| time.seconds() * fps.per_second());
                let reel = ((first + 1e-3).floor() as i64..=(last - 1e-3).ceil() as i64).map(|frame| {
                    let ops = met.content(&mut drawer, time_of(frame));
                    take(&mut drawer, frame, ops)
                });
                reels.played.insert(*index, reel.collect::<Option<_>>()?);
            }
        }
    }
}
