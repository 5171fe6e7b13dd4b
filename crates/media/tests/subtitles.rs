//! Subtitles as they are found.

use document::Probe;
use reelwright_media::Ffmpeg;

fn read(bytes: impl AsRef<[u8]>) -> Result<String, String> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    match Ffmpeg::default().probe(file.path()).map_err(|error| error.to_string())? {
        Probe::Subtitles { cues } => {
            Ok(cues.iter().map(|cue| format!("{}-{} {}|", cue.start.rounded(), cue.end.rounded(), cue.text)).collect())
        }
        other => panic!("{other:?}"),
    }
}

const CLEAN: &str = "1\n00:00:01,500 --> 00:00:03,000\nCafé & tea\n2 < 3\n\n2\n00:01:00,000 --> 00:01:02,250\n42\n";

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let wide: Vec<_> = format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let variants = [
        CLEAN.into(),
        format!("\u{feff}\r\n{}", CLEAN.trim_end().replace('\n', "\r\n")),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\r\n"),
        CLEAN.replace('\n', " \n\n"),
        CLEAN.replace("\n\n", "\n"),
        CLEAN.replace(',', ".").replace(" --> ", "->"),
        CLEAN.replace(',', ":").replace("-->", "–>"),
        CLEAN.replace("00:00:01,500", "0:0:1,5").replace("00:01:00,000", "00:01:00"),
        CLEAN.replace("Café", "{\\an8}<font color=\"red\"><I>Café</I></font>").replace("03,000", "03,000 X1:40 X2:600"),
        format!("0\n00:00:00,000 --> 00:00:00,400\n\n\n{CLEAN}"),
        "00:01:00,000 --> 00:01:02,250\n42\n\n\u{feff}00:00:01,500 --> 00:00:03,000\nCafé & tea<br>2 < 3".into(),
        "WEBVTT - demo\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n00:01.500 --> 00:03.000 align:start\n\
         <v Ann><c.loud>Café</c> <00:00:02.000>&amp; tea\n2 &lt; 3\n\nNOTE checked\nby ear\n\n01:00.000 --> 01:02.250\n42".into(),
    ];
    for bytes in variants.into_iter().map(String::into_bytes).chain([wide]) {
        assert_eq!(
            read(&bytes).as_deref(),
            Ok("1.5-3 Café & tea\n2 < 3|60-62.25 42|"),
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_bad_line_is_named() {
    for (bytes, expected) in [
        (CLEAN.replace("00:01:02,250", "00:01:0x,250").into_bytes(), "line 7: expected times"),
        (CLEAN.replace("00:01:02,250", "00:61:02,250").into_bytes(), "line 7: expected times"),
        (CLEAN.replace("00,000 -->", "00,000 -").into_bytes(), "line 7: expected times"),
        (CLEAN.replace("00:01:02", "00:00:02").into_bytes(), "line 7: the cue ends before"),
        (CLEAN.chars().map(|c| c as u8).collect(), "line 3: this is not UTF-8"),
        (b"WEBVTT\n".into(), "the subtitles have no cue"),
    ] {
        let message = read(bytes).unwrap_err();
        assert!(message.starts_with(expected), "{message}");
    }
}
