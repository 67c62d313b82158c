//! The commands for shells, and the service that they start in the background.

use std::path::Path;

use crate::support::*;

const PAGE: &str = "<title>Till</title><label>Name <input></label><label>Receipt <input type=file></label>
    <button onclick='fetch(`/keep`, {method: `POST`, body: document.querySelector(`input`).value}); document.cookie = `user=ada;max-age=999`'>Pay</button>
    <script>document.write(document.cookie)</script>";

/// A user whose data folder is in `home`.
fn command(home: &Path, arguments: &[&str]) -> Script {
    let command = tabyard(arguments).env("TABYARD_DATA_DIR", home.join("data")).env("TMPDIR", home);
    command.env("TABYARD_EGRESS_ALLOW", "127.0.0.1").in_folder(home)
}

/// The exit status, and all that was printed.
async fn outcome(command: Script) -> (Option<i32>, String) {
    let output = command.output().await;
    (output.status.code(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
}

#[tokio::test]
async fn the_commands_do_the_main_job_and_say_whether_each_call_worked() {
    let (site, client, janitor) = (Site::with_pages(&[("/", PAGE)]).await, fresh_client().await, Janitor::hire());
    let home = janitor.folder();
    let remote = |arguments: &[&str]| {
        command(home, arguments).env("TABYARD_URL", &client.url).env("TABYARD_TOKEN", &client.token)
    };
    assert!(remote(&["open", &site.url("/"), "--viewport-width", "640"]).run().await.contains(r#"button "Pay""#));
    remote(&["type", "Name", "-5", "--clear-first=false"]).run().await;
    assert!(remote(&["click", "Pay"]).run().await.contains("POST /keep"));
    assert_eq!(site.kept(), ["-5"]);
    let listed: Value = remote(&["list_tabs", "--json"]).run().await.parse().unwrap();
    assert_eq!(listed["tabs"][0]["title"], "Till");

    let pictured = remote(&["screenshot", "--region", "[0, 0, 64, 72]", "--output", "page.png"]).run().await;
    assert_eq!(image::image_dimensions(home.join("page.png")).unwrap(), (512, 576), "{pictured}");
    remote(&["screenshot", "--output", "page.JPG"]).run().await;
    remote(&["pdf", "--output", "page.pdf"]).run().await;
    let start_of = |name: &str| std::fs::read(home.join(name)).unwrap()[..2].to_vec();
    assert_eq!([start_of("page.JPG"), start_of("page.pdf")], [b"\xff\xd8", b"%P"]);
    assert!(remote(&["navigate", "reload"]).run().await.contains("document_id: "));
    let stored: Value = remote(&["upload", "page.png"]).run().await.parse().unwrap();
    let upload = json!([{"action": "upload", "element": "Receipt", "file_ids": [stored["file_id"]]}]);
    assert!(remote(&["act", &upload.to_string()]).run().await.contains("page.png"));
    remote(&["download", stored["file_path"].as_str().unwrap(), "copy.png"]).run().await;
    assert_eq!(std::fs::read(home.join("copy.png")).unwrap(), std::fs::read(home.join("page.png")).unwrap());

    let missing = r#"[{"action": "click", "element": "Refund", "timeout_ms": 100}]"#;
    for (failing, status, cause) in [
        (remote(&["act", missing]), 1, "element_not_found"),
        (remote(&["act", missing, "--json"]), 1, "element_not_found"),
        (remote(&["act", "[{"]), 1, "commands is not JSON"),
        (remote(&["click", "Pay", "--max-chars", "few"]), 1, "max_chars must be a whole number"),
        (remote(&["snapshot", "--output", "none"]), 1, "no file for --output"),
        (remote(&["dialog", "yes"]), 2, "true, false"),
        (remote(&["click"]), 2, "ELEMENT"),
        (remote(&["click", "Pay"]).in_folder(Path::new("/")), 1, "no session is open in this folder"),
        (remote(&["click", "Pay"]).env("TABYARD_TOKEN", "x"), 1, "401"),
    ] {
        let (code, printed) = outcome(failing).await;
        assert!(code == Some(status) && printed.contains(cause), "{cause}: {code:?} {printed}");
    }
    remote(&["close"]).run().await;
    assert!(outcome(remote(&["snapshot"])).await.1.contains("no session is open"));
    assert_eq!(site.kept().len(), 1);
}

#[tokio::test]
async fn every_tool_has_a_command_and_a_line_in_the_skill() {
    let (listed, skill) = (common_client().await.get("/v1/tools").await.ok(), tabyard(&["skill"]).run().await);
    assert!(skill.starts_with("---\nname: tabyard\n") && skill.len() < 4_000, "{skill}");
    for tool in listed.list("tools") {
        let name = tool["name"].as_str().unwrap().trim_start_matches("browser_").replace('_', "-");
        let help = tabyard(&[&name, "--help"]).run().await;
        assert!(skill.contains(&format!("\n- `{name}")) && help.contains("--json"), "{name}");
    }
}

#[tokio::test]
async fn the_background_service_keeps_logins_and_its_settings_and_stops_when_idle() {
    let (site, janitor) = (Site::with_pages(&[("/", PAGE)]).await, Janitor::hire());
    let (home, url) = (janitor.folder(), site.url("/"));
    let local = |arguments: &[&str]| command(home, arguments).env("TABYARD_STOP_AFTER_IDLE", "2s");
    let open = || local(&["open", &url, "--profile", "till", "--timeout-ms", "60000"]);
    // Both find no service, and start one.
    tokio::join!(open().run(), local(&["list-browsers"]).run());
    local(&["click", "Pay"]).run().await;

    let (status, refusal) = outcome(open().env("TABYARD_EGRESS_ALLOW", "")).await;
    assert!(status == Some(1) && refusal.contains("another TABYARD_EGRESS_ALLOW"), "{refusal}");
    local(&["close"]).run().await;
    until("the service to stop", async || local(&["status"]).run().await.contains("not running")).await;
    assert!(open().run().await.contains("user=ada"));

    assert!(local(&["stop"]).run().await.contains("has stopped"));
    assert!(local(&["snapshot"]).env("TABYARD_EGRESS_ALLOW", "").run().await.contains("user=ada"));
    local(&["close"]).run().await;
    // Nobody uses it now, so it makes way for one with other settings.
    assert!(outcome(open().env("TABYARD_EGRESS_ALLOW", "")).await.1.contains("egress_blocked"));
    local(&["stop"]).run().await;

    let (status, cause) = outcome(open().env("TABYARD_MAX_SESSIONS", "none")).await;
    assert!(status == Some(1) && cause.contains("TABYARD_MAX_SESSIONS"), "{cause}");
}

#[tokio::test]
async fn the_doctor_names_what_is_missing() {
    let janitor = Janitor::hire();
    let report = command(janitor.folder(), &["doctor"]).run().await;
    assert_eq!(report.lines().filter(|line| line.starts_with("ok ")).count(), 4, "{report}");

    let lacking = command(janitor.folder(), &["doctor"]).env("TABYARD_CHROMIUM", "/nonexistent");
    let database = format!("postgres://user:hunter2@127.0.0.1:{}/none", free_port());
    let (status, report) = outcome(lacking.env("DATABASE_URL", database)).await;
    assert!(status == Some(1) && !report.contains("hunter2"), "{report}");
    assert!(report.contains("tabyard install-browser") && report.contains("MISSING  Postgres"), "{report}");
}
