//! Running ffmpeg and ffprobe.

use std::{
    ffi::OsString,
    fs::File,
    io::{self, Read, Seek, Write},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
};

use crate::{Error, Result};

/// The containers that are read. None of them can name another file or an address.
const FORMATS: &str =
    "mov,matroska,avi,mpegts,mpeg,flv,asf,mxf,ivf,dv,gif,apng,ogg,mp3,wav,w64,flac,aac,ac3,aiff,caf,amr";

/// Where ffmpeg is. ffprobe is beside it.
#[derive(Debug, Clone)]
pub struct Ffmpeg(PathBuf);

impl Default for Ffmpeg {
    fn default() -> Self {
        Self("ffmpeg".into())
    }
}

impl Ffmpeg {
    /// A path, or a name to look for on `PATH`.
    pub fn new(program: PathBuf) -> Self {
        Self(program)
    }

    /// What it says about its version and its build.
    pub fn version(&self) -> Result<String> {
        Process::start(self.command().arg("-version"), Pipe::Out)?.text()
    }

    /// The names of its encoders.
    pub fn encoders(&self) -> Result<Vec<String>> {
        let list = Process::start(self.command().arg("-encoders"), Pipe::Out)?.text()?;
        Ok(list.lines().filter_map(|line| line.split_whitespace().nth(1)).map(String::from).collect())
    }

    /// What ffprobe says about its version.
    pub fn probe_version(&self) -> Result<String> {
        Process::start(self.probe_command().arg("-version"), Pipe::Out)?.text()
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.0);
        command.args(["-hide_banner", "-nostdin", "-v", "error"]);
        command
    }

    pub(crate) fn probe_command(&self) -> Command {
        let name = self.0.file_name().unwrap_or_default().to_string_lossy();
        let name = if name.contains("ffmpeg") { name.replace("ffmpeg", "ffprobe") } else { "ffprobe".into() };
        Command::new(self.0.with_file_name(name))
    }
}

/// A path as ffmpeg takes it, whatever is in its name.
pub(crate) fn local(path: &Path) -> OsString {
    OsString::from_iter(["file:".as_ref(), path.as_os_str()])
}

/// The arguments that open a user's file.
pub(crate) fn input(path: &Path) -> impl Iterator<Item = OsString> {
    ["-protocol_whitelist", "file", "-format_whitelist", FORMATS, "-i"]
        .map(OsString::from)
        .into_iter()
        .chain([local(path)])
}

/// Which end of a process is ours. The others are never inherited, since under MCP they carry the protocol.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Pipe {
    In,
    Out,
}

/// A running program. It is stopped when this is dropped.
#[derive(Debug)]
pub(crate) struct Process {
    child: Child,
    /// A file, because a pipe that nobody reads would stall it.
    complaints: File,
}

impl Process {
    pub(crate) fn start(command: &mut Command, pipe: Pipe) -> Result<Self> {
        let complaints = tempfile::tempfile()?;
        let end = |end| if pipe == end { Stdio::piped() } else { Stdio::null() };
        let child = command.stdin(end(Pipe::In)).stdout(end(Pipe::Out)).stderr(complaints.try_clone()?).spawn();
        let child = child.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied => {
                Error::NoFfmpeg(command.get_program().display().to_string())
            }
            _ => error.into(),
        })?;
        // With the usual 64 KiB, a frame costs fifty switches between the two processes.
        #[cfg(target_os = "linux")]
        {
            use std::os::fd::AsFd;
            let ends = child.stdin.iter().map(AsFd::as_fd).chain(child.stdout.iter().map(AsFd::as_fd));
            ends.for_each(|end| _ = rustix::pipe::fcntl_setpipe_size(end, 1 << 20));
        }
        Ok(Self { child, complaints })
    }

    /// Reads up to `length` bytes, and fewer only at the end of a run that went well.
    pub(crate) fn read(&mut self, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length.min(1 << 30));
        if let Some(output) = &mut self.child.stdout {
            output.take(length as u64).read_to_end(&mut bytes)?;
        }
        if bytes.len() < length {
            self.finish()?;
        }
        Ok(bytes)
    }

    /// All its output.
    pub(crate) fn text(&mut self) -> Result<String> {
        let mut bytes = Vec::new();
        self.child.stdout.take().map(|mut output| output.read_to_end(&mut bytes)).transpose()?;
        self.finish()?;
        Ok(String::from_utf8_lossy(&bytes).into())
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.child.stdin.as_mut().map_or(Ok(()), |input| input.write_all(bytes));
        // If it has gone, why it went is the better message.
        written.or_else(|error| self.finish().and(Err(error.into())))
    }

    /// Ends its input.
    pub(crate) fn close(&mut self) {
        self.child.stdin = None;
    }

    pub(crate) fn finish(&mut self) -> Result<()> {
        let status = self.child.wait()?;
        if status.success() {
            return Ok(());
        }
        let complaints = self.complaints();
        // Each line starts with the name and the address of the part that speaks.
        let lines = complaints.lines().map(|line| line.rsplit("] ").next().unwrap_or(line).trim());
        let last: Vec<_> = lines.rev().filter(|line| !line.is_empty()).take(3).collect();
        Err(Error::Ffmpeg(if last.is_empty() {
            status.to_string()
        } else {
            last.into_iter().rev().collect::<Vec<_>>().join("; ")
        }))
    }

    pub(crate) fn complaints(&mut self) -> String {
        let mut bytes = Vec::new();
        _ = self.complaints.rewind().and_then(|()| (&self.complaints).take(1 << 20).read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
