<mujoco>
  <compiler eulerseq="zYx"/>
  <default>
    <geom size="0.1" material="wood"/>
    <default class="arm"><joint axis="0 1 0" range="-90 90"/><geom type="capsule"/></default>
  </default>
  <asset>
    <texture name="grain" builtin="checker"/><material name="wood" texture="grain"/>
    <mesh name="wedge" vertex="0 0 0  1 0 0  0 1 0  0 0 1" scale="0.1 0.1 0.1"/>
  </asset>
  <worldbody>
    <geom type="plane" size="1 1 1"/>
    <body name="trunk" pos="0 0 1" euler="90 0 0">
      <freejoint name="root"/><geom type="mesh" mesh="wedge"/>
      <inertial pos="0 0 0" mass="2" diaginertia="1 1 1"/>
      <replicate count="2" offset="0 0.5 0">
        <body name="arm" childclass="arm">
          <joint name="shoulder" ref="10"/><geom fromto="0 0 0 1 0 0"/>
          <frame zaxis="1 0 0"><site name="tip" pos="0 0 1"/></frame>
        </body>
      </replicate>
      <body name="head" quat="1 0 0 1"><joint name="neck" type="ball" pos="0 0 0.1"/><geom/></body>
    </body>
  </worldbody>
  <equality><joint joint1="shoulder1" joint2="shoulder0" polycoef="0 -1"/></equality>
  <keyframe><key name="up" qpos="0 0 2 1 0 0 0 1"/></keyframe>
</mujoco>
