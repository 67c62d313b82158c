//! Which service a command talks to: the one at `TABYARD_URL`, or else the one in the background.

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{ArgMatches, Args};
use url::Url;

use super::{
    background::Background,
    secrets,
    settings::{BackgroundSettings, DataFolder, http_url},
};
use crate::api::{
    MCP_PATH,
    client::{Client, Connect, Connection},
};

#[derive(Args)]
pub struct RemoteSettings {
    /// A running service to use. Without it, one is started in the background
    #[arg(id = "service", long = "service", env = "TABYARD_URL", value_parser = http_url)]
    pub url: Option<Url>,
    /// A token for that service
    #[arg(long, env = "TABYARD_TOKEN")]
    token: Option<String>,
    #[arg(long, env = "TABYARD_TOKEN_FILE")]
    token_file: Option<PathBuf>,
    #[command(flatten)]
    pub folder: DataFolder,
}

#[derive(Clone)]
pub enum Remote {
    Given(Client),
    Background(Background),
}

impl RemoteSettings {
    /// `flags` may hold settings for the background service.
    pub fn remote(&self, flags: Option<&ArgMatches>) -> Result<Remote> {
        match (self.url.clone(), secrets::read("TABYARD_TOKEN", &self.token, &self.token_file)?) {
            (Some(mut url), Some(token)) => {
                let path = url.path().trim_end_matches('/').trim_end_matches(MCP_PATH).to_owned();
                url.set_path(&path);
                Client::new(url, token).map(Remote::Given)
            }
            (Some(_), None) => {
                bail!("TABYARD_URL needs TABYARD_TOKEN; `tabyard token --tenant NAME --ttl 30d` makes one")
            }
            (None, Some(_)) => bail!("TABYARD_TOKEN needs TABYARD_URL, the address of the service that it is for"),
            (None, None) => {
                Ok(Remote::Background(Background::new(self.folder.path()?, BackgroundSettings::given(flags))))
            }
        }
    }
}

impl Connect for Remote {
    async fn connect(&self, opens_session: bool) -> Result<Connection> {
        match self {
            Self::Given(client) => Ok(Connection { client: client.clone(), _in_use: None }),
            Self::Background(service) => service.connect(opens_session).await,
        }
    }
}
