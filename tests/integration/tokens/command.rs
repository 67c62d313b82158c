//! `tabyard mcp` with bounds.

use tokio::{
    io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines},
    process::{Child, ChildStdout},
    time::timeout,
};

use super::*;

struct Host {
    server: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Host {
    fn start(command: Script) -> Self {
        let mut server = command.spawn_piped();
        Self { lines: BufReader::new(server.stdout.take().unwrap()).lines(), server }
    }

    async fn send(&mut self, message: Value) {
        self.server.stdin.as_mut().unwrap().write_all(format!("{message}\n").as_bytes()).await.unwrap();
    }

    async fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": unique("request"), "method": method, "params": params })).await;
        let line = timeout(PATIENCE, self.lines.next_line()).await.unwrap().unwrap().unwrap();
        serde_json::from_str::<Value>(&line).unwrap()["result"].take()
    }

    async fn open(&mut self, arguments: Value) -> String {
        text_of(&self.ask("tools/call", json!({ "name": "browser_open", "arguments": arguments })).await).to_owned()
    }
}

fn command(backend: &Client, flags: &[&str]) -> Script {
    tabyard(&[&["mcp"], flags].concat()).env("TABYARD_URL", &backend.url).env("TABYARD_TOKEN", &backend.token)
}

#[tokio::test]
async fn the_command_s_flags_bound_its_model_until_it_ends() {
    let (site, backend) = (form_site().await, fresh_client().await);
    let flags = ["--allowed-domains", "127.0.0.1,shop.test", "--tools", "snapshot,find", "--max-sessions", "1"];
    let mut host = Host::start(command(&backend, &flags).env("TABYARD_LABEL", "desk"));
    assert!(host.ask("initialize", hello()).await["instructions"].as_str().unwrap().contains("shop.test"));
    host.send(json!({ "jsonrpc": "2.0", "method": "notifications/initialized" })).await;
    assert_eq!(host.ask("tools/list", json!({})).await["tools"].as_array().unwrap().len(), 4);
    assert!(host.open(json!({ "url": site.cross_site_url("/") })).await.starts_with("error: egress_blocked"));
    assert!(host.open(json!({ "url": site.url("/") })).await.contains("Start"));
    assert!(host.open(json!({ "url": site.url("/") })).await.contains("max_sessions"));

    // Waiting closes its standard input.
    assert!(timeout(PATIENCE, host.server.wait()).await.unwrap().unwrap().success());
    let session = async || backend.get("/v1/sessions").await["sessions"][0].clone();
    until("its session to close", async || session().await["status"] == "closed").await;
    assert_eq!(session().await["label"], "desk");
}

#[tokio::test]
async fn a_wrong_bound_stops_the_command_at_its_start() {
    let output = command(&fresh_client().await, &["--tools", "fly"]).output().await;
    assert!(!output.status.success() && String::from_utf8_lossy(&output.stderr).contains("fly"));
}
