//! A browser context: cookies, storage and cache that no other session shares.

use std::{
    path::PathBuf,
    sync::{Arc, Weak},
};

use tokio::task::JoinHandle;

use super::{ContextObserver, Process, process::unavailable};
use crate::{
    cdp::commands::{CreateBrowserContext, DisposeBrowserContext, SetDownloadBehavior},
    contract::Result,
};

/// Disposed of on drop.
pub struct BrowserContext {
    pub id: String,
    pub process: Arc<Process>,
    /// Holds downloads. The browser creates it.
    pub folder: PathBuf,
}

impl BrowserContext {
    pub async fn create(process: Arc<Process>, proxy_rules: String) -> Result<Self> {
        let created = process.channel.call(CreateBrowserContext {
            dispose_on_detach: None,
            proxy_server: Some(proxy_rules),
            proxy_bypass_list: Some("<-loopback>".into()),
            origins_with_universal_network_access: None,
        });
        let id = created.await.map_err(unavailable)?.browser_context_id;
        let folder = process.home.join(&id);
        process.channel.send(SetDownloadBehavior {
            behavior: "allowAndName",
            browser_context_id: id.clone(),
            download_path: folder.to_string_lossy().into_owned(),
            events_enabled: true,
        });
        Ok(Self { id, process, folder })
    }

    pub fn observe(&self, observer: Weak<dyn ContextObserver>) {
        self.process.observers.lock().insert(self.id.clone(), observer);
    }

    /// Ends every page of the context, whatever it is doing. The first call returns the task that waits for that.
    pub fn dispose(&self) -> Option<JoinHandle<()>> {
        self.process.observers.lock().remove(&self.id)?;
        let disposed = self.process.channel.call(DisposeBrowserContext { browser_context_id: self.id.clone() });
        let folder = self.folder.clone();
        Some(tokio::spawn(async move {
            let _ = disposed.await;
            let _ = tokio::fs::remove_dir_all(folder).await;
        }))
    }
}

impl Drop for BrowserContext {
    fn drop(&mut self) {
        self.dispose();
    }
}
