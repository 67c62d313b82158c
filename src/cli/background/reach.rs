//! Finds, starts and stops the background service.

use std::{collections::BTreeSet, path::PathBuf, process::Stdio, sync::Arc, time::Duration};

use anyhow::{Context, Result, bail, ensure};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use tokio::{
    process::{Child, Command},
    time::{Instant, sleep},
};

use super::{
    folder::{Announcement, Folder, Settings},
    run::{COMMAND, VERSION, has_sessions_in_use},
};
use crate::api::client::{Client, Connection};

/// The first start makes a database, and a stop saves every session.
const PATIENCE: Duration = Duration::from_secs(90);
const POLL: Duration = Duration::from_millis(20);

#[derive(Clone)]
pub struct Background {
    data_dir: PathBuf,
    folder: Folder,
    settings: Arc<Settings>,
}

impl Background {
    pub fn new(data_dir: PathBuf, settings: Settings) -> Self {
        Self { folder: Folder::within(&data_dir), data_dir, settings: settings.into() }
    }

    /// With `needs_settings`, a service that has other settings is replaced, or else that is an error. Without,
    /// one is started with the settings that it had, so that its sessions go on as they were opened.
    pub async fn connect(&self, needs_settings: bool) -> Result<Connection> {
        let (began, mut started) = (Instant::now(), None::<Child>);
        loop {
            if let Some(in_use) = self.folder.begin_use().context("TABYARD_DATA_DIR")? {
                match self.folder.announcement()? {
                    Some((running, token)) => {
                        let client = Client::new(running.url.clone(), token)?;
                        if !needs_settings || self.differences(&running).is_empty() {
                            return Ok(Connection { client, _in_use: Some(in_use) });
                        }
                        drop(in_use);
                        self.make_way(&running, &client).await?;
                    }
                    None => self.keep_starting(&mut started, needs_settings).await?,
                }
            }
            ensure!(
                began.elapsed() < PATIENCE,
                "the background service did not start; see {}",
                self.folder.log_path().display()
            );
            sleep(POLL).await;
        }
    }

    async fn keep_starting(&self, started: &mut Option<Child>, needs_settings: bool) -> Result<()> {
        match started.as_mut().map(Child::try_wait).transpose()? {
            Some(None) => return Ok(()),
            Some(Some(status)) if !status.success() => {
                let log = tokio::fs::read_to_string(self.folder.log_path()).await.unwrap_or_default();
                let cause = log.rsplit_once("tabyard: ").map_or(&*log, |(_, cause)| cause).trim();
                if !needs_settings {
                    self.folder.forget_settings();
                }
                bail!("the background service did not start: {cause}\n`tabyard doctor` checks what it needs");
            }
            _ if self.folder.is_running()? => return Ok(()),
            _ => {}
        }
        let log = self.folder.open(&self.folder.log_path())?;
        log.set_len(0)?;
        let mut command = Command::new(std::env::current_exe()?);
        if !needs_settings {
            command.envs(self.folder.latest_settings());
        }
        command.arg(COMMAND).envs(&*self.settings).env("TABYARD_DATA_DIR", &self.data_dir);
        // A line for each call would make the log grow without end.
        command
            .env("TABYARD_LOG", std::env::var("TABYARD_LOG").ok().filter(|it| !it.is_empty()).unwrap_or("warn".into()));
        *started = Some(command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn()?);
        Ok(())
    }

    fn differences<'a>(&'a self, running: &'a Announcement) -> Vec<&'a str> {
        let names: BTreeSet<_> = self.settings.keys().chain(running.settings.keys()).map(String::as_str).collect();
        let differing = names.into_iter().filter(|name| self.settings.get(*name) != running.settings.get(*name));
        differing.chain((running.version != VERSION).then_some("version")).collect()
    }

    /// Stops a service that has other settings, unless someone is using it. They say what its pages may reach.
    async fn make_way(&self, running: &Announcement, client: &Client) -> Result<()> {
        if has_sessions_in_use(client).await? {
            bail!(
                "the background service has open sessions, and another {}. Close them, run `tabyard stop`, or set \
                 TABYARD_DATA_DIR for a service of your own",
                self.differences(running).join(" and ")
            );
        }
        match self.folder.exclude_users()? {
            Some(_excluded) if !has_sessions_in_use(client).await? => self.stop().await.map(drop),
            _ => Ok(()),
        }
    }

    /// Returns whether one was running. Its sessions are saved.
    pub async fn stop(&self) -> Result<bool> {
        let (began, mut stopped) = (Instant::now(), None);
        while self.folder.is_running()? {
            match (self.folder.announcement()?, stopped) {
                (Some((Announcement { pid, .. }, _)), None) => {
                    stopped = Some(kill(Pid::from_raw(pid), Signal::SIGTERM).map(|()| pid)?);
                }
                // Another command has started the next one.
                (Some((next, _)), Some(pid)) if next.pid != pid => break,
                _ => {}
            }
            ensure!(began.elapsed() < PATIENCE, "the background service did not stop");
            sleep(POLL).await;
        }
        Ok(stopped.is_some())
    }

    pub fn status(&self) -> Result<String> {
        let Some((Announcement { url, pid, .. }, _)) = self.folder.announcement()? else {
            return Ok(format!("The background service is not running. Its data is in {}.", self.folder.0.display()));
        };
        Ok(format!(
            "The background service runs at {url} as process {pid}. To watch its sessions, open {url}ui and sign in with \
             the token in {}.",
            self.folder.token_path().display()
        ))
    }
}
