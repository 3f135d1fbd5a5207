//! `teai open`, as the real binary. The browser that it opens is a script that notes what it was given.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use crate::support::*;

/// A user's home, with nothing of teai in it.
pub struct Computer {
    home: TestDatabase,
}

impl Computer {
    pub fn new() -> Self {
        let computer = Self { home: TestDatabase::sqlite() };
        let browser = computer.home().join("xdg-open");
        // By a child, so that no other test's fork holds the script open for writing as it is run.
        let write = "printf '#!/bin/sh\\necho \"$1\" >> \"$HOME/opened\"\\n' > \"$0\"";
        assert!(Command::new("sh").args(["-c", write]).arg(&browser).status().unwrap().success());
        std::fs::set_permissions(browser, PermissionsExt::from_mode(0o755)).unwrap();
        computer
    }

    fn home(&self) -> &Path {
        self.home.folder()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home().join(".local/share/teai")
    }

    /// It listens where teai itself chooses, unless a test adds `--listen`.
    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_teai"));
        command.arg("open").args(args).env_clear().env("HOME", self.home()).env("PATH", self.home());
        command.env("LC_ALL", "en_US.UTF-8").env("TZ", "UTC").env("TMPDIR", self.home());
        command.current_dir(self.home()).stderr(Stdio::null());
        command
    }

    fn start(&self) -> (Served, Client) {
        let mut served = Served::spawn(&mut self.command(&["--no-browser", "--listen=127.0.0.1:0"]));
        let admin = served.administrator();
        (served, admin)
    }

    fn opened(&self) -> Vec<String> {
        std::fs::read_to_string(self.home().join("opened")).unwrap_or_default().lines().map(str::to_owned).collect()
    }
}

pub fn add_member(admin: &Client, name: &str) {
    admin.submit("/members", &[("name", name), ("points", "100")]).leads_to();
}

fn path_of(link: &str) -> &str {
    &link[link.find("/sign-in/").unwrap()..]
}

#[test]
fn the_club_is_in_the_users_own_folder_wherever_it_is_started_and_is_quit_from_the_page() {
    let computer = Computer::new();
    let (mut served, admin) = computer.start();
    add_member(&admin, "Ann");
    assert_says(&admin.form("/quit", "/quit").send(&admin, &[]).words(), "teai has quit");
    assert!(served.child.wait().unwrap().success());
    assert!(computer.data_dir().join("teai.db").exists() && !computer.home().join("teai-data").exists());

    let mut served = Served::spawn(computer.command(&["--no-browser", "--listen=127.0.0.1:0"]).current_dir("/"));
    let admin = served.administrator();
    assert_says(&admin.words("/members"), "Ann");
    assert_says(&admin.words("/settings/backup"), "1 member · 0 games");
    assert!(computer.command(&["--quit"]).status().unwrap().success());
    assert!(served.child.wait().unwrap().success());
}

#[test]
fn a_lost_sign_in_replaces_the_computers_device_and_keeps_the_codes_that_it_printed() {
    let computer = Computer::new();
    let (served, lost) = computer.start();
    add_member(&lost, "Ann");
    assert_says(&lost.submit("/members/phones", &[]).words(), "Ann");
    assert!(computer.command(&[]).status().unwrap().success());
    let admin = served.client(None).signed_in_by(path_of(&computer.opened()[0]));
    assert_eq!(admin.words("/settings/devices").matches("Administrator ·").count(), 1);
    assert_eq!(lost.get("~/settings").status, 401);
    assert_says(&admin.words("/members/phones"), "Has a QR code");
}

#[test]
fn only_the_clubs_own_computer_is_told_to_double_click() {
    let computer = Computer::new();
    let (served, _) = computer.start();
    let is_told = |device: Client| device.get("~/").text().contains("double-click");
    assert!(is_told(served.client(None)));
    assert!(!is_told(served.client(None).with_header("host", "192.168.1.20:8080")));
}

#[test]
fn three_double_clicks_at_once_start_one_server_and_an_administrator_gets_no_new_device() {
    let computer = Computer::new();
    let start = |_| computer.command(&["--listen=127.0.0.1:0"]).stdout(Stdio::null()).spawn().unwrap();
    let mut clicks: [Child; 3] = std::array::from_fn(start);
    wait_until("three tabs are open", || computer.opened().len() == 3);
    wait_until("two have ended", || clicks.iter_mut().filter_map(|click| click.try_wait().unwrap()).count() == 2);

    let links = computer.opened();
    let stranger = Client::new(links[0].strip_suffix(path_of(&links[0])).unwrap(), None);
    assert!(links.iter().all(|link| link.starts_with(&stranger.address)));
    let admin = stranger.signed_in_by(path_of(&links[0]));
    // The first is used, as when the browser brings an old tab back.
    for link in &links[..2] {
        assert_eq!(admin.get(&format!("~{}", path_of(link))).leads_to(), "/");
        assert_eq!(stranger.submit(path_of(link), &[]).status, 404);
    }
    assert_eq!(admin.submit(path_of(&links[2]), &[]).header("set-cookie"), "");
    let devices = admin.words("/settings/devices");
    assert_eq!((devices.matches("Administrator ·").count(), devices.contains("not been used")), (1, false));

    admin.submit("/quit", &[]).ok();
    assert!(clicks.iter_mut().all(|click| click.wait().unwrap().success()));
}

#[test]
fn being_on_this_computer_or_on_another_origin_gains_nothing() {
    let computer = Computer::new();
    let (served, admin) = computer.start();
    add_member(&admin, "Ann");
    let link = admin.submit("/settings/devices", &[("role", "desk")]).text_of("sign-in-link").unwrap();
    let desk = served.client(None).signed_in_by(path_of(&link));
    let stick = computer.home().to_str().unwrap();

    let forms = ["/quit", "/settings/devices/network", "/settings/backup/folder", "/settings/backup/now", RESTORE];
    for form in forms.into_iter().chain(["/settings/devices", "/settings/devices/tokens"]) {
        let status =
            |client: Client| client.submit(form, &[("network", "on"), ("folder", stick), ("role", "admin")]).status;
        assert_eq!(status(served.client(None).with_header("x-forwarded-for", "127.0.0.1")), 401, "{form}");
        assert_eq!(status(desk.clone()), 403, "{form}");
        assert_eq!(status(admin.with_header("origin", "http://127.0.0.1:9")), 403, "{form}");
        assert_eq!(status(admin.with_header("sec-fetch-site", "same-site")), 403, "{form}");
    }
    for page in ["~/", "~/welcome", "~/quit", "~/settings/backup/download", "~/settings/handover", "/backup"] {
        assert_eq!(served.client(None).status("GET", page), 401, "{page}");
    }
    assert!(!desk.words("/").contains("Quit"));
    assert!(!computer.home().join("teai-backups").exists());
}

#[test]
fn a_plain_server_has_no_quit_switch_or_second_folder_and_a_double_click_leaves_it_running() {
    let database = TestDatabase::new();
    let served = Program::on(&database).serve(&[]);
    let output = Program::on(&database).ok(&["open", "--no-browser"]);
    let admin = served.client(None).signed_in_by(output.lines().next().unwrap().strip_prefix(&served.address).unwrap());
    for form in ["/quit", "/settings/devices/network", "/settings/backup/folder"] {
        assert_eq!(admin.submit(form, &[]).status, 404, "{form}");
    }
    let pages = admin.words("/settings/devices") + &admin.words("/settings/backup");
    assert!(!["Quit", "Connect a tablet", "second folder"].iter().any(|words| pages.contains(words)), "{pages}");
    assert_says(&Program::on(&database).run(&["open", "--quit"]).1, "must be stopped where it was started");
    served.client(None).get("~/healthz").ok();
}

#[test]
fn a_server_of_an_earlier_release_gives_way() {
    let computer = Computer::new();
    let (mut old, admin) = computer.start();
    add_member(&admin, "Ann");
    let notice = computer.data_dir().join("running").read_dir().unwrap().next().unwrap().unwrap().path();
    std::fs::write(&notice, std::fs::read_to_string(&notice).unwrap().replace(env!("CARGO_PKG_VERSION"), "0.0.1"))
        .unwrap();

    let (_new, admin) = computer.start();
    assert!(old.child.wait().unwrap().success());
    assert_says(&admin.words("/members"), "Ann");
}

#[test]
fn a_failure_to_start_is_a_page_in_the_browser() {
    let computer = Computer::new();
    drop(computer.start());
    let database = format!("sqlite:{}", computer.data_dir().join("teai.db").display());
    block_on(async {
        let mut connection = <sqlx::SqliteConnection as sqlx::Connection>::connect(&database).await.unwrap();
        let newer = "INSERT INTO _sqlx_migrations VALUES (999, 'later', '2030-01-01', TRUE, x'00', 0)";
        sqlx::raw_sql(newer).execute(&mut connection).await.unwrap();
    });
    assert!(!computer.command(&["--listen=127.0.0.1:0", "--lang=ja"]).status().unwrap().success());
    wait_until("a page is open", || !computer.opened().is_empty());
    assert_says(&std::fs::read_to_string(&computer.opened()[0]).unwrap(), "新しい版の teai で作られた記録です。");
    assert!(!names_in(&computer.data_dir()).iter().any(|name| name.starts_with("damaged")));
}

#[test]
fn the_welcome_page_takes_over_the_folder_of_release_0_1_0_and_leaves_it_as_it_was() {
    let computer = Computer::new();
    let earlier = computer.home().join("teai-windows-x64/teai-data");
    std::fs::create_dir_all(earlier.join("backups")).unwrap();
    let release = Path::new("tests/releases/0.1.0");
    std::fs::copy(release.join("teai.db"), earlier.join("teai.db")).unwrap();
    std::fs::copy(release.join("club.teai-backup"), earlier.join("backups/2026-01-31.teai-backup")).unwrap();
    let settings = "listen = '0.0.0.0:8080'\nkeep_backups = 0\n[[source]]\nname = 'league'\npath = 'league'\nschedule = '0 0 1 1 *'\n";
    std::fs::write(earlier.join("teai.toml"), settings).unwrap();

    let (served, admin) = computer.start();
    assert_says(&admin.words("/welcome"), &format!("records are on this computer {} Take it over", earlier.display()));
    assert_says(&admin.submit(RESTORE, &[("folder", computer.data_dir().to_str().unwrap())]).words(), "No other club");
    admin.restore("folder", &format!("\"{}\"", earlier.parent().unwrap().display()));

    let upgraded = TestDatabase::sqlite();
    std::fs::copy(release.join("teai.db"), upgraded.folder().join("teai.db")).unwrap();
    let games = Program::on(&upgraded).ok(&["export", "games"]);
    assert!(games.lines().count() > 5);
    assert_eq!(
        Program::on(&upgraded).ok(&["export", "games", "--data-dir", computer.data_dir().to_str().unwrap()]),
        games
    );
    assert_eq!(std::fs::read(earlier.join("teai.db")).unwrap(), std::fs::read(release.join("teai.db")).unwrap());
    assert!(computer.data_dir().join("backups/2026-01-31.teai-backup").exists());
    let brought = std::fs::read_to_string(computer.data_dir().join("teai.toml")).unwrap();
    assert!(!brought.contains("listen") && !brought.contains("keep_backups"), "{brought}");
    drop(served);
    assert_says(&computer.start().1.words("/imports"), earlier.join("league").to_str().unwrap());
}

#[test]
fn a_usb_stick_gets_the_days_last_changes_and_its_absence_is_told() {
    let computer = Computer::new();
    let (stick, in_a_pocket) = (computer.home().join("stick"), computer.home().join("pocket"));
    let (served, admin) = computer.start();
    add_member(&admin, "Ann");
    let choose = |folder: &Path| admin.submit("/settings/backup/folder", &[("folder", folder.to_str().unwrap())]);
    assert_says(&choose(&stick).words(), "Nothing can be saved there.");
    assert_says(&choose(Path::new("stick")).words(), "Give the whole path");
    assert_says(&choose(&computer.data_dir()).words(), "Choose another place.");
    std::fs::create_dir(&stick).unwrap();
    choose(&stick).leads_to();
    drop(served);

    // A visitor's stick gets its place.
    std::fs::rename(&stick, &in_a_pocket).unwrap();
    std::fs::create_dir(&stick).unwrap();
    let (mut served, admin) = computer.start();
    wait_until("the desk is told", || admin.words("/").contains("If it is a USB stick, plug it in."));
    assert_eq!(names_in(&stick), [""; 0]);
    std::fs::rename(&in_a_pocket, &stick).unwrap();
    add_member(&admin, "Ben");
    assert!(!admin.submit("/quit", &[]).words().contains("failed"));
    served.child.wait().unwrap();

    let (backup, new) = (std::fs::read(stick.join("teai-backups/latest.teai-backup")).unwrap(), Computer::new());
    let (_served, admin) = new.start();
    admin.submit_file(RESTORE, &admin.preview_upload(&backup), &backup).leads_to();
    assert_says(&admin.words("/members"), "Ben");
    assert_says(&admin.words("/settings/backup"), "Or type a folder");
}

/// Windows gives no word when it shuts down.
#[test]
fn the_last_changes_are_backed_up_without_a_quit() {
    let computer = Computer::new();
    let (_served, admin) = computer.start();
    let backups = computer.data_dir().join("backups");
    let has_backed_up = |name: &str| {
        let files =
            std::fs::read_dir(&backups).into_iter().flatten().filter_map(|file| std::fs::read(file.ok()?.path()).ok());
        let mut texts =
            files.filter_map(|bytes| std::io::read_to_string(flate2::read::GzDecoder::new(&bytes[..])).ok());
        texts.any(|text| text.contains(name))
    };
    wait_until("the day has its backup", || has_backed_up("teai-backup"));
    add_member(&admin, "Latecomer");
    wait_until("the backup has the new member", || has_backed_up("Latecomer"));
}

#[test]
fn a_folder_whose_teai_was_killed_is_taken_over_with_the_games_in_its_log() {
    let earlier = TestDatabase::sqlite();
    let teai = Program::on(&earlier).with("TEAI_ADMIN_TOKEN", ADMIN_TOKEN);
    let served = teai.serve(&[]);
    served.client(Some(ADMIN_TOKEN)).add_four_members();
    served.client(Some(ADMIN_TOKEN)).win(1, 2);
    drop(served);
    assert!(earlier.folder().join("teai.db-wal").exists());

    let computer = Computer::new();
    let (_served, admin) = computer.start();
    admin.restore("folder", earlier.folder().to_str().unwrap());
    assert_says(&admin.words(RESTORED), "4 members · 1 game");
}
