//! Pages behind forms, logins and scripts.

mod browser_process;
mod forms;
mod logins;
mod rendering;
mod secrets;

use std::process::Command;

use wrapsmith_tests::{
    Finished, Scratch, Server, hotels,
    members::{PASSWORD, secrets_for},
};

/// A folder with the project `w`, for the hotel guide's DTD.
fn guide(script: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("w/wrapper.wrap", script).write("w/schema.dtd", hotels::DTD);
    scratch
}

/// A folder with the project `w`, which takes `steps` and then gives the text of each `<p>`.
fn paragraphs(steps: &str) -> Scratch {
    let scratch = Scratch::default();
    scratch.write("w/wrapper.wrap", format!("{steps}\nall {{\n  p in //p {{ text = . }}\n}}\n"));
    scratch
}

fn texts(run: &Finished) -> Vec<String> {
    let records = run.json().as_array().unwrap().clone();
    records.iter().map(|record| record["text"].as_str().unwrap().into()).collect()
}

/// `wrapsmith` with the right secrets for `server`.
fn as_member(scratch: &Scratch, server: &Server, arguments: &str) -> Command {
    let mut command = scratch.command(arguments);
    command.envs(secrets_for(server, PASSWORD));
    command
}

fn finish(command: &mut Command) -> Finished {
    command.output().unwrap().into()
}
