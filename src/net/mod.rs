//! Where a request may go, whether it gets the internal token, and the proxy that enforces both.

mod address;
mod allow_list;
mod allowed_domains;
mod byte_count;
mod caller_url;
mod destination;
mod dial;
mod egress;
mod evidence;
mod failure;
mod head;
mod local_origin;
mod login;
mod network;
mod origin;
mod origin_headers;
mod poster;
mod proxy;
mod resolver;
#[cfg(test)]
mod testing;
mod token;
mod upstream;
mod write_rule;

pub use allow_list::AllowList;
pub use allowed_domains::AllowedDomains;
pub use byte_count::ByteCount;
pub use caller_url::{UrlError, resolve_url};
pub use egress::{Egress, Policy};
pub use evidence::Evidence;
pub use failure::{Failure, Refusal, RefusalReason};
pub use local_origin::LocalOrigin;
pub use login::Login;
pub use origin::parse_origin;
pub use origin_headers::{Headers, OriginHeaders};
pub use poster::Poster;
pub use proxy::Proxy;
pub use token::{LocalService, Starter, TokenRequest, earns_token};
pub use upstream::{OwnProxy, UpstreamProxy};
pub use write_rule::{AllowedWrites, Outgoing, Verdict, WriteMode, WriteRule, is_read, readable_body};
