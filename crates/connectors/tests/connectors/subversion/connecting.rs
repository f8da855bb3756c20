use countersign_gate::{Field, Kind};
use tokio::net::TcpSocket;

use super::*;

#[test]
fn it_cannot_write_and_each_person_signs_in() {
    let kind = Kind::of::<Subversion>();
    assert!(!kind.can_write());
    assert_eq!(kind.fields(Field::Personal).collect::<Vec<_>>(), ["username", "password"]);
}

#[tokio::test]
async fn an_address_that_cannot_be_used_is_refused() {
    let scheme = "`url` must start with https://, http:// or svn://.";
    let login = "`url` holds a login. Remove it, and save it as the credential.";
    for (url, reason) in [
        ("file:///srv/repository", scheme),
        ("svn+ssh://svn.example.test/repository", scheme),
        ("svn://bob@svn.example.test/repository", login),
        ("svn:///repository", "`url` must name a server, as in svn://example.com/project."),
    ] {
        assert_eq!(open(url, BOB).await.map(|_| String::new()), rejected(reason));
    }
}

#[tokio::test]
async fn a_server_that_is_down_is_named() {
    // The port is held, and nothing listens on it.
    let socket = TcpSocket::new_v4().unwrap();
    socket.bind(([127, 0, 0, 1], 0).into()).unwrap();
    for scheme in ["svn", "http"] {
        let url = format!("{scheme}://{}", socket.local_addr().unwrap());
        let source = open(&url, BOB).await.unwrap();
        let reason = source.read("svn_list", json!({})).await.unwrap_err().to_string();
        let cause = format!("Cannot connect to Subversion at {url}: Connection refused");
        assert!(
            reason.starts_with(&cause) && reason.contains("Check the source's `url`"),
            "{reason}"
        );
    }
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn the_connection_test_says_what_it_found() {
    let mut repository = Repository::with(&[("a.txt", b"a")]);
    repository.put("More", "trunk/b.txt", "b");
    repository.put("Elsewhere", "c.txt", "c");
    assert_eq!(
        repository.trunk().await.check().await.unwrap(),
        "The folder can be read. It holds 2 entries, and last changed in r2."
    );
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_wrong_password_is_named() {
    assert_eq!(
        Repository::with(&[]).open("trunk", ("bob", "mistyped")).await.check().await,
        rejected(
            "Cannot read the top folder: the server did not accept your user name and password. \
             Save them again for this source. A Windows account may need its domain, as in \
             CORP\\alice."
        )
    );
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn a_wrong_address_is_named() {
    let repository = Repository::with(&[("a.txt", b"a")]);
    let expected = rejected(
        "Cannot read the top folder: the source's `url` leads to no folder of a Subversion \
         repository. Set it to the address that you would check out.",
    );
    assert_eq!(Sources::open("no-such-repository", BOB).await.check().await, expected);
    assert_eq!(repository.open("trank", BOB).await.check().await, expected);
    assert_eq!(repository.open("trunk/a.txt", BOB).await.check().await, expected);
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn each_person_sees_what_the_server_lets_them() {
    let repository = Repository::with(&[("a.txt", b"a"), ("hr/pay.txt", b"pay")]);
    let (alice, bob) = (repository.trunk().await, repository.open("trunk", BOB).await);
    assert_eq!(alice.read(json!({"path": "hr/pay.txt"})).await, "pay");
    assert_eq!(bob.list(json!({})).await, "a.txt (1 B)");
    assert_eq!(bob.log(json!({})).await, format!("{}\nA .\nA a.txt", heading(1)));
    for tool in ["svn_list", "svn_read", "svn_log"] {
        assert_eq!(
            bob.call(tool, json!({"path": "hr/pay.txt"})).await,
            rejected(
                "Cannot read hr/pay.txt: the server does not let your account read it. Ask its \
                 administrator for access."
            )
        );
    }
}
