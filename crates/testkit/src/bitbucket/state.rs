//! What both editions hold. Every repository, and every commit, has the same content.

use std::collections::BTreeMap;

/// Login, slug and name. The token is the first one's.
pub(super) const PEOPLE: [(&str, &str, &str); 3] = [
    ("alice@example.com", "alice_example.com", "Alice Ng"),
    ("bob", "bob", "Bob Lee"),
    ("mlee", "mlee", "Mia Lee"),
];
pub(super) const ME: usize = 0;
/// Owner, slug and, on Cloud, project.
pub(super) const REPOSITORIES: [(&str, &str, &str); 3] =
    [("acme", "app", "OPS"), ("acme", "payroll", "HR"), ("other", "tools", "OPS")];
const COMMITS: u8 = 9;

const DIFF: &str = "\
diff --git a/src/retry.py b/src/retry.py
--- a/src/retry.py
+++ b/src/retry.py
@@ -1,3 +1,3 @@
 import time
-TRIES = 1
+TRIES = 3
 WAIT = 2
diff --git a/notes.md \"b/caf\\303\\251 notes.md\"
rename from notes.md
rename to \"caf\\303\\251 notes.md\"
";

pub struct State {
    /// By full name, such as `refs/heads/main`.
    pub refs: BTreeMap<String, String>,
    pub files: BTreeMap<String, Vec<u8>>,
    pub diff: String,
    pub pulls: Vec<Pull>,
    /// Those of every pull request.
    pub comments: Vec<Comment>,
    /// A merge check that fails, in its words.
    pub veto: Option<&'static str>,
    /// On Cloud, a merge answers with a task to poll.
    pub merges_slowly: bool,
    /// The repository that `acme/app` has been moved to.
    pub moved_to: Option<usize>,
}

#[derive(Clone)]
pub struct Pull {
    pub id: usize,
    pub version: u64,
    pub title: String,
    pub description: String,
    pub from: String,
    pub to: String,
    pub head: String,
    pub state: &'static str,
    /// By person, in Data Center's words.
    pub reviews: BTreeMap<usize, String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comment {
    pub id: u64,
    pub parent: Option<u64>,
    pub author: usize,
    pub text: String,
    pub anchor: Option<Anchor>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Anchor {
    pub path: String,
    pub line: Option<u64>,
    pub in_old_file: bool,
}

/// The hash of one of the nine commits, each the parent of the next.
pub fn hash(number: u8) -> String {
    format!("c{number}").repeat(20)
}

impl State {
    pub(super) fn new() -> Self {
        let refs = [("heads/main", 2), ("heads/fix/retry", 3), ("heads/docs", 4), ("tags/v1.0", 1)];
        let files = [("README.md", "# App\n"), ("src/retry.py", "import time\nTRIES = 1\n")];
        let mut state = Self {
            refs: refs.map(|(name, commit)| (format!("refs/{name}"), hash(commit))).into(),
            files: files.map(|(path, text)| (path.to_owned(), text.into())).into(),
            diff: DIFF.into(),
            pulls: Vec::new(),
            comments: Vec::new(),
            veto: None,
            merges_slowly: false,
            moved_to: None,
        };
        state.open(
            "Retry uploads".into(),
            "Tries **three** times.".into(),
            "fix/retry",
            "main",
            [2],
        );
        let anchor = Anchor { path: "src/retry.py".into(), line: Some(2), in_old_file: false };
        state.comment(2, "Is 3 enough?\nIt failed twice.", None, Some(anchor));
        state.comment(ME, "I think so.", Some(1), None);
        state
    }

    /// Moves a branch. Its pull requests follow later, with `rescope`.
    pub fn push(&mut self, branch: &str, commit: u8) {
        self.refs.insert(format!("refs/heads/{branch}"), hash(commit));
    }

    pub fn rescope(&mut self) {
        for pull in &mut self.pulls {
            pull.head = self.refs[&format!("refs/heads/{}", pull.from)].clone();
            pull.version += 1;
        }
    }

    pub fn comment(
        &mut self,
        author: usize,
        text: &str,
        parent: Option<u64>,
        anchor: Option<Anchor>,
    ) -> Comment {
        let id = self.comments.last().map_or(1, |last| last.id + 1);
        let comment = Comment { id, parent, author, text: text.into(), anchor };
        self.comments.push(comment.clone());
        comment
    }

    pub(super) fn open(
        &mut self,
        title: String,
        description: String,
        from: &str,
        to: &str,
        reviewers: impl IntoIterator<Item = usize>,
    ) -> &Pull {
        self.pulls.push(Pull {
            id: self.pulls.len() + 1,
            version: 0,
            title,
            description,
            from: from.into(),
            to: to.into(),
            head: self.refs[&format!("refs/heads/{from}")].clone(),
            state: "OPEN",
            reviews: reviewers.into_iter().map(|person| (person, "UNAPPROVED".into())).collect(),
        });
        self.pulls.last().unwrap()
    }

    pub(super) fn merge(&mut self, index: usize) -> Result<(), &'static str> {
        self.veto.map_or(Ok(()), Err)?;
        let pull = &mut self.pulls[index];
        pull.state = "MERGED";
        self.refs.insert(format!("refs/heads/{}", pull.to), pull.head.clone());
        Ok(())
    }

    pub(super) fn repository(&self, owner: &str, slug: &str) -> Option<usize> {
        let found = REPOSITORIES.iter().position(|it| (it.0, it.1) == (owner, slug))?;
        Some(self.moved_to.filter(|_| found == 0).unwrap_or(found))
    }

    pub(super) fn pull(&self, id: &str) -> Option<usize> {
        self.pulls.iter().position(|pull| pull.id.to_string() == id)
    }

    /// A commit and its ancestors, by full ref name or the start of a hash.
    pub(super) fn log(&self, revision: &str) -> Option<Vec<u8>> {
        let start = self.refs.get(revision).map_or(revision, String::as_str);
        let number = (1..=COMMITS).find(|number| hash(*number).starts_with(start))?;
        Some((1..=number).rev().collect())
    }

    /// Short names, with their commits.
    pub(super) fn refs_in(&self, prefix: &str, filter: &str) -> Vec<(&str, &str)> {
        let all = self
            .refs
            .iter()
            .filter_map(|(name, commit)| Some((name.strip_prefix(prefix)?, &**commit)));
        all.filter(|(name, _)| name.contains(filter)).collect()
    }

    /// The entries of a folder, with a size for each file.
    pub(super) fn children(&self, folder: &str) -> Option<BTreeMap<&str, Option<usize>>> {
        let prefix = if folder.is_empty() { String::new() } else { format!("{folder}/") };
        let entries = self.files.iter().filter_map(|(path, bytes)| {
            let below = path.strip_prefix(&prefix)?;
            Some(below.split_once('/').map_or((below, Some(bytes.len())), |(name, _)| (name, None)))
        });
        Some(entries.collect::<BTreeMap<_, _>>()).filter(|entries| !entries.is_empty())
    }
}
