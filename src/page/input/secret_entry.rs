//! Types a secret, only ever into a document of one of its origins.

use super::{
    text_entry::TextEntry,
    verdict::{self, Kept, not_editable},
};
use crate::{
    contract::{Code, Result, quote},
    page::{
        locate::{Resolved, Target},
        script::{
            Answer,
            secret::{CheckRoom, InsertSecret, ReadOrigin},
        },
        tab::{Driver, Element, Script, stale},
    },
    secret::SecretField,
};

pub struct SecretEntry<'a> {
    pub driver: Driver<'a>,
    pub target: &'a Target,
    pub secret: &'a SecretField,
}

impl SecretEntry<'_> {
    /// Call it before anything is done to the field, even scrolling to it.
    pub async fn check(&self, Resolved { element, deadline, .. }: &Resolved<'_>) -> Result<()> {
        let (script, Self { target, secret, .. }) = (Script(self.driver.tab), self);
        let origin = script.ask(&element.document, ReadOrigin {}, deadline.for_answer()).await?;
        let origin = origin.unless_gone().ok_or_else(|| stale(element.id()))?;
        if !secret.origins.include(&origin) {
            let place = if origin == "null" { "no origin, as in a sandbox".into() } else { quote(&origin) };
            let detail = format!("{target} is on a page of {place}. This secret goes only to {}.", secret.origins);
            return Err(Code::SecretNotAllowed.because(detail));
        }
        match script.ask_about(element, CheckRoom { text: &secret.value()?.text }, *deadline).await? {
            Some(reason) => Err(not_editable(target, &reason)),
            None => Ok(()),
        }
    }

    /// `field` has passed [`Self::check`].
    pub async fn enter(&self, field: &Element) -> Result<Kept> {
        let Self { driver: Driver { tab, progress }, target, secret } = *self;
        tab.keep_still(secret.wait()).await?;
        let (value, effect) = (secret.value()?, progress.effect());
        tab.concealed().add(vec![value.clone()])?;
        // The secret is not passed here. "0" stands in for it, as a text that every field takes.
        let begun = TextEntry { driver: self.driver, target, field, clear: true }.begin("0").await;
        let inserted = match begun {
            Err(error) if error.code == Code::ElementNotEditable => Answer::Given(false),
            Err(error) => return Err(error),
            Ok(_) => {
                Script(tab).ask_if_there(field, InsertSecret { text: &value.text }, progress.element_deadline()).await?
            }
        };
        match inserted {
            // The last digit of a code may send its form.
            Answer::Given(true) | Answer::DocumentGone => verdict::on(self.driver, target, &field.document).await,
            Answer::ElementGone => Err(stale(field.id())),
            Answer::Given(false) => {
                progress.rewind(effect);
                Err(Code::SecretNotAllowed
                    .because(format!("The page moved the focus away from {target}. Nothing was typed.")))
            }
        }
    }
}
