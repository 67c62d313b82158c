//! A command as a caller writes it, and the checks that it must pass.

use std::time::Duration;

use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::checked::{Action, CheckedCommand};
use crate::{
    contract::{ActionName, Error, Result},
    page::{Button, Modifier, Point, Press, Purpose, Target},
};

const MAX_TIMEOUT_MS: u64 = 120_000;
const MAX_DISTANCE_PX: f64 = 10_000_000.0;

/// The target is one of ref, selector, element or text.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Command {
    action: ActionName,
    /// An id such as el_3.
    #[serde(rename = "ref")]
    id: Option<String>,
    /// CSS.
    selector: Option<String>,
    /// An id or visible text.
    element: Option<String>,
    /// Visible text that names the target, not text to type.
    text: Option<String>,
    /// fill: the text. select: an option's label or value, or several.
    value: Option<OneOrMany>,
    /// keypress: such as Enter or Control+a.
    key: Option<String>,
    /// check: default true.
    checked: Option<bool>,
    /// click.
    button: Option<Button>,
    /// click: 2 is a double click.
    #[schema(minimum = 1, maximum = 10)]
    count: Option<u8>,
    /// click.
    #[schema(max_items = 4)]
    modifiers: Option<Vec<Modifier>>,
    /// drag: the id or selector to drop on.
    target: Option<String>,
    /// drag: pixels, instead of target.
    #[serde(alias = "offsetX")]
    offset_x: Option<f64>,
    #[serde(alias = "offsetY")]
    offset_y: Option<f64>,
    /// scroll: pixels to the right.
    x: Option<f64>,
    /// scroll: pixels down.
    y: Option<f64>,
    /// upload.
    #[schema(min_items = 1, max_items = 20)]
    file_ids: Option<Vec<Uuid>>,
    /// waitfor: default visible.
    state: Option<Visibility>,
    /// wait.
    #[schema(maximum = 120_000)]
    ms: Option<u64>,
    #[serde(alias = "timeout")]
    #[schema(maximum = 120_000)]
    timeout_ms: Option<u64>,
}

#[derive(Deserialize, ToSchema)]
#[serde(untagged, expecting = "expected a string or a list of strings")]
enum OneOrMany {
    One(String),
    Many(Vec<String>),
}

#[derive(PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum Visibility {
    Visible,
    Hidden,
}

impl<'de> Deserialize<'de> for CheckedCommand {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Command::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}

impl TryFrom<Command> for CheckedCommand {
    type Error = String;

    fn try_from(mut command: Command) -> Result<Self, String> {
        let name = command.action;
        let action = command.take_action().map_err(|error| error.detail.trim_end_matches('.').to_owned())?;
        if let Some(field) = command.leftover() {
            return Err(format!("{name} takes no {field}"));
        }
        if command.timeout_ms > Some(MAX_TIMEOUT_MS) {
            return Err(format!("timeout must be at most {MAX_TIMEOUT_MS}"));
        }
        Ok(Self { name, action, timeout: command.timeout_ms.map(Duration::from_millis) })
    }
}

impl Command {
    /// Takes out the fields that the action uses.
    fn take_action(&mut self) -> Result<Action> {
        let name = self.action;
        let needs = |what: &str| Error::invalid(format!("{name} needs {what}"));
        let given = self.take_target()?;
        let target = || given.clone().ok_or_else(|| needs("a target: ref, selector, element or text"));
        Ok(match name {
            ActionName::Click | ActionName::ClickLink => {
                let press = Press {
                    button: self.button.take().unwrap_or_default(),
                    count: self.count.take().unwrap_or(1),
                    modifiers: self.modifiers.take().unwrap_or_default(),
                };
                Action::Click(
                    target()?,
                    if matches!(name, ActionName::Click) { Purpose::Click } else { Purpose::Link },
                    press,
                )
            }
            ActionName::Hover => Action::Hover(target()?),
            ActionName::ScrollTo => Action::ScrollTo(target()?),
            ActionName::Drag => match (self.target.take(), distance(self.offset_x.take(), self.offset_y.take())?) {
                (Some(onto), _) => Action::DragOnto(
                    target()?,
                    onto.parse().map(Target::Id).or_else(|_| Target::selector("target", &onto))?,
                ),
                (None, Some(offset)) => Action::DragBy(target()?, offset),
                (None, None) => return Err(needs("target, or offset_x and offset_y")),
            },
            ActionName::Fill => match self.value.take() {
                Some(OneOrMany::One(text)) => Action::Fill(target()?, text),
                _ => return Err(needs("value, as one string")),
            },
            ActionName::Select => match self.value.take().ok_or_else(|| needs("value"))? {
                OneOrMany::One(value) => Action::Select(target()?, vec![value]),
                OneOrMany::Many(values) => Action::Select(target()?, values),
            },
            ActionName::Check => Action::Check(target()?, self.checked.take().unwrap_or(true)),
            ActionName::Keypress => {
                Action::Keypress(given, self.key.take().ok_or_else(|| needs("key"))?.parse().map_err(Error::invalid)?)
            }
            ActionName::Scroll => {
                Action::Scroll(given, distance(self.x.take(), self.y.take())?.ok_or_else(|| needs("x or y"))?)
            }
            ActionName::Upload => Action::Upload(target()?, self.file_ids.take().ok_or_else(|| needs("file_ids"))?),
            ActionName::WaitFor => Action::WaitFor(target()?, self.state.take() != Some(Visibility::Hidden)),
            ActionName::Wait | ActionName::ClearConsole if given.is_some() => {
                return Err(Error::invalid(format!("{name} takes no target; waitfor waits for an element")));
            }
            ActionName::Wait => Action::Wait(Duration::from_millis(self.ms.take().ok_or_else(|| needs("ms"))?)),
            ActionName::ClearConsole => Action::ClearConsole,
        })
    }

    fn take_target(&mut self) -> Result<Option<Target>> {
        match (&self.id, &self.selector, &self.element, &self.text) {
            (Some(id), ..) => id.parse().map(Target::Id).map_err(|cause| Error::invalid(format!("ref: {cause}"))),
            (_, Some(css), ..) => Target::selector("selector", css),
            (_, _, Some(element), _) => Target::id_or_text("element", element),
            (.., Some(text)) => Target::text("text", text),
            _ => return Ok(None),
        }
        .map(Some)
    }

    /// A field that the action has no use for, and that the caller would take to have had an effect.
    fn leftover(&self) -> Option<&'static str> {
        macro_rules! first_present {
            ($($field:ident)*) => { None$(.or(self.$field.as_ref().map(|_| stringify!($field))))* };
        }
        first_present!(value key checked button count modifiers target offset_x offset_y x y file_ids state ms)
    }
}

fn distance(x: Option<f64>, y: Option<f64>) -> Result<Option<Point>> {
    let point = Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) };
    if point.x.abs().max(point.y.abs()) > MAX_DISTANCE_PX {
        return Err(Error::invalid(format!("a distance must be at most {MAX_DISTANCE_PX} pixels")));
    }
    Ok(x.or(y).map(|_| point))
}
