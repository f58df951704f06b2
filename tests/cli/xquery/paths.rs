//! Where XPath 1.0 and XQuery differ, and how blocks are put together.

use super::Cases;

const PAGE: &str = r#"<html lang=en-GB><base href="/shop/"><title>Shop</title><!-- note -->
<ul id=list><li id=a class="x y" data-n=" 10 " :open=yes><b>9</b> <b>1e3</b><i>+4</i>Tom &amp; "Jerry's"
  <a href="../m ug.html?q=é#top">Mug</a><img srcset="s.jpg 1x, l.jpg 2x"><script>no()</script></li>
<li id=b lang=de data-n=abc><b>10</b><i>.5</i><o:p>Word</o:p><svg viewBox="0 1"><linearGradient/></svg></li>
<li data-refs="b a">Advert&nbsp;only<u>&#x1A;</u></li></ul>"#;

const RULES: &str = r#"
    b > 9
    b = 10
    b != '9'
    b < i
    b = //b
    '10' < '9'
    @data-n = 10
    @data-n != 10
    b = true()
    b >= true()
    'a' = true()
    1 < 2 = true()
    3 > 2 > 1
    b + 1
    i * 2
    -b
    1 div 0
    -1 div 0
    0 div 0
    0 * -1
    count(b) div count(s)
    1 div 3
    0.1 + 0.2
    -5 mod 3
    1000000 * 1000000 * 1000000000 * 12
    1 div 8000000
    -1234567.5
    sum(b)
    sum(u)
    round(-2.5) + floor(i) + ceiling(0.2)
    number('1e3')
    string(b)
    concat(b, '&', 1.50, true(), "'", $given)
    contains(b, '1e')
    substring(., 1.5, 2.6)
    substring('abcde', 0 div 0, 3)
    substring-after(., '')
    substring-before(b, '0')
    translate(., 'TMo', 'tm')
    string-length()
    normalize-space()
    encode-for-uri(text())
    concat(position(), ' of ', last())
    b[last()] | i | text()
    (b | i)[position() > 1]
    preceding::*[2]
    (preceding::b)[1]
    ancestor::*[last()]/@lang
    following-sibling::li[1]//b[1]
    ..//b[not(. = 9) and (../i or ../u)]
    self::li[B]/@ID
    @*
    name(@*[last()])
    local-name(*[3])
    o:p | o:*
    .//svg/@viewBox
    count(.//linearGradient)
    count(namespace::* | //processing-instruction())
    //comment()
    script
    .
    id(@data-refs)/@id
    id('b')/b
    lang('en')
    has-class('y x')
    a/@href | img/@srcset
    string(a/@href)
    concat(address(), page-number())
    ends-with(., 'Mug')
    visible-text(b)
    b[matches(., '^\d+$')]
    u else b else 'none'
"#;

const BLOCKS: &str = r#"schema """
<!ELEMENT shop (title, about, extra?, first?, item*)>
<!ATTLIST shop lang CDATA #IMPLIED currency CDATA "GBP" xml:lang CDATA #IMPLIED>
<!ELEMENT about (town?, source?)>
<!ELEMENT extra (town?, source?)>
<!ELEMENT first (town?)>
<!ELEMENT item (name?, fax?, source?, sale?, dear?, about?, price?, size*)>
<!ATTLIST item id CDATA "none">
<!ELEMENT price (#PCDATA)>
<!ATTLIST price unit CDATA "each">
<!ELEMENT size (#PCDATA)>
<!ATTLIST size n CDATA #IMPLIED>
<!ELEMENT sale EMPTY>
<!ELEMENT dear EMPTY>
<!ELEMENT title (#PCDATA)>
<!ELEMENT town (#PCDATA)>
<!ELEMENT source (#PCDATA)>
<!ELEMENT name (#PCDATA)>
<!ELEMENT fax (#PCDATA)>
"""
param page = "Tom & 'Jerry'"
shop {
  @xml:lang = /html/@lang
  title = $page
  about { town = //address }
  extra { town = //address
          source = 'constant' }
  first in //li { town = o:p }
  item in //li | //ul {
    let item = b
    let n = @data-n => match('\d+')
    where not(self::ul)
    size in $item | //b { key .
                          @n = $n
                          . = . => replace('^10$', '9') }
    @id = @id
    name = a else o:p else 'unnamed'
    fax = u => default('none')
    source = 'constant'
    sale = img
    about { where $n > 5
            town = i }
    price = $item[1]
  }
}"#;

const ALTERNATING: &str = r#"schema """
<!ELEMENT list (entry | note)*>
<!ELEMENT entry (#PCDATA | b | i)*>
<!ELEMENT note (#PCDATA)>
<!ELEMENT b (#PCDATA)>
<!ELEMENT i (#PCDATA)>
"""
list {
  entry in //li[b] { i = i
                     . = text() => upper
                     b = u else b }
  note = //li[not(b)] | //title
}"#;

pub fn add(cases: &mut Cases) {
    cases.add_rules("//li", RULES, PAGE);
    cases.add(BLOCKS, PAGE);
    cases.add(ALTERNATING, PAGE);
    cases.add("page in //li { where @lang\n a = b\n item in b | i { key n\n n = .. } }", PAGE);
    let reply = r#"{"items": [{"id": 1, "ID": 2, "style": {"b": "x", "i": "y"}, "a b": "z"}]}"#;
    cases.add_rules("/json/items", "ID\n style\n .\n *[name() = 'a b']", reply);
}
