//! The commands that take a batch to another tab.

use std::{sync::Arc, time::Duration};

use crate::{
    contract::{Result, TabId},
    page::{Deadline, Progress, Tab},
    session::{ActingCall, Destination, Landing, actions},
};

/// For a window that the page is about to open.
const TAB_PATIENCE: Duration = Duration::from_secs(2);

pub fn is_blank(url: &str) -> bool {
    url.trim().eq_ignore_ascii_case("about:blank")
}

/// The batch goes on there, and the active tab stays as it is.
pub async fn open<T>(call: &ActingCall, progress: &Progress, url: &str) -> Result<Landing<T>> {
    let url = (!is_blank(url)).then(|| call.resolve(url)).transpose()?;
    if let Some(url) = &url {
        call.check_url(url).await?;
    }
    progress.check_allowed()?;
    let tab = call.tabs().open(progress.navigation_deadline()).await?;
    let Some(url) = url else { return Ok(land(progress, tab.id, Some(tab))) };
    let arriving = actions::navigate_command(call, &tab, progress, Destination::Url(&url));
    let Landing { tab, settled, arrival, .. } = arriving.await.inspect_err(|_| call.tabs().close(&tab))?;
    Ok(Landing { value: None, tab, settled, arrival })
}

pub async fn select<T>(call: &ActingCall, progress: &Progress, id: TabId) -> Result<Landing<T>> {
    let tab = call.tabs().get_within(id, Deadline::after(TAB_PATIENCE)).await?;
    progress.touch()?;
    call.tabs().activate(&tab);
    Ok(land(progress, id, Some(tab)))
}

pub async fn close<T>(call: &ActingCall, progress: &Progress, id: TabId) -> Result<Landing<T>> {
    let tab = call.tabs().get(Some(id))?;
    progress.touch()?;
    actions::close_tab(call, &tab).await;
    Ok(land(progress, id, None))
}

fn land<T>(progress: &Progress, named: TabId, tab: Option<Arc<Tab>>) -> Landing<T> {
    progress.notes().tabs = Some((named, tab.as_ref().map(|tab| tab.id)));
    Landing { value: None, tab, settled: true, arrival: Default::default() }
}
