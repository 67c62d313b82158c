//! Answers MCP's requests.

use std::sync::Arc;

use axum::http::request::Parts;
use base64::prelude::*;
use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use serde_json::Value;

use super::{picture, running::RunningCalls};
use crate::{
    api::{
        app::App,
        call::{IDEMPOTENCY_KEY, Sender},
        functions,
        routes::files,
    },
    node::Records,
    tools::{open::TIPS, registry::JsonBody},
};

#[derive(Clone)]
pub struct Server {
    pub app: Arc<App>,
    pub running: Arc<RunningCalls>,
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
        sender.headers.remove(IDEMPOTENCY_KEY);
        let (caller, cancellation) = (sender.caller.clone(), context.ct.child_token());
        let _listed = self.running.list(&sender, context.id, cancellation.clone());
        sender.cancellation = Some(cancellation);
        let arguments = JsonBody::new(&caller.tenant, Value::from(request.arguments.unwrap_or_default()).to_string());
        let mut transcript = functions::call(&self.app, sender, request.name.into(), arguments).await.transcript();

        let mut image = None;
        if let Some(id) = transcript.picture.as_ref().and_then(|path| path.rsplit('/').next())
            && let Ok(stored) = files::find(&self.app, &caller, id).await
            && let Ok((bytes, _room)) = Records::of(&self.app.node, &caller).file_bytes(&stored).await
            && let Some(picture) = picture::fit(&caller.tenant, bytes).await
        {
            transcript.line("image_scale", picture.scale);
            image = Some(ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.content_type));
        }
        let content = [ContentBlock::text(transcript.to_string())].into_iter().chain(image).collect();
        Ok(if transcript.is_success { CallToolResult::success(content) } else { CallToolResult::error(content) }.into())
    }
}
