//! Random sequences of settings, calls and decisions agree with a simple model of the rules.

use chrono::TimeDelta;
use countersign_gate::{CallId, ChangeId, Mode, Role, State, ThreadId};
use countersign_store::{Door, Principal};
use countersign_tools::{Called, Caller};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use crate::support::{Api, Chat, TestApp};

#[derive(Clone, Copy, Debug)]
enum Action {
    Write(bool),
    Ceiling(Mode),
    Mode(Mode),
    /// Makes the asker an approver, or a mere member.
    Approver(bool),
    Propose,
    Approve {
        change: usize,
        allow_rest: bool,
    },
    Deny(usize),
    LetEverythingExpire,
    /// Lets the worker run, which otherwise it does not.
    Work,
}

fn action() -> impl Strategy<Value = Action> {
    let mode =
        || prop::sample::select(vec![Mode::ReadOnly, Mode::Ask, Mode::Ask, Mode::Auto, Mode::Auto]);
    let approve = |(change, allow_rest)| Action::Approve { change, allow_rest };
    prop_oneof![
        2 => prop::bool::weighted(0.75).prop_map(Action::Write),
        2 => mode().prop_map(Action::Ceiling),
        2 => mode().prop_map(Action::Mode),
        2 => prop::bool::weighted(0.7).prop_map(Action::Approver),
        8 => Just(Action::Propose),
        6 => (0..3usize, prop::bool::weighted(0.3)).prop_map(approve),
        1 => (0..3usize).prop_map(Action::Deny),
        1 => Just(Action::LetEverythingExpire),
        3 => Just(Action::Work),
    ]
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Expected {
    Pending,
    ApprovedByHand,
    ApprovedInAdvance,
    Applied,
    Dropped,
}

struct Rules {
    write: bool,
    ceiling: Mode,
    mode: Mode,
    approver: bool,
    granted: bool,
    changes: Vec<Expected>,
}

impl Rules {
    fn permitted(&self) -> bool {
        self.write && self.ceiling != Mode::ReadOnly && self.mode != Mode::ReadOnly
    }

    fn unasked(&self) -> bool {
        self.approver && self.ceiling == Mode::Auto && (self.mode == Mode::Auto || self.granted)
    }

    /// The change that is `back` places from the last, if it is pending.
    fn pending(&self, back: usize) -> Option<usize> {
        let index = self.changes.len().checked_sub(back + 1)?;
        (self.changes[index] == Expected::Pending).then_some(index)
    }

    fn replace(&mut self, old: &[Expected], new: Expected) {
        self.changes
            .iter_mut()
            .filter(|change| old.contains(change))
            .for_each(|change| *change = new);
    }

    fn take(&mut self, action: Action) {
        use Expected::*;
        match action {
            Action::Write(write) => self.write = write,
            Action::Ceiling(ceiling) => self.ceiling = ceiling,
            Action::Mode(mode) => self.mode = mode,
            Action::Approver(approver) => self.approver = approver,
            Action::Propose if !self.permitted() => {}
            Action::Propose => {
                self.changes.push(if self.unasked() { ApprovedInAdvance } else { Pending })
            }
            Action::Approve { change, allow_rest } => {
                let possible = self.approver && (!allow_rest || self.ceiling == Mode::Auto);
                if let Some(index) = self.pending(change).filter(|_| possible) {
                    self.changes[index] = ApprovedByHand;
                    if allow_rest {
                        self.granted = true;
                        self.replace(&[Pending], ApprovedInAdvance);
                    }
                }
            }
            Action::Deny(change) => {
                self.pending(change).into_iter().for_each(|index| self.changes[index] = Dropped)
            }
            Action::LetEverythingExpire => {
                self.replace(&[Pending, ApprovedByHand, ApprovedInAdvance], Dropped)
            }
            Action::Work => self.replace(&[ApprovedByHand, ApprovedInAdvance], Applied),
        }
        if !self.permitted() {
            self.replace(&[Pending, ApprovedByHand, ApprovedInAdvance], Dropped);
        }
        if !self.approver {
            self.replace(&[ApprovedByHand], Dropped);
        }
        if !self.unasked() {
            self.replace(&[ApprovedInAdvance], Dropped);
        }
    }
}

struct Product {
    app: TestApp,
    asker: Api,
    chat: Chat,
    changes: Vec<(ChangeId, String)>,
}

impl Product {
    async fn new() -> Self {
        let app = TestApp::without_workers([]).await;
        let asker = app.user("asker", Role::Approver).await;
        Self { chat: asker.conversation(json!({})).await, app, asker, changes: Vec::new() }
    }

    async fn principal(&self) -> Principal {
        self.app.store().authenticate(&self.asker.token).await.unwrap().unwrap()
    }

    async fn take(&mut self, action: Action) {
        let (app, tools) = (&self.app, self.app.node.app.tools.clone());
        let (asker, recent) = (self.principal().await, |back| self.changes.iter().rev().nth(back));
        let drained = CancellationToken::new();
        drained.cancel();
        match action {
            Action::Write(write) => {
                drop(app.patch("/sources/notes", json!({ "write": write })).await.ok())
            }
            Action::Ceiling(mode) => {
                drop(app.patch("/sources/notes", json!({ "ceiling": mode })).await.ok())
            }
            Action::Mode(mode) => {
                drop(self.asker.patch(&self.chat.path(""), json!({ "mode": mode })).await.ok())
            }
            Action::Approver(approver) => {
                app.set_role("asker", if approver { Role::Approver } else { Role::Member }).await;
                tools.recheck(asker.actor(), asker.workspace, None).await.unwrap();
            }
            Action::Propose => {
                let call = Some((self.chat.id.parse::<ThreadId>().unwrap(), CallId::generate()));
                let caller = Caller { call, door: Door::Chat, ..(&asker).into() };
                let arguments =
                    json!({ "path": format!("{}.md", self.changes.len()), "content": "Text" });
                if let Ok(Called::Change(change)) =
                    tools.call(&caller, "file_write", arguments).await
                {
                    self.changes.push((change.id, change.digest));
                }
            }
            Action::Approve { change, allow_rest } => {
                if let Some((id, digest)) = recent(change) {
                    let _ = tools.approve(&asker, *id, digest, allow_rest).await;
                }
            }
            Action::Deny(change) => {
                if let Some((id, _)) = recent(change) {
                    let _ = tools.deny(&asker, *id, None).await;
                }
            }
            Action::LetEverythingExpire => {
                app.clock.skip(TimeDelta::days(8));
                tools.work(drained).await;
            }
            Action::Work => tools.work(drained).await,
        }
    }

    async fn observe(&self) -> Vec<Expected> {
        let mut observed = Vec::new();
        for (index, (id, _)) in self.changes.iter().enumerate() {
            let change = self.app.store().change(*id).await.unwrap().unwrap();
            let written = self.app.company.note(&format!("{index}.md")).is_some();
            assert_eq!(written, change.state == State::Applied);
            observed.push(match (change.state, change.consent) {
                (State::Pending, _) => Expected::Pending,
                (State::Approved, Some(countersign_gate::Consent::Person(_))) => {
                    Expected::ApprovedByHand
                }
                (State::Approved, _) => Expected::ApprovedInAdvance,
                (State::Applied, _) => Expected::Applied,
                _ => Expected::Dropped,
            });
        }
        observed
    }
}

#[tokio::main]
async fn compare(actions: Vec<Action>) {
    let mut product = Product::new().await;
    let mut rules = Rules {
        write: true,
        ceiling: Mode::Auto,
        mode: Mode::Ask,
        approver: true,
        granted: false,
        changes: vec![],
    };
    for action in actions {
        rules.take(action);
        product.take(action).await;
        assert_eq!(product.observe().await, rules.changes, "after {action:?}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 24, rng_seed: RngSeed::Fixed(7420), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_product_agrees_with_the_rules(actions in prop::collection::vec(action(), 20..40)) {
        compare(actions);
    }
}
