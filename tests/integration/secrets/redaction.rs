use super::*;
use crate::{
    recovery::{caller, lean_node, through},
    walls::everything_stored,
};

/// Puts what is typed wherever a tool could pick it up, and at many offsets from the cuts that tools make.
const ECHO: &str = r#"<input aria-label=Key><p>Canada has 7 hills, says ada.</p><script>
    const add = (tag, properties) => document.body.appendChild(Object.assign(document.createElement(tag), properties));
    function echo(value) {
        const escaped = JSON.stringify(value) + new Option(value).innerHTML + escape(value) + encodeURI(encodeURI(value));
        document.title = value;
        document.cookie = `key=${encodeURIComponent(value)}`;
        history.replaceState(null, '', `/?${new URLSearchParams({ value })}#${value}`);
        for (const tag of ['h1', 'pre', 'p']) add(tag, { textContent: value + escaped });
        add('p', {}).append(value.slice(0, 3), Object.assign(document.createElement('span'), { textContent: value.slice(3) }));
        add('table', { role: 'table' }).insertRow().insertCell().append(value);
        add('select', {}).add(new Option(value));
        add('a', { href: `/next?${value}`, textContent: `Next ${value}` });
        add('a', { href: URL.createObjectURL(new Blob([escaped])), download: value, textContent: 'Save' });
        add('button', { textContent: 'Ask', onclick: () => prompt(value, value) });
        for (const twin of ['Twin', 'Twin!']) add('button', { textContent: `${twin} ${value}` });
        for (let shift = 0; shift < value.length; shift += 3) {
            const long = '.'.repeat(shift) + value.repeat(120);
            add('button', { ariaLabel: long });
            add('textarea', { value: long });
            console.log(long, { long }, [long]);
        }
        fetch(`/hit?${encodeURIComponent(value)}`);
        setTimeout(() => { throw new Error(value); });
    }
    document.querySelector('input').onchange = ({ target }) => { echo(target.value); alert(target.value); };
    if (location.search) echo(new URLSearchParams(location.search).get('value'));
    </script>"#;

async fn every_reply(session: &Session) -> Vec<Reply> {
    let mut replies = Vec::new();
    for (tool, body) in [
        ("snapshot", json!({ "max_chars": 200_000 })),
        ("read", json!({ "include_content": true, "max_chars": 200_000 })),
        ("read", json!({ "mode": "regions" })),
        ("read", json!({ "mode": "tables" })),
        ("read", json!({ "expected_url": "http://127.0.0.1/other" })),
        ("find", json!({ "regex": ".", "limit": 1000 })),
        ("console", json!({})),
        ("network", json!({})),
        ("list_tabs", json!({})),
        ("watch", json!({ "include_snapshot": true, "include_logs": true })),
        ("click", json!({ "element": "Twi", "timeout_ms": 100 })),
        ("click", json!({ "element": "Ask" })),
        ("click", json!({ "element": "Ask" })),
        ("dialog", json!({ "accept": false })),
        ("ask_human", json!({ "message": "Look" })),
    ] {
        replies.push(session.call(tool, body).await);
    }
    let saved = session.click("Save").await;
    replies.push(session.call("read_file", json!({ "file_id": saved.event("download")["file_id"] })).await.ok());
    replies.extend([saved, session.park().await, session.call("watch", json!({})).await]);
    for path in [session.path(), format!("{}/timeline", session.path())] {
        replies.push(session.client.get(&path).await.ok());
    }
    replies
}

#[tokio::test]
async fn an_echoed_secret_is_in_no_reply_log_or_row_also_on_the_next_node() {
    let (site, database) = (Site::with_pages(&[("/", ECHO)]).await, Database::create().await);
    let (first, second) = tokio::join!(lean_node(&database).start(), lean_node(&database).start());
    let session = open_with_secret(&caller(&first), &site, "/").await;
    assert!(session.opened.has("Canada has 7 hills, says [redacted]."), "{:?}", session.opened);
    let typed = session.call("type", json!({ "element": "Key", "secret": "shop.password", "press_enter": true })).await;
    assert_eq!([typed.str("title"), typed.event("dialog")["message"].as_str().unwrap()], ["[redacted]"; 2]);

    assert_eq!(session.call("find", json!({ "text": "ub4dor" })).await["total"], 0);
    assert!(session.call("find", json!({ "text": "[redacted]" })).await["total"].as_u64() > Some(5));
    assert!(session.call("network", json!({ "url_contains": "ub4dor" })).await.list("requests").is_empty());
    let wait_for = |text| json!({ "commands": [{ "action": "waitfor", "text": text, "timeout_ms": 50 }] });
    session.call("act", wait_for("Next [redacted]")).await.ok();
    assert!(session.call("act", wait_for("Next Tr0")).await.error().is_some());
    session.call("read", json!({ "expected_url": typed["url"] })).await.ok();

    let mut replies = every_reply(&session).await;
    caller(&first).with_scopes(&["secrets"]).delete("/v1/secrets/shop").await.ok();
    let session = through(&session, &second);
    let cookies = session.call("storage_state", json!({})).await.ok();
    assert!(cookies["cookies"][0]["value"].as_str().unwrap().starts_with(PASSWORD_START), "{cookies:?}");
    replies.extend(every_reply(&session).await.into_iter().chain([typed]));

    // A download is kept as the site sent it.
    database.sql("update files set bytes = ''").await;
    let stored = everything_stored(&database).await;
    for text in replies.iter().map(Reply::text).chain([first.logs(), second.logs(), stored]) {
        let leak = text.find(PASSWORD_START).or(text.find(TOTP_KEY));
        assert!(leak.is_none(), "{}", &text[text.floor_char_boundary(leak.unwrap().saturating_sub(200))..]);
    }
}
