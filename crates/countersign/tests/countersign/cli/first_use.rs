use countersign_testkit::model::{MODEL_KEY, says};

use super::{Office, Ran, Terminal, assert_shows};

#[tokio::test]
async fn without_a_terminal_a_found_key_is_not_used() {
    let office = Office::fresh([]).await;
    let mut ask = office.command(&["ask", "Hello."]);
    ask.env("OPENAI_API_KEY", MODEL_KEY).env("OPENAI_BASE_URL", office.model.url());
    let ran = Ran::of(&mut ask).await;
    assert_shows(ran.error(), &["No model is configured.", "countersign apply", "[model]"]);
    assert_eq!(office.model.requests().len(), 0);
}

#[tokio::test]
async fn a_model_that_is_turned_down_is_sent_nothing() {
    let office = Office::fresh([]).await;
    let mut ask = office.command(&["ask", "Hello."]);
    ask.env("OPENAI_API_KEY", MODEL_KEY).env("OPENAI_BASE_URL", office.model.url());
    ask.env("ANTHROPIC_API_KEY", MODEL_KEY).env("ANTHROPIC_BASE_URL", office.model.url());
    let mut terminal = Terminal::start(&ask);
    let offer = terminal.answer("n").await;
    assert_shows(&offer, &["ANTHROPIC_API_KEY", "OPENAI_API_KEY", office.model.url(), "[2]"]);
    assert_shows(&terminal.exits_with(1).await, &["No model is configured."]);
    assert_eq!(office.model.requests().len(), 0);
}

#[tokio::test]
async fn with_nothing_found_it_says_how_to_configure_a_model() {
    let office = Office::fresh([]).await;
    let advice = office.terminal(&["ask", "Hello."]).exits_with(1).await;
    assert_shows(&advice, &["ANTHROPIC_API_KEY", "countersign apply countersign.toml"]);
}

#[tokio::test]
async fn a_folder_is_added_only_by_a_person_and_write_only_by_a_second_yes() {
    let office = Office::fresh([says("Hello."), says("Hello again.")]).await;
    office.apply(&office.model_section()).await.ok();
    assert_shows(&office.run(&["ask", "Hello."]).await.ok().stderr, &["has no sources"]);

    let mut ask = office.command(&["ask", "Hello."]);
    let mut terminal = Terminal::start(ask.current_dir(office.path("notes")));
    terminal.answer("y").await;
    terminal.answer("n").await;
    terminal.exits_with(0).await;
    let listed = office.apply("[sources.notes]").await.ok().stdout;
    assert_shows(&listed, &["✓ notes  folder, Read on, Write off"]);
}
