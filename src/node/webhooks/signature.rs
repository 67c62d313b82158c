//! The symmetric scheme of Standard Webhooks.

use base64::{Engine, engine::general_purpose::STANDARD};
use hmac::{Hmac, KeyInit, Mac};
use http::{HeaderMap, HeaderValue, header::CONTENT_TYPE};
use sha2::Sha256;

use crate::contract::{Error, Result};

/// The key as a receiver's library takes it.
pub fn secret_of(key: &[u8]) -> String {
    format!("whsec_{}", STANDARD.encode(key))
}

/// `timestamp` is the attempt's, in seconds since 1970.
pub fn signed_headers(key: &[u8], id: &str, timestamp: i64, body: &[u8]) -> Result<HeaderMap> {
    let mac = Hmac::<Sha256>::new_from_slice(key).map_err(Error::internal)?;
    let signature = mac.chain_update(format!("{id}.{timestamp}.")).chain_update(body).finalize().into_bytes();
    let mut headers = HeaderMap::from_iter([(CONTENT_TYPE, HeaderValue::from_static("application/json"))]);
    for (name, value) in [
        ("webhook-id", id.to_owned()),
        ("webhook-timestamp", timestamp.to_string()),
        ("webhook-signature", format!("v1,{}", STANDARD.encode(signature))),
    ] {
        headers.insert(name, value.try_into().map_err(Error::internal)?);
    }
    Ok(headers)
}
