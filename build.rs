//! Joins the page script's modules, so that building needs no Node.

use std::{env, fs, io, path::Path};

const SCRIPTS: &str = "src/page/script";
/// Runs in the page's own world, apart from the rest.
const HOOK: &str = "hook.js";
/// Uses the other modules as it loads, so it goes last.
const ENTRY: &str = "main.js";

fn main() -> io::Result<()> {
    // `sqlx::migrate!` and `include_dir!` cannot see a new file by themselves.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=src/api/ui");
    println!("cargo:rerun-if-changed={SCRIPTS}");

    let mut modules = Vec::new();
    for entry in fs::read_dir(SCRIPTS)? {
        modules.push(entry?.file_name().to_string_lossy().into_owned());
    }
    modules.retain(|name| name.ends_with(".js") && name != HOOK);
    modules.sort_by_key(|name| (name == ENTRY, name.clone()));

    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    let isolated = format!("'use strict';\nif (!globalThis.tabyard?.call) {{\n{}}}\n", join(&modules)?);
    fs::write(Path::new(&out).join("isolated.js"), isolated)?;
    fs::write(Path::new(&out).join(HOOK), format!("'use strict';\n{{\n{}}}\n", join(&[HOOK.into()])?))
}

/// The modules share one scope, where a name declared twice is a syntax error. Comment lines go because every
/// document parses the result.
fn join(modules: &[String]) -> io::Result<String> {
    let mut joined = String::new();
    for name in modules {
        for line in fs::read_to_string(Path::new(SCRIPTS).join(name))?.lines().map(str::trim) {
            let is_comment_line = line.starts_with("//") || line.starts_with("/**") && line.ends_with("*/");
            if !(line.is_empty() || is_comment_line || line.starts_with("import ") || line == "export {};") {
                joined += line.strip_prefix("export ").unwrap_or(line);
                joined.push('\n');
            }
        }
    }
    Ok(joined)
}
