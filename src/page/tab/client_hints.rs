//! The client hints that agree with a user agent. A browser that is given only the user agent sends none.

use crate::cdp::commands::{Brand, ClientHints};

/// A word of a user agent, the platform that it shows, and the word before that platform's version.
const PLATFORMS: [(&str, &str, &str); 7] = [
    ("Android", "Android", "Android "),
    ("iPhone", "iOS", "iPhone OS "),
    ("iPad", "iOS", "CPU OS "),
    ("Macintosh", "macOS", "Mac OS X "),
    ("Windows", "Windows", "Windows NT "),
    ("CrOS", "Chrome OS", "CrOS "),
    ("Linux", "Linux", "Linux "),
];

/// What `user_agent` does not say is taken from `own`, the browser's.
pub(super) fn client_hints(user_agent: &str, own: &str, is_mobile: bool) -> ClientHints {
    let platform_of = |text: &str| PLATFORMS.into_iter().find(|(word, ..)| text.contains(word));
    let (_, platform, before_version) = platform_of(user_agent).or_else(|| platform_of(own)).unwrap_or_default();
    let chromium = version_after(user_agent, "Chrome/").or_else(|| version_after(own, "Chrome/"));
    let product = match version_after(user_agent, " Edg/") {
        Some(version) => Some(("Microsoft Edge", version)),
        None => version_after(user_agent, " Chrome/").map(|version| ("Google Chrome", version)),
    };
    // Every browser adds a brand that does not exist, so that sites cannot rely on the list.
    let names =
        [("Chromium", chromium.unwrap_or_default()), ("Not:A-Brand", "8.0.0.0".into())].into_iter().chain(product);
    let full_version_list: Vec<_> = names.map(|(brand, version)| Brand { brand, version }).collect();
    let major = |it: &Brand| Brand { version: it.version.chars().take_while(char::is_ascii_digit).collect(), ..*it };
    ClientHints {
        brands: full_version_list.iter().map(major).collect(),
        full_version_list,
        platform,
        platform_version: version_after(user_agent, before_version).unwrap_or_default(),
        architecture: if matches!(platform, "Android" | "iOS") { "arm" } else { "x86" },
        model: "",
        mobile: is_mobile || user_agent.contains("Mobile"),
    }
}

fn version_after(text: &str, before: &str) -> Option<String> {
    let rest = text.split_once(before)?.1.replace('_', ".");
    Some(rest.chars().take_while(|it| it.is_ascii_digit() || *it == '.').collect()).filter(|it: &String| !it.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hints_follow_the_user_agent_as_far_as_it_goes() {
        let summary = |user_agent: &str| {
            let hints = client_hints(user_agent, "Mozilla/5.0 (X11; Linux x86_64) HeadlessChrome/156.0.0.0", false);
            let brands: Vec<_> = hints.brands.iter().map(|it| format!("{} {}", it.brand, it.version)).collect();
            format!("{} {} {} {}", hints.platform, hints.platform_version, hints.mobile, brands.join(", "))
        };
        assert_eq!(summary("Clerk/1"), "Linux  false Chromium 156, Not:A-Brand 8");
        assert_eq!(
            summary("Mozilla/5.0 (Linux; Android 14; K) Chrome/140.0.1.2 Mobile Safari/537.36"),
            "Android 14 true Chromium 140, Not:A-Brand 8, Google Chrome 140"
        );
        assert_eq!(
            summary("Mozilla/5.0 (Macintosh; Intel Mac OS X 10_15_7) Chrome/140.0.0.0 Edg/141.0.0.0"),
            "macOS 10.15.7 false Chromium 140, Not:A-Brand 8, Microsoft Edge 141"
        );
    }
}
