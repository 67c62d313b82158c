//! The verdict on one request.

use url::Url;

use super::{pattern::AllowedWrites, request::Outgoing};
use crate::contract::WriteMode;

/// The default lets everything pass.
#[derive(Clone, Debug, Default)]
pub struct WriteRule {
    pub mode: WriteMode,
    pub allowed: AllowedWrites,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Pass,
    /// Until someone approves it.
    Hold,
    Refuse,
}

impl WriteRule {
    pub fn is_gated(&self) -> bool {
        self.mode != WriteMode::Allow
    }

    pub fn judge(&self, request: &Outgoing<'_>) -> Verdict {
        if !self.is_gated() {
            return Verdict::Pass;
        }
        let Ok(url) = Url::parse(request.url) else { return Verdict::Refuse };
        if !request.is_write(&url) || self.allowed.lists(request, &url) {
            return Verdict::Pass;
        }
        // Nobody can approve bytes that are yet to be made, as a socket's and a stream's are.
        let can_be_shown = request.body.is_some() && url.scheme().starts_with("http");
        if self.mode == WriteMode::Ask && can_be_shown { Verdict::Hold } else { Verdict::Refuse }
    }
}
