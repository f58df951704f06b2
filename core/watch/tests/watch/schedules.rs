use wrapsmith_watch::Pace;

use crate::{HOUR, Shop, summary};

/// Runs a standing watch for so many hours, on a page that changes after each `period` of seconds. Returns the time of
/// each visit, in seconds from the start.
fn visits(schedule: &str, hours: i64, period: i64) -> Vec<i64> {
    let shop = Shop::new("name price", &format!("{{ {schedule} }}"));
    let (start, mut times) = (shop.now.get().as_second(), Vec::new());
    while let elapsed = shop.now.get().as_second() - start
        && elapsed < hours * HOUR
    {
        let outcome = shop.show(&format!("Mug|{}", elapsed / period)).round(Pace::Standing);
        times.extend((outcome.visits > 0).then_some(elapsed));
        shop.now.set(outcome.next);
    }
    times
}

#[test]
fn an_interval_and_a_cron_line_are_kept() {
    assert_eq!(visits("every 90 minutes", 4, HOUR), [0, 5400, 10_800]);
    assert_eq!(visits("cron '30 7 * * TUE,WED'", 100, HOUR), [0, 113_400, 199_800]);
}

#[test]
fn a_cron_line_is_in_the_files_zone() {
    let shop = Shop::new("name", "");
    let text = "zone 'Australia/Melbourne'\nsource shop = 'shop.wrap' { cron '0 8 * * *' }";
    shop.scratch.write("shop.watch", text);
    assert_eq!(shop.show("Mug").round(Pace::Standing).next.to_string(), "2027-01-04T21:00:00Z");
}

#[test]
fn an_adaptive_source_is_visited_about_twice_for_each_change() {
    let last_gap = |period: i64| {
        let times =
            visits("adaptive from 5 minutes to 2 days", (20 * period / HOUR).min(400), period);
        (times[times.len() - 1] - times[times.len() - 6]) / 5
    };
    for period in [HOUR, 12 * HOUR] {
        assert!((period / 4..period).contains(&last_gap(period)), "{}", last_gap(period));
    }
    assert_eq!(last_gap(1000 * HOUR), 48 * HOUR);
}

#[test]
fn an_outside_cron_that_is_a_little_early_misses_no_turn() {
    let shop = Shop::new("name", "{ every hour }");
    assert_eq!(shop.show("Mug").wait(3).round(Pace::Once).visits, 1);
    assert_eq!(shop.wait(60).round(Pace::Once).visits, 0);
    assert_eq!(shop.wait(HOUR - 62).round(Pace::Once).visits, 1);
}

#[test]
fn a_digest_waits_for_its_turn_and_is_not_sent_empty() {
    let shop = Shop::new("name", "\nsubscribe s to shop { cron '0 8 * * FRI' }");
    assert_eq!(["Mug", "Mug;Jug", "Jug"].map(|records| shop.told(records)).concat(), "");
    let notices = shop.wait(5 * 24 * HOUR).round(Pace::Once).notices;
    assert_eq!((notices.len(), summary(&notices).as_str()), (1, "s: new Jug, s: gone Mug"));
    assert!(shop.wait(7 * 24 * HOUR).round(Pace::Once).notices.is_empty());
}

#[cfg(unix)]
#[test]
fn a_failed_delivery_is_tried_again_later_in_order_and_with_its_id() {
    let script = "echo $WRAPSMITH_NOTICE >> tried; test -e open";
    let shop =
        Shop::new("name", &format!("\nsubscribe s to shop {{ command 'sh', '-c', '{script}' }}"));
    shop.visit("Mug");
    assert_eq!(shop.show("Jug").round(Pace::Once).undelivered, 1);
    assert_eq!(shop.wait(30).show("Cup").round(Pace::Once).undelivered, 0);
    assert_eq!(shop.wait(30).round(Pace::Once).undelivered, 1);
    shop.scratch.write("open", "");
    shop.wait(120).round(Pace::Once);
    shop.wait(HOUR).round(Pace::Once);
    let tried = shop.scratch.read("tried");
    let ids: Vec<_> = tried.lines().collect();
    assert!(ids.len() == 4 && ids[..3] == [ids[0]; 3] && ids[3] != ids[0], "{ids:?}");
}
