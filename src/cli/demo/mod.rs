//! `teai demo`.

mod invent;
mod tournaments;
mod year;

use std::sync::Arc;

use anyhow::Result;
use jiff::Timestamp;

use self::invent::invent;
use super::config::Config;
use super::say;
use super::serve::listen;
use super::signal::stop_signal;
use crate::access::{Caller, Routine};
use crate::club::{startup, tokens};
use crate::http::{self, App, Options};
use crate::jobs::{BackupPolicy, Backups};
use crate::ledger::Location;
use crate::text::text;

pub async fn serve(config: &Config) -> Result<()> {
    let (listener, address) = listen(config).await?;
    let address = format!("http://{address}");
    let folder = tempfile::Builder::new().prefix("teai-demo-").tempdir()?;
    let ledger =
        startup::open(&Location::Sqlite(folder.path().join("teai.db")), None, Arc::new(Timestamp::now)).await?;
    let language = config.language.unwrap_or_default();
    ledger.write_unkeyed(&Caller::operator(Routine::Demo.name()), async |tx| invent(tx, language).await).await?;
    tournaments::invent(&ledger, &Caller::operator(Routine::Demo.name())).await?;
    ledger.write_unkeyed(&Caller::operator(Routine::Demo.name()), async |tx| year::invent(tx).await).await?;
    let token = tokens::create_the_first(&ledger).await?.and_then(|issued| issued.token).unwrap_or_default();
    let stop = stop_signal()?;

    let running = text!(
        "teai is serving an invented club at {address}\n\
         Open it in a browser: the desk needs no sign-in. Nothing is kept when it stops.\n  \
         API reference  {address}/api/docs\n  Admin token    {token}\n",
        "架空のクラブで teai を起動しました。ブラウザーで {address} を開いてください。\n\
         サインインはいりません。終了すると、入力した内容はすべて消えます。\n  \
         API の説明      {address}/api/docs\n  管理者トークン  {token}\n"
    );
    say!("{}", config.words(running))?;
    say!("curl -H 'Accept: text/plain' '{address}/api/v1/handicap?a=青柳宗一&b=柏木志津'")?;
    say!("curl '{address}/api/v1/standings?limit=5'")?;
    let options = Options { public_read: true, open_desk: true, ..config.options.clone() };
    let backups = Backups::new(folder.path().join("backups"), BackupPolicy::default());
    http::serve(App::new(ledger.clone(), options, Vec::new(), backups, None), listener, stop).await;
    ledger.close().await;
    Ok(())
}
