//! A connector with personal credentials. It signs a file with whichever token it was opened with.

use std::fs;
use std::path::PathBuf;

use countersign_gate::{
    Change, Connector, Description, Failure, Host, Inverse, Mode, Permit, Plan, Read, Receipt,
    Tool, Upload,
};
use countersign_redact::Secret;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Guestbook {
    /// It is never contacted.
    url: Url,
    book: PathBuf,
    #[schemars(extend("x-personal" = true))]
    token: Secret,
}

impl Connector for Guestbook {
    const KIND: &str = "guestbook";
    const DEFAULT_CEILING: Mode = Mode::Auto;

    type Settings = Self;
    type Writer = Self;

    async fn open(settings: Self, _: Host) -> Result<(Self, Self), Failure> {
        Ok((settings.clone(), settings))
    }

    async fn check(&self) -> Result<String, Failure> {
        Ok(format!("Opened {} with {}.", self.url, self.token.expose()))
    }

    fn tools() -> Vec<Tool<Self>> {
        vec![Tool::read::<Browse>(), Tool::change::<Sign>()]
    }
}

/// Read the guestbook.
#[derive(Deserialize, JsonSchema)]
struct Browse {}

impl Read for Browse {
    type Source = Guestbook;
    const NAME: &str = "guestbook_read";

    async fn run(self, guestbook: &Guestbook) -> Result<String, Failure> {
        Ok(fs::read_to_string(&guestbook.book).unwrap_or_default())
    }
}

/// Sign the guestbook.
#[derive(Serialize, Deserialize, JsonSchema)]
struct Sign {
    card: Option<Upload>,
}

impl Change for Sign {
    type Source = Guestbook;
    type Plan = Self;
    const NAME: &str = "guestbook_sign";

    async fn plan(self, _: &Guestbook) -> Result<Self, Failure> {
        Ok(self)
    }
}

impl Plan for Sign {
    type Source = Guestbook;

    fn describe(&self) -> Description {
        let summary = "Sign the guestbook".to_owned();
        Description { summary, preview: vec![], warnings: vec![], undoable: false, targets: vec![] }
    }

    async fn apply(&self, permit: Permit<'_, Guestbook>) -> Result<Receipt, Failure> {
        let Guestbook { book, token, .. } = permit.into_writer();
        let card = self.card.as_ref().map_or(&[][..], |card| &card.bytes);
        let earlier = fs::read(book).unwrap_or_default();
        fs::write(book, [&earlier, token.expose().as_bytes(), card, b"\n"].concat()).unwrap();
        Ok(Receipt::new("Signed."))
    }

    async fn look(&self, _: &Guestbook) -> Result<Option<Receipt>, Failure> {
        Ok(None)
    }

    fn undo(&self, _: &Receipt) -> Result<Inverse, Failure> {
        Err(Failure::Rejected("Ink is permanent.".into()))
    }
}
