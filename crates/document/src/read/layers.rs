//! The keys that decide whether an element is there and what it says: `for_each`, `if`, `when` and `use`.

use std::{borrow::Cow, rc::Rc};

use expr::{Value, did_you_mean};
use kurbo::Size;

use super::Reader;
use crate::{
    Json, Object,
    edit::pointer,
    limits,
    model::{Identity, Node},
    value::{Literal, expected},
};

/// The keys that this module reads, and what each means.
pub(super) const KEYS: [(&str, &str, &str); 4] = [
    (
        "for_each",
        "expression",
        "Makes one copy for each item of a list, or so many copies. In them `i` counts from 0, and `n` is how many.",
    ),
    ("as", "text", "The name of the item in each copy. Default `item`."),
    ("if", "expression", "Leaves it out unless this is true. It then takes no space or time."),
    (
        "when",
        "list",
        "Keys to change under a condition: `[{\"if\": \"aspect > 1\", \"set\": {\"direction\": \"row\"}}]`. Later ones win.",
    ),
];

/// One key of an element, and where it is written.
pub(super) struct Entry<'j> {
    pub(super) key: &'j str,
    pub(super) json: Cow<'j, Json>,
    pub(super) holder: Rc<str>,
}

/// An element's keys, gathered from its component, itself and its conditions.
#[derive(Default)]
pub(super) struct Layers<'j> {
    pub(super) entries: Vec<Entry<'j>>,
    /// The keys of conditions that do not hold, to be checked all the same.
    pub(super) unused: Vec<Entry<'j>>,
    pub(super) component: Option<String>,
}

impl<'j> Layers<'j> {
    pub(super) fn take(&mut self, key: &str) -> Option<Entry<'j>> {
        self.entries.iter().position(|entry| entry.key == key).map(|index| self.entries.remove(index))
    }

    pub(super) fn lay(&mut self, object: &'j Object, holder: &str, except: &[&str]) {
        let holder: Rc<str> = holder.into();
        for (key, json) in object {
            if !except.contains(&key.as_str()) && !KEYS.iter().any(|(known, ..)| known == key) {
                self.take(key);
                self.entries.push(Entry { key, json: Cow::Borrowed(json), holder: holder.clone() });
            }
        }
    }

    /// Merges one key of a `set`, which may be a dot path.
    fn merge(&mut self, path: &'j str, json: &Json, holder: &Rc<str>) -> Result<(), String> {
        let key = path.split(['.', '[']).next().unwrap_or_default();
        let before = self.take(key).map(|entry| (key.to_owned(), entry.json.into_owned()));
        let mut object = Json::Object(before.into_iter().collect());
        pointer::set(&mut object, path, json)?;
        let json = object.get_mut(key).map(Json::take).unwrap_or_default();
        self.entries.push(Entry { key, json: Cow::Owned(json), holder: holder.clone() });
        Ok(())
    }
}

impl<'a> Reader<'a> {
    /// Reads an entry of `elements`, which gives any number of nodes.
    pub(super) fn element(&mut self, json: &Json, container: Option<usize>) {
        let Some(object) = self.required(json, &[]) else { return };
        let id = object.get("id").and_then(Json::as_str).map(String::from);
        let outer = (std::mem::replace(&mut self.id, id), std::mem::replace(&mut self.element_at, self.path.len()));
        self.depth += 1;
        if self.depth > limits::DEPTH {
            self.fail::<()>("limit", format!("elements are nested more than {} deep", limits::DEPTH));
        } else if let Some(source) = object.get("for_each").filter(|source| !source.is_null()) {
            self.copies(object, source, container);
        } else {
            self.copy(object, container, None);
        }
        self.depth -= 1;
        (self.id, self.element_at) = outer;
    }

    fn copies(&mut self, object: &Object, source: &Json, container: Option<usize>) {
        let name: Option<String> = self.at("as", |reader| reader.value(object.get("as")?));
        let items = self.at("for_each", |reader| match reader.formula(source)? {
            Value::List(items) => Some(items.to_vec()),
            Value::Null => Some(Vec::new()),
            Value::Number(count) if count <= limits::ELEMENTS as f64 => {
                Some((0..count as u32).map(|index| f64::from(index).into()).collect())
            }
            other => {
                reader.check(expected(&format!("a list, or a count up to {}", limits::ELEMENTS), &other.to_json()))
            }
        });
        let items = items.unwrap_or_default();
        if items.is_empty() || self.dry {
            return self.leave_out(object, container, None);
        }
        let outer = self.scope.len();
        for (index, item) in items.iter().enumerate() {
            self.scope.push(("i".into(), (index as f64).into()));
            self.scope.push(("n".into(), (items.len() as f64).into()));
            self.scope.push((name.clone().unwrap_or_else(|| "item".into()), item.clone()));
            self.copy(object, container, Some(index));
            self.scope.truncate(outer);
            if self.is_full() {
                break;
            }
        }
    }

    /// Whether the document has grown past its limit, which is then reported.
    pub(super) fn is_full(&mut self) -> bool {
        let full = self.nodes.len() > limits::ELEMENTS;
        if full {
            let message = format!("the document expands to more than {} elements", limits::ELEMENTS);
            self.elsewhere("elements", |reader| reader.fail::<()>("limit", message));
        }
        full
    }

    /// The value of a key that holds an expression without `{{ }}`, or else a plain value.
    fn formula(&mut self, json: &Json) -> Option<Value> {
        match json.as_str() {
            Some(source) => self.expression(source).and_then(|expr| self.evaluated(expr.eval(&[]))),
            None => self.filled(json).map(|value| Value::from(&*value)),
        }
    }

    fn holds(&mut self, object: &Object) -> bool {
        let condition = object.get("if").filter(|condition| !condition.is_null());
        condition.is_none_or(|json| self.at("if", |reader| reader.formula(json)).is_some_and(|value| value.is_true()))
    }

    fn copy(&mut self, object: &Object, container: Option<usize>, copy: Option<usize>) {
        if !self.holds(object) || !self.build(object, container, copy) {
            self.leave_out(object, container, copy);
        }
    }

    fn leave_out(&mut self, object: &Object, container: Option<usize>, copy: Option<usize>) {
        self.dry_run(|reader| _ = reader.build(object, None, None));
        let identity = Identity { id: self.id.clone(), ..Identity::default() };
        self.add(Node { path: self.path.clone(), copy, container, identity, ..Node::default() });
    }

    /// Adds the node that an element stands for, unless it has a fault that leaves nothing of it.
    fn build(&mut self, object: &Object, container: Option<usize>, copy: Option<usize>) -> bool {
        let outer = self.scope.len();
        let mut layers = Layers::default();
        let built = self.gather(object, &mut layers, &mut Vec::new()).and_then(|()| self.node(layers, container, copy));
        self.scope.truncate(outer);
        built.is_some()
    }

    /// Lays an element's keys over those of its component. `chain` has the components that led here.
    fn gather<'j>(&mut self, object: &'j Object, layers: &mut Layers<'j>, chain: &mut Vec<String>) -> Option<()>
    where
        'a: 'j,
    {
        // A component's own `variables` are its declarations, which its user has dealt with.
        let mut except = if chain.is_empty() { vec![] } else { vec!["variables"] };
        if object.get("type").is_some_and(|kind| kind == "use") {
            self.instantiate(object, layers, chain)?;
            except = vec!["type", "ref", "variables"];
        }
        layers.lay(object, &self.path, &except);
        self.conditions(object, layers);
        Some(())
    }

    fn instantiate<'j>(&mut self, object: &Object, layers: &mut Layers<'j>, chain: &mut Vec<String>) -> Option<()>
    where
        'a: 'j,
    {
        let Some(name) = object.get("ref") else {
            return self.fail("missing-key", "`ref` is missing: the name of a component");
        };
        let (name, component) = self.at("ref", |reader| {
            let name: String = reader.value(name)?;
            let Some(component) = reader.components.and_then(|components| components.get(&name)) else {
                let near =
                    did_you_mean(&name, reader.components.into_iter().flat_map(Object::keys).map(String::as_str));
                return reader.fail("unknown-component", format!("`components` has no `{name}`{near}"));
            };
            let ancestors =
                reader.nodes.iter().filter(|node| node.subtree.is_empty()).filter_map(|node| node.component.as_ref());
            if chain.contains(&name) || reader.depth == limits::DEPTH && ancestors.into_iter().any(|used| *used == name)
            {
                return reader.fail("cycle", format!("the component `{name}` uses itself without end"));
            }
            Some((name, component))
        })?;
        // Each component is checked by itself, and following them all from a part that is left out might never end.
        if self.dry {
            return None;
        }
        let given = self.at("variables", |reader| match object.get("variables") {
            None | Some(Json::Null) => Some(Object::new()),
            Some(json) => reader.filled(json).and_then(|values| reader.required(&values, &[]).cloned()),
        })?;
        let (path, declared) = (format!("components.{name}"), &component["variables"]);
        self.visited.insert(path.clone());
        let others = self.elsewhere(&path, |reader| {
            reader.at("variables", |reader| reader.declare(declared, &given, "missing-key"))
        });
        if declared.is_null() {
            self.scope.extend(given.iter().map(|(name, value)| (name.clone(), value.into())));
        } else {
            self.at("variables", |reader| reader.undeclared(&others, declared));
        }
        layers.component.get_or_insert_with(|| name.clone());
        chain.push(name);
        self.elsewhere(&path, |reader| {
            let component = reader.required(component, &[])?;
            if component.contains_key("for_each") {
                return reader
                    .fail("bad-value", "a component is one element; put `for_each` on the `use`, or on a child");
            }
            reader.holds(component).then(|| reader.gather(component, layers, chain))?
        })
    }

    /// Checks a component that nothing uses.
    pub(super) fn unused_component(&mut self, name: &str, json: &Json) {
        self.elsewhere(&format!("components.{name}"), |reader| {
            reader.dry_run(|reader| {
                let mut layers = Layers { component: Some(name.into()), ..Layers::default() };
                if let Some(object) = reader.required(json, &[])
                    && reader.gather(object, &mut layers, &mut vec![name.into()]).is_some()
                {
                    reader.node(layers, None, None);
                }
            });
        });
    }

    /// Applies the entries of `when` that hold.
    pub(super) fn conditions<'j>(&mut self, object: &'j Object, layers: &mut Layers<'j>) {
        let cases = match object.get("when") {
            None | Some(Json::Null) => return,
            Some(Json::Array(cases)) => {
                cases.iter().enumerate().map(|(at, case)| (format!("when[{at}]"), case)).collect()
            }
            Some(only) => vec![("when".into(), only)],
        };
        for (key, case) in cases {
            self.at(&key, |reader| {
                let case = reader.required(case, &["if", "set"])?;
                reader.only_keys(case, &["if", "set"]);
                let holds = reader.holds(case);
                reader.at("set", |reader| {
                    let holder: Rc<str> = reader.path.as_str().into();
                    for (path, json) in reader.required(&case["set"], &[])? {
                        if holds {
                            let merged = layers.merge(path, json, &holder);
                            reader.check(merged);
                        } else if !path.contains(['.', '[']) && !json.is_object() {
                            layers.unused.push(Entry { key: path, json: Cow::Borrowed(json), holder: holder.clone() });
                        }
                    }
                    Some(())
                })
            });
        }
    }
}

/// Checks an id. Edits tell ids from JSON paths and from `scene:2` by their characters.
pub(super) fn check_id(json: &Json) -> Result<String, String> {
    let id = String::parse(json, Size::ZERO)?;
    if ["root", "parent", "prev"].contains(&id.as_str()) {
        Err(format!("`{id}` has a meaning of its own; choose another id"))
    } else if id.is_empty() || !json.is_string() || id.contains(['.', '[', ':', '{']) {
        expected("an id of letters, digits, `_` and `-` (the copies of a list share one id)", json)
    } else {
        Ok(id)
    }
}
