//! Takes a tab to a URL, or through its history.

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    driver::Driver,
    empty_page::STORAGE_PATH,
    loads,
    location::{ABORTED, PageRequest},
    state::TabState,
    stuck::unblock,
};
use crate::{
    cdp::commands::{
        GetNavigationHistory, HandleJavaScriptDialog, Navigate, NavigateToHistoryEntry, Reload, ResetNavigationHistory,
        StopLoading,
    },
    contract::{Code, DialogKind, Error, Result},
    page::deadline::Deadline,
};

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
#[schema(as = HistoryStep)]
pub enum HistoryMove {
    Back,
    Forward,
    Reload,
}

/// Returns once the tab shows the result. Settling is the caller's next step.
pub async fn go_to(driver: Driver<'_>, url: &str, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    let is_first = tab.read(|state| state.location().latest_request().is_none());
    if !is_first {
        release(driver, deadline).await?;
    }
    leave(driver, deadline, async {
        let reply = tab.channel.call(Navigate { url: url.to_owned() }).await;
        let navigated = reply.map_err(|cause| tab.explain(cause))?;
        let was_requested = tab
            .read(|state| state.location().latest_request().map(|it| &it.request_id) == navigated.loader_id.as_ref());
        let is_unanswered = |it: &PageRequest| it.status.is_none() && it.url.starts_with("http");
        let was_cut_short =
            !was_requested || tab.read(|state| state.location().latest_request().is_some_and(is_unanswered));
        match navigated.error_text {
            // Waiting on would pass off wherever the old page goes as a redirect.
            Some(error) if error == ABORTED && was_cut_short && !navigated.is_download => Err(Code::NavigationFailed
                .because("The navigation was cut short, as by the old page going elsewhere by itself. Try again.")),
            Some(error) if !was_requested && !navigated.is_download => {
                Err(Code::NavigationFailed.because(format!("The browser would not load the URL: {error}.")))
            }
            _ => Ok(()),
        }
    })
    .await?;
    if is_first {
        // So that `back` cannot reach the blank page that a tab starts on.
        tab.channel.send(ResetNavigationHistory(None));
    }
    Ok(())
}

pub async fn move_in_history(driver: Driver<'_>, to: HistoryMove, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    release(driver, deadline).await?;
    if to == HistoryMove::Reload {
        let reload = async { tab.channel.call(Reload {}).await.map(drop).map_err(|cause| tab.explain(cause)) };
        return leave(driver, deadline, reload).await;
    }
    let history = tab.finish(deadline, tab.channel.call(GetNavigationHistory {})).await?;
    let (offset, direction) = if to == HistoryMove::Back { (-1, "back") } else { (1, "forward") };
    let entry = history.current_index.checked_add_signed(offset).and_then(|index| history.entries.get(index));
    let Some(entry) = entry.filter(|entry| entry.url != "about:blank" && !entry.url.ends_with(STORAGE_PATH)) else {
        return Err(Error::invalid(format!("This tab has no page to go {direction} to.")));
    };
    leave(driver, deadline, async {
        let stepped = tab.channel.call(NavigateToHistoryEntry { entry_id: entry.id }).await;
        stepped.map(drop).map_err(|cause| tab.explain(cause))
    })
    .await
}

/// Removes what would keep the tab from leaving: a question about leaving, a load, held or not, or a script that never ends.
async fn release(driver: Driver<'_>, deadline: Deadline) -> Result<()> {
    let tab = driver.tab;
    if tab.dialog().is_some_and(|dialog| dialog.kind == DialogKind::Beforeunload) {
        tab.update(|state| state.prompts_mut().close_dialog());
        let dismissed = tab.channel.call(HandleJavaScriptDialog { accept: false, prompt_text: None });
        tab.finish(deadline, dismissed).await?;
    }
    if tab.update_if(TabState::forget_crash) {
        return Ok(());
    }
    tab.update(|state| state.prompts_mut().set_approval(None));
    tab.check_usable()?;
    if tab.read(|state| state.loading().is_some()) {
        tab.channel.send(StopLoading(None));
    }
    unblock(driver, deadline).await;
    Ok(())
}

async fn leave(driver: Driver<'_>, deadline: Deadline, start: impl Future<Output = Result<()>>) -> Result<()> {
    let Driver { tab, progress } = driver;
    progress.touch()?;
    tab.update(TabState::begin_sending_away);
    let outcome = match tab.race(deadline, start).await {
        Ok(Ok(())) => loads::finish(driver, deadline).await.map(drop),
        Err(error) if error.code == Code::Timeout => Err(loads::stop(driver, deadline)),
        Ok(Err(error)) | Err(error) => Err(error),
    };
    tab.update(TabState::end_sending_away);
    outcome
}
