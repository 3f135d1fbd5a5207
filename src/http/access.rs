//! Who may call a route.

use crate::club::tokens::Role;

/// An administrator may call every route.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Anyone, always.
    Open,
    /// Readers, and under `--public-read` anyone.
    Public,
    AnyToken,
    Read,
    Desk,
    Import,
    Admin,
}

impl Access {
    pub fn roles(self) -> &'static [Role] {
        match self {
            Self::Open | Self::AnyToken => &[Role::Admin, Role::Desk, Role::Read, Role::Import],
            Self::Public | Self::Read => &[Role::Admin, Role::Desk, Role::Read],
            Self::Desk => &[Role::Admin, Role::Desk],
            Self::Import => &[Role::Admin, Role::Import],
            Self::Admin => &[Role::Admin],
        }
    }

    pub fn admits(self, role: Option<Role>) -> bool {
        self == Self::Open || role.is_some_and(|role| self.roles().contains(&role))
    }
}
