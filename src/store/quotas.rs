use serde::{Deserialize, Serialize};
use sqlx::{FromRow, query, query_as};
use utoipa::ToSchema;

use super::{Quota, TenantStore};
use crate::contract::Result;

/// A tenant's own limits. One that is left out goes back to the default.
#[derive(Debug, Default, Deserialize, ToSchema, FromRow)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({ "max_sessions": 50 }))]
pub struct QuotaOverride {
    #[schema(minimum = 0, maximum = 1_000_000)]
    pub max_sessions: Option<i32>,
    #[schema(minimum = 0, maximum = 100_000_000)]
    pub max_parked_sessions: Option<i32>,
    #[schema(minimum = 1, maximum = 1_000_000)]
    pub rate: Option<i32>,
    #[schema(minimum = 0)]
    pub max_stored_bytes: Option<i64>,
}

#[derive(Debug, Serialize, ToSchema)]
pub struct Usage {
    pub tenant: String,
    /// Without the parked ones.
    pub open_sessions: i64,
    /// Those of the open sessions that this token cannot list, for lack of the `internal` scope.
    pub hidden_sessions: i64,
    pub parked_sessions: i32,
    pub stored_bytes: i64,
    pub quota: Quota,
}

impl TenantStore<'_> {
    pub async fn quota(&self) -> Result<Quota> {
        let own =
            query_as("select max_sessions, max_parked_sessions, rate, max_stored_bytes from tenants where tenant = $1");
        let own: QuotaOverride = self.queries.first(own.bind(self.tenant)).await?.unwrap_or_default();
        let default = self.settings.default_quota;
        Ok(Quota {
            max_sessions: own.max_sessions.unwrap_or(default.max_sessions),
            max_parked_sessions: own.max_parked_sessions.unwrap_or(default.max_parked_sessions),
            rate: own.rate.unwrap_or(default.rate),
            max_stored_bytes: own.max_stored_bytes.unwrap_or(default.max_stored_bytes),
        })
    }

    pub async fn set_quota(&self, own: &QuotaOverride) -> Result<()> {
        let set = query(
            "insert into tenants (tenant, max_sessions, rate, max_stored_bytes, max_parked_sessions)
             values ($1, $2, $3, $4, $5)
             on conflict (tenant) do update set max_sessions = $2, rate = $3, max_stored_bytes = $4, max_parked_sessions = $5",
        );
        self.queries
            .run(
                set.bind(self.tenant)
                    .bind(own.max_sessions)
                    .bind(own.rate)
                    .bind(own.max_stored_bytes)
                    .bind(own.max_parked_sessions),
            )
            .await
            .map(drop)
    }

    pub async fn usage(&self) -> Result<Usage> {
        let counts = query_as(
            "select count(*), count(*) filter (where internal),
                    coalesce((select parked_sessions from tenants where tenant = $1), 0),
                    coalesce((select stored_bytes from tenants where tenant = $1), 0)
             from sessions where tenant = $1 and status = 'open' and parked_until is null",
        );
        let (open_sessions, hidden_sessions, parked_sessions, stored_bytes) =
            self.queries.first(counts.bind(self.tenant)).await?.unwrap_or_default();
        Ok(Usage {
            tenant: self.tenant.to_owned(),
            open_sessions,
            hidden_sessions,
            parked_sessions,
            stored_bytes,
            quota: self.quota().await?,
        })
    }
}
