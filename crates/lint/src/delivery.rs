//! Whether it suits where it is going, and whose it is.

use document::{
    Severity::{Error, Note, Warning},
    model::{Brand, Node, Rule},
    value::{Animated, Paint},
};
use peniko::{Color, color::Oklab};
use serde_json::json;

use crate::{
    fix,
    report::{Fault, Report},
    survey::Survey,
};

/// Colours further apart than this in Oklab are plainly different.
const DIFFERENT: f32 = 0.04;

fn platform(survey: &Survey<'_>, report: &mut Report<'_>) {
    let (composition, seconds) = (survey.scene.composition(), survey.scene.duration().seconds());
    let Some(platform) = composition.platform else { return };
    let (name, [shortest, longest], (width, height), fps) =
        (platform.word(), platform.lengths(), platform.size(), composition.fps.per_second());
    let is_shaped =
        (survey.canvas.width() / survey.canvas.height() * f64::from(height) / f64::from(width) - 1.0).abs() < 0.02;
    let root = &composition.nodes[0];
    let faults = [
        (seconds > longest).then(|| {
            Fault::new(Error, "duration", format!("it lasts {seconds:.0} s, and {name} takes at most {longest} s"))
        }),
        (seconds < shortest && survey.scene.frame_count() > 1).then(|| {
            Fault::new(Error, "duration", format!("it lasts {seconds:.1} s, and {name} takes at least {shortest} s"))
        }),
        (!is_shaped).then(|| {
            Fault::new(
                Warning,
                "platform",
                format!("it is not the shape of {name}, which is {width}x{height}, so it will be cropped or barred"),
            )
        }),
        (is_shaped && survey.unit() < 0.66).then(|| {
            Fault::new(Warning, "width", format!("it is smaller than 720p, and {name} shows {width}x{height}"))
        }),
        (!(23.0..=60.0).contains(&fps)).then(|| {
            Fault::new(Warning, "fps", format!("it has {fps:.0} frames a second, and {name} takes 23 to 60"))
                .fixed_by([fix::set(root, json!({ "fps": 30 }))])
        }),
    ];
    faults.into_iter().flatten().for_each(|fault| report.add(Rule::PlatformLimit, 0, None, fault));
}

/// How far a colour is from any mix of another with black, white or a third.
fn distance(color: Color, palette: &[Color]) -> (f32, Color) {
    let lab = |color: Color| color.discard_alpha().convert::<Oklab>();
    let mixes = |own: &Color| {
        let others = palette.iter().copied().chain([Color::BLACK, Color::WHITE]);
        let steps = others.flat_map(|other| (0..=16u8).map(move |step| own.lerp_rect(other, f32::from(step) / 16.0)));
        (steps.map(|mix| lab(mix).difference(lab(color))).fold(f32::MAX, f32::min), *own)
    };
    let nearest =
        palette.iter().min_by(|a, b| lab(**a).difference(lab(color)).total_cmp(&lab(**b).difference(lab(color))));
    (
        palette.iter().chain([&Color::BLACK]).map(|own| mixes(own).0).fold(f32::MAX, f32::min),
        nearest.copied().unwrap_or(color),
    )
}

fn brand(brand: &Brand, index: usize, node: &Node, report: &mut Report<'_>) {
    let palette: Vec<_> = [brand.background, brand.text, brand.accent]
        .into_iter()
        .flatten()
        .chain(brand.colors.iter().copied())
        .collect();
    let paints = [("fill", &node.ink.fill), ("background", &node.surface.background), ("stroke", &node.stroke.stroke)];
    for (key, paint) in
        paints.into_iter().filter_map(|(key, paint)| Some((key, paint.as_ref().and_then(Animated::first)?)))
    {
        let colors = match paint {
            Paint::Solid(color) => vec![*color],
            Paint::Gradient(gradient) => {
                gradient.stops.first().into_iter().flat_map(|stops| &stops.0).map(|stop| stop.color).collect()
            }
        };
        let mut strays = colors
            .iter()
            .filter(|color| color.components[3] > 0.1 && !palette.is_empty())
            .map(|color| (color, distance(*color, &palette)));
        if let Some((color, (_, nearest))) = strays.find(|(_, (distance, _))| *distance > DIFFERENT) {
            let [own, nearest] =
                [*color, nearest.with_alpha(color.components[3])].map(|color| format!("{:x}", color.to_rgba8()));
            let fix = (colors.len() == 1).then(|| fix::set(node, json!({ key: nearest })));
            report.add(
                Rule::OffBrand,
                index,
                None,
                Fault::new(
                    Warning,
                    key,
                    format!("{own} is not one of the brand's colours, or a mix of them; the nearest is {nearest}"),
                )
                .fixed_by(fix),
            );
        }
    }
    let fonts: Vec<_> = [&brand.heading_font, &brand.body_font].into_iter().flatten().collect();
    let first = |families: &str| families.split(',').next().unwrap_or_default().trim().to_lowercase();
    if let (Some(family), Some(usual)) = (&node.typography.font_family, fonts.last())
        && !fonts.iter().any(|own| first(own) == first(family))
    {
        let fault = Fault::new(Warning, "font_family", format!("`{family}` is not one of the brand's fonts"));
        report.add(Rule::OffBrand, index, None, fault.fixed_by([fix::set(node, json!({ "font_family": usual }))]));
    }
}

pub(crate) fn check(survey: &Survey<'_>, report: &mut Report<'_>) {
    platform(survey, report);
    let composition = survey.scene.composition();
    let Some(kit) = &composition.brand else { return };
    survey
        .nodes()
        .filter(|(_, node)| node.copy.is_none_or(|copy| copy < 20))
        .for_each(|(index, node)| brand(kit, index, node, report));
    if kit.logo.as_ref().is_some_and(|logo| !survey.scene.pins().contains_key(logo)) {
        report.add(
            Rule::OffBrand,
            0,
            None,
            Fault::new(Note, "brand", "the brand's logo is not in it; its `src` is `{{brand.logo}}`"),
        );
    }
}
