//! Counts what tenants add to their history through this node, to know when to trim it.

use std::collections::HashMap;

use parking_lot::Mutex;

/// About what a row costs beside its texts.
pub const ROW_BYTES: i64 = 200;
/// Each kind may be as large as the tenant's storage quota, or as this.
pub const LEAST_BOUND: i64 = 1 << 20;
/// Trimming reads all of a tenant's rows, so it waits until this part of the bound has been added.
const TRIMS_PER_BOUND: i64 = 8;

/// How many more bytes each tenant may add through this node before it is trimmed.
#[derive(Default)]
pub struct Growth(Mutex<HashMap<String, i64>>);

impl Growth {
    pub fn add_row(&self, tenant: &str, text_bytes: usize) {
        let mut allowances = self.0.lock();
        let allowance = allowances.entry(tenant.to_owned()).or_insert(LEAST_BOUND / TRIMS_PER_BOUND);
        *allowance = allowance.saturating_sub_unsigned(text_bytes as u64) - ROW_BYTES;
    }

    /// Each with how far it was over.
    pub fn overgrown(&self) -> Vec<(String, i64)> {
        let allowances = self.0.lock();
        allowances.iter().filter(|(_, left)| **left < 0).map(|(tenant, left)| (tenant.clone(), *left)).collect()
    }

    /// What was added during the trim still counts.
    pub fn note_trim(&self, tenant: String, overdraft: i64, bound: i64) {
        self.0.lock().entry(tenant).and_modify(|left| *left += bound / TRIMS_PER_BOUND - overdraft);
    }
}
