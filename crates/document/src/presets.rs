//! The built-in motions and transitions. Each is data: expressions for a few [`Channel`]s of a pose.

use std::sync::LazyLock;

use expr::{Binding, Expr};
use kurbo::Size;

use crate::{
    Json, Time,
    model::{Heading, Unit},
    value::{Easing, Length, Literal},
};

/// The names that a preset's expressions read, in the order of their slots.
///
/// `t` is seconds. `p` is the eased progress and `u` the plain one: for `enter` and `exit`, 0 is away and 1 at
/// rest. `dx` and `dy` point the way in. `w` and `h` are the size of the piece, `k` is its number, and
/// `canvas_w` and `canvas_h` are the size of the canvas.
pub const SLOTS: [&str; 11] = ["t", "p", "u", "amount", "dx", "dy", "w", "h", "k", "canvas_w", "canvas_h"];

/// An exit takes this share of the time of its entrance.
pub const EXIT_SHARE: f64 = 0.6;

choice! {
    /// What a preset can change.
    ///
    /// `reveal`, `iris` and `window` show that share of the box, as a band, a circle or a smaller box, and `conceal` and
    /// `hole` hide the first two. `edge` paints the motion's colour on all of that opening past this share, and `slant`
    /// turns a band by degrees. `mask` cuts to the resting box when it is not 0. `copies` is how many more of the picture
    /// lie ahead of it. `draw` keeps that share of each line, and `count` that share of each number.
    pub enum Channel {
        Opacity = "opacity", X = "x", Y = "y", Scale = "scale", ScaleX = "scale_x", ScaleY = "scale_y",
        Rotation = "rotation", RotationX = "rotation_x", RotationY = "rotation_y",
        Blur = "blur", BlurX = "blur_x", BlurY = "blur_y",
        Reveal = "reveal", Conceal = "conceal", Iris = "iris", Hole = "hole", Window = "window", Edge = "edge", Slant = "slant",
        Mask = "mask", Copies = "copies", Draw = "draw", Count = "count",
    }

    /// What marks the place that speech or typing has come to.
    pub enum Mark { None = "none", Color = "color", Sweep = "sweep", Plate = "plate", Caret = "caret", }
}

/// One motion or transition.
#[derive(Debug)]
pub struct Preset {
    /// What it is called.
    pub name: String,
    /// What it looks like.
    pub about: String,
    /// Its usual length. None for a cut, and for a `during` that takes its element's whole time.
    pub duration: Time,
    /// Its usual curve.
    pub easing: Easing,
    /// Its usual direction.
    pub direction: Heading,
    /// Its usual strength.
    pub amount: Length,
    /// Whether `amount` is a distance, so that `%` is of the piece's size.
    pub distance: bool,
    /// The pieces that it moves in a text, unless it is told.
    pub by: Unit,
    /// Whether it moves a picture within its box, and leaves the box still.
    pub inner: bool,
    /// Whether a transition's two pictures are shares of one, and so are added rather than laid over each other.
    pub sum: bool,
    /// What marks how far it has come in a text.
    pub mark: Mark,
    /// The pose; for a transition, that of the child that comes in.
    pub pose: Vec<(Channel, Expr)>,
    /// The pose of the child that goes out, or of a word once it has been said. Its `p` falls from 1 to 0.
    pub outgoing: Vec<(Channel, Expr)>,
}

/// Every preset.
#[derive(Debug)]
pub struct Catalogue {
    /// For `enter`, and backwards for `exit`.
    pub enter: Vec<Preset>,
    /// For `during`.
    pub during: Vec<Preset>,
    /// For `transition`. The first is the default.
    pub transition: Vec<Preset>,
    /// For the `style` of captions. The first is the default, and `t` counts from the start of a word.
    pub captions: Vec<Preset>,
}

/// The built-in presets.
pub fn catalogue() -> &'static Catalogue {
    static CATALOGUE: LazyLock<Catalogue> = LazyLock::new(|| {
        let json: Json = serde_json::from_str(include_str!("../data/presets.json")).expect("the presets are JSON");
        let list = |key| json[key].as_object().into_iter().flatten().map(|(name, json)| preset(name, json)).collect();
        Catalogue {
            enter: list("enter"),
            during: list("during"),
            transition: list("transition"),
            captions: list("captions"),
        }
    });
    &CATALOGUE
}

fn preset(name: &str, json: &Json) -> Preset {
    fn get<T: Literal + Default>(json: &Json) -> T {
        if json.is_null() { T::default() } else { T::parse(json, Size::ZERO).expect("a preset's values are valid") }
    }
    let pose = |key: &str| {
        let mut slot = |path: &[String]| SLOTS.iter().position(|slot| path == [*slot]).map(Binding::Slot);
        let channels = json[key].as_object().into_iter().flatten().map(|(channel, source)| {
            let expr = Expr::parse(&get::<String>(source)).and_then(|expr| expr.bind(&mut slot));
            (get(&channel.as_str().into()), expr.expect("a preset's expressions are valid"))
        });
        channels.collect()
    };
    Preset {
        name: name.into(),
        about: get(&json["about"]),
        duration: get(&json["duration"]),
        easing: get(&json["easing"]),
        direction: get(&json["direction"]),
        amount: get(&json["amount"]),
        distance: get(&json["distance"]),
        by: get(&json["by"]),
        inner: get(&json["inner"]),
        sum: get(&json["sum"]),
        mark: get(&json["mark"]),
        pose: pose("pose"),
        outgoing: pose("outgoing"),
    }
}
