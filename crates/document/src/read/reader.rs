//! The reader's state: where it is, what names mean there, and what it has found.

use std::{borrow::Cow, collections::HashSet, fmt::Write};

use expr::{Binding, Expr, Locale, Names, Template, Value, did_you_mean};
use kurbo::Size;

use super::{Part, Read};
use crate::{
    Diagnostic, Json, Object,
    model::{Moments, Node},
    value::{Clock, expected},
};

/// Past this, more findings help nobody.
const MAX_FINDINGS: usize = 200;

/// Reads JSON into typed values.
#[derive(Debug, Default)]
pub(crate) struct Reader<'a> {
    pub(super) components: Option<&'a Object>,
    pub(super) canvas: Size,
    pub(super) locale: Locale,
    /// Later names hide earlier ones.
    pub(super) scope: Vec<(String, Value)>,
    pub(super) path: String,
    /// The id of the element being read.
    pub(super) id: Option<String>,
    /// The length of the part of `path` that leads to the element being read.
    pub(super) element_at: usize,
    /// Whether the JSON in hand is a variable's value, in which nothing is evaluated.
    data: bool,
    /// Whether this part of the document is left out, so that only what is wrong whatever the data counts.
    pub(super) dry: bool,
    /// The paths of the parts that were read dry, and of the components that were used.
    pub(super) visited: HashSet<String>,
    pub(super) depth: usize,
    pub(super) nodes: Vec<Node>,
    pub(super) findings: Vec<Diagnostic>,
    /// Counts the faults that `findings` leaves out too.
    pub(super) faults: usize,
    pub(crate) moments: Moments,
}

impl Names for Reader<'_> {
    fn get(&mut self, path: &[String]) -> Option<Binding> {
        let slot = || Clock::NAMES.iter().position(|name| path == [*name]).map(Binding::Slot);
        self.constant(&path[0]).map(Binding::Value).or_else(slot)
    }

    fn locale(&self) -> Locale {
        self.locale.clone()
    }
}

impl Reader<'_> {
    /// Reads a value. `null` means that it is not set.
    pub(crate) fn value<T: Read>(&mut self, json: &Json) -> Option<T> {
        match json {
            Json::Null => None,
            Json::String(text) if !T::READS_TEMPLATES && !self.data && Template::is_in(text) => {
                let filled = self.filled(json)?;
                self.as_data(|reader| reader.value(&filled))
            }
            _ => T::read(json, self),
        }
    }

    /// `json` with every `{{ }}` in it filled in.
    pub(super) fn filled<'j>(&mut self, json: &'j Json) -> Option<Cow<'j, Json>> {
        fn has_template(json: &Json) -> bool {
            match json {
                Json::String(text) => Template::is_in(text),
                Json::Array(items) => items.iter().any(has_template),
                Json::Object(object) => object.values().any(has_template),
                _ => false,
            }
        }
        if self.data || !has_template(json) {
            return Some(Cow::Borrowed(json));
        }
        let mut owned = |json| self.filled(json).map(Cow::into_owned);
        Some(Cow::Owned(match json {
            Json::Array(items) => items.iter().map(owned).collect::<Option<_>>()?,
            Json::Object(object) => {
                object.iter().map(|(key, value)| Some((key.clone(), owned(value)?))).collect::<Option<_>>()?
            }
            _ => {
                let template = self.template(json.as_str()?)?;
                self.evaluated(template.eval(&[]))?.to_json()
            }
        }))
    }

    /// Reads an object whose keys are those of `T`.
    pub(crate) fn object<T: Part + Default>(&mut self, json: &Json, required: &[&str]) -> Option<T> {
        let mut value = T::default();
        if !json.is_object() {
            let keys: Vec<_> = value.fields().iter().map(|field| field.name).collect();
            return self.check(expected(&format!("an object with {}", keys.join(", ")), json));
        }
        let object = self.required(json, required)?;
        self.parts(object, &mut [&mut value], &[]);
        Some(value)
    }

    /// `json` as an object that has all of `keys`.
    pub(crate) fn required<'j>(&mut self, json: &'j Json, keys: &[&str]) -> Option<&'j Object> {
        let Some(object) = json.as_object() else { return self.check(expected("an object", json)) };
        let Some(missing) = keys.iter().find(|key| object.get(**key).is_none_or(Json::is_null)) else {
            return Some(object);
        };
        let found = object.keys().map(|key| format!("`{key}`")).collect::<Vec<_>>().join(", ");
        self.fail(
            "missing-key",
            format!("`{missing}` is missing{}{found}", if found.is_empty() { "" } else { "; found " }),
        )
    }

    /// Gives each key of an object to the part that has it. The caller reads the keys in `others` itself.
    pub(crate) fn parts(&mut self, object: &Object, parts: &mut [&mut dyn Part], others: &[&str]) {
        for (key, json) in object {
            self.part(key, json, parts, others);
        }
    }

    pub(super) fn part(&mut self, key: &str, json: &Json, parts: &mut [&mut dyn Part], others: &[&str]) {
        self.at(key, |reader| {
            if !others.contains(&key) && !parts.iter_mut().any(|part| part.set(key, json, reader)) {
                let fields = parts.iter().flat_map(|part| part.fields()).map(|field| field.name);
                reader.unknown_key(key, json, &fields.chain(others.iter().copied()).collect::<Vec<_>>());
            }
        });
    }

    /// Reports the keys of an object that are not among `keys`.
    pub(crate) fn only_keys(&mut self, object: &Object, keys: &[&str]) {
        self.parts(object, &mut [], keys);
    }

    /// Reads what lies under a key.
    pub(crate) fn at<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        self.path += if length == 0 { "" } else { "." };
        self.path += key;
        let value = read(self);
        self.path.truncate(length);
        value
    }

    /// Reads each item of a list, and gives nothing if any has a fault.
    pub(crate) fn list<T>(
        &mut self,
        json: &Json,
        mut read: impl FnMut(&Json, &mut Self) -> Option<T>,
    ) -> Option<Vec<T>> {
        let Some(items) = json.as_array() else { return self.check(expected("a list", json)) };
        let (length, faults) = (self.path.len(), self.faults);
        let mut values = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            _ = write!(self.path, "[{index}]");
            values.extend(read(item, self));
            self.path.truncate(length);
        }
        (self.faults == faults).then_some(values)
    }

    /// The value, or else reports why there is none.
    pub(crate) fn check<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_or_else(|message| self.fail("bad-value", message), Some)
    }

    /// Reports an error at the current place.
    pub(crate) fn fail<T>(&mut self, rule: &'static str, message: impl Into<String>) -> Option<T> {
        self.report(Diagnostic::error(rule, self.path.clone(), message));
        None
    }

    pub(super) fn report(&mut self, finding: Diagnostic) {
        self.faults += 1;
        let depends_on_data = self.data || ["bad-expression", "unknown-name"].contains(&finding.rule);
        // The copies of a list's element share their faults.
        let known =
            self.findings.iter().any(|known| (&known.path, &known.message) == (&finding.path, &finding.message));
        if !(known || self.dry && depends_on_data) && self.findings.len() < MAX_FINDINGS {
            self.findings.push(Diagnostic { id: self.id.clone(), ..finding });
        }
    }

    /// The result of some work on an expression, or else reports why there is none.
    pub(crate) fn evaluated<T>(&mut self, result: Result<T, expr::Error>) -> Option<T> {
        match result {
            Ok(value) => Some(value),
            Err(expr::Error::Invalid(message)) => self.fail("bad-expression", message),
            Err(expr::Error::Unknown(name)) => {
                let first = name.split('.').next().unwrap_or_default();
                let near = did_you_mean(first, self.scope.iter().map(|(name, _)| name.as_str()));
                let advice = if near.is_empty() { "; declare it under `variables`" } else { &near };
                self.fail("unknown-name", format!("nothing is called `{name}` here{advice}"))
            }
        }
    }

    pub(crate) fn template(&mut self, text: &str) -> Option<Template> {
        let template = if self.data { Ok(Template::literal(text)) } else { Template::compile(text, self) };
        self.evaluated(template)
    }

    pub(crate) fn expression(&mut self, source: &str) -> Option<Expr> {
        let expr = Expr::parse(source).and_then(|expr| expr.bind(self));
        self.evaluated(expr)
    }

    /// What a template gives at the start of an element, which shows the type of all its results.
    pub(crate) fn sample(&mut self, template: &Template) -> Option<Value> {
        self.evaluated(template.eval(&[0.0, 1.0]))
    }

    /// The value of a variable.
    pub(crate) fn constant(&self, name: &str) -> Option<Value> {
        self.scope.iter().rev().find(|(known, _)| known == name).map(|(_, value)| value.clone())
    }

    pub(crate) fn in_data(&self) -> bool {
        self.data
    }

    /// Reads JSON that came from a variable.
    pub(crate) fn as_data<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.data, true);
        let value = read(self);
        self.data = before;
        value
    }

    /// Reads something that is written somewhere else, such as a component.
    pub(super) fn elsewhere<T>(&mut self, path: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let before = (std::mem::replace(&mut self.path, path.into()), self.element_at);
        self.element_at = path.len();
        let value = read(self);
        (self.path, self.element_at) = before;
        value
    }

    /// Checks something that is left out, once, and keeps nothing of it but its faults.
    pub(super) fn dry_run(&mut self, read: impl FnOnce(&mut Self)) {
        if self.visited.insert(self.path.clone()) {
            let before = (std::mem::replace(&mut self.dry, true), std::mem::take(&mut self.moments), self.faults);
            let count = self.nodes.len();
            read(self);
            self.nodes.truncate(count);
            (self.dry, self.moments, self.faults) = before;
        }
    }

    pub(crate) fn path(&self) -> &str {
        &self.path
    }
}
