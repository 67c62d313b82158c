//! The Python and TypeScript clients, by their own tests, against the real service.

use crate::support::*;

async fn run_against_service(tests: Script) {
    let (client, site) = (fresh_client().await.with_scopes(&["approve"]), Site::start().await);
    let tests = tests.env("TABYARD_URL", &client.url).env("TABYARD_TOKEN", &client.token);
    tests.env("SITE_URL", site.url("")).run_as_suite().await;
}

#[tokio::test]
async fn the_python_client_passes_its_tests() {
    let pytest = Script::new(project_path("target/test-venv/bin/python")).arg("-m").arg("pytest").arg("--quiet");
    run_against_service(pytest.in_folder(&project_path("clients/python"))).await;
}

#[tokio::test]
async fn the_typescript_client_and_its_browser_toolset_pass_their_tests() {
    run_against_service(Script::new("npm").arg("test").in_folder(&project_path("clients/typescript"))).await;
}
