//! Keeps an MCP client from giving up on a call. Most do after 60 s without a message.

use std::time::Duration;

use rmcp::{
    RoleServer,
    model::{CallToolRequestParams, ProgressNotificationParam},
    service::RequestContext,
};
use tokio::time::sleep;

use crate::tools::short_name;

const PROGRESS_GAP: Duration = Duration::from_secs(5);
/// It leaves time for the page to settle and be read.
const MAX_WAIT_MS: u64 = 40_000;

/// A wait for a person answers `waiting` in time, also to a client that takes no notice of progress.
pub fn shorten_wait(request: &mut CallToolRequestParams) {
    let wait = request.arguments.as_mut().and_then(|arguments| arguments.get_mut("wait_ms"));
    if let Some(wait) = wait.filter(|_| short_name(&request.name) == "ask_human")
        && wait.as_f64().or_else(|| wait.as_str()?.trim().parse().ok()).is_some_and(|ms| ms > MAX_WAIT_MS as f64)
    {
        *wait = MAX_WAIT_MS.into();
    }
}

/// Tells a client that has asked for it how many seconds the work has taken so far.
pub async fn with_progress<T>(context: &RequestContext<RoleServer>, work: impl Future<Output = T>) -> T {
    let Some(token) = context.meta.get_progress_token() else { return work.await };
    let (mut work, mut seconds) = (std::pin::pin!(work), 0.0);
    loop {
        seconds += PROGRESS_GAP.as_secs_f64();
        let report = async {
            sleep(PROGRESS_GAP).await;
            context.peer.notify_progress(ProgressNotificationParam::new(token.clone(), seconds)).await
        };
        tokio::select! {
            done = &mut work => return done,
            // A client that has gone cancels the work by itself.
            _ = report => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn only_a_long_wait_for_a_person_is_shortened() {
        let wait_of = |name: &str, wait: Value| {
            let mut request =
                serde_json::from_value(json!({ "name": name, "arguments": { "wait_ms": wait } })).unwrap();
            shorten_wait(&mut request);
            request.arguments.unwrap()["wait_ms"].clone()
        };
        assert_eq!(wait_of("browser_ask_human", json!(300_000)), MAX_WAIT_MS);
        assert_eq!(wait_of("ask_human", json!("120000")), MAX_WAIT_MS);
        assert_eq!(wait_of("browser_ask_human", json!(500)), 500);
        assert_eq!(wait_of("browser_find", json!(300_000)), 300_000);
    }
}
