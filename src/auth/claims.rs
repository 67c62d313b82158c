//! Finds the tenant and the scopes among a token's claims, wherever its provider puts them.

use serde_json::{Map, Value};

use super::{AuthError, AuthSettings, check_tenant, settings::issuer_for};

pub(super) type Claims = Map<String, Value>;

pub(super) fn tenant(claims: &Claims, settings: &AuthSettings) -> Result<String, AuthError> {
    let claim = &settings.tenant_claim;
    let found = find(claims, claim).ok_or_else(|| AuthError::MissingClaim(claim.clone()))?;
    let checked = only_name(found).and_then(|tenant| check_tenant(&tenant).map(|()| tenant));
    checked.map_err(|reason| AuthError::InvalidClaim { claim: claim.clone(), reason })
}

/// Keycloak gives an organization as `["acme"]`, or as `{"acme": {…}}` with its attributes.
fn only_name(value: &Value) -> Result<String, String> {
    let not_one = || "it must name exactly one tenant".to_owned();
    match value {
        Value::String(name) => Ok(name.clone()),
        Value::Number(number) if !number.is_f64() => Ok(number.to_string()),
        Value::Array(names) => {
            if let [only] = names.as_slice() {
                only_name(only)
            } else {
                Err(not_one())
            }
        }
        // In `{"id": "acme"}` the key is the same for all tenants.
        Value::Object(named) if named.values().all(Value::is_object) => {
            named.keys().next().filter(|_| named.len() == 1).cloned().ok_or_else(not_one)
        }
        _ => Err("it must be a string or an integer; a path such as org.id reaches into an object".to_owned()),
    }
}

/// With a prefix set, names without it are another service's.
pub(super) fn scope_names<'a>(claims: &'a Claims, settings: &'a AuthSettings) -> impl Iterator<Item = &'a str> {
    let names = settings.scope_claims.iter().filter_map(|claim| find(claims, claim)).flat_map(|value| match value {
        Value::String(names) => names.split_ascii_whitespace().collect(),
        Value::Array(names) => names.iter().filter_map(Value::as_str).collect(),
        _ => Vec::new(),
    });
    names.filter_map(|name| name.strip_prefix(&settings.scope_prefix))
}

pub(super) fn check_issuer(claims: &Claims, expected: Option<&str>, settings: &AuthSettings) -> Result<(), AuthError> {
    let Some(expected) = expected else { return Ok(()) };
    let named = claims.get("iss").ok_or_else(|| AuthError::MissingClaim("iss".to_owned()))?;
    let directory = if settings.takes_any_directory() { tenant(claims, settings)? } else { String::new() };
    if *named == issuer_for(expected, &directory) { Ok(()) } else { Err(AuthError::Issuer(expected.to_owned())) }
}

/// Cognito's access tokens have no `aud`, and name only the client that they were given to.
pub(super) fn check_audience(claims: &Claims, accepted: &[String]) -> Result<(), AuthError> {
    let is_accepted = |name: &Value| accepted.iter().any(|it| name == it);
    match claims.get("aud").or(claims.get("client_id")) {
        _ if accepted.is_empty() => Ok(()),
        None => Err(AuthError::MissingClaim("aud".to_owned())),
        Some(Value::Array(names)) if names.iter().any(is_accepted) => Ok(()),
        Some(name) if is_accepted(name) => Ok(()),
        Some(_) => Err(AuthError::Audience(accepted.join(" or "))),
    }
}

/// A dot leads into an object, unless it is part of a name, as in `https://example.com/tenant`.
fn find<'a>(claims: &'a Claims, path: &str) -> Option<&'a Value> {
    let nested = |(at, _)| find(claims.get(&path[..at])?.as_object()?, &path[at + 1..]);
    claims.get(path).filter(|value| !value.is_null()).or_else(|| path.match_indices('.').find_map(nested))
}
