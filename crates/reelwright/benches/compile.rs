//! How long it takes to get from a document of 1,000 elements to its scene, and to its first frame.

use std::time::Instant;

use document::{Inputs, Json, Time};
use serde_json::json;
use studio::{Settings, Studio};

/// Five elements, with a reference, a condition, templates and a preset among them.
fn scene(number: usize) -> Json {
    json!({ "type": "stack", "id": format!("s{number}"), "inset": "safe", "gap": "2vmin", "elements": [
        { "type": "text", "text": format!("Offer {number}: {{{{title}}}}"), "font_size": "fit", "enter": { "preset": "rise", "by": "word" } },
        { "type": "text", "text": format!("{{{{money(price + {number}, 'EUR')}}}}"), "if": "price > 0", "end": "parent.end - 0.2" },
        { "type": "rect", "height": 8, "fill": "{{accent}}", "time": format!("s{number}.start + 0.5"),
          "opacity": [{ "time": 0, "value": 0, "easing": "ease-out" }, { "time": "end", "value": 1 }] },
        { "type": "image", "src": "icon:zap" },
    ]})
}

fn median(mut work: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        work();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times: Vec<_> = (0..21).map(time).collect();
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenes: Vec<_> = (0..200).map(scene).collect();
    let variables = json!({ "title": "Cold brew, reinvented", "price": 4.5, "accent": "#ffb020" });
    let source = json!({ "duration": 600, "variables": variables, "elements": [{ "type": "sequence", "transition": "fade", "elements": scenes }] });
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, source.to_string())?;
    let studio = Studio::new(Settings { no_cache: true, ..Settings::default() });
    let draft = studio.open(file.path(), &studio::Choice::default())?;
    let compile = || studio.compile(&draft, &Inputs::default());
    compile().check()?;
    println!("| {} elements | ms |\n| --- | --- |", compile().scene().spans().len() - 2);
    println!("| compile | {:.1} |", median(|| drop(compile())));
    println!(
        "| compile and describe a frame | {:.1} |",
        median(|| drop(compile().scene().frame(Time::from_seconds(1.0), (1920, 1080))))
    );
    Ok(())
}
