//! Saves a session's changes to its profile, beside those of other sessions that share it.

use super::{
    checkpoint::{LatestCheckpoint, decode},
    core::Session,
};
use crate::{
    context::{StorageState, with_changes},
    contract::{Code, Error, Event, Result},
    page::TabObserver,
    store::ProfileUpdate,
};

/// Each attempt that fails means that another session's succeeded.
const MAX_ATTEMPTS: usize = 50;
/// How far cookies alone may take a tenant past its quota, so that files which fill it cost no login.
const COOKIE_OVERDRAFT: i64 = 256 << 10;
const NO_ROOM: &str = "This tenant's storage quota is full, so the profile lacks this session's latest storage. Delete \
                       files or profiles before you close the session.";

/// Returns the bytes written.
pub async fn save_profile(session: &Session, latest: &mut LatestCheckpoint) -> Result<usize> {
    let (Some(name), Some(before)) = (&session.terms.options.profile, &mut latest.profile_base) else { return Ok(0) };
    let after = &latest.checkpoint.state;
    if let Some(written) = write_changes(session, name, (before, after), 0).await? {
        (latest.profile_base, latest.is_profile_short) = (None, false);
        return Ok(written);
    }
    if !std::mem::replace(&mut latest.is_profile_short, true) {
        session.journal.report(Event::ProfileNotSaved { detail: NO_ROOM.into() });
    }
    let cookies_of = |state: &StorageState| StorageState { cookies: state.cookies.clone(), origins: Vec::new() };
    let written = write_changes(session, name, (&cookies_of(before), &cookies_of(after)), COOKIE_OVERDRAFT).await?;
    if written.is_some() {
        before.cookies.clone_from(&after.cookies);
    }
    Ok(written.unwrap_or_default())
}

/// The bytes written, or None if the quota has no room.
async fn write_changes(
    session: &Session,
    name: &str,
    (before, after): (&StorageState, &StorageState),
    overdraft: i64,
) -> Result<Option<usize>> {
    let store = session.store();
    for _ in 0..MAX_ATTEMPTS {
        let found = match store.profile_for_update(name, session.id(), session.host.node_id).await {
            // A node with another key has made it anew, so it is not this session's any more.
            Err(error) if error.code == Code::DecryptionFailed => None,
            found => found?,
        };
        let Some((stored, revision)) = found else { return Ok(Some(0)) };
        let stored: StorageState = decode(&stored)?;
        let merged = with_changes(&stored, before, after)?;
        if merged == stored {
            return Ok(Some(0));
        }
        let plain = serde_json::to_vec(&merged).map_err(Error::internal)?;
        drop((stored, merged));
        match store.update_profile(name, revision, &plain, overdraft).await? {
            ProfileUpdate::Saved => return Ok(Some(plain.len())),
            ProfileUpdate::NoRoom => return Ok(None),
            ProfileUpdate::Overtaken => {}
        }
    }
    Err(Code::DatabaseUnavailable.because("Too many sessions are saving this profile. Try again.").retry_after(1))
}
