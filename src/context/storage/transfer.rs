//! Moves cookies, web storage and IndexedDB out of a context, and into a new one.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use serde::Serialize;

use super::{
    database::Database,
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
    page::{DatabaseScript, Driver, StorageItems, storage},
};

const COOKIE_DEADLINE: Duration = Duration::from_secs(5);
const DATABASE_DEADLINE: Duration = Duration::from_secs(30);

#[derive(Serialize)]
#[serde(tag = "call", rename = "write")]
struct Writing<'a> {
    origin: &'a str,
    databases: &'a [Arc<Database>],
}

/// Gives a state the latest local storage and IndexedDB. Works also after the browser has died.
pub fn update_origins(context: &Context, state: &mut StorageState) {
    let local = context.tracker.web_storage.lock().copy_of(None);
    state.set_origins(local, context.tracker.databases.lock().copy());
}

pub fn session_storage_of(context: &Context, tab: TabId) -> ByOrigin {
    context.tracker.web_storage.lock().copy_of(Some(tab))
}

/// The driver's tab must not have loaded its page yet.
pub async fn load_session_storage(context: &Context, driver: Driver<'_>, origins: &ByOrigin) -> Result<()> {
    for (origin, items) in origins {
        // First, so that the next checkpoint has them even if this fails.
        context.tracker.web_storage.lock().replace(Some(driver.tab.id), origin, items);
        storage::fill_origin(driver, origin, &StorageItems::new(), items).await?;
    }
    Ok(())
}

pub async fn export_storage(context: &Context) -> Result<StorageState> {
    let asked = context.process().channel.call(GetCookies { browser_context_id: context.browser.id.clone() });
    let cookies = within_deadline(asked).await?.map_err(browser_failed)?.cookies;
    // The answer may have come from a new, empty cookie store.
    if context.has_crashed() {
        return Err(browser_failed(CdpError::Closed));
    }
    let mut state = StorageState { cookies: cookies.into_iter().map(Cookie::from).collect(), origins: Vec::new() };
    state.cookies.sort_by(|a, b| (&a.domain, &a.path, &a.name).cmp(&(&b.domain, &b.path, &b.name)));
    update_origins(context, &mut state);
    Ok(state)
}

/// The driver's tab must be blank. With `strict`, a cookie or database that the browser will not take is an error.
pub async fn load_storage(context: &Context, driver: Driver<'_>, state: &StorageState, strict: bool) -> Result<()> {
    let set = |cookie: &Cookie| {
        let cookies = vec![cookie.clone().into()];
        context.process().channel.call(SetCookies { browser_context_id: context.browser.id.clone(), cookies })
    };
    // One call each, because one bad cookie fails its whole call without being named.
    let calls: Vec<_> = state.cookies.iter().map(set).collect();
    for (cookie, call) in state.cookies.iter().zip(calls) {
        match within_deadline(call).await? {
            Err(CdpError::Refused(_)) if strict => {
                return Err(Error::invalid(format!("storage_state: the cookie {} is not valid.", quote(&cookie.name))));
            }
            Ok(_) | Err(CdpError::Refused(_)) => {}
            Err(cause) => return Err(browser_failed(cause)),
        }
    }
    let (local, databases, no_items) = (state.local_storage()?, state.databases()?, StorageItems::new());
    for origin in local.keys().chain(databases.keys().map(|(origin, _)| origin)).collect::<BTreeSet<_>>() {
        let items = local.get(origin).unwrap_or(&no_items);
        storage::fill_origin(driver, origin, items, &no_items).await?;
        context.tracker.web_storage.lock().replace(None, origin, items);
        let own = databases.iter().filter(|((of, _), _)| of == origin).map(|(_, database)| database.clone());
        load_databases(context, driver, origin, own.collect(), strict).await?;
    }
    Ok(())
}

/// The driver's tab must show the origin's empty page.
async fn load_databases(
    context: &Context,
    driver: Driver<'_>,
    origin: &str,
    mut databases: Vec<Arc<Database>>,
    strict: bool,
) -> Result<()> {
    if databases.is_empty() {
        return Ok(());
    }
    let failed =
        |cause: CdpError| Code::TabCrashed.because(format!("IndexedDB could not be filled: {cause}. Try again."));
    let script = DatabaseScript::in_tab(driver.tab).ok_or(CdpError::Detached).map_err(failed)?;
    let request = Writing { origin, databases: &databases };
    let written = tokio::time::timeout(DATABASE_DEADLINE, script.call(&request)).await;
    let refused: Vec<String> = written.unwrap_or(Err(CdpError::Unanswered)).map_err(failed)?;
    if let Some(name) = refused.first().filter(|_| strict) {
        return Err(Error::invalid(format!("storage_state: the IndexedDB database {} is not valid.", quote(name))));
    }
    databases.retain(|database| !refused.contains(&database.name));
    context.tracker.databases.lock().keep(origin, databases);
    Ok(())
}

async fn within_deadline<T>(call: impl Future<Output = T>) -> Result<T> {
    tokio::time::timeout(COOKIE_DEADLINE, call).await.map_err(|_| browser_failed(CdpError::Unanswered))
}

fn browser_failed(cause: CdpError) -> Error {
    Code::TabCrashed.because(format!("Cookies could not be reached: {cause}. Try again."))
}
