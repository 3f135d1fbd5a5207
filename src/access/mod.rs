//! Who may do and see what. [`Actor::check`] is the one rule, at every route and in every use case.

mod caller;
mod permission;
mod routine;
mod secret;
mod shown;

pub use self::caller::{Caller, IdempotencyKey, stale};
pub use self::permission::{Permission, Reach};
pub use self::routine::Routine;
pub use self::secret::{hash_of, new_code, new_secret};
pub use self::shown::Shown;
use crate::error::{Code, Error, Refusal};
use crate::model::{MemberId, MemberResults, Role, TokenId};
use crate::text::{Text, text};

#[derive(Debug, Clone, Default)]
pub struct Actor {
    /// As the audit log shows it.
    pub name: String,
    pub token_id: Option<TokenId>,
    /// `None` for the public.
    pub role: Option<Role>,
    /// The sources that an `import` token may use.
    pub sources: Vec<String>,
    /// Whether the server lets anyone read the public records.
    pub under_public_read: bool,
    /// Of a `member` token.
    pub membership: Option<Membership>,
}

#[derive(Debug, Clone, Copy)]
pub struct Membership {
    /// Whom they have become through merges.
    pub member: MemberId,
    pub setting: MemberResults,
    pub club_uses_ratings: bool,
}

/// What a permission is wanted for.
#[derive(Debug, Clone, Copy)]
pub enum Thing<'a> {
    /// Whatever it turns out to be, as a route's guard asks. The use case asks again once it knows.
    Unknown,
    /// Something that belongs to the club as a whole.
    OfTheClub,
    /// An import source, or what came in under it.
    Source(&'a str),
    Token(TokenId),
    /// A member's check-in, or a slip of theirs.
    Member(MemberId),
}

impl Actor {
    /// An administrator with no stored token: the operator, a command or a schedule.
    pub fn operator(name: &str) -> Self {
        Self { name: name.to_owned(), role: Some(Role::Admin), ..Self::default() }
    }

    pub fn reach(&self, permission: Permission) -> Reach {
        if permission == Permission::ReadPublic && self.under_public_read {
            return Reach::Everything;
        }
        let is_withheld = |own: Membership| {
            permission.is_withheld_under(own.setting)
                || (permission == Permission::ReadRatings && !own.club_uses_ratings)
        };
        if self.membership.is_some_and(is_withheld) {
            return Reach::Nothing;
        }
        permission.reach(self.role)
    }

    pub fn member(&self) -> Option<MemberId> {
        self.membership.map(|own| own.member)
    }

    pub fn may(&self, permission: Permission, thing: Thing<'_>) -> bool {
        match (self.reach(permission), thing) {
            (Reach::Everything, _) | (Reach::OwnThings, Thing::Unknown) => true,
            (Reach::OwnThings, Thing::Source(source)) => self.sources.iter().any(|own| own == source),
            (Reach::OwnThings, Thing::Token(id)) => self.token_id == Some(id),
            (Reach::OwnThings, Thing::Member(id)) => self.member() == Some(id),
            (Reach::OwnThings, Thing::OfTheClub) | (Reach::Nothing, _) => false,
        }
    }

    /// Whether this actor may do this to this thing, and if not why.
    pub fn check(&self, permission: Permission, thing: Thing<'_>) -> Result<(), Refusal> {
        if self.may(permission, thing) {
            return Ok(());
        }
        if self.role.is_none() {
            let detail = text!(
                "Send a token: Authorization: Bearer TOKEN.",
                "トークンが必要です。Authorization: Bearer トークン を付けて送ってください。"
            );
            return Err(Refusal::new(Code::Unauthorized, detail));
        }
        let detail = match (self.reach(permission), thing) {
            (Reach::OwnThings, Thing::Token(_)) => {
                text!("A device may sign out only itself.", "サインアウトできるのは、この端末だけです。")
            }
            _ if let Some(own) = self.membership => why_not_a_member(permission, own.setting),
            (Reach::OwnThings, _) => {
                let sources = self.sources.join(", ");
                text!(
                    "This token is only for these sources, and what came in under them: {sources}.",
                    "このトークンで扱えるのは、次の取り込み元と、そこから取り込んだ記録だけです: {sources}"
                )
            }
            _ => {
                let roles = permission.role_names();
                text!(
                    "This needs a token with one of these roles: {roles}.",
                    "この操作には次のいずれかの権限が必要です: {roles}"
                )
            }
        };
        Err(Refusal::new(Code::Forbidden, detail))
    }
}

fn why_not_a_member(permission: Permission, setting: MemberResults) -> Text {
    match setting {
        MemberResults::Off => text!(
            "The club does not use members' phones at present. Please ask at the desk.",
            "このクラブでは現在、会員のスマホを使っていません。受付にお尋ねください。"
        ),
        _ if permission.is_withheld_under(setting) => text!(
            "In this club a member's phone is only for viewing. Please tell the desk.",
            "このクラブでは、会員のスマホは見るだけの設定です。受付に伝えてください。"
        ),
        _ => text!(
            "A member's phone is only for their own check-in and results. Please ask at the desk.",
            "会員のスマホでできるのは、ご自分の受付と結果の報告だけです。受付にお尋ねください。"
        ),
    }
}

/// Someone whose token the club does not have, or no longer.
pub fn unknown_token() -> Error {
    let detail = text!(
        "This token is unknown or revoked. `teai token create` makes a new one.",
        "このトークンは無効です。teai token create で新しく発行できます。"
    );
    Error::new(Code::Unauthorized, detail)
}
