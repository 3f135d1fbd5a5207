//! `teai serve`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use super::config::{Config, create_private_folder};
use super::say;
use super::signal::stop_signal;
use super::token::sign_in_url;
use crate::club::sign_in::NewSignInLink;
use crate::club::tokens;
use crate::http;
use crate::http::App;
use crate::jobs::INBOX;
use crate::model::Role;
use crate::text::{Text, text};

pub async fn serve(config: &Config) -> Result<()> {
    let sources = config.sources()?;
    // Before the token is made: it is printed just once, so nothing may fail in between.
    let (listener, address) = listen(config).await?;
    let ledger = config.open_or_found().await?;
    if let Err(error) = create_private_folder(&config.data_dir.join(INBOX)) {
        tracing::warn!("there is no inbox: {error:#}");
    }
    let stop = stop_signal()?;

    let (database, zone) = (config.location()?, ledger.snapshot().await?.settings.time_zone.clone());
    let running = text!(
        "teai is serving at {address}\n  API reference  {address}/api/docs\n  \
         Database       {database}\n  Time zone      {zone}",
        "teai を起動しました。使っている間は、この画面を閉じないでください。\n  受付の画面    {address}\n  \
         API の説明    {address}/api/docs\n  データベース  {database}\n  タイムゾーン  {zone}"
    );
    say!("{}", config.words(running))?;
    if config.options.admin_token_hash.is_none()
        && let Some(issued) = tokens::create_the_first(&ledger).await?
    {
        let link = sign_in_url(
            config,
            &ledger,
            Some(&address),
            issued.details.id,
            NewSignInLink { name: None, role: Role::Admin },
        )
        .await?;
        say!("{}", config.words(first_steps(&address, &link, &issued.token.unwrap_or_default())))?;
    }
    let app = App::new(ledger.clone(), config.options.clone(), sources);
    let mut schedules = app.sources.start();
    schedules.extend(config.backups().map(|backups| backups.keep_up(ledger.clone())));
    http::serve(app, listener, stop).await;
    drop(schedules);
    ledger.close().await;
    Ok(())
}

/// With the address to print.
pub async fn listen(config: &Config) -> Result<(TcpListener, String)> {
    let listen = &config.listen;
    let failure = text!(
        "cannot listen on {listen}; teai may be running already, or choose another address with --listen",
        "{listen} を使えません。teai がすでに起動していないか確かめるか、--listen で別のアドレスを指定してください"
    );
    let listener = TcpListener::bind(listen).await.context(config.words(failure))?;
    let bound = listener.local_addr()?;
    let reachable =
        if bound.ip().is_unspecified() { SocketAddr::new(Ipv4Addr::LOCALHOST.into(), bound.port()) } else { bound };
    Ok((listener, format!("http://{reachable}")))
}

fn first_steps(address: &str, link: &str, token: &str) -> Text {
    let curl = format!("curl -s -H 'Authorization: Bearer {token}'");
    let requests = format!(
        r#"  {curl} {address}/api/v1/members -d '{{"name": "見本 一郎", "points": 171}}'
  {curl} {address}/api/v1/members -d '{{"name": "見本 二郎", "rank": "5k"}}'
  {curl} -H 'Accept: text/plain' '{address}/api/v1/handicap?a=見本一郎&b=見本二郎'"#
    );
    text!(
        "\nOpen this link to sign in to the desk. It works once, within a day:\n\n  {link}\n\n\
         Admin token: {token}\n\
         It is for programs, and is shown only now. `teai token create` makes another token and another link.\n\n\
         To try it, paste these into another terminal. They add two members and ask for their handicap:\n\n{requests}\n",
        "\n次のリンクをブラウザーで開いて、サインインしてください（1日以内に1回だけ使えます）。\n\n  {link}\n\n\
         ここから下は、プログラムから使う方への案内です。\n\n管理者トークン: {token}\n\
         表示されるのは今回だけです。teai token create で、新しいトークンとリンクを作れます。\n\n\
         別のターミナルに次の3行を貼り付けると、見本の会員を2人登録して手合を調べます。\n\n{requests}\n"
    )
}
