//! What a browser could carry from one session to another.

use crate::support::{Session, Site, common_client, fresh_client, json, unique};

const PAGE: &str = "<input aria-label=Field><p id=found></p><script>
    found.textContent = `Found: (${document.cookie}) (${localStorage.mark ?? ''})`;
    if (location.hash) document.cookie = localStorage.mark = 'mark=left';
    </script>";

async fn press(session: &Session, keys: &[&str]) -> String {
    let presses = keys.iter().map(|key| json!({ "action": "keypress", "key": key }));
    let commands: Vec<_> = [json!({ "action": "click", "element": "Field" })].into_iter().chain(presses).collect();
    session.call("act", json!({ "commands": commands })).await.ok().snapshot().to_owned()
}

#[tokio::test]
async fn cookies_storage_profiles_and_the_clipboard_stay_with_their_tenant() {
    let (site, profile) = (Site::with_pages(&[("/", PAGE)]).await, unique("profile"));
    let (owner, stranger) = (common_client().await, fresh_client().await);
    let with_profile = |path| json!({ "url": site.url(path), "profile": profile });
    owner.open_with(with_profile("/#leave")).await.close().await;
    let own = owner.open_with(with_profile("/")).await;
    own.opened.clone().shows("Found: (mark=left) (mark=left)");
    own.type_into("Field", "copied").await;
    let pasted = press(&own, &["Control+a", "Control+c", "End", "Control+v"]).await;
    assert!(pasted.contains("copiedcopied"), "{pasted}");

    owner.open(&site.url("/")).await.opened.clone().shows("Found: () ()");
    let other = stranger.open_with(with_profile("/")).await;
    other.opened.clone().shows("Found: () ()");
    assert!(!press(&other, &["Control+v"]).await.contains("copied"));
}
