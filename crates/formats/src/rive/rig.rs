//! Where each object lies at each step: within its parent, and then as its constraints say.

use kurbo::{Affine, Vec2};

use super::{
    constraint::{CONSTRAINTS, Pose},
    keys::{bone, kind, node, rule},
    outline::PATHS,
    stage::{Stage, at},
};
use crate::Result;

/// The longest chain of objects that wait for each other.
const WAITING: usize = 600;
pub(super) const BONES: [u32; 2] = [kind::BONE, kind::ROOT_BONE];
pub(super) const NESTED: [u32; 3] = [kind::NESTED, kind::NESTED_LEAF, kind::NESTED_LAYOUT];
const OTHERS: [u32; 7] = [kind::NODE, kind::SHAPE, kind::IMAGE, kind::TEXT, kind::SOLO, kind::LAYOUT, kind::SLICED];

impl Stage<'_> {
    fn has_place(&self, object: usize) -> bool {
        [&OTHERS[..], &BONES, &NESTED, &PATHS].iter().any(|kinds| kinds.contains(&self.kind(object)))
    }

    /// The objects and properties that say where an object is in its parent.
    pub(super) fn place_keys(&self, object: usize) -> [(usize, super::keys::Property); 2] {
        match self.kind(object) {
            kind::ROOT_BONE => [(object, bone::X), (object, bone::Y)],
            // It starts at its parent's tip, and has no `y`.
            kind::BONE => [(self.parents[object].unwrap_or_default(), bone::LENGTH), (object, bone::Y)],
            _ => [(object, node::X), (object, node::Y)],
        }
    }

    /// As its own properties say.
    pub(super) fn pose(&self, object: usize, step: usize) -> Pose {
        let [x, y] = self.place_keys(object).map(|(object, property)| self.get(object, property, step));
        let [rotation, across, down] =
            [node::ROTATION, node::SCALE_X, node::SCALE_Y].map(|part| self.get(object, part, step));
        Pose { place: Vec2::new(x, y), rotation, scale: Vec2::new(across, down), skew: 0.0 }
    }

    pub(super) fn world(&self, object: usize, step: usize) -> Affine {
        at(&self.worlds[object], step)
    }

    /// Its parent's.
    pub(super) fn outer(&self, object: usize, step: usize) -> Affine {
        self.parents[object].map_or(Affine::IDENTITY, |parent| self.world(parent, step))
    }

    /// Steps are settled in order, and what has not moved yet keeps one matrix.
    pub(super) fn put(&mut self, object: usize, step: usize, world: Affine) {
        let worlds = &mut self.worlds[object];
        if step == 0 || worlds.len() > 1 || worlds[0] != world {
            worlds.resize(step, worlds[worlds.len() - 1]);
            worlds.push(world);
        }
    }

    /// The bones that an IK constraint turns, from the root to the tip.
    pub(super) fn chain(&self, constraint: usize) -> Vec<usize> {
        let bones = self.lineage(constraint).skip(1).take_while(|bone| BONES.contains(&self.kind(*bone)));
        let mut chain: Vec<_> = bones.take((self.get(constraint, rule::BONES, 0) as usize).saturating_add(1)).collect();
        chain.reverse();
        chain
    }

    /// The objects that have a place, each after those that its place depends on.
    fn order(&mut self) -> Vec<usize> {
        fn visit(object: usize, needs: &mut [Option<Vec<usize>>], depth: usize, order: &mut Vec<usize>) {
            let Some(first) = needs[object].take_if(|_| depth < WAITING) else { return };
            first.into_iter().for_each(|other| visit(other, needs, depth + 1, order));
            order.push(object);
        }
        let (all, mut order) = (self.subtree(0), Vec::new());
        let mut needs = vec![Vec::new(); self.parents.len()];
        for constraint in self.within(0, &CONSTRAINTS) {
            let (object, target) =
                (self.parents[constraint].unwrap_or_default(), self.link(constraint, rule::TARGET, 0));
            self.is_constrained[object] = object > 0;
            needs[object].extend(target);
            match (self.kind(constraint), target) {
                (kind::FOLLOW_PATH, Some(target)) => needs[object].extend(self.sources(target)),
                // What else hangs from a chain waits for it.
                (kind::IK, _) => {
                    for pair in self.chain(constraint).windows(2) {
                        self.is_constrained[pair[0]] = true;
                        let others = self.children[pair[0]].iter().filter(|child| **child != pair[1]);
                        others.filter(|_| self.steps.afford(10)).for_each(|child| needs[*child].push(object));
                    }
                }
                _ => {}
            }
        }
        let with_parent =
            |(object, others): (usize, Vec<usize>)| Some(self.parents[object].into_iter().chain(others).collect());
        let mut needs: Vec<_> = needs.into_iter().enumerate().map(with_parent).collect();
        all.into_iter().for_each(|object| visit(object, &mut needs, 0, &mut order));
        order.retain(|object| self.has_place(*object));
        order
    }

    pub(super) fn settle(&mut self) -> Result<()> {
        let mut order = self.order();
        let is_live = |stage: &Self, object: usize| {
            stage.lineage(object).any(|own| stage.moves(own) || stage.is_constrained[own])
        };
        let constraints: Vec<Vec<_>> =
            (0..self.parents.len()).map(|object| self.parts(object, &CONSTRAINTS).collect()).collect();
        for step in 0..self.steps.count {
            for object in order.iter().copied() {
                self.put(object, step, self.outer(object, step) * self.pose(object, step).matrix());
                for constraint in &constraints[object] {
                    self.steps.spend(100)?;
                    self.constrain(object, *constraint, step);
                }
            }
            if step == 0 {
                order.retain(|object| is_live(self, *object));
                self.steps.spend(order.len().saturating_mul(self.steps.count * 12))?;
            }
        }
        Ok(())
    }

    /// The objects that the way from one's coordinates to another's leads through, if their own properties say it all.
    pub(super) fn direct(&self, object: usize, outer: usize) -> Option<Vec<usize>> {
        let way: Vec<_> = self.lineage(object).take_while(|own| *own != outer).collect();
        way.iter().all(|own| *own > 0 && !self.is_constrained[*own]).then_some(way)
    }

    /// The matrix from one object's coordinates to another's at each step, and the objects that it depends on.
    pub(super) fn carrier(&self, object: usize, outer: usize) -> (impl Fn(usize) -> Affine, Vec<usize>) {
        // What two objects share cancels out, even where it has shrunk to nothing.
        let shared =
            self.lineage(outer).find(|own| self.lineage(object).any(|other| other == *own)).unwrap_or_default();
        let ways = self.direct(object, shared).zip(self.direct(outer, shared));
        let mut sources = ways
            .clone()
            .map_or_else(|| self.lineage(object).chain(self.lineage(outer)).collect(), |(a, b)| [a, b].concat());
        sources.extend(sources.clone().into_iter().map(|object| self.place_keys(object)[0].0));
        let matrix = move |step| {
            let along =
                |way: &[usize]| way.iter().fold(Affine::IDENTITY, |inner, own| self.pose(*own, step).matrix() * inner);
            match &ways {
                Some((up, down)) => along(down).inverse() * along(up),
                None => self.world(outer, step).inverse() * self.world(object, step),
            }
        };
        (matrix, sources)
    }
}
