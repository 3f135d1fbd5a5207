//! What the club charges.

use askama::Template;
use serde::{Deserialize, Serialize};

use crate::club::settings::{self, ClubPatch};
use crate::error::{Error, Result};
use crate::http::web::prelude::*;
use crate::http::web::request::{PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, groups};
use crate::model::{ListedPrice, Per};
use crate::text::text;

in_the_requests_language!(PricesPage);

const BLANK_ROWS: usize = 3;

pub fn add_to(pages: &mut Pages) {
    pages.get(Permission::SetUpClub, path::PRICES, page).post(Permission::SetUpClub, path::PRICES, change);
}

#[derive(Template)]
#[template(path = "settings/prices.html")]
struct PricesPage {
    request: PageRequest,
    rows: Vec<Row>,
}

#[derive(Default, Serialize, Deserialize)]
struct Row {
    name: Option<String>,
    amount: Option<String>,
    per: Option<Per>,
    group: Option<String>,
}

#[derive(Deserialize)]
struct PricesForm {
    prices: Vec<Row>,
    corrects_the_amounts: bool,
}

async fn page(request: PageRequest) -> Reply {
    let row = |ListedPrice { name, amount, per, group }| Row {
        name: Some(name),
        amount: Some(amount.to_string()),
        per: Some(per),
        group,
    };
    let listed = settings::get(request.context())?.prices.into_iter().map(row);
    show(&PricesPage { rows: listed.chain(std::iter::repeat_with(Row::default).take(BLANK_ROWS)).collect(), request })
}

impl PricesPage {
    fn periods(&self) -> [(Per, String); 4] {
        let periods = [
            (Per::Year, text!("a year", "年度ごと")),
            (Per::Month, text!("a month", "月ごと")),
            (Per::Visit, text!("a visit", "来るたび")),
            (Per::Once, text!("when it is asked for", "そのつど")),
        ];
        periods.map(|(per, words)| (per, words.say(self.lang())))
    }

    /// With any that a price names, and that is not in use.
    fn groups(&self) -> Vec<String> {
        let mut names: Vec<String> =
            groups::in_use(self.request.context()).iter().map(|group| group.name.clone()).collect();
        for name in self.rows.iter().filter_map(|row| row.group.clone()) {
            names.extend((!names.contains(&name)).then_some(name));
        }
        names
    }
}

/// `None` for a row that is blank.
fn price(index: usize, Row { name, amount, per, group }: Row) -> Result<Option<ListedPrice>> {
    if name.is_none() && amount.is_none() {
        return Ok(None);
    }
    let fault = |part: &str, cause| Error::invalid(&format!("prices[{index}].{part}"), cause);
    let per = per.ok_or_else(|| fault("per", text!("Choose when it is paid.", "いつ払う料金かを選んでください。")))?;
    let missing = || {
        text!(
            "Give the amount, or clear the name too.",
            "金額を入力してください。この料金をやめるときは、名前も消します。"
        )
    };
    let amount = amount.ok_or_else(missing).and_then(|typed| typed.parse()).map_err(|cause| fault("amount", cause))?;
    let name = name.ok_or_else(|| fault("name", text!("Give it a name.", "料金の名前を入力してください。")))?;
    Ok(Some(ListedPrice { name, amount, per, group }))
}

async fn change(request: PageRequest) -> Reply {
    let PricesForm { prices, corrects_the_amounts } = request.form()?;
    let prices = prices
        .into_iter()
        .enumerate()
        .filter_map(|(index, row)| price(index, row).transpose())
        .collect::<Result<Vec<_>>>()?;
    // Or a club that came for a table fee alone would have everyone owe dues.
    let has_only_other_prices = !prices.is_empty() && prices.iter().all(|price| price.per != Per::Year);
    let is_the_first_list = request.club().settings.prices.0.is_empty();
    let has_ticked = request.club().everyone().any(|member| !member.dues_paid.is_empty());
    let features =
        Vec::from_iter((has_only_other_prices && is_the_first_list && !has_ticked).then_some((Feature::Dues, false)));
    let patch = ClubPatch { prices: Some(prices), corrects_the_amounts, features, ..ClubPatch::default() };
    request.write(async |tx| settings::change(tx, patch).await).await?;
    go_to(path::PRICES.saved())
}
