//! The typed form of a document.

mod animator;
mod delivery;
mod effect;
mod element;
mod intent;
mod media;
mod modifier;
mod motion;
mod shape;
mod text;

use std::ops::Range;

pub use animator::*;
pub use delivery::*;
pub use effect::*;
pub use element::*;
pub use intent::*;
use kurbo::{Insets, Size};
pub use media::*;
pub use modifier::*;
pub use motion::*;
pub use shape::*;
pub use text::*;

use crate::{
    Diagnostic, FrameRate, Severity,
    value::{Moment, Reference, TimeSpec},
};

/// A document that has been read: variables are filled in, and lists, conditions and components expanded.
#[derive(Debug, Clone)]
pub struct Composition {
    /// The width of the canvas in pixels.
    pub width: u32,
    /// The height of the canvas in pixels.
    pub height: u32,
    /// The frame rate.
    pub fps: FrameRate,
    /// Where it will be shown, if it says.
    pub platform: Option<crate::platform::Platform>,
    /// Its brand kit.
    pub brand: Option<Brand>,
    /// The margins of the safe area.
    pub safe: Insets,
    /// Whether the end should run into the start.
    pub seamless: bool,
    /// What its renders are like unless they are told.
    pub output: Delivery,
    /// Font files.
    pub fonts: Vec<FontFace>,
    /// Named times.
    pub markers: Vec<(String, TimeSpec)>,
    /// Every element, each before its descendants. The first is the root.
    pub nodes: Vec<Node>,
}

impl Composition {
    /// The size of the canvas.
    pub fn size(&self) -> Size {
        Size::new(self.width.into(), self.height.into())
    }

    /// What `vw` and the like are of in a node's keys: the nearest view box around it, or else the canvas.
    pub fn canvas_of(&self, node: &Node) -> Size {
        let mut around = std::iter::successors(node.container, |index| self.nodes[*index].container);
        around.find_map(|index| self.nodes[index].view.view_box).map_or(self.size(), |view| view.0.size())
    }

    /// The children of the outermost sequence, less those that are left out.
    pub fn scenes(&self) -> Vec<usize> {
        let depth = |node: &&Node| std::iter::successors(node.container, |index| self.nodes[*index].container).count();
        let outermost = self.nodes.iter().filter(|node| matches!(node.content, Content::Sequence)).min_by_key(depth);
        let children = outermost.into_iter().flat_map(|sequence| sequence.children.iter().copied());
        children.filter(|child| !matches!(self.nodes[*child].content, Content::LeftOut)).collect()
    }

    /// Every file that it needs, in order, with the JSON path and the element that name it.
    pub fn sources(&self) -> impl Iterator<Item = (&str, String, Option<&str>)> {
        let fonts =
            self.fonts.iter().enumerate().map(|(index, font)| (&*font.src, format!("fonts[{index}].src"), None));
        fonts.chain(self.nodes.iter().filter_map(|node| match &node.content {
            Content::Media(media) if !media.file.src.is_empty() => {
                Some((&*media.file.src, node.path_to("src"), node.identity.id.as_deref()))
            }
            Content::Captions(captions) => {
                Some((captions.speech.src.as_deref()?, node.path_to("src"), node.identity.id.as_deref()))
            }
            _ => None,
        }))
    }
}

/// The one kind of element that all types are shorthand for.
#[derive(Debug, Clone, Default)]
pub struct Node {
    /// The type that it was written as.
    pub kind: ElementType,
    /// Where it is written.
    pub path: String,
    /// Which copy it is, if it has `for_each`.
    pub copy: Option<usize>,
    /// The component that it is an instance of.
    pub component: Option<String>,
    /// The element that holds it.
    pub container: Option<usize>,
    /// The elements that it holds.
    pub children: Vec<usize>,
    /// Itself and all its descendants.
    pub subtree: Range<usize>,
    /// Its times that depend on other times.
    pub moments: Moments,
    /// Its names.
    pub identity: Identity,
    /// When it shows.
    pub timing: Timing,
    /// How its content's clock runs.
    pub playback: Playback,
    /// What becomes of sound at its end.
    pub ending: Ending,
    /// Its box.
    pub placement: Placement,
    /// What happens to the box after layout.
    pub transform: Transform,
    /// How its picture is turned in space, bent or repeated.
    pub projection: Projection,
    /// How its picture joins the others.
    pub look: Look,
    /// Its presets.
    pub motions: Motions,
    /// Its box's own paint.
    pub surface: Surface,
    /// The space inside its box's edge.
    pub padding: Padding,
    /// For a group, the coordinates of its children.
    pub view: View,
    /// Its outline.
    pub stroke: Stroke,
    /// The colour that it and its descendants draw with.
    pub ink: Ink,
    /// The type that it and its descendants set text in.
    pub typography: Typography,
    /// What it shows.
    pub content: Content,
}

/// What a [`Node`] shows.
#[derive(Debug, Clone, Default)]
pub enum Content {
    /// Nothing: its condition is false. It takes no space or time, but other times can still refer to it.
    #[default]
    LeftOut,
    /// Shapes.
    Drawing(Drawing),
    /// Text.
    Text(Words, Box<Paragraph>),
    /// Timed words.
    Captions(Box<Captions>),
    /// A picture, footage or sound.
    Media(Box<Media>),
    /// Children, each placed and timed by itself.
    Group,
    /// Children in a row or a column.
    Stack(Flex),
    /// Children one after another.
    Sequence,
}

/// The times in a [`Node`]'s own clock that only the scene can settle.
#[derive(Debug, Clone, Default)]
pub struct Moments {
    /// What [`Moment::Listed`] counts.
    pub references: Vec<Reference>,
    /// The path and the times of each list of keyframes, which must come out in order.
    pub orders: Vec<(String, Vec<Moment>)>,
}

impl Node {
    /// The JSON path of one of its keys, or its own if `key` is empty.
    pub fn path_to(&self, key: &str) -> String {
        format!("{}{}{key}", self.path, if self.path.is_empty() || key.is_empty() { "" } else { "." })
    }

    /// What edits and messages call it: its id, or else its path.
    pub fn label(&self) -> &str {
        self.identity.id.as_deref().unwrap_or(&self.path)
    }

    /// A finding about one of its keys.
    pub fn finding(&self, severity: Severity, rule: &'static str, key: &str, message: String) -> Diagnostic {
        Diagnostic { id: self.identity.id.clone(), ..Diagnostic::new(severity, rule, self.path_to(key), message) }
    }
}
