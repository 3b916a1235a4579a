<robot name="$(arg name)" xmlns:xacro="http://www.ros.org/wiki/xacro">
  <xacro:arg name="name" default="chain"/>
  <xacro:property name="sizes" value="${xacro.load_yaml('sizes.yaml')}"/>
  <xacro:property name="names" value="${['link%d' % i for i in range(sizes.count)]}"/>
  <xacro:macro name="segment" params="parent n:=0 step:=^|0.5 *origin">
    <link name="${names[n]}"/>
    <joint name="joint${n + 1}" type="${'revolute' if n % 2 == 0 else 'fixed'}">
      <parent link="${parent}"/><child link="${names[n]}"/>
      <xacro:insert_block name="origin"/>
      <limit lower="${-sizes.swing}" upper="${max(pi / 2, 1) * step}"/>
    </joint>
    <xacro:if value="${n + 1 &lt; len(names)}">
      <xacro:segment parent="${names[n]}" n="${n + 1}"><origin xyz="0 0 ${step}"/></xacro:segment>
    </xacro:if>
  </xacro:macro>
  <link name="base"/>
  <xacro:segment parent="base"><origin xyz="${' '.join(map(str, sizes.mount))}"/></xacro:segment>
</robot>
