//! A person who steps in: asked for by the agent, by a share's link, and with their own input.

mod following;
mod handover;
mod input;
mod keys;
mod shares;

use crate::support::*;

const FORM: &str = r#"<style>body > * { position: absolute; left: 0; width: 200px; height: 40px }</style>
    <button style="top: 0" onclick="fetch('/pressed'); this.textContent = 'Pressed'">Press</button>
    <input style="top: 50px" aria-label=Name>"#;

fn click_at(y: u32) -> Value {
    json!({ "kind": "click", "x": 100, "y": y, "settle_ms": 0 })
}

async fn record(session: &Session) -> Reply {
    session.client.get(&session.path()).await.ok()
}

/// The session as the holder of a new share has it.
async fn as_guest(session: &Session, share: Value) -> Session {
    let shared = session.call("share", share).await.ok();
    let client = session.client.with_token(shared.str("token"));
    Session { id: session.id.clone(), client, opened: shared }
}
