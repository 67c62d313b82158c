use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Takes, Tool, Transcript};
use crate::{contract::Result, page::NetworkRequest, session::Call};

/// The tab's latest network requests, oldest first.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Network {
    #[schema(max_length = 2000)]
    url_contains: Option<String>,
    /// Default 100.
    #[schema(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct NetworkLog {
    requests: Vec<NetworkRequest>,
}

impl ModelText for NetworkLog {
    fn write(&self, text: &mut Transcript) {
        text.line("requests", &self.requests);
    }
}

impl Tool for Network {
    const NAME: &str = "network";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"url_contains": "sample"}"#;
    type Access = Reads;
    type Output = NetworkLog;

    async fn run(&self, call: &Call) -> Result<NetworkLog> {
        let (tab, part) = (call.tab()?, self.url_contains.as_deref().unwrap_or_default().trim().to_lowercase());
        let redactor = call.redactor();
        let is_wanted = |request: &NetworkRequest| redactor.apply(&request.url).to_lowercase().contains(&part);
        Ok(NetworkLog { requests: call.logs().network(tab.id, self.limit.unwrap_or(100), is_wanted) })
    }
}
