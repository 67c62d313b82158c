//! What a tab's origins have to do with the session's secrets.

use url::Url;

use super::core::Tab;
use crate::{
    page::script::secret::KnownValue,
    redact::Kind,
    secret::{Concealed, SecretValue},
};

/// Those of its page, and of the frames that have been read.
pub fn open_origins(tab: &Tab) -> Vec<String> {
    let of_documents: Vec<_> = tab.read(|state| state.documents().filter_map(|it| it.origin.get().cloned()).collect());
    of_documents.into_iter().chain(origin_of(&tab.url())).collect()
}

pub(super) fn origin_of(url: &str) -> Option<String> {
    Some(Url::parse(url).ok()?.origin().ascii_serialization())
}

/// What a document of this origin may be told.
pub(super) fn values_for(concealed: &Concealed, origin: &str) -> Vec<KnownValue> {
    let known = |values: Vec<SecretValue>, is_stored| {
        values.into_iter().filter(|value| value.origins.include(origin)).filter_map(
            move |SecretValue { text, .. }| {
                let kind = Some(Kind::of(&text)).filter(|kind| *kind != Kind::Tiny)?;
                Some(KnownValue { text, is_plain: kind == Kind::Plain, is_stored })
            },
        )
    };
    known(concealed.values_of_secrets(), true).chain(known(concealed.passwords_of_people(), false)).collect()
}
