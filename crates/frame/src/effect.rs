//! What a group does to the picture of its members.

use std::sync::Arc;

use kurbo::{Affine, Rect, Vec2};
use peniko::{Color, Mix};

use crate::{Geometry, Hasher, Mesh, Op};

/// One step applied to a group's picture. Several steps are nested groups.
#[derive(Debug, Clone)]
pub enum Effect {
    /// Lays the picture on what is behind it.
    Composite {
        /// From 0 to 1.
        opacity: f32,
        /// How colours combine.
        blend: Blend,
    },
    /// Keeps what lies inside a shape.
    Clip {
        /// The shape.
        geometry: Geometry,
        /// From the shape's coordinates to the frame's.
        transform: Affine,
    },
    /// Keeps as much of each pixel as another picture says.
    Matte {
        /// The other picture.
        ops: Arc<[Op]>,
        /// What of it counts.
        mode: MatteMode,
    },
    /// A Gaussian blur.
    Blur {
        /// The standard deviation in pixels, across and down.
        sigma: Vec2,
    },
    /// Makes each of red, green and blue anew, from the three and a constant, with all from 0 to 1.
    Recolor([[f32; 4]; 3]),
    /// Stretches the picture over a mesh.
    Warp(Arc<Mesh>),
    /// Replaces the picture by its shadow.
    Shadow {
        /// How far the shadow is moved, in pixels.
        offset: Vec2,
        /// The standard deviation of its blur, in pixels.
        sigma: f64,
        /// Its colour where the picture is opaque.
        color: Color,
    },
}

/// How a picture combines with what is behind it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blend {
    /// One of the blend modes of CSS.
    Mix(Mix),
    /// Adds colour and alpha.
    Plus,
    /// Keeps each of the two only where the other is not.
    Xor,
    /// Paints only where something is already.
    Atop,
}

impl Blend {
    /// Plain painting over.
    pub const NORMAL: Self = Self::Mix(Mix::Normal);
}

/// What a matte's pixels say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct MatteMode {
    /// Brightness counts, rather than alpha.
    pub luma: bool,
    /// The opposite is kept.
    pub invert: bool,
}

impl Effect {
    /// A Gaussian is below half a level of 255 this many standard deviations from an edge.
    pub const BLUR_REACH: f64 = 3.0;

    /// The bounds of the result, given those of the picture.
    pub(crate) fn bounds(&self, content: Rect) -> Rect {
        let spread = |rect: Rect, sigma: Vec2| rect.inflate(sigma.x * Self::BLUR_REACH, sigma.y * Self::BLUR_REACH);
        match self {
            Self::Composite { .. } | Self::Recolor(_) | Self::Matte { mode: MatteMode { invert: true, .. }, .. } => {
                content
            }
            Self::Warp(mesh) => mesh.bounds(),
            Self::Clip { geometry, transform } => content.intersect(transform.transform_rect_bbox(geometry.bounds())),
            Self::Matte { ops, .. } => content.intersect(Op::union(ops)),
            Self::Blur { sigma } => spread(content, *sigma),
            Self::Shadow { offset, sigma, .. } => spread(content + *offset, Vec2::splat(*sigma)),
        }
    }

    pub(crate) fn hash_into(&self, hasher: &mut Hasher) {
        match self {
            Self::Composite { opacity, blend } => hasher.tag(0).numbers(&[(*opacity).into()]).tag(match blend {
                Blend::Mix(mix) => *mix as u8,
                Blend::Plus => 100,
                Blend::Xor => 101,
                Blend::Atop => 102,
            }),
            Self::Clip { geometry, transform } => {
                geometry.hash_into(hasher.tag(1));
                hasher.affine(*transform)
            }
            Self::Matte { ops, mode } => hasher.tag(2).ops(ops).tag(mode.luma.into()).tag(mode.invert.into()),
            Self::Recolor(rows) => rows.iter().fold(hasher.tag(5), |hasher, row| hasher.numbers(&row.map(f64::from))),
            Self::Warp(mesh) => mesh.hash_into(hasher.tag(6)),
            Self::Blur { sigma } => hasher.tag(3).numbers(&[sigma.x, sigma.y]),
            Self::Shadow { offset, sigma, color } => hasher.tag(4).numbers(&[offset.x, offset.y, *sigma]).color(*color),
        };
    }
}
