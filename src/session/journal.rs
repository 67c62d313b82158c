//! What has happened in a session. It outlives the session's context.

use std::collections::VecDeque;

use parking_lot::Mutex;

use crate::{
    cdp,
    contract::Event,
    page::{Logs, Source, TabObserver},
};

const MAX_EVENTS: usize = 50;
/// Room that a flood of alerts or blocked requests leaves for tabs and downloads.
const RESERVED: usize = 30;

#[derive(Default)]
pub struct Journal {
    pub events: Mutex<EventLog>,
    pub logs: Mutex<Logs>,
}

impl TabObserver for Journal {
    fn saw(&self, source: &Source, event: &cdp::Event) {
        self.logs.lock().record(source, event);
    }

    fn report(&self, event: Event) {
        self.events.lock().push(event);
    }
}

/// A moment in an [`EventLog`]: how many events it had kept by then, and how many it had no room for.
#[derive(Clone, Copy, Default)]
pub struct EventCursor {
    kept: u64,
    dropped: usize,
}

#[derive(Default)]
pub struct EventLog {
    /// Each with the number of events kept before it.
    events: VecDeque<(u64, Event)>,
    end: EventCursor,
}

impl EventLog {
    fn push(&mut self, event: Event) {
        let is_repeatable = matches!(event, Event::RequestBlocked { .. } | Event::PopupBlocked { .. });
        let is_noise = is_repeatable || matches!(event, Event::Dialog { .. } | Event::DownloadFailed { .. });
        if is_repeatable && self.events.iter().any(|(_, known)| *known == event) {
            return;
        }
        let has_room = self.events.len() < if is_noise { MAX_EVENTS - RESERVED } else { MAX_EVENTS };
        if has_room || matches!(event, Event::Restored { .. }) {
            self.events.push_back((self.end.kept, event));
            self.end.kept += 1;
        } else {
            self.end.dropped += 1;
        }
    }

    /// The events after the cursor, and the cursor after them.
    pub fn since(&self, cursor: EventCursor) -> (Vec<Event>, EventCursor) {
        let events = self.events.iter().filter(|(number, _)| *number >= cursor.kept).map(|(_, event)| event.clone());
        let count = self.end.dropped - cursor.dropped;
        (events.chain((count > 0).then_some(Event::EventsDropped { count })).collect(), self.end)
    }

    /// Frees the room of the events before the cursor.
    pub fn forget_before(&mut self, cursor: EventCursor) {
        self.events.retain(|(number, _)| *number >= cursor.kept);
    }

    /// Takes back events that are no longer true.
    pub fn withdraw(&mut self, is_outdated: impl Fn(&Event) -> bool) {
        self.events.retain(|(_, event)| !is_outdated(event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contract::TabId;

    #[test]
    fn events_are_offered_until_a_cursor_has_passed_them() {
        let closed = |id| Event::TabClosed { tab_id: TabId(id) };
        let mut log = EventLog::default();
        (0..52).for_each(|id| log.push(closed(id)));
        let (offered, cursor) = log.since(EventCursor::default());
        assert_eq!(offered[49..], [closed(49), Event::EventsDropped { count: 2 }]);
        assert_eq!(log.since(EventCursor::default()).0, offered);

        log.forget_before(cursor);
        log.push(closed(99));
        assert_eq!(log.since(cursor).0, [closed(99)]);
    }
}
