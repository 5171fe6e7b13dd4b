//! The JavaScript engine, on a thread of its own. This is the only module that knows rquickjs.

use std::{
    cell::Cell,
    rc::Rc,
    sync::{
        Arc, Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
        mpsc::{Receiver, Sender, channel},
    },
    thread::JoinHandle,
};

use rquickjs::{Coerced, Context, Ctx, Exception, Function, Module, Object, Runtime, context::EvalOptions};

use crate::trace::{NAME, interrupted_in, line_in, only_throw};

const MEMORY: usize = 256 << 20;
const STACK: usize = 2 << 20;
/// No script starts while this many that were stopped are still at work.
const MOST_STRAGGLERS: usize = 2;
const STOPPED: &str = "the script has been stopped";
const SYNCHRONOUS: &str = "a script runs straight through, so it has no `async`, `await`, promises or imports";

macro_rules! modules {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../js/", $name)))),*] };
}

/// Each comes after those that it imports.
const MODULES: [(&str, &str); 12] = modules![
    "host.js",
    "keys.js",
    "tracks.js",
    "motion.js",
    "timing.js",
    "elements.js",
    "colors.js",
    "paths.js",
    "rig.js",
    "grouping.js",
    "world.js",
    "main.js"
];

/// What the engine has to say, each with the line of the script that it was at.
pub(crate) enum Message {
    /// A request as JSON, which it waits to have answered.
    Asks(String, Option<u32>),
    /// The script has returned this JSON.
    Returns(String),
    /// The script has failed.
    Fails(String, Option<u32>),
}

/// JSON, or the message of an error to throw.
type Answer = Result<String, String>;

/// The threads of scripts that did not stop when told. A thread cannot be ended from outside, so their number is bounded.
struct Stragglers(Mutex<Vec<JoinHandle<()>>>);

static STRAGGLERS: Stragglers = Stragglers(Mutex::new(Vec::new()));

impl Stragglers {
    fn add(&self, thread: Option<JoinHandle<()>>) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).extend(thread);
    }

    fn admit(&self) -> std::io::Result<()> {
        let mut threads = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        threads.retain(|thread| !thread.is_finished());
        if threads.len() < MOST_STRAGGLERS {
            return Ok(());
        }
        Err(std::io::Error::other(format!(
            "{} scripts that were stopped are still busy with very large values; try again later, or restart Reelwright",
            threads.len()
        )))
    }
}

/// A running script. Dropping it stops it.
pub(crate) struct Engine {
    pub(crate) messages: Receiver<Message>,
    pub(crate) answers: Sender<Answer>,
    stopped: Arc<AtomicBool>,
    thread: Option<JoinHandle<()>>,
}

impl Engine {
    /// Starts a script. `setup` is the JSON that `main.js` is given.
    pub(crate) fn start(code: String, setup: String) -> std::io::Result<Self> {
        STRAGGLERS.admit()?;
        let ((tell, messages), (answers, hear)) = (channel(), channel());
        let stopped = Arc::new(AtomicBool::new(false));
        let stop = stopped.clone();
        let thread = std::thread::Builder::new().name(NAME.into()).stack_size(STACK * 4).spawn(move || {
            let last = work(&code, &setup, tell.clone(), hear, stop);
            _ = tell.send(last.unwrap_or_else(|error| Message::Fails(error.to_string(), None)));
        })?;
        Ok(Self { messages, answers, stopped, thread: Some(thread) })
    }

    /// Gives up waiting for it to stop.
    pub(crate) fn abandon(&mut self) {
        STRAGGLERS.add(self.thread.take());
    }

    /// Has it fail, in a way that the script cannot catch, when it next looks.
    pub(crate) fn stop(&self) {
        self.stopped.store(true, Ordering::Relaxed);
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.stop();
    }
}

fn work(
    code: &str,
    setup: &str,
    tell: Sender<Message>,
    hear: Receiver<Answer>,
    stopped: Arc<AtomicBool>,
) -> rquickjs::Result<Message> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MEMORY);
    runtime.set_max_stack_size(STACK);
    let context = Context::full(&runtime)?;
    context.with(|ctx| {
        let ask = move |ctx: Ctx<'_>, request: String| {
            _ = tell.send(Message::Asks(request, current_line(&ctx)));
            let answer = hear.recv().unwrap_or_else(|_| Err(STOPPED.into()));
            answer.map_err(|message| Exception::throw_message(&ctx, &message))
        };
        ctx.globals().set("$ask", Function::new(ctx.clone(), ask)?)?;
        let stopped = stopped.clone();
        let check = move |ctx: Ctx<'_>| {
            if stopped.load(Ordering::Relaxed) { Err(Exception::throw_message(&ctx, STOPPED)) } else { Ok(()) }
        };
        ctx.globals().set("$check", Function::new(ctx.clone(), check)?)?;
        MODULES.iter().try_for_each(|(name, source)| Module::evaluate(ctx.clone(), *name, *source)?.finish::<()>())
    })?;

    // An error inside a promise would be lost, and half of the work be kept.
    let promised = Rc::new(Cell::new(None));
    let first = promised.clone();
    runtime.set_promise_hook(Some(Box::new(move |ctx, _, _, _| first.set(first.get().or(Some(current_line(&ctx)))))));
    runtime.set_interrupt_handler(Some(Box::new(move || stopped.load(Ordering::Relaxed))));
    Ok(context.with(|ctx| {
        let run = || {
            let (main, mut options) = (ctx.globals().get::<_, Function<'_>>("$main")?, EvalOptions::default());
            options.filename = Some(NAME.into());
            // It opens on the script's own first line, so that lines count as its writer counts them.
            let body: Function<'_> = ctx.eval_with_options(format!("(function () {{{code}\n}})"), options)?;
            main.call((body, setup))
        };
        match (run(), promised.get()) {
            (Err(rquickjs::Error::Exception), None) => thrown(&ctx, code),
            (_, Some(line)) => Message::Fails(SYNCHRONOUS.into(), line),
            (Err(error), _) => Message::Fails(error.to_string(), None),
            (Ok(result), _) => Message::Returns(result),
        }
    }))
}

fn current_line(ctx: &Ctx<'_>) -> Option<u32> {
    line_in(&Exception::from_message(ctx.clone(), "").ok()?.stack()?)
}

/// What was thrown, with advice on the usual slips.
fn thrown(ctx: &Ctx<'_>, code: &str) -> Message {
    let value = ctx.catch();
    let text = |object: &Object<'_>, key| object.get::<_, Option<String>>(key).ok().flatten().unwrap_or_default();
    let Some(error) = value.as_object().filter(|_| value.is_error()) else {
        let json = value.is_object().then(|| ctx.json_stringify(value.clone()).ok()??.to_string().ok()).flatten();
        return match json.or_else(|| Some(value.get::<Coerced<String>>().ok()?.0)).filter(|_| !value.is_null()) {
            Some(message) => Message::Fails(message, only_throw(code)),
            // There was no room left even for an error.
            None => Message::Fails(out_of_memory(), None),
        };
    };
    let (name, message) = (text(error, "name"), text(error, "message"));
    let stack = text(error, "stack");
    let line = if message == "interrupted" { interrupted_in(&stack, code) } else { line_in(&stack) };
    let line = line.map(|line| line.min(code.lines().count() as u32));
    let written = line.and_then(|line| code.lines().nth(line.checked_sub(1)? as usize)).unwrap_or_default().trim();
    let message = match (name.as_str(), message.strip_suffix(" is not defined")) {
        ("InternalError", _) if message == "out of memory" => out_of_memory(),
        ("SyntaxError", _) if written.contains("await ") || written.starts_with("import ") => SYNCHRONOUS.into(),
        ("SyntaxError" | "TypeError", _) if code.trim_start().starts_with("```") => {
            "leave out the Markdown fence".into()
        }
        ("ReferenceError", Some(unknown)) => format!("{message}{}", crate::reference::instead_of(unknown)),
        ("Error", _) => message,
        _ => format!("{name}: {message}"),
    };
    Message::Fails(message, line)
}

fn out_of_memory() -> String {
    format!("the script needs more than its {} MiB of memory", MEMORY >> 20)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stragglers_hold_scripts_back_only_while_there_are_too_many() {
        let stragglers = Stragglers(Mutex::default());
        let holds = [(); MOST_STRAGGLERS].map(|()| {
            assert!(stragglers.admit().is_ok());
            let (hold, wait) = channel::<()>();
            stragglers.add(Some(std::thread::spawn(move || _ = wait.recv())));
            hold
        });
        assert!(stragglers.admit().unwrap_err().to_string().contains("still busy"));
        drop(holds);
        while stragglers.admit().is_err() {
            std::thread::yield_now();
        }
    }
}
