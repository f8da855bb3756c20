//! The protocol's own reference servers.

use std::fs;

use serde_json::json;

use super::{add, approved, discovered, mark_as_read, offered, read};
use crate::support::{RUNBOOK, TestApp};

fn program(name: &str) -> String {
    let folder = std::env::var("COUNTERSIGN_TEST_MCP_SERVERS").expect("see scripts/with-servers");
    format!("{folder}/{name}")
}

#[tokio::test]
#[ignore = "needs the MCP reference servers"]
async fn server_everything_works_as_a_source() {
    let app = TestApp::new().await;
    add(&app, "all", json!({ "command": [program("mcp-server-everything"), "stdio"] })).await;
    assert_eq!(
        approved(&app, "all__echo", json!({ "message": "héllo" })).await,
        ("applied".into(), "Called the tool echo.\nEcho: héllo".into())
    );
    let (_, image) = approved(&app, "all__get-tiny-image", json!({})).await;
    assert!(image.contains("[Binary image/png is left out.]"), "{image}");

    mark_as_read(&app, "all", "get-sum").await;
    let sum = read(&app, "all__get-sum", json!({ "a": 2, "b": 3 })).await;
    assert_eq!(sum, "The sum of 2 and 3 is 5.");
    assert!(offered(&app, "all").await.contains(&"all__get-sum".into()));

    let listed = read(&app, "mcp_list_resources", json!({ "containing": "architecture" })).await;
    let (uri, _) = listed.split_once(" | ").unwrap();
    assert!(read(&app, "mcp_read_resource", json!({ "uri": uri })).await.contains("Architecture"));
}

#[tokio::test]
#[ignore = "needs the MCP reference servers"]
async fn server_filesystem_works_as_a_source() {
    let (app, folder) = (TestApp::new().await, tempfile::tempdir().unwrap());
    let [old, new] = ["old.md", "new.md"].map(|name| folder.path().join(name));
    fs::write(&old, RUNBOOK).unwrap();
    add(&app, "fs", json!({ "command": [program("mcp-server-filesystem"), folder.path()] })).await;
    assert_eq!(discovered(&app, "fs", "read_text_file").await["read_only_hint"], true);
    mark_as_read(&app, "fs", "read_text_file").await;
    assert_eq!(read(&app, "fs__read_text_file", json!({ "path": old })).await, RUNBOOK);

    let change = app.propose("fs__move_file", json!({ "source": old, "destination": new })).await;
    assert!(!new.exists());
    assert_eq!(change.approve().await, "applied");
    assert_eq!(fs::read_to_string(new).unwrap(), RUNBOOK);

    let gone = app.call("fs__read_text_file", json!({ "path": old })).await;
    assert!(gone.problem().1.starts_with("The tool reported an error: ENOENT"), "{gone:?}");
}
