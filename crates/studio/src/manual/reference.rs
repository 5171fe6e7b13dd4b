//! The reference, written out from the types, the presets, the fonts and the functions themselves.

use document::{
    Json,
    platform::{Platform, safe_area},
    presets::{Preset, catalogue},
    schema::{self, Field},
    value::Easing,
};

use crate::tools::Tool;

type Page = (&'static str, fn() -> String);

pub(super) const PAGES: [Page; 8] = [
    ("keys", keys),
    ("presets", presets),
    ("fonts", fonts),
    ("functions", functions),
    ("platforms", platforms),
    ("styles", styles),
    ("api", script::reference::page),
    ("stock", || include_str!("stock.md").into()),
];

/// One line of the reference that can be looked up.
pub(super) struct Entry {
    pub(super) name: String,
    pub(super) text: String,
}

/// All of it, as `docs/reference.md` has it.
pub fn reference() -> String {
    let head = "# Reference\n\nThis page is written from the code by `UPDATE_DOCS=1 cargo test manual`. Start with the [guide](guide.md).\n";
    PAGES.iter().fold(head.into(), |text, (_, page)| format!("{text}\n{}", page()))
}

fn line(field: &Field) -> String {
    format!("- `{}` ({}): {}\n", field.name, field.kind, field.about)
}

fn list(title: &str, fields: &[Field]) -> String {
    format!("\n### {title}\n\n{}", fields.iter().map(line).collect::<String>())
}

/// The keys of elements, gathered by which types have them.
fn groups() -> Vec<(String, Vec<Field>)> {
    let elements = schema::elements();
    let mut groups = schema::grouped(&elements);
    groups.sort_by_key(|(owners, _)| std::cmp::Reverse(owners.len()));
    let title = |owners: Vec<&str>| {
        let others: Vec<_> = elements.iter().map(|(kind, _)| *kind).filter(|kind| !owners.contains(kind)).collect();
        match others.len() {
            0 => "every element".into(),
            1..=3 => format!("every element but {}", others.join(", ")),
            _ => owners.join(", "),
        }
    };
    groups.into_iter().map(|(owners, fields)| (title(owners), fields)).collect()
}

/// Every list of keys, under the name of what has them.
fn holders() -> Vec<(String, Vec<Field>)> {
    let mut holders = vec![("the document".to_owned(), schema::root())];
    holders.extend(groups());
    holders.extend([("keyframe".into(), schema::keyframe()), ("variable".into(), schema::variable())]);
    let mut next = 0;
    while let Some((_, fields)) = holders.get(next).cloned() {
        for (name, fields) in fields.iter().filter_map(|field| field.kind.inner_object()) {
            holders.extend((!holders.iter().any(|(known, _)| known == name)).then(|| (name.into(), fields)));
        }
        next += 1;
    }
    holders.extend(schema::items().into_iter().map(|(kind, fields)| (format!("{kind} item of a shape"), fields)));
    holders
}

fn keys() -> String {
    let head = "## Keys\n\nA value marked * can also be keyframes or `{\"expr\": ...}`.\n";
    holders().iter().fold(head.into(), |text, (name, fields)| text + &list(&format!("Keys of {name}"), fields))
}

/// The keys of one type of element or object. Those that nearly all elements have are only named.
pub(super) fn element(name: &str) -> Option<String> {
    let elements = schema::elements();
    let Some((_, fields)) = elements.iter().find(|(kind, _)| *kind == name) else {
        let name = if ["root", "document"].contains(&name) { "the document" } else { name };
        return holders().iter().find(|(known, _)| known == name).map(|(name, fields)| list(name, fields));
    };
    let is_shared = |field: &Field| {
        elements.iter().filter(|(_, fields)| fields.iter().any(|other| other.name == field.name)).count() + 1
            >= elements.len()
    };
    let (shared, own): (Vec<_>, Vec<_>) = fields.iter().cloned().partition(is_shared);
    Some(format!(
        "{}\nIt also has: {}.\n",
        list(name, &own),
        shared.iter().map(|field| field.name).collect::<Vec<_>>().join(", ")
    ))
}

/// A tool's description and its arguments.
pub(super) fn tool(name: &str) -> Option<String> {
    let tool = Tool::named(name).ok()?;
    let argument = |(key, schema): (&String, &Json)| {
        format!(
            "- `{key}` ({}): {}\n",
            schema["type"].as_str().unwrap_or_default(),
            schema["description"].as_str().unwrap_or_default()
        )
    };
    Some(format!(
        "### {name}\n\n{}\n\n{}",
        tool.description,
        tool.schema["properties"].as_object()?.iter().map(argument).collect::<String>()
    ))
}

fn preset_lists() -> [(&'static str, &'static [Preset]); 4] {
    [
        ("`enter` and `exit`", &catalogue().enter),
        ("`during`", &catalogue().during),
        ("`transition`", &catalogue().transition),
        ("the `style` of captions", &catalogue().captions),
    ]
}

fn preset(preset: &Preset) -> String {
    let length = Some(preset.duration).filter(|length| length.seconds() >= 0.01).map(|length| format!(" ({length})"));
    format!("- `{}`{}: {}\n", preset.name, length.unwrap_or_default(), preset.about)
}

fn presets() -> String {
    let lists = preset_lists()
        .map(|(key, presets)| format!("\n### For {key}\n\n{}", presets.iter().map(preset).collect::<String>()));
    let easings = Easing::names().join(", ");
    format!(
        "## Presets\n{}\n### Easings\n\n{easings}, `steps(n)`, `cubic-bezier(x1, y1, x2, y2)`, or those four numbers as a list.\n",
        lists.concat()
    )
}

fn family(family: &scene::Family) -> String {
    format!("- `{}`: {}\n", family.name, family.about)
}

fn fonts() -> String {
    format!(
        "## Fonts\n\nThese families are built in, with Latin letters and their accents. So are Arabic, Hebrew and emoji.\n\n{}\n\
         ### Look-alikes\n\nEach of these stands in for fonts that come with operating systems, with a note.\n\n{}",
        scene::FAMILIES.iter().map(family).collect::<String>(),
        scene::LOOK_ALIKES.map(|(family, others)| format!("- {family}: {}\n", others.join(", "))).concat()
    )
}

fn platforms() -> String {
    let row = |platform: Platform| {
        let ((width, height), [shortest, longest]) = (platform.size(), platform.lengths());
        let safe = safe_area(Some(platform), (f64::from(width), f64::from(height)).into());
        format!(
            "| `{}` | {width}x{height} | {}, {}, {}, {} | {shortest} to {longest} |\n",
            platform.word(),
            safe.y0,
            safe.x1,
            safe.y1,
            safe.x0
        )
    };
    let rows: String = Platform::WORDS.iter().filter_map(|word| word.parse().ok()).map(row).collect();
    format!(
        "## Platforms\n\n| `platform` | Size | Margins: top, right, bottom, left | Seconds |\n|---|---|---|---|\n{rows}"
    )
}

fn styles() -> String {
    let lines: String =
        compose::styles().iter().map(|(name, style)| format!("- `{name}`: {}\n", style.about)).collect();
    format!("## Styles\n\nThese are for `compose`.\n\n{lines}")
}

fn function(function: &expr::Function) -> String {
    format!("- `{}`{}{}\n", function.usage, if function.about.is_empty() { "" } else { ": " }, function.about)
}

fn functions() -> String {
    let (plain, explained): (Vec<_>, Vec<_>) = expr::FUNCTIONS.iter().partition(|function| function.about.is_empty());
    let plain: Vec<_> = plain.iter().map(|function| format!("`{}`", function.usage)).collect();
    format!(
        "## Functions\n\nAngles are in radians here.\n\n{}- Also {}\n",
        explained.into_iter().map(function).collect::<String>(),
        plain.join(", ")
    )
}

pub(super) fn entries() -> Vec<Entry> {
    let entry =
        |name: &str, line: String, of: &str| Entry { name: name.into(), text: format!("{} [{of}]", line.trim_end()) };
    let holders = holders();
    let keys = holders.iter().flat_map(|(holder, fields)| {
        fields.iter().map(move |field| entry(field.name, line(field), &format!("a key of {holder}")))
    });
    let presets = preset_lists().into_iter().flat_map(|(key, presets)| {
        presets.iter().map(move |own| entry(&own.name, preset(own), &format!("a preset for {key}")))
    });
    let families = scene::FAMILIES.iter().map(|own| entry(own.name, family(own), "a font"));
    keys.chain(presets)
        .chain(families)
        .chain(expr::FUNCTIONS.iter().map(|own| entry(own.name(), function(own), "a function")))
        .collect()
}
