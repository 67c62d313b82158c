//! One-time codes, as RFC 6238 makes them from a key and the time.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use totp_rs::{Algorithm, Builder};
use url::Url;

use crate::contract::{Error, Result};

/// A code with less time left than this might expire before its form is sent.
const LEAST_TIME_LEFT: Duration = Duration::from_secs(5);
const SHORTEST_KEY_BYTES: usize = 10;

/// Part of a stored secret.
#[derive(Clone, Serialize, Deserialize)]
pub struct Totp {
    /// In Base32.
    pub key: String,
    algorithm: String,
    digits: u8,
    period_s: u64,
}

impl Totp {
    /// Takes a key as sites print it, or the `otpauth` URL of their QR code. No message quotes either.
    pub fn parse(written: &str) -> Result<Self> {
        let url = Url::parse(written.trim()).ok();
        if url.as_ref().is_some_and(|url| !url.as_str().to_lowercase().starts_with("otpauth://totp")) {
            return Err(refusal("is a URL that does not start with otpauth://totp"));
        }
        let parameter = |name: &str| {
            let found = url.as_ref()?.query_pairs().find(|(key, _)| key.eq_ignore_ascii_case(name));
            found.map(|(_, value)| value.trim().to_uppercase())
        };
        let key = if url.is_some() { parameter("secret").unwrap_or_default() } else { written.to_uppercase() };
        let digits = parameter("digits").map_or(Some(6), |it| it.parse().ok()).filter(|it| (6..=8).contains(it));
        let period_s = parameter("period").map_or(Some(30), |it| it.parse().ok()).filter(|it| (1..=600).contains(it));
        let totp = Self {
            key: key.chars().filter(|it| !it.is_whitespace() && !matches!(it, '-' | '=')).collect(),
            algorithm: parameter("algorithm").unwrap_or_else(|| "SHA1".into()),
            digits: digits.ok_or_else(|| refusal("must have 6 to 8 digits"))?,
            period_s: period_s.ok_or_else(|| refusal("must have a period of 1 to 600 seconds"))?,
        };
        totp.code_at(Duration::ZERO).map(|_| totp)
    }

    /// `now` counts from 1970.
    pub fn code_at(&self, now: Duration) -> Result<String> {
        let key = totp_rs::Secret::try_from_base32(&self.key).ok().filter(|key| key.len() >= SHORTEST_KEY_BYTES);
        let key = key.ok_or_else(|| refusal("needs a Base32 key: at least 16 of the characters A to Z and 2 to 7"))?;
        let algorithm: Algorithm = self.algorithm.parse().map_err(|_| refusal("must use SHA1, SHA256 or SHA512"))?;
        let settings = Builder::new().with_secret(key).with_algorithm(algorithm).with_digits(self.digits);
        // Many sites give out keys that are shorter than the standard asks.
        Ok(settings.with_step_duration(self.period_s).build_noncompliant().generate(now.as_secs()).to_string())
    }

    /// Until a code that will last long enough.
    pub fn wait_at(&self, now: Duration) -> Duration {
        let period = Duration::from_secs(self.period_s);
        let left = Duration::from_secs((now.as_secs() / self.period_s + 1) * self.period_s) - now;
        if left < LEAST_TIME_LEFT.min(period / 2) { left } else { Duration::ZERO }
    }
}

fn refusal(cause: &str) -> Error {
    Error::invalid(format!("totp {cause}."))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_codes_are_those_of_rfc_6238() {
        for (seconds, codes) in [
            (59, ["94287082", "46119246", "90693936"]),
            (1_111_111_109, ["07081804", "68084774", "25091201"]),
            (1_111_111_111, ["14050471", "67062674", "99943326"]),
            (1_234_567_890, ["89005924", "91819424", "93441116"]),
            (2_000_000_000, ["69279037", "90698825", "38618901"]),
            (20_000_000_000, ["65353130", "77737706", "47863826"]),
        ] {
            for ((algorithm, length), code) in [("sha1", 20), ("SHA256", 32), ("SHA512", 64)].into_iter().zip(codes) {
                let key = totp_rs::Secret::from(b"1234567890".repeat(7)[..length].to_vec()).to_base32();
                let url = format!("otpauth://totp/Shop:ada?secret={key}&algorithm={algorithm}&digits=8&issuer=Other");
                assert_eq!(Totp::parse(&url).unwrap().code_at(Duration::from_secs(seconds)).unwrap(), code);
            }
        }
    }

    #[test]
    fn a_printed_key_is_read_and_a_code_that_is_about_to_expire_is_waited_out() {
        let totp = Totp::parse(" gezd gnbv gy3t qojq-gezd gnbv gy3t qojq= ").unwrap();
        assert_eq!(totp.code_at(Duration::from_secs(59)).unwrap(), "287082");
        let waits = [30_000, 55_000, 55_001, 59_900].map(|ms| totp.wait_at(Duration::from_millis(ms)).as_millis());
        assert_eq!(waits, [0, 0, 4_999, 100]);
        for refused in ["", "123456", "GEZDGNBV", "otpauth://hotp/a?secret=GEZDGNBVGY3TQOJQ", "otpauth://totp/a"] {
            assert!(Totp::parse(refused).is_err(), "{refused}");
        }
    }
}
