//! Saves a session's changes to its profile, beside those of other sessions that share it.

use std::collections::BTreeSet;

use super::{
    checkpoint::{Checkpoint, LatestCheckpoint, decode},
    core::Session,
};
use crate::{
    context::{StorageState, with_changes, with_small_changes},
    contract::{Code, Error, Event, Result},
    heavy,
    page::TabObserver,
    store::ProfileUpdate,
};

/// Each attempt that fails means that another session's succeeded.
const MAX_ATTEMPTS: usize = 50;
/// Without room for all, a login is still saved or, failing that, a logout.
const SMALL_CHANGES_BYTES: [usize; 2] = [16 << 10, 0];
const NO_ROOM: &str = "This tenant's storage quota is full, so the profile lacks this session's larger changes. To keep \
                       them, delete files or profiles before a session closes.";

/// What the profile of a session that closes at this checkpoint lacks.
pub fn losses(checkpoint: &Checkpoint) -> Vec<Event> {
    if checkpoint.options.profile.is_none() {
        return Vec::new();
    }
    let stored = checkpoint.tabs.iter().flat_map(|tab| &tab.session_storage).filter(|(_, items)| !items.is_empty());
    let origins: BTreeSet<_> = stored.map(|(origin, _)| origin.as_str()).collect();
    let session_storage = (!origins.is_empty()).then(|| Event::ProfileNotSaved {
        detail: format!(
            "A profile does not keep session storage, which {} used. If a login lives there, park a session instead of \
             closing it.",
            Vec::from_iter(origins).join(", ")
        ),
    });
    checkpoint.is_profile_short.then(profile_not_saved).into_iter().chain(session_storage).collect()
}

fn profile_not_saved() -> Event {
    Event::ProfileNotSaved { detail: NO_ROOM.into() }
}

/// Returns the bytes written.
pub async fn save_profile(session: &Session, latest: &mut LatestCheckpoint) -> Result<usize> {
    let (Some(name), Some(before)) = (&session.terms.options.profile, &mut latest.profile_base) else { return Ok(0) };
    let (after, was_short) = (&latest.checkpoint.state, latest.checkpoint.is_profile_short);
    let mut written = write_changes(session, name, before, after).await?;
    let is_short = written.is_none();
    for room in SMALL_CHANGES_BYTES.into_iter().filter(|_| is_short) {
        let part = with_small_changes(before, after, room)?;
        written = write_changes(session, name, before, &part).await?;
        if written.is_some() {
            *before = part;
            break;
        }
    }
    if !is_short {
        latest.profile_base = None;
    }
    if is_short && !was_short {
        session.journal.report(profile_not_saved());
    }
    latest.is_stored &= is_short == was_short;
    latest.checkpoint.is_profile_short = is_short;
    Ok(written.unwrap_or_default())
}

/// The bytes written, or None if the quota has no room.
async fn write_changes(
    session: &Session,
    name: &str,
    before: &StorageState,
    after: &StorageState,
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
        let plain = heavy::work_on(merged.size(), || serde_json::to_vec(&merged)).map_err(Error::internal)?;
        drop((stored, merged));
        match store.update_profile(name, revision, &plain).await? {
            ProfileUpdate::Saved => return Ok(Some(plain.len())),
            ProfileUpdate::NoRoom => return Ok(None),
            ProfileUpdate::Overtaken => {}
        }
    }
    Err(Code::DatabaseUnavailable.because("Too many sessions are saving this profile. Try again.").retry_after(1))
}
