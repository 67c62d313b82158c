//! Compares a task token's bounds with its maker's rights and with a session's options. It does no I/O.

use std::time::Duration;

use crate::{
    auth::{Caller, Scope, TaskBounds, TaskToken},
    contract::{Code, Error, Result, WriteMode},
    net::{AllowedDomains, AllowedWrites},
    session::SessionOptions,
};

/// Fails for bounds that cannot be read, or that give what `maker` may not give.
pub fn check_new(bounds: &TaskBounds, maker: &Caller) -> Result<()> {
    for &scope in &bounds.scopes {
        if !scope.is_for_tasks() {
            return Err(Code::Forbidden.because(format!("A task token cannot have the {scope} scope.")));
        }
        maker.require(scope)?;
    }
    if bounds.writes == WriteMode::Allow && !bounds.allowed_writes.is_empty() {
        return Err(Error::invalid("allowed_writes alone restricts nothing. Also set writes to deny or ask."));
    }
    domains(&bounds.allowed_domains).and(writes(&bounds.allowed_writes)).map(drop)
}

/// Fails if a session that the token's holder asks for would go past a bound.
pub fn check_open(bounds: &TaskBounds, options: &SessionOptions, lifetime: Option<Duration>) -> Result<()> {
    let past = [
        (bounds.session_id.is_some(), "opening a session"),
        (options.profile.as_ref().is_some_and(|name| !bounds.profiles.contains(name)), "that profile"),
        (options.secrets.iter().any(|name| !bounds.secrets.contains(name)), "that secret"),
        // A proxy would get all of the session's traffic, wherever it is.
        (options.proxy.is_some(), "a proxy"),
        // A site may take a header as another method, host or path than the one that was judged.
        (options.headers != Default::default(), "headers"),
        (lifetime.is_some_and(|asked| asked.as_secs() > bounds.ttl_s), "so long a lifetime_s"),
    ];
    if let Some((_, what)) = past.iter().find(|(is_past, _)| *is_past) {
        return Err(TaskToken::refusal(what));
    }
    wider_rule(bounds, options)?.map_or(Ok(()), |field| Err(TaskToken::refusal(format_args!("wider {field}"))))
}

/// Fails if a session that is open already is wider than the bounds of a token for it. Its secrets are judged when typed.
pub fn check_lent(bounds: &TaskBounds, options: &SessionOptions, is_internal: bool) -> Result<()> {
    if is_internal && !bounds.scopes.contains(&Scope::Internal) {
        return Err(Error::invalid("That session was opened with the internal scope, so scopes must have it."));
    }
    let has_other_profile =
        !bounds.profiles.is_empty() && options.profile.as_ref().is_some_and(|name| !bounds.profiles.contains(name));
    match wider_rule(bounds, options)?.or(has_other_profile.then_some("profiles")) {
        Some(field) => Err(Error::invalid(format!(
            "That session goes past {field}, and an open session cannot be narrowed. Open it within these bounds."
        ))),
        None => Ok(()),
    }
}

/// The field under which the session's pages may do more than the bounds say.
fn wider_rule(bounds: &TaskBounds, options: &SessionOptions) -> Result<Option<&'static str>> {
    if !domains(&bounds.allowed_domains)?.includes(&domains(&options.allowed_domains)?) {
        return Ok(Some("allowed_domains"));
    }
    if options.writes < bounds.writes {
        return Ok(Some("writes"));
    }
    let is_covered = writes(&bounds.allowed_writes)?.covers(&writes(&options.allowed_writes)?);
    Ok((bounds.writes != WriteMode::Allow && !is_covered).then_some("allowed_writes"))
}

fn writes(entries: &[String]) -> Result<AllowedWrites> {
    AllowedWrites::parse(entries).map_err(|cause| Error::invalid(format!("allowed_writes: {cause}.")))
}

fn domains(entries: &Option<Vec<String>>) -> Result<AllowedDomains> {
    let parsed = entries.as_deref().map(AllowedDomains::parse).transpose();
    Ok(parsed.map_err(|cause| Error::invalid(format!("allowed_domains: {cause}.")))?.unwrap_or_default())
}
