//! One element: which keys each type has, and the node that they come to.

use kurbo::Rect;

use super::{
    Part, Reader,
    layers::{self, Entry, Layers},
};
use crate::{
    Json, art, icons,
    model::*,
    schema::{Field, Type},
    value::{Animated, Corners, Length, Literal, PathData, Sides, ViewBox, Weight},
};

/// The parts that only some types have, until they become a node's content.
#[derive(Default)]
struct Draft {
    node: Node,
    flex: Flex,
    words: Words,
    captions: Captions,
    media: Media,
    inks: Inks,
    items: Items,
    outline: Outline,
    filling: Filling,
    rounding: Rounding,
    trimming: Trimming,
}

impl Draft {
    fn new(kind: ElementType) -> Self {
        Self { node: Node { kind, ..Node::default() }, ..Self::default() }
    }

    fn parts(&mut self) -> Vec<&mut dyn Part> {
        use ElementType as Kind;
        let Node {
            kind,
            identity,
            timing,
            playback,
            ending,
            placement,
            transform,
            projection,
            look,
            motions,
            ink,
            stroke,
            surface,
            padding,
            typography,
            view,
            ..
        } = &mut self.node;
        let (kind, media) = (*kind, &mut self.media);
        let is = |kinds: &[Kind]| kinds.contains(&kind);
        let (holds, writes) = (kind.is_container(), is(&[Kind::Text, Kind::Captions]));
        let (shows, plays) = (is(&[Kind::Image, Kind::Video]), is(&[Kind::Video, Kind::Audio]));
        let seen = kind != Kind::Audio;
        let parts: [(bool, &mut dyn Part); 29] = [
            (true, identity),
            (true, timing),
            (seen, placement),
            (seen, transform),
            (seen, projection),
            (seen, look),
            (seen, motions),
            (kind == Kind::Text, &mut self.words),
            (kind == Kind::Captions, &mut self.captions.speech),
            (writes, &mut self.captions.paragraph),
            (shows || plays, &mut media.file),
            (shows, &mut media.framing),
            (kind == Kind::Image, &mut self.inks),
            (plays, &mut media.cuts),
            (plays, &mut media.volume),
            (plays || holds, playback),
            (holds, ending),
            (kind == Kind::Stack, &mut self.flex),
            (is(&[Kind::Rect, Kind::Path]), &mut self.rounding),
            (kind == Kind::Path, &mut self.outline),
            (kind == Kind::Path, &mut self.filling),
            (kind == Kind::Shape, &mut self.items),
            (is(&[Kind::Path, Kind::Shape, Kind::Group]), view),
            (is(&[Kind::Rect, Kind::Ellipse, Kind::Path]), &mut self.trimming),
            (seen && kind != Kind::Video, ink),
            (seen && kind != Kind::Shape, stroke),
            (holds || writes || shows, surface),
            (holds || writes || shows, padding),
            (holds || writes, typography),
        ];
        parts.into_iter().filter_map(|(has, part)| has.then_some(part)).collect()
    }

    fn finish(mut self, reader: &mut Reader<'_>) -> Node {
        let content = match self.node.kind {
            ElementType::Group => Content::Group,
            ElementType::Stack => Content::Stack(self.flex),
            ElementType::Sequence => Content::Sequence,
            ElementType::Text => {
                if self.words.text_path.is_some() {
                    self.captions.paragraph.text_wrap = TextWrap::Nowrap;
                }
                Content::Text(self.words, Box::new(self.captions.paragraph))
            }
            ElementType::Captions => {
                dress_captions(&mut self.node, &self.captions.paragraph);
                Content::Captions(Box::new(self.captions))
            }
            ElementType::Image | ElementType::Video | ElementType::Audio => {
                match self.media.file.src.split_once(':') {
                    Some(("art", name)) if self.node.kind == ElementType::Image => {
                        let outline = std::mem::take(&mut self.node.stroke);
                        let drawing = (!reader.dry).then(|| art::drawing(name, &self.inks.palette, &outline));
                        let drawing = drawing.and_then(|drawing| reader.at("src", |reader| reader.check(drawing)));
                        Content::Drawing(drawing.unwrap_or_default())
                    }
                    Some(("icon", name)) if self.node.kind == ElementType::Image => {
                        // In a part that is left out, the name may come from a value that is not there.
                        let path =
                            if reader.dry { None } else { reader.at("src", |reader| reader.check(icons::path(name))) };
                        Content::Drawing(icon(
                            PathData(path.unwrap_or_default().into()),
                            std::mem::take(&mut self.node.stroke),
                        ))
                    }
                    _ => Content::Media(Box::new(self.media)),
                }
            }
            kind => {
                let rounded =
                    kind == ElementType::Path && self.rounding.border_radius.constant() != Some(&Corners::default());
                let round = rounded.then(|| Item::Round(Box::new(self.rounding.clone())));
                let path = match kind {
                    ElementType::Rect => Some(Item::Rect(Box::new((Extent::default(), self.rounding)))),
                    ElementType::Ellipse => Some(Item::Ellipse(Box::default())),
                    ElementType::Path => Some(Item::Path(self.outline)),
                    _ => None,
                };
                let stroke = std::mem::take(&mut self.node.stroke);
                let stroked = stroke.stroke.is_some() || stroke.stroke_width.is_some();
                let filled = self.node.ink.fill.is_some() || !stroked;
                let items = path.map_or(self.items.items, |path| {
                    let trim = self.trimming.trim.map(|trim| Item::Trim(Box::new(trim)));
                    let fill = filled.then(|| Item::Fill(Box::new((Ink::default(), self.filling, Fade::default()))));
                    let stroke = stroked.then(|| Item::Stroke(Box::new((stroke, Fade::default()))));
                    [trim, round, fill, stroke, Some(path)].into_iter().flatten().collect()
                });
                let view = std::mem::take(&mut self.node.view);
                let natural = view.view_box.map_or(Natural::Parent, |view| Natural::Pixels(view.0.size()));
                Content::Drawing(Drawing { view, natural, items })
            }
        };
        Node { content, ..self.node }
    }
}

/// Captions that are told nothing are bold and outlined, at the foot of the safe area, to be read on any footage.
fn dress_captions(node: &mut Node, paragraph: &Paragraph) {
    let place = &mut node.placement;
    if [&place.y, &place.top, &place.bottom].iter().all(|key| key.is_none()) && place.anchor.is_none() {
        place.bottom = Some(Animated::default());
        place.inset.get_or_insert(Sides::Safe.into());
    }
    node.typography.font_weight.get_or_insert(Weight(800.0).into());
    let backed = node.surface.background.is_some() || paragraph.line_background.is_some();
    if !backed && node.look.shadow.is_empty() && node.stroke.stroke.is_none() {
        node.stroke.stroke_width.get_or_insert(Length::em(0.07).into());
    }
}

/// The icons are lines two units wide on a grid of 24.
fn icon(path: PathData, stroke: Stroke) -> Drawing {
    let stroke_width = stroke.stroke_width.or(Some(Length::px(2.0).into()));
    let stroke = Stroke { stroke_width, stroke_linecap: Cap::Round, stroke_linejoin: Join::Round, ..stroke };
    Drawing {
        view: View { view_box: Some(ViewBox(Rect::new(0.0, 0.0, 24.0, 24.0))) },
        natural: Natural::Icon,
        items: vec![
            Item::Stroke(Box::new((stroke, Fade::default()))),
            Item::Path(Outline { d: path.into(), stretch: false }),
        ],
    }
}

impl ElementType {
    /// Whether it has `elements`.
    pub fn is_container(self) -> bool {
        matches!(self, Self::Group | Self::Stack | Self::Sequence)
    }

    fn needs(self) -> Option<&'static str> {
        match self {
            Self::Text => Some("text"),
            Self::Captions => Some("words"),
            Self::Image | Self::Video | Self::Audio => Some("src"),
            Self::Path => Some("d"),
            Self::Shape => Some("items"),
            _ => None,
        }
    }
}

pub(super) const ELEMENTS: Field = Field {
    name: "elements",
    about: "Its children. Later ones paint over earlier ones.",
    kind: Type::Named("list of elements"),
};

pub(crate) fn element_fields(kind: ElementType) -> Vec<Field> {
    let control = layers::KEYS.map(|(name, kind, about)| Field { name, about, kind: Type::Named(kind) });
    let own = Draft::new(kind).parts().into_iter().flat_map(|part| part.fields()).collect::<Vec<_>>();
    own.into_iter().chain(control).chain(kind.is_container().then_some(ELEMENTS)).collect()
}

impl Reader<'_> {
    /// Adds the node for an element's keys, and then its children.
    pub(super) fn node(&mut self, mut layers: Layers<'_>, container: Option<usize>, copy: Option<usize>) -> Option<()> {
        let kind = self.kind(&mut layers)?;
        let children = kind.is_container().then(|| layers.take("elements")).flatten();
        let mut draft = Draft::new(kind);
        let outer = std::mem::take(&mut self.moments);
        let faults = self.faults;
        if let Some(id) = layers.take("id").filter(|id| !id.json.is_null()) {
            draft.node.identity.id = self.at("id", |reader| reader.check(layers::check_id(&id.json)));
        }
        let others = ["type", "for_each", "as", "if", "when", "elements"];
        let others = &others[..others.len() - usize::from(!kind.is_container())];
        self.entries(&layers.entries, &mut draft.parts(), others);
        for entry in layers.unused {
            self.elsewhere(&format!("{}.{}", entry.holder, entry.key), |reader| {
                reader.dry_run(|reader| reader.entries(&[entry], &mut Draft::new(kind).parts(), others));
            });
        }
        let has = |key| layers.entries.iter().any(|entry| entry.key == key && !entry.json.is_null());
        if let Some(key) =
            kind.needs().filter(|key| !(has(*key) || *key == "words" && has("src")) && self.faults == faults)
        {
            self.fail::<()>("missing-key", format!("an element of type {} needs `{key}`", kind.word()));
        }
        let node = draft.finish(self);
        self.check_node(&node);
        let moments = std::mem::replace(&mut self.moments, outer);
        let index =
            self.add(Node { path: self.path.clone(), copy, component: layers.component, container, moments, ..node });
        let outer = self.nodes[index].view.view_box.map(|view| self.set_canvas(view.0.size()));
        self.children(index, children);
        if let Some(canvas) = outer {
            self.set_canvas(canvas);
        }
        Some(())
    }

    fn kind(&mut self, layers: &mut Layers<'_>) -> Option<ElementType> {
        let Some(entry) = layers.take("type") else {
            let message = format!("`type` is missing: one of {}, use", ElementType::WORDS.join(", "));
            return if layers.component.is_some() {
                Some(ElementType::Group)
            } else {
                self.fail("missing-key", message)
            };
        };
        self.elsewhere(&format!("{}.type", entry.holder), |reader| match entry.json.as_str() {
            Some("circle") => reader.fail("bad-value", "a circle is an `ellipse` with equal `width` and `height`"),
            Some("icon") => reader.fail("bad-value", "an icon is an `image` with a `src` such as \"icon:zap\""),
            Some("import") => {
                reader.fail("bad-value", "an `import` is the whole `element` of an `edit_document` operation")
            }
            Some("line") => reader.fail("bad-value", "a line is a thin `rect`, or a `path` with a `stroke`"),
            _ => {
                let kind = reader.filled(&entry.json)?;
                reader.check(ElementType::parse(&kind, reader.canvas))
            }
        })
    }

    pub(super) fn entries(&mut self, entries: &[Entry<'_>], parts: &mut [&mut dyn Part], others: &[&str]) {
        for entry in entries {
            if *entry.holder == self.path {
                self.part(entry.key, &entry.json, parts, others);
            } else {
                self.elsewhere(&entry.holder, |reader| reader.part(entry.key, &entry.json, parts, others));
            }
        }
    }

    pub(super) fn add(&mut self, node: Node) -> usize {
        let index = self.nodes.len();
        if let Some(container) = node.container {
            self.nodes[container].children.push(index);
        }
        self.nodes.push(Node { subtree: index..index + 1, ..node });
        index
    }

    pub(super) fn children(&mut self, container: usize, elements: Option<Entry<'_>>) {
        // An empty range marks the nodes that are being read.
        self.nodes[container].subtree = container..container;
        if let Some(entry) = elements.filter(|entry| !entry.json.is_null()) {
            let read =
                |json: &Json, reader: &mut Self| (!reader.is_full()).then(|| reader.element(json, Some(container)));
            self.elsewhere(&entry.holder, |reader| reader.at("elements", |reader| reader.list(&entry.json, read)));
        }
        self.nodes[container].subtree.end = self.nodes.len();
    }
}
