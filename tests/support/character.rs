//! Writes small glTF characters.
#![allow(dead_code, reason = "each test program uses only some of it")]

use std::f32::consts::FRAC_1_SQRT_2;

use serde_json::{Value, json};

/// A quarter turn about Z.
pub const QUARTER: [f32; 4] = [0.0, 0.0, FRAC_1_SQRT_2, FRAC_1_SQRT_2];
pub const NO_TURN: [f32; 4] = [0.0, 0.0, 0.0, 1.0];

pub struct Gltf {
    pub json: Value,
    pub bytes: Vec<u8>,
}

impl Gltf {
    /// An arm along X at the height 1: `shoulder` at 0, `elbow` at 1, and `skin`, a strip 0.5 wide that
    /// ends at 2. Its six vertices go with the shoulder, with both joints equally, and with the elbow. The
    /// morph `reach` makes it 1 longer. The clip `bend` turns the elbow a quarter in a second.
    pub fn arm() -> Self {
        let mut file = Self {
            json: json!({
                "asset": { "version": "2.0" },
                "scenes": [{ "nodes": [0, 2] }],
                "nodes": [
                    { "name": "shoulder", "translation": [0, 1, 0], "children": [1] },
                    { "name": "elbow", "translation": [1, 0, 0] },
                    { "name": "skin", "mesh": 0, "skin": 0 },
                ],
                "materials": [{ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] }, "doubleSided": true }],
                "accessors": [],
                "bufferViews": [],
            }),
            bytes: Vec::new(),
        };
        let positions = [0., 1., 2.].map(|x| [[x, 0.75, 0.], [x, 1.25, 0.]]);
        let weights = [[1., 0., 0., 0.], [0.5, 0.5, 0., 0.], [0., 1., 0., 0.]].map(|own| [own; 2]);
        let joints = [[0, 0, 0, 0], [0, 1, 0, 0], [0, 1, 0, 0]].map(|own| [own; 2]);
        let reach = [[0.; 3], [0.; 3], [1., 0., 0.]].map(|own| [own; 2]);
        let primitive = json!({
            "attributes": {
                "POSITION": file.floats(positions.as_flattened()),
                "JOINTS_0": file.shorts(joints.as_flattened()),
                "WEIGHTS_0": file.floats(weights.as_flattened()),
            },
            "indices": file.shorts(&[0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3].map(|index| [index])),
            "targets": [{ "POSITION": file.floats(reach.as_flattened()) }],
            "material": 0,
        });
        file.json["meshes"] =
            json!([{ "primitives": [primitive], "extras": { "targetNames": ["reach"] } }]);
        let binds = [0., -1.].map(|x| {
            [
                1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., x, -1., 0., 1.,
            ]
        });
        file.json["skins"] =
            json!([{ "joints": [0, 1], "inverseBindMatrices": file.floats(&binds) }]);
        file.animate((1, "rotation"), "LINEAR", &[0., 1.], &[NO_TURN, QUARTER]);
        file
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Makes `bend` a clip of only these keys.
    pub fn animate<const N: usize>(
        &mut self,
        (node, path): (usize, &str),
        interpolation: &str,
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let times = self.floats(&Vec::from_iter(times.iter().map(|&time| [time])));
        let sampler = json!({ "input": times, "output": self.floats(values), "interpolation": interpolation });
        let channel = json!({ "sampler": 0, "target": { "node": node, "path": path } });
        self.json["animations"] =
            json!([{ "name": "bend", "samplers": [sampler], "channels": [channel] }]);
    }

    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]]) -> usize {
        let accessor = self.accessor(
            bytemuck::cast_slice(items.as_flattened()),
            5126,
            N,
            items.len(),
        );
        for (key, pick) in [("min", f32::min as fn(f32, f32) -> f32), ("max", f32::max)] {
            self.json["accessors"][accessor][key] = (0..N)
                .map(|at| items.iter().map(|item| item[at]).reduce(pick))
                .collect();
        }
        accessor
    }

    pub fn shorts<const N: usize>(&mut self, items: &[[u16; N]]) -> usize {
        self.accessor(
            bytemuck::cast_slice(items.as_flattened()),
            5123,
            N,
            items.len(),
        )
    }

    pub fn accessor(&mut self, bytes: &[u8], component: u32, width: usize, count: usize) -> usize {
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"]
            .get(width - 1)
            .unwrap_or(&"MAT4");
        let accessor = json!({ "bufferView": self.view(bytes), "componentType": component, "type": kind, "count": count });
        self.add("accessors", accessor)
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// Adds a texture of one row of pixels.
    pub fn texture(&mut self, pixels: &[[u8; 4]]) -> Value {
        let (picture, mut png) = (
            image::RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap(),
            Vec::new(),
        );
        picture
            .write_to(&mut std::io::Cursor::new(&mut png), image::ImageFormat::Png)
            .unwrap();
        let image = json!({ "bufferView": self.view(&png), "mimeType": "image/png" });
        let texture = json!({ "source": self.add("images", image), "sampler": self.add("samplers", json!({ "magFilter": 9728 })) });
        self.primitive()["attributes"]["TEXCOORD_0"] = self
            .floats([0., 0.5, 1.].map(|u| [[u, 0.5]; 2]).as_flattened())
            .into();
        json!({ "index": self.add("textures", texture) })
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let items = self
            .json
            .as_object_mut()
            .unwrap()
            .entry(list)
            .or_insert(json!([]))
            .as_array_mut()
            .unwrap();
        items.push(item);
        items.len() - 1
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |number: usize| (number as u32).to_le_bytes();
        let header = [
            *b"glTF",
            word(2),
            word(28 + text.len() + self.bytes.len()),
            word(text.len()),
            *b"JSON",
        ];
        [
            header.as_flattened(),
            &text,
            &word(self.bytes.len()),
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }
}

/// The GLB of the [arm](Gltf::arm), after `change`.
pub fn arm_with(change: impl FnOnce(&mut Gltf)) -> Vec<u8> {
    let mut file = Gltf::arm();
    change(&mut file);
    file.glb()
}
