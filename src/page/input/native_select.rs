//! Picks options in a `select` element.

use std::time::Duration;

use super::{aim, keyboard};
use crate::{
    contract::{Code, Error, Result, quote},
    page::{
        locate::{Attempt, Resolved, Target, or_retry},
        script::{
            ElementCall, LocalId,
            input::{BeginChoice, BeginOption, Choice, FinishChoice, Intent},
        },
        tab::{Driver, Script, pending},
    },
};

/// For options that a server pushes, which no request or timer announces.
const OPTION_PATIENCE: Duration = Duration::from_millis(400);

pub async fn choose(driver: Driver<'_>, select: &Resolved<'_>, values: &[String]) -> Result<Attempt<()>> {
    or_retry!(aim::find_point(driver, select, Intent::Focus).await?);
    make_choice(driver, select, BeginChoice { values, chosen_before: select.target.chosen_before() }).await
}

pub async fn pick_option(
    driver: Driver<'_>,
    option: &Resolved<'_>,
    select: LocalId,
    is_disabled: bool,
) -> Result<Attempt<()>> {
    if is_disabled {
        let detail = format!("The option {} is disabled.", option.target);
        return Ok(Attempt::NotYet(Code::ElementDisabled.because(detail)));
    }
    or_retry!(aim::find_point(driver, &option.through(select), Intent::Focus).await?);
    make_choice(driver, option, BeginOption {}).await
}

async fn make_choice(
    driver: Driver<'_>,
    resolved: &Resolved<'_>,
    begin: impl ElementCall<Reply = Choice>,
) -> Result<Attempt<()>> {
    let (Driver { tab, progress }, Resolved { target, element, deadline, .. }) = (driver, resolved);
    let effect = progress.effect();
    progress.touch()?;
    match Script(tab).ask_about(element, begin, *deadline).await? {
        Choice::Ready { key: Some(key) } => keyboard::press_named(driver, &key).await?,
        Choice::Ready { key: None } => {}
        refused => {
            progress.rewind(effect);
            // One that has only its prompt is still to be filled.
            let is_filled = matches!(&refused, Choice::Missing { offered, .. } if offered.len() > 1);
            let is_final = is_filled && !progress.has_own_timeout() && deadline.elapsed() > OPTION_PATIENCE;
            return match refusal(refused, target)? {
                Attempt::NotYet(error) if is_final && pending::names(tab).await.is_empty() => Err(error),
                attempt => Ok(attempt),
            };
        }
    }
    Script(tab).ask(&element.document, FinishChoice {}, deadline.for_answer()).await.map(|_| Attempt::Done(()))
}

/// Options can still be loading, so only their absence is worth waiting out.
pub fn refusal<T>(choice: Choice, target: &Target) -> Result<Attempt<T>> {
    let list = |offered: Vec<String>| offered.iter().map(|label| quote(label)).collect::<Vec<_>>().join(", ");
    match choice {
        Choice::Missing { wanted, offered } => {
            let offered = if offered.is_empty() { "none".into() } else { list(offered) };
            let detail = format!("{target} has no option {}. It offers: {offered}.", quote(&wanted));
            Ok(Attempt::NotYet(Code::OptionNotFound.because(detail)))
        }
        Choice::Ambiguous { wanted, offered } => Err(Code::AmbiguousElement.because(format!(
            "{} fits several options of {target}: {}.",
            quote(&wanted),
            list(offered)
        ))),
        Choice::Disabled { wanted } => {
            Err(Code::ElementDisabled.because(format!("The option {} is disabled.", quote(&wanted))))
        }
        _ => Err(Error::invalid(format!("{target} takes exactly one value."))),
    }
}
