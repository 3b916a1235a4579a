<?xml version="1.0"?>
<!-- A humanoid with a hinge for each axis, and joints that are only numbered. Z is up, and X is its front. -->
<robot name="humanoid" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <material name="shell"><color rgba="0.16 0.5 0.56 1"/></material>
  <material name="motor"><color rgba="0.2 0.23 0.28 1"/></material>
  <material name="trim"><color rgba="0.95 0.78 0.25 1"/></material>

  <xacro:macro name="box" params="size at color">
    <visual><origin xyz="${at}"/><geometry><box size="${size}"/></geometry><material name="${color}"/></visual>
  </xacro:macro>
  <xacro:macro name="tube" params="radius length at color rpy:='0 0 0'">
    <visual><origin xyz="${at}" rpy="${rpy}"/><geometry><cylinder radius="${radius}" length="${length}"/></geometry><material name="${color}"/></visual>
  </xacro:macro>
  <xacro:macro name="motor" params="radius">
    <xacro:tube radius="${radius}" length="${2.1 * radius}" at="0 0 0" rpy="${pi / 2} 0 0" color="motor"/>
  </xacro:macro>
  <xacro:macro name="hinge" params="name parent axis low high at:='0 0 0'">
    <joint name="${name}_joint" type="revolute">
      <parent link="${parent}"/><child link="${name}"/><origin xyz="${at}"/><axis xyz="${axis}"/>
      <limit lower="${radians(min(low, high))}" upper="${radians(max(low, high))}" effort="100" velocity="8"/>
    </joint>
  </xacro:macro>

  <link name="base"><xacro:box size="0.15 0.17 0.13" at="0 0 0" color="shell"/></link>
  <xacro:hinge name="torso_1" parent="base" at="0 0 0.1" axis="0 0 1" low="-70" high="70"/>
  <link name="torso_1"><xacro:tube radius="0.06" length="0.1" at="0 0 0" color="motor"/></link>
  <xacro:hinge name="torso_2" parent="torso_1" axis="0 1 0" low="-20" high="60"/>
  <link name="torso_2">
    <xacro:box size="0.18 0.28 0.3" at="0 0 0.2" color="shell"/>
    <xacro:box size="0.02 0.14 0.05" at="0.09 0 0.25" color="trim"/>
  </link>
  <xacro:hinge name="head_1" parent="torso_2" at="0 0 0.38" axis="0 0 1" low="-80" high="80"/>
  <link name="head_1"><xacro:tube radius="0.035" length="0.08" at="0 0 0" color="motor"/></link>
  <xacro:hinge name="head_2" parent="head_1" axis="0 1 0" low="-30" high="40"/>
  <link name="head_2">
    <xacro:box size="0.16 0.17 0.16" at="0.01 0 0.11" color="shell"/>
    <xacro:box size="0.02 0.13 0.04" at="0.09 0 0.13" color="trim"/>
  </link>

  <xacro:macro name="side" params="side y">
    <xacro:hinge name="leg_${side}_1" parent="base" at="0 ${0.1 * y} -0.08" axis="0 1 0" low="-120" high="50"/>
    <link name="leg_${side}_1"><xacro:motor radius="0.055"/></link>
    <xacro:hinge name="leg_${side}_2" parent="leg_${side}_1" axis="1 0 0" low="${-30 * y}" high="${70 * y}"/>
    <link name="leg_${side}_2"/>
    <xacro:hinge name="leg_${side}_3" parent="leg_${side}_2" at="0 0 -0.1" axis="0 0 1" low="-60" high="60"/>
    <link name="leg_${side}_3"><xacro:tube radius="0.052" length="0.3" at="0 0 -0.1" color="shell"/></link>
    <xacro:hinge name="leg_${side}_4" parent="leg_${side}_3" at="0 0 -0.28" axis="0 1 0" low="0" high="140"/>
    <link name="leg_${side}_4">
      <xacro:motor radius="0.052"/>
      <xacro:tube radius="0.04" length="0.32" at="0 0 -0.19" color="shell"/>
    </link>
    <xacro:hinge name="leg_${side}_5" parent="leg_${side}_4" at="0 0 -0.38" axis="0 1 0" low="-55" high="45"/>
    <link name="leg_${side}_5"><xacro:motor radius="0.04"/></link>
    <xacro:hinge name="leg_${side}_6" parent="leg_${side}_5" axis="1 0 0" low="-25" high="25"/>
    <link name="leg_${side}_6"><xacro:box size="0.22 0.09 0.035" at="0.04 0 -0.0525" color="trim"/></link>

    <xacro:hinge name="arm_${side}_1" parent="torso_2" at="0 ${0.19 * y} 0.3" axis="0 1 0" low="-180" high="80"/>
    <link name="arm_${side}_1"><xacro:motor radius="0.05"/></link>
    <xacro:hinge name="arm_${side}_2" parent="arm_${side}_1" axis="1 0 0" low="${-15 * y}" high="${170 * y}"/>
    <link name="arm_${side}_2"/>
    <xacro:hinge name="arm_${side}_3" parent="arm_${side}_2" at="0 0 -0.1" axis="0 0 1" low="-120" high="120"/>
    <link name="arm_${side}_3"><xacro:tube radius="0.036" length="0.2" at="0 0 -0.04" color="shell"/></link>
    <!-- At zero the elbow is bent square. -->
    <xacro:hinge name="arm_${side}_4" parent="arm_${side}_3" at="0 0 -0.16" axis="0 1 0" low="-55" high="90"/>
    <link name="arm_${side}_4">
      <xacro:motor radius="0.038"/>
      <xacro:tube radius="0.03" length="0.2" at="0.12 0 0" rpy="0 ${pi / 2} 0" color="shell"/>
    </link>
    <xacro:hinge name="arm_${side}_5" parent="arm_${side}_4" at="0.23 0 0" axis="1 0 0" low="-110" high="110"/>
    <link name="arm_${side}_5"/>
    <xacro:hinge name="arm_${side}_6" parent="arm_${side}_5" axis="0 0 1" low="-70" high="70"/>
    <link name="arm_${side}_6"><xacro:box size="0.1 0.03 0.07" at="0.05 0 0" color="trim"/></link>
  </xacro:macro>
  <xacro:side side="left" y="1"/>
  <xacro:side side="right" y="-1"/>
</robot>
