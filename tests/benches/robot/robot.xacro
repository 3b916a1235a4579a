<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro" name="star">
  <xacro:arg name="limbs" default="1"/>
  <xacro:include filename="limb.xacro"/>
  <xacro:property name="rods" value="${xacro.load_yaml('rods.yaml')}"/>

  <xacro:macro name="limbs" params="count">
    <xacro:if value="${count > 0}">
      <xacro:limb prefix="limb${count}" parent="hub" rods="${rods}">
        <origin rpy="0 ${pi / 2} ${radians(360 * count / $(arg limbs))}"/>
      </xacro:limb>
      <xacro:limbs count="${count - 1}"/>
    </xacro:if>
  </xacro:macro>

  <link name="hub"/>
  <xacro:limbs count="$(arg limbs)"/>
</robot>
