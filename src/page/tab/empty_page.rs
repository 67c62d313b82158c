//! Storage is reached only through a document of its origin, so a tab loads an empty one that no server sees.

use crate::cdp::{
    Channel,
    commands::{FulfillRequest, Header},
    events::RequestPaused,
};

pub const STORAGE_PATH: &str = "/.well-known/tabyard-storage";

pub fn answer_with_empty_page(channel: &Channel, request: RequestPaused) {
    let response_headers = vec![Header { name: "Content-Type".into(), value: "text/html".into() }];
    channel.send(FulfillRequest {
        request_id: request.request_id,
        response_code: 200,
        response_headers,
        body: String::new(),
    });
}
