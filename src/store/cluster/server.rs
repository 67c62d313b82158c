//! Creates the cluster's files, and runs Postgres on them for as long as this process lives.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use sqlx::postgres::PgConnectOptions;
use sqlx::{ConnectOptions, Connection};
use sysinfo::{Pid, ProcessStatus, ProcessesToUpdate, System};
use tokio::fs;
use tokio::io::AsyncWriteExt;
use tokio::process::{Child, ChildStdin};
use tokio::time::{sleep, timeout};

use super::folder::{Folder, lock_within};
use super::{ClusterError, programs};

/// The service's role, and the database it owns.
pub(super) const ROLE: &str = "tabyard";
/// Only names the socket file: nothing listens on TCP.
pub(super) const PORT: u16 = 5432;
const DATA: &str = "data";
const DRAFT: &str = "data.new";
/// Long enough for crash recovery on a slow disk.
const START_DEADLINE: Duration = Duration::from_secs(120);
const STOP_DEADLINE: Duration = Duration::from_secs(20);
const READY_POLL: Duration = Duration::from_millis(15);

/// Given on the command line, where no configuration file overrides them.
const SETTINGS: [&str; 8] = [
    "listen_addresses=",
    "unix_socket_permissions=0700",
    "fsync=on",
    "synchronous_commit=on",
    "shared_buffers=32MB",
    "max_wal_size=256MB",
    "jit=off",
    "log_checkpoints=off",
];

/// Runs its arguments until its input closes, which happens however we die. The signal is repeated because
/// Postgres ignores it in its first moments, and hardened when a clean shutdown takes too long.
const WATCHDOG: &str = r#"
exec 4<&0
"$@" </dev/null 4<&- &
server=$!
(
  read -r _ <&4
  for signal in INT INT INT INT INT INT INT INT INT INT QUIT QUIT QUIT QUIT QUIT QUIT QUIT KILL; do
    kill -s "$signal" "$server" || break
    sleep 1
  done
) >/dev/null 2>&1 &
wait "$server"
trap '' TERM
kill -s TERM 0
wait
"#;

/// A complete cluster that nothing else is running on, and the programs for it.
pub(super) struct Postgres {
    folder: Folder,
    bin: PathBuf,
}

pub(super) struct Running {
    watchdog: Child,
    lifeline: Option<ChildStdin>,
}

impl Postgres {
    pub async fn prepare(folder: Folder) -> Result<Self, ClusterError> {
        let version_file = folder.path.join(DATA).join("PG_VERSION");
        let existing_major = match fs::read_to_string(&version_file).await {
            Ok(text) => programs::first_number(&text),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(ClusterError::at(&version_file)(error)),
        };
        let postgres = Self { bin: programs::find(&folder, existing_major).await?, folder };
        let path = &postgres.folder.path;
        if !postgres.outwait_earlier_run().await.map_err(ClusterError::at(path))? {
            return Err(ClusterError::StillRunning(path.clone()));
        }
        if existing_major.is_none() && !postgres.create().await.map_err(ClusterError::at(path))? {
            return Err(postgres.folder.failure("could not be created").await);
        }
        Ok(postgres)
    }

    pub fn socket_dir(&self) -> &Path {
        &self.folder.socket_dir
    }

    /// Returns once `options` can connect.
    pub async fn start(&self, options: &PgConnectOptions) -> Result<Running, ClusterError> {
        let mut running = self.spawn().map_err(ClusterError::at(&self.folder.path))?;
        let problem = tokio::select! {
            () = accepts_connections(options) => return Ok(running),
            () = running.exited() => "exited while starting",
            () = sleep(START_DEADLINE) => "did not accept connections in time",
        };
        let error = self.folder.failure(problem).await;
        running.stop().await;
        Err(error)
    }

    pub fn spawn(&self) -> io::Result<Running> {
        let place = &self.folder.path_for_postgres;
        let mut command = self.folder.command(Path::new("/bin/sh"))?;
        command.args(["-c", WATCHDOG, "tabyard-postgres"]).arg(self.bin.join("postgres"));
        command.arg("-D").arg(place.join(DATA)).args(["-p", &PORT.to_string()]);
        // The setting is a comma-separated list, so the one path in it is quoted.
        command.arg("-k").arg(format!("\"{}\"", place.to_string_lossy().replace('"', "\"\"")));
        command.args(SETTINGS.into_iter().flat_map(|setting| ["-c", setting]));
        let mut watchdog = command.stdin(Stdio::piped()).spawn()?;
        Ok(Running { lifeline: watchdog.stdin.take(), watchdog })
    }

    /// After a SIGKILL the last Postgres may still be shutting down, or may have lost its watchdog too.
    async fn outwait_earlier_run(&self) -> io::Result<bool> {
        let log = &self.folder.log;
        if !lock_within(log, Duration::from_secs(1)).await? {
            if self.pid_file_names_a_postgres().await {
                self.run("pg_ctl", &["stop", "--mode=fast", "--no-wait"], DATA, "").await?;
            }
            if !lock_within(log, STOP_DEADLINE).await? {
                return Ok(false);
            }
        }
        // Postgres takes any process with the recorded id for itself, and a restarted container reuses ids.
        if !self.pid_file_names_a_postgres().await {
            ignore_missing(fs::remove_file(self.folder.path.join(DATA).join("postmaster.pid")).await)?;
            ignore_missing(fs::remove_file(self.folder.path.join(format!(".s.PGSQL.{PORT}.lock"))).await)?;
        }
        fs::File::from_std(log.try_clone()?).set_len(0).await?;
        Ok(true)
    }

    async fn pid_file_names_a_postgres(&self) -> bool {
        let text = fs::read_to_string(self.folder.path.join(DATA).join("postmaster.pid")).await.unwrap_or_default();
        let Some(pid) = programs::first_number(&text).map(Pid::from_u32) else { return false };
        let lookup = tokio::task::spawn_blocking(move || {
            let mut system = System::new();
            system.refresh_processes(ProcessesToUpdate::Some(&[pid]), true);
            system.process(pid).is_some_and(|process| {
                process.status() != ProcessStatus::Zombie && process.name().to_string_lossy().starts_with("post")
            })
        });
        lookup.await.unwrap_or(true)
    }

    /// Builds the cluster aside and renames it, so that a half-finished one is never taken for real.
    async fn create(&self) -> io::Result<bool> {
        let draft = self.folder.path.join(DRAFT);
        ignore_missing(fs::remove_dir_all(&draft).await)?;
        let initdb =
            ["--username=postgres", "--encoding=UTF8", "--locale=C", "--auth-local=trust", "--auth-host=reject"];
        let sql = format!("CREATE ROLE {ROLE} LOGIN NOSUPERUSER NOBYPASSRLS\nCREATE DATABASE {ROLE} OWNER {ROLE}\n");
        if !self.run("initdb", &initdb, DRAFT, "").await?
            || !self.run("postgres", &["--single", "-c", "exit_on_error=on", "postgres"], DRAFT, &sql).await?
        {
            return Ok(false);
        }
        fs::rename(&draft, self.folder.path.join(DATA)).await?;
        fs::File::open(&self.folder.path).await?.sync_all().await?;
        Ok(true)
    }

    /// Whether `program`, run on the cluster files in `data`, succeeded in time.
    async fn run(&self, program: &str, arguments: &[&str], data: &str, input: &str) -> io::Result<bool> {
        let mut command = self.folder.command(&self.bin.join(program))?;
        command.args(arguments).env("PGDATA", self.folder.path_for_postgres.join(data));
        let mut child = command.stdin(Stdio::piped()).kill_on_drop(true).spawn()?;
        let finished = async {
            if let Some(mut stdin) = child.stdin.take() {
                // A program that exits without reading is judged by its status.
                stdin.write_all(input.as_bytes()).await.ok();
            }
            child.wait().await.map(|status| status.success())
        };
        timeout(START_DEADLINE, finished).await.unwrap_or(Ok(false))
    }
}

impl Running {
    pub async fn exited(&mut self) {
        self.watchdog.wait().await.ok();
    }

    pub async fn stop(mut self) {
        drop(self.lifeline.take());
        if timeout(STOP_DEADLINE, self.exited()).await.is_err() {
            tracing::warn!("the private Postgres did not stop in time");
        }
    }
}

async fn accepts_connections(options: &PgConnectOptions) {
    loop {
        if let Ok(connection) = options.connect().await {
            connection.close().await.ok();
            return;
        }
        sleep(READY_POLL).await;
    }
}

fn ignore_missing(removal: io::Result<()>) -> io::Result<()> {
    removal.or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}
