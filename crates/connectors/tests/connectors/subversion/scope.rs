use super::*;

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn no_path_leaves_the_configured_folder() {
    let repository = Repository::with(&[("open/a.txt", b"a"), ("b.txt", b"outside")]);
    let source = repository.open("trunk/open", ALICE).await;
    for tool in ["svn_list", "svn_read", "svn_log"] {
        for path in ["..", "../b.txt", "a.txt/../../b.txt", r"..\b.txt", "!svn/rvr/1", "svn://a/b"]
        {
            let reason = format!(
                "{path} may lead outside this source. Give a path below its top folder, without \
                 `..` or `!svn`."
            );
            assert_eq!(
                source.call(tool, json!({"path": path})).await,
                Err(Failure::Forbidden(reason))
            );
        }
        // These are only names, of things that the folder does not hold.
        for path in ["%2e%2e/b.txt", "..%2fb.txt", "%21svn", " ../b.txt", ".. ", "/trunk/b.txt"] {
            let reason = source.call(tool, json!({"path": path})).await.unwrap_err().to_string();
            assert!(reason.contains("it does not exist"), "{tool} {path}: {reason}");
        }
        assert_eq!(
            source.call(tool, json!({"path": "a\0"})).await,
            rejected(r#"The path "a\0" holds a control character. Remove it."#)
        );
    }
}

#[tokio::test]
#[ignore = "needs svnserve and Apache: run it under scripts/with-servers"]
async fn the_log_names_nothing_outside_the_configured_folder() {
    let mut repository = Repository::with(&[("a.txt", b"a")]);
    repository.commit("Branch", &["cp", "1", "trunk", "branch"]);
    repository.commit("Mix", &["cp", "1", "trunk/a.txt", "branch/b.txt", "mkdir", "branch-two"]);
    assert_eq!(
        repository.open("branch", ALICE).await.log(json!({})).await,
        format!(
            "{}\n> Mix\nA b.txt (from outside this source)\n\
             [It changed paths outside this source.]\n\n\
             {}\n> Branch\nA . (from outside this source)\n\n\
             [Its older history is outside this source.]",
            heading(3),
            heading(2)
        )
    );
}
