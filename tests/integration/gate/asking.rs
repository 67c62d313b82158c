use super::*;

async fn asking() -> (Site, Client, Session) {
    let (site, client) = (site().await, fresh_client().await);
    let session = open_desk(&client, &site, json!({ "writes": "ask" })).await;
    (site, client, session)
}

#[tokio::test]
async fn a_form_waits_and_is_sent_once_as_it_was_shown() {
    let (site, client, session) = asking().await;
    session.type_into("Title", "Zoë & co").await;
    session.type_into("Password", "hunter2-hunter2").await;
    let (clicked, approval) = (session.click("Send").await, held(&client).await);
    assert_eq!(clicked["writes"][0]["approval_id"], approval["approval_id"], "{clicked:?}");
    assert_eq!((&approval["method"], &approval["session_id"]), (&json!("POST"), &json!(session.id)));
    assert_eq!(approval["body"], "title: Zoë & co\nkey: [redacted]");
    for reply in [clicked, session.snapshot().await.shows("approval")] {
        assert!(reply["pending"].to_string().contains(approval["approval_id"].as_str().unwrap()), "{reply:?}");
    }
    session.call("click", json!({ "element": "Pay" })).await.refused("approval_pending");
    assert_eq!(session.call("watch", json!({})).await.ok()["title"], "Desk");

    let path = path_of(&approval);
    client.get("/v1/approvals").await.refused("forbidden");
    client.post(&path, json!({ "approve": true })).await.refused("forbidden");
    answer(&fresh_client().await, &approval, true).await.refused("not_found");
    assert!(site.kept().is_empty());

    let (waited, answered) = tokio::join!(wait_for_outcome(&session), answer(&client, &approval, true));
    answered.ok();
    let event = waited.ok().shows("Saved").event("approval").clone();
    assert_eq!(
        [&event["outcome"], &event["status"], &event["note"]],
        [&json!("approved"), &json!(303), &json!("Seen")]
    );
    answer(&client, &approval, true).await.refused("approval_ended");
    assert_eq!(site.kept(), ["title=Zo%C3%AB+%26+co&key=hunter2-hunter2"]);

    // A reload of nothing but the result asks nobody.
    assert_eq!(session.call("navigate", json!({ "history": "reload" })).await.ok()["settled"], true);
}

#[tokio::test]
async fn a_refused_form_stays_filled_in_and_an_upload_is_named() {
    let (site, client, session) = asking().await;
    let file = client.send_file("plan.txt", "the plan").await.ok();
    let upload = json!({ "action": "upload", "element": "Paper", "file_ids": [file["file_id"]] });
    let attach = json!({ "action": "click", "element": "Attach" });
    let commands = json!({ "commands": [upload, attach, { "action": "click", "element": "Pay" }] });
    session.call("act", commands).await.refused("not_settled");
    let approval = held(&client).await;
    assert!(approval["body"].as_str().unwrap().starts_with("folder: inbox\npaper: (the file plan.txt)"), "{approval}");
    answer(&client, &approval, false).await.ok();
    let waited = wait_for_outcome(&session).await.refused("write_failed");
    assert!(waited.text().contains("was not approved"), "{waited:?}");
    assert_eq!(waited.shows("plan.txt").event("approval")["outcome"], "refused");
    answer(&client, &approval, true).await.refused("approval_ended");
    assert!(site.kept().is_empty());

    let commands = json!([attach, { "action": "waitfor", "text": "Saved", "timeout_ms": 60_000 }]);
    let approving = async { answer(&client, &held(&client).await, true).await.ok() };
    tokio::join!(session.call("act", json!({ "commands": commands })), approving).0.ok();
    assert!(matches!(&site.kept()[..], [only] if only.contains("the plan")));
}

#[tokio::test]
async fn an_approval_is_for_one_request_and_a_share_answers_only_for_its_session() {
    let (site, client, session) = asking().await;
    let other = open_desk(&client, &site, json!({})).await;
    let share = async |of: &Session, control: bool| {
        client.with_token(of.call("share", json!({ "control": control })).await.ok().str("token"))
    };
    let (guest, onlooker, stranger) =
        (share(&session, true).await, share(&session, false).await, share(&other, true).await);
    session.click("Pay").await.shows("Pay");
    let first = held(&client).await;
    assert_eq!(first["body"], r#"{"amount":1}"#);
    let going_on = json!([{ "action": "wait", "ms": 50 }, { "action": "click", "element": "Cancel" }]);
    session.call("act", json!({ "commands": going_on })).await.refused("approval_pending");
    onlooker.get("/v1/approvals").await.refused("forbidden");
    onlooker.post(&path_of(&first), json!({ "approve": true })).await.refused("forbidden");
    assert!(stranger.get("/v1/approvals").await.ok().list("approvals").is_empty());
    stranger.post(&path_of(&first), json!({ "approve": true })).await.refused("not_found");

    session.click("Pay").await;
    let both =
        async || Some(guest.get("/v1/approvals").await.ok().list("approvals").to_vec()).filter(|it| it.len() == 2);
    let second = eventually("two writes", both).await.remove(1);
    guest.post(&path_of(&second), json!({ "approve": true })).await.ok();
    until("the second to arrive", async || !site.kept().is_empty()).await;
    assert_eq!(held(&client).await, first);

    // The page gives the first up.
    session.click("Cancel").await;
    let approver = client.with_scopes(&["approve"]);
    until("none to be held", async || approver.get("/v1/approvals").await.list("approvals").is_empty()).await;
    answer(&client, &first, true).await.refused("approval_ended");
    assert_eq!(site.kept(), [r#"{"amount":2}"#]);
    let steps = async || client.get(&format!("{}/timeline", session.path())).await.text();
    until("a step for the answer", async || steps().await.contains("keep: approved")).await;
}

#[tokio::test]
async fn a_write_lapses_at_its_deadline_and_when_its_tab_goes_elsewhere() {
    let (site, client, session) = asking().await;
    session.click("Send").await;
    let approval = held(&client).await;
    let mut replies =
        session.call("navigate", json!({ "url": site.url("/saved.html") })).await.ok().shows("Saved").text();
    until("word of the loss", async || {
        replies += &session.snapshot().await.text();
        replies.contains(r#""outcome":"lost""#)
    })
    .await;
    answer(&client, &approval, true).await.refused("approval_ended");

    let session = open_desk(&client, &site, json!({ "writes": "ask", "approval_timeout_s": 1 })).await;
    let mut replies = session.click("Send").await.text();
    until("the deadline", async || {
        replies += &session.snapshot().await.text();
        replies.contains(r#""outcome":"expired""#)
    })
    .await;
    session.snapshot().await.shows("Title");
    assert!(site.kept().is_empty());
}
