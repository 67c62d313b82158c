//! A client that sends bare commands.

use futures_util::{SinkExt, StreamExt};
use tokio::{net::TcpStream, time::timeout};
use tokio_tungstenite::{
    WebSocketStream, client_async,
    tungstenite::{Error, Message},
};

use crate::support::*;

pub struct Wire {
    socket: WebSocketStream<TcpStream>,
    last_id: u64,
    /// All that has come.
    pub received: Vec<Value>,
    /// The events before this one have been looked at.
    looked_at: usize,
}

impl Wire {
    /// A refusal is its HTTP status.
    pub async fn connect(url: &str) -> Result<Self, u16> {
        let stream = TcpStream::connect(url.split('/').nth(2).unwrap()).await.unwrap();
        match client_async(url, stream).await {
            Ok((socket, _)) => Ok(Self { socket, last_id: 0, received: Vec::new(), looked_at: 0 }),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    /// Also returns a protocol session with the only page.
    pub async fn to_page(url: &str) -> (Self, String) {
        let mut wire = Self::connect(url).await.unwrap();
        let targets = wire.call("", "Target.getTargets", json!({})).await.unwrap()["targetInfos"].clone();
        let pages: Vec<_> = targets.as_array().unwrap().iter().filter(|it| it["type"] == "page").collect();
        assert_eq!(pages.len(), 1, "{targets}");
        let page = wire.attach(&pages[0]["targetId"]).await;
        (wire, page)
    }

    pub async fn attach(&mut self, target_id: &Value) -> String {
        let attached = self.call("", "Target.attachToTarget", json!({ "targetId": target_id, "flatten": true })).await;
        attached.unwrap()["sessionId"].as_str().unwrap().to_owned()
    }

    pub async fn send_text(&mut self, text: String) {
        self.socket.send(Message::text(text)).await.ok();
    }

    /// An empty `session` is the browser.
    pub async fn send(&mut self, session: &str, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        let command = json!({ "id": self.last_id, "sessionId": session, "method": method, "params": params });
        self.send_text(command.to_string()).await;
        self.last_id
    }

    pub async fn call(&mut self, session: &str, method: &str, params: Value) -> Result<Value, String> {
        let id = self.send(session, method, params).await;
        self.reply(id).await
    }

    pub async fn reply(&mut self, id: u64) -> Result<Value, String> {
        loop {
            if let Some(reply) = self.received.iter().find(|it| it["id"] == id) {
                return reply["error"]["message"].as_str().map_or(Ok(reply["result"].clone()), |it| Err(it.into()));
            }
            self.receive().await.unwrap();
        }
    }

    pub async fn evaluate(&mut self, page: &str, expression: &str) -> Value {
        let params = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
        self.call(page, "Runtime.evaluate", params).await.unwrap()["result"]["value"].clone()
    }

    /// The parameters of the next such event.
    pub async fn event(&mut self, method: &str) -> Value {
        loop {
            while let Some(message) = self.received.get(self.looked_at) {
                self.looked_at += 1;
                if message["method"] == method {
                    return message["params"].clone();
                }
            }
            self.receive().await.unwrap();
        }
    }

    /// The reason that the service gives for closing.
    pub async fn closed(&mut self) -> String {
        loop {
            if let Err(reason) = self.receive().await {
                return reason;
            }
        }
    }

    async fn receive(&mut self) -> Result<(), String> {
        match timeout(PATIENCE, self.socket.next()).await.unwrap() {
            Some(Ok(Message::Text(text))) => self.received.push(text.parse().unwrap()),
            Some(Ok(Message::Close(Some(frame)))) => return Err(frame.reason.to_string()),
            Some(Ok(_)) => {}
            Some(Err(_)) | None => return Err(String::new()),
        }
        Ok(())
    }
}
