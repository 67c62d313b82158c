use super::*;

const LOGIN: &str = r#"<form action=/in><h1>Welcome</h1><p>Members only</p><input name=user aria-label=User>
    <input name=k type=password aria-label=Password>
    <button>Sign in</button></form><button disabled>Locked</button><button onclick="alert('Saved')">Save</button>"#;
const ECHO: &str = "<script>document.write(document.title = decodeURIComponent(location.search))</script>";
const PASSWORD: &str = "Oolong&42é";

async fn site() -> Site {
    Site::with_pages(&[("/", LOGIN), ("/in", ECHO)]).await
}

#[tokio::test]
async fn each_step_says_who_did_what_to_which_element_and_what_came_of_it() {
    let (site, client) = (site().await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    session.click(&session.opened.id_of("Save")).await.ok();
    let fill = json!({ "action": "fill", "element": "User", "value": "Lovelace" });
    let locked = json!({ "action": "click", "element": "Locked", "timeout_ms": 100 });
    let failed = session.call("act", json!({ "commands": [fill, locked, fill] })).await;
    session.call("navigate", json!({ "url": site.url("/none") })).await;
    session.call("navigate", json!({ "url": "file:///none" })).await;
    session.call("input", json!({ "kind": "key", "key": "z" })).await.ok();
    session.park().await.ok();
    session.snapshot().await;
    session.close().await.ok();

    let timeline = timeline(&session).await;
    let steps = timeline.list("steps");
    let rows: Vec<_> =
        steps.iter().map(|step| format!("{} {}", step["actor"], step["tool"]).replace('"', "")).collect();
    let expected = "agent open, agent click, agent act, agent navigate, agent navigate, person input, agent park, \
        system restore, agent snapshot, agent close";
    assert_eq!(rows.join(", "), expected);
    let (click, batch) = (&steps[1], &steps[2]);
    assert_eq!([&click["target"]["role"], &click["target"]["name"]], ["button", "Save"]);
    assert_eq!(click["events"][0]["message"], "Saved");
    let [filled, refused] = &batch["commands"].as_array().unwrap()[..] else { panic!("{batch}") };
    assert_eq!((&filled["target"]["name"], &filled["success"]), (&json!("User"), &json!(true)));
    assert_eq!((&refused["target"]["name"], &refused["error"]), (&json!("Locked"), &failed["results"][1]["error"]));
    assert_eq!((&batch["detail"], &failed["stopped_at"]), (&failed["results"][1]["detail"], &json!(1)));
    assert_eq!(steps[3]["http_status"], 404);
    assert!(steps[4]["input"]["url"] == "file:///none" && steps[4]["detail"].is_string(), "{}", steps[4]);
    assert!(!timeline.text().contains("Lovelace") && !timeline.text().contains(r#""z""#), "{timeline:?}");
    assert!(steps.iter().all(|step| step["snapshot"].is_null() && step["screenshot_path"].is_null()));
}

#[tokio::test]
async fn a_full_record_has_texts_snapshots_and_pictures_but_no_password() {
    let (site, client) = (site().await, fresh_client().await);
    let session = client.open_with(json!({ "url": site.url("/"), "record": "full" })).await;
    session.type_into("User", "Lovelace").await.ok();
    session.call("type", json!({ "element": "No such field", "text": PASSWORD, "timeout_ms": 100 })).await;
    session.type_into("Password", PASSWORD).await.ok();
    let arrived = session.click("Sign in").await.ok().shows(PASSWORD);
    session.call("navigate", json!({ "url": site.url("/?password=Sencha99") })).await.ok();
    session.close().await.ok();

    let (timeline, script) = (timeline(&session).await, script(&session).await);
    let steps = timeline.list("steps");
    assert_eq!(steps[1]["input"]["text"], "Lovelace");
    assert_eq!(steps[4]["snapshot"], arrived.snapshot().replace(PASSWORD, "[redacted]"));
    for step in &steps[..6] {
        let picture = client.get(step["screenshot_path"].as_str().expect("a picture")).await.ok();
        assert_eq!(picture.header("content-type"), Some("image/jpeg"));
    }
    for kept in [timeline.text(), script.text(), client.get(&session.path()).await.text()] {
        assert!(!kept.contains("Oolong") && !kept.contains("Sencha"), "{kept}");
    }
    assert_eq!(
        script["commands"][0],
        json!({ "action": "fill", "element": "textbox \"User\"", "exact": true, "value": "{{user}}", "expect": { "target": { "login": true } } })
    );
    assert_eq!(script["recorded"], json!({ "user": "Lovelace" }));
    let readable = format!(
        "select count(*) from steps where session_id = '{}' and position('Sign in' in encode(record || shown, 'escape')) > 0",
        session.id
    );
    assert_eq!(shared_service().await.database().value(&readable).await, "0");
}

#[tokio::test]
async fn what_was_shown_counts_as_stored_and_a_full_quota_costs_only_that() {
    let (site, service) = (site().await, shared_service().await);
    let client = service.fresh_client();
    let session = client.open_with(json!({ "url": site.url("/"), "record": "full" })).await;
    let kept = format!("select sum(size) > 50 from steps where session_id = '{}'", session.id);
    assert_eq!(service.database().value(&kept).await, "t");
    service.set_quota(&client, json!({ "max_stored_bytes": 10 })).await.ok();
    session.click("Save").await.ok();
    session.close().await.ok();
    let click = &timeline(&session).await["steps"][1];
    assert_eq!(
        [&click["target"]["name"], &click["snapshot"], &click["screenshot_path"]],
        [&json!("Save"), &Value::Null, &Value::Null]
    );
}

#[tokio::test]
async fn single_keys_and_a_password_that_begins_another_stay_out_too() {
    let form = "<form action=/in><input name=a type=password aria-label=Old><input name=b type=password aria-label=New>
        <input aria-label=Card><button>Change</button></form>";
    let site = Site::with_pages(&[("/", form), ("/in", ECHO)]).await;
    let session = fresh_client().await.open(&site.url("/")).await;
    session.type_into("Old", "Summer2024").await.ok();
    session.type_into("New", "Summer2024x").await.ok();
    let key = json!({ "action": "keypress", "element": "Card", "key": "7" });
    session.call("act", json!({ "commands": [key, { "action": "click", "element": "Change" }] })).await.ok();
    assert!(!timeline(&session).await.text().contains("Summer"));
    assert_eq!(script(&session).await["commands"][2]["key"], "{{key}}");
}

#[tokio::test]
async fn a_field_that_is_not_used_neither_leaks_nor_hides_a_text() {
    let (site, client) = (site().await, fresh_client().await);
    let session = client.open(&site.url("/")).await;
    let fill = json!({ "action": "fill", "element": "User", "value": "Lovelace", "secret": "" });
    session.call("act", json!({ "commands": [fill] })).await.ok();
    session.call("input", json!({ "kind": "key", "key": "a", "text": "Sencha99" })).await.ok();
    assert!(!timeline(&session).await.text().contains("Sencha"));
    assert_eq!(script(&session).await["commands"][0]["value"], "{{user}}");
}
