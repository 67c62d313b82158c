//! Saves a session's changes to its profile, beside those of other sessions that share it.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{
    checkpoint::{Checkpoint, LatestCheckpoint, decode},
    core::Session,
};
use crate::{
    context::{StorageState, with_changes, with_small_changes},
    contract::{Code, Error, Event, Result, WriteMode},
    heavy,
    page::TabObserver,
    secret::{Exposure, SecretValue},
    store::ProfileUpdate,
};

/// Each attempt that fails means that another session's succeeded.
const MAX_ATTEMPTS: usize = 50;
/// Without room for all, a login is still saved or, failing that, a logout.
const SMALL_CHANGES_BYTES: [usize; 2] = [16 << 10, 0];
const MAX_CONCEALED: usize = 100;
const NO_ROOM: &str = "This tenant's storage quota is full, so the profile lacks this session's larger changes. To keep \
                       them, delete files or profiles before a session closes.";
const ONLY_COOKIES: &str =
    "A session with a write rule saves only cookies to its profile, and no change of web storage.";

/// This is a stored format: add fields with defaults, and change none.
#[derive(Default, PartialEq, Serialize)]
pub struct Profile {
    #[serde(flatten)]
    pub state: StorageState,
    /// The values of secrets that its sites may remember. Each session with the profile conceals them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub concealed: Vec<SecretValue>,
}

impl Profile {
    pub fn decode(stored: &[u8]) -> Result<Self> {
        // Read apart, since a flattened field is made a tree first.
        #[derive(Deserialize)]
        struct Rest {
            #[serde(default)]
            concealed: Vec<SecretValue>,
        }
        Ok(Self { state: decode(stored)?, concealed: decode::<Rest>(stored)?.concealed })
    }
}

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
    let is_gated = checkpoint.options.writes != WriteMode::Allow && !checkpoint.state.origins.is_empty();
    let gated = is_gated.then(|| Event::ProfileNotSaved { detail: ONLY_COOKIES.into() });
    checkpoint.is_profile_short.then(profile_not_saved).into_iter().chain(session_storage).chain(gated).collect()
}

fn profile_not_saved() -> Event {
    Event::ProfileNotSaved { detail: NO_ROOM.into() }
}

/// Returns the bytes written.
pub async fn save_profile(session: &Session, latest: &mut LatestCheckpoint) -> Result<usize> {
    let (Some(name), Some(before)) = (&session.terms.options.profile, &mut latest.profile_base) else { return Ok(0) };
    let (after, was_short) = (&latest.checkpoint.state, latest.checkpoint.is_profile_short);
    let concealed = &latest.checkpoint.concealed;
    let mut written = write_changes(session, name, before, after, concealed).await?;
    let is_short = written.is_none();
    for room in SMALL_CHANGES_BYTES.into_iter().filter(|_| is_short) {
        let part = with_small_changes(before, after, room)?;
        written = write_changes(session, name, before, &part, concealed).await?;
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
    concealed: &[SecretValue],
) -> Result<Option<usize>> {
    let store = session.store();
    for _ in 0..MAX_ATTEMPTS {
        let found = match store.profile_for_update(name, session.id(), session.host.node_id).await {
            // A node with another key has made it anew, so it is not this session's any more.
            Err(error) if error.code == Code::DecryptionFailed => None,
            found => found?,
        };
        let Some((stored, revision)) = found else { return Ok(Some(0)) };
        let stored = Profile::decode(&stored)?;
        let mut merged = Profile {
            state: with_changes(&stored.state, before, after)?,
            concealed: with_exposed(&stored.concealed, concealed),
        };
        // A page may keep a blocked write in its storage, and send it from the next session that has no rule.
        if session.terms.policy.writes.is_gated() {
            merged.state.origins.clone_from(&stored.state.origins);
        }
        if merged == stored {
            return Ok(Some(0));
        }
        let plain = heavy::work_on(merged.state.size(), || serde_json::to_vec(&merged)).map_err(Error::internal)?;
        drop((stored, merged));
        match store.update_profile(name, revision, &plain).await? {
            ProfileUpdate::Saved => return Ok(Some(plain.len())),
            ProfileUpdate::NoRoom => return Ok(None),
            ProfileUpdate::Overtaken => {}
        }
    }
    Err(Code::DatabaseUnavailable.because("Too many sessions are saving this profile. Try again.").retry_after(1))
}

/// `stored`, with those of a session's values that a site may have got or shown. Typed ones are the last to make room.
fn with_exposed(stored: &[SecretValue], of_session: &[SecretValue]) -> Vec<SecretValue> {
    let mut all = stored.to_vec();
    for value in of_session.iter().filter(|it| !it.is_code && it.exposure != Exposure::Unused) {
        // The next session has visited nothing yet.
        let exposure = if value.exposure == Exposure::Typed { Exposure::Typed } else { Exposure::Unused };
        match all.iter_mut().find(|it| it.is_same(value)) {
            Some(same) => same.exposure = same.exposure.max(exposure),
            None => all.push(SecretValue { exposure, ..value.clone() }),
        }
    }
    all.sort_by_key(|value| value.exposure);
    all.split_off(all.len().saturating_sub(MAX_CONCEALED))
}
