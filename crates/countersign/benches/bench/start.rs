//! From starting the process to its first answer, and the memory that it then holds.

use serde_json::json;

use crate::measure::{Figures, median, timed};
use crate::support::{Company, Server};

pub(crate) async fn start() -> Figures {
    let company = Company::new();
    let mut server = Server::start(&company).await;
    server.api.patch("/settings", company.settings(json!(null))).await.ok();
    let mut times = Vec::new();
    for _ in 0..9 {
        server.stop().await;
        timed(&mut times, async {
            server.restart(&company).await;
            server.api.call("file_read", json!({ "path": "runbook.md" })).await.ok();
        })
        .await;
    }
    vec![
        ("start to first answer, ms".into(), median(times)),
        ("memory then, MiB".into(), server.memory_mib("VmRSS")),
    ]
}
