//! A tenant's secrets. Nothing that the API can call returns a value.

use super::core::Node;
use crate::{
    auth::Caller,
    contract::{Code, Error, Result, quote},
    secret::{Secret, SecretInfo, SecretValue, check_name},
    session::decode,
    store::TenantStore,
};

pub struct Secrets<'a> {
    store: TenantStore<'a>,
}

impl<'a> Secrets<'a> {
    pub fn of(node: &'a Node, caller: &'a Caller) -> Self {
        Self { store: node.store().tenant(&caller.tenant) }
    }

    pub async fn list(&self) -> Result<Vec<SecretInfo>> {
        let listed = self.store.secrets().await?.into_iter();
        Ok(listed.map(|(name, origins, fields)| SecretInfo { name, origins, fields }).collect())
    }

    pub async fn put(&self, name: &str, secret: &Secret) -> Result<SecretInfo> {
        check_name(name)?;
        let (info, plain) = (secret.info(name), serde_json::to_vec(secret).map_err(Error::internal)?);
        self.store.put_secret(name, &info.origins, &info.fields, &plain).await.map(|()| info)
    }

    pub async fn delete(&self, name: &str) -> Result<()> {
        self.store.delete_secret(name).await?.then_some(()).ok_or_else(|| no_secret(name))
    }

    /// What a session that is given these may be told, and what it must conceal.
    pub(super) async fn load(&self, names: &[String]) -> Result<(Vec<SecretInfo>, Vec<SecretValue>)> {
        let (mut infos, mut values) = (Vec::new(), Vec::new());
        for name in names {
            let secret: Secret = decode(&self.store.secret(name).await?.ok_or_else(|| no_secret(name))?)?;
            infos.push(secret.info(name));
            values.extend(secret.values());
        }
        Ok((infos, values))
    }
}

fn no_secret(name: &str) -> Error {
    Code::NotFound.because(format!("There is no secret {}. GET /v1/secrets lists them.", quote(name)))
}
