//! Making, listing and revoking access tokens.

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::lookup;
use super::page::{Page, Paging};
use crate::access::{Caller, Permission, Routine, Thing, hash_of, new_secret};
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::limits;
use crate::model::{Action, MemberId, MemberRef, Role, TokenId};
use crate::points::club_time::ClubTime;
use crate::store::tokens::{SignInLink, Token};
use crate::text::text;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewToken {
    /// Who or what will use it, as the audit log will show it. By default, the role.
    pub name: Option<String>,
    pub role: Role,
    /// The sources that an `import` token may import under.
    #[serde(default)]
    pub sources: Vec<String>,
    /// Whose a `member` token is.
    pub member: Option<MemberRef>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Token)]
pub struct TokenView {
    pub id: TokenId,
    pub name: String,
    pub role: Role,
    pub sources: Vec<String>,
    /// Whose a `member` token is.
    pub member: Option<MemberId>,
    pub created_at: ClubTime,
    pub revoked_at: Option<ClubTime>,
}

#[derive(Debug, Serialize, Deserialize, ToSchema)]
pub struct IssuedToken {
    #[serde(flatten)]
    pub details: TokenView,
    /// The secret, shown this once. It is null when an idempotency key repeats the answer.
    pub token: Option<String>,
}

pub async fn create(tx: &mut WriteTx, new: NewToken) -> Result<IssuedToken> {
    issue(tx, new, None).await
}

/// The club's own computer has one token. If it needs another, its browser has lost the last.
pub(super) async fn create_by(tx: &mut WriteTx, link: &SignInLink) -> Result<IssuedToken> {
    let club = tx.club.clone();
    for lost in club.live_tokens().filter(|token| token.for_this_computer && link.for_this_computer) {
        let_members_codes_outlast(tx, lost.id).await?;
        end(tx, lost.id).await?;
    }
    let member = link.member_id.map(MemberRef::Id);
    issue(tx, NewToken { name: Some(link.name.clone()), role: link.role, sources: Vec::new(), member }, Some(link))
        .await
}

async fn issue(tx: &mut WriteTx, new: NewToken, link: Option<&SignInLink>) -> Result<IssuedToken> {
    tx.require(Permission::ManageAccess)?;
    let NewToken { name, role, sources, member } = new;
    let member_id = owner(tx, role, member.as_ref())?;
    let mut faults = Faults::default();
    let name = faults.check("name", name, limits::name).unwrap_or_else(|| role.to_string());
    if role == Role::Import && sources.is_empty() {
        let message =
            text!("An import token must name its sources.", "import トークンには取り込み元の名前が必要です。");
        faults.add("sources", message);
    }
    if role != Role::Import && !sources.is_empty() {
        let message =
            text!("Only an import token has sources.", "取り込み元を指定できるのは import トークンだけです。");
        faults.add("sources", message);
    }
    let sources =
        sources.into_iter().filter_map(|source| faults.check("sources", Some(source), limits::title)).collect();
    faults.finish()?;

    let secret = new_secret();
    let id = tx.ids.next_id();
    let token = Token {
        id,
        name,
        role,
        sources,
        hash: hash_of(&secret),
        created_at: tx.now,
        revoked_at: None,
        member_id,
        link_id: link.map(|link| link.id),
        for_this_computer: link.is_some_and(|link| link.for_this_computer),
        is_stranded: false,
    };
    tx.save_token(&token).await?;
    let details = view(tx, token);
    tx.audit(Action::Create, id, (), &details);
    Ok(IssuedToken { details, token: Some(secret) })
}

/// The member that a `member` token needs, and that no other may have.
pub(super) fn owner(context: &Context, role: Role, member: Option<&MemberRef>) -> Result<Option<MemberId>> {
    let owner = lookup::optional_id(context, "member", member)?;
    let message = match (role, owner) {
        (Role::Member, None) => text!("Say which member it is for.", "どの会員のものかを指定してください。"),
        (Role::Member, Some(id)) if !context.club.member(id).is_active() => {
            let name = &context.club.member(id).name;
            text!("{name} has left the club.", "{name}さんは退会しています。")
        }
        (Role::Member, Some(_)) | (_, None) => return Ok(owner),
        (_, Some(_)) => text!("Only the role member has one.", "会員を指定できるのは member の権限だけです。"),
    };
    Err(Error::invalid("member", message))
}

/// Makes an administrator's token if the club has never had one.
pub async fn create_the_first(ledger: &Ledger) -> Result<Option<IssuedToken>> {
    let caller = Caller::operator(Routine::FirstStart.name());
    // Looked at first, so that a start does not wait behind another server's import.
    if ledger.read(&caller).await?.db.has_had_admin_token().await? {
        return Ok(None);
    }
    let create_unless_beaten = async |tx: &mut WriteTx| {
        if tx.db.has_had_admin_token().await? {
            return Ok(None);
        }
        create(tx, NewToken { name: None, role: Role::Admin, sources: Vec::new(), member: None }).await.map(Some)
    };
    ledger.write_unkeyed(&caller, create_unless_beaten).await
}

pub async fn list(tx: &mut Tx, paging: Paging) -> Result<Page<TokenView>> {
    tx.require(Permission::ManageAccess)?;
    let tokens: Vec<Token> = tx.db.page(paging.cursor()?.unwrap_or_default(), paging.rows()?).await?;
    Ok(paging.page(tokens, |token| token.id)?.map(|token| view(tx, token)))
}

/// Those in force that are no member's phone, oldest first.
pub fn devices(context: &Context) -> Result<Vec<TokenView>> {
    context.require(Permission::ManageAccess)?;
    let devices = context.club.live_tokens().filter(|token| token.member_id.is_none());
    let mut devices: Vec<TokenView> = devices.map(|token| view(context, token.clone())).collect();
    devices.sort_by_key(|device| device.id);
    Ok(devices)
}

pub async fn revoke(tx: &mut WriteTx, id: TokenId) -> Result<TokenView> {
    tx.require(Permission::ManageAccess)?;
    end(tx, id).await
}

/// Revokes the caller's own token, if it is a stored one.
pub async fn sign_out(tx: &mut WriteTx) -> Result<()> {
    if let Some(id) = tx.caller.actor.token_id {
        tx.require_for("token", Permission::SignOut, Thing::Token(id))?;
        end(tx, id).await?;
    }
    Ok(())
}

/// The unused links that would end with a token.
pub async fn links_made_by(tx: &mut Tx, id: TokenId) -> Result<Vec<Role>> {
    tx.require_for("token", Permission::SignOut, Thing::Token(id))?;
    let links = tx.db.live_links(tx.now).await?;
    Ok(links.iter().filter(|link| link.made_by == Some(id)).map(|link| link.role).collect())
}

/// They may have been printed and handed out. Any other link still ends with the token that made it.
pub async fn let_members_codes_outlast(tx: &mut WriteTx, id: TokenId) -> Result<()> {
    tx.require_for("token", Permission::SignOut, Thing::Token(id))?;
    for link in tx.db.every::<SignInLink>().await? {
        if link.made_by == Some(id) && link.role == Role::Member {
            tx.log_change(Action::Update, link.id);
            tx.db.save_one(&SignInLink { made_by: None, ..link }).await?;
        }
    }
    Ok(())
}

/// Signs a member's phones out, and withdraws the links that would sign one in.
pub(super) async fn end_those_of(tx: &mut WriteTx, member: MemberId) -> Result<()> {
    let club = tx.club.clone();
    let is_theirs = |owner: Option<MemberId>| owner.is_some_and(|owner| club.current(owner) == club.current(member));
    for token in club.live_tokens().filter(|token| is_theirs(token.member_id)) {
        end(tx, token.id).await?;
    }
    withdraw_links(tx, |link| is_theirs(link.member_id)).await
}

/// The sign-in links that the token made end with it.
async fn end(tx: &mut WriteTx, id: TokenId) -> Result<TokenView> {
    let Some(mut token) = tx.db.get::<Token>(id).await? else {
        return Err(Error::new(Code::TokenNotFound, text!("There is no token {id}.", "トークン {id} はありません。")));
    };
    let was = view(tx, token.clone());
    if token.revoked_at.is_some() {
        return Ok(was);
    }
    token.revoked_at = Some(tx.now);
    tx.save_token(&token).await?;
    let revoked = view(tx, token);
    tx.audit(Action::Revoke, id, was, &revoked);
    withdraw_links(tx, |link| link.made_by == Some(id)).await?;
    Ok(revoked)
}

async fn withdraw_links(tx: &mut WriteTx, is_to_go: impl Fn(&SignInLink) -> bool) -> Result<()> {
    for link in tx.db.every::<SignInLink>().await? {
        if is_to_go(&link) {
            tx.db.delete::<SignInLink>(&[link.id]).await?;
            tx.log_change(Action::Delete, link.id);
        }
    }
    Ok(())
}

fn view(context: &Context, token: Token) -> TokenView {
    let show = |at| context.club.calendar.show(at);
    TokenView {
        id: token.id,
        name: token.name,
        role: token.role,
        sources: token.sources,
        member: token.member_id.map(|id| context.club.current(id)),
        created_at: show(token.created_at),
        revoked_at: token.revoked_at.map(show),
    }
}
