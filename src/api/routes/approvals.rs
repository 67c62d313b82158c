//! The writes that sessions with `writes: ask` hold back, and their answers.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, Query, State},
};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
        input::session_id,
    },
    auth::Caller,
    contract::Result,
    node::{Approval, approvals},
    tools::registry::{JsonBody, parse, schema},
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ApprovalQuery {
    /// Only this session's.
    #[param(value_type = Option<uuid::Uuid>)]
    session_id: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ApprovalList {
    approvals: Vec<Approval>,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct ApprovalAnswer {
    approve: bool,
    /// For the agent.
    #[schema(max_length = 1000)]
    note: Option<String>,
}

/// List the writes that wait for approval
///
/// The oldest hundred. Needs the `approve` scope, or a share with control, which sees its own session's.
#[utoipa::path(get, path = "/v1/approvals", tag = "Approvals", params(ApprovalQuery),
    responses((status = 200, body = ApprovalList)))]
pub async fn list_approvals(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<ApprovalQuery>,
) -> Result<Answer> {
    let session = query.session_id.as_deref().filter(|id| !id.is_empty()).map(session_id).transpose()?;
    Ok(success(ApprovalList { approvals: approvals::held(&app.node, &caller, session).await? }))
}

/// Approve or refuse a write
///
/// An approval lets that one request leave, and succeeds once it is on its way. Needs the `approve` scope, or a share
/// with control of that session.
#[utoipa::path(post, path = "/v1/approvals/{approval_id}", tag = "Approvals", params(("approval_id" = uuid::Uuid, Path)),
    request_body(content = ApprovalAnswer, example = json!({ "approve": true })),
    responses((status = 200, body = Done)))]
pub async fn answer_approval(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(id): Path<String>,
    body: JsonBody,
) -> Result<Answer> {
    let id = id.trim().parse().map_err(|_| approvals::not_found())?;
    let ApprovalAnswer { approve, note } =
        body.read(|body| parse(&schema::standalone::<ApprovalAnswer>(), body.tree()?)).await?;
    let note = note.as_deref().map(str::trim).filter(|note| !note.is_empty());
    approvals::answer(&app.node, &caller, id, approve, note).await.map(|()| success(Done {}))
}
