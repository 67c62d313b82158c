//! What came of giving a field a value.

use crate::{
    contract::{Code, Error, Result},
    page::{
        locate::Target,
        script::input::{Fidelity, ReadBack},
    },
};

pub struct Filled {
    /// What the field holds. None for a password, and for what cannot be read back.
    pub value: Option<String>,
    /// Says so when that is not exactly what was typed.
    pub note: Option<String>,
    /// Enter was pressed as part of it.
    pub is_entered: bool,
}

impl Filled {
    pub(super) fn exactly(value: Option<String>) -> Self {
        Self { value, note: None, is_entered: false }
    }

    pub(super) fn unreadable() -> Self {
        let note = "The text was sent, but could not be read back. Check the snapshot or a screenshot.";
        Self { note: Some(note.into()), ..Self::exactly(None) }
    }

    pub(super) fn from_read_back(target: &Target, ReadBack { fidelity, value }: ReadBack) -> Result<Self> {
        let note = match fidelity {
            Fidelity::Exact => return Ok(Self::exactly(value)),
            Fidelity::Unreadable => return Ok(Self::unreadable()),
            Fidelity::Rejected => {
                return Err(not_editable(
                    target,
                    "the page rejected what was typed. It may be read-only, or want digits or another format",
                ));
            }
            Fidelity::Reformatted => "The field changed the text's format.",
            Fidelity::Partial => "The field kept only part of the text, or changed it.",
        };
        Ok(Self { note: Some(note.into()), ..Self::exactly(value) })
    }
}

pub fn not_editable(target: &Target, reason: &str) -> Error {
    Code::ElementNotEditable.because(format!("{target} did not take the text: {reason}."))
}
