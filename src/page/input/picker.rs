//! The list of a select, and the calendar or palette of a field, for a person at the live view.
//!
//! The browser draws each in a window of its own, which takes keys but no clicks: those go to the page beneath.

use std::time::Duration;

use super::{click::Clicker, fill::Fields, keyboard::Keyboard, mouse::Press, paste::Paster};
use crate::{
    contract::{Error, Result},
    page::{
        deadline::Deadline,
        locate::Target,
        script::{Purpose, pointer::LookAtPicker},
        tab::{Driver, Element, OpenPicker, Script},
    },
};

const LOOK_PATIENCE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
pub struct Pickers<'a>(pub Driver<'a>);

impl Pickers<'_> {
    /// Notes for the live view whether the latest input has left one open.
    pub async fn note_open(self) {
        let open = self.look(Deadline::after(LOOK_PATIENCE)).await.ok().flatten();
        self.0.tab.update(|state| state.picker = open);
    }

    /// Returns the one that the person was looking at. The browser may have closed its own window before, for a rest.
    pub async fn close(self) -> Result<Option<OpenPicker>> {
        let open = self.look(self.0.progress.element_deadline()).await?;
        if open.is_some() {
            Keyboard(self.0).press_named("Escape").await?;
        }
        let noted = self.0.tab.read(|state| state.picker.clone());
        self.0.tab.update(|state| state.picker = None);
        Ok(noted.or(open))
    }

    /// With neither an option's number nor a value, it only closes.
    pub async fn choose(self, option: Option<usize>, value: Option<&str>) -> Result<()> {
        let closed = self.close().await?;
        let picker = || closed.as_ref().ok_or_else(|| Error::invalid("No list or calendar is open. Click its field."));
        match (option, value) {
            (Some(index), _) => {
                let OpenPicker { field, options, .. } = picker()?;
                let option = options.get(index).ok_or_else(|| Error::invalid("The list has no such option."))?;
                Clicker(self.0).click(&Target::Id(field.sibling(*option).id()), Purpose::Click, &Press::default()).await
            }
            (None, Some(value)) => Fields(self.0).fill(&Target::Id(picker()?.field.id()), value, true).await.map(drop),
            (None, None) => Ok(()),
        }
    }

    /// Fails if the page is too busy to take input now. What was sent to it then would take effect at some later time.
    pub async fn look(self, deadline: Deadline) -> Result<Option<OpenPicker>> {
        let (tab, document) = (self.0.tab, Paster(self.0).focused_document(deadline).await?);
        let found = Script(tab).ask(&document, LookAtPicker {}, deadline.for_answer()).await?;
        let Some(found) = found.unless_gone().flatten() else { return Ok(None) };
        Ok(Some(OpenPicker {
            field: Element { document, local: found.id },
            options: found.option_ids,
            shown: found.shown,
        }))
    }
}
