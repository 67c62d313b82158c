//! Lists and grids that draw only the rows near their window.

use reqwest::Method;

use super::*;
use crate::pages::APPS;

/// The most that a call may be given, for a busy machine.
const PATIENT_MS: u64 = 120_000;

async fn parcels(kind: &str) -> (Session, Site) {
    let site = Site::start().await;
    (common_client().await.open(&site.url(&format!("/virtual-rows.html?{kind}"))).await, site)
}

async fn app(name: &str) -> (Session, Site) {
    let site = Site::builder().folder(APPS).start().await;
    let options = json!({ "url": site.url(&format!("/apps/{name}.html")), "settle_ms": 20_000 });
    (common_client().await.open_with(options).await, site)
}

fn parcel(number: usize) -> Value {
    json!([format!("Parcel {}", number + 1), (number * 7 % 13).to_string()])
}

/// The rows of every page, and the last page's table.
async fn gather(session: &Session, mut body: Value) -> (Vec<Value>, Value) {
    body["scroll"] = json!(true);
    body.as_object_mut().unwrap().entry("timeout_ms").or_insert(PATIENT_MS.into());
    let mut rows = Vec::new();
    loop {
        let page = read_tables(session, body.clone()).await;
        let [table] = page.list("tables") else { panic!("{page:?}") };
        rows.extend(table["rows"].as_array().unwrap().clone());
        if page["next_offset"].is_null() {
            return (rows, table.clone());
        }
        assert_eq!((&table["complete"], &page["next_offset"]), (&json!(false), &json!(rows.len())));
        body["offset"] = page["next_offset"].clone();
    }
}

#[tokio::test]
async fn each_way_of_drawing_rows_is_gathered_whole() {
    for kind in ["spacers", "fetched", "growing", "wheeled"] {
        let (session, _site) = parcels(kind).await;
        let (rows, table) = gather(&session, json!({})).await;
        assert_eq!(rows, (0..120).map(parcel).collect::<Vec<_>>(), "{kind}");
        assert_eq!((&table["row_count"], &table["complete"]), (&json!(120), &json!(true)), "{kind}");
    }
}

#[tokio::test]
async fn rows_that_are_alike_are_each_kept_and_the_pane_is_put_back() {
    let (session, _site) = parcels("alike").await;
    session.evaluate("pane.scrollTop = 900").await;
    let drawn = read_tables(&session, json!({})).await;
    assert!(drawn["tables"][0]["complete"] == false && drawn.str("note").contains("scroll"), "{drawn:?}");
    let (rows, table) = gather(&session, json!({ "limit": 50 })).await;
    assert_eq!((rows, &table["complete"]), (vec![json!(["Parcel", "1"]); 120], &json!(true)));
    assert_eq!(session.evaluate("pane.scrollTop").await, 900);
}

#[tokio::test]
async fn a_grid_that_never_draws_a_row_is_not_complete() {
    let (session, _site) = parcels("holed").await;
    let (rows, table) = gather(&session, json!({})).await;
    assert_eq!(rows, (0..120).filter(|number| *number != 70).map(parcel).collect::<Vec<_>>());
    assert_eq!((&table["row_count"], &table["complete"]), (&json!(120), &json!(false)));
    assert!(read_tables(&session, json!({ "scroll": true })).await.str("note").contains("could not be reached"));
}

#[tokio::test]
async fn gathering_goes_on_where_time_ran_out() {
    let (session, _site) = parcels("fetched").await;
    let (rows, table) = gather(&session, json!({ "timeout_ms": 0 })).await;
    assert_eq!((rows, &table["complete"]), ((0..120).map(parcel).collect(), &json!(true)));
}

#[tokio::test]
async fn find_scrolls_to_a_match_and_back_if_there_is_none() {
    let (session, _site) = parcels("list").await;
    let drawn = find(&session, json!({ "text": "Parcel 97" })).await;
    assert!(drawn["total"] == 0 && drawn.str("note").contains("scroll"), "{drawn:?}");
    let absent = find(&session, json!({ "text": "Parcel 970", "scroll": true })).await;
    assert_eq!((&absent["total"], &absent["note"]), (&json!(0), &Value::Null));
    assert_eq!(session.evaluate("pane.scrollTop").await, 0);

    for number in [97, 31] {
        let found = find(&session, json!({ "text": format!("Parcel {number}"), "scroll": true })).await;
        session.click(&id_before(first_line(&found), "button")).await.shows(&format!("Sent {number}"));
    }
}

#[tokio::test]
async fn all_rows_of_ag_grid_come_once_and_in_order() {
    let (session, _site) = app("ag-grid").await;
    let drawn = &read_tables(&session, json!({})).await["tables"][0];
    assert_eq!((&drawn["row_count"], &drawn["complete"]), (&json!(10_000), &json!(false)));

    let (rows, table) = gather(&session, json!({})).await;
    assert_eq!((rows.len(), &table["complete"]), (10_000, &json!(true)));
    assert_eq!(table["columns"], json!(["Customer", "City", "Balance"]));
    for (index, row) in rows.iter().enumerate() {
        let (city, balance) = (["Oslo", "Lima", "Pune"][index % 3], if index < 5 { 5 - index } else { 100 + index });
        assert_eq!(*row, json!([format!("Customer {}", index + 1), city, balance.to_string()]));
    }
}

#[tokio::test]
async fn undrawn_columns_of_ag_grid_come_between_the_pinned_ones() {
    let (session, _site) = app("ag-grid-wide").await;
    let (rows, table) = gather(&session, json!({})).await;
    let between = |first: String, cell: &dyn Fn(usize) -> String, last: String| -> Value {
        [first].into_iter().chain((1..=12).map(cell)).chain([last]).collect()
    };
    let head = |month: usize| format!("Q{} / M{month}", month.div_ceil(3));
    assert_eq!(table["columns"], between("Shop".into(), &head, "Total".into()));
    let row = |shop: usize| between(shop.to_string(), &|month| format!("{shop}.{month}"), (10 * shop).to_string());
    assert_eq!((rows, &table["complete"]), ((1..=60).map(row).collect(), &json!(true)));
}

#[tokio::test]
async fn one_row_of_ten_thousand_is_found_and_edited_in_four_calls_and_5000_characters() {
    let (client, site) = (common_client().await, Site::builder().folder(APPS).start().await);
    let call = async |tool: &str, mut body: Value| {
        body["timeout_ms"] = json!(PATIENT_MS);
        let request = client.request(Method::POST, &format!("/v1/tools/browser_{tool}"));
        Reply::of(request.header("accept", "text/plain").json(&body)).await.ok().text()
    };
    let opened = call("open", json!({ "url": site.url("/apps/ag-grid.html"), "settle_ms": 20_000 })).await;
    let id = opened.lines().find_map(|line| line.strip_prefix("session_id: ")).unwrap();
    let found = call("find", json!({ "session_id": id, "text": "Customer 2424", "scroll": true })).await;
    let cell = id_before(&found, r#"gridcell "2523""#);
    let mut commands = vec![json!({ "action": "click", "element": cell })];
    commands.extend(["7", "7", "Enter"].map(|key| json!({ "action": "keypress", "key": key })));
    let typed = call("act", json!({ "session_id": id, "commands": commands, "snapshot_mode": "none" })).await;
    let checked = call("find", json!({ "session_id": id, "text": "Customer 2424" })).await;

    assert_eq!(site.wait_for("/saved").await.query, "customer=Customer+2424&city=Pune&balance=77");
    assert!(checked.contains(r#"gridcell "77""#), "{checked}");
    let replies = [opened.as_str(), &found, &typed, &checked].concat();
    assert!(replies.chars().count() <= 5000, "{replies}");
    client.delete(&format!("/v1/sessions/{id}")).await.ok();
}
