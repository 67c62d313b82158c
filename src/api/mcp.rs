//! The tools over MCP. No MCP session is kept, so any node can take any request.

use std::sync::Arc;

use axum::http::request::Parts;
use base64::prelude::*;
use rmcp::{
    ErrorData, RoleServer, ServerHandler,
    model::*,
    service::RequestContext,
    transport::streamable_http_server::{
        StreamableHttpServerConfig, StreamableHttpService, session::never::NeverSessionManager,
    },
};
use serde_json::Value;

use super::{App, answer::Answer, dispatch::Sender, files, functions, idempotency};
use crate::tools::open::TIPS;

pub struct Server(Arc<App>);

pub fn service(app: Arc<App>) -> StreamableHttpService<Server, NeverSessionManager> {
    // The check of hosts guards servers without auth against DNS rebinding. Here every request needs a token.
    let config = StreamableHttpServerConfig::default()
        .with_legacy_session_mode(false)
        .with_json_response(true)
        .disable_allowed_hosts();
    StreamableHttpService::new(move || Ok(Server(app.clone())), Arc::default(), config)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
            .with_instructions(TIPS.join("\n"))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let tools = functions::FUNCTIONS.iter().map(|function| {
            let tool = Tool::new(&function.name, &function.description, function.input_schema.clone());
            if function.is_read_only { tool.annotate(ToolAnnotations::new().read_only(true)) } else { tool }
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let sender = context.extensions.get::<Parts>().and_then(|parts| Sender::of(parts).ok());
        let mut sender = sender.ok_or_else(|| ErrorData::internal_error("The request has no caller.", None))?;
        // A client sends the same headers with every call.
        sender.headers.remove(idempotency::HEADER);
        let caller = sender.caller.clone();
        let arguments = request.arguments.unwrap_or_default().into();
        let answer = functions::call(&self.0, sender, &request.name, arguments).await.unwrap_or_else(Answer::from);
        let reply: Value = serde_json::from_slice(&answer.body).unwrap_or_default();

        let mut content = vec![ContentBlock::text(functions::transcript(&reply))];
        if let Some(id) = reply["screenshot_path"].as_str().and_then(|path| path.rsplit('/').next())
            && let Ok(picture) = files::load(&self.0, &caller, id).await
        {
            content.push(ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.content_type));
        }
        Ok(if reply["success"] == true { CallToolResult::success(content) } else { CallToolResult::error(content) }
            .into())
    }
}
