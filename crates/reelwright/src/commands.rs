//! The commands that end by themselves.

use std::{io::Read, path::Path, process::ExitCode, time::Instant};

use base64::{Engine, prelude::BASE64_STANDARD};
use document::{Diagnostic, Json};
use serde_json::json;
use studio::{Error, Filmstrip, Format, Output, Result, Studio, format_of, tools::Tool};

use crate::{
    arguments::{Input, Render, Source},
    terminal::{self, Bar, print},
};

fn success_if(ok: bool) -> Result<ExitCode> {
    Ok(if ok { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

pub(crate) fn render(studio: &Studio, render: &Render) -> Result<ExitCode> {
    let started = Instant::now();
    let output = Output {
        format: format_of(&render.output)?,
        time: render.time,
        width: render.width,
        scale: render.scale,
        max_size: render.max_size,
        crf: render.crf,
        preset: Some(render.preset.clone()),
        is_sequence: studio::is_sequence(&render.output),
    };
    spare(&render.input.source, &render.output)?;
    let compiled = studio.compile(&render.input.source.open(studio)?, &render.input.inputs());
    compiled.check()?;
    terminal::report(&compiled.findings);
    let poster = output.poster(&compiled, render.poster, &render.output)?;
    let written = terminal::watch(compiled.scene().frame_count(), |monitor| {
        studio.render(&compiled, &output, &render.output, monitor)
    })?;
    terminal::report(&written.findings);
    let what = match (written.duration, written.reused_frames.zip(written.frames).filter(|(reused, _)| *reused > 0)) {
        (Some(length), Some((reused, frames))) => format!("{length} s, {reused} of {frames} frames reused"),
        (Some(length), None) => format!("{length} s"),
        (None, _) => format!("at {} s", written.time.unwrap_or_default()),
    };
    let (size, seconds) = (indicatif::DecimalBytes(written.bytes.unwrap_or_default()), started.elapsed().as_secs_f64());
    let shape = if output.format.is_seen() { format!("{}x{}", written.width, written.height) } else { "sound".into() };
    print(format!("{}: {shape}, {what}, {size}, made in {seconds:.2} s", render.output.display()));
    if let Some((poster, path)) = poster {
        studio.render(&compiled, &poster, &path, &Default::default())?;
        print(format!("{}: its poster", path.display()));
    }
    success_if(true)
}

pub(crate) fn validate(studio: &Studio, input: &Input, as_json: bool, target: Option<&str>) -> Result<ExitCode> {
    let compiled = input.source.open(studio).map(|draft| studio.compile(&draft, &input.inputs()));
    let target = target.and_then(|name| Format::find(Format::name, name));
    let check = |compiled| studio.check_for(compiled, target);
    let findings = compiled.as_ref().map_or_else(|error| error.findings.clone(), check);
    let valid = !findings.iter().any(Diagnostic::is_error);
    if as_json {
        print(format!("{:#}", json!({ "findings": findings })));
        return success_if(valid);
    }
    findings.iter().for_each(print);
    if let Some(scene) = compiled.as_ref().ok().filter(|_| valid).map(studio::Compiled::scene) {
        print(format!("no errors: {}x{}, {}", scene.composition().width, scene.composition().height, scene.duration()));
    }
    success_if(valid)
}

pub(crate) fn preview(
    studio: &Studio,
    input: &Input,
    output: &Path,
    times: Vec<f64>,
    frames: Option<u32>,
) -> Result<ExitCode> {
    let format = format_of(output)?;
    let compiled = studio.compile(&input.source.open(studio)?, &input.inputs());
    compiled.spare(output)?;
    let sheet = studio.filmstrip(&compiled, &Filmstrip { times, frames })?;
    studio::write_file(output, &studio::encode(&sheet, format)?)?;
    terminal::report(&compiled.findings);
    print(output.display());
    success_if(true)
}

fn spare(source: &Source, output: &Path) -> Result<()> {
    if output.canonicalize().is_ok_and(|output| source.file.canonicalize().is_ok_and(|file| file == output)) {
        return Err(Error::arguments(
            "the output would replace the input, and converting can leave things out; choose another name",
        ));
    }
    Ok(())
}

pub(crate) fn convert(studio: &Studio, source: &Source, output: &Path, to: Option<&str>) -> Result<ExitCode> {
    let lottie = match (to, format_of(output).ok()) {
        (None | Some("reelwright"), Some(Format::Lottie)) => None,
        (Some("lottie"), format @ Some(Format::Lottie)) => format,
        (None | Some("lottie" | "dotlottie"), format @ Some(Format::DotLottie)) => format,
        _ => {
            let hint = "a document or a Lottie is written as .json, and a dotLottie as .lottie; `render` makes video and images";
            return Err(Error::arguments(hint));
        }
    };
    spare(source, output)?;
    if let Some(format) = lottie {
        let compiled = studio.compile(&source.open(studio)?, &document::Inputs::default());
        studio.render(&compiled, &Output { format, ..Output::default() }, output, &Default::default())?;
        terminal::report(&compiled.findings);
        print(output.display());
        return success_if(true);
    }
    let mut draft = source.open(studio)?;
    Error::refuse(&draft.warnings, Diagnostic::is_error)?;
    Error::refuse(&document::read(&draft.document, &document::Inputs::default()).1, Diagnostic::is_structural)?;
    draft.move_to(output.parent().unwrap_or(output));
    studio::write_file(output, format!("{:#}\n", draft.document.json()).as_bytes())?;
    terminal::report(&draft.warnings);
    print(output.display());
    success_if(true)
}

pub(crate) fn call(studio: &Studio, tool: &str, arguments: &str) -> Result<ExitCode> {
    let answer = || {
        let (tool, mut text) = (Tool::named(tool)?, arguments.to_owned());
        if arguments == "-" {
            text.clear();
            std::io::stdin().read_to_string(&mut text)?;
        }
        let arguments = serde_json::from_str(&text)
            .map_err(|error| Error::arguments(format!("the arguments are not a JSON object: {error}")))?;
        tool.call(studio, arguments, &Bar::new())
    };
    match answer() {
        Ok(mut reply) => {
            let image = |bytes| json!({ "mime_type": "image/jpeg", "data": BASE64_STANDARD.encode(bytes) });
            reply.json.extend(reply.prose.map(|prose| ("text".into(), prose.into())));
            reply.json.extend(
                (!reply.images.is_empty()).then(|| ("images".into(), reply.images.iter().map(image).collect())),
            );
            print(format!("{:#}", Json::from(reply.json)));
            success_if(!reply.failed)
        }
        Err(error) => {
            print(format!("{:#}", json!(error)));
            Ok(crate::exit_code(&error))
        }
    }
}

pub(crate) fn doctor(studio: &Studio, as_json: bool) -> Result<ExitCode> {
    let checks = studio.doctor();
    if as_json {
        print(format!("{:#}", json!({ "version": env!("CARGO_PKG_VERSION"), "checks": checks })));
    } else {
        checks.iter().for_each(|check| {
            print(format!("{:4} {:9} {}", if check.ok { "ok" } else { "FAIL" }, check.name, check.detail))
        });
    }
    success_if(checks.iter().all(|check| check.ok))
}
