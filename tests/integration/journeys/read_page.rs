use super::*;

#[tokio::test]
async fn lists_links_actions_and_forms_with_the_ids_of_the_snapshot() {
    let page = r#"<title>Orders</title><base href="/shop/">
        <a href="orders/1">Open</a> <a href="orders/2">Open</a> <a href="/secret" hidden>Hidden</a>
        <button>Refresh</button><fieldset disabled><button>Refund</button></fieldset>
        <form aria-label="Sign in" id=login>
          <label>Name <input name=id required value=Ada></label>
          <label>Password <input type=password value=hunter2></label><input type=hidden value=csrf123>
          <label>Role <select><option value=c>Clerk<option selected>Owner</select></label>
          <label><input type=checkbox checked> Remember</label><input type=submit value=Enter>
        </form>
        <textarea form=login aria-label=Note>Hello</textarea><input type=search placeholder=Find><input name=code disabled>
        <div id=host></div><script>host.attachShadow({ mode: 'closed' }).innerHTML = '<a href=/deep>Deep</a>'</script>
        <script>document.write(`<iframe src='//localhost:${location.port}/framed'></iframe>`)</script>"#;
    let (site, session) = visit(&[("/", page), ("/framed", "<a href=help>Help</a>")]).await;
    let page = read(&session).await;
    for field in ["tab_id", "document_id", "url", "title"] {
        assert_eq!(page[field], session.opened[field]);
    }
    assert!(page["content"].is_null() && !page.text().contains("hunter2") && !page.text().contains("csrf123"));
    assert_eq!(column(page.list("links"), "text"), ["Open", "Open", "Deep", "Help"]);
    let urls =
        [site.url("/shop/orders/1"), site.url("/shop/orders/2"), site.url("/deep"), site.cross_site_url("/help")];
    assert_eq!(column(page.list("links"), "url"), urls);

    let id = |name| session.opened.id_of(name);
    assert_eq!(page["links"][3]["id"], id("Help"));
    let button = |text, enabled| json!({ "id": id(text), "role": "button", "text": text, "enabled": enabled });
    assert_eq!(page["actions"], json!([button("Refresh", true), button("Refund", false), button("Enter", true)]));
    let field = |label, kind: &str, value: Value, options: &[&str]| json!({ "id": id(label), "label": label, "type": kind, "required": label == "Name", "value": value, "options": options });
    let fields = [
        field("Name", "text", json!("Ada"), &[]),
        field("Password", "password", json!(null), &[]),
        field("Role", "select", json!("Owner"), &["Clerk", "Owner"]),
        field("Remember", "checkbox", json!("true"), &[]),
        field("Note", "textarea", json!("Hello"), &[]),
    ];
    assert_eq!(page["forms"][0], json!({ "id": id("Sign in"), "label": "Sign in", "fields": fields }));
    let loose = &page["forms"][1]["fields"];
    assert_eq!(loose[0], field("Find", "search", json!(""), &[]));
    assert_eq!((&loose[1]["label"], &loose[1]["disabled"]), (&json!("code"), &json!(true)));

    let scoped = session.call("read", json!({ "scope": id("Sign in") })).await.ok();
    assert_eq!((scoped.list("links").len(), column(scoped.list("actions"), "text")), (0, vec!["Enter"]));
    assert_eq!(session.click(page["links"][1]["id"].as_str().unwrap()).await.str("url"), urls[1]);
}

#[tokio::test]
async fn content_is_clean_markdown() {
    let page = r#"<meta charset=utf-8><style>p { color: red }</style><script>let unseen</script>
        <h1>Guide <small>v2</small></h1>
        <p>Some <b>bold </b>and <em>slanted</em> text, <code>a*b</code> and <a href="/a (1)">a link</a>.<br>Größe 2*3</p>
        <p hidden>Hidden</p><p aria-hidden=true>* * *</p><p># Not a heading</p><p>10<sup>6</sup> sold!<a href=/b>More</a></p>
        <ul><li>One<ol start=3><li>Three<li>Four</ol><li>Two</ul>
        <blockquote><p>Quoted</p></blockquote>
        <pre><code class=language-rust>fn main() {
    go();
}</code></pre>
        <table><tr><th>Item<th>Price<tr><td>Tea | green<td>4</table><hr>
        <img alt=Map src=/map.png width=9 height=9><input type=password value=hunter2>
        <iframe srcdoc="<h2>Framed</h2>"></iframe><p>The end</p>"#;
    let (site, session) = visit(&[("/", page)]).await;
    let expected = [
        "# Guide v2",
        &format!("Some **bold** and *slanted* text, `a*b` and [a link]({}).\nGröße 2\\*3", site.url("/a%20%281%29")),
        "\\# Not a heading",
        &format!("10^6 sold! [More]({})", site.url("/b")),
        "- One\n  3. Three\n  4. Four\n- Two",
        "> Quoted",
        "```rust\nfn main() {\n    go();\n}\n```",
        "| Item | Price |\n| --- | --- |\n| Tea \\| green | 4 |",
        "---",
        &format!("![Map]({})", site.url("/map.png")),
        "## Framed",
        "The end",
    ];
    assert_eq!(
        session.call("read", json!({ "include_content": true })).await.ok().str("content"),
        expected.join("\n\n")
    );
}

#[tokio::test]
async fn the_pages_of_the_content_join_up_exactly() {
    let paragraphs: String =
        (0..900).map(|number| format!("<p>Paragraph {number} of the café’s 🚀 story.</p>")).collect();
    let (_site, session) = visit(&[("/", &format!("<meta charset=utf-8><a href=/>Top</a>{paragraphs}"))]).await;
    let whole = session.call("read", json!({ "include_content": true, "max_chars": 100_000 })).await.ok();
    assert!(whole.str("content").ends_with("899 of the café’s 🚀 story.") && whole["truncated"] == false);
    assert_eq!(session.call("read", json!({ "include_content": true })).await.ok()["truncated"], true);

    let (mut joined, mut offset) = (String::new(), json!(0));
    while !offset.is_null() {
        let part =
            session.call("read", json!({ "include_content": true, "max_chars": 7000, "offset": offset })).await.ok();
        assert!(part.str("content").chars().count() <= 7000);
        assert_eq!(part["links"].is_array(), offset == 0, "only the first page lists the links");
        joined.push_str(part.str("content"));
        offset = part["next_offset"].clone();
    }
    assert_eq!(joined, whole.str("content"));
}

#[tokio::test]
async fn click_honours_kind() {
    let page =
        "<a href=#followed>Export</a><button onclick='location.hash = `pressed`'>Export</button><button>Save</button>";
    let (site, session) = visit(&[("/", page)]).await;
    session.call("click", json!({ "element": "Export" })).await.refused("ambiguous_element");
    for (kind, path) in [("link", "/#followed"), ("action", "/#pressed")] {
        assert_eq!(
            session.call("click", json!({ "element": "Export", "kind": kind })).await.ok().str("url"),
            site.url(path)
        );
    }
    session
        .call("click", json!({ "element": "Save", "kind": "link", "timeout_ms": 0 }))
        .await
        .refused("element_not_found");
}

#[tokio::test]
async fn without_content_max_chars_pages_the_links() {
    let page: String = (0..300).map(|number| format!("<a href=/item/{number}>Item {number}</a>")).collect();
    let (_site, session) = visit(&[("/", &page)]).await;
    let (mut joined, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let part = session.call("read", json!({ "max_chars": 4000, "offset": offset })).await.ok();
        assert!(column(part.list("links"), "url").concat().len() <= 4000);
        joined.extend_from_slice(part.list("links"));
        offset = part["next_offset"].clone();
    }
    assert_eq!((joined.len(), joined.as_slice()), (300, read(&session).await.list("links")));
    assert_eq!(session.call("read", json!({ "max_chars": 1 })).await.ok()["next_offset"], 1);
}
