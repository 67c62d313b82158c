use nix::sys::signal::Signal;

use super::processes::{assert_nothing_left, browsers, descendants, gone, status_field};
use super::shop::{REMEMBERED, logged_in, shop};
use super::{caller, lean_node, was_restored};
use crate::support::*;

#[tokio::test]
async fn a_crash_disturbs_no_other_tenant_and_the_next_open_works() {
    let (shop, service) = (shop().await, lean_node(&Database::create().await).start().await);
    let victim = caller(&service).open(&shop.url("/")).await;
    let other = service.client("other").open(&shop.url("/")).await;
    let first = &browsers(&service)[..1];
    first[0].signal_group(Signal::SIGKILL);
    gone(first).await;

    assert!(!was_restored(&other.click(&other.opened.id_of("Remember")).await));
    caller(&service).open(&shop.url("/")).await.snapshot().await.shows("Hello stranger");
    assert!(was_restored(&victim.snapshot().await));
}

#[tokio::test]
async fn an_old_process_serves_its_sessions_to_their_end_and_then_exits() {
    let database = Database::create().await;
    let (shop, service) = (shop().await, lean_node(&database).env("TABYARD_MAX_PROCESS_AGE", "0").start().await);
    let old = logged_in(&caller(&service), &shop).await;
    let young = caller(&service).open(&shop.url("/")).await;
    let processes = browsers(&service);
    young.close().await;
    gone(&processes[1..2]).await;

    assert!(!was_restored(&old.click(&old.opened.id_of("Count")).await.shows(REMEMBERED)));
    old.close().await;
    gone(&processes[..1]).await;
}

#[tokio::test]
async fn a_shutdown_while_the_browser_starts_leaves_nothing() {
    let mut service = Service::builder().start().await;
    until("a browser", async || !browsers(&service).is_empty()).await;
    assert!(service.stop().await.success());
    assert_nothing_left(&service).await;
}

#[tokio::test]
async fn without_a_browser_the_service_runs_and_says_how_to_get_one() {
    let service = Service::builder().env("TABYARD_CHROMIUM", "/no/such/browser").start().await;
    let (client, site) = (service.fresh_client(), Site::start().await);
    client.get("/healthz").await.ok();
    assert_eq!(client.get("/readyz").await.status, 503);
    let refusal = client.post("/v1/sessions", json!({ "url": site.url("/") })).await.refused("browser_unavailable");
    assert!(refusal.str("detail").contains("tabyard install-browser"));
    assert!(client.get("/v1/browsers").await.ok().list("browsers").is_empty());
    assert_eq!(client.get("/v1/usage").await.ok()["open_sessions"], 0);
}

#[tokio::test]
async fn of_too_many_idle_browsers_the_one_that_was_used_longest_ago_goes() {
    let (shop, service) = (shop().await, lean_node(&Database::create().await).start().await);
    let visit = async |tenant: usize| service.client(&tenant.to_string()).open(&shop.url("/")).await.close().await;
    for tenant in [0, 1, 2, 3, 4, 5, 6, 7, 0] {
        visit(tenant).await;
    }
    visit(8).await;
    let numbers = || browsers(&service).iter().filter_map(|it| it.browser_number()).collect::<Vec<_>>();
    until("the second tenant's browser to go", async || numbers() == [1, 3, 4, 5, 6, 7, 8, 9, 10]).await;
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn busy_pages_leave_cores_to_a_tenant_that_makes_calls() {
    let cores = std::thread::available_parallelism().unwrap().get();
    assert!(cores > 1, "this test needs two cores");
    let (shop, service) = (shop().await, lean_node(&Database::create().await).start().await);
    let (hog, neighbour) =
        (caller(&service).open(&shop.url("/")).await, service.client("other").open(&shop.url("/")).await);
    let worker = "new Worker(URL.createObjectURL(new Blob(['for (;;);'])))";
    hog.evaluate(&format!("void Array.from({{ length: {} }}, () => {worker})", 3 * cores)).await;
    let all = status_field(service.pid(), "Cpus_allowed_list");
    let confined =
        || descendants(&service).into_iter().filter(|it| it.cores().is_some() && it.cores() != all).collect::<Vec<_>>();
    until("the busy page to give way", async || {
        neighbour.click("Count").await;
        confined().iter().any(|it| it.command.contains("--type=renderer"))
    })
    .await;
    assert!(confined().iter().filter_map(|it| it.browser_number()).all(|number| number == 1));
    hog.call("navigate", json!({ "url": shop.url("/"), "timeout_ms": 60_000 })).await.ok();
    until("the page to have all cores again", async || confined().is_empty()).await;
}

#[tokio::test]
async fn pages_run_in_the_sandbox_and_never_as_root() {
    let (site, service) =
        (Site::with_pages(&[("/", "Hello")]).await, lean_node(&Database::create().await).start().await);
    service.fresh_client().open(&site.url("/")).await;
    let processes = super::processes::descendants(&service);
    assert!(processes.iter().any(|process| process.command.contains("--type=renderer")), "{processes:?}");
    for process in processes {
        assert!(!process.command.contains("--no-sandbox") && process.user_id().as_deref() != Some("0"), "{process:?}");
    }
}
