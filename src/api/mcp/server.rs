//! Answers MCP's requests.

use std::sync::Arc;

use axum::http::request::Parts;
use base64::prelude::*;
use rmcp::{ErrorData, RoleServer, ServerHandler, model::*, service::RequestContext};
use serde_json::Value;

use super::{hosts::LackingScope, patience, picture, resources, running::RunningCalls};
use crate::{
    api::{
        app::App,
        call::{IDEMPOTENCY_KEY, Sender},
        functions::{self, Hints, ToolSet},
        routes::files,
    },
    auth::Caller,
    node::Records,
    tools::{registry::JsonBody, tips_for},
};

#[derive(Clone)]
pub struct Server {
    pub app: Arc<App>,
    pub running: Arc<RunningCalls>,
}

pub fn introduction(instructions: String) -> ServerConfig {
    ServerConfig::new(ServerCapabilities::builder().enable_resources().enable_tools().build())
        .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")))
        .with_instructions(instructions)
}

fn instructions(caller: Option<&Caller>) -> String {
    tips_for(caller).join("\n")
}

fn caller_of(context: &RequestContext<RoleServer>) -> Result<&Caller, ErrorData> {
    context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get()).ok_or_else(no_caller)
}

fn no_caller() -> ErrorData {
    ErrorData::internal_error("The request has no caller.", None)
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        introduction(instructions(None))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        Ok(self.negotiate_initialize(&request)?.with_instructions(instructions(Some(caller_of(&context)?))))
    }

    async fn discover(&self, context: RequestContext<RoleServer>) -> Result<DiscoverResult, ErrorData> {
        let introduction = introduction(instructions(Some(caller_of(&context)?)));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), introduction))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let set = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<ToolSet>().copied());
        let functions = functions::offered(set.unwrap_or_default(), caller_of(&context)?);
        let tools = functions.iter().map(|function| {
            let Hints { is_read_only, is_destructive, is_open_world } = function.hints;
            let hints =
                ToolAnnotations::new().read_only(is_read_only).destructive(is_destructive).open_world(is_open_world);
            Tool::new(function.name.clone(), function.description.clone(), function.input_schema.clone())
                .annotate(hints)
        });
        Ok(ListToolsResult::with_all_items(tools.collect()))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        resources::read(&self.app, caller_of(&context)?, request.uri).await.map(Into::into)
    }

    async fn call_tool(
        &self,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        functions::check_name(&request.name, caller_of(&context)?)
            .map_err(|unknown| ErrorData::invalid_params(unknown.detail, None))?;
        let sender = context.extensions.get::<Parts>().and_then(|parts| Sender::of(parts).ok());
        let mut sender = sender.ok_or_else(no_caller)?.wanting_text();
        // A client sends the same headers with every call.
        sender.headers.remove(IDEMPOTENCY_KEY);
        let (caller, cancellation) = (sender.caller.clone(), context.ct.child_token());
        let _listed = self.running.list(&sender, context.id.clone(), cancellation.clone());
        sender.cancellation = Some(cancellation);
        patience::shorten_wait(&mut request);
        let arguments = JsonBody::new(&caller.tenant, Value::from(request.arguments.unwrap_or_default()).to_string());
        let calling = functions::call(&self.app, sender, request.name.into(), arguments);
        let outcome = patience::with_progress(&context, calling).await;
        let lacking = context.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<LackingScope>());
        lacking.zip(outcome.required_scope()).into_iter().for_each(|(lacking, scope)| lacking.note(scope));
        let mut transcript = outcome.transcript();

        let mut image = None;
        if let Some(id) = transcript.picture.as_ref().and_then(|path| path.rsplit('/').next())
            && let Ok(stored) = files::find(&self.app, &caller, id).await
            && let Ok((bytes, _room)) = Records::of(&self.app.node, &caller).file_bytes(&stored).await
            && let Some(picture) = picture::fit(&caller.tenant, bytes).await
        {
            transcript.line("image_scale", picture.scale);
            image = Some(ContentBlock::image(BASE64_STANDARD.encode(picture.bytes), picture.content_type));
        }
        let links = resources::links(&self.app, &caller, &context, &transcript.files).await;
        let content = [ContentBlock::text(transcript.to_string())].into_iter().chain(image).chain(links).collect();
        Ok(if transcript.is_success { CallToolResult::success(content) } else { CallToolResult::error(content) }.into())
    }
}
