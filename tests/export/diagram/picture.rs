//! Reads an SVG diagram back with an XML parser, and checks its geometry.

use manikin::glam::{DVec2, dvec2};
use manikin::{Figure, NodeKind};

pub struct Picture {
    size: DVec2,
    pub nodes: Vec<NodeBox>,
    edges: Vec<Vec<DVec2>>,
}

#[derive(Debug)]
pub struct NodeBox {
    pub name: String,
    pub channels: Vec<String>,
    pub font_size: f64,
    pub min: DVec2,
    pub max: DVec2,
    is_rounded: bool,
}

fn number(element: roxmltree::Node, attribute: &str) -> f64 {
    element.attribute(attribute).unwrap().parse().unwrap()
}

fn point(element: roxmltree::Node, x: &str, y: &str) -> DVec2 {
    dvec2(number(element, x), number(element, y))
}

impl NodeBox {
    fn of(rect: roxmltree::Node) -> Self {
        let siblings = rect.next_siblings();
        let texts: Vec<_> = siblings.filter(|own| own.has_tag_name("text")).collect();
        let mut lines = texts.iter().map(|text| text.text().unwrap().to_owned());
        let min = point(rect, "x", "y");
        let max = min + point(rect, "width", "height");
        for &text in &texts {
            let anchor = point(text, "x", "y");
            assert!(
                anchor.cmpgt(min).all() && anchor.cmplt(max).all(),
                "{text:?}"
            );
        }
        Self {
            name: lines.next().unwrap(),
            channels: lines.collect(),
            font_size: number(texts[0], "font-size"),
            min,
            max,
            is_rounded: number(rect, "rx") > 0.0,
        }
    }

    pub fn center(&self) -> DVec2 {
        self.min.midpoint(self.max)
    }

    /// Whether the rectangle from `min` to `max` reaches inside the box.
    fn overlaps(&self, min: DVec2, max: DVec2) -> bool {
        min.cmplt(self.max).all() && max.cmpgt(self.min).all()
    }

    fn touches(&self, point: DVec2) -> bool {
        point.clamp(self.min, self.max) == point
    }
}

impl Picture {
    pub fn parse(svg: &str) -> Self {
        let document = roxmltree::Document::parse(svg).unwrap();
        let root = document.root_element();
        assert!(root.has_tag_name(("http://www.w3.org/2000/svg", "svg")));
        assert!(
            root.descendants()
                .all(|own| !own.has_attribute("transform"))
        );
        let all = |tag| root.descendants().filter(move |own| own.has_tag_name(tag));
        let points = |line: roxmltree::Node| {
            let pairs = line.attribute("points").unwrap().split(' ');
            pairs
                .map(|pair| pair.split_once(',').unwrap())
                .map(|(x, y)| dvec2(x.parse().unwrap(), y.parse().unwrap()))
                .collect()
        };
        Self {
            size: point(root, "width", "height"),
            nodes: all("rect").map(NodeBox::of).collect(),
            edges: all("polyline").map(points).collect(),
        }
    }

    /// The one box with this name.
    #[track_caller]
    pub fn node(&self, name: &str) -> &NodeBox {
        let found: Vec<_> = self.nodes.iter().filter(|own| own.name == name).collect();
        assert_eq!(found.len(), 1, "boxes called {name}");
        found[0]
    }

    /// Whether every child is below its parent.
    pub fn grows_down(&self, figure: &Figure) -> bool {
        figure.nodes().iter().all(|node| {
            node.parent().is_none_or(|parent| {
                self.node(figure[parent].name()).max.y < self.node(node.name()).min.y
            })
        })
    }

    pub fn assert_is_tidy_drawing_of(&self, figure: &Figure) {
        assert_eq!(self.nodes.len(), figure.nodes().len());
        assert_eq!(self.edges.len(), self.nodes.len() - figure.roots().len());
        self.assert_nothing_overlaps();
        let across = if self.grows_down(figure) { 0 } else { 1 };
        for node in figure.nodes() {
            let own = self.node(node.name());
            assert_eq!(own.is_rounded, node.kind() == NodeKind::Joint, "{own:?}");
            let mut centers = Vec::new();
            for &child in node.children() {
                let child = self.node(figure[child].name());
                let joins =
                    |edge: &Vec<DVec2>| own.touches(edge[0]) && child.touches(edge[edge.len() - 1]);
                assert!(self.edges.iter().any(joins), "no edge to {child:?}");
                centers.push(child.center()[across]);
            }
            assert!(centers.is_sorted(), "the children of {own:?}");
            if let (Some(first), Some(last)) = (centers.first(), centers.last()) {
                let error = own.center()[across] - first.midpoint(*last);
                assert!(error.abs() <= 0.5, "{own:?} is off centre by {error}");
            }
        }
    }

    fn assert_nothing_overlaps(&self) {
        for (index, node) in self.nodes.iter().enumerate() {
            assert!(
                node.min.min_element() > 0.0 && node.max.cmplt(self.size).all(),
                "{node:?}"
            );
            for other in &self.nodes[..index] {
                assert!(
                    !node.overlaps(other.min - 4.0, other.max + 4.0),
                    "{node:?} {other:?}"
                );
            }
            for ends in self.edges.iter().flat_map(|edge| edge.windows(2)) {
                let (min, max) = (ends[0].min(ends[1]), ends[0].max(ends[1]));
                assert!(!node.overlaps(min, max), "{ends:?} crosses {node:?}");
            }
        }
    }
}
