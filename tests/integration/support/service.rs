//! A running `tabyard serve`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use tokio::sync::OnceCell;

use super::janitor::Janitor;
use super::script::inherited_environment;
use super::{Client, Database, Reply, eventually, unique};

pub const JWT_SECRET: &str = "a signing secret that only the tests use";
pub const ENCRYPTION_KEY: &str = "an encryption key that only the tests use";
const ANNOUNCEMENT: &str = "tabyard is listening on ";
const LOG_LINES_ON_FAILURE: usize = 15;

type Settings = BTreeMap<String, OsString>;

/// The service for tests that need no special settings.
pub async fn shared_service() -> &'static Service {
    static SHARED: OnceCell<Service> = OnceCell::const_new();
    SHARED.get_or_init(async || Service { shared: true, ..Service::builder().start().await }).await
}

/// The shared service's common tenant, whose browser is already running. It may evaluate scripts and export cookies.
pub async fn common_client() -> Client {
    shared_service().await.client("common").with_scopes(&["evaluate", "storage"])
}

/// A new tenant of the shared service, without scopes.
pub async fn fresh_client() -> Client {
    shared_service().await.fresh_client()
}

pub struct ServiceBuilder {
    changes: BTreeMap<String, Option<OsString>>,
    database: Option<Database>,
}

impl ServiceBuilder {
    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.changes.insert(name.to_owned(), Some(value.as_ref().to_owned()));
        self
    }

    /// Drops one of the tests' default settings. Without `DATABASE_URL` the service starts its private cluster.
    pub fn without(mut self, name: &str) -> Self {
        self.changes.insert(name.to_owned(), None);
        self
    }

    /// Uses a database that other nodes may use too, in place of a new one.
    pub fn database(mut self, database: &Database) -> Self {
        self.database = Some(database.clone());
        self
    }

    pub async fn start(self) -> Service {
        let mut service = self.spawn().await;
        service.url = service.process.announced_url().await;
        service
    }

    /// Does not wait until it listens.
    pub async fn spawn(self) -> Service {
        let database = match self.database {
            None if !self.changes.contains_key("DATABASE_URL") => Some(Database::create().await),
            given => given,
        };
        let janitor = Janitor::hire();
        std::fs::create_dir(janitor.folder().join("tmp")).unwrap();
        let defaults: [(&str, Option<OsString>); 10] = [
            ("DATABASE_URL", database.as_ref().map(|database| database.url().into())),
            ("TMPDIR", Some(janitor.folder().join("tmp").into())),
            ("TABYARD_DATA_DIR", Some(janitor.folder().join("data").into())),
            ("TABYARD_LISTEN", Some("127.0.0.1:0".into())),
            ("TABYARD_JWT_SECRET", Some(JWT_SECRET.into())),
            ("TABYARD_ENCRYPTION_KEY", Some(ENCRYPTION_KEY.into())),
            ("TABYARD_EGRESS_ALLOW", Some("127.0.0.1".into())),
            ("TABYARD_TENANT_RATE", Some("100000".into())),
            // Tests run side by side, and none is to be refused for the load of the others.
            ("TABYARD_MAX_QUEUE_DELAY", Some("10m".into())),
            ("TABYARD_MAX_SESSIONS", Some("100".into())),
        ];
        let mut all: BTreeMap<_, _> = defaults.into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
        all.extend(self.changes);
        let settings = all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
        let process = Process::spawn(janitor, &settings);
        Service { url: String::new(), process, settings, database, shared: false }
    }
}

/// Killed when dropped, and with the test process.
pub struct Service {
    /// `http://127.0.0.1:PORT`
    pub url: String,
    process: Process,
    settings: Settings,
    database: Option<Database>,
    shared: bool,
}

impl Service {
    pub fn builder() -> ServiceBuilder {
        ServiceBuilder { changes: BTreeMap::new(), database: None }
    }

    pub fn client(&self, tenant: &str) -> Client {
        Client::new(&self.url, tenant, self.shared)
    }

    pub fn fresh_client(&self) -> Client {
        self.client(&unique("tenant"))
    }

    /// Sets a tenant's quota, as the operator.
    pub async fn set_quota(&self, client: &Client, quota: serde_json::Value) -> Reply {
        let path = format!("/v1/admin/tenants/{}/quota", client.tenant);
        self.client("operator").with_scopes(&["admin"]).put(&path, quota).await
    }

    pub fn database(&self) -> &Database {
        self.database.as_ref().expect("this service was given no database")
    }

    pub fn data_dir(&self) -> PathBuf {
        self.settings["TABYARD_DATA_DIR"].clone().into()
    }

    pub fn tmp_dir(&self) -> PathBuf {
        self.settings["TMPDIR"].clone().into()
    }

    /// What the latest process has printed on stdout.
    pub fn output(&self) -> String {
        self.process.printed("stdout")
    }

    /// What the latest process has printed on stderr.
    pub fn logs(&self) -> String {
        self.process.printed("stderr")
    }

    pub fn pid(&self) -> u32 {
        self.process.child.id()
    }

    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.pid().cast_signed()), signal).unwrap();
    }

    pub async fn wait(&mut self) -> ExitStatus {
        eventually("the service to exit", async || self.process.exit_status()).await
    }

    /// Sends SIGTERM and waits.
    pub async fn stop(&mut self) -> ExitStatus {
        self.signal(Signal::SIGTERM);
        self.wait().await
    }

    /// Sends SIGKILL and waits.
    pub async fn kill(&mut self) {
        self.signal(Signal::SIGKILL);
        self.wait().await;
    }

    /// Starts an exited service again with the same settings and folders. Its port is new: see [`Client::at`].
    pub async fn start_again(&mut self) {
        assert!(self.process.exit_status().is_some(), "the service is still running");
        self.process.child = serve(&self.process.janitor, &self.settings);
        self.url = self.process.announced_url().await;
    }
}

struct Process {
    child: Child,
    janitor: Janitor,
}

impl Process {
    fn spawn(janitor: Janitor, settings: &Settings) -> Self {
        Self { child: serve(&janitor, settings), janitor }
    }

    async fn announced_url(&mut self) -> String {
        eventually("the service to listen", async || {
            assert_eq!(self.exit_status(), None, "the service did not start");
            let output = self.printed("stdout");
            Some(output.split_once(ANNOUNCEMENT)?.1.split_once('\n')?.0.trim().to_owned())
        })
        .await
    }

    fn exit_status(&mut self) -> Option<ExitStatus> {
        self.child.try_wait().unwrap().inspect(|_| self.janitor.watch(None))
    }

    fn printed(&self, stream: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.janitor.folder().join(stream)).unwrap()).into_owned()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let logs = self.printed("stderr");
            let lines: Vec<_> = logs.lines().collect();
            eprintln!(
                "the service's log ends:\n{}",
                lines[lines.len().saturating_sub(LOG_LINES_ON_FAILURE)..].join("\n")
            );
        }
        self.janitor.watch(None);
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

fn serve(janitor: &Janitor, settings: &Settings) -> Child {
    let file = |stream| File::create(janitor.folder().join(stream)).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tabyard"));
    command.arg("serve").env_clear().envs(inherited_environment()).envs(settings);
    let child = command.stdin(Stdio::null()).stdout(file("stdout")).stderr(file("stderr")).spawn().unwrap();
    janitor.watch(Some(child.id()));
    child
}
