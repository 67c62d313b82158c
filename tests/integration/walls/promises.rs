//! `docs/security.md` names a test for each promise.

use std::fs;
use std::path::Path;

use crate::support::project_path;

fn rust_source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| rust_source(&entry.unwrap().path())).collect(),
        Err(_) if path.extension().is_some_and(|kind| kind == "rs") => fs::read_to_string(path).unwrap(),
        Err(_) => String::new(),
    }
}

#[test]
fn every_test_that_the_security_page_names_exists() {
    let source = ["src", "tests/integration"].map(|folder| rust_source(&project_path(folder))).concat();
    let page = fs::read_to_string(project_path("docs/security.md")).unwrap();
    let is_test_name = |code: &&str| code.matches('_').count() >= 3 && !code.contains(char::is_uppercase);
    let names: Vec<_> = page.split('`').skip(1).step_by(2).filter(is_test_name).collect();
    let missing: Vec<_> = names.iter().filter(|name| !source.contains(&format!("fn {name}("))).collect();
    assert!(!names.is_empty() && missing.is_empty(), "{missing:?}");
}
