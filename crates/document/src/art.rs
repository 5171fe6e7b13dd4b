//! The built-in illustrations, which are Fluent Emoji's flat drawings, printed in any palette.

use std::{collections::BTreeMap, sync::LazyLock};

use kurbo::{Affine, BezPath, PathEl, Rect, Shape};
use peniko::{
    Color,
    color::{Oklch, parse_color},
};
use serde::Deserialize;
use serde_json::value::RawValue;

use crate::{
    icons,
    model::{Cap, Drawing, Fade, FillRule, Filling, Ink, Item, Items, Join, Natural, Outline, Stroke, View},
    value::{Animated, Fraction, Length, Paint, PathData, ViewBox},
};

/// The side of the grid that they are drawn on.
const GRID: f64 = 32.0;
/// How light each of the four inks is taken to be, from 0 to 1.
const INKS: [f64; 4] = [0.3, 0.56, 0.78, 0.96];

#[derive(Deserialize)]
struct Entry<'a> {
    tags: Vec<String>,
    /// Left unparsed until it is used.
    #[serde(borrow)]
    layers: &'a RawValue,
}

static ART: LazyLock<BTreeMap<&str, Entry<'_>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/fluent/art.json")).expect("the art is JSON"));

/// The plain picture for each common word that a search would find a special one for, such as a tram for `car`.
static SUBJECTS: LazyLock<BTreeMap<&str, &str>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../data/subjects.json")).expect("the subjects are JSON"));

fn plain(subject: &str) -> Option<&'static str> {
    let subject = subject.trim().to_lowercase().replace(' ', "-");
    let known = |word: &str| ART.get_key_value(word).map(|(name, _)| *name).or(SUBJECTS.get(word).copied());
    known(&subject).or(subject.strip_suffix('s').and_then(known))
}

/// One flat part of an illustration.
struct Layer {
    path: BezPath,
    color: Color,
    is_even_odd: bool,
    /// Its width, if it is a line.
    line: Option<f64>,
}

/// The illustrations whose names or tags have the words of `query`, the best first.
pub fn search(query: &str) -> Vec<&'static str> {
    let first = plain(query);
    first
        .into_iter()
        .chain(ranked(query).into_iter().map(|found| found.name).filter(|name| Some(*name) != first))
        .collect()
}

fn ranked(query: &str) -> Vec<icons::Found> {
    icons::rank(query, ART.iter().map(|(name, entry)| (*name, &entry.tags[..])))
}

/// The name of what best pictures a subject: an illustration, or an icon where that says it better.
pub fn find(subject: &str) -> Result<&'static str, String> {
    let searched = || {
        let art = ranked(subject);
        let whole: Vec<_> = art.iter().filter(|found| found.is_whole).map(|found| found.name).collect();
        // The last word says what a thing is. A tag that many share may only be about it.
        let noun = subject.rsplit([' ', '-']).next().unwrap_or_default();
        if let Some(name) = whole.first().filter(|name| whole.len() <= 2 || name.contains(noun.trim_end_matches('s'))) {
            return Some(*name);
        }
        let icons = icons::ranked(subject);
        let icon = icons.first().filter(|found| found.name == subject.replace(' ', "-"));
        let any = icons.iter().find(|found| found.is_whole).or(art.first()).or(icons.first());
        icon.map(|found| found.name).or(plain(noun)).or(whole.first().copied()).or(any.map(|found| found.name))
    };
    let found = plain(subject).or_else(searched);
    found.ok_or_else(|| format!("nothing pictures `{subject}`; name a plain object in English, such as `coffee`"))
}

/// An icon as a solid: its lines stand out from a slab of their own shape.
fn raised(icon: &BezPath) -> Vec<Layer> {
    const DEPTH: u8 = 12;
    let face = Affine::translate((0.4, 0.4)) * Affine::scale(1.24) * icon;
    let step = |step: u8| Affine::translate((f64::from(step) * 0.12, f64::from(step) * 0.12)) * &face;
    let figures = face.elements().chunk_by(|_, next| !matches!(next, PathEl::MoveTo(_)));
    let is_closed = |figure: &&[PathEl]| {
        let ends = figure[0].end_point().zip(figure[figure.len() - 1].end_point());
        ends.is_none_or(|(start, end)| start.distance(end) < 0.1)
    };
    let layer =
        |path, grey: u8, line| Layer { path, color: Color::from_rgb8(grey, grey, grey), is_even_odd: false, line };
    let insides = figures.filter(is_closed).map(|figure| layer(figure.iter().copied().collect(), 120, None));
    let slab = layer((1..=DEPTH).flat_map(step).collect(), 45, Some(2.5));
    insides.chain([slab, layer(face.clone(), 190, Some(2.5))]).collect()
}

fn layers(name: &str) -> Result<Vec<Layer>, String> {
    let Some(entry) = ART.get(name) else {
        return icons::path(name).map(|icon| raised(&icon)).map_err(|_| {
            let advice = find(name).map_or("search for one with `docs`".into(), |near| format!("try {near}"));
            format!("there is no illustration called `{name}`; {advice}")
        });
    };
    let layer = |(color, d, is_even_odd): (&str, &str, bool)| {
        Some(Layer {
            path: BezPath::from_svg(d).ok()?,
            color: parse_color(color).ok()?.to_alpha_color(),
            is_even_odd,
            line: None,
        })
    };
    let layers =
        serde_json::from_str(entry.layers.get()).ok().and_then(|all: Vec<_>| all.into_iter().map(layer).collect());
    layers.ok_or_else(|| format!("the illustration `{name}` cannot be drawn"))
}

impl Layer {
    fn light(&self) -> f64 {
        f64::from(self.color.discard_alpha().relative_luminance()).cbrt()
    }

    /// About how much of the picture it is.
    fn area(&self) -> f64 {
        self.line.map_or(self.path.area().abs(), |width| width * self.path.perimeter(0.1).min(90.0))
    }
}

/// For each layer, which of four inks prints it, and how many steps darker than that ink it is.
///
/// Colours keep their order from dark to light and stay distinct, so every part can still be told from its neighbours.
fn separate(layers: &[Layer]) -> Vec<(usize, usize)> {
    let mut levels: Vec<_> = layers.iter().map(Layer::light).collect();
    levels.sort_by(f64::total_cmp);
    levels.dedup();
    let total: f64 = layers.iter().map(Layer::area).sum();
    let facts = |layer: &Layer| {
        let chroma = f64::from(layer.color.convert::<Oklch>().components[1]);
        (levels.partition_point(|level| *level < layer.light()), layer.area() / total, chroma)
    };
    let facts: Vec<_> = layers.iter().map(facts).collect();
    // A choice is the levels at which the second, the third and the fourth ink start.
    let ink = |starts: [usize; 3], level: usize| starts.iter().filter(|start| **start <= level).count();
    let cost = |starts: &[usize; 3]| {
        // The middle inks are a palette's colours, which suit what has colour.
        let misfit = |(level, share, chroma): &(usize, f64, f64)| {
            let ink = ink(*starts, *level);
            share * ((levels[*level] - INKS[ink]).abs() + if [0, 3].contains(&ink) { 0.1 + chroma * 4.0 } else { 0.0 })
        };
        let shared = (1..levels.len()).filter(|level| !starts.contains(level));
        facts.iter().map(misfit).sum::<f64>() + shared.map(|level| 0.1 + levels[level] - levels[level - 1]).sum::<f64>()
    };
    let count = levels.len();
    let choices = (0..=count).flat_map(|a| (a..=count).flat_map(move |b| (b..=count).map(move |c| [a, b, c])));
    let starts = choices.map(|starts| (cost(&starts), starts)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default().1;
    let print = |(level, ..): &(usize, f64, f64)| {
        (ink(starts, *level), (level + 1..count).filter(|other| ink(starts, *other) == ink(starts, *level)).count())
    };
    facts.iter().map(print).collect()
}

/// How an illustration is coloured when it has no palette.
#[derive(Debug, Clone, Copy, Default)]
pub struct Coloring {
    /// Which of the four inks prints most of it.
    pub lead: usize,
    /// Its own colour for each ink that it uses.
    pub colors: [Option<Color>; 4],
}

/// The colours of an illustration. One that does not exist has none.
pub fn coloring(name: &str) -> Coloring {
    let layers = layers(name).unwrap_or_default();
    let inks = separate(&layers);
    let printed =
        |ink: usize| inks.iter().zip(&layers).filter(move |((own, _), _)| *own == ink).map(|(_, layer)| layer);
    let area = |ink: usize| printed(ink).map(Layer::area).sum::<f64>();
    Coloring {
        lead: (0..INKS.len()).max_by(|a, b| area(*a).total_cmp(&area(*b))).unwrap_or_default(),
        colors: std::array::from_fn(|ink| Some(printed(ink).max_by(|a, b| a.area().total_cmp(&b.area()))?.color)),
    }
}

/// An illustration in a palette from dark to light, or else in its own colours. Each part gets the outline, if there is one.
pub(crate) fn drawing(name: &str, palette: &[Animated<Paint>], outline: &Stroke) -> Result<Drawing, String> {
    let layers = layers(name)?;
    let round = |stroke: Stroke| Stroke { stroke_linecap: Cap::Round, stroke_linejoin: Join::Round, ..stroke };
    let edge = outline.stroke.as_ref().map(|_| outline.stroke_width.clone().unwrap_or(Length::px(0.3).into()));
    let place = |ink: usize| (ink * palette.len()).div_ceil(INKS.len() - 1).saturating_sub(1);
    let ink = |ink: usize| palette.get(place(ink)).cloned();
    let item = |(layer, (own, shade)): (Layer, (usize, usize))| {
        let lay = |paint: Option<Animated<Paint>>, opacity: f64| {
            let fade = Fade { opacity: Fraction(opacity).into(), ..Fade::default() };
            let Some(width) = layer.line else {
                let fill_rule = if layer.is_even_odd { FillRule::EvenOdd } else { FillRule::NonZero };
                return Item::Fill(Box::new((Ink { fill: paint }, Filling { fill_rule }, fade)));
            };
            let line = Stroke { stroke: paint, stroke_width: Some(Length::px(width).into()), ..Stroke::default() };
            Item::Stroke(Box::new((round(line), fade)))
        };
        let mut items = vec![lay(ink(own).or(Some(Paint::Solid(layer.color).into())), 1.0)];
        // A shade has some of the next darker ink, and the darkest ink can only be told apart by being lighter.
        let shade = if own == 1 && place(1) == 0 { shade + 2 } else { shade };
        let shading = (shade > 0 && palette.len() > 1).then(|| palette.get(place(own).abs_diff(1)).cloned());
        items.extend(shading.map(|paint| lay(paint, (shade as f64 * 0.22).min(0.6))));
        if let Some(edge) = &edge {
            // A line's outline is a wider line beneath it.
            let wider = layer.line.zip(edge.constant()).map(|(line, edge)| line + edge.resolve(GRID, GRID) * 2.0);
            let stroke_width = Some(wider.map_or(edge.clone(), |width| Length::px(width).into()));
            let stroke = Item::Stroke(Box::new((round(Stroke { stroke_width, ..outline.clone() }), Fade::default())));
            items.insert(if layer.line.is_some() { 0 } else { items.len() }, stroke);
        }
        items.push(Item::Path(Outline { d: PathData(layer.path.into()).into(), ..Outline::default() }));
        Item::Group(Box::new((Items { items }, Default::default(), Default::default(), Fade::default())))
    };
    let inks = separate(&layers);
    let bounds = layers.iter().map(|layer| layer.path.bounding_box()).reduce(|a, b| a.union(b)).unwrap_or_default();
    Ok(Drawing {
        view: View { view_box: Some(ViewBox(Rect::from_center_size(bounds.center(), (GRID, GRID)))) },
        natural: Natural::Icon,
        items: layers.into_iter().zip(inks).map(item).collect(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_illustration_keeps_its_colours_apart_and_in_order() {
        for name in ART.keys() {
            let layers = layers(name).unwrap();
            let light = |layer: &Layer| layer.color.discard_alpha().relative_luminance();
            let printed: Vec<_> = layers.iter().map(light).zip(separate(&layers)).collect();
            for (a, b) in printed.iter().flat_map(|a| printed.iter().map(move |b| (a, b))).filter(|(a, b)| a.0 < b.0) {
                assert!(a.1.0 < b.1.0 || a.1.0 == b.1.0 && a.1.1 > b.1.1, "{name}");
            }
        }
    }

    #[test]
    fn a_subject_finds_an_illustration_before_an_icon() {
        let found = ["coffee", "Running shoes", "bicycle", "database"].map(|subject| find(subject).unwrap());
        assert_eq!(found, ["hot-beverage", "running-shoe", "bicycle", "database"]);
        assert!(find("qzx").is_err());
        let found = ["car", "hearts", "envelope", "old plane", "server"].map(|subject| find(subject).unwrap());
        assert_eq!(found, ["automobile", "red-heart", "envelope", "airplane", "server"]);
        assert!(SUBJECTS.values().all(|name| ART.contains_key(name)));
    }
}
