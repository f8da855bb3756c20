use std::collections::HashMap;

/// How a system identifies a person.
#[derive(Debug, Clone, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum UserId {
    /// A Cloud `accountId`.
    Account(String),
    /// A Data Center login, which Jira's mentions use.
    Username(String),
    /// A Data Center `userKey`, which Confluence's mentions use.
    Key(String),
}

impl UserId {
    pub fn as_str(&self) -> &str {
        let (Self::Account(id) | Self::Username(id) | Self::Key(id)) = self;
        id
    }
}

/// Names and ids that the caller has looked up. Collect it from `(name, id)` pairs.
#[derive(Debug, Clone, Default)]
pub struct People {
    ids: HashMap<String, UserId>,
    names: HashMap<UserId, String>,
}

impl People {
    pub fn insert(&mut self, name: impl Into<String>, id: UserId) {
        let name = name.into();
        self.ids.insert(name.clone(), id.clone());
        self.names.insert(id, name);
    }

    pub(crate) fn id(&self, name: &str) -> Option<&UserId> {
        self.ids.get(name)
    }

    pub(crate) fn name(&self, id: &UserId) -> Option<&str> {
        self.names.get(id).map(String::as_str)
    }
}

impl<Name: Into<String>> FromIterator<(Name, UserId)> for People {
    fn from_iter<Pairs: IntoIterator<Item = (Name, UserId)>>(pairs: Pairs) -> Self {
        let mut people = Self::default();
        for (name, id) in pairs {
            people.insert(name, id);
        }
        people
    }
}
