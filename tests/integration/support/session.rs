//! An open browser session.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use super::{Client, PATIENCE, Reply, until};

/// One on the shared service is closed when dropped.
pub struct Session {
    pub id: String,
    pub client: Client,
    /// The reply to the call that opened it.
    pub opened: Reply,
}

impl Session {
    pub fn new(client: Client, opened: Reply) -> Self {
        Self { id: opened.str("session_id").to_owned(), client, opened }
    }

    /// `/v1/sessions/ID`
    pub fn path(&self) -> String {
        format!("/v1/sessions/{}", self.id)
    }

    pub async fn call(&self, tool: &str, body: Value) -> Reply {
        self.client.call(&self.id, tool, body).await
    }

    /// A snapshot, which must succeed.
    pub async fn snapshot(&self) -> Reply {
        self.call("snapshot", json!({})).await.ok()
    }

    /// A click on an id or a text, which must succeed.
    pub async fn click(&self, element: &str) -> Reply {
        self.call("click", json!({ "element": element })).await.ok()
    }

    /// Typing, which must succeed.
    pub async fn type_into(&self, element: &str, text: &str) -> Reply {
        self.call("type", json!({ "element": element, "text": text })).await.ok()
    }

    /// The value of an expression, which must succeed.
    pub async fn evaluate(&self, expression: &str) -> Value {
        self.call("evaluate", json!({ "expression": expression })).await.ok()["value"].clone()
    }

    pub async fn park(&self) -> Reply {
        self.call("park", json!({})).await.ok()
    }

    /// What its record says that it is doing.
    pub async fn activity(&self) -> Value {
        self.client.get(&self.path()).await.ok()["activity"].clone()
    }

    pub async fn wait_until(&self, activity: &str) {
        until(&format!("the session to be {activity}"), async || self.activity().await == activity).await;
    }

    pub async fn close(&self) -> Reply {
        self.client.delete(&self.path()).await.ok()
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if !self.client.of_shared_service {
            return;
        }
        // By hand, since a drop cannot await and the test's runtime is about to end.
        let host = self.client.url.trim_start_matches("http://").to_owned();
        let (path, token) = (self.path(), self.client.token.clone());
        std::thread::spawn(move || {
            let mut stream = TcpStream::connect(&host)?;
            stream.set_read_timeout(Some(PATIENCE))?;
            let headers = format!("Host: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n");
            stream.write_all(format!("DELETE {path} HTTP/1.1\r\n{headers}\r\n").as_bytes())?;
            stream.read_to_end(&mut Vec::new())
        });
    }
}
