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

const WIDE: &str = r#"<body style="margin: 0"><div style="position: relative; width: 1200px; height: 3000px">
    <style>div > *, #bar { position: absolute; border: 0; padding: 0 }</style>
    <button style="left: 1100px; top: 2900px; width: 60px; height: 40px; background: red" onclick="say('far')">Far</button>
    <button style="left: 10px; top: 10px" onclick="say('near')">Near</button>
    <input style="left: 900px; top: 900px" aria-label=Name>
    <iframe style="left: 800px; top: 1500px" id=frame></iframe>
    <canvas style="left: 100px; top: 2000px" width=1000 height=100 onclick="say(`${event.offsetX},${event.offsetY}`)"></canvas>
    </div><button id=bar style="position: fixed; right: 0; bottom: 0" onclick="say('fixed')">Fixed</button><p id=log>Log:</p>
    <script>const say = word => log.append(` ${word}`); frame.src = `//localhost:${location.port}/inner`</script>"#;

#[tokio::test]
async fn a_click_reaches_all_that_a_finger_can_swipe_to_on_a_page_wider_than_the_phone() {
    let with = |scale: &str| format!("<!doctype html><meta name=viewport content='width=device-width{scale}'>{WIDE}");
    let inner = "<button onclick='this.textContent = `Pressed inside`'>Framed</button>";
    let site =
        Site::with_pages(&[("/panned", &with(", initial-scale=1")), ("/shrunk", &with("")), ("/inner", inner)]).await;
    let client = common_client().await;
    for path in ["/panned", "/shrunk"] {
        let options =
            json!({ "url": site.url(path), "viewport_width": 400, "viewport_height": 700, "is_mobile": true });
        let session = client.open_with(options).await;
        let act = async |command: Value| session.call("act", json!({ "commands": [command] })).await.ok();
        session.click("Far").await.shows("Log: far");

        let taken = session.call("screenshot", json!({})).await.ok();
        let picture =
            image::load_from_memory(&client.get(taken.str("screenshot_path")).await.body).unwrap().into_rgb8();
        let (x, y, _) = picture.enumerate_pixels().find(|(.., pixel)| pixel.0 == [255, 0, 0]).unwrap();
        assert_eq!(act(json!({ "action": "click", "at": [x + 9, y + 9] })).await["results"][0]["hit"]["name"], "Far");
        let element = session.call("screenshot", json!({ "element": "Far" })).await.ok();
        let element =
            image::load_from_memory(&client.get(element.str("screenshot_path")).await.body).unwrap().into_rgb8();
        assert_eq!(element.get_pixel(5, 5).0, [255, 0, 0], "{path}");

        session.click("Near").await;
        session.click("Fixed").await.shows("Log: far far near fixed");
        session.type_into("Name", "Ada").await.shows(r#"value="Ada""#);
        session.click("Near").await;
        session.click("Framed").await.shows("Pressed inside");
        for at in [[950, 50], [20, 50]] {
            let clicked = act(json!({ "action": "click", "selector": "canvas", "at": at })).await;
            clicked.shows(&format!(" {},{}", at[0], at[1]));
        }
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
