//! A seeded property: with other texts, rows and delays, a replay pays the invoice that its run meant at the price that
//! its run waited for, or pays none. `REPLAYS=2000` makes a long run.

use rand::{prelude::*, rngs::StdRng};

use super::*;

/// The price comes by a poll, so the page counts as settled before it has.
const PAGE: &str = r#"<body><script>
    const query = new URLSearchParams(location.search);
    let left = -1;
    setInterval(() => left >= 0 && !window.isHeld && left-- === 0 && (price.textContent = query.get('price')), 20);
    const rows = query.get('rows').split(',').map(row =>
        `<li>${row} <button onclick="fetch('/did?${row}=' + price.textContent)">Pay</button>`);
    document.write(`<input aria-label=${query.get('field')}><button onclick="left = ${query.get('polls')}">Quote</button>
        <p>Price: <span id=price>7</span></p><ul>${rows.join('')}</ul>`);
    </script>"#;
const NUMBERS: [&str; 5] = ["100", "250", "1000", "25", "310"];
const NAMES: [&str; 5] = ["Ann", "Anna", "Bob", "Ida", "Joanna"];
const KINDS: [(&str, [&str; 5]); 4] = [("Amount", NUMBERS), ("Search", NAMES), ("Search", NUMBERS), ("Note", NAMES)];
const REPLAYS_OF_A_RUN: usize = 6;

#[tokio::test]
async fn a_replay_never_pays_another_invoice_or_an_old_price() {
    let replays = std::env::var("REPLAYS").map_or(KINDS.len() * REPLAYS_OF_A_RUN, |count| count.parse().unwrap());
    let (site, client) =
        (Site::with_pages(&[("/", PAGE), ("/did", "")]).await, fresh_client().await.with_scopes(&["evaluate"]));
    let (mut random, mut clear, mut done) = (StdRng::seed_from_u64(0x5eed), 0, 0);
    for (field, mut rows) in KINDS.into_iter().cycle().take(replays / REPLAYS_OF_A_RUN) {
        let address = |rows: &[&str], price: u32, polls: u32| {
            site.url(&format!("/?field={field}&rows={}&price={price}&polls={polls}", rows.join(",")))
        };
        let (session, own) = (client.open(&address(&rows, 120, 0)).await, *rows.choose(&mut random).unwrap());
        session.evaluate("isHeld = true").await;
        session.type_into(field, own).await;
        session.click("Quote").await;
        session.evaluate("isHeld = false").await;
        until("the price", async || session.snapshot().await.has("Price: 120")).await;
        session.call("click", json!({ "element": "Pay", "within": own })).await.ok();
        let mut commands = script(&session).await["commands"].as_array().unwrap().clone();
        commands.insert(0, Value::Null);

        for _ in 0..REPLAYS_OF_A_RUN {
            rows.shuffle(&mut random);
            let typed = if random.random() { own } else { rows[0] };
            let (shown, meant) = (&rows[..random.random_range(3..=5)], if field == "Search" { typed } else { own });
            let (price, polls) = (random.random_range(100..999), random.random_range(30..60));
            let (price, polls) = if random.random() { (120, polls - 30) } else { (price, polls * 2) };
            // Nothing says whether a row follows a note that it repeats.
            let is_clear = shown.contains(&meant) && (field != "Note" || typed == own);
            commands.last_mut().unwrap()["timeout_ms"] = json!(if is_clear { 15_000 } else { 50 });
            commands[0] = json!({ "action": "navigate", "url": address(shown, price, polls) });
            let before = queries(&site, "/did").len();
            let body = json!({ "commands": commands, "variables": { field.to_lowercase(): typed } });
            let reply = session.call("act", body).await;
            let is_done = reply["success"] == true;
            let paid = Vec::from_iter(is_done.then(|| format!("{meant}={price}")));
            assert_eq!(queries(&site, "/did").split_off(before), paid, "{reply:?}");
            // Another price counts only if it comes during the wait, which a slow machine may begin too late.
            assert!(is_done == is_clear || (is_clear && price != 120), "{reply:?}");
            (clear, done) = (clear + usize::from(is_clear), done + usize::from(is_done));
        }
        session.close().await;
    }
    println!("Of {replays} replays, {clear} could finish, and {done} did.");
}
