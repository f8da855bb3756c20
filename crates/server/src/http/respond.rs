//! Answers that are not a plain 200 with JSON.

use std::marker::PhantomData;

use aide::OperationOutput;
use aide::generate::GenContext;
use aide::openapi::{self, Operation};
use aide::transform::TransformResponse;
use axum::Json;
use axum::http::StatusCode;
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use countersign_store::Principal;
use futures::{Stream, StreamExt};
use schemars::JsonSchema;
use serde::Serialize;

use super::Result;
use crate::App;

type Described = Vec<(Option<openapi::StatusCode>, openapi::Response)>;

/// 202, with JSON.
pub(crate) struct Accepted<T>(pub(crate) T);

impl<T: Serialize> IntoResponse for Accepted<T> {
    fn into_response(self) -> Response {
        (StatusCode::ACCEPTED, Json(self.0)).into_response()
    }
}

impl<T: JsonSchema> OperationOutput for Accepted<T> {
    type Inner = T;

    fn operation_response(
        context: &mut GenContext,
        operation: &mut Operation,
    ) -> Option<openapi::Response> {
        Json::<T>::operation_response(context, operation)
    }

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Described {
        with_status(202, Self::operation_response(context, operation))
    }
}

/// Server-sent events, each with a `T` as its JSON data.
pub(crate) struct EventStream<T>(Response, PhantomData<T>);

impl<T: Serialize + 'static> EventStream<T> {
    /// Each item may have an id to resume from. The stream ends when the server closes, or when
    /// the access of the person who follows it is no longer what it was.
    pub(crate) fn new(
        app: &App,
        person: Principal,
        items: impl Stream<Item = Result<(Option<i64>, T)>> + Send + 'static,
    ) -> Self {
        let (store, closing) = (app.store.clone(), app.closing.clone());
        let ended = async move { closing.run_until_cancelled(store.lapse(person)).await };
        let events = items.take_until(ended).map(|item| {
            let (id, data) = item.map_err(axum::Error::new)?;
            let event = id.map_or_else(Event::default, |id| Event::default().id(id.to_string()));
            event.json_data(data)
        });
        let unbuffered = [("x-accel-buffering", "no")];
        let response = (unbuffered, Sse::new(events).keep_alive(KeepAlive::default()));
        Self(response.into_response(), PhantomData)
    }
}

impl<T> IntoResponse for EventStream<T> {
    fn into_response(self) -> Response {
        self.0
    }
}

impl<T: JsonSchema> OperationOutput for EventStream<T> {
    type Inner = T;

    fn inferred_responses(context: &mut GenContext, operation: &mut Operation) -> Described {
        let mut response = Json::<T>::operation_response(context, operation);
        if let Some(response) = &mut response {
            let _ = served_as(TransformResponse::<T>::new(response), "text/event-stream");
        }
        with_status(200, response)
    }
}

fn with_status(status: u16, response: Option<openapi::Response>) -> Described {
    Vec::from_iter(response.map(|response| (Some(openapi::StatusCode::Code(status)), response)))
}

/// Gives a described JSON answer another media type.
pub(super) fn served_as<'a, T>(
    mut response: TransformResponse<'a, T>,
    media_type: &str,
) -> TransformResponse<'a, T> {
    let content = &mut response.inner().content;
    *content = content.drain(..).map(|(_, schema)| (media_type.to_owned(), schema)).collect();
    response
}
