//! The network settings as people see them: without the proxy's password.

use aide::axum::ApiRouter;
use aide::axum::routing::get_with;
use axum::Json;
use countersign_gate::schema_of;
use countersign_net::Settings;
use serde_json::Value;

use crate::App;
use crate::http::Person;

pub(super) fn routes() -> ApiRouter<App> {
    let form = get_with(form, |route| route.summary("The JSON Schema of the network settings"));
    ApiRouter::new().api_route("/network-form", form)
}

async fn form(_: Person) -> Json<Value> {
    Json(schema_of::<Settings>())
}

pub(super) fn without_password(settings: &Settings) -> Settings {
    let mut shown = settings.clone();
    if let Some(proxy) = &mut shown.proxy {
        let _ = proxy.set_password(None);
    }
    shown
}

/// A proxy that comes back as it was shown keeps its password.
pub(super) fn with_saved_password(mut settings: Settings, saved: &Settings) -> Settings {
    if settings.proxy == without_password(saved).proxy {
        settings.proxy.clone_from(&saved.proxy);
    }
    settings
}
