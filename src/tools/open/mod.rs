//! Opens a session. It is called and described as a tool is, but has no session to run on.

mod body;
mod inherited;

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use self::body::Open;
pub use self::body::one_line;
use super::{
    registry::{Interface, JsonBody, ModelText, Reply, Takes, Transcribe, Transcript, conclude, split},
    tips::tips_for,
};
use crate::{
    auth::{Caller, TaskToken},
    context::StorageState,
    contract::{Error, JsonObject, PageState, Result},
    node::{Node, devtools_url, open},
    redact::{REDACTED, Redactor},
    secret::SecretInfo,
    session::{
        CallOptions, Destination, Landing, Requester, actions,
        record::{CallKind, Recording},
        view,
    },
};

pub static INTERFACE: LazyLock<Interface> =
    LazyLock::new(|| Interface::of::<Open, Opened>(Takes::FirstPage, r#"{"url": "/ui/sample.html"}"#));

pub const TRANSCRIBE: Transcribe = Transcript::of_reply::<Opened>;

#[derive(Serialize, Deserialize, ToSchema)]
struct Opened {
    #[serde(flatten)]
    page: PageState,
    /// Those that it was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    secrets: Vec<SecretInfo>,
    /// With `cdp`: the WebSocket address for Playwright or Puppeteer. It is a credential, and is given only here.
    #[serde(skip_serializing_if = "Option::is_none")]
    cdp_url: Option<String>,
    /// How to use the session, for a model.
    tips: Vec<String>,
}

impl ModelText for Opened {
    fn write(&self, text: &mut Transcript) {
        // Later, the model's own call holds the id.
        text.line("session_id", self.page.session_id).part(&self.page);
        let names =
            self.secrets.iter().flat_map(|it| it.fields.iter().map(move |field| format!("{}.{field}", it.name)));
        text.line("secrets", Some(names.collect::<Vec<_>>().join(", ")).filter(|names| !names.is_empty()));
    }
}

pub(super) struct OpenBody {
    pub open: Open,
    pub options: CallOptions,
    /// For the record.
    pub fields: JsonObject,
}

impl OpenBody {
    /// Also returns the fields that are named in `others`, which the interface has beside an open's.
    pub fn read(
        interface: &Interface,
        body: &JsonBody,
        task: Option<&TaskToken>,
        others: &[&str],
    ) -> Result<(Self, JsonObject)> {
        let (mut tree, large_state) = body.tree_beside("storage_state")?;
        if let Some(task) = task {
            inherited::fill_in(&mut tree, &task.bounds);
        }
        let mut fields = Recording::fields_of(&tree);
        let others = others.iter().filter_map(|name| tree.as_object_mut()?.shift_remove_entry(*name)).collect();
        let (mut open, options) = split::<Open>(interface, tree)?;
        if let Some(text) = large_state {
            open.storage_state = StorageState::from_large(text)?;
            fields.insert("storage_state".into(), REDACTED.into());
        }
        Ok((Self { open, options, fields }, others))
    }
}

/// Once the requester has cancelled, nobody can learn the session's id, so the open is undone.
pub async fn run(node: &Node, caller: &Caller, body: &JsonBody, requester: Requester) -> Result<Reply> {
    let task = caller.task.clone();
    let (OpenBody { open, options, fields }, _) =
        body.read(move |body| OpenBody::read(&INTERFACE, body, task.as_deref(), &[])).await?;
    let recording = Recording::new("open", CallKind::Open, requester.actor(), fields);
    let request = open.into_request(node, caller)?;
    let cdp_url = request.devtools_token.as_ref().map(|token| devtools_url(&requester.public_origin, token));
    let (url, cancellation) = (request.url.clone(), requester.cancellation.clone());
    let (turn, secrets) = open::new_session(node, caller, request, options, requester).await?;
    let first_page = async {
        let call = &turn.call;
        let landing = match &url {
            Some(url) => actions::navigate(call, &call.tab()?, Destination::Url(url)).await?,
            None => Landing::at(call.tab()?),
        };
        let page = call.redactor().apply_to(view::page_state(call, &landing).await?).await?;
        Reply::new(&Opened { page, secrets, cdp_url, tips: tips_for(Some(caller)) }, None)
    };
    let outcome = cancellation.run_until_cancelled(first_page).await.unwrap_or_else(|| Err(Error::cancelled()));
    // The names of its secrets must stay readable, even if one is also a value.
    let outcome = conclude(&turn, &recording, outcome, Some(TRANSCRIBE)).await;
    let reply = Reply::redact(outcome, &Redactor::default(), &turn.call.redactor()).await;
    turn.end_first(reply.is_ok() && !cancellation.is_cancelled()).await;
    reply
}
