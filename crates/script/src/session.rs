//! One run of a script: its requests are answered here, within its limits.

use std::{
    collections::HashMap,
    sync::mpsc::RecvTimeoutError,
    time::{Duration, Instant},
};

use document::{
    Document, Json, Object, Time,
    edit::{self, Operation, Selection},
    limits,
    value::parse_color,
};
use serde::Deserialize;
use serde_json::json;

use crate::{
    Fault, Host, Imported, Outcome, Result, Script, Service,
    blame::{Blame, Changes},
    engine::{Engine, Message},
    excerpt::{excerpt, without},
    lines::{Lines, OUTPUT, shortened},
    measure::Views,
    query::Query,
    reference,
    sample::{self, Sample},
    tree::{Tree, children},
};

const CODE: usize = 4 << 20;
/// How often the clock and the caller are looked at while the script computes.
const WATCH: Duration = Duration::from_millis(20);
/// How long a script that is told to stop has to say where it was. Only a long call of a built-in function takes longer.
const GRACE: Duration = Duration::from_millis(500);

/// What the modules in `js/` can ask.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Request {
    Edit(Box<Operation>),
    Resolve(String),
    Has(String),
    Read { id: String, path: String },
    OwnKeys(String),
    Components {},
    FrameRate {},
    Parent(String),
    Children(String),
    Find { within: String, query: Query, first: bool },
    Canvas {},
    Span(String),
    Place { id: String, time: Option<f64>, rests: bool },
    Sample { id: Option<String>, key: Option<String>, value: Json, time: f64 },
    Times { id: String, value: Json },
    Ease { easing: Json, shares: Vec<f64> },
    Along { d: Json, shares: Vec<f64> },
    Point { point: Json, within: [f64; 3], canvas: (f64, f64) },
    Color(String),
    Nearest { word: String, among: Vec<String> },
    Serve { service: Service, arguments: Object },
    Rename { element: Json, ids: HashMap<String, String>, components: HashMap<String, String> },
    Help(String),
    Methods {},
    Log(String),
    Warn(String),
}

struct Session<'h> {
    host: &'h mut dyn Host,
    tree: Tree,
    views: Views,
    blame: Blame,
    logs: Lines,
    warnings: Lines,
    /// The line of the latest request.
    line: Option<u32>,
    /// No less than the document has grown by since it was last weighed, in bytes.
    growth: u64,
}

/// Runs a script on a copy of a document.
pub fn run(script: &Script, document: &Document, host: &mut dyn Host) -> Result<Outcome> {
    let (views, blame, logs, warnings) = Default::default();
    let mut session =
        Session { host, tree: Tree::new(document.clone()), views, blame, logs, warnings, line: None, growth: 0 };
    let result = session.attend(script).and_then(|result| {
        let staged = if session.tree.document == *document {
            Ok(())
        } else {
            session.host.stage(&session.tree.document).map(drop)
        };
        staged.map_err(|fault| session.blamed(fault))?;
        Ok(session.result(&result))
    });
    let logs = session.logs.finish();
    match result {
        Ok(result) => {
            Ok(Outcome { document: session.tree.document, result, logs, warnings: session.warnings.finish() })
        }
        Err(fault) => Err(Fault { logs, message: shortened(&fault.message, OUTPUT / 4), ..fault }),
    }
}

impl Session<'_> {
    /// Answers the script until it ends, and gives what it returned.
    fn attend(&mut self, script: &Script) -> Result<String> {
        if script.code.len() > CODE {
            return Err(format!("the code is longer than the limit of {} MiB; pass data as `input`", CODE >> 20).into());
        }
        let setup = json!({ "input": script.input, "seed": script.seed }).to_string();
        let mut engine = Engine::start(script.code.clone(), setup).map_err(|error| error.to_string())?;
        let (started, mut latest) = (Instant::now(), Fault::default());
        let reason = loop {
            if let Some(excess) = self.tree.excess.take() {
                return Err(Fault { line: self.line, ..excess.into() });
            }
            if self.host.is_gone() {
                break "the script was cancelled".into();
            }
            if started.elapsed() >= script.time_limit {
                break format!(
                    "the script took more than its {} s, which `timeout_seconds` sets",
                    script.time_limit.as_secs_f64()
                );
            }
            match engine.messages.recv_timeout(WATCH) {
                Ok(Message::Asks(request, line)) => {
                    self.line = line.or(self.line);
                    let answer = self.answer(&request).map(|json| json.to_string()).map_err(|fault| {
                        latest = self.blamed(fault);
                        latest.message.clone()
                    });
                    _ = engine.answers.send(answer);
                }
                Ok(Message::Returns(result)) => {
                    if result == "null" && self.line.is_none() {
                        self.warn("the script did nothing and returned nothing; `code` is the body of a function, so use `return`");
                    }
                    return Ok(result);
                }
                Ok(Message::Fails(message, line)) if message == latest.message => {
                    return Err(Fault { line: latest.line.or(line), ..latest });
                }
                Ok(Message::Fails(message, None)) if let Some(line) = self.line => {
                    return Err(format!("{message} (at or after line {line})").into());
                }
                Ok(Message::Fails(message, line)) => return Err(Fault { line, ..message.into() }),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err("the JavaScript engine failed".to_owned().into()),
            }
        };
        engine.stop();
        let line = match engine.messages.recv_timeout(GRACE) {
            Ok(Message::Asks(_, line) | Message::Fails(_, line)) => line,
            Err(RecvTimeoutError::Timeout) => {
                engine.abandon();
                None
            }
            _ => None,
        };
        Err(Fault { line: line.or(self.line), ..Fault::from(reason) })
    }

    /// A fault in the document, with the line that wrote it.
    fn blamed(&mut self, fault: Fault) -> Fault {
        let first = fault.findings.iter().find(|finding| finding.is_error());
        Fault { line: first.and_then(|finding| self.blame.line(&mut self.tree, finding)), ..fault }
    }

    fn result(&mut self, json: &str) -> Json {
        let parsed = (json.chars().count() <= OUTPUT).then(|| serde_json::from_str(json).ok()).flatten();
        parsed.unwrap_or_else(|| {
            self.warnings.push(&format!(
                "the result is too long or too deep, so it is given as text, up to {OUTPUT} characters"
            ));
            shortened(json, OUTPUT).into()
        })
    }

    fn warn(&mut self, message: &str) {
        self.warnings.push(&self.line.map_or_else(|| message.into(), |line| format!("line {line}: {message}")));
    }

    fn answer(&mut self, text: &str) -> Result<Json> {
        if text.len() as u64 > limits::BYTES {
            return Err(format!("the arguments are larger than the limit of {} MiB", limits::BYTES >> 20).into());
        }
        let request = serde_json::from_str(text).map_err(|error| {
            let message = error.to_string();
            format!("a wrong argument: {}", message.rsplit_once(" at line ").map_or(&*message, |(what, _)| what))
        })?;
        let Self { host, tree, views, .. } = self;
        Ok(match request {
            Request::Edit(operation) if operation.element.as_ref().is_some_and(is_import) => self.import(&operation)?,
            Request::Edit(operation) => self.edit(*operation, text.len() as u64)?,
            Request::Resolve(name) => tree.resolve(&name)?.into(),
            Request::Has(id) => tree.has(&id).into(),
            Request::Read { id, path } if id.contains(':') => read(&tree.document.written(&tree.select(&id)?)?, &path),
            Request::Read { id, path } => read(tree.element(&id)?, &path),
            Request::OwnKeys(id) => without(tree.element(&id)?, &["elements", "components"]).into(),
            Request::Components {} => {
                tree.document.json()["components"].as_object().into_iter().flat_map(Object::keys).cloned().collect()
            }
            Request::FrameRate {} => sample::frame_rate(&tree.document).into(),
            Request::Parent(id) => tree.resolve(&id).map(|id| tree.parent(id.split(':').next().unwrap_or(&id)))?.into(),
            Request::Children(id) => children(tree.element(&id)?).iter().map(|child| child["id"].clone()).collect(),
            Request::Find { within, query, first } => {
                tree.find(&within, &query, if first { 1 } else { usize::MAX })?.into()
            }
            Request::Canvas {} => views.canvas(tree, *host)?,
            Request::Span(id) => views.span(tree, *host, &id)?,
            Request::Place { id, time, rests } => views.place(tree, *host, &id, (time, rests))?,
            Request::Sample { id, key, value, time } => {
                let extent = id.map_or(Ok([Time::ZERO; 2]), |id| views.extent(tree, *host, &id))?;
                Sample { document: &tree.document, value, key: &key.unwrap_or_default(), extent }.at(*host, time)?
            }
            Request::Times { id, value } => {
                let extent = views.extent(tree, *host, &id)?;
                Sample { document: &tree.document, value, key: "", extent }.times(*host)?
            }
            Request::Ease { easing, shares } => sample::eased(&easing, &shares)?,
            Request::Along { d, shares } => sample::along(&d, &shares)?,
            Request::Point { point, within, canvas } => sample::point_in(&point, within, canvas.into())?,
            Request::Color(word) => parse_color(&word).map(sample::hex).into(),
            Request::Nearest { word, among } => expr::did_you_mean(&word, among.iter().map(String::as_str)).into(),
            Request::Serve { service, arguments } => host.serve(service, &tree.document, arguments, self.line)?,
            Request::Rename { mut element, ids, components } => {
                edit::rename(&mut element, ids, components);
                element
            }
            Request::Help(name) => reference::lookup(&name).unwrap_or_else(|| host.lookup(&name)).into(),
            Request::Methods {} => reference::methods(),
            Request::Log(line) => {
                self.logs.push(&line);
                Json::Null
            }
            Request::Warn(line) => {
                self.warn(&line);
                Json::Null
            }
        })
    }

    fn edit(&mut self, operation: Operation, bytes: u64) -> Result<Json> {
        let (changes, swaps) = (Changes::of(&operation), operation.find.is_some());
        // One amount is measured on as little of the document as it needs.
        let is_lone = operation.set.is_none() && operation.adjust.as_ref().is_some_and(|amounts| amounts.len() == 1);
        let id = operation.id.as_deref().filter(|_| is_lone).unwrap_or_default();
        let part = Some(id).filter(|id| self.tree.has(id)).and_then(|id| excerpt(&mut self.tree, id));
        let part = part.and_then(|part| Some((part.select(id).ok()?, part)));
        let measure = |document: &Document, target: &Selection, key: &str| {
            let near = part.as_ref().and_then(|(target, part)| self.host.measure(part, target, key).ok());
            near.unwrap_or_else(|| self.host.measure(document, target, key).ok()?)
        };
        self.views = Views::default();
        let (id, notes) = self.tree.apply(operation, &measure)?;
        self.blame.record(&id, changes, self.line);
        let bytes = if swaps { self.tree.element(&id)?.to_string().len() as u64 } else { bytes };
        self.weigh(bytes);
        Ok(json!({ "id": id, "notes": notes }))
    }

    fn import(&mut self, operation: &Operation) -> Result<Json> {
        let Imported { document, operation, notes, warnings } = self.host.import(&self.tree.document, operation)?;
        let before = std::mem::replace(&mut self.tree.document, document);
        self.tree.rebuild();
        let made = self.edit(operation, limits::BYTES).inspect_err(|_| {
            self.tree.document = before;
            self.tree.rebuild();
        })?;
        notes.iter().for_each(|note| self.logs.push(note));
        warnings.iter().for_each(|warning| self.warn(&warning.message));
        Ok(made)
    }

    /// Keeps the document within its limit, without weighing it after every small edit.
    fn weigh(&mut self, growth: u64) {
        self.growth += growth;
        if self.growth >= limits::BYTES / 8 {
            self.growth = 0;
            if self.tree.document.json().to_string().len() as u64 > limits::BYTES {
                self.tree.excess = Some(format!("the document is larger than {} MiB", limits::BYTES >> 20));
            }
        }
    }
}

fn is_import(element: &Object) -> bool {
    element.get("type").is_some_and(|kind| kind == "import")
}

/// What is at a dot path. A list has a `length`, as in JavaScript.
fn read(element: &Json, path: &str) -> Json {
    let mut found = element;
    for step in path.split(['.', '[', ']']).filter(|step| !step.is_empty()) {
        found = match (found, step.parse::<usize>()) {
            (Json::Array(items), _) if step == "length" => return items.len().into(),
            (Json::Array(_), Ok(index)) => &found[index],
            _ => &found[step],
        };
    }
    found.clone()
}
