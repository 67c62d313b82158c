//! Cleans up after the tests, however their process ends.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

/// Each line names the process to kill at the end; an empty one, none. The pipe ends when this process does.
const WATCH: &str = r#"
while read -r line; do pid=$line; done
[ -n "$pid" ] && kill -KILL "$pid"
find "$1" -maxdepth 4 -name postmaster.pid | while read -r file; do kill -QUIT "$(head -n 1 "$file")"; done
for _ in 1 2 3 4 5; do rm -rf "$1"; sleep 1; done
"#;

/// A temporary folder that is removed in the end, along with one process and any Postgres whose files it holds.
pub struct Janitor {
    folder: PathBuf,
    watcher: Child,
}

impl Janitor {
    pub fn hire() -> Self {
        // Short, since Unix sockets are made in it, and open to the user whom Postgres runs as.
        let folder = tempfile::Builder::new().prefix("tabyard-").tempdir_in("/tmp").unwrap().keep();
        std::fs::set_permissions(&folder, std::fs::Permissions::from_mode(0o711)).unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", WATCH, "janitor"]).arg(&folder).process_group(0);
        let watcher = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        Self { folder, watcher }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    pub fn watch(&self, pid: Option<u32>) {
        let line = pid.map(|pid| pid.to_string()).unwrap_or_default();
        writeln!(self.watcher.stdin.as_ref().unwrap(), "{line}").unwrap();
    }
}
