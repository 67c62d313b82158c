use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::json;

use super::{Redactor, value_pattern::REDACTED};

fn without_token(token: &str, json: &str) -> String {
    Redactor::of_token(Some(token)).unwrap().apply_to_message(json).into_owned()
}

#[test]
fn the_token_goes_whole_escaped_or_cut() {
    for (token, json, expected) in [
        ("s3cret+value", "a s3cret+value b", "a [redacted] b"),
        ("s3cret+value/", "?t=s3cret%2bvalue/&", "?t=[redacted]&"),
        ("s3cret+value", r"xxs3cret+v\u2026", r"xx[redacted]\u2026"),
        ("s3cret+value", "x…t+value s3c… s3cret value", "x[redacted] s3c… s3cret value"),
        ("s3cret+value", r"s3cret\u2026value", "[redacted][redacted]"),
        ("*a|b c", r"\\*a\\|b+c %2Aa%7Cb%20c", "[redacted] [redacted]"),
        (r#""a\b""#, r#""\"a\\b\"" %22a%5Cb%22"#, r#""[redacted]" [redacted]"#),
        (r"a/b\c|d", "a_b_c_d.txt", "[redacted].txt"),
        ("0-secret", r"\u2026secret", "[redacted]"),
        ("nice-one", r"\nice-one", "[redacted]"),
        ("00e9-secret", r"a\u00e9-secret", "a[redacted]"),
    ] {
        assert_eq!(without_token(token, json), expected, "{token}");
    }
}

#[test]
fn a_value_is_found_in_each_spelling_and_a_short_one_mangles_nothing() {
    for (value, text, expected) in [
        ("p<w>&'é9", "p&lt;w&gt;&amp;amp;&#39;&#xE9;9.", "[redacted]."),
        ("p@ss😀w0rd", r"p%2540ss%F0%9F%98%80w0rd p\u0040ss\ud83d\ude00w0rd", "[redacted] [redacted]"),
        ("Ada@Example.com", "mailto:ada@example.com", "mailto:[redacted]"),
        ("correct horse battery", "a correct horse\n  battery b", "a [redacted]\n b"),
        ("100%25off", "100%25off 100%2525off", "[redacted] [redacted]"),
        ("password", "Password: password, passwords", "Password: [redacted], passwords"),
        ("482", "[el_482] 4820 x482 pin%3D482 %20482", "[el_482] 4820 x[redacted] pin%3D[redacted] %20[redacted]"),
        ("287082", "287 082, 2-8-7-0-8-2", "[redacted], [redacted]"),
        (
            "tanaka",
            r"tanakaさん \u003etanaka CORP\tanakas CORP\\tanaka",
            r"[redacted]さん \u003e[redacted] CORP\tanakas CORP\\[redacted]",
        ),
        ("jsmith", r"CORP\jsmith", r"CORP\[redacted]"),
        ("e", "The e is here", "The e is here"),
        ("42", "42 of 420", "42 of 420"),
    ] {
        assert_eq!(Redactor::of_value(value).unwrap().apply(text), expected, "{value}");
    }
}

#[tokio::test]
async fn in_json_only_a_page_s_text_changes() {
    let parts = ["download", "12345", "true", r#"","#, "x\":\"y"].map(|value| Redactor::of_value(value).unwrap());
    let event = json!({ "type": "download", "download": true, "size": 12345, "x": "y", "rows": [["a download", ""]] });
    let mut expected = event.clone();
    expected["rows"][0][0] = json!("a [redacted]");
    assert_eq!(Redactor::of_all(&parts).apply_to(event).await.unwrap(), expected);
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn json_stays_json_and_loses_the_token(token in "[!-~]{12,20}", around in r#"[\\"%un0é…\n]{0,6}"#) {
        let json = json!([format!("{around}{token}{around}"), json!(token).to_string()]).to_string();
        let texts: [String; 2] = serde_json::from_str(&without_token(&token, &json)).unwrap();
        prop_assert!(texts.iter().all(|text| text.contains(REDACTED) && !text.contains(&token[2..10])));
    }

    #[test]
    fn no_encoding_keeps_a_value(value in "[a-z][ -~äß東😀]{10,18}[0-9]") {
        let in_url = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
        let in_json = json!(value).to_string();
        let in_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
        let in_html = value.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;");
        let (redactor, in_json) = (Redactor::of_value(&value).unwrap(), &in_json[1..in_json.len() - 1]);
        for text in [&value, &in_url(&value), &in_url(&in_url(&value)), in_json, &in_url(in_json), &in_form, &in_html] {
            prop_assert_eq!(redactor.apply(text), REDACTED);
        }
    }
}
