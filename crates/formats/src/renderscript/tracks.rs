//! From tracks to children. Elements that follow each other on a track become a sequence, so an edit to one moves the rest.

use document::{Json, Object};
use serde_json::json;

use super::{
    Importer, USUAL_LENGTH, animation,
    switches::unmask,
    timeline::{self, Item, Length, SAME, Slot, Start},
    value::{Props, Unit},
};
use crate::import::{Source, items, number, object};

const TYPES: [&str; 6] = ["text", "image", "video", "audio", "shape", "composition"];

/// The children of a composition.
#[derive(Default)]
pub(super) struct Children {
    pub(super) elements: Vec<Json>,
    /// The id and the end of each that has a length of its own.
    ends: Vec<(String, f64)>,
    is_guess: bool,
    /// When the last sound in them ends.
    pub(super) heard_until: f64,
}

impl Children {
    /// The `duration` that makes their parent last `natural` now, and follow them when they are edited.
    pub(super) fn duration(&self, natural: Option<f64>) -> Json {
        let Some(natural) = natural.filter(|_| !self.is_guess) else { return Json::Null };
        let can_be_named = |id: &str| {
            id.starts_with(char::is_alphabetic)
                && !["start-", "end-", "duration-"].iter().any(|word| id.starts_with(word))
        };
        let last = self.ends.iter().filter(|(id, _)| can_be_named(id)).map(|(_, end)| *end).fold(0.0, f64::max);
        let terms: Vec<_> =
            self.ends.iter().filter(|(id, _)| can_be_named(id)).map(|(id, _)| format!("{id}.end")).collect();
        match &terms[..] {
            _ if (last - natural).abs() > SAME || terms.len() > 12 => number(natural, 6),
            [only] => only.as_str().into(),
            _ => format!("max({})", terms.join(", ")).into(),
        }
    }
}

/// One child: an element, or a sequence of them.
struct Run {
    element: Object,
    order: (f64, usize),
    mask: Json,
}

const BOX: [&str; 6] = ["x", "y", "width", "height", "x_anchor", "y_anchor"];

/// Whether an element takes up most of its parent.
fn is_large(item: &Item) -> bool {
    let is_most = |key: &str| match item.source.keys.get(key) {
        None => !["text", "shape"].contains(&item.kind),
        Some(side) => Unit::Length.read(side).is_some_and(|side| side.0 >= 75.0 && !side.1.is_empty()),
    };
    is_most("width") && is_most("height")
}

fn has_small_transition(run: &[(Item, Slot)]) -> bool {
    run.windows(2).any(|pair| pair[1].1.overlap > 0.0 && !is_large(&pair[0].0) && !is_large(&pair[1].0))
}

/// The keys of the box that some elements all have, if it has a size and keeps still.
fn shared_box<'i>(mut items: impl Iterator<Item = &'i Item>) -> Option<Object> {
    let keys = |item: &Item| {
        let keys: Object = item
            .source
            .keys
            .iter()
            .filter(|(key, _)| BOX.contains(&key.as_str()))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        let is_sized =
            !["text", "shape"].contains(&item.kind) || keys.contains_key("width") && keys.contains_key("height");
        (is_sized && keys.values().all(|value| Unit::Length.read(value).is_some())).then_some(keys)
    };
    let first = keys(items.next()?)?;
    items.all(|item| keys(item).as_ref() == Some(&first)).then_some(first)
}

fn start(props: &mut Props<'_>) -> Start {
    match props.take("time") {
        time if time.is_null() || time == "auto" || time == "" => Start::Follows,
        time if time == "start" => Start::At(0.0),
        time if time == "end" => Start::AtEnd,
        time => {
            let start = Unit::Seconds
                .read(&time)
                .map(|seconds| Start::At(seconds.0))
                .or_else(|| Some(Start::Share(Unit::Percent.read(&time)?.0)));
            start
                .or_else(|| props.refuse("time", "seconds, a percentage, \"end\" or null", &time))
                .unwrap_or(Start::Follows)
        }
    }
}

/// Nothing where it is left to the element's file or children.
fn length(props: &mut Props<'_>, is_clip: bool) -> Option<Length> {
    let is_null = props.is_null("duration");
    match props.take("duration") {
        length if is_null || length == "auto" => is_clip.then_some(Length::Parts(1.0)),
        length if length.is_null() || length == "media" || length == "" => None,
        length => {
            let parts = length
                .as_str()
                .and_then(|text| Unit::Pixels.read(&text.trim().strip_suffix("fr")?.into()))
                .filter(|parts| parts.0 > 0.0);
            let amount = |unit: Unit| unit.read(&length).map(|amount| amount.0).filter(|amount| *amount >= 0.0);
            let read = parts
                .map(|parts| Length::Parts(parts.0))
                .or(amount(Unit::Seconds).map(Length::Given))
                .or(amount(Unit::Percent).map(Length::Share));
            read.or_else(|| props.refuse("duration", "seconds, a percentage, \"media\", \"1 fr\" or null", &length))
        }
    }
}

impl Importer {
    /// A holder's elements by track, from the lowest up.
    pub(super) fn tracks(&mut self, holder: &mut Source) -> Vec<Vec<Item>> {
        let elements = holder.take("elements");
        if !elements.is_null() && !elements.is_array() {
            self.props(holder, 0.0).refuse::<()>("elements", "a list", &elements);
        }
        let (mut highest, mut all) = (0, Vec::new());
        for (index, json) in items(&elements)
            .iter()
            .enumerate()
            .flat_map(|(index, json)| unmask(json).into_iter().map(move |json| (index, json)))
        {
            let mut source = Source::new(&json, holder.path_to(&format!("elements[{index}]")));
            let track = self.props(&mut source, 0.0).number("track", Unit::Pixels).map(|track| track as i64);
            highest = highest.max(track.unwrap_or(0));
            // One without a track has its own, just above those before it. In a picture all have.
            let place = (track.unwrap_or(highest), if track.is_none() || self.is_still { index + 1 } else { 0 });
            all.extend(self.item(source).map(|item| (place, item)));
        }
        all.sort_by_key(|(place, _)| *place);
        let mut tracks: Vec<(_, Vec<Item>)> = Vec::new();
        for (place, item) in all {
            match tracks.last_mut().filter(|(last, _)| *last == place) {
                Some((_, track)) => track.push(item),
                None => tracks.push((place, vec![item])),
            }
        }
        let at = |item: &Item| if let Start::At(seconds) = item.start { Some(seconds) } else { None };
        for (_, track) in tracks.iter_mut().filter(|(_, track)| track.iter().all(|item| at(item).is_some())) {
            track.sort_by(|a, b| at(a).partial_cmp(&at(b)).unwrap_or(std::cmp::Ordering::Equal));
        }
        tracks.into_iter().map(|(_, track)| track).collect()
    }

    fn item(&mut self, mut source: Source) -> Option<Item> {
        let mut props = self.props(&mut source, 0.0);
        if !props.has("type") {
            return props.refuse("type", &format!("one of {}", TYPES.join(", ")), &Json::Null);
        }
        let kind = props.word("type", &TYPES)?;
        let is_clip = ["video", "audio"].contains(&kind);
        let (mut start, mut length) = (start(&mut props), length(&mut props, is_clip));
        let z_index = props.number("z_index", Unit::Plain).unwrap_or(0.0);
        let mask = props
            .word("mask_mode", &["none", "alpha", "alpha-inverted", "luma", "luma-inverted"])
            .filter(|mode| *mode != "none");
        let mask = mask.map(|mode| json!({ "mode": mode.trim_end_matches("-inverted"), "invert": mode.ends_with("-inverted"), "temporary": true }));
        let (mut transition, mut animations) = animation::gather(&mut props);
        let (loops, plays) = if kind == "composition" {
            (props.flag("loop") == Some(true), props.number("plays", Unit::Plain))
        } else {
            (false, None)
        };

        let tracks = if kind == "composition" { self.tracks(&mut source) } else { Vec::new() };
        let (own, mut is_guess) =
            if is_clip { self.clip_length(&source) } else { (timeline::natural_length(&tracks), false) };
        is_guess &= length.is_none();
        is_guess |= tracks.iter().flatten().any(|child| child.is_guess);
        let given = if let Some(Length::Given(seconds)) = length { Some(seconds) } else { None };
        let round = own.or(given).filter(|_| loops);
        if let Some(round) = round.filter(|_| own.is_none() || length.is_none()) {
            length = Some(plays.map_or(Length::Parts(1.0), |plays| Length::Given(round * plays.max(0.0))));
        }
        let mut length = length.or(own.map(Length::Own)).unwrap_or(Length::Parts(1.0));
        if self.is_still {
            (start, length, transition) = (Start::Follows, Length::Parts(1.0), None);
            animations.clear();
        }
        Some(Item {
            source,
            kind,
            start,
            length,
            transition,
            animations,
            is_guess,
            round,
            z_index,
            mask: mask.into(),
            tracks,
        })
    }

    /// How long a clip plays, unless it loops, and whether that is a guess.
    fn clip_length(&self, source: &Source) -> (Option<f64>, bool) {
        let get = |key: &str| source.keys.get(key).unwrap_or(&Json::Null);
        if *get("loop") == true || get("loop") == "true" {
            return (None, false);
        }
        let file = get("source")
            .as_str()
            .and_then(|src| self.probes.get(src.trim())?.duration())
            .map(|length| length.seconds());
        let [skipped, kept] =
            ["trim_start", "trim_duration"].map(|key| Unit::Seconds.read(get(key)).map(|seconds| seconds.0));
        let left = file
            .map(|length| length - skipped.unwrap_or(0.0))
            .into_iter()
            .chain(kept)
            .reduce(f64::min)
            .unwrap_or(USUAL_LENGTH);
        (Some(left.max(0.0) / super::content::speed(get("speed")).unwrap_or(1.0)), file.is_none())
    }

    pub(super) fn children(&mut self, tracks: Vec<Vec<Item>>, length: f64) -> Children {
        let mut children =
            Children { is_guess: tracks.iter().flatten().any(|item| item.is_guess), ..Children::default() };
        let mut rows: Vec<Vec<Run>> = Vec::new();
        for (place, track) in tracks.into_iter().enumerate() {
            let slots = timeline::place(&track.iter().collect::<Vec<_>>(), Ok(length));
            let mut runs: Vec<Vec<(Item, Slot)>> = Vec::new();
            for (item, slot) in track.into_iter().zip(slots) {
                let last = runs.last().and_then(|run| {
                    run.last().map(|(before, own)| (before, own, if run.len() > 1 { own.overlap } else { 0.0 }))
                });
                if last.is_some_and(|(_, own, _)| (own.start - slot.start).abs() < SAME && own.length > SAME) {
                    self.warn(
                        &item.source.path,
                        "elements on one track start at the same time; both show here, but Creatomate may hide one"
                            .into(),
                    );
                }
                let joins = last.is_some_and(|(before, own, taken)| {
                    let is_free =
                        [before, &item].iter().any(|item| matches!(item.start, Start::Share(_) | Start::AtEnd));
                    let abuts = (own.end() - slot.overlap - slot.start).abs() < SAME
                        && own.length >= taken + slot.overlap
                        && slot.length >= slot.overlap;
                    let run = runs.last().map_or(&[][..], Vec::as_slice);
                    // A transition is across the box of its sequence, so elements that are small must share one.
                    let is_boxed =
                        has_small_transition(run) || slot.overlap > 0.0 && !is_large(before) && !is_large(&item);
                    let fits = !is_boxed || shared_box(run.iter().map(|(item, _)| item).chain([&item])).is_some();
                    abuts
                        && fits
                        && !is_free
                        && before.mask == item.mask
                        && (before.z_index == item.z_index || slot.overlap > 0.0)
                });
                match runs.last_mut().filter(|_| joins) {
                    Some(run) => run.push((item, slot)),
                    None => runs.push(vec![(item, slot)]),
                }
            }
            // One that the next takes over from outside a sequence fades as that comes in.
            for index in 1..runs.len() {
                let (overlap, start) = (runs[index][0].1.overlap, runs[index][0].1.start);
                if let Some((item, _)) = runs[index - 1]
                    .last_mut()
                    .filter(|(_, slot)| overlap > 0.0 && (slot.end() - overlap - start).abs() < SAME)
                {
                    let fade = json!({ "type": "fade", "time": "end", "reversed": true, "duration": overlap });
                    item.animations
                        .extend((item.kind != "audio").then(|| Source::new(&fade, item.source.path.clone())));
                }
            }
            let mut row: Vec<_> = runs.into_iter().map(|run| self.run(run, place, length, &mut children)).collect();
            let masks: Vec<_> = row.iter().filter(|run| !run.mask.is_null()).collect();
            for (index, below) in rows.last_mut().into_iter().flatten().enumerate() {
                if let Some(mask) = masks.get(index).or(masks.last()).filter(|_| below.element["type"] != "audio") {
                    let mut matte = mask.mask.clone();
                    matte["ref"] = mask.element["id"].clone();
                    below.element.insert("matte".into(), matte);
                }
            }
            // A mask is never seen, even with nothing beneath it.
            let spare = row.iter_mut().filter(|run| !run.mask.is_null()).skip(rows.last().map_or(0, Vec::len));
            spare.for_each(|run| _ = run.element.insert("hidden".into(), true.into()));
            rows.push(row);
        }
        let mut runs: Vec<_> = rows.into_iter().flatten().collect();
        runs.sort_by(|a, b| a.order.partial_cmp(&b.order).unwrap_or(std::cmp::Ordering::Equal));
        Children { elements: runs.into_iter().map(|run| run.element.into()).collect(), ..children }
    }

    fn run(&mut self, mut run: Vec<(Item, Slot)>, track: usize, parent: f64, children: &mut Children) -> Run {
        let mut place = Object::new();
        if let Some(keys) = shared_box(run.iter().map(|(item, _)| item)).filter(|_| has_small_transition(&run)) {
            place = super::element::place(
                &mut self.props(&mut Source { keys, path: run[0].0.source.path.clone() }, 0.0),
                "composition",
            )
            .1;
            for keys in run.iter_mut().map(|(item, _)| &mut item.source.keys) {
                let anchor = |key: &str| {
                    keys.get(key)
                        .and_then(|share| Unit::Percent.read(share))
                        .map_or("50%".into(), |share| share.percent())
                };
                keys.extend(object([
                    ("x", anchor("x_anchor")),
                    ("y", anchor("y_anchor")),
                    ("width", "100%".into()),
                    ("height", "100%".into()),
                ]));
            }
        }
        let z_index = run.iter().map(|(item, _)| item.z_index).fold(f64::MIN, f64::max);
        let ((first, opening), (_, closing)) = (&run[0], &run[run.len() - 1]);
        let (order, mask, end, is_alone) = ((z_index, track), first.mask.clone(), closing.end(), run.len() == 1);
        let time: Json = match first.start {
            Start::Share(share) => format!("{}%", number(share * 100.0, 6)).into(),
            Start::AtEnd if !opening.stretches => format!("parent.end - {}", number(opening.length, 6)).into(),
            _ => Some(number(opening.start, 6)).filter(|time| *time != 0).into(),
        };
        let is_definite = run.iter().all(|(item, _)| item.definite_length().is_some());
        let stretches = run.iter().any(|(_, slot)| slot.stretches && slot.length > SAME);
        let mut heard_until = 0.0;
        let mut elements = Vec::new();
        for (index, (mut item, slot)) in run.into_iter().enumerate() {
            if slot.length < SAME || slot.start >= parent {
                self.warn(
                    &item.source.path,
                    format!(
                        "{} is never seen or heard, since there is no time left for it on its track",
                        item.source.path
                    ),
                );
            }
            let transition = item
                .transition
                .take()
                .and_then(|(source, _)| self.transition(source, slot.overlap * f64::from(index > 0), &mut item));
            let timing = match item.length {
                Length::Parts(_) if slot.stretches && is_alone => {
                    ("end", (["video", "audio", "composition"].contains(&item.kind)).then_some("parent.end").into())
                }
                Length::Parts(parts) if slot.stretches && slot.length > SAME => ("grow", number(parts, 6)),
                Length::Share(share) if is_alone && (share * parent - slot.length).abs() < SAME => {
                    ("duration", format!("{}%", number(share * 100.0, 6)).into())
                }
                Length::Own(own) if (own - slot.length).abs() < SAME => ("duration", Json::Null),
                _ => ("duration", number(slot.length, 6)),
            };
            let timing = object([
                ("time", Some(time.clone()).filter(|_: &Json| is_alone).into()),
                timing,
                ("transition", transition.into()),
            ]);
            let (element, heard) = self.switching(item, slot.length, timing);
            heard_until = f64::max(heard_until, heard.map_or(0.0, |heard| slot.start + heard));
            elements.push(element);
        }
        let element = match elements.pop_if(|_| is_alone) {
            Some(only) => only,
            None => object([
                ("type", "sequence".into()),
                ("id", self.import.id("track").into()),
                ("time", time),
                ("end", stretches.then_some("parent.end").into()),
                ("ring_out", (heard_until > end + 0.05).then_some(true).into()),
                ("elements", elements.into()),
            ])
            .into_iter()
            .chain(place)
            .collect(),
        };
        children.ends.extend(element["id"].as_str().filter(|_| is_definite).map(|id| (id.into(), end)));
        children.heard_until = children.heard_until.max(heard_until);
        Run { element, order, mask }
    }
}
