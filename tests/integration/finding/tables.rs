use super::*;

async fn tables_of(html: &str) -> Vec<Value> {
    let (session, _site) = showing(html).await;
    read_tables(&session, json!({})).await.list("tables").to_vec()
}

#[tokio::test]
async fn spans_are_filled_in_and_header_rows_are_joined() {
    let tables = tables_of(
        "<table><caption>Sales</caption>
        <thead><tr><th rowspan=2>Region<th rowspan=2>Town<th colspan=2>Q1<tr><th>Sold<th>Returned
        <tfoot><tr><th colspan=2>Total<td>12<td>3
        <tbody><tr><th rowspan=2>North<td><a href=/oslo>Oslo</a><td>5<td>1
        <tr><td>Bodø<br>harbour<td colspan=2>closed
        <tr hidden><td>Hidden<td>a<td>b<td>c
        <tr><th>South<td>Lima<td>7</table>",
    )
    .await;
    let [table] = tables.as_slice() else { panic!("{tables:#?}") };
    assert_eq!((&table["name"], &table["row_count"], &table["complete"]), (&json!("Sales"), &json!(4), &json!(true)));
    assert_eq!(table["columns"], json!(["Region", "Town", "Q1 / Sold", "Q1 / Returned"]));
    assert_eq!(
        table["rows"],
        json!([
            ["North", "Oslo", "5", "1"],
            ["North", "Bodø harbour", "closed", "closed"],
            ["South", "Lima", "7", ""],
            ["Total", "Total", "12", "3"],
        ])
    );
}

#[tokio::test]
async fn cells_hold_what_is_seen_in_them() {
    let tables = tables_of(
        "<h2>Staff</h2><table><tr><th colspan=5>Users<tr><th>On<th>Name<th>Role<th>Secret<th>State
        <tr><td><input type=checkbox checked><td><input value=Ada><td><select><option>Guest<option selected>Admin</select>
        <td><input type=password value=hunter2><td><img alt=Online width=9 height=9><span hidden>no</span></table>",
    )
    .await;
    assert_eq!(tables[0]["name"], "Users");
    assert_eq!(tables[0]["rows"], json!([["[x]", "Ada", "Admin", "", "Online"]]));
}

#[tokio::test]
async fn layout_is_no_table_and_frames_and_pinned_columns_are_read() {
    let tables = tables_of(
        r#"<table><tr><td><h1>Menu</h1><td><iframe srcdoc="<table><tr><th colspan=2>Title<tr><td>a<td>b</table>"></iframe></table>
        <style>[role=row] { display: flex }</style>
        <div role=grid aria-label=Trees style="display: flex">
        <div><div role=row><div role=columnheader>Name</div></div><div role=row><div role=gridcell>Alder</div></div></div>
        <div><div role=row><div role=columnheader>Age</div></div><div role=row><div role=gridcell>50</div></div></div>
        </div>"#,
    )
    .await;
    let found: Vec<_> = tables.iter().map(|table| json!([table["columns"], table["rows"]])).collect();
    assert_eq!(found, [json!([["Name", "Age"], [["Alder", "50"]]]), json!([[], [["a", "b"]]])]);
}

#[tokio::test]
async fn a_total_with_the_number_of_the_header_is_the_last_row() {
    let row = |(index, role, text)| format!("<div role=row aria-rowindex={index}><div role={role}>{text}</div></div>");
    let body: String = [(2, "cell", "a"), (3, "cell", "b"), (4, "cell", "c")].map(row).concat();
    let groups = [row((1, "columnheader", "Name")), body, row((1, "cell", "Total"))];
    let groups = groups.map(|rows| format!("<div role=rowgroup>{rows}</div>")).concat();
    let tables = tables_of(&format!("<div role=grid aria-rowcount=4>{groups}</div>")).await;
    assert_eq!(tables[0]["columns"], json!(["Name"]));
    assert_eq!(tables[0]["rows"], json!([["a"], ["b"], ["c"], ["Total"]]));
}

#[tokio::test]
async fn pages_of_rows_join_up() {
    let rows: String = (0..2000).map(|number| format!("<tr><td>Row {number}<td>x")).collect();
    let (session, _site) =
        showing(&format!("<table><tr><td>Short<td>y</table><table><tr><th>Name<th>Mark{rows}</table>")).await;
    let first = read_tables(&session, json!({})).await;
    let long = &first["tables"][1];
    assert_eq!((&first["truncated"], &first["tables"][0]["complete"]), (&json!(true), &json!(true)));
    assert_eq!((&long["row_count"], &long["complete"]), (&json!(2000), &json!(false)));

    let second = read_tables(&session, json!({ "offset": first["next_offset"] })).await;
    assert_eq!((&second["next_offset"], &second["tables"][0]["complete"]), (&Value::Null, &json!(true)));
    let joined: Vec<_> =
        [long, &second["tables"][0]].iter().flat_map(|it| it["rows"].as_array().unwrap().clone()).collect();
    assert_eq!(joined, (0..2000).map(|number| json!([format!("Row {number}"), "x"])).collect::<Vec<_>>());

    let part = read_tables(&session, json!({ "scope": long["id"], "limit": 1, "offset": 7 })).await;
    assert_eq!((&part["tables"][0]["rows"], &part["next_offset"]), (&json!([["Row 7", "x"]]), &json!(8)));
    session.call("read", json!({ "scroll": true })).await.refused("invalid_request");
}
