<?xml version="1.0"?>
<robot xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:macro name="rod" params="name length radius mass">
    <xacro:property name="across" value="${mass * (3 * radius**2 + length**2) / 12}"/>
    <link name="${name}">
      <xacro:shape kind="visual"/>
      <xacro:shape kind="collision"/>
      <inertial>
        <origin xyz="0 0 ${length / 2}"/>
        <mass value="${mass}"/>
        <inertia ixx="${across}" iyy="${across}" izz="${mass * radius**2 / 2}" ixy="0" ixz="0" iyz="0"/>
      </inertial>
    </link>
  </xacro:macro>

  <xacro:macro name="shape" params="kind length:=^ radius:=^">
    <xacro:element xacro:name="${kind}">
      <origin xyz="0 0 ${length / 2}"/>
      <geometry><cylinder length="${length}" radius="${radius}"/></geometry>
    </xacro:element>
  </xacro:macro>

  <xacro:macro name="limb" params="prefix parent rods index:=0 *origin">
    <xacro:property name="rod" value="${rods[index]}"/>
    <xacro:property name="name" value="${prefix}_${rod['name']}"/>
    <xacro:rod name="${name}" length="${rod['length']}" radius="${rod['length'] / 6}" mass="${rod['mass']}"/>
    <joint name="${name}_joint" type="revolute">
      <parent link="${parent}"/>
      <child link="${name}"/>
      <xacro:insert_block name="origin"/>
      <axis xyz="${'0 1 0' if index % 2 else '0 0 1'}"/>
      <limit lower="${-rod['reach']}" upper="${rod['reach']}" effort="${40 * rod['mass']}" velocity="${pi}"/>
    </joint>
    <xacro:if value="${index + 1 &lt; len(rods)}">
      <xacro:limb prefix="${prefix}" parent="${name}" rods="${rods}" index="${index + 1}">
        <origin xyz="0 0 ${rod['length']}"/>
      </xacro:limb>
    </xacro:if>
  </xacro:macro>
</robot>
