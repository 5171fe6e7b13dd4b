//! The contents of shape layers.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    property::{Clock, float},
};
use crate::import::{items, number, object};

impl Importer<'_> {
    /// There, earlier items draw on top and a paint follows its paths. Ours is the same list backwards.
    pub(super) fn shapes(&mut self, list: &Json, clock: Clock, path: &str) -> Json {
        let shown = items(list).iter().enumerate().rev().filter(|(_, item)| item["hd"] != true);
        shown.filter_map(|(index, item)| self.shape(item, clock, &format!("{path}[{index}]"))).map(Json::from).collect()
    }

    fn shape(&mut self, item: &Json, clock: Clock, path: &str) -> Option<Object> {
        let scalar = |key: &str| clock.scalar(&item[key], 1.0, f64::NAN);
        let (center, reverse) =
            (("center", clock.point(&item["p"])), ("reverse", Json::from((item["d"] == 3).then_some(true))));
        let opacity = ("opacity", clock.share(&item["o"], 1.0));
        if float(&item["bm"]) != 0.0 {
            self.import.leave_out(path, "blend modes inside a layer");
        }
        Some(match item["ty"].as_str().unwrap_or_default() {
            "gr" => {
                let transform = items(&item["it"]).iter().rfind(|inner| inner["ty"] == "tr").unwrap_or(&Json::Null);
                let anchor = Some(clock.point(&transform["a"])).filter(|anchor| *anchor != json!([0, 0]));
                let mut group = object([("type", "group".into()), ("anchor", anchor.into())]);
                group.extend(clock.transform(transform));
                group.insert("items".into(), self.shapes(&item["it"], clock, &format!("{path}.it")));
                group
            }
            "rc" => object([
                ("type", "rect".into()),
                center,
                ("size", clock.point(&item["s"])),
                ("border_radius", clock.scalar(&item["r"], 1.0, 0.0)),
                reverse,
            ]),
            "el" => object([("type", "ellipse".into()), center, ("size", clock.point(&item["s"])), reverse]),
            "sr" => object([
                ("type", "star".into()),
                center,
                ("points", scalar("pt")),
                ("radius", scalar("or")),
                ("inner_radius", if item["sy"] == 2 { Json::Null } else { scalar("ir") }),
                ("roundness", clock.scalar(&item["os"], 0.01, 0.0)),
                ("inner_roundness", clock.scalar(&item["is"], 0.01, 0.0)),
                ("rotation", clock.scalar(&item["r"], 1.0, 0.0)),
                reverse,
            ]),
            "sh" => object([("type", "path".into()), ("d", clock.path(&item["ks"], item["closed"] == true))]),
            "fl" | "gf" => object([
                ("type", "fill".into()),
                ("fill", self.paint(item, clock)),
                ("fill_rule", (item["r"] == 2).then_some("evenodd").into()),
                opacity,
            ]),
            "st" | "gs" => {
                let dashes = |names: &'static [&str]| {
                    items(&item["d"]).iter().filter(move |dash| names.iter().any(|name| dash["n"] == *name))
                };
                let lengths: Vec<_> = dashes(&["d", "g"]).map(|dash| clock.scalar(&dash["v"], 1.0, f64::NAN)).collect();
                let word = |key: &str, words: [&'static str; 2]| {
                    Json::from(words.get((float(&item[key]) as usize).wrapping_sub(2)).copied())
                };
                object([
                    ("type", "stroke".into()),
                    ("stroke", self.paint(item, clock)),
                    ("stroke_width", scalar("w")),
                    ("stroke_linecap", word("lc", ["round", "square"])),
                    ("stroke_linejoin", word("lj", ["round", "bevel"])),
                    ("stroke_miterlimit", item["ml"].as_f64().filter(|limit| *limit != 4.0).into()),
                    ("stroke_dasharray", Some(lengths).filter(|lengths| !lengths.is_empty()).into()),
                    ("stroke_dashoffset", dashes(&["o"]).next().map(|dash| clock.scalar(&dash["v"], 1.0, 0.0)).into()),
                    opacity,
                ])
            }
            "tm" => object([
                ("type", "trim".into()),
                ("start", clock.share(&item["s"], 0.0)),
                ("end", clock.share(&item["e"], 1.0)),
                ("offset", clock.scalar(&item["o"], 1.0 / 360.0, 0.0)),
                ("together", (item["m"] == 2).then_some(true).into()),
            ]),
            // A paint takes its paths as one already.
            "mm" if item["mm"] == 1 => return None,
            "tr" | "no" => return None,
            other => {
                let names = [
                    ("mm", "boolean operations on paths"),
                    ("rp", "repeaters"),
                    ("rd", "rounded corners"),
                    ("op", "offset paths"),
                    ("pb", "pucker and bloat"),
                    ("zz", "zig-zag"),
                    ("tw", "twist"),
                ];
                let name = names.iter().find(|(code, _)| *code == other).map(|(_, name)| (*name).to_owned());
                self.import.leave_out(path, &name.unwrap_or_else(|| format!("shapes of type `{other}`")));
                return None;
            }
        })
    }

    fn paint(&self, item: &Json, clock: Clock) -> Json {
        if item["g"].is_null() {
            return clock.animated(&item["c"], |color| {
                hex([0, 1, 2].map(|channel| float(&color[channel]) / self.full_color), 1.0)
            });
        }
        let (is_radial, count) = (item["t"] == 2, float(&item["g"]["p"]) as usize);
        let gradient = object([
            ("type", if is_radial { "radial" } else { "linear" }.into()),
            ("from", clock.point(&item["s"])),
            ("to", clock.point(&item["e"])),
            ("highlight", if is_radial { clock.scalar(&item["h"], 0.01, 0.0) } else { Json::Null }),
            ("highlight_angle", if is_radial { clock.scalar(&item["a"], 1.0, 0.0) } else { Json::Null }),
            ("separate_alpha", true.into()),
            ("stops", clock.animated(&item["g"]["k"], |numbers| stops(numbers, count))),
        ]);
        gradient.into()
    }
}

fn hex(color: [f64; 3], alpha: f64) -> Json {
    let [r, g, b, a] = [color[0], color[1], color[2], alpha].map(|part| (part * 255.0).round() as u8);
    if a == 255 { format!("#{r:02x}{g:02x}{b:02x}") } else { format!("#{r:02x}{g:02x}{b:02x}{a:02x}") }.into()
}

/// One list of stops from `count` stops of colour and, after them, any number of opacity.
fn stops(numbers: &Json, count: usize) -> Json {
    let numbers: Vec<_> = items(numbers).iter().map(float).collect();
    let (colors, alphas) = numbers.split_at(numbers.len().min(count.saturating_mul(4)));
    let (colors, alphas) = (colors.as_chunks::<4>().0, alphas.as_chunks::<2>().0);
    let own = colors
        .iter()
        .map(|&[offset, r, g, b]| (offset, [r, g, b], between(alphas, offset).map_or(1.0, |[_, alpha]| alpha)));
    let others = alphas
        .iter()
        .filter_map(|&[offset, alpha]| between(colors, offset).map(|[_, r, g, b]| (offset, [r, g, b], alpha)));
    let mut stops: Vec<_> = own.chain(others).collect();
    stops.sort_by(|a, b| a.0.total_cmp(&b.0));
    stops
        .into_iter()
        .map(
            |(offset, color, alpha)| json!({ "offset": number(offset.clamp(0.0, 1.0), 4), "color": hex(color, alpha) }),
        )
        .collect()
}

/// The stop that there would be at an offset, which is each stop's first number.
fn between<const N: usize>(stops: &[[f64; N]], offset: f64) -> Option<[f64; N]> {
    let next = stops.partition_point(|stop| stop[0] < offset);
    let (before, after) = (stops.get(next.saturating_sub(1))?, stops.get(next).or(stops.last())?);
    let share = if after[0] > before[0] { (offset - before[0]) / (after[0] - before[0]) } else { 0.0 };
    Some(std::array::from_fn(|part| before[part] + (after[part] - before[part]) * share))
}
