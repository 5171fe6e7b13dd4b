//! The keys that inherit.

use document::{
    model::{
        Align, Content, FontStyle, Ink, Node, Tags, TextAlign, TextDecoration, TextDirection, TextTransform, Typography,
    },
    value::{Animated, Clock, FontSize, Length, Paint, Pivot},
};
use frame::Hasher;
use peniko::Color;

use crate::Scene;

const DARK_INK: Color = Color::from_rgb8(0x14, 0x16, 0x1a);

/// The inherited keys, as they stand for one element at one time.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Style<'s> {
    pub(crate) family: &'s str,
    /// The font size in pixels. Under `fit`, the size that `em` still refers to.
    pub(crate) em: f64,
    pub(crate) fit: bool,
    pub(crate) weight: f64,
    pub(crate) italic: bool,
    pub(crate) line_height: f64,
    pub(crate) spacing: Length,
    pub(crate) word_spacing: Length,
    pub(crate) decoration: TextDecoration,
    pub(crate) direction: TextDirection,
    pub(crate) axes: Option<(&'s Tags, Clock<'s>)>,
    pub(crate) features: Option<(&'s Tags, Clock<'s>)>,
    /// Whether all digits are as wide, so that a number does not shake as it counts.
    pub(crate) tabular: bool,
    align: Option<TextAlign>,
    /// The side that the element is placed by, which its lines keep to unless they are told otherwise.
    lean: TextAlign,
    case: TextTransform,
    /// With the clock of the element that gives it.
    pub(crate) fill: Option<(&'s Animated<Paint>, Clock<'s>)>,
    /// What shows on the nearest background.
    pub(crate) ink: Color,
}

impl<'s> Style<'s> {
    pub(crate) fn new(scene: &Scene) -> Self {
        Self {
            family: "",
            em: scene.node(0).view.view_box.map_or(scene.composition.size(), |view| view.0.size()).min_side() * 0.06,
            fit: false,
            weight: 400.0,
            italic: false,
            line_height: 1.15,
            spacing: Length::default(),
            word_spacing: Length::default(),
            decoration: TextDecoration::None,
            direction: TextDirection::Auto,
            axes: None,
            features: None,
            tabular: false,
            align: None,
            lean: TextAlign::Start,
            case: TextTransform::None,
            fill: None,
            ink: Color::WHITE,
        }
    }

    /// The style of a child.
    pub(crate) fn within(self, node: &'s Node, clock: &Clock<'s>) -> Self {
        let ink = node.surface.background.as_ref().and_then(Animated::first).and_then(ink_on).unwrap_or(self.ink);
        let paragraph = match &node.content {
            Content::Text(_, paragraph) => Some(&**paragraph),
            Content::Captions(captions) => Some(&captions.paragraph),
            _ => None,
        };
        let ink =
            paragraph.and_then(|paragraph| ink_on(paragraph.line_background.as_ref()?.fill.first()?)).unwrap_or(ink);
        Self { ink, lean: lean(node).unwrap_or(self.lean), ..self.with(&node.typography, &node.ink, clock) }
    }

    /// The style under some more keys.
    pub(crate) fn with(mut self, own: &'s Typography, ink: &'s Ink, clock: &Clock<'s>) -> Self {
        if let Some(size) = &own.font_size {
            self.fit = size.first() == Some(&FontSize::Fit);
            let inherited = self.em;
            self.em = size.at(clock, |size| {
                if let FontSize::Length(length) = size { length.resolve(inherited, inherited) } else { inherited }
            });
            self.em = self.em.clamp(0.0, 1e5);
        }
        self.family = own.font_family.as_deref().unwrap_or(self.family);
        self.weight = own.font_weight.as_ref().map_or(self.weight, |weight| weight.at(clock, |weight| weight.0));
        self.italic = own.font_style.map_or(self.italic, |style| style == FontStyle::Italic);
        self.line_height =
            own.line_height.as_ref().map_or(self.line_height, |height| height.get(clock).clamp(0.0, 100.0));
        for (own, kept) in [(&own.letter_spacing, &mut self.spacing), (&own.word_spacing, &mut self.word_spacing)] {
            if let Some(spacing) = own {
                (kept.px, kept.em) = spacing.at(clock, |spacing| (spacing.px, spacing.em + spacing.share));
            }
        }
        self.align = own.text_align.or(self.align);
        self.case = own.text_transform.unwrap_or(self.case);
        self.decoration = own.text_decoration.unwrap_or(self.decoration);
        self.direction = own.text_direction.unwrap_or(self.direction);
        self.axes = own.font_variation_settings.as_ref().map(|tags| (tags, *clock)).or(self.axes);
        self.features = own.font_feature_settings.as_ref().map(|tags| (tags, *clock)).or(self.features);
        self.fill = ink.fill.as_ref().map(|fill| (fill, *clock)).or(self.fill);
        self
    }

    pub(crate) fn align(&self) -> TextAlign {
        self.align.unwrap_or(self.lean)
    }

    /// `joins` says that the text goes on a word that came before it.
    pub(crate) fn cased(&self, text: &str, joins: bool) -> String {
        match self.case {
            TextTransform::None => text.into(),
            TextTransform::Capitalize => {
                let word = |(index, word): (usize, &str)| {
                    if joins && index == 0 {
                        return word.into();
                    }
                    let end =
                        word.char_indices().find(|(_, c)| c.is_alphanumeric()).map_or(0, |(at, c)| at + c.len_utf8());
                    word[..end].to_uppercase() + &word[end..]
                };
                text.split_inclusive(char::is_whitespace).enumerate().map(word).collect()
            }
            TextTransform::Uppercase => text.to_uppercase(),
            TextTransform::Lowercase => text.to_lowercase(),
        }
    }

    /// A hasher that has all that layout depends on.
    pub(crate) fn hasher(&self) -> Hasher {
        let mut hasher = Hasher::default();
        hasher
            .numbers(&[
                self.em,
                self.weight,
                self.line_height,
                self.spacing.px,
                self.spacing.em,
                self.family.len() as f64,
            ])
            .bytes(&[self.fit.into(), self.italic.into(), self.align() as u8, self.case as u8, self.decoration as u8])
            .bytes(self.family.as_bytes());
        for (tags, clock) in self.axes.iter().chain(&self.features) {
            tags.0.iter().for_each(|(tag, value)| _ = hasher.bytes(tag).numbers(&[value.get(clock)]));
        }
        hasher
    }
}

fn lean(node: &Node) -> Option<TextAlign> {
    let place = &node.placement;
    let of = |align| match align {
        Align::Center => Some(TextAlign::Center),
        Align::End => Some(TextAlign::Right),
        Align::Start => Some(TextAlign::Start),
        Align::Stretch | Align::Baseline => None,
    };
    match (&node.content, place.anchor.as_ref().and_then(Animated::first)) {
        (Content::Stack(flex), _) if flex.is_row() => Some(TextAlign::Start),
        (Content::Stack(flex), _) if flex.align != Align::Stretch => of(flex.align),
        (Content::Captions(_), _) => Some(TextAlign::Center),
        (Content::Group | Content::Sequence, _) => Some(TextAlign::Start),
        (_, Some(Pivot::At(anchor))) if anchor.x.share == 0.5 => Some(TextAlign::Center),
        (_, Some(Pivot::At(anchor))) if anchor.x.share == 1.0 => Some(TextAlign::Right),
        _ if place.right.is_some() && place.left.is_none() => Some(TextAlign::Right),
        _ => None,
    }
}

/// The default colour on a background, unless too much shows through it to tell.
fn ink_on(background: &Paint) -> Option<Color> {
    let colors = match background {
        Paint::Solid(color) => vec![*color],
        Paint::Gradient(gradient) => gradient.stops.first()?.0.iter().map(|stop| stop.color).collect(),
    };
    let mean = |part: fn(&Color) -> f32| colors.iter().map(part).sum::<f32>() / colors.len() as f32;
    // White has a contrast of 3 to 1 on a luminance of 0.3.
    let light = mean(|color| color.discard_alpha().relative_luminance()) > 0.3;
    (mean(|color| color.components[3]) > 0.5).then_some(if light { DARK_INK } else { Color::WHITE })
}
