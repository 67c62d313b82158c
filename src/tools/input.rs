use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::registry::{Takes, Tool};
use crate::{
    contract::{Error, Result},
    page::{Button, Modifier, Point, Press},
    session::{Access, Call},
};

/// Use the mouse at viewport coordinates, or the keyboard wherever the focus is, as a person does on a live view.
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

#[derive(Serialize, ToSchema)]
pub struct InputSent {}

impl Tool for Input {
    const NAME: &str = "input";
    const ACCESS: Access = Access::Act;
    const TAKES: Takes = Takes::Settling;
    const EXAMPLE: &str = r#"{"kind": "wheel", "x": 100, "y": 100, "delta_y": 300}"#;
    const IS_FOR_MODELS: bool = false;
    type Output = InputSent;

    async fn run(&self, call: &Call) -> Result<InputSent> {
        let (tab, progress) = (call.ready_tab().await?, &call.progress);
        let point = |x: Option<f64>, y: Option<f64>| Some(Point { x: x?, y: y? });
        let send = async {
            match (self.kind, point(self.x, self.y), &self.key, &self.text) {
                (InputKind::Click, Some(at), ..) => {
                    let modifiers = self.modifiers.clone().unwrap_or_default();
                    let press =
                        Press { button: self.button.unwrap_or_default(), count: self.count.unwrap_or(1), modifiers };
                    tab.press_at(at, point(self.to_x, self.to_y).unwrap_or(at), &press, progress).await
                }
                (InputKind::Wheel, Some(at), ..) => {
                    tab.wheel(at, Point { x: self.delta_x.unwrap_or(0.0), y: self.delta_y.unwrap_or(0.0) }, progress)
                        .await
                }
                (InputKind::Key, _, Some(key), _) => {
                    tab.press_key(&key.parse().map_err(Error::invalid)?, progress).await
                }
                (InputKind::Text, .., Some(text)) => tab.enter_text(text, progress).await,
                _ => Err(Error::invalid("click and wheel need x and y, key needs key, and text needs text.")),
            }
        };
        call.perform(&tab, send).await.map(|_| InputSent {})
    }
}
