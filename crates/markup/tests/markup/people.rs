use countersign_markup::{Document, Error, Format, People, UserId, mentions, write};

fn username(name: &str) -> UserId {
    UserId::Username(name.to_owned())
}

#[test]
fn mentions_are_listed_but_addresses_decorators_and_code_are_not() {
    let markdown = "@[Bo Li], @[Ann](owner), @[Bo Li], bo@example.test, @cached and `@[Cy]`";
    assert_eq!(mentions(markdown).unwrap(), ["Ann", "Bo Li"]);
}

#[test]
fn each_system_gets_its_own_kind_of_id() {
    for (format, id, expected) in [
        (Format::Wiki, username("bo@example.test"), "[~bo@example.test]"),
        (
            Format::Storage,
            UserId::Key("8a".to_owned()),
            r#"<p><ac:link><ri:user ri:userkey="8a" /></ac:link></p>"#,
        ),
        (
            Format::Storage,
            UserId::Account("5:b".to_owned()),
            r#"<p><ac:link><ri:user ri:account-id="5:b" /></ac:link></p>"#,
        ),
    ] {
        assert_eq!(
            write(format, "@[Bo]", &People::from_iter([("Bo", id.clone())])).unwrap(),
            expected
        );
        assert_eq!(Document::parse(format, expected).unwrap().unnamed_people(), [id]);
    }
}

#[test]
fn an_unknown_person_is_an_error() {
    assert_eq!(
        write(Format::Adf, "@[Bo]", &People::default()),
        Err(Error::UnknownPerson("Bo".to_owned()))
    );
}

#[test]
fn namesakes_stay_apart_and_need_no_second_look_up() {
    let mut document = Document::parse(Format::Wiki, "[~bo1] [~bo2]").unwrap();
    document.name_people(&People::from_iter([("Bo", username("bo1")), ("Bo", username("bo2"))]));
    assert_eq!(document.markdown(), "@[Bo] @[Bo (bo2)]");

    let edited = "@[Bo (bo2)] @[Bo] @[Cy]";
    assert_eq!(document.new_mentions(edited).unwrap(), ["Cy"]);
    let rewritten = document.rewrite(edited, &People::from_iter([("Cy", username("cy"))]));
    assert_eq!(rewritten.unwrap(), "[~bo2] [~bo1] [~cy]");
}
