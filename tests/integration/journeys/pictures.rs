use base64::prelude::*;

use super::*;

const RED: [u8; 3] = [255, 0, 0];
const BLUE: [u8; 3] = [0, 0, 255];
const WHITE: [u8; 3] = [255, 255, 255];
const LABEL: [u8; 3] = [214, 0, 108];
const TALL: &str = r#"<!doctype html><body style="margin:0"><div style="height:2000px;background:#f00"></div>
    <button aria-label=Swatch style="display:block;margin-left:50px;width:200px;height:100px;border:0;background:#00f"></button>
    <div role=img aria-label=Poster style="height:900px;width:300px;background:#00f"></div>"#;

async fn shoot(session: &Session, mut body: Value) -> Reply {
    body["inline"] = json!(true);
    session.call("screenshot", body).await.ok()
}

/// Has the browser decode a picture, checks its stated size, and gives its colours at these points.
async fn colours(session: &Session, picture: &Reply, points: &[[u32; 2]]) -> Vec<[u8; 3]> {
    let script = format!(
        "(async () => {{
          const bytes = Uint8Array.from(atob('{}'), letter => letter.charCodeAt(0));
          const image = await createImageBitmap(new Blob([bytes]));
          const canvas = new OffscreenCanvas(1, 1).getContext('2d');
          const at = ([x, y]) => (canvas.drawImage(image, -x, -y), [...canvas.getImageData(0, 0, 1, 1).data].slice(0, 3));
          return [image.width, image.height, {}.map(at)];
        }})()",
        picture.str("data"),
        json!(points)
    );
    let decoded = session.evaluate(&script).await;
    assert_eq!((&decoded[0], &decoded[1]), (&picture["width"], &picture["height"]));
    serde_json::from_value(decoded[2].clone()).unwrap()
}

fn size(picture: &Reply) -> [u64; 2] {
    ["width", "height"].map(|side| picture[side].as_u64().unwrap())
}

#[tokio::test]
async fn shows_the_viewport_the_whole_page_or_one_element() {
    let (_site, session) = visit(&[("/", TALL)]).await;
    let viewport = shoot(&session, json!({})).await;
    assert_eq!((size(&viewport), colours(&session, &viewport, &[[9, 719]]).await), ([1280, 720], vec![RED]));
    session.evaluate("scrollTo(0, 500)").await;
    let whole = shoot(&session, json!({ "full_page": true })).await;
    assert_eq!((size(&whole), &whole["truncated"]), ([1280, 3000], &json!(false)));
    assert_eq!(colours(&session, &whole, &[[60, 1999], [60, 2000], [400, 2999]]).await, [RED, BLUE, WHITE]);
    assert_eq!(session.evaluate("[scrollY, innerHeight]").await, json!([500, 720]));

    for (element, [width, height]) in [(session.opened.id_of("Swatch").as_str(), [200, 100]), ("Poster", [300, 900])] {
        let part = shoot(&session, json!({ "element": element })).await;
        assert_eq!(size(&part), [width, height].map(u64::from));
        assert_eq!(colours(&session, &part, &[[0, 0], [width - 1, height - 1]]).await, [BLUE, BLUE]);
    }
    session.call("screenshot", json!({ "element": "Swatch", "full_page": true })).await.refused("invalid_request");
    session.call("screenshot", json!({ "element": "Absent", "timeout_ms": 0 })).await.refused("element_not_found");
}

#[tokio::test]
async fn each_format_is_stored_and_served_as_itself() {
    let (_site, session) = visit(&[("/", "<button>Go</button>")]).await;
    for (format, signature) in [("png", b"\x89PNG".as_slice()), ("jpeg", b"\xff\xd8\xff"), ("webp", b"RIFF")] {
        for annotate in [false, true] {
            let picture = shoot(&session, json!({ "format": format, "annotate": annotate })).await;
            let served = session.client.get(picture.str("screenshot_path")).await.ok();
            assert_eq!(served.header("content-type"), Some(format!("image/{format}").as_str()));
            assert!(served.body.starts_with(signature));
            assert_eq!(BASE64_STANDARD.encode(&served.body), picture.str("data"));
        }
    }
    session.call("screenshot", json!({ "format": "gif" })).await.refused("invalid_request");
}

#[tokio::test]
async fn a_picture_is_cut_at_8000_pixels_a_side_and_says_so() {
    let site = Site::with_pages(&[("/", "<!doctype html><body style='margin:0'><div id=box></div>")]).await;
    let session = common_client()
        .await
        .open_with(json!({ "url": site.url("/"), "viewport_width": 200, "viewport_height": 200 }))
        .await;
    for (css, expected) in [("height:50000px", [200, 8000]), ("width:9000px;height:200px", [8000, 200])] {
        session.evaluate(&format!("box.style = 'background:#00f;{css}'")).await;
        let cut = shoot(&session, json!({ "full_page": true })).await;
        assert_eq!((size(&cut), &cut["truncated"]), (expected.map(u64::from), &json!(true)));
        assert!(cut.str("note").contains("8,000"));
        assert_eq!(colours(&session, &cut, &[expected.map(|side| side - 1)]).await, [BLUE]);
    }
}

#[tokio::test]
async fn annotate_marks_what_can_be_seen_and_never_touches_the_page() {
    let page = r#"<!doctype html><style>body { margin: 0 } button, iframe { position: absolute; border: 0; background: #00f;
        width: 100px; height: 40px } ::backdrop { background: #f00 }</style>
        <button style="left:100px;top:100px">A</button><button style="left:100px;top:1500px">Far</button>
        <button style="left:300px;top:100px">Covered</button>
        <div style="position:absolute;left:290px;top:80px;width:130px;height:80px;background:#fff"></div>
        <div style="position:absolute;left:500px;top:100px;width:200px;height:50px;overflow:auto">
          <button style="top:1000px">Scrolled away</button></div>
        <script>document.write(`<iframe style="left:800px;top:200px;width:300px;height:200px;background:#fff"
          src="//localhost:${location.port}/framed"></iframe>`)</script>"#;
    let framed = "<button style='position:absolute;left:50px;top:50px;width:100px;height:40px'>B</button>";
    let (_site, session) = visit(&[("/", page), ("/framed", framed)]).await;
    session.evaluate("changes = 0; new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true })").await;
    let plain = shoot(&session, json!({})).await;

    let viewport = shoot(&session, json!({ "annotate": true })).await;
    let points = [[150, 139], [101, 95], [900, 289], [350, 139], [20, 400]];
    assert_eq!(colours(&session, &viewport, &points).await, [LABEL, LABEL, LABEL, WHITE, WHITE]);
    assert_eq!(session.evaluate("changes").await, 0);
    // The pane is unrolled for it, which is the one change that the page sees.
    let whole = shoot(&session, json!({ "annotate": true, "full_page": true })).await;
    assert_eq!(colours(&session, &whole, &[[150, 139], [150, 1539], [550, 1139]]).await, [LABEL, LABEL, LABEL]);
    session.evaluate("changes = 0").await;
    assert!(shoot(&session, json!({})).await["data"] == plain["data"]);

    let element = shoot(&session, json!({ "annotate": true, "element": "Far" })).await;
    assert_eq!(colours(&session, &element, &[[50, 39], [90, 30]]).await, [LABEL, BLUE]);
    assert_eq!(session.evaluate("changes").await, 0);
    assert_eq!(session.snapshot().await.snapshot(), session.opened.snapshot());
}

#[tokio::test]
async fn pdf_honours_the_paper_options() {
    let (_site, session) = visit(&[("/", &"<h1 style='break-after:page'>Sheet</h1>".repeat(3))]).await;
    let print = async |options: Value| {
        let printed = session.call("pdf", options).await.ok();
        let served = session.client.get(printed.str("file_path")).await.ok();
        assert!(served.header("content-type") == Some("application/pdf") && served.body.starts_with(b"%PDF-"));
        served.text()
    };
    assert_eq!(print(json!({})).await.matches("/MediaBox [0 0 595").count(), 3);
    let wide = print(json!({ "format": "Letter", "landscape": true, "page_ranges": "2-3" })).await;
    assert_eq!(wide.matches("/MediaBox [0 0 792 612]").count(), 2);
    for options in [json!({ "page_ranges": "9" }), json!({ "page_ranges": "first" }), json!({ "scale": 5 })] {
        session.call("pdf", options).await.refused("invalid_request");
    }
    session.snapshot().await.shows("Sheet");
}

#[tokio::test]
async fn a_whole_page_shows_cross_site_frames_that_are_off_screen() {
    let page = r#"<!doctype html><body style="margin:0"><div style="height:1500px"></div><script>document.write(
        `<iframe style="display:block;border:0;height:1000px" src="//localhost:${location.port}/framed"></iframe>`)</script>"#;
    let framed = "<body style='margin:0;background:#00f'><div style='height:900px;background:#f00'></div>";
    let (_site, session) = visit(&[("/", page), ("/framed", framed)]).await;
    session.evaluate("scrollTo(0, 100)").await;
    let whole = shoot(&session, json!({ "full_page": true })).await;
    let points = [[9, 1499], [9, 1500], [299, 2399], [9, 2400], [300, 2400]];
    assert_eq!(colours(&session, &whole, &points).await, [WHITE, RED, RED, BLUE, WHITE]);
    assert_eq!(session.evaluate("scrollY").await, 100);
}

#[tokio::test]
async fn an_element_is_pictured_as_far_as_it_shows_also_from_right_to_left() {
    let page = r#"<!doctype html><html dir=rtl><body style="margin:0;background:#f00"><div style="width:2000px;height:50px"></div>
        <div style="height:100px;width:200px;overflow:auto">
          <button aria-label=Tall style="display:block;width:200px;height:400px;border:0;background:#00f"></button></div>"#;
    let (_site, session) = visit(&[("/", page)]).await;
    let whole = shoot(&session, json!({ "full_page": true, "annotate": true })).await;
    assert_eq!(colours(&session, &whole, &[[1900, 449], [1900, 100], [1200, 149]]).await, [LABEL, BLUE, RED]);
    let part = shoot(&session, json!({ "element": "Tall" })).await;
    assert_eq!((size(&part), colours(&session, &part, &[[0, 0], [199, 99]]).await), ([200, 100], vec![BLUE, BLUE]));
}
