use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    list_tabs::TabList,
    registry::{Takes, Tool},
};
use crate::{
    contract::Result,
    session::{Access, Call},
};

/// Close a tab.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct CloseTab {}

impl Tool for CloseTab {
    const NAME: &str = "close_tab";
    const ACCESS: Access = Access::Steer;
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"tab_id": "tab_1"}"#;
    type Output = TabList;

    async fn run(&self, call: &Call) -> Result<TabList> {
        let tab = call.tab()?;
        call.tabs().close(&tab);
        call.progress.trail().tabs = Some((tab.id, None));
        Ok(TabList::of(call).await)
    }
}
