//! Children: side by side in a group or a stack, or one after another in a sequence.

use document::{
    Time,
    model::{Content, ElementType, Unit},
};
use frame::{Blend, Effect, Geometry, Op};
use kurbo::{Affine, Point, Rect, Vec2};

use super::{Drawer, Located};
use crate::{
    layout::is_in_flow,
    motion,
    playback::content_time,
    pose::Pose,
    timing::{is_present, transition},
};

/// What the children of a container share at one time.
struct Family<'a, 's> {
    parent: &'a Located<'s>,
    /// From the container's box to the frame.
    matrix: Affine,
    now: Time,
    /// The children that `by: child` counts, if any motion is by child.
    staggered: Vec<usize>,
}

impl<'s> Drawer<'s> {
    fn family<'a>(&self, parent: &'a Located<'s>) -> Family<'a, 's> {
        let node = parent.subject.node;
        let mut staggered = Vec::new();
        if motion::moves(node).any(|step| step.unit == Unit::Child) {
            staggered.extend(node.children.iter().copied().filter(|child| self.is_drawn(*child)));
        }
        let now = content_time(node, &parent.subject.clock, self.scene.spans[parent.subject.index].cycle);
        let rect = parent.content_box();
        Family {
            parent,
            matrix: parent.matrix * self.inner_pose(parent).transform(rect, rect.center()),
            now,
            staggered,
        }
    }

    fn is_drawn(&self, index: usize) -> bool {
        let node = self.scene.node(index);
        is_present(node)
            && !node.identity.hidden
            && node.kind != ElementType::Audio
            && !self.scene.links[index].is_matte
    }

    fn is_on(&self, index: usize, now: Time) -> bool {
        let span = &self.scene.spans[index];
        span.start <= now && now < span.start + span.length
    }

    /// Whether it is on, and so is one of its children if it is a plain group of them.
    fn is_there(&self, index: usize, now: Time) -> bool {
        let node = self.scene.node(index);
        let is_plain =
            matches!(node.content, Content::Group) && node.surface.background.is_none() && node.stroke.stroke.is_none();
        let inner = content_time(node, &self.scene.clock(index, now), self.scene.spans[index].cycle);
        self.is_on(index, now) && (!is_plain || node.children.iter().any(|child| self.is_on(*child, inner)))
    }

    fn locate(&self, index: usize, family: &Family<'_, 's>) -> Located<'s> {
        let (scene, parent) = (self.scene, family.parent);
        let subject = scene.subject(index, family.now, &parent.subject.style);
        let (area, safe, matrix) = match scene.links[index].follows.map(|leader| self.locate(leader, family)) {
            Some(leader) => (leader.own_box(), leader.safe, leader.matrix),
            None => (parent.content_box(), parent.safe, family.matrix),
        };
        let flow = parent
            .boxes
            .as_ref()
            .filter(|_| matches!(parent.subject.node.content, Content::Stack(_)) && is_in_flow(subject.node));
        let (rect, padding, boxes) = match flow {
            Some(boxes) => {
                let ((rect, padding), place) = (boxes.children[&index], &subject.node.placement);
                let nudge =
                    |length: &Option<_>, whole| length.as_ref().map_or(0.0, |length| subject.length(length, whole));
                (
                    rect + Vec2::new(nudge(&place.x, area.width()), nudge(&place.y, area.height())),
                    padding,
                    Some(boxes.clone()),
                )
            }
            None => {
                // As in CSS, the pins of a stack's child count from outside the padding.
                let area = if parent.boxes.is_some()
                    && subject.node.look.follow.is_none()
                    && matches!(parent.subject.node.content, Content::Stack(_))
                {
                    parent.own_box()
                } else {
                    area
                };
                let (rect, boxes) = scene.place(&subject, area, safe);
                (rect, scene.padding(&subject, area.size()), boxes)
            }
        };
        let safe = safe - rect.origin().to_vec2();
        let around = family.matrix.transform_rect_bbox(parent.own_box());
        let mut located = Located {
            subject,
            rect,
            area: area.size(),
            padding,
            safe,
            boxes,
            matrix,
            pivot: Point::ZERO,
            around,
            outer: matrix,
            poses: Vec::new(),
            text: None,
        };
        self.orient(&mut located, |size| match family.staggered.binary_search(&index) {
            Ok(place) => {
                let piece = self.piece(Unit::Child, (place, family.staggered.len()), size, parent.subject.style.em);
                motion::pose(motion::moves(parent.subject.node), &parent.subject.clock, &piece)
            }
            Err(_) => Pose::REST,
        });
        located
    }

    fn child(&mut self, index: usize, family: &Family<'_, 's>) -> Vec<Op> {
        let node = self.scene.node(index);
        let matte = self.scene.links[index].matte.and_then(|matte| match self.is_there(matte, family.now) {
            true => {
                let outer = std::mem::replace(&mut self.ambient.is_matte, true);
                let stencil = self.child(matte, family);
                self.ambient.is_matte = outer;
                Some(stencil)
            }
            false => node.look.matte.as_ref().filter(|matte| !matte.temporary).map(|_| Vec::new()),
        });
        let chain = std::iter::successors(Some(index), |index| self.scene.links[*index].follows).skip(1);
        let leaders = chain.take_while(|_| self.baker.is_some()).map(|leader| self.locate(leader, family)).collect();
        let ops = self.element_or_stand_in(&self.locate(index, family), leaders, matte);
        if node.projection.tile { clip(ops, family.parent.own_box(), family.matrix) } else { ops }
    }

    pub(super) fn group(&mut self, parent: &Located<'s>) -> Vec<Op> {
        let (family, mut ops) = (self.family(parent), Vec::new());
        for child in parent.subject.node.children.iter().copied() {
            if self.is_on(child, family.now) && self.is_drawn(child) {
                ops.append(&mut self.child(child, &family));
            }
        }
        ops
    }

    /// The children of a group that has a view box, which is all that they know of it.
    pub(super) fn viewed(&mut self, parent: &Located<'s>, view: Rect) -> Vec<Op> {
        let fitted = super::fitting(view, parent.content_box());
        let (matrix, rect) = (parent.matrix * fitted, view.size().to_rect());
        let safe = Some(fitted.inverse().transform_rect_bbox(parent.safe)).filter(Rect::is_finite).unwrap_or(rect);
        let window = self.ambient.window;
        self.ambient.window = window.intersect(matrix.transform_rect_bbox(view));
        let ops = self.group(&Located { matrix, rect, padding: kurbo::Insets::ZERO, safe, ..parent.clone() });
        self.ambient.window = window;
        Op::apply(ops, Effect::Clip { geometry: Geometry::Rect(view), transform: matrix })
    }

    pub(super) fn sequence(&mut self, parent: &Located<'s>) -> Vec<Op> {
        let (scene, node, family) = (self.scene, parent.subject.node, self.family(parent));
        // In a loop, the first child comes round again as the last one leaves.
        let again = scene.spans[parent.subject.index].cycle.map(|cycle| family.now - cycle);
        let rounds = [Some(family.now), again]
            .into_iter()
            .flatten()
            .flat_map(|now| node.children.iter().map(move |child| (*child, now)));
        let showing: Vec<_> = rounds.filter(|(child, now)| self.is_on(*child, *now)).take(2).collect();
        let crossing = showing.get(1).and_then(|(coming, now)| {
            Some((transition(node, scene.node(*coming))?, *now - scene.spans[*coming].start))
        });
        let rect = parent.content_box();
        let piece = self.piece(Unit::Whole, (0, 1), rect.size(), parent.subject.style.em);
        let poses =
            crossing.map_or([Pose::REST; 2], |(transition, since)| motion::transition_poses(transition, since, &piece));

        let (mut pictures, outer) = ([Vec::new(), Vec::new()], self.ambient);
        self.ambient.is_passing |= crossing.is_some();
        for (((child, now), pose), picture) in showing.into_iter().zip(poses).zip(&mut pictures) {
            if self.is_drawn(child) {
                let matrix = parent.matrix * pose.transform(rect, rect.center());
                *picture = self.child(child, &Family { matrix, now, staggered: family.staggered.clone(), ..family });
                // What lies outside the box must not slide into view.
                if matrix != parent.matrix {
                    *picture = clip(std::mem::take(picture), rect, matrix);
                }
            }
        }
        self.ambient = outer;
        let [going, coming] = pictures;
        let Some((transition, _)) = crossing else { return going };
        let finish = |pose: Pose, ops| {
            pose.finish(ops, rect, [parent.matrix, parent.matrix * pose.transform(rect, rect.center())], 0.0)
        };
        let whole = parent.matrix.transform_rect_bbox(rect);
        let hides = |above: &[Op], below: &[Op]| {
            above.iter().any(|op| op.covers(whole)) && below.iter().any(|op| op.covers(whole))
        };
        let ops = match (poses[0].fade(), poses[1].fade()) {
            _ if !transition.preset.0.sum || Op::blend_through(&going) || Op::blend_through(&coming) => {
                [finish(poses[0], going), finish(poses[1], coming)].concat()
            }
            // Between two opaque pictures a dissolve is one laid over the other, which takes half the work.
            (Some(_), Some(_)) if hides(&coming, &going) => [going, finish(poses[1], coming)].concat(),
            _ => {
                let added = Op::apply(finish(poses[1], coming), Effect::Composite { opacity: 1.0, blend: Blend::Plus });
                Op::apply(
                    [finish(poses[0], going), added].concat(),
                    Effect::Composite { opacity: 1.0, blend: Blend::NORMAL },
                )
            }
        };
        if poses.iter().all(|pose| pose.fade().is_some()) { ops } else { clip(ops, rect, parent.matrix) }
    }
}

fn clip(ops: Vec<Op>, rect: Rect, transform: Affine) -> Vec<Op> {
    Op::change_through(ops, &|ops| Op::apply(ops, Effect::Clip { geometry: Geometry::Rect(rect), transform }))
}
