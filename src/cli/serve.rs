//! `teai serve`.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::{Context, Result};
use tokio::net::TcpListener;

use super::config::{Config, create_private_folder};
use super::running::Notice;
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
    // A server on Postgres that keeps no backups needs no folder to write to.
    let _notice = create_private_folder(&config.data_dir).map(|()| Notice::put_up(&config.data_dir, address, false));
    let address = format!("http://{address}");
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
        let new = NewSignInLink { name: None, role: Role::Admin, member: None };
        let link = sign_in_url(config, &ledger, &address, issued.details.id, new).await?;
        say!("{}", config.words(first_steps(&address, &link, &issued.token.unwrap_or_default())))?;
    }
    run(config, &App::new(ledger, config.options.clone(), sources, config.backups(), None), listener, stop).await;
    Ok(())
}

/// Serves and keeps the schedules until `stop`, and then closes the database.
pub async fn run(config: &Config, app: &App, listener: TcpListener, stop: impl Future<Output = ()>) {
    if let Err(error) = create_private_folder(&config.data_dir.join(INBOX)) {
        tracing::warn!("there is no inbox: {error:#}");
    }
    let mut schedules = app.sources.start();
    schedules.spawn(app.backups.clone().keep_up(app.ledger.clone()));
    http::serve(app.clone(), listener, stop).await;
    drop(schedules);
    if app.backups.policy.follows_changes {
        app.backups.take_if_due(&app.ledger).await;
    }
    app.ledger.close().await;
}

/// With the address at which this computer reaches it.
pub async fn listen(config: &Config) -> Result<(TcpListener, SocketAddr)> {
    let listen = &config.address_to_listen_on();
    let failure = text!(
        "cannot listen on {listen}; teai may be running already, or choose another address with --listen",
        "{listen} を使えません。teai がすでに起動していないか確かめるか、--listen で別のアドレスを指定してください"
    );
    with_address(TcpListener::bind(listen).await.context(config.words(failure))?)
}

pub fn with_address(listener: TcpListener) -> Result<(TcpListener, SocketAddr)> {
    let bound = listener.local_addr()?;
    let reachable =
        if bound.ip().is_unspecified() { SocketAddr::new(Ipv4Addr::LOCALHOST.into(), bound.port()) } else { bound };
    Ok((listener, reachable))
}

fn first_steps(address: &str, link: &str, token: &str) -> Text {
    let request = format!("curl -s -H 'Authorization: Bearer {token}' {address}/api/v1/club");
    text!(
        "\nOpen this link to sign in to the desk. It works once, within a day:\n\n  {link}\n\n\
         Admin token: {token}\n\
         It is for programs, and is shown only now. `teai token create` makes another token and another link.\n\n  \
         {request}\n\n\
         To try things out on an invented club, run `teai demo`.\n",
        "\n次のリンクをブラウザーで開いて、サインインしてください（1日以内に1回だけ使えます）。\n\n  {link}\n\n\
         ここから下は、プログラムから使う方への案内です。\n\n管理者トークン: {token}\n\
         表示されるのは今回だけです。teai token create で、新しいトークンとリンクを作れます。\n\n  {request}\n\n\
         架空のクラブで試すには、teai demo を実行してください。\n"
    )
}
