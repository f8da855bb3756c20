//! Files that tools yield. Each is the caller's attachment, and has a link, until it expires.

use chrono::TimeDelta;
use countersign_gate::{AttachmentId, Upload};
use countersign_redact::Redacted;
use countersign_store::{JobKind, Lease, Worker};
use tokio_util::sync::CancellationToken;

use crate::{Called, Caller, Result, Tools};

const LIFETIME: TimeDelta = TimeDelta::minutes(15);

impl Tools {
    pub(crate) async fn hand_over(
        &self,
        caller: &Caller,
        about: Redacted,
        file: Upload,
    ) -> Result<Called> {
        let mut transaction = self.store.begin().await?;
        let (attachment, secret) =
            transaction.add_download(caller.workspace, caller.user, &file, LIFETIME).await?;
        transaction.commit().await?;
        let text = format!(
            "{about}\nFor {} minutes, anyone with this link can download it: {}/{}",
            LIFETIME.num_minutes(),
            self.downloads_url,
            secret.expose()
        );
        Ok(Called::File { text, attachment })
    }

    pub(crate) async fn delete_expired_downloads(&self, drain: CancellationToken) {
        let worker = Worker::new(&self.store, JobKind::Download, 1);
        worker.run(drain, |lease| self.clone().delete_download(lease)).await;
    }

    async fn delete_download(self, lease: Lease) -> Result<()> {
        let transaction = self.store.begin().await?;
        transaction.delete_attachment(AttachmentId(lease.subject)).await?;
        transaction.finish(lease, None).await?;
        Ok(transaction.commit().await?)
    }
}
