//! Hands files to a file input, to the chooser that a click opens, or to a zone that takes them by a drop.

use std::{fmt::Display, path::Path, sync::Arc};

use serde_json::json;

use super::{
    aim,
    mouse::Press,
    press,
    verdict::{self, Kept},
};
use crate::{
    cdp::commands::{Argument, DragEvent, SetFileInputFiles},
    contract::{Code, Error, Event, Result, quote},
    page::{
        deadline::{Deadline, Mark},
        locate::{Attempt, Resolved, Target, locator, or_retry},
        script::{
            Answer, Purpose,
            input::{DragPhase, Intent, Taker, TakerOf},
            tab::NextFrame,
            verdict::IntendFiles,
        },
        tab::{Document, Driver, Script, settling},
    },
};

const COPY_OPERATION: u8 = 1;

/// A file input, by the protocol's handle on it.
struct FileInput<'a> {
    document: &'a Document,
    handle: String,
    multiple: bool,
}

/// `paths` are files that the service wrote. They must stay until the page has read them.
pub async fn to_target(driver: Driver<'_>, target: &Target, paths: &[String]) -> Result<Kept> {
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline();
    tab.update_quietly(|state| state.prompts_mut().close_chooser());
    let began = Mark::now();
    let clicked = locator::retry(driver, target, Purpose::Upload, deadline, |resolved| async move {
        let traits = aim::traits_of(driver, &resolved).await?;
        if !traits.file_input {
            or_retry!(press::click(driver, &resolved, &Press::default()).await?);
            return Ok(Attempt::Done((resolved, false)));
        }
        if traits.disabled {
            return Ok(Attempt::NotYet(Code::ElementDisabled.because(format!("{target} is disabled."))));
        }
        let handle = Script(tab).handle_on(&resolved.element.sibling(traits.control), deadline).await?;
        let input = FileInput { document: &resolved.element.document, handle, multiple: traits.multiple };
        set_files(driver, target, input, paths).await?;
        Ok(Attempt::Done((resolved, true)))
    });
    let (clicked, is_set) = clicked.await?;
    if is_set {
        return verdict::on(driver, target, &clicked.element.document).await;
    }
    let patience = Deadline::after(progress.settle);
    let has_chooser = tokio::select! {
        biased;
        () = tab.until(|state| state.prompts().chooser().map(drop)) => true,
        settled = settling::settle(driver, began, progress.navigation_deadline()) => settled.map(|_| false)?,
    };
    match if has_chooser { Taker::Nobody } else { drop_on(driver, &clicked, paths).await? } {
        Taker::Element => Ok(Kept::default()),
        Taker::Page => {
            Ok(Some("Only the page as a whole took the drop. Check that the file arrived.".to_owned()).into())
        }
        Taker::Nobody | Taker::Unseen => {
            verdict::on(driver, target, &*answer_chooser(driver, target, paths, patience).await?).await
        }
    }
}

/// Lets go of the files only where the page says that it wants them.
async fn drop_on(driver: Driver<'_>, zone: &Resolved<'_>, paths: &[String]) -> Result<Taker> {
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline();
    let Ok(Attempt::Done(point)) = aim::find_point(driver, zone, Intent::Point).await else { return Ok(Taker::Unseen) };
    let data = json!({ "items": [], "files": paths, "dragOperationsMask": COPY_OPERATION });
    let send = |r#type| {
        tab.finish(
            deadline,
            tab.channel.call(DragEvent { r#type, x: point.x, y: point.y, data: data.clone(), modifiers: 0 }),
        )
    };
    let taker_of =
        async |r#type| Script(tab).ask(&zone.element.document, TakerOf { r#type }, deadline.for_answer()).await;
    progress.touch()?;
    send("dragEnter").await?;
    // A zone may lay a target of its own over itself once files come near. It answers to a move within that.
    Script(tab).ask(&zone.element.document, NextFrame {}, deadline.for_answer()).await?;
    send("dragOver").await?;
    send("dragOver").await?;
    if !matches!(taker_of(DragPhase::DragOver).await?, Answer::Given(Taker::Element | Taker::Page)) {
        return send("dragCancel").await.map(|_| Taker::Nobody);
    }
    send("drop").await?;
    // A document that has gone did so because of the drop.
    Ok(taker_of(DragPhase::Drop).await?.unless_gone().unwrap_or(Taker::Element))
}

/// Returns the document of the file input.
async fn answer_chooser(
    driver: Driver<'_>,
    target: &(dyn Display + Sync),
    paths: &[String],
    patience: Deadline,
) -> Result<Arc<Document>> {
    let Driver { tab, progress } = driver;
    let opened = tab.until(|state| {
        let chooser = state.prompts().chooser()?.clone();
        Some((state.frames().document_of(&chooser.frame_id)?, chooser))
    });
    let (document, chooser) = match tab.race(patience.for_answer(), opened).await {
        Err(error) if error.code == Code::Timeout => {
            let detail =
                format!("{target} is not a file input, opened no file chooser when clicked, and takes no drop.");
            return Err(Code::ElementNotEditable.because(detail));
        }
        opened => opened?,
    };
    tab.update_quietly(|state| state.prompts_mut().close_chooser());
    let Some(node) = chooser.backend_node_id else {
        let detail = format!("{target} opens the File System Access picker, which cannot be answered.");
        return Err(Code::NotSupported.because(detail));
    };
    let Some(Argument::ObjectId(handle)) = tab.finish(progress.element_deadline(), document.handle_of(node)).await?
    else {
        return Err(Code::ElementNotEditable.because(format!("The file input behind {target} has gone.")));
    };
    let input = FileInput { document: &document, handle, multiple: chooser.mode == "selectMultiple" };
    set_files(driver, target, input, paths).await?;
    Ok(document)
}

async fn set_files(
    driver: Driver<'_>,
    target: &(dyn Display + Sync),
    input: FileInput<'_>,
    paths: &[String],
) -> Result<()> {
    let (Driver { tab, progress }, FileInput { document, handle, multiple }) = (driver, input);
    let deadline = progress.element_deadline();
    let Some(accept) = Script(tab).offer_files(document, &handle, deadline).await? else {
        return Err(Code::ElementNotEditable.because(format!("{target} takes a folder, not files.")));
    };
    let names: Vec<_> =
        paths.iter().filter_map(|path| Some(Path::new(path).file_name()?.to_str()?.to_owned())).collect();
    if let Some(name) = names.iter().find(|name| !is_accepted(name, &accept)) {
        let detail = format!("{target} takes only {}, so it was not given {}.", quote(&accept), quote(name));
        return Err(Code::ValueNotKept.because(detail));
    }
    if paths.len() > 1 && !multiple {
        return Err(Error::invalid(format!("{target} takes only one file.")));
    }
    progress.touch()?;
    Script(tab).tell(document, IntendFiles { names });
    let (files, object_id) = (paths.to_vec(), Some(handle));
    let set = SetFileInputFiles { files, node_id: None, backend_node_id: None, object_id };
    tab.finish(deadline, document.channel.call(set)).await.map(|_| document.release_handles())
}

/// Whether a file chooser would offer the file. As a browser does, it passes over entries that mean nothing.
fn is_accepted(name: &str, accept: &str) -> bool {
    let (name, accept) = (name.to_lowercase(), accept.to_lowercase());
    let mut kinds =
        accept.split(',').map(str::trim).filter(|kind| kind.starts_with('.') || kind.contains('/')).peekable();
    let has_type = |kind: &str| {
        let is_of_kind =
            |own: &str| own == kind || kind.strip_suffix('*').is_some_and(|family| own.starts_with(family));
        kind == "*/*" || mime_guess::from_path(&name).iter_raw().any(is_of_kind)
    };
    kinds.peek().is_none()
        || kinds.any(|kind| if kind.starts_with('.') { name.ends_with(kind) } else { has_type(kind) })
}

/// Answers the chooser that a person's click has opened. Without files, it only closes.
pub async fn choose_files(driver: Driver<'_>, paths: &[String]) -> Result<()> {
    let Driver { tab, progress } = driver;
    if paths.is_empty() {
        tab.update_quietly(|state| state.prompts_mut().close_chooser());
        return Ok(());
    }
    if tab.read(|state| state.prompts().chooser().is_none()) {
        return Err(Error::invalid("The page is not asking for a file. Click its upload button first."));
    }
    answer_chooser(driver, &"The field", paths, progress.element_deadline()).await.map(drop)
}

/// Tells the caller of a chooser that a plain click opened, since nothing on the page shows it.
pub fn report_unanswered_chooser(driver: Driver<'_>) {
    let tab = driver.tab;
    if tab.update_quietly(|state| state.prompts_mut().close_chooser()) {
        let detail = "A file chooser opened. Use the upload action on the same element.".into();
        tab.report(Event::FileChooser { tab_id: tab.id, detail });
    }
}

#[cfg(test)]
mod tests {
    use super::is_accepted;

    #[test]
    fn accept_is_read_as_a_file_chooser_reads_it() {
        for accept in ["", "image/*", ".pdf, .JPG", "text/csv,image/jpeg", "*/*", "pictures"] {
            assert!(is_accepted("Me.jpg", accept), "{accept}");
        }
        for accept in ["image/png", ".jpeg2", "video/*, .pdf"] {
            assert!(!is_accepted("Me.jpg", accept), "{accept}");
        }
    }
}
