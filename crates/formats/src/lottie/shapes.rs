//! The contents of shape layers.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer,
    layers::blend_mode,
    property::{Clock, float, hex, is_on},
};
use crate::import::{items, literal, number, object};

impl Importer<'_> {
    /// The items of the layer at a path.
    pub(super) fn drawing(&mut self, list: &Json, clock: Clock<'_>, path: &str) -> Json {
        self.shapes(list, clock, &format!("{path}.shapes"), has_booleans(list))
    }

    /// There, earlier items draw on top and a paint follows its paths. Ours is the same list backwards.
    fn shapes(&mut self, list: &Json, clock: Clock<'_>, path: &str, has_booleans: bool) -> Json {
        let shown = items(list).iter().enumerate().rev().filter(|(_, item)| !is_on(&item["hd"]));
        shown
            .filter_map(|(index, item)| self.shape(item, clock, &format!("{path}[{index}]"), has_booleans))
            .map(Json::from)
            .collect()
    }

    fn shape(&mut self, item: &Json, clock: Clock<'_>, path: &str, has_booleans: bool) -> Option<Object> {
        let scalar = |key: &str| clock.scalar(&item[key], 1.0, f64::NAN);
        let (center, reverse) =
            (("center", clock.point(&item["p"])), ("reverse", Json::from((item["d"] == 3).then_some(true))));
        let opacity = ("opacity", clock.share(&item["o"], 1.0));
        let blend = ("blend_mode", blend_mode(item));
        let word = |key: &str, words: [&'static str; 2]| {
            Json::from(words.get((float(&item[key]) as usize).wrapping_sub(2)).copied())
        };
        Some(match item["ty"].as_str().unwrap_or_default() {
            "gr" => {
                let transform = items(&item["it"]).iter().rfind(|inner| inner["ty"] == "tr").unwrap_or(&Json::Null);
                let anchor = Some(clock.point(&transform["a"])).filter(|anchor| *anchor != json!([0, 0]));
                let mut group = object([
                    ("type", "group".into()),
                    ("name", item["nm"].as_str().map(literal).into()),
                    ("anchor", anchor.into()),
                    blend,
                ]);
                group.extend(clock.transform(transform));
                group.insert("items".into(), self.shapes(&item["it"], clock, &format!("{path}.it"), has_booleans));
                // A position that is split takes a group for each axis.
                for axis in ["x", "y"].into_iter().filter(|_| is_on(&transform["p"]["s"])) {
                    let along = |value: &Json| {
                        ["x", "y"].iter().map(|own| number(float(value) * f64::from(*own == axis), 3)).collect()
                    };
                    let shift = ("translate", clock.animated(&transform["p"][axis], along));
                    group = object([("type", "group".into()), shift, ("items", json!([group]))]);
                }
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
                blend,
            ]),
            "st" | "gs" => {
                let dashes = |names: &'static [&str]| {
                    items(&item["d"]).iter().filter(move |dash| names.iter().any(|name| dash["n"] == *name))
                };
                let lengths: Vec<_> = dashes(&["d", "g"]).map(|dash| clock.scalar(&dash["v"], 1.0, f64::NAN)).collect();
                object([
                    ("type", "stroke".into()),
                    ("stroke", self.paint(item, clock)),
                    ("stroke_width", scalar("w")),
                    ("stroke_linecap", word("lc", ["round", "square"])),
                    ("stroke_linejoin", word("lj", ["round", "bevel"])),
                    (
                        "stroke_miterlimit",
                        item["ml"].as_f64().or(item["ml2"]["k"].as_f64()).filter(|limit| *limit != 4.0).into(),
                    ),
                    ("stroke_dasharray", Some(lengths).filter(|lengths| !lengths.is_empty()).into()),
                    ("stroke_dashoffset", dashes(&["o"]).next().map(|dash| clock.scalar(&dash["v"], 1.0, 0.0)).into()),
                    opacity,
                    blend,
                ])
            }
            "tm" => object([
                ("type", "trim".into()),
                ("start", clock.share(&item["s"], 0.0)),
                ("end", clock.share(&item["e"], 1.0)),
                ("offset", clock.scalar(&item["o"], 1.0 / 360.0, 0.0)),
                ("together", (item["m"] == 2).then_some(true).into()),
            ]),
            // A paint takes its paths as one already, so a plain merge matters only to a boolean one.
            "mm" if float(&item["mm"]) < 2.0 && !has_booleans => return None,
            "mm" => object([
                ("type", "merge".into()),
                (
                    "mode",
                    ["join", "union", "subtract", "intersect", "exclude"]
                        [(float(&item["mm"]) as usize).clamp(1, 5) - 1]
                        .into(),
                ),
                ("reverse", (item["mm"] == 3).then_some(true).into()),
            ]),
            "rp" => {
                let step = &item["tr"];
                let mut repeat = object([
                    ("type", "repeat".into()),
                    ("copies", scalar("c")),
                    ("offset", clock.scalar(&item["o"], 1.0, 0.0)),
                    ("pivot", Some(clock.point(&step["a"])).filter(|pivot| !pivot.is_null()).unwrap_or(json!([0, 0]))),
                    ("start_opacity", clock.share(&step["so"], 1.0)),
                    ("end_opacity", clock.share(&step["eo"], 1.0)),
                    ("reverse", (item["m"] != 2).then_some(true).into()),
                ]);
                let is_kept = |key: &str| ["translate", "scale", "rotation"].contains(&key);
                repeat.extend(clock.transform(step).into_iter().filter(|(key, _)| is_kept(key)));
                repeat
            }
            "rd" => object([("type", "round".into()), ("border_radius", scalar("r"))]),
            "op" => object([
                ("type", "offset".into()),
                ("amount", scalar("a")),
                ("linejoin", word("lj", ["round", "bevel"])),
                ("miterlimit", clock.scalar(&item["ml"], 1.0, 4.0)),
            ]),
            "pb" => object([("type", "pucker".into()), ("amount", clock.scalar(&item["a"], 0.01, f64::NAN))]),
            "zz" => object([
                ("type", "zigzag".into()),
                ("amount", scalar("s")),
                ("ridges", scalar("r")),
                ("smooth", (float(&item["pt"]["k"]) == 2.0).then_some(true).into()),
            ]),
            "tr" | "no" => return None,
            other => {
                let what = if other == "tw" { "twist".into() } else { format!("shapes of type `{other}`") };
                self.import.leave_out(path, &what);
                return None;
            }
        })
    }

    fn paint(&self, item: &Json, clock: Clock<'_>) -> Json {
        if item["g"].is_null() {
            return clock.color(&item["c"]);
        }
        // A slot may stand for the stops, or for them with their count.
        let ramp = if item["g"]["k"].is_object() { &item["g"]["k"] } else { &item["g"] };
        let (is_radial, count) = (item["t"] == 2, float(ramp.get("p").unwrap_or(&item["g"]["p"])) as usize);
        let gradient = object([
            ("type", if is_radial { "radial" } else { "linear" }.into()),
            ("from", clock.point(&item["s"])),
            ("to", clock.point(&item["e"])),
            ("highlight", if is_radial { clock.scalar(&item["h"], 0.01, 0.0) } else { Json::Null }),
            ("highlight_angle", if is_radial { clock.scalar(&item["a"], 1.0, 0.0) } else { Json::Null }),
            ("separate_alpha", true.into()),
            ("stops", clock.animated(ramp, |numbers| stops(numbers, count))),
        ]);
        gradient.into()
    }
}

fn has_booleans(list: &Json) -> bool {
    items(list).iter().any(|item| item["ty"] == "mm" && float(&item["mm"]) > 1.0 || has_booleans(&item["it"]))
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
