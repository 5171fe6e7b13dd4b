//! Expressions, which are JavaScript. They are run once, in an engine that reaches nothing, and become keyframes.

use std::{
    cell::Cell,
    rc::Rc,
    time::{Duration, Instant},
};

use document::{Diagnostic, Json, Object, Severity};
use rquickjs::{Context, Function, Module, Runtime};

use super::slots::visit;
use crate::import::Import;

const MEMORY: usize = 512 << 20;
const STACK: usize = 1 << 20;
/// How often the engine may look up from one expression, and from all. It does so after so many steps, on any machine.
const STEPS: (u32, u32) = (1500, 8000);
/// Some single steps are slow.
const TIME: Duration = Duration::from_secs(10);

/// Each comes after those that it imports.
const MODULES: [(&str, &str); 4] = [
    ("values.js", include_str!("../../js/values.js")),
    ("property.js", include_str!("../../js/property.js")),
    ("tree.js", include_str!("../../js/tree.js")),
    ("bake.js", include_str!("../../js/bake.js")),
];

/// The `loop` for the keyframes of a property whose expression only repeats them all.
pub(super) fn repeat(code: &Json) -> Option<Json> {
    let code = code.as_str().filter(|code| code.len() < 80)?.replace("var $bm_rt", "").replace("$bm_rt", "");
    let code = code.replace(|c: char| c.is_whitespace() || ";='\"".contains(c), "").to_lowercase();
    match code.strip_prefix("loopout(")?.strip_suffix(')')?.trim_end_matches(",0") {
        "" | "cycle" => Some(true.into()),
        "pingpong" => Some("alternate".into()),
        _ => None,
    }
}

/// For each of `count` numbered properties, what `bake.js` makes of it.
fn run(text: String, rate: f64, count: usize) -> rquickjs::Result<Vec<Json>> {
    let runtime = Runtime::new()?;
    runtime.set_memory_limit(MEMORY);
    runtime.set_max_stack_size(STACK);
    let (started, steps) = (Instant::now(), Rc::new(Cell::new((0, 0))));
    let taken = steps.clone();
    runtime.set_interrupt_handler(Some(Box::new(move || {
        taken.update(|(own, all)| (own + 1, all + 1));
        taken.get().0 > STEPS.0 || taken.get().1 > STEPS.1 || started.elapsed() > TIME
    })));
    Context::full(&runtime)?.with(|ctx| {
        MODULES.iter().try_for_each(|(name, source)| Module::evaluate(ctx.clone(), *name, *source)?.finish::<()>())?;
        ctx.globals().get::<_, Function<'_>>("$prepare")?.call::<_, ()>((text, rate))?;
        let bake = ctx.globals().get::<_, Function<'_>>("$bake")?;
        let result = |number: usize| {
            steps.update(|(_, all)| (0, all));
            let has_room = steps.get().1 < STEPS.1 && started.elapsed() < TIME;
            let text = has_room.then(|| bake.call::<_, String>((number,)).inspect_err(|_| drop(ctx.catch())).ok());
            let result = text.flatten().and_then(|text| serde_json::from_str(&text).ok());
            result.unwrap_or_else(|| serde_json::json!({ "error": "it takes too long" }))
        };
        Ok((0..count).map(result).collect())
    })
}

/// Puts keyframes in place of each expression but those that only [repeat].
pub(super) fn bake(root: &mut Json, rate: f64, import: &mut Import) {
    let mut count = 0;
    visit(root, &mut |holder: &mut Object| {
        holder.shift_remove("number");
        if holder.contains_key("k") && holder.get("x").is_some_and(|code| code.is_string() && repeat(code).is_none()) {
            holder.insert("number".into(), count.into());
            count += 1;
        }
    });
    if count == 0 {
        return;
    }
    let text = root.to_string();
    let engine = std::thread::Builder::new().stack_size(STACK * 8).spawn(move || run(text, rate, count).ok());
    let Some(mut results) = engine.ok().and_then(|engine| engine.join().ok()?) else {
        return import.leave_out("layers", "expressions, in place of which their keyframes play");
    };
    visit(root, &mut |holder| {
        let Some(result) = holder.shift_remove("number").and_then(|number| results.get_mut(number.as_u64()? as usize))
        else {
            return;
        };
        if let Some(error) = result["error"].as_str() {
            let error: String = error.chars().take(100).collect();
            import.leave_out("layers", &format!("an expression ({error}), in place of which its keyframes play"));
        }
        if result["random"] == true {
            let message = "`wiggle` and `random` in expressions draw other numbers here than in After Effects";
            import.report(Diagnostic::new(Severity::Note, "not-imported", "layers", message));
        }
        holder.extend(result.get_mut("k").map(|keys| ("k".into(), keys.take())));
    });
}
