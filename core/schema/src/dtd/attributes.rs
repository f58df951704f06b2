//! The definitions in an `<!ATTLIST>`.

use super::{
    entities::attribute_value,
    scanner::{Parsed, Scanner},
};
use crate::{
    model::{Attribute, AttributeKind, Presence, Token},
    names::is_name_token,
};

/// Reads definitions up to the `>`.
pub(super) fn definitions(scanner: &mut Scanner) -> Parsed<Vec<Attribute>> {
    let mut attributes = Vec::new();
    loop {
        let start = scanner.here();
        scanner.space()?;
        if scanner.rest().starts_with('>') {
            return Ok(attributes);
        }
        let name_start = scanner.here();
        let name = scanner.name("the name of an attribute, or `>`")?.into();
        scanner.required_space()?;
        let kind = kind(scanner)?;
        scanner.required_space()?;
        let presence_start = scanner.here();
        let presence = presence(scanner, &kind)?;
        let (span, presence_span) = (scanner.span_from(start), scanner.span_from(presence_start));
        let definition = scanner.span_from(name_start);
        attributes.push(Attribute { name, kind, presence, span, definition, presence_span });
    }
}

fn kind(scanner: &mut Scanner) -> Parsed<AttributeKind> {
    if scanner.eat("NOTATION") || scanner.rest().starts_with('(') {
        scanner.space()?;
        return choices(scanner).map(AttributeKind::OneOf);
    }
    let tokens = |token, list| AttributeKind::Tokens { token, list };
    // A keyword comes before any that it starts with.
    let kinds = [
        ("CDATA", AttributeKind::Text),
        ("IDREFS", tokens(Token::Reference, true)),
        ("IDREF", tokens(Token::Reference, false)),
        ("ID", AttributeKind::Id),
        ("ENTITIES", tokens(Token::Entity, true)),
        ("ENTITY", tokens(Token::Entity, false)),
        ("NMTOKENS", tokens(Token::Word, true)),
        ("NMTOKEN", tokens(Token::Word, false)),
    ];
    let kind = kinds.into_iter().find(|(keyword, _)| scanner.eat(keyword)).map(|(_, kind)| kind);
    kind.ok_or_else(|| {
        scanner.expected("the attribute's type, such as CDATA, ID, NMTOKEN or (yes | no)")
    })
}

fn choices(scanner: &mut Scanner) -> Parsed<Vec<String>> {
    scanner.expect("(")?;
    let mut choices = Vec::new();
    loop {
        scanner.space()?;
        choices.push(scanner.word("a value, without quotes or spaces", is_name_token)?);
        scanner.space()?;
        if scanner.eat(")") {
            return Ok(choices);
        }
        scanner.expect("|")?;
    }
}

fn presence(scanner: &mut Scanner, kind: &AttributeKind) -> Parsed<Presence> {
    if scanner.eat("#REQUIRED") {
        return Ok(Presence::Required);
    }
    if scanner.eat("#IMPLIED") {
        return Ok(Presence::Implied);
    }
    let is_fixed = scanner.eat("#FIXED");
    scanner.space()?;
    let offset = scanner.offset();
    let mut value = attribute_value(scanner)?;
    if *kind != AttributeKind::Text {
        value = value.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
    }
    if let Some(wanted) = kind.unmet_by(&value) {
        return Err(
            scanner.error_at(offset, format!("the default value \"{value}\" is not {wanted}"))
        );
    }
    Ok(if is_fixed { Presence::Fixed(value) } else { Presence::Default(value) })
}
