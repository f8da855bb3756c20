//! A request, with the means to read its answer.

use countersign_gate::Failure;
use countersign_net::{Answer, Reader, Request, Writer};
use serde::de::DeserializeOwned;

type Parse<T> = Box<dyn FnOnce(Answer) -> Result<T, Failure> + Send>;

pub(crate) struct Call<T> {
    request: Request,
    parse: Parse<T>,
}

pub(crate) struct Page<T> {
    pub(crate) items: Vec<T>,
    pub(crate) next: Option<String>,
}

impl<T: 'static> Call<T> {
    pub(crate) fn new(
        request: Request,
        parse: impl FnOnce(Answer) -> Result<T, Failure> + Send + 'static,
    ) -> Self {
        Self { request, parse: Box::new(parse) }
    }

    pub(crate) fn json<Wire: DeserializeOwned>(
        request: Request,
        convert: impl FnOnce(Wire) -> T + Send + 'static,
    ) -> Self {
        Self::new(request, |answer| answer.json().map(convert))
    }

    pub(crate) async fn read(self, reader: &Reader) -> Result<T, Failure> {
        (self.parse)(reader.send(self.request).await?)
    }

    /// Nothing, for a 404.
    pub(crate) async fn find(self, reader: &Reader) -> Result<Option<T>, Failure> {
        let answer = reader.send(self.request.allow(&[404])).await?;
        answer.status.is_success().then(|| (self.parse)(answer)).transpose()
    }

    pub(crate) async fn write(self, writer: &Writer) -> Result<T, Failure> {
        (self.parse)(writer.send(self.request).await?)
    }
}
