use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    list_tabs::TabList,
    registry::{Steers, Takes, Tool},
};
use crate::{
    contract::Result,
    session::{ActingCall, actions, record::CallKind},
};

/// Close a tab.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseTab {}

impl Tool for CloseTab {
    const NAME: &str = "close_tab";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"tab_id": "tab_1"}"#;
    type Access = Steers;
    type Output = TabList;

    fn call_kind(&self) -> CallKind {
        CallKind::CloseTab
    }

    async fn run(&self, call: &ActingCall) -> Result<TabList> {
        let tab = call.tab()?;
        actions::close_tab(call, &tab).await;
        call.progress().notes().tabs = Some((tab.id, None));
        Ok(TabList::of(call).await)
    }
}
