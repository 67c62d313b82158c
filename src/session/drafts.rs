//! What the caller has entered on its pages. A restore loads them again without it, and hands it over as *unsent*.
//! This is part of the stored checkpoint.

use serde::{Deserialize, Serialize};

use crate::{
    contract::{JsonObject, TabId, Unsent, clip, quote},
    page::{ExactTarget, PageAt},
};

/// How many losses are named.
pub(super) const MAX_NOT_KEPT: usize = 20;
const MAX_ENTRIES: usize = 500;
const MAX_KEPT_CHARS: usize = 500_000;
const MAX_SHOWN_CHARS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Drafts {
    /// The oldest first.
    pub(super) entries: Vec<Entry>,
    /// The pages that have had input since they were loaded.
    touched: Vec<Touch>,
    /// Something has happened that may have sent an entry, or replaced it.
    #[serde(skip)]
    pub(super) needs_review: bool,
}

/// One value that was entered.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub id: u32,
    pub tab: TabId,
    pub url: String,
    /// The document that holds it. None once that is lost.
    pub document: Option<String>,
    /// As the caller is told it.
    pub element: String,
    /// None for a password or a secret.
    pub value: Option<String>,
    pub target: Option<ExactTarget>,
    /// A command that enters it again, without its target.
    pub input: Option<JsonObject>,
    /// The key of its variable in the session's script.
    pub variable: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Touch {
    page: PageAt,
    by_person: bool,
}

impl Entry {
    pub fn is_password(&self) -> bool {
        self.value.is_none() && self.input.is_none()
    }

    pub fn is_in(&self, other: &ExactTarget) -> bool {
        self.target.as_ref().is_some_and(|own| own.names_same_as(other))
    }

    pub(super) fn action(&self) -> Option<&str> {
        self.input.as_ref()?.get("action")?.as_str()
    }

    fn size(&self) -> usize {
        self.input.as_ref().and_then(|input| input.get("value")?.as_str()).map_or(0, str::len)
    }
}

impl Drafts {
    /// It takes the place of what its field was given before, unless it is added to that.
    pub(super) fn add(&mut self, mut entry: Entry) {
        let appends = entry.action() == Some("type");
        let is_replaced = |earlier: &Entry| {
            let is_same_field = match &entry.target {
                Some(target) => earlier.is_in(target) && !appends,
                None => earlier.element == entry.element && entry.is_password(),
            };
            earlier.id == entry.id || (earlier.tab == entry.tab && earlier.url == entry.url && is_same_field)
        };
        let replaced: Vec<_> = self.entries.extract_if(.., |earlier| is_replaced(earlier)).collect();
        // A page that is loaded again has the field as it was before its first entry.
        if let Some(first) = replaced.into_iter().find(|it| it.document.is_some()) {
            entry.target = first.target;
        }
        if self.entries.iter().map(Entry::size).sum::<usize>() + entry.size() > MAX_KEPT_CHARS {
            entry.input = None;
        }
        // Choosing a radio button takes back another.
        self.needs_review |= entry.element.starts_with("radio ");
        entry.value = entry.value.map(|value| clip(&value, MAX_SHOWN_CHARS));
        self.entries.drain(..(self.entries.len() + 1).saturating_sub(MAX_ENTRIES));
        self.entries.push(entry);
    }

    pub(super) fn touch(&mut self, page: &PageAt, by_person: bool) {
        let earlier = self.touched.extract_if(.., |it| it.page.tab == page.tab).last();
        let had_person = earlier.is_some_and(|it| it.by_person && it.page.document == page.document);
        self.touched.push(Touch { page: page.clone(), by_person: by_person || had_person });
    }

    /// For an action that took a tab from one address to another. `keeps_unsent` says of a page's address whether the
    /// caller may still be on its way back there, as through a login.
    pub(super) fn follow(&mut self, from: &PageAt, to: &PageAt, keeps_unsent: impl Fn(&str) -> bool) {
        self.entries
            .retain(|it| it.tab != to.tab || it.document.is_some() || it.url == to.url || keeps_unsent(&it.url));
        if from.document != to.document {
            return;
        }
        self.needs_review = true;
        let moved = self.entries.iter_mut().filter(|it| it.tab == to.tab && it.url == from.url);
        moved.for_each(|entry| entry.url.clone_from(&to.url));
    }

    /// Forgets the tabs that have closed, and the documents that have been left.
    pub(super) fn keep_to(&mut self, shown: &[PageAt]) {
        let is_shown = |tab, document: Option<&String>| {
            shown.iter().any(|page| page.tab == tab && document.is_none_or(|it| *it == page.document))
        };
        self.entries.retain(|entry| is_shown(entry.tab, entry.document.as_ref()));
        self.touched.retain(|touch| is_shown(touch.page.tab, Some(&touch.page.document)));
    }

    /// Makes all entries unsent. Returns the pages that had had input.
    pub(super) fn lose(&mut self) -> Vec<PageAt> {
        self.entries.iter_mut().for_each(|entry| entry.document = None);
        self.touched.drain(..).map(|touch| touch.page).collect()
    }

    pub(super) fn unsent(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| entry.document.is_none())
    }

    pub(super) fn handed_over(&self) -> Vec<Unsent> {
        self.unsent()
            .map(|it| Unsent { element: it.element.clone(), value: it.value.clone(), tab_id: it.tab })
            .collect()
    }

    /// What no `put_back` could enter again, each as a phrase.
    pub(super) fn not_kept(&self) -> Vec<String> {
        let lost = self.entries.iter().filter(|entry| entry.input.is_none() || entry.target.is_none());
        let entries = lost.map(|entry| match &entry.value {
            None => format!("the password or code in {} ({})", entry.element, entry.tab),
            Some(_) => format!("what was typed into {} ({})", entry.element, entry.tab),
        });
        let by_people = self.touched.iter().filter(|touch| touch.by_person);
        entries.chain(by_people.map(|it| format!("whatever a person typed or chose ({})", it.page.tab))).collect()
    }
}

/// As a snapshot would show the field, with its row.
pub(super) fn name_of_field(role: &str, name: &str, within: Option<&str>) -> String {
    let row = within.map(|row| format!(" within {}", quote(row))).unwrap_or_default();
    format!("{role} {}{row}", quote(name)).trim_start().to_owned()
}
