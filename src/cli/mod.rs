//! The commands and their settings.

mod assemble;
mod install_browser;
mod mcp;
mod output;
mod secrets;
mod serve;
mod service;
mod settings;
mod task_bounds;
mod telemetry;

use std::time::Duration;

use clap::{CommandFactory, FromArgMatches, Parser};

use self::{
    output::print_line,
    settings::{DownloadSettings, KeySettings, ServeSettings, StorageSettings},
};
use crate::{api, auth, extract};

/// Server-side browser sessions for backend services and LLM agents.
#[derive(Parser)]
#[command(name = "tabyard", version)]
enum Command {
    /// Run the service
    Serve(Box<ServeSettings>),
    /// Serve MCP on standard input and output
    Mcp(Box<mcp::McpSettings>),
    /// Print a JWT that the service accepts
    Token(Box<TokenArguments>),
    /// Print the OpenAPI document
    Openapi,
    /// Download Chrome for Testing's headless shell into the data folder
    InstallBrowser {
        #[command(flatten)]
        storage: StorageSettings,
        #[command(flatten)]
        download: DownloadSettings,
    },
    /// What the service runs to parse a document apart from itself
    #[command(name = extract::READER_COMMAND, hide = true)]
    ReadDocument { wanted: String },
}

#[derive(clap::Args)]
struct TokenArguments {
    /// Whose sessions the token opens and sees
    #[arg(long, value_name = "NAME")]
    tenant: String,
    /// A further permission; may be repeated
    #[arg(long, ignore_case = true, value_delimiter = ',')]
    scope: Vec<auth::Scope>,
    /// How long it lasts, such as 90s, 1h or 30d
    #[arg(long, default_value = "1h", value_parser = settings::duration)]
    ttl: Duration,
    #[command(flatten)]
    storage: StorageSettings,
    #[command(flatten)]
    keys: KeySettings,
}

pub fn run() -> anyhow::Result<()> {
    match Command::from_arg_matches(
        &Command::command().mut_subcommands(|it| it.mut_args(name_by_variable)).get_matches(),
    )? {
        Command::Serve(settings) => block_on(serve::run(*settings)),
        Command::Mcp(settings) => block_on(mcp::run(*settings)),
        Command::Token(arguments) => {
            let TokenArguments { tenant, scope, ttl, storage, keys } = *arguments;
            let (settings, _) = secrets::auth_settings(keys, &storage)?;
            print_line(&auth::issue(&settings, tenant.trim(), &scope, ttl).map_err(anyhow::Error::msg)?)
        }
        Command::Openapi => print_line(&format!("{:#}", api::document())),
        Command::ReadDocument { wanted } => Ok(extract::read_document(&wanted)?),
        Command::InstallBrowser { storage, download } => {
            block_on(install_browser::run(download.browser_download_url, &storage.folder.path()?))
        }
    }
}

/// An error then names the setting in both of its forms. An empty variable, which compose files and charts pass for
/// one that is not set, counts as absent.
fn name_by_variable(argument: clap::Arg) -> clap::Arg {
    let Some(variable) = argument.get_env().map(|name| name.to_string_lossy().into_owned()) else { return argument };
    let is_blank = std::env::var(&variable).is_ok_and(|value| value.trim().is_empty());
    let argument = argument.value_name(variable).hide_env(true);
    if is_blank { argument.env(None) } else { argument }
}

fn block_on(work: impl Future<Output = anyhow::Result<()>>) -> anyhow::Result<()> {
    // An unoptimised build needs more than tokio's 2 MB for a fetch of a file. What is not used costs nothing.
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 << 20).build()?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, and would otherwise be waited for.
    runtime.shutdown_timeout(Duration::from_millis(500));
    outcome
}
