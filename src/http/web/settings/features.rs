//! What the club uses: all of it on one page, and each part turned on where it is first wanted.

use askama::Template;
use serde::Deserialize;
use strum::VariantArray;

use crate::club::settings::{self, ClubPatch};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::http::web::{Pages, Reply};
use crate::model::MemberResults;
use crate::points::promotion::Method;

in_the_requests_language!(FeaturesPage);

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::SetUpClub, path::FEATURES, page).post(Permission::SetUpClub, path::FEATURES, change).post(
        Permission::SetUpClub,
        path::TURN_ON,
        turn_on,
    );
}

#[derive(Template)]
#[template(path = "settings/features.html")]
struct FeaturesPage {
    request: PageRequest,
    form: Fields,
}

async fn page(request: PageRequest) -> Reply {
    show(&FeaturesPage { form: Fields::showing(&settings::get(request.context())?), request })
}

#[derive(Deserialize)]
struct Choices {
    /// The features that are ticked.
    uses: Vec<Feature>,
    promotion: Option<Method>,
    member_results: Option<MemberResults>,
}

async fn change(request: PageRequest) -> Reply {
    let Choices { uses, promotion, member_results } = request.form()?;
    let features = Feature::VARIANTS.iter().map(|feature| (*feature, uses.contains(feature))).collect();
    let patch = ClubPatch { features, promotion: Some(promotion), member_results, ..ClubPatch::default() };
    request.write(async |tx| settings::change(tx, patch).await).await?;
    go_to(path::FEATURES.saved())
}

#[derive(Deserialize)]
struct Wanted {
    feature: Feature,
}

async fn turn_on(request: PageRequest) -> Reply {
    let Wanted { feature } = request.form()?;
    request.write(async |tx| settings::change(tx, ClubPatch::turning_on(&[feature])).await).await?;
    go_to(match feature {
        Feature::Tournaments => path::TOURNAMENTS.into(),
        Feature::Series => path::SERIES.into(),
        Feature::Attendance => path::ATTENDANCE.into(),
        Feature::Groups => path::GROUPS.into(),
        Feature::Dues => path::PRICES.into(),
        Feature::Awards => path::AWARDS.into(),
        Feature::Sharing => path::SHARE.into(),
        Feature::Teachers | Feature::Details => path::MEMBERS.saved(),
        Feature::Years | Feature::Ratings => path::STANDINGS.saved(),
    })
}
