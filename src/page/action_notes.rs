//! What one action was done to and where it led, for its reply and the session's record.

use serde::{Deserialize, Serialize};

use super::{
    locate::Target,
    script::{
        locate::{Description, EditedField},
        verdict::Review,
    },
};
use crate::contract::{ElementId, Error, Hit, Match, RequestId, TabId, Write};

#[derive(Clone, Default)]
pub struct ActionNotes {
    /// The targets that the caller gave, each with its element once that has been found.
    targets: Vec<(Target, Option<(ElementId, Description)>)>,
    /// The tab in which it began, and the one in which the next command would go on.
    pub tabs: Option<(TabId, Option<TabId>)>,
    pub http_status: Option<u16>,
    /// Where a followed link led.
    pub destination: Option<String>,
    /// Enter was pressed as part of the typing.
    pub is_entered: bool,
    /// Typing has chosen an option, which is what an Enter after it would be for.
    pub has_chosen: bool,
    /// Which changes to what was entered before are news after it.
    pub review: Review,
    pub writes: Vec<Write>,
    /// Its work outlasted the wait for it.
    pub is_unfinished: bool,
    /// Why a batch must not go on, although the action itself worked.
    pub doubt: Option<Error>,
    /// Its tab's page before it and after it.
    pub pages: Option<(PageAt, PageAt)>,
    /// What its control held afterwards, if that is what was intended.
    pub held: Option<String>,
    /// Its control does not show the choice that was made in it.
    pub is_unshown: bool,
    /// The labels of the options that it picked in a scripted list.
    pub picked: Vec<String>,
    /// Its writes count from then, in milliseconds since 1970. An answer to a dialog goes on with the action before it.
    pub began: Option<i64>,
    /// Its text went to a terminal or a remote screen, which keeps no draft.
    pub is_sent_as_typed: bool,
    /// It sent keys to whatever had the focus.
    pub has_sent_keys: bool,
    /// The fields that those changed.
    pub edited: Vec<(ElementId, EditedField)>,
    /// Its control has options.
    pub is_choice: bool,
    /// The message of the dialog that it answered.
    pub answered: Option<String>,
    /// Those of its writes that went to the page's own site.
    pub own_writes: Vec<Write>,
    /// Those that had begun when Enter was pressed after the typing.
    pub writes_before_enter: Vec<RequestId>,
    pub is_submit_blocked: bool,
    /// What a `find` found.
    pub matches: Option<Vec<Match>>,
    /// Its key was one of the browser's own, such as F5, and the page left it to the browser.
    pub is_for_browser: bool,
    /// Its target was expected in a form for signing in, and only a namesake elsewhere was found.
    pub is_outside_login: bool,
}

/// A tab's page at one moment.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PageAt {
    pub tab: TabId,
    pub document: String,
    pub url: String,
    /// Loading it again sends no form.
    pub is_repeatable: bool,
}

impl ActionNotes {
    /// Asks for the target's element to be described when it is found. What an action looks up on its way there, such
    /// as the option of a list, is not described.
    pub fn add_target(&mut self, target: &Target) {
        self.targets.push((target.clone(), None));
    }

    /// For the element under a point that the caller gave. It comes before a drag's drop target.
    pub(super) fn add_first_target(&mut self, target: &Target) {
        self.targets.insert(0, (target.clone(), None));
    }

    pub fn element(&self) -> Option<&Description> {
        self.targets.first()?.1.as_ref().map(|(_, description)| description)
    }

    /// The same, as a reply names it.
    pub fn target(&self) -> Option<Hit> {
        let (target, found) = self.targets.first()?;
        let (id, Description { role, name, .. }) = found.as_ref()?;
        let successor_of = match target {
            Target::Id(given) if given != id => Some(*given),
            _ => None,
        };
        Some(Hit { id: *id, role: role.clone(), name: name.clone(), successor_of })
    }

    /// What a drag was dropped on.
    pub fn drop_element(&self) -> Option<&Description> {
        self.targets.get(1)?.1.as_ref().map(|(_, description)| description)
    }

    pub(super) fn has_target(&self, target: &Target) -> bool {
        self.targets.iter().any(|(own, _)| own == target)
    }

    /// An id always names the same element, which the action may change, so its first description is kept. A text may
    /// match another element at each attempt, so its latest is.
    pub(super) fn describe(&mut self, target: &Target, id: ElementId, description: Description) {
        for (_, found) in self.targets.iter_mut().filter(|(own, _)| own == target) {
            if found.as_ref().is_none_or(|(known, _)| *known != id) || !matches!(target, Target::Id(_)) {
                *found = Some((id, description.clone()));
            }
        }
    }
}
