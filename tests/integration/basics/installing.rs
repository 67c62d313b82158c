//! The archive and the wheel that `scripts/package` makes, here of the binary under test.

use std::path::{Path, PathBuf};

use crate::support::*;

fn only_file(folder: &Path, ending: &str) -> PathBuf {
    let files = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.into_iter().find(|file| file.to_string_lossy().ends_with(ending)).unwrap()
}

#[tokio::test]
async fn the_archive_and_the_wheel_do_the_main_job_without_rust() {
    let (site, janitor) = (Site::builder().folder("examples/shop").start().await, Janitor::hire());
    let (home, python) = (janitor.folder(), project_path("target/test-venv/bin/python"));
    let packaging = Script::new(project_path("scripts/package")).env("PYTHON", &python).arg(home.join("dist"));
    packaging.arg(env!("CARGO_BIN_EXE_tabyard")).run().await;

    let unpacking = Script::new("tar").in_folder(home).arg("--strip-components=1").arg("-xzf");
    unpacking.arg(only_file(&home.join("dist"), ".tar.gz")).run().await;
    let installing = ["-m", "pip", "install", "--no-index", "--no-deps", "--target", "wheel"];
    let installing = installing.iter().fold(Script::new(&python).in_folder(home), Script::arg);
    installing.arg(only_file(&home.join("dist"), ".whl")).run().await;
    assert!(home.join("wheel/tabyard/py.typed").exists());

    // A folder may hold cargo beside the system's own programs, so those are linked one by one.
    let programs = home.join("programs");
    std::fs::create_dir(&programs).unwrap();
    for program in std::fs::read_dir("/usr/bin").unwrap().map(|entry| entry.unwrap()) {
        if !["cargo", "rustc", "rustup"].iter().any(|name| program.file_name() == *name) {
            std::os::unix::fs::symlink(program.path(), programs.join(program.file_name())).unwrap();
        }
    }
    for (binary, user) in [(home.join("tabyard"), "archive"), (home.join("wheel/bin/tabyard"), "wheel")] {
        let run = async |arguments: &[&str]| {
            let command = Script::new(&binary).in_folder(home).env("PATH", &programs).env("TMPDIR", home);
            let command = command.env("TABYARD_DATA_DIR", home.join("data")).env("TABYARD_EGRESS_ALLOW", "127.0.0.1");
            arguments.iter().fold(command, Script::arg).run().await
        };
        run(&["open", &site.url("/index.html"), "--timeout-ms", "60000"]).await;
        run(&["type", "User", user]).await;
        let signed_in = run(&["type", "Password", "Oolong+42", "--press-enter"]).await;
        assert!(signed_in.contains(&format!("Signed in as {user}")), "{signed_in}");
        run(&["close"]).await;
        run(&["stop"]).await;
    }
}
