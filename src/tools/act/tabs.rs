//! The commands that take a batch to another tab.

use std::{sync::Arc, time::Duration};

use crate::{
    contract::{Result, TabId},
    page::{Deadline, Progress, Tab},
    session::{Actions, Call, Destination, Landing},
};

/// For a window that the page is about to open.
const TAB_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub struct TabCommands<'a> {
    pub call: &'a Call,
    pub progress: &'a Progress,
}

impl TabCommands<'_> {
    /// The batch goes on there, and the active tab stays as it is.
    pub async fn open<T>(self, url: &str) -> Result<Landing<T>> {
        let (Self { call, progress }, url) = (self, self.call.resolve(url)?);
        call.check_url(&url).await?;
        progress.check_allowed()?;
        let tab = call.tabs().open(progress.navigation_deadline()).await?;
        let arriving = Actions(call).navigate_command(&tab, progress, Destination::Url(&url));
        let Landing { tab, settled, arrival, .. } = arriving.await.inspect_err(|_| call.tabs().close(&tab))?;
        Ok(Landing { value: None, tab, settled, arrival })
    }

    pub async fn select<T>(self, id: TabId) -> Result<Landing<T>> {
        let tab = self.call.tabs().get_within(id, Deadline::after(TAB_PATIENCE)).await?;
        self.progress.touch()?;
        self.call.tabs().activate(&tab);
        Ok(self.land(id, Some(tab)))
    }

    pub fn close<T>(self, id: TabId) -> Result<Landing<T>> {
        let tab = self.call.tabs().get(Some(id))?;
        self.progress.touch()?;
        self.call.tabs().close(&tab);
        Ok(self.land(id, None))
    }

    fn land<T>(self, named: TabId, tab: Option<Arc<Tab>>) -> Landing<T> {
        self.progress.trail().tabs = Some((named, tab.as_ref().map(|tab| tab.id)));
        Landing { value: None, tab, settled: true, arrival: Default::default() }
    }
}
