//! Hands files to a file input, directly or through the chooser that a click opens.

use serde_json::json;

use super::{
    Deadline, Press, Progress, Purpose, Tab, Target,
    aim::{Shot, or_retry},
    document::stale,
    locate::Attempt,
};
use crate::{
    cdp::commands::{Argument, SetFileInputFiles},
    contract::{Code, Error, Result},
};

impl Tab {
    /// `paths` are files that the service wrote. They must stay until the page has read them.
    pub async fn upload(&self, target: &Target, paths: &[String], progress: &Progress) -> Result<()> {
        let deadline = progress.element_deadline();
        let files = |multiple: bool| match paths {
            [_, _, ..] if !multiple => Err(Error::invalid(format!("{target} takes only one file."))),
            _ => Ok(SetFileInputFiles { files: paths.to_vec(), node_id: None, backend_node_id: None, object_id: None }),
        };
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
            let (document, set) = (&element.document, files(traits.multiple)?);
            let lookup = document.function("element", vec![Argument::Value(json!(traits.control))]);
            let input = self.invoke(document, lookup, deadline.for_answer()).await?.and_then(|input| input.object_id);
            let object_id = Some(input.ok_or_else(|| stale(element.id()))?);
            progress.touch()?;
            self.finish(deadline, document.channel.call(SetFileInputFiles { object_id, ..set })).await?;
            document.release_handles();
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
        let backend_node_id = chooser.backend_node_id.and_then(|id| id.try_into().ok());
        let set = SetFileInputFiles { backend_node_id, ..files(chooser.mode == "selectMultiple")? };
        self.finish(deadline, document.channel.call(set)).await.map(drop)
    }

    /// Tells the caller of a chooser that a plain click opened, since nothing on the page shows it.
    pub fn report_unanswered_chooser(&self) {
        if self.state.send_if_modified(|state| state.chooser.take().is_some()) {
            let detail = "A file chooser opened. Use the upload action on the same element.".into();
            self.report(crate::contract::Event::FileChooser { tab_id: self.id, detail });
        }
    }
}
