//! The snapshot that a reply carries: whole, folded, cut to its budget, a diff, or none.

use std::sync::Arc;

use serde::Deserialize;
use utoipa::ToSchema;

use super::{
    baseline::Baseline,
    budget::Excerpt,
    comparison::Comparison,
    diff::{NO_CHANGE, changes},
    fold::FoldRule,
    layout::{Earlier, Laid, lay_out},
    page_text::{PageText, Ref, SnapshotScope},
    part,
};
use crate::{
    contract::{Code, ElementId, Error, PagePart, Result},
    heavy,
    page::{
        deadline::Deadline,
        script::AddressNumber,
        tab::{Look, Tab},
    },
};

const INCOMPLETE: &str = "\n[... the page is too large to read whole; use scope or scroll]";

/// A smaller page is read sooner than it is pieced together.
const LEAST_FOLDED_PAGE_CHARS: usize = 1_200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum SnapshotMode {
    #[default]
    Full,
    Diff,
    Folded,
    None,
}

#[derive(Clone, Debug)]
pub struct SnapshotRequest {
    pub mode: SnapshotMode,
    pub max_chars: usize,
    pub since: Option<String>,
    pub scope: SnapshotScope,
    pub offset: Option<usize>,
    pub with_refs: bool,
    pub occasion: Occasion,
}

/// Why a snapshot is taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Occasion {
    /// The caller asked for it. It fails if its scope is missing, and is folded only on request.
    Look,
    /// It tells what an action led to, so it must not fail for its scope.
    Action,
    /// It goes with an error, after which the caller needs every id that is new.
    Error,
}

impl Default for SnapshotRequest {
    fn default() -> Self {
        Self {
            mode: SnapshotMode::Full,
            max_chars: 20_000,
            since: None,
            scope: SnapshotScope::default(),
            offset: None,
            with_refs: false,
            occasion: Occasion::Look,
        }
    }
}

#[derive(Default)]
pub struct Snapshot {
    pub text: String,
    pub is_diff: bool,
    /// Why it is not of the kind or the scope that was asked for.
    pub note: Option<String>,
    pub truncated: bool,
    pub next_offset: Option<usize>,
    pub element_count: usize,
    pub title: String,
    pub refs: Vec<Ref>,
    /// What the next diff starts from, once this snapshot has reached its caller.
    pub baseline: Option<Baseline>,
    /// The elements that it shows, with where those lead that are links.
    pub addresses: Vec<(ElementId, AddressNumber)>,
}

impl Snapshot {
    /// `previous` is what a diff would start from.
    pub async fn take(
        tab: &Tab,
        request: &SnapshotRequest,
        previous: Option<Baseline>,
        deadline: Deadline,
    ) -> Result<Self> {
        let is_scoped = request.scope.within.is_some() && request.occasion != Occasion::Look;
        match Self::take_in_scope(tab, request, previous.clone(), deadline).await {
            Err(Error { code: Code::StaleRef | Code::ElementNotFound, .. }) if is_scoped => {
                let request =
                    SnapshotRequest { scope: SnapshotScope { within: None, ..request.scope }, ..request.clone() };
                let whole = Box::pin(Self::take_in_scope(tab, &request, previous, deadline)).await?;
                Ok(Self { note: Some("The page does not show that scope, so this is of all of it.".into()), ..whole })
            }
            taken => taken,
        }
    }

    async fn take_in_scope(
        tab: &Tab,
        request: &SnapshotRequest,
        previous: Option<Baseline>,
        deadline: Deadline,
    ) -> Result<Self> {
        let is_wanted = request.mode != SnapshotMode::None;
        let scope = SnapshotScope { interactive_only: request.scope.interactive_only || !is_wanted, ..request.scope };
        let plain_scope = SnapshotScope { boxes: false, ..scope };
        let page = async {
            tab.check_usable()?;
            let mut plain = PageText::read(tab, plain_scope, request.max_chars, deadline).await?;
            if !(scope.interactive_only || plain.incomplete || matches!(scope.within, Some(PagePart::Element(_)))) {
                let look = Look::new(plain.text.as_str().into(), std::mem::take(&mut plain.passing).into());
                tab.looks.lock().add((tab.document_id(), tab.url()), look);
            }
            part::narrow(&mut plain, scope.within)?;
            if !(scope.boxes && is_wanted) {
                return Ok((plain, None));
            }
            // The next diff may be without boxes. Its start is read first, so that no change falls between the two.
            let mut boxed = PageText::read(tab, scope, request.max_chars, deadline).await?;
            part::narrow(&mut boxed, scope.within).map(|()| (boxed, Some(plain.text)))
        };
        let (mut page, plain) = match page.await {
            Err(error)
                if error.code == Code::ApprovalPending || error.code == Code::DialogOpen && tab.dialog().is_some() =>
            {
                let text = error.detail.replace("[el_", r"[el\u005f");
                return Ok(Self { text, title: tab.title().await, ..Self::default() });
            }
            page => page?,
        };
        let snapshot = Self { element_count: page.element_count, title: page.title.clone(), ..Self::default() };
        if !is_wanted {
            return Ok(snapshot);
        }
        if page.incomplete {
            page.text.push_str(INCOMPLETE);
        }

        let text: Arc<str> = std::mem::take(&mut page.text).into();
        let url = tab.url().split('#').next().unwrap_or_default().to_owned();
        let id = format!("snap_{:08x}", rand::random::<u32>());
        let with_boxes = plain.is_some().then(|| text.clone());
        let (subject, plain) = ((tab.document_id(), url, plain_scope), plain.map_or_else(|| text.clone(), Arc::from));
        let latest = Baseline { id, subject, text: plain, with_boxes, unread: Arc::default() };
        let size = text.len() + previous.as_ref().map_or(0, |previous| previous.text.len());
        Ok(heavy::work_on(size, || snapshot.filled(request, &page, previous.as_ref(), latest)))
    }

    fn filled(
        mut self,
        request: &SnapshotRequest,
        page: &PageText,
        previous: Option<&Baseline>,
        latest: Baseline,
    ) -> Self {
        let text = latest.with_boxes.as_ref().unwrap_or(&latest.text);
        let chars = text.chars().count();
        let is_cut = chars > request.max_chars || request.offset.is_some_and(|offset| offset > 0);
        let earlier = previous
            .filter(|_| is_cut || request.mode != SnapshotMode::Full)
            .and_then(|previous| compare(request, previous, &latest, chars));
        let diff = (request.mode == SnapshotMode::Diff && request.offset.is_none())
            .then(|| diff_for(request, previous.zip(earlier.as_ref()), &latest, chars));
        let Laid { part, unread } = match diff {
            Some(Ok(diff)) => {
                self.is_diff = true;
                let is_unread = |it: &Earlier, at: usize| !it.was_read[at] && !it.comparison.is_changed(at);
                let unread = earlier.iter().flat_map(|it| (0..it.was_read.len()).map(move |at| is_unread(it, at)));
                Laid { part: Excerpt { text: diff, next_offset: None, truncated: false }, unread: unread.collect() }
            }
            diff => {
                self.note = diff.and_then(Result::err).map(|cause| format!("This is no diff, but the page: {cause}."));
                match earlier.as_ref().filter(|earlier| is_cut || earlier.fold.is_some()) {
                    None if !is_cut => {
                        let part = Excerpt { text: text.to_string(), next_offset: None, truncated: false };
                        Laid { part, unread: Vec::new() }
                    }
                    earlier => lay_out(text, &page.on_screen, earlier, request.offset, request.max_chars),
                }
            }
        };
        // A diff or a fold also vouches for the lines that it leaves out.
        let vouches = self.is_diff || (!is_cut && earlier.is_some());
        self.addresses = page.addresses_in(if vouches { text } else { &part.text });
        self.truncated = part.truncated || (page.incomplete && !self.is_diff);
        (self.text, self.next_offset) = (part.text, part.next_offset);
        if request.with_refs {
            let present = self.text.lines().filter(|line| !(self.is_diff && line.starts_with('-')));
            self.refs = present.flat_map(|line| page.refs_in(line)).collect();
        }
        // The lines with boxes are not those of the text without.
        let is_unknown = latest.with_boxes.is_some() && unread.contains(&true);
        let unread = if is_unknown { vec![true; latest.text.lines().count()] } else { unread };
        drop(earlier);
        Self { baseline: Some(Baseline { unread: unread.into(), ..latest }), ..self }
    }
}

/// None if the earlier snapshot has no boxes, and this one has.
fn compare<'a>(
    request: &SnapshotRequest,
    previous: &'a Baseline,
    latest: &'a Baseline,
    chars: usize,
) -> Option<Earlier<'a>> {
    let comparison = match &latest.with_boxes {
        Some(text) => Comparison::of(previous.with_boxes.as_ref()?, text),
        None => Comparison::of(&previous.text, &latest.text),
    };
    let was_read = comparison.earlier.iter().map(|old| old.is_some_and(|old| previous.unread.get(old) != Some(&true)));
    let is_cut = chars > request.max_chars;
    let is_new_page = previous.subject.0 != latest.subject.0;
    let folds = request.offset.is_none()
        && match request.mode {
            SnapshotMode::Folded => is_cut || chars >= LEAST_FOLDED_PAGE_CHARS,
            _ => is_cut && request.occasion != Occasion::Look,
        }
        && !(is_new_page && request.occasion == Occasion::Error);
    let fold = folds.then_some(FoldRule { is_new_page, keeps_dialogs: is_cut });
    Some(Earlier { was_read: was_read.collect(), comparison, fold })
}

/// The error says why the page itself has to stand in for it.
fn diff_for(
    request: &SnapshotRequest,
    previous: Option<(&Baseline, &Earlier)>,
    latest: &Baseline,
    chars: usize,
) -> Result<String, &'static str> {
    let (previous, earlier) = previous.ok_or("there is no snapshot to compare it with")?;
    if request.since.as_ref().is_some_and(|since| since.trim() != previous.id) {
        return Err("since does not name the latest snapshot");
    }
    if previous.subject != latest.subject {
        return Err("the page or the scope is another than before");
    }
    let diff = changes(&earlier.comparison).ok_or("it was drawn anew")?;
    let room = request.max_chars.min(chars.max(NO_CHANGE.len()));
    Some(diff).filter(|diff| diff.chars().count() <= room).ok_or("too much of it has changed")
}
