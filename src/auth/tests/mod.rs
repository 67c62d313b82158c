mod claims;
mod provider;
mod secret;

use super::AuthSettings;

const SECRET: &str = "a secret that is at least 32 bytes long";

fn settings() -> AuthSettings {
    AuthSettings::with_secret(SECRET.to_owned())
}

fn in_an_hour() -> u64 {
    jsonwebtoken::get_current_timestamp() + 3600
}
