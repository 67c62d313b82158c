//! The identity provider's key set, cached so that no known key ever waits for the provider.

use std::sync::Arc;
use std::time::{Duration, Instant};

use futures_util::future::{BoxFuture, FutureExt, Shared};
use parking_lot::Mutex;
use reqwest::redirect::Policy;
use serde::Deserialize;
use url::{Host, Url};

use super::AuthError;
use super::public_key::PublicKey;

const FETCH_DEADLINE: Duration = Duration::from_secs(5);
const MAX_DOCUMENT_BYTES: usize = 1024 * 1024;
const MAX_KEYS: usize = 100;

#[derive(Clone, Copy)]
pub(super) struct Schedule {
    /// The age at which a request starts a refresh in the background.
    pub max_age: Duration,
    /// The least time between two fetches, whatever tokens arrive.
    pub pause: Duration,
}

impl Schedule {
    pub const DEFAULT: Self = Self { max_age: Duration::from_secs(60), pause: Duration::from_secs(3) };
}

type Keys = Arc<[PublicKey]>;
type Fetch = Shared<BoxFuture<'static, ()>>;

pub(super) struct Jwks {
    url: Url,
    client: reqwest::Client,
    schedule: Schedule,
    cache: Arc<Mutex<Cache>>,
}

#[derive(Default)]
struct Cache {
    keys: Keys,
    fetched_at: Option<Instant>,
    paused_at: Option<Instant>,
    last_fetch_failed: bool,
    in_flight: Option<Fetch>,
}

#[derive(Debug, thiserror::Error)]
enum FetchError {
    #[error(transparent)]
    Request(#[from] reqwest::Error),
    #[error("the reply has status {0}")]
    Status(reqwest::StatusCode),
    #[error("the reply is larger than {MAX_DOCUMENT_BYTES} bytes")]
    TooLarge,
    #[error("the reply is not a key set; the address to give is the `jwks_uri` of the provider's discovery document")]
    NotAKeySet(#[from] serde_json::Error),
}

impl Jwks {
    pub fn new(url: Url, schedule: Schedule) -> Result<Self, String> {
        let client = reqwest::Client::builder().timeout(FETCH_DEADLINE).user_agent("tabyard");
        let client = if is_loopback(&url) { client.no_proxy() } else { client };
        let client = match url.scheme() {
            "https" => client.https_only(true).redirect(Policy::limited(3)),
            "http" if is_loopback(&url) => client.redirect(Policy::none()),
            _ => return Err("TABYARD_JWKS_URL must be an https URL, or http on loopback".to_owned()),
        };
        let client = client.build().map_err(|error| format!("TABYARD_JWKS_URL: {:#}", anyhow::Error::new(error)))?;
        Ok(Self { url, client, schedule, cache: Arc::default() })
    }

    /// The keys known now. Old ones are refreshed behind the caller's back.
    pub fn cached(&self) -> Keys {
        let mut cache = self.cache.lock();
        if cache.fetched_at.is_some_and(|at| at.elapsed() >= self.schedule.max_age) {
            self.start_fetch_if_due(&mut cache);
        }
        cache.keys.clone()
    }

    /// The keys after asking the provider again, unless it was asked a moment ago.
    pub async fn refreshed(&self) -> Result<Keys, AuthError> {
        let in_flight = {
            let mut cache = self.cache.lock();
            self.start_fetch_if_due(&mut cache);
            cache.in_flight.clone()
        };
        if let Some(fetch) = in_flight {
            fetch.await;
        }
        let cache = self.cache.lock();
        match (cache.last_fetch_failed, cache.keys.is_empty()) {
            (false, _) => Ok(cache.keys.clone()),
            (true, false) => Err(AuthError::ProviderUnavailable),
            (true, true) => Err(AuthError::NoKeys),
        }
    }

    /// The fetch is a task of its own, so a caller that hangs up neither cancels it nor earns another.
    fn start_fetch_if_due(&self, cache: &mut Cache) {
        if cache.in_flight.is_some() || cache.paused_at.is_some_and(|at| at.elapsed() < self.schedule.pause) {
            return;
        }
        let (request, shared) = (self.client.get(self.url.clone()), self.cache.clone());
        let task = tokio::spawn(async move {
            let outcome = fetch(request).await;
            shared.lock().record(outcome);
        });
        cache.in_flight = Some(task.map(drop).boxed().shared());
    }
}

impl Cache {
    fn record(&mut self, outcome: Result<Keys, FetchError>) {
        self.in_flight = None;
        self.last_fetch_failed = outcome.is_err();
        self.paused_at = Some(Instant::now());
        match outcome {
            Ok(keys) => {
                self.keys = keys;
                self.fetched_at = self.paused_at;
            }
            Err(error) => {
                let error = format!("{:#}", anyhow::Error::new(error));
                tracing::warn!(error, "could not fetch TABYARD_JWKS_URL; known keys stay in use");
            }
        }
    }
}

async fn fetch(request: reqwest::RequestBuilder) -> Result<Keys, FetchError> {
    #[derive(Deserialize)]
    struct KeySet {
        keys: Vec<serde_json::Value>,
    }

    let mut response = request.send().await.map_err(reqwest::Error::without_url)?;
    if !response.status().is_success() {
        return Err(FetchError::Status(response.status()));
    }
    let mut document = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(reqwest::Error::without_url)? {
        if document.len() + chunk.len() > MAX_DOCUMENT_BYTES {
            return Err(FetchError::TooLarge);
        }
        document.extend_from_slice(&chunk);
    }
    let set: KeySet = serde_json::from_slice(&document)?;
    Ok(set.keys.into_iter().filter_map(PublicKey::from_jwk).take(MAX_KEYS).collect())
}

fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}
