//! What teai does by itself. The audit log has it under an English name, with no token.

use strum::{EnumString, IntoStaticStr};

use crate::text::{Text, text};

#[derive(Clone, Copy, EnumString, IntoStaticStr)]
pub enum Routine {
    #[strum(serialize = "sign-in link")]
    SignInLink,
    #[strum(serialize = "command line")]
    CommandLine,
    #[strum(serialize = "first start")]
    FirstStart,
    #[strum(serialize = "double click")]
    DoubleClick,
    #[strum(serialize = "upgrade")]
    Upgrade,
    #[strum(serialize = "demo")]
    Demo,
    #[strum(serialize = "daily backup")]
    DailyBackup,
}

impl Routine {
    /// As it is stored.
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn label(self) -> Text {
        match self {
            Self::SignInLink => text!("sign-in link", "サインイン用リンク"),
            Self::CommandLine => text!("command line", "コマンド"),
            Self::FirstStart => text!("first start", "初回の起動"),
            Self::DoubleClick => text!("double click", "アイコンからの起動"),
            Self::Upgrade => text!("upgrade", "バージョンアップ"),
            Self::Demo => text!("demo", "デモ"),
            Self::DailyBackup => text!("daily backup", "毎日のバックアップ"),
        }
    }
}
