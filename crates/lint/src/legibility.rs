//! Text against the pixels that are really around it and over it.

use std::collections::BTreeMap;

use document::{
    Severity::{Error, Warning},
    model::{Content, Rule},
};
use frame::{Frame, Kind, Op, Picture};
use kurbo::{Affine, Rect};
use peniko::Color;
use rayon::prelude::*;
use render::{Production, Renderer};
use scene::Lettering;
use serde_json::json;

use crate::{
    fix,
    presence::raise,
    report::{Fault, Report},
    survey::{Sighting, Survey, around},
    text::quote,
};

/// The shorter side of the pictures that are judged.
const SIDE: f64 = 432.0;
/// A text is looked at every so many seconds, and the whole at about so many times at most.
const EVERY: f64 = 1.0;
const MOST: f64 = 60.0;
/// WCAG's least contrast for large and for other text, and the size that counts as large where the shorter side is 1080.
const CONTRAST: [f64; 2] = [3.0, 4.5];
const LARGE: f64 = 44.0;
/// This share of the letters' edges may have less contrast than is reported.
const WORST: f64 = 0.2;

type Rgb = [f64; 3];

fn luminance(color: Rgb) -> f64 {
    Color::new([color[0], color[1], color[2], 255.0].map(|part| (part / 255.0).clamp(0.0, 1.0) as f32))
        .discard_alpha()
        .relative_luminance()
        .into()
}

fn contrast(a: f64, b: f64) -> f64 {
    (a.max(b) + 0.05) / (a.min(b) + 0.05)
}

/// What was found of one text in one picture.
struct Look {
    /// The share of its letters that is not hidden.
    showing: f64,
    contrast: f64,
    /// The luminance around its letters, from the darkest up.
    around: Vec<f64>,
}

/// `letters` has the text's letters alone. `probes` are the picture with all letters black and white, if anything may hide them.
fn look(picture: &Picture, letters: &Picture, probes: &[Picture], area: Rect, opacity: f64) -> Option<Look> {
    let area = area.expand().intersect(Rect::new(0.0, 0.0, picture.width.into(), picture.height.into()));
    let places = (area.y0 as i32..area.y1 as i32).flat_map(|y| (area.x0 as i32..area.x1 as i32).map(move |x| (x, y)));
    let is_inside = |x: i32, y: i32| (0..picture.width as i32).contains(&x) && (0..picture.height as i32).contains(&y);
    let cover = |(x, y): (i32, i32)| {
        if is_inside(x, y) { f64::from(letters.pixel(x as u32, y as u32)[3]) / 255.0 } else { 0.5 }
    };
    let color = |picture: &Picture, (x, y): (i32, i32)| -> Rgb {
        std::array::from_fn(|part| picture.pixel(x as u32, y as u32)[part].into())
    };
    let inked: Vec<_> = places.filter(|place| cover(*place) > 0.0).collect();
    let fullest = inked.iter().map(|place| cover(*place)).reduce(f64::max)?;
    let through = |place| {
        if let [black, white] = probes {
            (color(white, place)[1] - color(black, place)[1]) / 255.0 / opacity
        } else {
            cover(place)
        }
    };
    let showing =
        inked.iter().map(|place| through(*place)).sum::<f64>() / inked.iter().map(|place| cover(*place)).sum::<f64>();

    let cores = inked.iter().filter(|place| cover(**place) >= fullest * 0.7 && through(**place) > cover(**place) * 0.3);
    let pairs = cores.step_by(inked.len() / 1500 + 1).filter_map(|(x, y)| {
        let steps = (1..=2).flat_map(|far| [(far, 0), (-far, 0), (0, far), (0, -far)]);
        let beside =
            color(picture, steps.map(|(right, down)| (x + right, y + down)).find(|place| cover(*place) < 0.04)?);
        // What the letter would be if it filled the pixel.
        let own: Rgb = std::array::from_fn(|part| {
            beside[part] + (color(picture, (*x, *y))[part] - beside[part]) / cover((*x, *y))
        });
        Some((contrast(luminance(own), luminance(beside)), luminance(beside)))
    });
    let (mut contrasts, mut around): (Vec<_>, Vec<_>) = pairs.unzip();
    [&mut contrasts, &mut around].into_iter().for_each(|list| list.sort_by(f64::total_cmp));
    Some(Look {
        showing,
        contrast: contrasts.get((contrasts.len() as f64 * WORST) as usize).copied().unwrap_or(21.0),
        around,
    })
}

/// The colour nearest to `own`, towards black or white, that stands out from nearly all that is around it.
fn passing(own: Color, around: &[f64], needed: f64) -> Option<String> {
    let [dark, light] = [0.1, 0.9].map(|share| around[(around.len() as f64 * share) as usize]);
    let steps = (0..=20u8).flat_map(|step| {
        [0.0, 1.0].map(|end| {
            own.with_alpha(1.0).map(|r, g, b, a| {
                let part = |part: f32| part + (end - part) * f32::from(step) / 20.0;
                [part(r), part(g), part(b), a]
            })
        })
    });
    let stands_out = |color: &Color| {
        let own = f64::from(color.discard_alpha().relative_luminance());
        !(dark..=light).contains(&own) && [dark, light].iter().all(|other| contrast(own, *other) >= needed * 1.1)
    };
    steps.into_iter().find(stands_out).map(|color| format!("{:x}", color.to_rgba8()))
}

fn scaled(op: &Op, scale: f64) -> Option<Op> {
    let Kind::Vector { geometry, transform, style, brush } = op.kind() else { return None };
    Op::vector(geometry.clone(), Affine::scale(scale) * *transform, style.clone(), brush.clone())
}

type Reading<'a> = (Sighting<'a>, &'a Lettering);

/// The texts to look at, by time. They share their moments as far as they can.
fn schedule<'a>(survey: &'a Survey<'_>, report: &Report<'_>) -> BTreeMap<document::Time, Vec<Reading<'a>>> {
    let (mut chosen, every) = (BTreeMap::<_, Vec<_>>::new(), EVERY.max(survey.scene.duration().seconds() / MOST));
    for (index, _) in survey.nodes().filter(|(index, _)| !report.has(*index, &[Rule::NeverSeen])) {
        let is_plain = |(at, text): &Reading<'_>| {
            at.is_held && !at.placed.ambient.is_bent && text.color.is_none_or(|color| color.components[3] > 0.0)
        };
        let readings: Vec<_> = survey.readings(index).filter(is_plain).collect();
        let slot = |(at, _): &Reading<'_>| (at.moment.time.seconds() / every) as u32;
        for slot in readings.chunk_by(|a, b| slot(a) == slot(b)) {
            let shared = slot.iter().rfind(|(at, _)| chosen.contains_key(&at.moment.time));
            let reading = *shared.unwrap_or(&slot[slot.len() - 1]);
            if shared.is_some() || chosen.len() < 4 * MOST as usize {
                chosen.entry(reading.0.moment.time).or_default().push(reading);
            }
        }
    }
    chosen
}

pub(crate) fn check(
    survey: &Survey<'_>,
    production: &Production,
    renderer: &Renderer,
    report: &mut Report<'_>,
) -> render::Result<()> {
    let (scene, scale) =
        (survey.scene, (SIDE / survey.canvas.size().min_side()).min(2048.0 / survey.canvas.size().max_side()));
    let size = (
        (survey.canvas.width() * scale).round().max(1.0) as u32,
        (survey.canvas.height() * scale).round().max(1.0) as u32,
    );
    let nodes = &scene.composition().nodes;
    let cover = |(at, text): &Reading<'_>| {
        let is_over = |other: &&scene::Placed| {
            let paints = !nodes[other.node].kind.is_container() || nodes[other.node].surface.background.is_some();
            paints && other.text.is_none() && other.ink.is_some_and(|ink| ink.overlaps(around(&text.lines)))
        };
        at.in_front(scene).rfind(is_over).map(|other| other.node)
    };
    let judge = |(time, readings): (_, Vec<Reading<'_>>)| {
        let letters = readings.iter().flat_map(|(_, text)| &text.letters).filter_map(|op| scaled(op, scale));
        let mut frames = vec![Frame::new(size.0, size.1, letters.collect()), scene.frame(time, size)];
        if readings.iter().any(|reading| cover(reading).is_some() || reading.0.placed.ambient.is_mixed) {
            frames.extend([Color::BLACK, Color::WHITE].map(|color| scene.frame_with_letters(time, size, color)));
        }
        let pictures = renderer.paint_each(production, &frames, Picture::clone)?.0;
        let looks = readings.iter().filter_map(|(at, text)| {
            let area = around(&text.lines).scale_from_origin(scale);
            Some((
                at.placed.node,
                (at.moment.time, at.place),
                look(&pictures[1], &pictures[0], &pictures[2..], area, at.placed.ambient.opacity)?,
            ))
        });
        Ok(looks.collect::<Vec<_>>())
    };
    let looks: Vec<_> = schedule(survey, report).into_par_iter().map(judge).collect::<render::Result<_>>()?;
    let mut looks: Vec<_> = looks.into_iter().flatten().collect();
    looks.sort_by_key(|(node, when, _)| (*node, *when));

    for looks in looks.chunk_by(|a, b| a.0 == b.0) {
        let (index, held) = (looks[0].0, survey.readings(looks[0].0).filter(|(at, _)| at.is_held));
        // Each moment goes by the next look at it.
        let readings = held.map(|reading| {
            (reading, &looks[looks.partition_point(|look| look.1.0 < reading.0.moment.time).min(looks.len() - 1)].2)
        });
        let (node, readings) = (&nodes[index], readings.collect::<Vec<_>>());
        let hidden = readings.iter().map(|(reading, look)| {
            let fault =
                cover(reading).filter(|_| look.showing < 0.8).map(|cover| (1.0 - look.showing, (reading.1, cover)));
            (reading.0.moment, reading.0.moment.seconds, fault)
        });
        report.weigh(Rule::Covered, index, hidden, |share, (text, cover)| {
            let message =
                format!("{:.0}% of {} is hidden by {}", share.min(1.0) * 100.0, quote(text), nodes[cover].label());
            Fault::new(if share > 0.3 { Error } else { Warning }, "", message).fixed_by(raise(node, &nodes[cover]))
        });
        if report.has(index, &[Rule::Covered, Rule::Overlap]) {
            continue;
        }
        // What is partly hidden, as by the next scene fading in, is faint for that reason.
        let clear = looks.iter().map(|look| &look.2).rfind(|look| look.showing >= 0.8);
        let faint = readings.iter().map(|((at, text), look)| {
            let look = clear.filter(|_| look.showing < 0.8).unwrap_or(look);
            let needed = CONTRAST[usize::from(at.placed.font_size * at.placed.zoom < LARGE * survey.unit())];
            (
                at.moment,
                at.moment.seconds,
                (look.contrast < needed * 0.95).then_some((needed / look.contrast, (at, text, look, needed))),
            )
        });
        report.weigh(Rule::LowContrast, index, faint, |shortfall, (at, text, look, needed)| {
            let fill = text.color.and_then(|own| passing(own, &look.around, needed));
            let fix = match (fill, &node.content) {
                _ if at.placed.ambient.opacity < 0.95 && node.look.opacity.is_some() => {
                    Some(json!({ "opacity": null }))
                }
                (Some(fill), Content::Text(words, _)) if words.text.0.len() == 1 => Some(json!({ "fill": fill })),
                _ => Some(json!({ "fill": "white", "line_background": "#000000c0" })),
            };
            let message = format!(
                "{} has a contrast of {:.1} with what is behind it, and needs {needed}",
                quote(text),
                look.contrast
            );
            Fault::new(if shortfall > 1.5 { Error } else { Warning }, "fill", message)
                .fixed_by(fix.map(|keys| fix::set(node, keys)))
        });
    }
    Ok(())
}
