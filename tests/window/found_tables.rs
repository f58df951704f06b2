use wrapsmith_tests::Scratch;

use crate::hotels;
use crate::wizard::Wizard;

#[test]
fn one_click_turns_a_list_page_into_valid_xml() {
    let (scratch, site) = (Scratch::default(), hotels::site());
    let wizard = Wizard::start(&scratch, &format!("{}/melbourne.html", site.address));
    wizard.sees("8 records with").click("Take table 1");
    wizard.sees("8 records, valid against the DTD").sees("<phone>(03) 5550 0177</phone>");
    wizard.sees("<price>A$142</price>").sees_outline("Yarra Bend Lodge", "record");
    assert_eq!(wizard.clicks(), 1);

    wizard.press("ctrl+s").enter("Path", "guide").sees("Saved").press("ctrl+q");
    wizard.ends_well();
    let xml =
        scratch.wrapsmith(&format!("run guide {}/edinburgh.html", site.address)).done().stdout;
    scratch.assert_valid(&xml, "guide/schema.dtd");
    assert!(xml.contains("<phone>0131"), "{xml}");
}
