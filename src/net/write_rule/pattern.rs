//! The entries of `allowed_writes`: reading them, matching them, and writing the ones that a request needs.

use std::sync::Arc;

use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::{
    graphql::{Operation, OperationKind, operations_of},
    methods::methods_of,
    request::Outgoing,
};
use crate::contract::{MAX_ALLOWED_WRITES, quote};

const MAX_PATTERN_BYTES: usize = 2_048;
const ANY: &str = "*";
const FORM: &str = "write a method or *, and then an address, as in POST https://shop.example/cart/*";

#[derive(Clone, Debug, Default)]
pub struct AllowedWrites(Arc<[Pattern]>);

#[derive(Debug)]
struct Pattern {
    method: String,
    /// A `*` in its path or query stands for any text, and a leading one in its host for any subdomain.
    url: Url,
    /// With this, only such GraphQL passes.
    operation: Option<Operation>,
}

impl AllowedWrites {
    pub fn parse(entries: &[String]) -> Result<Self, String> {
        if entries.len() > MAX_ALLOWED_WRITES {
            return Err(format!("the list has {} entries and the limit is {MAX_ALLOWED_WRITES}", entries.len()));
        }
        let parse = |entry: &String| Pattern::parse(entry).map_err(|cause| format!("{}: {cause}", quote(entry)));
        Ok(Self(entries.iter().map(parse).collect::<Result<_, _>>()?))
    }

    /// Whether it lets through all that `narrower` does.
    pub fn covers(&self, narrower: &Self) -> bool {
        narrower.0.iter().all(|narrow| {
            let mut wider = self.0.iter().filter(|wide| wide.covers_address(&narrow.method, &narrow.url));
            wider.any(|wide| wide.covers_operation(narrow.operation.as_ref()))
        })
    }

    pub(super) fn lists(&self, request: &Outgoing<'_>, url: &Url) -> bool {
        methods_of(request, url).iter().all(|method| self.lists_as(method, request, url))
    }

    fn lists_as(&self, method: &str, request: &Outgoing<'_>, url: &Url) -> bool {
        let fitting: Vec<_> = self.0.iter().filter(|it| it.covers_address(method, url)).collect();
        let is_covered = |operation: Option<&Operation>| fitting.iter().any(|it| it.covers_operation(operation));
        let is_listed_graphql = || operations_of(request, url).is_some_and(|all| all.iter().map(Some).all(is_covered));
        !fitting.is_empty() && (is_covered(None) || is_listed_graphql())
    }

    /// The narrowest entries that let the request through, whatever its query and its variables. None for a read.
    pub fn needed_for(request: &Outgoing<'_>) -> Vec<String> {
        let Some(url) = Url::parse(request.url).ok().filter(|url| request.is_write(url)) else { return Vec::new() };
        let methods = methods_of(request, &url).into_iter().take(MAX_ALLOWED_WRITES);
        methods.flat_map(|method| Self::needed_as(&method, request, &url)).collect()
    }

    fn needed_as(method: &str, request: &Outgoing<'_>, url: &Url) -> Vec<String> {
        let origin = format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterPort]);
        let address = match url.scheme() {
            "http" | "https" => format!("{method} {origin}{}", url.path()),
            "ws" => format!("* {origin}{}", url.path()),
            "wss" => format!("* {origin}/*"),
            _ => return Vec::new(),
        };
        let Some(operations) = operations_of(request, url) else { return vec![address] };
        let name = |Operation { kind, field }| match field.filter(|_| kind == OperationKind::Mutation) {
            Some(field) => format!("{address} {kind} {field}"),
            None => format!("{address} {kind}"),
        };
        operations.into_iter().map(name).collect()
    }
}

impl Pattern {
    fn parse(entry: &str) -> Result<Self, String> {
        if entry.len() > MAX_PATTERN_BYTES {
            return Err(format!("an entry has at most {MAX_PATTERN_BYTES} bytes"));
        }
        let (method, address, rest) = match entry.split_whitespace().collect::<Vec<_>>().as_slice() {
            [socket] if socket.to_ascii_lowercase().starts_with("ws") => (ANY, *socket, Vec::new()),
            [method, address, rest @ ..] if *method == ANY || method.bytes().all(|it| it.is_ascii_alphabetic()) => {
                (*method, *address, rest.to_vec())
            }
            _ => return Err(FORM.into()),
        };
        let (mut url, operation) = (parse_address(address)?, parse_operation(&rest)?);
        if !url.scheme().starts_with("ws") {
            return Ok(Self { method: method.to_ascii_uppercase(), url, operation });
        }
        if operation.is_some() {
            return Err("a WebSocket's messages are not read, so it cannot be listed for one operation".into());
        }
        if url.scheme() == "wss" {
            if !matches!(url.path(), "/" | "/*") || url.query().is_some() {
                let host = &url[..Position::AfterPort];
                return Err(format!("the path of a wss socket is encrypted and cannot be checked; list {host}/*"));
            }
            url.set_path("/*");
        }
        Ok(Self { method: ANY.into(), url, operation })
    }

    fn covers_address(&self, method: &str, url: &Url) -> bool {
        let own = &self.url;
        let cannot_be_left = own.path() == url.path() || own.path() == "/*";
        (self.method == ANY || self.method.eq_ignore_ascii_case(method))
            && (own.scheme(), own.port()) == (url.scheme(), url.port())
            && fits(own.host_str().unwrap_or_default(), url.host_str().unwrap_or_default())
            && (cannot_be_left || fits(own.path(), url.path()) && !climbs(url.path()))
            && own.query().is_none_or(|wanted| url.query().is_some_and(|query| fits(wanted, query)))
    }

    /// None stands for any body.
    fn covers_operation(&self, operation: Option<&Operation>) -> bool {
        let Some(own) = &self.operation else { return true };
        let names = |it: &Operation, own: &String| it.field.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(own));
        operation.is_some_and(|it| it.kind == own.kind && own.field.as_ref().is_none_or(|own| names(it, own)))
    }
}

fn parse_address(address: &str) -> Result<Url, String> {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https" | "ws" | "wss"));
    let url = url.ok_or("the address must be whole, and begin with http://, https://, ws:// or wss://")?;
    let host = url.host_str().unwrap_or_default();
    if host.strip_prefix("*.").unwrap_or(host).contains('*') {
        return Err("in a host, * may only lead, as in *.shop.example; for every path, end with /*".into());
    }
    if !url.username().is_empty() || url.password().is_some() || url.fragment().is_some() {
        return Err("the address has no login and no #fragment".into());
    }
    Ok(url)
}

fn parse_operation(words: &[&str]) -> Result<Option<Operation>, String> {
    let Some((kind, fields)) = words.split_first() else { return Ok(None) };
    let is_name = |field: &&str| field.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_');
    match kind.parse() {
        Ok(kind) if fields.len() <= 1 && fields.iter().all(is_name) => {
            Ok(Some(Operation { kind, field: fields.first().map(|field| (*field).to_owned()) }))
        }
        _ => Err("after the address comes only query or mutation, and perhaps the name of one GraphQL field".into()),
    }
}

/// Whether the text is the pattern with something in the place of each `*`.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = text.strip_prefix(start).and_then(|text| text.strip_suffix(end));
    inner.and_then(|inner| middle.split('*').try_fold(inner, |left, part| Some(left.split_once(part)?.1))).is_some()
}

/// A server that decodes `/search/..%2Fadmin`, or drops the parameter of `..;`, ends up outside the pattern.
fn climbs(path: &str) -> bool {
    percent_decode_str(path).decode_utf8_lossy().split(['/', '\\', ';']).any(|segment| segment == "..")
}
