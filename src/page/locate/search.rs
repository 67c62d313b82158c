//! One look for a target in a tab's frames.

use std::sync::Arc;

use futures_util::future::join_all;

use super::target::Target;
use crate::{
    contract::{Candidate, Error, Result},
    page::{
        deadline::Deadline,
        script::locate::{Described, Matches, Purpose, Resolve},
        tab::{Document, Script, Tab, child_deadline, frames},
    },
};

/// The best matches in each frame that has any as good.
pub type Best = Vec<(Arc<Document>, Matches)>;

#[derive(Clone, Copy)]
pub struct Search<'a> {
    pub tab: &'a Tab,
    pub purpose: Purpose,
    pub deadline: Deadline,
}

impl Search<'_> {
    pub async fn everywhere(self, target: &Target) -> Result<Best> {
        self.among(frames::shown_documents(self.tab, self.deadline).await?, target).await
    }

    pub async fn among(self, documents: Vec<Arc<Document>>, target: &Target) -> Result<Best> {
        let search =
            |document: Arc<Document>, deadline| async move { self.search_in(&document, target, deadline).await };
        Ok(keep_best(self.ask_each(documents, search).await?))
    }

    /// Asks all at once. A child frame that fails or has gone is left out.
    pub async fn ask_each<T, F: Future<Output = Result<Option<T>>>>(
        self,
        documents: Vec<Arc<Document>>,
        ask: impl Fn(Arc<Document>, Deadline) -> F,
    ) -> Result<Vec<(Arc<Document>, T)>> {
        let is_main = |document: &Document| document.frame_id == self.tab.target_id;
        let mut questions = Vec::new();
        for document in &documents {
            let deadline =
                if is_main(document) { self.deadline.for_answer() } else { child_deadline(document, self.deadline) };
            questions.push(ask(document.clone(), deadline));
        }
        let mut answers = Vec::new();
        for (outcome, document) in join_all(questions).await.into_iter().zip(documents) {
            match outcome {
                Ok(Some(answer)) => answers.push((document, answer)),
                Err(error) if is_main(&document) => return Err(error),
                _ => {}
            }
        }
        Ok(answers)
    }

    /// None if the document has gone.
    async fn search_in(self, document: &Document, target: &Target, deadline: Deadline) -> Result<Option<Matches>> {
        if let Target::Id(id) = target {
            let ids = Vec::from_iter(document.local(*id));
            return Ok(Some(Matches { grade: 0, ids, candidates: Vec::new(), unsure: false, differs: None }));
        }
        let request = Resolve { query: target.query_in(document), purpose: self.purpose };
        let found = Script(self.tab).walk(document, &request, deadline).await?.unless_gone();
        found.map(|matches| matches.ok_or_else(|| invalid_selector(target))).transpose()
    }
}

/// A frame that is unsure stays, and beats the partial matches of the others.
pub fn keep_best(mut found: Vec<(Arc<Document>, Matches)>) -> Best {
    found.retain(|(_, matches)| matches.unsure || matches.differs.is_some() || !matches.ids.is_empty());
    let best = found.iter().map(|(_, matches)| matches.grade).min();
    found.retain(|(_, matches)| Some(matches.grade) == best);
    found
}

pub fn match_count(best: &Best) -> usize {
    best.iter().map(|(_, matches)| matches.ids.len()).sum()
}

pub fn candidate_of(document: &Document, Described { id, role, name, context }: Described) -> Candidate {
    Candidate { id: document.global(id), role, name, context }
}

pub fn candidates_of(best: Best) -> Vec<Candidate> {
    let of_frame = |(document, matches): (Arc<Document>, Matches)| {
        matches.candidates.into_iter().map(move |described| candidate_of(&document, described))
    };
    best.into_iter().flat_map(of_frame).collect()
}

pub fn invalid_selector(target: &Target) -> Error {
    Error::invalid(format!("{target} is not a valid CSS selector."))
}
