//! The `user:password@` of a caller's URL, which is kept apart from the URL so that nothing can repeat it.

use std::fmt;

use base64::prelude::*;
use percent_encoding::percent_decode_str;
use serde::{Deserialize, Serialize};
use url::Url;

/// For HTTP authentication at one origin. Stored with the session's checkpoint.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Login {
    pub origin: String,
    pub username: String,
    pub password: String,
}

impl Login {
    /// The URL without its login, and that login.
    pub fn split_from(url: &Url) -> (Url, Option<Self>) {
        let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (username, password) = (decode(url.username()), decode(url.password().unwrap_or_default()));
        let mut bare = url.clone();
        // Neither fails on an HTTP URL.
        let _ = (bare.set_username(""), bare.set_password(None));
        let origin = url.origin().ascii_serialization();
        let login = (bare != *url).then_some(Self { origin, username, password });
        (bare, login)
    }

    pub fn basic_authorization(&self) -> String {
        format!("Basic {}", BASE64_STANDARD.encode(format!("{}:{}", self.username, self.password)))
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Login").field("origin", &self.origin).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_login_leaves_its_url_and_is_decoded() {
        for (given, bare, login) in [
            ("https://ada:p%40ss%3A@shop.test:8443/a?b#c", "https://shop.test:8443/a?b#c", Some(("ada", "p@ss:"))),
            ("http://token@shop.test/", "http://shop.test/", Some(("token", ""))),
            ("http://:key@shop.test/", "http://shop.test/", Some(("", "key"))),
            ("http://shop.test/ada:x@y", "http://shop.test/ada:x@y", None),
        ] {
            let (url, found) = Login::split_from(&Url::parse(given).unwrap());
            assert_eq!(url.as_str(), bare);
            assert_eq!(found.as_ref().map(|it| (it.username.as_str(), it.password.as_str())), login);
            assert!(!format!("{found:?}").contains("p@ss"));
        }
    }
}
