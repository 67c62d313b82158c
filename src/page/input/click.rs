//! Clicks and hovers on a target.

use super::{aim::Aimer, mouse::Press, native_select::NativeSelect, press::Presser};
use crate::{
    contract::{Error, Result},
    page::{
        locate::{Attempt, Locator, Target, or_retry},
        script::{
            Purpose,
            input::{Activate, Focus, Intent},
        },
        tab::{Driver, Script},
    },
};

#[derive(Clone, Copy)]
pub struct Clicker<'a>(pub Driver<'a>);

impl Clicker<'_> {
    pub async fn click(self, target: &Target, purpose: Purpose, press: &Press) -> Result<()> {
        let clicked =
            Locator(self.0).retry(target, purpose, self.0.progress.element_deadline(), |resolved| async move {
                let traits = Aimer(self.0).traits(&resolved).await?;
                let is_link = traits.role == "link";
                if matches!(
                    (target, purpose, is_link),
                    (Target::Id(_), Purpose::Link, false) | (Target::Id(_), Purpose::Action, true)
                ) {
                    return Err(Error::invalid(format!(
                        "{target} has the role {}, which is not that kind.",
                        traits.role
                    )));
                }
                match traits.select {
                    Some(select) => NativeSelect(self.0).pick_option(&resolved, select, traits.disabled).await,
                    None if traits.for_screen_readers => {
                        self.0.progress.touch()?;
                        Script(self.0.tab)
                            .ask_if_there(&resolved.element, Activate {}, resolved.deadline)
                            .await
                            .map(|_| Attempt::Done(()))
                    }
                    None => Presser(self.0).click(&resolved, press).await,
                }
            });
        clicked.await
    }

    pub async fn hover(self, target: &Target) -> Result<()> {
        let progress = self.0.progress;
        let hovered = Locator(self.0).retry(target, Purpose::Any, progress.element_deadline(), |resolved| async move {
            or_retry!(Aimer(self.0).aim(&resolved, Intent::Point).await?);
            progress.touch()?;
            Presser(self.0).move_onto(&resolved).await
        });
        hovered.await
    }

    /// Gives a target the focus, by a click if need be, so that the keys which follow go to it.
    pub async fn focus(self, target: &Target) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let focused = Locator(self.0).retry(target, Purpose::Any, progress.element_deadline(), |resolved| async move {
            or_retry!(Aimer(self.0).aim(&resolved, Intent::Focus).await?);
            progress.touch()?;
            if Script(tab).ask_about(&resolved.element, Focus {}, resolved.deadline).await? {
                return Ok(Attempt::Done(()));
            }
            Presser(self.0).click(&resolved, &Press::default()).await
        });
        focused.await
    }
}
