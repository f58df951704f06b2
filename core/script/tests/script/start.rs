use wrapsmith_script::{ParamError, Params, Script, Start};

fn start(template: &str, city: &str) -> Result<String, ParamError> {
    let script = Script::parse(&format!("param city\nparam page = 1\nstart '{template}'")).unwrap();
    Ok(match script.start(&Params::from([("city".into(), city.into())]))?.unwrap() {
        Start::Web(address) => address.into(),
        Start::File(path) => path.display().to_string(),
    })
}

#[test]
fn values_are_encoded_for_the_web_only() {
    assert_eq!(
        start("https://guide.example/{city}?p={page}", "São Paulo/&x").unwrap(),
        "https://guide.example/S%C3%A3o%20Paulo%2F%26x?p=1"
    );
    assert_eq!(
        start("https://guide.example/?q={city}", "..").unwrap(),
        "https://guide.example/?q=.."
    );
    assert_eq!(start("site/{city} {{1}}.html", "São Paulo").unwrap(), "site/São Paulo {1}.html");
}

#[test]
fn a_value_cannot_lead_away() {
    for (template, city) in [
        ("site/{city}.html", "../../secret"),
        ("site/{city}.html", r"..\secret"),
        ("{city}", "/etc/hosts"),
        ("{city}", "C:secret"),
        ("{city}/index.html", ".."),
        ("{city}/index.html", ""),
        (".{city}/index.html", "."),
        ("https://guide.example/cities/{city}/", ".."),
        ("https://{city}/other.example", ""),
    ] {
        assert!(
            matches!(start(template, city), Err(ParamError::LeadsAway { .. })),
            "{template} with {city}"
        );
    }
    assert!(matches!(
        start("https://{city}.guide.example/", "other.example/"),
        Err(ParamError::BadAddress { .. })
    ));
}

#[test]
fn a_hole_needs_a_value() {
    let script = Script::parse("param city\nstart '{city}.html'").unwrap();
    assert_eq!(script.start(&Params::new()), Err(ParamError::Missing { name: "city".into() }));
}
