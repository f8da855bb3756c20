use countersign_gate::{Consent, Outcome, Receipt, State};
use countersign_store::{Error, Step};
use futures::future::join_all;

use crate::fixture::{Fixture, advance, proposal};

on_both_databases!(
    a_change_comes_back_as_it_was_stored,
    of_many_claims_from_two_nodes_one_wins,
    an_unknown_change_is_never_claimed_again,
    a_change_whose_row_was_altered_yields_no_proposal,
);

async fn a_change_comes_back_as_it_was_stored(fixture: Fixture) {
    let change = fixture.propose().await;
    assert!(fixture.store.proposal(&change).await.unwrap() == proposal());
    assert_eq!(fixture.store.change(change.id).await.unwrap(), Some(change));
}

async fn of_many_claims_from_two_nodes_one_wins(fixture: Fixture) {
    let id = fixture.propose().await.id;
    assert!(!advance(&fixture.store, id, Step::Claim).await);
    assert!(advance(&fixture.store, id, Step::Approve(Consent::Auto)).await);
    let nodes = [fixture.store.clone(), fixture.other_node().await.unwrap()];
    let claims =
        join_all(nodes.iter().cycle().take(50).map(|node| advance(node, id, Step::Claim))).await;
    assert_eq!(claims.into_iter().filter(|won| *won).count(), 1);
    assert_eq!(fixture.store.verify_audit(None).await.unwrap().faults, [""; 0]);
}

async fn an_unknown_change_is_never_claimed_again(fixture: Fixture) {
    let (store, id) = (&fixture.store, fixture.propose().await.id);
    let steps = [
        (Step::Approve(Consent::Auto), true),
        (Step::Claim, true),
        (Step::End(Outcome::Cancelled("Too late".into())), false),
        (Step::End(Outcome::Unknown("Lost".into())), true),
        (Step::Approve(Consent::Auto), false),
        (Step::Claim, false),
        (Step::End(Outcome::Applied(Receipt::new("Found"))), true),
    ];
    for (step, taken) in steps {
        assert_eq!(advance(store, id, step.clone()).await, taken, "{step:?}");
    }
    let change = store.change(id).await.unwrap().unwrap();
    assert_eq!((change.state, change.receipt()), (State::Applied, Some(&Receipt::new("Found"))));
}

async fn a_change_whose_row_was_altered_yields_no_proposal(fixture: Fixture) {
    let alterations = [
        "UPDATE changes SET source = 'elsewhere'",
        "UPDATE changes SET credential_owner_id = user_id",
        "UPDATE proposals SET sealed = (SELECT sealed FROM proposals ORDER BY change_id LIMIT 1)",
    ];
    for alteration in alterations {
        let id = fixture.propose().await.id;
        fixture.tamper(alteration).await;
        let change = fixture.store.change(id).await.unwrap().unwrap();
        assert!(
            matches!(fixture.store.proposal(&change).await, Err(Error::Damaged(_))),
            "{alteration}"
        );
    }
}
