<?xml version="1.0"?>
<robot name="arm">
  <material name="red"><color rgba="1 0 0 1"/></material>
  <link name="base">
    <visual><geometry><box size="1 2 3"/></geometry><material name="red"/></visual>
  </link>
  <link name="upper"/>
  <link name="hand"/>
  <link name="finger"/>
  <joint name="shoulder" type="revolute">
    <parent link="base"/><child link="upper"/>
    <origin xyz="0 0 1" rpy="0 0 0"/><axis xyz="0 0 1"/><limit lower="-2" upper="2"/>
  </joint>
  <joint name="lift" type="prismatic">
    <parent link="upper"/><child link="hand"/>
    <origin xyz="1 0 0"/><axis xyz="0 0 2"/><limit lower="0" upper="0.5"/>
  </joint>
  <joint name="grip" type="continuous">
    <parent link="hand"/><child link="finger"/><mimic joint="lift" multiplier="2" offset="0.5"/>
  </joint>
</robot>
