//! Runs commands one after another, each in the tab where the last one ended.

use std::time::Duration;

use super::{
    checked::{Action, CheckedCommand},
    expectation,
    outcome::{doubt_after, outcome_of},
    put_back::{self, Step},
};
use crate::{
    contract::{Code, Effect, Error, Result},
    page::{Deadline, Driver, Kept, Progress},
    session::{
        ActingCall, Landing,
        record::{CommandOutcome, PutBack},
        unsent,
    },
};

/// No command begins later than this.
const BATCH_LIMIT: Duration = Duration::from_secs(300);
const SKIPPED: &str = "It is optional, and was skipped";

pub struct Batch<'a> {
    call: &'a ActingCall,
    limit: Deadline,
    /// The last command that was done was in a form for signing in.
    is_signing_in: bool,
    pub last: Landing<Kept>,
    pub outcomes: Vec<CommandOutcome>,
}

impl<'a> Batch<'a> {
    pub fn new(call: &'a ActingCall, last: Landing<Kept>) -> Self {
        Self { call, limit: Deadline::after(BATCH_LIMIT), is_signing_in: false, last, outcomes: Vec::new() }
    }

    /// Returns the command's error.
    pub async fn run(&mut self, command: &CheckedCommand, next: Option<&CheckedCommand>) -> Option<Code> {
        let outcome = match command.action {
            Action::PutBack => self.put_back(command).await,
            _ => self.outcome(command, next).await,
        };
        let error = outcome.result.error;
        self.outcomes.push(outcome);
        error
    }

    async fn outcome(&mut self, command: &CheckedCommand, next: Option<&CheckedCommand>) -> CommandOutcome {
        let before = self.outcomes.last();
        // The command before it has waited long enough for the page.
        let follows_skip = command.is_optional && before.is_some_and(|before| before.is_skipped);
        // Once a part of a login has been done, the session is known not to be signed in.
        let may_skip = command.is_optional && !(command.is_for_login() && self.is_signing_in);
        let progress = self.call.progress().for_command(follows_skip.then_some(Duration::ZERO).or(command.timeout));
        command.targets().for_each(|target| progress.notes().add_target(target));
        let mut hit = None;
        let tab = self.call.tabs().get(self.last.tab.as_deref().map(|tab| tab.id)).or_else(|_| self.call.tab());
        let driver = tab.as_deref().ok().map(|tab| Driver { tab, progress: &progress });
        let outcome = if self.limit.has_passed() {
            Err(Code::Timeout.because("The batch has run for five minutes. Send the rest in another call."))
        } else if follows_skip && command.targets().next().is_none() {
            Err(Code::ElementNotFound.because("So was the command before it."))
        } else if command.is_enter() && before.is_some_and(|before| before.notes.has_chosen) {
            // The option that it was to choose is chosen, and it would now send the form.
            Ok(Landing { value: None, tab: self.last.tab.clone(), settled: true, arrival: Default::default() })
        } else {
            let running = async {
                if let Some((driver, expected)) = driver.zip(command.expected.as_ref()) {
                    expectation::check_before(driver, command, expected).await?;
                }
                command.run(self.call, driver.map(|it| it.tab.id), &progress, &mut hit).await
            };
            running.await
        };
        self.call.progress().absorb(&progress);
        let (kept, settled) = match outcome {
            Ok(landing) => {
                (self.last, self.is_signing_in) = (landing, command.is_for_login());
                let mut doubt = doubt_after(&mut self.last, &progress, next).await;
                if let Some((driver, expected)) = driver.zip(command.expected.as_ref()).filter(|_| doubt.is_none()) {
                    doubt = expectation::check_after(self.call, driver, command, expected).await.err();
                }
                (doubt.map_or_else(|| Ok(self.last.value.take().unwrap_or_default()), Err), Some(self.last.settled))
            }
            Err(error) if may_skip && is_absence(&error, &progress) => {
                let skipped = Kept::from(Some(format!("{SKIPPED}. {}", error.detail)));
                return CommandOutcome { is_skipped: true, ..outcome_of(command, &progress, Ok(skipped), None, None) };
            }
            Err(error) => (Err(self.call.root_cause(error)), None),
        };
        outcome_of(command, &progress, kept, settled, hit)
    }

    /// Each value is a command of its own. One whose field has gone does not keep the others out.
    async fn put_back(&mut self, command: &CheckedCommand) -> CommandOutcome {
        let (progress, mut parts) = (self.call.progress().for_command(None), Vec::new());
        let kept = async {
            let tab = self.call.tabs().get(self.last.tab.as_deref().map(|tab| tab.id))?;
            let plan = put_back::plan(unsent::of_tab(self.call, tab.id), &tab.url(), &self.outcomes)?;
            let (mut steps, mut left) = (plan.steps.into_iter().peekable(), plan.left);
            while let Some(Step { entry, fields, command: mut step }) = steps.next() {
                let has_missed = parts.iter().any(|part: &PutBack| part.outcome.result.error.is_some());
                step.timeout = command.timeout.or(has_missed.then_some(put_back::BRIEF_LOOK));
                let outcome = self.outcome(&step, Some(steps.peek().map_or(command, |next| &next.command))).await;
                let (error, effect) = (outcome.result.error, outcome.result.effect);
                progress.notes().writes.extend(outcome.result.writes.clone());
                left.extend(error.map(|error| (entry.element.clone(), error)));
                parts.push(PutBack { entry, fields, outcome });
                if effect == Effect::Started {
                    progress.touch()?;
                }
                if error.is_some() && effect == Effect::Started {
                    left.extend(steps.by_ref().map(|rest| (rest.entry.element, Code::Stopped)));
                }
            }
            put_back::conclude(parts.len(), &left, &plan.passwords)
        };
        let kept: Result<Kept> = kept.await;
        CommandOutcome { parts, ..outcome_of(command, &progress, kept, Some(self.last.settled), None) }
    }
}

fn is_absence(error: &Error, progress: &Progress) -> bool {
    let is_elsewhere = error.code == Code::UnexpectedOutcome && progress.notes().is_outside_login;
    progress.effect() == Effect::None && (is_elsewhere || matches!(error.code, Code::ElementNotFound | Code::StaleRef))
}
