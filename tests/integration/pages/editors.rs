//! Types into the real code editors, and asks each editor's own model what it holds.

use regex::Regex;

use super::APPS;
use crate::support::*;

/// What an editor would indent, close or complete if it were typed key by key.
const CODE: &str = "def new(a):\n    if a:\n        return [\"é\", (1,\n\n\t2)]  \n    pass\n{ 'x\n";
const ONE_LINE: &str = "print(\"a\", [1";

/// A session on an editor's page, and the id of its field.
struct OpenEditor {
    session: Session,
    field: String,
    _site: Site,
}

impl OpenEditor {
    async fn named(name: &str) -> Self {
        let site = Site::builder().folder(APPS).start().await;
        let session = common_client().await.open(&site.url(&format!("/apps/{name}.html"))).await;
        let wait =
            json!({"commands": [{"action": "wait", "selector": "textarea,[role=textbox]", "timeout_ms": 30000}]});
        let shown =
            if session.opened.has("textbox") { session.opened.clone() } else { session.call("act", wait).await.ok() };
        let field = Regex::new(r"(el_\d+)\S* textbox").unwrap().captures(shown.snapshot()).unwrap()[1].to_owned();
        Self { session, field, _site: site }
    }

    async fn enter(&self, text: &str, clear: bool) -> Reply {
        self.session.call("type", json!({"element": self.field, "text": text, "clear_first": clear})).await.ok()
    }

    async fn held(&self) -> Value {
        self.session.evaluate("currentText()").await
    }
}

async fn holds_exactly_what_is_typed(name: &str) {
    let editor = OpenEditor::named(name).await;
    let long: String = (1..=400).map(|line| format!("{}line_{line} = ({line}\n", "  ".repeat(line % 3))).collect();
    let mut expected = String::new();
    for (text, clear) in [
        (CODE, true),
        (CODE, false),
        (ONE_LINE, true),
        ("\n  more", false),
        (&long, true),
        ("end", false),
        ("", true),
        ("1", false),
    ] {
        expected = if clear { text.to_owned() } else { expected + text };
        let reply = editor.enter(text, clear).await;
        assert_eq!(editor.held().await, expected, "{name}: {reply:?}");
        assert_eq!(reply["note"], Value::Null, "{name}, {text:?}: {reply:?}");
        if expected.len() < 200 {
            assert_eq!(reply["value"], expected, "{name}");
        }
    }
    editor.session.close().await;
}

#[tokio::test]
async fn monaco() {
    holds_exactly_what_is_typed("monaco").await;
}

#[tokio::test]
async fn monaco_with_a_text_area() {
    holds_exactly_what_is_typed("monaco-old").await;
}

#[tokio::test]
async fn ace() {
    holds_exactly_what_is_typed("ace").await;
}

#[tokio::test]
async fn codemirror_5() {
    holds_exactly_what_is_typed("codemirror5").await;
}

#[tokio::test]
async fn codemirror_6() {
    holds_exactly_what_is_typed("codemirror6").await;
}

#[tokio::test]
async fn a_terminal_gets_each_character_and_says_that_it_cannot_be_read_back() {
    let terminal = OpenEditor::named("terminal").await;
    let body = json!({"element": terminal.field, "text": "echo \"é\" | wc", "press_enter": true});
    let reply = terminal.session.call("type", body).await.ok().shows("command done");
    assert!(reply.str("note").contains("could not be read back"), "{reply:?}");
    terminal.enter("cd /\nls", true).await;
    assert_eq!(terminal.held().await, "echo \"é\" | wc\rcd /\rls");
    terminal.session.close().await;
}
