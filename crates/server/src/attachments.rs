use aide::axum::ApiRouter;
use aide::axum::routing::{get_with, post_with};
use axum::Json;
use axum::extract::{Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use countersign_agent::MAX_ATTACHMENT_BYTES;
use countersign_gate::AttachmentId;
use countersign_store::Attachment;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use crate::App;
use crate::http::{Id, Name, Path, Person, Problem, Query, Reader, Result, read_body};

pub(crate) fn routes() -> ApiRouter<App> {
    let upload =
        post_with(upload, |route| route.summary("Upload a text file or an image").input::<Bytes>());
    let download =
        get_with(download, |route| route.summary("Download a file").response::<200, Bytes>());
    ApiRouter::new().api_route("/attachments", upload).api_route("/attachments/{id}", download)
}

async fn upload(
    State(app): State<App>,
    Reader(person): Reader,
    Query(Name { name }): Query<Name>,
    request: Request,
) -> Result<Json<Attachment>> {
    let bytes = read_body(request.into_body(), MAX_ATTACHMENT_BYTES, "An attachment").await?;
    Ok(Json(app.agent.upload(&person, &name, &bytes).await?))
}

async fn download(
    State(app): State<App>,
    Person(person): Person,
    Path(Id { id }): Path<Id<AttachmentId>>,
) -> Result<Response> {
    let attachment = app.store.attachment(person.user, id).await?;
    let bytes = app.store.attachment_bytes(person.user, id).await?;
    let (attachment, bytes) = attachment
        .zip(bytes)
        .ok_or_else(|| Problem::not_found(format!("There is no attachment {id}.")))?;
    let name = utf8_percent_encode(&attachment.name, NON_ALPHANUMERIC);
    let headers = [
        (header::CONTENT_TYPE, attachment.media_type),
        (header::CONTENT_DISPOSITION, format!("attachment; filename*=UTF-8''{name}")),
    ];
    Ok((headers, bytes).into_response())
}
