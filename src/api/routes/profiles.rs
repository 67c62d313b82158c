//! Saved logins.

use std::sync::Arc;

use axum::{
    Extension,
    extract::{Path, State},
};
use serde::Serialize;
use utoipa::ToSchema;

use crate::{
    api::{
        answer::{Answer, Done, success},
        app::App,
    },
    auth::Caller,
    contract::{Code, Result, quote},
    node::{ProfileInfo, Records},
};

#[derive(Serialize, ToSchema)]
struct ProfileList {
    profiles: Vec<ProfileInfo>,
}

/// List saved logins
///
/// A profile is made by opening a session with its name. Its contents are not shown.
#[utoipa::path(get, path = "/v1/profiles", tag = "Profiles", responses((status = 200, body = ProfileList)))]
pub async fn list_profiles(State(app): State<Arc<App>>, Extension(caller): Extension<Caller>) -> Result<Answer> {
    Ok(success(ProfileList { profiles: Records::of(&app.node, &caller).profiles().await? }))
}

/// Delete a saved login
///
/// Sessions that have loaded it stay signed in, and do not save it again.
#[utoipa::path(delete, path = "/v1/profiles/{name}", tag = "Profiles", params(("name" = String, Path)), responses((status = 200, body = Done)))]
pub async fn delete_profile(
    State(app): State<Arc<App>>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
) -> Result<Answer> {
    let deleted = Records::of(&app.node, &caller).delete_profile(name.trim()).await?;
    deleted
        .then(|| success(Done {}))
        .ok_or_else(|| Code::NotFound.because(format!("There is no profile {}.", quote(&name))))
}
