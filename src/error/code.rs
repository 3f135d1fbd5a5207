//! The codes by which programs tell one refusal from another. A released code is never renamed.

use strum::{IntoStaticStr, VariantArray};

/// Declares each code under its HTTP status, so that none can be without one.
macro_rules! codes {
    ($($status:literal: [$($code:ident),+ $(,)?],)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
        #[strum(serialize_all = "snake_case")]
        pub enum Code {
            $($($code,)+)+
        }

        impl Code {
            pub fn status(self) -> u16 {
                match self {
                    $($(Self::$code)|+ => $status,)+
                }
            }
        }
    };
}

codes! {
    400: [BodyIncomplete, Malformed],
    401: [Unauthorized],
    403: [CrossSite, Forbidden],
    404: [
        AdjustmentNotFound, BoardNotFound, EntrantNotFound, GameNotFound, GroupNotFound, ImportNotFound, LinkNotFound,
        MemberNotFound, NotFound, PairNotFound, PaymentNotFound, PriceNotFound, RankNotFound, RoundNotFound, RowNotFound, RulesNotFound,
        SeriesNotFound, ShiftNotFound, SlipNotFound, SourceNotFound, StatusChangeNotFound, SystemNotFound, TokenNotFound, TournamentNotFound,
    ],
    405: [MethodNotAllowed],
    409: [
        AllRoundsPaired, AlreadyPlaying, AlreadyUndone, BackupFailed, BoardFinished, EntrantHasPlayed, ExportFailed,
        GroupExists, MayBeANewEvent, MemberAmbiguous, MemberErased, MemberHasGames, MemberHasMerges, MemberHasSlips,
        MemberHasVisits, MemberInTournament, NameTaken, NetworkFixed, NoMembers, NoMoreRounds, NoPointsToTake, NoRounds,
        NoTeam, NotEligible, NotEmpty, NotHeld, NotMerged, NotTwoTeams, NumberTaken, PaidAlready, PlaceShared, PlayedEachOther,
        PlayerGone, PointsMayIncludeGames, PossibleRepeat, ReportedAlready, ResultsMissing, RoundHasResults,
        RoundNotLast, SecondMeeting, SlipSettled, SlipWaiting, TooFewEntrants, TooManyGroups, TooManyPresent,
        TooManyRows, TournamentBegun, TournamentChanged, TournamentFinished, TournamentFull, WhichGame,
    ],
    410: [Restored],
    412: [Stale],
    413: [TooLarge],
    422: [
        IdempotencyKeyReused, Invalid, LatinNameMissing, NoOpenPairing, NotEntered, NotReportable, PairedTwice,
        SameMember, SeriesFinished, SeriesOfOthers, UnreadableFile, UsualRankMissing, WrongCode,
    ],
    429: [TooFast, TooManySlips],
    500: [DatabaseDamaged, Internal],
    503: [Unavailable],
}

impl Code {
    /// Each status with the names of its codes, as the API's description and the manual list them.
    pub fn by_status() -> impl Iterator<Item = (u16, String)> {
        Self::VARIANTS.chunk_by(|one, next| one.status() == next.status()).map(|codes| {
            let names: Vec<String> = codes.iter().map(|code| format!("`{}`", <&str>::from(code))).collect();
            (codes[0].status(), names.join(", "))
        })
    }
}
