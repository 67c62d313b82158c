//! The files that the service makes for a page, in a page of its own.

use super::Stage;
use crate::support::json;

#[tokio::test]
async fn a_printout_and_an_embedded_pdf_get_the_token_only_if_their_page_would() {
    let stage = Stage::start().await;
    for run in stage.runs().await {
        for (site, earned) in [(&stage.local, true), (&stage.foreign, false)] {
            let run = run.again();
            let session = run.open(&site.url("/status")).await;
            let (picture, file) = (run.local_url("picture"), run.local_url("file"));
            let html = json!(format!("<img src={picture}><embed type=application/pdf src={file}>"));
            session.evaluate(&format!("document.body.innerHTML = {html}; print()")).await;
            session.snapshot().await;
            run.expect(earned, ["picture", "file"]).await;
        }
    }
    stage.finish();
}
