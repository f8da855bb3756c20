#![cfg(test)]

mod bitbucket;
mod confluence;
mod folder;
mod jira;
mod rest;
mod sqlite;
mod subversion;
