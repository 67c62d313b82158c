//! Stored logins that sessions type by name.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Extension,
    extract::{Path, State},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
    },
    auth::{Caller, Scope},
    contract::{Error, Result, quote},
    node::Secrets,
    secret::{Secret, SecretInfo},
    tools::registry::{JsonBody, parse, schema},
};

#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[schema(example = json!({
    "origins": ["https://shop.example", "https://*.shop.example"],
    "fields": { "user": "ada@shop.example", "password": "correct horse battery" },
    "totp": "JBSWY3DPEHPK3PXP",
}))]
struct NewSecret {
    /// Where it may be typed. `https://*.shop.example` stands for every subdomain.
    #[schema(min_items = 1, max_items = 50)]
    origins: Vec<String>,
    /// Each value under its name.
    #[schema(value_type = Option<BTreeMap<String, String>>)]
    fields: Option<Value>,
    /// For one-time codes: the key in Base32, or the `otpauth` URL of its QR code.
    #[schema(value_type = Option<String>, max_length = 2000)]
    totp: Option<Value>,
}

impl NewSecret {
    /// The values are checked here, because the parser's own message would quote one of the wrong type.
    fn into_secret(self) -> Result<Secret> {
        let text = |name: &str, value| match value {
            Value::String(text) => Ok(text),
            _ => Err(Error::invalid(format!("{name} must be a string."))),
        };
        let fields = match self.fields {
            None => Default::default(),
            Some(Value::Object(fields)) => fields,
            Some(_) => return Err(Error::invalid("fields must be an object, with each value under its name.")),
        };
        let field = |(name, value): (String, _)| Ok((name.clone(), text(&format!("fields: {}", quote(&name)), value)?));
        let fields: BTreeMap<_, _> = fields.into_iter().map(field).collect::<Result<_>>()?;
        Secret::new(&self.origins, fields, self.totp.map(|totp| text("totp", totp)).transpose()?.as_deref())
    }
}

#[derive(Serialize, ToSchema)]
struct StoredSecret {
    #[serde(flatten)]
    info: SecretInfo,
}

#[derive(Serialize, ToSchema)]
struct SecretList {
    secrets: Vec<SecretInfo>,
}

/// List secrets
///
/// With their origins and the names of their fields. No route returns a value.
#[utoipa::path(get, path = "/v1/secrets", tag = "Secrets", responses((status = 200, body = SecretList)))]
pub async fn list_secrets(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    Ok(success(SecretList { secrets: Secrets::of(&app.node, &caller).list().await? }))
}

/// Store a secret
///
/// Needs the `secrets` scope. It replaces one of the same name, also for sessions that are open.
#[utoipa::path(put, path = "/v1/secrets/{name}", tag = "Secrets", params(("name" = String, Path, example = "shop")),
    request_body = NewSecret, responses((status = 200, body = StoredSecret)))]
pub async fn put_secret(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
    body: JsonBody,
) -> Result<Answer> {
    caller.require(Scope::Secrets)?;
    let secret = body.read(|body| parse::<NewSecret>(&schema::standalone::<NewSecret>(), body.tree()?)?.into_secret());
    Ok(success(StoredSecret { info: Secrets::of(&app.node, &caller).put(name.trim(), &secret.await?).await? }))
}

/// Delete a secret
///
/// Needs the `secrets` scope. Open sessions can type it no more, and go on redacting it.
#[utoipa::path(delete, path = "/v1/secrets/{name}", tag = "Secrets", params(("name" = String, Path, example = "shop")),
    responses((status = 200, body = Done)))]
pub async fn delete_secret(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
) -> Result<Answer> {
    caller.require(Scope::Secrets)?;
    Secrets::of(&app.node, &caller).delete(name.trim()).await.map(|()| success(Done {}))
}
