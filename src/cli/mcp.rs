//! `tabyard mcp`: MCP on standard input and output, for a host that starts its servers itself.

use anyhow::Result;
use clap::ArgMatches;

use super::{
    remote::RemoteSettings,
    service::stop_signal,
    settings::{BackgroundSettings, LogSettings},
    task_bounds::BoundSettings,
    telemetry,
};
use crate::api::{Bridge, ToolSet};

#[derive(clap::Args)]
#[command(after_help = "Each setting is also read from the environment variable that is shown as its value.")]
#[command(mut_arg("service", |it| it.long("url").alias("service")))]
pub struct McpSettings {
    #[command(flatten)]
    remote: RemoteSettings,
    /// The tools to offer [default: all]
    #[arg(long, env = "TABYARD_TOOL_SET", ignore_case = true)]
    set: Option<ToolSet>,
    #[command(flatten)]
    logs: LogSettings,
    #[command(flatten)]
    background: BackgroundSettings,
    #[command(flatten)]
    bounds: BoundSettings,
}

pub async fn run(settings: McpSettings, flags: Option<&ArgMatches>) -> Result<()> {
    telemetry::start_logs(&settings.logs);
    let stop = stop_signal()?;
    // Alone, it is the limit of the background service, which needs no token to keep it.
    let max_sessions = settings.background.sessions.limits.max_sessions;
    let is_bounded = settings.bounds.are_given() || max_sessions.is_some() && settings.remote.url.is_some();
    let bounds = is_bounded.then(|| settings.bounds.request(max_sessions));
    if settings.remote.url.is_none() {
        tracing::info!("`tabyard status` says where to watch the sessions");
    }
    Bridge::new(settings.remote.remote(flags)?, settings.set).serve_stdio(bounds, &stop).await
}
