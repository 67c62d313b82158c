use std::{sync::Arc, time::Duration};

use base64::prelude::*;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{Acts, ModelText, Takes, Tool, Transcript};
use crate::{
    contract::{Code, Error, Result, TabId},
    page::{
        Button, Chord, Driver, HistoryMove, Modifier, Point, Press, Tab, caret::Caret, dialogs, drag, loads, mouse,
        picker, upload,
    },
    session::{ActingCall, Actor, Destination, actions, files, handover, record::CallKind},
};

const ONLY_CLOSED: &str = "A list or a calendar was open, and the click only closed it. Answer one with choose.";

/// Send a person's input: the mouse at viewport coordinates, keys where their last click put the focus, or the answer to what `watch`
/// shows beside the picture. It does not wait for the agent's calls. With `settle_ms` 0 it replies at once, and leaves
/// a slow page loading.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    kind: InputKind,
    #[schema(minimum = 0, maximum = 4096)]
    x: Option<f64>,
    #[schema(minimum = 0, maximum = 4096)]
    y: Option<f64>,
    /// With to_y, makes a click a drag.
    #[schema(minimum = 0, maximum = 4096)]
    to_x: Option<f64>,
    #[schema(minimum = 0, maximum = 4096)]
    to_y: Option<f64>,
    button: Option<Button>,
    /// Which click of a series this is: a double click is two calls, with 1 and then 2.
    #[schema(minimum = 1, maximum = 3)]
    count: Option<u8>,
    /// How long a click keeps the button down, before it drags or lets go.
    #[schema(maximum = 10_000)]
    hold_ms: Option<u64>,
    #[schema(max_items = 4)]
    modifiers: Option<Vec<Modifier>>,
    #[schema(minimum = -100_000, maximum = 100_000)]
    delta_x: Option<f64>,
    #[schema(minimum = -100_000, maximum = 100_000)]
    delta_y: Option<f64>,
    /// Such as Enter or Control+a.
    #[schema(max_length = 100)]
    key: Option<String>,
    /// text: what to type. choose: a date or a colour. dialog: a prompt's answer.
    #[schema(max_length = 100_000)]
    text: Option<String>,
    /// choose: which of the picker's options, from 0. With neither this nor text, the picker closes.
    option: Option<usize>,
    /// files: for the open file chooser. An empty list closes it.
    #[schema(max_items = 20)]
    files: Option<Vec<InlineFile>>,
    /// dialog.
    accept: Option<bool>,
    /// login.
    #[schema(max_length = 1024)]
    username: Option<String>,
    /// login.
    #[schema(max_length = 4096)]
    password: Option<String>,
    /// history.
    history: Option<HistoryMove>,
    /// The page that the person saw. If the tab shows another by now, nothing is sent.
    #[schema(max_length = 100)]
    document_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
enum InputKind {
    Click,
    Wheel,
    Key,
    Text,
    Move,
    Choose,
    Files,
    Dialog,
    Login,
    History,
    SelectTab,
    CloseTab,
}

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
struct InlineFile {
    #[schema(min_length = 1, max_length = 255)]
    name: String,
    /// In base64.
    data: String,
}

#[derive(Default, Serialize, Deserialize, ToSchema)]
pub struct InputSent {
    /// The tab that the input opened or, by closing its own, led to.
    #[serde(skip_serializing_if = "Option::is_none")]
    next_tab_id: Option<TabId>,
    /// Says so when a click only closed a list or a calendar.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
}

impl ModelText for InputSent {
    fn write(&self, _: &mut Transcript) {}
}

impl Tool for Input {
    const NAME: &str = "input";
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str = r#"{"kind": "wheel", "x": 100, "y": 100, "delta_y": 300}"#;
    const ACTOR: Actor = Actor::Person;
    type Access = Acts;
    type Output = InputSent;

    fn leaves_step(&self) -> bool {
        self.kind != InputKind::Move
    }

    fn call_kind(&self) -> CallKind {
        CallKind::PersonsInput
    }

    async fn run(&self, call: &ActingCall) -> Result<InputSent> {
        let tab = call.tab()?;
        handover::check_control(call)?;
        match self.kind {
            InputKind::SelectTab => call.tabs().activate(&tab),
            InputKind::CloseTab => actions::close_tab(call, &tab).await,
            InputKind::History => go(call, &tab, self.history.ok_or_else(|| needs("history"))?).await?,
            InputKind::Login => {
                let (username, password) =
                    self.username.clone().zip(self.password.clone()).ok_or_else(|| needs("username and password"))?;
                self.check_document(&tab)?;
                handover::give_login(call, &tab, username, password)?;
                go(call, &tab, HistoryMove::Reload).await?;
            }
            _ => return self.send_to_page(call, &tab).await,
        }
        Ok(InputSent::default())
    }
}

/// A slow load does not keep a person from going elsewhere.
async fn go(call: &ActingCall, tab: &Arc<Tab>, step: HistoryMove) -> Result<()> {
    handover::leave_input_turn(call);
    actions::navigate(call, tab, Destination::History(step)).await.map(drop)
}

impl Input {
    fn check_document(&self, tab: &Tab) -> Result<()> {
        if self.document_id.as_ref().is_some_and(|meant| meant.trim() != tab.document_id()) {
            return Err(Code::UrlChanged.because("The tab has gone on to another page, so this input was not sent."));
        }
        Ok(())
    }

    async fn send_to_page(&self, call: &ActingCall, tab: &Arc<Tab>) -> Result<InputSent> {
        let mut caret = match self.kind {
            InputKind::Click => {
                handover::drop_caret(call);
                Caret::in_page_of(tab)
            }
            InputKind::Key => self.key().and_then(|_| handover::take_caret(call, tab))?,
            InputKind::Text => self.text().and_then(|_| handover::take_caret(call, tab))?,
            _ => return self.send_and_follow(call, tab, &mut Caret::in_page_of(tab)).await,
        };
        let sent = self.send_and_follow(call, tab, &mut caret).await?;
        handover::keep_caret(call, caret);
        Ok(sent)
    }

    async fn send_and_follow(&self, call: &ActingCall, tab: &Arc<Tab>, caret: &mut Caret) -> Result<InputSent> {
        let is_live = call.progress().settle.is_zero();
        match self.kind {
            InputKind::Dialog => {}
            _ if is_live => drop(loads::wait(tab, call.progress().element_deadline()).await?),
            _ => drop(call.ready_tab().await?),
        }
        self.check_document(tab)?;
        let sending = Box::pin(self.send(call, call.drive(tab), caret));
        let landing = match self.kind {
            InputKind::Move => return sending.await.map(|_| InputSent::default()),
            _ if is_live => actions::perform_live(call, tab, sending).await?,
            _ => actions::perform(call, tab, sending).await?,
        };
        let next_tab_id = landing.tab.map(|next| next.id).filter(|next| *next != tab.id);
        Ok(InputSent { next_tab_id, note: landing.value.flatten() })
    }

    async fn send(&self, call: &ActingCall, driver: Driver<'_>, caret: &mut Caret) -> Result<Option<String>> {
        let viewport = call.viewport().await?;
        let position = || point_in(viewport, self.x, self.y)?.ok_or_else(|| needs("x and y"));
        let check_answers = || picker::look(driver, call.progress().element_deadline());
        match self.kind {
            InputKind::Click => {
                let (from, to) = (position()?, point_in(viewport, self.to_x, self.to_y)?);
                *caret = Caret::in_page_of(driver.tab);
                if picker::close(driver).await?.is_some() {
                    return Ok(Some(ONLY_CLOSED.into()));
                }
                drag::between_points(driver, from, to.unwrap_or(from), &self.press()).await?;
                caret.follow_focus(driver).await;
                picker::note_open(driver).await;
            }
            InputKind::Key => {
                let key = self.key()?;
                check_answers().await?;
                caret.press(driver, &key).await?;
                picker::note_open(driver).await;
            }
            InputKind::Text => {
                let text = self.text()?;
                check_answers().await?;
                caret.enter(driver, text).await?;
                picker::note_open(driver).await;
            }
            InputKind::Wheel => {
                let by = Point { x: self.delta_x.unwrap_or(0.0), y: self.delta_y.unwrap_or(0.0) };
                mouse::wheel(driver, position()?, by).await?;
            }
            InputKind::Move => mouse::hover(driver, position()?).await?,
            InputKind::Choose => picker::choose(driver, self.option, self.text.as_deref()).await?,
            InputKind::Files => upload::choose_files(driver, &self.stage_files(call).await?).await?,
            InputKind::Dialog => {
                dialogs::answer(driver, self.accept.ok_or_else(|| needs("accept"))?, self.text.clone()).await?;
            }
            InputKind::Login | InputKind::History | InputKind::SelectTab | InputKind::CloseTab => {
                return Err(Error::internal("that input is not for a page"));
            }
        }
        Ok(None)
    }

    async fn stage_files(&self, call: &ActingCall) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for InlineFile { name, data } in self.files.as_ref().ok_or_else(|| needs("files"))? {
            let bytes = BASE64_STANDARD.decode(data).map_err(|_| Error::invalid("files: data is not base64."))?;
            paths.extend(files::stage_once(call, name, bytes).await?);
        }
        Ok(paths)
    }

    fn key(&self) -> Result<Chord> {
        self.key.as_ref().ok_or_else(|| needs("key"))?.parse().map_err(Error::invalid)
    }

    fn text(&self) -> Result<&str> {
        self.text.as_deref().ok_or_else(|| needs("text"))
    }

    fn press(&self) -> Press {
        let modifiers = self.modifiers.clone().unwrap_or_default();
        let hold = Duration::from_millis(self.hold_ms.unwrap_or(0));
        Press { button: self.button.unwrap_or_default(), count: self.count.unwrap_or(1), modifiers, hold }
    }
}

fn point_in(viewport: (u32, u32), x: Option<f64>, y: Option<f64>) -> Result<Option<Point>> {
    match (x, y) {
        (None, None) => Ok(None),
        (Some(x), Some(y)) => Point { x, y }.check_in_viewport(viewport).map(|()| Some(Point { x, y })),
        _ => Err(Error::invalid("A point needs both its x and its y.")),
    }
}

fn needs(fields: &str) -> Error {
    Error::invalid(format!("This kind of input needs {fields}."))
}
