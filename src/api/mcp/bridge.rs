//! MCP on standard input and output. It passes its host's requests on to a service's `/mcp`.

use std::time::Duration;

use anyhow::{Context, anyhow};
use http::{Method, header::ACCEPT};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::*,
    service::{RequestContext, ServerInitializeError},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{
    io::{stdin, stdout},
    time::{sleep, timeout},
};
use tokio_util::{io::InspectReader, sync::CancellationToken};
use uuid::Uuid;

use super::{hosts::MCP_PATH, patience::with_progress, resources::takes_links, server::introduction};
use crate::{
    api::{client::Connect, functions::ToolSet},
    tools::short_name,
};

/// The version of MCP in which it speaks to the service.
const VERSION: &str = "2025-06-18";
/// The service goes on closing the sessions after a hang-up.
const END_DEADLINE: Duration = Duration::from_secs(10);
/// For a script that pipes a quick request in, and so closes its end before it has the answer.
const LAST_REPLIES: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Bridge<S> {
    service: S,
    set: Option<ToolSet>,
    /// Sent in place of the connection's own token.
    task_token: Option<String>,
    /// The service's, which depend on the token.
    instructions: String,
}

#[derive(Deserialize)]
struct CreatedToken {
    token: String,
    token_id: Uuid,
}

#[derive(Deserialize)]
struct Response<T> {
    result: Option<T>,
    error: Option<ErrorData>,
}

impl<S: Connect> Bridge<S> {
    pub fn new(service: S, set: Option<ToolSet>) -> Self {
        Self { service, set, task_token: None, instructions: String::new() }
    }

    /// Returns when the host has closed standard input, or at `stop`. A wrong address, token or bound fails at once.
    ///
    /// `bounds` is the body that makes a task token. The host's calls then carry that one, which ends with this.
    pub async fn serve_stdio(self, bounds: Option<Value>, stop: &CancellationToken) -> anyhow::Result<()> {
        let Some(bounds) = bounds else { return stop.run_until_cancelled(self.relay()).await.unwrap_or(Ok(())) };
        let creating = async {
            let connection = self.service.connect(false).await?;
            let client = &connection.client;
            client.send_for_json(client.request(Method::POST, "v1/tokens").json(&bounds)).await
        };
        let Some(created) = stop.run_until_cancelled(creating).await else { return Ok(()) };
        let CreatedToken { token, token_id } = serde_json::from_slice(&created?)?;
        let served = stop.run_until_cancelled(Self { task_token: Some(token), ..self.clone() }.relay()).await;
        let ending = async {
            let connection = self.service.connect(false).await?;
            let request = connection.client.request(Method::DELETE, &format!("v1/tokens/{token_id}"));
            connection.client.send_for_json(request).await
        };
        if let Err(cause) = timeout(END_DEADLINE, ending).await.unwrap_or_else(|late| Err(late.into())) {
            tracing::debug!(%cause, "the task token was not seen to end");
        }
        served.unwrap_or(Ok(()))
    }

    async fn relay(mut self) -> anyhow::Result<()> {
        let client = json!({ "name": env!("CARGO_PKG_NAME"), "version": env!("CARGO_PKG_VERSION") });
        let hello = json!({ "protocolVersion": VERSION, "capabilities": {}, "clientInfo": client });
        let welcome =
            self.ask::<InitializeResult>("initialize", hello).await?.map_err(|error| anyhow!(error.message))?;
        self.instructions = welcome.instructions.unwrap_or_default();
        let closed = CancellationToken::new();
        let at_end = closed.clone();
        let input = InspectReader::new(stdin(), move |read| {
            if read.is_empty() {
                at_end.cancel()
            }
        });
        match self.serve((input, stdout())).await {
            // The library would wait for the calls that are under way.
            Ok(serving) => tokio::select! {
                ended = serving.waiting() => Ok(ended.map(drop)?),
                () = async { closed.cancelled().await; sleep(LAST_REPLIES).await } => Ok(()),
            },
            Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// The outer error is the service's or the network's, and the inner one MCP's.
    async fn ask<T: DeserializeOwned>(&self, method: &str, params: Value) -> anyhow::Result<Result<T, ErrorData>> {
        let opens_session = method == "tools/call"
            && matches!(short_name(params["name"].as_str().unwrap_or_default()).as_str(), "open" | "fetch");
        let mut connection = self.service.connect(opens_session).await?;
        let client = &mut connection.client;
        if let Some(token) = &self.task_token {
            client.token.clone_from(token);
        }
        let query = self.set.map(|set| format!("set={set}")).or(client.url.query().map(str::to_owned));
        let path = query.map_or(MCP_PATH.into(), |query| format!("{MCP_PATH}?{query}"));
        let request = client.request(Method::POST, &path).header(ACCEPT, "application/json, text/event-stream");
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let reply = client.send_for_json(request.header("mcp-protocol-version", VERSION).json(&message)).await?;
        match serde_json::from_slice(&reply)? {
            Response { result: Some(result), .. } => Ok(Ok(result)),
            Response { error, .. } => error.map(Err).with_context(|| format!("{} does not speak MCP", client.origin())),
        }
    }
}

impl<S: Connect> ServerHandler for Bridge<S> {
    fn get_info(&self) -> ServerConfig {
        introduction(self.instructions.clone())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let listed = self.ask::<ListToolsResult>("tools/list", json!({})).await;
        let listed = listed.map_err(|cause| ErrorData::internal_error(format!("{cause:#}"), None))??;
        Ok(ListToolsResult::with_all_items(listed.tools))
    }

    async fn read_resource(
        &self,
        request: ReadResourceRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<ReadResourceResponse, ErrorData> {
        let read = self.ask::<ReadResourceResult>("resources/read", json!({ "uri": request.uri })).await;
        let read = read.map_err(|cause| ErrorData::internal_error(format!("{cause:#}"), None))??;
        Ok(ReadResourceResult::new(read.contents).into())
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let params = json!({ "name": request.name, "arguments": request.arguments.unwrap_or_default() });
        // The service takes a hang-up as a cancel.
        let asking = with_progress(&context, self.ask::<CallToolResult>("tools/call", params));
        let called = context.ct.run_until_cancelled(asking).await;
        let (mut content, is_error) = match called.unwrap_or_else(|| Err(anyhow!("the call was cancelled"))) {
            Ok(result) => result.map(|result| (result.content, result.is_error == Some(true)))?,
            Err(cause) => (vec![ContentBlock::text(format!("{cause:#}"))], true),
        };
        content
            .retain(|block| takes_links(context.protocol_version()) || !matches!(block, ContentBlock::ResourceLink(_)));
        Ok(if is_error { CallToolResult::error(content) } else { CallToolResult::success(content) }.into())
    }
}
