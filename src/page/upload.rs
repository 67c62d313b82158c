//! Hands files to a file input, directly or through the chooser that a click opens.

use serde_json::json;

use super::{
    Deadline, Press, Progress, Purpose, Tab, Target,
    aim::{Shot, or_retry},
    document::{Document, stale},
    locate::Attempt,
};
use crate::{
    cdp::commands::{Argument, SetFileInputFiles},
    contract::{Code, Error, Result},
};

#[derive(Clone, Copy)]
struct Upload<'a> {
    target: &'a Target,
    paths: &'a [String],
    progress: &'a Progress,
}

impl Tab {
    /// `paths` are files that the service wrote. They must stay until the page has read them.
    pub async fn upload(&self, target: &Target, paths: &[String], progress: &Progress) -> Result<()> {
        let (deadline, upload) = (progress.element_deadline(), Upload { target, paths, progress });
        self.state.send_modify(|state| state.chooser = None);
        let was_input = self.retry(target, Purpose::Upload, deadline, |element, number| async move {
            let traits = self.traits(&element, deadline).await?;
            if !traits.file_input {
                or_retry!(
                    self.click_once(&Shot { target, element, number, deadline }, &Press::default(), progress).await?
                );
                return Ok(Attempt::Done(false));
            }
            if traits.disabled {
                return Ok(Attempt::NotYet(Code::ElementDisabled.because(format!("{target} is disabled."))));
            }
            let document = &element.document;
            let lookup = document.function("element", vec![Argument::Value(json!(traits.control))]);
            let input = self.invoke(document, lookup, deadline.for_answer()).await?.and_then(|input| input.object_id);
            self.set_files(document, input.ok_or_else(|| stale(element.id()))?, traits.multiple, upload).await?;
            Ok(Attempt::Done(true))
        });
        if was_input.await? {
            return Ok(());
        }

        let opened = self.until(|state| {
            let chooser = state.chooser.clone()?;
            Some((state.frames.get(&chooser.frame_id)?.document.clone()?, chooser))
        });
        let (document, chooser) = match self.race(Deadline::after(progress.settle).for_answer(), opened).await {
            Err(error) if error.code == Code::Timeout => {
                let detail = format!("{target} is not a file input, and clicking it opened no file chooser.");
                return Err(Code::ElementNotEditable.because(detail));
            }
            opened => opened?,
        };
        self.state.send_modify(|state| state.chooser = None);
        let Some(node) = chooser.backend_node_id else {
            let detail = format!("{target} opens the File System Access picker, which cannot be answered.");
            return Err(Code::NotSupported.because(detail));
        };
        let Some(Argument::ObjectId(input)) = self.finish(deadline, document.handle_of(node)).await? else {
            return Err(Code::ElementNotEditable.because(format!("The file input behind {target} has gone.")));
        };
        self.set_files(&document, input, chooser.mode == "selectMultiple", upload).await
    }

    /// `object_id` is the protocol's handle on the input.
    async fn set_files(
        &self,
        document: &Document,
        object_id: String,
        multiple: bool,
        Upload { target, paths, progress }: Upload<'_>,
    ) -> Result<()> {
        let deadline = progress.element_deadline();
        let asked = document.function("takesFolder", vec![Argument::ObjectId(object_id.clone())]);
        let takes_folder = self.invoke(document, asked, deadline.for_answer()).await?.and_then(|it| it.value);
        if takes_folder == Some(json!(true)) {
            return Err(Code::ElementNotEditable.because(format!("{target} takes a folder, not files.")));
        }
        if paths.len() > 1 && !multiple {
            return Err(Error::invalid(format!("{target} takes only one file.")));
        }
        progress.touch()?;
        let (files, object_id) = (paths.to_vec(), Some(object_id));
        let set = SetFileInputFiles { files, node_id: None, backend_node_id: None, object_id };
        self.finish(deadline, document.channel.call(set)).await.map(|_| document.release_handles())
    }

    /// Tells the caller of a chooser that a plain click opened, since nothing on the page shows it.
    pub fn report_unanswered_chooser(&self) {
        if self.state.send_if_modified(|state| state.chooser.take().is_some()) {
            let detail = "A file chooser opened. Use the upload action on the same element.".into();
            self.report(crate::contract::Event::FileChooser { tab_id: self.id, detail });
        }
    }
}
