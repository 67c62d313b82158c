//! A fetch from its body to its reply.

use super::{
    body::{Fetch, FetchBody},
    reading::{self, Reading},
    reply::{Fetched, TRANSCRIBE},
};
use crate::{
    auth::Caller,
    budget::Grant,
    contract::{Error, Result},
    heavy,
    node::{Node, fetched_texts, open},
    redact::Redactor,
    session::{
        Requester,
        record::{CallKind, Recording},
    },
    tools::{
        open::OpenBody,
        read::slice,
        registry::{JsonBody, Reply, conclude},
    },
};

const LOADED_AGAIN: &str = "The address was loaded again for this part, so it may not join up with earlier ones.";

const REPLACED: &str = "Two recent fetches of this address gave different texts. This part is of the later one.";
const ONLY_TEXT: &str = "Only the first part has the formats other than markdown.";

pub async fn run(node: &Node, caller: &Caller, body: &JsonBody, requester: Requester) -> Result<Reply> {
    let sender = caller.clone();
    let FetchBody { fetch, open, subject } = body.read(move |body| FetchBody::read(body, &sender)).await?;
    if let Some(part) = kept_part(node, caller, &subject, &fetch).await? {
        return Reply::new(&part, None).map(|reply| reply.with_events(Vec::new()));
    }
    let OpenBody { open, options, fields } = open;
    let recording = Recording::new("fetch", CallKind::Open, requester.actor(), fields);
    let mut request = open.into_request(node, caller)?;
    (request.waits_its_turn, request.options.rest_after_ms) = (true, Some(0));
    let (url, cancellation) =
        (request.url.clone().ok_or_else(|| Error::internal("no url"))?, requester.cancellation.clone());
    let (turn, _) = open::new_session(node, caller, request, options, requester).await?;
    let answering = async {
        let reading = turn.call.redactor().apply_to(reading::read(&turn, &url, &fetch).await?).await?;
        let mut part = part_of(&reading, &fetch);
        if part.next_offset.is_some() {
            keep(node, caller, &subject, reading).await?;
        }
        part.add_note((fetch.offset() > 0).then_some(LOADED_AGAIN));
        Reply::new(&part, None)
    };
    let outcome = cancellation.run_until_cancelled(answering).await.unwrap_or_else(|| Err(Error::cancelled()));
    let outcome = conclude(&turn, &recording, outcome, Some(TRANSCRIBE)).await;
    let reply = Reply::redact(outcome, &Redactor::default(), &turn.call.redactor()).await;
    let last_events = turn.end_only(reply.is_ok()).await;
    reply.map(|reply| reply.with_events(last_events))
}

fn part_of(Reading { fetched, .. }: &Reading, fetch: &Fetch) -> Fetched {
    let Some(text) = &fetched.content else { return fetched.clone() };
    heavy::work_on(text.len(), || {
        let (content, next_offset) = slice(text, fetch.offset(), fetch.max_chars());
        Fetched { content: Some(content), next_offset, ..fetched.clone() }
    })
}

/// Only the first part has what is not text.
async fn keep(node: &Node, caller: &Caller, subject: &[u8], Reading { fetched, is_whole }: Reading) -> Result<()> {
    let text = fetched.content.as_deref().unwrap_or_default();
    let size = text.len();
    // Another caller may be halfway through the earlier text.
    let replaces_another = kept(node, caller, subject).await?.is_some_and(|(Reading { fetched: earlier, .. }, _)| {
        earlier.note.is_some_and(|note| note.contains(REPLACED))
            || !text.starts_with(&earlier.content.unwrap_or_default())
    });
    let mut fetched = Fetched { html: None, links: None, screenshot_path: None, ..fetched };
    fetched.add_note(replaces_another.then_some(REPLACED));
    let kept = Reading { fetched, is_whole };
    let json = heavy::work_on(size, || serde_json::to_vec(&kept)).map_err(Error::internal)?;
    fetched_texts::keep(node, &caller.tenant, subject, &json).await
}

async fn kept_part(node: &Node, caller: &Caller, subject: &[u8], fetch: &Fetch) -> Result<Option<Fetched>> {
    if fetch.offset() == 0 {
        return Ok(None);
    }
    let Some((reading, _room)) = kept(node, caller, subject).await? else { return Ok(None) };
    let mut part = part_of(&reading, fetch);
    part.add_note(fetch.wants_more_than_text().then_some(ONLY_TEXT));
    Ok(Some(part).filter(|part| reading.is_whole || part.next_offset.is_some()))
}

async fn kept(node: &Node, caller: &Caller, subject: &[u8]) -> Result<Option<(Reading, Grant)>> {
    let found = fetched_texts::find(node, &caller.tenant, subject).await?;
    Ok(found.and_then(|(json, room)| Some((heavy::work_on(json.len(), || serde_json::from_slice(&json)).ok()?, room))))
}
