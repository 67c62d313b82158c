//! Opens and closes the editor through which a grid's cell takes a value.

use super::{
    click,
    filled::{Filled, not_editable},
    keyboard,
    mouse::Press,
};
use crate::{
    contract::Result,
    page::{
        deadline::Mark,
        locate::Target,
        script::{
            Purpose,
            input::{CellText, FocusedEditor, ReadCell},
        },
        tab::{Driver, Element, Script, settling},
    },
};

pub struct CellEdit<'a> {
    driver: Driver<'a>,
    target: &'a Target,
    cell: &'a Element,
    text_before: String,
    pub editor: Target,
}

impl<'a> CellEdit<'a> {
    /// Most grids open an editor on a double click, and the others on F2.
    pub async fn begin(driver: Driver<'a>, target: &'a Target, cell: &'a Element) -> Result<Self> {
        let (script, deadline) = (Script(driver.tab), driver.progress.element_deadline());
        let text_before = script.ask_about(cell, CellText {}, deadline).await?;
        let double_click = Press { count: 2, ..Press::default() };
        let by_id = Target::Id(cell.id());
        let mut editor = editor_after(driver, cell, click::click(driver, &by_id, Purpose::Any, &double_click)).await?;
        if editor.is_none() {
            editor = editor_after(driver, cell, keyboard::press_named(driver, "F2")).await?;
        }
        let editor = editor.ok_or_else(|| not_editable(target, "the cell opens no editor on a double click or F2"))?;
        Ok(Self { driver, target, cell, text_before, editor })
    }

    /// Hands what the editor holds to the grid, and reads the cell back.
    pub async fn commit(self, in_editor: Filled, text: &str) -> Result<Filled> {
        let Self { driver, target, cell, text_before, .. } = self;
        // Choosing an option may have closed the editor already, and Enter would open it again.
        if editor_after(driver, cell, async { Ok(()) }).await?.is_some() {
            editor_after(driver, cell, keyboard::press_named(driver, "Enter")).await?;
        }
        let read = ReadCell { entered: in_editor.value.as_deref().unwrap_or(text), before: &text_before };
        let shown = Script(driver.tab).ask_if_there(cell, read, driver.progress.element_deadline()).await?;
        let in_cell = shown.unless_gone().map_or(Ok(Filled::unreadable()), |it| Filled::from_read_back(target, it))?;
        Ok(Filled { note: in_editor.note.or(in_cell.note), value: in_cell.value, is_entered: true })
    }
}

/// The cell's editor, if one has the focus once the page has dealt with some input.
async fn editor_after(
    driver: Driver<'_>,
    cell: &Element,
    input: impl Future<Output = Result<()>>,
) -> Result<Option<Target>> {
    let began = Mark::now();
    input.await?;
    settling::settle(driver, began, driver.progress.navigation_deadline()).await?;
    let deadline = driver.progress.element_deadline().for_answer();
    let editor = Script(driver.tab).ask(&cell.document, FocusedEditor { cell: cell.local }, deadline).await?;
    Ok(editor.unless_gone().flatten().map(|editor| Target::Id(cell.sibling(editor).id())))
}
