//! `tabyard serve`.

use std::time::Duration;

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::{
    output::print_line,
    secrets,
    service::{Database, Service, stop_signal},
    settings::{ServeSettings, items},
    telemetry,
};
use crate::{
    api::{ApiSettings, MCP_PATH, ToolSet},
    auth::{self, AuthSettings, Scope, Verifier},
    store::DatabaseUrl,
};

const READY_TOKEN_TTL: Duration = Duration::from_secs(24 * 3600);

pub async fn run(settings: ServeSettings) -> Result<()> {
    telemetry::start_logs(&settings.logs);
    if let Some(address) = settings.metrics_listen {
        telemetry::serve_metrics(address).await?;
    }
    let stop = stop_signal()?;
    let (mut auth_settings, is_key_generated) = secrets::auth_settings(settings.keys.clone(), &settings.storage)?;
    // An MCP host asks for a token for this address, which many providers then put in `aud`.
    if let Some(url) = settings.public_url.as_ref().filter(|_| !auth_settings.audiences.is_empty()) {
        let queries = ToolSet::value_variants().iter().map(|set| format!("?set={set}")).chain([String::new()]);
        auth_settings
            .audiences
            .extend(queries.map(|query| format!("{}{MCP_PATH}{query}", url.origin().ascii_serialization())));
    }
    let data_dir = settings.storage.folder.path()?;
    let page = if settings.sessions.network.internal_origin.is_some() { "/" } else { "/docs" };
    let service = Service {
        listen: settings.listen,
        advertise_url: settings.advertise_url,
        drain_timeout: settings.drain_timeout,
        verifier: Verifier::new(auth_settings.clone()).map_err(anyhow::Error::msg)?,
        vault: secrets::vault(&settings.keys, &settings.storage)?,
        database: match secrets::database_url(&settings.storage)? {
            Some(url) => Database::Outside(Box::new(DatabaseUrl::parse(&url).context("DATABASE_URL")?)),
            None => Database::Private(data_dir.clone()),
        },
        data_dir,
        api: ApiSettings {
            public_url: settings.public_url,
            mcp_origins: settings.hosts.mcp_origins,
            embed_origins: settings.embed_origins,
            issuer: auth_settings.sign_in_issuer(),
            scope_prefix: auth_settings.scope_prefix.clone(),
            oauth_scopes: items(&settings.hosts.oauth_scopes.replace(' ', ",")),
        },
        sessions: settings.sessions,
    };
    let generated_key = Some(&auth_settings).filter(|_| is_key_generated);
    service.run(stop, |url| drop(print_line(&banner(&url, page, generated_key)))).await
}

fn banner(url: &str, page: &str, generated_key: Option<&AuthSettings>) -> String {
    let links = format!("tabyard is listening on {url}\n  Swagger UI  {url}/docs\n  Dashboard   {url}/ui");
    let scopes = [Scope::Internal, Scope::Evaluate, Scope::Storage, Scope::Network, Scope::Cdp, Scope::Secrets];
    let Some(Ok(token)) = generated_key.map(|key| auth::issue(key, "demo", &scopes, READY_TOKEN_TTL)) else {
        return links;
    };
    format!(
        "{links}\n\nA token for the tenant \"demo\", good for a day:\n\nTOKEN={token}\n\nOpen a page:\n\n\
         curl {url}/v1/sessions -H 'Authorization: Bearer {token}' -d '{{\"url\": \"{page}\"}}'\n"
    )
}
