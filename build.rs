//! Joins the page script's modules, so that building needs no Node.

use std::{
    collections::HashSet,
    env, fs, io,
    path::{Path, PathBuf},
};

const SCRIPTS: &str = "src/page/script";

fn main() -> io::Result<()> {
    // `sqlx::migrate!` and `include_dir!` cannot see a new file by themselves.
    println!("cargo:rerun-if-changed=migrations");
    println!("cargo:rerun-if-changed=src/dashboard/files");
    println!("cargo:rerun-if-changed={SCRIPTS}");

    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    let (isolated, hook) = (bundle("main.js")?, bundle("hook/main.js")?);
    fs::write(out.join("isolated.js"), format!("'use strict';\nif (!globalThis.tabyard?.call) {{\n{isolated}}}\n"))?;
    let databases = bundle("databases/main.js")?;
    fs::write(out.join("databases.js"), format!("request => {{\n{databases}return runDatabaseCall(request);\n}}"))?;
    fs::write(out.join("hook.js"), format!("'use strict';\n{{\n{hook}}}\n"))
}

/// An entry and all that it imports. They share one scope, so no two may declare the same name.
fn bundle(entry: &str) -> io::Result<String> {
    let mut bundle = Bundle::default();
    bundle.add(&Path::new(SCRIPTS).join(entry))?;
    Ok(bundle.code)
}

#[derive(Default)]
struct Bundle {
    code: String,
    added: Vec<PathBuf>,
    names: HashSet<String>,
    /// The chain of imports that led to the module being added.
    importers: Vec<PathBuf>,
}

impl Bundle {
    /// Adds a module after those that it imports. Comment lines go, because every document parses the result.
    fn add(&mut self, module: &Path) -> io::Result<()> {
        let module = module.canonicalize()?;
        if self.importers.contains(&module) {
            return Err(io::Error::other(format!("these modules import each other: {:?}", self.importers)));
        }
        if self.added.contains(&module) {
            return Ok(());
        }
        self.importers.push(module.clone());
        let mut is_in_comment = false;
        for line in fs::read_to_string(&module)?.lines() {
            if let Some(name) = top_level_name(line).filter(|name| !self.names.insert((*name).into())) {
                return Err(io::Error::other(format!("{name} in {} is also declared elsewhere", module.display())));
            }
            let line = line.trim();
            if is_in_comment || line.starts_with("/**") && (line.ends_with("*/") || !line.contains("*/")) {
                is_in_comment = !line.ends_with("*/");
            } else if let Some(import) = line.strip_prefix("import ") {
                let path = import.split('\'').nth(1).ok_or_else(|| io::Error::other("write an import on one line"))?;
                self.add(&module.with_file_name(path))?;
            } else if !(line.is_empty() || line.starts_with("//")) {
                self.code.extend(line.strip_prefix("export ").unwrap_or(line).encode_utf16().map(as_ascii));
                self.code.push('\n');
            }
        }
        self.added.extend(self.importers.pop());
        Ok(())
    }
}

/// One character beyond ASCII would double the size of the whole script in each page's process.
fn as_ascii(unit: u16) -> String {
    u8::try_from(unit)
        .ok()
        .filter(u8::is_ascii)
        .map_or_else(|| format!("\\u{unit:04x}"), |byte| char::from(byte).into())
}

/// What a line declares, if it is not indented.
fn top_level_name(line: &str) -> Option<&str> {
    let line = line.trim_start_matches("export ").trim_start_matches("async ");
    let rest = ["function ", "function* ", "const ", "let ", "class "].iter().find_map(|it| line.strip_prefix(it))?;
    rest.split(|it: char| !it.is_alphanumeric() && it != '_').next().filter(|name| !name.is_empty())
}
