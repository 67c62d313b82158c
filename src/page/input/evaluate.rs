//! Runs a caller's JavaScript in the page's own world.

use serde_json::Value;

use crate::{
    cdp::{
        CdpError,
        commands::{Argument, CallFunction, Evaluate, Evaluated, ReleaseObjectGroup, RemoteObject},
    },
    contract::{Code, Error, Result, clip},
    page::{
        deadline::Deadline,
        script::UNWRAP_SOURCE,
        tab::{Driver, stop_script},
    },
};

const HANDLES: &str = "evaluate";
const UNCOMPILED: &str = "The expression threw SyntaxError";
const MAX_VALUE_BYTES: usize = 2 << 20;

pub async fn expression(driver: Driver<'_>, expression: &str) -> Result<Value> {
    let Driver { tab, progress } = driver;
    let deadline = progress.element_deadline().for_answer();
    let document = tab.document(deadline).await?;
    let world =
        tab.race(deadline, tab.until(|state| state.frames().get(&document.frame_id)?.page_world.clone())).await?;
    progress.touch()?;
    let outcome = evaluate_in(driver, world, expression, deadline).await;
    // The browser's own stop can come first, and reads as an internal error.
    let is_late = |error: &Error| error.code == Code::InvalidRequest && deadline.has_passed();
    if outcome.as_ref().is_err_and(|error| error.code == Code::Timeout || is_late(error)) {
        stop_script(driver).await;
        return Err(Code::Timeout.because("The expression gave no value within timeout_ms."));
    }
    outcome
}

/// Runs the first reading of the text that compiles: an object, a script, or a function's body.
async fn run_text(driver: Driver<'_>, world: &str, text: &str, deadline: Deadline) -> Result<RemoteObject> {
    let tab = driver.tab;
    let is_braced = text.trim_start().starts_with('{') && text.trim_end().ends_with('}');
    let object = is_braced.then(|| format!("({text})"));
    let mut first_fault = None;
    for expression in object.into_iter().chain([text.to_owned(), format!("async () => {{{text}\n}}")]) {
        let is_as_written = expression == text;
        let evaluated = tab.channel.call(Evaluate {
            expression,
            unique_context_id: world.to_owned(),
            // As in a console, `await` works at the top level and a name can be declared again.
            repl_mode: true,
            await_promise: true,
            user_gesture: true,
            timeout: deadline.span.as_millis().try_into().unwrap_or(u64::MAX),
            object_group: HANDLES,
        });
        match value_of(driver, tab.race(deadline, evaluated).await?) {
            // Without a stack, nothing has run.
            Err(fault) if fault.detail.starts_with(UNCOMPILED) && !fault.detail.contains("    at ") => {
                first_fault = first_fault.or(is_as_written.then_some(fault));
            }
            outcome => return outcome,
        }
    }
    Err(first_fault.unwrap_or_else(|| Error::invalid(UNCOMPILED)))
}

async fn evaluate_in(driver: Driver<'_>, world: String, expression: &str, deadline: Deadline) -> Result<Value> {
    let tab = driver.tab;
    let mut result = run_text(driver, &world, expression, deadline).await?;
    if let Some(object_id) = result.object_id {
        let unwrapped = tab.channel.call(CallFunction {
            function_declaration: UNWRAP_SOURCE.into(),
            unique_context_id: world,
            arguments: vec![Argument::ObjectId(object_id)],
            return_by_value: true,
            await_promise: true,
            object_group: HANDLES,
            ..CallFunction::default()
        });
        tab.channel.send(ReleaseObjectGroup { object_group: HANDLES.into() });
        result = value_of(driver, tab.race(deadline, unwrapped).await?)?;
    }
    // NaN, the infinities and big integers have no JSON form but their description.
    let value = result.value.or(result.description.map(Value::from)).unwrap_or_default();
    if value.to_string().len() > MAX_VALUE_BYTES {
        return Err(Code::TooLarge.because("The value is larger than 2 MB. Return less."));
    }
    Ok(value)
}

fn value_of(driver: Driver<'_>, reply: Result<Evaluated, CdpError>) -> Result<RemoteObject> {
    let tab = driver.tab;
    match reply {
        Ok(Evaluated { exception_details: Some(thrown), .. }) => {
            Err(Error::invalid(format!("The expression threw {}", clip(&thrown.message(), 1_000))))
        }
        Ok(evaluated) => Ok(evaluated.result),
        Err(CdpError::Refused(reason)) if reason.contains("terminated") => {
            Err(Code::Timeout.because("The expression ran past timeout_ms and was stopped."))
        }
        // The browser may notice this before the deadline does, and the outcome must not depend on which is first.
        Err(CdpError::Refused(reason)) if reason.contains("Promise was collected") => {
            Err(Code::Timeout.because("The expression gave a promise that nothing can settle."))
        }
        Err(CdpError::Refused(reason) | CdpError::Unreadable(reason)) => {
            tab.check_usable()?;
            Err(Error::invalid(format!("The expression gave no value that JSON can hold: {reason}.")))
        }
        Err(cause) => Err(tab.explain(cause)),
    }
}
