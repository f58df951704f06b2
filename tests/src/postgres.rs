//! A real PostgreSQL in a temporary folder.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    net::TcpListener,
    os::unix::{fs::MetadataExt, process::CommandExt},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
};

use crate::Finished;

const NOBODY: u32 = 65534;

/// Takes orders until its input closes, as it does however the test ends, and then leaves nothing behind.
const KEEPER: &str = r#"
    stop() { [ -z "$server" ] || { kill -QUIT "$server"; wait "$server"; server=; }; }
    trap 'stop; rm -rf "$PWD"' EXIT
    trap '' PIPE
    "$0/initdb" --no-sync --username admin --encoding UTF8 --locale C --auth trust data > log 2>&1
    echo 'host all guarded 127.0.0.1/32 scram-sha-256' > data/pg_hba.conf
    echo 'host all all 127.0.0.1/32 trust' >> data/pg_hba.conf
    while read -r order port settings; do
        stop
        if [ "$order" = start ]; then
            "$0/postgres" -D data -h 127.0.0.1 -p "$port" -k '' -F -B 32MB $settings >> log 2>&1 < /dev/null &
            server=$!
            until "$0/pg_isready" -q -h 127.0.0.1 -p "$port" -U admin; do
                kill -0 "$server" || { cat log >&2; exit; }
                sleep 0.05
            done
        fi
        echo done
    done"#;

pub struct Postgres {
    keeper: Mutex<Child>,
    folder: PathBuf,
    port: u16,
    databases: AtomicUsize,
}

impl Postgres {
    /// Of the user `guarded`. The user `wrapsmith` needs none.
    pub const PASSWORD: &str = "hushhush";

    /// One for all the tests of a program that do not stop it.
    pub fn shared() -> &'static Self {
        static SHARED: LazyLock<Postgres> = LazyLock::new(Postgres::start);
        &SHARED
    }

    pub fn start() -> Self {
        let folder = tempfile::Builder::new().prefix("postgres-").tempdir().unwrap().keep();
        let mut keeper = Command::new("sh");
        keeper.args(["-c", KEEPER]).arg(programs()).current_dir(&folder).process_group(0);
        // PostgreSQL refuses to run as root.
        if folder.metadata().unwrap().uid() == 0 {
            std::os::unix::fs::chown(&folder, Some(NOBODY), Some(NOBODY)).unwrap();
            keeper.uid(NOBODY).gid(NOBODY);
        }
        let keeper = keeper.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap().into();
        let postgres = Self { keeper, folder, port: free_port(), databases: 0.into() };
        postgres.restart();
        let password = Self::PASSWORD;
        let users = format!(
            "CREATE USER wrapsmith; CREATE USER guarded PASSWORD '{password}' IN ROLE wrapsmith"
        );
        postgres.sql("postgres", &users);
        postgres
    }

    /// The address of a new database, for a user who owns it and has no other rights.
    pub fn database(&self) -> String {
        let name = format!("store{}", self.databases.fetch_add(1, Ordering::Relaxed));
        self.sql("postgres", &format!("CREATE DATABASE {name} OWNER wrapsmith"));
        format!("postgres://wrapsmith@127.0.0.1:{}/{name}", self.port)
    }

    /// As in a crash: no transaction is ended, and no client is told.
    pub fn stop(&self) {
        self.order("stop", "");
    }

    /// Stops it if it runs.
    pub fn restart(&self) {
        self.order("start", "");
    }

    /// With a certificate and its key, as PEM.
    pub fn restart_with_tls(&self, certificate: &str, key: &str) {
        let owner = self.folder.metadata().unwrap();
        for (name, text) in [("server.crt", certificate), ("server.key", key)] {
            let file = self.folder.join("data").join(name);
            fs::write(&file, text).unwrap();
            fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o600))
                .unwrap();
            std::os::unix::fs::chown(&file, Some(owner.uid()), None).unwrap();
        }
        self.order("start", "-c ssl=on");
    }

    /// Runs statements as the administrator in a database, given by its name or its address.
    pub fn sql(&self, database: &str, statements: &str) -> String {
        self.client("psql", database, &["-XqAt", "-c", statements])
    }

    /// All that a database holds, as text.
    pub fn dump(&self, database: &str) -> String {
        self.client("pg_dump", database, &[])
    }

    fn client(&self, program: &str, database: &str, arguments: &[&str]) -> String {
        let (name, port) = (database.rsplit('/').next().unwrap(), self.port.to_string());
        let mut client = Command::new(programs().join(program));
        client.args(["-h", "127.0.0.1", "-p", &port, "-U", "admin", "-d", name]).args(arguments);
        client.env("PGOPTIONS", "-c bytea_output=escape");
        Finished::from(client.output().unwrap()).done().stdout
    }

    fn order(&self, order: &str, settings: &str) {
        let (mut keeper, mut answer) = (self.keeper.lock().unwrap(), String::new());
        writeln!(keeper.stdin.as_mut().unwrap(), "{order} {} {settings}", self.port).unwrap();
        BufReader::new(keeper.stdout.as_mut().unwrap()).read_line(&mut answer).unwrap();
        assert_eq!(answer, "done\n", "PostgreSQL did not {order}");
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        // Waiting closes the keeper's input.
        let _ = self.keeper.get_mut().map(Child::wait);
    }
}

/// One below those that the system hands out, so that nothing else takes it while the server is stopped.
fn free_port() -> u16 {
    static TRIES: AtomicUsize = AtomicUsize::new(0);
    let next = || std::process::id() as usize * 37 + TRIES.fetch_add(1, Ordering::Relaxed);
    let mut ports = std::iter::repeat_with(|| (20_000 + next() % 12_000) as u16);
    ports.find(|port| TcpListener::bind(("127.0.0.1", *port)).is_ok()).unwrap()
}

/// Debian keeps them off the PATH.
fn programs() -> PathBuf {
    let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
    let on_path = std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>();
    let mut folders = versions.map(|version| version.path().join("bin")).chain(on_path);
    folders
        .find(|it| Path::exists(&it.join("initdb")))
        .expect("PostgreSQL (postgresql) is installed")
}
