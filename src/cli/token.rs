//! `teai token`.

use anyhow::Result;
use clap::Subcommand;

use super::config::Config;
use super::{running, say};
use crate::club::page::Paging;
use crate::club::sign_in::NewSignInLink;
use crate::club::tokens::{NewToken, TokenView};
use crate::club::{sign_in, tokens};
use crate::ledger::Ledger;
use crate::model::{MemberRef, Role, TokenId};
use crate::text::{or_blank, text};

#[derive(Subcommand)]
pub enum Command {
    /// Make a token and a sign-in link, and print them; this is also the way back in after losing one
    Create {
        /// admin, desk, import, read, wall or member
        #[arg(long, default_value = "admin")]
        role: Role,
        /// Who or what will use it, as the audit log will show it
        #[arg(long)]
        name: Option<String>,
        /// A source that an import token may import under; it repeats
        #[arg(long = "source", value_name = "SOURCE")]
        sources: Vec<String>,
        /// Whose a member token is: an id, number: and a card number, or a name
        #[arg(long)]
        member: Option<String>,
    },
    /// List the tokens, without their secrets
    List,
    /// Revoke a token
    Revoke {
        /// Its id, from the list
        id: i64,
    },
}

pub async fn run(config: &Config, command: Command) -> Result<()> {
    match command {
        Command::Create { role, name, sources, member } => {
            create(config, NewToken { name, role, sources, member: member.as_deref().map(MemberRef::from_api) }).await
        }
        Command::List => list(config).await,
        Command::Revoke { id } => revoke(config, TokenId(id)).await,
    }
}

async fn create(config: &Config, new: NewToken) -> Result<()> {
    let ledger = config.open_or_found().await?;
    let (name, role, member) = (new.name.clone(), new.role, new.member.clone());
    let issued = ledger.write(&config.caller(), async |tx| tokens::create(tx, new).await).await?;
    let id = issued.details.id;
    // The token alone is on standard output, for a script to take.
    let heading = text!(
        "Token {id} ({role}). It is shown only now.",
        "トークン {id}（{role}）です。表示されるのは今回だけです。"
    );
    eprintln!("{}", config.words(heading));
    say!("{}", issued.token.unwrap_or_default())?;
    if role != Role::Import {
        let link =
            sign_in_url(config, &ledger, &local_origin(config), id, NewSignInLink { name, role, member }).await?;
        let invitation = text!(
            "To sign a browser in, open this link. It works once, within a day: {link}",
            "ブラウザーでサインインするには、次のリンクを開いてください（1日以内に1回だけ使えます）: {link}"
        );
        eprintln!("{}", config.words(invitation));
    }
    Ok(())
}

async fn list(config: &Config) -> Result<()> {
    let mut tx = config.read().await?;
    say!("  id  role    created     revoked     name")?;
    let mut paging = Paging::default();
    loop {
        let page = tokens::list(&mut tx, paging).await?;
        for TokenView { id, name, role, sources, member, created_at, revoked_at } in page.items {
            let created = created_at.on_the_clock().date();
            let revoked = or_blank(revoked_at.map(|at| at.on_the_clock().date()));
            let sources = if sources.is_empty() { String::new() } else { format!(" ({})", sources.join(", ")) };
            let member = or_blank(member.map(|id| format!(" ({})", tx.club.member(id).name)));
            say!("{id:>4}  {role:<6}  {created}  {revoked:<10}  {name}{sources}{member}")?;
        }
        if page.next.is_none() {
            return Ok(());
        }
        paging = Paging { cursor: page.next, limit: None };
    }
}

async fn revoke(config: &Config, id: TokenId) -> Result<()> {
    let name = config.open().await?.write(&config.caller(), async |tx| tokens::revoke(tx, id).await).await?.name;
    Ok(say!("{}", config.words(text!("Token {id} ({name}) is revoked.", "トークン {id}（{name}）を無効にしました。")))?)
}

/// Of the server that is running on this folder, or else of the one that would be.
fn local_origin(config: &Config) -> String {
    let address = match running::find(&config.data_dir) {
        Some(server) => server.address.to_string(),
        None => config.address_to_listen_on().replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]"),
    };
    format!("http://{address}")
}

/// A link that goes with a token, and ends with it. It is at the public address, if there is one.
pub async fn sign_in_url(
    config: &Config,
    ledger: &Ledger,
    local_origin: &str,
    token: TokenId,
    new: NewSignInLink,
) -> Result<String> {
    let link = ledger.write(&config.caller(), async |tx| sign_in::create_link_of(tx, Some(token), new).await).await?;
    let origin = config.options.public_url.as_deref().unwrap_or(local_origin);
    Ok(format!("{origin}{}", link.path.unwrap_or_default()))
}
