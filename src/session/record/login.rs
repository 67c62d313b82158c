//! Finds the login at the start of a script, which a session whose profile is signed in will not meet.

use std::sync::LazyLock;

use regex::Regex;

use crate::contract::JsonObject;

/// Makes the login's commands optional. Each expects to be in a form for signing in, so none is done anywhere else.
pub(super) fn make_optional(commands: &mut [JsonObject]) {
    static WAY_IN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r#"(?i)^\w+ "(sign|log) ?(in|on)"$"#).ok());
    let expects = |command: &JsonObject, path: &str| command.get("expect").is_some_and(|it| it.pointer(path).is_some());
    let is = |command: &JsonObject, action: &str| command.get("action").is_some_and(|it| it == action);
    let leads_to_it = |command: &JsonObject| {
        let name = command.get("element").and_then(|it| it.as_str()).unwrap_or_default();
        WAY_IN.as_ref().is_some_and(|way_in| way_in.is_match(name)) && !expects(command, "/writes")
    };
    let is_in_form = |command: &JsonObject| expects(command, "/target/login");
    let Some(start) = commands.iter().position(is_in_form) else { return };
    // A password that is asked for later confirms some action, and must not be skipped.
    if !commands[..start].iter().all(|it| is(it, "navigate") || is(it, "wait") || leads_to_it(it)) {
        return;
    }
    let is_key = |command: &JsonObject| is(command, "keypress") && !command.contains_key("exact");
    let length = commands[start..].iter().take_while(|it| is_in_form(it) || is_key(it)).count();
    let sent = commands[start..start + length].iter().position(|it| expects(it, "/writes") || expects(it, "/leaves"));
    let end = start + sent.map_or(length, |at| at + 1);
    let gives_password = |command: &JsonObject| {
        command.contains_key("secret")
            || command.get("element").is_some_and(|it| it.to_string().to_lowercase().contains("pass"))
    };
    if !commands[start..end].iter().any(|it| is(it, "fill") && gives_password(it)) {
        return;
    }
    for (at, command) in commands[..end].iter_mut().enumerate() {
        if at >= start || leads_to_it(command) {
            command.insert("optional".into(), true.into());
        }
    }
}
