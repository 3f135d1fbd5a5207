//! The real binary, run as a user runs it.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStdout, Command, Stdio};

use super::{Client, TestDatabase};

pub struct Program<'a> {
    database: &'a TestDatabase,
    variables: Vec<(&'static str, String)>,
}

/// A running server, which is killed when this is dropped.
pub struct Served {
    pub child: Child,
    pub address: String,
    output: BufReader<ChildStdout>,
}

impl<'a> Program<'a> {
    pub fn on(database: &'a TestDatabase) -> Self {
        let url = database.is_postgres().then(|| ("TEAI_DATABASE_URL", database.url()));
        Self { database, variables: url.into_iter().collect() }
    }

    pub fn with(mut self, variable: &'static str, value: &str) -> Self {
        self.variables.push((variable, value.to_owned()));
        self
    }

    pub fn command(&self, args: &[&str]) -> Command {
        // The benchmark may be given another build, to compare.
        let mut command = Command::new(std::env::var("TEAI_BINARY").unwrap_or(env!("CARGO_BIN_EXE_teai").to_owned()));
        for (inherited, _) in std::env::vars().filter(|(name, _)| name.starts_with("TEAI_") || name == "LANGUAGE") {
            command.env_remove(inherited);
        }
        command.args(args).current_dir(self.database.folder()).env("TEAI_DATA_DIR", self.database.folder());
        command.env("LC_ALL", "en_US.UTF-8").env("TEAI_LISTEN", "127.0.0.1:0").envs(self.variables.clone());
        command
    }

    /// Serves from a shell that has first run `setup`, such as a `ulimit`.
    pub fn serve_after(&self, setup: &str, args: &[&str]) -> Served {
        let program = self.command(args);
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("{setup}; exec \"$0\" \"$@\"")]).arg(program.get_program()).args(args);
        for (name, value) in program.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        Served::spawn(shell.stderr(Stdio::null()))
    }

    /// The exit status, and standard output followed by standard error.
    pub fn run(&self, args: &[&str]) -> (i32, String) {
        let output = self.command(args).output().unwrap();
        (output.status.code().unwrap(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned())
    }

    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let (status, output) = self.run(args);
        assert_eq!(status, 0, "{output}");
        output
    }

    pub fn serve(&self, args: &[&str]) -> Served {
        Served::spawn(self.command(args).stderr(Stdio::null()))
    }
}

impl Served {
    pub fn spawn(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let output = BufReader::new(child.stdout.take().unwrap());
        let mut served = Self { child, address: String::new(), output };
        served.address = served.last_word_of("is serving");
        served
    }

    /// Reads on to the first line that has these words.
    pub fn line_with(&mut self, words: &str) -> String {
        let mut lines = (&mut self.output).lines().map(Result::unwrap);
        lines.find(|line| line.contains(words)).unwrap_or_else(|| panic!("the server never printed {words:?}"))
    }

    pub fn last_word_of(&mut self, words: &str) -> String {
        self.line_with(words).rsplit(' ').next().unwrap().to_owned()
    }

    /// Of `teai open --no-browser`: a browser that has used the link which it printed.
    pub fn administrator(&mut self) -> Client {
        let link = self.last_word_of("/sign-in/");
        self.client(None).signed_in_by(link.strip_prefix(&self.address).unwrap())
    }

    pub fn client(&self, token: Option<&str>) -> Client {
        Client::new(&self.address, token)
    }

    /// Sends it a signal such as `TERM`.
    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    /// Kills it, and gives what it printed that has not been read.
    pub fn kill(mut self) -> String {
        self.child.kill().unwrap();
        std::io::read_to_string(&mut self.output).unwrap()
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
