//! Running a script on a stored document. It sees the document through the other tools' own operations.

use std::{
    cell::RefCell,
    time::{Duration, Instant},
};

use document::{
    Composition, Diagnostic, Document, Inputs, Json, Object, Time,
    edit::{Operation, Selection},
    value::Clock,
};
use schemars::JsonSchema;
use script::{Fault, Host, Imported, Outcome, Place, Script, Service, Stage, Timing};
use serde::Deserialize;
use serde_json::json;

use super::{
    Call, Caller, Effect, Reply, Tool, arguments,
    documents::Get,
    edit::measure,
    look::{BUDGET, Preview, Validate},
    render::{Batch, Render},
};
use crate::{Compiled, Draft, Error, Kind, Result, Studio};

const USUAL_SECONDS: f64 = 10.0;
/// Hosts give up on a call after about a minute, so a script and the wait for its renders share this long.
const MOST_SECONDS: f64 = 45.0;
const MOST_IMAGES: usize = 8;
const MOST_RENDERS: usize = 20;

/// Runs JavaScript on a document, as one revision, all or nothing: for many elements, computed motion, rigs and restyling.
/// Read `docs` topics "scripts" and "api" first. Returns the script's result, logs, warnings, previews and renders. Example:
/// const dots = [0,1,2].map(i => add({type:"ellipse", width:40, x:100+i*60, y:100}));
/// stagger(dots, 0.1, (dot, delay) => dot.animate({y:60}, {delay}).loop("alternate")); preview(); return dots[0].box()
#[derive(Deserialize, JsonSchema)]
pub(super) struct RunScript {
    /// The document.
    document_id: String,
    /// The body of a function.
    code: String,
    /// Data that the script sees as `input`.
    #[serde(default)]
    input: Object,
    /// For its random numbers.
    #[serde(default)]
    seed: u32,
    /// Default 10, at most 45.
    timeout_seconds: Option<f64>,
    /// Refuses if the document is no longer at this revision.
    expected_revision: Option<i64>,
    /// A note for the history.
    note: Option<String>,
}

/// What one run of a script has asked for.
#[derive(Default)]
struct Asked {
    images: Vec<Vec<u8>>,
    /// For each preview, its line and its times.
    previews: Vec<Json>,
    /// Each with the document as it was then, and its line.
    renders: Vec<(Render, Draft, Option<u32>)>,
}

struct Workbench<'a> {
    studio: &'a Studio,
    caller: &'a dyn Caller,
    /// What the document's `src`s mean. Its own document is not used.
    setting: Draft,
    asked: Asked,
}

impl Call for RunScript {
    const NAME: &str = "run_script";
    const TITLE: &str = "Run a script";
    const EFFECT: Effect = Effect::Adds;

    fn run(self, studio: &Studio, caller: &dyn Caller) -> Result<Reply> {
        let (started, seconds) = (Instant::now(), self.timeout_seconds.unwrap_or(USUAL_SECONDS));
        if !(seconds > 0.0 && seconds <= MOST_SECONDS) {
            return Err(Error::arguments(format!("`timeout_seconds` is above 0, and at most {MOST_SECONDS}")));
        }
        let (id, time_limit) = (&self.document_id, Duration::from_secs_f64(seconds));
        let script = Script { code: self.code, input: self.input, seed: self.seed, time_limit };
        // If another writer gets in first the script runs again, and only its last run counts.
        let last = RefCell::new(None);
        let revised = studio.revise(id, self.expected_revision, |mut draft, latest| {
            let document = std::mem::replace(&mut draft.document, Object::new().into());
            let mut bench = Workbench { studio, caller, setting: draft, asked: Asked::default() };
            let attempt = script::run(&script, &document, &mut bench).and_then(|outcome| {
                let number = latest + i64::from(outcome.document != document);
                Ok((bench.prepare(id, number, &outcome)?, outcome))
            });
            let draft = attempt.as_ref().map(|(_, outcome)| bench.draft(&outcome.document));
            let draft = draft.map_err(|fault| Error::new(Kind::Script, fault.message.clone()));
            last.replace(Some((attempt, bench.asked, latest)));
            Ok((draft?, self.note.clone(), Vec::new()))
        });
        let ((batch, outcome), asked) = match last.into_inner() {
            Some((Ok(made), asked, _)) => (made, asked),
            Some((Err(fault), _, revision)) => return Ok(failure(fault, &script.code, id, revision)),
            None => return revised,
        };
        let mut reply = Reply { images: asked.images, ..revised? };
        let lists =
            [("logs", json!(outcome.logs)), ("warnings", json!(outcome.warnings)), ("previews", json!(asked.previews))];
        let own =
            [("result", outcome.result)].into_iter().chain(lists.into_iter().filter(|(_, list)| *list != json!([])));
        reply.json = own.map(|(key, value)| (key.into(), value)).chain(reply.json).collect();
        if !batch.jobs.is_empty() {
            let wait = MOST_SECONDS - started.elapsed().as_secs_f64();
            let saved = |error: Error| Error { hint: format!("the script's changes are saved, but: {error}"), ..error };
            let mut rendered = batch.submit(studio, Some(wait), caller).map_err(saved)?;
            rendered.json.shift_remove("findings");
            reply.json.extend(rendered.json);
            (reply.failed, reply.files) = (rendered.failed, rendered.files);
        }
        Ok(reply)
    }
}

/// The reply to a script that has failed: an error, with its line and the logs.
fn failure(fault: Fault, code: &str, id: &str, revision: i64) -> Reply {
    let place = fault.line.map(|line| format!("line {line}: ")).unwrap_or_default();
    // A fix would be for a document that has not been kept.
    let findings = fault.findings.into_iter().filter(Diagnostic::is_error).take(20);
    let error = Error {
        findings: findings.map(|finding| Diagnostic { fix: Vec::new(), ..finding }).collect(),
        ..Error::new(
            Kind::Script,
            format!("{place}{}. Nothing was changed", fault.message.trim_end_matches('.')).replace("?.", "?"),
        )
    };
    let source = fault.line.and_then(|line| code.lines().nth(line.checked_sub(1)? as usize));
    let rest = json!({
        "line": fault.line,
        "code": source.map(|source| source.trim().chars().take(200).collect::<String>()),
        "logs": Some(fault.logs).filter(|logs| !logs.is_empty()),
        "document_id": id,
        "revision": revision,
    });
    Reply { failed: true, ..super::merged([json!(error), rest]).into() }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self { findings: error.findings, ..error.hint.into() }
    }
}

/// The arguments of a tool, less those that the script's own call has settled.
fn parse<T: Call>(given: Object) -> Result<T> {
    let mut schema = Tool::named(T::NAME)?.schema.clone();
    if let Some(known) = schema["properties"].as_object_mut() {
        known.retain(|key, _| !["document_id", "revision", "source", "base", "wait_seconds"].contains(&key.as_str()));
    }
    serde_json::from_value(arguments::coerce(given.into(), &schema, "")?)
        .map_err(|error| Error::arguments(error.to_string()))
}

impl Workbench<'_> {
    fn draft(&self, document: &Document) -> Draft {
        Draft { document: document.clone(), ..self.setting.clone() }
    }

    fn compile(&self, document: &Document) -> Compiled {
        self.studio.compile(&self.draft(document), &Inputs::default())
    }

    /// Checks the renders that were asked for. Those of the document as it ended up are of its new revision.
    fn prepare(&mut self, id: &str, revision: i64, outcome: &Outcome) -> script::Result<Batch> {
        let mut batch = Batch::default();
        for (mut render, draft, line) in self.asked.renders.drain(..) {
            let is_last = draft.document == outcome.document;
            let prepared = render.prepare(self.studio, draft, Some((id, is_last.then_some(revision))), &mut batch);
            prepared.map_err(|error| Fault { line, logs: outcome.logs.clone(), ..error.into() })?;
        }
        Ok(batch)
    }

    fn preview(&mut self, mut call: Preview, draft: Draft, line: Option<u32>) -> Result<Json> {
        call.subject.draft = Some(draft);
        // A third of the room is kept for those that may follow.
        call.budget = Some((BUDGET.saturating_sub(self.asked.images.iter().map(Vec::len).sum()) * 2) / 3);
        let Reply { json, images, .. } = call.run(self.studio, self.caller)?;
        let (first, all) = (self.asked.images.len() + 1, self.asked.images.iter().chain(&images));
        if all.clone().count() > MOST_IMAGES || all.map(Vec::len).sum::<usize>() > BUDGET {
            let hint = format!(
                "a script can attach {MOST_IMAGES} images, of {} KB in all; put more `times` on one sheet",
                BUDGET / 1000
            );
            return Err(Error::arguments(hint));
        }
        self.asked.previews.push(
            json!({ "line": line, "images": Vec::from_iter(first..first + images.len()), "times": json["times"] }),
        );
        self.asked.images.extend(images);
        Ok(json!({ "times": json["times"], "findings": json["findings"] }))
    }
}

impl Host for Workbench<'_> {
    fn stage(&mut self, document: &Document) -> script::Result<Box<dyn Stage>> {
        let compiled = self.compile(document);
        Error::refuse(&compiled.findings, Diagnostic::is_structural)?;
        Ok(Box::new(compiled))
    }

    fn measure(&self, document: &Document, target: &Selection, key: &str) -> script::Result<Option<f64>> {
        let mut refusal = Ok(());
        let compile = || {
            let compiled = self.compile(document);
            refusal = Error::refuse(&compiled.findings, Diagnostic::is_structural);
            compiled
        };
        let amount = measure(compile, target, key);
        Ok(refusal.map(|()| amount)?)
    }

    fn serve(
        &mut self,
        service: Service,
        document: &Document,
        given: Object,
        line: Option<u32>,
    ) -> script::Result<Json> {
        let draft = self.draft(document);
        Ok(match service {
            Service::Describe => {
                let mut call = parse::<Get>(given)?;
                call.subject.draft = Some(draft);
                call.run(self.studio, self.caller)?.json.into()
            }
            Service::Validate => {
                let mut call = parse::<Validate>(given)?;
                call.subject.draft = Some(draft);
                call.run(self.studio, self.caller)?.json.into()
            }
            Service::Preview => self.preview(parse(given)?, draft, line)?,
            Service::Render if self.asked.renders.len() == MOST_RENDERS => {
                return Err(format!(
                    "a script can ask for {MOST_RENDERS} renders; one with `variants` makes more files"
                )
                .into());
            }
            Service::Render => {
                let call = parse(given)?;
                self.stage(document)?;
                self.asked.renders.push((call, draft, line));
                Json::Null
            }
        })
    }

    fn import(&mut self, document: &Document, operation: &Operation) -> script::Result<Imported> {
        let mut draft = self.draft(document);
        let (mut operations, notes) = self.studio.take_imports(&mut draft, std::slice::from_ref(operation))?;
        self.setting.pinned = draft.pinned;
        Ok(Imported { document: draft.document, operation: operations.swap_remove(0), notes, warnings: draft.warnings })
    }

    fn lookup(&self, name: &str) -> String {
        crate::manual::lookup(name)
    }

    fn is_gone(&self) -> bool {
        self.caller.is_gone()
    }
}

impl Stage for Compiled {
    fn composition(&self) -> &Composition {
        self.scene().composition()
    }

    fn timing(&self, node: usize) -> Timing<'_> {
        let span = &self.scene().spans()[node];
        let clock = Clock { now: Time::ZERO, duration: span.length, moments: &span.moments };
        Timing { start: span.start, clock, showing: span.showing }
    }

    fn places(&self, time: Time) -> Vec<Place> {
        let place = |placed: scene::Placed| Place {
            node: placed.node,
            layout: placed.layout,
            bounds: placed.bounds,
            body: placed.body,
            is_frame: placed.is_frame,
            ink: Box::new(move |into, halo| scene::Gauge { into, halo }.around(&placed.picture)),
            lines: placed.text.map(|text| text.lines).unwrap_or_default(),
            outer: placed.outer,
            matrix: placed.matrix,
            font_size: placed.font_size,
            opacity: placed.ambient.opacity,
        };
        self.scene().pictures(time).into_iter().map(place).collect()
    }
}
