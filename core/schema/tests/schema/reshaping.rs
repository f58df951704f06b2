use wrapsmith_schema::{EditError, Reshaped, Schema};

use crate::{path, schema};

const SHOP: &str = "<!-- item: one for sale -->
<!ELEMENT shop (name, item*)>
<!ELEMENT item (
  name,
  price?,
  tag*
)>
<!ATTLIST item id ID #REQUIRED
               kind (new | used) 'new'>
<!ELEMENT name (#PCDATA)>
<!ELEMENT price (#PCDATA)>
<!ELEMENT tag (#PCDATA)>
";

fn shop() -> Schema {
    Schema::parse(SHOP).unwrap()
}

fn children(reshaped: &Reshaped, parent: &str) -> String {
    let children = reshaped.schema.field(&path(parent)).unwrap().children();
    let names = children.iter().map(|it| format!("{}{}", it.name(), it.occurs().suffix()));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_rename_changes_names_and_nothing_else() -> Result<(), EditError> {
    let renamed = shop().renamed(&path("shop/item"), "article")?;
    let expected = SHOP.replace("item ", "article ").replace("item*", "article*");
    assert_eq!(renamed.schema.source(), expected);
    assert_eq!(renamed.new_path(&path("shop/item/@id")), path("shop/article/@id"));
    let renamed = shop().renamed(&path("shop/item/@kind"), "@state")?;
    assert_eq!(renamed.schema.source(), SHOP.replace("kind", "state"));
    let renamed = shop().renamed(&path("shop"), "store")?;
    assert_eq!(renamed.new_path(&path("shop/name")), path("store/name"));
    Ok(())
}

#[test]
fn an_element_that_two_parents_hold_is_renamed_in_one() -> Result<(), EditError> {
    let renamed = shop().renamed(&path("shop/item/name"), "title")?;
    assert_eq!(children(&renamed, "shop/item"), "@id @kind? title price? tag*");
    assert_eq!(renamed.new_path(&path("shop/name")), path("shop/name"));
    assert_eq!(renamed.schema.renamed(&path("shop/item/title"), "name")?.schema, shop());
    Ok(())
}

#[test]
fn an_element_that_holds_itself_is_renamed_at_every_depth() -> Result<(), EditError> {
    let thread = schema("<!ELEMENT r (post*)><!ELEMENT post (a, post*)>", "a");
    let renamed = thread.renamed(&path("r/post"), "reply")?;
    assert_eq!(renamed.new_path(&path("r/post/post/a")), path("r/reply/reply/a"));
    assert_eq!(children(&renamed, "r/reply"), "a reply*");
    Ok(())
}

#[test]
fn reordering_keeps_the_layout() -> Result<(), EditError> {
    let moved = shop().moved(&path("shop/item/tag"), &path("shop/item"), Some("name"))?;
    let expected = SHOP.replace("name,\n  price?,\n  tag*", "tag*,\n  name,\n  price?");
    assert_eq!(moved.schema.source(), expected);
    assert_eq!(
        moved.schema.moved(&path("shop/item/tag"), &path("shop/item"), None)?.schema,
        shop()
    );
    let moved = shop().moved(&path("shop/item/@kind"), &path("shop/item"), Some("@id"))?;
    assert_eq!(children(&moved, "shop/item"), "@kind? @id name price? tag*");
    Ok(())
}

#[test]
fn a_group_comes_and_goes_with_its_fields() -> Result<(), EditError> {
    let grouped = shop().grouped(&path("shop/item/price"), "offer")?;
    assert_eq!(children(&grouped, "shop/item"), "@id @kind? name offer? tag*");
    assert_eq!(grouped.new_path(&path("shop/item/price")), path("shop/item/offer/price"));
    let kind = grouped.schema.moved(&path("shop/item/@kind"), &path("shop/item/offer"), None)?;
    assert!(kind.schema.source().contains("<!ATTLIST offer kind (new | used) 'new'>"));
    let out =
        grouped.schema.moved(&path("shop/item/offer/price"), &path("shop/item"), Some("tag"))?;
    assert_eq!(children(&out, "shop/item"), "@id @kind? name price? tag*");
    assert!(!out.schema.source().contains("offer"));
    Ok(())
}

#[test]
fn an_element_turns_into_an_attribute_and_back() -> Result<(), EditError> {
    let turned = shop().renamed(&path("shop/item/price"), "@price")?;
    assert_eq!(children(&turned, "shop/item"), "@price? @id @kind? name tag*");
    let back = turned.schema.renamed(&path("shop/item/@price"), "price")?;
    assert_eq!(children(&back, "shop/item"), "@id @kind? name tag* price?");
    Ok(())
}

#[test]
fn renames_are_found_in_a_text_that_was_edited() {
    let edited = Schema::parse(&SHOP.replace("price", "cost").replace("shop", "store")).unwrap();
    let expected = [(path("shop/item/price"), "cost".into()), (path("shop"), "store".into())];
    assert_eq!(shop().renames_in(&edited), expected);
    let shorter = shop().without_field(&path("shop/item/price")).unwrap();
    assert_eq!(shop().renames_in(&shorter), []);
}

#[test]
fn what_cannot_be_done_says_why() {
    let entity = schema("<!ENTITY % both 'a, b'><!ELEMENT r (%both;)>", "a b");
    let twice = schema("<!ELEMENT r (a, b)><!ELEMENT a (p)><!ELEMENT b (p)><!ELEMENT p (x)>", "x");
    for (result, reason) in [
        (shop().renamed(&path("shop/item/tag"), "price"), "already has shop/item/price"),
        (shop().renamed(&path("shop/item/tag"), "shop"), "already has shop"),
        (shop().renamed(&path("shop/item/tag"), "@tag"), "cannot repeat"),
        (shop().renamed(&path("shop/item"), "@item"), "holds only text"),
        (shop().renamed(&path("shop/item"), "2nd"), "cannot name a field"),
        (shop().moved(&path("shop/item"), &path("shop/item"), None), "inside itself"),
        (shop().moved(&path("shop/item/name"), &path("shop"), None), "already has shop/name"),
        (shop().moved(&path("shop/item/tag"), &path("shop/name"), None), "holds a value"),
        (entity.renamed(&path("r/a"), "c"), "parameter entity"),
        (twice.moved(&path("r/a/p/x"), &path("r"), None), "several places"),
    ] {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(reason), "{message}");
    }
}
