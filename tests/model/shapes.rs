//! Properties of the generated shapes, at any size, in every shading, and mirrored.

use std::collections::HashMap;
use std::f64::consts::PI;

use manikin::glam::{DVec3, Mat4, Vec2, Vec3, vec2, vec3};
use manikin::{Ring, Shape, ShapeError};
use proptest::prelude::*;

/// A triangle's corners, each with its normal.
type Facet = [(DVec3, DVec3); 3];

/// The triangles as they are drawn: a matrix that mirrors reverses their winding.
fn facets(shape: &Shape) -> Vec<Facet> {
    let (mesh, _, matrix) = shape.meshes().next().unwrap();
    let matrix = matrix.as_dmat4();
    let for_normals = matrix.inverse().transpose();
    let corner = |index: u32| {
        let (position, normal) = (
            mesh.positions()[index as usize],
            mesh.normals()[index as usize],
        );
        assert!(normal.is_normalized());
        (
            matrix.transform_point3(position.into()),
            for_normals.transform_vector3(normal.into()).normalize(),
        )
    };
    let wound = |&[a, b, c]: &[u32; 3]| {
        if matrix.determinant() < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    mesh.triangles()
        .iter()
        .map(|triangle| wound(triangle).map(corner))
        .collect()
}

fn area(&[(a, _), (b, _), (c, _)]: &Facet) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

/// Adding 0 makes -0 and 0 the same point.
fn key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// The edges that are not walked as often one way as the other.
fn open_edges(facets: &[Facet]) -> usize {
    let mut balance = HashMap::new();
    for facet in facets {
        let [a, b, c] = facet.map(|(point, _)| key(point));
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_insert(0) += from.cmp(&to) as i32;
        }
    }
    balance.values().filter(|&&walks| walks != 0).count()
}

/// A normal leans the way of its facet: exactly so if flat. A smooth one is shared across sharp
/// edges, so it need only lean the way of some facet that meets there.
#[track_caller]
fn assert_outward(facets: &[Facet], shading: &str, case: &str) {
    let mut best_leans = HashMap::new();
    for facet in facets {
        for &(point, normal) in facet {
            let lean = normal.dot(area(facet).normalize());
            let least = match shading {
                "flat" => 0.999,
                "natural" => 0.0,
                _ => -1.0,
            };
            assert!(lean > least, "{case}: {normal} at {point}");
            let (shared, best) = best_leans.entry(key(point)).or_insert((normal, lean));
            assert!(
                shading != "smooth" || shared.abs_diff_eq(normal, 1e-4),
                "{case}: a crease at {point}"
            );
            *best = best.max(lean);
        }
    }
    assert!(best_leans.values().all(|&(_, lean)| lean > 0.0), "{case}");
}

/// Checks that `shape` is closed, faces outwards, and holds `volume` to within a fraction.
#[track_caller]
fn assert_solid(name: &str, shape: &Shape, volume: f64, within: f64) {
    let shadings = [
        ("natural", shape.clone()),
        ("flat", shape.clone().flat()),
        ("smooth", shape.clone().smooth()),
    ];
    for (shading, shape) in shadings {
        for x in [1.0, -1.0] {
            let facets = facets(
                &shape
                    .clone()
                    .transformed(Mat4::from_scale(vec3(x, 1.0, 1.0))),
            );
            let case = format!("{shading} {name}, x times {x}");
            assert_eq!(open_edges(&facets), 0, "{case}");
            let held: f64 = facets
                .iter()
                .map(|facet| facet[0].0.dot(area(facet)) / 3.0)
                .sum();
            assert!(
                (held / volume - 1.0).abs() < within,
                "{case}: {held} != {volume}"
            );
            assert_outward(&facets, shading, &case);
        }
    }
}

fn sizes() -> impl Strategy<Value = Vec3> {
    ([0.2f32..1.0, 0.2..1.0, 0.2..1.0], -3..4)
        .prop_map(|(size, power)| Vec3::from(size) * 10f32.powi(power))
}

/// A concave outline of spokes at even angles, either way round, and its area.
fn stars() -> impl Strategy<Value = (Vec<Vec2>, f64)> {
    (prop::collection::vec(0.2f32..3.0, 3..30), any::<bool>()).prop_map(|(spokes, clockwise)| {
        let angle = 2.0 * PI / spokes.len() as f64;
        let neighbours = spokes.iter().zip(spokes.iter().cycle().skip(1));
        let area = neighbours
            .map(|(a, b)| f64::from(a * b) * angle.sin() / 2.0)
            .sum();
        let step = if clockwise { -angle } else { angle } as f32;
        let points = spokes
            .iter()
            .enumerate()
            .map(|(index, &length)| Vec2::from_angle(step * index as f32) * length);
        (points.collect(), area)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24,
        failure_persistence: None,
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn sized_shapes_are_solid_and_fill_their_size(size in sizes(), fraction in 0.05f32..0.5) {
        let [x, y, z] = size.as_dvec3().to_array();
        let radius = size.min_element() * fraction;
        // A rounded box is an inner box, with slabs, quarter cylinders and a sphere around it.
        let (r, inner) = (f64::from(radius), (size - 2.0 * radius).as_dvec3());
        let faces = inner.x * inner.y + inner.y * inner.z + inner.z * inner.x;
        let rounded = inner.element_product() + 2.0 * r * faces + PI * r * r * (inner.element_sum() + r * 4.0 / 3.0);
        let (section, ends) = (PI * x * z / 4.0, x.min(z).min(y));
        let ring = vec3(size.x, size.x * fraction, size.x);
        let thick = f64::from(ring.y);
        let cases = [
            ("box", Shape::cuboid(size), size, x * y * z, 1e-5),
            ("rounded box", Shape::rounded_cuboid(size, radius), size, rounded, 0.04),
            ("sphere", Shape::sphere(size), size, section * y * 2.0 / 3.0, 0.02),
            ("octahedron", Shape::globe(size, 4, 2), size, x * y * z / 6.0, 1e-5),
            ("cylinder", Shape::cylinder(size), size, section * y, 0.01),
            ("cone", Shape::cone(size), size, section * y / 3.0, 0.01),
            ("capsule", Shape::capsule(size), size, section * (y - ends / 3.0), 0.02),
            ("torus", Shape::torus(ring), ring, PI * PI * (x - thick) * thick * thick / 4.0, 0.04),
        ];
        for (name, shape, size, volume, within) in cases {
            assert_solid(name, &shape, volume, within);
            let bounds = shape.bounds().unwrap();
            let fills = |corner: Vec3| (corner / size).abs_diff_eq(Vec3::splat(0.5), 1e-5);
            prop_assert!(fills(bounds.max()) && fills(-bounds.min()), "{name}: {bounds:?}");
        }
    }

    #[test]
    fn wedges_and_tubes_are_solid_either_way_up(
        [w0, d0, w1, d1] in [0.5f32..1.0, 0.5..1.0, 0.5..1.0, 0.5..1.0],
        (shift, pointed) in (-0.2f32..0.2, any::<bool>()),
    ) {
        let (w1, d1) = if pointed { (0.0, 0.0) } else { (w1, d1) };
        let (low, high) = (Ring::new(Vec3::ZERO, w0, d0), Ring::new(vec3(shift, 2.0, -shift), w1, d1));
        let waist = Ring::new(vec3(shift, 2.0, -shift) / 2.0, w0.midpoint(w1), d0.midpoint(d1));
        // The prismoid formula: height / 6 * (bottom + 4 * middle + top).
        let volume = f64::from(w0 * d0 + (w0 + w1) * (d0 + d1) + w1 * d1) / 3.0;
        for (first, last) in [(low, high), (high, low)] {
            assert_solid("wedge", &Shape::wedge(first, last), volume, 1e-5);
            let tube = Shape::tube(&[first, waist, last], 32, [true; 2]).unwrap();
            assert_solid("tube", &tube, volume * PI / 4.0, 0.01);
        }
    }

    #[test]
    fn a_polygon_s_triangles_add_up_to_its_area((outline, want) in stars()) {
        let sheet = facets(&Shape::polygon(&outline, 0.0).unwrap());
        prop_assert!(sheet.iter().all(|facet| area(facet).z > 0.0 && facet[0].1 == DVec3::Z));
        let got: f64 = sheet.iter().map(|facet| area(facet).z).sum();
        prop_assert!((got / want - 1.0).abs() < 1e-5, "{got} != {want}");
        assert_solid("slab", &Shape::polygon(&outline, 0.5).unwrap(), want / 2.0, 1e-5);
    }
}

fn outline(points: &[[i8; 2]]) -> Vec<Vec2> {
    points
        .iter()
        .map(|&[x, y]| vec2(x.into(), y.into()))
        .collect()
}

#[test]
fn outlines_as_people_type_them_make_solids() {
    let cases = [
        (
            "closed by hand",
            outline(&[[0, 0], [2, 0], [2, 2], [0, 2], [0, 0]]),
            4.0,
        ),
        (
            "points on a side",
            outline(&[[0, 0], [1, 0], [2, 0], [2, 1], [2, 2], [0, 2]]),
            4.0,
        ),
        (
            "L",
            outline(&[[0, 0], [2, 0], [2, 1], [1, 1], [1, 2], [0, 2]]),
            3.0,
        ),
        (
            "T",
            outline(&[
                [1, 0],
                [2, 0],
                [2, 2],
                [3, 2],
                [3, 3],
                [0, 3],
                [0, 2],
                [1, 2],
            ]),
            5.0,
        ),
        (
            "E",
            outline(&[
                [0, 0],
                [3, 0],
                [3, 1],
                [1, 1],
                [1, 2],
                [3, 2],
                [3, 3],
                [1, 3],
                [1, 4],
                [3, 4],
                [3, 5],
                [0, 5],
            ]),
            11.0,
        ),
        (
            "stairs",
            outline(&[
                [0, 0],
                [3, 0],
                [3, 1],
                [2, 1],
                [2, 2],
                [1, 2],
                [1, 3],
                [0, 3],
            ]),
            6.0,
        ),
    ];
    for (name, outline, area) in cases {
        assert_solid(name, &Shape::polygon(&outline, 1.0).unwrap(), area, 1e-6);
    }
}

#[test]
fn an_open_tube_lacks_just_the_lid_that_was_asked_for() {
    let (wide, tip) = (
        Ring::new(Vec3::Y, 1.0, 1.0),
        Ring::new(Vec3::ZERO, 0.0, 0.0),
    );
    for (closed, open) in [([false, true], 12), ([true, false], 0)] {
        assert_eq!(
            open_edges(&facets(&Shape::tube(&[wide, tip], 12, closed).unwrap())),
            open
        );
    }
}

#[test]
fn an_ellipse_faces_z() {
    let total: DVec3 = facets(&Shape::ellipse(vec2(4.0, 2.0)))
        .iter()
        .map(area)
        .sum();
    assert!(total.abs_diff_eq(DVec3::Z * 2.0 * PI, 0.02), "{total}");
}

#[test]
fn what_is_no_shape_is_refused() {
    let polygon = |points: &[[i8; 2]]| Shape::polygon(&outline(points), 0.0);
    let ring = Ring::new(Vec3::ZERO, 1.0, 1.0);
    let cases = [
        (polygon(&[]), ShapeError::BadOutline),
        (polygon(&[[0, 0], [1, 1], [2, 2]]), ShapeError::BadOutline),
        (
            polygon(&[[0, 0], [4, 3], [4, 0], [0, 1]]),
            ShapeError::BadOutline,
        ),
        (
            polygon(&[[0, 10], [6, -8], [-9, 3], [9, 3], [-6, -8]]),
            ShapeError::BadOutline,
        ),
        (
            Shape::polygon(&[Vec2::X, Vec2::Y, Vec2::NAN], 0.0),
            ShapeError::NotFinite,
        ),
        (
            Shape::polygon(&[Vec2::X, Vec2::Y, Vec2::ZERO], f32::NAN),
            ShapeError::NotFinite,
        ),
        (Shape::tube(&[ring], 8, [true; 2]), ShapeError::TooFewRings),
        (
            Shape::tube(&[ring, Ring::new(Vec3::NAN, 1.0, 1.0)], 8, [true; 2]),
            ShapeError::NotFinite,
        ),
    ];
    for (case, (shape, want)) in cases.into_iter().enumerate() {
        assert_eq!(shape.err(), Some(want), "case {case}");
    }
}
