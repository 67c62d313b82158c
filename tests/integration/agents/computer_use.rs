//! What a model that works from pictures needs.

use base64::prelude::*;
use reqwest::Method;

use super::node_tests;
use crate::support::*;

/// No PNG of it is small.
const NOISE: &str = "<body style=margin:0><canvas width=1400 height=1200></canvas><script>
    const pen = document.querySelector('canvas').getContext('2d'), noise = pen.createImageData(1400, 1200);
    noise.data.forEach((_, at) => noise.data[at] = at % 4 == 3 ? 255 : Math.random() * 256);
    pen.putImageData(noise, 0, 0);</script>";

#[tokio::test]
async fn the_adapter_runs_scripted_actions() {
    node_tests("computer-use", &common_client().await, &Site::start().await).run().await;
}

#[tokio::test]
async fn a_picture_over_mcp_fits_what_hosts_accept() {
    let site = Site::with_pages(&[("/long", "<body style='margin:0;height:4000px'>Long"), ("/noise", NOISE)]).await;
    let client = common_client().await;
    for (page, width, size, scale) in [("/long", 400, (200, 2000), Some("0.5")), ("/noise", 1400, (1400, 1200), None)] {
        let session = client.open_with(json!({"url": site.url(page), "viewport_width": width})).await;
        let arguments = json!({"session_id": session.id, "full_page": true, "timeout_ms": 30_000});
        let params = json!({"name": "browser_screenshot", "arguments": arguments});
        let request = client.request(Method::POST, "/mcp").header("accept", "application/json, text/event-stream");
        let call = json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
        let reply = Reply::of(request.json(&call)).await.ok();
        let content = &reply["result"]["content"];
        let (text, data) = (content[0]["text"].as_str().unwrap(), content[1]["data"].as_str().unwrap());

        let bytes = BASE64_STANDARD.decode(data).unwrap();
        let picture = image::ImageReader::new(std::io::Cursor::new(bytes)).with_guessed_format().unwrap();
        assert_eq!(content[1]["mimeType"], picture.format().unwrap().to_mime_type());
        assert!(picture.into_dimensions().unwrap() == size && data.len() < 5_000_000, "{text}");
        assert_eq!(text.split_once("image_scale: ").and_then(|(_, rest)| Some(rest.split_once(". ")?.0)), scale);
    }
}
