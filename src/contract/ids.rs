use std::{fmt, str::FromStr};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use utoipa::{PartialSchema, ToSchema, openapi};

use super::quote;

pub type SessionId = uuid::Uuid;

/// Declares an id that is written `<prefix>_<number>`.
macro_rules! numbered_id {
    ($(#[$doc:meta])* $name:ident, $prefix:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(test, derive(ts_rs::TS), ts(type = "string"))]
        pub struct $name(pub u64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, concat!($prefix, "_{}"), self.0)
            }
        }

        impl FromStr for $name {
            type Err = String;

            fn from_str(text: &str) -> Result<Self, String> {
                // Models copy ids from the snapshot with their brackets.
                let bare = text.trim().trim_start_matches('[').trim_end_matches(']').to_ascii_lowercase();
                bare.strip_prefix(concat!($prefix, "_"))
                    .and_then(|number| number.parse().ok())
                    .map(Self)
                    .ok_or_else(|| format!(concat!("{} is not an id such as ", $prefix, "_1"), quote(text)))
            }
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(de::Error::custom)
            }
        }

        impl PartialSchema for $name {
            fn schema() -> openapi::RefOr<openapi::Schema> {
                String::schema()
            }
        }

        impl ToSchema for $name {}
    };
}

numbered_id!(
    /// Names one element for as long as it lives, and is never reused in a session.
    ElementId,
    "el"
);
numbered_id!(
    /// Names one tab of a session.
    TabId,
    "tab"
);
numbered_id!(
    /// Names one request in a session's network log.
    RequestId,
    "req"
);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_are_read_as_people_and_models_write_them() {
        for text in ["el_7", " EL_7 ", "[el_7]"] {
            assert_eq!(text.parse(), Ok(ElementId(7)), "{text}");
        }
        for text in ["7", "el_", "el_7 button", "tab_7", "el_-7"] {
            assert!(text.parse::<ElementId>().is_err(), "{text}");
        }
    }
}

/// The part of a page that a `scope` names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PagePart {
    Element(ElementId),
    Main,
    /// The one on top.
    Dialog,
}

impl<'de> Deserialize<'de> for PagePart {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        match text.trim().to_lowercase().as_str() {
            "main" => Ok(Self::Main),
            "dialog" => Ok(Self::Dialog),
            _ => text.parse().map(Self::Element).map_err(|cause| de::Error::custom(cause + ", nor main or dialog")),
        }
    }
}

impl PartialSchema for PagePart {
    fn schema() -> openapi::RefOr<openapi::Schema> {
        String::schema()
    }
}

impl ToSchema for PagePart {}
