//! Puts text into an editor that has the focus, and reads it back.

use super::keyboard;
use crate::{
    contract::Result,
    page::{
        script::{
            Answer,
            input::{Fidelity, PasteText, ReadBack, ReadEditor},
        },
        tab::{Document, Driver, Script},
    },
};

#[derive(Clone, Copy)]
pub enum Method {
    Keys,
    /// If the editor has no use for a paste, the text is inserted.
    Paste,
    Insert,
}

pub struct Editor<'a> {
    pub driver: Driver<'a>,
    pub document: &'a Document,
    /// It keeps its selection to itself, and draws only part of a long text.
    pub is_code: bool,
}

impl Editor<'_> {
    /// The best way in, and the one to try if that does not give the exact text.
    pub fn methods_for(&self, text: &str) -> [Method; 2] {
        // Keys bring up the mentions and suggestions of a line of prose.
        if self.is_code || text.contains('\n') {
            [Method::Paste, Method::Insert]
        } else {
            [Method::Keys, Method::Paste]
        }
    }

    pub async fn put(&self, text: &str, method: Method) -> Result<()> {
        let deadline = self.driver.progress.element_deadline().for_answer();
        let paste = Script(self.driver.tab).ask(self.document, PasteText { text }, deadline);
        match method {
            _ if text.is_empty() => Ok(()),
            Method::Keys => keyboard::enter_paced(self.driver, text, Some(self.document)).await.map(drop),
            Method::Paste if paste.await? != Answer::Given(false) => Ok(()),
            Method::Paste | Method::Insert => {
                keyboard::insert(self.driver, text, Some(self.document).filter(|_| !self.is_code)).await
            }
        }
    }

    /// None if the page has moved on.
    pub async fn read_back(&self, text: &str, clear: bool) -> Result<Option<ReadBack>> {
        let read = async |by_copy| {
            let deadline = self.driver.progress.element_deadline().for_answer();
            Script(self.driver.tab)
                .ask(self.document, ReadEditor { text, clear, by_copy }, deadline)
                .await
                .map(Answer::unless_gone)
        };
        let drawn = read(false).await?;
        if !self.is_code || drawn.as_ref().is_none_or(|drawn| drawn.fidelity == Fidelity::Exact) {
            return Ok(drawn);
        }
        // What is drawn may be scrolled, wrapped or folded. What is copied comes from the editor's own model.
        keyboard::press_named(self.driver, "Control+a").await?;
        let copied = read(true).await?;
        keyboard::press_named(self.driver, "Control+End").await?;
        Ok(copied)
    }
}
