//! Which one to read, of the several things that a file can hold.

use crate::{Result, refuse};

/// The parts of a file that are asked for by name. Without a name, the file's own first choice is read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Choice {
    /// An animation of a dotLottie archive, or a timeline of a Rive artboard.
    pub animation: Option<String>,
    /// An artboard of a Rive file.
    pub artboard: Option<String>,
    /// A theme of a dotLottie archive.
    pub theme: Option<String>,
}

impl Choice {
    /// Refuses a choice of any kind but those that a format has.
    pub(crate) fn only(&self, kinds: &[&str]) -> Result<()> {
        let all = [("animation", &self.animation), ("artboard", &self.artboard), ("theme", &self.theme)];
        match all.into_iter().find(|(kind, name)| name.is_some() && !kinds.contains(kind)) {
            Some((kind, _)) => refuse("unknown-name", format!("this kind of file has no {kind}s; leave out `{kind}`")),
            None => Ok(()),
        }
    }
}

/// The place among `names` of the one that is wanted, if one is. `kind` is what they are, such as "theme".
pub(crate) fn pick(kind: &str, wanted: Option<&str>, names: &[&str]) -> Result<Option<usize>> {
    let Some(wanted) = wanted else { return Ok(None) };
    if let Some(place) = names.iter().position(|name| *name == wanted) {
        return Ok(Some(place));
    }
    let others = if names.is_empty() { "none".into() } else { list(names) };
    refuse("unknown-name", format!("no {kind} is called `{wanted}`; the file has {others}"))
}

/// Names for a message.
pub(crate) fn list(names: &[&str]) -> String {
    const MOST: usize = 30;
    format!("`{}`{}", names[..names.len().min(MOST)].join("`, `"), if names.len() > MOST { " and more" } else { "" })
}
