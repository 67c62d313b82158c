//! What a GraphQL request would run.

use apollo_parser::{
    Parser,
    cst::{Definition, OperationDefinition, Selection},
};
use serde::{Deserialize, de::IgnoredAny};
use url::Url;

use super::request::Outgoing;

const MAX_BODY_BYTES: usize = 256 << 10;
const MAX_DEPTH: usize = 100;
const MAX_TOKENS: usize = 50_000;

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub(super) enum OperationKind {
    Query,
    Mutation,
    Subscription,
}

/// One root field of an operation. The operation's own name is a label that any script can choose, so it is not read.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Operation {
    pub kind: OperationKind,
    /// None stands for any field, as a fragment does.
    pub field: Option<String>,
}

/// Any other key, or one that is repeated, might tell the server to run something else than `query`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Envelope {
    query: String,
    #[serde(rename = "operationName")]
    _operation_name: Option<IgnoredAny>,
    #[serde(rename = "variables")]
    _variables: Option<IgnoredAny>,
    #[serde(rename = "extensions")]
    _extensions: Option<IgnoredAny>,
}

/// All in the request, whichever of them it selects. None unless it is certainly GraphQL and nothing else.
pub(super) fn operations_of(request: &Outgoing<'_>, url: &Url) -> Option<Vec<Operation>> {
    let body = str::from_utf8(request.body.filter(|body| body.len() <= MAX_BODY_BYTES)?).ok()?;
    let mut documents = match &*request.media_type() {
        "application/graphql" => vec![body.to_owned()],
        "application/json" if body.trim_start().starts_with('[') => {
            serde_json::from_str::<Vec<Envelope>>(body).ok()?.into_iter().map(|it| it.query).collect()
        }
        "application/json" => vec![serde_json::from_str::<Envelope>(body).ok()?.query],
        _ => return None,
    };
    // Some servers prefer the address's document to the body's.
    documents.extend(url.query_pairs().filter(|(name, _)| name == "query").map(|(_, text)| text.into_owned()));
    let operations = documents.iter().map(|text| operations_in(text)).collect::<Option<Vec<_>>>()?.concat();
    (!operations.is_empty()).then_some(operations)
}

fn operations_in(document: &str) -> Option<Vec<Operation>> {
    let tree = Parser::new(document).recursion_limit(MAX_DEPTH).token_limit(MAX_TOKENS).parse();
    if tree.errors().next().is_some() {
        return None;
    }
    let mut operations = Vec::new();
    for definition in tree.document().definitions() {
        match definition {
            Definition::OperationDefinition(operation) => operations.extend(root_fields(&operation)?),
            Definition::FragmentDefinition(_) => {}
            _ => return None,
        }
    }
    Some(operations)
}

fn root_fields(operation: &OperationDefinition) -> Option<Vec<Operation>> {
    let kind = match operation.operation_type() {
        Some(word) if word.mutation_token().is_some() => OperationKind::Mutation,
        Some(word) if word.subscription_token().is_some() => OperationKind::Subscription,
        _ => OperationKind::Query,
    };
    let name_of = |selection| match selection {
        Selection::Field(field) => field.name().map(|name| name.text().to_string()),
        _ => None,
    };
    Some(operation.selection_set()?.selections().map(|it| Operation { kind, field: name_of(it) }).collect())
}
