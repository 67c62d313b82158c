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

/// Make tab_id the active tab.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SelectTab {}

impl Tool for SelectTab {
    const NAME: &str = "select_tab";
    const ACCESS: Access = Access::Steer;
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"tab_id": "tab_1"}"#;
    type Output = TabList;

    async fn run(&self, call: &Call) -> Result<TabList> {
        let tab = call.tab()?;
        call.tabs().activate(&tab);
        call.progress.trail().tabs = Some((tab.id, Some(tab.id)));
        Ok(TabList::of(call).await)
    }
}
