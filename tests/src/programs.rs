use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Mutex,
};

use serde_json::Value;

/// The top folder of the source.
pub fn checkout() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// The up-to-date executable of `wrapsmith` or `wrapsmith-wizard`.
///
/// Cargo builds no other package's programs for a test, so this builds the one that is asked for, once. If
/// `WRAPSMITH_PROGRAMS` names a folder, the programs there are tested instead.
pub fn program(package: &'static str) -> PathBuf {
    static BUILT: Mutex<BTreeMap<&str, PathBuf>> = Mutex::new(BTreeMap::new());
    match env::var_os("WRAPSMITH_PROGRAMS") {
        Some(folder) => {
            checkout().join(folder).join(package).with_extension(env::consts::EXE_EXTENSION)
        }
        None => BUILT
            .lock()
            .expect("the program builds")
            .entry(package)
            .or_insert_with(|| build(package))
            .clone(),
    }
}

fn build(package: &str) -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(checkout()).args([
        "build",
        "--quiet",
        "--message-format=json-render-diagnostics",
        "-p",
        package,
    ]);
    if !cfg!(debug_assertions) {
        cargo.arg("--release");
    }
    // Cargo sets these for the test. Build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"]
            .iter()
            .any(|prefix| name.to_string_lossy().starts_with(prefix))
        {
            cargo.env_remove(name);
        }
    }
    let output = cargo.stderr(Stdio::inherit()).output().unwrap();
    assert!(output.status.success(), "{package} does not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    let mut own =
        messages.map(Result::unwrap).filter(|message| message["target"]["name"] == package);
    own.find_map(|message| message["executable"].as_str().map(PathBuf::from)).unwrap()
}
