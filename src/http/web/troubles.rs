//! What is wrong with the data, the clock, the schedules or the network, in words for whoever sits at the desk.

use super::address::Path;
use super::request::PageRequest;
use crate::access::Permission;
use crate::club::clock;
use crate::club::clock::Doubt;
use crate::desktop::Desktop;
use crate::error::Result;
use crate::http::display::words;
use crate::http::web::path;
use crate::ledger::Tx;
use crate::text::{Text, text};

pub struct Trouble {
    pub what: Text,
    pub what_to_do: Text,
    /// Where it is mended, and the permission that this takes.
    pub page: (Path, Permission),
}

const BACKUPS: (Path, Permission) = (path::BACKUPS, Permission::KeepData);

/// The gravest first.
pub async fn all(request: &PageRequest, tx: &mut Tx) -> Result<Vec<Trouble>> {
    let mut troubles = of_the_data(request);
    // Nothing more is asked of a damaged file.
    if request.app.ledger.is_damaged() {
        return Ok(troubles);
    }
    troubles.extend(clock::doubt(tx).await?.map(|doubt| of_the_clock(request, &doubt)));
    for (source, error) in request.app.sources.failures(tx).await? {
        let what = text!("The automatic import \"{source}\" has failed.", "自動取り込み「{source}」に失敗しました。");
        troubles.push(Trouble {
            what: what.then(&error),
            what_to_do: text!("Its games are not in until that is mended.", "直すまで、その対局は取り込まれません。"),
            page: (path::IMPORTS, Permission::ReadImports),
        });
    }
    if request.app.desktop.as_ref().is_some_and(Desktop::has_moved) {
        troubles.push(Trouble {
            what: text!("This computer's address has changed.", "このパソコンのアドレスが変わりました。"),
            what_to_do: text!("Connect the tablets again.", "タブレットをつなぎ直してください。"),
            page: (path::DEVICES, Permission::ManageAccess),
        });
    }
    Ok(troubles)
}

pub fn of_the_data(request: &PageRequest) -> Vec<Trouble> {
    if request.app.ledger.is_damaged() {
        return vec![Trouble {
            what: text!("The file that holds the club's records is damaged.", "記録のファイルが壊れています。"),
            what_to_do: text!(
                "Restore the latest backup, and keep results on paper until then.",
                "最新のバックアップから復元してください。それまでの結果は紙に控えてください。"
            ),
            page: BACKUPS,
        }];
    }
    let (failures, mut troubles) = (request.app.backups.failures(), Vec::new());
    if let Some(cause) = failures.in_the_folder {
        troubles.push(Trouble {
            what: text!("The backup has failed.", "バックアップに失敗しました。").then(&cause),
            what_to_do: text!(
                "See that the disk has room, and meanwhile save a backup to a USB stick.",
                "パソコンの空き容量を確かめ、直るまでは USB メモリなどに保存してください。"
            ),
            page: BACKUPS,
        });
    }
    if let Some(cause) = failures.in_the_second_folder {
        let what = text!("The backup to the second folder has failed.", "予備の保存先へのバックアップに失敗しました。");
        troubles.push(Trouble {
            what: what.then(&cause),
            what_to_do: text!(
                "If it is a USB stick, plug it in. For a new stick, choose the folder again.",
                "USB メモリなら、パソコンに挿してください。新しいものに替えたときは、保存先を選び直します。"
            ),
            page: BACKUPS,
        });
    }
    troubles
}

pub fn of_the_clock(request: &PageRequest, doubt: &Doubt) -> Trouble {
    let today = words::short_date(request.language, &request.context().today());
    let set_the_clock = text!(
        "If that is wrong, set the computer's clock.",
        "今日の日付が違っていれば、パソコンの時計を合わせてください。"
    );
    let (what, what_to_do) = match doubt {
        Doubt::LongAgo => (
            text!(
                "The computer's clock is wrong: it says {today}.",
                "パソコンの時計が狂っています（{today} になっています）。"
            ),
            text!(
                "Set it, or results will have that date.",
                "時計を合わせてください。このままでは、結果がその日付で記録されます。"
            ),
        ),
        Doubt::LongAfter(last) => {
            let last = words::short_date(request.language, last);
            let what = text!(
                "The computer's clock says {today}, and the last game was on {last}.",
                "パソコンの時計は {today} ですが、最後の対局は {last} です。"
            );
            (what, set_the_clock)
        }
        Doubt::GamesAhead(days) => {
            let later = words::short_date(request.language, &days[0].day);
            let what = text!(
                "There are games of {later}, but the computer's clock says {today}.",
                "{later} の対局がありますが、パソコンの時計は {today} です。"
            );
            (
                what,
                set_the_clock
                    .then(&text!("If it is right, mend their date.", "時計が正しければ、対局の日付を直してください。")),
            )
        }
        Doubt::GamesBehind(days) => {
            let earlier = words::short_date(request.language, &days[0].day);
            let what = text!(
                "Some games were dated {earlier} by a clock that was behind.",
                "時計が遅れていた間に、{earlier} の日付で記録された対局があります。"
            );
            (
                what,
                text!(
                    "Mend their date, so that they count as they should.",
                    "持ち点や成績に正しく入るよう、日付を直してください。"
                ),
            )
        }
    };
    Trouble { what, what_to_do, page: (path::CLOCK, Permission::KeepGames) }
}
