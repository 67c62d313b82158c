//! What one action was done to, for the session's record.

use super::{locate::Target, script::locate::Description};
use crate::contract::TabId;

#[derive(Clone, Default)]
pub struct Trail {
    /// The targets that the caller gave, each with its element once that has been found.
    targets: Vec<(Target, Option<Description>)>,
    /// The tab in which it began, and the one in which the next command would go on.
    pub tabs: Option<(TabId, Option<TabId>)>,
    pub http_status: Option<u16>,
    /// Where a followed link led.
    pub destination: Option<String>,
    /// Enter was pressed as part of the typing.
    pub is_entered: bool,
}

impl Trail {
    /// Other targets, such as the option of a list that is being picked from, are only means to these.
    pub fn follow(&mut self, target: &Target) {
        self.targets.push((target.clone(), None));
    }

    /// For what is found at a point that stood in for the first target.
    pub(super) fn follow_first(&mut self, target: &Target) {
        self.targets.insert(0, (target.clone(), None));
    }

    /// For the first target, and for a drag's second.
    pub fn element(&self, index: usize) -> Option<&Description> {
        self.targets.get(index)?.1.as_ref()
    }

    pub(super) fn follows(&self, target: &Target) -> bool {
        self.targets.iter().any(|(own, _)| own == target)
    }

    /// An id names one element, of which the first look counts: the action may change it.
    pub(super) fn add(&mut self, target: &Target, description: Description) {
        for (_, found) in self.targets.iter_mut().filter(|(own, _)| own == target) {
            if found.is_none() || !matches!(target, Target::Id(_)) {
                *found = Some(description.clone());
            }
        }
    }
}
