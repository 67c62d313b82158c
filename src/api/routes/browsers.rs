//! The installed browsers.

use std::sync::Arc;

use axum::{Extension, extract::State};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, success},
        app::App,
    },
    auth::{Caller, Scope},
    contract::Result,
    node::{BrowserStatus, InstallStatus, browsers},
    tools::registry::{ModelText, Transcript},
};

#[derive(Serialize, Deserialize, ToSchema)]
pub struct BrowserList {
    /// The default one first.
    browsers: Vec<Browser>,
    install: InstallStatus,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct Browser {
    browser_id: String,
    version: String,
    /// `ready`, or `failing` while the default browser does not start.
    status: String,
    /// This tenant's sessions in it, on this node.
    sessions: usize,
}

impl ModelText for BrowserList {
    fn write(&self, text: &mut Transcript) {
        text.line("browsers", &self.browsers).line("install", &self.install);
    }
}

/// List the installed browsers
///
/// Those on this node, any of which `browser_id` can pick, and how far a download has got.
#[utoipa::path(get, path = "/v1/browsers", tag = "Browsers", responses((status = 200, body = BrowserList)))]
pub async fn list_browsers(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Answer {
    describe(&app, &caller).await
}

/// Download a browser
///
/// Starts or retries the download of Chrome for Testing's headless shell on this node. Needs the `admin` scope.
#[utoipa::path(post, path = "/v1/browsers/install", tag = "Browsers", responses((status = 200, body = BrowserList)))]
pub async fn install_browser(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    caller.require(Scope::Admin)?;
    browsers::start_install(&app.node);
    Ok(describe(&app, &caller).await)
}

pub async fn describe(app: &App, caller: &Caller) -> Answer {
    let describe = |BrowserStatus { id, version, is_failing, sessions }| Browser {
        browser_id: id,
        version,
        status: if is_failing { "failing" } else { "ready" }.into(),
        sessions,
    };
    let browsers = browsers::list(&app.node, &caller.tenant).await.into_iter().map(describe).collect();
    success(BrowserList { browsers, install: browsers::install_status(&app.node) })
}
