//! Files that a person adds to a message.

use countersign_documents::{Text, image_type};
use countersign_gate::UserId;
use countersign_model::{Image, Message};
use countersign_store::{Attachment, Principal};

use crate::{Agent, Result};

pub const MAX_ATTACHMENT_BYTES: usize = 25_000_000;
/// The most that providers take for one image.
const MAX_SHOWN_IMAGE_BYTES: usize = 5_000_000;
const MAX_SHOWN_TEXT_BYTES: usize = 500_000;

const UNREAD: &str =
    "You can pass it to a tool by its id. If the person wants it read, tell them this.";

impl Agent {
    pub async fn upload(&self, owner: &Principal, name: &str, bytes: &[u8]) -> Result<Attachment> {
        let other =
            || if Text::decode(bytes).is_ok() { "text/plain" } else { "application/octet-stream" };
        let media_type = image_type(bytes).unwrap_or_else(other);
        let transaction = self.store.begin().await?;
        let attachment = transaction.add_attachment(owner, name, media_type, bytes).await?;
        transaction.commit().await?;
        Ok(attachment)
    }

    /// A person's message as the model sees it.
    pub(crate) async fn user_message(
        &self,
        owner: UserId,
        text: &str,
        attachments: &[Attachment],
    ) -> Result<Message> {
        let (mut text, mut images) = (text.to_owned(), Vec::new());
        for Attachment { id, name, .. } in attachments {
            let redactor = &self.tools.catalog().await?.redactor;
            let bytes = self.store.attachment_bytes(owner, *id).await?.unwrap_or_default();
            let content = match (image_type(&bytes), Text::decode(&bytes)) {
                (Some(_), _) if bytes.len() > MAX_SHOWN_IMAGE_BYTES => {
                    format!("[Not shown, because the image is over 5 MB. {UNREAD}]")
                }
                (Some(media_type), _) => {
                    images.push(Image { media_type: media_type.to_owned(), bytes: bytes.into() });
                    "[An image, shown with this message.]".to_owned()
                }
                (None, Ok(content)) => {
                    let note = "\n[Cut at 500 KB. Tell the person: to have all of it searched, they can \
                        put the file in a folder source.]";
                    redactor.redact(content.as_str()).cut(MAX_SHOWN_TEXT_BYTES, note).into()
                }
                (None, Err(cause)) => format!("[Not read: {cause} {UNREAD}]"),
            };
            let name = redactor.redact(name);
            text.push_str(&format!(
                "\n\n<attachment id=\"{id}\" name={:?}>\n{content}\n</attachment>",
                &*name
            ));
        }
        Ok(Message::User { text, images })
    }
}
