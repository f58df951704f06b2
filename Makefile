# Debian and Ubuntu packages. The command line needs none of them.
WIZARD_PACKAGES = build-essential pkg-config libwebkit2gtk-4.1-dev libgtk-3-dev libgl1 \
	libgl1-mesa-dri libxkbcommon-x11-0 fonts-dejavu-core
TEST_PACKAGES = $(WIZARD_PACKAGES) xvfb xdotool openbox libxml2-utils python3-lxml
LINT_PACKAGES = $(WIZARD_PACKAGES) $(if $(shell command -v npm),,npm)

.PHONY: run test lint

# Opens the wizard on a sample project. zenity draws file dialogs where the desktop has no portal.
run:
	@.ci/install-packages $(WIZARD_PACKAGES) zenity
	cargo run --release --locked -p wrapsmith-wizard -- sample-projects/hotel-guide

# Runs every test. Those of the window start an Xvfb of their own.
test:
	@.ci/install-packages $(TEST_PACKAGES)
	cargo build --workspace --locked
	cargo test --workspace --locked

lint:
	@.ci/install-packages $(LINT_PACKAGES)
	cargo fmt --all --check
	cargo clippy --workspace --all-targets --locked -- -D warnings
	$(if $(wildcard assets/view/package.json),cd assets/view && npm ci --no-audit --no-fund && npm run lint)
