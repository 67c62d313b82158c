//! The long texts that fetches have read, from which any node gives the later parts.

use super::core::Node;
use crate::{budget::Grant, contract::Result};

/// A longer one is not kept.
const MAX_BYTES: usize = 16 << 20;

/// `subject` tells the text from the tenant's others. It takes the place of an earlier one.
pub async fn keep(node: &Node, tenant: &str, subject: &[u8], text: &[u8]) -> Result<()> {
    node.store().tenant(tenant).keep_fetched(subject, Some(text).filter(|it| it.len() <= MAX_BYTES), node.id()).await
}

/// Keep the grant for as long as the text.
pub async fn find(node: &Node, tenant: &str, subject: &[u8]) -> Result<Option<(Vec<u8>, Grant)>> {
    let room = node.host.workspace.memory(tenant, 2 * MAX_BYTES).await?;
    Ok(node.store().tenant(tenant).fetched(subject).await?.map(|text| (text, room)))
}
