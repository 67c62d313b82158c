//! Tenants whose queries hang.

use futures_util::future::join_all;
use sqlx::Connection;

use crate::support::*;

#[tokio::test]
async fn tenants_whose_queries_hang_cost_neither_the_lease_nor_another_tenant_a_call() {
    let (service, site) = (Service::builder().env("TABYARD_WARM_CONTEXTS", "0").start().await, Site::start().await);
    let (database, page) = (service.database(), site.url("/arrival.html"));
    let [first, second, bystander] = ["first", "second", "bystander"].map(|name| service.client(name));
    let (moved, working) = (first.open(&page).await, bystander.open(&page).await);
    let _stuck = first.open_with(json!({ "url": page, "idle_timeout_s": 8 })).await;
    let blockers = [database.block_uploads("first").await, database.block_uploads("second").await];
    let flood = async |client: &Client| join_all((0..20).map(|_| client.send_file("a.bin", [0]))).await;
    let meanwhile = async {
        until("the first flood to hang", async || database.blocked_uploads("first").await == 6).await;
        let besides = async {
            until("the second flood to hang", async || database.blocked_uploads("second").await == 1).await;
            let close = "update sessions set status = 'closed', close_reason = 'closed', closed_at = now()";
            database.sql(&format!("{close} where id = '{}'", moved.id)).await;
            let brief = bystander.open_with(json!({ "url": page, "idle_timeout_s": 9 })).await;
            let end = database.value("select lease_until + interval '10 s' from nodes").await;
            let is_renewed = format!("select lease_until > '{end}' from nodes");
            until("a whole lease to pass", async || database.value(&is_renewed).await == "t").await;
            until("an expiry", async || bystander.get(&brief.path()).await.ok()["status"] == "closed").await;
            working.click("Sign the book").await;
            bystander.send_file("a.bin", [0]).await.ok();
            join_all(blockers.map(Connection::close)).await;
        };
        tokio::join!(flood(&second), besides).0
    };
    let (firsts, seconds) = tokio::join!(flood(&first), meanwhile);
    assert!(firsts.into_iter().chain(seconds).all(|reply| reply.status == 201));
    assert!(!service.logs().contains("Postgres is unavailable"));
}

#[tokio::test]
async fn a_query_counts_against_its_tenant_after_a_hang_up() {
    let service = Service::builder().env("TABYARD_WARM_CONTEXTS", "0").start().await;
    let (database, flooder) = (service.database(), service.client("flooder"));
    let file = flooder.send_file("a.bin", [0]).await.ok();
    let mut blocker = database.connect_as_owner().await;
    let lock = "set tabyard.maintenance = on; begin; select from files for update";
    sqlx::raw_sql(lock).execute(&mut blocker).await.unwrap();
    let waiting =
        "select count(*) from pg_stat_activity where wait_event_type = 'Lock' and datname = current_database()";
    let line = format!("DELETE {}", file.str("file_path"));
    for count in 1..=20 {
        let _hangs_up = Socket::request(&flooder, &line, "").await.unwrap();
        until("the query to hang", async || database.value(waiting).await == count.min(6).to_string()).await;
        service.client("bystander").get("/v1/usage").await.ok();
    }
    blocker.close().await.unwrap();
    flooder.get("/v1/usage").await.ok();
}
