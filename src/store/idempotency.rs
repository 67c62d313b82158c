use std::time::Duration;

use sha2::{Digest, Sha256};
use sqlx::{FromRow, query, query_as};
use uuid::Uuid;

use super::{TenantStore, vault::Binding};
use crate::{contract::Result, heavy};

/// Short, because a stored reply holds page text.
const REPLY_LIFETIME: Duration = Duration::from_secs(15 * 60);
const KEY_LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// One call's use of a key.
pub struct KeyUse {
    pub key: String,
    pub id: Uuid,
}

/// What an idempotency key has been used for.
pub enum KeyStatus {
    /// Nothing yet. It is this call's now.
    Granted,
    OtherRequest,
    Running,
    /// The same request, on a node that died before it stored a reply.
    Lost,
    /// It was answered with this status, and the reply is no longer kept.
    Forgotten(i32),
    Answered {
        status: u16,
        body: Vec<u8>,
    },
}

#[derive(FromRow)]
struct Earlier {
    fingerprint: Vec<u8>,
    sealed_digest: Option<Vec<u8>>,
    status: Option<i32>,
    reply: Option<Vec<u8>>,
    node_is_alive: bool,
}

impl TenantStore<'_> {
    fn reply_binding<'a>(&'a self, key: &'a str) -> Binding<'a> {
        Binding { tenant: self.tenant, kind: "reply", name: key }
    }

    pub async fn claim_key(&self, key_use: &KeyUse, request: &[u8], node_id: Uuid) -> Result<KeyStatus> {
        let (key, vault) = (&key_use.key, &self.settings.vault);
        let digest = heavy::work_on(request.len(), || Sha256::digest(request).to_vec());
        let (fingerprint, binding) =
            (vault.fingerprint(request), Binding { kind: "request", ..self.reply_binding(key) });
        // After a change of the encryption key, only the digest still tells.
        let is_same = |earlier: &Earlier| {
            let earlier_digest = || vault.open(&binding, earlier.sealed_digest.as_ref()?).ok();
            earlier.fingerprint == fingerprint || earlier_digest().as_ref() == Some(&digest)
        };
        let claim = query(
            "insert into idempotency_keys as old (tenant, key, fingerprint, node_id, attempt, expires_at, sealed_digest)
             values ($1, $2, $3, $4, $5, now() + make_interval(secs => $6), $7)
             on conflict (tenant, key) do update
             set fingerprint = $3, node_id = $4, attempt = $5, expires_at = excluded.expires_at,
                 sealed_digest = $7, status = null, reply = null
             where old.expires_at < now()",
        );
        let claim = claim.bind(self.tenant).bind(key).bind(&fingerprint).bind(node_id).bind(key_use.id);
        if self.queries.run(claim.bind(KEY_LIFETIME.as_secs_f64()).bind(vault.seal(&binding, &digest)?)).await? {
            return Ok(KeyStatus::Granted);
        }
        let earlier = query_as(
            "select fingerprint, sealed_digest, status, reply,
                    exists (select from nodes where id = node_id and lease_until > now()) as node_is_alive
             from idempotency_keys where tenant = $1 and key = $2",
        );
        Ok(match self.queries.first(earlier.bind(self.tenant).bind(key)).await? {
            Some(earlier) if !is_same(&earlier) => KeyStatus::OtherRequest,
            Some(Earlier { status: Some(status), reply: Some(sealed), .. }) => {
                let body = vault.open(&self.reply_binding(key), &sealed)?;
                KeyStatus::Answered { status: status.try_into().unwrap_or_default(), body }
            }
            Some(Earlier { status: Some(status), .. }) => KeyStatus::Forgotten(status),
            Some(Earlier { node_is_alive: false, .. }) => KeyStatus::Lost,
            _ => KeyStatus::Running,
        })
    }

    pub async fn store_reply(&self, key_use: &KeyUse, status: u16, body: &[u8]) -> Result<()> {
        let store = query(
            "update idempotency_keys set status = $4, reply = $5, reply_expires_at = now() + make_interval(secs => $6)
             where tenant = $1 and key = $2 and attempt = $3",
        );
        let sealed = self.settings.vault.seal(&self.reply_binding(&key_use.key), body)?;
        self.growth.add_row(self.tenant, sealed.len());
        let store = store.bind(self.tenant).bind(&key_use.key).bind(key_use.id).bind(i32::from(status)).bind(sealed);
        self.queries.run(store.bind(REPLY_LIFETIME.as_secs_f64())).await.map(drop)
    }

    /// It is kept as a reply, and so is encrypted, bounded and dropped as those are.
    pub async fn keep_fetched(&self, subject: &[u8], text: Option<&[u8]>, node_id: Uuid) -> Result<()> {
        let keep = query(
            "insert into idempotency_keys (tenant, key, fingerprint, node_id, attempt, status, reply, expires_at)
             values ($1, $2, '', $3, $3, 200, $4, now() + make_interval(secs => $5))
             on conflict (tenant, key) do update set reply = $4, expires_at = excluded.expires_at",
        );
        let key = self.key_of_fetched(subject);
        let sealed = text.map(|text| self.settings.vault.seal(&self.reply_binding(&key), text)).transpose()?;
        self.growth.add_row(self.tenant, sealed.as_ref().map_or(0, Vec::len));
        let keep = keep.bind(self.tenant).bind(&key).bind(node_id).bind(sealed).bind(REPLY_LIFETIME.as_secs_f64());
        self.queries.bulk().run(keep).await.map(drop)
    }

    pub async fn fetched(&self, subject: &[u8]) -> Result<Option<Vec<u8>>> {
        let find = query_as(
            "select reply from idempotency_keys where tenant = $1 and key = $2 and reply is not null and expires_at > now()",
        );
        let key = self.key_of_fetched(subject);
        let found: Option<(Vec<u8>,)> = self.queries.bulk().first(find.bind(self.tenant).bind(&key)).await?;
        found.map(|(sealed,)| self.settings.vault.open(&self.reply_binding(&key), &sealed)).transpose()
    }

    /// No caller's key begins with a line break.
    fn key_of_fetched(&self, subject: &[u8]) -> String {
        format!("\n{}", hex::encode(self.settings.vault.fingerprint(subject)))
    }

    pub async fn release_key(&self, key_use: &KeyUse) -> Result<()> {
        let release = query("delete from idempotency_keys where tenant = $1 and key = $2 and attempt = $3");
        self.queries.run(release.bind(self.tenant).bind(&key_use.key).bind(key_use.id)).await.map(drop)
    }
}
