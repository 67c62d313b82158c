//! Moves cookies and web storage out of a context, and into a new one.

use std::time::Duration;

use super::{
    state::{Cookie, StorageState},
    web_storage::ByOrigin,
};
use crate::{
    cdp::{
        CdpError,
        commands::{GetCookies, SetCookies},
    },
    context::core::Context,
    contract::{Code, Error, Result, TabId, quote},
    page::{Driver, StorageItems, StorageWriter},
};

const COOKIE_DEADLINE: Duration = Duration::from_secs(5);

#[derive(Clone, Copy)]
pub struct Storage<'a>(pub &'a Context);

impl Storage<'_> {
    /// Works also after the browser has died.
    pub fn local_storage(self) -> ByOrigin {
        self.0.tracker.web_storage.lock().copy_of(None)
    }

    pub fn session_storage(self, tab: TabId) -> ByOrigin {
        self.0.tracker.web_storage.lock().copy_of(Some(tab))
    }

    /// The driver's tab must not have loaded its page yet.
    pub async fn load_session_storage(self, driver: Driver<'_>, origins: &ByOrigin) -> Result<()> {
        for (origin, items) in origins {
            // First, so that the next checkpoint has them even if this fails.
            self.0.tracker.web_storage.lock().replace(Some(driver.tab.id), origin, items);
            StorageWriter(driver).fill(origin, &StorageItems::new(), items).await?;
        }
        Ok(())
    }

    pub async fn export(self) -> Result<StorageState> {
        let asked = self.0.process().channel.call(GetCookies { browser_context_id: self.0.browser.id.clone() });
        let cookies = within_deadline(asked).await?.map_err(browser_failed)?.cookies;
        // The answer may have come from a new, empty cookie store.
        if self.0.has_crashed() {
            return Err(browser_failed(CdpError::Closed));
        }
        let mut state = StorageState { cookies: cookies.into_iter().map(Cookie::from).collect(), origins: Vec::new() };
        state.cookies.sort_by(|a, b| (&a.domain, &a.path, &a.name).cmp(&(&b.domain, &b.path, &b.name)));
        state.set_local_storage(self.local_storage());
        Ok(state)
    }

    /// The driver's tab must be blank. With `strict`, a cookie that the browser will not take is an error.
    pub async fn load(self, driver: Driver<'_>, state: &StorageState, strict: bool) -> Result<()> {
        let set = |cookie: &Cookie| {
            let cookies = vec![cookie.clone().into()];
            self.0.process().channel.call(SetCookies { browser_context_id: self.0.browser.id.clone(), cookies })
        };
        // One call each, because one bad cookie fails its whole call without being named.
        let calls: Vec<_> = state.cookies.iter().map(set).collect();
        for (cookie, call) in state.cookies.iter().zip(calls) {
            match within_deadline(call).await? {
                Err(CdpError::Refused(_)) if strict => {
                    return Err(Error::invalid(format!(
                        "storage_state: the cookie {} is not valid.",
                        quote(&cookie.name)
                    )));
                }
                Ok(_) | Err(CdpError::Refused(_)) => {}
                Err(cause) => return Err(browser_failed(cause)),
            }
        }
        for (origin, items) in state.local_storage()? {
            StorageWriter(driver).fill(&origin, &items, &StorageItems::new()).await?;
            self.0.tracker.web_storage.lock().replace(None, &origin, &items);
        }
        Ok(())
    }
}

async fn within_deadline<T>(call: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(COOKIE_DEADLINE, call).await.map_err(|_| browser_failed(CdpError::Unanswered))
}

fn browser_failed(cause: CdpError) -> Error {
    Code::TabCrashed.because(format!("Cookies could not be reached: {cause}. Try again."))
}
