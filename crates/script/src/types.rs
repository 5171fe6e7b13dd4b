//! The document's keys as TypeScript types, from its schema.

use std::{collections::BTreeMap, fmt::Write};

use document::schema::{self, Field, Type};

const VALUES: &str = "// ## The document's keys

/** Text with an expression in it, which can stand for any value. */
type Template = `${string}{{${string}`;
/** Pixels, or text such as \"50%\", \"4vmin\" or \"100% - 2em\". */
type Length = number | string;
/** Seconds, or text such as \"end - 0.5\", \"50%\" or \"intro.end\". */
type Time = number | string;
/** [x, y], or a place such as \"center\" or \"top-right\". */
type Point = Length[] | string;
/** A name such as \"ease-out-cubic\", \"spring\" or \"hold\", or the four numbers of a cubic Bézier. */
type Easing = string | number[];
type Frames<T> = (Step & { time: Time; value: T })[];
/** A constant, keyframes or an expression. */
type Animated<T> = T | Frames<T> | { keyframes: Frames<T>; loop?: boolean | \"alternate\" } | { expr: string };
";

/// The interfaces of the objects that keys take, by name.
#[derive(Default)]
struct Objects(BTreeMap<String, String>);

/// `text path` as `TextPath`.
fn title(name: &str) -> String {
    name.split(' ').flat_map(|word| word.split_at_checked(1)).map(|(first, rest)| first.to_uppercase() + rest).collect()
}

fn quoted<'w>(words: impl IntoIterator<Item = &'w str>) -> String {
    words.into_iter().map(|word| format!("{word:?}")).collect::<Vec<_>>().join(" | ")
}

impl Objects {
    fn written(&mut self, kind: &Type) -> String {
        match kind {
            Type::Choice(words) => format!("{} | Template", quoted(words.iter().copied())),
            Type::List(inner) => format!("{0} | ({0})[]", self.written(inner)),
            Type::Animated(inner) => format!("Animated<{}>", self.written(inner)),
            Type::Object(name, fields) => {
                let title = format!("{}Keys", title(name));
                if !self.0.contains_key(&title) {
                    // It is listed first, in case it holds itself.
                    self.0.insert(title.clone(), String::new());
                    let text = self.interface(&title, &fields());
                    self.0.insert(title.clone(), text);
                }
                format!("{title} | string{}", if *name == "shadow" { " | boolean" } else { "" })
            }
            Type::Named(name) => match *name {
                "number" | "whole number" | "0 to 1" | "100 to 900" => "number | string",
                "length" | "length or `fit`" => "Length",
                "1 to 4 lengths" | "1 to 4 lengths, or `safe`" | "number or [x, y]" => "Length | Length[]",
                "time" | "seconds" => "Time",
                "point" => "Point",
                "easing" => "Easing",
                "text" | "colour" | "SVG path" => "string",
                "boolean" => "boolean | Template",
                "object" => "Record<string, any> | string",
                "item" => "ItemSource",
                "list of elements" => "Source[]",
                _ => "any",
            }
            .into(),
        }
    }

    fn interface(&mut self, name: &str, fields: &[Field]) -> String {
        let mut text = format!("\ninterface {name} {{\n");
        for field in fields {
            _ = writeln!(
                text,
                "  /** {} */\n  {}?: {};",
                field.about.replace("*/", "* /"),
                field.name,
                self.written(&field.kind)
            );
        }
        text + "}\n"
    }

    /// A union with a member for each type. The keys that nearly all of them have are written once.
    fn union(&mut self, name: &str, kinds: &[(&'static str, Vec<Field>)]) -> String {
        let groups = schema::grouped(kinds);
        let called = |fields: &[Field]| format!("{name}{}", title(&fields[0].name.replace('_', " ")));
        let names: Vec<_> =
            groups.iter().enumerate().map(|(at, (_, fields))| format!("{}{at}", called(fields))).collect();
        let mut text = format!("\ntype {name} =");
        for (kind, _) in kinds {
            let parts = groups.iter().zip(&names).filter(|((owners, _), _)| owners.contains(kind));
            _ = write!(
                text,
                "\n  | ({{ type: {kind:?} }}{})",
                parts.map(|(_, name)| format!(" & {name}")).collect::<String>()
            );
        }
        groups.iter().zip(&names).fold(text + ";\n", |text, ((_, fields), name)| text + &self.interface(name, fields))
    }
}

pub(crate) fn declarations() -> String {
    let (mut objects, elements, items) = (Objects::default(), schema::elements(), schema::items());
    let mut text = VALUES.to_owned();
    text += "/** An element as a document has it. */\n";
    text += "type Source = Plain | (({ type: \"use\"; ref: string } | { type: \"import\"; file?: string; source?: object | string }) & Partial<Omit<AllKeys, \"type\">>);\n";
    text += &objects.union("Plain", &elements);
    text += &objects.union("ItemSource", &items);
    text += &objects.interface("RootKeys", &schema::root());
    text += &objects.interface("Step", &schema::keyframe());
    let parts = objects.0.keys().map(|name| format!(" | {name}")).collect::<String>();
    _ = write!(
        text,
        "\ntype Holder = Plain | ItemSource | RootKeys | {{ ref?: string }}{parts};\n\
         type KeyOf<T> = T extends unknown ? keyof T : never;\n\
         type ValueOf<T, Key> = T extends unknown ? (Key extends keyof T ? T[Key] : never) : never;\n\
         /** Every key of the format, with all that it takes anywhere. */\n\
         type AllKeys = {{ [Key in KeyOf<Holder>]: ValueOf<Holder, Key> }};\n"
    );
    text + &objects.0.into_values().collect::<String>()
}
