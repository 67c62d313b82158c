//! What an open gets from its task token, where it says nothing itself.

use serde_json::{Value, json};

use crate::{auth::TaskBounds, contract::WriteMode};

/// It goes into the body, so that the timeline and the script show what the session really had.
pub fn fill_in(body: &mut Value, bounds: &TaskBounds) {
    let Value::Object(fields) = body else { return };
    // A session has either of the two.
    let may_have_secrets = fields.get("cdp") != Some(&Value::Bool(true));
    let inherited = [
        ("allowed_domains", json!(bounds.allowed_domains)),
        ("writes", json!(Some(bounds.writes).filter(|mode| *mode != WriteMode::Allow))),
        ("allowed_writes", json!(Some(&bounds.allowed_writes).filter(|entries| !entries.is_empty()))),
        ("profile", json!(bounds.profiles.first().filter(|_| bounds.profiles.len() == 1))),
        ("secrets", json!(Some(&bounds.secrets).filter(|names| may_have_secrets && !names.is_empty()))),
    ];
    for (name, value) in inherited {
        if !value.is_null() && fields.get(name).is_none_or(Value::is_null) {
            fields.insert(name.into(), value);
        }
    }
}
