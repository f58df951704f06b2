//! Manual pages and shell completions, derived from the definitions that `--help` comes from.

use std::{fs, io, path::Path};

use clap::Command;
use clap_complete::{Shell, generate};

/// Writes them where `man` and the shells look, below a folder such as `/usr/share` or `~/.local/share`.
pub fn write(mut command: Command, share: &Path) -> io::Result<()> {
    let pages = share.join("man/man1");
    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), pages)?;

    let name = command.get_name().to_owned();
    for (shell, folder, file) in [
        (Shell::Bash, "bash-completion/completions", name.clone()),
        (Shell::Fish, "fish/vendor_completions.d", format!("{name}.fish")),
        (Shell::Zsh, "zsh/vendor-completions", format!("_{name}")),
    ] {
        let mut script = Vec::new();
        generate(shell, &mut command, &name, &mut script);
        fs::create_dir_all(share.join(folder))?;
        fs::write(share.join(folder).join(file), script)?;
    }
    Ok(())
}
