//! What a session's caller has been shown.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
    time::{Duration, Instant},
};

use super::journal::EventCursor;
use crate::{
    context::MAX_TABS,
    contract::{ElementId, PlaceField, TabId},
    page::{AddressNumber, Baseline},
};

const MAX_LINKS: usize = 20_000;
/// Past this, the tabs that were seen longest ago get a whole snapshot in place of their next diff.
const MAX_BASELINE_BYTES: usize = 4 << 20;

/// It moves only by [`Self::advance`], when a reply to the caller has been committed.
#[derive(Default)]
pub struct CallerView {
    /// Where each tab's next diff starts from, the latest last.
    baselines: Vec<(TabId, Baseline)>,
    /// A link that is not here was seen at its first address, or not at all.
    links: BTreeMap<ElementId, SeenLink>,
    /// As the latest reply with a page gave it.
    place: Vec<(PlaceField, String)>,
    events: EventCursor,
    /// How many of the session's restores the caller has been told of.
    restores: u32,
    after_action: Option<AfterAction>,
}

/// What the reply to the caller's latest action showed, and what it has seen since.
struct AfterAction {
    tab: TabId,
    first: Baseline,
    at: Instant,
    /// None after a look that gave no snapshot, such as a search or a picture.
    latest: Option<Baseline>,
}

#[derive(Clone, Copy)]
struct SeenLink {
    address: AddressNumber,
    /// The caller was given the URL itself. A snapshot gives none, so it does not replace this one.
    was_spelled_out: bool,
}

/// What one reply shows.
#[derive(Default)]
pub struct Shown {
    pub baseline: Option<(TabId, Baseline)>,
    pub place: Option<Vec<(PlaceField, String)>>,
    /// The elements of its snapshot.
    pub elements: Vec<(ElementId, AddressNumber)>,
    /// The links whose URLs it gives.
    pub spelled_out: HashMap<ElementId, AddressNumber>,
    /// A link that it says has changed, so that any further look at the page confirms the change.
    pub changed_link: Option<ElementId>,
    /// The end of the events that it carries.
    pub events: Option<EventCursor>,
    /// The number of the restore that it tells of.
    pub restore: Option<u32>,
    /// It answers an action, or a wait that said what it was for.
    pub is_after_action: bool,
}

impl CallerView {
    pub fn baseline(&self, tab: TabId) -> Option<Baseline> {
        self.baselines.iter().find(|(id, _)| *id == tab).map(|(_, baseline)| baseline.clone())
    }

    /// The tab's text after the latest action, the other text that later looks have shown, and the time since the action.
    pub fn since_action(&self, tab: TabId) -> Option<(Arc<str>, Arc<str>, Duration)> {
        let AfterAction { first, at, latest, .. } = self.after_action.as_ref().filter(|it| it.tab == tab)?;
        let latest = latest.as_ref().filter(|it| it.subject == first.subject && it.text != first.text)?;
        Some((first.text.clone(), latest.text.clone(), at.elapsed()))
    }

    /// Whether the caller has looked at the tab since its latest action, and no snapshot says what it saw.
    pub fn has_unknown_look(&self, tab: TabId) -> bool {
        self.after_action.as_ref().is_some_and(|it| it.tab == tab && it.latest.is_none())
    }

    pub fn note_look(&mut self, seen: Option<(TabId, Baseline)>) {
        if let Some(after) = self.after_action.as_mut().filter(|it| seen.as_ref().is_none_or(|seen| seen.0 == it.tab)) {
            after.latest = seen.map(|(_, baseline)| baseline);
        }
    }

    pub fn unchanged_among(&self, place: &[(PlaceField, String)]) -> Vec<PlaceField> {
        place.iter().filter(|field| self.place.contains(field)).map(|(name, _)| *name).collect()
    }

    pub fn address_of(&self, link: ElementId) -> AddressNumber {
        self.links.get(&link).map_or(0, |seen| seen.address)
    }

    pub fn events(&self) -> EventCursor {
        self.events
    }

    pub fn restores(&self) -> u32 {
        self.restores
    }

    pub fn advance(&mut self, shown: Shown) {
        // Any other reply, such as that of a search, may have named another place.
        self.place = shown.place.unwrap_or_default();
        self.events = shown.events.unwrap_or(self.events);
        self.restores = shown.restore.unwrap_or(self.restores);
        if shown.is_after_action {
            let after = |(tab, first): (TabId, Baseline)| AfterAction {
                tab,
                latest: Some(first.clone()),
                first,
                at: Instant::now(),
            };
            self.after_action = shown.baseline.clone().map(after);
        } else {
            self.note_look(shown.baseline.clone());
        }
        if let Some((tab, baseline)) = shown.baseline {
            self.baselines.retain(|(id, _)| *id != tab);
            self.baselines.push((tab, baseline));
            self.forget_old_baselines();
        }
        if let Some(seen) = shown.changed_link.and_then(|link| self.links.get_mut(&link)) {
            seen.was_spelled_out = false;
        }
        for (id, address) in shown.elements {
            match self.links.get_mut(&id) {
                Some(seen) if !seen.was_spelled_out => seen.address = address,
                None if address > 0 => drop(self.links.insert(id, SeenLink { address, was_spelled_out: false })),
                _ => {}
            }
        }
        let spelled_out = shown.spelled_out.into_iter();
        self.links.extend(spelled_out.map(|(id, address)| (id, SeenLink { address, was_spelled_out: true })));
        // Ids grow, so the lowest belong to the pages that were left longest ago.
        while self.links.len() > MAX_LINKS {
            self.links.pop_first();
        }
    }

    fn forget_old_baselines(&mut self) {
        let size = |(_, it): &(TabId, Baseline)| it.text.len() + it.with_boxes.as_ref().map_or(0, |text| text.len());
        while self.baselines.len() > MAX_TABS
            || self.baselines.len() > 1 && self.baselines.iter().map(size).sum::<usize>() > MAX_BASELINE_BYTES
        {
            self.baselines.remove(0);
        }
    }
}
