//! Secrets that are generated once and kept in the data folder.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

const SECRET_BYTES: usize = 32;
const MAX_FILE_BYTES: u64 = 4096;

/// Where state lives when `TABYARD_DATA_DIR` is not set.
pub fn default_data_dir() -> Option<PathBuf> {
    if nix::unistd::geteuid().is_root() {
        return Some(PathBuf::from("/var/lib/tabyard"));
    }
    dirs::data_local_dir().map(|folder| folder.join("tabyard"))
}

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

pub fn new_secret() -> String {
    hex::encode(rand::random::<[u8; SECRET_BYTES]>())
}

/// The secret in the file `name`, generated if there is none. Processes that race all get the same one.
pub fn load_or_generate(data_dir: &Path, name: &str) -> io::Result<String> {
    let path = data_dir.join(name);
    let secret = match load(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => generate(data_dir, &path).and_then(|()| load(&path)),
        loaded => loaded,
    };
    secret.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn load(path: &Path) -> io::Result<String> {
    let mut text = String::new();
    File::open(path)?.take(MAX_FILE_BYTES).read_to_string(&mut text)?;
    let secret = text.trim();
    if secret.len() < SECRET_BYTES {
        let advice = "the key is shorter than 32 bytes; restore the file, or delete it to get a new key";
        return Err(io::Error::new(ErrorKind::InvalidData, advice));
    }
    Ok(secret.to_owned())
}

/// The file appears whole or not at all, and never replaces another.
fn generate(data_dir: &Path, path: &Path) -> io::Result<()> {
    create_private_folder(data_dir)?;
    let mut draft = tempfile::NamedTempFile::new_in(data_dir)?;
    writeln!(draft, "{}", new_secret())?;
    draft.as_file().sync_all()?;
    match draft.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != ErrorKind::AlreadyExists => Err(failure.error),
        _ => File::open(data_dir)?.sync_all(),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn racing_callers_share_one_private_key() {
        let parent = tempfile::tempdir().unwrap();
        let data_dir = parent.path().join("new");
        let secrets: Vec<String> = std::thread::scope(|scope| {
            let callers: Vec<_> = (0..8).map(|_| scope.spawn(|| load_or_generate(&data_dir, "key").unwrap())).collect();
            callers.into_iter().map(|caller| caller.join().unwrap()).collect()
        });
        assert!(secrets.iter().all(|secret| secret == &secrets[0] && secret.len() == 64));
        assert_eq!(fs::metadata(data_dir.join("key")).unwrap().permissions().mode() & 0o777, 0o600);
        assert_eq!(fs::read_dir(&data_dir).unwrap().count(), 1);
        assert_ne!(load_or_generate(&data_dir, "other").unwrap(), secrets[0]);
    }

    #[test]
    fn a_damaged_key_is_reported_and_left_alone() {
        let data_dir = tempfile::tempdir().unwrap();
        fs::write(data_dir.path().join("key"), "short").unwrap();
        assert_eq!(load_or_generate(data_dir.path(), "key").unwrap_err().kind(), ErrorKind::InvalidData);
        assert_eq!(fs::read_to_string(data_dir.path().join("key")).unwrap(), "short");
    }
}
