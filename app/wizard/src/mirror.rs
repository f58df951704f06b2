//! Keeps a file that lists what the window shows and where, so that a program can find things to
//! click. The widgets are those that a screen reader is told of.

use std::path::PathBuf;

use egui::{FullOutput, Vec2};
use serde::Serialize;

use crate::view::{self, Edges, Survey};

#[derive(Default, Serialize)]
struct Screen {
    /// Whether a job is running, or the view or the panels have yet to catch up.
    busy: bool,
    pointer: Pointer,
    widgets: Vec<Widget>,
    page: Survey,
    old_page: Survey,
}

/// The pointer as the panels last saw it.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Pointer {
    at: Option<[f32; 2]>,
    is_down: bool,
}

impl Pointer {
    pub fn of(context: &egui::Context) -> Self {
        context.input(|it| Self {
            at: it.pointer.latest_pos().map(Into::into),
            is_down: it.pointer.any_down(),
        })
    }
}

#[derive(Serialize)]
struct Widget {
    name: String,
    value: String,
    enabled: bool,
    focused: bool,
    edges: Edges,
}

pub struct Mirror {
    path: PathBuf,
    survey: Survey,
    old_survey: Survey,
    /// What Browse mode shows, in the place of the page.
    pub site: Option<Survey>,
    written: String,
}

impl Mirror {
    pub fn new(path: PathBuf) -> Self {
        Self {
            path,
            survey: Survey::default(),
            old_survey: Survey::default(),
            site: None,
            written: String::new(),
        }
    }

    pub fn set_survey(&mut self, survey: Survey) {
        self.survey = survey;
    }

    pub fn set_old_survey(&mut self, survey: Survey) {
        self.old_survey = survey;
    }

    pub fn write(
        &mut self,
        output: &FullOutput,
        pointer: Pointer,
        busy: bool,
    ) -> std::io::Result<()> {
        let corner =
            |name| view::room(output, name).map_or(Vec2::ZERO, |it| it.visible.min.to_vec2());
        let page =
            self.site.clone().unwrap_or_else(|| self.survey.clone().moved_by(corner(view::PAGE)));
        let old_page = self.old_survey.clone().moved_by(corner(view::OLD_PAGE));
        let busy = busy
            || output.viewport_output.values().any(|viewport| viewport.repaint_delay.is_zero());
        let json = serde_json::to_string(&Screen {
            busy,
            pointer,
            widgets: widgets(output),
            page,
            old_page,
        })?;
        if json != self.written {
            let draft = self.path.with_extension("new");
            std::fs::write(&draft, &json)?;
            std::fs::rename(draft, &self.path)?;
            self.written = json;
        }
        Ok(())
    }
}

fn widgets(output: &FullOutput) -> Vec<Widget> {
    let Some(tree) = &output.platform_output.accesskit_update else { return Vec::new() };
    let nodes = tree.nodes.iter().filter(|(_, node)| node.role() != egui::accesskit::Role::TextRun);
    let mut widgets: Vec<Widget> = nodes
        .filter_map(|(id, node)| {
            let bounds = node.bounds()?;
            Some(Widget {
                name: node.label().or(node.value())?.to_owned(),
                value: node.value().unwrap_or_default().to_owned(),
                enabled: !node.is_disabled(),
                focused: *id == tree.focus,
                edges: [bounds.x0, bounds.y0, bounds.x1, bounds.y1].map(|edge| edge as f32),
            })
        })
        .collect();
    widgets.sort_by_key(|widget| (widget.edges[1] as i32, widget.edges[0] as i32));
    widgets
}
