//! Runs the examples of the manual. Each `text` block is what the `sh` block before it prints.

use super::admin::Django;
use super::*;

/// The address that the manual prints for the site.
const SITE: &str = "http://127.0.0.1:8000";
const SEPARATOR: &str = "-- next example --\n";

/// Each example's commands and output.
fn examples(markdown: &str) -> Vec<(&str, &str)> {
    let mut examples = Vec::new();
    for block in markdown.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("sh", commands) => examples.push((commands, "")),
            ("text", output) => examples.last_mut().unwrap().1 = output,
            _ => {}
        }
    }
    examples
}

#[tokio::test]
async fn the_flows_print_what_the_manual_says() {
    let pages = ["docs/flows.md", "docs/files.md"].map(|page| std::fs::read_to_string(project_path(page)).unwrap());
    let examples: Vec<_> = pages.iter().flat_map(|page| examples(page)).collect();
    assert!(examples.len() >= 10);
    let (django, client, folder) = (Django::start().await, common_client().await, tempfile::tempdir().unwrap());
    let script: String = examples.iter().map(|(commands, _)| format!("{commands}printf -- '{SEPARATOR}'\n")).collect();
    let shell = Script::new("bash").arg("-c").arg(format!("set -euo pipefail; cd \"$FOLDER\"\n{script}"));
    let shell = shell.env("API", &client.url).env("TOKEN", &client.token).env("SITE", &django.url);
    let printed = shell.env("FOLDER", folder.path()).run().await.replace(&django.url, SITE);
    let outputs: Vec<_> = printed.split_terminator(SEPARATOR).collect();
    assert_eq!(outputs.len(), examples.len());
    let differing = examples.into_iter().zip(outputs).filter(|((_, expected), output)| expected != output);
    let report: Vec<_> = differing.map(|((commands, _), output)| format!("{commands}printed:\n{output}")).collect();
    assert!(report.is_empty(), "{}", report.join("\n"));
}
