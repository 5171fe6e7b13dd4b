//! What a document says about how it is meant to look: its brand, and the faults that are none.

use peniko::Color;

choice! {
    /// What the checker looks for.
    pub enum Rule {
        OffCanvas = "off-canvas", CutOff = "cut-off", Overflow = "overflow", BrokenWord = "broken-word", Overlap = "overlap",
        Covered = "covered", TooSmall = "too-small", UnsafeArea = "unsafe-area", LowContrast = "low-contrast",
        TooFast = "too-fast", Placeholder = "placeholder", Upscaled = "upscaled", Stretched = "stretched",
        NeverSeen = "never-seen", AfterEnd = "after-end", Unfinished = "unfinished", Blank = "blank", DeadTime = "dead-time",
        LoopSeam = "loop-seam", Flashing = "flashing", Clipping = "clipping", Quiet = "quiet", SoundCutOff = "sound-cut-off",
        PlatformLimit = "platform-limit", OffBrand = "off-brand",
    }
}

fields! {
    /// The colours, fonts and logo of a brand.
    pub struct Brand {
        /// What it is called.
        name: Option<String>,
        /// The colour behind things.
        background: Option<Color>,
        /// The colour of text on that.
        text: Option<Color>,
        /// The colour that draws the eye.
        accent: Option<Color>,
        /// Any other colours that may be used.
        colors: Vec<Color>,
        /// The family for headlines.
        heading_font: Option<String>,
        /// The family for other text.
        body_font: Option<String>,
        /// The `src` of its logo.
        logo: Option<String>,
        /// How it speaks, for whoever writes its words.
        tone: Option<String>,
    }
}

object!(Brand, "brand");
