//! The body of a message that the proxy passes on or makes.

use bytes::Bytes;
use http_body_util::{Either, Empty, combinators::BoxBody};

pub(super) type Body = Either<BoxBody<Bytes, hyper::Error>, Empty<Bytes>>;

pub(super) fn empty_body() -> Body {
    Either::Right(Empty::new())
}
