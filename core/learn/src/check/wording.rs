//! The words in which sites say "no results", "sign in" and "error", in the web's most common languages.

const NEGATIONS: &str = "no|none|nothing|not|0|zero|empty|couldn't|didn't|don't|doesn't|aren't|isn't|keine|kein|nichts|\
    aucun|aucune|pas de|ningún|ninguna|sin resultados|nenhum|nenhuma|não|sem resultados|nessun|nessuna|geen|inga|ingen|\
    ei tuloksia|brak|nie znaleziono|нет|ничего|не найдено|bulunamadı|没有|沒有|未找到|暂无|ありません|見つかりません|없습니다";
/// What a notice of an empty list speaks of, unless it names the records.
const RESULTS: &str = "result|found|find|match|item|record|entries|listing|available|show|display|search|yet|data|there are|\
    ergebnis|treffer|gefunden|résultat|trouvé|resulta|encontr|risultat|trovat|gevonden|träff|treff|tulo|wynik|znalez|\
    результат|найден|sonuç|bulun|结果|結果|找到|数据|該当|見つか|결과";
const ERRORS: &str = "error|not found|maintenance|unavailable|forbidden|denied|\
    too many requests|bad gateway|timeout|timed out|went wrong|captcha|just a moment|attention required|are you a robot|\
    are you human|blocked|no longer available|be back|enable javascript|fehler|nicht gefunden|wartung|wartungsarbeiten|erreur|\
    introuvable|no encontrada|mantenimiento|erro|não encontrada|errore|non trovata|niet gevonden|ошибка|не найдена|错误|エラー";
const LOGINS: &str = "log in|login|sign in|sign-in|signin|session expired|subscribe to|anmelden|anmeldung|einloggen|\
    connexion|se connecter|iniciar sesión|inicia sesión|accedi|inloggen|logga in|войти|вход|登录|ログイン";
const BLANKS: &str = "n/a|na|none|tba|tbd|unknown|not available|null";

/// Whether a lower-case text has one of the phrases as whole words, in scripts that part words with spaces.
fn has_phrase(text: &str, phrases: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() && c < '\u{0e00}';
    let stands_alone = |(at, phrase): (usize, &str)| {
        !text[..at].ends_with(in_word) && !text[at + phrase.len()..].starts_with(in_word)
    };
    phrases.split('|').any(|phrase| text.match_indices(phrase).any(stands_alone))
}

fn lowered(text: &str) -> String {
    text.to_lowercase().replace('’', "'")
}

/// "No hotels match your search", where the `subject` is "hotel".
pub(super) fn says_no_results(text: &str, subject: Option<&str>) -> bool {
    let text = lowered(text);
    has_phrase(&text, NEGATIONS)
        && match subject {
            Some(subject) => text.contains(&lowered(subject)),
            None => RESULTS.split('|').any(|word| text.contains(word)),
        }
}

pub(super) fn says_error(text: &str) -> bool {
    let is_status = text.len() == 3 && text.parse().is_ok_and(|code| (400..600).contains(&code));
    is_status || has_phrase(&lowered(text), ERRORS)
}

pub(super) fn says_login(text: &str) -> bool {
    has_phrase(&lowered(text), LOGINS)
}

/// Whether a text stands in for a value that there is not.
pub(super) fn says_nothing(text: &str) -> bool {
    BLANKS.split('|').any(|blank| text.eq_ignore_ascii_case(blank))
}
