//! Generates clients from the committed document, and runs the examples with them.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::shop;
use crate::support::*;

/// A copy of an example, beside which its client is generated.
fn copy_of(example: &str) -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let copy = folder.path().join(Path::new(example).file_name().unwrap());
    std::fs::copy(project_path(example), &copy).unwrap();
    (folder, copy)
}

async fn assert_runs_the_main_job(example: Script) {
    let (client, site) = (common_client().await, shop().await);
    let example = example.arg(site.url("/index.html")).env("TABYARD_URL", &client.url);
    let printed = example.env("TABYARD_TOKEN", &client.token).run().await;
    assert!(printed.contains("| Copper kettle | 42.00 | Refunded |"), "{printed}");
    assert!(printed.ends_with("open type type click click close\n"), "{printed}");
}

#[tokio::test]
async fn the_python_example_runs_on_a_generated_client() {
    let (folder, example) = copy_of("examples/python/refund.py");
    let programs = project_path("target/test-venv/bin");
    let generator = Script::new(programs.join("openapi-python-client")).env("PATH", &programs);
    let generator = ["generate", "--meta", "none", "--fail-on-warning", "--path"].iter().fold(generator, Script::arg);
    let generator = generator.arg(project_path("openapi/openapi.json"));
    generator.arg("--output-path").arg(folder.path().join("tabyard_client")).run().await;
    assert_runs_the_main_job(Script::new(programs.join("python")).arg(example)).await;
}

#[tokio::test]
async fn the_typescript_example_runs_on_a_generated_client() {
    let (folder, example) = copy_of("examples/typescript/refund.mts");
    let packages = project_path("tests/web/node_modules");
    std::os::unix::fs::symlink(&packages, folder.path().join("node_modules")).unwrap();
    let program = |name| Script::new(packages.join(".bin").join(name));

    let generator = program("openapi-typescript").arg(project_path("openapi/openapi.json"));
    generator.arg("--output").arg(folder.path().join("tabyard.d.ts")).run().await;
    let flags = ["--strict", "--skipLibCheck", "--module", "nodenext", "--types", "node", "--typeRoots"];
    flags.iter().fold(program("tsc"), Script::arg).arg(packages.join("@types")).arg(&example).run().await;
    assert_runs_the_main_job(Script::new("node").arg(example.with_extension("mjs"))).await;
}
