//! Encrypts what would let a reader of the database sign in as a tenant's user.
//!
//! A sealed value is one version byte, a 24-byte nonce, and XChaCha20-Poly1305 ciphertext.

use chacha20poly1305::{
    XChaCha20Poly1305, XNonce,
    aead::{Aead, KeyInit, Payload},
};
use hmac::{Hmac, Mac};
use sha2::Sha256;

use crate::{
    contract::{Code, Error, Result},
    heavy,
};

const VERSION: u8 = 1;

pub struct Vault {
    cipher: XChaCha20Poly1305,
    /// During a change of keys. It only opens.
    old_cipher: Option<XChaCha20Poly1305>,
    old_key_id: Option<Vec<u8>>,
    /// The names of keys that the operator has given up.
    lost_keys: Vec<String>,
    fingerprints: Hmac<Sha256>,
}

/// What a value belongs to. It opens only as the same thing, so rows cannot be swapped between tenants.
pub struct Binding<'a> {
    pub tenant: &'a str,
    pub kind: &'a str,
    pub name: &'a str,
}

impl Binding<'_> {
    fn bytes(&self) -> Vec<u8> {
        [self.tenant, self.kind, self.name].join("\0").into_bytes()
    }
}

impl Vault {
    pub fn new(secret: &str) -> Result<Self, hmac::digest::InvalidLength> {
        let master = Hmac::<Sha256>::new_from_slice(secret.as_bytes())?;
        let derive = |purpose: &str| master.clone().chain_update(purpose).finalize().into_bytes();
        Ok(Self {
            cipher: XChaCha20Poly1305::new_from_slice(&derive("tabyard encryption"))?,
            old_cipher: None,
            old_key_id: None,
            lost_keys: Vec::new(),
            fingerprints: Hmac::new_from_slice(&derive("tabyard fingerprints"))?,
        })
    }

    /// The same, but it also opens what `old` has sealed.
    pub fn replacing(self, old: Self) -> Self {
        Self { old_key_id: Some(old.key_id()), old_cipher: Some(old.cipher), ..self }
    }

    /// The same, but its node may start although stored values need the keys with these names.
    pub fn giving_up(self, lost_keys: Vec<String>) -> Self {
        Self { lost_keys, ..self }
    }

    pub(super) fn is_given_up(&self, key_name: &str) -> bool {
        self.lost_keys.iter().any(|lost| lost == key_name)
    }

    pub(super) fn has_key(&self, id: &[u8]) -> bool {
        self.key_id() == id || self.old_key_id() == Some(id)
    }

    pub(super) fn old_key_id(&self) -> Option<&[u8]> {
        self.old_key_id.as_deref()
    }

    pub(super) fn has_old_key(&self) -> bool {
        self.old_cipher.is_some()
    }

    /// The same for all vaults that seal with one key.
    pub(super) fn key_id(&self) -> Vec<u8> {
        self.fingerprint(b"key id")
    }

    pub(super) fn is_current(&self, binding: &Binding<'_>, sealed: &[u8]) -> bool {
        decrypt(&self.cipher, binding, sealed).is_some()
    }

    pub(super) fn seal(&self, binding: &Binding<'_>, plain: &[u8]) -> Result<Vec<u8>> {
        let nonce: [u8; 24] = rand::random();
        let payload = Payload { msg: plain, aad: &binding.bytes() };
        let sealed = heavy::work_on(plain.len(), || self.cipher.encrypt(&XNonce::from(nonce), payload));
        Ok([&[VERSION][..], &nonce, &sealed.map_err(Error::internal)?].concat())
    }

    pub(super) fn open(&self, binding: &Binding<'_>, sealed: &[u8]) -> Result<Vec<u8>> {
        let opened = [&self.cipher].into_iter().chain(&self.old_cipher).find_map(|it| decrypt(it, binding, sealed));
        opened.ok_or_else(|| {
            tracing::error!(kind = binding.kind, "a stored value does not open with TABYARD_ENCRYPTION_KEY");
            Code::DecryptionFailed.because(format!(
                "The stored {} was encrypted with another TABYARD_ENCRYPTION_KEY than this node's. \
                 It is unchanged, and opens again with the right key.",
                binding.kind
            ))
        })
    }

    /// Keyed, because a request can hold a password that a plain hash would let someone guess.
    pub(super) fn fingerprint(&self, request: &[u8]) -> Vec<u8> {
        heavy::work_on(request.len(), || self.fingerprints.clone().chain_update(request))
            .finalize()
            .into_bytes()
            .to_vec()
    }
}

fn decrypt(cipher: &XChaCha20Poly1305, binding: &Binding<'_>, sealed: &[u8]) -> Option<Vec<u8>> {
    let (nonce, msg) = sealed.strip_prefix(&[VERSION])?.split_first_chunk::<24>()?;
    heavy::work_on(msg.len(), || cipher.decrypt(&XNonce::from(*nonce), Payload { msg, aad: &binding.bytes() })).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    const BINDING: Binding<'_> = Binding { tenant: "acme", kind: "profile", name: "shop" };

    #[test]
    fn a_value_opens_only_with_its_key_and_as_what_it_was() {
        let vault = Vault::new("one key").unwrap();
        let sealed = vault.seal(&BINDING, b"cookies").unwrap();
        assert_eq!(vault.open(&BINDING, &sealed).unwrap(), b"cookies");
        assert!(vault.open(&Binding { tenant: "rival", ..BINDING }, &sealed).is_err());
        assert!(vault.open(&Binding { name: "bank", ..BINDING }, &sealed).is_err());
        assert!(vault.open(&BINDING, &sealed[..10]).is_err());
        assert_eq!(Vault::new("another").unwrap().open(&BINDING, &sealed).unwrap_err().code, Code::DecryptionFailed);
    }
}
