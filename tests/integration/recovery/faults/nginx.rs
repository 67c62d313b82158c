//! A plain round-robin balancer.

use std::process::{Child, Command, Stdio};

use crate::support::*;

pub struct Nginx {
    pub url: String,
    process: Child,
    janitor: Janitor,
}

impl Nginx {
    pub async fn before(nodes: &[Service]) -> Self {
        let (janitor, port) = (Janitor::hire(), free_port());
        let server = |node: &Service| format!("server {} max_fails=0;", node.url.trim_start_matches("http://"));
        let servers: String = nodes.iter().map(server).collect();
        let folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
            .map(|kind| format!("{kind}_temp_path {kind};"))
            .concat();
        // The timeout frees a client that was sent to a paused node.
        let settings = format!(
            "daemon off; master_process off; pid nginx.pid; error_log stderr; events {{}}
             http {{
                 access_log off; {folders}
                 upstream nodes {{ {servers} }}
                 server {{ listen 127.0.0.1:{port}; location / {{ proxy_pass http://nodes; proxy_read_timeout 12s; }} }}
             }}"
        );
        std::fs::write(janitor.folder().join("nginx.conf"), settings).unwrap();
        let mut command = Command::new(which::which("nginx").unwrap_or("/usr/sbin/nginx".into()));
        command.args(["-e", "stderr", "-c", "nginx.conf", "-p"]).arg(janitor.folder()).stderr(Stdio::null());
        let process = command.spawn().expect("nginx is installed");
        janitor.watch(Some(process.id()));
        let url = format!("http://127.0.0.1:{port}");
        until("nginx", async || http().get(&url).send().await.is_ok()).await;
        Self { url, process, janitor }
    }
}

impl Drop for Nginx {
    fn drop(&mut self) {
        self.janitor.watch(None);
        self.process.kill().and_then(|()| self.process.wait()).ok();
    }
}
