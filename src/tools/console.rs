use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Reads, Redaction, Takes, Tool, Transcript};
use crate::{
    contract::Result,
    page::{ConsoleLevel, ConsoleMessage},
    session::Call,
};

/// The tab's latest console messages and uncaught errors, oldest first.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Console {
    /// Default: all.
    levels: Option<Vec<ConsoleLevel>>,
    /// Default 100.
    #[schema(minimum = 1, maximum = 1000)]
    limit: Option<usize>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct ConsoleLog {
    messages: Vec<ConsoleMessage>,
}

impl ModelText for ConsoleLog {
    fn write(&self, text: &mut Transcript) {
        text.line("messages", &self.messages);
    }
}

impl Tool for Console {
    const NAME: &str = "console";
    const TAKES: Takes = Takes::Tab;
    const EXAMPLE: &str = r#"{"levels": ["error", "warning"]}"#;
    const REDACTION: Redaction = Redaction::AnyPage;
    type Access = Reads;
    type Output = ConsoleLog;

    async fn run(&self, call: &Call) -> Result<ConsoleLog> {
        let (tab, levels) = (call.tab()?, self.levels.as_deref().unwrap_or_default());
        let is_wanted = |message: &ConsoleMessage| levels.is_empty() || levels.contains(&message.level);
        Ok(ConsoleLog { messages: call.logs().console(tab.id, self.limit.unwrap_or(100), is_wanted) })
    }
}
