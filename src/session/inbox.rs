use crate::contract::Event;

const MAX_EVENTS: usize = 50;
/// Room that a flood of alerts or blocked requests leaves for tabs and downloads.
const RESERVED: usize = 30;

/// The events that the next reply will carry.
#[derive(Default)]
pub struct Inbox {
    events: Vec<Event>,
    dropped: usize,
}

impl Inbox {
    pub fn push(&mut self, event: Event) {
        let is_repeatable = matches!(event, Event::RequestBlocked { .. } | Event::PopupBlocked { .. });
        let is_noise = is_repeatable || matches!(event, Event::Dialog { .. } | Event::DownloadFailed { .. });
        if is_repeatable && self.events.contains(&event) {
            return;
        }
        let has_room = self.events.len() < if is_noise { MAX_EVENTS - RESERVED } else { MAX_EVENTS };
        if has_room || matches!(event, Event::Restored { .. }) {
            self.events.push(event);
        } else {
            self.dropped += 1;
        }
    }

    pub fn take(&mut self) -> Vec<Event> {
        let Self { mut events, dropped } = std::mem::take(self);
        events.extend((dropped > 0).then_some(Event::EventsDropped { count: dropped }));
        events
    }
}
