//! Where each element's box lies in its parent's.

mod stack;

use std::sync::Arc;

use document::{
    model::{Content, ElementType, Natural, Node},
    value::{Animated, Clock, Length, Pivot, Sides},
};
use kurbo::{Insets, Rect, Size, Vec2};
pub(crate) use stack::{Boxes, is_in_flow};

use crate::{Scene, memo::Memo, style::Style, text};

/// An icon with no size is this many font sizes tall.
const ICON: f64 = 1.2;

/// The layout that has been done, for each node.
#[derive(Debug)]
pub(crate) struct Caches {
    pub(crate) texts: Vec<Memo<text::Block>>,
    stacks: Vec<Memo<Boxes>>,
    /// Whether the layout within a node changes with time.
    fluid: Vec<bool>,
}

impl Caches {
    pub(crate) fn new(nodes: &[Node]) -> Self {
        let mut fluid: Vec<_> = nodes.iter().map(stack::is_fluid).collect();
        for (index, node) in nodes.iter().enumerate().rev() {
            if let Some(container) = node.container {
                fluid[container] |= fluid[index];
            }
        }
        Self {
            texts: nodes.iter().map(|_| Memo::default()).collect(),
            stacks: nodes.iter().map(|_| Memo::default()).collect(),
            fluid,
        }
    }
}

/// An element at one time.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'s> {
    pub(crate) index: usize,
    pub(crate) node: &'s Node,
    pub(crate) clock: Clock<'s>,
    pub(crate) style: Style<'s>,
}

impl Subject<'_> {
    pub(crate) fn length(&self, length: &Animated<Length>, whole: f64) -> f64 {
        length.at(&self.clock, |length| length.resolve(whole, self.style.em))
    }

    /// A point in its own box, unless that is the anchor.
    pub(crate) fn point(&self, point: Option<&Animated<Pivot>>, size: Size) -> Option<Vec2> {
        let resolve =
            |point: &Pivot| if let Pivot::At(point) = point { point.resolve(size, self.style.em) } else { Vec2::ZERO };
        point.filter(|point| point.first() != Some(&Pivot::Anchor)).map(|point| point.at(&self.clock, resolve))
    }
}

/// What an element says about its place along one axis, in pixels.
#[derive(Clone, Copy)]
struct Axis {
    whole: f64,
    at: Option<f64>,
    before: Option<f64>,
    after: Option<f64>,
    size: Option<f64>,
    /// The anchor's share of the box, if there is an anchor.
    anchor: Option<f64>,
}

impl Axis {
    fn is_placed(self) -> bool {
        [self.at, self.before, self.after, self.anchor].iter().any(Option::is_some)
    }

    /// All that the pins leave.
    fn span(self) -> f64 {
        (self.whole - self.before.unwrap_or(0.0) - self.after.unwrap_or(0.0)).max(0.0)
    }

    /// How large it can be before it leaves the parent. Where that is little, it is meant to.
    fn room(self) -> f64 {
        let Some(at) = self.at else { return self.span() };
        let share = self.anchor.unwrap_or(0.0);
        Some(f64::min(at / share, (self.whole - at) / (1.0 - share)))
            .filter(|room| *room >= self.whole * 0.2)
            .unwrap_or(self.whole)
    }

    fn start(self, size: f64, anchor: f64) -> f64 {
        match (self.before, self.after) {
            (Some(before), _) => before,
            (_, Some(after)) => self.whole - after - size,
            _ => self.at.unwrap_or(self.whole * self.anchor.unwrap_or(0.0)) - anchor,
        }
    }
}

impl Scene {
    /// A child of a container whose content is at `now`.
    pub(crate) fn subject<'s>(&'s self, index: usize, now: document::Time, outer: &Style<'s>) -> Subject<'s> {
        let (node, clock) = (self.node(index), self.clock(index, now));
        Subject { index, node, clock, style: outer.within(node, &clock) }
    }

    /// Percentages are of `whole`, the area that the element is placed in.
    pub(crate) fn padding(&self, subject: &Subject<'_>, whole: Size) -> Insets {
        let resolve = |sides: &Sides| sides.resolve(whole, subject.style.em, self.composition.safe);
        subject
            .node
            .padding
            .padding
            .as_ref()
            .map_or(Insets::ZERO, |padding| padding.at(&subject.clock, resolve).nonnegative())
    }

    /// The size of content that has one of its own.
    fn natural_size(&self, subject: &Subject<'_>) -> Option<Size> {
        match &subject.node.content {
            Content::Drawing(drawing) => match drawing.natural {
                Natural::Parent => None,
                Natural::Pixels(size) => Some(size),
                Natural::Icon => Some(Size::new(1.0, 1.0) * subject.style.em * ICON),
            },
            Content::Group => subject.node.view.view_box.map(|view| view.0.size()),
            _ => self
                .pin(subject.node)?
                .probe
                .visual()
                .map(|visual| Size::new(visual.width.into(), visual.height.into())),
        }
    }

    /// Width over height, for an element that keeps one when it is given a single side.
    fn ratio(&self, subject: &Subject<'_>) -> Option<f64> {
        let natural = || self.natural_size(subject).map(|size| size.width / size.height);
        subject
            .node
            .placement
            .aspect_ratio
            .or_else(natural)
            .or((subject.node.kind == ElementType::Ellipse).then_some(1.0))
    }

    /// The box of an element that places itself in `area`. `safe` is the safe area in the same coordinates.
    /// For a stack, the boxes within it come too.
    pub(crate) fn place(&self, subject: &Subject<'_>, mut area: Rect, safe: Rect) -> (Rect, Option<Arc<Boxes>>) {
        let (node, place, whole) = (subject.node, &subject.node.placement, area.size());
        if let Some(inset) = &place.inset {
            let clear = Some(area.intersect(safe))
                .filter(|clear| clear.area() > 0.0)
                .map_or(Insets::ZERO, |clear| area - clear);
            area = shrink(area, inset.at(&subject.clock, |sides| sides.resolve(whole, subject.style.em, clear)));
        }
        let anchor = |size| subject.point(place.anchor.as_ref(), size);
        let shares = anchor(Size::new(1.0, 1.0)).zip(anchor(Size::ZERO)).map(|(one, none)| one - none);
        let axis = |whole, keys: [&Option<Animated<Length>>; 4], anchor| {
            let [at, before, after, size] = keys.map(|key| key.as_ref().map(|length| subject.length(length, whole)));
            let size =
                size.or(before.zip(after).map(|(before, after)| whole - before - after)).map(|size| size.max(0.0));
            Axis { whole, at, before, after, size, anchor }
        };
        let x = axis(area.width(), [&place.x, &place.left, &place.right, &place.width], shares.map(|shares| shares.x));
        let y =
            axis(area.height(), [&place.y, &place.top, &place.bottom, &place.height], shares.map(|shares| shares.y));
        let widest = place.max_width.map(|width| width.resolve(x.whole, subject.style.em).max(0.0));
        let capped = |width: f64| width.min(widest.unwrap_or(f64::INFINITY));

        let (width, height) = match (x.size.map(capped), y.size, self.ratio(subject)) {
            (Some(width), None, Some(ratio)) => (Some(width), Some(width / ratio)),
            (None, Some(height), Some(ratio)) => (Some(capped(height * ratio)), Some(capped(height * ratio) / ratio)),
            (width, height, _) => (width, height),
        };
        // Lines must not break anew as a text moves, so a moving one has the whole width.
        let moves = place.x.as_ref().is_some_and(|x| x.constant().is_none());
        let room = Size::new(widest.unwrap_or(if moves { x.whole } else { x.room() }), y.span());
        let spanning = |axis: Axis, spans: bool| (spans && !axis.is_placed()).then_some(axis.whole);
        let mut boxes = None;
        let size = match &node.content {
            Content::Stack(_) => {
                let known = [width.or(spanning(x, true).map(capped)), height.or(spanning(y, true))];
                boxes.insert(self.stack(subject, known, room, area.size())).size
            }
            Content::Text(..) | Content::Captions(_) => {
                let bare = node.surface.background.is_none();
                let known =
                    [width.or(spanning(x, bare).map(capped)), height.or(spanning(y, bare && place.inset.is_some()))];
                self.text_size(subject, known, room, self.padding(subject, area.size())).0
            }
            Content::Drawing(drawing)
                if width.is_none()
                    && (x.is_placed() || y.is_placed() || matches!(drawing.natural, Natural::Icon))
                    && let Some(natural) = self.natural_size(subject) =>
            {
                natural
            }
            Content::Group
                if width.is_none()
                    && (x.is_placed() || y.is_placed())
                    && let Some(natural) = self.natural_size(subject) =>
            {
                natural
            }
            _ => match (width, height, place.aspect_ratio.or(widest.and_then(|_| self.ratio(subject)))) {
                (None, None, Some(ratio)) => Size::new(1.0, ratio.recip()) * capped(x.span()).min(y.span() * ratio),
                _ => Size::new(width.unwrap_or(capped(x.span())), height.unwrap_or(y.span())),
            },
        };
        let anchor = anchor(size).unwrap_or_default();
        // Captions with a background hug their words, and stay in the middle.
        let centred = if matches!(node.content, Content::Captions(_)) && !x.is_placed() {
            (x.whole - size.width) / 2.0
        } else {
            0.0
        };
        let origin = area.origin() + Vec2::new(x.start(size.width, anchor.x) + centred, y.start(size.height, anchor.y));
        (Rect::from_origin_size(origin, size), boxes)
    }

    /// The size of a text's box, and the depth of its first baseline.
    fn text_size(
        &self,
        subject: &Subject<'_>,
        [width, height]: [Option<f64>; 2],
        room: Size,
        padding: Insets,
    ) -> (Size, f64) {
        let space = Size::new(width.unwrap_or(room.width), height.unwrap_or(room.height)) - padding.size();
        let words = text::words(subject.node, &subject.clock, &subject.style);
        let block = words.map(|words| self.set(subject.index, &words, &subject.style, space.max(Size::ZERO)));
        let (hugged, baseline) =
            block.map_or((Size::ZERO, 0.0), |block| (block.size + padding.size(), block.baseline + padding.y0));
        (Size::new(width.unwrap_or(hugged.width), height.unwrap_or(hugged.height)), baseline)
    }
}

/// What is left of a box inside margins, which is never less than nothing.
pub(crate) fn shrink(rect: Rect, by: Insets) -> Rect {
    Rect::from_origin_size((rect.x0 + by.x0, rect.y0 + by.y0), (rect.size() - by.size()).max(Size::ZERO))
}
