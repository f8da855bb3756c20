//! Files that a person adds to a message.

use countersign_documents::{Text, image_type};
use countersign_gate::UserId;
use countersign_model::{Image, Message};
use countersign_store::{Attachment, Principal};

use crate::{Agent, Error, Result};

/// The most that providers take for one image.
pub const MAX_ATTACHMENT_BYTES: usize = 5_000_000;
const MAX_TEXT_BYTES: usize = 1_000_000;
const TEXT: &str = "text/plain";

impl Agent {
    pub async fn upload(&self, owner: &Principal, name: &str, bytes: &[u8]) -> Result<Attachment> {
        let media_type =
            media_type(bytes).map_err(|cause| Error::Invalid(format!("{name}: {cause}")))?;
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
        for Attachment { id, name, media_type, .. } in attachments {
            let bytes = self.store.attachment_bytes(owner, *id).await?.unwrap_or_default();
            if media_type != TEXT {
                images.push(Image { media_type: media_type.clone(), bytes: bytes.into() });
                continue;
            }
            let content =
                Text::decode(&bytes).map_err(|error| Error::Invalid(error.to_string()))?;
            let block =
                format!("\n\n<attachment name={name:?}>\n{}\n</attachment>", content.as_str());
            text.push_str(&self.tools.catalog().await?.redactor.redact(&block));
        }
        Ok(Message::User { text, images })
    }
}

fn media_type(bytes: &[u8]) -> Result<&'static str, String> {
    if let Some(image) = image_type(bytes) {
        return Ok(image);
    }
    Text::decode(bytes).map_err(|error| format!("{error} Text and images can be attached."))?;
    if bytes.len() > MAX_TEXT_BYTES {
        return Err(
            "A text attachment may be up to 1 MB. Put a larger file in a folder source, where \
                    the agent can search it."
                .to_owned(),
        );
    }
    Ok(TEXT)
}
