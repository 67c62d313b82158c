//! Stored files as MCP's resources, which a host reads over the connection that it has.

use base64::prelude::*;
use rmcp::{ErrorData, RoleServer, model::*, service::RequestContext};

use crate::{
    api::{app::App, routes::files},
    auth::Caller,
    contract::{Code, Result},
    heavy,
    node::Records,
};

/// Before a file's path.
const SCHEME: &str = "tabyard://service";
const MAX_BYTES: usize = 20 << 20;
const MAX_LINKS: usize = 20;

/// A host of an earlier version would refuse the whole reply.
pub fn takes_links(version: Option<ProtocolVersion>) -> bool {
    version.is_some_and(|version| version >= ProtocolVersion::V_2025_06_18)
}

pub async fn links(
    app: &App,
    caller: &Caller,
    context: &RequestContext<RoleServer>,
    paths: &[String],
) -> Vec<ContentBlock> {
    let (mut links, mut paths) = (Vec::new(), paths.to_vec());
    paths.dedup();
    for path in paths.iter().take(MAX_LINKS).filter(|_| takes_links(context.protocol_version())) {
        if let Ok(file) = files::find(app, caller, id_in(path)).await {
            let resource = Resource::new(format!("{SCHEME}{path}"), file.name);
            links.push(ContentBlock::resource_link(
                resource.with_mime_type(file.content_type).with_size(file.size as u64),
            ));
        }
    }
    links
}

pub async fn read(app: &App, caller: &Caller, uri: String) -> Result<ReadResourceResult, ErrorData> {
    contents(app, caller, uri).await.map(|it| ReadResourceResult::new(vec![it])).map_err(|error| match error.code {
        Code::NotFound | Code::Forbidden => ErrorData::resource_not_found(error.detail, None),
        _ => ErrorData::internal_error(error.detail, None),
    })
}

async fn contents(app: &App, caller: &Caller, uri: String) -> Result<ResourceContents> {
    let file = files::find(app, caller, id_in(&uri)).await?;
    if file.size > MAX_BYTES {
        return Err(Code::TooLarge.because("MCP carries files of up to 20 MB. Get this one from its file_path."));
    }
    let (bytes, _room) = Records::of(&app.node, caller).file_bytes(&file).await?;
    let blob = heavy::work_on(bytes.len(), || BASE64_STANDARD.encode(bytes));
    Ok(ResourceContents::blob(blob, uri).with_mime_type(file.content_type))
}

fn id_in(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or_default()
}
