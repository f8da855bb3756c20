use std::fs;
use std::path::Path;

use crate::support::TestApp;

#[tokio::test]
async fn the_committed_openapi_description_is_the_one_served() {
    let served = TestApp::new().await.get("/openapi.json").await.ok();
    let served = format!("{served:#}\n");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/openapi.json");
    if std::env::var_os("UPDATE_SNAPSHOTS").is_some() {
        fs::write(&path, &served).unwrap();
    }
    let advice = "docs/openapi.json is out of date: run this test with UPDATE_SNAPSHOTS=1";
    assert!(fs::read_to_string(path).unwrap() == served, "{advice}");
}
