//! Brand kits.

use document::{Diagnostic, Document, Inputs, Json, Object};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{Call, Caller, Effect, Reply, subject::folder};
use crate::{Draft, Error, Result, Studio};

/// Saves a brand's colours, fonts, logo and tone under a name, or changes those given in the kit that has it. `compose` takes
/// the name as `brand`, and so does any document, which can then use "{{brand.accent}}" and is checked against the kit.
#[derive(Deserialize, Serialize, JsonSchema)]
pub(super) struct SaveBrand {
    /// What it is called.
    name: String,
    /// The CSS colour behind things.
    background: Option<String>,
    /// The colour of text on that.
    text: Option<String>,
    /// The colour that draws the eye.
    accent: Option<String>,
    /// Any other colours.
    colors: Option<Vec<String>>,
    /// The family for headlines: built in, or of Google Fonts.
    heading_font: Option<String>,
    /// The family for other text.
    body_font: Option<String>,
    /// The absolute path or the URL of its logo. A copy is kept.
    logo: Option<String>,
    /// How it speaks, for whoever writes its words.
    tone: Option<String>,
}

impl Call for SaveBrand {
    const NAME: &str = "save_brand_kit";
    const TITLE: &str = "Save a brand kit";
    const EFFECT: Effect = Effect::Destroys;

    fn run(mut self, studio: &Studio, _: &dyn Caller) -> Result<Reply> {
        if self.name.trim().is_empty() || self.name.chars().count() > 100 {
            return Err(Error::arguments("`name` is 1 to 100 characters"));
        }
        self.logo = self.logo.map(|logo| studio.import_file(&logo, &folder(None))).transpose()?;
        let given = serde_json::to_value(&self)?
            .as_object()
            .cloned()
            .unwrap_or_default()
            .into_iter()
            .filter(|(_, value)| !value.is_null());
        let kit: Object = studio
            .brand(&self.name)?
            .and_then(|kit| kit.as_object().cloned())
            .into_iter()
            .flatten()
            .chain(given)
            .collect();
        let sample = |key: &str| json!({ "type": "text", "text": "a", "if": format!("brand.{key}"), "font_family": format!("{{{{brand.{key}}}}}") });
        let trial = json!({ "brand": kit, "elements": [sample("heading_font"), sample("body_font")] });
        let compiled = studio.compile(&Draft::new(Document::new(trial)?, folder(None)), &Inputs::default());
        Error::refuse(&compiled.findings, Diagnostic::is_error)?;
        studio.store()?.save_brand(&self.name, &serde_json::to_string(&kit)?)?;
        Ok(json!({ "brand": kit }).into())
    }
}

impl Studio {
    pub(crate) fn brand(&self, name: &str) -> Result<Option<Json>> {
        Ok(self.store()?.brand(name)?.map(|kit| serde_json::from_str(&kit)).transpose()?)
    }
}
