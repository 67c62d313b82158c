//! Hands files to a file input, directly or through the chooser that a click opens.

use super::{aim::Aimer, mouse::Press, press::Presser};
use crate::{
    cdp::commands::{Argument, SetFileInputFiles},
    contract::{Code, Error, Event, Result},
    page::{
        deadline::Deadline,
        locate::{Attempt, Locator, Target, or_retry},
        script::Purpose,
        tab::{Document, Driver, Script},
    },
};

/// A file input, by the protocol's handle on it.
struct FileInput<'a> {
    document: &'a Document,
    handle: String,
    multiple: bool,
}

#[derive(Clone, Copy)]
pub struct Uploader<'a>(pub Driver<'a>);

impl Uploader<'_> {
    /// `paths` are files that the service wrote. They must stay until the page has read them.
    pub async fn upload(self, target: &Target, paths: &[String]) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let deadline = progress.element_deadline();
        tab.update(|state| state.chooser = None);
        let was_input = Locator(self.0).retry(target, Purpose::Upload, deadline, |resolved| async move {
            let traits = Aimer(self.0).traits(&resolved).await?;
            if !traits.file_input {
                or_retry!(Presser(self.0).click(&resolved, &Press::default()).await?);
                return Ok(Attempt::Done(false));
            }
            if traits.disabled {
                return Ok(Attempt::NotYet(Code::ElementDisabled.because(format!("{target} is disabled."))));
            }
            let handle = Script(tab).handle_on(&resolved.element.sibling(traits.control), deadline).await?;
            let input = FileInput { document: &resolved.element.document, handle, multiple: traits.multiple };
            self.set_files(target, input, paths).await.map(|()| Attempt::Done(true))
        });
        if was_input.await? { Ok(()) } else { self.answer_chooser(target, paths, deadline).await }
    }

    async fn answer_chooser(self, target: &Target, paths: &[String], deadline: Deadline) -> Result<()> {
        let Driver { tab, progress } = self.0;
        let opened = tab.until(|state| {
            let chooser = state.chooser.clone()?;
            Some((state.frames.get(&chooser.frame_id)?.document.clone()?, chooser))
        });
        let (document, chooser) = match tab.race(Deadline::after(progress.settle).for_answer(), opened).await {
            Err(error) if error.code == Code::Timeout => {
                let detail = format!("{target} is not a file input, and clicking it opened no file chooser.");
                return Err(Code::ElementNotEditable.because(detail));
            }
            opened => opened?,
        };
        tab.update(|state| state.chooser = None);
        let Some(node) = chooser.backend_node_id else {
            let detail = format!("{target} opens the File System Access picker, which cannot be answered.");
            return Err(Code::NotSupported.because(detail));
        };
        let Some(Argument::ObjectId(handle)) = tab.finish(deadline, document.handle_of(node)).await? else {
            return Err(Code::ElementNotEditable.because(format!("The file input behind {target} has gone.")));
        };
        let input = FileInput { document: &document, handle, multiple: chooser.mode == "selectMultiple" };
        self.set_files(target, input, paths).await
    }

    async fn set_files(self, target: &Target, input: FileInput<'_>, paths: &[String]) -> Result<()> {
        let (Driver { tab, progress }, FileInput { document, handle, multiple }) = (self.0, input);
        let deadline = progress.element_deadline();
        if Script(tab).takes_folder(document, &handle, deadline).await? {
            return Err(Code::ElementNotEditable.because(format!("{target} takes a folder, not files.")));
        }
        if paths.len() > 1 && !multiple {
            return Err(Error::invalid(format!("{target} takes only one file.")));
        }
        progress.touch()?;
        let (files, object_id) = (paths.to_vec(), Some(handle));
        let set = SetFileInputFiles { files, node_id: None, backend_node_id: None, object_id };
        tab.finish(deadline, document.channel.call(set)).await.map(|_| document.release_handles())
    }

    /// Tells the caller of a chooser that a plain click opened, since nothing on the page shows it.
    pub fn report_unanswered_chooser(self) {
        let tab = self.0.tab;
        if tab.update_if(|state| state.chooser.take().is_some()) {
            let detail = "A file chooser opened. Use the upload action on the same element.".into();
            tab.report(Event::FileChooser { tab_id: tab.id, detail });
        }
    }
}
