//! What has happened in a session. It outlives the session's context.

use std::{collections::VecDeque, mem::discriminant};

use parking_lot::Mutex;

use super::record::Passwords;
use crate::{
    cdp,
    contract::{Event, TabId},
    page::{Cause, Logs, PasswordEdit, Source, TabObserver},
};

const MAX_EVENTS: usize = 50;
/// Room that a flood of alerts or blocked requests leaves for tabs and downloads.
const RESERVED: usize = 30;
/// Of each kind that a page can cause in numbers, such as notices and errors. The latest say the most, so those stay.
const MAX_OF_A_KIND: usize = 5;

pub struct Journal {
    pub events: Mutex<EventLog>,
    pub logs: Mutex<Logs>,
    pub passwords: Passwords,
}

impl Journal {
    pub fn new(passwords: Passwords) -> Self {
        Self { events: Mutex::default(), logs: Mutex::default(), passwords }
    }
}

impl TabObserver for Journal {
    fn saw(&self, source: &Source, event: &cdp::Event) {
        let thrown = self.logs.lock().record(source, event);
        thrown.into_iter().for_each(|event| self.report(event));
    }

    fn saw_cause(&self, tab: TabId, cause: Cause) {
        self.logs.lock().note_cause(tab, cause);
    }

    fn report(&self, event: Event) {
        self.events.lock().push(event);
    }

    fn saw_password(&self, edit: PasswordEdit) {
        self.passwords.add(edit);
    }

    fn noticed(&self, text: String, came_at: i64) {
        self.events.lock().push_begun(Event::Notice { text }, came_at);
    }
}

/// A moment in an [`EventLog`]: how many events it had kept by then, and how many it had no room for.
#[derive(Clone, Copy, Default)]
pub struct EventCursor {
    kept: u64,
    dropped: usize,
    /// In milliseconds since 1970.
    at: i64,
}

#[derive(Default)]
pub struct EventLog {
    events: VecDeque<Entry>,
    end: EventCursor,
    /// When the latest reply was made.
    told_at: i64,
}

struct Entry {
    /// How many events were kept before it.
    number: u64,
    event: Event,
    /// When a notice came. One that was already there for a reply is no news after it.
    began: i64,
}

impl EventLog {
    pub(super) fn push(&mut self, event: Event) {
        self.push_begun(event, i64::MAX);
    }

    fn push_begun(&mut self, event: Event, began: i64) {
        if began < self.told_at {
            return;
        }
        let is_brief = matches!(
            event,
            Event::Notice { .. }
                | Event::Copied { .. }
                | Event::SubmitBlocked { .. }
                | Event::ExternalLink { .. }
                | Event::PageError { .. }
                | Event::WriteFailed { .. }
                | Event::ValueChanged { .. }
        );
        let is_repeatable = matches!(event, Event::RequestBlocked { .. } | Event::PopupBlocked { .. });
        let is_noise = is_repeatable || matches!(event, Event::Dialog { .. } | Event::DownloadFailed { .. });
        if is_repeatable && self.events.iter().any(|known| known.event == event) {
            return;
        }
        if is_brief {
            self.make_room_among_its_kind(&event);
        }
        let has_room = self.events.len() < if is_noise { MAX_EVENTS - RESERVED } else { MAX_EVENTS };
        if has_room || matches!(event, Event::Restored { .. }) {
            self.events.push_back(Entry { number: self.end.kept, event, began });
            self.end.kept += 1;
        } else {
            self.end.dropped += 1;
        }
    }

    fn make_room_among_its_kind(&mut self, event: &Event) {
        self.events.retain(|known| known.event != *event);
        let is_of_its_kind = |known: &Entry| discriminant(&known.event) == discriminant(event);
        if self.events.iter().filter(|known| is_of_its_kind(known)).count() >= MAX_OF_A_KIND
            && let Some(oldest) = self.events.iter().position(is_of_its_kind)
        {
            self.events.remove(oldest);
            self.end.dropped += 1;
        }
    }

    /// The events after the cursor, and the cursor after them.
    pub fn since(&self, cursor: EventCursor) -> (Vec<Event>, EventCursor) {
        let events = self.events.iter().filter(|it| it.number >= cursor.kept).map(|it| it.event.clone());
        let count = self.end.dropped - cursor.dropped;
        let end = EventCursor { at: chrono::Utc::now().timestamp_millis(), ..self.end };
        (events.chain((count > 0).then_some(Event::EventsDropped { count })).collect(), end)
    }

    pub fn end(&self) -> EventCursor {
        self.end
    }

    pub fn has_blocked_submit_since(&self, cursor: EventCursor) -> bool {
        self.events.iter().any(|it| it.number >= cursor.kept && matches!(it.event, Event::SubmitBlocked { .. }))
    }

    pub fn has_approval_since(&self, cursor: EventCursor) -> bool {
        self.events.iter().any(|it| it.number >= cursor.kept && matches!(it.event, Event::Approval { .. }))
    }

    /// Frees the room of the events before the cursor, which a reply has carried.
    pub fn forget_before(&mut self, cursor: EventCursor) {
        self.told_at = cursor.at;
        self.events.retain(|it| it.number >= cursor.kept && it.began >= cursor.at);
    }

    /// Takes back events that are no longer true.
    pub fn withdraw(&mut self, is_outdated: impl Fn(&Event) -> bool) {
        self.events.retain(|it| !is_outdated(&it.event));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_latest_notices_that_came_after_the_last_reply_are_offered() {
        let notice = |number: i64| Event::Notice { text: number.to_string() };
        let mut log = EventLog::default();
        let (_, cursor) = log.since(EventCursor::default());
        log.push_begun(notice(-1), cursor.at - 1);
        log.forget_before(cursor);
        log.push_begun(notice(-2), cursor.at - 1);
        [0, 1, 2, 3, 4, 5, 5].into_iter().for_each(|number| log.push_begun(notice(number), cursor.at + number));
        let expected: Vec<_> = (1..=5).map(notice).chain([Event::EventsDropped { count: 1 }]).collect();
        assert_eq!(log.since(cursor).0, expected);
    }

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
