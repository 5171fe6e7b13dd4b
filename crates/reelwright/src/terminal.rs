//! Talking to a person: results, findings, a progress bar, and Ctrl-C.

use std::{fmt::Display, io::Write, time::Duration};

use document::Diagnostic;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use studio::{Monitor, Result, tools::Caller};

const STEPS: f64 = 1000.0;
const REFRESH: Duration = Duration::from_millis(100);

/// Writes a line of the result. A reader that has seen enough, such as `head`, is no error.
pub(crate) fn print(line: impl Display) {
    _ = writeln!(std::io::stdout(), "{line}");
}

pub(crate) fn report(findings: &[Diagnostic]) {
    findings.iter().for_each(|finding| eprintln!("{finding}"));
}

/// A bar that is drawn only on a terminal, and only once there is progress to show.
pub(crate) struct Bar(ProgressBar);

impl Bar {
    pub(crate) fn new() -> Self {
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta:>3} left")
            .expect("the template is valid");
        Self(ProgressBar::new(STEPS as u64).with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl Caller for Bar {
    fn progress(&self, share: f64, message: &str) {
        self.0.set_message(message.to_owned());
        self.0.set_position((share * STEPS) as u64);
    }

    fn is_gone(&self) -> bool {
        false
    }
}

/// Runs a render of so many frames under a bar. Ctrl-C stops it tidily, and a second one at once.
pub(crate) fn watch<T: Send>(frames: u32, render: impl FnOnce(&Monitor) -> Result<T> + Send) -> Result<T> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let (monitor, bar) = (Monitor::default(), Bar::new());
    let (running, mut ended) = tokio::sync::oneshot::channel::<()>();
    std::thread::scope(|scope| {
        let render = scope.spawn(|| {
            let _running = running;
            render(&monitor)
        });
        let mut interrupted = false;
        runtime.block_on(async {
            loop {
                tokio::select! {
                    _ = &mut ended => break,
                    () = tokio::time::sleep(REFRESH) => bar.progress(f64::from(monitor.frames_done()) / f64::from(frames), "rendering"),
                    Ok(()) = tokio::signal::ctrl_c() => {
                        if std::mem::replace(&mut interrupted, true) {
                            std::process::exit(130);
                        }
                        monitor.cancel();
                    }
                }
            }
        });
        let result = render.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        // ffmpeg hears Ctrl-C too, and its complaint is not the cause.
        result.map_err(|error| {
            if interrupted {
                studio::Error::new(studio::Kind::Cancelled, "stopped; nothing was written")
            } else {
                error
            }
        })
    })
}
