//! Sound that is too loud, too quiet or cut off.

use document::{
    Severity::{Error, Warning},
    Time,
    model::{Content, ElementType, Rule},
};
use media::Stretch;
use render::{Production, Renderer};
use scene::Track;
use serde_json::json;

use crate::{
    fix,
    report::{Fault, Report},
};

/// The limiter is heard when it takes off more than this many decibels.
const LIMITED: f32 = 3.0;
/// A mix that never reaches this many decibels is too quiet to hear on a phone.
const QUIET: f32 = -30.0;
/// What has less than this many seconds left when it is cut, or less than a third of itself, was probably meant to be heard out.
const NEARLY: f64 = 3.0;

fn decibels(level: f32) -> f32 {
    20.0 * level.log10()
}

fn levels(
    production: &Production,
    renderer: &Renderer,
    tracks: &[Track],
    report: &mut Report<'_>,
) -> render::Result<()> {
    let Some(mut mixer) = renderer.mixer(production)? else { return Ok(()) };
    let (mut highest, mut loud) = (0.0f32, Vec::new());
    for second in 0.. {
        let samples = mixer.next_samples()?;
        if samples.is_empty() {
            break;
        }
        highest = samples.as_flattened().iter().fold(highest, |highest, level| highest.max(level.abs()));
        loud.extend(
            Some((Time::from_seconds(second.into()), decibels(mixer.peak()))).filter(|(_, over)| *over > LIMITED),
        );
    }
    let (scene, second) = (&production.scene, Time::from_seconds(1.0));
    if let Some((time, over)) = loud.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1)) {
        let mut playing: Vec<_> = tracks
            .iter()
            .filter(|track| track.during[0] < time + second && time < track.during[1])
            .map(|track| track.node)
            .collect();
        playing.dedup();
        let lower = playing.iter().map(|node| &scene.composition().nodes[*node]).filter_map(|node| {
            let Content::Media(media) = &node.content else { return None };
            let volume = media.volume.volume.constant()?.0 * 10f64.powf(f64::from(-over / 20.0));
            Some(fix::set(node, json!({ "volume": (volume * 100.0).floor() / 100.0 })))
        });
        let fault = Fault::new(
            Warning,
            "",
            format!("the sound adds up to {over:.0} dB past full scale, and is audibly squeezed to fit; turn it down"),
        );
        report.add(
            Rule::Clipping,
            0,
            Some([loud[0].0, (loud[loud.len() - 1].0 + second).min(scene.duration())]),
            fault.fixed_by(lower),
        );
    } else if (-70.0..QUIET).contains(&decibels(highest)) {
        let message = format!(
            "the sound never passes {:.0} dB, which is hard to hear; give it a `loudness` of -16",
            decibels(highest)
        );
        report.add(Rule::Quiet, 0, None, Fault::new(Warning, "", message));
    }
    Ok(())
}

/// A sound that is stopped by something other than its own trims.
fn cut_off(production: &Production, renderer: &Renderer, track: &Track, report: &mut Report<'_>) -> render::Result<()> {
    let (scene, node, [start, end]) =
        (&production.scene, &production.scene.composition().nodes[track.node], track.during);
    let Content::Media(media) = &node.content else { return Ok(()) };
    let whole = scene.pins().get(&media.file.src).and_then(|pin| pin.probe.duration()).unwrap_or_default();
    let (from, moment) = (track.from + (end - start) * track.speed, Time::from_seconds(0.25));
    let left = (media.cuts.keep.last().map(|range| range[1]).or(media.cuts.trim_end).unwrap_or(whole).min(whole)
        - from)
        * track.speed.recip();
    let is_faded = scene.gain(track, end - Time::from_seconds(0.02))
        < 0.5 * scene.gain(track, (end - moment * 4.0).max((start + end) * 0.5));
    if node.kind != ElementType::Audio || left < moment || is_faded {
        return Ok(());
    }
    let stretch = Stretch { path: &production.files[&track.content], sound: track.sound, from, speed: 1.0 };
    if decibels(renderer.ffmpeg().level(stretch, left.min(moment * 4.0))?) > -45.0 {
        let fault = if left.seconds() < NEARLY.max(whole.seconds() / 3.0) && !node.playback.r#loop {
            let message = format!(
                "it is cut off {left} before its end; if it is speech, make room for it, and if it is music give it a `fade_out`"
            );
            Fault::new(Warning, "", message).fixed_by(fix::lengthen(scene, track.node, left))
        } else {
            Fault::new(Warning, "fade_out", "it stops dead in the middle; give it a `fade_out`")
                .fixed_by([fix::set(node, json!({ "fade_out": 1 }))])
        };
        report.add(Rule::SoundCutOff, track.node, Some([(end - moment).max(start), end]), fault);
    }
    Ok(())
}

pub(crate) fn check(production: &Production, renderer: &Renderer, report: &mut Report<'_>) -> render::Result<()> {
    let (scene, tracks) = (&production.scene, production.scene.tracks());
    levels(production, renderer, &tracks, report)?;
    for own in tracks.chunk_by(|a, b| a.node == b.node).take(200) {
        cut_off(production, renderer, &own[own.len() - 1], report)?;
    }
    for ((index, node), span) in scene.composition().nodes.iter().enumerate().zip(scene.spans()) {
        let (Content::Captions(captions), Some([start, end])) = (&node.content, span.showing) else { continue };
        let shown = span.length.min(end - start) + Time::from_seconds(0.1);
        // Words that are wholly after the end belong to what was trimmed off.
        if let Some(word) =
            captions.speech.words.iter().find(|word| word.start < shown - Time::from_seconds(0.15) && shown < word.end)
        {
            let fault = Fault::new(Error, "", format!("it ends in the middle of the word \"{}\"", word.text));
            report.add(
                Rule::SoundCutOff,
                index,
                span.showing,
                fault.fixed_by(fix::lengthen(scene, index, word.end - span.length.min(end - start))),
            );
        }
    }
    Ok(())
}
