//! Origins as people write them.

use url::Url;

use super::destination::is_loopback_host;

/// Without a scheme, loopback and a port other than 443 mean `http`, and anything else `https`.
pub fn parse_origin(text: &str) -> Result<Url, String> {
    let text = text.trim();
    let invalid = |why: &str| format!("{why}; write an origin such as http://localhost:3000");
    let parsed = if text.contains("://") { Url::parse(text) } else { with_guessed_scheme(text) };
    let mut url = parsed.map_err(|error| invalid(&error.to_string()))?;
    if !matches!(url.scheme(), "http" | "https") {
        return Err(invalid("the scheme must be http or https"));
    }
    let has_login = !url.username().is_empty() || url.password().is_some();
    if has_login || !url.path().trim_matches('/').is_empty() || url.query().is_some() || url.fragment().is_some() {
        return Err(invalid("an origin has no login, path, query or fragment"));
    }
    if url.host_str().is_some_and(|host| host.contains('*')) {
        return Err(invalid("an origin names one host, without *"));
    }
    url.set_path("/");
    Ok(url)
}

fn with_guessed_scheme(text: &str) -> Result<Url, url::ParseError> {
    let secure = Url::parse(&format!("https://{text}"))?;
    let is_plain = secure.port().is_some() || secure.host().is_some_and(|host| is_loopback_host(&host.to_owned()));
    if is_plain { Url::parse(&format!("http://{text}")) } else { Ok(secure) }
}
