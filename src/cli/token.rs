//! `teai token`.

use anyhow::Result;
use clap::Subcommand;

use super::config::Config;
use super::say;
use crate::club::sign_in::NewSignInLink;
use crate::club::tokens::{NewToken, Role};
use crate::club::{Club, Paging};
use crate::text::text;

#[derive(Subcommand)]
pub enum Command {
    /// Make a token and a sign-in link, and print them; this is also the way back in after losing one
    Create {
        /// admin, desk, import or read
        #[arg(long, default_value = "admin")]
        role: Role,
        /// Who or what will use it, as the audit log will show it
        #[arg(long)]
        name: Option<String>,
        /// A source that an import token may import under; it repeats
        #[arg(long = "source", value_name = "SOURCE")]
        sources: Vec<String>,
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
        Command::Create { role, name, sources } => {
            let club = config.open_or_found().await?;
            let issued = club.create_token(&config.caller(), NewToken { name: name.clone(), role, sources }).await?;
            // The token alone is on standard output, for a script to take.
            let id = issued.details.id;
            eprintln!(
                "{}",
                config.words(text!(
                    "Token {id} ({role}). It is shown only now.",
                    "トークン {id}（{role}）です。表示されるのは今回だけです。"
                ))
            );
            say!("{}", issued.token.unwrap_or_default())?;
            if role != Role::Import {
                let link = sign_in_url(config, &club, None, NewSignInLink { name, role }).await?;
                let invitation = text!(
                    "To sign a browser in, open this link. It works once, within a day: {link}",
                    "ブラウザーでサインインするには、次のリンクを開いてください（1日以内に1回だけ使えます）: {link}"
                );
                eprintln!("{}", config.words(invitation));
            }
        }
        Command::List => {
            let (club, mut paging) = (config.open().await?, Some(Paging::default()));
            say!("  id  role    created     revoked     name")?;
            while let Some(page) = paging.take() {
                let page = club.tokens(page).await?;
                for token in page.items {
                    let revoked = token.revoked_at.unwrap_or_default();
                    let sources = if token.sources.is_empty() {
                        String::new()
                    } else {
                        format!(" ({})", token.sources.join(", "))
                    };
                    say!(
                        "{:>4}  {:<6}  {:.10}  {revoked:<10.10}  {}{sources}",
                        token.id,
                        token.role,
                        token.created_at,
                        token.name
                    )?;
                }
                paging = page.next.map(|next| Paging { cursor: Some(next), limit: None });
            }
        }
        Command::Revoke { id } => {
            let name = config.open().await?.revoke_token(&config.caller(), id).await?.name;
            say!(
                "{}",
                config.words(text!("Token {id} ({name}) is revoked.", "トークン {id}（{name}）を無効にしました。"))
            )?;
        }
    }
    Ok(())
}

/// At the public address, else at the one that is being served, else at the one that would be.
pub async fn sign_in_url(config: &Config, club: &Club, serving: Option<&str>, new: NewSignInLink) -> Result<String> {
    let path = club.create_sign_in_link(&config.caller(), new).await?.path.unwrap_or_default();
    let configured = format!("http://{}", config.listen.replace("0.0.0.0", "127.0.0.1").replace("[::]", "[::1]"));
    Ok(format!("{}{path}", config.options.public_url.as_deref().or(serving).unwrap_or(&configured)))
}
