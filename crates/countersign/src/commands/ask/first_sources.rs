//! First use: offers the current folder, and the SQLite databases that lie in it.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use countersign_connectors::{Folder, Sqlite};
use countersign_gate::{Connector, Role};
use countersign_server::api::{Checked, Session, Source};
use countersign_tools::SourcePatch;
use reqwest::Method;
use serde_json::Map;

use crate::client::{Api, Client};
use crate::terminal::style::{GOOD, PLAIN};
use crate::terminal::{note, prompt, report_error, show, span};

const SQLITE_HEADER: &[u8; 16] = b"SQLite format 3\0";
/// A folder with more than this is better served by a settings file.
const MAX_DATABASES: usize = 5;
/// Leaves room for a number that sets two names apart.
const MAX_NAME_CHARS: usize = 60;

pub(super) async fn offer_sources(client: &Client, session: &Session) -> Result<()> {
    if !client.api.all::<Source>("/sources").await?.is_empty() {
        return Ok(());
    }
    if !prompt::is_possible() || !client.is_local() || session.role < Role::Admin {
        let apply = client.invocation.of("apply FILE");
        note(format!("The agent has no sources to read. The owner can add some with `{apply}`."));
        return Ok(());
    }
    let folder = std::env::current_dir().context("Cannot find the current folder")?;
    let mut offers = Offers { api: &client.api, names: HashSet::new() };
    show([span(PLAIN, "The agent has no sources yet.")]);
    let question = format!("Let it read this folder, {}?", folder.display());
    offers.offer(&question, Folder::KIND, &folder).await?;
    for database in databases_in(&folder) {
        let name = database.file_name().unwrap_or_default().display();
        let question = format!("Let it read the SQLite database {name}?");
        offers.offer(&question, Sqlite::KIND, &database).await?;
    }
    Ok(())
}

struct Offers<'a> {
    api: &'a Api,
    names: HashSet<String>,
}

impl Offers<'_> {
    async fn offer(&mut self, question: &str, kind: &str, path: &Path) -> Result<()> {
        if prompt::confirm(question).await? {
            self.add(kind, path).await?;
        }
        show([]);
        Ok(())
    }

    async fn add(&mut self, kind: &str, path: &Path) -> Result<()> {
        let name = self.name_for(kind, path);
        let settings = Map::from_iter([("path".to_owned(), path.display().to_string().into())]);
        let mut patch = SourcePatch { kind: Some(kind.into()), settings, ..SourcePatch::default() };
        if let Err(error) = self.api.post::<Checked>(&format!("/sources/{name}/test"), &patch).await
        {
            report_error(&error);
            return Ok(());
        }
        let write =
            prompt::confirm("Switch Write on, so that it can propose changes there?").await?;
        patch.write = Some(write);
        self.api.send::<Source>(Method::PATCH, &format!("/sources/{name}"), &patch).await?;
        let write = if write { "on" } else { "off" };
        show([
            span(GOOD, "✓ "),
            span(PLAIN, format!("Added the source {name}, with Write {write}.")),
        ]);
        Ok(())
    }

    fn name_for(&mut self, kind: &str, path: &Path) -> String {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let words = stem.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        let stem = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
        let stem: String =
            if stem.is_empty() { kind } else { &stem }.chars().take(MAX_NAME_CHARS).collect();
        let mut name = stem.clone();
        let mut number = 1;
        while !self.names.insert(name.clone()) {
            number += 1;
            name = format!("{stem}-{number}");
        }
        name
    }
}

fn databases_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let files = entries.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_file()));
    let mut databases: Vec<_> = files.map(|file| file.path()).filter(|it| is_sqlite(it)).collect();
    databases.sort();
    databases.truncate(MAX_DATABASES);
    databases
}

fn is_sqlite(path: &Path) -> bool {
    let mut header = [0; SQLITE_HEADER.len()];
    let read = File::open(path).and_then(|mut file| file.read_exact(&mut header));
    read.is_ok() && header == *SQLITE_HEADER
}
