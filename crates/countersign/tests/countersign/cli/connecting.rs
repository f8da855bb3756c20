//! Which server a command uses, and as whom.

use countersign_testkit::model::says;
use rusqlite::Connection;
use tokio::io::{AsyncBufReadExt, BufReader};

use super::{Office, Ran, Terminal, assert_shows};
use crate::support::{Server, eventually};

#[tokio::test]
async fn a_url_and_a_token_need_no_data_folder() {
    let office = Office::scripted([says("From the server.")]).await;
    let mut server = Server::start(&office).await;
    let mut ask = office.command(&["ask", "Hello.", "--data", "unused"]);
    ask.env("COUNTERSIGN_URL", &server.api.url).env("COUNTERSIGN_TOKEN", &server.api.token);
    assert_eq!(Ran::of(&mut ask).await.ok().stdout, "From the server.\n");
    assert!(!office.path("unused").exists());

    assert_shows(Ran::of(ask.env("COUNTERSIGN_TOKEN", "wrong")).await.error(), &["is not valid"]);
    server.stop().await;
    assert_shows(Ran::of(&mut ask).await.error(), &["Cannot reach", &server.api.url]);
}

#[tokio::test]
async fn a_url_without_a_token_is_sent_none() {
    let office = Office::scripted([]).await;
    let mut list = office.command(&["changes", "list"]);
    let ran = Ran::of(list.env("COUNTERSIGN_URL", office.model.url())).await;
    assert_shows(ran.error(), &["COUNTERSIGN_TOKEN is not"]);
}

#[tokio::test]
async fn the_owners_token_does_not_outlast_the_command() {
    let office = Office::scripted([]).await;
    office.run(&["changes", "show", "00000000"]).await.error();
    let store = Connection::open(office.path("data/countersign.db")).unwrap();
    assert_eq!(store.query_row("SELECT count(*) FROM tokens", [], |row| row.get(0)), Ok(0));
}

#[tokio::test]
#[cfg(target_os = "linux")]
async fn without_a_command_it_serves_and_open_starts_the_browser() {
    let office = Office::fresh([]).await;
    let mut server = office.command(&["--listen", "127.0.0.1:0"]).spawn().unwrap();
    let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
    assert_shows(&lines.next_line().await.unwrap().unwrap(), &["Countersign is running"]);

    office.script("xdg-open", r#"echo "$1" > link; mv link opened"#);
    let mut open = office.command(&["open"]);
    open.env("PATH", format!("{}:/usr/bin:/bin", office.path("").display()));
    let link = Terminal::start(&open).exits_with(0).await;
    let opened = async || std::fs::read_to_string(office.path("opened")).ok();
    assert_eq!(eventually("the browser", opened).await, link);
}
