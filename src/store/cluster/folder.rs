//! The cluster's place in the data folder: who holds it, who owns it, and how Postgres gets there.

use std::fs::{self, DirBuilder, File, Permissions, TryLockError};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use command_fds::{CommandFdExt, FdMapping};
use nix::unistd::{Uid, User, geteuid};
use tempfile::TempDir;
use tokio::process::Command;
use tokio::time::{Instant, sleep};

use super::ClusterError;
use crate::account::Account;

/// `sun_path` holds 104 bytes on macOS, and Postgres adds `/.s.PGSQL.5432`.
const MAX_SOCKET_DIR_BYTES: usize = 88;
/// A process that was just killed holds its lock a moment longer.
const LOCK_WAIT: Duration = Duration::from_secs(2);
const LOCK_POLL: Duration = Duration::from_millis(20);
const DESCRIPTORS: &str = "/proc/self/fd";
const INHERITED_DESCRIPTOR: i32 = 3;
const LOG_TAIL_BYTES: u64 = 2000;

/// `DATA_DIR/postgres`, held by this process. Its mode, 0700, is what keeps other users from the socket.
pub(super) struct Folder {
    pub path: PathBuf,
    /// The name by which Postgres knows the folder.
    pub path_for_postgres: PathBuf,
    /// A name for it that is short enough to connect to.
    pub socket_dir: PathBuf,
    /// Every Postgres process inherits this as its output, so its lock is free only once they are all gone.
    pub log: File,
    log_path: PathBuf,
    handle: File,
    /// Who Postgres runs as, when we are root.
    account: Option<Account>,
    _short_link: Option<TempDir>,
    owner_lock: File,
}

impl Folder {
    pub async fn claim(data_dir: &Path) -> Result<Self, ClusterError> {
        let owned = data_dir.to_owned();
        let opened = tokio::task::spawn_blocking(move || Self::open(&owned)).await;
        let folder = opened.map_err(io::Error::other).map_err(ClusterError::at(data_dir))??;
        if !lock_within(&folder.owner_lock, LOCK_WAIT).await.map_err(ClusterError::at(data_dir))? {
            return Err(ClusterError::InUse(data_dir.to_owned()));
        }
        Ok(folder)
    }

    fn open(data_dir: &Path) -> Result<Self, ClusterError> {
        let data_dir = &std::path::absolute(data_dir).map_err(ClusterError::at(data_dir))?;
        let path = data_dir.join("postgres");
        let failed = ClusterError::at(&path);
        DirBuilder::new().recursive(true).mode(0o700).create(&path).map_err(&failed)?;
        let handle = File::open(&path).map_err(&failed)?;
        handle.set_permissions(Permissions::from_mode(0o700)).map_err(&failed)?;
        let account = unprivileged_account(handle.metadata().map_err(&failed)?.uid())?;
        if let Some(Account { uid, gid }) = account {
            std::os::unix::fs::fchown(&handle, Some(uid), Some(gid)).map_err(&failed)?;
        }

        // A path through an open descriptor is short, and passes no parent folder that could refuse Postgres.
        let is_short = path.to_str().is_some_and(|text| text.len() <= MAX_SOCKET_DIR_BYTES);
        let descriptor = |number: i32| Path::new(DESCRIPTORS).join(number.to_string());
        let (path_for_postgres, socket_dir, short_link) = if descriptor(handle.as_raw_fd()).is_dir() {
            let socket_dir = if is_short { path.clone() } else { descriptor(handle.as_raw_fd()) };
            (descriptor(INHERITED_DESCRIPTOR), socket_dir, None)
        } else {
            if let Some(account) = account {
                let_in(account, data_dir)?;
            }
            let link = if is_short { None } else { Some(link_from_tmp(&path).map_err(&failed)?) };
            let name = link.as_ref().map_or_else(|| path.clone(), |link| link.path().join("postgres"));
            (name.clone(), name, link)
        };

        let log_path = data_dir.join("postgres.log");
        Ok(Self {
            path: path.clone(),
            path_for_postgres,
            socket_dir,
            log: open_private(&log_path)?,
            log_path,
            handle,
            account,
            _short_link: short_link,
            owner_lock: open_private(&data_dir.join("postgres.lock"))?,
        })
    }

    /// Runs `program` as the cluster's user, with none of our environment and out of reach of the terminal's Ctrl-C.
    pub fn command(&self, program: &Path) -> io::Result<Command> {
        let mut command = Command::new(program);
        command.env_clear().env("PATH", "/usr/bin:/bin").env("LC_ALL", "C").current_dir("/").process_group(0);
        command.stdin(Stdio::null()).stdout(self.log.try_clone()?).stderr(self.log.try_clone()?);
        let folder = FdMapping { parent_fd: self.handle.try_clone()?.into(), child_fd: INHERITED_DESCRIPTOR };
        command.fd_mappings(vec![folder]).map_err(io::Error::other)?;
        if let Some(Account { uid, gid }) = self.account {
            command.uid(uid).gid(gid);
        }
        Ok(command)
    }

    /// The error for a step that failed, with what Postgres said about it.
    pub async fn failure(&self, what: &'static str) -> ClusterError {
        use tokio::io::{AsyncReadExt, AsyncSeekExt};
        let tail = async {
            let mut log = tokio::fs::File::open(&self.log_path).await?;
            let start = log.metadata().await?.len().saturating_sub(LOG_TAIL_BYTES);
            log.seek(io::SeekFrom::Start(start)).await?;
            let mut bytes = Vec::new();
            log.take(LOG_TAIL_BYTES).read_to_end(&mut bytes).await?;
            io::Result::Ok(String::from_utf8_lossy(&bytes).trim().to_owned())
        };
        ClusterError::Failed { what, log: tail.await.unwrap_or_else(|error| format!("(unreadable: {error})")) }
    }
}

/// Whether the lock on `file` was taken in time.
pub(super) async fn lock_within(file: &File, wait: Duration) -> io::Result<bool> {
    let deadline = Instant::now() + wait;
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(true),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) if Instant::now() >= deadline => return Ok(false),
            Err(TryLockError::WouldBlock) => sleep(LOCK_POLL).await,
        }
    }
}

fn open_private(path: &Path) -> Result<File, ClusterError> {
    let mut options = File::options();
    options.create(true).append(true).mode(0o600).custom_flags(nix::libc::O_NOFOLLOW);
    options.open(path).map_err(ClusterError::at(path))
}

/// The folder's present owner comes first: Postgres refuses files that belong to someone else.
fn unprivileged_account(folder_owner: u32) -> Result<Option<Account>, ClusterError> {
    if !geteuid().is_root() {
        return Ok(None);
    }
    let users = [User::from_uid(Uid::from_raw(folder_owner)), User::from_name("postgres"), User::from_name("nobody")];
    Account::first_of(users).map(Some).ok_or(ClusterError::NoUnprivilegedUser)
}

/// Lets `account` pass through the data folder. The folders above it are not ours to loosen.
fn let_in(account: Account, data_dir: &Path) -> Result<(), ClusterError> {
    let Some(closed) = account.closed_part(data_dir) else { return Ok(()) };
    if closed != data_dir {
        return Err(ClusterError::Unreachable { uid: account.uid, closed: closed.to_owned() });
    }
    let metadata = fs::metadata(data_dir).map_err(ClusterError::at(data_dir))?;
    let loosened = Permissions::from_mode(metadata.mode() | account.access_bit(&metadata));
    fs::set_permissions(data_dir, loosened).map_err(ClusterError::at(data_dir))
}

fn link_from_tmp(target: &Path) -> io::Result<TempDir> {
    let holder =
        tempfile::Builder::new().prefix("tabyard-").permissions(Permissions::from_mode(0o711)).tempdir_in("/tmp")?;
    std::os::unix::fs::symlink(target, holder.path().join("postgres"))?;
    Ok(holder)
}
