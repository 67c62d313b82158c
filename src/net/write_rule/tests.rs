use std::collections::BTreeMap;

use proptest::prelude::*;

use super::{Verdict::*, *};
use crate::net::testing::seeded;

fn allowed(entries: &[&str]) -> Result<AllowedWrites, String> {
    AllowedWrites::parse(&entries.iter().map(|it| (*it).to_owned()).collect::<Vec<_>>())
}

fn rule(mode: WriteMode, entries: &[&str]) -> WriteRule {
    WriteRule { mode, allowed: allowed(entries).unwrap() }
}

/// `line` is a method and an address, and `header` a name and a value.
fn with_request<T>(line: &str, header: (&str, &str), body: &str, look: impl Fn(&Outgoing<'_>) -> T) -> T {
    let (method, url) = line.split_once(' ').unwrap();
    let headers = BTreeMap::from([(header.0.to_owned(), header.1.to_owned())]);
    look(&Outgoing { method, url, headers: &headers, body: Some(body.as_bytes()) })
}

const JSON: (&str, &str) = ("Content-Type", "application/json; charset=utf-8");

#[test]
fn only_reads_and_listed_writes_pass() {
    let listed = [
        "post https://shop.example/login",
        "* https://shop.example/search/*",
        "PUT https://*.files.example/*/parts/*",
        "POST http://blog.example:8080/ajax.php?action=list*",
        "ws://shop.example/live",
        "GET wss://chat.example",
    ];
    let rule = rule(WriteMode::Deny, &listed);
    for (line, verdict) in [
        ("GET https://shop.example/orders?action=delete", Pass),
        ("HEAD https://shop.example/", Pass),
        ("OPTIONS https://shop.example/", Pass),
        ("get https://shop.example/", Refuse),
        ("GET no address", Refuse),
        ("GET https://shop.example/orders/1?_method=delete", Refuse),
        ("GET https://blog.example/post.php?action=trash&_wpnonce=1", Refuse),
        ("GET https://blog.example/edit.php?s=cat&action=-1&_wpnonce=1", Pass),
        ("GET https://login.example/authorize?nonce=1&state=2", Pass),
        ("POST https://shop.example:443/login?next=/", Pass),
        ("PUT https://shop.example/login", Refuse),
        ("POST https://shop.example/login/more", Refuse),
        ("POST http://shop.example/login", Refuse),
        ("POST https://shop.example:8443/login", Refuse),
        ("POST https://shop.example.evil.test/login", Refuse),
        ("POST https://shop.example@evil.test/login", Refuse),
        ("DELETE https://shop.example/search/a/b", Pass),
        ("POST https://shop.example/search/../admin", Refuse),
        ("POST https://shop.example/search/..%2Fadmin", Refuse),
        ("POST https://shop.example/search/..;/admin", Refuse),
        ("POST https://shop.example/admin?/search/a", Refuse),
        ("PUT https://eu.files.example/a/parts/1", Pass),
        ("PUT https://files.example/a/parts/1", Refuse),
        ("PUT https://eu.files.example/a/1", Refuse),
        ("POST http://blog.example:8080/ajax.php?action=list&page=2", Pass),
        ("POST http://blog.example:8080/ajax.php?action=drop", Refuse),
        ("POST http://blog.example:8080/ajax.php", Refuse),
        ("GET ws://shop.example/live?room=1", Pass),
        ("GET ws://shop.example/other", Refuse),
        ("GET wss://shop.example/search/a", Refuse),
        ("GET wss://chat.example/", Pass),
    ] {
        assert_eq!(with_request(line, JSON, "", |it| rule.judge(it)), verdict, "{line}");
    }
    let disguised = ("X-HTTP-Method-Override", "DELETE");
    assert_eq!(with_request("GET https://shop.example/1", disguised, "", |it| rule.judge(it)), Refuse);
}

#[test]
fn only_what_can_be_shown_is_held() {
    let rule = rule(WriteMode::Ask, &[]);
    let judged = |it: &Outgoing<'_>| (rule.judge(it), rule.judge(&Outgoing { body: None, ..*it }));
    assert_eq!(with_request("POST https://shop.example/", JSON, "{}", judged), (Hold, Refuse));
    assert_eq!(with_request("GET ws://shop.example/", JSON, "", judged), (Refuse, Refuse));
    assert_eq!(WriteRule::default().judge(&Outgoing::of_socket("ws://shop.example/")), Pass);
}

#[test]
fn graphql_passes_by_what_it_would_run() {
    let listed = ["POST https://a.example/graphql query", "POST https://a.example/graphql mutation addToCart"];
    let rule = rule(WriteMode::Deny, &listed);
    for (body, verdict) in [
        (r#"{"query": "{ me { name } }"}"#, Pass),
        (r##"{"query": "# mutation\nquery mutation { a(b: \"mutation {\") ...F } fragment F on Q { c }"}"##, Pass),
        (r#"{"query": "mutation Any { addToCart(id: 1) { id } }", "variables": {}, "operationName": null}"#, Pass),
        (r#"[{"query": "{ a }"}, {"query": "mutation { addToCart }"}]"#, Pass),
        (r#"[{"query": "{ a }"}, {"query": "mutation { drop }"}]"#, Refuse),
        (r#"{"query": "mutation addToCart { drop }", "operationName": "addToCart"}"#, Refuse),
        (r#"{"query": "mutation { addToCart: drop }"}"#, Refuse),
        (r#"{"query": "mutation { addToCart drop }"}"#, Refuse),
        (r#"{"query": "mutation { ...F } fragment F on M { drop }"}"#, Refuse),
        (r#"{"query": "query A { a } mutation B { drop }", "operationName": "B"}"#, Refuse),
        (r#"{"query": "{ a }", "query": "mutation { drop }"}"#, Refuse),
        (r#"{"query": "{ a }", "Query": "mutation { drop }"}"#, Refuse),
        (r#"{"extensions": {"persistedQuery": {"sha256Hash": "00"}}}"#, Refuse),
        (r#"{"query": "{ a"}"#, Refuse),
        (r#"{"query": ""}"#, Refuse),
        ("[]", Refuse),
    ] {
        assert_eq!(with_request("POST https://a.example/graphql", JSON, body, |it| rule.judge(it)), verdict, "{body}");
    }
    let judge = |line, header, body| with_request(line, header, body, |it| rule.judge(it));
    let (query, deep) = (r#"{"query": "{ a }"}"#, format!(r#"{{"query": "{}"}}"#, "{a".repeat(50_000)));
    assert_eq!(judge("POST https://a.example/graphql?query=mutation{drop}", JSON, query), Refuse);
    assert_eq!(judge("POST https://a.example/graphql", ("content-type", "text/plain"), query), Refuse);
    assert_eq!(judge("POST https://a.example/graphql", ("content-type", "application/graphql"), "{ a }"), Pass);
    assert_eq!(judge("POST https://a.example/graphql", JSON, &deep), Refuse);
}

#[test]
fn a_mistaken_entry_is_refused_with_its_cause() {
    for (entry, cause) in [
        ("", "write a method"),
        ("https://shop.example/login", "write a method"),
        ("POST /login", "must be whole"),
        ("POST shop.example/login", "must be whole"),
        ("* https://shop.example*", "may only lead"),
        ("* https://*/", "may only lead"),
        ("POST https://me:pw@shop.example/", "no login"),
        ("POST https://shop.example/a b", "only query or mutation"),
        ("* wss://shop.example/cable", "list wss://shop.example/*"),
        ("* ws://shop.example/graphql query", "messages are not read"),
    ] {
        assert!(allowed(&[entry]).unwrap_err().contains(cause), "{entry}");
    }
}

#[test]
fn a_list_covers_only_narrower_ones() {
    let wide = allowed(&["* https://*.a.example/x/*", "POST https://a.example/q query", "PUT https://a.example/?k=*"]);
    for (entry, is_covered) in [
        ("POST https://b.a.example/x/y/* mutation", true),
        ("* https://*.a.example/x/*", true),
        ("* https://*.a.example/*", false),
        ("POST https://a.example/q query me", true),
        ("POST https://a.example/q", false),
        ("* https://a.example/q query", false),
        ("PUT https://a.example/?k=1", true),
        ("PUT https://a.example/", false),
    ] {
        assert_eq!(wide.as_ref().unwrap().covers(&allowed(&[entry]).unwrap()), is_covered, "{entry}");
    }
}

#[test]
fn a_body_is_shown_by_its_fields() {
    let shown =
        |header, body| with_request("POST https://a.example/", header, body, |it| readable_body(it, str::to_owned));
    let form = ("Content-Type", "application/x-www-form-urlencoded");
    assert_eq!(shown(form, "a%5Bb%5D=Zo%C3%AB+K&note=1%0D%0Aadmin%3A+no"), "a[b]: Zoë K\nnote: 1\n    admin: no");
    assert_eq!(shown(JSON, r#"{"a": 1, "a": 2}"#), r#"{"a": 1, "a": 2}"#);
    assert_eq!(shown(JSON, "a\0b"), "a\0b");
    assert_eq!(shown(("X-HTTP-Method-Override", "DELETE"), ""), "X-HTTP-Method-Override: DELETE");
    let (parts, head) = (("content-type", "multipart/form-data; boundary=B"), "--B\r\nContent-Disposition: form-data;");
    let body = format!(
        "{head} name=\"a\"\r\n\r\n1\r\n{head} name=\"f\"; filename=\"x.pdf\"\r\nContent-Type: a/b\r\n\r\n\r\n--B--\r\n"
    );
    assert_eq!(shown(parts, &body), "a: 1\nf: (the file x.pdf)");
    let with_more = format!("{body}hidden");
    assert_eq!(shown(parts, &with_more), with_more);
    let renamed = body.replace("x.pdf\"", "x.pdf\"; name=\"admin\"");
    assert_eq!(shown(parts, &renamed), renamed);
}

#[test]
fn a_method_that_a_request_names_must_be_listed_too() {
    let (post, delete) = ("POST https://a.example/7", "DELETE https://a.example/7");
    let form = ("Content-Type", "application/x-www-form-urlencoded");
    for (line, header, body) in [
        ("POST https://a.example/7?_method=delete", JSON, ""),
        (post, ("X-HTTP-Method-Override", "DELETE"), ""),
        (post, form, "a=1&%5Fmethod=delete"),
        (post, JSON, r#"{"a": [1], "_method": "DELETE"}"#),
    ] {
        let verdict =
            |entries: &[&str]| with_request(line, header, body, |it| rule(WriteMode::Deny, entries).judge(it));
        assert_eq!([verdict(&[post]), verdict(&[delete]), verdict(&[post, delete])], [Refuse, Refuse, Pass]);
        assert_eq!(with_request(line, header, body, AllowedWrites::needed_for), [delete, post]);
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn the_entries_that_a_request_needs_let_it_through(
        line in "(POST|PUT|patch|GET) (http|https|ws|wss)://[a-c]{1,3}\\.test(:81)?(/[a-c.%;é ]{0,4}){0,3}(\\?_method=put)?",
        body in r#"|\{"query":"(query|mutation|subscription) \{ (a|b c|\.\.\.F) \}"\}"#,
    ) {
        let body = if line.contains(" ws") { "" } else { &body };
        let needed = with_request(&line, JSON, body, AllowedWrites::needed_for);
        let rule = WriteRule { mode: WriteMode::Deny, allowed: AllowedWrites::parse(&needed).unwrap() };
        prop_assert_eq!(with_request(&line, JSON, body, |it| rule.judge(it)), Pass);
    }
}
