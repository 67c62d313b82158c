//! A page that prints the token.

use super::{Stage, TOKEN};
use crate::support::{Reply, Session, json};
use crate::walls::{everything_stored, target::page};

/// Prints `window.token` wherever a tool could pick it up, and at every offset from the cuts that tools make.
const PRINT: &str = r#"
    const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
    document.title = token;
    history.replaceState(null, '', `/printed?${new URLSearchParams({ token })}#${token}`);
    add('h1', { textContent: token });
    add('p', {}).append(token.slice(0, 9), Object.assign(document.createElement('span'), { textContent: token.slice(9) }));
    add('pre', { textContent: token });
    add('table', { role: 'table' }).insertRow().insertCell().append(token);
    add('input', { value: token, ariaLabel: 'Field' });
    add('select', {}).add(new Option(token));
    add('a', { href: `/next?${token}`, textContent: token });
    add('a', { href: URL.createObjectURL(new Blob([token])), download: token, textContent: 'Save' });
    add('button', { textContent: 'Ask', onclick: () => confirm(token) });
    add('button', { textContent: `Twin ${token}`, onclick() {} });
    add('button', { textContent: `Twin ${token}!`, onclick: () => {} });
    for (let shift = 0; shift < token.length; shift += 5) {
        const long = '.'.repeat(shift) + token.repeat(150);
        add('button', { textContent: long });
        add('textarea', { value: long });
        add('section', { textContent: long, ariaLabel: long });
        console.log(long, { long }, [long]);
    }
    localStorage.setItem(token, token);
    fetch(`/hit/a/fetch?${token}`);
    setTimeout(() => { throw new Error(token); });
    alert(token);
"#;

async fn every_reply(session: &Session) -> Vec<Reply> {
    let mut calls = vec![
        ("snapshot", json!({ "max_chars": 200_000 })),
        ("read", json!({ "include_content": true, "max_chars": 200_000 })),
        ("read", json!({ "mode": "regions" })),
        ("read", json!({ "mode": "tables" })),
        ("find", json!({ "regex": ".", "limit": 1000 })),
        ("read", json!({ "expected_url": "http://127.0.0.1/other" })),
        ("console", json!({})),
        ("network", json!({})),
        ("list_tabs", json!({})),
        ("storage_state", json!({})),
        ("evaluate", json!({ "expression": "({ [token]: [token] })" })),
        ("evaluate", json!({ "expression": "throw new Error(token)" })),
        ("type", json!({ "element": "Field", "text": "more", "clear_first": false })),
        ("click", json!({ "element": "Twin", "timeout_ms": 0 })),
        ("click", json!({ "element": "Save" })),
    ];
    for cut in (60..130).step_by(9) {
        calls.push(("snapshot", json!({ "max_chars": cut, "offset": 0 })));
        calls.push(("read", json!({ "include_content": true, "max_chars": cut - 55, "offset": cut - 55 })));
    }
    calls.extend([
        ("click", json!({ "element": "Ask" })),
        ("snapshot", json!({})),
        ("dialog", json!({ "accept": true })),
    ]);
    let mut replies = Vec::new();
    for (tool, body) in calls {
        let reply = session.call(tool, body).await;
        assert!(reply.status < 500 && (reply.status != 400 || tool == "evaluate"), "{tool}: {reply:?}");
        replies.push(reply);
    }
    let download =
        replies.iter().flat_map(|reply| reply["events"].as_array()).flatten().find_map(|it| it.get("file_id"));
    replies.push(session.call("read_file", json!({ "file_id": download.unwrap() })).await.ok());
    for path in [session.path(), session.path() + "/timeline", "/v1/sessions".to_owned()] {
        replies.push(session.client.get(&path).await.ok());
    }
    replies
}

/// Escapes do not hide it, and neither does a cut.
#[track_caller]
fn assert_no_part(token: &str, text: &str) {
    let (token, text) = (token.replace('\\', ""), text.replace('\\', ""));
    for part in [&token[..8], &token[token.len() - 8..]] {
        if let Some(at) = text.find(part) {
            panic!(
                "found {:?}",
                &text[text.floor_char_boundary(at.saturating_sub(150))..text.ceil_char_boundary(at + 50)]
            );
        }
    }
}

#[tokio::test]
async fn a_printed_token_is_in_no_reply_log_or_row() {
    for token in [TOKEN, r#"0dd*t0ken["of\the`local|<service's"#] {
        let stage = Stage::with_token(token).await;
        let session = stage.client.open(&page("Start")).await;
        let printed =
            session.call("evaluate", json!({ "expression": format!("window.token = {}; {PRINT}", json!(token)) }));
        let printed = printed.await.ok();
        assert_eq!(printed.event("dialog")["message"], "[redacted]");
        let replies = every_reply(&session).await;
        assert_eq!(replies[0]["title"], "[redacted]");
        replies.iter().for_each(|reply| assert_no_part(token, &reply.text()));
        assert_no_part(token, &(stage.service.logs() + &stage.service.output()));
        // A download is stored as it came.
        stage.service.database().sql("update files set bytes = '' where content_type = 'text/plain'").await;
        assert_no_part(token, &everything_stored(stage.service.database()).await);
    }
}

#[tokio::test]
async fn a_token_in_a_refused_host_name_is_redacted() {
    let stage = Stage::with_token("Token-Fit-For-A-Name").await;
    let html = format!("<img src=http://Token-Fit-For-A-Name.localhost:{}/>", stage.foreign.port);
    let session = stage.client.open_with(json!({ "url": page(&html), "allowed_domains": ["127.0.0.1"] })).await;
    assert_eq!(session.opened.event("request_blocked")["host"], format!("[redacted].localhost:{}", stage.foreign.port));
}
