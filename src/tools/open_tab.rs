use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    act::tabs,
    registry::{Steers, Takes, Tool},
};
use crate::{
    contract::{PageState, Result},
    session::{ActingCall, record::CallKind, view},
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
        let landing = tabs::open::<()>(call, call.progress(), &self.url).await?;
        view::page_state(call, &landing).await
    }
}
