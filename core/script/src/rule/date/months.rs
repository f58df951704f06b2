//! The names of the months.

/// A line for each language. A `/` parts the forms of one month.
pub(crate) const LANGUAGES: [&str; 13] = [
    "january february march april may june july august september october november december",
    "januar/jänner februar/feber märz/maerz/mrz april mai juni juli august september oktober november dezember",
    "janvier février/fevrier mars avril mai juin juillet août/aout septembre octobre novembre décembre/decembre",
    "enero febrero marzo abril mayo junio julio agosto septiembre/setiembre octubre noviembre diciembre",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janeiro fevereiro março/marco abril maio junho julho agosto setembro outubro novembro dezembro",
    "januari februari maart/mrt april mei juni juli augustus september oktober november december",
    "januari februari mars april maj juni juli augusti september oktober november december",
    "januar februar marts april maj juni juli august september oktober november desember",
    "styczeń/stycznia luty/lutego marzec/marca kwiecień/kwietnia maj/maja czerwiec/czerwca lipiec/lipca \
     sierpień/sierpnia wrzesień/września październik/października listopad/listopada grudzień/grudnia",
    "leden/ledna únor/února březen/března duben/dubna květen/května červen/června červenec/července srpen/srpna \
     září říjen/října listopad/listopadu prosinec/prosince",
    "январь/января февраль/февраля март/марта апрель/апреля май/мая июнь/июня июль/июля август/августа \
     сентябрь/сентября октябрь/октября ноябрь/ноября декабрь/декабря",
    "ocak şubat mart nisan mayıs haziran temmuz ağustos eylül ekim kasım aralık",
];

static NAMES: std::sync::LazyLock<Vec<(&str, i8)>> = std::sync::LazyLock::new(|| {
    let months = LANGUAGES.iter().flat_map(|language| language.split(' ').zip(1..));
    months.flat_map(|(forms, month)| forms.split('/').map(move |form| (form, month))).collect()
});

/// The month that has the lower-case `word` as its whole name.
pub(super) fn named(word: &str) -> Option<i8> {
    NAMES.iter().find(|(name, _)| *name == word).map(|&(_, month)| month)
}

/// The one month whose name is `word`, or starts with its three or more letters.
pub(super) fn abbreviated(word: &str) -> Option<i8> {
    named(word).or_else(|| {
        word.chars().nth(2)?;
        let mut months =
            NAMES.iter().filter(|(name, _)| name.starts_with(word)).map(|&(_, month)| month);
        months.next().filter(|&first| months.all(|other| other == first))
    })
}
