//! Saves a session's changes to its profile, beside those of other sessions that share it.

use super::{checkpoint::decode, core::Session};
use crate::{
    context::{StorageState, with_changes},
    contract::{Code, Error, Result},
};

/// Each attempt that fails means that another session's succeeded.
const MAX_ATTEMPTS: usize = 50;

pub async fn save_profile(session: &Session, before: &StorageState, after: &StorageState) -> Result<()> {
    let Some(name) = session.terms.options.profile.as_ref().filter(|_| before != after) else { return Ok(()) };
    let store = session.store();
    for _ in 0..MAX_ATTEMPTS {
        let found = match store.profile_for_update(name, session.id(), session.host.node_id).await {
            // A node with another key has made it anew, so it is not this session's any more.
            Err(error) if error.code == Code::DecryptionFailed => None,
            found => found?,
        };
        let Some((stored, revision)) = found else { return Ok(()) };
        let stored: StorageState = decode(&stored)?;
        let merged = with_changes(&stored, before, after)?;
        if merged == stored
            || store.update_profile(name, revision, &serde_json::to_vec(&merged).map_err(Error::internal)?).await?
        {
            return Ok(());
        }
    }
    Err(Code::DatabaseUnavailable.because("Too many sessions are saving this profile. Try again.").retry_after(1))
}
