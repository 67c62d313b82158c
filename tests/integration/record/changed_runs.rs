//! A replay on a page that has changed does what its run did, or stops before it does anything else.

use super::*;

const DID: &str = "<script>const did = text => fetch(`/did?${text}`)</script>";

/// A run on one page, and its replays on others.
struct Run {
    site: Site,
    session: Session,
}

impl Run {
    /// The run's page is the first. The others are at `/1`, `/2` and so on.
    async fn on(pages: &[&str]) -> Self {
        let site = Site::builder().page("/did", "");
        let site =
            pages.iter().enumerate().fold(site, |site, (at, it)| site.page(&format!("/{at}"), &[DID, it].concat()));
        let site = site.start().await;
        let session = fresh_client().await.open_with(json!({ "url": site.url("/0"), "record": "full" })).await;
        Self { site, session }
    }

    async fn act(&self, commands: Value) -> Reply {
        self.session.call("act", json!({ "commands": commands })).await.ok()
    }

    /// The error at which it stopped, or else "done", and then what the site was told.
    async fn replay(&self, page: usize, changed: Value) -> String {
        let (script, before) = (script(&self.session).await, queries(&self.site, "/did").len());
        let mut variables = script["recorded"].as_object().unwrap().clone();
        variables.extend(changed.as_object().unwrap().clone());
        let fresh = self.session.client.open(&self.site.url(&format!("/{page}"))).await;
        let body = json!({ "commands": script["commands"], "variables": variables, "timeout_ms": 2000 });
        let reply = fresh.call("act", body).await;
        fresh.close().await;
        let end = reply.error().unwrap_or("done").to_owned();
        [vec![end], queries(&self.site, "/did").split_off(before)].concat().join(" ")
    }
}

#[tokio::test]
async fn a_target_follows_a_search_and_not_a_number_that_it_has_by_chance() {
    let rows =
        |names: [&str; 2]| names.map(|it| format!("<li>{it} <button onclick=\"did('{it}')\">Pay</button>")).concat();
    let invoices = format!("<input aria-label=Amount><ul>{}</ul>", rows(["100", "250"]));
    let run = Run::on(&[&invoices]).await;
    run.session.type_into("Amount", "100").await;
    run.act(json!([{ "action": "click", "element": "Pay", "within": "100" }])).await;
    assert_eq!(run.replay(0, json!({ "amount": "250" })).await, "done 100");

    let people = format!("<input aria-label=Search><ul>{}</ul>", rows(["Ann Lee", "Bob Ray"]));
    let run = Run::on(&[&people]).await;
    run.session.type_into("Search", "ann lee").await;
    // The typed text is still known after a parking.
    run.session.park().await;
    run.session.snapshot().await;
    run.act(json!([{ "action": "put_back" }, { "action": "click", "element": "Pay", "within": "Ann Lee" }])).await;
    assert_eq!(run.replay(0, json!({ "search": "bob ray" })).await, "done Bob%20Ray");

    let run = Run::on(&[&people.replace("Search", "Note")]).await;
    run.session.type_into("Note", "Ann Lee").await;
    run.act(json!([{ "action": "click", "element": "Pay", "within": "Ann Lee" }])).await;
    assert_eq!(run.replay(0, json!({})).await, "done Ann%20Lee");
    assert_eq!(run.replay(0, json!({ "note": "Bob Ray" })).await, "unexpected_outcome");
}

#[tokio::test]
async fn a_dialog_is_accepted_only_if_it_asks_the_same() {
    let questions = ["Delete this draft?", "14 open orders. Cancel them all?"];
    let native = questions.map(|it| format!("<button onclick=\"confirm('{it}') && did('yes')\">Delete</button>"));
    let own = questions.map(|it| {
        format!("<button onclick='box.showModal()'>Delete</button><dialog id=box><p>{it}<p><button onclick=\"did('yes')\">OK</button>")
    });
    let answers = [
        json!({ "action": "dialog", "accept": true }),
        json!({ "action": "click", "element": "OK" }),
        json!({ "action": "keypress", "key": "Enter" }),
    ];
    for ([first, other], answer) in [native, own.clone(), own].into_iter().zip(answers) {
        let run = Run::on(&[&first, &other]).await;
        run.act(json!([{ "action": "click", "element": "Delete" }, answer])).await;
        assert_eq!(run.replay(0, json!({})).await, "done yes");
        assert!(matches!(&*run.replay(1, json!({})).await, "unexpected_outcome" | "element_not_found"));
    }
}

#[tokio::test]
async fn a_select_takes_a_variable_and_only_a_whole_label() {
    let page = |first| {
        format!("<select aria-label=Account onchange='did(value)'><option>Giro<option>{first}<option>Loan</select>")
    };
    let run = Run::on(&[&page("Savings"), &page("Savings of Bob")]).await;
    run.session.type_into("Account", "Savings").await;
    assert_eq!(run.replay(0, json!({ "account": "Loan" })).await, "done Loan");
    assert_eq!(run.replay(1, json!({})).await, "option_not_found");
    let body = json!({ "commands": script(&run.session).await["commands"], "variables": { "acount": "Loan" } });
    run.session.call("act", body).await.refused("invalid_request");
}

#[tokio::test]
async fn a_save_must_be_sent_and_answered_as_it_was() {
    let form = |action, more| format!("<form method=post action={action}>{more}<button>Save</button></form>");
    let (saved, required) = (form("/keep?to=/did", ""), form("/keep?to=/did", "<input required aria-label=Name>"));
    let run = Run::on(&[&saved, &required, &form("/keep", ""), "<button>Save</button>"]).await;
    run.session.click("Save").await;
    assert_eq!(run.replay(0, json!({})).await, "done ");
    for page in 1..=3 {
        assert_eq!(run.replay(page, json!({})).await, "unexpected_outcome", "page {page}");
    }
}

#[tokio::test]
async fn what_the_caller_looked_for_is_waited_for() {
    // A poll is no work of the click's, so the page counts as settled before the price has come.
    let page = |price, polls| {
        format!(
            "<button onclick='left = {polls}'>Quote</button><p>Price: <span id=price>100</span></p>
            <button onclick='did(price.textContent)'>Accept</button>
            <script>let left = -1; setInterval(() => left-- === 0 && (price.textContent = {price}), 100)</script>"
        )
    };
    for (look, body) in [("snapshot", json!({})), ("find", json!({ "text": "Price" }))] {
        let run = Run::on(&[&page(120, 25), &page(135, 40)]).await;
        run.session.click("Quote").await.shows("100");
        until("the price", async || run.session.call(look, body.clone()).await.text().contains("Price: 120")).await;
        run.session.click("Accept").await;
        assert_eq!(run.replay(1, json!({})).await, "done 135", "{look}");
    }
}

#[tokio::test]
async fn a_dialog_that_a_parking_lost_stops_the_replay() {
    let run = Run::on(&["<button onclick=\"did(confirm('Sure?'))\">Delete</button>"]).await;
    run.session.click("Delete").await;
    run.session.park().await;
    run.session.snapshot().await;
    let script = script(&run.session).await;
    assert_eq!(script["commands"][1]["action"], "stop");
    assert!(script["left_out"][0]["reason"].as_str().unwrap().contains("dialog"), "{script:?}");
}

#[tokio::test]
async fn a_pages_own_braces_stand() {
    let run = Run::on(&["<input aria-label=Name><button onclick=\"did('ok')\">Insert {{name}}</button>"]).await;
    run.session.type_into("Name", "Ada").await;
    run.session.click("Insert {{name}}").await;
    assert_eq!(run.replay(0, json!({ "name": "Bo" })).await, "done ok");
}

#[tokio::test]
async fn a_login_is_skipped_where_the_profile_is_signed_in() {
    let page = "<body><script>document.write(localStorage.user
        ? `<input aria-label=User><button onclick=\"fetch('/did?' + previousSibling.value)\">Order</button>`
        : `<form onsubmit='localStorage.user = 1'><input aria-label=User><input type=password aria-label=Password><button>Sign in</button></form>`)</script>";
    let (site, client) = (Site::with_pages(&[("/", page), ("/did", "")]).await, fresh_client().await);
    let session = client.open_with(json!({ "url": site.url("/"), "profile": "ada" })).await;
    session.type_into("User", "ada").await;
    session.call("type", json!({ "element": "Password", "text": "Oolong42", "press_enter": true })).await.ok();
    session.click("Order").await;
    session.close().await;

    let script = script(&session).await;
    for open in [script["open"].clone(), json!({ "url": site.url("/") })] {
        replay(&client.open_with(open).await, &script, json!({ "user": "ada", "password": "Oolong42" })).await.ok();
    }
    assert_eq!(queries(&site, "/did"), ["", "", ""]);
}

#[tokio::test]
async fn an_option_that_was_chosen_by_its_value_must_keep_its_label() {
    let page = |label| {
        format!("<select aria-label=Account onchange='did(value)'><option>Giro<option value=savings>{label}</select>")
    };
    let run = Run::on(&[&page("Savings of Ann"), &page("Loan of Bob")]).await;
    run.act(json!([{ "action": "select", "element": "Account", "value": "savings" }])).await;
    assert_eq!(run.replay(0, json!({})).await, "done savings");
    assert_eq!(run.replay(1, json!({})).await, "option_not_found");
}

#[tokio::test]
async fn a_form_that_the_run_could_not_send_is_not_sent_early() {
    let form = |required| {
        format!("<form onsubmit='did(who.value); return false'><input id=who aria-label=Name {required}><button>Save")
    };
    let run = Run::on(&[&form("required"), &form("")]).await;
    run.session.call("click", json!({ "element": "Save" })).await.event("submit_blocked");
    run.session.type_into("Name", "Ada").await;
    run.session.click("Save").await;
    assert_eq!(run.replay(1, json!({})).await, "done Ada");
}

#[tokio::test]
async fn a_password_that_confirms_a_deed_is_no_login() {
    let page =
        "<form onsubmit='return false'><input type=password aria-label=Password><button>Close account</button></form>";
    let (site, client) = (Site::with_pages(&[("/", page)]).await, fresh_client().await);
    let session = client.open_with(json!({ "url": site.url("/"), "profile": "ada" })).await;
    session.type_into("Password", "Oolong42").await;
    session.click("Close account").await;
    let script = script(&session).await;
    let optional: Vec<_> = script["commands"].as_array().unwrap().iter().map(|it| it.get("optional")).collect();
    assert_eq!(optional, [None, None]);
}

#[tokio::test]
async fn a_page_that_is_slower_than_in_the_run_is_waited_for() {
    let page = |ms| {
        format!(
            "<button onclick=\"fetch('/slow?ms={ms}').then(() => did('loaded'))\">Load</button><button onclick=\"did('next')\">Next</button>"
        )
    };
    let run = Run::on(&[&page(0), &page(7000)]).await;
    run.act(json!([{ "action": "click", "element": "Load" }, { "action": "click", "element": "Next" }])).await;
    assert_eq!(run.replay(1, json!({})).await, "done loaded next");
}

#[tokio::test]
async fn a_list_of_ticks_gets_the_recorded_option_and_must_show_it() {
    let page = |more, tick| {
        let option = |label| format!("<li role=option aria-checked=false onclick=\"{tick}\">{label}");
        format!(
            "<ul role=listbox aria-label=Labels>{}{more}</ul>
            <button onclick=\"did(document.querySelectorAll('[aria-checked=true]').length)\">Save</button>",
            option("bug Something is broken")
        )
    };
    let (toggle, alike) = ("ariaChecked = ariaChecked === 'false'", "<li role=option aria-checked=false>bug report");
    let run = Run::on(&[&page("", toggle), &page(alike, toggle), &page("", "")]).await;
    let choice = json!({ "action": "select", "element": "Labels", "value": "bug" });
    run.act(json!([choice, { "action": "click", "element": "Save" }])).await;
    assert_eq!(run.replay(1, json!({})).await, "done 1");
    assert_eq!(run.replay(2, json!({})).await, "unexpected_outcome");
}

#[tokio::test]
async fn a_run_that_ended_in_a_failure_is_not_replayed_as_a_success() {
    let run = Run::on(&["<button onclick=\"fetch('/status?code=500', { method: 'POST' })\">Send</button>"]).await;
    let send = json!({ "commands": [{ "action": "click", "element": "Send" }] });
    run.session.call("act", send).await.refused("write_failed");
    assert_eq!(run.replay(0, json!({})).await, "stopped");
}
