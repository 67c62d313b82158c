//! A command as a caller writes it, and the checks that it must pass.

use std::time::Duration;

use serde::Deserialize;
use utoipa::ToSchema;
use uuid::Uuid;

use super::{
    checked::{Action, CheckedCommand, DragEnd, DragStart},
    points::Coordinates,
};
use crate::{
    contract::{ActionName, Error, Result, TabId},
    page::{Button, Chord, HistoryMove, Modifier, Point, Press, Purpose, Seen, Spot, Target},
    secret::Reference,
    session::record::Expected,
};

const MAX_TIMEOUT_MS: u64 = 120_000;
const MAX_TYPED_CHARS: usize = 100_000;
const MAX_DISTANCE_PX: f64 = 10_000_000.0;

/// The target is one of ref, selector, element or text. Without one, type types to the focus.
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
    /// The target's visible text, or what to find. Not text to type.
    text: Option<String>,
    /// find.
    #[schema(max_length = 2000)]
    regex: Option<String>,
    /// An id, or a text of the target's row, card, section or dialog.
    within: Option<String>,
    /// Match whole texts only.
    exact: Option<bool>,
    /// With exact: [which, of how many], from 1.
    #[schema(value_type = Option<Vec<u32>>, min_items = 2, max_items = 2)]
    position: Option<[u32; 2]>,
    #[schema(value_type = Option<HashMap<String, serde_json::Value>>)]
    expect: Option<Expected>,
    /// Skip if the target is missing.
    optional: Option<bool>,
    /// drag: an exact target to drop on.
    onto: Option<DropTarget>,
    /// select_tab, close_tab.
    tab: Option<TabId>,
    /// click, hover, scroll, drag: [x, y] in the viewport or the target.
    at: Option<Coordinates>,
    /// fill, type, dialog, stop: the text. select: options' labels or values.
    value: Option<OneOrMany>,
    /// fill: such as shop.password.
    #[schema(max_length = 300)]
    secret: Option<String>,
    /// keypress: such as Enter or Control+a.
    key: Option<String>,
    /// check: default true.
    checked: Option<bool>,
    /// click.
    button: Option<Button>,
    /// click: 2 is a double click.
    #[schema(minimum = 1, maximum = 10)]
    count: Option<u8>,
    /// click, keypress.
    #[schema(maximum = 30_000)]
    hold_ms: Option<u64>,
    /// click, drag, scroll with at.
    #[schema(max_items = 4)]
    modifiers: Option<Vec<Modifier>>,
    /// drag: the id or selector to drop on.
    target: Option<String>,
    /// drag: [x, y] in the viewport.
    to: Option<Coordinates>,
    /// drag: viewport points to pass through.
    #[schema(min_items = 1, max_items = 500)]
    path: Option<Vec<Coordinates>>,
    /// drag: pixels.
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
    /// navigate, open_tab.
    url: Option<String>,
    /// navigate.
    history: Option<HistoryMove>,
    /// dialog.
    accept: Option<bool>,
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
#[serde(deny_unknown_fields)]
struct DropTarget {
    element: Option<String>,
    selector: Option<String>,
    within: Option<String>,
    #[schema(value_type = Option<Vec<u32>>, min_items = 2, max_items = 2)]
    position: Option<[u32; 2]>,
    #[schema(value_type = Option<HashMap<String, serde_json::Value>>)]
    expect: Option<Seen>,
}

impl DropTarget {
    fn into_target(self) -> Result<Target> {
        let target = match (self.element, self.selector) {
            (Some(text), None) => Target::text("onto", &text),
            (None, Some(css)) => Target::selector("onto", &css),
            _ => Err(Error::invalid("onto needs either element or selector")),
        };
        target?.within(self.within.as_deref())?.exactly(self.position, self.expect)
    }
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
        let (timeout, is_optional) = (command.timeout_ms.map(Duration::from_millis), command.optional == Some(true));
        Ok(Self { name, action, timeout, expected: command.expect, is_optional })
    }
}

impl Command {
    /// Takes out the fields that the action uses.
    fn take_action(&mut self) -> Result<Action> {
        let name = self.action;
        let needs = |what: &str| Error::invalid(format!("{name} needs {what}"));
        if name == ActionName::Find {
            if self.id.is_some() || self.selector.is_some() || self.within.is_some() {
                return Err(Error::invalid("find takes text or regex, and no target"));
            }
            return Ok(Action::Find(self.text.take().or(self.element.take()), self.regex.take()));
        }
        let mut given = self.take_target()?;
        let seen = self.expect.as_ref().map(|expected| expected.target.clone());
        if self.exact.take() == Some(true) {
            given = given.map(|target| target.exactly(self.position.take(), seen)).transpose()?;
        } else if seen.is_some_and(|seen| !seen.is_empty()) {
            return Err(Error::invalid("expect.target goes with exact. Remove it to name the target in another way"));
        }
        let target = || given.clone().ok_or_else(|| needs("a target: ref, selector, element or text"));
        let spot = match name {
            ActionName::Click | ActionName::Hover | ActionName::Scroll | ActionName::Drag => self.take_spot(&given)?,
            _ => None,
        };
        let target_or_point = || given.clone().ok_or_else(|| needs("a target (ref, selector, element or text) or at"));
        Ok(match name {
            ActionName::Click | ActionName::ClickLink => {
                let press = Press {
                    button: self.button.take().unwrap_or_default(),
                    count: self.count.take().unwrap_or(1),
                    modifiers: self.modifiers.take().unwrap_or_default(),
                    hold: Duration::from_millis(self.hold_ms.take().unwrap_or(0)),
                };
                match (spot, name) {
                    (Some(spot), _) => Action::ClickAt(spot, press),
                    (None, ActionName::Click) => Action::Click(target_or_point()?, Purpose::Click, press),
                    (None, _) => Action::Click(target()?, Purpose::Link, press),
                }
            }
            ActionName::Hover => {
                spot.map_or_else(|| target_or_point().map(Action::Hover), |it| Ok(Action::HoverAt(it)))?
            }
            ActionName::ScrollTo => Action::ScrollTo(target()?),
            ActionName::Drag => self.take_drag(given, spot)?,
            ActionName::Fill if let Some(secret) = self.secret.take().filter(|it| !it.trim().is_empty()) => {
                if self.take_text()?.is_some_and(|text| !text.is_empty()) {
                    return Err(needs("value or secret, not both"));
                }
                Action::FillSecret(target()?, Reference::parse(&secret)?)
            }
            ActionName::Type if self.secret.is_some() => {
                return Err(Error::invalid("a secret is typed by fill, with a target"));
            }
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
                let chord: Chord = self.key.take().ok_or_else(|| needs("key"))?.parse().map_err(Error::invalid)?;
                Action::Keypress(given, chord.held_for(Duration::from_millis(self.hold_ms.take().unwrap_or(0))))
            }
            ActionName::Scroll => {
                let by = distance(self.x.take(), self.y.take())?.ok_or_else(|| needs("x or y"))?;
                match spot {
                    Some(spot) => Action::ScrollAt(spot, by, self.modifiers.take().unwrap_or_default()),
                    None => Action::Scroll(given, by),
                }
            }
            ActionName::Upload => Action::Upload(target()?, self.file_ids.take().ok_or_else(|| needs("file_ids"))?),
            ActionName::WaitFor => Action::WaitFor(target()?, self.state.take() != Some(Visibility::Hidden)),
            ActionName::Wait | ActionName::ClearConsole if given.is_some() => {
                return Err(Error::invalid(format!("{name} takes no target; waitfor waits for an element")));
            }
            ActionName::OpenTab
            | ActionName::SelectTab
            | ActionName::CloseTab
            | ActionName::Stop
            | ActionName::PutBack
                if given.is_some() =>
            {
                return Err(Error::invalid(format!("{name} takes no target")));
            }
            ActionName::OpenTab => Action::OpenTab(self.url.take().ok_or_else(|| needs("url"))?),
            ActionName::SelectTab => Action::SelectTab(self.tab.take().ok_or_else(|| needs("tab"))?),
            ActionName::CloseTab => Action::CloseTab(self.tab.take()),
            ActionName::Stop => Action::Stop(self.take_text()?.unwrap_or_else(|| "The batch stops here.".into())),
            ActionName::Navigate | ActionName::Dialog if given.is_some() => {
                let field = if matches!(name, ActionName::Dialog) { "a prompt's answer is value" } else { "give url" };
                return Err(Error::invalid(format!("{name} takes no target; {field}")));
            }
            ActionName::Type => Action::Type(given, self.take_text()?.ok_or_else(|| needs("value, the text to type"))?),
            ActionName::Navigate => match (self.url.take(), self.history.take()) {
                (Some(url), None) => Action::Navigate(url),
                (None, Some(step)) => Action::MoveInHistory(step),
                _ => return Err(needs("either url or history")),
            },
            ActionName::Dialog => Action::Dialog(self.accept.take().ok_or_else(|| needs("accept"))?, self.take_text()?),
            ActionName::Wait => Action::Wait(Duration::from_millis(self.ms.take().ok_or_else(|| needs("ms"))?)),
            ActionName::ClearConsole => Action::ClearConsole,
            ActionName::PutBack => Action::PutBack,
            ActionName::Find => return Err(needs("text or regex")),
        })
    }

    fn take_text(&mut self) -> Result<Option<String>> {
        match self.value.take() {
            Some(OneOrMany::One(text)) if text.chars().count() <= MAX_TYPED_CHARS => Ok(Some(text)),
            Some(_) => Err(Error::invalid(format!("value must be one string of at most {MAX_TYPED_CHARS} characters"))),
            None => Ok(None),
        }
    }

    fn take_spot(&mut self, target: &Option<Target>) -> Result<Option<Spot>> {
        let Some(Coordinates(point)) = self.at.take() else { return Ok(None) };
        match target.clone() {
            Some(_) if point.x < 0.0 || point.y < 0.0 => {
                Err(Error::invalid("beside a target, at counts from its top left and cannot be negative"))
            }
            Some(target) => Ok(Some(Spot::In(target, point))),
            None => Ok(Some(Spot::InViewport(point))),
        }
    }

    fn take_drag(&mut self, target: Option<Target>, spot: Option<Spot>) -> Result<Action> {
        let offset = distance(self.offset_x.take(), self.offset_y.take())?;
        let mut end = match (self.target.take(), offset, self.to.take(), self.path.take()) {
            (None, None, None, None) if let Some(onto) = self.onto.take() => DragEnd::On(onto.into_target()?),
            (Some(onto), _, None, None) => {
                DragEnd::On(onto.parse().map(Target::Id).or_else(|_| Target::selector("target", &onto))?)
            }
            (None, Some(offset), None, None) => DragEnd::By(offset),
            (None, None, Some(to), None) => DragEnd::Through(vec![to.0]),
            (None, None, None, Some(path)) => DragEnd::Through(path.into_iter().map(|point| point.0).collect()),
            _ => return Err(Error::invalid("drag needs one of target, to, path, or offset_x and offset_y")),
        };
        let start = match (spot, target, &mut end) {
            (Some(spot), ..) => DragStart::At(spot),
            (None, Some(target), _) => DragStart::On(target),
            (None, None, DragEnd::Through(path)) if path.len() > 1 => DragStart::At(Spot::InViewport(path.remove(0))),
            _ => return Err(Error::invalid("drag needs a start: ref, selector, element, text, at, or a longer path")),
        };
        Ok(Action::Drag(start, end, Press { modifiers: self.modifiers.take().unwrap_or_default(), ..Press::default() }))
    }

    fn take_target(&mut self) -> Result<Option<Target>> {
        let target = if let Some(id) = &self.id {
            Some(id.parse().map(Target::Id).map_err(|cause| Error::invalid(format!("ref: {cause}")))?)
        } else {
            // Of several, a blank one is a field that a model had to fill in.
            let namings = [&self.selector, &self.element, &self.text];
            let has_words = namings.iter().any(|it| it.as_ref().is_some_and(|text| !text.trim().is_empty()));
            let [selector, element, text] =
                namings.map(|it| it.as_deref().filter(|it| !has_words || !it.trim().is_empty()));
            let given = [
                selector.map(|css| Target::selector("selector", css)),
                element.map(|element| Target::id_or_text("element", element)),
                text.filter(|text| Some(*text) != element).map(|text| Target::text("text", text)),
            ];
            let given = given.into_iter().flatten().collect::<Result<Vec<_>>>()?;
            given.into_iter().reduce(|first, second| Target::Both(first.into(), second.into()))
        };
        match target {
            Some(target) => target.within(self.within.as_deref()).map(Some),
            None if self.within.is_some() => {
                Err(Error::invalid("within needs a target: ref, selector, element or text"))
            }
            None => Ok(None),
        }
    }

    /// A field that the action has no use for, and that the caller would take to have had an effect.
    fn leftover(&self) -> Option<&'static str> {
        macro_rules! first_present {
            ($($field:ident)*) => { None$(.or(self.$field.as_ref().map(|_| stringify!($field))))* };
        }
        first_present!(
            at value secret key checked button count hold_ms modifiers target to path offset_x offset_y x y file_ids url history
            accept state ms position onto tab regex
        )
    }
}

fn distance(x: Option<f64>, y: Option<f64>) -> Result<Option<Point>> {
    let point = Point { x: x.unwrap_or(0.0), y: y.unwrap_or(0.0) };
    if point.x.abs().max(point.y.abs()) > MAX_DISTANCE_PX {
        return Err(Error::invalid(format!("a distance must be at most {MAX_DISTANCE_PX} pixels")));
    }
    Ok(x.or(y).map(|_| point))
}
