//! Three nodes behind nginx. While clients click and a dashboard watches them, one tenant takes all it can, and then one
//! fault follows another. One round runs by default; `FAULT_TEST_CALLS` keeps rounds coming until the clients have made
//! that many calls.

mod crowd;
mod fleet;
mod glutton;
mod ledger;
mod nginx;
mod shopper;

use std::collections::HashMap;
use std::time::Instant;

use futures_util::future::join_all;
use tokio_util::sync::CancellationToken;

use self::fleet::Fleet;
use self::glutton::Glutton;
use self::nginx::Nginx;
use self::shopper::{Shopper, Told, progress};
use super::processes::assert_nothing_left;
use super::shop::shop;
use crate::support::*;

const SHOPPERS: [&str; 6] = ["ann", "bob", "cy", "dee", "eli", "flo"];
/// Those of a single round.
const FEW_SHOPPERS: usize = 3;
/// One tenant's shares of bodies, replies and files come to 288 MB. The rest is the idle process and its checkpoints.
const MAX_SERVICE_MEGABYTES: u64 = 400;

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn no_click_is_repeated_and_nothing_is_lost() {
    let wanted_calls = std::env::var("FAULT_TEST_CALLS").map_or(0, |calls| calls.parse().unwrap());
    let (shop, mut fleet) = tokio::join!(shop(), Fleet::start());
    let nginx = Nginx::before(&fleet.nodes).await;
    let names = &SHOPPERS[..if wanted_calls == 0 { FEW_SHOPPERS } else { SHOPPERS.len() }];
    let shoppers: Vec<_> = names.iter().map(|name| Shopper::new(fleet.nodes[0].client(name).at(&nginx.url))).collect();
    join_all(shoppers.iter().map(|shopper| shopper.log_in(&shop))).await;
    let glutton = Glutton::at(&fleet.nodes[fleet.node_of(&shoppers[0]).await]).await;
    let count = |what: fn(&Shopper) -> usize| shoppers.iter().map(what).sum::<usize>();
    let (calls, failures) = (|| count(|it| it.notes.lock().calls), || count(|it| it.notes.lock().failures));

    let (started, stop, mut rounds, mut calls_without_faults) = (Instant::now(), CancellationToken::new(), 0, 0);
    let mut refusals = 0;
    let wreck = async {
        while rounds == 0 || calls() < wanted_calls {
            // Half of the calls meet the glutton alone, so that any error is its doing.
            let (calls_before, failures_before, feasts) = (calls(), failures(), glutton.feasts.get());
            while glutton.feasts.get() == feasts || 2 * (calls_without_faults + calls() - calls_before) < calls() {
                progress(&shoppers).await;
            }
            let latest: Vec<_> = shoppers.iter().map(|it| it.notes.lock().last_failure.clone()).collect();
            assert_eq!(failures(), failures_before, "a call failed beside the glutton: {latest:#?}");
            calls_without_faults += calls() - calls_before;
            refusals += crowd::overload(&fleet.nodes[fleet.node_of(&shoppers[0]).await], &shoppers).await;
            fleet.suffer_round(rounds, &shoppers).await;
            until("every node to be ready", async || {
                join_all(fleet.nodes.iter().map(|node| async { node.client("ann").get("/readyz").await.status })).await
                    == [200; 3]
            })
            .await;
            progress(&shoppers).await;
            rounds += 1;
        }
        stop.cancel();
    };
    let onlookers = async { tokio::join!(glutton.feast(), join_all(shoppers.iter().map(Shopper::be_watched))) };
    let shopping = join_all(shoppers.iter().map(|shopper| shopper.shop(&shop, &stop)));
    tokio::join!(wreck, shopping, stop.run_until_cancelled(onlookers));

    let (seconds, peak) = (started.elapsed().as_secs(), fleet.peak_megabytes());
    println!("{rounds} rounds in {seconds} s; {} calls, {calls_without_faults} of them without faults", calls());
    println!("{refusals} calls of a crowd were refused");
    println!("{} feasts of the glutton; a node's own process took at most {peak} MB", glutton.feasts.get());
    for shopper in &shoppers {
        audit(shopper, &shop).await;
    }
    glutton.assert_inside_quota().await;
    assert!(peak < MAX_SERVICE_MEGABYTES);
    for node in &mut fleet.nodes {
        assert!(node.stop().await.success());
        assert_nothing_left(node).await;
    }
}

async fn audit(shopper: &Shopper, shop: &Site) {
    let (name, notes) = (&shopper.client.tenant, shopper.notes.lock().clone());
    let mut clicks: HashMap<usize, usize> = HashMap::new();
    for seen in shop.requests_to("/count") {
        assert!(!seen.query.is_empty(), "a click landed on a page that its order was not typed into");
        if let Some(number) = seen.query.strip_prefix(&format!("{name}-")) {
            assert_eq!(seen.header("cookie"), Some(format!("user={name}").as_str()));
            *clicks.entry(number.parse().unwrap()).or_default() += 1;
        }
    }
    for (number, told) in notes.orders.iter().enumerate() {
        let count = clicks.get(&number).copied().unwrap_or_default();
        let is_true = matches!((told, count), (Told::Done, 1) | (Told::NotDone, 0) | (Told::Unsure, 0 | 1));
        assert!(is_true, "{name}'s order {number} was {told:?}, and was clicked {count} times");
    }
    for path in &notes.screenshots {
        assert!(shopper.client.get(path).await.ok().body.starts_with(b"\x89PNG"));
    }
    let [done, not_done, unsure] =
        [Told::Done, Told::NotDone, Told::Unsure].map(|kind| notes.orders.iter().filter(|told| **told == kind).count());
    println!(
        "{name}: {done} done, {not_done} refused, {unsure} unsure; {} clicks arrived; {} retries, {} restores, \
         {} sessions, {} screenshots, {} looks of the dashboard; at most {:.1?} between two orders",
        clicks.len(),
        notes.retries,
        notes.restores,
        notes.sessions,
        notes.screenshots.len(),
        notes.looks,
        notes.longest_gap
    );
    assert!(notes.restores > 0 && notes.looks > 0);
    notes.tally.audit(&shopper.client).await;
}
