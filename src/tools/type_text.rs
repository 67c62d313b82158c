use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{
    action_reply::ActionReply,
    registry::{Acts, ModelText, Takes, Tool, Transcript},
};
use crate::{
    contract::{Error, Result},
    page::{Review, Target, entries, fill, keyboard},
    secret::Reference,
    session::{ActingCall, actions, record::CallKind, secrets},
};

pub const INTERRUPTED_NOTE: &str =
    "A dialog opened or the tab closed before the field could be read back. Check the field.";

/// Type into a field, editor, terminal or grid cell, or set a slider, date or select. Returns the settled page.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Type {
    /// An id such as el_3, or the field's label or placeholder.
    element: String,
    /// An id, or a text of the row, card, section or dialog to look in.
    within: Option<String>,
    #[schema(max_length = 1_000_000)]
    text: Option<String>,
    /// In place of text: a secret's field, such as shop.password or shop.totp.
    #[schema(max_length = 300)]
    secret: Option<String>,
    press_enter: Option<bool>,
    /// Default true; false appends.
    clear_first: Option<bool>,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct Typed {
    #[serde(flatten)]
    reply: ActionReply,
    /// What the field held after typing. Null for a password or a secret.
    value: Option<String>,
}

impl ModelText for Typed {
    fn write(&self, text: &mut Transcript) {
        text.part(&self.reply);
        // Without a note, it is just what was typed.
        if let Some(value) = self.value.as_ref().filter(|_| self.reply.note.is_some()) {
            text.quoted("value", value);
        }
    }
}

impl Tool for Type {
    const NAME: &str = "type";
    const TAKES: Takes = Takes::PageState;
    const EXAMPLE: &str = r#"{"element": "Name", "text": "Ada"}"#;
    type Access = Acts;
    type Output = Typed;

    fn call_kind(&self) -> CallKind {
        CallKind::Type { appends: self.clear_first == Some(false), presses_enter: self.press_enter == Some(true) }
    }

    async fn run(&self, call: &ActingCall) -> Result<Typed> {
        let target = Target::id_or_text("element", &self.element)?.within(self.within.as_deref())?;
        call.progress().notes().add_target(&target);
        let secret = match self.reference()? {
            Some(reference) => Some(secrets::field(call, &reference).await?),
            None => None,
        };
        let tab = call.ready_tab().await?;
        let mut typed = None;
        let typing = async {
            let filled = match (&secret, self.text.as_deref().unwrap_or_default()) {
                (Some(secret), _) => fill::with_secret(call.drive(&tab), &target, secret).await?,
                (None, text) => {
                    fill::with_text(call.drive(&tab), &target, text, self.clear_first.unwrap_or(true)).await?
                }
            };
            typed = Some(filled);
            let is_entered = {
                let mut notes = call.progress().notes();
                notes.is_entered |= notes.has_chosen;
                notes.is_entered
            };
            if is_entered || self.press_enter != Some(true) {
                return Ok(());
            }
            // Enter would send the field that was left for this one too.
            entries::review(&tab, Review::All).await.map_or(Ok(()), Err)?;
            let earlier = call.logs().writes.own_since(i64::MIN);
            call.progress().notes().writes_before_enter = earlier.iter().map(|write| write.id).collect();
            call.progress().notes().review = Review::Refilled;
            keyboard::press_named(call.drive(&tab), "Enter").await
        };
        let landing = actions::perform(call, &tab, typing).await?;
        let (value, note) = typed.map_or((None, Some(INTERRUPTED_NOTE.into())), |typed| (typed.value, typed.note));
        Ok(Typed { reply: ActionReply::of(call, &landing, note).await?, value })
    }

    fn remark(output: &Typed) -> Option<String> {
        output.reply.note.clone()
    }
}

impl Type {
    /// A model may fill in the field that it does not mean with an empty string.
    fn reference(&self) -> Result<Option<Reference>> {
        match (self.secret.as_deref().filter(|it| !it.trim().is_empty()), self.text.as_deref()) {
            (None, Some(_)) => Ok(None),
            (None, None) => Err(Error::invalid("Give text, or secret: what to type.")),
            (Some(_), Some(text)) if !text.is_empty() => Err(Error::invalid("Give text or secret, not both.")),
            (Some(_), _) if self.clear_first == Some(false) => {
                Err(Error::invalid("A secret replaces what its field holds, so clear_first cannot be false."))
            }
            (Some(secret), _) => Reference::parse(secret).map(Some),
        }
    }
}
