//! Runs a tool's command, and prints what a model would be given.

use std::{path::Path, process::ExitCode};

use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, FromArgMatches};
use http::{Method, StatusCode, header::ACCEPT};
use serde::Deserialize;

use super::{
    arguments::{AS_JSON, OUTPUT, SESSION, body_of, command_name, takes_session},
    current::CurrentSession,
    files,
};
use crate::{
    api::{
        Function, PICTURE_HEADER, SUCCESS_HEADER,
        client::{Connect, Response},
    },
    cli::{output::print_line, remote::RemoteSettings},
};

/// What the command itself needs of a reply.
#[derive(Deserialize)]
struct Outcome {
    success: bool,
    session_id: Option<String>,
    screenshot_path: Option<String>,
    file_path: Option<String>,
}

impl Outcome {
    /// None if it is no reply of a tool.
    fn of(Response { headers, body, .. }: &Response) -> Option<Self> {
        let Some(success) = headers.get(SUCCESS_HEADER) else { return serde_json::from_slice(body).ok() };
        // What follows an empty line is the page's own text.
        let head = str::from_utf8(body).ok()?.lines().take_while(|line| !line.is_empty());
        let field = |name: &str| head.clone().find_map(|line| line.strip_prefix(name)).map(Into::into);
        Some(Self {
            success: success == "true",
            session_id: field("session_id: "),
            file_path: field("file_path: "),
            screenshot_path: headers.get(PICTURE_HEADER).and_then(|path| path.to_str().ok()).map(Into::into),
        })
    }
}

pub async fn run(function: &Function, matches: &ArgMatches) -> Result<ExitCode> {
    let (name, settings) = (command_name(function), RemoteSettings::from_arg_matches(matches)?);
    let (current, mut body) = (CurrentSession::of(&settings)?, body_of(function, matches)?);
    if takes_session(function) && !body.contains_key(SESSION) {
        let id =
            current.get().context("no session is open in this folder. Run `tabyard open URL`, or give --session-id")?;
        body.insert(SESSION.into(), id.into());
    }
    let connection = settings.remote(None)?.connect(matches!(&*name, "open" | "fetch")).await?;
    let (client, wants_json) = (&connection.client, matches.get_flag(AS_JSON));
    let request = client.request(Method::POST, &format!("v1/tools/{}", function.name)).json(&body);
    let response =
        client.send(request.header(ACCEPT, if wants_json { "application/json" } else { "text/plain" })).await?;
    let is_bare_refusal = !wants_json && !response.headers.contains_key(SUCCESS_HEADER);
    let outcome = Outcome::of(&response).filter(|_| !is_bare_refusal).ok_or_else(|| client.refusal(&response))?;

    let has_ended = response.status == StatusCode::GONE || name == "close" && outcome.success;
    match (&outcome.session_id, body.get(SESSION).and_then(|id| id.as_str())) {
        (Some(id), _) if name == "open" && outcome.success => {
            current
                .set(id)
                .with_context(|| format!("the session {id} is open, but cannot be remembered in TABYARD_DATA_DIR"))?;
        }
        (_, Some(id)) if has_ended => current.forget(id)?,
        _ => {}
    }
    print_line(&String::from_utf8_lossy(&response.body))?;
    let output = matches.get_one::<String>(OUTPUT).map(Path::new);
    let picture = outcome.screenshot_path.filter(|_| !wants_json || output.is_some());
    match picture.or(outcome.file_path.filter(|_| output.is_some())) {
        Some(path) => {
            let saved = files::save(client, &path, output).await?;
            if !wants_json {
                print_line(&format!("saved: {}", saved.display()))?;
            }
        }
        None => ensure!(output.is_none() || !outcome.success, "the call worked, but made no file for --output"),
    }
    Ok(if outcome.success { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
