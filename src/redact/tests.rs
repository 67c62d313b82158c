use base64::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::{
    prelude::*,
    test_runner::{Config, RngSeed},
};
use serde_json::json;

use super::{REDACTED, Redactor};

fn without_token(token: &str, json: &str) -> String {
    Redactor::of_token(Some(token)).apply_to_message(json).into_owned()
}

#[test]
fn the_token_goes_whole_escaped_or_cut() {
    for (token, json, expected) in [
        ("s3cret+value", "a s3cret+value b", "a [redacted] b"),
        ("s3cret+value/", "?t=s3cret%2bvalue/&", "?t=[redacted]&"),
        ("s3cret+value", r"xxs3cret+v\u2026", r"xx[redacted]\u2026"),
        ("s3cret+value", "x…t+value s3c… s3cret value", "x…[redacted] s3c… [redacted]"),
        ("s3cret+value", r"s3cret\u2026value", "[redacted]"),
        ("*a|b c", r"\\*a\\|b+c %2Aa%7Cb%20c", "[redacted] [redacted]"),
        (r#""a\b""#, r#"\"a\\b\" %22a%5Cb%22"#, "[redacted] [redacted]"),
        (r"a/b\c|d", "a_b_c_d.txt", "[redacted].txt"),
        ("0-secret", r"\u2026secret", r"\u2026[redacted]"),
        ("nice-one", r"\nice-one", "[redacted]"),
        ("00e9-secret", r"a\u00e9-secret", "a[redacted]"),
    ] {
        assert_eq!(without_token(token, &format!("\"{json}\"")), format!("\"{expected}\""), "{token}");
    }
    let apart = r#"{"s3cret":"value","list":["s3cret","value"],"inner":"{\"s3cret\":\"value\"}"}"#;
    assert_eq!(without_token("s3cret+value", apart), apart);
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
        assert_eq!(Redactor::of_value(value).apply(text), expected, "{value}");
    }
}

#[test]
fn a_value_is_found_by_its_letters_whatever_comes_between_them() {
    for (value, text, expected) in [
        ("Tr0ub4dor&3", "is Tr0ub-\n4dor&3.", "is [redacted]\n."),
        ("Tr0ub4dor&3", "Tr0**ub4**dor&3, Tr0<b>ub4</b>dor&amp;3", "[redacted], [redacted]"),
        ("Tr0ub4dor&3", "Tr0[ub4](http://a.test/b)dor&3", "[redacted]"),
        (
            "Tr0ub4dor&3",
            "Tr0ub4... Tr0ub4dor%2… or ...dor&3 Tr0...",
            "[redacted]... [redacted]… or ...[redacted] Tr0...",
        ),
        ("Oolong+42", "Oolong 42 and O o l o n g + 4 2", "[redacted] and [redacted]"),
        (r#"my"pass"w0rd"#, r#"1,"my""pass""w0rd",2"#, r#"1,"[redacted]",2"#),
        (r#"a"b"#, r#""a""b" ab"#, r#""[redacted]" ab"#),
        ("!Kettle99?", "(!Kettle99?) Kettle99", "([redacted]) [redacted]"),
        ("Пароль-42", "пароль 42", "[redacted]"),
        ("sunflower", "sun\nflower **sun**flower", "[redacted]\n **[redacted]"),
        ("admin", "ad**min** ad min", "[redacted]** ad min"),
    ] {
        assert_eq!(Redactor::of_value(value).apply(text), expected, "{value}");
    }
}

#[test]
fn letters_that_only_resemble_a_value_stay() {
    for (value, text) in [
        ("Password!", "Password: passwords"),
        ("a!b@c#", "abc"),
        ("!@#$%^&*", "! ... @ #"),
        ("admin1", r#"| admin | 1 | "admin" 1 admin,1"#),
        ("hunter2", "hunter ---------- 2"),
        ("2024", "2024.50 1.2024 20.24 20 24 12024"),
        ("123456", "1,234.56 12:34:56"),
    ] {
        assert_eq!(Redactor::of_value(value).apply(text), text, "{value}");
    }
}

#[tokio::test]
async fn in_json_only_a_page_s_text_changes() {
    let parts = ["download", "12345", "true", r#"","#, "x\":\"y"].map(Redactor::of_value);
    let event = json!({ "type": "download", "download": true, "size": 12345, "x": "y", "rows": [["a download", ""]] });
    let mut expected = event.clone();
    expected["rows"][0][0] = json!("a [redacted]");
    assert_eq!(Redactor::of_all(&parts).apply_to(event).await.unwrap(), expected);
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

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
        let (redactor, in_json) = (Redactor::of_value(&value), &in_json[1..in_json.len() - 1]);
        for text in [&value, &in_url(&value), &in_url(&in_url(&value)), in_json, &in_url(in_json), &in_form, &in_html] {
            prop_assert_eq!(redactor.apply(text), REDACTED);
        }
    }

    #[test]
    fn no_cut_keeps_a_part(middle in r#"([a-z]|\\[tn]|%4[1-9]|&lt;|["|<*+ ][A-Z]){2,10}"#, at in 0..40_usize) {
        let token = format!("Head7{middle}8Tail");
        let (head, tail) = token.split_at(5 + at % (middle.len() + 1));
        let json = json!([format!("{head}…"), format!("…{tail}")]).to_string().replace('…', r"\u2026");
        let rest = without_token(&token, &json);
        prop_assert!(!rest.contains("Head") && !rest.contains("Tail"), "{rest}");
    }

    #[test]
    fn no_base64_keeps_a_value(value in "[ -~]{12,20}", before in "[a-z:]{0,5}", after in "[a-z]{0,3}") {
        for engine in [BASE64_STANDARD, BASE64_URL_SAFE_NO_PAD] {
            let encoded = engine.encode(format!("{before}{value}{after}"));
            let rest = Redactor::of_value(&value).apply(&encoded).replace(REDACTED, "");
            prop_assert!(rest.len() + 14 <= encoded.len(), "{encoded} {rest}");
        }
    }

    #[test]
    fn any_text_keeps_its_lines_and_any_json_stays_json(
        value in r#"(a|é|1|"|\\|%|n|<|…|😀|!| ){3,14}"#,
        pieces in prop::collection::vec(r#"(a|é|1|"|\\|%|%C3|%A9|%25|&#|;|ud83d|n|\n|<|>|…|\.\.\.|!| |V){0,12}"#, 2),
    ) {
        let texts: Vec<_> = pieces.iter().map(|piece| piece.replace('V', &value)).collect();
        let lines = |text: &str| text.matches('\n').count();
        prop_assert_eq!(lines(&Redactor::of_value(&value).apply(&texts[0])), lines(&texts[0]));
        let json = without_token(&value, &json!(texts).to_string());
        prop_assert!(serde_json::from_str::<[String; 2]>(&json).is_ok(), "{json}");
    }
}
