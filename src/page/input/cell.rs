//! Opens and closes the editor through which a grid's cell takes a value.

use super::{
    click, keyboard,
    mouse::Press,
    verdict::{self, Kept, not_editable},
};
use crate::{
    contract::Result,
    page::{
        locate::Target,
        script::{
            input::{BeginCell, FocusedEditor},
            verdict::IntendCell,
        },
        tab::{Driver, Element, Script, settling},
    },
};

/// Most grids open an editor on a double click, and the others on F2.
pub async fn open_editor(driver: Driver<'_>, target: &Target, cell: &Element) -> Result<Target> {
    Script(driver.tab).ask_about(cell, BeginCell {}, driver.progress.element_deadline()).await?;
    click::part_with(driver, cell, &Press { count: 2, ..Press::default() }).await?;
    if let Some(editor) = editor_of(driver, cell).await? {
        return Ok(editor);
    }
    keyboard::press_named(driver, "F2").await?;
    editor_of(driver, cell)
        .await?
        .ok_or_else(|| not_editable(target, "the cell opens no editor on a double click or F2"))
}

/// Hands what the editor holds to the grid, which is to show it as `text`.
pub async fn commit(driver: Driver<'_>, target: &Target, cell: &Element, text: &str) -> Result<Kept> {
    close_editor(driver, cell, "Enter").await?;
    driver.progress.notes().is_entered = true;
    Script(driver.tab).tell(&cell.document, IntendCell { text });
    verdict::on(driver, target, &cell.document).await
}

pub async fn close_editor(driver: Driver<'_>, cell: &Element, key: &str) -> Result<()> {
    // Choosing an option may have closed it already, and Enter would open it again.
    if editor_of(driver, cell).await?.is_some() {
        keyboard::press_named(driver, key).await?;
    }
    Ok(())
}

/// The cell's editor, if one has the focus once the page has settled.
async fn editor_of(driver: Driver<'_>, cell: &Element) -> Result<Option<Target>> {
    settling::settle_action(driver, driver.progress.navigation_deadline()).await?;
    let deadline = driver.progress.element_deadline().for_answer();
    let editor = Script(driver.tab).ask(&cell.document, FocusedEditor {}, deadline).await?;
    Ok(editor.unless_gone().flatten().map(|editor| Target::Id(cell.sibling(editor).id())))
}
