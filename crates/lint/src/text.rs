//! Whether text is where it can be read, large enough, and there for long enough.

use document::{
    Severity::{Error, Note, Warning},
    Time,
    model::{Content, Node, Rule},
};
use kurbo::{Rect, Vec2};
use scene::{Lettering, Placed};

use crate::{
    fix,
    report::{Fault, Report},
    survey::{Survey, around},
};

/// Characters a second that a quick adult reads.
const READING: f64 = 20.0;
/// The smallest text, where the shorter side is 1080 px: on a wide screen, and in a feed.
const SMALLEST: [f64; 2] = [20.0, 24.0];
/// Texts overlap when they share this much of the smaller line.
const OVERLAP: f64 = 0.2;
const FILLERS: [&str; 6] =
    ["lorem ipsum", "{{", "[object object]", "your text here", "text goes here", "placeholder text"];

/// The first words of a text, to tell it by.
pub(crate) fn quote(text: &Lettering) -> String {
    let words = text.words.split_whitespace().collect::<Vec<_>>().join(" ");
    format!("\"{}{}\"", words.chars().take(30).collect::<String>(), if words.chars().count() > 30 { "…" } else { "" })
}

/// How far a box reaches out of another.
fn reach(rect: Rect, room: Rect) -> f64 {
    [room.x0 - rect.x0, room.y0 - rect.y0, rect.x1 - room.x1, rect.y1 - room.y1].into_iter().fold(0.0, f64::max)
}

struct Text<'a, 's> {
    survey: &'a Survey<'s>,
    index: usize,
    node: &'s Node,
}

impl Text<'_, '_> {
    /// Reports what `measure` finds wrong while the text is at rest.
    fn held(
        &self,
        report: &mut Report<'_>,
        rule: Rule,
        measure: impl Fn(&Placed, &Lettering) -> Option<f64>,
        explain: impl FnOnce(f64, &Placed, &Lettering) -> Fault,
    ) {
        let readings = self
            .survey
            .readings(self.index)
            .filter(|(sighting, _)| sighting.is_held && !sighting.placed.ambient.is_bent);
        let readings = readings.map(|(at, text)| {
            (at.moment, at.moment.seconds, measure(at.placed, text).map(|badness| (badness, (at.placed, text))))
        });
        report.weigh(rule, self.index, readings, |badness, (placed, text)| explain(badness, placed, text));
    }

    fn place(&self, report: &mut Report<'_>) {
        let (scene, canvas, unit) = (self.survey.scene, self.survey.canvas, self.survey.unit());
        let (composition, safe) = (scene.composition(), canvas - scene.composition().safe);
        // A letter's own margins may be lost unseen.
        let outside = |placed: &Placed, text: &Lettering, room| {
            Some(reach(around(&text.lines), room)).filter(|reach| *reach > placed.font_size * placed.zoom * 0.06 + unit)
        };
        let bring =
            |placed: &Placed, text: &Lettering, room| fix::bring(scene, self.node, placed, around(&text.lines), room);
        self.held(
            report,
            Rule::OffCanvas,
            |placed, text| outside(placed, text, canvas),
            |reach, placed, text| {
                Fault::new(Error, "", format!("{} runs {reach:.0} px off the canvas", quote(text)))
                    .fixed_by(bring(placed, text, safe))
            },
        );
        let is_clipped = |placed: &Placed| !placed.ambient.window.inflate(1.0, 1.0).contains_rect(canvas);
        self.held(
            report,
            Rule::CutOff,
            |placed, text| outside(placed, text, placed.ambient.window).filter(|_| is_clipped(placed)),
            |reach, placed, text| {
                let own = self.node.look.clip.then(|| fix::refit(self.node, placed)).flatten();
                Fault::new(Error, "", format!("{reach:.0} px of {} are cut off by a `clip`", quote(text)))
                    .fixed_by(own.or_else(|| bring(placed, text, placed.ambient.window)))
            },
        );
        if report.has(self.index, &[Rule::OffCanvas, Rule::CutOff]) {
            return;
        }
        // Where no app draws over the picture, the margins are a matter of taste.
        let has_buttons = safe.height() < canvas.height() * 0.7;
        let room = if has_buttons || composition.platform.is_some() { safe } else { canvas - composition.safe * 0.3 };
        self.held(
            report,
            Rule::UnsafeArea,
            |placed, text| outside(placed, text, room).filter(|reach| *reach > 12.0 * unit),
            |reach, placed, text| {
                let severity =
                    if has_buttons && composition.platform.is_some() && reach > 200.0 * unit { Error } else { Warning };
                let why = if has_buttons {
                    "where the app's buttons and description may cover it"
                } else {
                    "too near the edge"
                };
                let message = format!(
                    "{} is {reach:.0} px outside the safe area, {why}; `\"inset\": \"safe\"` keeps it in",
                    quote(text)
                );
                Fault::new(severity, "", message).fixed_by(bring(placed, text, safe))
            },
        );
    }

    fn fit(&self, report: &mut Report<'_>) {
        let excess = |placed: &Placed, text: &Lettering| {
            Some(text.excess.x.max(text.excess.y)).filter(|excess| *excess > placed.font_size * 0.4)
        };
        self.held(report, Rule::Overflow, excess, |excess, placed, text| {
            Fault::new(Warning, "", format!("{} is {excess:.0} px too large for its box", quote(text)))
                .fixed_by(fix::refit(self.node, placed))
        });
        self.held(
            report,
            Rule::Overflow,
            |_, text| text.is_shortened.then_some(1.0),
            |_, _, text| Fault::new(Note, "text_overflow", format!("{} is shortened with an ellipsis", quote(text))),
        );
        self.held(
            report,
            Rule::BrokenWord,
            |_, text| text.breaks_word.then_some(1.0),
            |_, placed, text| {
                Fault::new(
                    Warning,
                    "font_size",
                    format!("a word of {} is too long for its line, and is broken", quote(text)),
                )
                .fixed_by(fix::refit(self.node, placed))
            },
        );
        let (canvas, unit) = (self.survey.canvas, self.survey.unit());
        let least = SMALLEST[usize::from(canvas.width() < canvas.height() * 1.2)] * unit;
        let shortfall = |placed: &Placed, _: &Lettering| {
            Some(least / (placed.font_size * placed.zoom)).filter(|ratio| *ratio > 1.01)
        };
        self.held(report, Rule::TooSmall, shortfall, |ratio, placed, text| {
            let message = format!("{} is {:.0} px, and needs {least:.0} to be read", quote(text), least / ratio);
            Fault::new(if ratio > 1.5 { Error } else { Warning }, "font_size", message).fixed_by(fix::resize(
                self.survey.scene,
                self.node,
                placed.font_size * ratio,
                f64::ceil,
            ))
        });
    }

    fn overlap(&self, report: &mut Report<'_>) {
        let (scene, nodes) = (self.survey.scene, &self.survey.scene.composition().nodes);
        let shared = |a: &Rect, b: &Rect| a.intersect(*b).area() / a.area().min(b.area());
        let readings = self
            .survey
            .readings(self.index)
            .filter(|(at, _)| at.is_held && !at.placed.ambient.is_bent && at.placed.ambient.opacity > 0.3);
        let readings = readings.map(|(at, text)| {
            let behind = at.moment.placed[..at.place]
                .iter()
                .enumerate()
                .filter_map(|(place, other)| Some((place, other, other.text.as_ref()?)));
            let faults = behind.filter(|(_, other, _)| other.bounds.overlaps(at.placed.bounds)).filter_map(
                |(place, other, theirs)| {
                    let ambient = other.ambient;
                    let is_plain = ambient.opacity > 0.3
                        && !(ambient.is_passing || ambient.is_bent || ambient.is_matte)
                        && theirs.color.is_none_or(|color| color.components[3] > 0.3);
                    // The same words a little aside are a shadow or an outline.
                    let is_echo = theirs.words == text.words
                        && other.bounds.center().distance(at.placed.bounds.center())
                            < other.font_size * other.zoom * 0.25;
                    // Measured along the text, so that lines that are turned together stay apart.
                    let ((own, from), (others, to)) = (&text.own_lines, &theirs.own_lines);
                    let others = others.iter().map(|line| (from.inverse() * *to).transform_rect_bbox(*line));
                    let most = others.flat_map(|b| own.iter().map(move |a| shared(a, &b))).fold(0.0, f64::max);
                    let is_hidden = || {
                        at.moment.placed[place..at.place]
                            .iter()
                            .any(|cover| crate::presence::hides(cover, other.bounds, self.survey.canvas))
                    };
                    (is_plain
                        && !is_echo
                        && most > OVERLAP
                        && !is_hidden()
                        && !report.allows(other.node, Rule::Overlap))
                    .then_some((most, (at.placed, text, other, theirs)))
                },
            );
            (at.moment, at.moment.seconds, faults.max_by(|a, b| a.0.total_cmp(&b.0)))
        });
        report.weigh(Rule::Overlap, self.index, readings.collect::<Vec<_>>(), |_, (placed, text, other, theirs)| {
            let (own, gap, safe) =
                (placed.bounds, placed.font_size * placed.zoom * 0.2, self.survey.canvas - scene.composition().safe);
            let mut ways = [other.bounds.y1 + gap - own.y0, other.bounds.y0 - gap - own.y1];
            ways.sort_by(|a, b| a.abs().total_cmp(&b.abs()));
            let way = ways.into_iter().find(|way| safe.y0 <= own.y0 + way && own.y1 + way <= safe.y1);
            let message = format!(
                "{} lies over {} ({}); put them in one stack, or `allow` it",
                quote(text),
                quote(theirs),
                nodes[other.node].label()
            );
            Fault::new(Error, "", message)
                .fixed_by(way.and_then(|way| fix::shift(self.node, placed, Vec2::new(0.0, way))))
        });
    }

    fn words(&self, report: &mut Report<'_>) {
        let (scene, readings) = (self.survey.scene, self.survey.readings(self.index));
        let Some((_, longest)) = readings.clone().max_by_key(|(_, text)| text.words.len()) else { return };
        let (lower, showing) = (longest.words.to_lowercase(), scene.spans()[self.index].showing);
        if FILLERS.iter().any(|filler| lower.contains(filler))
            || longest.words.split_whitespace().any(|word| ["undefined", "NaN", "TODO", "TBD"].contains(&word))
        {
            report.add(
                Rule::Placeholder,
                self.index,
                showing,
                Fault::new(Warning, "text", format!("{} looks like a placeholder", quote(longest))),
            );
        }
        // Speech paces captions, and what is there throughout may be for a still.
        if !matches!(self.node.content, Content::Text(..))
            || showing == Some([Time::ZERO, scene.duration()]) && readings.clone().all(|(at, _)| at.is_held)
        {
            return;
        }
        // A character of Chinese, Japanese or Korean says about as much as three letters.
        let length: f64 =
            longest.words.chars().map(|c| if ('\u{2e80}'..='\u{d7ff}').contains(&c) { 3.0 } else { 1.0 }).sum();
        let seen = readings
            .filter(|(at, _)| at.placed.ambient.opacity > 0.5)
            .map(|(at, _)| at.moment.seconds * if at.placed.ambient.is_passing { 0.7 } else { 1.0 });
        let (seen, needed) = (seen.sum::<f64>(), length / READING);
        if seen > 0.0 && seen < needed && length > 8.0 {
            let message = format!(
                "{} can be read for {seen:.1} s, and takes {needed:.1} s; show it longer, or say less",
                quote(longest)
            );
            let fault = Fault::new(if seen < needed / 2.0 { Error } else { Warning }, "duration", message);
            report.add(
                Rule::TooFast,
                self.index,
                showing,
                fault.fixed_by(fix::lengthen(scene, self.index, Time::from_seconds(needed * 1.2 - seen))),
            );
        }
    }
}

pub(crate) fn check(survey: &Survey<'_>, report: &mut Report<'_>) {
    for (index, node) in
        survey.nodes().filter(|(_, node)| matches!(node.content, Content::Text(..) | Content::Captions(_)))
    {
        let text = Text { survey, index, node };
        text.place(report);
        text.fit(report);
        text.overlap(report);
        text.words(report);
    }
}
