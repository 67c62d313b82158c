//! What a caller may ask of a new session.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use serde::{Deserialize, Deserializer};
use url::Url;
use utoipa::ToSchema;

use crate::{
    auth::{Caller, Scope},
    context::StorageState,
    contract::{Code, Error, Result},
    keys::new_secret,
    net::{Headers, Login, OriginHeaders, OwnProxy, WriteMode, parse_origin},
    node::{NewSessionRequest, Node},
    page::{ColorScheme, Emulation, Geolocation, Permission, ResourceKind},
    session::SessionOptions,
};

const DEFAULT_IDLE_TIMEOUT_S: u64 = 900;

/// Open a page in a new browser session. Returns session_id and a snapshot with el_* ids.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// A web address, or a /path on the local service.
    url: String,
    /// When the page draws an element anew, its id goes on working.
    follow_redraws: Option<bool>,
    /// Default 1280.
    #[schema(minimum = 100, maximum = 4096)]
    viewport_width: Option<u32>,
    /// Default 720.
    #[schema(minimum = 100, maximum = 4096)]
    viewport_height: Option<u32>,
    /// A label to list sessions by.
    #[schema(max_length = 256)]
    thread_id: Option<String>,
    /// A label to list sessions by.
    #[schema(max_length = 256)]
    bot_id: Option<String>,
    /// One of the listed browsers.
    #[schema(max_length = 256)]
    browser_id: Option<String>,
    /// A saved login to load and save back. Made on first use.
    #[schema(max_length = 128)]
    profile: Option<String>,
    /// Names of stored secrets that it may type.
    #[schema(max_items = 10)]
    secrets: Option<Vec<String>>,
    #[serde(default, deserialize_with = "StorageState::deserialize_given")]
    pub storage_state: Option<StorageState>,
    /// The only hosts that it may reach.
    #[schema(min_items = 1, max_items = 100)]
    allowed_domains: Option<Vec<String>>,
    /// deny: read-only. ask: a person approves each write. Default allow.
    writes: Option<WriteMode>,
    /// Writes that always pass, such as "POST https://shop.example/login" and "* https://shop.example/search/*".
    #[schema(max_items = 200)]
    allowed_writes: Option<Vec<String>>,
    /// How long a write waits for approval. Default 600.
    #[schema(minimum = 1, maximum = 86_400)]
    approval_timeout_s: Option<u64>,
    /// Default 900.
    #[schema(minimum = 1, maximum = 31_536_000)]
    idle_timeout_s: Option<u64>,
    /// The longest that it lives. Default a day, or as long as allowed if idle_timeout_s is longer.
    #[schema(minimum = 1, maximum = 31_536_000)]
    lifetime_s: Option<u64>,
    /// So long after a call, its pages stop being drawn until the next. Default 30; 0 never.
    #[schema(maximum = 3_600_000)]
    rest_after_ms: Option<u64>,
    /// So long after a call, it is parked: it gives up its browser until the next. Default never.
    #[schema(minimum = 1, maximum = 31_536_000)]
    park_after_s: Option<u64>,
    /// full also keeps typed text, snapshots and pictures on the timeline. Default steps.
    record: Option<RecordMode>,
    /// Least time between actions.
    #[schema(maximum = 60_000)]
    throttle_ms: Option<u64>,
    /// Such as de-DE.
    #[schema(max_length = 64)]
    locale: Option<String>,
    /// Such as Europe/Berlin.
    #[schema(max_length = 64)]
    timezone: Option<String>,
    #[schema(max_length = 1024)]
    user_agent: Option<String>,
    /// Device pixels to a CSS pixel. Default 1. Pictures stay in CSS pixels.
    #[schema(minimum = 0.5, maximum = 4)]
    device_scale_factor: Option<f64>,
    /// Lay pages out as a phone does.
    is_mobile: Option<bool>,
    has_touch: Option<bool>,
    color_scheme: Option<ColorScheme>,
    geolocation: Option<Geolocation>,
    /// Granted to every site. All others are then denied.
    #[schema(max_items = 50)]
    permissions: Option<Vec<Permission>>,
    /// Kinds of files that pages do not load.
    #[schema(max_items = 10)]
    block: Option<Vec<ResourceKind>>,
    proxy: Option<OwnProxy>,
    http_credentials: Option<HttpCredentials>,
    /// For each origin, the headers to add to its requests: {"https://api.example": {"X-Key": "..."}}.
    #[serde(default, deserialize_with = "headers_by_origin")]
    #[schema(value_type = Option<BTreeMap<String, BTreeMap<String, String>>>)]
    headers: BTreeMap<String, Headers>,
    /// Return a cdp_url for Playwright or Puppeteer. Needs the cdp scope. url may then be about:blank.
    cdp: Option<bool>,
}

/// Answers one origin's requests for HTTP authentication.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct HttpCredentials {
    /// Default: that of url.
    #[schema(max_length = 2048)]
    origin: Option<String>,
    #[schema(max_length = 1024)]
    username: String,
    #[schema(max_length = 4096)]
    password: String,
}

impl HttpCredentials {
    fn into_login(self, first_page: Option<&Url>) -> Result<Login> {
        let given = self.origin.as_deref().filter(|it| !it.trim().is_empty()).map(parse_origin).transpose();
        let given = given.map_err(|cause| Error::invalid(format!("http_credentials.origin: {cause}.")))?;
        let origin = given
            .as_ref()
            .or(first_page)
            .ok_or_else(|| Error::invalid("With a blank url, http_credentials needs an origin."))?;
        let origin = origin.origin().ascii_serialization();
        Ok(Login { origin, username: self.username, password: self.password })
    }
}

/// The parser's own message would quote the value of a header that was given without its origin.
fn headers_by_origin<'de, D: Deserializer<'de>>(given: D) -> Result<BTreeMap<String, Headers>, D::Error> {
    let shape = r#"expected texts by origin and name, as in {"https://api.example": {"X-Key": "..."}}"#;
    BTreeMap::deserialize(given).map_err(|_| serde::de::Error::custom(shape))
}

#[derive(PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum RecordMode {
    Steps,
    Full,
}

impl Open {
    pub fn into_request(self, node: &Node, caller: &Caller) -> Result<NewSessionRequest> {
        let has_devtools = self.cdp == Some(true);
        // A script loads its own first page.
        let is_blank = has_devtools && self.url.trim().eq_ignore_ascii_case("about:blank");
        let url = if is_blank { None } else { Some(node.resolve(&self.url)?) };
        if has_devtools {
            caller.require(Scope::Cdp)?;
        }
        if has_devtools && self.secrets.as_ref().is_some_and(|names| !names.is_empty()) {
            let advice = " Sign in with one session and a profile, and open the other with that profile.";
            return Err(Code::SecretNotAllowed.because(format!(
                "A DevTools client could read a secret, so a session has either cdp or secrets.{}",
                if caller.task.is_none() { advice } else { "" }
            )));
        }
        if self.writes.is_none() && self.allowed_writes.as_ref().is_some_and(|entries| !entries.is_empty()) {
            return Err(Error::invalid("allowed_writes alone restricts nothing. Also set writes to deny or ask."));
        }
        let headers = OriginHeaders::parse(self.headers, node.local_service());
        let default = Emulation::default();
        let emulation = Emulation {
            width: self.viewport_width.unwrap_or(default.width),
            height: self.viewport_height.unwrap_or(default.height),
            device_scale_factor: self.device_scale_factor.unwrap_or(default.device_scale_factor),
            is_mobile: self.is_mobile == Some(true),
            has_touch: self.has_touch == Some(true),
            color_scheme: self.color_scheme,
            geolocation: self.geolocation,
            permissions: self.permissions.unwrap_or_default(),
            locale: one_line("locale", self.locale)?.map(|tag| tag.replace('_', "-")),
            timezone: one_line("timezone", self.timezone)?,
            user_agent: one_line("user_agent", self.user_agent)?,
        };
        Ok(NewSessionRequest {
            login: self.http_credentials.map(|given| given.into_login(url.as_ref())).transpose()?,
            url,
            waits_its_turn: false,
            devtools_token: has_devtools.then(new_secret),
            options: SessionOptions {
                emulation,
                proxy: self.proxy,
                headers: headers.map_err(|cause| Error::invalid(format!("headers: {cause}.")))?,
                blocked: self.block.unwrap_or_default(),
                has_devtools,
                follows_redraws: self.follow_redraws == Some(true),
                task_token_id: caller.task_token_id(),
                browser_id: one_line("browser_id", self.browser_id)?,
                profile: one_line("profile", self.profile)?,
                allowed_domains: self.allowed_domains,
                writes: self.writes.unwrap_or_default(),
                allowed_writes: self.allowed_writes.unwrap_or_default(),
                approval_timeout_s: self.approval_timeout_s,
                throttle_ms: self.throttle_ms.unwrap_or_default(),
                rest_after_ms: self.rest_after_ms,
                park_after_s: self.park_after_s,
                is_fully_recorded: self.record == Some(RecordMode::Full),
                secrets: BTreeSet::from_iter(self.secrets.iter().flatten().map(|it| it.trim().to_owned()))
                    .into_iter()
                    .collect(),
            },
            storage_state: self.storage_state,
            thread_id: one_line("thread_id", self.thread_id)?,
            bot_id: one_line("bot_id", self.bot_id)?,
            idle_timeout: Duration::from_secs(self.idle_timeout_s.unwrap_or(DEFAULT_IDLE_TIMEOUT_S)),
            lifetime: self.lifetime_s.map(Duration::from_secs),
        })
    }
}

/// Trims a value, and takes a blank one as absent.
pub fn one_line(field: &str, value: Option<String>) -> Result<Option<String>> {
    match value.as_deref().map(str::trim).filter(|text| !text.is_empty()) {
        Some(text) if text.contains(char::is_control) => {
            Err(Error::invalid(format!("{field} holds a control character.")))
        }
        text => Ok(text.map(str::to_owned)),
    }
}
