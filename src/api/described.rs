use std::sync::Arc;

use utoipa_axum::{router::OpenApiRouter, routes};

use super::{
    app::App,
    functions::routes as functions,
    routes::{
        approvals, browsers, events, files, health, profiles, secrets, sessions, shares, tenant, tokens, webhook,
    },
};

/// The routes that describe themselves. The tools' entries come from their registry.
pub fn described_routes() -> OpenApiRouter<Arc<App>> {
    OpenApiRouter::new()
        .routes(routes!(sessions::list_sessions))
        .routes(routes!(sessions::get_session, sessions::close_session))
        .routes(routes!(sessions::park_session))
        .routes(routes!(sessions::get_timeline))
        .routes(routes!(sessions::get_script))
        .routes(routes!(shares::share_session, shares::end_shares))
        .routes(routes!(approvals::list_approvals))
        .routes(routes!(approvals::answer_approval))
        .routes(routes!(tokens::create_token))
        .routes(routes!(tokens::delete_token))
        .routes(routes!(files::get_screenshot, files::delete_screenshot))
        .routes(routes!(files::upload_file))
        .routes(routes!(files::get_file, files::delete_file))
        .routes(routes!(profiles::list_profiles))
        .routes(routes!(profiles::delete_profile))
        .routes(routes!(secrets::list_secrets))
        .routes(routes!(secrets::put_secret, secrets::delete_secret))
        .routes(routes!(browsers::list_browsers))
        .routes(routes!(browsers::install_browser))
        .routes(routes!(functions::list_tools))
        .routes(routes!(functions::call_tool))
        .routes(routes!(events::list_events))
        .routes(routes!(webhook::put_webhook, webhook::get_webhook, webhook::delete_webhook))
        .routes(routes!(tenant::get_usage))
        .routes(routes!(tenant::list_tenants))
        .routes(routes!(tenant::erase_tenant))
        .routes(routes!(tenant::get_quota, tenant::set_quota))
        .routes(routes!(health::healthz))
        .routes(routes!(health::readyz))
}
