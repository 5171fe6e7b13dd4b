//! Whether each element is seen at all, and as it should be, and whether anything is at each time.

use document::{
    Severity::{Error, Note, Warning},
    Time,
    edit::{Operation, Verb},
    model::{Content, ElementType, Fit, Node, Rule},
    value::Clock,
};
use kurbo::Rect;
use scene::Placed;
use serde_json::json;

use crate::{
    fix,
    report::{Fault, Report},
    survey::{Moment, Sighting, Survey},
};

/// A picture enlarged by more than this is visibly soft.
const SHARP: f64 = 2.0;

/// Whether an element leaves nothing to be seen of what lies behind it at `rect`.
pub(crate) fn hides(cover: &Placed, rect: Rect, canvas: Rect) -> bool {
    let ambient = cover.ambient;
    let is_plain =
        ambient.opacity >= 0.99 && !(ambient.is_passing || ambient.is_bent || ambient.is_mixed || ambient.is_matte);
    cover.is_solid
        && is_plain
        && cover.bounds.intersect(ambient.window).inflate(0.5, 0.5).contains_rect(rect.intersect(canvas))
}

/// The part of what an element paints that is on the canvas.
fn shown(placed: &Placed, canvas: Rect) -> Option<Rect> {
    let ink = placed.ink.filter(|_| placed.ambient.opacity > 0.02)?;
    let ink = if placed.ambient.is_bent {
        canvas
    } else if placed.text.is_some() {
        placed.bounds
    } else {
        ink
    };
    Some(ink.intersect(placed.ambient.window).intersect(canvas)).filter(|rect| rect.area() > 0.0)
}

/// Why an element is not seen at a moment. The later a reason is in the list, the nearer it came.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Absence {
    Empty,
    Clear,
    Outside,
    Behind(usize),
    None,
}

fn absence(survey: &Survey<'_>, sighting: &Sighting<'_>) -> Absence {
    let (placed, nodes) = (sighting.placed, &survey.scene.composition().nodes);
    match shown(placed, survey.canvas) {
        _ if placed.ambient.is_matte => Absence::None,
        _ if placed.ink.is_none() => Absence::Empty,
        _ if placed.ambient.opacity <= 0.02 => Absence::Clear,
        None => Absence::Outside,
        // One that it is in counts only with its own paint, which is behind it.
        Some(rect) => {
            (sighting.in_front(survey.scene).filter(|other| !nodes[other.node].subtree.contains(&placed.node)))
                .find(|other| hides(other, rect, survey.canvas))
                .map_or(Absence::None, |other| Absence::Behind(other.node))
        }
    }
}

/// Puts an element in front of one that hides it, if they are siblings.
pub(crate) fn raise(node: &Node, cover: &Node) -> Option<Operation> {
    let operation = Operation {
        op: Verb::Move,
        id: Some(node.label().into()),
        after: Some(cover.label().into()),
        ..Operation::default()
    };
    (node.container == cover.container && node.path != cover.path).then_some(operation)
}

fn never_seen(survey: &Survey<'_>, index: usize, node: &Node, report: &mut Report<'_>) {
    let nodes = &survey.scene.composition().nodes;
    let mut nearest = Absence::Empty;
    for sighting in survey.sightings(index) {
        nearest = nearest.max(absence(survey, &sighting));
        if nearest == Absence::None {
            return;
        }
    }
    let Some(last) = survey.sightings(index).last() else { return };
    let (why, fix) = match nearest {
        Absence::Empty if last.placed.text.as_ref().is_some_and(|text| text.lines.is_empty()) => {
            ("it has no words".into(), None)
        }
        Absence::Empty if last.placed.layout.area() == 0.0 => ("it has no size".into(), None),
        Absence::Empty => ("it paints nothing".into(), None),
        Absence::Clear if node.look.opacity.is_some() => {
            ("its opacity is 0".into(), Some(fix::set(node, json!({ "opacity": null }))))
        }
        Absence::Clear => ("it, or what it is in, is always transparent".into(), None),
        Absence::Behind(cover) => (format!("it is always behind {}", nodes[cover].label()), raise(node, &nodes[cover])),
        _ if report.has(index, &[Rule::OffCanvas, Rule::CutOff]) => return,
        _ => ("it is always outside the canvas or a `clip`".into(), None),
    };
    let says_something = last.placed.text.as_ref().is_some_and(|text| !text.lines.is_empty());
    let fault = Fault::new(if says_something { Error } else { Warning }, "", format!("it is never seen: {why}"));
    report.add(Rule::NeverSeen, index, survey.scene.spans()[index].showing, fault.fixed_by(fix));
}

fn picture(survey: &Survey<'_>, index: usize, node: &Node, report: &mut Report<'_>) {
    let Content::Media(media) = &node.content else { return };
    let grains =
        survey.sightings(index).filter(|at| !at.placed.ambient.is_passing && shown(at.placed, survey.canvas).is_some());
    let grains = grains.filter_map(|at| Some((at, at.placed.grain?)));
    let enlarged = grains.clone().map(|(at, grain)| {
        let factor = grain.x.max(grain.y);
        (
            at.moment,
            at.moment.seconds,
            (factor > SHARP * 1.01 && at.placed.ambient.blur < factor / 2.0).then_some((factor, ())),
        )
    });
    report.weigh(Rule::Upscaled, index, enlarged, |factor, ()| {
        Fault::new(
            Warning,
            "src",
            format!(
                "it is shown {factor:.1} times its own size, and will look soft; use a larger file, or show it smaller"
            ),
        )
    });
    let distorted = grains.map(|(at, grain)| {
        let ratio = (grain.x / grain.y).max(grain.y / grain.x);
        (at.moment, at.moment.seconds, (ratio > 1.06 && at.placed.ambient.blur < 8.0).then_some((ratio, ())))
    });
    report.weigh(Rule::Stretched, index, distorted, |ratio, ()| {
        let fix = (media.framing.fit == Fit::Fill).then(|| fix::set(node, json!({ "fit": "cover" })));
        Fault::new(Warning, "fit", format!("it is stretched out of shape by {:.0}%", (ratio - 1.0) * 100.0))
            .fixed_by(fix)
    });
}

fn timing(survey: &Survey<'_>, index: usize, node: &Node, report: &mut Report<'_>) {
    let (scene, spans) = (survey.scene, survey.scene.spans());
    let Some(parent) = node.container.filter(|parent| spans[*parent].showing.is_some()) else { return };
    let (span, holder) = (&spans[index], &scene.composition().nodes[parent]);
    let Some([start, end]) = span.showing else {
        if span.start >= Time::ZERO && holder.playback.trim_start == Time::ZERO && !holder.ending.ring_out {
            let message = match span.start > Time::ZERO {
                true => format!(
                    "it starts at {}, and {} is over after {}",
                    span.start,
                    holder.label(),
                    spans[parent].length
                ),
                false => "it lasts no time".into(),
            };
            let length = if span.length > Time::ZERO { span.length } else { Time::from_seconds(2.0) };
            let fix = (span.start >= spans[parent].length)
                .then(|| fix::lengthen(scene, parent, span.start + length - spans[parent].length));
            report.add(
                Rule::AfterEnd,
                index,
                None,
                Fault::new(Warning, "time", message).fixed_by(fix.unwrap_or_default()),
            );
        }
        return;
    };
    let is_parent_at_rest =
        |at: Sighting<'_>| at.moment.placed.iter().any(|own| own.node == parent && !own.ambient.is_passing);
    let never_rests = survey.sightings(index).all(|at| at.placed.ambient.is_passing)
        && survey.sightings(index).any(is_parent_at_rest);
    if never_rests && !node.motions.enter.is_empty() && node.motions.exit.is_empty() && (end - start).seconds() > 0.2 {
        report.add(
            Rule::Unfinished,
            index,
            span.showing,
            Fault::new(Warning, "enter", "it is gone before its entrance is over"),
        );
    }
    for (path, times) in &node.moments.orders {
        if times.len() > 1 && times[0].time(&Clock::default()) >= span.length && span.start > Time::ZERO {
            let message =
                format!("the keyframes at {path} start after it has gone; their times count from its own start");
            report.add(Rule::Unfinished, index, span.showing, Fault::new(Warning, "", message));
        }
    }
}

/// Whether there is anything to look at but plain backdrops.
fn has_subject(survey: &Survey<'_>, moment: &Moment) -> bool {
    let nodes = &survey.scene.composition().nodes;
    moment.placed.iter().filter(|placed| !placed.ambient.is_matte).any(|placed| {
        let (node, Some(rect)) = (&nodes[placed.node], shown(placed, survey.canvas)) else { return false };
        let is_backdrop = placed.bounds.inflate(1.0, 1.0).contains_rect(survey.canvas) && rect.area() > 0.0;
        match node.kind {
            ElementType::Rect => !is_backdrop || placed.ambient.is_mixed,
            kind if kind.is_container() => {
                !is_backdrop && (node.surface.background.is_some() || node.stroke.stroke.is_some())
            }
            _ => true,
        }
    })
}

fn blanks(survey: &Survey<'_>, report: &mut Report<'_>) {
    let (scene, moments) =
        (survey.scene, survey.moments.iter().map(|moment| (moment, has_subject(survey, moment))).collect::<Vec<_>>());
    if !survey.nodes().any(|(_, node)| node.kind != ElementType::Audio && !node.kind.is_container()) {
        return;
    }
    for run in moments.chunk_by(|a, b| a.1 == b.1).filter(|run| !run[0].1) {
        let (seconds, start) = (run.iter().map(|(moment, _)| moment.seconds).sum::<f64>(), run[0].0.time);
        let end = start + Time::from_seconds(seconds);
        let is_arriving = |moment: &Moment| moment.placed.iter().any(|placed| placed.ambient.is_passing);
        let (is_first, is_last) = (start == Time::ZERO, (scene.duration() - end).seconds() < 0.01);
        let fault = match seconds {
            // A document of one plain colour or gradient is a backdrop for something else.
            _ if is_first && is_last => continue,
            ..0.5 if is_first => Fault::new(
                Note,
                "",
                "the first frame is blank, and many apps show it as the cover; start with something in place",
            ),
            ..0.5 if is_last || run.iter().any(|(moment, _)| is_arriving(moment)) => continue,
            _ if is_last && scene.composition().nodes[0].timing.duration.is_some() => {
                let fix = fix::set(&scene.composition().nodes[0], json!({ "duration": start.rounded() }));
                Fault::new(Warning, "duration", format!("nothing shows in the last {seconds:.1} s")).fixed_by([fix])
            }
            _ => Fault::new(
                if seconds >= 2.0 { Error } else { Warning },
                "",
                format!("nothing shows for {seconds:.2} s, from {start}"),
            ),
        };
        report.add(Rule::Blank, 0, Some([start, end]), fault);
    }
}

pub(crate) fn check(survey: &Survey<'_>, report: &mut Report<'_>) {
    let nodes = &survey.scene.composition().nodes;
    for (index, node) in
        survey.nodes().filter(|(_, node)| !matches!(node.content, Content::LeftOut) && !node.identity.hidden)
    {
        timing(survey, index, node, report);
        picture(survey, index, node, report);
        let leads = || {
            nodes[node.container.unwrap_or_default()]
                .children
                .iter()
                .any(|sibling| nodes[*sibling].look.follow.is_some())
        };
        // An empty box in a stack keeps space, and one that others follow moves them.
        if !node.kind.is_container()
            && !matches!(node.content, Content::Captions(_))
            && (node.kind != ElementType::Shape || !leads())
        {
            never_seen(survey, index, node, report);
        }
    }
    blanks(survey, report);
}
