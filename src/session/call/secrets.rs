//! The secrets that a session was opened with, and what it must refuse for their sake.

use super::core::Call;
use crate::{
    contract::{Code, Result, quote},
    secret::{Reference, Secret, SecretField},
    session::{checkpoint::decode, core::Session},
};

/// Conceals the values that its secrets have now. Any node may have stored new ones, so only Postgres can tell.
pub async fn conceal_latest(session: &Session) -> Result<()> {
    let names = &session.terms.options.secrets;
    if names.is_empty() {
        return Ok(());
    }
    let stored = session.store().secrets_named(names).await?;
    stored.iter().try_for_each(|secret| session.terms.concealed.add(decode::<Secret>(secret)?.values()))
}

/// It is read afresh, so that a change or a deletion counts at once.
pub async fn field(call: &Call, reference: &Reference) -> Result<SecretField> {
    let (session, wanted) = (&call.session, &reference.secret);
    let given = &session.terms.options.secrets;
    let name = given.iter().find(|it| *it == wanted).or(given.iter().find(|it| it.eq_ignore_ascii_case(wanted)));
    if let Some(task) = call.task() {
        task.require_secret(name.unwrap_or(wanted))?;
    }
    let Some(name) = name else {
        let detail = format!("This session was not given the secret {}. Name it in secrets at open.", quote(wanted));
        return Err(Code::SecretNotAllowed.because(detail));
    };
    let deleted = || Code::SecretNotAllowed.because(format!("The secret {name} has been deleted."));
    let secret: Secret = decode(&session.store().secret(name).await?.ok_or_else(deleted)?)?;
    session.terms.concealed.add(secret.values())?;
    secret.field(reference)
}

/// Fails in a session with secrets. `what` could reveal one.
pub fn refuse(call: &Call, what: &str) -> Result<()> {
    if call.session.terms.options.secrets.is_empty() {
        return Ok(());
    }
    Err(Code::SecretNotAllowed.because(format!("A session with secrets refuses {what}, which could reveal them.")))
}
