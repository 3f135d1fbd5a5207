//! What was taken on a day, in a month or in a year, and the form for a payment that is not the usual.

use askama::Template;
use serde::Deserialize;

use crate::club::page::Page;
use crate::club::payments::{self, NewPayment, PaymentQuery, PaymentView, Takings};
use crate::error::{Error, Result};
use crate::http::display::{Span, month_of};
use crate::http::download::payments_download;
use crate::http::web::prelude::*;
use crate::http::web::problem::ask_first;
use crate::http::web::request::{Ids, PageRequest, go_to, show};
use crate::http::web::{Pages, Reply, periods};
use crate::input::{Day, TypedMember, field};
use crate::model::PaymentId;
use crate::text::text;

in_the_requests_language!(TakingsPage);

pub fn add_to(pages: &mut Pages) {
    pages
        .get(Permission::ReadDetails, path::TAKINGS, page)
        .get_heavy(Permission::ReadDetails, path::TAKINGS_WORKBOOK, download)
        .post(Permission::KeepMembers, path::TAKINGS, record)
        .post(Permission::KeepMembers, path::DELETE_PAYMENT, delete);
}

#[derive(Template)]
#[template(path = "payments/takings.html")]
struct TakingsPage {
    request: PageRequest,
    span: Span,
    takings: Takings,
    count: usize,
    page: Page<PaymentView>,
}

fn span(request: &PageRequest) -> Result<Span> {
    periods::read(request, month_of(request.context().today()))
}

async fn page(request: PageRequest) -> Reply {
    let span = span(&request)?;
    let all = payments::all(&mut request.read().await?, &span.query, &PaymentQuery::default()).await?;
    let (takings, count) = (Takings::of(request.context(), &all), all.len());
    show(&TakingsPage { page: request.paging(200).slice(all.into_iter().rev())?, takings, count, span, request })
}

impl TakingsPage {
    fn prices(&self) -> Vec<(String, String)> {
        let prices = self.request.club().settings.prices.asked();
        prices
            .map(|price| (price.name.clone(), format!("{} {}", price.name, words::money(self.lang(), &price.amount()))))
            .collect()
    }
}

async fn download(request: PageRequest) -> Reply {
    payments_download(request.read().await?, &span(&request)?.query, &PaymentQuery::default()).await
}

#[derive(Deserialize)]
struct PaymentForm {
    member: TypedMember,
    price: String,
    amount: Option<String>,
    paid_on: Option<Day>,
    #[serde(rename = "for")]
    period: Option<String>,
}

async fn record(request: PageRequest) -> Reply {
    let PaymentForm { member, price, amount, paid_on, period } = request.form()?;
    let amount = amount
        .map(|typed| typed.parse())
        .transpose()
        .map_err(|cause| Error::invalid(field!(PaymentForm.amount), cause))?;
    let day = paid_on.map_or(request.context().today(), |day| day.0);
    let new =
        NewPayment { member: member.0, price, amount, paid_on: Some(day.to_string()), period: period.map(Into::into) };
    request.write(async |tx| payments::add(tx, new).await).await?;
    go_to(path::TAKINGS.showing(&periods::PeriodChoice::days(day, day)).saved())
}

async fn delete(request: PageRequest, Ids(id): Ids<PaymentId>) -> Reply {
    // The rows below move up, so a second tap would delete the next one.
    if !request.answers().sure {
        let PaymentView { member, price, .. } = payments::get(&mut request.read().await?, id).await?;
        let name = member.name;
        let question = text!("Delete {name}'s payment of {price}?", "{name}さんの「{price}」の入金を取り消しますか？");
        return ask_first(&request, question, text!("Delete the payment", "入金を取り消す"));
    }
    request.write(async |tx| payments::remove(tx, id).await).await?;
    go_to(path::TAKINGS.showing(&request.form::<periods::PeriodChoice>()?))
}
