use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    list_tabs::TabList,
    registry::{Steers, Takes, Tool},
};
use crate::{
    contract::Result,
    session::{ActingCall, record::CallKind},
};

/// Make tab_id the active tab.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectTab {}

impl Tool for SelectTab {
    const NAME: &str = "select_tab";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"tab_id": "tab_1"}"#;
    type Access = Steers;
    type Output = TabList;

    fn call_kind(&self) -> CallKind {
        CallKind::SelectTab
    }

    async fn run(&self, call: &ActingCall) -> Result<TabList> {
        let tab = call.tab()?;
        call.tabs().activate(&tab);
        call.progress().notes().tabs = Some((tab.id, Some(tab.id)));
        Ok(TabList::of(call).await)
    }
}
