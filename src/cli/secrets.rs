//! Finds each secret: given, in a file, or generated beside the private cluster.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::settings::{KeySettings, StorageSettings, items};
use crate::{auth::AuthSettings, keys, store::Vault};

const MIN_KEY_BYTES: usize = 32;

pub fn read(name: &str, value: &Option<String>, file: &Option<PathBuf>) -> Result<Option<String>> {
    let text = match (value, file) {
        (Some(_), Some(_)) => bail!("set {name} or {name}_FILE, not both"),
        (_, Some(path)) => {
            Some(std::fs::read_to_string(path).with_context(|| format!("{name}_FILE: {}", path.display()))?)
        }
        (value, None) => value.clone(),
    };
    Ok(text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty()))
}

pub fn database_url(storage: &StorageSettings) -> Result<Option<String>> {
    read("DATABASE_URL", &storage.database_url, &storage.database_url_file)
}

/// Also says whether the key is a generated one.
pub fn auth_settings(keys: KeySettings, storage: &StorageSettings) -> Result<(AuthSettings, bool)> {
    let given = read("TABYARD_JWT_SECRET", &keys.jwt_secret, &keys.jwt_secret_file)?;
    let is_generated = given.is_none() && keys.jwks_url.is_none();
    let secret = if is_generated {
        Some(generate("TABYARD_JWT_SECRET or TABYARD_JWKS_URL", "jwt-secret", storage)?)
    } else {
        given
    };
    let settings = AuthSettings {
        secret,
        jwks_url: keys.jwks_url,
        issuer: keys.jwt_issuer,
        // One name may itself have commas.
        audiences: keys.jwt_audience.iter().flat_map(|list| items(list).into_iter().chain([list.clone()])).collect(),
        scope_claims: items(&keys.jwt_scope_claim),
        scope_prefix: keys.jwt_scope_prefix.unwrap_or_default().trim().into(),
        tenant_claim: keys.jwt_tenant_claim.trim().into(),
        operator_tenant: keys.operator_tenant.trim().into(),
    };
    Ok((settings, is_generated))
}

pub fn vault(keys: &KeySettings, storage: &StorageSettings) -> Result<Vault> {
    const NAME: &str = "TABYARD_ENCRYPTION_KEY";
    let given = read(NAME, &keys.encryption_key, &keys.encryption_key_file)?;
    let secret = given.map_or_else(|| generate(NAME, "encryption-key", storage), Ok)?;
    ensure!(secret.len() >= MIN_KEY_BYTES, "{NAME} must be at least {MIN_KEY_BYTES} bytes long");
    let vault =
        Vault::new(&secret).context(NAME)?.giving_up(items(keys.lost_encryption_keys.as_deref().unwrap_or_default()));
    match read("TABYARD_OLD_ENCRYPTION_KEY", &keys.old_encryption_key, &keys.old_encryption_key_file)? {
        Some(old) => Ok(vault.replacing(Vault::new(&old).context("TABYARD_OLD_ENCRYPTION_KEY")?)),
        None => Ok(vault),
    }
}

fn generate(name: &str, file_name: &str, storage: &StorageSettings) -> Result<String> {
    if database_url(storage)?.is_some() {
        bail!(
            "with DATABASE_URL, {name} must be set too, so that all nodes agree; `openssl rand -hex 32` makes a secret"
        );
    }
    keys::load_or_generate(&storage.folder.path()?, file_name).context("TABYARD_DATA_DIR")
}
