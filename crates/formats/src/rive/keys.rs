//! The numbers that Rive gives its types and properties, and the properties' defaults.

/// How a property's value is stored.
#[derive(Clone, Copy)]
pub(super) enum Field {
    Whole,
    Bytes,
    Float,
    Color,
}

/// The highest property key that is known.
const NEWEST: u64 = 1087;

/// How a property is stored that a file's table of contents need not list.
#[rustfmt::skip]
pub(super) fn field(key: u64) -> Option<Field> {
    match key {
        4 | 55 | 138 | 203 | 212 | 223 | 246 | 248 | 268 | 280 | 359 | 362 | 557 | 561 | 572 | 578..=579 | 582 | 588
        | 635 | 654 | 662 | 711 | 744 | 766 | 817 | 866 | 868 | 871 | 911 | 920 | 926 | 963
        | 983..=985 => Some(Field::Bytes),
        7..=18 | 20..=21 | 24..=26 | 31 | 33..=35 | 39 | 42 | 46..=47 | 58 | 63..=66 | 70 | 79..=87 | 89..=91
        | 96..=101 | 104..=109 | 114..=116 | 123..=124 | 126..=127 | 140 | 157 | 161..=163 | 166 | 172 | 177
        | 182..=187 | 199..=200 | 202 | 207..=208 | 215..=216 | 229 | 239 | 243 | 274 | 285..=286 | 288 | 292 | 297
        | 299..=300 | 303..=308 | 317..=319 | 321..=324 | 327..=332 | 334 | 336..=340 | 363 | 366..=367 | 370..=373
        | 380..=381 | 390 | 406..=407 | 498..=519 | 523..=524 | 530 | 575 | 592 | 636 | 640..=645 | 652 | 663..=664
        | 675 | 681 | 690 | 692 | 697..=700 | 706..=707 | 716..=719 | 728..=730 | 749..=751 | 756 | 759..=763 | 777
        | 781 | 783..=786 | 806..=811 | 818 | 859..=860 | 864..=865 | 888..=889 | 894 | 907..=908 | 975..=976
        | 1023..=1024 | 1029 | 1040..=1041 | 1057..=1058 | 1063 | 1065..=1067 | 1069..=1071 => Some(Field::Float),
        37..=38 | 88 | 555 | 638 | 651 | 836 => Some(Field::Color),
        ..=NEWEST => Some(Field::Whole),
        _ => None,
    }
}

/// Whether an object takes a place in its artboard's list, as one of an unknown type does.
#[rustfmt::skip]
pub(super) fn is_listed(kind: u32) -> bool {
    !matches!(kind,
        23 | 25..=27 | 30..=31 | 37 | 50 | 53 | 56..=59 | 61..=65 | 68 | 70..=71 | 73 | 75..=78 | 84 | 102 |
        105..=106 | 114..=115 | 117..=118 | 126 | 141..=142 | 168..=169 | 171 | 406 | 427 | 429..=431 | 434..=436 |
        438..=440 | 443 | 445..=448 | 450 | 471..=475 | 479 | 481..=487 | 489..=490 | 496..=500 | 502..=505 |
        509..=512 | 514..=517 | 519 | 524..=525 | 528..=532 | 534..=545 | 564 | 567..=568 | 584..=585 | 588 |
        590..=591 | 593 | 597..=598 | 601..=602 | 614 | 617 | 629..=630 | 642..=643 | 646..=647 | 649 | 652 | 654 |
        658..=660 | 662..=663 | 665..=667 | 669 | 672 | 970 | 973 | 1034 | 1037..=1038 | 1043 | 1067 | 1071
    )
}

/// A property's key, and its value where it is not given.
#[derive(Clone, Copy)]
pub(super) struct Property(pub(super) u32, pub(super) f64);

macro_rules! properties {
    ($($name:ident = $key:literal $(or $usual:literal)?,)*) => {
        $(pub(in crate::rive) const $name: super::Property = super::Property($key, [$($usual as f64,)? 0.0][0]);)*
    };
}

macro_rules! kinds {
    ($($name:ident = $key:literal,)*) => {
        $(pub(in crate::rive) const $name: u32 = $key;)*
    };
}

/// Types of object.
pub(super) mod kind {
    kinds! {
        ARTBOARD = 1, NODE = 2, SHAPE = 3, ELLIPSE = 4, STRAIGHT = 5, DETACHED = 6, RECTANGLE = 7, TRIANGLE = 8,
        POINTS = 16, RADIAL = 17, SOLID = 18, STOP = 19, FILL = 20, LINEAR = 22, STROKE = 24,
        KEYED_OBJECT = 25, KEYED_PROPERTY = 26, CUBIC_EASE = 28, TIMELINE = 31, ASYMMETRIC = 34, MIRRORED = 35,
        BONE = 40, ROOT_BONE = 41, CLIP = 42, SKIN = 43, TENDON = 44, WEIGHT = 45, CUBIC_WEIGHT = 46, TRIM = 47,
        DRAW_TARGET = 48, DRAW_RULES = 49, POLYGON = 51, STAR = 52, MACHINE = 53, IK = 81, DISTANCE = 82,
        COPY_TRANSFORM = 83, COPY_PLACE = 87, COPY_SCALE = 88, COPY_TURN = 89, NESTED = 92, NESTED_PLAY = 96,
        NESTED_REMAP = 98, IMAGE = 100, CONTENTS = 106, TEXT = 134, RUN = 135, TEXT_STYLE = 137, CUBIC_VALUE = 138,
        AXIS = 144, SOLO = 147, JOYSTICK = 148, FOLLOW_PATH = 165, ELASTIC = 174, LAYOUT = 409, NESTED_LEAF = 451,
        NESTED_LAYOUT = 452, DASHES = 506, DASH = 507, SLICED = 508, FEATHER = 533,
    }
}

/// Of all that has a place in an artboard.
pub(super) mod node {
    properties! {
        NAME = 4 or -1, PARENT = 5, X = 13, Y = 14, ROTATION = 15, SCALE_X = 16 or 1, SCALE_Y = 17 or 1,
        OPACITY = 18 or 1, BLEND = 23 or 3, FLAGS = 129, SOLOIST = 296,
    }
}

/// Of artboards, and the objects that nest one in another.
pub(super) mod board {
    properties! {
        WIDTH = 7, HEIGHT = 8, ORIGIN_X = 11, ORIGIN_Y = 12, CLIP = 196 or 1, NESTED = 197 or -1,
        TIMELINE = 198 or -1, SPEED = 199 or 1, MIX = 200 or 1, PLAYS = 201, TIME = 202,
        PAUSED = 895, HOST_SPEED = 907 or 1,
    }
}

/// Of timelines, their keyframes and their easings.
pub(super) mod time {
    properties! {
        NAME = 55 or -1, FPS = 56 or 60, FRAMES = 57 or 60, SPEED = 58 or 1, LOOP = 59, WORK_START = 60,
        WORK_END = 61, HAS_WORK_AREA = 62, QUANTIZE = 376, OBJECT = 51, PROPERTY = 53, FRAME = 67, MOVES = 68,
        EASING = 69 or -1, X1 = 63 or 0.42, Y1 = 64, X2 = 65 or 0.58, Y2 = 66 or 1, ELASTIC_END = 405 or 1,
        AMPLITUDE = 406 or 1, PERIOD = 407 or 1,
    }
}

/// Of joysticks.
pub(super) mod stick {
    properties! {
        X = 299, Y = 300, X_TIMELINE = 301 or -1, Y_TIMELINE = 302 or -1, LEFT = 303, TOP = 304, WIDTH = 305 or 100,
        HEIGHT = 306 or 100, ORIGIN_X = 307 or 0.5, ORIGIN_Y = 308 or 0.5, FLAGS = 312, HANDLE = 313 or -1,
    }
}

/// Of paths.
pub(super) mod path {
    properties! {
        WIDTH = 20, HEIGHT = 21, ORIGIN_X = 123 or 0.5, ORIGIN_Y = 124 or 0.5, CLOSED = 32, FLAGS = 128, HOLE = 770,
        SAME_CORNERS = 164 or 1, TOP_LEFT = 31, TOP_RIGHT = 161, BOTTOM_LEFT = 162, BOTTOM_RIGHT = 163,
        POINTS = 125 or 5, CORNER = 126, DENT = 127 or 0.5,
    }
}

/// Of vertices and their weights.
pub(super) mod vertex {
    properties! {
        X = 24, Y = 25, RADIUS = 26, ANGLE = 79, IN_LENGTH = 80, OUT_LENGTH = 81, MIRRORED_ANGLE = 82,
        MIRRORED_LENGTH = 83, FREE_IN_ANGLE = 84, FREE_IN_LENGTH = 85, FREE_OUT_ANGLE = 86, FREE_OUT_LENGTH = 87,
        WEIGHTS = 102 or 255, TENDONS = 103 or 1, IN_WEIGHTS = 110 or 255, IN_TENDONS = 111 or 1,
        OUT_WEIGHTS = 112 or 255, OUT_TENDONS = 113 or 1,
    }
}

/// Of bones and tendons. A matrix is six properties from the first, by rows and then its move.
pub(super) mod bone {
    properties! {
        LENGTH = 89, X = 90, Y = 91, OF_TENDON = 95 or -1, TENDON_MATRIX = 96, SKIN_MATRIX = 104,
    }
}

/// Of fills and strokes, and what is in them.
pub(super) mod paint {
    properties! {
        VISIBLE = 41 or 1, BLEND = 747 or 127, RULE = 40, WIDTH = 47 or 1, CAP = 48, JOIN = 49, SCALES = 50 or 1,
        COLOR = 37 or 0xff74_7474_u32, FROM_X = 42, FROM_Y = 33, TO_X = 34, TO_Y = 35, OPACITY = 46 or 1,
        STOP_COLOR = 38 or 0xffff_ffff_u32, STOP_OFFSET = 39, TRIM_START = 114, TRIM_END = 115, TRIM_OFFSET = 116,
        TRIM_MODE = 117, DASH_OFFSET = 690, DASH_OFFSET_IS_SHARE = 691, DASH = 692, DASH_IS_SHARE = 693,
        FEATHER_INSIDE = 752,
    }
}

/// Of clips and draw rules.
pub(super) mod order {
    properties! {
        CLIP_SOURCE = 92 or -1, CLIP_RULE = 93, CLIPS = 94 or 1, BESIDE = 119 or -1, BEHIND = 120, TARGET = 121 or -1,
    }
}

/// Of constraints.
pub(super) mod rule {
    properties! {
        STRENGTH = 172 or 1, TARGET = 173 or -1, INVERT = 174, BONES = 175, DISTANCE = 177 or 100,
        DISTANCE_MODE = 178, FROM_LOCAL = 179, TO_LOCAL = 180, LIMITS_LOCAL = 195, OFFSET = 188, FACTOR_X = 182 or 1,
        MIN_X = 183, MAX_X = 184, COPIES_X = 189 or 1, HAS_MIN_X = 190, HAS_MAX_X = 191, FACTOR_Y = 185 or 1,
        MIN_Y = 186, MAX_Y = 187, COPIES_Y = 192 or 1, HAS_MIN_Y = 193, HAS_MAX_Y = 194, ALONG = 363,
        ORIENTS = 364 or 1, PATH_OFFSET = 365,
        ORIGIN_X = 372, ORIGIN_Y = 373,
    }
}

/// Of files, and the images that show them.
pub(super) mod asset {
    properties! {
        NAME = 203 or -1, BYTES = 212 or -1, OF_IMAGE = 206 or -1, ORIGIN_X = 380 or 0.5, ORIGIN_Y = 381 or 0.5,
    }
}

/// Of texts, their runs and their styles.
pub(super) mod text {
    properties! {
        ALIGN = 281, SIZING = 284, WIDTH = 285, HEIGHT = 286, OVERFLOW = 287, ORIGIN_X = 366, ORIGIN_Y = 367,
        FROM_BASELINE = 377, NO_WRAP = 683, VERTICAL_ALIGN = 685, WORDS = 268 or -1, STYLE = 272 or -1,
        SIZE = 274 or 12, FONT = 279 or -1, LINE_HEIGHT = 370 or -1, SPACING = 390, AXIS_VALUE = 288, AXIS_TAG = 289,
    }
}
