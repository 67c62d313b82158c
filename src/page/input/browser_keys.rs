//! The keys that a browser acts on itself, such as F5. A headless one gives them to the page, and then does nothing.

use super::{keyboard, keys::Chord};
use crate::{
    contract::Result,
    page::{
        script::{Answer, input::TakeKeyOutcome},
        tab::{Driver, Script, frames},
    },
};

/// Presses any key. If it is one of those and the page leaves it to the browser, the call's notes say so.
pub async fn press(driver: Driver<'_>, chord: &Chord) -> Result<()> {
    if chord.history_move().is_none() {
        return keyboard::press(driver, chord).await;
    }
    let (tab, deadline) = (driver.tab, || driver.progress.element_deadline().for_answer());
    let documents = frames::shown_documents(tab, deadline()).await?;
    let is_taken = async || {
        let mut is_taken = false;
        for document in &documents {
            is_taken |= Script(tab).ask(document, TakeKeyOutcome {}, deadline()).await? != Answer::Given(false);
        }
        Result::<_>::Ok(is_taken)
    };
    // This forgets the keys before it.
    is_taken().await?;
    keyboard::press(driver, chord).await?;
    let is_left = !is_taken().await?;
    driver.progress.notes().is_for_browser = is_left;
    Ok(())
}
