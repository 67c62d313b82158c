//! Cookies, local storage and IndexedDB, in Playwright's format. Profiles and checkpoints store this same shape.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, de::IgnoredAny};
use url::Url;
use utoipa::ToSchema;

use super::{
    database::{Database, Databases},
    web_storage::ByOrigin,
};
use crate::{
    cdp::commands::{self, PartitionKey},
    contract::{Error, Result, clip, quote},
};

/// Cookies, local storage and IndexedDB, as Playwright's storageState writes them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct StorageState {
    #[serde(default)]
    #[schema(max_items = 5000)]
    pub cookies: Vec<Cookie>,
    #[serde(default)]
    #[schema(max_items = 100)]
    pub origins: Vec<OriginStorage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub(super) name: String,
    value: String,
    /// With a leading dot, it covers subdomains.
    pub(super) domain: String,
    #[serde(default = "root_path")]
    pub(super) path: String,
    /// Seconds since 1970, or -1 for a session cookie.
    #[serde(default = "with_session")]
    expires: f64,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(default)]
    same_site: SameSite,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor", skip_serializing_if = "Option::is_none")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, ToSchema, strum::Display, strum::EnumString,
)]
enum SameSite {
    Strict,
    #[default]
    Lax,
    None,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct OriginStorage {
    origin: String,
    #[serde(default)]
    local_storage: Vec<StorageItem>,
    #[serde(rename = "indexedDB", default, skip_serializing_if = "Vec::is_empty")]
    #[schema(value_type = Vec<Database>, max_items = 100)]
    databases: Vec<Arc<Database>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
struct StorageItem {
    name: String,
    value: String,
}

fn root_path() -> String {
    "/".into()
}

fn with_session() -> f64 {
    -1.0
}

impl From<commands::Cookie> for Cookie {
    fn from(cookie: commands::Cookie) -> Self {
        let commands::Cookie { name, value, domain, path, expires, http_only, secure, same_site, partition_key } =
            cookie;
        let same_site = same_site.and_then(|text| text.parse().ok()).unwrap_or_default();
        let (partition_key, has_cross_site_ancestor) =
            partition_key.map(|key| (key.top_level_site, key.has_cross_site_ancestor)).unzip();
        Self {
            name,
            value,
            domain,
            path,
            expires,
            http_only,
            secure,
            same_site,
            partition_key,
            has_cross_site_ancestor,
        }
    }
}

impl From<Cookie> for commands::Cookie {
    fn from(cookie: Cookie) -> Self {
        let Cookie { name, value, domain, path, expires, http_only, secure, same_site, .. } = cookie;
        let has_cross_site_ancestor = cookie.has_cross_site_ancestor.unwrap_or(true);
        let partition_key =
            cookie.partition_key.map(|top_level_site| PartitionKey { top_level_site, has_cross_site_ancestor });
        Self {
            name,
            value,
            domain,
            path,
            expires,
            http_only,
            secure,
            same_site: Some(same_site.to_string()),
            partition_key,
        }
    }
}

impl StorageState {
    /// Reads a caller's state, which may be the whole reply of an export. Stored states are read more leniently.
    pub fn deserialize_given<'de, D: Deserializer<'de>>(given: D) -> Result<Option<Self>, D::Error> {
        #[derive(Default, Deserialize)]
        #[serde(default, deny_unknown_fields, expecting = "an object with cookies and origins, not a file's name")]
        struct Given {
            cookies: Vec<Cookie>,
            origins: Vec<OriginStorage>,
            /// Passkeys, which Playwright keeps in a virtual authenticator. A session has none.
            #[serde(rename = "credentials")]
            _credentials: IgnoredAny,
            #[serde(rename = "success")]
            _success: IgnoredAny,
            #[serde(rename = "events")]
            _events: IgnoredAny,
        }
        let Given { cookies, origins, .. } = Given::deserialize(given)?;
        Ok(Some(Self { cookies, origins }))
    }

    /// Reads a caller's state that is too large to be made a tree of first. So it gets none of a body's leniency.
    pub fn from_large(text: &str) -> Result<Option<Self>> {
        let given = Self::deserialize_given(&mut serde_json::Deserializer::from_str(text))
            .map_err(|cause| Error::invalid(format!("storage_state: {}.", clip(&cause.to_string(), 600))))?;
        let is_too_long = |state: &Self| {
            state.cookies.len() > 5000
                || state.origins.len() > 100
                || state.origins.iter().any(|it| it.databases.len() > 100)
        };
        if given.as_ref().is_some_and(is_too_long) {
            return Err(Error::invalid(
                "storage_state may have 5000 cookies, 100 origins, and 100 databases an origin.",
            ));
        }
        Ok(given)
    }

    pub fn cookies_only(&self) -> Self {
        Self { cookies: self.cookies.clone(), origins: Vec::new() }
    }

    /// Roughly, in bytes.
    pub fn size(&self) -> usize {
        let cookies = self.cookies.iter().map(|it| it.name.len() + it.value.len());
        let items = self.origins.iter().flat_map(|it| &it.local_storage).map(|it| it.name.len() + it.value.len());
        let databases = self.origins.iter().flat_map(|it| &it.databases).map(|it| it.size());
        cookies.chain(items).chain(databases).sum()
    }

    /// Lays `newer` over this state.
    pub fn extend(&mut self, newer: Self) {
        self.cookies.extend(newer.cookies);
        self.origins.extend(newer.origins);
    }

    /// Expiry is in whole seconds, since its fraction does not survive a trip through the browser.
    pub fn cookies_by_key(&self) -> BTreeMap<impl Ord + use<>, Cookie> {
        let entry = |cookie: &Cookie| {
            let Cookie { domain, path, name, partition_key, has_cross_site_ancestor, expires, .. } = cookie.clone();
            (
                (domain, path, name, partition_key, has_cross_site_ancestor),
                Cookie { expires: expires.floor(), ..cookie.clone() },
            )
        };
        self.cookies.iter().map(entry).collect()
    }

    pub fn set_origins(&mut self, local: ByOrigin, databases: Databases) {
        let mut origins = BTreeMap::<String, (Vec<StorageItem>, Vec<Arc<Database>>)>::new();
        for (origin, items) in local {
            origins
                .entry(origin)
                .or_default()
                .0
                .extend(items.into_iter().map(|(name, value)| StorageItem { name, value }));
        }
        for ((origin, _), database) in databases {
            origins.entry(origin).or_default().1.push(database);
        }
        let origins = origins.into_iter();
        self.origins = origins
            .map(|(origin, (local_storage, databases))| OriginStorage { origin, local_storage, databases })
            .collect();
    }

    pub fn local_storage(&self) -> Result<ByOrigin> {
        let mut local = ByOrigin::new();
        for stored in self.origins.iter().filter(|it| !it.local_storage.is_empty()) {
            let items = stored.local_storage.iter().map(|item| (item.name.clone(), item.value.clone()));
            local.entry(stored.checked_origin()?).or_default().extend(items);
        }
        Ok(local)
    }

    pub fn databases(&self) -> Result<Databases> {
        let mut databases = Databases::new();
        for stored in self.origins.iter().filter(|it| !it.databases.is_empty()) {
            let origin = stored.checked_origin()?;
            databases.extend(stored.databases.iter().map(|it| ((origin.clone(), it.name.clone()), it.clone())));
        }
        Ok(databases)
    }
}

impl OriginStorage {
    fn checked_origin(&self) -> Result<String> {
        let url = Url::parse(self.origin.trim()).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        let refusal = || Error::invalid(format!("storage_state: {} is not an HTTP origin.", quote(&self.origin)));
        url.map(|url| url.origin().ascii_serialization()).ok_or_else(refusal)
    }
}
