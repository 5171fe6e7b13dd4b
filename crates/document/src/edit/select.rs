//! Finding the element that an operation names.

use expr::did_you_mean;

use crate::{
    Document, Inputs, Json,
    model::{Content, Node},
    read,
};

/// An element in a document's source, or one copy of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Selection {
    /// Its JSON path. Empty for the root.
    pub path: String,
    /// Which copy of a `for_each`, from 0.
    pub copy: Option<usize>,
}

impl Selection {
    /// Whether a node is this element, or this copy of it.
    pub fn matches(&self, node: &Node) -> bool {
        node.path == self.path && self.copy.is_none_or(|copy| node.copy == Some(copy))
    }

    /// The condition that holds for this copy alone.
    pub(super) fn condition(&self) -> Option<String> {
        self.copy.map(|copy| format!("i == {copy}"))
    }

    /// The path, for changes that cannot be made to one copy.
    pub(super) fn whole(&self) -> Result<&str, String> {
        match self.copy {
            Some(_) => {
                Err(format!("that is one copy of the `for_each` at {}; change the list that it comes from", self.path))
            }
            None => Ok(&self.path),
        }
    }

    /// The path of the list that holds it, and its place there.
    pub(super) fn place(&self) -> Result<(&str, usize), String> {
        let split = self.whole()?.strip_suffix(']').and_then(|path| path.rsplit_once('['));
        split.and_then(|(list, index)| Some((list, index.parse().ok()?))).ok_or_else(|| "it has no siblings".into())
    }
}

impl Document {
    /// The element that `name` means: an id, `root`, a `name` that only it has, a component's name, a JSON path, `scene:2` for the second
    /// child of the outermost sequence, or `photo:3` for the third copy of a `for_each`.
    pub fn select(&self, name: &str) -> Result<Selection, String> {
        // The root and paths are found without a walk over the whole document.
        if name == "root" || self.is_element(name) {
            return Ok(Selection { path: if name == "root" { "" } else { name }.into(), copy: None });
        }
        let elements = self.elements();
        let by_id = elements.iter().find(|(_, element)| element.get("id").is_some_and(|id| id == name));
        let by_path =
            || elements.iter().find(|(path, _)| path == name || path.strip_prefix("components.") == Some(name));
        let mut called = elements.iter().filter(|(_, element)| element.get("name").is_some_and(|own| own == name));
        let by_name = || called.next().filter(|_| called.next().is_none());
        if let Some((path, _)) = by_id.or_else(by_path).or_else(by_name) {
            return Ok(Selection { path: path.clone(), copy: None });
        }
        if let Some((stem, Ok(number))) = name.split_once(':').map(|(stem, number)| (stem, number.trim().parse())) {
            return self.numbered(stem, number);
        }
        // The `set` of a condition, which is where a finding's fix may point.
        let inner =
            name.contains("when") && super::pointer::get(&mut self.0.clone(), name).is_ok_and(|json| json.is_object());
        if inner {
            return Ok(Selection { path: name.into(), copy: None });
        }
        let ids: Vec<_> = elements.iter().filter_map(|(_, element)| element.get("id")?.as_str()).collect();
        let advice = match did_you_mean(name, ids.iter().copied()) {
            _ if ids.is_empty() => "; there is only root".into(),
            near if near.is_empty() => format!("; there are root, {}", ids[..ids.len().min(40)].join(", ")),
            near => near,
        };
        Err(format!("no element has the id `{name}`{advice}"))
    }

    /// What is at a JSON path.
    pub fn at(&self, path: &str) -> Option<&Json> {
        super::pointer::steps(path).try_fold(&self.0, |json, step| match json {
            Json::Array(items) => items.get(step.parse::<usize>().ok()?),
            other => other.get(step),
        })
    }

    fn is_element(&self, path: &str) -> bool {
        let inner = path.strip_prefix("components.").map(|rest| rest.split_once('.').map_or("", |(_, inner)| inner));
        let is_child =
            |step: &str| step.starts_with("elements[") && step.ends_with(']') && step.matches('[').count() == 1;
        (inner == Some("") || inner.unwrap_or(path).split('.').all(is_child))
            && self.at(path).is_some_and(Json::is_object)
    }

    fn numbered(&self, stem: &str, number: usize) -> Result<Selection, String> {
        let composition = read(self, &Inputs::default()).0;
        let nodes = &composition.nodes;
        let copies = nodes.iter().filter(|node| node.copy.is_some() && node.identity.id.as_deref() == Some(stem));
        let mut candidates: Vec<&Node> = copies.collect();
        if stem == "scene" {
            candidates = composition.scenes().into_iter().map(|child| &nodes[child]).collect();
            if candidates.is_empty() {
                return Err("`scene:` counts the children of a sequence, and the document has none".into());
            }
        }
        candidates.retain(|node| !matches!(node.content, Content::LeftOut));
        match number.checked_sub(1).and_then(|index| candidates.get(index)) {
            Some(node) => Ok(Selection { path: node.path.clone(), copy: node.copy }),
            None => Err(format!("there is no `{stem}:{number}`; there are {}, counted from 1", candidates.len())),
        }
    }
}
