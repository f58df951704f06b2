//! Filters, and patterns in the two syntaxes.

use super::Cases;

const TEXTS: &str =
    "<p>Doe, Jane_2 — No. 12.<p>FAX: ٣4 $5 [a-b] \\ x^y<p>Straße, İz;; a,a<p>é&#x301;t 😀";

const PATTERNS: &str = r#". => match('No\. (.+?)\.')
    . => match('\w+, \w+')
    . => match('(?i)fax:\s*(\d+)')
    . => match('(z)|(?<name>J\w+)|(\$.)')
    . => match('((D)oe|\[(a))')
    . => match('^([^,]*)')
    . => match('\d*')
    . => match('(.*?)(?:;|$)')
    . => match('[\[\]^\\-]+[^\W\d]')
    . => match('[[:upper:]&&[^D]]{2,}')
    . => match('(?x) \p{Lu} \p{Ll}{2} # a comment')
    . => match('\S+$')
    . => match('(?s)(?:ra)+.')
    . => split('[,;]\s*') => unique
    . => split('\W') => lower => join(" & ")
    . => replace('(?<last>\w+), (\w+)', '$2 ${last}1 $$ \ $0') => upper
    . => replace('.+', '')
    . => match('none') => default(' kept ') => replace('k', 'sl')
    string(.) => split(' ')"#;

const NUMBERS: &str = "1.299,00 €|1 299,5|$1,299.00|CHF 1'299.50|₹1,29,900|1,299,000|0.299|1234,567|$.99|\
    Rs.500|007|85 m²|-$5|$-5|- 5|Change: −3,5 %|Room A-12|Sale - 12|Costs 12.|12,– €|5-star|١٬٢٩٩٫٥|１２８０円|\
    1.299|sold out|12.03.2020|555 01 99|10-20|1½|1.2k|£1.2m|2,5 млн ₽|40,00-|3 Millionen|($40.00)|0|1,2 345";

const DATES: &str = "2024-04-23|23/04/2024|4/23/2024|23. 4. 2024|April 23rd, 2024|Tue, 23 Apr 2024|\
    23-APR-2024|the 23rd of April 2024|mar. 23 avr. 2024|mar. 23/04/2024|23 апреля 2024 г.|2024年4月23日|\
    ٢٣/٠٤/٢٠٢٤|05/05/2024|1er juil. 2024|Since March 2019|Sept. 3, 2024 at 12:05 a.m.|8pm, 3 May 2024|\
    13.05.2024, 20.30 Uhr|3 mai 2024 à 9h15|2024年5月3日 下午3:30|2024-05-03T09:15:07.250Z|\
    Fri, 03 May 2024 09:15:00 -0500|03/04/2024|13/04/24|13 Apr 24|April 13|Sold out 2024|30 February 2024|\
    3 jui 2024|3 May 2024 25:00|May 3-15, 2024|3 May 2024 10:00-11:30|1/5/2024 to 3/5/2024|3 May 2024 9:00 UTC|\
    03/04|29.2.|4/23|3/4 9:00";

const ZONED: &str = "3 Jan 2024 8:30 pm EST|3 Jan 2001 8:30pm pst|Fri, 3 May 2024 20:30:00 EDT|3 May 2024 20:30 (UTC)|\
    20.30 Uhr, 23.04.2024 MESZ|9 March 2024 8 pm ET|10 March 2024 8 pm ET|3 Nov 2024 12:30 am ET|3 Nov 2024 1:30 am ET|\
    3 Nov 2024 8 pm ET|3 Jan 2024 9:00 AET|3 July 1999 9:00 AEST|20 March 2001 8 pm ET|3 July 2024 8 pm EST|\
    3 Jan 2024 8 pm CST|3 Jan 2024 8 pm Eastern Time|3 Jan 2024 20:30 +9999|8 PM SAT OCT 5 2024|3 Jan 2024 8 pm, Hartford CT";

const LINKS: &str = "x.html|../../../y/./z/..|/r o/é?q=é'#f g|?d|#e|//Other.example:443|..\\w|\
    HTTP://A.example:80/a/../b|mailto:a@b.example|./|a%20b/{c}";

const MARKUP: &str =
    "<div>One <b class='a&amp;\"'>two</b>&nbsp;&lt;<br>three<br> <br><a href=x>four</a>
<!--c--><script>a<b</script><p>Five<ul><li>six<li>seven<br></ul><pre>a\n\nb\n c</pre>
<table><td>8<td>9</table><svg><source/></svg>Label: rest <img src=i.png></div>";

fn listed(texts: &str) -> String {
    texts.split('|').map(|text| format!("<p>{text}")).collect()
}

pub fn add(cases: &mut Cases) {
    cases.add_rules("//p", PATTERNS, TEXTS);
    cases.add_rules("//p", ". => number\n. => number('.')\n. => number(',')", &listed(NUMBERS));
    let orders = ". => date\n. => date('dmy')\n. => date('mdy')\n. => date('ymd')\n. => date('dm')\n. => date('md')";
    cases.add_rules("//p", orders, &listed(DATES));
    cases.add_rules("//p", ". => date", &listed(ZONED));
    let accented =
        ". => match('Caf\u{e9}: (.)')\n after('Cafe\u{301}:')\n . annotation 'Cafe\u{301}'";
    cases.add_rules("//p", accented, "<p>Cafe\u{301}: 5<p>Caf\u{e9}: 6");
    let settled = "page { row in //p {\n where not(contains(., 'x'))
        price = b => number\n day = i => match('on (.+)') => date } }";
    let page =
        "<p><b>1.299</b><i>on 03/04/2024</i><p><b>4,50</b><b>1.5</b><i>on 04/23/2024</i><p>x<b>2.5";
    cases.add(settled, page);
    cases.add_rules("//p", ". => link", &listed(LINKS));
    let views = ". => paragraphs\n . => html\n . => outer-html\n @* => html";
    cases.add_rules("//div | //pre | //a | after('Label:') | //b/text()", views, MARKUP);
}
