//! Elements of the type `import`, which an edit turns into components.

use std::path::Path;

use document::{Diagnostic, Json, edit::Operation};

use crate::{Choice, Draft, Error, Result, Studio, settings::absolute};

impl Studio {
    /// The operations with each imported file or source taken into the draft, and notes on them.
    pub(super) fn take_imports(
        &self,
        draft: &mut Draft,
        operations: &[Operation],
    ) -> Result<(Vec<Operation>, Vec<String>)> {
        let (mut operations, mut notes, base) =
            (operations.to_vec(), Vec::new(), draft.base.clone().unwrap_or_default());
        for operation in &mut operations {
            let Some(mut element) =
                operation.element.take_if(|element| element.get("type").is_some_and(|kind| kind == "import"))
            else {
                continue;
            };
            let source = element.shift_remove("source");
            let [file, animation, artboard, theme] = ["file", "animation", "artboard", "theme"].map(|key| {
                element.shift_remove(key).map(|name| name.as_str().map_or_else(|| name.to_string(), String::from))
            });
            let choice = Choice { animation, artboard, theme };
            let mut guest = match (&file, source) {
                (Some(file), None) => self.open(&absolute(Path::new(file), &base), &choice)?,
                (None, Some(Json::String(text))) => self.draft_text(&text, &choice, &base)?,
                (None, Some(source @ Json::Object(_))) if choice == Choice::default() => self.draft(source, &base)?,
                _ => {
                    let hint = "an `import` takes a `file`, with any of `animation`, `artboard` and `theme`, or else a `source`: an object, or SVG";
                    return Err(Error::arguments(hint));
                }
            };
            Error::refuse(&guest.warnings, Diagnostic::is_error)?;
            guest.move_to(&base);
            if operation.op == document::edit::Verb::Add {
                element.extend(operation.id.take().map(|id| ("id".into(), id.into())));
            } else if let Some(id) = operation.id.as_ref().filter(|id| !id.contains([':', '['])) {
                element.entry("id").or_insert(id.as_str().into());
            }
            let name = file.as_ref().and_then(|file| Path::new(file).file_stem()?.to_str()).unwrap_or("import");
            let (element, said) = draft.document.adopt(&guest.document, name, element);
            operation.element = Some(element);
            notes.extend(said);
            draft.warnings.extend(guest.warnings);
        }
        Ok((operations, notes))
    }
}
