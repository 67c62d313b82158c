//! Searching a page, reading its tables, and reading stored files.

mod documents;
mod fetch;
mod find;
mod long_lists;
mod read_file;
mod tables;

use crate::{pages::showing, support::*};

async fn find(session: &Session, body: Value) -> Reply {
    session.call("find", body).await.ok()
}

async fn read_tables(session: &Session, mut body: Value) -> Reply {
    body["mode"] = json!("tables");
    session.call("read", body).await.ok()
}

/// The id in a text that stands right before these words.
#[track_caller]
fn id_before(text: &str, words: &str) -> String {
    let Some((before, _)) = text.split_once(&format!("] {words}")) else { panic!("no {words} in {text}") };
    before.rsplit('[').next().unwrap().to_owned()
}

/// The line of a reply's first match.
#[track_caller]
fn first_line(found: &Reply) -> &str {
    let Some(text) = found["matches"][0]["text"].as_str() else { panic!("no match in {found:?}") };
    text
}
