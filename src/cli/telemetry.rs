//! Logs and metrics.

use std::{io::IsTerminal, net::SocketAddr, time::Duration};

use anyhow::{Context, Result};
use axum::{Router, http::header, routing::get};
use metrics::{describe_counter, describe_gauge, describe_histogram};
use metrics_exporter_prometheus::PrometheusBuilder;
use strum::IntoEnumIterator;
use tokio::net::TcpListener;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::{filter::Targets, fmt, prelude::*};

use super::settings::{LogFormat, LogSettings};
use crate::contract::Code;

const LATENCY_BUCKETS_S: &[f64] = &[0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0];
const UPKEEP_PERIOD: Duration = Duration::from_secs(5);

pub fn start_logs(settings: &LogSettings) {
    // Libraries stay silent, because their events can hold a request's text.
    let only_ours = Targets::new().with_target(env!("CARGO_CRATE_NAME"), settings.log).with_default(LevelFilter::OFF);
    let layer = fmt::layer().with_writer(std::io::stderr).with_target(false);
    let layer = match settings.log_format {
        LogFormat::Text => layer.with_ansi(std::io::stderr().is_terminal()).boxed(),
        LogFormat::Json => layer.json().flatten_event(true).with_span_list(false).boxed(),
    };
    tracing_subscriber::registry().with(layer).with(only_ours).init();
}

pub async fn serve_metrics(address: SocketAddr) -> Result<()> {
    let listener = TcpListener::bind(address).await.with_context(|| format!("TABYARD_METRICS_LISTEN: {address}"))?;
    tracing::info!(address = %listener.local_addr()?, "serving metrics");
    let recorder = PrometheusBuilder::new().set_buckets(LATENCY_BUCKETS_S)?.install_recorder()?;
    describe_metrics();
    announce_counters();
    let rendered = recorder.clone();
    let render = async move || ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], rendered.render());
    tokio::spawn(axum::serve(listener, Router::new().route("/metrics", get(render))).into_future());
    // Samples pile up in memory until this runs.
    tokio::spawn(async move {
        let mut ticks = tokio::time::interval(UPKEEP_PERIOD);
        loop {
            ticks.tick().await;
            recorder.run_upkeep();
        }
    });
    Ok(())
}

fn describe_metrics() {
    describe_counter!("tabyard_calls_total", "Requests to /v1 and /mcp");
    describe_histogram!("tabyard_call_duration_seconds", "Latency of requests to /v1 and /mcp");
    describe_counter!("tabyard_errors_total", "Refusals, by error code");
    describe_counter!("tabyard_calls_forwarded_total", "Calls that another node answered for this one");
    describe_gauge!("tabyard_calls_running", "Calls that may use the processor");
    describe_gauge!("tabyard_calls_waiting", "Calls that wait for the processor");
    describe_counter!("tabyard_overload_refusals_total", "Calls that would have waited too long for the processor");
    describe_gauge!("tabyard_sessions_open", "Sessions on this node");
    describe_gauge!("tabyard_sessions_free", "Room for more sessions on this node");
    describe_gauge!("tabyard_browser_processes", "Browser processes, with the spare one");
    describe_gauge!("tabyard_warm_contexts", "Blank contexts ready or being readied");
    describe_counter!("tabyard_browser_crashes_total", "Browser processes that died or hung");
    describe_counter!("tabyard_pages_stopped_total", "Pages that were ended for their memory");
    describe_counter!("tabyard_recoveries_total", "Sessions restored, by what they had lost");
    describe_counter!("tabyard_sessions_parked_total", "Sessions that this node parked");
    describe_counter!("tabyard_sessions_woken_total", "Parked sessions that this node woke");
    describe_counter!("tabyard_checkpoint_failures_total", "Checkpoints that could not be saved");
    describe_counter!("tabyard_writes_blocked_total", "Writes of pages that a write rule kept from being sent");
    describe_counter!("tabyard_requests_refused_total", "Requests of pages that the egress rules refused");
    describe_counter!("tabyard_webhook_attempts_total", "Requests to webhooks, by outcome");
    describe_gauge!("tabyard_old_key_needed", "During a change of keys, 1 until all stored values have the new one");
    describe_gauge!("tabyard_lease_held", "1 while this node may act on its sessions");
}

/// A counter that first shows at 1 gives an alert no increase to see.
fn announce_counters() {
    for cause in ["browser", "node"] {
        metrics::counter!("tabyard_recoveries_total", "cause" => cause).absolute(0);
    }
    for outcome in ["delivered", "failed", "given_up"] {
        metrics::counter!("tabyard_webhook_attempts_total", "outcome" => outcome).absolute(0);
    }
    for code in Code::iter() {
        metrics::counter!("tabyard_errors_total", "error" => code.name()).absolute(0);
    }
    for (route, status) in [("/v1/sessions", "201"), ("/v1/sessions", "500")] {
        metrics::counter!("tabyard_calls_total", "route" => route, "status" => status).absolute(0);
    }
    for name in [
        "tabyard_browser_crashes_total",
        "tabyard_calls_forwarded_total",
        "tabyard_checkpoint_failures_total",
        "tabyard_overload_refusals_total",
        "tabyard_pages_stopped_total",
        "tabyard_requests_refused_total",
        "tabyard_writes_blocked_total",
        "tabyard_sessions_parked_total",
        "tabyard_sessions_woken_total",
    ] {
        metrics::counter!(name).absolute(0);
    }
}
