//! Stacks, which are CSS's flexbox. This is the only module that knows taffy.

use std::{collections::HashMap, sync::Arc};

use document::{
    model::{Align, Content, Direction, ElementType, Flex, Justify, Node, TextAlign, Typography},
    value::{Animated, Length},
};
use kurbo::{Insets, Rect, Size};
use taffy::{
    AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, JustifyContent, LayoutInput, LayoutOutput,
    LengthPercentage, LengthPercentageAuto, NodeId, TaffyTree, compute_leaf_layout,
};

use super::Subject;
use crate::{Scene, playback::content_time, timing::is_present};

const KNOWN: &str = "the node is in the tree";

/// The layout of a stack and of the stacks within it.
#[derive(Debug)]
pub(crate) struct Boxes {
    pub(crate) size: Size,
    /// Each node's box in its parent's, with its padding.
    pub(crate) children: HashMap<usize, (Rect, Insets)>,
}

/// Whether a child of a stack takes its place from the stack.
pub(crate) fn is_in_flow(node: &Node) -> bool {
    let place = &node.placement;
    let pinned =
        [&place.left, &place.top, &place.right, &place.bottom].iter().any(|pin| pin.is_some()) || place.inset.is_some();
    is_present(node) && !pinned && node.look.follow.is_none() && node.kind != ElementType::Audio
}

/// Whether anything that a stack asks of a node changes with time.
pub(super) fn is_fluid(node: &Node) -> bool {
    fn varies<T: document::value::Animatable>(value: &Option<Animated<T>>) -> bool {
        value.as_ref().is_some_and(|value| value.constant().is_none())
    }
    fn type_varies(font: &Typography) -> bool {
        let mut tags = font.font_variation_settings.iter().chain(&font.font_feature_settings).flat_map(|tags| &tags.0);
        let measures = varies(&font.font_size)
            || varies(&font.font_weight)
            || varies(&font.line_height)
            || varies(&font.letter_spacing)
            || varies(&font.word_spacing);
        measures || tags.any(|(_, value)| value.constant().is_none())
    }
    let content = match &node.content {
        Content::Text(words, _) => {
            words.text.0.iter().any(|run| !run.words.text.0.is_constant() || type_varies(&run.typography))
                || crate::motion::moves(node).any(|step| step.counts())
        }
        Content::Captions(_) => true,
        Content::Stack(flex) => flex.gap.constant().is_none(),
        _ => false,
    };
    let box_varies = varies(&node.placement.width) || varies(&node.placement.height) || varies(&node.padding.padding);
    content || box_varies || type_varies(&node.typography)
}

struct Builder<'s> {
    scene: &'s Scene,
    tree: TaffyTree<(Subject<'s>, Insets)>,
    ids: Vec<(usize, NodeId, Insets)>,
    /// What percentages are of, where taffy cannot work them out.
    whole: Size,
}

impl Scene {
    /// Lays out a stack whose sides are `known`, or else hug its content within `room`.
    pub(super) fn stack(&self, subject: &Subject<'_>, known: [Option<f64>; 2], room: Size, area: Size) -> Arc<Boxes> {
        let now = if self.layouts.fluid[subject.index] { subject.clock.now.seconds() } else { 0.0 };
        let [width, height] = known.map(|side| side.unwrap_or(-1.0));
        let key = subject
            .style
            .hasher()
            .numbers(&[now, width, height, room.width, room.height, area.width, area.height])
            .finish();
        self.layouts.stacks[subject.index].get(key, || {
            let whole = Size::new(known[0].unwrap_or(room.width), known[1].unwrap_or(room.height));
            let mut builder = Builder { scene: self, tree: TaffyTree::new(), ids: Vec::new(), whole };
            builder.tree.disable_rounding();
            let [width, height] =
                known.map(|side| side.map_or(Dimension::auto(), |side| Dimension::length(side as f32)));
            let mut style = taffy::Style { size: taffy::Size { width, height }, ..Default::default() };
            if known[0].is_none() {
                style.max_size.width = LengthPercentageAuto::length(room.width as f32);
            }
            let root = builder.add(*subject, style, self.padding(subject, area));
            if let Content::Stack(flex) = &subject.node.content
                && known[usize::from(flex.is_row())].is_none()
            {
                builder.hug(root, flex.is_row());
            }
            builder.solve(root)
        })
    }
}

fn alignment(align: Align) -> AlignItems {
    match align {
        Align::Stretch => AlignItems::STRETCH,
        Align::Start => AlignItems::FLEX_START,
        Align::Center => AlignItems::CENTER,
        Align::End => AlignItems::FLEX_END,
        Align::Baseline => AlignItems::BASELINE,
    }
}

fn sides<T>(insets: Insets, length: impl Fn(f32) -> T) -> taffy::Rect<T> {
    let [left, top, right, bottom] = [insets.x0, insets.y0, insets.x1, insets.y1].map(|side| length(side as f32));
    taffy::Rect { left, right, top, bottom }
}

impl<'s> Builder<'s> {
    fn add(&mut self, subject: Subject<'s>, mut style: taffy::Style, padding: Insets) -> NodeId {
        let id = if let Content::Stack(flex) = &subject.node.content {
            let gap = |whole| LengthPercentage::length(subject.length(&flex.gap, whole) as f32);
            style.gap = taffy::Size { width: gap(self.whole.width), height: gap(self.whole.height) };
            style.padding = sides(padding, LengthPercentage::length);
            style.flex_wrap = if flex.wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap };
            style.align_items = alignment(flex.align);
            style.flex_direction = match flex.direction {
                Direction::Column => FlexDirection::Column,
                Direction::Row => FlexDirection::Row,
                Direction::ColumnReverse => FlexDirection::ColumnReverse,
                Direction::RowReverse => FlexDirection::RowReverse,
            };
            style.justify_content = match flex.justify {
                Justify::Start => JustifyContent::FLEX_START,
                Justify::Center => JustifyContent::CENTER,
                Justify::End => JustifyContent::FLEX_END,
                Justify::SpaceBetween => JustifyContent::SPACE_BETWEEN,
                Justify::SpaceAround => JustifyContent::SPACE_AROUND,
                Justify::SpaceEvenly => JustifyContent::SPACE_EVENLY,
            };
            if let Some(columns) = flex.columns {
                style.display = taffy::Display::Grid;
                style.grid_template_columns = taffy::style_helpers::evenly_sized_tracks(columns.min(1000) as u16);
                style.grid_auto_rows = vec![taffy::style_helpers::fr(1.0_f32)];
                (style.justify_items, style.align_items) = (alignment(flex.align), alignment(flex.align));
            }
            let (scene, now) = (self.scene, content_time(subject.node, &subject.clock, None));
            let flowing = subject.node.children.iter().filter(|child| is_in_flow(scene.node(**child)));
            let children: Vec<_> = flowing
                .map(|child| {
                    let child = scene.subject(*child, now, &subject.style);
                    self.add(child, self.item(&child, flex), scene.padding(&child, self.whole))
                })
                .collect();
            self.tree.new_with_children(style, &children)
        } else {
            self.tree.new_leaf_with_context(style, (subject, padding))
        };
        let id = id.expect("new nodes have no parent yet");
        self.ids.push((subject.index, id, padding));
        id
    }

    /// How a child behaves in its stack.
    fn item(&self, subject: &Subject<'_>, flex: &Flex) -> taffy::Style {
        let (node, place, em) = (subject.node, &subject.node.placement, subject.style.em);
        let dimension = |length: &Option<Animated<Length>>, whole: f64| match length
            .as_ref()
            .map(|length| length.at(&subject.clock, |length| (length.resolve(0.0, em), length.share)))
        {
            None => Dimension::auto(),
            Some((0.0, share)) => Dimension::percent(share.max(0.0) as f32),
            Some((px, share)) => Dimension::length((px + share * whole).max(0.0) as f32),
        };
        let is_row = flex.is_row();
        let (along, across) = if is_row {
            (place.width.is_some(), place.height.is_some())
        } else {
            (place.height.is_some(), place.width.is_some())
        };
        let is_text = matches!(node.content, Content::Text(..) | Content::Captions(_));
        let has_content = is_text || matches!(node.content, Content::Stack(_));
        let has_own_size = matches!(node.content, Content::Drawing(_)) && self.scene.natural_size(subject).is_some();
        let ratio = self.scene.ratio(subject).filter(|_| along != across || place.aspect_ratio.is_some());
        // Pictures and boxes with no size take what the others leave.
        let fills = !has_content && !has_own_size && ratio.is_none();
        let grow = node.timing.grow.unwrap_or(f64::from(fills && !along));
        let hugs = has_own_size || ratio.is_some() && along || is_text && node.surface.background.is_some() && !is_row;
        let align_self = place.align_self.or(match (flex.align, subject.style.align()) {
            _ if fills && !across => Some(Align::Stretch),
            (Align::Stretch, _) if is_row || !hugs => (hugs).then_some(Align::Start),
            (Align::Stretch, TextAlign::Center) => Some(Align::Center),
            (Align::Stretch, TextAlign::Right | TextAlign::End) => Some(Align::End),
            (Align::Stretch, _) => Some(Align::Start),
            _ => None,
        });
        let widest =
            place.max_width.map(|width| LengthPercentageAuto::length(width.resolve(self.whole.width, em) as f32));
        let mut style = taffy::Style {
            size: taffy::Size {
                width: dimension(&place.width, self.whole.width),
                height: dimension(&place.height, self.whole.height),
            },
            aspect_ratio: ratio.map(|ratio| ratio as f32),
            margin: sides(
                place.margin.resolve(self.whole, em, self.scene.composition.safe),
                LengthPercentageAuto::length,
            ),
            align_self: align_self.map(alignment),
            // In a grid, this is the one that goes across.
            justify_self: align_self.map(alignment),
            flex_grow: grow as f32,
            flex_shrink: f32::from(!along && !has_own_size),
            flex_basis: if grow > 0.0 && !along { Dimension::percent(0.0) } else { Dimension::auto() },
            ..Default::default()
        };
        style.max_size.width = widest.unwrap_or(if has_content && !is_row && !across {
            LengthPercentageAuto::percent(1.0)
        } else {
            LengthPercentageAuto::auto()
        });
        if !has_content || subject.style.fit {
            style.min_size =
                taffy::Size { width: LengthPercentageAuto::length(0.0), height: LengthPercentageAuto::length(0.0) };
        }
        style
    }

    /// Fixes a stack's side across its axis at that of its content, so that children can take shares of it.
    fn hug(&mut self, root: NodeId, is_row: bool) {
        self.compute(root);
        let (size, mut style) =
            (self.tree.layout(root).expect(KNOWN).size, self.tree.style(root).expect(KNOWN).clone());
        if is_row {
            style.size.height = Dimension::length(size.height)
        } else {
            style.size.width = Dimension::length(size.width)
        }
        self.tree.set_style(root, style).expect(KNOWN);
    }

    fn compute(&mut self, root: NodeId) {
        let scene = self.scene;
        let measure = |input: LayoutInput,
                       _,
                       leaf: Option<&mut (Subject<'_>, Insets)>,
                       style: &taffy::Style|
         -> LayoutOutput {
            let mut baseline = None;
            let mut output = compute_leaf_layout(
                input,
                style,
                |_, _| 0.0,
                |known, space| {
                    let Some((subject, padding)) = leaf else { return taffy::Size::ZERO };
                    let size =
                        scene.measure(subject, *padding, known.or(input.known_dimensions), space.width, &mut baseline);
                    taffy::Size { width: size.width as f32, height: size.height as f32 }
                },
            );
            output.baselines.first = baseline;
            output
        };
        let space = taffy::Size {
            width: AvailableSpace::Definite(self.whole.width as f32),
            height: AvailableSpace::MaxContent,
        };
        self.tree.compute_layout_with_measure(root, space, measure).expect(KNOWN);
    }

    fn solve(mut self, root: NodeId) -> Boxes {
        self.compute(root);
        let rect = |id| {
            let taffy::Layout { location, size, .. } = *self.tree.layout(id).expect(KNOWN);
            Rect::from_origin_size(
                (f64::from(location.x), f64::from(location.y)),
                (f64::from(size.width), f64::from(size.height)),
            )
        };
        Boxes {
            size: rect(root).size(),
            children: self.ids.iter().map(|(index, id, padding)| (*index, (rect(*id), *padding))).collect(),
        }
    }
}

impl Scene {
    fn measure(
        &self,
        subject: &Subject<'_>,
        padding: Insets,
        known: taffy::Size<Option<f32>>,
        space: AvailableSpace,
        baseline: &mut Option<f32>,
    ) -> Size {
        let (width, height) = (known.width.map(f64::from), known.height.map(f64::from));
        let room = match space {
            AvailableSpace::Definite(room) => room.into(),
            AvailableSpace::MinContent => 0.0,
            AvailableSpace::MaxContent => f64::INFINITY,
        };
        if matches!(subject.node.content, Content::Text(..) | Content::Captions(_)) {
            let (size, depth) = self.text_size(subject, [width, height], Size::new(room, f64::INFINITY), padding);
            *baseline = Some(depth as f32);
            return size;
        }
        match (width, height, self.natural_size(subject)) {
            (Some(width), _, Some(natural)) => natural * (width / natural.width),
            (_, Some(height), Some(natural)) => natural * (height / natural.height),
            (.., natural) => natural.unwrap_or_default(),
        }
    }
}
