//! What the browser shows over a page, and so is in no snapshot or picture: dialogs, file choosers and pickers. A form
//! that waits for approval holds a page as a dialog does.

use uuid::Uuid;

use super::document::Element;
use crate::{
    cdp::events::FileChooserOpened,
    contract::{Alert, Dialog, Picker},
    page::script::LocalId,
};

const KEPT_ALERTS: usize = 3;

#[derive(Default)]
pub struct Prompts {
    dialog: Option<OpenDialog>,
    chooser: Option<FileChooserOpened>,
    picker: Option<OpenPicker>,
    alerts: Vec<Alert>,
    /// The request for the next page is held for this approval.
    approval: Option<Uuid>,
}

#[derive(Clone)]
pub struct OpenDialog {
    pub shown: Dialog,
    /// In full. That of `shown` is clipped.
    pub default_text: Option<String>,
}

/// A list or a calendar that a person has opened, and not yet answered.
#[derive(Clone)]
pub struct OpenPicker {
    pub field: Element,
    pub options: Vec<LocalId>,
    pub shown: Picker,
}

impl Prompts {
    pub fn dialog(&self) -> Option<&OpenDialog> {
        self.dialog.as_ref()
    }

    pub(super) fn open_dialog(&mut self, dialog: OpenDialog) {
        self.dialog = Some(dialog);
    }

    pub(super) fn close_dialog(&mut self) {
        self.dialog = None;
    }

    pub(super) fn approval(&self) -> Option<Uuid> {
        self.approval
    }

    pub(super) fn set_approval(&mut self, approval: Option<Uuid>) {
        self.approval = approval;
    }

    pub fn chooser(&self) -> Option<&FileChooserOpened> {
        self.chooser.as_ref()
    }

    pub(super) fn open_chooser(&mut self, chooser: FileChooserOpened) {
        self.chooser = Some(chooser);
    }

    /// Returns whether one was open.
    pub fn close_chooser(&mut self) -> bool {
        self.chooser.take().is_some()
    }

    pub fn picker(&self) -> Option<&OpenPicker> {
        self.picker.as_ref()
    }

    /// Returns the one that was open before.
    pub fn set_picker(&mut self, picker: Option<OpenPicker>) -> Option<OpenPicker> {
        std::mem::replace(&mut self.picker, picker)
    }

    /// The latest few, oldest first.
    pub fn alerts(&self) -> &[Alert] {
        &self.alerts
    }

    pub(super) fn add_alert(&mut self, message: String) {
        self.alerts.drain(..self.alerts.len().saturating_sub(KEPT_ALERTS - 1));
        self.alerts.push(Alert { message, at: chrono::Utc::now() });
    }
}
