//! Variables: their declarations, and the checks on the values given for them.

use expr::{Value, did_you_mean};
use kurbo::Size;
use peniko::Color;

use super::Reader;
use crate::{
    Diagnostic, Json, Object,
    schema::Type,
    value::{Literal, expected, number, one_of},
};

choice! {
    /// What a variable holds, or what each item of it does.
    pub(crate) enum Holds {
        Text = "text", Number = "number", Boolean = "boolean", Color = "color",
        Image = "image", Video = "video", Audio = "audio", Media = "media", Record = "record",
    }
}

/// A variable's `type`.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct VariableType {
    holds: Holds,
    list: bool,
}

impl Literal for VariableType {
    const TYPE: Type = Type::Choice(Holds::WORDS);

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        let item = json.as_str().and_then(|word| word.strip_suffix("[]"));
        let advice = |why| format!("{why}. A record that has a `type` of its own goes under `default`");
        let holds = Holds::ALL[one_of(&item.map_or_else(|| json.clone(), Json::from), Holds::WORDS).map_err(advice)?];
        Ok(Self { holds, list: item.is_some() })
    }
}

impl Literal for Json {
    const TYPE: Type = Type::Named("any");

    fn parse(json: &Json, _: Size) -> Result<Self, String> {
        Ok(json.clone())
    }
}

fields! {
    /// What a variable takes.
    pub(crate) struct Declaration {
        /// What it holds. Add `[]` for a list, as in `image[]`.
        r#type: VariableType,
        /// Its value when none is given.
        default: Json,
        /// Whether it may be left without a value, which `if` then counts as false.
        optional: bool,
        /// The least that a number may be, or the fewest items of a list or characters of a text.
        min: Option<f64>,
        /// The most, likewise.
        max: Option<f64>,
        /// Another name that its value may be given under. For a list, a name with `*` gathers the values that match, as `photo_*` does `photo_1` and `photo_2`.
        column: Option<String>,
        /// What it is for, for whoever fills it in.
        description: Option<String>,
    }
}

/// Whether a variable is written as a declaration, and not as a plain value.
pub(crate) fn is_declaration(json: &Json) -> bool {
    json.get("type").is_some() || json.get("default").is_some()
}

impl VariableType {
    /// The type that a plain value stands for. Its lists may hold anything.
    fn of(json: &Json) -> Option<Self> {
        let holds = match json {
            Json::Bool(_) => Holds::Boolean,
            Json::Number(_) => Holds::Number,
            Json::Object(_) => Holds::Record,
            Json::String(_) => Holds::Text,
            Json::Null | Json::Array(_) => return None,
        };
        Some(Self { holds, list: false })
    }

    /// Checks a value. Text is taken for the value that it spells, as a command line or a spreadsheet gives it.
    fn accept(self, json: &Json) -> Result<Json, String> {
        let spelled = || json.as_str().and_then(|text| serde_json::from_str::<Json>(text).ok());
        if self.list {
            let items = match spelled().filter(Json::is_array).unwrap_or_else(|| json.clone()) {
                Json::Array(items) => items,
                only => vec![only],
            };
            let item =
                |(json, place)| Self { list: false, ..self }.accept(json).map_err(|why| format!("item {place}: {why}"));
            return items.iter().zip(1..).map(item).collect();
        }
        match self.holds {
            Holds::Number => number(json).map_or_else(|| expected("a number", json), |value| Ok(value.into())),
            Holds::Boolean => match Value::from(json).to_string().trim().to_lowercase().as_str() {
                "true" | "yes" | "1" => Ok(true.into()),
                "false" | "no" | "0" => Ok(false.into()),
                _ => expected("true or false", json),
            },
            Holds::Color => Color::parse(json, Size::ZERO).map(|_| json.clone()),
            Holds::Record => Some(spelled().unwrap_or_else(|| json.clone()))
                .filter(Json::is_object)
                .map_or_else(|| expected("an object", json), Ok),
            _ => String::parse(json, Size::ZERO).map(Json::from),
        }
    }
}

impl Declaration {
    fn accept(&self, json: &Json) -> Result<Json, String> {
        let value = self.r#type.accept(json)?;
        let (size, unit) = match &value {
            Json::Array(items) => (items.len() as f64, " items"),
            Json::String(text) => (text.chars().count() as f64, " characters"),
            other => (other.as_f64().unwrap_or_default(), ""),
        };
        match (self.min, self.max) {
            (Some(min), _) if size < min => Err(format!("expected at least {min}{unit}, found {size}")),
            (_, Some(max)) if size > max => Err(format!("expected at most {max}{unit}, found {size}")),
            _ => Ok(value),
        }
    }

    /// Whether a value given under `name` is this variable's.
    fn claims(&self, name: &str) -> bool {
        self.column.as_deref().is_some_and(|column| match column.split_once('*') {
            Some((head, tail)) => name.strip_prefix(head).is_some_and(|rest| rest.ends_with(tail)),
            None => column == name,
        })
    }

    /// The value given for it. An empty cell is no value, unless the variable is text.
    fn given(&self, name: &str, values: &Object) -> Option<Json> {
        let VariableType { holds, list } = self.r#type;
        let filled = |json: &&Json| !json.is_null() && (*json != "" || holds == Holds::Text && !list);
        let mut columns: Vec<_> = values.iter().filter(|(key, json)| self.claims(key) && filled(json)).collect();
        // Shorter names first puts `photo_2` before `photo_10`.
        columns.sort_by_key(|(key, _)| (key.len(), *key));
        values.get(name).filter(filled).cloned().or_else(|| match columns.as_slice() {
            [] => None,
            [(_, only)] => Some((*only).clone()),
            several => Some(several.iter().map(|(_, json)| (*json).clone()).collect()),
        })
    }

    /// Something of the right type, so that the rest of a template can be checked before it is filled in.
    fn stand_in(&self, name: &str) -> Json {
        let item = match self.r#type.holds {
            Holds::Text => name.into(),
            Holds::Number => self.min.filter(|_| !self.r#type.list).unwrap_or(1.0).into(),
            Holds::Boolean => true.into(),
            Holds::Color => "gray".into(),
            Holds::Record => Object::new().into(),
            Holds::Image | Holds::Video | Holds::Audio | Holds::Media => Json::Null,
        };
        if self.r#type.list { vec![item; self.min.unwrap_or(1.0).clamp(1.0, 100.0) as usize].into() } else { item }
    }
}

impl Reader<'_> {
    /// Brings the variables of `declared` into scope, with the values in `given`, and returns the names in
    /// `given` that none of them takes. A variable that is left with no value is an error of the rule `unfilled`.
    pub(super) fn declare(&mut self, declared: &Json, given: &Object, unfilled: &'static str) -> Vec<String> {
        let mut unclaimed: Vec<_> = given.keys().cloned().collect();
        let declared = if declared.is_null() { None } else { self.required(declared, &[]) };
        for (name, json) in declared.into_iter().flatten() {
            let value = self.at(name, |reader| {
                if name.starts_with(|c: char| c.is_ascii_digit())
                    || !name.chars().all(|c| c.is_alphanumeric() || c == '_')
                {
                    return reader
                        .fail("bad-value", "a variable's name is letters, digits and `_`, and starts with no digit");
                }
                if !is_declaration(json) {
                    unclaimed.retain(|key| key != name);
                    return reader.plain(json, given.get(name));
                }
                let mut declaration: Declaration = reader.object(json, &[])?;
                if json["type"].is_null() {
                    let list = declaration.default.as_array();
                    let item = VariableType::of(list.and_then(|items| items.first()).unwrap_or(&declaration.default));
                    declaration.r#type = VariableType { list: list.is_some(), ..item.unwrap_or_default() };
                }
                unclaimed.retain(|key| key != name && !declaration.claims(key));
                Some(reader.declared(name, &declaration, given, unfilled).unwrap_or_else(|| declaration.stand_in(name)))
            });
            self.scope.push((name.clone(), Value::from(&value.unwrap_or_default())));
        }
        unclaimed
    }

    /// A variable written as its value. Text that is given for it is read as that value's type.
    fn plain(&mut self, written: &Json, given: Option<&Json>) -> Option<Json> {
        let result = match (given.filter(|given| !given.is_null()), VariableType::of(written)) {
            (None, _) => return self.filled(written).map(|value| value.into_owned()),
            (Some(given @ Json::String(_)), Some(kind)) => kind.accept(given),
            (Some(Json::String(text)), None) if written.is_array() => {
                Ok(serde_json::from_str::<Vec<Json>>(text).unwrap_or_else(|_| vec![text.as_str().into()]).into())
            }
            (Some(given), _) => Ok(given.clone()),
        };
        result.map_or_else(|why| self.fail("bad-variable", why).or(Some(written.clone())), Some)
    }

    fn declared(
        &mut self,
        name: &str,
        declaration: &Declaration,
        given: &Object,
        unfilled: &'static str,
    ) -> Option<Json> {
        match declaration.given(name, given).unwrap_or_else(|| declaration.default.clone()) {
            Json::Null if declaration.optional => Some(Json::Null),
            Json::Null => self.fail(
                unfilled,
                format!(
                    "`{name}` ({}) has no value; give it one, or a `default`, or make it `optional`",
                    declaration.r#type.holds.word()
                ),
            ),
            value => declaration
                .accept(&value)
                .map_or_else(|why| self.fail("bad-variable", format!("`{name}`: {why}")), Some),
        }
    }

    /// Reports values that were given for variables that `declared` does not have.
    pub(super) fn undeclared(&mut self, names: &[String], declared: &Json) {
        for name in names {
            let known: Vec<_> = declared.as_object().into_iter().flat_map(Object::keys).map(String::as_str).collect();
            let advice = match did_you_mean(name, known.iter().copied()) {
                near if near.is_empty() && !known.is_empty() => format!("; there are {}", known.join(", ")),
                near => near,
            };
            self.report(Diagnostic::error(
                "unknown-variable",
                self.path.clone(),
                format!("no variable is called `{name}`{advice}"),
            ));
        }
    }
}
