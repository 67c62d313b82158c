//! Readies a worker before its script runs, and passes its events on.

use std::sync::Arc;

use serde_json::json;

use super::{
    environment::{Source, TabEnvironment},
    setup::{observe, set_identity},
};
use crate::cdp::{
    Channel, Event,
    commands::{EvaluateInPage, RunIfWaitingForDebugger},
};

pub fn watch_worker(channel: Channel, source: Source, environment: &Arc<TabEnvironment>) {
    observe(&channel);
    set_identity(&channel, environment);
    if source.tab.is_none() {
        environment.requests.lock().begin_in_worker(&channel);
        name_user_agent(&channel, environment);
    }
    let (own, environment) = (channel.clone(), Arc::downgrade(environment));
    channel.listen(Arc::new(move |event| {
        let Some(environment) = environment.upgrade() else { return };
        let event = environment.requests.lock().handle(&own, event);
        match (event, environment.observer.upgrade()) {
            (Some(Event::Attached(child)), _) => {
                let source = Source { worker_url: Some(child.target_info.url), ..source.clone() };
                watch_worker(own.to_target(&child.session_id), source, &environment);
            }
            (Some(event), Some(observer)) => observer.saw(&source, &event),
            _ => {}
        }
    }));
    channel.send(RunIfWaitingForDebugger(None));
}

/// A worker that tabs share sends the session's user agent, but would read the browser's own.
fn name_user_agent(channel: &Channel, environment: &TabEnvironment) {
    if let Some(user_agent) = &environment.emulation.lock().user_agent {
        let getter = format!("{{ get: () => {} }}", json!(user_agent));
        let expression = format!("void Object.defineProperty(WorkerNavigator.prototype, 'userAgent', {getter})");
        channel.send(EvaluateInPage { expression, silent: true });
    }
}
