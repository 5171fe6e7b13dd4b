//! The one process for each data directory that does its renders. It is started on demand, and goes when idle.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::{Arc, mpsc},
    thread,
    time::{Duration, Instant},
};

use document::Inputs;
use render::Monitor;
use serde::{Deserialize, Serialize};
use store::{Asset, Store};

use crate::{
    Draft, Error, Kind, Output, Result, Studio, Written,
    files::{self, beside, members, numbered},
};

const IDLE: Duration = Duration::from_secs(15);
/// How often progress is recorded, and a deletion noticed.
const PULSE: Duration = Duration::from_millis(250);
/// A render that gets no further in this long has hung.
const STALL: Duration = Duration::from_secs(600);
/// A job that has outlived this many workers is probably what ends them.
const ATTEMPTS: i64 = 3;

/// All that a render needs. It names only pinned files, so it means the same whenever it is run.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Job {
    pub(crate) draft: Draft,
    pub(crate) inputs: Inputs,
    pub(crate) output: Output,
    pub(crate) overwrite: bool,
}

impl Studio {
    /// Starts a worker if there is work and none is running. The worker outlives this process.
    pub fn ensure_worker(&self) -> Result<()> {
        let folder = self.settings.data_folder();
        if !Store::exists(&folder) || self.store()?.open_assets()?.is_empty() || self.store()?.worker_lock()?.is_none()
        {
            return Ok(());
        }
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["worker", "--until-idle"]).stdin(Stdio::null()).stdout(Stdio::null());
        command.stderr(File::options().create(true).append(true).open(folder.join("worker.log"))?);
        command.envs(self.settings.data_dir.as_ref().map(|_| ("REELWRIGHT_DATA_DIR", &folder)));
        command.envs(self.settings.ffmpeg.as_ref().map(|ffmpeg| ("REELWRIGHT_FFMPEG", ffmpeg)));
        command.args(self.settings.no_cache.then_some("--no-cache"));
        // In a group of its own, it is spared when the host stops the server's.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut worker = command.spawn().map_err(|error| {
            Error::new(Kind::Internal, format!("the worker cannot be started: {error}; restart Reelwright"))
        })?;
        thread::spawn(move || worker.wait());
        Ok(())
    }

    /// Does queued renders: for ever, or `until_idle`. With that, it leaves them to any worker that is running.
    pub fn work(self: &Arc<Self>, until_idle: bool) -> Result<()> {
        let store = self.store()?;
        loop {
            // Whoever only looks whether there is a worker holds the lock for an instant.
            let tries = (0..5).map(|attempt| {
                thread::sleep(Duration::from_millis(attempt * 10));
                store.worker_lock()
            });
            let Some(lock) = tries.filter_map(store::Result::transpose).next().transpose()? else {
                if until_idle {
                    return Ok(());
                }
                thread::sleep(PULSE);
                continue;
            };
            // What is there was left by a worker that died.
            _ = fs::remove_dir_all(self.scratch());
            let studio = self.clone();
            store.work(&lock, IDLE, move |id| studio.attempt(id).unwrap_or_else(|error| studio.give_up(id, &error)))?;
            drop(lock);
            // One who submitted a moment ago saw the lock held, and has started no other.
            if until_idle && store.open_assets()?.is_empty() {
                return Ok(());
            }
        }
    }

    fn scratch(&self) -> PathBuf {
        self.settings.data_folder().join("scratch")
    }

    fn give_up(&self, id: &str, error: &Error) {
        if let Err(error) = self.store().and_then(|store| Ok(store.fail(id, &serde_json::to_string(error)?)?)) {
            eprintln!("{id}: {error}");
        }
    }

    fn attempt(&self, id: &str) -> Result<()> {
        let store = self.store()?;
        let (Some(job), Some(asset)) = (store.begin(id)?, store.asset(id)?) else { return Ok(()) };
        if asset.attempts > ATTEMPTS {
            let hint = format!(
                "the worker died {ATTEMPTS} times on this render, perhaps for lack of memory; try a smaller one"
            );
            return Err(Error::new(Kind::Internal, hint));
        }
        let job: Job = serde_json::from_str(&job)?;
        fs::create_dir_all(self.scratch())?;
        let (scratch, monitor) = (tempfile::tempdir_in(self.scratch())?, Monitor::default());
        let (compiled, result) = (self.compile(&job.draft, &job.inputs), scratch.path().join("result"));
        let (written, made) = thread::scope(|scope| {
            let (running, ended) = mpsc::channel::<()>();
            let render = scope.spawn(|| {
                let _running = running;
                self.render_to(&compiled, &job.output, scratch.path(), &result, &monitor)
            });
            self.watch(id, &monitor, compiled.scene().frame_count(), &ended);
            render.join().unwrap_or_else(|_| {
                Err(Error::new(Kind::Internal, "the renderer failed; worker.log in the data directory says where"))
            })
        })?;
        self.publish(&asset, &made, &written, job.overwrite)
    }

    /// Records a render's progress until it ends, and stops it if it is deleted.
    fn watch(&self, id: &str, monitor: &Monitor, frames: u32, ended: &mpsc::Receiver<()>) {
        let mut last = (0, Instant::now());
        while ended.recv_timeout(PULSE) == Err(mpsc::RecvTimeoutError::Timeout) {
            let done = monitor.frames_done();
            if self.store().is_ok_and(|store| {
                store.advance(id, f64::from(done) / f64::from(frames + 1)).is_ok_and(|wanted| !wanted)
            }) {
                monitor.cancel();
            }
            if monitor.pulse() != last.0 {
                last = (monitor.pulse(), Instant::now());
            } else if last.1.elapsed() > STALL {
                self.give_up(
                    id,
                    &Error::new(
                        Kind::Media,
                        format!("the render got no further for {} s, and was stopped", STALL.as_secs()),
                    ),
                );
                // Nothing else frees a thread that waits on a hung program. The other jobs get a new worker.
                std::process::exit(1);
            }
        }
    }

    /// Gives finished files their names.
    fn publish(&self, asset: &Asset, made: &[PathBuf], written: &Written, overwrite: bool) -> Result<()> {
        let store = self.store()?;
        if !store.advance(&asset.id, 0.99)? {
            return Ok(());
        }
        // Somebody may have taken the name since the render was asked for.
        for name in numbered(Path::new(&asset.path)) {
            let (paths, mut placed) = (members(&name, written.frames), 0);
            while placed < paths.len() && place(&made[placed], &paths[placed], overwrite, asset.attempts > 1)? {
                placed += 1;
            }
            _ = name.parent().map(store::sync_folder);
            let (is_whole, content) = (placed == paths.len(), files::content(made)?.to_string());
            if !is_whole
                || !store.finish(&asset.id, &name.to_string_lossy(), &content, &serde_json::to_string(written)?)?
            {
                paths[..placed].iter().try_for_each(fs::remove_file)?;
            }
            if is_whole {
                break;
            }
        }
        Ok(())
    }
}

/// Copies a file to a path, and says whether that was free. On a `retry`, an earlier attempt may have got this far.
fn place(made: &Path, path: &Path, overwrite: bool, retry: bool) -> Result<bool> {
    let mut file = beside(path)?;
    io::copy(&mut File::open(made)?, file.as_file_mut())?;
    file.as_file().sync_all()?;
    match if overwrite { file.persist(path) } else { file.persist_noclobber(path) } {
        Ok(_) => Ok(true),
        Err(refusal) if refusal.error.kind() != io::ErrorKind::AlreadyExists => {
            Err(Error::from(refusal.error).about(path))
        }
        Err(_) => Ok(retry && media::content_id(path).ok() == Some(media::content_id(made)?)),
    }
}
