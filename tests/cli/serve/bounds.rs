//! What a caller cannot make the server do.

use wrapsmith_tests::{answer, checkout};

use super::{Served, shop_at, site};
use crate::{SHOP_RULES, shop, shop_page};

#[test]
fn no_parameter_link_or_redirect_leads_to_another_host_or_a_file() {
    let other = site(|_| answer(200, &[], shop_page("Secret")));
    let (away, files) = (other.address.clone(), shop());
    let file =
        format!("file://{}", files.write("a.html", shop_page("Secret")).path("a.html").display());
    let own_file = file.clone();
    let site = site(move |it| {
        let linked = |link| answer(200, &[], format!("{}<a href='{link}'>", shop_page("Mug")));
        match it.path.as_str() {
            "/redirect" => answer(302, &[&format!("Location: {away}/")], ""),
            "/redirect-to-file" => answer(302, &[&format!("Location: {own_file}")], ""),
            "/link" => linked(&away),
            "/link-to-file" => linked(&own_file),
            "/drawn" => answer(
                200,
                &["Content-Type: text/html"],
                format!("{}<script>fetch('{away}/')</script>", shop_page("Mug")),
            ),
            _ => answer(200, &[], shop_page("Mug")),
        }
    });
    let scratch = shop_at(&site, "param onward = ''\nnext //a else $onward");
    let drawn = format!("start '{}/drawn'\nrender\n{SHOP_RULES}", site.address);
    scratch.write("drawn.wrap", drawn);
    let served = Served::new(&scratch, "shop drawn.wrap");
    let host = other.address.trim_start_matches("http://");
    for query in ["town=redirect", "town=link", &format!("onward=//{host}")] {
        served.get(&format!("/shop?{query}")).is(502, &format!("does not name the host {host}"));
    }
    served.get("/drawn").is(502, "does not name the host");
    for query in ["town=redirect-to-file", "town=link-to-file", &format!("onward={file}")] {
        served.get(&format!("/shop?{query}")).is(502, "only http and https");
    }
    served.get(&format!("/shop?town=@{host}/")).is(200, "Mug");
    served.get("/shop?town=..").is(400, "lead away");
    assert!(other.paths().is_empty());

    let served = Served::new(&scratch, &format!("shop --allow-host {host}"));
    served.get("/shop?town=redirect").is(200, "Secret");
}

#[test]
fn a_parameter_chooses_only_among_the_hosts_that_the_owner_names() {
    let [allowed, other] = [(); 2].map(|()| site(|_| answer(200, &[], shop_page("Mug"))));
    let port = |site: &wrapsmith_tests::Server| site.address.rsplit(':').next().unwrap().to_owned();
    let scratch = shop();
    scratch.write(
        "shop/wrapper.wrap",
        format!("param port\nstart 'http://127.0.0.1:{{port}}/'\n{SHOP_RULES}"),
    );
    scratch.wrapsmith("serve shop --port 0").ends_with(1, "--allow-host");
    let served = Served::new(&scratch, &format!("shop --allow-host 127.0.0.1:{}", port(&allowed)));
    served.get(&format!("/shop?port={}", port(&allowed))).is(200, "Mug");
    served.get(&format!("/shop?port={}", port(&other))).is(403, "does not name the host");
    served.get("/shop").is(400, "give the parameter `port`");
    assert!(other.paths().is_empty());
}

#[test]
fn callers_choose_among_saved_pages_only_if_the_owner_allows_it() {
    let (scratch, guide) = (shop(), checkout().join("sample-projects/hotel-guide"));
    let settings = "param onward = ''\nstart 'a.html'\nnext $onward";
    scratch.write("shop/wrapper.wrap", format!("{settings}\n{SHOP_RULES}"));
    scratch.write("shop/a.html", shop_page("Mug")).write("shop/b.html", shop_page("Secret"));
    let served = Served::of(scratch.command("serve shop --port 0").arg(&guide));
    served.get("/hotel-guide").is(200, "Melbourne");
    served.get("/hotel-guide?city=toronto").is(403, "--allow-files");
    served.get("/shop?onward=b.html").is(502, "--allow-files");

    let served = Served::of(scratch.command("serve --port 0 --allow-files").arg(&guide));
    served.get("/hotel-guide?city=toronto").is(200, "Toronto");
    served.get("/hotel-guide?city=../samples/melbourne").is(400, "lead away");
}

#[test]
fn another_site_cannot_use_a_browser_to_call() {
    let site = site(|_| answer(200, &[], shop_page("Mug")));
    let served = Served::new(&shop_at(&site, ""), "shop --name data.example");
    for host in ["rebound.example", "localhost.example", "127.0.0.1.example:80", ""] {
        served.ask("GET /shop", &format!("Host: {host}")).is(421, "--name");
    }
    served.ask("GET /shop", "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Dest: image").is(403, "link");
    assert!(site.paths().is_empty());
    for host in ["localhost:8600", "[::1]:8600", "Data.example"] {
        served.ask("GET /shop", &format!("Host: {host}")).is(200, "Mug");
    }
}

#[test]
fn a_refusal_does_not_tell_which_files_there_are() {
    let scratch = shop();
    let settings = "param onward = ''\nparam page = 'a.html'\nstart '{page}'\nnext $onward";
    scratch.write("shop/wrapper.wrap", format!("{settings}\n{SHOP_RULES}"));
    for file in ["a.html", "b.html", "old/c.html", "kept.warc"] {
        scratch.write(&format!("shop/{file}"), shop_page("Mug"));
    }
    let served = Served::new(&scratch, "shop");
    for (parameter, status) in [("page", 403), ("onward", 502)] {
        let refusals = ["b.html", "b", "old", "kept.warc", "none.html"].map(|name| {
            let reply = served.get(&format!("/shop?{parameter}={name}"));
            reply.is(status, "--allow-files").body.replace(&format!(" {name}:"), "")
        });
        assert!(refusals.iter().all(|it| *it == refusals[0]), "{refusals:#?}");
    }
}

#[test]
fn the_folder_or_archive_that_start_names_is_served() {
    let (scratch, site) = (shop(), site(|_| answer(200, &[], shop_page("Pot"))));
    scratch.wrapsmith(&format!("run shop {}/ --warc shop/kept", site.address)).done();
    scratch.write("shop/site/a.html", shop_page("Mug") + "<a href=b.htm>");
    scratch.write("shop/site/b.htm", shop_page("Cup"));
    let served = |settings: &str| {
        scratch.write("shop/wrapper.wrap", format!("{settings}\n{SHOP_RULES}"));
        Served::new(&scratch, "shop")
    };
    served("start 'kept'").get("/shop").is(200, "Pot");
    served("start 'site'\nnext //a").get("/shop").is(200, "Cup");
}

#[test]
fn a_short_fixed_password_is_hidden_unless_it_may_be_data() {
    let site = site(|_| answer(200, &[], shop_page("jam4tea marmalade")));
    let scratch = shop_at(&site, "param password");
    for (password, names) in
        [("jam4tea", ["HIDDEN", "marmalade"]), ("marmalade", ["jam4tea", "marmalade"])]
    {
        let records =
            Served::new(&scratch, &format!("shop -p password={password}")).get("/shop.json").json();
        assert_eq!([&records[0]["name"], &records[1]["name"]], names);
    }
}
