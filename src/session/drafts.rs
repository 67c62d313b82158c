//! What the caller has entered on its pages. A restore loads them again without it, and hands it over as *unsent*.
//! This is part of the stored checkpoint.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::{
    contract::{ActionName, ElementId, JsonObject, TabId, Unsent, clip, quote},
    page::{Description, ExactTarget, Holding, PageAt},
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
    touched: Vec<Touch>,
    #[serde(skip)]
    pub(super) since_review: SinceReview,
}

/// What has happened since the entries were last compared with their fields.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum SinceReview {
    #[default]
    Nothing,
    /// It may have changed a value.
    Input,
    /// It may have sent one.
    Write,
}

/// Input that no entry stands for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Unkept {
    ByPerson,
    ToFocus,
    /// With the field, as the caller is told it.
    Edit(String),
    PastLimit,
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
    /// Its field, while its document lasts.
    #[serde(skip)]
    pub field: Option<ElementId>,
    /// For a radio button.
    pub group: Option<String>,
    pub action: ActionName,
    /// A command that enters it again, without its target.
    pub input: Option<JsonObject>,
    /// The key of its variable in the session's script.
    pub variable: Option<String>,
}

/// A page that has had input since it was loaded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touch {
    pub page: PageAt,
    /// A dialog waits for its answer.
    pub is_asking: bool,
    unkept: BTreeSet<Unkept>,
}

impl Entry {
    pub fn is_password(&self) -> bool {
        self.value.is_none() && self.input.is_none()
    }

    /// Whether a value that is entered there takes its place.
    pub fn is_in(&self, target: Option<&ExactTarget>, group: Option<&String>) -> bool {
        let is_same_field = self.target.as_ref().zip(target).is_some_and(|(own, other)| own.names_same_as(other));
        is_same_field || (group.is_some() && self.group.as_ref() == group)
    }

    fn size(&self) -> usize {
        self.input.as_ref().and_then(|input| input.get("value")?.as_str()).map_or(0, str::len)
    }
}

impl Drafts {
    /// It takes the place of what its field was given before, unless it is added to that.
    pub(super) fn add(&mut self, mut entry: Entry) {
        let is_replaced = |earlier: &Entry| {
            let is_named_alike = match &entry.target {
                Some(target) => earlier.is_in(Some(target), entry.group.as_ref()),
                None => earlier.element == entry.element && entry.is_password(),
            };
            let is_same_field = (entry.field.is_some() && earlier.field == entry.field)
                || (earlier.tab == entry.tab && earlier.url == entry.url && is_named_alike);
            earlier.id == entry.id || (is_same_field && (entry.action != ActionName::Type || entry.is_password()))
        };
        let replaced: Vec<_> = self.entries.extract_if(.., |earlier| is_replaced(earlier)).collect();
        // A page that is loaded again has the field as it was before its first entry.
        let is_first = |it: &Entry| it.document.is_some() && it.is_in(entry.target.as_ref(), None);
        if let Some(first) = replaced.into_iter().find(is_first) {
            entry.target = first.target;
        }
        if self.entries.iter().map(Entry::size).sum::<usize>() + entry.size() > MAX_KEPT_CHARS {
            entry.input = None;
        }
        entry.value = entry.value.map(|value| clip(&value, MAX_SHOWN_CHARS));
        if self.entries.len() >= MAX_ENTRIES {
            let oldest = self.entries.remove(0);
            self.note_unkept(oldest.tab, Unkept::PastLimit);
        }
        for touch in self.touched.iter_mut().filter(|it| it.page.tab == entry.tab && entry.action != ActionName::Type) {
            touch.unkept.remove(&Unkept::Edit(entry.element.clone()));
        }
        self.entries.push(entry);
    }

    pub(super) fn touch(&mut self, page: &PageAt) {
        let earlier = self.touched.extract_if(.., |it| it.page.tab == page.tab).last();
        let unkept = earlier.filter(|it| it.page.document == page.document).map(|it| it.unkept).unwrap_or_default();
        self.touched.push(Touch { page: page.clone(), is_asking: false, unkept });
    }

    /// For a tab that has been touched.
    pub(super) fn note_unkept(&mut self, tab: TabId, kind: Unkept) {
        if let Some(touch) = self.touched.iter_mut().find(|it| it.page.tab == tab) {
            touch.unkept.extend((touch.unkept.len() <= MAX_NOT_KEPT).then_some(kind));
        }
    }

    pub(super) fn note_asking(&mut self, tab: TabId, is_asking: bool) {
        self.touched.iter_mut().filter(|it| it.page.tab == tab).for_each(|it| it.is_asking = is_asking);
    }

    /// The fields of a page that has had input from the agent alone, whose values are kept.
    pub(super) fn known_fields(&self, tab: TabId) -> Option<Vec<ElementId>> {
        self.touched.iter().find(|it| it.page.tab == tab && !it.unkept.contains(&Unkept::ByPerson))?;
        Some(self.entries.iter().filter(|entry| entry.tab == tab).filter_map(|entry| entry.field).collect())
    }

    /// For an action that took a tab to another address. `keeps_unsent` says of a page's address whether the caller may
    /// still be on its way back there, as through a login.
    pub(super) fn follow(&mut self, to: &PageAt, keeps_unsent: impl Fn(&str) -> bool) {
        self.entries
            .retain(|it| it.tab != to.tab || it.document.is_some() || it.url == to.url || keeps_unsent(&it.url));
    }

    /// Keeps what the page still holds or may hold. One document may show one record after another, so a value goes
    /// along to a new address only if its field is seen to have it there.
    pub(super) fn take_review(&mut self, page: &PageAt, holdings: &HashMap<ElementId, Holding>, since: SinceReview) {
        let (may_be_sent, mut edited) = (since == SinceReview::Write, Vec::new());
        self.entries.retain_mut(|entry| {
            let is_here = entry.document.as_ref() == Some(&page.document);
            let Some(holding) = entry.field.filter(|_| is_here).and_then(|id| holdings.get(&id)) else { return true };
            match holding {
                Holding::Held => entry.url.clone_from(&page.url),
                Holding::Unsure => {}
                _ if entry.url != page.url => return false,
                // Many pages take a file input away while its file still waits to be attached.
                _ if entry.action == ActionName::Upload => {}
                Holding::Edited => edited.push(entry.element.clone()),
                Holding::Replaced => {
                    edited.extend((!may_be_sent && entry.action != ActionName::Check).then(|| entry.element.clone()));
                    return false;
                }
                Holding::Emptied | Holding::Missing => return !may_be_sent,
            }
            true
        });
        edited.into_iter().for_each(|field| self.note_unkept(page.tab, Unkept::Edit(field)));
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
    pub(super) fn lose(&mut self) -> Vec<Touch> {
        self.entries.iter_mut().for_each(|entry| (entry.document, entry.field) = (None, None));
        std::mem::take(&mut self.touched)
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
        let phrase = |kind: &Unkept| match kind {
            Unkept::ByPerson => "whatever a person typed or chose".into(),
            Unkept::ToFocus => "text that was typed with no target".into(),
            Unkept::Edit(field) => format!("the latest change to {field}"),
            Unkept::PastLimit => "the oldest values, as there were too many".into(),
        };
        let others = self.touched.iter().flat_map(|touch| touch.unkept.iter().map(|kind| (kind, touch.page.tab)));
        entries.chain(others.map(|(kind, tab)| format!("{} ({tab})", phrase(kind)))).collect()
    }
}

/// As a snapshot would show the field, with its row.
pub(super) fn name_of_field(role: &str, name: &str, within: Option<&str>) -> String {
    let row = within.map(|row| format!(" within {}", quote(row))).unwrap_or_default();
    format!("{role} {}{row}", quote(name)).trim_start().to_owned()
}

pub(super) fn name_of(field: &Description) -> String {
    name_of_field(&field.role, &field.name, field.lasting.as_ref().and_then(|target| target.within.as_deref()))
}
