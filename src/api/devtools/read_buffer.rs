//! Counts the memory that reading a client's messages takes. The WebSocket library's buffer grows to the largest message,
//! and never shrinks.

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::{
    budget::{Grant, TenantBudget},
    contract::{Code, Error, Result},
};

pub(super) struct ReadBuffer {
    room: TenantBudget,
    fill: Mutex<Fill>,
    overflowed: CancellationToken,
}

struct Fill {
    /// The bytes since the last whole message.
    now: usize,
    most: usize,
    grant: Option<Grant>,
}

impl ReadBuffer {
    pub fn new(room: TenantBudget) -> Self {
        let fill = Fill { now: 0, most: 0, grant: room.try_take(0).ok() };
        Self { room, fill: fill.into(), overflowed: CancellationToken::new() }
    }

    /// Bytes count as they come, or many slow senders could fill the node.
    pub fn add(&self, bytes: usize) {
        let Fill { now, most, grant } = &mut *self.fill.lock();
        *now += bytes;
        *most = (*most).max(*now);
        if grant.as_mut().is_none_or(|grant| grant.resize(*most).is_err()) {
            self.overflowed.cancel();
        }
    }

    /// Returns the room for the copy of a message that has come whole.
    pub fn finish(&self, bytes: usize) -> Result<Grant> {
        self.fill.lock().now = 0;
        self.room.try_take(bytes).map_err(|_| no_room())
    }

    /// Returns once the tenant has no room for more.
    pub async fn overflow(&self) -> Error {
        self.overflowed.cancelled().await;
        no_room()
    }
}

fn no_room() -> Error {
    Code::QuotaExceeded.because("Too many DevTools messages were on their way at once.")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::budget::{Budget, BudgetLimits};

    #[test]
    fn the_largest_message_counts_until_its_client_has_left() {
        let room = Budget::new(BudgetLimits { what: "bytes", tenant: 100, node: 100, reserve: 0, light: 0 }).of("acme");
        let buffer = ReadBuffer::new(room.clone());
        for bytes in [40, 5] {
            buffer.add(bytes);
            drop(buffer.finish(bytes).unwrap());
        }
        assert!(room.try_take(60).is_ok() && room.try_take(61).is_err());
        drop(buffer);
        assert!(!room.is_used());
    }
}
