//! Builds the web app under `OUT_DIR`, so that the checkout needs no packages and holds no output.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};

/// Names a folder that holds the app already built, to embed in place of a new build.
const PREBUILT: &str = "COUNTERSIGN_WEB_DIST";

const LOCKFILE: &str = "package-lock.json";

/// What the build reads from `web/`.
const INPUTS: [&str; 7] =
    ["index.html", LOCKFILE, "package.json", "public", "src", "tsconfig.json", "vite.config.ts"];

const NPM: &str = if cfg!(windows) { "npm.cmd" } else { "npm" };

fn main() {
    match prebuilt().unwrap_or_else(build) {
        Ok(app) => println!("cargo::rustc-env=WEB_APP={}", app.display()),
        Err(error) => println!("cargo::error={error:#}"),
    }
}

fn prebuilt() -> Option<Result<PathBuf>> {
    println!("cargo::rerun-if-env-changed={PREBUILT}");
    let app = PathBuf::from(env::var_os(PREBUILT)?);
    println!("cargo::rerun-if-changed={}", app.display());
    Some(if app.is_absolute() && app.join("index.html").is_file() {
        Ok(app)
    } else {
        Err(anyhow!("{PREBUILT} must be the absolute path of what `npm run build` made in web/."))
    })
}

fn build() -> Result<PathBuf> {
    let sources = Path::new(&env::var("CARGO_MANIFEST_DIR")?).join("../../web");
    let workshop = Path::new(&env::var("OUT_DIR")?).join("web");
    fs::create_dir_all(&workshop)?;
    for input in INPUTS {
        let source = sources.join(input);
        println!("cargo::rerun-if-changed={}", source.display());
        mirror(&source, &workshop.join(input))
            .with_context(|| format!("Cannot copy {}", source.display()))?;
    }
    install(&workshop)?;
    npm(&workshop, &["run", "build"])?;
    Ok(workshop.join("dist"))
}

/// Makes `to` a copy of the file or folder `from`, with nothing left of an earlier copy.
fn mirror(from: &Path, to: &Path) -> io::Result<()> {
    if !from.is_dir() {
        return fs::write(to, fs::read(from)?);
    }
    if to.exists() {
        fs::remove_dir_all(to)?;
    }
    fs::create_dir(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        mirror(&from.join(&name), &to.join(&name))?;
    }
    Ok(())
}

/// Does nothing while the lockfile is the one that was last installed.
fn install(workshop: &Path) -> Result<()> {
    let wanted = fs::read(workshop.join(LOCKFILE))?;
    let record = workshop.join("node_modules/.installed-lockfile");
    if fs::read(&record).is_ok_and(|installed| installed == wanted) {
        return Ok(());
    }
    npm(workshop, &["ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund"])?;
    Ok(fs::write(record, wanted)?)
}

fn npm(workshop: &Path, arguments: &[&str]) -> Result<()> {
    let status =
        Command::new(NPM).args(arguments).current_dir(workshop).stdout(io::stderr()).status();
    let status = status.map_err(|error| match error.kind() {
        ErrorKind::NotFound => {
            anyhow!("The web app is built with Node. Install Node 20.19 or later, with npm.")
        }
        _ => anyhow!("Cannot run npm: {error}"),
    })?;
    ensure!(
        status.success(),
        "`npm {}` failed for the web app, which needs Node 20.19 or later. Run it in web/ to see why.",
        arguments.join(" ")
    );
    Ok(())
}
