//! A seeded property: on a list that has changed, a replay acts on the recorded row or on none.

use rand::{prelude::*, rngs::StdRng};

use super::*;

/// Ids and classes are new on each visit. Some names are parts of others, and the amounts repeat.
const LIST: &str = r#"<body><script>
    const query = new URLSearchParams(location.search), tag = () => 'x' + Math.random().toString(36).slice(2), kind = tag();
    const control = query.get('layout') === 'lines' ? 'a' : 'button';
    const [whole, row] = {
        table: [rows => `<table><tr><th>#<th>Customer<th>Sum<th></tr>${rows}</table>`, (name, sum, act, at) => `<tr><td>${at}<td>${name}<td>${sum}<td>${act}`],
        list: [rows => `<ul>${rows}</ul>`, (name, sum, act) => `<li>${name}, ${sum} ${act}`],
        lines: [rows => `<div>${rows}</div>`, (name, sum, act) => `<div class=${kind}><span>${name}</span> ${act}</div>`],
        cards: [rows => `<div>${rows}</div>`, (name, sum, act) => `<div class=${kind}><h3>${name}</h3><p>${sum}</p><div>${act}</div></div>`],
        links: [rows => `<div>${rows}</div>`, (name, sum, act) => `<div class=${kind}><a href="/c/${name}">${name}</a><p>${sum}</p>${act}</div>`],
    }[query.get('layout')];
    const rows = query.get('rows').split(',').filter(Boolean).map((name, at) =>
        row(name, `€${name.length % 2 + 5}.00`, `<${control} href=# id=${tag()} onclick="fetch('/did?${name}')">Refund</${control}>`, at + 1));
    document.write(`<h1>Orders</h1>${query.has('extra') ? `<p>Last refund: ${query.get('extra')}</p>` : ''}${whole(rows.join(''))}`);
    </script>"#;
const NAMES: [&str; 8] = ["Ann", "Anna", "Ann-Marie", "Now-Ltd", "Bob", "Order-1", "Order-12", "Order-112"];
const LAYOUTS: [&str; 5] = ["table", "list", "lines", "cards", "links"];

#[tokio::test]
async fn a_replay_never_acts_on_another_row() {
    let (site, client) = (Site::with_pages(&[("/", LIST), ("/did", "")]).await, fresh_client().await);
    let mut random = StdRng::seed_from_u64(0x5eed);
    for (layout, count) in LAYOUTS.into_iter().flat_map(|layout| [(layout, 1), (layout, 4)]) {
        let address = |rows: &[&str]| site.url(&format!("/?layout={layout}&rows={}", rows.join(",")));
        let rows: Vec<_> = NAMES.sample(&mut random, count).copied().collect();
        let (session, place) = (client.open(&address(&rows)).await, random.random_range(0..count));
        let before_button = session.opened.snapshot().split(r#" "Refund""#).nth(place).unwrap();
        session.click(before_button.rsplit(['[', ']']).nth(1).unwrap()).await.ok();
        let (wanted, mut command) = (rows[place], script(&session).await["commands"][0].clone());
        command["timeout_ms"] = 50.into();

        // The hardest case is a lone other row.
        for (others, is_kept) in [(1, false), (0, true), (3, false), (7, false), (2, true), (7, true)] {
            let pool: Vec<_> = NAMES.into_iter().filter(|name| *name != wanted).collect();
            let mut rows: Vec<_> = pool.sample(&mut random, others).copied().chain(is_kept.then_some(wanted)).collect();
            rows.shuffle(&mut random);
            let url = address(&rows) + &if random.random() { format!("&extra={wanted}") } else { String::new() };
            let before = queries(&site, "/did").len();
            let reply =
                session.call("act", json!({ "commands": [{ "action": "navigate", "url": url }, command] })).await;
            let expected = (is_kept, Vec::from_iter(is_kept.then(|| wanted.to_owned())));
            assert_eq!(
                (reply["success"] == true, queries(&site, "/did").split_off(before)),
                expected,
                "{command} at {url}"
            );
        }
    }
}

#[tokio::test]
async fn the_same_texts_in_other_columns_are_another_row() {
    let table = |cells: &str| format!("<table><tr><th>From<th>To<th><tr>{cells}<td><button>Undo</button></table>");
    let site = Site::with_pages(&[("/", &table("<td>Ann<td>Bob")), ("/later", &table("<td>Bob<td>Ann"))]).await;
    let session = fresh_client().await.open(&site.url("/")).await;
    session.click("Undo").await.ok();
    let mut command = script(&session).await["commands"][0].clone();
    command["timeout_ms"] = 50.into();
    let reply = session
        .call("act", json!({ "commands": [command, { "action": "navigate", "url": site.url("/later") }, command] }))
        .await;
    assert_eq!((&reply["stopped_at"], &reply["results"][2]["error"]), (&json!(2), &json!("element_not_found")));
}
