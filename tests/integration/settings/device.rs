use percent_encoding::percent_decode_str;

use super::*;

const DEVICE: &str = "[devicePixelRatio, navigator.maxTouchPoints, matchMedia('(prefers-color-scheme: dark)').matches,
    (await navigator.permissions.query({ name: 'camera' })).state, screen.width]";

#[tokio::test]
async fn the_device_holds_in_frames_and_new_tabs_and_after_a_restore() {
    // Chromium gives a cross-site frame no density of its own.
    let inner = format!("<script type=module>document.body.append(JSON.stringify({DEVICE}.slice(1, 3)))</script>");
    let framed = "<script>document.write(`<iframe src='//localhost:${location.port}/inner'></iframe>`)</script>";
    let site = Site::with_pages(&[("/", framed), ("/inner", &inner)]).await;
    let options = json!({
        "url": site.url("/"), "viewport_width": 400, "device_scale_factor": 2.5, "is_mobile": true, "has_touch": true,
        "color_scheme": " Dark", "permissions": ["camera"], "geolocation": { "latitude": 48.1, "longitude": -11.5 },
    });
    let session = fresh_client().await.with_scopes(&["evaluate"]).open_with(options).await;
    let check = async || {
        until("the frame", async || session.snapshot().await.has("[1,true]")).await;
        assert_eq!(session.evaluate(DEVICE).await, json!([2.5, 1, true, "granted", 400]));
        let place =
            "new Promise((done) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.longitude)))";
        assert_eq!(session.evaluate(place).await, -11.5);
    };
    check().await;
    let tab = session.call("open_tab", json!({ "url": site.url("/") })).await.ok()["tab_id"].clone();
    session.call("select_tab", json!({ "tab_id": tab })).await.ok();
    check().await;
    session.park().await;
    check().await;
    let plain = session.client.open(&site.url("/")).await;
    assert_eq!(plain.evaluate(&format!("{DEVICE}.slice(0, 3)")).await, json!([1, 0, false]));
}

#[tokio::test]
async fn a_pictures_pixel_is_a_point_to_click_on_any_device() {
    let body = "<body style='margin: 0; height: 5000px'><button onclick='fetch(`/pressed${location.search}`)'
        style='position: absolute; left: 300px; top: 3000px; width: 30px; height: 30px; border: 0; background: red'>Go</button>";
    let fitted = format!("<meta name=viewport content='width=device-width'>{body}");
    let site = Site::with_pages(&[("/wide", body), ("/fitted", &fitted)]).await;
    let client = common_client().await;
    for (path, is_mobile, width) in [("/wide", false, 400), ("/fitted", true, 400), ("/wide", true, 980)] {
        let options = json!({
            "url": site.url(path), "viewport_width": 400, "viewport_height": 600, "device_scale_factor": 3,
            "is_mobile": is_mobile,
        });
        let (session, before) = (client.open_with(options).await, site.requests_to("/pressed").len());
        session.click("Go").await;
        let taken = session.call("screenshot", json!({})).await.ok();
        let picture =
            image::load_from_memory(&client.get(taken.str("screenshot_path")).await.body).unwrap().into_rgb8();
        assert_eq!(
            (picture.width(), &taken["width"], &taken["height"]),
            (width, &json!(width), &json!(picture.height()))
        );
        let (x, y, _) = picture.enumerate_pixels().find(|(.., pixel)| pixel.0 == [255, 0, 0]).unwrap();
        session.call("act", json!({ "commands": [{ "action": "click", "at": [x + 5, y + 5] }] })).await.ok();
        assert_eq!(site.requests_to("/pressed").len(), before + 2, "{path} {is_mobile}");
        assert_eq!(session.call("watch", json!({})).await.ok()["width"], width);
        let element = session.call("screenshot", json!({ "element": "Go" })).await.ok();
        let element =
            image::load_from_memory(&client.get(element.str("screenshot_path")).await.body).unwrap().into_rgb8();
        assert_eq!((element.dimensions(), element.get_pixel(3, 3).0), ((30, 30), [255, 0, 0]));
    }
}

#[tokio::test]
async fn workers_have_the_user_agent_and_the_locale_and_client_hints_stay() {
    let client = common_client().await;
    for user_agent in [Some("Clerk/1 (Windows NT 10.0)"), None] {
        let site = site_with_workers().start().await;
        let options = json!({ "url": site.url("/controlled"), "locale": "de-DE", "user_agent": user_agent });
        let _session = client.open_with(options).await;
        for seen in reports(&site).await {
            let expected = format!("{} de-DE true 1,5", seen.header("user-agent").unwrap());
            assert!(percent_decode_str(&seen.query).decode_utf8_lossy().ends_with(&expected), "{seen:?}");
            assert!(seen.header("accept-language").unwrap().starts_with("de-DE"), "{seen:?}");
        }
        for seen in site.requests_to("/controlled") {
            assert!(seen.header("user-agent").unwrap().starts_with(user_agent.unwrap_or("Mozilla")), "{seen:?}");
            assert!(seen.header("sec-ch-ua").unwrap().contains("Chromium"), "{seen:?}");
            assert_eq!(seen.header("sec-ch-ua-platform") == Some("\"Windows\""), user_agent.is_some());
        }
    }
}
