use std::{fs, os::unix::fs::PermissionsExt, process::Command};

use wrapsmith_tests::{Finished, Scratch, program};

#[test]
fn the_wizard_is_found_beside_the_program_and_then_on_the_path() {
    let scratch = Scratch::default();
    // A child copies the files: one that this process had open for writing could be busy when it is started.
    let install = |from, to| {
        assert!(Command::new("cp").arg(from).arg(scratch.path(to)).status().unwrap().success())
    };
    scratch
        .write("wizard.sh", "#!/bin/sh\necho \"$0\" \"$@\"\n")
        .write("own/.keep", "")
        .write("path/.keep", "");
    fs::set_permissions(scratch.path("wizard.sh"), PermissionsExt::from_mode(0o755)).unwrap();
    install(program("wrapsmith"), "own/wrapsmith");
    let start = || {
        let mut command = Command::new(scratch.path("own/wrapsmith"));
        Finished::from(
            command.args(["wizard", "shop"]).env("PATH", scratch.path("path")).output().unwrap(),
        )
    };

    start().ends_with(1, "the wizard is not installed");
    for wizard in ["path/wrapsmith-wizard", "own/wrapsmith-wizard"] {
        install(scratch.path("wizard.sh"), wizard);
        assert!(start().done().stdout.ends_with(&format!("{wizard} shop\n")));
    }
}
