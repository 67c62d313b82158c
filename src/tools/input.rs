use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{ModelText, Takes, Tool, Transcript};
use crate::{
    contract::{Error, Result},
    page::{Button, Dragger, Keyboard, Modifier, Mouse, Point, Press},
    session::{Access, Actions, Actor, Call},
};

/// Send raw input: the mouse at viewport coordinates, or keys wherever the focus is, as a person does on a live view.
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
    #[schema(max_items = 4)]
    modifiers: Option<Vec<Modifier>>,
    #[schema(minimum = -100_000, maximum = 100_000)]
    delta_x: Option<f64>,
    #[schema(minimum = -100_000, maximum = 100_000)]
    delta_y: Option<f64>,
    /// Such as Enter or Control+a.
    #[schema(max_length = 100)]
    key: Option<String>,
    #[schema(max_length = 100_000)]
    text: Option<String>,
}

#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "lowercase")]
enum InputKind {
    Click,
    Wheel,
    Key,
    Text,
}

#[derive(Serialize, Deserialize, ToSchema)]
pub struct InputSent {}

impl ModelText for InputSent {
    fn write(&self, _: &mut Transcript) {}
}

impl Tool for Input {
    const NAME: &str = "input";
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str = r#"{"kind": "wheel", "x": 100, "y": 100, "delta_y": 300}"#;
    const ACTOR: Actor = Actor::Person;
    type Output = InputSent;

    async fn run(&self, call: &Call) -> Result<InputSent> {
        let tab = call.ready_tab().await?;
        let (driver, viewport) = (call.drive(&tab), call.viewport());
        let needs = |fields: &str| Error::invalid(format!("This kind of input needs {fields}."));
        let position = || point_in(viewport, self.x, self.y)?.ok_or_else(|| needs("x and y"));
        let send = async {
            match self.kind {
                InputKind::Click => {
                    let (from, to) = (position()?, point_in(viewport, self.to_x, self.to_y)?);
                    Dragger(driver).press_at(from, to.unwrap_or(from), &self.press()).await
                }
                InputKind::Wheel => {
                    let by = Point { x: self.delta_x.unwrap_or(0.0), y: self.delta_y.unwrap_or(0.0) };
                    Mouse(driver).wheel(position()?, by).await
                }
                InputKind::Key => {
                    let key = self.key.as_ref().ok_or_else(|| needs("key"))?;
                    Keyboard(driver).press(&key.parse().map_err(Error::invalid)?).await
                }
                InputKind::Text => Keyboard(driver).enter_text(self.text.as_ref().ok_or_else(|| needs("text"))?).await,
            }
        };
        Actions(call).perform(&tab, send).await.map(|_| InputSent {})
    }
}

impl Input {
    fn press(&self) -> Press {
        let modifiers = self.modifiers.clone().unwrap_or_default();
        Press { button: self.button.unwrap_or_default(), count: self.count.unwrap_or(1), modifiers, ..Press::default() }
    }
}

fn point_in(viewport: (u32, u32), x: Option<f64>, y: Option<f64>) -> Result<Option<Point>> {
    match (x, y) {
        (None, None) => Ok(None),
        (Some(x), Some(y)) => Point { x, y }.check_in_viewport(viewport).map(|()| Some(Point { x, y })),
        _ => Err(Error::invalid("A point needs both its x and its y.")),
    }
}
