//! Why the private cluster did not start, each with its fix.

use std::io;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum ClusterError {
    #[error(
        "no Postgres server (13 or later) was found. Install one (Debian, Ubuntu: `apt install postgresql`; \
         Fedora, RHEL: `dnf install postgresql-server`; macOS: `brew install postgresql@17`), put the folder with \
         its `initdb` on PATH, or set DATABASE_URL to use another server"
    )]
    NotInstalled,
    #[error(
        "the database in {folder} needs Postgres {major}, which was not found. Install it (Debian, Ubuntu: \
         `apt install postgresql-{major}`; macOS: `brew install postgresql@{major}`), put the folder with its \
         `initdb` on PATH, or set DATABASE_URL to use another server"
    )]
    VersionNotInstalled { folder: PathBuf, major: u32 },
    #[error("another tabyard is using the data folder {0}. Stop it, or set TABYARD_DATA_DIR to another folder")]
    InUse(PathBuf),
    #[error("a Postgres from an earlier run is still at work in {0} and did not stop. End it, then start again")]
    StillRunning(PathBuf),
    #[error(
        "Postgres cannot run as root, and there is no user `postgres` or `nobody` to run it as. \
         Run tabyard as an ordinary user, or set DATABASE_URL"
    )]
    NoUnprivilegedUser,
    #[error(
        "Postgres cannot run as root, and its user (uid {uid}) may not enter {closed}. Run `chmod o+x` on that \
         folder, set TABYARD_DATA_DIR to one such as /var/lib/tabyard, or run tabyard as an ordinary user"
    )]
    Unreachable { uid: u32, closed: PathBuf },
    #[error("cannot use {path} for the private Postgres: {cause}. Check TABYARD_DATA_DIR, or set DATABASE_URL")]
    Io { path: PathBuf, cause: io::Error },
    #[error("the private Postgres {what}. Its log ends:\n{log}")]
    Failed { what: &'static str, log: String },
}

impl ClusterError {
    pub(super) fn at(path: &Path) -> impl Fn(io::Error) -> Self {
        move |cause| Self::Io { path: path.to_owned(), cause }
    }
}
