//! Runs a program to its end.

use std::ffi::{OsStr, OsString};
use std::process::{Output, Stdio};

use tokio::process::{Child, Command};

use super::{PATIENCE, project_path};

/// A Node script, by its path from the repository's root. One in `tests/web` can import that folder's packages.
pub fn node(script: &str) -> Script {
    Script::new("node").arg(project_path(script))
}

/// A Python script, by its path from the repository's root, with the packages of `tests/requirements.txt`.
pub fn python(script: &str) -> Script {
    Script::new(project_path("target/test-venv/bin/python")).arg(project_path(script))
}

/// The binary under test, with no settings.
pub fn tabyard(arguments: &[&str]) -> Script {
    arguments.iter().fold(Script::new(env!("CARGO_BIN_EXE_tabyard")), Script::arg)
}

/// Our environment, less whatever would configure the service or send its requests elsewhere.
pub(super) fn inherited_environment() -> impl Iterator<Item = (OsString, OsString)> {
    std::env::vars_os().filter(|(name, _)| {
        let name = name.to_string_lossy().to_uppercase();
        name == "TABYARD_CHROMIUM"
            || !(name.starts_with("TABYARD_") || name.ends_with("_PROXY") || name == "DATABASE_URL")
    })
}

pub struct Script(Command);

impl Script {
    pub fn new(program: impl AsRef<OsStr>) -> Self {
        let mut command = Command::new(program);
        command.env_clear().envs(inherited_environment()).stdin(Stdio::null()).kill_on_drop(true);
        Self(command)
    }

    pub fn arg(mut self, argument: impl AsRef<OsStr>) -> Self {
        self.0.arg(argument);
        self
    }

    pub fn env(mut self, name: &str, value: impl AsRef<OsStr>) -> Self {
        self.0.env(name, value);
        self
    }

    pub fn in_folder(mut self, folder: &std::path::Path) -> Self {
        self.0.current_dir(folder);
        self
    }

    /// Starts it with pipes to its standard input and output.
    pub fn spawn_piped(mut self) -> Child {
        self.0.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
    }

    /// Its exit status and what it printed.
    pub async fn output(self) -> Output {
        self.output_within(PATIENCE * 2).await
    }

    async fn output_within(mut self, limit: std::time::Duration) -> Output {
        let outcome = tokio::time::timeout(limit, self.0.output()).await;
        let program = self.0.as_std().get_program().display();
        outcome.unwrap_or_else(|_| panic!("{program} did not end")).unwrap_or_else(|error| panic!("{program}: {error}"))
    }

    /// Its stdout. It must succeed.
    pub async fn run(self) -> String {
        Self::stdout_of(self.output().await)
    }

    /// The same, for a program that runs many tests of its own.
    pub async fn run_as_suite(self) -> String {
        Self::stdout_of(self.output_within(PATIENCE * 8).await)
    }

    fn stdout_of(output: Output) -> String {
        let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
        assert!(output.status.success(), "{}\n{stdout}{}", output.status, String::from_utf8_lossy(&output.stderr));
        stdout
    }
}
