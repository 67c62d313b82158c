use super::showing;
use crate::support::*;

#[tokio::test]
async fn values_come_back_as_json() {
    let (session, _site) = showing("<b>bold</b><script>var own = 'page'</script>").await;
    for (expression, value) in [
        ("own", json!("page")),
        ("({list: [1, null], at: 'x'})", json!({"list": [1, null], "at": "x"})),
        ("{a: 1, b: 2}", json!({"a": 1, "b": 2})),
        ("const twice = 2; twice * 2", json!(4)),
        ("const twice = await Promise.resolve(5); twice", json!(5)),
        ("Promise.resolve(6)", json!(6)),
        ("() => 7", json!(7)),
        ("const eight = 8; return eight", json!(8)),
        ("undefined", json!(null)),
        ("0 / 0", json!("NaN")),
        ("document.querySelector('b')", json!("<b>bold</b>")),
        ("new Date(0)", json!("1970-01-01T00:00:00.000Z")),
        (
            "({at: new Date(0), nodes: document.querySelectorAll('b'), set: new Set([1])})",
            json!({"at": "1970-01-01T00:00:00.000Z", "nodes": ["<b>bold</b>"], "set": [1]}),
        ),
    ] {
        assert_eq!(session.evaluate(expression).await, value, "{expression}");
    }
}

#[tokio::test]
async fn a_failed_expression_names_its_cause_and_leaves_the_tab_usable() {
    let (session, _site) = showing("Still here").await;
    for (expression, code, cause) in [
        ("missing()", "invalid_request", "missing is not defined"),
        ("1 +", "invalid_request", "SyntaxError"),
        ("Promise.reject(Error('no'))", "invalid_request", "Error: no"),
        ("const loop = {}; loop.loop = loop; loop", "invalid_request", "JSON"),
        ("'x'.repeat(3e6)", "too_large", "2 MB"),
        ("for (;;);", "timeout", ""),
        ("() => { for (;;); }", "timeout", ""),
        ("new Promise(() => {})", "timeout", ""),
    ] {
        let timeout_ms = if code == "timeout" { 100 } else { 20_000 };
        let refusal = session.call("evaluate", json!({"expression": expression, "timeout_ms": timeout_ms})).await;
        assert!(refusal.error() == Some(code) && refusal.str("detail").contains(cause), "{expression}: {refusal:?}");
    }
    session.snapshot().await.shows("Still here");
}
