//! Copies a browser that is installed where its user cannot get at it, such as in root's home.

use std::{
    collections::HashMap,
    fs, io,
    path::{Path, PathBuf},
};

use tokio::{sync::Mutex, task::spawn_blocking};

use crate::account::Account;

/// Lies beside the program in a folder that holds a whole browser and nothing else.
const BROWSER_DATA: &str = "icudtl.dat";

pub struct BrowserCopies {
    account: Account,
    scratch: PathBuf,
    data_dir: PathBuf,
    /// By the installed program.
    programs: Mutex<HashMap<PathBuf, PathBuf>>,
}

impl BrowserCopies {
    pub fn new(account: Account, scratch: PathBuf, data_dir: PathBuf) -> Self {
        Self { account, scratch, data_dir, programs: Mutex::default() }
    }

    /// The program itself, or a copy that the user can run.
    pub async fn runnable(&self, program: &Path) -> io::Result<PathBuf> {
        let mut programs = self.programs.lock().await;
        if let Some(known) = programs.get(program) {
            return Ok(known.clone());
        }
        let (account, given) = (self.account, program.to_owned());
        let (is_downloaded, copy) =
            (program.starts_with(&self.data_dir), self.scratch.join(format!("browser-{}", programs.len())));
        let runnable = spawn_blocking(move || copy_if_closed(account, given, is_downloaded, &copy)).await??;
        programs.insert(program.to_owned(), runnable.clone());
        Ok(runnable)
    }
}

fn copy_if_closed(account: Account, program: PathBuf, is_downloaded: bool, copy: &Path) -> io::Result<PathBuf> {
    let real = program.canonicalize()?;
    let Some(closed) = account.closed_part(&real) else {
        return Ok(if account.closed_part(&program).is_some() { real } else { program });
    };
    let folder = real.parent().filter(|folder| is_downloaded || folder.join(BROWSER_DATA).is_file());
    let Some((folder, name)) = folder.zip(real.file_name()) else {
        let advice = "is closed to the user nobody, as whom pages run. Install the browser elsewhere";
        return Err(io::Error::other(format!("{} {advice}", closed.display())));
    };
    copy_folder(folder, copy)?;
    account.give(copy).map(|()| copy.join(name))
}

fn copy_folder(from: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        let (source, target) = (entry.path(), to.join(entry.file_name()));
        if entry.file_type()?.is_dir() { copy_folder(&source, &target) } else { fs::copy(source, target).map(drop) }?;
    }
    Ok(())
}
