//! The mix, as it decodes from the finished file.

use document::Json;
use serde_json::json;

use crate::Desk;

fn mix(desk: &Desk, duration: f64, elements: Json) -> Vec<[f32; 2]> {
    desk.render(
        &json!({ "width": 32, "height": 32, "fps": 10, "duration": duration, "elements": elements }),
        "out.mp4",
    );
    desk.samples("out.mp4")
}

/// The amplitude of one pitch in each channel, over the twentieth of a second around a time.
fn level(samples: &[[f32; 2]], hertz: f64, seconds: f64) -> [f64; 2] {
    let part = &samples[((seconds - 0.025) * 48_000.0) as usize..][..2400];
    [0, 1].map(|channel| {
        let sum = |wave: fn(f64) -> f64| {
            (0..)
                .zip(part)
                .map(|(at, sample)| {
                    f64::from(sample[channel]) * wave(std::f64::consts::TAU * hertz * f64::from(at) / 48_000.0)
                })
                .sum::<f64>()
        };
        sum(f64::sin).hypot(sum(f64::cos)) / 1200.0
    })
}

#[track_caller]
fn assert_level(found: [f64; 2], expected: f64) {
    assert!(found.iter().all(|level| (level - expected).abs() < 0.02), "{found:?} is not {expected}");
}

fn tone(desk: &Desk, amplitude: f64, hertz: u32, how: &str) {
    desk.ffmpeg(&format!("-f lavfi -i aevalsrc={amplitude}*sin(2*PI*{hertz}*t):d=12 {how}"));
}

#[test]
fn sounds_keep_their_level_and_pitch_in_one_mix() {
    let desk = Desk::new();
    tone(&desk, 0.4, 440, "-ar 8000 mono.wav");
    tone(&desk, 0.4, 1000, "-af pan=stereo|c0=c0|c1=c0 -ar 44100 stereo.flac");
    tone(&desk, 0.2, 2000, "-af pan=5.1|FC=c0 six.wav");
    let samples = mix(
        &desk,
        4.0,
        json!([
            { "type": "audio", "src": "mono.wav", "fade_in": 1, "fade_out": 2 },
            { "type": "audio", "src": "stereo.flac", "time": 1, "duration": 2, "volume": 0.5, "speed": 2 },
            { "type": "audio", "src": "six.wav" },
        ]),
    );
    assert!(samples.len().abs_diff(4 * 48_000) <= 1024);
    for (hertz, seconds, expected) in [
        (440.0, 0.5, 0.2),
        (440.0, 1.5, 0.4),
        (440.0, 3.5, 0.1),
        (1000.0, 0.9, 0.0),
        (1000.0, 2.0, 0.2),
        (1000.0, 3.1, 0.0),
        (2000.0, 2.0, 0.141),
    ] {
        assert_level(level(&samples, hertz, seconds), expected);
    }
}

#[test]
fn a_loud_sum_does_not_clip_and_a_loud_sound_is_left_alone() {
    let desk = Desk::new();
    tone(&desk, 0.9, 440, "hot.wav");
    let samples = mix(
        &desk,
        11.0,
        json!([{ "type": "audio", "src": "hot.wav" }, { "type": "audio", "src": "hot.wav", "time": 1, "duration": 1 }]),
    );
    assert_level(level(&samples, 440.0, 0.5), 0.9);
    assert_level(level(&samples, 440.0, 10.5), 0.9);
    // Clipping would make a third harmonic.
    assert_level(level(&samples, 440.0, 1.5), 0.945);
    assert_level(level(&samples, 1320.0, 1.5), 0.0);
}

#[test]
fn sound_stays_with_its_picture_through_many_cuts() {
    let desk = Desk::new();
    // A flash and a beep, both from 2.0 to 2.2 s.
    let picture = "-f lavfi -i color=s=32x32:r=25:d=3,geq=lum=16+219*between(N\\,50\\,54):cb=128:cr=128";
    desk.ffmpeg(&format!("{picture} -f lavfi -i aevalsrc=0.5*sin(2*PI*1000*t)*between(t\\,2\\,2.2):d=3 -g 12 a.mp4"));
    desk.ffmpeg("-i a.mp4 -c copy a.ts");
    desk.ffmpeg("-i a.mp4 -vn a.mp3");
    for (kind, src) in [("video", "a.mp4"), ("video", "a.ts"), ("audio", "a.mp3")] {
        let cut = json!({ "type": kind, "src": src, "for_each": 20, "trim_start": 1.7, "duration": 0.7 });
        let samples = mix(&desk, 14.0, json!([{ "type": "sequence", "elements": [cut] }]));
        let frames = desk.frames("out.mp4");
        for cut in [0, 19] {
            let onset = samples[cut * 33_600..].iter().position(|sample| sample[0].abs() > 0.25).unwrap();
            assert!(onset.abs_diff(14_400) < 96, "{src}: the beep of cut {cut} is at sample {onset}");
            assert_eq!(
                frames[cut * 7..].iter().position(|frame| frame.at(9, 9)[0] > 200),
                (kind == "video").then_some(3)
            );
        }
    }
}

#[test]
fn a_clip_without_sound_makes_no_track() {
    let desk = Desk::new();
    desk.ffmpeg("-f lavfi -i testsrc2=s=32x32:d=1 mute.mp4");
    desk.render(&json!({ "width": 32, "height": 32, "elements": [{ "type": "video", "src": "mute.mp4" }] }), "out.mp4");
    assert_eq!(desk.probe("out.mp4")["streams"].as_array().unwrap().len(), 1);
}

#[test]
fn loudness_is_measured_and_matched_but_a_hiss_is_not_raised() {
    let desk = Desk::new();
    for (name, amplitude) in [("loud.wav", 0.8), ("quiet.wav", 0.02), ("hiss.wav", 0.0005)] {
        tone(&desk, amplitude, 1000, name);
    }
    // By BS.1770, a 1 kHz tone in both channels has the loudness of its amplitude in decibels.
    assert_eq!(desk.call("import_media", json!({ "paths": ["quiet.wav"] }))["files"][0]["loudness"], -34.0);
    let sound = |src| json!({ "type": "audio", "src": src, "duration": 1, "loudness": -14 });
    let samples = mix(
        &desk,
        3.0,
        json!([{ "type": "sequence", "elements": (["loud.wav", "quiet.wav", "hiss.wav"].map(sound)) }]),
    );
    for (seconds, expected) in [(0.5, 0.2), (1.5, 0.2), (2.5, 0.0)] {
        assert_level(level(&samples, 1000.0, seconds), expected);
    }
}

#[test]
fn sound_follows_decibels_steady_speeds_and_a_group_that_rings_out() {
    let desk = Desk::new();
    // 500 Hz for two seconds, and then 1000 Hz.
    desk.ffmpeg("-f lavfi -i aevalsrc=0.4*sin(2*PI*t*if(lt(t\\,2)\\,500\\,1000)):d=9 a.wav");
    let audio = |key: &str, value: Json| json!({ "type": "audio", "src": "a.wav", key: value });
    let steps =
        |from: Json, to: Json| json!([{ "time": 0, "value": from, "easing": "hold" }, { "time": 1, "value": to }]);
    let group = |key: &str, value: Json| json!({ "type": "group", "duration": 1, key: value, "elements": [audio("volume", 1.into())] });
    let ramp = json!([{ "time": 0.2, "value": 1 }, { "time": 1.2, "value": 3 }]);
    for (element, expected) in [
        (audio("volume", steps("0dB".into(), "-12dB".into())), [(500.0, 0.4), (500.0, 0.1)]),
        (audio("speed", steps(1.into(), 4.into())), [(500.0, 0.4), (1000.0, 0.4)]),
        (audio("speed", ramp), [(500.0, 0.0), (1000.0, 0.4)]),
        (audio("remap", json!({ "expr": "1 + t" })), [(500.0, 0.4), (1000.0, 0.4)]),
        (group("ring_out", false.into()), [(500.0, 0.4), (500.0, 0.0)]),
        (group("ring_out", true.into()), [(500.0, 0.4), (500.0, 0.4)]),
    ] {
        let samples = mix(&desk, 2.0, json!([element]));
        for (seconds, (hertz, amplitude)) in [0.6, 1.6].into_iter().zip(expected) {
            assert_level(level(&samples, hertz, seconds), amplitude);
        }
    }
}

#[test]
fn sound_keeps_its_time_when_it_changes_format_starts_late_or_is_slowed() {
    let desk = Desk::new();
    let part = |hertz, how| {
        desk.ffmpeg(&format!(
            "-f lavfi -i aevalsrc=0.4*sin(2*PI*{hertz}*t):d=1 -b:a 192k -write_xing 0 -id3v2_version 0 {how} -f mp3 -"
        ))
    };
    std::fs::write(
        desk.path("joined.mp3"),
        [part(500, "-af pan=stereo|c0=c0|c1=c0"), part(1000, "-ar 48000")].concat(),
    )
    .unwrap();
    let samples = mix(&desk, 2.0, json!([{ "type": "audio", "src": "joined.mp3" }]));
    assert!(level(&samples, 500.0, 0.5)[0] > 0.25 && level(&samples, 1000.0, 1.5)[0] > 0.25);

    desk.ffmpeg("-f lavfi -i color=s=32x32:d=2 -itsoffset 0.5 -f lavfi -i aevalsrc=0.5*cos(2*PI*500*t)*gte(t\\,0.5):d=1 -c:a flac late.mkv");
    for (speed, within) in [(1.0, 0.002), (0.5, 0.03), (0.25, 0.06), (2.0, 0.03)] {
        let samples = mix(&desk, 5.0, json!([{ "type": "video", "src": "late.mkv", "speed": speed }]));
        let onset = samples.iter().position(|sample| sample[0].abs() > 0.25).unwrap() as f64 / 48_000.0;
        assert!((onset - 1.0 / speed).abs() < within, "at a speed of {speed} it is heard at {onset}");
    }
}
