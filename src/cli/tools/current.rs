//! Remembers the session that was last opened in each folder.

use std::{fs, io, path::PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use crate::{cli::remote::RemoteSettings, keys::create_private_folder};

pub struct CurrentSession {
    folder: PathBuf,
    file: PathBuf,
}

impl CurrentSession {
    pub fn of(settings: &RemoteSettings) -> Result<Self> {
        let service = settings.url.as_ref().map_or("", |url| url.as_str());
        let place = Sha256::new().chain_update(service).chain_update([0]);
        let place = place.chain_update(std::env::current_dir()?.as_os_str().as_encoded_bytes());
        let folder = settings.folder.path()?.join("current-sessions");
        Ok(Self { file: folder.join(hex::encode(place.finalize())), folder })
    }

    pub fn get(&self) -> Option<String> {
        fs::read_to_string(&self.file).ok()
    }

    pub fn set(&self, id: &str) -> io::Result<()> {
        create_private_folder(&self.folder).and_then(|()| fs::write(&self.file, id))
    }

    pub fn forget(&self, id: &str) -> io::Result<()> {
        if self.get().as_deref() == Some(id) { fs::remove_file(&self.file) } else { Ok(()) }
    }
}
