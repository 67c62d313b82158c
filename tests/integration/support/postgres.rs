//! The run's one Postgres server.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use nix::unistd::{User, geteuid};

use super::free_port;
use super::janitor::Janitor;

pub const SUPERUSER: &str = "postgres";
const VERSIONED_PLACES: [&str; 4] = ["/usr/lib/postgresql", "/usr", "/opt/homebrew/opt", "/usr/local/opt"];
const SETTINGS: &str = "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=400 \
    -c shared_buffers=32MB -c fsync=off -c full_page_writes=off -c synchronous_commit=off";

static SERVER: LazyLock<(u16, Janitor)> = LazyLock::new(start);

pub async fn port() -> u16 {
    tokio::task::spawn_blocking(|| SERVER.0).await.unwrap()
}

fn start() -> (u16, Janitor) {
    let janitor = Janitor::hire();
    let (bin, folder) = (programs(), janitor.folder());
    let user = geteuid().is_root().then(|| User::from_name("nobody").unwrap().expect("a user called nobody"));
    if let Some(user) = &user {
        nix::unistd::chown(folder, Some(user.uid), Some(user.gid)).unwrap();
    }
    let run = |program: &str, arguments: &[&str]| {
        let mut command = Command::new(bin.join(program));
        command.args(["-D", "data"]).args(arguments).current_dir(folder).env("LC_ALL", "C");
        if let Some(user) = &user {
            command.uid(user.uid.as_raw()).gid(user.gid.as_raw());
        }
        let output = command.output().unwrap();
        let log = std::fs::read_to_string(folder.join("log")).unwrap_or_default();
        assert!(output.status.success(), "{program}: {}{log}", String::from_utf8_lossy(&output.stderr));
    };
    run("initdb", &["--no-sync", "--auth=trust", "--encoding=UTF8", "--username", SUPERUSER]);
    let port = free_port();
    run("pg_ctl", &["start", "--wait", "--log=log", "-o", &format!("-p {port} {SETTINGS}")]);
    (port, janitor)
}

fn programs() -> PathBuf {
    let on_path = which::which("initdb").ok().and_then(|path| path.canonicalize().ok());
    let installed = VERSIONED_PLACES.into_iter().flat_map(std::fs::read_dir).flatten().flatten();
    let newest = installed.map(|entry| entry.path().join("bin/initdb")).filter(|path| path.is_file()).max();
    on_path.or(newest).as_deref().and_then(Path::parent).expect("Postgres is installed").to_owned()
}
