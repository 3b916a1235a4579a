//! What `manikin trace --json` prints, replayed on legacy OpenGL, is what `manikin matrices` prints.

use manikin::glam::{Mat4, Vec3};

use crate::assert_near;
use crate::legacy_gl::LegacyGl;
use crate::support::{Scratch, world};

const BVH: &str = "HIERARCHY
ROOT hips
{
  OFFSET 0 9 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT leg
  {
    OFFSET 1 -1 0
    CHANNELS 3 Yrotation Zrotation Xrotation
    End Site
    {
      OFFSET 0 -8 1
    }
  }
  JOINT chest
  {
    OFFSET 0 3 0
    CHANNELS 2 Xrotation Yscale
  }
}
MOTION
Frames: 2
Frame Time: 0.1
0 9 0 0 0 0 0 0 0 0 1
1 8 -3 20 -170 400 15 25 -35 45 1.5
";

const ASF: &str = ":root
order TX TY TZ RX RY RZ
axis XYZ
position 1 2 3
orientation 0 10 0
:bonedata
begin
name thigh
direction 0.6 -0.8 0
length 7
axis 5 10 20 XYZ
dof rx ry rz
end
begin
name shin
direction 0 -1 0
length 6
axis 0 -30 15 ZXY
dof rx
end
:hierarchy
begin
root thigh
thigh shin
end
";

const AMC: &str =
    "1\nroot 0 0 0 0 0 0\nthigh 0 0 0\nshin 0\n2\nroot 4 5 6 10 20 30\nthigh -40 15 5\nshin 70\n";

const URDF: &str = r#"<robot name="arm">
  <link name="base"/><link name="upper"/><link name="hand"/><link name="finger"/>
  <joint name="shoulder" type="continuous">
    <parent link="base"/><child link="upper"/><origin xyz="0 0.1 0.3" rpy="0.3 -0.7 2"/><axis xyz="1 2 -2"/>
  </joint>
  <joint name="slide" type="prismatic">
    <parent link="upper"/><child link="hand"/><axis xyz="0 -1 0"/><limit lower="0" upper="1"/>
  </joint>
  <joint name="grip" type="continuous">
    <parent link="upper"/><child link="finger"/><axis xyz="0 0 -1"/><mimic joint="shoulder" multiplier="2"/>
  </joint>
</robot>"#;

#[test]
fn a_trace_replays_to_the_matrices_in_every_format() {
    let (scratch, gl) = (Scratch::new(), LegacyGl::new());
    for (name, text) in [
        ("take.bvh", BVH),
        ("leg.asf", ASF),
        ("leg.amc", AMC),
        ("arm.urdf", URDF),
    ] {
        scratch.write(name, text);
    }
    let cases: [&[&str]; 5] = [
        &["demo:robot", "--frame=8"],
        &["demo:android", "--frame=100"],
        &["take.bvh", "--frame=1"],
        &["leg.asf", "leg.amc", "--frame=1"],
        &["arm.urdf", "--set=shoulder=50", "--set=slide=0.4"],
    ];
    for subject in cases {
        let matrices = scratch.json(&[&["matrices"], subject].concat());
        let trace = scratch.json(&[&["trace", "--json"], subject].concat());
        let mut drawn = 0;
        for call in trace["calls"].as_array().unwrap() {
            let args: Vec<f32> = serde_json::from_value(call["args"].clone()).unwrap_or_default();
            match call["call"].as_str().unwrap() {
                "push" => gl.push(),
                "pop" => gl.pop(),
                "translate" => gl.translate(Vec3::from_slice(&args)),
                "rotate" => gl.rotate(args[0], Vec3::from_slice(&args[1..])),
                "scale" => gl.scale(Vec3::from_slice(&args)),
                "multiply" => gl.multiply(Mat4::from_cols_slice(&args)),
                other => {
                    let printed = world(&matrices, call["node"].as_str().unwrap());
                    assert_eq!(other, "draw");
                    assert_near(
                        printed,
                        gl.top().as_dmat4(),
                        1e-5,
                        &format!("{subject:?}: {call}"),
                    );
                    drawn += 1;
                }
            }
            assert_eq!(
                (gl.error(), &call["depth"]),
                (None, &gl.depth().into()),
                "{subject:?}: {call}"
            );
        }
        assert_eq!(
            (drawn, gl.depth()),
            (matrices["nodes"].as_array().unwrap().len(), 1)
        );
    }
}
