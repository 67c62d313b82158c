//! The run's one Postgres server, and further ones for tests that stop theirs.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, LazyLock};

use nix::unistd::{User, geteuid};
use tokio::task::spawn_blocking;

use super::janitor::Janitor;
use super::{Database, free_port};

pub const SUPERUSER: &str = "postgres";
const VERSIONED_PLACES: [&str; 4] = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"];
/// Commits survive a crash of Postgres, though not of the machine.
const SETTINGS: &str = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=400 \
    -c shared_buffers=32MB -c fsync=off -c full_page_writes=off";

static SHARED: LazyLock<Server> = LazyLock::new(Server::create);

pub async fn port() -> u16 {
    spawn_blocking(|| SHARED.port).await.unwrap()
}

/// A server of one test's own.
pub struct Postgres(Arc<Server>);

impl Postgres {
    pub async fn create() -> Self {
        Self(Arc::new(spawn_blocking(Server::create).await.unwrap()))
    }

    pub async fn database(&self) -> Database {
        Database::create_at(self.0.port).await
    }

    /// `mode` is `fast`, or `immediate` for a crash.
    pub async fn stop(&self, mode: &'static str) {
        let server = self.0.clone();
        spawn_blocking(move || server.run("pg_ctl", &["stop", "--wait", "--mode", mode])).await.unwrap();
    }

    pub async fn start(&self) {
        let server = self.0.clone();
        spawn_blocking(move || server.start()).await.unwrap();
    }
}

struct Server {
    port: u16,
    user: Option<User>,
    janitor: Janitor,
}

impl Server {
    fn create() -> Self {
        let user = geteuid().is_root().then(|| User::from_name("nobody").unwrap().expect("a user called nobody"));
        let mut server = Self { port: 0, user, janitor: Janitor::hire() };
        if let Some(user) = &server.user {
            nix::unistd::chown(server.janitor.folder(), Some(user.uid), Some(user.gid)).unwrap();
        }
        server.run("initdb", &["--no-sync", "--auth=trust", "--encoding=UTF8", "--username", SUPERUSER]);
        server.port = free_port();
        server.start();
        server
    }

    fn start(&self) {
        self.run("pg_ctl", &["start", "--wait", "--log=log", "-o", &format!("-p {} {SETTINGS}", self.port)]);
    }

    fn run(&self, program: &str, arguments: &[&str]) {
        let folder = self.janitor.folder();
        let mut command = Command::new(postgres_program(program));
        command.args(["-D", "data"]).args(arguments).current_dir(folder).env("LC_ALL", "C");
        if let Some(user) = &self.user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        let output = command.output().unwrap();
        let log = std::fs::read_to_string(folder.join("log")).unwrap_or_default();
        assert!(output.status.success(), "{program}: {}{log}", String::from_utf8_lossy(&output.stderr));
    }
}

pub fn postgres_program(name: &str) -> PathBuf {
    let on_path = which::which("initdb").ok().and_then(|path| path.canonicalize().ok());
    let installed = VERSIONED_PLACES.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let newest = installed.map(|entry| entry.path().join("bin/initdb")).filter(|path| path.is_file()).max();
    on_path.or(newest).as_deref().and_then(Path::parent).expect("Postgres is installed").join(name)
}
