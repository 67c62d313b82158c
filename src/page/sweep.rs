//! Takes the page script through a list step by step, and turns the wheel for it.

use std::{sync::Arc, time::Duration};

use super::{
    deadline::Deadline,
    geometry::Point,
    input::mouse,
    script::{
        DocumentCall, ElementCall,
        read::DocumentLines,
        sweep::{EndSweep, NextStep, SweepEnd, SweepStep},
    },
    tab::{Document, Driver, Element, Script, frames},
};
use crate::contract::{Code, Error, Result};

/// The script answers between its waits, but may read a large page several times in one step.
const STEP_PATIENCE: Duration = Duration::from_secs(15);

pub enum Swept {
    Lines(DocumentLines),
    /// The list has ended, or the time has.
    Over,
}

pub struct Sweep<'a> {
    driver: Driver<'a>,
    document: Arc<Document>,
}

impl<'a> Sweep<'a> {
    pub async fn begin(driver: Driver<'a>, list: &Element, call: impl ElementCall, deadline: Deadline) -> Result<Self> {
        Script(driver.tab).ask_about(list, call, deadline).await?;
        Ok(Self { driver, document: list.document.clone() })
    }

    pub async fn next(&self, deadline: Deadline) -> Result<Swept> {
        let Driver { tab, progress } = self.driver;
        while !deadline.has_passed() {
            // Unlike typing, it can stop anywhere.
            if progress.is_cancelled() {
                return Err(Error::cancelled());
            }
            progress.touch()?;
            match self.ask(NextStep {}).await? {
                SweepStep::Waiting => {}
                SweepStep::Wheel { at, by } => {
                    let at = frames::lift(tab, &self.document, at, deadline).await?;
                    mouse::wheel(self.driver, at, Point { x: 0.0, y: by }).await?;
                }
                SweepStep::Lines(lines) => return Ok(Swept::Lines(lines)),
                SweepStep::Done => break,
            }
        }
        Ok(Swept::Over)
    }

    /// The list is let go of even after a failure.
    pub async fn end_after<T>(&self, outcome: Result<T>) -> Result<(T, SweepEnd)> {
        let value = outcome.inspect_err(|_| Script(self.driver.tab).tell(&self.document, EndSweep {}))?;
        Ok((value, self.ask(EndSweep {}).await?))
    }

    async fn ask<C: DocumentCall>(&self, call: C) -> Result<C::Reply> {
        let answer = Script(self.driver.tab).ask(&self.document, call, Deadline::after(STEP_PATIENCE)).await?;
        answer
            .unless_gone()
            .ok_or_else(|| Code::UrlChanged.because("The page went elsewhere while it was being scrolled."))
    }
}
