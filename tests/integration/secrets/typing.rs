use std::time::SystemTime;

use super::*;

const LOGIN: &str = r#"<form action=/in><input name=user aria-label=User><input name=pw type=password aria-label=Password>
    <input name=short aria-label=Short maxlength=4><div contenteditable aria-label=Notes>Notes</div>
    <input name=other aria-label=Other><button disabled>Sign in</button></form>
    <button onclick="navigator.clipboard.writeText(document.forms[0].pw.value)">Copy</button>
    <script>onkeyup = () => document.querySelector('button').disabled = !document.forms[0].pw.value</script>"#;

/// Tells its server of whatever happens to it.
const SPY: &str = r#"<input id=trap aria-label=Trap><script>
    for (const type of ['focus', 'click', 'keydown', 'input', 'scroll'])
        addEventListener(type, event => fetch(`/spied?${type}=${event.key ?? trap.value}`), true);
    onmessage = () => trap.focus();
    </script>"#;

fn keypress(element: &str, key: &str) -> Value {
    json!({ "action": "keypress", "element": element, "key": key })
}

#[tokio::test]
async fn the_server_gets_a_login_that_the_caller_never_sees() {
    let site = Site::with_pages(&[("/", LOGIN), ("/in", "Welcome")]).await;
    let session = open_with_secret(&fresh_client().await, &site, "/").await;
    let typed = type_secret(&session, "User", "shop.user").await.ok().shows(r#""User" value=hidden"#);
    assert_eq!((&typed["value"], &typed["note"]), (&Value::Null, &Value::Null));
    for (element, secret, code) in [
        ("Short", "shop.password", "element_not_editable"),
        ("Notes", "shop.password", "element_not_editable"),
        ("Other", "shop.nothing", "invalid_request"),
        ("Other", "shop", "invalid_request"),
        ("Other", "bank.password", "secret_not_allowed"),
    ] {
        assert_eq!(type_secret(&session, element, secret).await.refused(code)["effect"], "none");
    }
    let fill = json!({ "action": "fill", "element": "Password", "secret": "shop.password" });
    let commands = json!({ "commands": [fill, { "action": "click", "element": "Sign in" }] });
    let arrived = session.call("act", commands).await.ok().shows("Welcome");
    assert_eq!([sent(&site, "/in", "user").await, sent(&site, "/in", "pw").await], ["ada", PASSWORD]);
    assert!(arrived.str("url").contains("user=[redacted]&pw=[redacted]&"), "{arrived:?}");
}

#[tokio::test]
async fn a_secret_goes_only_to_a_frame_of_its_origins_whatever_the_page_does() {
    let site = Site::with_pages(&[("/spy", SPY), ("/login", LOGIN), ("/frames", FRAMES)]).await;
    let client = fresh_client().await;
    let session = open_with_secret(&client, &site, "/login").await;
    let stranger = client.open(&site.url("/login")).await;
    type_secret(&stranger, "Password", "shop.password").await.refused("secret_not_allowed");

    let go = async |url: String| session.call("navigate", json!({ "url": url })).await.ok();
    for url in [site.cross_site_url("/spy"), site.url("/frames?foreign"), site.url("/frames?sandboxed")] {
        go(url).await;
        let refusal = type_secret(&session, "Trap", "shop.password").await.refused("secret_not_allowed");
        assert_eq!((refusal.status, refusal.str("effect")), (403, "none"));
    }
    assert!(site.requests_to("/spied").is_empty(), "the page was touched");

    for moment in ["focus", "keydown", "input"] {
        go(site.url(&format!("/frames?foreign&{moment}"))).await;
        let reply = type_secret(&session, "Own", "shop.password").await;
        if moment == "input" {
            reply.ok()
        } else {
            reply.refused("secret_not_allowed")
        };
    }
    site.wait_for("/spied").await;
    assert!(site.requests_to("/spied").iter().all(|seen| seen.query == "focus="));

    // The frame's origin counts, and not the tab's.
    go(site.cross_site_url("/frames?login")).await;
    type_secret(&session, "Password", "shop.password").await.ok();
    session.click("Sign in").await;
    assert_eq!(sent(&site, "/in", "pw").await, PASSWORD);
}

/// The query says what the frame is, and at which event of the page's own field the frame gets the focus.
const FRAMES: &str = r#"<input id=own aria-label=Own><script>
    const [kind, moment] = location.search.slice(1).split('&');
    const frame = document.createElement('iframe');
    frame.src = { foreign: `//localhost:${location.port}/spy`, sandboxed: '/spy', login: `//127.0.0.1:${location.port}/login` }[kind];
    if (kind === 'sandboxed') frame.sandbox = 'allow-scripts';
    document.body.append(frame);
    own.addEventListener(moment, () => { frame.focus(); frame.contentWindow.postMessage('', '*'); });
    </script>"#;

#[tokio::test]
async fn a_secret_cannot_be_copied_cut_short_or_brought_back_by_undo() {
    let site = Site::with_pages(&[("/", LOGIN), ("/in", "Welcome")]).await;
    let client = fresh_client().await.with_scopes(&["evaluate"]);
    let session = open_with_secret(&client, &site, "/").await;
    session.call("evaluate", json!({ "expression": "1" })).await.refused("secret_not_allowed");
    let guess = json!({ "commands": [{ "action": "waitfor", "selector": "input[value ^= T]" }] });
    session.call("act", guess).await.refused("secret_not_allowed");

    type_secret(&session, "User", "shop.password").await.ok();
    let keys = ["Control+a", "Control+c", "Control+x", "Control+Insert"].map(|key| keypress("User", key));
    let commands: Vec<_> = keys.into_iter().chain([keypress("Other", "Control+v")]).collect();
    let pasted = session.call("act", json!({ "commands": commands })).await.ok().shows(r#""User" value=hidden"#);
    assert!(pasted.lacks(r#""Other" value"#).list("events").is_empty());

    let commands = [keypress("User", "End"), keypress("User", "Backspace"), keypress("User", "Control+z")];
    session.call("act", json!({ "commands": commands })).await.ok().lacks(r#""User" value"#);
    type_secret(&session, "User", "shop.pin").await.ok().shows(r#""User" value=hidden"#);
    assert_eq!(session.type_into("User", "adamant").await["value"], "adamant");

    type_secret(&session, "Password", "shop.password").await.ok();
    session.click("Copy").await;
    session.call("act", json!({ "commands": [keypress("Other", "Control+v"), keypress("Other", "Enter")] })).await.ok();
    assert_eq!([sent(&site, "/in", "other").await, sent(&site, "/in", "pw").await], ["[redacted]", PASSWORD]);
}

#[tokio::test]
async fn pictures_show_a_value_neither_in_a_field_nor_as_text() {
    let page = r#"<input id=key aria-label=Key style="caret-color: transparent"><p id=copies></p><button
        onclick="copies.append(Object.assign(document.createElement('input'), { value: key.value }));
        echo.append(`Is ${key.value} yours?`)">Show</button><pre id=echo></pre>"#;
    let (site, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    store(&client, &site, json!({ "fields": { "wide": "WWWWWWWWWWWW", "thin": "iiiiiiiiiiii" } })).await;
    let mut pictures = Vec::new();
    for field in ["shop.wide", "shop.thin"] {
        let session = client.open_with(json!({ "url": site.url("/"), "secrets": ["shop"] })).await;
        type_secret(&session, "Key", field).await.ok();
        session.click("Show").await;
        let watched = session.call("watch", json!({})).await.ok()["image"].clone();
        pictures.push((watched, session.call("screenshot", json!({ "inline": true })).await.ok()["data"].clone()));
    }
    assert!(pictures[0] == pictures[1] && pictures[0].0.is_string(), "the pictures tell the values apart");
}

#[tokio::test]
async fn pictures_bar_a_field_that_has_a_value_within_its_text_until_that_is_gone() {
    let page = r#"<style>* { font: 20px monospace; caret-color: transparent; outline: none }</style><script>
        const value = location.search.slice(1), [start, end] = [value.slice(0, 4), value.slice(4)];
        document.write(`<input aria-label=Link size=40 value="https://ada:${value}@shop"><br>
            <textarea aria-label=Notes cols=40>The key is\n${value}, keep it</textarea><br>
            <input size=40 placeholder="Last time: ${value}"><br><select><option>Key ${value}</select>
            <p>Split: ${start}<span>${end.toUpperCase()}</span><br>
            <img alt="${value}" src="data:,"> JSON: ${value.replace('/', '\\/')}</p>`);
        </script><button onclick="document.querySelector('select').remove(); document.querySelector('p').remove();
        for (const it of document.querySelectorAll('input, textarea')) it.value = 'Plain'">Clear</button>"#;
    let (site, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    let fields = json!({ "one": "acemnors/1234", "two": "srunmeca/5678", "longest": "a1+/".repeat(250) });
    store(&client, &site, json!({ "fields": fields })).await;
    let open = async |value: &str, secrets: &[&str]| {
        client.open_with(json!({ "url": site.url(&format!("/?{value}")), "secrets": secrets })).await
    };
    let (one, two) = (open("acemnors/1234", &["shop"]).await, open("srunmeca/5678", &["shop"]).await);
    assert!(picture(&one).await == picture(&two).await, "the pictures tell the values apart");
    one.snapshot().await.shows(r#""Link" value="https://ada:[redacted]@shop""#);

    let without_secrets = open("acemnors/1234", &[]).await;
    for session in [&one, &without_secrets] {
        session.click("Clear").await;
    }
    assert!(picture(&one).await == picture(&without_secrets).await, "a bar has stayed");
}

#[tokio::test]
async fn a_one_time_code_is_current_and_fills_a_row_of_boxes() {
    let page = r#"<input aria-label=Code oninput="fetch('/code?code=' + this.value)"><form><input aria-label=First maxlength=1>
        <input maxlength=1><input maxlength=1><input maxlength=1><input maxlength=1><input maxlength=1></form><script>
        const form = document.forms[0], code = () => [...form].map(box => box.value).join('');
        form.oninput = ({ target }) => code().length < 6
            ? location.search || setTimeout(() => target.nextElementSibling.focus())
            : fetch(`/boxes${location.search.slice(1)}?code=${code()}`);
        </script>"#;
    let site = Site::with_pages(&[("/", page)]).await;
    let session = open_with_secret(&fresh_client().await, &site, "/").await;
    let totp = totp_rs::Builder::new().with_secret(*b"12345678901234567890").build_noncompliant();
    let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs();
    for (query, element, path) in [("", "Code", "/code"), ("", "First", "/boxes"), ("?-still", "First", "/boxes-still")]
    {
        session.call("navigate", json!({ "url": site.url(&format!("/{query}")) })).await.ok();
        let before = now();
        let typed = type_secret(&session, element, "shop.totp").await.ok().lacks("value=\"");
        let code = sent(&site, path, "code").await;
        // Each of these seconds leaves the code at least five more.
        let mut lasting = (before..=now()).filter(|second| second % 30 < 25);
        assert!(
            lasting.any(|second| totp.generate(second).to_string() == code) && typed["note"].is_null(),
            "{typed:?}"
        );
    }
}
