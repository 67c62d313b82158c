//! The methods that a server may take a request for.

use std::collections::BTreeSet;

use serde::Deserialize;
use url::Url;

use super::{
    form::fields_of,
    request::{METHOD_PARAMETER, Outgoing, is_read},
};

#[derive(Deserialize)]
struct JsonOverride {
    #[serde(rename = "_method")]
    method: String,
}

/// Its own, and each that it names in a header, its query or its body, as a Rails form does with `_method=delete`.
/// `*` stands for one that is no word.
pub(super) fn methods_of(request: &Outgoing<'_>, url: &Url) -> BTreeSet<String> {
    let fields = url.query_pairs().into_owned().chain(fields_of(request).unwrap_or_default());
    let in_json = serde_json::from_slice::<JsonOverride>(request.body.unwrap_or_default()).ok();
    let named = fields
        .filter_map(|(name, method)| (name == METHOD_PARAMETER).then_some(method))
        .chain(request.method_headers().map(|(_, method)| method.clone()))
        .chain(in_json.map(|it| it.method))
        .map(|method| method.to_uppercase())
        .filter(|method| !method.is_empty() && !is_read(method))
        .map(|method| if method.bytes().all(|it| it.is_ascii_alphabetic()) { method } else { "*".into() });
    named.chain([request.method.to_owned()]).collect()
}
