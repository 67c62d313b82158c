//! How a page read at its latest snapshots. That is what shows whether a new element stands for one that has gone.

use std::{collections::VecDeque, sync::Arc};

use crate::contract::ElementId;

const MAX_LOOKS: usize = 16;
const MAX_BYTES: usize = 512 << 10;
const MAX_INPUTS: usize = 500;
const MAX_VALUE_BYTES: usize = 2_000;

#[derive(Clone)]
pub struct Look {
    pub text: Arc<str>,
    /// For each line, whether it is a message that comes and goes by itself.
    passing: Arc<[bool]>,
    /// The elements that the caller has acted on since.
    pub touched: Vec<ElementId>,
    /// The values that it has entered since.
    pub entered: Vec<String>,
}

impl Look {
    pub fn new(text: Arc<str>, passing: Arc<[bool]>) -> Self {
        Self { text, passing, touched: Vec::new(), entered: Vec::new() }
    }

    /// Each with whether it is a passing message.
    pub fn lines(&self) -> impl Iterator<Item = (&str, bool)> {
        self.text.lines().zip(self.passing.iter().copied().chain(std::iter::repeat(false)))
    }
}

#[derive(Default)]
pub struct Looks {
    /// The document and the URL that they are all of.
    page: (String, String),
    oldest_first: VecDeque<Look>,
}

impl Looks {
    pub fn add(&mut self, page: (String, String), look: Look) {
        if page != self.page {
            *self = Self { page, ..Self::default() };
        }
        self.oldest_first.retain(|known| known.text != look.text);
        self.oldest_first.push_back(look);
        let bytes = |looks: &VecDeque<Look>| looks.iter().map(|look| look.text.len()).sum::<usize>();
        while self.oldest_first.len() > MAX_LOOKS
            || self.oldest_first.len() > 1 && bytes(&self.oldest_first) > MAX_BYTES
        {
            self.oldest_first.pop_front();
        }
    }

    /// The latest look at this page that had the element.
    pub fn with(&self, page: &(String, String), id: ElementId) -> Option<Look> {
        let written = format!("[{id}]");
        self.oldest_first.iter().rfind(|look| *page == self.page && look.text.contains(&written)).cloned()
    }

    pub fn note_touched(&mut self, id: ElementId) {
        let looks = self.oldest_first.iter_mut();
        looks.filter(|look| look.touched.len() < MAX_INPUTS).for_each(|look| look.touched.push(id));
    }

    pub fn note_entered(&mut self, value: &str) {
        let looks = self.oldest_first.iter_mut().filter(|_| value.len() <= MAX_VALUE_BYTES);
        looks.filter(|look| look.entered.len() < MAX_INPUTS).for_each(|look| look.entered.push(value.into()));
    }
}
