use serde::Deserialize;
use utoipa::ToSchema;

use super::registry::{Takes, Tool};
use crate::{
    contract::{PageState, Result},
    session::{Access, Actions, Call, Destination, Viewer},
};

/// Open a URL in a new tab. The active tab stays; pass the new tab_id to other tools.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct OpenTab {
    url: String,
}

impl Tool for OpenTab {
    const NAME: &str = "open_tab";
    const ACCESS: Access = Access::Steer;
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"url": "/ui/sample.html"}"#;
    type Output = PageState;

    async fn run(&self, call: &Call) -> Result<PageState> {
        let url = call.resolve(&self.url)?;
        call.check_url(&url).await?;
        let tab = call.tabs().open(call.progress.navigation_deadline()).await?;
        let landing =
            Actions(call).navigate(&tab, Destination::Url(&url)).await.inspect_err(|_| call.tabs().close(&tab))?;
        Viewer(call).page_state(&landing).await
    }
}
