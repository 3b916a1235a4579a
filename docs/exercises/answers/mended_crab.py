"""The claw translates before it rotates, and the left arm pops before the right begins."""

from stack import Stack

stack = Stack()
stack.translate(0, 0.5, 0)
stack.draw("body")

stack.push()
stack.translate(0.9, 0, 0)
stack.rotate_z(30)
stack.draw("left_arm")
stack.push()
stack.translate(1, 0, 0)
stack.rotate_z(45)
stack.draw("left_claw")
stack.pop()
stack.pop()

stack.push()
stack.translate(-0.9, 0, 0)
stack.rotate_z(120)
stack.draw("right_arm")
stack.pop()
