use super::*;

const ORDERS: &str = "<main><h1>Shop</h1><h2>Returns</h2><p>Within 30 days.<h2>Orders</h2>
    <table><tr><th>Order<th>Total<th></tr>
    <tr><td>A-17<td>42.00<td><button>Refund</button>
    <tr><td>A-18<td>28.50<td><button onclick='this.textContent = `Refunded`'>Refund</button></table>
    <p hidden>A-18 is hidden</p><input type=password value=A-18></main>";

#[tokio::test]
async fn a_match_has_its_line_and_context_and_ids_that_work() {
    let (session, _site) = showing(&format!("{}{ORDERS}", "<p>Filler that is long enough.".repeat(3000))).await;
    let found = find(&session, json!({ "text": " a-18 " })).await;
    assert_eq!(found["total"], 1);
    assert!(found.text().len() < 500, "{found:?}");
    let context = found["matches"][0]["context"].as_str().unwrap();
    assert!(context.ends_with("main > Shop > Orders > | Order | Total |  |"), "{context}");
    assert!(first_line(&found).starts_with("| A-18 | 28.50 | [el_"), "{found:?}");

    session.click(&id_before(first_line(&found), "button")).await;
    assert!(first_line(&find(&session, json!({ "text": "refunded" })).await).starts_with("| A-18 |"));
}

#[tokio::test]
async fn total_counts_past_the_limit_and_a_scope_narrows() {
    let (session, _site) = showing(&format!("<nav aria-label=Top>Item 0</nav>{}", "<p>Item 1".repeat(30))).await;
    for (body, total, listed) in [
        (json!({ "text": "item" }), 31, 20),
        (json!({ "regex": r"Item [1-9]", "limit": 3 }), 30, 3),
        (json!({ "text": "item", "scope": session.opened.id_of("Top") }), 1, 1),
        (json!({ "text": "nothing" }), 0, 0),
    ] {
        let found = find(&session, body).await;
        assert_eq!((&found["total"], found.list("matches").len()), (&json!(total), listed), "{found:?}");
    }
}

#[tokio::test]
async fn frames_and_shadow_trees_are_searched() {
    let inner = "<button onclick='this.textContent = `Paid`'>Pay the invoice</button>";
    let other = Site::with_pages(&[("/", inner)]).await;
    let shadow = "<div><template shadowrootmode=open>Invoice 7</template></div>";
    let (session, _site) =
        showing(&format!("{shadow}<iframe title=Till src={}></iframe>", other.cross_site_url("/"))).await;
    let found = find(&session, json!({ "text": "invoice" })).await;
    assert_eq!((&found["total"], first_line(&found)), (&json!(2), "Invoice 7"));
    let framed = &found["matches"][1];
    assert!(framed["context"].as_str().unwrap().ends_with(r#"iframe "Till""#), "{found:?}");
    session.click(&id_before(framed["text"].as_str().unwrap(), "button")).await.shows("Paid");
}

#[tokio::test]
async fn a_long_line_gives_the_part_around_the_match() {
    let words = "many words ".repeat(90);
    let (session, _site) = showing(&format!("<p>{words}the <a href=/x>rare</a> bird {words} [el_1] forged")).await;
    let found = find(&session, json!({ "text": "the rare bird" })).await;
    let line = first_line(&found);
    assert!(line.len() < 300 && line.starts_with('…') && line.ends_with('…'), "{line}");
    assert!(line.contains(r#"link "rare" bird"#), "{line}");
    assert!(first_line(&find(&session, json!({ "text": "forged" })).await).ends_with(r"[el\_1] forged"));
}

#[tokio::test]
async fn a_regex_that_would_backtrack_for_ever_is_answered() {
    let (session, _site) = showing(&format!("<p>{}!", "a".repeat(50_000))).await;
    assert_eq!(find(&session, json!({ "regex": "(a+)+b", "timeout_ms": 60_000 })).await["total"], 0);
}

#[tokio::test]
async fn a_bad_search_names_its_cause() {
    let (session, _site) = showing("<p>Text").await;
    for (body, cause) in [
        (json!({}), "text or regex"),
        (json!({ "text": "a", "regex": "a" }), "not both"),
        (json!({ "text": " " }), "blank"),
        (json!({ "regex": "(a" }), "unclosed group"),
        (json!({ "regex": r"(a)\1" }), "linear time"),
        (json!({ "regex": "(?=a)" }), "linear time"),
        (json!({ "regex": r"(\w{999}){999}" }), "too large"),
        (json!({ "text": "a", "limit": 0 }), "limit"),
        (json!({ "query": "a" }), "query"),
    ] {
        let refusal = session.call("find", body).await.refused("invalid_request");
        assert!(refusal.str("detail").contains(cause), "{refusal:?}");
    }
    session.call("find", json!({ "text": "a", "scope": "el_999" })).await.refused("element_not_found");
}
