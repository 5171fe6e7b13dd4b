//! Pixels, against the formulas that define them.

use std::sync::Arc;

use fastrand::Rng;
use frame::{Blend, Brush, ContentId, Effect, Frame, Geometry, MatteMode, Op, Picture, Source, Style};
use kurbo::{Affine, Circle, Rect, Shape, Stroke, Vec2};
use peniko::{Color, Fill, Mix};
use reelwright_paint::{Painter, Texture, Textures};

const SIDE: u32 = 200;
const WHOLE: Rect = Rect::new(0.0, 0.0, 200.0, 200.0);
const DOT: Source = Source { content: ContentId([0; 32]), frame: None, width: 100, height: 100, opaque: true };

/// Black, with a white square from 60 to 64.
fn textures() -> Textures {
    let pixel = |at: u32| {
        if [at % 100, at / 100].iter().all(|side| (60..64).contains(side)) { [255; 4] } else { [0, 0, 0, 255] }
    };
    [(
        DOT,
        Arc::new(Texture::new(Picture { width: 100, height: 100, data: (0..10_000).flat_map(pixel).collect() }, true)),
    )]
    .into()
}

fn fill(geometry: Geometry, color: Color) -> Vec<Op> {
    Vec::from_iter(Op::vector(geometry, Affine::IDENTITY, Style::Fill(Fill::NonZero), Brush::Solid(color)))
}

fn rect(rect: Rect, color: Color) -> Vec<Op> {
    fill(Geometry::Rect(rect), color)
}

fn dot(transform: Affine) -> Vec<Op> {
    Vec::from_iter(Op::image(DOT, WHOLE, transform))
}

fn paint(ops: Vec<Op>) -> Picture {
    let mut painter = Painter::default();
    painter.paint(&Frame::new(SIDE, SIDE, ops), &textures());
    painter.into_picture()
}

fn assert_near(found: [u8; 4], expected: [u8; 4]) {
    assert!(found.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1), "{found:?} is not {expected:?}");
}

#[test]
fn a_blurred_edge_is_a_gaussians() {
    for sigma in [0.8, 1.5, 3.9, 4.0, 7.0, 12.0, 30.0] {
        let picture = paint(Op::apply(
            rect(Rect::new(100.0, -500.0, 900.0, 900.0), Color::WHITE),
            Effect::Blur { sigma: Vec2::splat(sigma) },
        ));
        let height = |x: i32| (-f64::from(x * x) / (2.0 * sigma * sigma)).exp();
        for x in 0..200 {
            let expected = 255.0 * (-300..=x - 100).map(height).sum::<f64>() / (-300..=300).map(height).sum::<f64>();
            // The top row too: the frame's edge is not the shape's.
            let found = picture.pixel(x as u32, 0)[3];
            assert!((f64::from(found) - expected).abs() <= 3.0, "sigma {sigma} at {x}: {found}, not {expected}");
        }
    }
}

#[test]
fn a_shadow_is_moved_and_tinted() {
    let shadow = Effect::Shadow { offset: Vec2::new(50.0, 10.0), sigma: 0.0, color: Color::from_rgba8(255, 0, 0, 128) };
    let picture = paint(Op::apply(rect(Rect::new(0.0, 0.0, 20.0, 20.0), Color::WHITE), shadow));
    assert_eq!(
        [(49, 10), (50, 9), (50, 10), (69, 29), (70, 29)].map(|(x, y)| picture.pixel(x, y)[0]),
        [0, 0, 128, 128, 0]
    );
}

#[test]
fn blend_modes_follow_the_specification() {
    // A backdrop of (0.8, 0.4, 0.2) under (0.2, 0.6, 1.0), worked out from the W3C's formulas.
    for (mode, expected) in [
        (Mix::Multiply, [41, 61, 51]),
        (Mix::Screen, [214, 194, 255]),
        (Mix::Overlay, [173, 122, 102]),
        (Mix::Darken, [51, 102, 51]),
        (Mix::Lighten, [204, 153, 255]),
        (Mix::ColorDodge, [255, 255, 255]),
        (Mix::ColorBurn, [0, 0, 51]),
        (Mix::HardLight, [82, 133, 255]),
        (Mix::SoftLight, [180, 114, 114]),
        (Mix::Difference, [153, 51, 204]),
        (Mix::Exclusion, [173, 133, 204]),
        (Mix::Hue, [65, 142, 218]),
        (Mix::Saturation, [230, 94, 26]),
        (Mix::Color, [44, 146, 248]),
        (Mix::Luminosity, [211, 109, 58]),
    ] {
        let above = Op::apply(
            rect(WHOLE, Color::from_rgb8(51, 153, 255)),
            Effect::Composite { opacity: 1.0, blend: Blend::Mix(mode) },
        );
        let picture = paint([rect(Rect::new(0.0, 0.0, 100.0, 200.0), Color::from_rgb8(204, 102, 51)), above].concat());
        assert_near(picture.pixel(9, 9), [expected[0], expected[1], expected[2], 255]);
        assert_near(picture.pixel(150, 9), [51, 153, 255, 255]);
    }
}

#[test]
fn a_groups_opacity_applies_once() {
    let both = [rect(WHOLE, Color::WHITE), dot(Affine::IDENTITY)].concat();
    let picture = paint(Op::apply(both, Effect::Composite { opacity: 0.5, blend: Blend::NORMAL }));
    assert_near(picture.pixel(9, 9), [0, 0, 0, 128]);
    assert_near(picture.pixel(150, 9), [128; 4]);
}

#[test]
fn mattes_and_clips_cut() {
    let stencil: Arc<[Op]> = rect(Rect::new(0.0, 0.0, 100.0, 200.0), Color::from_rgb8(0, 255, 0)).into();
    for (luma, invert, expected) in
        [(false, false, [255, 0]), (false, true, [0, 255]), (true, false, [182, 0]), (true, true, [73, 255])]
    {
        let picture = paint(Op::apply(
            rect(WHOLE, Color::WHITE),
            Effect::Matte { ops: stencil.clone(), mode: MatteMode { luma, invert } },
        ));
        assert_eq!([picture.pixel(9, 9)[3], picture.pixel(150, 9)[3]], expected);
    }
    let clipped =
        |geometry| paint(Op::apply(dot(Affine::scale(2.0)), Effect::Clip { geometry, transform: Affine::IDENTITY }));
    let picture = clipped(Geometry::Rect(Rect::new(10.5, 0.0, 20.25, 200.0)));
    assert_eq!([9, 10, 11, 20, 21].map(|x| picture.pixel(x, 9)[3]), [0, 128, 255, 64, 0]);
    let area: f64 = clipped(Circle::new((100.0, 100.0), 50.0).to_path(0.01).into())
        .data
        .chunks(4)
        .map(|pixel| f64::from(pixel[3]) / 255.0)
        .sum();
    assert!((area / (std::f64::consts::PI * 2500.0) - 1.0).abs() < 0.01, "{area}");
}

#[test]
fn a_picture_glides_by_fractions_of_a_pixel() {
    for (scale, degrees) in [(1.0, 0.0), (1.7, 0.0), (0.3, 0.0), (1.2, 20.0_f64)] {
        for step in 0..10 {
            let transform = Affine::translate((40.0 + f64::from(step) * 0.13, 5.0))
                * Affine::rotate(degrees.to_radians())
                * Affine::scale(scale);
            let light: Vec<_> = paint(dot(transform)).data.chunks(4).map(|pixel| f64::from(pixel[0])).collect();
            let middle = light.iter().enumerate().map(|(at, light)| light * ((at % 200) as f64 + 0.5)).sum::<f64>()
                / light.iter().sum::<f64>();
            let expected = (transform * kurbo::Point::new(62.0, 62.0)).x;
            assert!((middle - expected).abs() < 0.08, "scale {scale}, step {step}: {middle}, not {expected}");
        }
    }
}

#[test]
fn a_dash_longer_than_a_closed_line_draws_it_whole() {
    let ring = |stroke: Stroke| {
        let circle = Circle::new((100.0, 100.0), 50.0).to_path(0.01).into();
        paint(Vec::from_iter(Op::vector(
            circle,
            Affine::IDENTITY,
            Style::Stroke(Arc::new(stroke)),
            Brush::Solid(Color::WHITE),
        )))
    };
    assert!(ring(Stroke::new(4.0).with_dashes(0.0, [400.0, 400.0])) == ring(Stroke::new(4.0)));
}

fn anything(random: &mut Rng, depth: u32) -> Vec<Op> {
    let mut side = || random.f64() * 240.0 - 20.0;
    let bounds = Rect::from_center_size((side(), side()), (side().abs() * 0.6 + 0.3, side().abs() * 0.4 + 0.3));
    let color = Color::from_rgba8(random.u8(..), random.u8(..), random.u8(..), random.u8(100..));
    let round = || Geometry::from(bounds.to_ellipse().to_path(0.1));
    let effect = match random.u32(..if depth < 3 { 11 } else { 4 }) {
        0 => return rect(bounds, color),
        1 => return fill(round(), color),
        2 => return dot(Affine::scale(random.f64() * 2.0).then_translate(bounds.origin().to_vec2())),
        3 => return dot(Affine::rotate(random.f64()).then_translate(bounds.origin().to_vec2())),
        4 => Effect::Blur { sigma: Vec2::new(random.f64() * 12.0, random.f64() * 5.0) },
        5 => Effect::Shadow { offset: Vec2::new(3.3, 9.1), sigma: random.f64() * 9.0, color },
        6 => Effect::Clip { geometry: round(), transform: Affine::IDENTITY },
        7 => Effect::Clip { geometry: Geometry::Rect(bounds), transform: Affine::IDENTITY },
        8 => Effect::Matte {
            ops: anything(random, depth + 1).into(),
            mode: MatteMode { luma: random.bool(), invert: random.bool() },
        },
        _ => Effect::Composite {
            opacity: random.f32(),
            blend: [Blend::NORMAL, Blend::Plus, Blend::Mix(Mix::Overlay)][random.usize(..3)],
        },
    };
    Op::apply([anything(random, depth + 1), anything(random, depth + 1)].concat(), effect)
}

#[test]
fn painting_only_what_changed_gives_the_same_picture() {
    for seed in 0..60 {
        let (mut random, mut painter) = (Rng::with_seed(seed), Painter::default());
        let mut parts: Vec<_> = (0..6).map(|_| anything(&mut random, 0)).collect();
        for step in 0..6 {
            let changed = random.usize(..parts.len());
            parts[changed] = anything(&mut random, 0);
            painter.paint(&Frame::new(SIDE, SIDE, parts.concat()), &textures());
            let worst = painter.picture().data.iter().zip(paint(parts.concat()).data).map(|(a, b)| a.abs_diff(b)).max();
            assert_eq!(worst, Some(0), "seed {seed}, step {step}");
        }
    }
}
