//! SRT and WebVTT, as people and their tools really write them.

use document::{Cue, Time};

use crate::{Error, Result};

/// Word processors and translators turn the arrow into all of these.
const ARROWS: [&str; 5] = ["-->", "->", "–>", "—>", "→"];

/// Whether a file that starts so is subtitles.
pub(crate) fn is_known(head: &[u8]) -> bool {
    let text = encoding_rs::UTF_8.decode(head).0;
    !text.contains('\0')
        && (text.trim_start().starts_with("WEBVTT") || text.split(['\n', '\r']).any(|line| times(line).is_some()))
}

/// `h:m:s,f`, in which the hours and the fraction may be missing, and the fraction may follow a dot or a colon.
fn time(text: &str) -> Option<Time> {
    let mut parts: Vec<_> = text.split([':', ',', '.']).collect();
    let fraction = if text.contains([',', '.']) || parts.len() == 4 { parts.pop()? } else { "0" };
    let number = |part: &str| part.parse::<u32>().ok().map(f64::from);
    let whole = match *parts.iter().map(|part| number(part)).collect::<Option<Vec<_>>>()? {
        [hours, minutes @ ..60.0, seconds @ ..60.0] => hours * 3600.0 + minutes * 60.0 + seconds,
        [minutes, seconds @ ..60.0] => minutes * 60.0 + seconds,
        _ => return None,
    };
    Time::checked(whole + number(fraction)? / 10f64.powi(fraction.len() as i32)).ok()
}

/// The start and the end on a line. Settings may follow them.
fn times(line: &str) -> Option<[Time; 2]> {
    let (from, to) = ARROWS.iter().find_map(|arrow| line.split_once(arrow))?;
    Some([time(from.trim())?, time(to.split_whitespace().next()?)?])
}

/// Whether a line is meant for times, whether or not they can be read.
fn is_for_times(line: &str) -> bool {
    let line = &plain(line);
    let digits = line.matches(|c: char| c.is_ascii_digit()).count();
    times(line).is_some()
        || digits >= 8
            && line.matches(':').count() >= 2
            && (line.contains('>') || digits * 2 > line.len() && digits >= 16)
}

/// A line without its markup. A `<` or a `{` that starts no tag is text.
fn plain(line: &str) -> String {
    let (mut text, mut rest) = (String::new(), line);
    while let Some(at) = rest.find(['<', '{']) {
        text += &rest[..at];
        let (close, inner) = (if rest[at..].starts_with('<') { '>' } else { '}' }, &rest[at + 1..]);
        let is_tag = |tag: &str| {
            let name = tag.trim_start_matches('/').split([' ', '.']).next().unwrap_or_default().to_lowercase();
            ["i", "b", "u", "s", "c", "v", "br", "br/", "font", "lang", "ruby", "rt", "span"].contains(&name.as_str())
                || tag.starts_with('\\')
                || time(tag).is_some()
        };
        match inner.split_once(close).filter(|(tag, _)| is_tag(tag)) {
            // The reading of a ruby would run on from its word.
            Some(("rt", after)) => rest = after.find("</").map_or("", |end| &after[end..]),
            Some((tag, after)) => {
                (rest, text) = (after, text + if tag.to_lowercase().starts_with("br") { "\n" } else { "" })
            }
            None => (rest, text) = (inner, text + &rest[at..=at]),
        }
    }
    html_escape::decode_html_entities(&(text + rest)).replace("\\N", "\n").trim().into()
}

/// The cues that have words, in order of their starts.
pub(crate) fn read(bytes: &[u8]) -> Result<Vec<Cue>> {
    let fault = |index: usize, why: &str| Err(Error::Unreadable(format!("line {}: {why}", index + 1)));
    let text = encoding_rs::UTF_8.decode(bytes).0.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    // Files that were joined have a byte order mark in the middle.
    let lines: Vec<_> =
        text.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')).collect();
    if let Some(index) = lines.iter().position(|line| line.contains('\u{fffd}')) {
        return fault(index, "this is not UTF-8; save the file as UTF-8");
    }
    let is_vtt = text.trim_start().starts_with("WEBVTT");
    let (mut cues, mut in_note) = (Vec::<Cue>::new(), false);
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
        let starts_block = index == 0 || lines[index - 1].is_empty();
        let next = lines[index + 1..]
            .iter()
            .position(|line| !line.is_empty())
            .filter(|gap| is_for_times(lines[index + 1 + gap]));
        // A number that has a blank line after it, and none before, is the last line of the cue above.
        let is_label = next.is_some_and(|gap| {
            if line.parse::<u64>().is_ok() { gap == 0 || starts_block } else { gap == 0 && starts_block }
        });
        if starts_block {
            in_note =
                is_vtt && ["NOTE", "STYLE", "REGION"].contains(&line.split_whitespace().next().unwrap_or_default());
        }
        match (times(line), cues.last_mut()) {
            (Some([start, end]), _) if end < start => return fault(index, "the cue ends before it starts"),
            (Some([start, end]), _) => {
                cues.push(Cue { start, end, text: String::new() });
                in_note = false;
            }
            _ if in_note => {}
            _ if is_for_times(line) => return fault(index, "expected times such as 00:00:01,500 --> 00:00:03,000"),
            (None, Some(cue)) if !is_label => cue.text = format!("{}\n{}", cue.text, plain(line)).trim().into(),
            _ => {}
        }
    }
    cues.retain(|cue| !cue.text.is_empty());
    cues.sort_by_key(|cue| cue.start);
    if cues.is_empty() { Err(Error::Unreadable("the subtitles have no cue with words in it".into())) } else { Ok(cues) }
}
