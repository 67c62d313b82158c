use serde::Deserialize;
use utoipa::ToSchema;

use super::registry::{Steers, Takes, Tool};
use crate::{
    contract::{PageState, Result},
    session::{ActingCall, Destination, actions, record::CallKind, view},
};

/// Open a URL in a new tab. The active tab stays; pass the new tab_id to other tools.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenTab {
    url: String,
}

impl Tool for OpenTab {
    const NAME: &str = "open_tab";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"url": "/ui/sample.html"}"#;
    type Access = Steers;
    type Output = PageState;

    fn call_kind(&self) -> CallKind {
        CallKind::OpenTab
    }

    async fn run(&self, call: &ActingCall) -> Result<PageState> {
        let url = call.resolve(&self.url)?;
        call.check_url(&url).await?;
        let tab = call.tabs().open(call.progress().navigation_deadline()).await?;
        let landing =
            actions::navigate(call, &tab, Destination::Url(&url)).await.inspect_err(|_| call.tabs().close(&tab))?;
        view::page_state(call, &landing).await
    }
}
