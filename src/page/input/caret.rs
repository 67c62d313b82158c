//! Keeps a person's keys to the page and the field that they meant them for.

use super::{keyboard, keys::Chord};
use crate::{
    contract::{Code, ElementId, Error, Result},
    page::{
        script::pointer::{FoundCaret, LookAtCaret},
        tab::{Driver, Script, Tab, frames},
    },
};

/// Where a person is typing.
#[derive(Clone)]
pub struct Caret {
    document: String,
    /// None until a field has the focus, since a click or a key may open one later.
    field: Option<ElementId>,
}

impl Caret {
    pub fn in_page_of(tab: &Tab) -> Self {
        Self { document: tab.document_id(), field: None }
    }

    /// For input with which a person moves the focus. It stays on the page that they saw.
    pub async fn follow_focus(&mut self, driver: Driver<'_>) {
        self.field = self.look(driver).await.ok().and_then(|(field, _)| field);
    }

    pub async fn press(&mut self, driver: Driver<'_>, chord: &Chord) -> Result<()> {
        self.check(driver).await?;
        keyboard::press(driver, chord).await?;
        // What these lead to may take its time, as the next step of a login does.
        if chord.is_key("Enter") || chord.is_key("Escape") {
            self.field = None;
        } else if !chord.gives_character() {
            self.follow_focus(driver).await;
        }
        Ok(())
    }

    pub async fn enter(&mut self, driver: Driver<'_>, text: &str) -> Result<()> {
        for piece in keyboard::pieces(&text.replace("\r\n", "\n")) {
            keyboard::await_frame(driver).await?;
            self.check(driver).await?;
            keyboard::enter_paced(driver, piece, None).await?;
        }
        Ok(())
    }

    async fn check(&mut self, driver: Driver<'_>) -> Result<()> {
        let (field, is_handed_on) = self.look(driver).await?;
        if self.document != driver.tab.document_id() {
            return Err(focus_changed("Another page has loaded since your last click"));
        }
        if self.field.is_some() && self.field != field && !is_handed_on {
            return Err(focus_changed("The page moved the focus out of your field"));
        }
        self.field = field;
        Ok(())
    }

    async fn look(&self, driver: Driver<'_>) -> Result<(Option<ElementId>, bool)> {
        let deadline = driver.progress.element_deadline();
        let document = frames::focused_document(driver.tab, deadline).await?;
        let question = LookAtCaret { meant: self.field.and_then(|field| document.local(field)) };
        let found = Script(driver.tab).ask(&document, question, deadline.for_answer()).await?.unless_gone();
        let FoundCaret { field, is_handed_on } = found.ok_or_else(|| focus_changed("The page is being left"))?;
        Ok((field.map(|field| document.global(field)), is_handed_on))
    }
}

pub fn focus_changed(cause: &str) -> Error {
    Code::FocusChanged.because(format!("{cause}, so no more keys are sent. Click where you want to type."))
}
