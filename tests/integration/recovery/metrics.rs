use super::processes::kill_browsers;
use super::{caller, lean_node};
use crate::support::*;

#[tokio::test]
async fn metrics_have_a_listener_of_their_own_and_are_all_documented() {
    let (address, database) = (format!("127.0.0.1:{}", free_port()), Database::create().await);
    let service = lean_node(&database).env("TABYARD_METRICS_LISTEN", &address).start().await;
    let scrape = async || Reply::of(http().get(format!("http://{address}/metrics"))).await.text();
    assert!(scrape().await.contains("tabyard_recoveries_total{cause=\"browser\"} 0"));
    assert_eq!(caller(&service).get("/metrics").await.status, 404);

    let other = Site::start().await;
    let site = Site::with_pages(&[("/", &format!("<img src='{}'>", other.cross_site_url("/")))]).await;
    let session = caller(&service).open_with(json!({ "url": site.url("/"), "allowed_domains": ["127.0.0.1"] })).await;
    kill_browsers(&service).await;
    session.call("click", json!({ "element": "Go" })).await.refused("session_restored");
    let expected = [
        r#"tabyard_calls_total{route="/v1/sessions",status="201"} 1"#,
        r#"tabyard_call_duration_seconds_count{route="/v1/sessions/{session_id}/click"} 1"#,
        r#"tabyard_errors_total{error="session_restored"} 1"#,
        r#"tabyard_recoveries_total{cause="browser"} 1"#,
        "tabyard_requests_refused_total 2",
        "tabyard_sessions_open 1",
        "tabyard_sessions_free 99",
        "tabyard_browser_processes 2",
        "tabyard_lease_held 1",
    ];
    for line in expected {
        until(line, async || scrape().await.lines().any(|found| found == line)).await;
    }

    let (text, manual) = (scrape().await, std::fs::read_to_string(project_path("docs/operations.md")).unwrap());
    assert!(!text.contains(&session.id) && !text.contains("acme"));
    for name in text.lines().filter_map(|line| line.strip_prefix("# TYPE ")?.split(' ').next()) {
        assert!(manual.contains(&format!("| `{name}")), "{name} is not in the manual");
        assert!(text.contains(&format!("# HELP {name} ")), "{name} has no description");
    }
}
