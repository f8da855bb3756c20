//! A read, a proposal and an approval through the API, on small and large targets.

use serde_json::{Value, json};

use crate::measure::{Figures, median, timed};
use crate::support::{Api, Company, Server, countersign};

const ROUNDS: usize = 21;

pub(crate) async fn small_and_large() -> Figures {
    let company = Company::new();
    let fill =
        "WITH RECURSIVE n(i) AS (SELECT 2000 UNION ALL SELECT i + 1 FROM n WHERE i < 1002000)
        INSERT INTO orders SELECT i, 'Customer ' || i, i || ' Main Street' FROM n";
    company.shop().execute_batch(fill).unwrap();
    let server = Server::start(&company).await;
    server.api.patch("/settings", company.settings(json!(null))).await.ok();
    // The server's own token is in Auto, where a proposal would run at once.
    let token =
        countersign(&company, &["token", "create", "--mode", "ask"]).output().await.unwrap();
    let api = Api::new(&server.api.url, String::from_utf8(token.stdout).unwrap().trim());

    let mut figures = Vec::new();
    for (name, lines) in [("a 2 KB file", 64), ("a 1 MB file", 32_000)] {
        company.write_note(
            "note.md",
            &format!("Round 0.\n{}", "One line of a note on an order.\n".repeat(lines)),
        );
        let edit = |round| json!({ "path": "note.md", "old": format!("Round {round}."), "new": format!("Round {}.", round + 1) });
        let read = ("file_read", json!({ "path": "note.md" }));
        figures.extend(life(&api, name, read, "file_edit", edit).await);
    }
    for (name, rows) in [("1 row of a million", 1), ("1,000 rows of a million", 1_000)] {
        let chosen = format!("id >= 5000 AND id < {}", 5000 + rows);
        let update = |round| {
            let update =
                format!("UPDATE orders SET address = '{rows} Road {round}' WHERE {chosen}");
            json!({ "statements": [update], "max_rows": rows })
        };
        let read = ("sql_query", json!({ "sql": format!("SELECT * FROM orders WHERE {chosen}") }));
        figures.extend(life(&api, name, read, "sql_change", update).await);
    }
    figures
}

async fn life(
    api: &Api,
    name: &str,
    read: (&str, Value),
    tool: &str,
    arguments: impl Fn(usize) -> Value,
) -> Figures {
    let [mut reads, mut proposals, mut approvals] = Default::default();
    for round in 0..ROUNDS {
        timed(&mut reads, api.call(read.0, read.1.clone())).await.ok();
        let change = timed(&mut proposals, api.propose(tool, arguments(round))).await;
        assert_eq!(change.card["state"], "pending");
        assert_eq!(timed(&mut approvals, change.approve()).await, "applied");
    }
    let stages = [("read", reads), ("propose", proposals), ("approve and apply", approvals)];
    stages.map(|(stage, times)| (format!("{name}: {stage}, ms"), median(times))).into()
}
