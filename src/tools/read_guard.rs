//! Checks that a tab is where the caller believes it is.

use url::Url;

use crate::{
    contract::{Code, Error, NavigationSource, Result, quote},
    net::Login,
    page::Tab,
    session::Call,
};

/// Fails unless the tab is at `expected_url` and has left `source`, where those are given.
pub fn check_arrived(
    call: &Call,
    tab: &Tab,
    expected_url: Option<&str>,
    source: Option<&NavigationSource>,
) -> Result<()> {
    let receipt = source.and_then(|source| call.receipt_from(source));
    let cause = if let Some(other) = receipt.as_ref().filter(|receipt| receipt.tab_id != tab.id) {
        format!("That link was followed in {0}, not in {1}. Read with tab_id {0}.", other.tab_id, tab.id)
    } else if let Some(expected) = expected_url
        && !is_at(call, tab, expected)?
    {
        let advice = "Check observed_url, then read with that as expected_url, or with only navigation_source.";
        let without_login = call.resolve(expected).ok().map(|url| Login::split_from(&url));
        let shown = without_login.filter(|(_, login)| login.is_some()).map(|(url, _)| url.to_string());
        format!("The tab is not at {}. {advice}", quote(shown.as_deref().unwrap_or(expected)))
    } else if let Some(source) = source
        && source.document_id.trim() == tab.document_id()
        && is_at(call, tab, &source.url)?
    {
        "The tab still shows the page that the link was on. Read again later, or click the link.".into()
    } else if (expected_url.is_some() || source.is_some()) && tab.shows_load_failure() {
        "That page could not be loaded. Reload it, or go back.".into()
    } else {
        return Ok(());
    };
    Err(not_observed(tab, cause).with(|more| more.receipt = receipt))
}

pub fn not_observed(tab: &Tab, detail: impl Into<String>) -> Error {
    Code::TransitionNotObserved.because(detail).with(|more| more.observed_url = Some(tab.url()))
}

/// Whether the tab's URL is the one that a caller wrote, however either is spelt.
pub fn is_at(call: &Call, tab: &Tab, written: &str) -> Result<bool> {
    let actual = tab.url();
    if written.trim() == actual || written.trim() == call.redactor().apply(&actual) {
        return Ok(true);
    }
    match call.resolve(written) {
        Ok(meant) => Ok(is_same_place(&meant, &actual)),
        Err(error) if error.code == Code::UnsupportedScheme => Ok(false),
        Err(error) => Err(error),
    }
}

pub fn is_same_place(meant: &Url, actual: &str) -> bool {
    Url::parse(actual).is_ok_and(|actual| as_browsed(actual) == as_browsed(meant.clone()))
}

/// Chromium keeps credentials and text to highlight out of a page's URL, and escapes two more characters than we do.
fn as_browsed(mut url: Url) -> String {
    if let Some((anchor, _)) = url.fragment().and_then(|fragment| fragment.split_once(":~:")) {
        let anchor = Some(anchor.to_owned()).filter(|anchor| !anchor.is_empty());
        url.set_fragment(anchor.as_deref());
    }
    let rest = &url[url::Position::BeforeHost..];
    format!("{}://{}", url.scheme(), rest.replace('|', "%7C").replace('^', "%5E"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_spellings_of_one_url_are_the_same_place() -> Result<(), url::ParseError> {
        for (meant, actual, is_same) in [
            ("HTTP://Example.com:80", "http://example.com/", true),
            ("http://ada:secret@example.com/a|b^", "http://example.com/a%7Cb%5E", true),
            ("http://example.com/#top:~:text=word", "http://example.com/#top", true),
            ("http://example.com/#:~:text=word", "http://example.com/", true),
            ("http://example.com/a", "http://example.com/a/", false),
            ("http://example.com/a%2Fb", "http://example.com/a/b", false),
            ("http://example.com/#/a", "http://example.com/#/b", false),
            ("http://example.com/", "https://example.com/", false),
        ] {
            assert_eq!(is_same_place(&Url::parse(meant)?, actual), is_same, "{meant}");
        }
        Ok(())
    }
}
