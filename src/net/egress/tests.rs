//! Judgement alone: nothing here is dialled.

use proptest::prelude::*;

use super::RefusalReason::*;
use super::*;
use crate::net::testing::{destination, egress, ip, policy, seeded};

const EVERYTHING: &str = "0.0.0.0/0,::/0";

async fn route(egress: &Egress, policy: &Policy, to: &str) -> Result<Route, RefusalReason> {
    egress.route(policy, &destination(to)).await.map_err(|failure| match failure {
        Failure::Refused(refusal) => refusal.reason,
        Failure::Unreachable(why) => panic!("{why}"),
    })
}

fn direct(address: &str) -> Result<Route, RefusalReason> {
    Ok(Route::Direct(vec![ip(address)]))
}

#[tokio::test]
async fn private_addresses_are_refused_in_every_spelling() {
    let egress = egress("localhost:8080", "", None);
    let hosts = "localhost LOCALHOST. a.localhost 127.1 2130706433 0x7f.1 0177.0.0.1 0 [::] [::1] [::ffff:7f00:1] \
        [64:ff9b::a00:1] 10.0.0.1 private.test loopback.test";
    for host in hosts.split_whitespace() {
        assert_eq!(route(&egress, &policy(true), &format!("{host}:81")).await, Err(PrivateAddress), "{host}");
    }
}

#[tokio::test]
async fn only_the_allowed_addresses_of_a_name_are_dialled() {
    let egress = egress("localhost:8080", "127.0.0.1:81", None);
    assert_eq!(route(&egress, &policy(false), "mixed.test:80").await, direct("11.0.0.1"));
    assert_eq!(route(&egress, &policy(false), "localhost:81").await, direct("127.0.0.1"));
}

#[tokio::test]
async fn the_local_service_needs_the_scope_under_every_name_whatever_is_allowed() {
    let here =
        "localhost 127.0.0.1 127.0.0.2 localhost. a.localhost 0.0.0.0 [::1] [::ffff:7f00:1] loopback.test 10.0.0.2";
    for (local, hosts) in [
        ("localhost:8080", here),
        ("10.0.0.2:8080", here),
        ("backend.test:8080", "backend.test private.test 10.0.0.7 [::ffff:a00:7] [64:ff9b::a00:7]"),
        ("unresolvable.test:8080", "10.0.0.7"),
    ] {
        let egress = egress(local, EVERYTHING, None);
        for host in hosts.split(' ') {
            let on_port = async |port| route(&egress, &policy(false), &format!("{host}:{port}")).await;
            assert_eq!(on_port(8080).await, Err(NeedsInternalScope), "{local} {host}");
            assert!(on_port(8081).await.is_ok(), "{local} {host}");
        }
        assert!(route(&egress, &policy(false), "public.test:8080").await.is_ok());
    }
}

#[tokio::test]
async fn the_scope_opens_the_local_service_under_its_own_names_only() {
    let egress = egress("127.0.0.1:8080", "", None);
    assert_eq!(route(&egress, &policy(true), "localhost:8080").await, direct("127.0.0.1"));
    assert_eq!(route(&egress, &policy(true), "loopback.test:8080").await, Err(PrivateAddress));
}

#[tokio::test]
async fn allowed_domains_narrow_everything_and_widen_nothing() {
    let egress = egress("localhost:8080", "", None);
    let domains = AllowedDomains::parse(&["public.test".to_owned(), "private.test".to_owned()]).unwrap();
    let policy = Policy { domains, ..policy(true) };
    assert_eq!(route(&egress, &policy, "public.test:443").await, direct("11.0.0.1"));
    assert_eq!(route(&egress, &policy, "private.test:443").await, Err(PrivateAddress));
    for outside in ["localhost:8080", "11.0.0.1:443", "unresolvable.test:443"] {
        assert_eq!(route(&egress, &policy, outside).await, Err(OutsideAllowedDomains), "{outside}");
    }
}

#[tokio::test]
async fn the_upstream_gets_only_wholly_public_names() {
    let egress = egress("backend.test:8080", "10.0.0.7:81", Some("upstream.test:3128"));
    assert_eq!(route(&egress, &policy(true), "public.test:80").await, Ok(Route::Upstream));
    assert_eq!(route(&egress, &policy(true), "mixed.test:80").await, Err(PrivateAddress));
    assert_eq!(route(&egress, &policy(true), "private.test:81").await, direct("10.0.0.7"));
    assert_eq!(route(&egress, &policy(true), "backend.test:8080").await, direct("10.0.0.7"));
}

#[tokio::test]
async fn messages_name_the_fix_but_not_the_resolved_address() {
    let egress = egress("localhost:8080", "", None);
    let message = async |url| egress.check(&policy(false), &Url::parse(url).unwrap()).await.unwrap_err().to_string();
    let private = message("http://private.test:3000/").await;
    assert!(private.contains("TABYARD_EGRESS_ALLOW=private.test:3000") && !private.contains("10.0"), "{private}");
    assert!(message("https://unresolvable.test").await.contains("name not found"));
    assert!(message("file:///a").await.contains("not http"));
}

fn candidates() -> impl Strategy<Value = Vec<Candidate>> {
    let private = (prop::sample::select(&[10, 127][..]), any::<u8>()).prop_map(|(a, d)| IpAddr::from([a, 0, 0, d]));
    let address = prop_oneof![any::<IpAddr>(), private];
    let candidate = (address, prop::bool::weighted(0.2), prop::bool::weighted(0.2)).prop_map(
        |(address, is_local_service, is_proxy_listener)| Candidate { address, is_local_service, is_proxy_listener },
    );
    prop::collection::vec(candidate, 0..5)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn every_routed_address_was_resolved_and_is_permitted(
        candidates in candidates(),
        internal_scope: bool,
        has_upstream: bool,
    ) {
        let range: ipnet::IpNet = "10.0.0.0/25".parse().unwrap();
        let allow = &range.to_string().parse().unwrap();
        let is_open = |c: &Candidate| !c.is_proxy_listener && (internal_scope || !c.is_local_service);
        let is_permitted = |c: &Candidate| is_open(c) && (is_public(c.address) || range.contains(&c.address.to_canonical()));
        let rule = AddressRule { allow, internal_scope, has_upstream };
        match rule.route(&destination("a.test:80"), &candidates) {
            Ok(Route::Direct(addresses)) => for address in addresses {
                prop_assert!(candidates.iter().any(|c| c.address == address && is_permitted(c)));
                prop_assert!(!(has_upstream && is_public(address)));
            },
            Ok(Route::Upstream) => {
                prop_assert!(has_upstream && candidates.iter().all(|c| is_open(c) && is_public(c.address)));
            }
            Err(_) => prop_assert!(has_upstream || !candidates.iter().any(is_permitted)),
        }
    }
}
