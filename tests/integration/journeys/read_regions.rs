use super::*;

async fn regions(session: &Session, mut body: Value) -> Reply {
    body["mode"] = json!("regions");
    session.call("read", body).await.ok()
}

#[tokio::test]
async fn each_region_has_its_id_name_box_and_own_text() {
    let page = r#"<body style="margin:0"><nav aria-label=Account style="height:40px"><a href=/>Home</a></nav>
        <main>Welcome
          <section><h2>Billing</h2><p>Paid up</p><article aria-label=Invoice>Due in May</article></section>
          <form aria-label=Coupon><label>Code <input></label></form><form>Unlabelled <input></form>
          <div role=log aria-label=Chat></div>
          <div style="height:30px;overflow:auto"><p style="height:300px">Terms</p><p>Far down</p></div>
          <aside hidden>Hidden</aside><section style="display:none">Gone</section>
        </main><footer>Imprint</footer>
        <iframe style="position:absolute;left:300px;top:500px;border:0"
          srcdoc="<body style='margin:10px'><aside style='height:20px'>Framed</aside>"></iframe>"#;
    let (_site, session) = visit(&[("/", page)]).await;
    let read = regions(&session, json!({})).await;
    let found = read.list("regions");
    let rows: Vec<_> =
        found.iter().map(|it| ["role", "name", "text"].map(|field| it[field].as_str().unwrap())).collect();
    let expected = [
        ["navigation", "Account", "Home"],
        ["main", "", "Welcome\nUnlabelled"],
        ["region", "Billing", "Billing\nPaid up"],
        ["article", "Invoice", "Due in May"],
        ["form", "Coupon", "Code"],
        ["log", "Chat", ""],
        ["pane", "", "Terms\nFar down"],
        ["contentinfo", "", "Imprint"],
        ["complementary", "", "Framed"],
    ];
    assert_eq!(rows, expected);
    assert_eq!(found[0]["id"], session.opened.id_of("Account"));
    assert_eq!(found[0]["box"], json!({ "x": 0, "y": 0, "width": 1280, "height": 40 }));
    assert_eq!(found[8]["box"], json!({ "x": 310, "y": 510, "width": 280, "height": 20 }));
    assert_eq!(read["truncated"], false);

    let billing = regions(&session, json!({ "scope": found[2]["id"] })).await;
    assert_eq!(column(billing.list("regions"), "text"), ["Billing\nPaid up\nDue in May"]);
    session.evaluate("document.querySelector('section').remove()").await;
    session.call("read", json!({ "mode": "regions", "scope": found[2]["id"] })).await.refused("stale_ref");
}

#[tokio::test]
async fn a_page_without_landmarks_is_one_region() {
    let (_site, session) = visit(&[("/", "<div>Just text</div>")]).await;
    assert_eq!(with(regions(&session, json!({})).await.list("regions"), "role", "document")["text"], "Just text");
}

#[tokio::test]
async fn text_is_bounded_and_scope_reads_it_in_full() {
    let lines: String = (0..3000).map(|number| format!("<p>Line number {number}</p>")).collect();
    let posts = "<article>A post with a few words in it, and then a few more, and yet more.</article>".repeat(400);
    let page = format!("<nav>Menu</nav><div role=log>{lines}</div>{posts}");
    let (_site, session) = visit(&[("/", &page)]).await;
    let read = regions(&session, json!({})).await;
    let log = with(read.list("regions"), "role", "log");
    assert!(read["truncated"] == true && log["truncated"] == true && read.list("regions").len() == 200);
    assert!(log["text"].as_str().unwrap().chars().count() <= 2000);

    let tight = regions(&session, json!({ "max_chars": 3000 })).await;
    assert!(column(tight.list("regions"), "text").concat().chars().count() <= 3000);
    assert_eq!(with(tight.list("regions"), "role", "navigation")["text"], "Menu");
    let roomy = regions(&session, json!({ "max_chars": 100_000 })).await;
    assert_eq!(with(roomy.list("regions"), "role", "log")["truncated"], false);

    let full = regions(&session, json!({ "scope": log["id"] })).await;
    assert_eq!(column(full.list("regions"), "text")[0].lines().count(), 3000);
    assert_eq!(full["truncated"], false);
    let start = regions(&session, json!({ "scope": log["id"], "max_chars": 30 })).await;
    assert_eq!(start["regions"][0]["text"], "Line number 0\nLine number 1\n");
    let rest = regions(&session, json!({ "scope": log["id"], "offset": start["next_offset"] })).await;
    assert!(column(rest.list("regions"), "text")[0].starts_with("Line number 2\n"));
}

#[tokio::test]
async fn pictures_and_fields_count_as_text_but_passwords_do_not() {
    let page = "<section><img alt='Sales chart' width=9 height=9></section><form aria-label=Login>
        <input value=ada><input type=password value=hunter2><input type=checkbox><input type=submit value=Enter></form>";
    let (_site, session) = visit(&[("/", page)]).await;
    assert_eq!(column(regions(&session, json!({})).await.list("regions"), "text"), ["Sales chart", "ada [ ] Enter"]);
}
