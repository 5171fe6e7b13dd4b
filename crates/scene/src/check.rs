//! The faults that only show when elements, files and fonts are put together.

use std::collections::HashMap;

use document::{
    Diagnostic, Probe, Severity, limits,
    model::{Content, ElementType, Node},
};

use crate::{Scene, clip::Clip, sound::MAX_TRACKS};

/// A clip may hold its last frame this many seconds before that is worth a warning.
const HOLD: f64 = 0.5;

/// An element's ties to its siblings.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Links {
    pub(crate) follows: Option<usize>,
    pub(crate) matte: Option<usize>,
    pub(crate) is_matte: bool,
}

pub(crate) fn links(nodes: &[Node], findings: &mut Vec<Diagnostic>) -> Vec<Links> {
    let mut links = vec![Links::default(); nodes.len()];
    let linked: Vec<_> = (0..nodes.len())
        .filter(|index| nodes[*index].look.follow.is_some() || nodes[*index].look.matte.is_some())
        .collect();
    if linked.is_empty() {
        return links;
    }
    let named = nodes
        .iter()
        .enumerate()
        .filter_map(|(index, node)| Some(((node.container, node.identity.id.as_deref()?), index)));
    let named: HashMap<_, _> = named.collect();
    for index in linked.iter().copied() {
        let node = &nodes[index];
        let mut find = |key, id: &str| {
            let sibling = named.get(&(node.container, id)).copied();
            let siblings = named.keys().filter(|(container, _)| *container == node.container).map(|(_, id)| *id);
            let message = || format!("no sibling has the id `{id}`{}", expr::did_you_mean(id, siblings));
            findings.extend(sibling.is_none().then(|| node.finding(Severity::Error, "unknown-name", key, message())));
            sibling
        };
        links[index].follows = node.look.follow.as_ref().and_then(|id| find("follow", id));
        links[index].matte = node.look.matte.as_ref().and_then(|matte| find("matte", &matte.r#ref));
        if let Some(matte) = links[index].matte {
            links[matte].is_matte = true;
        }
    }
    type Link = fn(&mut Links) -> &mut Option<usize>;
    for (key, link) in [("follow", (|links| &mut links.follows) as Link), ("matte", |links| &mut links.matte)] {
        for index in linked.iter().copied() {
            let chain: Vec<_> =
                std::iter::successors(Some(index), |index| *link(&mut links[*index])).take(limits::DEPTH * 4).collect();
            if chain.len() == limits::DEPTH * 4 {
                let names: Vec<_> = chain.iter().take(6).map(|index| nodes[*index].label()).collect();
                let message = format!("`{key}` goes round in a circle, or on too long: {} …", names.join(" → "));
                findings.push(nodes[index].finding(Severity::Error, "cycle", key, message));
                *link(&mut links[index]) = None;
            }
        }
    }
    links
}

impl Scene {
    pub(crate) fn check_media(&self, findings: &mut Vec<Diagnostic>) {
        for (node, span) in self.composition.nodes.iter().zip(&self.spans) {
            let (Content::Media(media), Some(pin)) = (&node.content, self.pin(node)) else { continue };
            let mut error = |key, message| findings.push(node.finding(Severity::Error, "bad-media", key, message));
            match node.kind {
                _ if pin.probe == Probe::Font => error("src", "this file is a font; list it under `fonts`".into()),
                _ if matches!(pin.probe, Probe::Subtitles { .. }) => {
                    error("src", "this file is subtitles; it goes in a `captions` element".into())
                }
                ElementType::Audio if pin.probe.sound().is_none() => error("src", "this file has no sound".into()),
                ElementType::Image | ElementType::Video if pin.probe.visual().is_none() => {
                    error("src", "this file has no picture; sound goes in an `audio` element".into());
                }
                _ => {}
            }
            let Some(clip) = Clip::of(node, Some(pin)) else { continue };
            if clip.ranges.iter().any(|[from, to]| from >= to) {
                let key = if media.cuts.keep.is_empty() { "trim_start" } else { "keep" };
                error(
                    key,
                    format!(
                        "this starts after the end of the file, which lasts {}",
                        pin.probe.duration().unwrap_or_default()
                    ),
                );
            } else if let Some(length) = clip.length(node).filter(|_| node.kind == ElementType::Video) {
                let short = span.length - length;
                let message = format!(
                    "the clip ends {short} early, and its last frame holds; shorten the element, or set `loop`"
                );
                findings.extend(
                    (short.seconds() > HOLD)
                        .then(|| node.finding(Severity::Warning, "clip-too-short", "duration", message)),
                );
            }
        }
    }

    pub(crate) fn check_sounds(&self, findings: &mut Vec<Diagnostic>) {
        let tracks = self.tracks();
        let mut changes: Vec<_> =
            tracks.iter().flat_map(|track| [(track.during[0], 1), (track.during[1], -1)]).collect();
        changes.sort_unstable();
        let mut playing = 0;
        let crowded = changes.iter().find(|(_, change)| {
            playing += change;
            playing > limits::SOUNDS as i32
        });
        let message = match crowded {
            Some((time, _)) => {
                format!("more than {} sounds play at {time}; give some of them a `volume` of 0", limits::SOUNDS)
            }
            None if tracks.len() >= MAX_TRACKS => {
                format!("the sound has {MAX_TRACKS} pieces or more; loop a longer one")
            }
            None => return,
        };
        findings.push(Diagnostic::error("limit", "elements", message));
    }
}
