//! Signing a device in, with a link that works once or a short code that stands for one. The device gets an ordinary
//! token, which can be revoked.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::tokens;
use crate::access::{Caller, Permission, Routine, hash_of, new_code, new_secret};
use crate::error::{Code, Error, Faults, Result};
use crate::ledger::{Context, Ledger, Tx, WriteTx};
use crate::limits;
use crate::model::{Action, LinkId, MemberId, MemberRef, Role, TokenId};
use crate::points::calendar::CLOCK_SLACK;
use crate::points::club_time::ClubTime;
use crate::store::tokens::SignInLink;
use crate::text::{Language, text};

const LIFETIME: SignedDuration = SignedDuration::from_hours(24);
/// It may be printed, and handed out at the next few meetings.
const LIFETIME_FOR_A_MEMBER: SignedDuration = SignedDuration::from_hours(30 * 24);
const LIFETIME_ON_THIS_COMPUTER: SignedDuration = SignedDuration::from_hours(1);
pub const CODE_LIFETIME: SignedDuration = SignedDuration::from_mins(10);
/// From everyone together, since an address says nothing about who is guessing.
const WRONG_CODES: i64 = 5;

#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSignInLink {
    /// The device, as the audit log will show it.
    pub name: Option<String>,
    /// `admin`, `desk`, `read`, `wall` or `member`.
    pub role: Role,
    /// Whose phone a `member` link signs in. It lasts 30 days, and any other a day.
    pub member: Option<MemberRef>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[schema(as = SignInLink)]
pub struct LinkView {
    // An answer that release 0.1.0 saved has none.
    #[serde(default)]
    #[schema(required = true)]
    pub id: LinkId,
    pub name: String,
    pub role: Role,
    pub member: Option<MemberId>,
    pub expires_at: ClubTime,
    /// The token whose revoking ends the link.
    pub made_by: Option<TokenId>,
    /// Open it on the server's address. It is shown once, and is null in a list or when an idempotency key repeats
    /// the answer.
    pub path: Option<String>,
}

pub async fn create_link(tx: &mut WriteTx, new: NewSignInLink) -> Result<LinkView> {
    let made_by = tx.caller.actor.token_id;
    create_link_of(tx, made_by, new).await
}

/// For a command that hands a link out together with a token, with which the link then ends.
pub async fn create_link_of(tx: &mut WriteTx, made_by: Option<TokenId>, new: NewSignInLink) -> Result<LinkView> {
    create(tx, new, |link| link.made_by = made_by).await
}

/// With a short code for a screen that has no camera. A code is never enough to make an administrator.
pub async fn create_link_and_code(tx: &mut WriteTx, new: NewSignInLink) -> Result<(LinkView, Option<String>)> {
    let (made_by, expires_at) = (tx.caller.actor.token_id, tx.now + CODE_LIFETIME);
    let code = (new.role != Role::Admin).then(new_code);
    let add_code = |link: &mut SignInLink| {
        link.made_by = made_by;
        link.code_hash = code.as_deref().map(hash_of);
        link.code_expires_at = code.as_ref().map(|_| expires_at);
    };
    Ok((create(tx, new, add_code).await?, code))
}

/// An administrator's link, for the browser that a double click opens.
pub async fn create_link_for_this_computer(tx: &mut WriteTx) -> Result<LinkView> {
    let name = text!("The club's computer", "クラブのパソコン").say(tx.language());
    let expires_at = tx.now + LIFETIME_ON_THIS_COMPUTER;
    let keep_here = |link: &mut SignInLink| {
        link.for_this_computer = true;
        link.expires_at = expires_at;
    };
    create(tx, NewSignInLink { name: Some(name), role: Role::Admin, member: None }, keep_here).await
}

async fn create(tx: &mut WriteTx, new: NewSignInLink, adapt: impl FnOnce(&mut SignInLink)) -> Result<LinkView> {
    let NewSignInLink { name, role, member } = new;
    tx.require(if role == Role::Member { Permission::KeepPhones } else { Permission::ManageAccess })?;
    let member_id = tokens::owner(tx, role, member.as_ref())?;
    let mut faults = Faults::default();
    let name = faults.check("name", name, limits::name).unwrap_or_else(|| usual_name(role, tx.language()));
    if role == Role::Import {
        faults.add("role", text!("An import token has no pages.", "import の権限では画面を使えません。"));
    }
    faults.finish()?;

    let (secret, now) = (new_secret(), tx.now);
    let mut link = SignInLink {
        id: tx.ids.next_id(),
        hash: hash_of(&secret),
        name,
        role,
        expires_at: now + lifetime(role),
        made_by: None,
        code_hash: None,
        code_expires_at: None,
        wrong_codes: 0,
        for_this_computer: false,
        member_id,
    };
    adapt(&mut link);
    tx.db.delete_expired_links(now).await?;
    tx.db.save_one(&link).await?;
    let view = view(tx, link);
    tx.audit(Action::Create, view.id, (), &view);
    Ok(LinkView { path: Some(format!("/sign-in/{secret}")), ..view })
}

fn usual_name(role: Role, language: Language) -> String {
    match role {
        Role::Member => role.label().say(language),
        _ => {
            let label = role.label().ja;
            text!("{role} device", "{label}の端末").say(language)
        }
    }
}

fn lifetime(role: Role) -> SignedDuration {
    if role == Role::Member { LIFETIME_FOR_A_MEMBER } else { LIFETIME }
}

/// Those that can still be used, oldest first.
pub async fn list_links(tx: &mut Tx) -> Result<Vec<LinkView>> {
    tx.require(Permission::ManageAccess)?;
    Ok(live_links(tx).await?.into_iter().map(|link| view(tx, link)).collect())
}

pub async fn withdraw_link(tx: &mut WriteTx, id: LinkId) -> Result<()> {
    tx.require(Permission::ManageAccess)?;
    let Some(link) = live_links(tx).await?.into_iter().find(|link| link.id == id) else {
        let detail = text!(
            "This link is no longer waiting. If it was used, revoke the device that it signed in.",
            "このリンクは使用済みか、すでに無効です。使用済みの場合は、サインインした端末を取り消してください。"
        );
        return Err(Error::new(Code::LinkNotFound, detail));
    };
    tx.db.delete::<SignInLink>(&[id]).await?;
    let was = view(tx, link);
    tx.audit(Action::Delete, id, was, ());
    Ok(())
}

/// Looking at a link does not use it up, so a mail program's preview does no harm.
pub async fn look_at_link(tx: &mut Tx, secret: &str) -> Result<LinkView> {
    let link = link_with(tx, secret).await?;
    Ok(view(tx, link))
}

/// Uses a link up, and gives the device's token. The secret is the caller's right to it.
pub async fn use_link(ledger: &Ledger, secret: &str) -> Result<String> {
    let issue = async |tx: &mut WriteTx| {
        let link = link_with(tx, secret).await?;
        token_for(tx, link).await
    };
    ledger.write_unkeyed(&Caller::operator(Routine::SignInLink.name()), issue).await
}

/// Like [`look_at_link`]. A wrong code counts against every code that is waiting.
pub async fn look_at_code(ledger: &Ledger, code: &str) -> Result<LinkView> {
    with_code(ledger, code, async |tx, link| Ok(view(tx, link))).await
}

/// Like [`use_link`].
pub async fn use_code(ledger: &Ledger, code: &str) -> Result<String> {
    with_code(ledger, code, token_for).await
}

async fn with_code<T>(
    ledger: &Ledger,
    code: &str,
    work: impl AsyncFnOnce(&mut WriteTx, SignInLink) -> Result<T>,
) -> Result<T> {
    let caller = Caller::operator(Routine::SignInLink.name());
    let attempt = async |tx: &mut WriteTx| {
        let (hash, mut links) = (Some(hash_of(code)), links_with_codes(tx).await?);
        if let Some(link) = links.iter().find(|link| link.code_hash == hash) {
            return work(tx, link.clone()).await.map(Some);
        }
        for link in &mut links {
            link.wrong_codes += 1;
        }
        // A refusal would take the count back.
        tx.db.save(&links).await?;
        Ok(None)
    };
    // Looked at first, so that a stranger cannot keep the writer busy.
    let is_any_waiting = !links_with_codes(&mut ledger.read(&caller).await?).await?.is_empty();
    let answer = if is_any_waiting { ledger.write_unkeyed(&caller, attempt).await? } else { None };
    answer.ok_or_else(|| {
        let minutes = CODE_LIFETIME.as_mins();
        let detail = text!(
            "This code is wrong, or no longer works. A code works once, for {minutes} minutes, and not after {WRONG_CODES} wrong tries. An administrator can make another.",
            "番号が違うか、もう使えません。番号は{minutes}分以内に1回だけ使え、{WRONG_CODES}回間違えると無効になります。管理者に新しい番号を出してもらってください。"
        );
        Error::new(Code::WrongCode, detail)
    })
}

/// What has become of a link that a page shows.
pub enum Fate {
    Waiting,
    /// With the name of the device or the member.
    Used(String),
    Ended,
}

pub async fn fate_of(tx: &mut Tx, id: LinkId) -> Result<Fate> {
    tx.require(Permission::KeepPhones)?;
    if live_links(tx).await?.iter().any(|link| link.id == id) {
        return Ok(Fate::Waiting);
    }
    let mut tokens =
        tx.club.live_tokens().filter(|token| token.member_id.is_some() || tx.may(Permission::ManageAccess));
    Ok(tokens.find(|token| token.link_id == Some(id)).map_or(Fate::Ended, |token| {
        Fate::Used(token.member_id.map_or_else(|| token.name.clone(), |member| tx.club.name_told_apart(member)))
    }))
}

/// For an administrator who has opened a link and has no need of it. One that was meant for another device stays.
pub async fn pass_up_link(tx: &mut WriteTx, secret: &str) -> Result<()> {
    tx.require(Permission::ManageAccess)?;
    let link = link_with(tx, secret).await?;
    if link.for_this_computer {
        use_up(tx, link.id).await?;
    }
    Ok(())
}

async fn token_for(tx: &mut WriteTx, link: SignInLink) -> Result<String> {
    use_up(tx, link.id).await?;
    Ok(tokens::create_by(tx, &link).await?.token.unwrap_or_default())
}

async fn use_up(tx: &mut WriteTx, id: LinkId) -> Result<()> {
    tx.log_change(Action::Delete, id);
    Ok(tx.db.delete::<SignInLink>(&[id]).await?)
}

pub(super) async fn live_links(tx: &mut Tx) -> Result<Vec<SignInLink>> {
    let mut links = tx.db.live_links(tx.now).await?;
    // One that was made while the clock was ahead would last for as long as it was out.
    links.retain(|link| link.expires_at < tx.now + lifetime(link.role) + CLOCK_SLACK);
    Ok(links)
}

async fn links_with_codes(tx: &mut Tx) -> Result<Vec<SignInLink>> {
    let mut links = live_links(tx).await?;
    links.retain(|link| link.code_expires_at > Some(tx.now) && link.wrong_codes < WRONG_CODES);
    Ok(links)
}

async fn link_with(tx: &mut Tx, secret: &str) -> Result<SignInLink> {
    let hash = hash_of(secret);
    live_links(tx).await?.into_iter().find(|link| link.hash == hash).ok_or_else(|| {
        let detail = text!(
            "This link has been used or withdrawn, or has run out. Ask for a new one.",
            "このリンクは使用済みか、取り消されたか、有効期限が切れています。受付か管理者に、新しい QR コードを出してもらってください。"
        );
        Error::new(Code::LinkNotFound, detail)
    })
}

fn view(context: &Context, link: SignInLink) -> LinkView {
    LinkView {
        id: link.id,
        name: link.name,
        role: link.role,
        member: link.member_id.map(|id| context.club.current(id)),
        expires_at: context.club.calendar.show(link.expires_at),
        made_by: link.made_by,
        path: None,
    }
}
