//! Which elements a script is looking for.

use std::collections::HashSet;

use document::{Json, Object};
use serde::Deserialize;

use crate::tree::children;

/// What elements are to match. `*` stands for any text.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Query {
    /// An id or a name.
    pub(crate) called: Option<String>,
    pub(crate) id: Option<String>,
    pub(crate) name: Option<String>,
    pub(crate) r#type: Option<String>,
    pub(crate) text: Option<String>,
}

fn glob(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |text, part| Some(text.split_once(part)?.1))).is_some()
}

/// The words of a text, whichever form it is written in.
fn words(text: &Json) -> String {
    match text {
        Json::Array(runs) => runs.iter().map(words).collect(),
        Json::Object(run) => ["text", "value", "keyframes"].iter().filter_map(|key| run.get(*key)).map(words).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

impl Query {
    /// The ids of the first `most` elements under one that match, in paint order. A component is looked into where it is
    /// first used, and under the root also if it never is.
    pub(crate) fn search(&self, holder: &Json, components: &Json, most: usize) -> Vec<String> {
        let (mut found, mut entered) = (Vec::new(), HashSet::new());
        let mut unused = holder["components"].as_object().into_iter().flat_map(Object::iter);
        let (mut open, mut next) = (Vec::new(), Some(holder));
        while found.len() < most {
            while let Some(element) = next {
                open.push(children(element).iter());
                let name = element["ref"].as_str().filter(|name| entered.insert(*name));
                next = name.map(|name| &components[name]);
            }
            next = match open.last_mut().map(Iterator::next) {
                Some(Some(element)) => {
                    found.extend(element["id"].as_str().filter(|_| self.matches(element)).map(String::from));
                    Some(element)
                }
                Some(None) => open.pop().and(None),
                None => match unused.find(|(name, _)| entered.insert(name)) {
                    Some((_, component)) => Some(component),
                    None => break,
                },
            };
        }
        found
    }

    pub(crate) fn matches(&self, element: &Json) -> bool {
        let is = |pattern: &String, key| element[key].as_str().is_some_and(|text| glob(pattern, text));
        [(&self.id, "id"), (&self.name, "name"), (&self.r#type, "type")]
            .iter()
            .all(|(pattern, key)| pattern.as_ref().is_none_or(|pattern| is(pattern, *key)))
            && self.called.as_ref().is_none_or(|pattern| is(pattern, "id") || is(pattern, "name"))
            && self.text.as_ref().is_none_or(|part| glob(&format!("*{part}*"), &words(&element["text"])))
    }
}
