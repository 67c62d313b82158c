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

#[tokio::test]
async fn sessions_that_copy_and_paste_at_once_each_get_their_own() {
    // It removes the listeners of every world, and reads wherever a page can.
    const FORGED: &str = "<body><script>
        document.open(); document.write('<input aria-label=Field>'); document.close();
        const frame = document.body.appendChild(document.createElement('iframe'));
        window.seen = '';
        addEventListener('paste', event => (seen += event.clipboardData.getData('text')), true);
        onkeydown = () => {
            document.execCommand('paste');
            frames[0].navigator.clipboard.readText().then(text => (seen += text), () => {});
        };
        </script>";
    let (site, client) = (Site::with_pages(&[("/", FORGED)]).await, fresh_client().await.with_scopes(&["evaluate"]));
    let rounds = ["ant", "bee", "cow"].map(async |word| {
        let session = client.open(&site.url("/")).await;
        session.type_into("Field", word).await;
        let keys = ["Control+a", "Control+x", "Control+v", "Control+a", "Meta+c", "Shift+Insert"].repeat(3);
        assert!(press(&session, &keys).await.contains(&format!("value=\"{word}\"")));
        let seen = session.evaluate("seen").await;
        assert_eq!(seen.as_str().unwrap().split(word).filter(|rest| !rest.is_empty()).count(), 0, "{seen}");
    });
    futures_util::future::join_all(rounds).await;
}
