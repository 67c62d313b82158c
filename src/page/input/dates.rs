//! Dates, times and colours, which have a form of their own.

use super::{
    click::Clicker,
    keyboard::Keyboard,
    typed::{Typed, not_editable},
};
use crate::{
    contract::{Error, Result},
    page::{
        locate::{Resolved, Target},
        script::{
            Answer,
            input::{
                BeginFormatted, FinishFormatted, FormattedBegun, HoldsKeys, PlanSegments, SegmentPlan, ShownValue,
            },
        },
        tab::{Driver, Script},
    },
};

#[derive(Clone, Copy)]
pub struct Dates<'a>(pub Driver<'a>);

impl Dates<'_> {
    pub async fn set_native(
        self,
        Resolved { target, element, deadline, .. }: &Resolved<'_>,
        text: &str,
    ) -> Result<Typed> {
        let (script, progress) = (Script(self.0.tab), self.0.progress);
        let effect = progress.effect();
        progress.touch()?;
        match script.ask_about(element, BeginFormatted { text }, *deadline).await? {
            FormattedBegun::Refused { format } => {
                progress.rewind(effect);
                return Err(wrong_format(target, &format));
            }
            FormattedBegun::Ready { takes_keys: true } => {
                Keyboard(self.0).press_named("ArrowDown").await?;
                Keyboard(self.0).press_named("ArrowUp").await?;
            }
            FormattedBegun::Ready { takes_keys: false } => {}
        }
        if script.ask(&element.document, FinishFormatted {}, deadline.for_answer()).await? == Answer::Given(false) {
            return Err(not_editable(target, "the page put the old value back"));
        }
        Ok(Typed::exactly(script.ask_if_there(element, ShownValue {}, *deadline).await?.unless_gone().flatten()))
    }

    /// For a scripted field with a spin button for each part.
    pub async fn set_segments(
        self,
        Resolved { target, element, deadline, .. }: &Resolved<'_>,
        text: &str,
    ) -> Result<Typed> {
        let script = Script(self.0.tab);
        let (value, parts) = match script.ask_about(element, PlanSegments { text }, *deadline).await? {
            SegmentPlan::Ready { value, parts } => (value, parts),
            SegmentPlan::Refused { format } => return Err(wrong_format(target, &format)),
        };
        for part in &parts {
            Clicker(self.0).focus(&Target::Id(element.sibling(part.id).id())).await?;
            Keyboard(self.0).enter_text(&part.keys).await?;
        }
        for part in &parts {
            if !script.ask_about(&element.sibling(part.id), HoldsKeys { keys: &part.keys }, *deadline).await? {
                return Err(not_editable(
                    target,
                    &format!("it does not show {value}, which may not exist or be allowed"),
                ));
            }
        }
        Ok(Typed::exactly(Some(value)))
    }
}

fn wrong_format(target: &Target, format: &str) -> Error {
    not_editable(target, &format!("it takes a value written as {format}"))
}
