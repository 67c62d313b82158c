//! MCP on standard input and output. It passes its host's requests on to a service's `/mcp`.

use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use bytes::Bytes;
use http_body_util::{BodyExt, Limited};
use reqwest::{RequestBuilder, header::ACCEPT};
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::*,
    service::{RequestContext, ServerInitializeError},
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use tokio::{
    io::{stdin, stdout},
    time::sleep,
};
use tokio_util::{io::InspectReader, sync::CancellationToken};
use url::Url;
use uuid::Uuid;

use super::{hosts::MCP_PATH, patience::with_progress, resources::takes_links, server::introduction};
use crate::{api::functions::ToolSet, contract::clip};

/// The version of MCP in which it speaks to the service.
const VERSION: &str = "2025-06-18";
const CONNECT_DEADLINE: Duration = Duration::from_secs(10);
/// Longer than any call's own deadlines together.
const REPLY_DEADLINE: Duration = Duration::from_secs(660);
/// The service goes on closing the sessions after a hang-up.
const END_DEADLINE: Duration = Duration::from_secs(10);
/// For a script that pipes a quick request in, and so closes its end before it has the answer.
const LAST_REPLIES: Duration = Duration::from_millis(250);
const MAX_REPLY_BYTES: usize = 128 << 20;

#[derive(Clone)]
pub struct Bridge {
    client: reqwest::Client,
    endpoint: Url,
    token: String,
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

/// The service refused the request before it got to MCP.
#[derive(Deserialize)]
struct Refusal {
    detail: String,
}

impl Bridge {
    /// `service` may end in `/mcp`, and name a set.
    pub fn new(service: Url, token: String, set: Option<ToolSet>) -> anyhow::Result<Self> {
        let mut endpoint = service.clone();
        endpoint.set_path(&format!("{}{MCP_PATH}", service.path().trim_end_matches('/').trim_end_matches(MCP_PATH)));
        if let Some(set) = set {
            endpoint.set_query(Some(&format!("set={set}")));
        }
        let client = reqwest::Client::builder().connect_timeout(CONNECT_DEADLINE).timeout(REPLY_DEADLINE);
        let is_here = matches!(service.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"));
        let client = if is_here { client.no_proxy() } else { client };
        Ok(Self {
            client: client.redirect(reqwest::redirect::Policy::none()).build()?,
            endpoint,
            token,
            instructions: String::new(),
        })
    }

    /// Returns when the host has closed standard input, or at `stop`. A wrong address, token or bound fails at once.
    ///
    /// `bounds` is the body that makes a task token. The host's calls then carry that one, which ends with this.
    pub async fn serve_stdio(self, bounds: Option<Value>, stop: &CancellationToken) -> anyhow::Result<()> {
        let Some(bounds) = bounds else { return stop.run_until_cancelled(self.relay()).await.unwrap_or(Ok(())) };
        let creating = self.send(self.client.post(self.endpoint.join("v1/tokens")?).json(&bounds));
        let Some(created) = stop.run_until_cancelled(creating).await else { return Ok(()) };
        let CreatedToken { token, token_id } = serde_json::from_slice(&created?)?;
        let served = stop.run_until_cancelled(Self { token, ..self.clone() }.relay()).await;
        let ending = self.client.delete(self.endpoint.join(&format!("v1/tokens/{token_id}"))?).timeout(END_DEADLINE);
        if let Err(cause) = self.send(ending).await {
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
        let message = json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params });
        let request = self.client.post(self.endpoint.clone()).header(ACCEPT, "application/json, text/event-stream");
        match serde_json::from_slice(&self.send(request.header("mcp-protocol-version", VERSION).json(&message)).await?)?
        {
            Response { result: Some(result), .. } => Ok(Ok(result)),
            Response { error, .. } => error.map(Err).with_context(|| format!("{} does not speak MCP", self.origin())),
        }
    }

    /// Returns a JSON object that is no refusal.
    async fn send(&self, request: RequestBuilder) -> anyhow::Result<Bytes> {
        let (origin, sent) = (self.origin(), request.bearer_auth(&self.token).send().await);
        let response =
            sent.map_err(reqwest::Error::without_url).with_context(|| format!("tabyard at {origin} did not answer"))?;
        let status = response.status();
        let body = Limited::new(reqwest::Body::from(response), MAX_REPLY_BYTES).collect().await;
        let body = body.map_err(|cause| anyhow!("the reply of {origin} broke off: {cause}"))?.to_bytes();
        ensure!(body.starts_with(b"{"), "{origin} answered {status}: {}", clip(&String::from_utf8_lossy(&body), 200));
        match serde_json::from_slice::<Refusal>(&body) {
            Ok(Refusal { detail }) => Err(anyhow!("tabyard at {origin} answered {status}: {detail}")),
            Err(_) => Ok(body),
        }
    }

    fn origin(&self) -> String {
        self.endpoint.origin().ascii_serialization()
    }
}

impl ServerHandler for Bridge {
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
