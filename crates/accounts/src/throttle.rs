//! Slows down guessing, without handing a stranger a way to lock someone out.
//!
//! One address runs out of guesses at an account far sooner than the account does, so it cannot
//! use up the account's. Many addresses together can, but that does not bind an address from which
//! the account has signed in.

use std::collections::{HashMap, HashSet};
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, MutexGuard, PoisonError};

use chrono::TimeDelta;
use countersign_store::{Time, User};

/// Longer than any account's name, so that a huge one costs no memory.
const NAME_CHARS: usize = 200;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Address(IpAddr),
    Account(String),
    AccountAtAddress(String, IpAddr),
}

impl Key {
    /// How many failures may come at once, and the time in which one is forgiven.
    fn allowance(&self) -> (i32, TimeDelta) {
        match self {
            Self::Address(_) => (30, TimeDelta::seconds(5)),
            Self::Account(_) => (20, TimeDelta::seconds(15)),
            Self::AccountAtAddress(..) => (5, TimeDelta::minutes(1)),
        }
    }
}

#[derive(Default)]
pub(crate) struct Throttle(Mutex<Debts>);

#[derive(Default)]
struct Debts {
    /// When all of a key's failures will have been forgiven.
    clear_at: HashMap<Key, Time>,
    /// The accounts and addresses that have signed in together.
    familiar: HashSet<Key>,
}

/// An attempt, which counts as a failure until it is known to have succeeded.
pub(crate) struct Charge(Vec<Key>);

impl Throttle {
    /// The error is how long to wait.
    pub(crate) fn charge(
        &self,
        now: Time,
        address: IpAddr,
        name: Option<&str>,
    ) -> Result<Charge, TimeDelta> {
        let mut debts = self.debts();
        debts.clear_at.retain(|_, clear_at| *clear_at > now);
        let keys = debts.keys(network_of(address), name);
        let wait = keys.iter().map(|key| debts.wait(key, now)).max().unwrap_or_default();
        if wait > TimeDelta::zero() {
            return Err(wait);
        }
        for key in &keys {
            *debts.clear_at.entry(key.clone()).or_insert(now) += key.allowance().1;
        }
        Ok(Charge(keys))
    }

    pub(crate) fn refund(&self, Charge(keys): Charge) {
        let mut debts = self.debts();
        for key in keys {
            if let Some(clear_at) = debts.clear_at.get_mut(&key) {
                *clear_at -= key.allowance().1;
            }
            if matches!(key, Key::AccountAtAddress(..)) {
                debts.familiar.insert(key);
            }
        }
    }

    fn debts(&self) -> MutexGuard<'_, Debts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Debts {
    fn keys(&self, address: IpAddr, name: Option<&str>) -> Vec<Key> {
        let mut keys = vec![Key::Address(address)];
        if let Some(name) = name {
            let name = User::fold(&name.trim().chars().take(NAME_CHARS).collect::<String>());
            let pair = Key::AccountAtAddress(name.clone(), address);
            if !self.familiar.contains(&pair) {
                keys.push(Key::Account(name));
            }
            keys.push(pair);
        }
        keys
    }

    fn wait(&self, key: &Key, now: Time) -> TimeDelta {
        let (burst, interval) = key.allowance();
        let debt = self.clear_at.get(key).map_or(TimeDelta::zero(), |clear_at| *clear_at - now);
        debt - interval * (burst - 1)
    }
}

/// One IPv6 subscriber holds a whole /64.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
        address => address,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: Time = Time::UNIX_EPOCH;

    fn address(number: u8) -> IpAddr {
        [192, 0, 2, number].into()
    }

    /// How many of `tries` wrong guesses at one account are heard.
    fn guesses(throttle: &Throttle, now: Time, from: IpAddr, tries: usize) -> usize {
        (0..tries).filter(|_| throttle.charge(now, from, Some("ada")).is_ok()).count()
    }

    #[test]
    fn one_address_guessing_for_an_hour_never_locks_the_account() {
        let throttle = Throttle::default();
        let times = (0..3_600).map(|second| START + TimeDelta::seconds(second));
        let heard: usize = times.map(|now| guesses(&throttle, now, address(1), 3)).sum();
        assert_eq!(heard, 5 + 59);
        assert_eq!(guesses(&throttle, START + TimeDelta::hours(1), address(2), 1), 1);
    }

    #[test]
    fn many_addresses_share_an_allowance_that_does_not_bind_a_familiar_one() {
        let throttle = Throttle::default();
        throttle.refund(throttle.charge(START, address(0), Some(" Ada")).unwrap());
        let heard: usize = (1..100).map(|from| guesses(&throttle, START, address(from), 5)).sum();
        assert_eq!(heard, 20);
        let wait = throttle.charge(START, address(200), Some("ada")).err();
        assert_eq!(wait, Some(TimeDelta::seconds(15)));
        assert_eq!(guesses(&throttle, START, address(0), 1), 1);
    }

    #[test]
    fn one_network_cannot_try_many_accounts() {
        let throttle = Throttle::default();
        let heard = (0..100).filter(|number| {
            let from = IpAddr::from([0x2001, 0xdb8, 0, 0, 0, 0, 0, *number]);
            throttle.charge(START, from, Some(&number.to_string())).is_ok()
        });
        assert_eq!(heard.count(), 30);
    }
}
