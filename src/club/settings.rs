//! The club's name, time zone, language and start of day, and what it has chosen to use.

use jiff::civil::Time;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};
use serde_with::rust::{double_option, unwrap_or_skip};
use strum::VariantArray;
use utoipa::ToSchema;

use crate::access::Permission;
use crate::error::{Faults, Result};
use crate::input::Input;
use crate::ledger::{Context, WriteTx};
use crate::limits;
use crate::model::{Action, Amount, Feature, Features, ListedPrice, MemberResults, Per, Prices, Target};
use crate::names;
use crate::points::promotion::Method;
pub use crate::store::settings::Settings;
use crate::store::settings::THE_CLUB;
use crate::text::{Language, Text, excerpt, text};

#[derive(Debug, Serialize, Deserialize, ToSchema)]
#[schema(as = Club)]
pub struct ClubView {
    pub name: String,
    #[schema(example = "Asia/Tokyo")]
    pub time_zone: String,
    #[schema(value_type = String, example = "ja")]
    pub language: Language,
    #[schema(example = "04:00")]
    pub day_starts_at: String,
    /// The club's rule. With null, the pages say nothing of promotion.
    pub promotion: Option<Method>,
    /// In points, between a suggested pair. With null, eight ranks.
    pub max_suggested_difference: Option<i64>,
    #[serde(default)]
    #[schema(required = true)]
    pub member_results: MemberResults,
    /// The month in which the club's year begins. By default April in a Japanese club, and January elsewhere.
    #[serde(default)]
    #[schema(required = true)]
    pub year_starts_in: i8,
    #[serde(default)]
    #[schema(required = true)]
    pub prices: Vec<ListedPrice>,
    /// The general price of a visit (席料), or null if there is none. It has decimals only if that price has.
    #[schema(value_type = Option<i64>)]
    pub table_fee: Option<Amount>,
    #[serde(flatten)]
    pub features: Features,
}

impl From<&Settings> for ClubView {
    fn from(settings: &Settings) -> Self {
        Self {
            name: settings.name.clone(),
            time_zone: settings.time_zone.clone(),
            language: settings.language,
            day_starts_at: settings.day_starts_at.strftime("%H:%M").to_string(),
            promotion: settings.promotion,
            max_suggested_difference: settings.max_suggested_difference,
            member_results: settings.member_results,
            year_starts_in: settings.first_month(),
            prices: settings.prices.listed(),
            table_fee: settings.prices.general(Per::Visit).map(|price| price.amount()),
            features: settings.features.clone(),
        }
    }
}

#[derive(Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct ClubPatch {
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub name: Option<String>,
    /// A name from the IANA database. Entries already written keep their days.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub time_zone: Option<String>,
    /// `ja` or `en`.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub language: Option<String>,
    /// `HH:MM`. Games before this hour belong to the day before.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub day_starts_at: Option<String>,
    #[serde(default, with = "double_option")]
    pub promotion: Option<Option<Method>>,
    #[serde(default, with = "double_option")]
    pub max_suggested_difference: Option<Option<i64>>,
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub member_results: Option<MemberResults>,
    /// From 1 to 12.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub year_starts_in: Option<i64>,
    /// The whole list. A price is known by its name, and a new amount holds from today.
    #[serde(default, with = "unwrap_or_skip")]
    #[schema(nullable = false)]
    pub prices: Option<Vec<ListedPrice>>,
    /// The amounts that differ were typed wrongly, and hold in place of those.
    #[serde(skip)]
    pub corrects_the_amounts: bool,
    /// Sets the general price of a visit. Null takes away every price of a visit.
    #[serde(default, with = "double_option")]
    #[schema(value_type = Option<i64>)]
    pub table_fee: Option<Option<Amount>>,
    /// Each is sent as a switch of its own, beside the fields above.
    #[serde(skip)]
    pub features: Vec<(Feature, bool)>,
}

impl ClubPatch {
    pub fn read(input: Input) -> Result<Self> {
        let switches: Vec<String> = Feature::VARIANTS.iter().map(|feature| feature.switch()).collect();
        let names: Vec<&str> = switches.iter().map(String::as_str).collect();
        let (mut patch, switched): (Self, _) = input.read_beside(&names)?;
        for &feature in Feature::VARIANTS {
            patch.features.extend(switched.value_of(&feature.switch())?.map(|is_on| (feature, is_on)));
        }
        Ok(patch)
    }

    pub fn turning_on(features: &[Feature]) -> Self {
        Self { features: features.iter().map(|&feature| (feature, true)).collect(), ..Self::default() }
    }
}

pub fn get(context: &Context) -> Result<ClubView> {
    context.require(Permission::ReadPrivate)?;
    Ok(ClubView::from(&*context.club.settings))
}

pub async fn change(tx: &mut WriteTx, patch: ClubPatch) -> Result<ClubView> {
    tx.require(Permission::SetUpClub)?;
    let mut settings = Settings::clone(&tx.club.settings);
    let was = ClubView::from(&settings);
    tx.caller.expects(&was)?;
    let mut faults = Faults::default();
    faults.set("name", &mut settings.name, patch.name, limits::title);
    faults.set("time_zone", &mut settings.time_zone, patch.time_zone, zone_name);
    faults.set("language", &mut settings.language, patch.language, |tag| tag.parse());
    faults.set("day_starts_at", &mut settings.day_starts_at, patch.day_starts_at, hour_and_minute);
    faults.set(
        "max_suggested_difference",
        &mut settings.max_suggested_difference,
        patch.max_suggested_difference,
        limits::nullable(limits::within(0..=2 * limits::MOST_POINTS)),
    );
    faults.set("year_starts_in", &mut settings.year_starts_in, patch.year_starts_in, |month| {
        limits::within(1..=12)(month).map(Some)
    });
    let mut listed = patch.prices.unwrap_or_else(|| was.prices.clone());
    // A program may send back all that it read, with only one of the two changed.
    if let Some(fee) = patch.table_fee.filter(|fee| *fee != was.table_fee) {
        set_the_table_fee(&mut listed, fee, settings.language);
    }
    if let Some(listed) = faults.check("prices", Some(listed), |listed| prices(listed, &settings)) {
        settings.prices.replace(listed, tx.today(), patch.corrects_the_amounts);
    }
    faults.finish()?;
    for (feature, is_on) in patch.features {
        settings.features.set(feature, is_on);
    }
    settings.promotion = patch.promotion.unwrap_or(settings.promotion);
    settings.member_results = patch.member_results.unwrap_or(settings.member_results);

    let view = ClubView::from(&settings);
    if settings != *tx.club.settings {
        tx.save_settings(&settings).await?;
        tx.audit(Action::Update, Target::CLUB, was, &view);
    }
    Ok(view)
}

/// For a part that is being used for the first time, by anyone who may use it.
pub async fn turn_on(tx: &mut WriteTx, feature: Feature) -> Result<()> {
    let (mut settings, was) = (Settings::clone(&tx.club.settings), ClubView::from(&*tx.club.settings));
    if !settings.uses(feature) {
        settings.features.set(feature, true);
        tx.save_settings(&settings).await?;
        tx.audit(Action::Update, Target::CLUB, was, ClubView::from(&settings));
    }
    Ok(())
}

fn set_the_table_fee(listed: &mut Vec<ListedPrice>, fee: Option<Amount>, language: Language) {
    let general = listed.iter().position(|price| price.per == Per::Visit && price.group.is_none());
    match (fee, general) {
        (None, _) => listed.retain(|price| price.per != Per::Visit),
        (Some(amount), Some(index)) => listed[index].amount = amount,
        (Some(amount), None) => {
            listed.push(ListedPrice { name: Per::Visit.name().say(language), amount, per: Per::Visit, group: None })
        }
    }
}

/// A group that the club has is spelt as it is there.
fn prices(listed: Vec<ListedPrice>, settings: &Settings) -> Result<Vec<ListedPrice>, Text> {
    const MOST_PRICES: usize = 100;
    if listed.len() > MOST_PRICES {
        return Err(text!("There may be {MOST_PRICES} prices at most.", "料金は{MOST_PRICES}個までです。"));
    }
    let mut checked: Vec<ListedPrice> = Vec::new();
    for price in listed {
        let (name, group) = (limits::name(price.name)?, limits::or_none(limits::name)(price.group)?);
        if checked.iter().any(|earlier| names::key(&earlier.name) == names::key(&name)) {
            return Err(text!(
                "Two prices are called \"{name}\".",
                "「{name}」という料金が2つあります。名前を変えてください。"
            ));
        }
        let known = settings
            .member_groups
            .iter()
            .find(|known| group.as_deref().map(names::key) == Some(names::key(&known.name)));
        checked.push(ListedPrice { name, group: known.map(|known| known.name.clone()).or(group), ..price });
    }
    Ok(checked)
}

/// A new club takes its zone and language from the machine.
pub(super) fn for_this_machine() -> Settings {
    let time_zone = TimeZone::system().iana_name().map(str::to_owned).and_then(|name| zone_name(name).ok());
    let time_zone = time_zone.unwrap_or_else(|| {
        tracing::warn!(
            "this machine's time zone has no name, so the club starts in UTC; set time_zone at /api/v1/club"
        );
        "UTC".to_owned()
    });
    let in_japan = (time_zone == "Asia/Tokyo").then_some(Language::Japanese);
    let language = in_japan.or_else(machine_language).unwrap_or_default();
    let name = text!("Go club", "囲碁クラブ").say(language);
    Settings {
        id: THE_CLUB,
        name,
        time_zone,
        language,
        day_starts_at: Time::midnight(),
        features: Features::default(),
        promotion: None,
        max_suggested_difference: None,
        member_groups: Vec::new(),
        year_starts_in: None,
        prices: Prices::default(),
        member_results: MemberResults::Off,
    }
}

pub fn machine_language() -> Option<Language> {
    Language::from_tag(&sys_locale::get_locale()?)
}

fn zone_name(name: String) -> Result<String, Text> {
    let known = TimeZone::get(&name).ok().and_then(|zone| zone.iana_name().map(str::to_owned));
    known.filter(|name| !name.eq_ignore_ascii_case("localtime")).ok_or_else(|| {
        let name = excerpt(&name);
        text!(
            "\"{name}\" is not a time zone. Use a name like Asia/Tokyo.",
            "「{name}」というタイムゾーンはありません。Asia/Tokyo のように指定してください。"
        )
    })
}

fn hour_and_minute(input: String) -> Result<Time, Text> {
    let with_seconds = || Time::strptime("%H:%M:00", &input);
    Time::strptime("%H:%M", &input).or_else(|_| with_seconds()).map_err(|_| {
        let input = excerpt(&input);
        text!(
            "\"{input}\" is not a time of day like 04:00.",
            "「{input}」を時刻として読めません。04:00 のように指定してください。"
        )
    })
}
