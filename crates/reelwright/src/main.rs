//! The `reelwright` program: the command line and the MCP server, each a thin adapter over the studio.

mod arguments;
mod commands;
mod mcp;
mod terminal;

use std::{process::ExitCode, sync::Arc};

use arguments::{Arguments, Command};
use clap::Parser;
use studio::{Kind, Studio};

fn main() -> ExitCode {
    let Arguments { settings, command } = Arguments::parse();
    let studio = Arc::new(Studio::new(settings.into()));
    let result = match command {
        Command::Render(render) => commands::render(&studio, &render),
        Command::Validate { input, json, target } => commands::validate(&studio, &input, json, target.as_deref()),
        Command::Preview { input, output, time, frames } => commands::preview(&studio, &input, &output, time, frames),
        Command::Convert { source, output, to } => commands::convert(&studio, &source, &output, to.as_deref()),
        Command::Call { tool, arguments } => commands::call(&studio, &tool, &arguments),
        Command::Doctor { json } => commands::doctor(&studio, json),
        Command::Mcp => mcp::serve(studio).map(|()| ExitCode::SUCCESS),
        Command::Worker { until_idle } => studio.work(until_idle).map(|()| ExitCode::SUCCESS),
    };
    result.unwrap_or_else(|error| {
        terminal::report(&error.findings);
        if error.findings.is_empty() {
            eprintln!("error: {error}");
        }
        exit_code(&error)
    })
}

/// 1 for a fault in the input, and 2 for a wrong call.
fn exit_code(error: &studio::Error) -> ExitCode {
    ExitCode::from(if error.kind == Kind::InvalidArguments { 2 } else { 1 })
}
