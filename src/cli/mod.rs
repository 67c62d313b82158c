//! The commands and their settings.

mod assemble;
mod background;
mod doctor;
mod install_browser;
mod mcp;
mod output;
mod remote;
mod secrets;
mod serve;
mod service;
mod settings;
mod task_bounds;
mod telemetry;
mod tools;

use std::{process::ExitCode, time::Duration};

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

use self::{
    background::Background,
    output::print_line,
    settings::{DataFolder, DownloadSettings, KeySettings, ServeSettings, StorageSettings},
};
use crate::{api, auth, extract, tools::short_name};

/// Server-side browser sessions for backend services and LLM agents.
#[derive(Parser)]
#[command(name = "tabyard", version)]
enum Command {
    /// Run the service
    Serve(Box<ServeSettings>),
    /// Serve MCP on standard input and output
    Mcp(Box<mcp::McpSettings>),
    /// Check for a browser, its sandbox, fonts and Postgres
    Doctor(Box<doctor::DoctorSettings>),
    /// Print a skill that teaches a coding agent these commands
    Skill,
    /// Say whether the background service runs, and where to watch it
    Status(DataFolder),
    /// Stop the background service. Its sessions and logins are kept
    Stop(DataFolder),
    /// Store a file, for the action upload of act
    Upload(Box<tools::files::Upload>),
    /// Save a stored file, such as a download or a PDF
    Download(Box<tools::files::Download>),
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
    /// What the other commands start when they are given no service
    #[command(name = background::COMMAND, hide = true)]
    RunInBackground(Box<background::RunSettings>),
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

pub fn run() -> anyhow::Result<ExitCode> {
    // Each part is described only if it may be wanted, since a command should add next to nothing to its call.
    let wanted = std::env::args_os().nth(1).unwrap_or_default().to_string_lossy().into_owned();
    let functions = if Command::has_subcommand(&wanted) { Vec::new() } else { api::complete_functions() };
    let function = functions.iter().find(|it| short_name(&it.name) == wanted.replace('-', "_"));
    let commands = match function {
        Some(function) => clap::Command::new("tabyard").subcommand(tools::command_for(function)),
        None => Command::command().subcommands(functions.iter().map(tools::command_for)),
    };
    let matches = commands.mut_subcommands(|it| it.mut_args(name_by_variable)).get_matches();
    let flags = matches.subcommand().map(|(_, flags)| flags);
    match function.zip(flags) {
        Some((function, flags)) => block_on(tools::run(function, flags)),
        None => run_own(Command::from_arg_matches(&matches)?, flags),
    }
}

fn run_own(command: Command, flags: Option<&clap::ArgMatches>) -> anyhow::Result<ExitCode> {
    let background = |folder: DataFolder| folder.path().map(|path| Background::new(path, Default::default()));
    let outcome = match command {
        Command::Serve(settings) => block_on(serve::run(*settings)),
        Command::Mcp(settings) => block_on(mcp::run(*settings, flags)),
        Command::Doctor(settings) => return block_on(doctor::run(*settings)),
        Command::Skill => print_line(&tools::skill(&api::complete_functions())),
        Command::Status(folder) => print_line(&background(folder)?.status()?),
        Command::Stop(folder) => {
            let was_running = block_on(background(folder)?.stop())?;
            print_line(if was_running {
                "The background service has stopped."
            } else {
                "The background service was not running."
            })
        }
        Command::Upload(arguments) => block_on(tools::files::upload(*arguments)),
        Command::Download(arguments) => block_on(tools::files::download(*arguments)),
        Command::RunInBackground(settings) => block_on(background::run(*settings)),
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
    };
    outcome.map(|()| ExitCode::SUCCESS)
}

/// An error then names the setting in both of its forms. An empty variable, which compose files and charts pass for
/// one that is not set, counts as absent.
fn name_by_variable(argument: clap::Arg) -> clap::Arg {
    let Some(variable) = argument.get_env().map(|name| name.to_string_lossy().into_owned()) else { return argument };
    let is_blank = std::env::var(&variable).is_ok_and(|value| value.trim().is_empty());
    let argument = argument.value_name(variable).hide_env(true);
    if is_blank { argument.env(None) } else { argument }
}

fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    // An unoptimised build needs more than tokio's 2 MB for a fetch of a file. What is not used costs nothing.
    let runtime = tokio::runtime::Builder::new_multi_thread().enable_all().thread_stack_size(8 << 20).build()?;
    let outcome = runtime.block_on(work);
    // A read of standard input cannot be cancelled, and would otherwise be waited for.
    runtime.shutdown_timeout(Duration::from_millis(500));
    outcome
}
