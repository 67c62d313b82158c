//! A tenant's usage and quota.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, State},
};

use crate::{
    api::{
        answer::{Answer, success},
        app::App,
    },
    auth::{Caller, Scope, check_tenant},
    contract::{Error, Result},
    node::{QuotaOverride, Usage, quotas},
    tools::registry::{JsonBody, parse, schema},
};

/// Get your usage and quota
///
/// Those of the token's tenant, over all nodes.
#[utoipa::path(get, path = "/v1/usage", tag = "Tenants", responses((status = 200, body = Usage)))]
pub async fn get_usage(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    let usage = quotas::usage(&app.node, &caller.tenant).await?;
    Ok(success(if caller.has(Scope::Internal) { Usage { hidden_sessions: 0, ..usage } } else { usage }))
}

/// Get a tenant's usage and quota
///
/// Needs the operator tenant's `admin` scope.
#[utoipa::path(get, path = "/v1/admin/tenants/{tenant}/quota", tag = "Tenants", params(("tenant" = String, Path)),
    responses((status = 200, body = Usage)))]
pub async fn get_quota(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(tenant): Path<String>,
) -> Result<Answer> {
    check_access(&caller, &tenant)?;
    quotas::usage(&app.node, &tenant).await.map(success)
}

/// Set a tenant's quota
///
/// Needs the operator tenant's `admin` scope. A limit that is left out goes back to the default.
#[utoipa::path(put, path = "/v1/admin/tenants/{tenant}/quota", tag = "Tenants", params(("tenant" = String, Path)),
    request_body = QuotaOverride, responses((status = 200, body = Usage)))]
pub async fn set_quota(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(tenant): Path<String>,
    body: JsonBody,
) -> Result<Answer> {
    check_access(&caller, &tenant)?;
    let quota = body.read(|body| parse(&schema::standalone::<QuotaOverride>(), body.tree()?)).await?;
    quotas::set(&app.node, &tenant, &quota).await?;
    app.rates.refresh(&tenant).await?;
    quotas::usage(&app.node, &tenant).await.map(success)
}

fn check_access(caller: &Caller, tenant: &str) -> Result<()> {
    caller.require(Scope::Admin)?;
    check_tenant(tenant).map_err(|rule| Error::invalid(format!("tenant: {rule}.")))
}
