//! Boxes and points against the pixels of a screenshot.

use regex::Regex;

use crate::support::*;

const MAGENTA: [u8; 3] = [255, 0, 255];

/// The bounds of the magenta pixels, as x, y, width and height.
fn painted_bounds(png: &[u8]) -> [i64; 4] {
    let picture = image::load_from_memory(png).unwrap().into_rgb8();
    let painted = picture.enumerate_pixels().filter(|(.., pixel)| pixel.0 == MAGENTA);
    let (xs, ys): (Vec<_>, Vec<_>) = painted.map(|(x, y, _)| (i64::from(x), i64::from(y))).unzip();
    let (x, y) = (*xs.iter().min().unwrap(), *ys.iter().min().unwrap());
    [x, y, xs.iter().max().unwrap() + 1 - x, ys.iter().max().unwrap() + 1 - y]
}

#[tokio::test]
async fn boxes_and_points_agree_with_the_picture_through_frames() {
    let site = Site::start().await;
    let options = json!({"url": site.url("/points-target.html"), "viewport_width": 640, "viewport_height": 420});
    let session = common_client().await.open_with(options).await;
    let magenta = Regex::new(r"\[(el_\d+)\][^\[]* color=magenta box=(\d+),(\d+),(\d+),(\d+)").unwrap();
    let framed = "/frame-host.html?src=/points-target.html";
    for page in [
        "/points-target.html".to_owned(),
        format!("{framed}&frame=margin:40px;border:7px solid;padding:11px"),
        format!("{framed}&same&frame=zoom:1.5;padding:4px"),
        format!("{framed}&stage=zoom:0.75&frame=margin:40px;border:7px solid"),
        format!("{framed}&frame=margin:60px;transform:rotate(20deg) scale(0.8)"),
        format!("{framed}&frame=margin:60px;transform:perspective(500px) rotateY(35deg)"),
        format!(
            "/frame-host.html?frame=margin:30px;scale:1.2&src={}",
            framed.replace('?', "%3F") + "%26frame=rotate:-8deg"
        ),
    ] {
        let commands = json!([{"action": "navigate", "url": site.url(&page)}]);
        let body = json!({"commands": commands, "boxes": true, "include_screenshot": true, "settle_ms": 10_000});
        let seen = session.call("act", body).await.ok();
        let found = magenta.captures(seen.snapshot()).unwrap_or_else(|| panic!("{page}: {seen:?}"));
        let stated = [2, 3, 4, 5].map(|group| found[group].parse::<i64>().unwrap());
        let painted = painted_bounds(&session.client.get(seen.str("screenshot_path")).await.body);
        // Slanted edges are blended, so they are not quite magenta.
        assert!(stated.iter().zip(painted).all(|(a, b)| (a - b).abs() <= 4), "{page}: {stated:?} and {painted:?}");

        let [x, y, width, height] = painted;
        let commands = json!([
            {"action": "click", "at": [x + width / 2, y + height / 2]},
            {"action": "click", "ref": &found[1], "at": [width / 2, height / 2]},
        ]);
        let clicked = session.call("act", json!({"commands": commands})).await.ok();
        assert!(clicked.list("results").iter().all(|it| it["hit"]["ref"] == found[1]), "{page}: {clicked:?}");
        assert_eq!(clicked.snapshot().matches("RESULT target end").count(), 2, "{page}: {clicked:?}");
    }
}
