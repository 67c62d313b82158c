//! A tenant's usage and quota, and the operator's list of tenants.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, Query, State},
};
use serde::{Deserialize, Serialize};
use tracing::Instrument;
use utoipa::{IntoParams, ToSchema};

use super::parameters::{checked_limit, cut_page, given, read_cursor, read_time};
use crate::{
    api::{
        answer::{Answer, success},
        app::App,
    },
    auth::{Caller, Scope, check_tenant},
    contract::{Error, Result, quote},
    node::{Grouping, Period, PeriodUsage, QuotaOverride, Usage, UsageGroup, erasure, quotas},
    tools::registry::{JsonBody, parse, schema},
};

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct UsageQuery {
    /// The start of `period`. By default, that of the ledger.
    #[param(value_type = Option<chrono::DateTime<chrono::Utc>>)]
    from: Option<String>,
    /// The first moment after `period`. By default, now.
    #[param(value_type = Option<chrono::DateTime<chrono::Utc>>)]
    to: Option<String>,
    #[param(value_type = Option<Grouping>, inline)]
    group_by: Option<String>,
    /// Of `groups`. Default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// An earlier reply's `next_cursor`.
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct UsageReport {
    #[serde(flatten)]
    now: Usage,
    /// With `from`, `to` or `group_by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<PeriodUsage>,
    /// With `group_by`: the parts of `period`.
    #[serde(skip_serializing_if = "Option::is_none")]
    groups: Option<Vec<UsageGroup>>,
    /// If there are more groups.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_cursor: Option<String>,
}

/// Get your usage and quota
///
/// Those of the token's tenant, over all nodes. With `from` and `to`, also what it used in that period, from a ledger that
/// outlasts sessions and their timelines.
#[utoipa::path(get, path = "/v1/usage", tag = "Tenants", params(UsageQuery), responses((status = 200, body = UsageReport)))]
pub async fn get_usage(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<UsageQuery>,
) -> Result<Answer> {
    let (node, tenant, period) = (&app.node, &caller.tenant, read_period(&query.from, &query.to)?);
    let unknown = |text| Error::invalid(format!("group_by {} is not day, bot_id or label.", quote(text)));
    let grouping = given(&query.group_by).map(|text| text.parse().map_err(|_| unknown(text))).transpose()?;
    let (limit, after) = (checked_limit(query.limit)?, read_cursor(&query.cursor, name_in_cursor)?);
    let usage = quotas::usage(node, tenant).await?;
    let now = if caller.has(Scope::Internal) { Usage { hidden_sessions: 0, ..usage } } else { usage };
    let mut report = UsageReport { now, period: None, groups: None, next_cursor: None };
    if period.from.or(period.to).is_some() || grouping.is_some() {
        report.period = Some(quotas::usage_in(node, tenant, period).await?);
    }
    if let Some(grouping) = grouping {
        let mut groups = quotas::usage_groups(node, tenant, period, grouping, after.as_deref(), limit + 1).await?;
        report.next_cursor = cut_page(&mut groups, limit, |last| cursor_at(last.key.as_deref().unwrap_or_default()));
        report.groups = Some(groups);
    }
    Ok(success(report))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct TenantQuery {
    /// The start of each `period`. By default, that of the ledger.
    #[param(value_type = Option<chrono::DateTime<chrono::Utc>>)]
    from: Option<String>,
    /// The first moment after it. By default, now.
    #[param(value_type = Option<chrono::DateTime<chrono::Utc>>)]
    to: Option<String>,
    /// Default 100.
    #[param(minimum = 1, maximum = 1000)]
    limit: Option<u32>,
    /// An earlier reply's `next_cursor`.
    cursor: Option<String>,
}

#[derive(Serialize, ToSchema)]
struct ListedTenant {
    #[serde(flatten)]
    now: Usage,
    /// With `from` or `to`.
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<PeriodUsage>,
}

#[derive(Serialize, ToSchema)]
struct TenantList {
    tenants: Vec<ListedTenant>,
    next_cursor: Option<String>,
}

/// List tenants
///
/// By name, each with its usage and quota. A tenant is listed from its first session, stored thing or quota until it is
/// erased. Needs the operator tenant's `admin` scope.
#[utoipa::path(get, path = "/v1/admin/tenants", tag = "Tenants", params(TenantQuery), responses((status = 200, body = TenantList)))]
pub async fn list_tenants(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Query(query): Query<TenantQuery>,
) -> Result<Answer> {
    caller.require(Scope::Admin)?;
    let (node, period) = (&app.node, read_period(&query.from, &query.to)?);
    let (limit, after) = (checked_limit(query.limit)?, read_cursor(&query.cursor, name_in_cursor)?);
    let mut names = quotas::tenants(node, &after.unwrap_or_default(), limit + 1).await?;
    let (next_cursor, mut tenants) = (cut_page(&mut names, limit, |last| cursor_at(last)), Vec::new());
    for name in &names {
        let period = match period.from.or(period.to) {
            Some(_) => Some(quotas::usage_in(node, name, period).await?),
            None => None,
        };
        tenants.push(ListedTenant { now: quotas::usage(node, name).await?, period });
    }
    Ok(success(TenantList { tenants, next_cursor }))
}

#[derive(Serialize, ToSchema)]
struct Erased {
    /// False if the name was not in the list of tenants, as a mistyped one is not.
    was_listed: bool,
    /// Those that were open or parked.
    closed_sessions: usize,
}

/// Erase a tenant
///
/// Closes its sessions on all nodes, and deletes all that is stored for it, even its ledger and its quota. It cannot be
/// undone, and it ends no JWT. Needs the operator tenant's `admin` scope.
#[utoipa::path(delete, path = "/v1/admin/tenants/{tenant}", tag = "Tenants", params(("tenant" = String, Path)),
    responses((status = 200, body = Erased)))]
pub async fn erase_tenant(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(tenant): Path<String>,
) -> Result<Answer> {
    check_access(&caller, &tenant)?;
    let (node, was_listed) = (app.node.clone(), quotas::is_listed(&app.node, &tenant).await?);
    // It goes on if its client hangs up.
    let erasing = app.calls.spawn(async move { erasure::erase(&node, &tenant).await }.in_current_span());
    Ok(success(Erased { was_listed, closed_sessions: erasing.await.map_err(Error::internal)?? }))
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

fn read_period(from: &Option<String>, to: &Option<String>) -> Result<Period> {
    let (from, to) = (read_time("from", from)?, read_time("to", to)?);
    if from.zip(to).is_some_and(|(from, to)| from > to) {
        return Err(Error::invalid("from is later than to."));
    }
    Ok(Period { from, to })
}

/// It needs no escaping in a URL, and is never empty.
fn cursor_at(name: &str) -> String {
    format!("n{}", hex::encode(name))
}

fn name_in_cursor(cursor: &str) -> Option<String> {
    String::from_utf8(hex::decode(cursor.strip_prefix('n')?).ok()?).ok()
}
