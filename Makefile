# Debian and Ubuntu packages. The command line needs none of them.
WIZARD_PACKAGES = build-essential pkg-config libwebkit2gtk-4.1-dev libgtk-3-dev libgl1 \
	libgl1-mesa-dri libxkbcommon-x11-0 fonts-dejavu-core
TEST_PACKAGES = $(WIZARD_PACKAGES) chromium curl openssl xvfb xdotool wmctrl openbox libxml2-utils python3-lxml \
	basex libsaxonhe-java default-jdk-headless python3-aiosmtpd python3-feedparser tzdata postgresql \
	wget $(DEB_PACKAGES) jq
DEB_PACKAGES = dpkg-dev git
LINT_PACKAGES = $(WIZARD_PACKAGES) $(if $(shell command -v npm),,npm)

TARGET = $(or $(CARGO_TARGET_DIR),target)
VENV = target/bench/venv

.PHONY: run test deb fuzz lint lint-python bench manual pictures

# Opens the wizard on a sample project. zenity draws file dialogs where the desktop has no portal.
run:
	@.ci/install-packages $(WIZARD_PACKAGES) zenity
	cargo run --release --locked -p wrapsmith-wizard -- sample-projects/hotel-guide

# Runs every test. Those of the window start an Xvfb of their own.
test: target/warcio/installed
	@.ci/install-packages $(TEST_PACKAGES)
	cargo build --workspace --locked
	WRAPSMITH_PROGRAMS=$(TARGET)/debug cargo test --workspace --locked
	package=$$(DPKG_DEB_COMPRESSOR_TYPE=none packaging/deb $(TARGET)/debug $(TARGET)/debug) && tests/packaging/check $$package

# Packs both programs: see docs/installing.md.
deb:
	@.ci/install-packages $(WIZARD_PACKAGES) $(DEB_PACKAGES)
	cargo build --release --locked -p wrapsmith
	cargo build --release --locked -p wrapsmith-wizard
	packaging/deb $(TARGET)/release target/deb

# Writes the command reference anew from --help.
manual:
	cargo build --workspace --locked --bin wrapsmith
	WRAPSMITH_PROGRAMS=$(or $(CARGO_TARGET_DIR),target)/debug WRAPSMITH_REWRITE=1 \
		cargo test --workspace --locked --test manual the_command_reference

# Takes the manual's pictures of the wizard anew, from the real window.
pictures:
	@.ci/install-packages $(TEST_PACKAGES) imagemagick
	cargo build --workspace --locked
	WRAPSMITH_PROGRAMS=$(TARGET)/debug WRAPSMITH_PICTURES=docs/images \
		cargo test --workspace --locked --test window -- --include-ignored pictures:: navigating:: the_redesigned_shop

# Gives each parser and the evaluator ten minutes of libFuzzer: see fuzz/README.md.
FUZZ_TARGETS = $(basename $(notdir $(wildcard fuzz/targets/*.rs)))
FUZZ_SECONDS = 600
fuzz:
	@.ci/install-packages build-essential procps
	set -e; for target in $(FUZZ_TARGETS); do fuzz/build $$target; fuzz/run $$target $(FUZZ_SECONDS); done

lint: lint-python
	@.ci/install-packages $(LINT_PACKAGES)
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	cd assets/view && npm ci --no-audit --no-fund && npm run lint

lint-python: $(VENV)/installed
	$(VENV)/bin/ruff check --no-cache
	$(VENV)/bin/ruff format --no-cache --check tests core
	$(VENV)/bin/mypy --strict --cache-dir target/bench/mypy $(shell git ls-files '*.py')

# Times both programs, and `run` beside selectolax, parsel and Scrapy: see docs/performance.md.
bench: $(VENV)/installed
	@.ci/install-packages $(WIZARD_PACKAGES) xvfb openbox postgresql time
	cargo build --release --locked -p wrapsmith
	cargo build --release --locked -p wrapsmith-wizard
	$(VENV)/bin/python tests/bench/bench.py target/release/wrapsmith $(if $(REAL),--real $(REAL))
	$(VENV)/bin/python tests/bench/scaling.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/commands.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/auto.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/follow.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/crawl.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/archive.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/outputs.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/limits.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/serve.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/watch.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/workers.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/costs.py target/release/wrapsmith
	$(VENV)/bin/python tests/bench/window.py target/release/wrapsmith-wizard

# It judges the web archives that we write.
target/warcio/installed:
	@python3 -c 'import ensurepip' 2>/dev/null || .ci/install-packages python3-venv
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet warcio==1.8.2
	touch $@

$(VENV)/installed: tests/bench/requirements.txt
	@python3 -c 'import ensurepip' 2>/dev/null || .ci/install-packages python3-venv
	python3 -m venv $(VENV)
	$(VENV)/bin/pip install --quiet --requirement $<
	touch $@
