use std::os::unix::fs::PermissionsExt;

use crate::support::*;

#[tokio::test]
async fn with_no_settings_the_printed_curl_line_and_a_new_token_both_work() {
    let builder = Service::builder().without("DATABASE_URL").without("TABYARD_EGRESS_ALLOW");
    let mut service = builder.without("TABYARD_JWT_SECRET").without("TABYARD_ENCRYPTION_KEY").start().await;
    let find_line = async || service.output().lines().find(|line| line.starts_with("curl ")).map(str::to_owned);
    // A busy machine needs longer for Swagger UI than the default allows.
    let line = eventually("the curl line", find_line).await.replace("}'", r#", "timeout_ms": 60000}'"#);
    let opened = Script::new("sh").arg("-c").arg(line).run().await;
    let opened: Value = opened.parse().unwrap();
    assert_eq!(opened["title"], "Swagger UI");

    let made = tabyard(&["token", "--tenant", "demo", "--scope", "Internal", "--ttl", "5m"]);
    let token = made.env("TABYARD_DATA_DIR", service.data_dir()).env("TABYARD_JWT_SECRET", "").run().await;
    let listed = service.client("demo").with_token(token.trim()).get("/v1/sessions").await.ok();
    assert_eq!(listed.list("sessions")[0]["session_id"], opened["session_id"]);
    assert_eq!(std::fs::metadata(service.data_dir().join("jwt-secret")).unwrap().permissions().mode() & 0o777, 0o600);

    assert!(service.stop().await.success());
    assert_eq!(std::fs::read_dir(service.tmp_dir()).unwrap().count(), 0);
}

#[tokio::test]
async fn a_bad_setting_stops_the_start_and_is_named_without_its_secret() {
    let unreachable_database = format!("postgres://user:hunter2@127.0.0.1:{}/none", free_port());
    for (name, value) in [
        ("TABYARD_LISTEN", "8080"),
        ("TABYARD_MAX_SESSIONS", "0"),
        ("TABYARD_TENANT_RATE", "fast"),
        ("TABYARD_RETENTION", "a while"),
        ("TABYARD_BROWSER_DOWNLOAD", "perhaps"),
        ("TABYARD_EGRESS_ALLOW", "10.0.0.0/99"),
        ("TABYARD_INTERNAL_ORIGIN", "ftp://localhost"),
        ("TABYARD_INTERNAL_HEADER", "two words"),
        ("TABYARD_INTERNAL_TOKEN", "hunter2\nmore"),
        ("TABYARD_UPSTREAM_PROXY", "gopher://user:hunter2@127.0.0.1"),
        ("TABYARD_JWT_SECRET", "hunter2"),
        ("TABYARD_JWT_SECRET", ""),
        ("TABYARD_JWT_SECRET_FILE", "/nonexistent"),
        ("TABYARD_ENCRYPTION_KEY", "hunter2"),
        ("TABYARD_ENCRYPTION_KEY", ""),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1"),
        ("DATABASE_URL", &unreachable_database),
    ] {
        let serve = tabyard(&["serve"]).env("TABYARD_LISTEN", "127.0.0.1:0").env("DATABASE_URL", &unreachable_database);
        let serve = serve.env("TABYARD_JWT_SECRET", JWT_SECRET).env("TABYARD_ENCRYPTION_KEY", ENCRYPTION_KEY);
        let output = serve.env(name, value).output().await;
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(
            !output.status.success() && message.contains(name) && !message.contains("hunter2"),
            "{name}: {message}"
        );
    }
}

#[tokio::test]
async fn the_manual_lists_every_setting() {
    let help = tabyard(&["serve", "--help"]).run().await;
    let manual = std::fs::read_to_string(project_path("docs/settings.md")).unwrap();
    let words = help.split(|it: char| !(it.is_ascii_uppercase() || it == '_'));
    let names: Vec<_> =
        words.filter(|word| word.starts_with("TABYARD_")).map(|name| name.trim_end_matches("_FILE")).collect();
    assert!(names.len() > 30, "{help}");
    assert_eq!(names.into_iter().filter(|name| !manual.contains(&format!("`{name}`"))).collect::<Vec<_>>(), [""; 0]);
}
