//! Asks every frame of a tab what its fields hold.

use std::sync::Arc;

use super::search::Search;
use crate::{
    contract::{ElementId, Result},
    page::{
        deadline::{Deadline, Mark},
        script::{
            DocumentCall,
            locate::{
                AskedField, Description, EditedField, EditedFields, HeldValue, Holding, HoldingOf, OtherChangedFields,
                Purpose,
            },
        },
        tab::{Document, Script, Tab, frames},
    },
};

/// Each document's answer, and whether all gave one.
async fn ask_all<C: DocumentCall>(
    tab: &Tab,
    deadline: Deadline,
    question: impl Fn(&Document) -> C,
) -> Result<(Vec<(Arc<Document>, C::Reply)>, bool)> {
    tab.check_usable()?;
    let ask = async |document: Arc<Document>, deadline| {
        Ok(Script(tab).walk(&document, &question(&document), deadline).await?.unless_gone())
    };
    let documents = frames::shown_documents(tab, deadline).await?;
    let count = documents.len();
    let answers = Search { tab, purpose: Purpose::Any, deadline }.ask_each(documents, ask).await?;
    let is_whole = answers.len() == count;
    Ok((answers, is_whole))
}

/// What has become of each value.
pub async fn holding_of(tab: &Tab, values: &[HeldValue], deadline: Deadline) -> Result<Vec<Holding>> {
    let question = |document: &Document| {
        let fields =
            values.iter().map(|value| AskedField { id: value.element.and_then(|id| document.local(id)), value });
        HoldingOf { fields: fields.collect() }
    };
    let (answers, is_whole) = ask_all(tab, deadline, question).await?;
    let holding = |at: usize| match answers.iter().filter_map(|(_, found)| found.get(at).copied()).min() {
        // A field that nobody has may be in a frame that gave no answer.
        Some(found) if is_whole || found != Holding::Missing => found,
        _ => Holding::Unsure,
    };
    Ok((0..values.len()).map(holding).collect())
}

/// The fields that real input has changed since the mark.
pub async fn edited_since(tab: &Tab, mark: Mark, deadline: Deadline) -> Result<Vec<(ElementId, EditedField)>> {
    let (answers, _) = ask_all(tab, deadline, |_| EditedFields { since: mark.epoch_ms }).await?;
    let with_ids = |(document, fields): (Arc<Document>, Vec<EditedField>)| {
        fields.into_iter().map(move |edited| (document.global(edited.field.id), edited))
    };
    Ok(answers.into_iter().flat_map(with_ids).collect())
}

/// The controls, other than the known ones, that have had the focus and then changed.
pub async fn changed_besides(tab: &Tab, known: &[ElementId], deadline: Deadline) -> Result<Vec<Description>> {
    let question =
        |document: &Document| OtherChangedFields { known: known.iter().filter_map(|id| document.local(*id)).collect() };
    Ok(ask_all(tab, deadline, question).await?.0.into_iter().flat_map(|(_, fields)| fields).collect())
}
