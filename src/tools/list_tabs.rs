use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{
    contract::{Result, TabSummary},
    session::Call,
};

/// List the session's tabs.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ListTabs {}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct TabList {
    tabs: Vec<TabSummary>,
}

impl TabList {
    pub async fn of(call: &Call) -> Self {
        Self { tabs: call.tab_summaries().await }
    }
}

impl ModelText for TabList {
    fn write(&self, text: &mut Transcript) {
        text.line("tabs", &self.tabs);
    }
}

impl Tool for ListTabs {
    const NAME: &str = "list_tabs";
    const TAKES: Takes = Takes::Tab;
    type Access = Reads;
    type Output = TabList;

    async fn run(&self, call: &Call) -> Result<TabList> {
        if call.options.tab_id.is_some() {
            call.tab()?;
        }
        Ok(TabList::of(call).await)
    }
}
