//! What the icon starts: `teai open`, with no console window. It then ends, so the icon can start it again.

#![windows_subsystem = "windows"]

use std::io;
use std::process::{Command, ExitCode, Stdio};

fn main() -> ExitCode {
    let Err(error) = start() else { return ExitCode::SUCCESS };
    // teai shows its own failures. This one is of teai's not being there, as when a virus scanner has taken it.
    let note = std::env::temp_dir().join("teai.txt");
    let words = format!(
        "\u{feff}teai を起動できませんでした。もう一度インストールしてください。記録は消えません。\r\n\
         teai could not be started. Install it again; the club's records stay.\r\n\r\n{error}\r\n"
    );
    let _ = std::fs::write(&note, words).and_then(|()| open::that_detached(&note));
    ExitCode::FAILURE
}

fn start() -> io::Result<()> {
    let program = std::env::current_exe()?.with_file_name(format!("teai{}", std::env::consts::EXE_SUFFIX));
    let mut teai = Command::new(program);
    teai.arg("open").args(std::env::args_os().skip(1));
    teai.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    #[cfg(windows)]
    {
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        std::os::windows::process::CommandExt::creation_flags(&mut teai, CREATE_NO_WINDOW);
    }
    // macOS ends an app's whole group of processes with the app.
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut teai, 0);
    teai.spawn().map(drop)
}
