//! Spaces between words, and which words of captions show together.

use document::{Json, Time};
use serde_json::json;

use crate::{compile, place};

#[test]
fn word_spacing_widens_each_space() {
    let width = |spacing: Json| {
        let text = json!({ "type": "text", "id": "a", "text": "one two three", "x": 0, "font_size": 50, "word_spacing": spacing });
        place(&compile(json!({ "elements": [text] })), "a", 0.0)[2]
    };
    assert!((width("0.2em".into()) - width(0.into()) - 20.0).abs() <= 1.0);
    assert!((width(7.into()) - width(0.into()) - 14.0).abs() <= 1.0);
}

fn groups(speech: &str, keys: Json) -> Vec<String> {
    let word = |(index, text): (usize, &str)| json!({ "text": text, "start": index, "end": index + 1 });
    let mut captions =
        json!({ "type": "captions", "words": speech.split(' ').enumerate().map(word).collect::<Json>() });
    captions.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    let scene = compile(json!({ "elements": [captions] }));
    let shown = |index: usize| {
        let boxes = scene.boxes(Time::from_seconds(index as f64 + 0.5));
        boxes.iter().find_map(|placed| Some(placed.text.as_ref()?.words.to_string())).unwrap()
    };
    let mut groups: Vec<_> = (0..speech.split(' ').count()).map(shown).collect();
    groups.dedup();
    groups
}

#[test]
fn captions_break_between_phrases_unless_their_words_are_counted() {
    let speech = "Leave your phone in the old car, then walk away.";
    assert_eq!(groups(speech, json!({})), ["Leave your phone", "in the old car,", "then walk away."]);
    assert_eq!(groups(speech, json!({ "max_chars": 24 })), ["Leave your phone", "in the old car,", "then walk away."]);
    assert_eq!(groups(speech, json!({ "max_words": 4 })), ["Leave your phone in", "the old car, then", "walk away."]);
}
