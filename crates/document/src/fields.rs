//! Macros that make one definition serve as the type, its strict reader and its reference.

/// Defines a struct whose fields are the keys of a JSON object. A key that is left out takes the field's
/// `= default`, or else its type's.
macro_rules! fields {
    ($(
        $(#[doc = $about:literal])*
        $vis:vis struct $name:ident {
            $($(#[doc = $doc:literal])* $field:ident: $type:ty $(= $default:expr)?,)*
        }
    )*) => {$(
        $(#[doc = $about])*
        #[derive(Debug, Clone)]
        $vis struct $name {
            $($(#[doc = $doc])* $vis $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: fields!(@default $($default)?),)* }
            }
        }

        impl $crate::read::Part for $name {
            fn set(&mut self, key: &str, json: &$crate::Json, reader: &mut $crate::read::Reader<'_>) -> bool {
                $(if key == const { $crate::fields::key_of(stringify!($field)) } {
                    if let Some(value) = reader.value(json) {
                        self.$field = value;
                    }
                    return true;
                })*
                false
            }

            fn fields(&self) -> Vec<$crate::schema::Field> {
                vec![$($crate::schema::Field {
                    name: $crate::fields::key_of(stringify!($field)),
                    about: concat!($($doc),*).trim(),
                    kind: <$type as $crate::read::Read>::describe(),
                },)*]
            }
        }
    )*};
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
}

/// Makes a struct from [`fields!`] readable as an object of its own, with the keys that it cannot do without.
macro_rules! object {
    ($name:ty, $label:literal $(, $required:literal)*) => {
        impl $crate::read::Read for $name {
            fn read(json: &$crate::Json, reader: &mut $crate::read::Reader<'_>) -> Option<Self> {
                reader.object(json, &[$($required),*])
            }

            fn describe() -> $crate::schema::Type {
                $crate::schema::Type::object::<Self>($label)
            }
        }
    };
}

/// Defines an enum that is written as one of some words. The first is the default.
macro_rules! choice {
    ($(
        $(#[doc = $about:literal])*
        $vis:vis enum $name:ident { $first:ident = $first_word:literal, $($variant:ident = $word:literal,)* }
    )*) => {$(
        $(#[doc = $about])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
        $vis enum $name {
            #[doc = concat!("`", $first_word, "`")]
            #[default]
            $first,
            $(#[doc = concat!("`", $word, "`")] $variant,)*
        }

        impl $name {
            /// Every word, in order.
            $vis const WORDS: &[&str] = &[$first_word, $($word),*];

            /// Every choice, in order.
            $vis const ALL: &[Self] = &[Self::$first, $(Self::$variant),*];

            /// The word for this choice.
            $vis fn word(self) -> &'static str {
                Self::WORDS[self as usize]
            }
        }

        impl $crate::value::Literal for $name {
            const TYPE: $crate::schema::Type = $crate::schema::Type::Choice(Self::WORDS);

            fn parse(json: &$crate::Json, _: kurbo::Size) -> Result<Self, String> {
                $crate::value::one_of(json, Self::WORDS).map(|index| Self::ALL[index])
            }
        }
    )*};
}

/// The key for a field, which differs from its name where that is a Rust keyword.
pub(crate) const fn key_of(field: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = field.as_bytes() { field.split_at(2).1 } else { field }
}
