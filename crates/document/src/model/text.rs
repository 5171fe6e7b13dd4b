//! Text, captions and fonts.

use super::{Animator, CaptionStyle, Ink, TextPath};
use crate::{
    Json, Time,
    read::{Part, Read, Reader},
    schema::Type,
    value::{Animated, Clock, FontSize, Fraction, Length, Paint, Sides, Text, Weight, expected},
};

choice! {
    /// Upright or slanted.
    pub enum FontStyle { Normal = "normal", Italic = "italic", }

    /// Where lines lie in their box. `start` and `end` follow the direction of the script.
    pub enum TextAlign { Start = "start", Left = "left", Center = "center", Right = "right", End = "end", Justify = "justify", }

    /// Where text lies in a box that is taller than it.
    pub enum VerticalAlign { Top = "top", Middle = "middle", Bottom = "bottom", Baseline = "baseline", }

    /// A change of case.
    pub enum TextTransform { None = "none", Uppercase = "uppercase", Lowercase = "lowercase", Capitalize = "capitalize", }

    /// A line drawn with text.
    pub enum TextDecoration { None = "none", Underline = "underline", LineThrough = "line-through", }

    /// The way that a paragraph is read.
    pub enum TextDirection { Auto = "auto", Ltr = "ltr", Rtl = "rtl", }

    /// How text is broken into lines.
    pub enum TextWrap { Wrap = "wrap", Balance = "balance", Nowrap = "nowrap", }

    /// What becomes of text that does not fit.
    pub enum TextOverflow { Visible = "visible", Ellipsis = "ellipsis", }
}

fields! {
    /// How text is set. Each of these inherits.
    pub struct Typography {
        /// A built-in family, one from `fonts` or any of Google Fonts; or several with commas between. Default Inter.
        font_family: Option<String>,
        /// A size, or `fit` for the largest that fits its box without breaking a word. Default `6vmin`.
        font_size: Option<Animated<FontSize>>,
        /// Default 400.
        font_weight: Option<Animated<Weight>>,
        /// Upright or italic.
        font_style: Option<FontStyle>,
        /// The distance between lines, in font sizes. Default 1.15.
        line_height: Option<Animated<f64>>,
        /// Space added between letters, such as `"-0.02em"`.
        letter_spacing: Option<Animated<Length>>,
        /// Space added between words, such as `"0.1em"`.
        word_spacing: Option<Animated<Length>>,
        /// Where lines lie in their box.
        text_align: Option<TextAlign>,
        /// A change of case.
        text_transform: Option<TextTransform>,
        /// A line under or through it.
        text_decoration: Option<TextDecoration>,
        /// The way that it is read. By default that is the way of its first letter.
        text_direction: Option<TextDirection>,
        /// Places on a variable font's other axes, as in `{"wdth": 75}`. Each can be animated.
        font_variation_settings: Option<Tags>,
        /// OpenType features, as in `{"tnum": 1, "liga": 0}`.
        font_feature_settings: Option<Tags>,
    }

    /// The words of a text element.
    pub struct Words {
        /// The words, in which `\n` starts a new line; or a list of runs, as in `["Only ", {"text": "$5", "fill": "gold"}]`. A run takes `fill` and the keys of type.
        text: Runs,
        /// Sets it along a path, in place of wrapping it.
        text_path: Option<TextPath>,
        /// Changes to ranges of its letters, which add up. Animate a range to send a change through the text.
        animators: Vec<Animator>,
        /// Centres its outline on the edges of the letters, over their fill.
        stroke_over: bool,
    }

    /// How text fills its box.
    pub struct Paragraph {
        /// The most lines it may take. Text that would need more is set smaller, or else as `text_overflow` says.
        max_lines: Option<u32>,
        /// The largest size that `fit` may choose. Default `18vmin`, or no limit when it has a `height`.
        max_font_size: Option<Length>,
        /// The smallest size that it may be set in to make it fit.
        min_font_size: Option<Length>,
        /// `balance` evens out the lengths of its lines, and `nowrap` breaks them only at `\n`.
        text_wrap: TextWrap,
        /// `ellipsis` cuts off what is past its box or `max_lines`. It then shrinks only if it has `fit` or `min_font_size`.
        text_overflow: TextOverflow,
        /// A plate behind each line, as wide as the line: a paint, or its keys.
        line_background: Option<LineBackground>,
        /// Where it lies in a box that is taller than it. `baseline` stands its first line on the box's top, so that `y` places the baseline.
        vertical_align: VerticalAlign,
    }

    /// The plates behind lines of text. Where they touch, they run together.
    pub struct LineBackground {
        /// Their paint.
        fill: Animated<Paint>,
        /// The space around the letters: one length, or `[vertical, horizontal]`. Default `["0.1em", "0.3em"]`.
        padding: Sides = Sides::Lengths([0.1, 0.3, 0.1, 0.3].map(Length::em)),
        /// The radius of their corners. Default `0.2em`.
        border_radius: Length = Length::em(0.2),
        /// Neighbouring edges that differ by less than this share of the text's width are made one. Default 0.03.
        even: Fraction = Fraction(0.03),
/// Keeps them at rest while the text moves in pieces.
still: bool,
    }

    /// The words of one run of a text.
    pub struct RunWords {
        /// The words.
        text: Text,
    }

    /// The words of captions, and how they show.
    pub struct Speech {
        /// The words, with times in seconds from the element's start.
        words: Vec<Word>,
        /// An SRT or VTT file, in place of `words`. Its cues show as they are, unless `style`, `max_words` or `max_chars` is given.
        src: Option<String>,
        /// How they follow the speech: one of the caption styles among the presets. Default `color`.
        style: Option<CaptionStyle>,
        /// The colour that marks the spoken word. Default yellow, or red for a plate behind it.
        highlight: Option<Animated<Paint>>,
        /// The most words shown at once. Default 4, unless `max_chars` is given.
        max_words: Option<u32>,
        /// The most characters shown at once, spaces included.
        max_chars: Option<u32>,
        /// A longer silence, or the end of a sentence, starts a new group, and a group stays this long. Default 0.5. 0 turns all that off.
        pause: Time = Time::from_seconds(0.5),
    }

    /// One spoken word.
    pub struct Word {
        /// The word.
        text: String,
        /// When it starts.
        start: Time,
        /// When it ends.
        end: Time,
    }

    /// A font file.
    pub struct FontFace {
        /// A TTF, OTF, TTC, WOFF or WOFF2 file.
        src: String,
        /// The name to use in `font_family`. Default: the font's own. In a collection, it also chooses the family.
        family: Option<String>,
        /// The weight that it stands for. Default: the font's own.
        weight: Option<Weight>,
        /// The style that it stands for. Default: the font's own.
        style: Option<FontStyle>,
    }
}

object!(Word, "word", "text", "start", "end");
object!(FontFace, "font", "src");

impl Words {
    /// Whether its letters are placed one by one.
    pub fn is_loose(&self) -> bool {
        self.text_path.is_some() || !self.animators.is_empty()
    }
}

/// The content of a captions element.
#[derive(Debug, Clone, Default)]
pub struct Captions {
    /// The words.
    pub speech: Speech,
    /// The cues that show in place of words. The scene takes them from the file.
    pub cues: Vec<crate::Cue>,
    /// How each group of them fills the box.
    pub paragraph: Paragraph,
}

/// A stretch of a text, with the keys in which it differs from the rest.
#[derive(Debug, Clone, Default)]
pub struct Run {
    /// Its words.
    pub words: RunWords,
    /// Its type.
    pub typography: Typography,
    /// Its colour.
    pub ink: Ink,
}

/// All of a text.
#[derive(Debug, Clone, Default)]
pub struct Runs(pub Vec<Run>);

impl Runs {
    /// Its words at a time, without their styles.
    pub fn plain(&self, clock: &Clock<'_>) -> String {
        self.0.iter().filter_map(|run| run.words.text.0.text(&clock.slots()).ok()).collect()
    }
}

impl Read for Runs {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let read_run = |json: &Json, reader: &mut Reader<'_>| {
            let mut run = Run::default();
            if json.is_object() {
                let object = reader.required(json, &["text"])?;
                reader.parts(object, &mut [&mut run.words, &mut run.typography, &mut run.ink], &[]);
            } else {
                run.words.text = reader.value(json)?;
            }
            Some(run)
        };
        let runs = if json.is_array() { reader.list(json, read_run)? } else { vec![read_run(json, reader)?] };
        let (runs, limit) = (Self(runs), crate::limits::TEXT);
        match runs.plain(&Clock::default()).chars().count() {
            length if length > limit => {
                reader.fail("limit", format!("the text has {length} characters; the limit is {limit}"))
            }
            _ => Some(runs),
        }
    }

    fn describe() -> Type {
        Type::Named("text, or a list of runs")
    }
}

/// Numbers for some of a font's four-letter tags.
#[derive(Debug, Clone, Default)]
pub struct Tags(pub Vec<([u8; 4], Animated<f64>)>);

impl Read for Tags {
    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        let tags = reader.required(json, &[])?.iter().filter_map(|(name, json)| {
            reader.at(name, |reader| {
                let tag =
                    name.as_bytes().try_into().or_else(|_| expected("a tag of four letters", &name.as_str().into()));
                Some((reader.check(tag)?, reader.value(json)?))
            })
        });
        Some(Self(tags.collect()))
    }

    fn describe() -> Type {
        Type::Named("object")
    }
}

impl Read for LineBackground {
    const READS_TEMPLATES: bool = true;

    fn read(json: &Json, reader: &mut Reader<'_>) -> Option<Self> {
        if json.is_object() && ["stops", "expr", "keyframes"].iter().all(|key| json.get(key).is_none()) {
            return reader.object(json, &["fill"]);
        }
        let mut plates = Self::default();
        plates.set("fill", json, reader);
        Some(plates)
    }

    fn describe() -> Type {
        Type::object::<Self>("line background")
    }
}
