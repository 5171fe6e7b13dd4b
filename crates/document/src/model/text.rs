//! Text, captions and fonts.

use crate::{
    Time,
    value::{Animated, FontSize, Length, Paint, Text, Weight},
};

choice! {
    /// Upright or slanted.
    pub enum FontStyle { Normal = "normal", Italic = "italic", }

    /// Where lines lie in their box. `start` and `end` follow the direction of the script.
    pub enum TextAlign { Start = "start", Left = "left", Center = "center", Right = "right", End = "end", Justify = "justify", }

    /// Where text lies in a box that is taller than it.
    pub enum VerticalAlign { Top = "top", Middle = "middle", Bottom = "bottom", }

    /// A change of case.
    pub enum TextTransform { None = "none", Uppercase = "uppercase", Lowercase = "lowercase", }

    /// How captions follow the speech.
    pub enum CaptionStyle { Highlight = "highlight", Reveal = "reveal", Pop = "pop", Plain = "plain", }
}

fields! {
    /// How text is set. Each of these inherits.
    pub struct Typography {
        /// A built-in family or one from `fonts`, or several with commas between. Default Inter.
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
        /// Where lines lie in their box.
        text_align: Option<TextAlign>,
        /// A change of case.
        text_transform: Option<TextTransform>,
    }

    /// The words of a text element.
    pub struct Words {
        /// The words. `\n` starts a new line.
        text: Text,
    }

    /// How text fills its box.
    pub struct Paragraph {
        /// The most lines it may take. Text that would need more is set smaller.
        max_lines: Option<u32>,
        /// The largest size that `fit` may choose. Default `18vmin`, or no limit when it has a `height`.
        max_font_size: Option<Length>,
        /// Where it lies in a box that is taller than it.
        vertical_align: VerticalAlign,
    }

    /// The words of captions, and how they show.
    pub struct Speech {
        /// The words, with times in seconds from the element's start.
        words: Vec<Word>,
        /// An SRT or VTT file, in place of `words`. Its cues show as they are, unless `style`, `max_words` or `max_chars` is given.
        src: Option<String>,
        /// `highlight` (the default) colours the spoken word, `reveal` also hides words not yet spoken, and `pop` enlarges it.
        style: Option<CaptionStyle>,
        /// The colour of the spoken word. Default yellow.
        highlight: Animated<Paint> = Paint::Solid(peniko::Color::from_rgb8(0xff, 0xd6, 0x0a)).into(),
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
        /// The name to use in `font_family`. Default: the font's own.
        family: Option<String>,
        /// The weight that it stands for. Default: the font's own.
        weight: Option<Weight>,
        /// The style that it stands for. Default: the font's own.
        style: Option<FontStyle>,
    }
}

object!(Word, "word", "text", "start", "end");
object!(FontFace, "font", "src");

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
