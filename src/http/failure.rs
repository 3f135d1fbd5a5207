//! From an error to a status.

use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};

use crate::error::{Code, Error, Refusal};
use crate::ledger::Ledger;
use crate::text::{Text, text};

/// A failure on its way out. The API or the pages, whichever was asked, gives it its words.
#[derive(Clone)]
pub struct Failure {
    pub status: StatusCode,
    pub refusal: Refusal,
}

impl Failure {
    pub fn new(code: Code, detail: Text) -> Self {
        Refusal::new(code, detail).into()
    }

    pub fn internal() -> Self {
        let detail = text!(
            "Something went wrong in the server. Its log has the cause.",
            "サーバー内部でエラーが起きました。原因はサーバーのログに記録されています。"
        );
        Self::new(Code::Internal, detail)
    }

    pub fn damaged() -> Self {
        let detail = text!(
            "The file that holds the club's records is damaged. An administrator can restore a backup under Settings.",
            "記録のファイルが壊れています。管理者が「設定」の「バックアップ」から復元してください。"
        );
        Self::new(Code::DatabaseDamaged, detail)
    }

    /// So that the desk hears of damage as soon as any request meets it.
    pub fn report_to(&self, ledger: &Ledger) {
        if self.refusal.code == Code::DatabaseDamaged {
            ledger.note_damage();
        }
    }

    pub fn unavailable() -> Self {
        let detail = text!(
            "The database cannot be reached, or is busy or full. Try again shortly, with the same Idempotency-Key.",
            "データベースに接続できないか、混雑または容量不足です。しばらくしてから、もう一度お試しください。"
        );
        Self::new(Code::Unavailable, detail)
    }
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        Self { status: StatusCode::from_u16(refusal.code.status()).expect("each code has a real status"), refusal }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let error = match error {
            Error::Refused(refusal) => return Self::from(*refusal),
            Error::Store(error) => error,
        };
        tracing::error!(%error, "the database failed");
        if error.is_damage() {
            Self::damaged()
        } else if error.is_passing() {
            Self::unavailable()
        } else {
            Self::internal()
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        let mut response = self.status.into_response();
        let (name, value) = match self.status {
            StatusCode::UNAUTHORIZED => (header::WWW_AUTHENTICATE, "Bearer"),
            StatusCode::SERVICE_UNAVAILABLE => (header::RETRY_AFTER, "2"),
            StatusCode::TOO_MANY_REQUESTS => (header::RETRY_AFTER, "300"),
            _ => (header::CACHE_CONTROL, "no-store"),
        };
        response.headers_mut().insert(name, HeaderValue::from_static(value));
        response.extensions_mut().insert(self);
        response
    }
}

impl IntoResponse for Error {
    fn into_response(self) -> Response {
        Failure::from(self).into_response()
    }
}
