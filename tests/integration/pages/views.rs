use super::{column, showing};
use crate::support::*;

const SHOP: &str = "<nav aria-label=Aisles><a href=/arrival.html>Exit</a></nav>
    <main><h1>Basket</h1><p id=total>Nothing yet</p><button onclick='total.textContent += `!`'>Add</button></main>";

#[tokio::test]
async fn a_diff_holds_only_what_changed() {
    let (session, _site) = showing(SHOP).await;
    let diff = |since: &Value| json!({"element": "Add", "snapshot_mode": "diff", "since": since});
    let first = session.call("click", diff(&session.opened["snapshot_id"])).await.ok();
    let first = first.shows("- Nothing yet").shows("+ Nothing yet!").lacks("Basket");
    assert_eq!(first["diff"], true);
    assert_eq!(session.call("snapshot", json!({"snapshot_mode": "diff"})).await.snapshot(), "(no change)");

    let outdated = session.call("click", diff(&first["snapshot_id"])).await.ok().shows("Basket");
    assert_eq!(outdated["diff"], false);
    let elsewhere = session.call("click", json!({"element": "Exit", "snapshot_mode": "diff"})).await.ok();
    assert_eq!(elsewhere.shows("# Arrival").lacks("Basket")["diff"], false);
}

#[tokio::test]
async fn a_reply_without_a_snapshot_does_not_move_the_baseline() {
    let (session, _site) = showing(SHOP).await;
    let silent = session.call("click", json!({"element": "Add", "snapshot_mode": "none"})).await.ok();
    assert_eq!((silent.snapshot(), &silent["element_count"]), ("", &json!(2)));
    session.call("snapshot", json!({"snapshot_mode": "diff"})).await.shows("+ Nothing yet!");
}

#[tokio::test]
async fn a_snapshot_can_be_narrowed() {
    let (session, _site) = showing(SHOP).await;
    let whole = session.snapshot().await;
    assert_eq!(column(whole.list("refs"), "name"), json!(["Exit", "Add"]));
    assert_eq!(whole["refs"][1], json!({"ref": whole.id_of("Add"), "role": "button", "name": "Add"}));

    let scoped = session.call("snapshot", json!({"scope": whole.id_of("Aisles")})).await.ok().lacks("Basket");
    assert_eq!(column(scoped.list("refs"), "name"), json!(["Exit"]));
    assert_eq!(scoped["element_count"], 2, "the count is the whole page's");
    let controls = session.call("snapshot", json!({"interactive_only": true, "include_refs": false})).await.ok();
    assert_eq!(controls.shows("Add").lacks("Nothing yet")["refs"], Value::Null);
}

#[tokio::test]
async fn a_long_page_is_cut_around_the_viewport_and_pages_on() {
    let rows: String = (0..400).map(|row| format!("<p><button>Row {row}</button>")).collect();
    let (session, _site) = showing(&rows).await;
    let cut = session.call("click", json!({"element": "Row 300", "max_chars": 2000})).await.ok();
    assert_eq!((&cut["truncated"], &cut["element_count"]), (&json!(true), &json!(400)));
    assert!(cut.shows("Row 0").shows("Row 300").lacks("Row 200").snapshot().chars().count() <= 2000);

    let (mut names, mut offset) = (Vec::new(), json!(0));
    while !offset.is_null() {
        let page = session.call("snapshot", json!({"max_chars": 2000, "offset": offset})).await.ok();
        names.extend(page.list("refs").iter().map(|it| it["name"].clone()));
        offset = page["next_offset"].clone();
    }
    assert_eq!(names, (0..400).map(|row| format!("Row {row}")).collect::<Vec<_>>());
}

#[tokio::test]
async fn no_part_of_the_token_survives_in_a_long_unbroken_run() {
    const TOKEN: &str = "QWERTYUIOP,ASDFGHJKL;ZXCVBNM";
    let service = Service::builder().env("TABYARD_INTERNAL_TOKEN", TOKEN).start().await;
    let runs = (960..1010)
        .chain(1970..2010)
        .chain(485..500)
        .map(|lead| format!("<p>{}{TOKEN}{}", "x".repeat(lead), "y".repeat(2500)));
    let site = Site::with_pages(&[("/", &runs.collect::<String>())]).await;
    let opened =
        service.fresh_client().open_with(json!({"url": site.url("/"), "max_chars": 2_000_000})).await.opened.clone();
    let text = opened.snapshot().replace("[redacted]", "");
    assert_eq!(text.find(|letter: char| letter.is_ascii_uppercase()), None);
}
